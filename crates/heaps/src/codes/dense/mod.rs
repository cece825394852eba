//! Games with many rare heaps, or no sparse space: go through the splits until the mex is sure.
//!
//! The least value that a heap lacks so far is its mex once all its splits have been seen. Under a
//! mask that is so much sooner: the few splits with a rare heap come first, and after them a common
//! value that is lacking will never come. Nothing is guessed, so a late rare heap costs only the
//! rest of its own splits.
//!
//! Splits into two heaps from before a block do not depend on the block's values, so threads share
//! them. One thread then adds the few young splits of each heap, and whatever those leave in doubt.

mod heaps;
mod mirror;
mod sieve;

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::{Level, Simd, dispatch};
use grundy_core::sequence::Values;
use grundy_core::text::grouped;
use grundy_core::{Result, memory};
use rayon::prelude::*;

use self::heaps::{Heaps, LANES, Marks};
use self::sieve::{GROUP, SEGMENT, SIFTED, SieveRoom, WINDOW, WORDS, Window};
use crate::bits::mex;
use crate::codes::mask::{Census, Mask};
use crate::codes::moves::CodeMoves;
use crate::job::Context;

/// Every value must be below this, so that the next one fits two bytes.
pub(crate) const CEILING: usize = 1 << 15;
/// The bytes of a heap in [`Heaps`] just after its vectors have doubled, with a share of the rare.
const BYTES_PER_HEAP: u64 = 20;
/// A block takes about this many processor cycles, or a fraction of the heaps before it if that is
/// less, within bounds. More gives threads more to share, but leaves more splits to one.
const BLOCK_CYCLES: f64 = 2e7;
const BLOCK: Range<usize> = 128..1024;
const BLOCK_FRACTION: usize = 16;
/// The fewest totals in a task. They take turns on each segment of splits, while it is in the cache.
const TASK: usize = 16;
/// The *spread* is the most by which two splits differ in what they take. Neighbouring tasks both
/// compute that many rows, so a task should have this many times more.
const TASK_SPREADS: usize = 12;
/// A segment is this fraction of the splits seen. A longer one finds the same news many times over.
const GROWTH: usize = 2;
/// Below this heap a block is over before another thread wakes.
const SHARED_FROM: usize = 2048;
/// Processor cycles to mark a split, and to sift one in one window.
const MARK_CYCLES: f64 = 2.0;
const SIFT_CYCLES: f64 = 0.18;
/// Under a mask, about this many splits for each rare heap show the rare values below the mex.
const SPLITS_PER_RARE: f64 = 3.0;

/// How to go through the splits.
#[derive(Clone, Copy)]
pub(crate) struct DensePlan {
    /// The mask whose rare heaps come first, if they are few enough to pay.
    pub mask: Option<Mask>,
    /// Whether to mark every split, since a mex lies too many windows up for sifting to pay.
    pub by_marks: bool,
    /// The rough cost of a heap in processor cycles, and what it would be without a mask.
    pub cost: f64,
    pub unmasked_cost: f64,
}

impl DensePlan {
    /// The cheapest plan after so many `heaps`, of which `rare` are rare under the mask.
    pub fn new(recent: &Census, heaps: usize, (mask, rare): (Mask, u64)) -> Self {
        let mean = recent.mean();
        let sifting = SIFT_CYCLES * (1.0 + mean / WINDOW as f64);
        let (start, split) = (1500.0 + 8.0 * mean, sifting.min(MARK_CYCLES));
        let unmasked_cost = start + split * heaps as f64 / 2.0;
        let masked_cost = start + 2000.0 + rare as f64 * (MARK_CYCLES + split * SPLITS_PER_RARE);
        Self {
            mask: (masked_cost < unmasked_cost).then_some(mask),
            by_marks: sifting > MARK_CYCLES,
            cost: masked_cost.min(unmasked_cost),
            unmasked_cost,
        }
    }
}

