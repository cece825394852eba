//! The proof: every rare value below a guess is an option.
//!
//! Each wanted value has a list of witnesses, which [`Bitmaps`] tries on a strip of heaps at once.
//! The few heaps that the list misses have their own splits searched. While that costs more than
//! a longer list would, a missed heap gives the list its best witness.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use grundy_core::sequence::Values;
use rayon::prelude::*;

use super::bitmaps::{self, Bitmaps, STRIP, Strip, TwoValues, Witness, Witnesses};
use super::splits::{Narrow, search, search_cost};
use crate::codes::mask::Mask;
use crate::codes::moves::CodeMoves;

/// The heaps that are proved together, one wanted value after another.
const SPAN: usize = 32768;
/// Listed witnesses lie within the last rare heap, where the values settle, or within these bounds.
const LEAST_BACK: usize = 1 << 16;
const MOST_BACK: usize = 1 << 18;
/// The lists are learned anew once the searches have cost this many times more than the learning, so
/// they follow values that change. If witnesses can lie twice as far away by then, all work counts.
const RELEARNING: usize = 16;
/// Wanted values in one task.
const TASK: usize = 8;
/// Fewer strips than this, over all wanted values, are not worth sharing among threads.
const SHARED_STRIPS: usize = 256;
/// What a search costs in processor cycles before it looks at its splits, and a witness in a strip.
const SEARCH_CYCLES: usize = 80;
const WITNESS_CYCLES: usize = 4;
/// A new witness is the best of this many, or of those among this many small heaps.
const CANDIDATES: usize = 16;
const CANDIDATE_HEAPS: usize = 2048;
/// The search for them starts anywhere among this many heaps, since witnesses that lie close
/// together tend to serve the same heaps. More would spread the rows past the first cache.
const BAND: usize = 16384;
/// After a heap with no witness for the list, this many strips look for none.
const REST: usize = 16;
/// A move that took a search of this many cycles is kept as a spare; and the most spares.
const SPARE_CYCLES: usize = 1000;
const MOST_SPARES: usize = 256;

/// What has been learned about the rare values of one rank.
#[derive(Default)]
struct RareRank {
    witnesses: Witnesses,
    /// The share of the heaps that the latest witness serves.
    share: f32,
    resting: usize,
    /// Moves that are tried on one heap at a time: the distance, and the small heap's value.
    spares: Vec<(usize, usize)>,
    /// Processor cycles of late: for a search, for the searches of a strip, and for a new witness.
    search_cost: usize,
    strip_cost: usize,
    witness_cost: usize,
    /// Processor cycles in all: for the lists, for searches, and for new witnesses.
    listing: usize,
    searching: usize,
    learning: usize,
    /// The largest distance of any move that served.
    farthest: usize,
}

#[derive(Default)]
pub(super) struct Prover {
    moves: CodeMoves,
    /// No move is tried whose larger heap lies farther than this below the heap.
    reach: usize,
    bitmaps: Option<Bitmaps>,
    wanted: Vec<RareRank>,
    /// The largest distance of any move that has served.
    pub farthest: usize,
}

impl Prover {
    pub fn new(moves: CodeMoves, reach: usize) -> Self {
        Self { moves, reach, ..Self::default() }
    }

    /// Forgets the values from `heap` on, which have changed.
    pub fn truncate(&mut self, heap: usize) {
        self.bitmaps.iter_mut().for_each(|bitmaps| bitmaps.truncate(heap));
    }

    /// The first of `heaps` to lack an option below its guess, and the least that it lacks. Earlier
    /// heaps are proved, and if all moves are within reach that is its value.
    pub fn prove(
        &mut self,
        values: &Values,
        heaps: Range<usize>,
        (mask, last_rare): (Mask, usize),
        level: Level,
    ) -> Option<(usize, usize)> {
        let failure = heaps.clone().step_by(SPAN).find_map(|start| {
            let span = start..heaps.end.min(start + SPAN);
            let back = last_rare.clamp(LEAST_BACK, MOST_BACK).min(self.reach);
            let back = back.min((start - 1) / 2) / 64 * 64;
            match values {
                Values::U8(values) => self.prove_span(values, span, mask, back, level),
                Values::U16(values) => self.prove_span(values, span, mask, back, level),
                Values::U32(_) => unreachable!("the sparse method serves small values only"),
            }
        });
        failure.inspect(|&(heap, _)| self.truncate(heap))
    }

