//! No proof is false, and each is reported exactly when it fits within the limit.

use fastrand::Rng;
use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::sequence::{Play, Values};
use grundy_core::theorems::check_proof;
use grundy_core::{HeapGame, oracle, simd};

use crate::{follows, game, outcome_verdict, period, run};

/// The conjecture, which is the same on every instruction set.
fn conjecture(values: &Values) -> Option<Period> {
    let mut all = simd::available().into_iter().map(|set| grundy_heaps::conjecture(values, set.1));
    let first = all.next().unwrap();
    assert!(all.all(|other| other == first));
    first
}

/// Each period that holds at the end of `values`, with its least preperiod.
fn periods(values: &[u64]) -> impl Iterator<Item = Period> {
    (1..values.len()).filter_map(|p| {
        let saltus = values[values.len() - 1].checked_sub(values[values.len() - 1 - p])?;
        let exception = (0..values.len() - p).rfind(|&n| values[n] + saltus != values[n + p]);
        Some(period(exception.map_or(0, |n| n as u64 + 1), p as u64, saltus))
    })
}

fn plain_conjecture(values: &[u64]) -> Option<Period> {
    let heaps = values.len() as u64;
    let tail = |period: &Period| heaps - period.preperiod;
    periods(values).find(|p| heaps >= 16 && 2 * tail(p) >= heaps && tail(p) >= 3 * p.period)
}

/// The verdict from trying every period on the theorems.
fn plain_verdict(game: &HeapGame, play: Play, values: &[u64]) -> Verdict {
    let proof = |period| {
        let (theorem, heaps) = check_proof(game, play, values, period)?;
        Some(Verdict::Proved { period, theorem, heaps })
    };
    let unproved = || plain_conjecture(values).map_or(Verdict::Open, Verdict::Conjectured);
    periods(values).find_map(proof).unwrap_or_else(unproved)
}

/// Checks every limit up to `limits` against values that go on much further.
fn check_limits(game: &HeapGame, play: Play, limits: usize, values: &[u64]) {
    for limit in 0..=limits {
        let run = run(game, play, limit as u64);
        assert_eq!(run.verdict, plain_verdict(game, play, &values[..limit]), "{game} {limit}");
        let Verdict::Proved { period, heaps, .. } = run.verdict else { continue };
        assert!(follows(values, period), "{game} {play:?} {limit}");
        assert_eq!((heaps, run.values.len()), (limit as u64, limit), "{game} {limit}");
        assert_eq!(crate::run(game, play, 1 << 40).verdict, run.verdict, "{game}");
        return;
    }
}

#[test]
fn no_limit_gives_a_false_proof_for_a_code_of_three_digits() {
    for code in 0..0o2000 {
        let game = game(&format!("{}.{:03o}", code / 0o1000 * 4, code % 0o1000));
        check_limits(&game, Play::Normal, 130, &oracle::values(&game, Play::Normal, 600));
    }
}

#[test]
fn games_that_never_split() {
    for code in 0..256 {
        let digits: String = (0..4).map(|place| (code >> (2 * place) & 3).to_string()).collect();
        let barred = (0..9).filter(|bit| (code + 1) >> bit & 1 != 0).map(|bit| bit + 1).collect();
        for game in [game(&format!("0.{digits}")), HeapGame::AllBut(barred)] {
            for play in [Play::Normal, Play::Misere] {
                check_limits(&game, play, 150, &oracle::values(&game, play, 500));
            }
        }
    }
}

#[test]
fn hexadecimal_proofs_last() {
    let mut by_austin = 0;
    for code in (0..256).filter(|code| code & 0x88 != 0) {
        // The same moves below heap 2,500, but a repeating digit keeps every theorem away.
        let unprovable = game(&format!("0.{code:02x}{}(1)", "0".repeat(2500)));
        let values: Vec<u64> = run(&unprovable, Play::Normal, 2500).values.iter().collect();
        let game = game(&format!("0.{code:02x}"));
        let verdict = run(&game, Play::Normal, 2500).verdict;
        assert_eq!(verdict, plain_verdict(&game, Play::Normal, &values), "{game}");
        if let Verdict::Proved { period, theorem, heaps } = verdict {
            assert!(follows(&values, period), "{game}");
            assert_eq!(run(&game, Play::Normal, heaps).verdict, verdict, "{game}");
            assert_eq!(run(&game, Play::Normal, heaps - 1).verdict.proved(), None, "{game}");
            by_austin += usize::from(theorem == Theorem::Austin);
        }
    }
    assert_eq!(by_austin, 68);
}

