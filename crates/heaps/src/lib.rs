//! Sequences of Grundy values, their periods, and the theorems that prove them.
//!
//! [`analysis`] answers for any game on heaps, by the [`Route`] that its hints allow.
//! docs/algorithms.md and docs/take-and-break.md explain the methods and the theorems.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

mod all_but;
pub mod analysis;
mod bits;
pub mod checkpoint;
mod codes;
mod definition;
mod infinite;
mod kernel;
mod line;
mod long;
mod memory;
mod own;
mod pattern;
mod proof;
mod repeat;
mod route;
mod run;
mod statistics;
pub mod subtraction;
mod theorems;
pub mod values;
mod window;

pub use infinite::{p_positions, p_positions_with};
pub use kernel::Method;
pub use pattern::{FEWEST_VALUES, conjecture, outcome_period, outcome_verdict};
pub use route::{Route, default_limit};
pub use run::{Job, Kept, Run, run, run_bounded, run_with};
pub use statistics::{Statistics, histogram, split_parity, statistics};
pub use theorems::check_proof;
