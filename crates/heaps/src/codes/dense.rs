//! Games with no sparse space: sift all splits for the few values that are still missing.
//!
//! A few hundred splits of a total show its frequent values. After that a split that brings
//! a new one is rare, so it pays to test 32 splits at once against the set of missing values, with
//! byte shuffles as table look-ups. The set covers a window of 256 values. Windows are sifted from
//! the lowest, each until it is full, and no further than the mex needs.
//!
//! Splits into two heaps from before a block do not depend on the block's values, so threads
//! share them.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u64x4};
use grundy_core::Result;
use grundy_core::sequence::Values;
use rayon::prelude::*;

use crate::bits::{fold, load, lookup, mex, nonzero, ones};
use crate::codes::moves::CodeMoves;
use crate::kernel::Context;

/// Every value must be below this: the planes have five bits for the window.
pub(crate) const CEILING: usize = 8192;
/// Heaps in a block, as a fraction of those before it and within bounds. More gives threads more
/// to share, but leaves more splits to one thread.
const BLOCK_FRACTION: usize = 16;
const BLOCK: Range<usize> = 128..1024;
/// Totals in a task. They take turns on each segment of splits, while it is in the cache.
const TASK: usize = 16;
/// Splits that are marked one by one, at about ten times the cost of sifting one that brings
/// nothing new. They are at least a group, so that a segment may run on into them.
const MARKED: usize = 256;
/// The longest run of splits that is sifted against one state of the missing values.
const SEGMENT: usize = 4096;
/// A segment is this fraction of the splits seen. A longer one finds the same news many times over.
const GROWTH: usize = 2;
/// Below this heap a block is over before another thread wakes.
const SHARED_FROM: usize = 2048;

/// Splits that are sifted at once.
const GROUP: usize = 64;
const WINDOW: usize = 256;
const WORDS: usize = WINDOW / 64;

pub(crate) struct Dense {
    moves: CodeMoves,
    values: Vec<u16>,
    /// Two bytes for each value, in heap order and reversed; see [`bytes_of`].
    forward: [Vec<u8>; 2],
    backward: [Vec<u8>; 2],
    /// A power of two above every value.
    ceiling: usize,
    /// Those of the last block, whose memory the next one takes.
    rows: Vec<TotalSplits>,
}

/// What is known of the splits of one total.
struct TotalSplits {
    total: usize,
    /// The smaller heaps of the splits that are sifted. The others are marked.
    sifted: Range<usize>,
    set: [u64; CEILING / 64],
    /// A bit for each window that has been sifted.
    done: u32,
}

impl TotalSplits {
    fn window(&self, window: usize) -> [u64; WORDS] {
        self.set.as_chunks().0[window]
    }
}

/// Room to work in, which is cleared only once.
struct Scratch {
    marks: [u8; CEILING],
    /// The first byte of each split's value, for a segment.
    sums: [u8; SEGMENT],
    /// For each of its groups, the splits that bring news.
    news: [u64; SEGMENT / GROUP],
}

impl Scratch {
    fn new() -> Self {
        Self { marks: [0; CEILING], sums: [0; SEGMENT], news: [0; SEGMENT / GROUP] }
    }
}

/// A value as two bytes, which add by XOR as values do. A window's set is two tables of 16 bytes:
/// the first byte gives the index in its low bits and the table in its top bit, and the second gives
/// the bit there, below the window. Look-ups ignore the rest of the first, so it holds the bit too.
const fn bytes_of(value: u16) -> [u8; 2] {
    let (bit, index, window) = (value & 7, value >> 3 & 15, value >> 8);
    [(value & 128 | bit << 4 | index) as u8, ((window & 15) << 4 | (window >> 4) << 3 | bit) as u8]
}

/// The rough cost of a heap in processor cycles.
pub(crate) fn cost(heap: usize, largest: usize) -> f64 {
    let windows = 1.0 + largest as f64 / 600.0;
    600.0 + windows * (heap as f64 * 0.07 + 3.0 * largest.min(WINDOW) as f64)
}

