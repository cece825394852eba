//! The values of a thin infinite set, such as the squares: every move of every heap.
//!
//! A long move takes a run of consecutive heaps to another such run, all of it before the present
//! block. So the long moves read memory in order, and threads share them.

use fearless_simd::{Simd, dispatch};
use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Result, each_width};
use rayon::prelude::*;

use crate::bits::{fold, insert, mex};
use crate::engine::{Context, Engine};

/// Heaps in a block. More gives threads more to share, but leaves more moves to one thread.
const BLOCK: usize = 2048;
/// Heaps that are marked together. Their marks should fit in the first cache.
const LANES: usize = 32;
/// A block with fewer long moves is not worth sharing.
const SHARED_MOVES: usize = 128;

pub(super) struct Moves {
    set: InfiniteSet,
    play: Play,
    /// The largest value of the heaps below `scanned`.
    largest: usize,
    scanned: usize,
}

impl Moves {
    pub fn new(set: InfiniteSet, play: Play) -> Self {
        Self { set, play, largest: 0, scanned: 0 }
    }
}

impl Engine for Moves {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        let moves: Vec<usize> = self.set.members(to as u64).map(|take| take as usize).collect();
        let (mut sets, mut set) = (Vec::new(), Vec::new());
        while values.len() < to {
            context.control.check()?;
            let start = values.len();
            let new = (self.scanned..start).map(|heap| values.at(heap) as usize);
            (self.largest, self.scanned) = (new.fold(self.largest, usize::max), start);
            let heaps = BLOCK.min(to - start);
            // Long moves are open to every heap of the block, and reach none of them.
            let from = moves.partition_point(|&take| take < heaps.next_multiple_of(LANES));
            let (short, rest) = moves.split_at(from);
            let (long, opening) = rest.split_at(rest.partition_point(|&take| take <= start));

            let words = self.largest / 64 + 1;
            sets.clear();
            sets.resize(heaps.next_multiple_of(LANES) * words, 0);
            let task = |(task, sets): (usize, &mut [u64])| {
                let first = start + task * LANES;
                each_width!(&*values, all => dispatch!(context.level, simd => mark(simd, all, first, long, sets)));
            };
            if long.len() >= SHARED_MOVES {
                sets.par_chunks_mut(LANES * words).enumerate().for_each(task);
            } else {
                sets.chunks_mut(LANES * words).enumerate().for_each(task);
            }
            for (heap, far) in (start..start + heaps).zip(sets.chunks(words)) {
                far.clone_into(&mut set);
                each_width!(&*values, all => for moves in [short, opening] {
                    for take in moves.iter().take_while(|&&take| take <= heap) {
                        insert(&mut set, all[heap - take] as usize);
                    }
                });
                // Each of these sets holds 1, so only the empty heap has no move.
                values.push(if heap == 0 {
                    self.play.terminal_value() as u32
                } else {
                    mex(&set) as u32
                });
            }
        }
        Ok(())
    }
}

/// Fills the sets of the heaps from `first` on with the values that `moves` lead to.
#[inline(always)]
fn mark<S: Simd, T: Copy + Into<u64>>(
    simd: S,
    values: &[T],
    first: usize,
    moves: &[usize],
    sets: &mut [u64],
) {
    let width = 64 * sets.len() / LANES;
    let mut marks = vec![0u8; LANES * width];
    for take in moves {
        // Reading eight values before marking any keeps the reads from waiting on the writes.
        let run = values[first - take..][..LANES].as_chunks::<8>().0;
        for (&eight, marks) in run.iter().zip(marks.chunks_exact_mut(8 * width)) {
            for (lane, value) in eight.map(T::into).into_iter().enumerate() {
                marks[lane * width + value as usize] = 1;
            }
        }
    }
    fold(simd, &mut marks, sets);
}
