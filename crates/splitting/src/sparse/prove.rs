//! The proof: every rare value below a guess is an option.
//!
//! A witness for one heap serves many: if a heap's value XOR u is the wanted value, it is a witness
//! wherever the heap it pairs with has the value u. So each value has a bitmap of the heaps that
//! have it, and one shifted OR tries a witness on 512 heaps. The witnesses for each wanted value
//! are learned: a heap that none of them covers gets a search of its own splits, and the split
//! whose u is most frequent joins the list.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u16x32, u64x4};
use grundy_core::sequence::Values;

use crate::bits::{load, ones};
use crate::mask::Mask;
use crate::rules::Rules;

/// Heaps that are proved together, and the words that hold a bit for each.
const LANES: usize = 512;
const WORDS: usize = LANES / 64;
/// The bitmaps cover this many heaps to prove, and this many before them. A witness from farther
/// away is tried on the values themselves, at ten times the cost.
const SPAN: usize = 32768;
const BACK: usize = 8192;
/// The bytes of a bitmap: an odd number of cache lines.
const ROW: usize = (BACK + SPAN) / 8 + 64;
/// Witnesses that are tried between two counts of the heaps left.
const GROUP: usize = 8;
/// The most witnesses for one value.
const LONGEST_LIST: usize = 2048;
/// A new witness is the best of this many.
const CANDIDATES: usize = 12;
/// The last heaps of a block are searched one by one once that costs fewer processor cycles.
const STRAGGLER_CYCLES: usize = 400;

type Lanes = [u64; WORDS];

/// A value is an option of each heap that lies `distance` above a heap with the value `partner`.
#[derive(Clone, Copy)]
struct Witness {
    distance: usize,
    partner: usize,
}

/// What has been learned about one rare value.
#[derive(Default)]
struct Target {
    witnesses: Vec<Witness>,
    /// The recent cost of a search, in processor cycles.
    search_cost: usize,
}

pub(super) struct Prover {
    rules: Rules,
    targets: Vec<Target>,
    /// A row for each value, with a bit for each heap from [`BACK`] before the span.
    bitmaps: Vec<u8>,
    /// How often each value occurs just before the span; empty until a witness is learned.
    frequencies: Vec<u32>,
    farthest: usize,
}

