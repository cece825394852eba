//! The sparse-space method: guess that every heap is common, then prove it.
//!
//! A split has a common value only if one of its heaps is rare. So the few rare heaps give all the
//! common options, and the least common value that is not among them is the guess. It is right if
//! every rare value below it is an option too, which a second thread shows while the first guesses
//! on. Where that fails the heap is rare: it gets the missing value, and the guesses after it are
//! thrown away.

mod bitmaps;
mod chain;
mod far;
mod guess;
mod near;
mod plan;
mod prove;
mod ranks;
mod relay;
mod splits;
mod window;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::sequence::Values;
use grundy_core::simd::Level;
use grundy_core::{Result, each_width};

use self::bitmaps::STRIP;
use self::far::BLOCK;
use self::guess::Guesser;
pub(crate) use self::guess::append;
use self::plan::MOST_PLANES;
pub(crate) use self::plan::SparsePlan;
use self::prove::Prover;
pub(crate) use self::window::{Replay, Spliced, Window, copied};
use crate::codes::mask::Mask;
use crate::codes::moves::CodeMoves;
use crate::job::Context;
use crate::repeat::repeat;

/// Guesses are proved in chunks of this fraction of the gap between rare heaps, or less if it is long.
const CHUNK_FRACTION: usize = 4;
/// The most heaps in a chunk, and the most processor cycles to guess them.
const CHUNK_HEAPS: usize = 1 << 17;
const CHUNK_CYCLES: usize = 50_000_000;
/// A chunk of fewer cycles is not worth waking another thread for.
const SHARED_CYCLES: usize = 400_000;
/// Late rare heaps read all over the planes. Each time those outgrow a cache of this size, a guess
/// costs as much again, up to a bound. Measured on 0.005, 0.007 and 0.064.
const CACHE_BYTES: usize = 1 << 21;
const MOST_MISSES: usize = 5;

/// The rough cost of a heap in processor cycles, if one heap in `gap` is rare.
pub(crate) fn cost(plan: SparsePlan, moves: &CodeMoves, heaps: usize, rare: u64, gap: f64) -> f64 {
    let (planes, splits) = (plan.planes as f64, moves.splits.len() as f64);
    let (guess, rare) = (guess::cost(plan, moves, rare as usize), rare as f64);
    let chunk = chunk(plan, guess, gap as usize) as f64;
    let (guess, proof) =
        (guess as f64, strip_cost(plan) as f64 * (1.0 / STRIP as f64 + 1.0 / chunk));
    let learning = 100_000.0 * planes * planes / heaps as f64;
    let failure = 0.05 * heaps as f64 * splits + 4.0 * rare * moves.last as f64;
    let misses = (heaps.saturating_mul(plan.planes) / CACHE_BYTES).min(MOST_MISSES) as f64;
    (guess * (1.0 + misses) + proof) * (1.0 + 0.7 * chunk / gap) + learning + failure / gap
}

/// The rough cost of proving a strip. There are more values to prove as the planes grow, and each
/// has a longer list of witnesses.
fn strip_cost(plan: SparsePlan) -> usize {
    2000 * plan.planes * (plan.planes + 2)
}

/// The heaps to guess at a time at this cost, if the next rare heap may be `gap` away.
///
/// Any chunk costs the proof of a whole strip and a hand-over, and a rare heap wastes a chunk or
/// two. The square root makes these two losses equal.
fn chunk(plan: SparsePlan, cost: usize, gap: usize) -> usize {
    let least = (strip_cost(plan) / cost / 2).clamp(BLOCK, STRIP - BLOCK);
    let balanced = (gap.saturating_mul((strip_cost(plan) + SHARED_CYCLES) / cost) / 2).isqrt();
    balanced.min(gap / CHUNK_FRACTION).max(least).min(CHUNK_HEAPS).min(CHUNK_CYCLES / cost).max(1)
}

#[derive(Default)]
pub(crate) struct Sparse {
    moves: CodeMoves,
    guesser: Option<Guesser>,
    prover: Prover,
    /// Whether the values are a prefix and a window, so that a failed proof settles nothing.
    has_gap: bool,
    /// The prover has shown every heap from this one on to be common under the present mask.
    since: usize,
    /// Rare heaps that may still come before the mask is in doubt.
    rare_allowed: usize,
    /// The heap at which to look for a lasting period, and that period once it is found.
    next_look: usize,
    period: Option<usize>,
    /// Whether the common values have outgrown the method.
    pub exhausted: bool,
}

impl Sparse {
    /// With a `reach`, it reads only that many heaps at each end of the values.
    pub fn new(moves: CodeMoves, reach: Option<usize>) -> Self {
        let prover = Prover::new(moves.clone(), reach.unwrap_or(usize::MAX));
        Self { moves, prover, has_gap: reach.is_some(), ..Self::default() }
    }

