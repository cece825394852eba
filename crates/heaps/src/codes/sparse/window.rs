//! The sparse method on values with a gap in them.
//!
//! Past the last rare heap, a guess pairs a rare heap with a recent one, and so can its proof. If
//! an even number of heaps is cut out between the two, no heap changes its parity, and neither the
//! guess nor the proof can tell.

use std::ops::Range;

use grundy_core::sequence::Values;
use grundy_core::{Error, Result, each_width};

use super::far::BLOCK;
use super::guess::Guesser;
use super::{Sparse, SparsePlan, append};
use crate::codes::moves::CodeMoves;
use crate::job::Context;

/// The processor cycles that a window spends before it reports.
const STRIDE_CYCLES: u64 = 1_000_000_000;
/// The heaps that a replay guesses at a time, at most, and the cycles.
const REPLAY_HEAPS: usize = 1 << 16;
const REPLAY_CYCLES: usize = 100_000_000;

/// The values of `heaps`, which are those from the place `heaps.start - gap` on.
pub(crate) fn copied(values: &Values, gap: u64, heaps: Range<u64>) -> Vec<u16> {
    let places = (heaps.start - gap) as usize..(heaps.end - gap) as usize;
    each_width!(values, all => all[places].iter().map(|&value| u64::from(value) as u16).collect())
}

/// A prefix of the values, a gap, and the latest values.
pub(crate) struct Spliced {
    pub values: Values,
    prefix: usize,
    /// The heaps in the gap, an even number.
    pub gap: u64,
}

impl Spliced {
    /// The values of `prefix`, and those of `latest`, which start at the heap `first`.
    pub fn new(prefix: &[u16], first: u64, latest: &[u16]) -> Self {
        let (mut values, gap) = (Values::default(), first - prefix.len() as u64);
        assert!(gap.is_multiple_of(2));
        append(&mut values, prefix);
        append(&mut values, latest);
        Self { values, prefix: prefix.len(), gap }
    }

    /// The heap after the last.
    pub fn end(&self) -> u64 {
        self.values.len() as u64 + self.gap
    }

    /// Widens the gap, but keeps at least the `latest` values. Returns by how much.
    fn cut(&mut self, latest: usize) -> usize {
        let count = (self.values.len() - self.prefix).saturating_sub(latest) & !1;
        each_width!(&mut self.values, all => drop(all.drain(self.prefix..self.prefix + count)));
        self.gap += count as u64;
        count
    }
}

/// Guesses and proves new heaps, from the first and the latest `reach` values.
pub(crate) struct Window {
    sparse: Sparse,
    plan: SparsePlan,
    pub spliced: Spliced,
}

impl Window {
    /// The reach is the length of the prefix, which holds every rare heap.
    pub fn new(moves: &CodeMoves, plan: SparsePlan, spliced: Spliced) -> Self {
        Self { sparse: Sparse::new(moves.clone(), Some(spliced.prefix)), plan, spliced }
    }

    /// Adds some proved heaps, up to `limit`. Returns `false` if the next one needs a
    /// longer reach, or is rare; the window is then of no more use.
    pub fn advance(&mut self, limit: u64, context: Context) -> Result<bool> {
        let reach = self.spliced.prefix;
        let cut = self.spliced.cut(reach);
        self.sparse.guesser.iter_mut().for_each(|guesser| guesser.skip(cut));
        self.sparse.prover.truncate(0);
        let affordable = self.sparse.steady_cost().map_or(1, |cost| STRIDE_CYCLES / cost);
        let limit = usize::try_from(limit - self.spliced.gap).unwrap_or(usize::MAX);
        let values = &mut self.spliced.values;
        let to = limit.min(values.len() + affordable.clamp(1, 2 * reach as u64) as usize);
        Ok(!self.sparse.extend(self.plan, values, (to, limit), context)?)
    }
}

/// Computes heaps again that are known to be common, by the guess alone.
pub(crate) struct Replay {
    guesser: Guesser,
    spliced: Spliced,
    /// The heap that is read next.
    next: u64,
}

impl Replay {
    /// Reads from the heap `next` on, which is not in or before the gap. The prefix holds every
    /// rare heap, and a guess reads no farther back than the latest values go.
    pub fn new(moves: &CodeMoves, plan: SparsePlan, spliced: Spliced, next: u64) -> Self {
        let guesser = Guesser::new(plan, moves, &spliced.values);
        Self { guesser, spliced, next }
    }

    /// The next `count` values.
    pub fn read(&mut self, count: usize, context: Context) -> Result<Vec<u16>> {
        let (end, mut read) = (self.next + count as u64, Vec::with_capacity(count));
        loop {
            let (known, gap) = (self.spliced.end().min(end), self.spliced.gap);
            if self.next < known {
                read.extend(copied(&self.spliced.values, gap, self.next..known));
                self.next = known;
            }
            if known == end {
                return Ok(read);
            }
            context.control.check()?;
            self.guesser.skip(self.spliced.cut(self.spliced.prefix));
            let affordable = (REPLAY_CYCLES / self.guesser.cost()).min(self.guesser.lookahead());
            let count = (end - known).min(affordable.clamp(1, REPLAY_HEAPS) as u64) as usize;
            let count = count.next_multiple_of(BLOCK);
            self.guesser.guess(&self.spliced.values, count, context.level, &false.into());
            if self.guesser.hand_over(&mut self.spliced.values, usize::MAX).is_empty() {
                return Err(Error::input("the checkpoint is damaged: its values do not go on"));
            }
        }
    }
}
