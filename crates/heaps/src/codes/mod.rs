//! The methods for take-and-break codes. docs/take-and-break.md explains them.

mod dense;
pub(crate) mod mask;
pub(crate) mod moves;
pub(crate) mod planner;
pub(crate) mod sets;
pub(crate) mod sparse;
mod triples;
