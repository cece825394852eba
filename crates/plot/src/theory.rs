//! What a figure must be told about a game, beyond its table.

use grundy_core::period::Period;

/// The mathematics that takes an engine, which the caller supplies. `values` are those of
/// consecutive heaps, with NaN for a heap that the table lacks.
pub trait FigureTheory: Sync {
    /// The period that whole `values` suggest, with its preperiod counted from the first of them.
    /// It is a pattern, never a proof.
    fn apparent_period(&self, values: &[f64]) -> Option<Period>;

    /// The parity of what a split takes from a heap of `game`, if all splits agree on it.
    fn split_parity(&self, game: &str) -> Option<usize>;
}
