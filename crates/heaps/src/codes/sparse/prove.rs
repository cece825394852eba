//! The proof: every rare value below a guess is an option.
//!
//! A witness for one heap serves many: if a heap's value XOR u is the wanted value, it is a witness
//! wherever the heap it pairs with has the value u. So each value has a bitmap of the heaps that
//! have it, and one shifted OR tries a witness on 1,024 heaps. The witnesses for each wanted value
//! are learned: a heap that none of them covers gets a search of its own splits, and the split
//! whose u is most frequent joins the list.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch, prelude::*, u64x4};
use grundy_core::sequence::Values;
use rayon::prelude::*;

use super::splits::{Narrow, Splits};
use crate::bits::load;
use crate::codes::mask::Mask;
use crate::codes::moves::CodeMoves;

/// Heaps in a strip, which are proved together, and the words that hold a bit for each.
const STRIP: usize = 1024;
const WORDS: usize = STRIP / 64;
/// The bitmaps cover this many heaps to prove, and this many before them. A witness from farther
/// away is tried on the values themselves, at ten times the cost.
const SPAN: usize = 32768;
const BACK: usize = 8192;
/// The bytes of a bitmap: an odd number of cache lines.
const ROW: usize = (BACK + SPAN) / 8 + 64;
/// Up to this many values, a vector compare for each value draws faster than a bit for each heap.
const FEW_VALUES: usize = 96;
/// Wanted values in one task. Their lists should fit in the second cache.
const TASK: usize = 64;
/// Spans shorter than this, or with fewer values, are not worth sharing among threads.
const SHARED_HEAPS: usize = 2048;
const SHARED_VALUES: usize = 128;
/// Witnesses that are tried between two counts of the heaps left.
const GROUP: usize = 12;
/// The most witnesses for one value.
const LONGEST_LIST: usize = 2048;
/// A new witness is the best of this many.
const CANDIDATES: usize = 6;
/// What a search costs in processor cycles before it looks at its splits, eight to a cycle.
const SEARCH_CYCLES: usize = 200;
/// What the next heap that a list covers costs, in cycles for each witness on the list, when one
/// heap is left. The last heaps of a strip are searched one by one once that is cheaper.
const LIST_CYCLES: usize = 3;

type StripBits = [u64; WORDS];

/// A value is an option of each heap that lies `distance` above a heap with the value `partner`.
#[derive(Clone, Copy)]
struct Witness {
    distance: u32,
    partner: u32,
}

/// What has been learned about one rare value.
#[derive(Default)]
struct WantedValue {
    witnesses: Vec<Witness>,
    /// The recent cost of a search, in processor cycles.
    search_cost: usize,
    /// The largest distance of any witness so far, listed or not.
    farthest: usize,
}

pub(super) struct Prover {
    moves: CodeMoves,
    wanted: Vec<WantedValue>,
    /// A row for each value, with a bit for each heap from [`BACK`] before the span.
    bitmaps: Vec<[u8; ROW]>,
}

impl Prover {
    pub fn new(moves: CodeMoves) -> Self {
        Self { moves, wanted: Vec::new(), bitmaps: Vec::new() }
    }

    /// The largest distance of any witness so far.
    pub fn farthest(&self) -> usize {
        self.wanted.iter().map(|learned| learned.farthest).max().unwrap_or(0)
    }

    /// The first of `heaps` whose guess is wrong, and its true value. Earlier heaps are proved.
    pub fn prove(
        &mut self,
        values: &Values,
        heaps: Range<usize>,
        mask: Mask,
        level: Level,
    ) -> Option<(usize, usize)> {
        heaps.clone().step_by(SPAN).find_map(|start| {
            let span = start..heaps.end.min(start + SPAN);
            match values {
                Values::U8(values) => self.prove_span(values, span, mask, level),
                Values::U16(values) => self.prove_span(values, span, mask, level),
                Values::U32(_) => unreachable!("the sparse method serves small values only"),
            }
        })
    }

    fn prove_span<T: Narrow>(
        &mut self,
        values: &[T],
        heaps: Range<usize>,
        mask: Mask,
        level: Level,
    ) -> Option<(usize, usize)> {
        let (rows, splits) = dispatch!(level, simd => {
            (self.draw(simd, values, heaps.clone()), Splits::new(values, BACK))
        });
        let shared = heaps.len() >= SHARED_HEAPS && rows >= SHARED_VALUES;
        let (moves, bitmaps) = (&self.moves, &self.bitmaps[..]);
        let span = Span { heaps, mask, moves, bitmaps, splits, frequencies: OnceLock::new() };
        let task = |(task, wanted)| dispatch!(level, simd => span.prove(simd, task * TASK, wanted));
        // The first heap to lack a value has only proved heaps below it, and every value below the
        // least that it lacks is an option. So that value is its mex.
        let wanted = &mut self.wanted[..rows];
        if shared {
            wanted.par_chunks_mut(TASK).enumerate().with_max_len(1).filter_map(task).min()
        } else {
            wanted.chunks_mut(TASK).enumerate().filter_map(task).min()
        }
    }