impl Prover {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            targets: Vec::new(),
            bitmaps: Vec::new(),
            frequencies: Vec::new(),
            farthest: 0,
        }
    }

    /// The largest distance of any witness so far.
    pub fn farthest(&self) -> usize {
        self.farthest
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
                Values::U8(all) => dispatch!(level, simd => self.span(simd, all, span, mask)),
                Values::U16(all) => dispatch!(level, simd => self.span(simd, all, span, mask)),
                Values::U32(_) => unreachable!("the sparse method serves small values only"),
            }
        })
    }

    #[inline(always)]
    fn span<S: Simd, T: Narrow>(
        &mut self,
        simd: S,
        values: &[T],
        span: Range<usize>,
        mask: Mask,
    ) -> Option<(usize, usize)> {
        self.draw(values, span.clone());
        for first in span.clone().step_by(LANES) {
            let block = Block { values, first, bit: BACK + first - span.start, proved: span.start };
            let mut failure = None;
            // The heaps whose guess is above the value, and that come before any failure.
            let mut above = first_lanes(span.end - first);
            for value in 0..self.targets.len() {
                let row = self.bitmaps[value * ROW + block.bit / 8..][..LANES / 8].as_chunks().0;
                let rare = |odd: usize| u64::from(mask.is_rare(first + odd, value)) << odd;
                let rare = (rare(0) | rare(1)) * 0x5555_5555_5555_5555;
                let mut wanting = [0; WORDS];
                for word in 0..WORDS {
                    above[word] &= !u64::from_le_bytes(row[word]);
                    wanting[word] = above[word] & rare;
                }
                if above == [0; WORDS] {
                    break;
                } else if rare != 0
                    && let Some(lane) = self.cover(simd, &block, value, wanting)
                {
                    // Every lower value is an option of that heap, so this one is its mex.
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

    /// Draws the bitmaps for a span.
    #[inline(always)]
    fn draw<T: Narrow>(&mut self, values: &[T], span: Range<usize>) {
        // Heap 0 is no partner.
        let from = span.start.saturating_sub(BACK).max(1);
        let (heaps, bit) = (&values[from..span.end], BACK + from - span.start);
        let rows = heaps.iter().fold(T::default(), |most, &value| most.max(value)).into() + 1;
        self.targets.resize_with(self.targets.len().max(rows), Target::default);
        self.bitmaps.resize(self.targets.len() * ROW, 0);
        let used = (BACK + span.len().next_multiple_of(LANES)) / 8;
        let bitmaps = self.bitmaps.as_chunks_mut::<ROW>().0;
        bitmaps.iter_mut().for_each(|row| row[..used].fill(0));
        let (odd, whole) = heaps.split_at(heaps.len().min(bit.wrapping_neg() % 8));
        let (whole, rest) = whole.as_chunks::<8>();
        for (byte, heaps) in (bit.div_ceil(8)..ROW).zip(whole) {
            for (at, &value) in heaps.iter().enumerate() {
                bitmaps[value.into()][byte] |= 1 << at;
            }
        }
        for (bit, &value) in (bit..).zip(odd).chain((bit + heaps.len() - rest.len()..).zip(rest)) {
            bitmaps[value.into()][bit / 8] |= 1 << (bit % 8);
        }
        self.frequencies.clear();
    }

    /// The first of the `wanting` heaps that lacks the option `value`.
    #[inline(always)]
    fn cover<S: Simd, T: Narrow>(
        &mut self,
        simd: S,
        block: &Block<T>,
        value: usize,
        mut wanting: Lanes,
    ) -> Option<usize> {
        let target = &mut self.targets[value];
        let count = |lanes: &Lanes| lanes.iter().map(|word| word.count_ones() as usize).sum();
        let (mut left, mut tried, mut was_idle): (usize, _, _) = (count(&wanting), 0, false);
        while tried < target.witnesses.len() && left * target.search_cost > STRAGGLER_CYCLES {
            let end = target.witnesses.len().min(tried + GROUP);
            block.apply(simd, &self.bitmaps, &target.witnesses[tried..end], &mut wanting);
            let is_idle = std::mem::replace(&mut left, count(&wanting)) == left;
            // Witnesses that the values have outgrown sink to the end of the list.
            if was_idle && !is_idle {
                target.witnesses[tried - GROUP..end].rotate_left(GROUP);
            }
            (tried, was_idle) = (end, is_idle);
        }
        let learning = tried == target.witnesses.len();
        for word in 0..WORDS {
            while wanting[word] != 0 {
                let lane = 64 * word + wanting[word].trailing_zeros() as usize;
                wanting[word] &= wanting[word] - 1;
                let heap = block.first + lane;
                let Some(found) = self.search(simd, block, heap, value, learning) else {
                    return Some(lane);
                };
                self.farthest = self.farthest.max(found.distance);
                // A witness must rest on a proved heap, and never pair that heap with itself.
                let sound = found.distance << usize::from(self.rules.unequal) < block.proved;
                if learning && sound {
                    let witnesses = &mut self.targets[value].witnesses;
                    witnesses.truncate(LONGEST_LIST - 1);
                    witnesses.push(found);
                    block.apply(simd, &self.bitmaps, &[found], &mut wanting);
                }
            }
        }
        None
    }

    /// A move from `heap` to `value`: the first found or, if `choosy`, the best of the first few.
    #[inline(always)]
    fn search<S: Simd, T: Narrow>(
        &mut self,
        simd: S,
        block: &Block<T>,
        heap: usize,
        value: usize,
        choosy: bool,
    ) -> Option<Witness> {
        let values = block.values;
        if choosy && self.frequencies.is_empty() {
            self.frequencies.resize(self.targets.len(), 0);
            let recent = &values[block.proved.saturating_sub(BACK / 4).max(1)..block.proved];
            recent.iter().for_each(|&value| self.frequencies[value.into()] += 1);
        }
        let wanted = if choosy { CANDIDATES } else { 1 };
        let (mut best, mut seen, mut first_at) = (None::<Witness>, 0, 0);
        let frequency = |witness: Witness| self.frequencies.get(witness.partner).copied();
        let mut offer = |distance: usize| {
            let witness = Witness { distance, partner: values[heap - distance].into() };
            if best.is_none_or(|best| frequency(witness) > frequency(best)) {
                best = Some(witness);
            }
        };
        for &take in self.rules.singles.iter().filter(|&take| values[heap - take].into() == value) {
            offer(take);
            seen += 1;
        }
        let (mut small, last) = (1, self.rules.half(heap - self.rules.splits[0]));
        while small <= last && seen < wanted && (seen == 0 || small + 32 + self.rules.last < BACK) {
            for &take in &self.rules.splits {
                let (total, half) = (heap - take, self.rules.half(heap - take));
                let mut hits = 0;
                if small + 31 <= half {
                    let (smalls, larges) = (&values[small..], &values[total - small - 31..]);
                    hits = T::pairs(simd, smalls, larges, value);
                } else {
                    for a in small..=half {
                        let sum = values[a].into() ^ values[total - a].into();
                        hits |= u64::from(sum == value) << (a - small);
                    }
                }
                for lane in ones(hits) {
                    offer(take + small + lane);
                    first_at = if seen == 0 { small } else { first_at };
                    seen += 1;
                }
            }
            small += 32;
        }
        let cost = &mut self.targets[value].search_cost;
        *cost = (7 * *cost + 100 + first_at * self.rules.splits.len() / 6) / 8;
        best
    }
}

/// [`LANES`] heaps that are being proved.
struct Block<'a, T> {
    values: &'a [T],
    /// The first heap, and its bit in the bitmaps.
    first: usize,
    bit: usize,
    /// The heaps below this one are proved.
    proved: usize,
}

impl<T: Narrow> Block<'_, T> {
    /// Removes the heaps that the witnesses cover from `wanting`.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, bitmaps: &[u8], witnesses: &[Witness], wanting: &mut Lanes) {
        let mut covered = [u64x4::splat(simd, 0); WORDS / 4];
        for witness in witnesses {
            if witness.distance <= BACK && cfg!(target_endian = "little") {
                let bit = self.bit - witness.distance;
                let bytes = &bitmaps[witness.partner * ROW + bit / 8..][..LANES / 8 + 1];
                let down = u64x4::splat(simd, bit as u64 % 8);
                let up = u64x4::splat(simd, 8) - down;
                for (vector, covered) in covered.iter_mut().enumerate() {
                    let low: u64x4<S> = load(simd, &bytes[32 * vector..]).bitcast();
                    let high: u64x4<S> = load(simd, &bytes[32 * vector + 1..]).bitcast();
                    *covered |= low >> down | high << up;
                }
            } else {
                let partners = &self.values[self.first - witness.distance..];
                for (at, partners) in partners.chunks_exact(32).take(LANES / 32).enumerate() {
                    wanting[at / 2] &=
                        !(T::equal(simd, partners, witness.partner) << (at % 2 * 32));
                }
            }
        }
        for (wanting, covered) in wanting.as_chunks_mut::<4>().0.iter_mut().zip(covered) {
            *wanting = (u64x4::from_slice(simd, wanting) & !covered).to_array();
        }
    }
}