    pub fn steady_cost(&self) -> Option<u64> {
        self.guesser.as_ref().map(|guesser| 2 * guesser.cost() as u64)
    }

    /// The mask in use, and the last heap that is rare under it.
    pub fn space(&self) -> Option<(Mask, usize)> {
        self.guesser.as_ref().map(|guesser| (guesser.plan.mask, guesser.last_rare()))
    }

    /// Appends values until there are `to`. Returns early, with `true`, if so many heaps were rare
    /// that the plan is in doubt, or before a heap that the reach does not settle.
    ///
    /// The guess runs on towards `limit` during the last proof, so that the next call finds work
    /// for both.
    pub fn extend(
        &mut self,
        plan: SparsePlan,
        values: &mut Values,
        (to, limit): (usize, usize),
        context: Context,
    ) -> Result<bool> {
        while values.len() < to && self.period.is_none() {
            context.control.check()?;
            // A guesser may have more planes than its plan had: they are added as values grow.
            let current = |guesser: &Guesser| {
                guesser.plan.mask == plan.mask && guesser.first_waiting == values.len()
            };
            let mut guesser = self.guesser.take().filter(current).unwrap_or_else(|| {
                (self.since, self.rare_allowed) = (values.len(), 0);
                Guesser::new(plan, &self.moves, values)
            });
            if self.rare_allowed == 0 {
                self.rare_allowed = 8 + guesser.rare_heaps() / 16;
            }
            let stale = self.guess_and_prove(&mut guesser, values, (to, limit), context.level);
            self.guesser = Some(guesser);
            if stale {
                return Ok(true);
            }
        }
        if let Some(period) = self.period {
            each_width!(values, values => while values.len() < to {
                let from = values.len() - period;
                values.extend_from_within(from..from + period.min(to - values.len()));
            });
        }
        Ok(false)
    }

    /// Proves the guesses that wait, and meanwhile makes more. Returns whether the plan is stale.
    fn guess_and_prove(
        &mut self,
        guesser: &mut Guesser,
        values: &mut Values,
        (to, limit): (usize, usize),
        level: Level,
    ) -> bool {
        if guesser.is_stuck() && guesser.waiting() == 0 {
            let plan = SparsePlan { planes: guesser.plan.planes + 1, ..guesser.plan };
            self.exhausted = plan.planes > MOST_PLANES;
            if self.exhausted {
                return true;
            }
            *guesser = Guesser::new(plan, &self.moves, values);
        }
        let (pending, cost) = (guesser.hand_over(values, to), guesser.cost());
        let chunk = chunk(guesser.plan, cost, guesser.gap()).min(guesser.lookahead());
        let shared = chunk * cost >= SHARED_CYCLES && rayon::current_num_threads() > 1;
        // On one thread the two take turns, so that no guess is made after a heap that fails.
        let end = match (shared, pending.is_empty()) {
            (true, _) => limit.max(to),
            (false, true) => to,
            (false, false) => values.len(),
        };
        let count = chunk.min(end - values.len()).saturating_sub(guesser.waiting());
        let failed = AtomicBool::new(false);
        let space = (guesser.plan.mask, guesser.last_rare());
        let mut guess = || guesser.guess(values, count.next_multiple_of(BLOCK), level, &failed);
        let mut prove = || {
            let failure = self.prover.prove(values, pending.clone(), space, level);
            failed.store(failure.is_some(), Relaxed);
            if failure.is_none() && !self.has_gap && pending.end >= self.next_look {
                // A look costs about half a cycle a heap, so dearer heaps deserve more looks.
                self.next_look = pending.end + BLOCK.max(pending.end / cost.isqrt());
                self.period = self.lasting_period(space.1, values, level);
            }
            failure
        };
        let ((), failure) = if count > 0 && !pending.is_empty() {
            rayon::join(guess, prove)
        } else {
            (guess(), prove())
        };
        let Some((heap, value)) = failure else { return false };
        values.truncate(heap);
        if self.has_gap {
            return true;
        }
        values.push(value as u32);
        (self.since, self.rare_allowed) = (heap + 1, self.rare_allowed - 1);
        guesser.restart(values);
        self.rare_allowed == 0
    }

    /// A period that the values are sure to keep, so that the rest can be copied.
    ///
    /// Each of the last p heaps got its value from fixed heaps, paired with heaps at most `depth`
    /// below it. If the last `depth` values repeat those p earlier, the same pairs give the next
    /// heap the value of the one p below it, and so on for ever.
    fn lasting_period(&self, last_rare: usize, values: &Values, level: Level) -> Option<usize> {
        let depth = self.prover.farthest.max(last_rare + self.moves.last + 1);
        let first = self.since.max(last_rare + depth + 1);
        let longest = values.len().checked_sub(first)?;
        let found = each_width!(values, all => repeat(all, depth, longest, false, level));
        found.map(|found| found.period as usize)
    }
}