    /// Draws the bitmaps for a span. Returns how many of them can hold anything.
    #[inline(always)]
    fn draw<S: Simd, T: Narrow>(&mut self, simd: S, values: &[T], span: Range<usize>) -> usize {
        // Heap 0 is no partner.
        let from = span.start.saturating_sub(BACK).max(1);
        let (heaps, bit) = (&values[from..span.end], BACK + from - span.start);
        let rows = heaps.iter().fold(T::default(), |most, &value| most.max(value)).into() + 1;
        self.wanted.resize_with(self.wanted.len().max(rows), WantedValue::default);
        self.bitmaps.resize(self.wanted.len(), [0; ROW]);
        let used = (BACK + span.len().next_multiple_of(STRIP)) / 8;
        let bitmaps = &mut self.bitmaps[..];
        bitmaps.iter_mut().for_each(|row| row[..used].fill(0));
        let (odd, whole) = heaps.split_at(heaps.len().min(bit.wrapping_neg() % 8));
        let (whole, rest) = whole.as_chunks::<32>();
        if rows <= FEW_VALUES {
            for (byte, whole) in (bit.div_ceil(8)..).step_by(4 * 128).zip(whole.chunks(128)) {
                for (value, row) in bitmaps[..rows].iter_mut().enumerate() {
                    for (word, heaps) in row[byte..].as_chunks_mut().0.iter_mut().zip(whole) {
                        *word = (T::equal(simd, heaps, value) as u32).to_le_bytes();
                    }
                }
            }
        } else {
            let eights = whole.as_flattened().as_chunks::<8>().0;
            for (byte, &heaps) in (bit.div_ceil(8)..ROW).zip(eights) {
                for (at, value) in heaps.map(T::into).into_iter().enumerate() {
                    bitmaps[value][byte] |= 1 << at;
                }
            }
        }
        for (bit, &value) in (bit..).zip(odd).chain((bit + heaps.len() - rest.len()..).zip(rest)) {
            bitmaps[value.into()][bit / 8] |= 1 << (bit % 8);
        }
        rows
    }
}

/// Guessed heaps that follow proved ones, with all that the tasks of their proof share.
struct Span<'a, T> {
    heaps: Range<usize>,
    mask: Mask,
    moves: &'a CodeMoves,
    bitmaps: &'a [[u8; ROW]],
    splits: Splits<'a, T>,
    /// How often each value occurs just before the span, once a witness has to be chosen.
    frequencies: OnceLock<Vec<u32>>,
}

