//! Sets of heaps as bits, for the proof. The words are those of [`super::guess`].
//!
//! If a small heap's rank XOR r is the wanted rank, the small heap is a *witness* wherever its
//! partner has the rank r. So each frequent rank has a row with a bit for each heap, and one OR of
//! that row, shifted by the witness's distance, tries it on a whole *strip* of heaps.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::splits::Narrow;
use crate::bits::load;
use crate::codes::mask::Mask;

/// Heaps in a strip, and the words that hold a bit for each. A strip starts at a multiple of 64.
pub(super) const STRIP: usize = 1024;
const WORDS: usize = STRIP / 64;
pub(super) type Strip = [u64; WORDS];
/// The most bits in a value.
const BITS: usize = 12;
/// The heaps that the rows take in before they start again.
const ROOM: usize = 1 << 18;
/// The most frequent ranks have rows, until they have this share of the common heaps in a sample.
const SHARE: f32 = 0.9;
const SAMPLE: usize = 16384;

/// A value for even heaps and one for odd heaps, as a word for each of their bits.
pub(super) struct TwoValues([u64; BITS]);

impl TwoValues {
    pub fn new([even, odd]: [usize; 2]) -> Self {
        let lanes = |bit: usize| ((even >> bit & 1) | (odd >> bit & 1) << 1) as u64;
        Self(std::array::from_fn(|bit| lanes(bit) * 0x5555_5555_5555_5555))
    }

    /// The heaps whose value is greater.
    #[inline(always)]
    pub fn exceeded(&self, slices: &[Strip]) -> Strip {
        let mut above = [0; WORDS];
        for (slice, &own) in slices.iter().zip(&self.0) {
            for word in 0..WORDS {
                above[word] = (slice[word] & !own) | (above[word] & (slice[word] | !own));
            }
        }
        above
    }

    #[inline(always)]
    fn equalled(&self, slices: &[Strip]) -> Strip {
        let mut equal = [u64::MAX; WORDS];
        for (slice, &own) in slices.iter().zip(&self.0) {
            for word in 0..WORDS {
                equal[word] &= slice[word] ^ !own;
            }
        }
        equal
    }
}

/// Appends a strip for each of the low `bits` bits of the first values. Any that lack count as 0.
#[inline(always)]
pub(super) fn slice<S: Simd, T: Narrow>(simd: S, values: &[T], bits: usize, to: &mut Vec<Strip>) {
    let mut padded;
    let values: &[T; STRIP] = match values.first_chunk() {
        Some(whole) => whole,
        None => {
            padded = [T::default(); STRIP];
            padded[..values.len()].copy_from_slice(values);
            &padded
        }
    };
    for bit in 0..bits {
        let mut slice = [0; WORDS];
        for (word, values) in slice.iter_mut().zip(values.as_chunks().0) {
            *word = T::bits(simd, values, bit);
        }
        to.push(slice);
    }
}

/// The largest of `values`.
#[inline(always)]
pub(super) fn largest<T: Narrow>(values: &[T]) -> usize {
    values.iter().fold(T::default(), |most, &value| most.max(value)).into()
}

/// The bits that `value` takes.
pub(super) fn bits_of(value: usize) -> usize {
    (usize::BITS - value.leading_zeros()) as usize
}

/// A small heap that serves the heaps whose partner is in a given row.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub distance: usize,
    /// The share of all heaps that it serves.
    pub share: f32,
    /// The byte at which it reads the rows for their first strip, and the bit there.
    offset: u32,
    shift: usize,
}

/// Witnesses by their shift: a list's rows are ORed first, and shifted once.
#[derive(Default)]
pub(super) struct Witnesses([Vec<u32>; 8]);

impl Witnesses {
    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn push(&mut self, witness: Witness) {
        self.0[witness.shift].push(witness.offset);
    }
}

struct RankRow {
    pattern: TwoValues,
    share: f32,
}

/// The rows of the frequent ranks.
pub(super) struct Bitmaps {
    pub mask: Mask,
    /// The largest distance of a witness, a multiple of 64.
    pub back: usize,
    rows: Vec<RankRow>,
    /// For each value, and each parity of a heap that has it, that heap's row. Past the rows if none.
    row_of_value: Vec<[u16; 2]>,
    bytes: Vec<u8>,
    /// The heaps that the rows hold, from their first bit on.
    drawn: Range<usize>,
}

impl Bitmaps {
    /// Rows for the heaps after `proved`, which are more than twice `back`.
    pub fn new<T: Narrow>(proved: &[T], mask: Mask, back: usize) -> Self {
        let (mut counts, sample) = (vec![0; 1 << BITS], SAMPLE.min(back));
        for (heap, &value) in proved.iter().enumerate().skip(proved.len() - back).take(sample) {
            counts[mask.rank(value.into())] += u32::from(!mask.is_rare(heap, value.into()));
        }
        let mut ranks: Vec<usize> = (0..counts.len()).filter(|&rank| counts[rank] > 0).collect();
        ranks.sort_by_key(|&rank| Reverse(counts[rank]));
        // The rows are read as words whose first byte is the lowest.
        let share = if cfg!(target_endian = "little") { SHARE } else { 0.0 };
        let mut lacking = share * counts.iter().sum::<u32>() as f32;
        let (mut rows, mut row_of_value) = (Vec::new(), Vec::new());
        for rank in ranks {
            if lacking <= 0.0 {
                break;
            }
            let values = [0, 1].map(|parity| mask.common_value(parity, rank));
            for (parity, value) in values.into_iter().enumerate() {
                row_of_value.resize(row_of_value.len().max(value + 1), [u16::MAX; 2]);
                row_of_value[value][parity] = rows.len() as u16;
            }
            rows.push(RankRow {
                pattern: TwoValues::new(values),
                share: counts[rank] as f32 / sample as f32,
            });
            lacking -= counts[rank] as f32;
        }
        let bytes = vec![0; rows.len() * Self::stride(back)];
        Self { mask, back, rows, row_of_value, bytes, drawn: 0..0 }
    }

