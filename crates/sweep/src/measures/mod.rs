//! The measures, a file each.

mod periods;
pub mod values;

pub use periods::{Of, Periods};
