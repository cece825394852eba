//! Tools that start from data: `identify` and `fit`.

mod fit;
mod given;
mod identify;

pub use fit::{FitAnswer, FitForm, FitRequest, Polynomial, fit};
pub(crate) use given::{Given, MAX_ROWS, names_a_file};
pub use identify::{IdentifyAnswer, IdentifyMatch, IdentifyRequest, identify};
