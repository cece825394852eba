//! Figures as SVG, PDF and PNG.
//!
//! A kind reads a few columns of a table (`rows`), bins them (`cloud` or `cells`), and lays out a
//! page (`chart`). The result is a [`Drawing`], from which `render` makes every format.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

mod axis;
mod bins;
mod cells;
mod chart;
mod cloud;
pub mod drawing;
mod font;
mod kinds;
mod options;
mod outcomes;
mod packed;
mod page;
mod render;
mod rows;
mod series;
mod shades;
mod table;
mod tail;
mod theme;
mod words;

pub use drawing::Drawing;
pub use kinds::{Kind, draw, draw_result, graph, position, wrapped_table};
pub use options::{Options, Scale, Size};
pub use theme::Theme;
pub use words::game_title;