/// The first `count` lanes.
fn first_lanes(count: usize) -> Lanes {
    std::array::from_fn(|word| match count.saturating_sub(64 * word) {
        64.. => u64::MAX,
        lanes => (1 << lanes) - 1,
    })
}

/// A stored value of one or two bytes, with comparisons of 32 at once.
trait Narrow: Copy + Ord + Default + Into<usize> {
    /// A bit for each of the first 32 values that is `wanted`.
    fn equal<S: Simd>(simd: S, values: &[Self], wanted: usize) -> u64;

    /// A bit for each i below 32 with `smalls[i] ^ larges[31 - i] == wanted`.
    fn pairs<S: Simd>(simd: S, smalls: &[Self], larges: &[Self], wanted: usize) -> u64;
}

macro_rules! narrow {
    ($($width:ty: $vector:ident),*) => {$(
        impl Narrow for $width {
            #[inline(always)]
            fn equal<S: Simd>(simd: S, values: &[Self], wanted: usize) -> u64 {
                $vector::from_slice(simd, &values[..32]).simd_eq(wanted as Self).to_bitmask()
            }

            #[inline(always)]
            fn pairs<S: Simd>(simd: S, smalls: &[Self], larges: &[Self], wanted: usize) -> u64 {
                let larges = $vector::from_slice(simd, &larges[..32]).reverse();
                let sums = $vector::from_slice(simd, &smalls[..32]) ^ larges;
                sums.simd_eq(wanted as Self).to_bitmask()
            }
        }
    )*};
}
narrow!(u8: u8x32, u16: u16x32);