pub(crate) struct Dense {
    moves: CodeMoves,
    heaps: Heaps,
    by_marks: bool,
    /// The rows of the last block, task after task, whose memory the next one takes.
    rows: Vec<Splits>,
    /// Those that no thread has in use.
    scratches: Mutex<Vec<Scratch>>,
}

/// What is known of the splits of one total.
#[derive(Default)]
struct Splits {
    total: usize,
    set: Vec<u64>,
    /// The smaller heaps of the old splits, but for as many of the largest as the ceiling, which are
    /// marked at the start. A segment may run on into those.
    rest: Range<usize>,
    /// For each window, how many of the rest have been seen from the low end and from the high.
    /// Marks serve all windows at once, and are counted in the first.
    seen: [[usize; 2]; SIFTED / WINDOW],
    /// Whether a heap waits for more of these splits.
    is_wanted: bool,
}

/// Room to work in. The marks are clear between uses.
struct Scratch {
    marks: Box<[Marks; LANES]>,
    sieve: SieveRoom,
}

impl Dense {
    pub fn new(moves: CodeMoves) -> Self {
        let (by_marks, rows, scratches) = Default::default();
        Self { moves, heaps: Heaps::new(), by_marks, rows, scratches }
    }

    /// Appends values until there are `to`, or one reaches [`CEILING`]. There must be more values
    /// than a move takes. A block may run on towards `limit`, and the next call gets the rest of it.
    pub fn extend(
        &mut self,
        plan: DensePlan,
        values: &mut Values,
        (to, limit): (usize, usize),
        context: Context,
    ) -> Result<()> {
        let bytes = |heaps: usize| BYTES_PER_HEAP * heaps as u64;
        let what = || format!("the splits of {} heaps", grouped(to));
        memory::require(bytes(to).into(), bytes(self.heaps.len()) / 2, what)?;
        self.heaps.set_mask(plan.mask);
        (self.heaps.len()..values.len()).for_each(|heap| self.heaps.push(values.at(heap) as u16));
        loop {
            let known = &self.heaps.values()[values.len()..];
            let known = known.iter().take(to.saturating_sub(values.len()));
            known.for_each(|&value| values.push(value.into()));
            if values.len() >= to || self.heaps.ceiling > CEILING {
                return Ok(());
            }
            self.add_block(plan, limit.max(to), context)?;
        }
    }

    /// The heaps in the next block, and in each of its tasks.
    fn shape(&self, cost: f64, limit: usize) -> (usize, usize) {
        let (start, threads) = (self.heaps.len(), rayon::current_num_threads());
        let (least, most) = self.moves.split_range();
        let spread = most - least;
        let task = TASK.max(TASK_SPREADS * spread) - spread;
        let block = ((BLOCK_CYCLES / cost) as usize).max(4 * threads * task);
        let block = block.min(start / BLOCK_FRACTION).clamp(BLOCK.start, BLOCK.end).max(4 * spread);
        // Even splits that lie far apart leave a task for each thread.
        let task = task.min(block.div_ceil(threads).max(spread).max(TASK));
        let task = (task + spread).next_multiple_of(LANES) - spread;
        // All else is for speed, but the smaller heap of each split must lie before the block.
        (block.next_multiple_of(task).min(start - 1).min(limit - start), task)
    }

    fn add_block(&mut self, plan: DensePlan, limit: usize, context: Context) -> Result<()> {
        self.by_marks = plan.by_marks || self.heaps.ceiling > SIFTED;
        let (start, (least, most)) = (self.heaps.len(), self.moves.split_range());
        let (length, task_heaps) = self.shape(plan.cost, limit);
        let task = task_heaps + (most - least);
        let count = length + length.div_ceil(task_heaps) * (most - least);
        let mut all = std::mem::take(&mut self.rows);
        all.resize_with(all.len().max(count), Splits::default);
        let rows = &mut all[..count];
        let old_splits = |(index, rows): (usize, &mut [Splits])| {
            if context.control.check().is_ok() {
                let first = start + index * task_heaps - most;
                dispatch!(context.level, simd => self.old_splits(simd, first, rows));
            }
        };
        if start >= SHARED_FROM {
            rows.par_chunks_mut(task).enumerate().with_max_len(1).for_each(old_splits);
        } else {
            rows.chunks_mut(task).enumerate().for_each(old_splits);
        }
        context.control.check()?;
        dispatch!(context.level, simd => self.finish(simd, rows, task, context.level));
        self.rows = all;
        Ok(())
    }

