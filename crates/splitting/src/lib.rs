//! Values and periods of take-and-break, all-but and infinite subtraction games.
//!
//! [`run`] computes a game's values until a theorem proves their period or the limit is reached.
//! docs/take-and-break.md explains the theorems and the methods.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod pattern;
mod proof;
mod run;
mod sieve;
mod statistics;
mod theorems;

pub use pattern::{conjecture, outcome_verdict};
pub use run::{Job, Run, run};
pub use sieve::p_positions;
pub use statistics::{Statistics, histogram, statistics};
pub use theorems::check_proof;
