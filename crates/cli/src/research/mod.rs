//! Commands that start from data.

pub mod fit;
pub mod identify;
