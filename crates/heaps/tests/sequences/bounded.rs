//! A run in bounded memory answers as one that keeps all its values, however small its window.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use grundy_core::game::Need;
use grundy_core::period::Verdict;
use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, HeapGame, Result, oracle, simd};
use grundy_heaps::{Analysis, Context, Job, Method, Route, Run, Statistics};

use crate::methods::{pool, random_code};
use crate::{game, job, outcome_verdict, run, run_job, statistics};

type Answer = (Verdict, Statistics, Verdict);

fn whole(game: &HeapGame, run: &Run) -> Answer {
    (run.verdict, statistics(game, run), outcome_verdict(run))
}

fn analyse(game: &HeapGame, job: &Job, method: Method) -> Result<Analysis> {
    let job = Job { method, keeps_values: false, ..*job };
    Route::of_heap_game(&game.clone().into(), game, Play::Normal).analyse(&job, true)
}

/// The answer from a tiny window, and whether the run ended without its values.
fn bounded(game: &HeapGame, job: &Job) -> (Answer, bool) {
    let analyse = |need| analyse(game, &Job { need, ..*job }, Method::ShortWindow).unwrap();
    let Analysis { verdict, statistics, outcomes, run } = analyse(Need::Value);
    let outcomes = if verdict == Verdict::Open { analyse(Need::Outcome).verdict } else { outcomes };
    ((verdict, statistics, outcomes), run.is_none())
}

#[track_caller]
fn assert_agrees(game: &HeapGame, heaps: u64, checkpoint: Option<&Path>) -> bool {
    let control = Control::new();
    let (answer, is_long) = bounded(game, &Job { checkpoint, ..job(heaps, &control) });
    assert_eq!(answer, whole(game, &run(game, Play::Normal, heaps)), "{game} {heaps}");
    is_long
}

#[test]
fn a_tiny_window_gives_the_oracles_figures_on_every_instruction_set() {
    for (name, heaps) in [("0.356", 4000), ("0.127", 3000)] {
        let (game, control) = (game(name), Control::new());
        let values = oracle::values(&game, Play::Normal, heaps).into_iter().map(|v| v as u32);
        let expected = whole(&game, &Run { values: values.collect(), verdict: Verdict::Open });
        for (set, level) in simd::available() {
            let job = Job::new(heaps as u64, Context { level, control: &control });
            let (answer, is_long) = bounded(&game, &job);
            assert_eq!(answer, expected, "{name} {set}");
            assert!(is_long || name != "0.356");
        }
    }
}

/// Periods that are short, long and odd, at the limits where a verdict changes.
#[test]
fn every_verdict_comes_at_the_same_limit() {
    let mut long = 0;
    for name in ["0.356", "0.156", "0.165", "0.644", "0.127", "0.56"] {
        let game = game(name);
        let Verdict::Proved { period, heaps, .. } = run(&game, Play::Normal, 1 << 20).verdict
        else {
            panic!("{name} has a period");
        };
        let conjectured = (2 * period.preperiod).max(period.preperiod + 3 * period.period);
        for limit in [conjectured - 1, conjectured, heaps - 1, heaps, u64::MAX >> 4] {
            long += usize::from(assert_agrees(&game, limit, None));
        }
    }
    assert!(long >= 8, "{long}");
}

/// So far from the last rare heap, guesses run ahead of the proof while the window is cut.
#[test]
fn a_window_on_several_threads_agrees() {
    assert!(pool(3).install(|| assert_agrees(&game("0.354"), 2_000_000, None)));
}

/// Among these are late rare heaps and far witnesses, which no window of theirs settles.
#[test]
fn random_games_agree() {
    let mut rng = Rng::with_seed(7);
    let games: Vec<_> = (0..400).map(|round| random_code(&mut rng, 8, 3 + round % 4, 0)).collect();
    let is_sparse = |game: &&HeapGame| {
        let run = run(game, Play::Normal, 1500);
        run.verdict.proved().is_none() && statistics(game, &run).rare_heaps.is_some_and(|n| n < 80)
    };
    let agrees = |game: &&HeapGame| assert_agrees(game, rng.u64(20_000..60_000), None);
    let long = games.iter().filter(is_sparse).filter(agrees).count();
    assert!(long >= 10, "{long}");
}

#[test]
fn a_history_goes_on_to_a_higher_limit_and_back() {
    let folder = tempfile::tempdir().unwrap();
    for (name, limits) in [
        ("0.106", [30_001, 90_000, 50_001, 900, 400_000, 399_999]),
        ("0.356", [3000, 14_800, 20_000, 14_916, 9001, 14_917]),
    ] {
        let path = folder.path().join(name);
        for limit in limits {
            assert_agrees(&game(name), limit, Some(&path));
        }
        assert_eq!(fs::read(&path).unwrap()[16], 2);
    }
    assert!(fs::metadata(folder.path().join("0.106")).unwrap().len() < 50_000);
}

#[test]
fn runs_that_keep_their_values_share_a_checkpoint_with_those_that_do_not() {
    let (folder, game, control) = (tempfile::tempdir().unwrap(), game("0.106"), Control::new());
    let path = folder.path().join("run");
    for (kept, forgotten) in [(40_000, 60_000), (50_000, 55_000), (70_000, 65_000), (9, 90_000)] {
        let job = Job { checkpoint: Some(&path), ..job(kept, &control) };
        let resumed = run_job(&game, Play::Normal, &job).unwrap();
        assert!(resumed.values.iter().eq(run(&game, Play::Normal, kept).values.iter()));
        assert_agrees(&game, forgotten, Some(&path));
    }
    assert!(fs::metadata(&path).unwrap().len() < 50_000);
}

#[test]
fn an_interrupted_history_goes_on() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game("0.106"));
    let path = folder.path().join("run");
    let control = Control::new();
    let job = Job { checkpoint: Some(&path), ..job(1 << 50, &control) };
    let stopped = std::thread::scope(|scope| {
        let run = scope.spawn(|| analyse(&game, &job, Method::ShortWindow).map(drop));
        while control.progress().done < 100_000 && !run.is_finished() {
            std::thread::yield_now();
        }
        control.cancel();
        run.join().unwrap()
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    let saved = fs::read(&path).unwrap();
    assert!(assert_agrees(&game, 99_999, Some(&path)));
    assert!(fs::read(&path).unwrap() == saved);
    assert!(assert_agrees(&game, control.progress().done + 50_000, Some(&path)));
}

/// The file was written for 0.356 with a limit of 5,000 heaps and a tiny window. Never write it again.
#[test]
fn a_history_of_format_2_goes_on_unless_it_is_damaged() {
    let bytes = include_bytes!("format-2/history");
    let (folder, game, control) = (tempfile::tempdir().unwrap(), game("0.356"), Control::new());
    let path = folder.path().join("run");
    for limit in [4000, 5000, 12_000, 20_000] {
        fs::write(&path, bytes).unwrap();
        assert!(assert_agrees(&game, limit, Some(&path)));
        assert_eq!(fs::read(&path).unwrap() == bytes, limit <= 5000);
    }
    for at in (20..bytes.len()).step_by(97) {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1;
        fs::write(&path, &flipped).unwrap();
        let job = Job { checkpoint: Some(&path), ..job(9000, &control) };
        let error = analyse(&game, &job, Method::Fastest).map(drop).unwrap_err();
        assert!(error.to_string().contains("is damaged"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), flipped);
    }
}
