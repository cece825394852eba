use grundy_heaps::subtraction::sums::Sums;

use crate::{KINDS, modes, plain_period, plain_values};

#[test]
fn guessed_periods_equal_the_oracle() {
    let (mut rng, mut sums) = (fastrand::Rng::with_seed(8), Sums::default());
    let mut guessed = 0;
    for _ in 0..200 {
        let (most, unit) = ([8, 40, 150][rng.usize(0..3)], [1, 1, 1, 3][rng.usize(0..4)]);
        let mut moves = Vec::from_iter((0..rng.u32(2..=3)).map(|_| unit * rng.u32(1..=most)));
        moves.sort_unstable();
        moves.dedup();
        let reach = moves[moves.len() - 1] as usize;
        for kind @ (play, outcomes) in KINDS {
            let mut found = modes(kind).map(|mode| sums.settle(&moves, mode, u64::MAX));
            let first = found.next().unwrap();
            assert!(found.all(|other| other == first), "{moves:?} {kind:?}");
            let Some(found) = first else {
                assert!(moves.len() == 1 || moves[0] + moves[1] == reach as u32, "{moves:?}");
                continue;
            };
            let heaps = (found.values.0 + found.values.1) as usize + reach;
            let plain = |kind| {
                let period = plain_period(&plain_values(&moves, kind, heaps), reach).unwrap();
                (period.preperiod, period.period)
            };
            assert_eq!(found.values, plain(kind), "{moves:?} {kind:?}");
            assert_eq!(found.outcomes, plain((play, true)), "{moves:?} {kind:?}");
            let largest = plain_values(&moves, kind, heaps).into_iter().max().unwrap();
            assert!(outcomes || found.largest == u64::from(largest), "{moves:?} {kind:?}");
            let mode = modes(kind).next().unwrap();
            assert_eq!(sums.settle(&moves, mode, heaps as u64 - 1), None, "{moves:?} {kind:?}");
            guessed += 1;
        }
    }
    assert!(guessed > 600);
}
