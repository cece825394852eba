//! What a figure must be told about a game, beyond its table.

use grundy_core::period::Period;
use grundy_core::{Control, Result};

/// The mathematics behind the figures, which the caller supplies. `values` are those of
/// consecutive heaps, with NaN for a heap that the table lacks.
pub trait FigureTheory: Sync {
    /// The period that whole `values` suggest, with its preperiod counted from the first of them.
    /// It is a pattern, never a proof.
    fn apparent_period(&self, values: &[f64]) -> Option<Period>;

    /// Whether `values` seem to have a saltus.
    fn grows(&self, values: &[f64]) -> bool;

    /// For each period from 1 to `periods`, the part of the last `window` values that differ from
    /// the one a period earlier. Missing heaps are not compared.
    fn mismatches(
        &self,
        values: &[f64],
        window: usize,
        periods: usize,
        control: &Control,
    ) -> Result<Vec<f64>>;

    /// The parity of what a split takes from a heap of `game`, if all splits agree on it.
    fn split_parity(&self, game: &str) -> Option<usize>;
}
