//! Tools that start from data: `identify` and `fit`.

mod candidates;
mod classes;
mod fit;
mod identify;
mod polynomial;

pub use fit::{FitAnswer, FitRequest, fit};
pub use identify::{IdentifyAnswer, IdentifyMatch, IdentifyRequest, identify};
pub use polynomial::Polynomial;
