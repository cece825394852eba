//! The mathematics behind the figures of a sequence.

use grundy_core::notation::heap_game;
use grundy_core::period::Period;
use grundy_plot::FigureTheory;

/// Answers what a figure asks about a game. Not part of the interface.
#[doc(hidden)]
pub struct HeapTheory;

impl FigureTheory for HeapTheory {
    fn apparent_period(&self, values: &[f64]) -> Option<Period> {
        // No pattern crosses a missing heap, and none depends on where the values start.
        let gap = values.iter().rposition(|value| value.is_nan()).map_or(0, |heap| heap + 1);
        let least = values[gap..].iter().copied().reduce(f64::min)?;
        let raised = values[gap..].iter().map(|value| u32::try_from((value - least) as u64).ok());
        let found = grundy_heaps::conjecture(
            &raised.collect::<Option<_>>()?,
            grundy_core::simd::chosen().ok()?,
        )?;
        let preperiod = found.preperiod + gap as u64;
        (2 * preperiod <= values.len() as u64).then_some(Period { preperiod, ..found })
    }

    fn split_parity(&self, game: &str) -> Option<usize> {
        grundy_heaps::split_parity(heap_game(game).ok()?.code()?)
    }
}