    fn prove_span<T: Narrow>(
        &mut self,
        values: &[T],
        heaps: Range<usize>,
        mask: Mask,
        back: usize,
        level: Level,
    ) -> Option<(usize, usize)> {
        let sum = |cost: fn(&RareRank) -> usize| self.wanted.iter().map(cost).sum::<usize>();
        let (searching, learning) = (sum(|all| all.searching), sum(|all| all.learning));
        let serves = |old: &Bitmaps| {
            let listing = if back >= 2 * old.back { sum(|all| all.listing) } else { 0 };
            let stale = searching + listing > RELEARNING * (learning + 10 * old.back + 10_000);
            old.mask == mask && !stale
        };
        let mut bitmaps = self.bitmaps.take().filter(serves).unwrap_or_else(|| {
            self.wanted.clear();
            Bitmaps::new(&values[..heaps.start], mask, back)
        });
        let (first, mut slices) = (heaps.start / 64 * 64, Vec::new());
        let largest = dispatch!(level, simd => {
            bitmaps.draw(simd, values, heaps.clone());
            let largest = bitmaps::largest(&values[heaps.clone()]);
            for first in (first..heaps.end).step_by(STRIP) {
                let bits = bitmaps::bits_of(largest);
                bitmaps::slice(simd, &values[first..heaps.end], bits, &mut slices);
            }
            largest
        });
        // A rank is at most its value.
        let ranks =
            (0..largest).rfind(|&rank| rare_values(mask, rank).iter().any(|&v| v < largest));
        let ranks = ranks.map_or(0, |last| last + 1);
        let new = || RareRank { share: 1.0, search_cost: SEARCH_CYCLES, ..RareRank::default() };
        self.wanted.resize_with(self.wanted.len().max(ranks), new);
        let shared = ranks * heaps.len().div_ceil(STRIP) >= SHARED_STRIPS;
        let span = ProofSpan {
            values,
            last: AtomicUsize::new(heaps.end),
            heaps,
            largest,
            slices,
            moves: &self.moves,
            reach: self.reach,
            bitmaps: &bitmaps,
        };
        let task = |(rank, wanted)| dispatch!(level, simd => span.prove(simd, rank, wanted));
        let wanted = &mut self.wanted[..ranks];
        let failure = if shared {
            wanted.par_iter_mut().enumerate().with_max_len(TASK).filter_map(task).min()
        } else {
            wanted.iter_mut().enumerate().filter_map(task).min()
        };
        self.farthest = wanted.iter().map(|all| all.farthest).fold(self.farthest, usize::max);
        self.bitmaps = Some(bitmaps);
        failure
    }
}

/// The rare values of this rank, for even and for odd heaps.
fn rare_values(mask: Mask, rank: usize) -> [usize; 2] {
    [0, 1].map(|parity| mask.common_value(parity, rank) ^ (1 << mask.bits.trailing_zeros()))
}

/// Guessed heaps that follow proved ones, with all that the tasks of their proof share.
struct ProofSpan<'a, T> {
    values: &'a [T],
    heaps: Range<usize>,
    /// No heap after this one matters, since it lacks an option or ends the span.
    last: AtomicUsize,
    /// The largest guess, and for each strip a slice for each of its bits.
    largest: usize,
    slices: Vec<Strip>,
    moves: &'a CodeMoves,
    reach: usize,
    bitmaps: &'a Bitmaps,
}

