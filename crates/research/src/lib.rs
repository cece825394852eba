//! Tools that start from data: `identify` and `fit`.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod fit;
mod given;
mod identify;

pub use fit::{FitAnswer, FitForm, FitRequest, Polynomial, fit, formulas, latex};
pub use given::{Given, MAX_ROWS, Opener, names_a_file};
pub use identify::{IdentifyAnswer, IdentifyMatch, IdentifyRequest, identify};
