//! Misère play, in which the values of parts do not add.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#![forbid(unsafe_code)]

pub mod genus;
mod hopeless;
mod marks;
mod method;
pub mod monoid;
pub mod quotient;
pub mod tame;

pub use method::{Method, choose, search_sum, tame_quotient};
