use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use grundy_core::Control;
use grundy_prove::StepMeter;
use grundy_prove::automaton::Automaton;
use grundy_prove::logic::Logic;

use crate::{TRACKS, cube, numerations, seeds, translated};

const SIDE: i128 = 9;

/// Random points of the cube, and their automaton.
fn points(rng: &mut Rng, logic: &Logic) -> (BTreeSet<[i128; 3]>, Automaton) {
    let (sides, count) = ([(); 3].map(|()| rng.i128(1..=SIDE)), rng.usize(..25));
    let all: BTreeSet<_> = (0..count).map(|_| sides.map(|side| rng.i128(0..side))).collect();
    let set = logic.any(all.iter().map(|point| logic.point(&TRACKS, point))).unwrap();
    (all, logic.valid(set, &TRACKS).unwrap())
}

fn each_case(count: u64, check: impl Fn(&mut Rng, &Logic)) {
    for numeration in numerations() {
        for mut rng in seeds(count) {
            check(&mut rng, &Logic::new(&numeration, &StepMeter::new(100_000, &Control::new())));
        }
    }
}

#[test]
fn products_are_the_operations_on_sets() {
    each_case(8, |rng, logic| {
        let [(a, one), (b, other), (c, third)] = [(); 3].map(|()| points(rng, logic));
        let results = [
            logic.and(&one, &other),
            logic.or(&one, &other),
            logic.differ(&one, &other),
            logic.and_not(&one, &other),
            logic.not(&one),
        ]
        .map(Result::unwrap);
        for point in cube(SIDE + 2) {
            let (a, b) = (a.contains(&point), b.contains(&point));
            assert_eq!(
                results.each_ref().map(|set| set.holds(&point, &logic.numeration)),
                [a && b, a || b, a != b, a && !b, !a]
            );
        }
        assert_eq!(one.meets(&other, logic.meter).unwrap(), !a.is_disjoint(&b));
        let outside = logic.not(&third).unwrap();
        assert_eq!(
            Automaton::all_meet([&one, &other, &outside], logic.meter).unwrap(),
            !(&a & &b).is_subset(&c)
        );
        // One set has one least automaton, by whatever way it is made.
        let again = logic.differ(&results[2], &other).unwrap();
        assert!(again.states() == one.states() && again.listed(1 << 20) == one.listed(1 << 20));
    });
}

#[test]
fn a_projection_finds_witnesses_of_any_length() {
    each_case(8, |rng, logic| {
        let ((all, set), hidden) = (points(rng, logic), rng.usize(1..7));
        let is_hidden = |place: usize| hidden >> place & 1 == 1;
        let kept = |point: &[i128; 3]| {
            Vec::from_iter((0..3).filter(|&place| !is_hidden(place)).map(|place| point[place]))
        };
        let (expected, by_track) =
            (BTreeSet::from_iter(all.iter().map(kept)), |track: u32| is_hidden(track as usize / 8));
        for projected in
            [logic.exists(&set, by_track).unwrap(), set.projected(&by_track, logic.meter).unwrap()]
        {
            assert!(projected.is_padded());
            for point in cube(SIDE + 1).map(|point| kept(&point)) {
                assert_eq!(projected.holds(&point, &logic.numeration), expected.contains(&point));
            }
        }
    });
}

#[test]
fn words_are_read_out_exactly() {
    each_case(8, |rng, logic| {
        let ((all, set), numeration) = (points(rng, logic), &logic.numeration);
        for (place, &track) in TRACKS.iter().enumerate() {
            assert_eq!(
                set.least(track).and_then(|digits| numeration.number(&digits)),
                all.iter().map(|point| point[place]).min()
            );
        }
        let (most, given) = ([(); 3].map(|()| rng.i128(0..30)), rng.bool().then(|| rng.i128(0..3)));
        let within = all
            .iter()
            .filter(|point| point.iter().zip(most).all(|(&own, most)| own <= most))
            .count();
        assert_eq!(set.count(&most, numeration, logic.meter).unwrap(), within.into());
        let outside = most.iter().map(|&most| most as usize + 1).product::<usize>() - within;
        assert_eq!(
            logic.not(&set).unwrap().count(&most, numeration, logic.meter).unwrap(),
            outside.into()
        );
        let mut members = Vec::new();
        let _ = set.each_member(
            &|track| given.filter(|_| track == TRACKS[1]),
            9,
            numeration,
            &mut |numbers| {
                members.push(<[i128; 3]>::try_from(numbers).unwrap());
                ControlFlow::<()>::Continue(())
            },
        );
        members.sort_unstable();
        assert!(
            members
                .iter()
                .eq(all.iter().filter(|point| given.is_none_or(|given| point[1] == given)))
        );
    });
}

#[test]
fn a_function_is_completed_at_any_size() {
    each_case(1, |rng, logic| {
        let (_, set) = translated("z == x + 2*y + 1000", logic).unwrap();
        for [x, y] in [[0, 0], [5, 3], [rng.i128(0..1 << 100), rng.i128(0..1 << 100)]] {
            assert_eq!(set.completion(&[x, y], &logic.numeration), Some(x + 2 * y + 1000));
        }
    });
}

#[test]
fn projections_cover_a_set_just_if_they_hold_all_its_points() {
    let answers = std::cell::RefCell::new([0; 2]);
    each_case(12, |rng, logic| {
        let [(a, one), (b, other), (_, third)] = [(); 3].map(|()| points(rng, logic));
        let seen: BTreeSet<_> = a.iter().chain(&b).map(|point| [point[0], point[2]]).collect();
        let mut wanted: Vec<_> = seen.iter().copied().filter(|_| rng.bool()).collect();
        wanted.extend(rng.bool().then(|| [rng.i128(0..SIDE), rng.i128(0..SIDE)]));
        let kept = [TRACKS[0], TRACKS[2]];
        let set = logic
            .valid(logic.any(wanted.iter().map(|pair| logic.point(&kept, pair))).unwrap(), &kept)
            .unwrap();
        let is_covered = set.is_covered(&[one, other], logic.meter).unwrap();
        assert_eq!(is_covered, wanted.iter().all(|pair| seen.contains(pair)));
        answers.borrow_mut()[usize::from(is_covered)] += 1;
        // An endless set, whose witnesses are longer than its own numbers.
        let (_, endless) =
            translated(&format!("y > x + 30 and y > z and x != {}", rng.u8(..40)), logic).unwrap();
        let (all, endless) = (logic.valid(logic.truth(true), &kept).unwrap(), [endless, third]);
        let projected = logic
            .any(endless.iter().map(|own| logic.exists(own, |track| track == TRACKS[1])))
            .unwrap();
        assert!(projected.is_covered(&endless, logic.meter).unwrap());
        assert_eq!(
            all.is_covered(&endless, logic.meter).unwrap(),
            logic.not(&projected).unwrap().is_empty()
        );
    });
    assert!(answers.borrow().iter().all(|&count| count > 20), "{answers:?}");
}
