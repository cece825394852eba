//! The values of a thin infinite set, such as the squares: every move of every heap.
//!
//! A long move takes a run of consecutive heaps to another such run, all of it before the present
//! block. So the long moves read memory in order, and threads share them.

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Result, each_width};
use rayon::prelude::*;

use crate::job::Context;
use crate::kernel::Kernel;

/// Heaps in a block. More gives threads more to share, but leaves more moves to one thread.
const BLOCK: usize = 2048;
/// Heaps in a run, which are marked together. Their marks should fit in the first cache.
const RUN: usize = 32;
/// Runs of values that are copied before any is marked, so that their cache misses overlap.
const FETCHED: usize = 32;
/// A block with fewer long moves is not worth sharing.
const SHARED_MOVES: usize = 128;

pub(crate) struct EveryMove {
    set: InfiniteSet,
    play: Play,
    /// The largest value of the heaps below `scanned`.
    largest: usize,
    scanned: usize,
}

impl EveryMove {
    pub fn new(set: InfiniteSet, play: Play) -> Self {
        Self { set, play, largest: 0, scanned: 0 }
    }
}

impl Kernel for EveryMove {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        let moves: Vec<usize> = self.set.members(to as u64).map(|take| take as usize).collect();
        let up_to = |most: usize| moves.partition_point(|&take| take <= most);
        let mut tables: Vec<Marks> = Vec::new();
        let unseen = (self.scanned..values.len()).map(|heap| values.at(heap) as usize);
        self.largest = unseen.fold(self.largest, usize::max);
        while values.len() < to {
            context.control.check()?;
            let start = values.len();
            // Long moves are open to every heap of the block, and reach none of them.
            let long = up_to(start.min(BLOCK))..up_to(start);
            tables.resize_with((to - start).min(BLOCK).div_ceil(RUN), Marks::new);
            let task = |(task, marks): (usize, &mut Marks)| {
                marks.clear();
                marks.resize(self.largest + 1, [false; RUN]);
                each_width!(&*values, all => mark(all, start + task * RUN, &moves[long.clone()], marks));
            };
            if long.len() >= SHARED_MOVES {
                tables.par_iter_mut().enumerate().for_each(task);
            } else {
                tables.iter_mut().enumerate().for_each(task);
            }
            for marks in &mut tables {
                let first = values.len();
                // The same for these heaps alone; what is left is taken heap by heap.
                let (short, open) = (up_to(first.min(RUN)), up_to(first));
                marks.resize(self.largest + RUN + 2, [false; RUN]);
                for moves in
                    [&moves[short..long.start.max(short)], &moves[long.end.max(short)..open]]
                {
                    each_width!(&*values, all => mark(all, first, moves, marks));
                }
                let floors = floors(marks);
                for heap in first..to.min(first + RUN) {
                    let lane = heap - first;
                    for moves in [&moves[..short], &moves[open..]] {
                        for take in moves.iter().take_while(|&&take| take <= heap) {
                            marks[values.at(heap - take) as usize][lane] = true;
                        }
                    }
                    let floor = floors[lane] as usize;
                    let mex = floor + marks[floor..].iter().take_while(|row| row[lane]).count();
                    // Each of these sets holds 1, so only the empty heap has no move.
                    let value = if heap == 0 { self.play.terminal_value() as usize } else { mex };
                    self.largest = self.largest.max(value);
                    values.push(value as u32);
                }
            }
        }
        self.scanned = values.len();
        Ok(())
    }
}

/// For each value, which of some consecutive heaps have it as an option.
type Marks = Vec<[bool; RUN]>;

/// Marks the values that `moves` lead to from the heaps from `first` on.
fn mark<T: Copy + Default + Into<u64>>(
    values: &[T],
    first: usize,
    moves: &[usize],
    marks: &mut [[bool; RUN]],
) {
    let mut runs = [[T::default(); RUN]; FETCHED];
    for moves in moves.chunks(FETCHED) {
        for (run, take) in runs.iter_mut().zip(moves) {
            run.copy_from_slice(&values[first - take..][..RUN]);
        }
        for run in &runs[..moves.len()] {
            for (lane, &value) in run.iter().enumerate() {
                marks[value.into() as usize][lane] = true;
            }
        }
    }
}

/// Each heap's least value that is not marked.
fn floors(marks: &[[bool; RUN]]) -> [u32; RUN] {
    let (mut floors, mut unbroken) = ([0; RUN], [true; RUN]);
    for row in marks {
        for lane in 0..RUN {
            unbroken[lane] &= row[lane];
            floors[lane] += u32::from(unbroken[lane]);
        }
        if unbroken == [false; RUN] {
            break;
        }
    }
    floors
}
