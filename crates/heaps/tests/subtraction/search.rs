use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::sequence::Play;
use grundy_core::simd::Level;
use grundy_core::{Control, Error};
use grundy_heaps::subtraction::Mode;
use grundy_heaps::subtraction::search::{Found, PeriodSearch, SearchState};

use crate::{KINDS, modes, plain_period, plain_values, random_set};

/// Runs a search that is stopped and resumed at random.
fn interrupted(search: &PeriodSearch, rng: &mut fastrand::Rng) -> (Found, Option<SearchState>) {
    let mut saved = None;
    loop {
        let attempt = search.resume(saved.clone(), &mut |state, _| {
            saved = Some(state());
            if rng.u32(0..3) == 0 { Err(Error::input("stopped")) } else { Ok(()) }
        });
        if let Ok(found) = attempt {
            return (found, saved);
        }
    }
}

#[test]
fn a_period_is_proved_exactly_when_its_shortest_proof_fits() {
    let (mut rng, control) = (fastrand::Rng::with_seed(3), Control::new());
    let mut proofs = 0;
    for _ in 0..150 {
        let most = [4, 15, 40, 130][rng.usize(0..4)];
        let moves = random_set(&mut rng, 1, most);
        let (kind, reach) = (KINDS[rng.usize(0..4)], moves[moves.len() - 1] as usize);
        let values = plain_values(&moves, kind, 6000);
        let period = plain_period(&values, reach);
        let heaps = period.map_or(6001, |p| p.preperiod + p.period + reach as u64);
        proofs += usize::from(period.is_some());
        for mode in modes(kind) {
            let mut saved = None;
            for limit in [1, rng.u64(1..heaps), heaps - 1, heaps.min(6000), 6000] {
                let verdict = match period.filter(|_| heaps <= limit) {
                    Some(period) => {
                        Verdict::Proved { period, theorem: Theorem::Subtraction, heaps }
                    }
                    None => Verdict::Open,
                };
                let read = &values[..limit as usize];
                let value = read.iter().max().unwrap();
                let largest =
                    ((*value).into(), read.iter().position(|v| v == value).unwrap() as u64);
                let search = PeriodSearch { moves: &moves, mode, limit, control: &control };
                let expected = Found { verdict, largest };
                assert_eq!(search.run().unwrap(), expected, "{moves:?} {mode:?} {limit}");
                if !mode.outcomes {
                    let outcomes = PeriodSearch { mode: Mode { outcomes: true, ..mode }, ..search };
                    let alone =
                        verdict.period().map_or(Verdict::Open, |_| outcomes.run().unwrap().verdict);
                    assert_eq!(search.run_both().unwrap(), (expected, alone), "{moves:?} {mode:?}");
                }
                // A state from another limit leads to the same answer.
                let extended = search.resume(saved.take(), &mut |_, _| Ok(())).unwrap();
                assert_eq!(extended, expected, "{moves:?} {mode:?} {limit}");
                let (found, state) = interrupted(&search, &mut rng);
                assert_eq!(found, expected, "{moves:?} {mode:?} {limit}");
                saved = state;
            }
        }
    }
    assert!(proofs > 100);
}

fn period(moves: &[u32], outcomes: bool) -> Period {
    let mode = Mode { play: Play::Normal, outcomes, level: Level::new() };
    let search = PeriodSearch { moves, mode, limit: 1_000_000_000, control: &Control::new() };
    search.run().unwrap().verdict.proved().unwrap()
}

#[test]
fn large_moves_and_large_sets_have_their_known_periods() {
    let from_zero = |period| Period { preperiod: 0, period, saltus: 0 };
    assert_eq!(period(&[1_000_000], false), from_zero(2_000_000));
    assert_eq!(period(&[1, 1_000_000], false), from_zero(1_000_001));
    assert_eq!(period(&Vec::from_iter(1..=300_000), false), from_zero(300_001));
    assert_eq!(period(&Vec::from_iter(1..=300_000), true), from_zero(300_001));
    assert_eq!(period(&Vec::from_iter(700..=5000), false), from_zero(5700));
    assert_eq!(period(&Vec::from_iter((1..6000).step_by(2)), false), from_zero(2));
}

#[test]
fn a_limit_below_the_largest_move_leaves_the_game_open() {
    for (largest, limit) in
        [(200, 1), (70_000, 65_536), (3_000_000, 2_500_000), (3_000_000, 3_000_000)]
    {
        // On a new thread, which has no buffer from an earlier stream.
        let search = move || {
            let mode = Mode { play: Play::Normal, outcomes: false, level: Level::new() };
            PeriodSearch { moves: &[1, largest], mode, limit, control: &Control::new() }
                .run()
                .unwrap()
        };
        let largest = if limit == 1 { (0, 0) } else { (1, 1) };
        assert_eq!(
            std::thread::spawn(search).join().unwrap(),
            Found { verdict: Verdict::Open, largest }
        );
    }
}

#[test]
fn a_long_preperiod_is_found_in_bounded_memory() {
    // Multiplying every move by k repeats each value k times.
    let (small, k) = ([1, 4, 10], 300_000);
    let Period { preperiod, period: p, .. } = period(&small, false);
    let scaled = period(&small.map(|take| take * k), false);
    assert_eq!((scaled.preperiod, scaled.period), (preperiod * u64::from(k), p * u64::from(k)));
}
