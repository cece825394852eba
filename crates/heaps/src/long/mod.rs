//! A sparse run in bounded memory: a window computes the new heaps, and a history stands for all
//! the old ones.
//!
//! The *window* is the first and the latest values. A guess pairs a rare heap with a recent one, and
//! the proof finds its witnesses among such pairs too. Any other value can be computed again from the
//! history's state before it, so the statistics and the least preperiod are those of all the values.
//!
//! A window that cannot prove a heap is made four times as long. If it would grow to an eighth of the
//! heaps, as it must for a new rare heap, the run computes all the values again and keeps them. If
//! those do not fit in memory, it stops and names the heap.

mod history;
mod periods;

use grundy_core::period::{Period, Verdict};
use grundy_core::text::grouped;
use grundy_core::theorems::proof_length;
use grundy_core::{Error, ErrorKind, Result};
pub(crate) use history::History;

use crate::checkpoint::Checkpoint;
use crate::codes::mask::Census;
use crate::codes::sparse::Window;
use crate::job::{Context, Job, Method};
use crate::route::Route;
use crate::statistics::{Statistics, sparse_space};

/// A reach that fails grows by this factor.
const GROWTH: usize = 4;

/// The reach of a job's first window, unless it keeps its values.
pub(crate) fn least_reach(job: &Job) -> Option<usize> {
    (!job.keeps_values).then_some(if job.method == Method::ShortWindow { 64 } else { 1 << 21 })
}

/// Whether a job may go on for so long that it should not keep its values.
pub(crate) fn may_forget(job: &Job) -> bool {
    least_reach(job).is_some_and(|reach| History::pays(reach, job.heaps))
}

/// Goes on to the job's verdict, or to `None` if that takes all the values after all.
pub(crate) fn run(
    route: &Route,
    job: &Job,
    history: &mut History,
    mut window: Option<Window>,
    checkpoint: &mut Option<Checkpoint>,
) -> Result<Option<Verdict>> {
    let context = job.context;
    while history.serves(job.heaps) {
        context.control.reach(job.heaps.min(history.end));
        let cycle = history.cycle(context)?;
        if let Some(proof) = cycle.and_then(|cycle| proof(route, job, history, cycle)) {
            return Ok(Some(proof));
        }
        if history.end >= job.heaps {
            return history.unproved(cycle, job.heaps, context);
        }
        let open = match &mut window {
            Some(open) => open,
            None => window
                .insert(history.window(context).map_err(|e| unsettled(route, job, history, e))?),
        };
        let sufficed = open.advance(job.heaps, context);
        history.record(&open.spliced.values, open.spliced.gap);
        if !sufficed? {
            (history.reach, window) = (GROWTH * history.reach, None);
        }
        if let Some(checkpoint) = checkpoint.as_mut().filter(|file| file.is_due()) {
            checkpoint.save_history(history)?;
        }
    }
    Ok(None)
}

/// Says why a run wanted the memory that it was refused.
pub(crate) fn unsettled(route: &Route, job: &Job, history: &History, error: Error) -> Error {
    if error.kind() != ErrorKind::Limit || history.end >= job.heaps {
        return error;
    }
    error.within(format!(
        "heap {} of {} may be rare, and only more of the values before it can tell",
        grouped(history.end),
        route.game.title()
    ))
}

/// The shortest proof of `cycle`, if that is sure to last and the proof is within the limit.
///
/// It lasts once a whole round of it was proved by pairs of a heap of the prefix and one of the
/// cycle: the same pairs serve in every later round.
fn proof(route: &Route, job: &Job, history: &History, cycle: Period) -> Option<Verdict> {
    let (theorem, heaps) = proof_length(route.heap_game?, route.play, cycle, 0, |_| 0)?;
    let lasts = history.since.max(cycle.preperiod + history.reach as u64) + cycle.period;
    let is_proved = heaps <= job.heaps && history.end >= heaps.min(lasts);
    is_proved.then_some(Verdict::Proved { period: cycle, theorem, heaps })
}

/// The figures that [`crate::statistics`] would find in all the values.
pub(crate) fn statistics(
    route: &Route,
    job: &Job,
    history: &History,
    verdict: Verdict,
) -> Result<Statistics> {
    let context = job.context;
    let (heaps, census) = match verdict {
        Verdict::Proved { period, heaps, .. } => {
            (heaps, continued(history, period, heaps, context)?)
        }
        _ => (job.heaps, history.census(job.heaps, context)?),
    };
    let largest = census.classes().map(|(value, ..)| value).max().unwrap_or(0);
    let first = history.nth(1, |_, value| value == largest, context)?;
    let mut figures = Statistics::with_largest(largest as u64, first);
    if let Some((mask, rare)) = sparse_space(route.heap_game, &census, heaps) {
        let kept = history.census(history.end, context)?.rare(mask);
        // A rare heap past the history lies in the period, and that is all that matters of it.
        let last = match rare {
            0 => None,
            _ if rare > kept => Some(history.end),
            _ => Some(history.nth(rare, |odd, value| mask.is_rare(odd, value), context)?),
        };
        figures = figures.with_space(mask, rare, last);
    }
    Ok(figures.under(verdict))
}

/// The census of the first `heaps` heaps, which the period gives from its first round.
fn continued(history: &History, cycle: Period, heaps: u64, context: Context) -> Result<Census> {
    let Period { preperiod, period, .. } = cycle;
    let (rounds, rest) = ((heaps - preperiod) / period, (heaps - preperiod) % period);
    let mut census = history.census(preperiod, context)?;
    let after = |heaps| Ok::<_, Error>(history.census(preperiod + heaps, context)?.less(&census));
    let (round, rest) = (after(period)?, after(rest)?);
    census.merge_shifted(&round, 0, rounds.div_ceil(2));
    census.merge_shifted(&round, period, rounds / 2);
    census.merge_shifted(&rest, period * rounds, 1);
    Ok(census)
}
