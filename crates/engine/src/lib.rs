//! Vector kernels for finite subtraction games, and the parallel jobs on whole families.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

pub mod analysis;
mod journal;
mod pipeline;
pub mod subtraction;
pub mod sweep;
pub mod values;
