//! Every method against the plain oracle, the theorems, published results, and checkpoints.

mod bounded;
mod checkpoints;
mod methods;
mod proofs;
mod published;

use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::Play;
use grundy_core::simd::Level;
use grundy_core::{Control, HeapGame, Result, notation};
use grundy_heaps::{Context, Job, Route, Run, Statistics};

fn game(name: &str) -> HeapGame {
    notation::heap_game(name).unwrap()
}

fn job(heaps: u64, control: &Control) -> Job<'_> {
    Job::new(heaps, Context { level: Level::new(), control })
}

fn run_job(game: &HeapGame, play: Play, job: &Job) -> Result<Run> {
    Route::of_heap_game(&game.clone().into(), game, play).run(job)
}

fn run(game: &HeapGame, play: Play, heaps: u64) -> Run {
    run_job(game, play, &job(heaps, &Control::new())).unwrap()
}

fn statistics(game: &HeapGame, run: &Run) -> Statistics {
    grundy_heaps::statistics(Some(game), &run.values, run.verdict)
}

fn outcome_verdict(run: &Run) -> Verdict {
    grundy_heaps::outcome_verdict(&run.values, run.verdict, Level::new())
}

fn period(preperiod: u64, period: u64, saltus: u64) -> Period {
    Period { preperiod, period, saltus }
}

/// Whether `values` follow `period` to their end.
fn follows(values: &[u64], period: Period) -> bool {
    let tail = &values[period.preperiod as usize..];
    tail.iter().zip(&tail[period.period as usize..]).all(|(a, b)| a + period.saltus == *b)
}

/// Fails at the first heap where a run differs from `expected`, or if an unproved run is short.
#[track_caller]
fn assert_values(run: &Run, expected: &[u64], case: impl std::fmt::Debug) {
    let wrong = run.values.iter().zip(expected).position(|(found, &value)| found != value);
    assert_eq!(wrong, None, "{case:?}");
    match run.verdict.proved() {
        Some(period) => assert!(follows(expected, period), "{case:?}"),
        None => assert_eq!(run.values.len(), expected.len(), "{case:?}"),
    }
}
