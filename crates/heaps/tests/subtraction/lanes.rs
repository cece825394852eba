use grundy_core::family::SmallSet;
use grundy_heaps::subtraction::lanes::{Settled, settle};

use crate::{KINDS, modes, plain_period, plain_values, random_set};

fn check(sets: &[SmallSet]) {
    for kind in KINDS {
        let expected = sets.iter().map(|set| {
            let moves: Vec<u32> = set.moves().collect();
            let (values, period) = [300, 2100].into_iter().find_map(|heaps| {
                let values = plain_values(&moves, kind, heaps);
                plain_period(&values, set.largest() as usize).map(|period| (values, period))
            })?;
            let largest = values.into_iter().max()? as u16;
            Some(Settled {
                preperiod: period.preperiod as u16,
                period: period.period as u16,
                largest,
            })
        });
        let expected: Vec<Option<Settled>> = expected.collect();
        for mode in modes(kind) {
            for ((set, mut found), expected) in sets.iter().zip(settle(sets, mode)).zip(&expected) {
                let moves: Vec<u32> = set.moves().collect();
                if found.period == 0 {
                    let is_hard = |e: Settled| e.preperiod + e.period > 1900 || e.largest > 31;
                    assert!(expected.is_none_or(is_hard), "{moves:?} {mode:?} was left");
                    continue;
                }
                if mode.outcomes {
                    found.largest = 1;
                }
                assert_eq!(Some(found), *expected, "{moves:?} {mode:?}");
            }
        }
    }
}

#[test]
fn neighbouring_sets_equal_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(4);
    check(&Vec::from_iter((1..1 << 9).map(SmallSet)));
    for bits in [16, 24, 24, 32, 64] {
        // Dense sets outgrow two planes.
        let first = (rng.u64(..) | if rng.bool() { rng.u64(..) } else { 0 }) >> (64 - bits) & !0xff;
        check(&Vec::from_iter((first + 1..first + 100).map(SmallSet)));
    }
}

#[test]
fn unrelated_sets_equal_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(5);
    for count in [1, 17, 65, 300] {
        let mut set = |_| {
            let most = [5, 24, 40, 64][rng.usize(0..4)];
            SmallSet(random_set(&mut rng, 1, most).iter().map(|take| 1 << (take - 1)).sum())
        };
        check(&Vec::from_iter((0..count).map(&mut set)));
    }
    check(&Vec::from_iter((0..64).map(|shift| SmallSet(u64::MAX >> shift))));
}
