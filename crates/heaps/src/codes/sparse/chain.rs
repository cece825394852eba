//! The part of the guess that one thread does: the options whose partners lie so near that the
//! heaps of a step wait for one another. The words are those of [`super::guess`].

use fearless_simd::Simd;

use super::far::{BLOCK, BlockOptions, RankPlanes, Tier, VECTOR};
use super::near::Near;
use super::ranks::Ranks;

pub(super) struct GuessChain {
    /// For each split, how much more it takes than the least.
    pub extra_takes: Vec<usize>,
    /// Its own copy of the latest heaps, so that other threads can read the window while it writes.
    pub planes: RankPlanes,
    /// The rare heaps that serve a block at once, and those that serve a vector.
    pub block: Tier,
    pub vector: Tier,
    pub near: Near,
    /// The heap that is guessed next.
    pub next: usize,
    /// The guesses that are not yet among the values.
    pub waiting: Vec<u16>,
    /// The ranks of the block that it guessed last.
    pub last_block: [u16; BLOCK],
}

impl GuessChain {
    /// Adds the nearer options to the farthest, and guesses the step a vector at a time. Returns
    /// whether every guess had a plane.
    #[inline(always)]
    pub fn guess<S: Simd>(&mut self, simd: S, ranks: &Ranks, options: &mut [BlockOptions]) -> bool {
        let planes = &mut self.planes;
        let rank_limit = 16 * planes.count as u16;
        for options in options.chunks_mut(planes.count) {
            self.block.add_options::<S, BLOCK>(simd, planes, 0, options, 0);
            for lane in (0..BLOCK).step_by(VECTOR) {
                self.vector.add_options::<S, VECTOR>(simd, planes, 0, options, lane);
                self.near.add_options(options, lane, &self.extra_takes);
                let guesses = self.near.guess();
                planes.push(&guesses);
                self.last_block[lane..][..VECTOR].copy_from_slice(&guesses);
                // Unlike `all`, a fold has no branch, and so compiles to vector compares.
                let all_fit = guesses.iter().fold(true, |all, &rank| all & (rank < rank_limit));
                let fitting = match all_fit {
                    true => VECTOR,
                    false => guesses.iter().take_while(|&&rank| rank < rank_limit).count(),
                };
                self.waiting.extend_from_slice(&ranks.values(self.next, &guesses));
                self.waiting.truncate(self.waiting.len() - (VECTOR - fitting));
                self.next += VECTOR;
                if !all_fit {
                    return false;
                }
            }
        }
        true
    }
}
