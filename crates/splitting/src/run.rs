//! A run: more values, then a search for a proof, until there is one or the limit is reached.

use std::path::Path;

use grundy_core::period::Verdict;
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::{Control, Error, HeapGame, Result, oracle};

use crate::pattern::conjecture;
use crate::proof::{Search, search};

/// A request for a game's values and period.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Any game but a finite subtraction set.
    pub game: &'a HeapGame,
    /// Misère play needs a game whose moves leave at most one heap.
    pub play: Play,
    /// The limit: the run reads at most the heaps `0..heaps`.
    pub heaps: u64,
    /// A file that keeps the values, so that the same job goes on from where it stopped.
    pub checkpoint: Option<&'a Path>,
    pub level: Level,
    pub control: &'a Control,
}

/// The result of a [`Job`]. It depends on the game, the play and the limit alone.
#[derive(Clone, Debug)]
pub struct Run {
    /// The heaps of the shortest proof, if there is one; else all the heaps of the job.
    pub values: Values,
    pub verdict: Verdict,
}

/// Computes values until a theorem proves their period or the limit is reached.
pub fn run(job: &Job) -> Result<Run> {
    if job.play == Play::Misere && job.game.most_parts() > 1 {
        return Err(Error::input(format!("misère values of {} need a search", job.game)));
    }
    job.control.begin(job.heaps, "heaps");
    let mut values = Values::default();
    let mut next = 64;
    loop {
        for heap in values.len() as u64..next.min(job.heaps) {
            job.control.check()?;
            let value = oracle::value(job.game, job.play, heap, |part| values.at(part as usize));
            values.push(value as u32);
        }
        let known = values.len() as u64;
        job.control.reach(known);
        next = known + known / 3;
        match search(job.game, job.play, &values) {
            Search::Found(verdict) => {
                if let Verdict::Proved { heaps, .. } = verdict {
                    values.truncate(heaps as usize);
                }
                return Ok(Run { values, verdict });
            }
            Search::Due(heaps) => next = next.min(heaps),
            Search::Nothing => {}
        }
        if known == job.heaps {
            let verdict = conjecture(&values).map_or(Verdict::Open, Verdict::Conjectured);
            return Ok(Run { values, verdict });
        }
    }
}