impl Dense {
    pub fn new(moves: CodeMoves) -> Self {
        let (forward, backward) = Default::default();
        Self { moves, values: Vec::new(), forward, backward, ceiling: WINDOW, rows: Vec::new() }
    }

    /// Appends values until there are `to`, or one reaches [`CEILING`]. There must be more values
    /// than a move takes.
    pub fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        (self.values.len()..values.len()).for_each(|heap| self.push(values.at(heap) as u16));
        let mut rows = std::mem::take(&mut self.rows);
        while values.len() < to && self.ceiling <= CEILING {
            let start = values.len();
            let length = (start / BLOCK_FRACTION).clamp(BLOCK.start, BLOCK.end);
            let length = length.max(2 * self.moves.last).min(start - 1);
            self.old_splits(start..to.min(start + length), &mut rows, context);
            context.control.check()?;
            dispatch!(context.level, simd => self.finish(simd, &mut rows, context.level));
            self.values[start..].iter().for_each(|&value| values.push(value.into()));
        }
        self.rows = rows;
        Ok(())
    }

    fn push(&mut self, value: u16) {
        let heap = self.values.len();
        self.values.push(value);
        self.ceiling = self.ceiling.max((usize::from(value) + 1).next_power_of_two());
        let planes = self.forward.iter_mut().zip(&mut self.backward);
        for ((forward, backward), byte) in planes.zip(bytes_of(value)) {
            if backward.len() == heap {
                backward.splice(..0, std::iter::repeat_n(0, heap.max(BLOCK.end)));
            }
            let last = backward.len() - 1;
            forward.push(byte);
            backward[last - heap] = byte;
        }
    }

    /// A row for each total that the block's splits leave, with the splits into two earlier heaps.
    fn old_splits(&self, block: Range<usize>, rows: &mut Vec<TotalSplits>, context: Context) {
        let (least, most) = self.moves.split_range();
        let row = |total| TotalSplits { total, sifted: 0..0, set: [0; CEILING / 64], done: 0 };
        rows.clear();
        rows.extend((block.start - most..block.end - least).map(row));
        let task = |rows: &mut [TotalSplits]| {
            if context.control.check().is_ok() {
                dispatch!(context.level, simd => self.task(simd, rows));
            }
        };
        let size = TASK.max(4 * (most - least));
        if block.start >= SHARED_FROM {
            rows.par_chunks_mut(size).with_max_len(1).for_each(task);
        } else {
            rows.chunks_mut(size).for_each(task);
        }
    }

    #[inline(always)]
    fn task<S: Simd>(&self, simd: S, rows: &mut [TotalSplits]) {
        let scratch = &mut Scratch::new();
        for row in rows.iter_mut() {
            let first = (row.total + 1).saturating_sub(self.values.len()).max(1);
            let end = first.max(self.moves.half(row.total) + 1);
            row.sifted = first..end.saturating_sub(MARKED).max(first);
            self.mark(simd, row, row.sifted.end..end, &mut scratch.marks);
        }
        let least = self.moves.splits[0];
        let mut wanted = vec![true; rows.len()];
        for window in 0..self.ceiling / WINDOW {
            let chosen = rows.iter_mut().zip(&wanted).filter(|(_, wanted)| **wanted);
            self.sift(simd, &mut chosen.map(|(row, _)| row).collect::<Vec<_>>(), window, scratch);
            // The next window is for the rows of the heaps that have all of this one. Whatever
            // this forecast misses, `finish` makes up for.
            wanted.fill(false);
            for heap in 0..rows.len() {
                let parts =
                    || self.moves.splits.iter().filter_map(|k| (heap + least).checked_sub(*k));
                let full = |word: usize| parts().fold(0, |all, at| all | rows[at].set[word]) == !0;
                if (0..WORDS * (window + 1)).rev().all(full) {
                    parts().for_each(|at| wanted[at] = true);
                }
            }
        }
    }

    /// Adds the values of the splits with these smaller heaps.
    #[inline(always)]
    fn mark<S: Simd>(
        &self,
        simd: S,
        row: &mut TotalSplits,
        heaps: Range<usize>,
        marks: &mut [u8; CEILING],
    ) {
        if heaps.is_empty() {
            return;
        }
        let large = &self.values[row.total + 1 - heaps.end..=row.total - heaps.start];
        let (small, rest) = self.values[heaps].as_chunks::<32>();
        let (other_rest, large) = large.as_rchunks::<32>();
        for (small, large) in small.iter().zip(large.iter().rev()) {
            let mut sums = [0; 32];
            for lane in 0..32 {
                sums[lane] = small[lane] ^ large[31 - lane];
            }
            for sum in *std::hint::black_box(&sums) {
                marks[usize::from(sum) % CEILING] = 1;
            }
        }
        for (a, b) in rest.iter().zip(other_rest.iter().rev()) {
            marks[usize::from(a ^ b) % CEILING] = 1;
        }
        fold(simd, &mut marks[..self.ceiling], &mut row.set);
    }

    /// Completes one window of each row.
    ///
    /// Segments come from both ends in turn: the small heaps of most games have values that the
    /// large ones lack, and the other way round.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        rows: &mut [&mut TotalSplits],
        window: usize,
        scratch: &mut Scratch,
    ) {
        let (mut low, mut high, mut busy) = (0, 0, true);
        while std::mem::take(&mut busy) {
            // Segments grow with the splits seen, so each brings about as much news as the last.
            let length = ((MARKED + low + high) / GROWTH).next_multiple_of(GROUP).min(SEGMENT);
            let is_low = low <= high;
            for row in rows.iter_mut() {
                row.done |= 1 << window;
                let Range { start, end } = row.sifted;
                if low + high < end - start && row.window(window) != [!0; WORDS] {
                    // The last segment may take some splits again, to fill its groups.
                    let length = length.min((end - start - low - high).next_multiple_of(GROUP));
                    let first = match is_low || end - high < start + length {
                        true => start + low,
                        false => end - high - length,
                    };
                    self.segment(simd, row, first, length, window, scratch);
                    busy = true;
                }
            }
            *(if is_low { &mut low } else { &mut high }) += length;
        }
    }

    /// Adds the values in one window of `length` splits, whose smaller heaps start at `first`.
    #[inline(always)]
    fn segment<S: Simd>(
        &self,
        simd: S,
        row: &mut TotalSplits,
        first: usize,
        length: usize,
        window: usize,
        scratch: &mut Scratch,
    ) {
        let heaps = first..first + length;
        let missing = row.window(window).map(|word| (!word).to_le_bytes());
        let (low, high) = missing.as_flattened().split_at(16);
        let low = u8x32::block_splat(u8x16::from_slice(simd, low));
        let high = u8x32::block_splat(u8x16::from_slice(simd, high));
        let bit = u8x32::from_fn(simd, |lane| if lane % 16 < 8 { 1 << (lane % 8) } else { 0 });
        let elsewhere = u8x32::splat(simd, bytes_of((WINDOW * window) as u16)[1]);

        // First note which splits bring news, with no branch and no store whose place is in doubt.
        let mirror = self.backward[0].len() + heaps.start - 1 - row.total;
        let (a, b) = (&self.forward[0][heaps.clone()], &self.forward[1][heaps.clone()]);
        let c = &self.backward[0][mirror..][..heaps.len()];
        let d = &self.backward[1][mirror..][..heaps.len()];
        let groups = a.chunks_exact(64).zip(b.chunks_exact(64));
        let groups = groups.zip(c.chunks_exact(64).zip(d.chunks_exact(64)));
        let mut busy = 0u64;
        let sums = scratch.sums.chunks_exact_mut(GROUP);
        for (group, (((a, b), (c, d)), sums)) in groups.zip(sums).enumerate() {
            let mut lanes = 0;
            for at in [0, 32] {
                let index = load(simd, &a[at..]) ^ load(simd, &c[at..]);
                let place = load(simd, &b[at..]) ^ load(simd, &d[at..]);
                let byte = lookup(simd, low, index) | lookup(simd, high, index ^ 128);
                // Values of other windows saturate to 128 or more, or reach the empty half of `bit`.
                let place = (place ^ elsewhere).saturating_add(0x70);
                lanes |= nonzero(byte & lookup(simd, bit, place)) << at;
                index.store_slice(&mut sums[at..][..32]);
            }
            scratch.news[group % (SEGMENT / GROUP)] = lanes;
            busy |= u64::from(lanes != 0) << group;
        }
        // Then take two splits, or one twice, from each group that has any left, round after round.
        let mut found = u64x4::from_slice(simd, &row.window(window));
        while busy != 0 {
            for group in ones(std::mem::take(&mut busy)) {
                let lanes = &mut scratch.news[group % (SEGMENT / GROUP)];
                let (first, last) = (lanes.trailing_zeros() % 64, 63 - lanes.leading_zeros() % 64);
                for lane in [first, last] {
                    let sum = scratch.sums[(GROUP * group + lane as usize) % SEGMENT];
                    found |= u64x4::from_slice(simd, &SINGLETONS[usize::from(sum)]);
                }
                *lanes &= lanes.wrapping_sub(1) & !(1 << last);
                busy |= u64::from(*lanes != 0) << group;
            }
        }
        found.store_slice(&mut row.set[WORDS * window..][..WORDS]);
    }

    /// Computes the block's values in order. It stops early at a value that raises the ceiling.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, rows: &mut [TotalSplits], level: Level) {
        let (start, ceiling, first_total) = (self.values.len(), self.ceiling, rows[0].total);
        let (least, most) = self.moves.split_range();
        let scratch = &mut Scratch::new();
        for newest in most - least..rows.len() {
            let (heap, total) = (self.values.len(), rows[newest].total);
            let young = (total + 1).saturating_sub(start).min(self.moves.half(total) + 1);
            let (row, length) =
                (&mut rows[newest], young.saturating_sub(1).next_multiple_of(GROUP));
            if length > SEGMENT || row.sifted.is_empty() {
                self.mark(simd, row, 1..young, &mut scratch.marks);
            } else {
                for window in ones(row.done.into()) {
                    self.segment(simd, row, 1, length, window, scratch);
                }
                row.sifted.start = 1;
            }
            let mut window = 0;
            while window < ceiling / WINDOW {
                let mut set = [0; WORDS];
                for take in &self.moves.singles {
                    let value = usize::from(self.values[heap - take]);
                    set[value % WINDOW / 64] |= u64::from(value / WINDOW == window) << (value % 64);
                }
                let mut unsifted = None;
                for take in &self.moves.splits {
                    let at = heap - take - first_total;
                    set.iter_mut().zip(rows[at].window(window)).for_each(|(all, row)| *all |= row);
                    unsifted = unsifted.or((rows[at].done >> window & 1 == 0).then_some(at));
                }
                match unsifted {
                    _ if set == [!0; WORDS] => window += 1,
                    Some(at) => self.sift_late(level, &mut rows[at], window, scratch),
                    None => {
                        self.push((WINDOW * window + mex(&set)) as u16);
                        break;
                    }
                }
            }
            if self.values.len() == heap {
                return self.push(ceiling as u16);
            }
        }
    }

    #[inline(never)]
    fn sift_late(&self, level: Level, row: &mut TotalSplits, window: usize, scratch: &mut Scratch) {
        dispatch!(level, simd => self.sift(simd, &mut [row], window, scratch));
    }
}

/// The set that holds one value of a window, by that value's first byte.
static SINGLETONS: [[u64; WORDS]; WINDOW] = {
    let mut sets = [[0; WORDS]; WINDOW];
    let mut value = 0;
    while value < WINDOW {
        sets[bytes_of(value as u16)[0] as usize][value / 64] = 1 << (value % 64);
        value += 1;
    }
    sets
};
