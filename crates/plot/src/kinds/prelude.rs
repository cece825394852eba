//! What the kinds draw with.

pub use grundy_core::game::OutcomeClass;
pub use grundy_core::text::grouped;
pub use grundy_core::{Error, Result, argument};

pub use crate::axis::{Axis, TickLabels};
pub use crate::bins::Bins;
pub use crate::chart::{Chart, ChartPlan};
pub use crate::declaration::{Computed, Declaration, Input};
pub use crate::drawing::Drawing;
pub use crate::geometry::*;
pub use crate::lattice::{Flag, Lattice};
pub use crate::layers::{Datum, LegendKey};
pub use crate::page::{Header, MARGIN};
pub use crate::rows::PackedRows;
pub use crate::scatter::{Markers, Peak, Scatter};
pub use crate::series::Series;
pub use crate::settings::{PlotSettings, RATIO, Scale, nothing_to_draw, too_large, too_small};
pub use crate::shades::{FIRM, PALE, Shades};
pub use crate::table::{FigureTable, NUMBERS};
pub use crate::theme::{BLACK, MUTED, Palette, Rgb, SHADE, WHITE};
pub(crate) use crate::words;
