//! Loopy games: what is certain of their positions, and of sums with them.

mod labels;
mod rows;
mod sum;

pub use grundy_search::loopy::{Label, Wanted};
pub use labels::{Labels, unsettled};
pub use rows::{LoopyValues, Place, Places, Shown, fields, push, rows};
pub(crate) use sum::LoopySum;
