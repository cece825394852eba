//! The measures, a file each.

mod periods;
mod quotients;
pub mod values;

pub use periods::{Of, Periods};
pub use quotients::Quotients;
