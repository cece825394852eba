//! Sequences of Grundy values, their periods, and the theorems that prove them.
//!
//! A [`Route`] is a [`Kernel`] for one game, and does any [`Job`] with it.
//! docs/methods.md states the theorems, and each module explains its method.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod all_but;
mod bits;
pub mod checkpoint;
mod codes;
mod heap_game;
mod infinite;
mod job;
mod kernel;
mod long;
mod pattern;
mod proof;
mod repeat;
mod route;
mod run;
mod statistics;
pub mod subtraction;
mod window;

pub use infinite::p_positions;
pub use job::{Analysis, Context, Job, Method, Run, check_limit};
pub use kernel::{Kernel, Prospect};
pub use pattern::{FEWEST_VALUES, conjecture, outcome_period, outcome_verdict};
pub use route::{Route, SEARCHED};
pub use statistics::{Statistics, histogram, split_parity, statistics};