    fn take_scratch(&self) -> Scratch {
        let spare = self.scratches.lock().expect("no holder panics").pop();
        spare.unwrap_or_else(|| {
            let marks = vec![[0; _]; LANES].try_into().expect("there is a table for each lane");
            Scratch { marks, sieve: SieveRoom::new() }
        })
    }

    fn put_back(&self, scratch: Scratch) {
        self.scratches.lock().expect("no holder panics").push(scratch);
    }

    /// Fills the rows of the totals from `first` on, until their heaps' old splits have a mex.
    #[inline(always)]
    fn old_splits<S: Simd>(&self, simd: S, first: usize, rows: &mut [Splits]) {
        let (heaps, (least, most)) = (&self.heaps, self.moves.split_range());
        let mut scratch = self.take_scratch();
        for (first, rows) in (first..).step_by(LANES).zip(rows.chunks_mut(LANES)) {
            heaps.mark_rare(first..first + rows.len(), self.moves.unequal, &mut scratch.marks);
            for ((total, row), marks) in (first..).zip(rows).zip(&mut *scratch.marks) {
                let start = (total + 1).saturating_sub(heaps.len()).max(1);
                let end = start.max(self.moves.half(total) + 1);
                (row.total, row.rest) =
                    (total, start..end.saturating_sub(self.heaps.ceiling).max(start));
                row.seen[..(heaps.ceiling / WINDOW).min(SIFTED / WINDOW)].fill([0; 2]);
                row.set.clear();
                row.set.resize(heaps.ceiling / 64, 0);
                heaps.mark(simd, total, row.rest.end..end, marks, &mut row.set);
            }
        }
        // The heaps that have all of the windows so far, each as the place of its first row.
        let (mut open, mut unsure): (Vec<usize>, _) =
            ((0..rows.len() - (most - least)).collect(), Vec::new());
        for window in 0..heaps.ceiling / WINDOW {
            unsure.append(&mut open);
            while !unsure.is_empty() {
                let mut left = 0;
                for index in 0..unsure.len() {
                    let at = unsure[index];
                    match self.least_lacking(&mut rows[at..], window, [0; WORDS]) {
                        Lack::Nothing => open.push(at),
                        Lack::Sure(_) => {}
                        Lack::Unsure => (unsure[left], left) = (at, left + 1),
                    }
                }
                unsure.truncate(left);
                self.see_more(simd, rows, window, &mut scratch);
            }
        }
        self.put_back(scratch);
    }

    /// The least value in a window that is not among `options`, nor in the rows of the heap whose
    /// least total is the first. If that value may yet come, the rows are marked as wanted.
    #[inline(always)]
    fn least_lacking(&self, rows: &mut [Splits], window: usize, mut options: Window) -> Lack {
        let most = self.moves.split_range().1;
        for take in &self.moves.splits {
            let set = rows[most - take].set.as_chunks::<WORDS>().0[window];
            options.iter_mut().zip(set).for_each(|(all, row)| *all |= row);
        }
        if options == [!0; WORDS] {
            return Lack::Nothing;
        }
        let value = || WINDOW * window + mex(&options);
        let mut is_sure = true;
        if !self.heaps.has_mask() || !self.heaps.is_common(rows[0].total + most, value()) {
            for take in &self.moves.splits {
                let row = &mut rows[most - take];
                let [low, high] = row.seen[if self.by_marks { 0 } else { window }];
                if low + high < row.rest.len() {
                    (row.is_wanted, is_sure) = (true, false);
                }
            }
        }
        if is_sure { Lack::Sure(value()) } else { Lack::Unsure }
    }

