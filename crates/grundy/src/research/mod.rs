//! Tools that start from data: `identify` and `fit`.