impl<T: Narrow> Span<'_, T> {
    /// The first heap to lack a wanted value (they start at `lowest`), and the least it lacks.
    #[inline(always)]
    fn prove<S: Simd>(
        &self,
        simd: S,
        lowest: usize,
        wanted: &mut [WantedValue],
    ) -> Option<(usize, usize)> {
        for first in self.heaps.clone().step_by(STRIP) {
            let byte = (BACK + first - self.heaps.start) / 8;
            let mut failure = None;
            // The heaps whose guess is above the value, and that come before any failure.
            let mut above = first_lanes(self.heaps.end - first);
            for value in 0..lowest + wanted.len() {
                let row = self.bitmaps[value][byte..][..STRIP / 8].as_chunks().0;
                for word in 0..WORDS {
                    above[word] &= !u64::from_le_bytes(row[word]);
                }
                let Some(index) = value.checked_sub(lowest) else { continue };
                let rare = |odd: usize| u64::from(self.mask.is_rare(first + odd, value)) << odd;
                let rare = (rare(0) | rare(1)) * 0x5555_5555_5555_5555;
                let mut unproved = above;
                unproved.iter_mut().for_each(|word| *word &= rare);
                if unproved.iter().fold(0, |any, word| any | word) != 0
                    && let Some(lane) = self.cover(simd, first, value, &mut wanted[index], unproved)
                {
                    failure = Some((first + lane, value));
                    above.iter_mut().zip(first_lanes(lane)).for_each(|(all, kept)| *all &= kept);
                }
            }
            if failure.is_some() {
                return failure;
            }
        }
        None
    }

    /// The first of the `unproved` heaps, counted from `first`, that lacks the option `value`.
    #[inline(always)]
    fn cover<S: Simd>(
        &self,
        simd: S,
        first: usize,
        value: usize,
        learned: &mut WantedValue,
        mut unproved: StripBits,
    ) -> Option<usize> {
        let count = |lanes: &StripBits| lanes.iter().map(|word| word.count_ones() as usize).sum();
        let (mut left, mut tried, mut was_idle): (usize, _, _) = (count(&unproved), 0, false);
        let listed = learned.witnesses.len();
        while tried < listed && left * learned.search_cost > LIST_CYCLES * listed {
            let end = listed.min(tried + GROUP);
            self.apply(simd, first, &learned.witnesses[tried..end], &mut unproved);
            let is_idle = std::mem::replace(&mut left, count(&unproved)) == left;
            // Witnesses that the values have outgrown sink to the end of the list.
            if was_idle && !is_idle {
                learned.witnesses[tried - GROUP..end].rotate_left(GROUP);
            }
            (tried, was_idle) = (end, is_idle);
        }
        let learning = tried == listed;
        for word in 0..WORDS {
            while unproved[word] != 0 {
                let lane = 64 * word + unproved[word].trailing_zeros() as usize;
                unproved[word] &= unproved[word] - 1;
                let Some(distance) = self.search(simd, first + lane, value, learned, learning)
                else {
                    return Some(lane);
                };
                // A listed witness must be a proved heap, and never pair with itself.
                let sound = distance << usize::from(self.moves.unequal) < self.heaps.start;
                if learning && sound && distance <= u32::MAX as usize {
                    let partner = self.splits.values[first + lane - distance].into() as u32;
                    let witness = Witness { distance: distance as u32, partner };
                    learned.witnesses.truncate(LONGEST_LIST - 1);
                    learned.witnesses.push(witness);
                    self.apply(simd, first, &[witness], &mut unproved);
                }
            }
        }
        None
    }

    /// The distance of a move from `heap` to `value`: the first found or, if `wants_best`, the best
    /// of the first few.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        heap: usize,
        value: usize,
        learned: &mut WantedValue,
        wants_best: bool,
    ) -> Option<usize> {
        let values = self.splits.values;
        let frequencies = wants_best.then(|| self.frequencies.get_or_init(|| self.census()));
        let (mut best, mut seen) = (None, 0);
        let looked = self.splits.search(simd, self.moves, heap, value, |distance| {
            seen += 1;
            match frequencies {
                Some(frequencies) if distance <= BACK => {
                    best = best.max(Some((frequencies[values[heap - distance].into()], distance)));
                    if seen < CANDIDATES {
                        return ControlFlow::Continue(());
                    }
                }
                _ => best = best.or(Some((0, distance))),
            }
            ControlFlow::Break(())
        });
        let (_, distance) = best?;
        learned.search_cost = (7 * learned.search_cost + SEARCH_CYCLES + looked / seen / 8) / 8;
        learned.farthest = learned.farthest.max(distance);
        Some(distance)
    }

    fn census(&self) -> Vec<u32> {
        let mut counts = vec![0; self.bitmaps.len()];
        let recent = self.heaps.start.saturating_sub(BACK / 2).max(1)..self.heaps.start;
        self.splits.values[recent].iter().for_each(|&value| counts[value.into()] += 1);
        counts
    }

    /// Removes the heaps that the witnesses cover from `unproved`, which starts at `first`.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        first: usize,
        witnesses: &[Witness],
        unproved: &mut StripBits,
    ) {
        let mut covered = [u64x4::splat(simd, 0); WORDS / 4];
        for witness in witnesses {
            let (distance, partner) = (witness.distance as usize, witness.partner as usize);
            if distance <= BACK && cfg!(target_endian = "little") {
                let bit = (first - self.heaps.start) % SPAN + BACK - distance;
                let bytes = &self.bitmaps[partner][bit / 8..][..STRIP / 8 + 1];
                let down = u64x4::splat(simd, bit as u64 % 8);
                let up = u64x4::splat(simd, 8) - down;
                for (vector, covered) in covered.iter_mut().enumerate() {
                    let low: u64x4<S> = load(simd, &bytes[32 * vector..]).bitcast();
                    let high: u64x4<S> = load(simd, &bytes[32 * vector + 1..]).bitcast();
                    *covered |= low >> down | high << up;
                }
            } else {
                let partners = self.splits.values[first - distance..].chunks_exact(32);
                for (at, partners) in partners.take(STRIP / 32).enumerate() {
                    unproved[at / 2] &= !(T::equal(simd, partners, partner) << (at % 2 * 32));
                }
            }
        }
        for (unproved, covered) in unproved.as_chunks_mut::<4>().0.iter_mut().zip(covered) {
            *unproved = (u64x4::from_slice(simd, unproved) & !covered).to_array();
        }
    }
}

/// The first `count` lanes.
fn first_lanes(count: usize) -> StripBits {
    std::array::from_fn(|word| match count.saturating_sub(64 * word) {
        64.. => u64::MAX,
        lanes => (1 << lanes) - 1,
    })
}
