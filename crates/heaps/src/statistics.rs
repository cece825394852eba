//! The figures that published tables give for a game. They depend on its values alone.

use grundy_core::heap::Code;
use grundy_core::sequence::Values;
use grundy_core::{Game, HeapGame, each_width};
use rayon::prelude::*;

use crate::Run;
use crate::codes::mask::Census;
use crate::codes::moves::CodeMoves;

/// A mask is reported if it leaves at most one heap in this many rare.
const RARITY: u64 = 4;

/// Heaps that one task counts.
const PART: usize = 1 << 18;

/// Figures over the heaps of a run. Where a proved period shows that one grows without end, it is
/// `None`: its value would only say where the proof happened to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The largest value.
    pub max_grundy: Option<u64>,
    /// The first heap that has it.
    pub max_grundy_heap: Option<u64>,
    /// The mask that leaves the fewest heaps rare, if the game has a sparse space. A heap is rare
    /// if its value has an even number of bits under the mask.
    pub rare_mask: Option<u64>,
    /// Whether the parity of what a split leaves of the heap counts as one more bit.
    pub rare_parity: Option<bool>,
    /// How many heaps are rare.
    pub rare_heaps: Option<u64>,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
}

/// The figures of a run, over all its values.
pub fn statistics(game: &Game, run: &Run) -> Statistics {
    let mut read = each_width!(&run.values, values => figures(game.take_and_break(), values));
    let Some(period) = run.verdict.proved() else { return read };
    if period.saltus > 0 {
        (read.max_grundy, read.max_grundy_heap) = (None, None);
    }
    if period.saltus > 0 || read.last_rare_heap >= Some(period.preperiod) {
        (read.rare_heaps, read.last_rare_heap) = (None, None);
    }
    read
}

/// How many heaps have each value, from 0 to the largest.
pub fn histogram(values: &Values) -> Vec<u64> {
    let mut census = Census::default();
    if !values.is_empty() {
        each_width!(values, values => census.add(values, 0));
    }
    census.counts.iter().map(|[even, odd]| even + odd).collect()
}

fn figures<T: Copy + Ord + Sync + Into<u64>>(game: Option<&HeapGame>, values: &[T]) -> Statistics {
    let Some(largest) = values.iter().copied().reduce(T::max) else { return Statistics::default() };
    let skipped = 64 * values.chunks(64).take_while(|part| !part.contains(&largest)).count();
    let first = skipped + values[skipped..].iter().take_while(|&&value| value != largest).count();
    let mut figures = Statistics {
        max_grundy: Some(largest.into()),
        max_grundy_heap: Some(first as u64),
        ..Statistics::default()
    };
    let code = game.and_then(HeapGame::code);
    let Some(code) = code.filter(|code| code.most_parts() == 2) else { return figures };
    let count = |part: &[T]| {
        let mut census = Census::default();
        census.add(part, 0);
        census
    };
    let parts: Vec<Census> = values.par_chunks(PART).map(count).collect();
    let mut census = Census::default();
    parts.iter().for_each(|part| census.merge(part));
    let (mask, rare) = census.best_mask(split_parity(code));
    if rare * RARITY <= values.len() as u64 {
        let end =
            parts.iter().rposition(|part| part.rare(mask) > 0).map_or(0, |at| (at + 1) * PART);
        let is_rare = |&heap: &usize| mask.is_rare(heap, values[heap].into() as usize);
        figures.rare_mask = Some(mask.bits as u64);
        figures.rare_parity = Some(mask.parity.is_some());
        figures.rare_heaps = Some(rare);
        figures.last_rare_heap = (0..end.min(values.len())).rfind(is_rare).map(|heap| heap as u64);
    }
    figures
}

/// The parity of what a split takes, if it is the same for all splits.
pub fn split_parity(code: &Code) -> Option<usize> {
    // Two rounds of the repeating digits show each of them at every parity that it ever has.
    CodeMoves::new(&[code.digits(), code.repeating(), code.repeating()].concat(), 0, false)
        .split_parity()
}