impl<T: Narrow> ProofSpan<'_, T> {
    /// The first heap to lack its rare value of this rank, and that value.
    #[inline(always)]
    fn prove<S: Simd>(
        &self,
        simd: S,
        rank: usize,
        wanted: &mut RareRank,
    ) -> Option<(usize, usize)> {
        let values = rare_values(self.bitmaps.mask, rank);
        let pattern = TwoValues::new(values.map(|value| value.min(self.largest)));
        let strips = self.slices.chunks_exact(bitmaps::bits_of(self.largest));
        for (first, slices) in (self.heaps.start / 64 * 64..).step_by(STRIP).zip(strips) {
            let mut unproved = pattern.exceeded(slices);
            let heaps = self.heaps.start..self.last.load(Relaxed) + 1;
            if first < heaps.start || heaps.end < first + STRIP {
                let lanes = bitmaps::lanes(first, &heaps);
                unproved.iter_mut().zip(lanes).for_each(|(word, lanes)| *word &= lanes);
            }
            if let Some(heap) = self.cover(simd, first, values, wanted, unproved) {
                self.last.fetch_min(heap, Relaxed);
                return Some((heap, values[heap & 1]));
            }
        }
        None
    }

    /// The first of the `unproved` heaps, in the strip at `first`, to lack its wanted value.
    #[inline(always)]
    fn cover<S: Simd>(
        &self,
        simd: S,
        first: usize,
        values: [usize; 2],
        wanted: &mut RareRank,
        mut unproved: Strip,
    ) -> Option<usize> {
        let mut left = count(&unproved);
        let list_cost = SEARCH_CYCLES + WITNESS_CYCLES * wanted.witnesses.len();
        let by_list = left * wanted.search_cost > list_cost;
        if by_list {
            self.bitmaps.apply(simd, first, &wanted.witnesses, &mut unproved);
            (left, wanted.listing) = (count(&unproved), wanted.listing + list_cost);
        }
        let mut busy =
            (0..).zip(unproved).fold(0u32, |all, (at, word)| all | u32::from(word != 0) << at);
        let before = wanted.searching;
        wanted.resting = wanted.resting.saturating_sub(1);
        while left > 0 {
            let word = busy.trailing_zeros() as usize;
            if unproved[word] == 0 {
                busy &= busy - 1;
                continue;
            }
            let heap = first + 64 * word + unproved[word].trailing_zeros() as usize;
            let cost = (left * wanted.search_cost + 3 * wanted.strip_cost) / 4;
            // A new witness has about as many strips to pay for itself as there have been.
            let price = 2 * WITNESS_CYCLES + wanted.witness_cost * STRIP / first;
            if by_list && cost as f32 * wanted.share > price as f32 && wanted.resting == 0 {
                let (witness, cost) = self.witness(simd, heap, values[heap & 1]);
                if let Some(witness) = witness {
                    wanted.witnesses.push(witness);
                    wanted.farthest = wanted.farthest.max(witness.distance);
                    wanted.witness_cost = (7 * wanted.witness_cost + cost) / 8;
                    (wanted.share, wanted.learning) = (witness.share, wanted.learning + cost);
                    self.bitmaps.apply_one(first, witness, &mut unproved);
                    left = count(&unproved);
                    continue;
                }
                (wanted.resting, wanted.searching) = (REST, wanted.searching + cost);
            }
            if !self.has_option(simd, heap, values[heap & 1], wanted) {
                return Some(heap);
            }
            unproved[word] &= unproved[word] - 1;
            busy ^= u32::from(unproved[word] == 0) << word;
            left -= 1;
        }
        wanted.strip_cost = (3 * wanted.strip_cost + wanted.searching - before) / 4;
        None
    }

    /// A witness of `value` that serves `heap` and many others, and what the search cost.
    ///
    /// The values of many games keep to a phase of some irrational period, so which ranks pair with
    /// which depends on the heap: only its own splits tell.
    #[inline(always)]
    fn witness<S: Simd>(&self, simd: S, heap: usize, value: usize) -> (Option<Witness>, usize) {
        let end = self.bitmaps.back.saturating_sub(self.moves.last).max(1);
        let top = end - CANDIDATE_HEAPS.min(end / 2);
        let start = top - heap.wrapping_mul(0x9e37_79b9) % top.min(BAND);
        let (mut best, mut seen, mut looked) = (None::<Witness>, 0, 0);
        for smalls in [start..end, 1..start] {
            for first in smalls.clone().step_by(CANDIDATE_HEAPS) {
                let part = first..smalls.end.min(first + CANDIDATE_HEAPS);
                let stop = search(simd, self.values, self.moves, (heap, value), part, |distance| {
                    let partner = self.values[heap - distance].into();
                    if let Some(witness) = self.bitmaps.witness(distance, heap - distance, partner)
                    {
                        best = best.filter(|best| best.share >= witness.share).or(Some(witness));
                        seen += 1;
                    }
                    if seen < CANDIDATES {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(distance - first)
                    }
                });
                looked += stop.break_value().unwrap_or(CANDIDATE_HEAPS);
                if best.is_some() {
                    return (
                        best,
                        2 * SEARCH_CYCLES + 20 * seen + search_cost::<T>(looked, self.moves),
                    );
                }
            }
        }
        (None, search_cost::<T>(looked, self.moves))
    }

    #[inline(always)]
    fn has_option<S: Simd>(
        &self,
        simd: S,
        heap: usize,
        value: usize,
        wanted: &mut RareRank,
    ) -> bool {
        let partner = |distance: usize| self.values[heap - distance].into();
        let spare = wanted.spares.iter().position(|&(far, small)| partner(far) ^ small == value);
        let mut cost = SEARCH_CYCLES + 2 * spare.unwrap_or(wanted.spares.len());
        if let Some(at) = spare {
            wanted.spares.swap(at, at / 2);
        } else {
            let smalls = 1..self.reach - self.moves.last;
            let mut found = self.moves.singles.iter().copied().find(|&take| partner(take) == value);
            if found.is_none() {
                let stop = ControlFlow::Break;
                found = search(simd, self.values, self.moves, (heap, value), smalls, stop)
                    .break_value();
            }
            let Some(distance) = found else { return false };
            cost += search_cost::<T>(distance, self.moves);
            wanted.farthest = wanted.farthest.max(distance);
            // A spare's small heap must be proved, and never pair with itself.
            let sound = distance << usize::from(self.moves.unequal) < self.heaps.start;
            if cost >= SPARE_CYCLES && distance > self.moves.last && sound {
                wanted.spares.truncate(MOST_SPARES - 1);
                wanted.spares.push((distance, partner(distance) ^ value));
            }
        }
        wanted.search_cost = (7 * wanted.search_cost + cost) / 8;
        wanted.searching += cost;
        true
    }
}

#[inline(always)]
fn count(heaps: &Strip) -> usize {
    heaps.iter().map(|word| word.count_ones() as usize).sum()
}
