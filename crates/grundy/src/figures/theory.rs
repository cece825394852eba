//! The mathematics behind the figures of a sequence.

use std::collections::HashMap;

use grundy_core::notation::heap_game;
use grundy_core::period::Period;
use grundy_plot::FigureTheory;
use rayon::prelude::*;

use crate::{Control, Result};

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

    /// Whether three quarters of the later half lie above the median of the earlier half.
    fn grows(&self, values: &[f64]) -> bool {
        let quartile = |values: &[f64], which: usize| {
            let mut known: Vec<f64> = values.iter().copied().filter(|v| !v.is_nan()).collect();
            known.sort_unstable_by(f64::total_cmp);
            known.get(known.len() * which / 4).copied().unwrap_or(f64::NAN)
        };
        let (earlier, later) = values.split_at(values.len() / 2);
        quartile(later, 1) > quartile(earlier, 2)
    }

    fn mismatches(
        &self,
        values: &[f64],
        window: usize,
        periods: usize,
        control: &Control,
    ) -> Result<Vec<f64>> {
        // As small codes, with 0 for a missing heap, values are compared a vector at a time.
        let mut known: HashMap<u64, u32> = HashMap::new();
        let mut code = |value: f64| {
            let next = known.len() as u32 + 1;
            if value.is_nan() { 0 } else { *known.entry((value + 0.0).to_bits()).or_insert(next) }
        };
        let codes: Vec<u32> = values.iter().map(|&value| code(value)).collect();
        let start = codes.len() - window;
        control.begin(periods as u64, "periods");
        let share = |period: usize| {
            control.check()?;
            control.advance(1);
            let (mut compared, mut equal) = (0u32, 0u32);
            for (&now, &before) in codes[start..].iter().zip(&codes[start - period..]) {
                compared += u32::from((now != 0) & (before != 0));
                equal += u32::from((now != 0) & (now == before));
            }
            Ok(f64::from(compared - equal) / f64::from(compared))
        };
        (1..=periods).into_par_iter().map(share).collect()
    }

    fn split_parity(&self, game: &str) -> Option<usize> {
        grundy_heaps::split_parity(heap_game(game).ok()?.code()?)
    }
}
