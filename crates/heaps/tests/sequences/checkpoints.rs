//! A checkpoint resumes to the same values, or is refused and left alone.

use std::fs;
use std::path::Path;

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, Result};
use grundy_heaps::{Job, Run, p_positions};

use crate::{game, job, run, run_job};

fn resume(name: &str, heaps: u64, path: &Path) -> Result<Run> {
    let (game, control) = (game(name), Control::new());
    run_job(&game, Play::Normal, &Job { checkpoint: Some(path), ..job(heaps, &control) })
}

#[track_caller]
fn assert_resumes(name: &str, heaps: u64, path: &Path) {
    let (resumed, fresh) =
        (resume(name, heaps, path).unwrap(), run(&game(name), Play::Normal, heaps));
    assert_eq!(resumed.verdict, fresh.verdict, "{name} {heaps}");
    assert!(resumed.values.iter().eq(fresh.values.iter()), "{name} {heaps}");
}

#[test]
fn every_engine_goes_on_to_a_higher_limit_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let long = ["0.6", "0.106", "0.356", "sub:squares", "sub:primes", "allbut:4,9,26,30", "0.(3)"];
    let short = ["0.007", "0.f6", "0.1(36)", "0.(9)", "0.30003", "kayles", "nim"];
    for (names, scale) in [(long, 40), (short, 1)] {
        for name in names {
            let path = folder.path().join(name.replace(':', " "));
            for heaps in [0, 3, 5 * scale, 901 * scale, 2000 * scale, 77 * scale, 2001 * scale] {
                assert_resumes(name, heaps, &path);
            }
        }
    }
}

#[test]
fn the_dense_method_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    for heaps in [3001, 9000, 5000, 20_001] {
        assert_resumes("0.007", heaps, &folder.path().join("run"));
    }
}

#[test]
fn the_sieve_goes_on_to_a_higher_limit_and_back() {
    let folder = tempfile::tempdir().unwrap();
    for set in [InfiniteSet::Squares, InfiniteSet::Cubes, InfiniteSet::Primes] {
        for play in [Play::Normal, Play::Misere] {
            let path = folder.path().join(format!("{set:?} {play:?}"));
            for to in [0, 1, 10, 99, 40_000, 700_001, 5000, 700_001, 1_000_000] {
                let [resumed, fresh] = [Some(path.as_path()), None].map(|checkpoint| {
                    let mut found = Vec::new();
                    let mut visit = |batch: &[u64]| {
                        found.extend_from_slice(batch);
                        Ok(())
                    };
                    p_positions(set, play, to, checkpoint, &Control::new(), &mut visit).unwrap();
                    found
                });
                assert!(resumed == fresh, "{set:?} {play:?} {to}");
            }
        }
    }
}

#[test]
fn an_interrupted_run_keeps_only_proved_values() {
    let folder = tempfile::tempdir().unwrap();
    let (path, officers) = (folder.path().join("run"), game("0.6"));
    for heaps in [5000, 15_000, 19_000, 100_000] {
        let control = Control::new();
        let job = Job { checkpoint: Some(&path), ..job(1 << 26, &control) };
        let stopped = std::thread::scope(|scope| {
            let run = scope.spawn(|| run_job(&officers, Play::Normal, &job));
            while control.progress().done < heaps && !run.is_finished() {
                std::thread::yield_now();
            }
            control.cancel();
            run.join().unwrap()
        });
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
        assert!(fs::metadata(&path).unwrap().len() > heaps);
    }
    assert_resumes("0.6", 300_000, &path);
}

#[test]
fn a_kill_in_the_middle_of_a_save_loses_only_that_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    resume("0.007", 100, &path).unwrap();
    let before = fs::read(&path).unwrap();
    resume("0.007", 130, &path).unwrap();
    let after = fs::read(&path).unwrap();
    for written in (before.len()..=after.len()).step_by(6) {
        fs::write(&path, [&before[..], &after[before.len()..written]].concat()).unwrap();
        assert_resumes("0.007", 130, &path);
        assert_eq!(fs::read(&path).unwrap(), after);
    }
}

#[test]
fn a_damaged_or_foreign_file_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    resume("0.007", 100, &path).unwrap();
    let good = fs::read(&path).unwrap();
    let refusal = |name: &str, bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let error = resume(name, 200, &path).unwrap_err();
        assert_eq!((error.kind(), &fs::read(&path).unwrap()[..]), (ErrorKind::Input, bytes));
        error.to_string()
    };
    for at in 1..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 0x40;
        let fault = |format| match at {
            ..16 => "is not a checkpoint",
            16..20 => format,
            _ => "is damaged",
        };
        assert!(refusal("0.007", &flipped).contains(fault("has checkpoint format")), "{at}");
        assert!(refusal("0.007", &good[..at]).contains(fault("cut short")), "{at}");
    }
    assert!(refusal("0.6", &good).contains("of 0.007 in normal play, not of 0.6 in normal play"));
    assert!(refusal("0.6", b"heap,grundy\n0,0\n").contains("is not a checkpoint"));
    assert!(resume("0.6", 9, folder.path()).unwrap_err().to_string().contains("it is a folder"));
}

#[test]
fn two_runs_cannot_share_a_checkpoint() {
    let file = tempfile::NamedTempFile::new().unwrap();
    resume("0.6", 50, file.path()).unwrap();
    let other = fs::File::open(file.path()).unwrap();
    other.lock().unwrap();
    assert!(resume("0.6", 99, file.path()).unwrap_err().to_string().contains("another run"));
}
