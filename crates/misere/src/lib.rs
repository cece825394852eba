//! Misère play, in which the values of parts do not add.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

mod sums;

pub use sums::{Sums, searched};
