//! What the kinds draw with.

pub use grundy_core::text::grouped;
pub use grundy_core::{Error, Result, argument};

pub use crate::axis::{Axis, Labels};
pub use crate::bins::Bins;
pub use crate::chart::{Chart, ChartPlan, RATIO};
pub use crate::declaration::{Computed, Declaration, Input};
pub use crate::drawing::*;
pub use crate::lattice::{Flag, Lattice};
pub use crate::layers::Item;
pub use crate::page::{Header, LegendKey, MARGIN};
pub use crate::rows::PackedRows;
pub use crate::scatter::{Markers, Peak, Scatter};
pub use crate::series::Series;
pub use crate::settings::{PlotSettings, Scale, nothing_to_draw, too_large, too_small};
pub use crate::shades::{FIRM, PALE, Shades};
pub use crate::table::{Claim, FigureTable};
pub use crate::theme::{MUTED, Palette, SHADE};
pub(crate) use crate::words;
