//! Values and periods of take-and-break, all-but and infinite subtraction games.
//!
//! [`run`] computes a game's values until a theorem proves their period or the limit is reached.
//! docs/take-and-break.md explains the theorems and the methods.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

mod all_but;
pub mod analysis;
mod bits;
mod checkpoint;
mod codes;
mod engine;
mod infinite;
pub mod journal;
mod memory;
mod pattern;
mod proof;
mod repeat;
mod run;
mod statistics;
pub mod subtraction;
mod theorems;
pub mod values;

pub use engine::Method;
pub use infinite::{p_positions, p_positions_with};
pub use pattern::{conjecture, outcome_verdict};
pub use run::{Job, Run, run, run_with};
pub use statistics::{Statistics, histogram, statistics};
pub use theorems::check_proof;
