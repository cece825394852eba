//! Values and periods of take-and-break, all-but and infinite subtraction games.
//!
//! [`run`] computes a game's values until a theorem proves their period or the limit is reached.
//! docs/take-and-break.md explains the theorems and the methods.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod all_but;
mod bits;
mod checkpoint;
mod dense;
mod engine;
mod infinite;
mod mask;
mod memory;
mod pattern;
mod planner;
mod proof;
mod repeat;
mod rules;
mod run;
mod sets;
mod sparse;
mod statistics;
mod theorems;
mod triples;

pub use engine::Method;
pub use infinite::{p_positions, p_positions_with};
pub use pattern::{conjecture, outcome_verdict};
pub use run::{Job, Run, run, run_with};
pub use statistics::{Statistics, histogram, statistics};
pub use theorems::check_proof;
