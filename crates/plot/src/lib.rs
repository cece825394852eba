//! Figures as SVG, PDF, PNG and TikZ.
//!
//! A kind reads a few columns of a table (`rows`), bins them (`scatter` or `lattice`), and lays out a
//! page (`chart`). The result is a [`Drawing`], from which `render` and `tikz` make every format.
//! A chart also keeps its `layers` in the data's coordinates, for matplotlib.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

mod axis;
mod bins;
mod chart;
mod choice;
mod claim;
mod curve;
mod declaration;
mod drawing;
mod font;
mod formula;
pub mod geometry;
mod kinds;
mod lattice;
mod layers;
mod limits;
mod notation;
mod outcomes;
mod packed;
mod page;
mod pdf_order;
mod render;
mod rows;
mod scatter;
mod scene;
mod series;
mod settings;
mod shades;
mod table;
mod theme;
mod theory;
mod tikz;
mod words;

pub use choice::find_choice;
pub use declaration::{Computed, Declaration, Input, UsualHeaps};
pub use drawing::Drawing;
pub use font::Font;
pub use kinds::auto::{draw_result, natural};
pub use kinds::{FigureKind, automaton, graph, position, wrap};
pub use notation::{formula, game_title, variable};
pub use settings::{FigureOptions, PlotSettings, Scale, Size};
pub use table::FigureTable;
pub use theme::{Palette, Theme};
pub use theory::FigureTheory;
pub use words::given_name as name_title;
