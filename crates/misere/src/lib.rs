//! Misère play, in which the values of parts do not add.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

pub mod genus;
mod hopeless;
mod method;
pub mod monoid;
pub mod quotient;
pub mod tame;

pub use method::{MisereMethod, choose, search_sum, tame_quotient};
