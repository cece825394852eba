//! The figures that published tables give for a game. They depend on its values alone.

use grundy_core::sequence::Values;
use grundy_core::{HeapGame, each_width};

use crate::Run;

/// A mask is reported if it leaves at most one heap in this many rare.
const RARITY: u64 = 4;

/// Figures over the heaps of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The largest value.
    pub max_grundy: u64,
    /// The first heap that has it.
    pub max_grundy_heap: u64,
    /// The mask that leaves the fewest heaps rare, if the game has a sparse space. A heap is rare
    /// if its value has an even number of bits under the mask.
    pub rare_mask: Option<u64>,
    /// Whether the parity of what a split leaves of the heap counts as one more bit.
    pub rare_parity: bool,
    /// How many heaps are rare.
    pub rare_heaps: Option<u64>,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
}

/// The figures of a run, over all its values.
pub fn statistics(game: &HeapGame, run: &Run) -> Statistics {
    each_width!(&run.values, values => figures(game, values))
}

/// How many heaps have each value, from 0 to the largest.
pub fn histogram(values: &Values) -> Vec<u64> {
    each_width!(values, values => {
        let mut counts = Census::of(values).counts.iter().map(|[a, b]| a + b).collect::<Vec<_>>();
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        counts
    })
}

fn figures<T: Copy + Ord + Into<u64>>(game: &HeapGame, values: &[T]) -> Statistics {
    let Some(largest) = values.iter().copied().max() else { return Statistics::default() };
    let first = values.iter().position(|&value| value == largest).unwrap_or(0);
    let mut figures = Statistics {
        max_grundy: largest.into(),
        max_grundy_heap: first as u64,
        ..Statistics::default()
    };
    if game.most_parts() == 2 {
        let (mask, rare) = Census::of(values).best_mask(split_parity(game));
        if rare * RARITY <= values.len() as u64 {
            let is_rare = |&heap: &usize| mask.is_rare(heap, values[heap].into() as usize);
            figures.rare_mask = Some(mask.bits as u64);
            figures.rare_parity = mask.parity.is_some();
            figures.rare_heaps = Some(rare);
            figures.last_rare_heap = (0..values.len()).rfind(is_rare).map(|heap| heap as u64);
        }
    }
    figures
}

/// The parity of the counters that a split removes, if it is the same for all splits.
pub(crate) fn split_parity(game: &HeapGame) -> Option<usize> {
    let HeapGame::Code(code) = game else { return Some(0) };
    let places = code.digits().len() + 2 * code.repeating().len();
    let mut parities = (0..places).filter(|&k| code.digit(k as u64) & 4 != 0).map(|k| k & 1);
    let first = parities.next()?;
    parities.all(|parity| parity == first).then_some(first)
}

/// A division of heaps into rare and common, such that a split into two common heaps (or two rare
/// ones) has a value that would make the split heap rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mask {
    pub bits: usize,
    /// If the heap's parity counts: that of the counters that a split removes.
    pub parity: Option<usize>,
}

impl Mask {
    #[inline]
    pub fn is_rare(self, heap: usize, value: usize) -> bool {
        let extra = self.parity.map_or(0, |removed| heap ^ removed);
        ((value & self.bits).count_ones() as usize ^ extra) & 1 == 0
    }
}

/// How many even and odd heaps have each value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    pub counts: Vec<[u64; 2]>,
}

impl Census {
    pub fn of<T: Copy + Into<u64>>(values: &[T]) -> Self {
        let mut counts: Vec<[u64; 2]> = Vec::new();
        for (heap, &value) in values.iter().enumerate() {
            let value = value.into() as usize;
            if value >= counts.len() {
                counts.resize(value + 1, [0; 2]);
            }
            counts[value][heap & 1] += 1;
        }
        Self { counts }
    }

    /// The mask that leaves the fewest heaps rare, and their number. Ties go to a mask without
    /// the heap's parity, then to the least.
    pub fn best_mask(&self, parity: Option<usize>) -> (Mask, u64) {
        let heaps: u64 = self.counts.iter().flatten().sum();
        let best = |parity: Option<usize>| {
            let sign = |odd: usize| parity.map_or(1, |removed| 1 - 2 * (odd ^ removed) as i64);
            let signed = |&[even, odd]: &[u64; 2]| even as i64 * sign(0) + odd as i64 * sign(1);
            let mut excess: Vec<i64> = self.counts.iter().map(signed).collect();
            excess.resize(excess.len().next_power_of_two(), 0);
            walsh_hadamard(&mut excess);
            // Each entry is now its mask's rare heaps less its common ones.
            let (least, bits) = excess.into_iter().zip(0..).min().unwrap_or_default();
            (Mask { bits, parity }, (heaps as i64 + least) as u64 / 2)
        };
        let plain = best(None);
        parity.map(|_| best(parity)).filter(|with| with.1 < plain.1).unwrap_or(plain)
    }
}

fn walsh_hadamard(terms: &mut [i64]) {
    for half in (0..terms.len().ilog2()).map(|bit| 1 << bit) {
        for pair in terms.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}