    /// Adds a segment of splits to each wanted row.
    ///
    /// Segments come from both ends in turn: the small heaps of most games have values that the
    /// large ones lack, and the other way round.
    #[inline(always)]
    fn see_more<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Splits],
        window: usize,
        scratch: &mut Scratch,
    ) {
        let longest = if self.by_marks { self.heaps.ceiling.max(SEGMENT) * 4 } else { SEGMENT };
        for row in rows.iter_mut().filter(|row| row.is_wanted) {
            row.is_wanted = false;
            let [low, high] = &mut row.seen[if self.by_marks { 0 } else { window }];
            let (start, end) = (row.rest.start + *low, row.rest.end - *high);
            // Segments grow with the splits seen, so each brings about as much news as the last.
            // The last may take some splits again, to fill its groups.
            let length =
                ((self.heaps.ceiling + *low + *high) / GROWTH).min(longest).min(end - start);
            let length = length.next_multiple_of(GROUP);
            let is_low = low <= high || end < start + length;
            let smalls = if is_low { start..start + length } else { end - length..end };
            *(if is_low { low } else { high }) += length;
            if self.by_marks {
                self.heaps.mark(simd, row.total, smalls, &mut scratch.marks[0], &mut row.set);
            } else {
                let set = &mut row.set.as_chunks_mut().0[window];
                scratch.sieve.sift(simd, &self.heaps.planes, row.total, smalls, window, set);
            }
        }
    }

    /// Computes the block's values in order. It stops early at a value that raises the ceiling.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, rows: &mut [Splits], task: usize, level: Level) {
        let (start, ceiling) = (self.heaps.len(), self.heaps.ceiling);
        let (least, most) = self.moves.split_range();
        let mut scratch = self.take_scratch();
        'block: for rows in rows.chunks_mut(task) {
            for newest in 0..rows.len() {
                let row = &mut rows[newest];
                let young = (row.total + 1).saturating_sub(start);
                let young = 1..young.min(self.moves.half(row.total) + 1);
                if !young.is_empty() {
                    self.heaps.mark(simd, row.total, young, &mut scratch.marks[0], &mut row.set);
                }
                if let Some(oldest) = newest.checked_sub(most - least) {
                    let value = self.mex(&mut rows[oldest..=newest], &mut scratch, level);
                    self.heaps.push(value as u16);
                    if value == ceiling {
                        break 'block;
                    }
                }
            }
        }
        self.put_back(scratch);
    }

    /// The value of the next heap, whose rows these are.
    #[inline(always)]
    fn mex(&self, rows: &mut [Splits], scratch: &mut Scratch, level: Level) -> usize {
        let values = self.heaps.values();
        for window in 0..self.heaps.ceiling / WINDOW {
            let mut singles = [0; WORDS];
            for take in &self.moves.singles {
                let value = usize::from(values[values.len() - take]);
                singles[value % WINDOW / 64] |= u64::from(value / WINDOW == window) << (value % 64);
            }
            loop {
                match self.least_lacking(rows, window, singles) {
                    Lack::Nothing => break,
                    Lack::Sure(value) => return value,
                    Lack::Unsure => self.see_more_late(level, rows, window, scratch),
                }
            }
        }
        self.heaps.ceiling
    }

    #[inline(never)]
    fn see_more_late(
        &self,
        level: Level,
        rows: &mut [Splits],
        window: usize,
        scratch: &mut Scratch,
    ) {
        dispatch!(level, simd => self.see_more(simd, rows, window, scratch));
    }
}

/// What a heap lacks in one window.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lack {
    Nothing,
    /// The least value that it lacks, which no further split gives.
    Sure(usize),
    Unsure,
}

#[cfg(test)]
mod tests;
