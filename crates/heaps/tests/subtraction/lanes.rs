use grundy_core::Control;
use grundy_core::family::SmallSet;
use grundy_core::sequence::Play;
use grundy_heaps::subtraction::lanes::{Settled, SmallSets, settle, sift};

use crate::{KINDS, modes, plain_period, plain_values, random_set};

fn check(sets: &[SmallSet]) {
    for kind in KINDS {
        let expected = sets.iter().map(|set| {
            let moves: Vec<u32> = set.moves().collect();
            let (values, period) = [300, 2100, 17_000].into_iter().find_map(|heaps| {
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

/// The heaps of a set's proof, if that is at most `most`.
fn proof(set: SmallSet, kind: (Play, bool), most: u64) -> Option<u64> {
    let moves: Vec<u32> = set.moves().collect();
    let period = [200, most as usize].into_iter().find_map(|heaps| {
        plain_period(&plain_values(&moves, kind, heaps), set.largest() as usize)
    })?;
    Some(period.preperiod + period.period + u64::from(set.largest())).filter(|&heaps| heaps <= most)
}

#[test]
fn only_sets_with_a_short_proof_are_sifted_out() {
    let mut rng = fastrand::Rng::with_seed(6);
    // The last two have values above 15, and windows that fill a word.
    let grounds = [(1 << 24) - 1, 0x7_7777_7776, (1 << 40) - 1, u64::MAX].map(SmallSet);
    for (ground, kind) in grounds.into_iter().flat_map(|ground| KINDS.map(|kind| (ground, kind))) {
        let moves = ground.0.count_ones().min(60);
        let first = rng.u64(1 << (moves - 1)..(1 << moves) - 600);
        let ranks = first..first + if moves < 40 { 600 } else { 100 };
        let sets = Vec::from_iter(ranks.clone().map(|rank| ground.subset(rank)));
        // The bar depends on the size.
        let low = u64::from(ground.largest()) * rng.u64(4..14);
        let bar = |least: SmallSet, _| low + 20 * u64::from(least.0.count_ones() / 2);
        let proofs = Vec::from_iter(sets.iter().map(|&set| proof(set, kind, bar(set, set))));
        for mode in modes(kind) {
            let unlisted = SmallSets::Subsets { ground, ranks: ranks.clone() };
            for (given, first) in [(unlisted, first), (SmallSets::Listed(&sets), 0)] {
                let kept = sift(&given, mode, &bar, &Control::new()).unwrap();
                assert_eq!(kept.end, first + sets.len() as u64);
                assert!(kept.places.is_sorted_by(|a, b| a < b));
                assert!(kept.places.iter().all(|place| (first..kept.end).contains(place)));
                for ((place, set), proof) in (first..).zip(&sets).zip(&proofs) {
                    match (kept.places.binary_search(&place), proof) {
                        (Ok(_), Some(heaps)) => assert!(*heaps > 2 * u64::from(set.largest())),
                        (Err(_), None) => panic!("{set:?} {mode:?} was dropped"),
                        _ => {}
                    }
                }
            }
        }
    }
}

#[test]
fn sifting_stops_once_it_has_kept_many() {
    let sets = SmallSets::Subsets { ground: SmallSet((1 << 30) - 1), ranks: 5..1 << 30 };
    for mode in modes(KINDS[0]) {
        let kept = sift(&sets, mode, &|_, _| 0, &Control::new()).unwrap();
        assert!(kept.end < 1 << 16);
        assert_eq!(kept.places, Vec::from_iter(5..kept.end));
    }
}