#[test]
fn the_pattern_of_0_f6_breaks() {
    let game = game("0.f6");
    let early = run(&game, Play::Normal, 1929);
    assert_eq!(early.verdict, Verdict::Conjectured(period(604, 43, 32)));
    let late = run(&game, Play::Normal, 1930);
    assert_eq!((late.values.at(1929), late.verdict), (326, Verdict::Open));
}

#[test]
fn proofs_have_the_stated_lengths() {
    let proved = |period, theorem, heaps| Verdict::Proved { period, theorem, heaps };
    for (name, play, verdict) in [
        ("0.77", Play::Normal, proved(period(71, 12, 0), Theorem::GuySmith, 168)),
        ("0.4", Play::Normal, proved(period(54, 34, 0), Theorem::GuySmith, 177)),
        ("0.33", Play::Normal, proved(period(0, 3, 0), Theorem::GuySmith, 10)),
        ("0.33", Play::Misere, proved(period(0, 3, 0), Theorem::Subtraction, 6)),
        ("allbut:1", Play::Normal, proved(period(0, 2, 1), Theorem::AllBut, 5)),
        ("nim", Play::Normal, proved(period(0, 1, 1), Theorem::ClosedForm, 1)),
        ("nim", Play::Misere, proved(period(2, 1, 1), Theorem::ClosedForm, 3)),
        ("laskers-nim", Play::Normal, proved(period(1, 4, 4), Theorem::ClosedForm, 5)),
        ("4.(3)", Play::Normal, Verdict::Conjectured(period(1, 4, 4))),
        ("sub:powers(2)", Play::Normal, Verdict::Conjectured(period(0, 3, 0))),
        ("grundys-game", Play::Normal, Verdict::Open),
    ] {
        assert_eq!(run(&game(name), play, 1000).verdict, verdict, "{name} {play:?}");
    }
}

#[test]
fn a_wrong_period_has_no_proof() {
    let kayles = game("kayles");
    let values = oracle::values(&kayles, Play::Normal, 400);
    let proof = |period| check_proof(&kayles, Play::Normal, &values, period);
    assert_eq!(proof(period(71, 24, 0)), Some((Theorem::GuySmith, 192)));
    for wrong in [(70, 12, 0), (71, 6, 0), (71, 12, 1), (71, 0, 0), (u64::MAX, 12, 0), (300, 12, 0)]
    {
        assert_eq!(proof(period(wrong.0, wrong.1, wrong.2)), None);
    }
}

#[test]
fn conjectures_follow_the_rule() {
    let mut rng = Rng::with_seed(5);
    for round in 0..3000 {
        let (length, saltus) =
            (rng.usize(1..=[3, 12, 200][round % 3]), rng.u32(..3) * rng.u32(..2));
        let cycle: Vec<u32> = (0..length).map(|_| rng.u32(..2) * 250).collect();
        let heaps = rng.usize(..1500);
        let mut values: Vec<u32> =
            (0..heaps).map(|n| cycle[n % length] + saltus * (n / length) as u32).collect();
        // Exceptions, sometimes in a pattern of their own.
        let (first, gap) = (rng.usize(..200), rng.usize(1..600));
        values.iter_mut().take(rng.usize(..2000)).skip(first).step_by(gap).for_each(|v| *v += 1);
        let wide: Vec<u64> = values.iter().map(|&value| value.into()).collect();
        assert_eq!(conjecture(&Values::from_iter(values)), plain_conjecture(&wide), "{round}");
    }
    assert_eq!(conjecture(&(0..100).rev().collect()), None);
    assert_eq!(conjecture(&(0..100).map(|n| n * 16 % 256).collect()), Some(period(0, 16, 0)));
}

#[test]
fn outcomes_have_their_own_least_period() {
    let names = (0..0o1000).map(|code| format!("0.{code:03o}"));
    for name in names.chain(["nim", "allbut:2,3,7", "0.28", "0.00030300003003"].map(Into::into)) {
        let game = game(&name);
        let run = run(&game, Play::Normal, 700);
        let verdict = outcome_verdict(&run);
        assert_eq!(verdict.proved().is_some(), run.verdict.proved().is_some(), "{name}");
        let sequence =
            grundy_core::sequence::Sequence { period: run.verdict.proved(), values: run.values };
        let wins = (0..3000).map_while(|heap| sequence.get(heap)).map(|value| value.min(1));
        assert_eq!(verdict.period(), plain_conjecture(&wins.collect::<Vec<_>>()), "{name}");
    }
}