    /// The bytes of a row: an odd number of cache lines, with a strip to spare.
    fn stride(back: usize) -> usize {
        ((back + ROOM + 2 * STRIP) / 8).next_multiple_of(128) + 64
    }

    /// Forgets the heaps from `heap` on.
    pub fn truncate(&mut self, heap: usize) {
        self.drawn.end = self.drawn.end.min(heap);
    }

    /// Brings the rows up to date for the strips of `heaps`.
    #[inline(always)]
    pub fn draw<S: Simd, T: Narrow>(&mut self, simd: S, values: &[T], heaps: Range<usize>) {
        let first = heaps.start / 64 * 64 - self.back;
        if self.drawn.end <= first || heaps.end > self.drawn.start + self.back + ROOM {
            self.drawn = first..first;
        }
        let from = self.drawn.end / 64 * 64;
        let bits =
            bits_of(largest(&values[from..heaps.end]).max(self.row_of_value.len().max(1) - 1));
        let mut slices = Vec::new();
        for first in (from..heaps.end).step_by(STRIP) {
            slices.clear();
            slice(simd, &values[first..heaps.end], bits, &mut slices);
            let all = self.bytes.chunks_exact_mut(Self::stride(self.back));
            for (row, bytes) in self.rows.iter().zip(all) {
                let strip = row.pattern.equalled(&slices);
                bytes[(first - self.drawn.start) / 8..][..STRIP / 8]
                    .copy_from_slice(bytemuck::bytes_of(&strip));
            }
        }
        self.drawn.end = heaps.end;
    }

    /// The witness at this distance, if the partner that it has now lies in a row.
    #[inline(always)]
    pub fn witness(&self, distance: usize, partner: usize, value: usize) -> Option<Witness> {
        let row = usize::from(self.row_of_value.get(value)?[partner & 1]);
        let share = self.rows.get(row)?.share;
        let bit = 8 * row * Self::stride(self.back) + self.back - distance;
        Some(Witness { distance, share, offset: (bit / 8) as u32, shift: bit % 8 })
    }

    /// The rows, as the witnesses of the strip at `first` read them.
    #[inline(always)]
    fn bytes_at(&self, first: usize) -> &[u8] {
        self.bytes.get((first - self.back - self.drawn.start) / 8..).unwrap_or_default()
    }

    /// Removes the heaps that `witness` serves from `unproved`, which starts at `first`.
    #[inline(always)]
    pub fn apply_one(&self, first: usize, witness: Witness, unproved: &mut Strip) {
        let bytes = &self.bytes_at(first)[witness.offset as usize..][..STRIP / 8 + 1];
        let (low, high) = (bytes.as_chunks().0, bytes[1..].as_chunks().0);
        for word in 0..WORDS {
            let (low, high) = (u64::from_le_bytes(low[word]), u64::from_le_bytes(high[word]));
            unproved[word] &= !(low >> witness.shift | high << (8 - witness.shift));
        }
    }

    /// The same for all of `witnesses`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, first: usize, all: &Witnesses, unproved: &mut Strip) {
        const READ: usize = STRIP / 8 + 8;
        let bytes = self.bytes_at(first);
        let Some(last) = bytes.len().checked_sub(READ) else { return };
        let nothing = [u64x8::splat(simd, 0); WORDS / 8];
        // What a shift moves out of a word belongs to the word before it.
        let (mut served, mut carried, mut carried_last) = (nothing, nothing, 0);
        for (shift, offsets) in (0u32..).zip(&all.0) {
            let (mut sum, mut sum_last) = (nothing, 0);
            for &offset in offsets {
                assert!(offset as usize <= last);
                let (row, end) = bytes[offset as usize..][..READ].split_at(STRIP / 8);
                for (vector, sum) in sum.iter_mut().enumerate() {
                    *sum |= load(simd, &row[64 * vector..]).bitcast::<u64x8<S>>();
                }
                sum_last |= u64::from_le_bytes(end.as_chunks().0[0]);
            }
            for vector in 0..WORDS / 8 {
                served[vector] |= sum[vector] >> shift;
                carried[vector] |= (sum[vector] + sum[vector]) << (63 - shift);
            }
            carried_last |= sum_last << 1 << (63 - shift);
        }
        for (vector, unproved) in unproved.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let next = carried.get(vector + 1).copied().unwrap_or(u64x8::splat(simd, carried_last));
            let served = served[vector] | carried[vector].slide::<1>(next);
            *unproved = (u64x8::from_slice(simd, unproved) & !served).to_array();
        }
    }
}

/// The lanes of `heaps`, in the strip that starts at `first`.
pub(super) fn lanes(first: usize, heaps: &Range<usize>) -> Strip {
    let below = |heap: usize, word: usize| match heap.saturating_sub(first + 64 * word) {
        64.. => u64::MAX,
        lanes => (1 << lanes) - 1,
    };
    std::array::from_fn(|word| below(heaps.end, word) & !below(heaps.start, word))
}
