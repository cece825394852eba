//! The figures that published tables give for a game. They depend on its values alone.

use grundy_core::heap::Code;
use grundy_core::period::Verdict;
use grundy_core::sequence::Values;
use grundy_core::{HeapGame, each_width};

use crate::codes::mask::{Census, Mask, PART};
use crate::codes::moves::CodeMoves;

/// A mask is reported if it leaves at most one heap in this many rare.
const RARITY: u64 = 4;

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

impl Statistics {
    pub(crate) fn with_largest(value: u64, heap: u64) -> Self {
        Self { max_grundy: Some(value), max_grundy_heap: Some(heap), ..Self::default() }
    }

    pub(crate) fn with_space(self, mask: Mask, rare: u64, last: Option<u64>) -> Self {
        let (rare_mask, rare_parity) = (Some(mask.bits as u64), Some(mask.parity.is_some()));
        Self { rare_mask, rare_parity, rare_heaps: Some(rare), last_rare_heap: last, ..self }
    }

    /// Without the figures that a proved period shows to grow without end.
    pub(crate) fn under(mut self, verdict: Verdict) -> Self {
        let Some(period) = verdict.proved() else { return self };
        if period.saltus > 0 {
            (self.max_grundy, self.max_grundy_heap) = (None, None);
        }
        if period.saltus > 0 || self.last_rare_heap >= Some(period.preperiod) {
            (self.rare_heaps, self.last_rare_heap) = (None, None);
        }
        self
    }
}

/// The figures over all the `values` of a game, which has a mask only if it is a code.
pub fn statistics(game: Option<&HeapGame>, values: &Values, verdict: Verdict) -> Statistics {
    each_width!(values, values => figures(game, values)).under(verdict)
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
    let figures = Statistics::with_largest(largest.into(), first as u64);
    let parts = two_way(game).map_or(Vec::new(), |_| Census::parts(values, 0));
    let space = sparse_space(game, &Census::sum(&parts), values.len() as u64);
    let Some((mask, rare)) = space else { return figures };
    let end = parts.iter().rposition(|part| part.rare(mask) > 0).map_or(0, |at| (at + 1) * PART);
    let is_rare = |&heap: &usize| mask.is_rare(heap, values[heap].into() as usize);
    figures.with_space(mask, rare, (0..end.min(values.len())).rfind(is_rare).map(|at| at as u64))
}

/// The code of a game that splits heaps in two, and never in three.
fn two_way(game: Option<&HeapGame>) -> Option<&Code> {
    game?.code().filter(|code| code.most_parts() == 2)
}

/// The mask to report for the census of `heaps` heaps, and how many of them it leaves rare.
pub(crate) fn sparse_space(
    game: Option<&HeapGame>,
    census: &Census,
    heaps: u64,
) -> Option<(Mask, u64)> {
    Some(census.best_mask(split_parity(two_way(game)?))).filter(|(_, rare)| rare * RARITY <= heaps)
}

/// The parity of what a split takes, if it is the same for all splits.
pub fn split_parity(code: &Code) -> Option<usize> {
    // Two rounds of the repeating digits show each of them at every parity that it ever has.
    CodeMoves::new(&[code.digits(), code.repeating(), code.repeating()].concat(), 0, false)
        .split_parity()
}
