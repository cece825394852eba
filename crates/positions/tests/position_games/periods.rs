//! Moves found through a period, against a walk over all options. The shortcut reads nothing but
//! the sequence, so random sequences try far more shapes than real games would.

use grundy_core::game::{Game, Strategy, enough, stopped};
use grundy_core::period::Period;
use grundy_core::sequence::{Play, Sequence};
use grundy_positions::catalogue::game;
use grundy_positions::games::splits::HeapValues;

use crate::plain::*;

fn random_sequence(random: &mut fastrand::Rng, saltus: u64) -> Sequence {
    let (preperiod, period) = (random.u64(1..5), random.u64(1..6));
    let bound = if saltus == 0 { 6 } else { 2 * saltus as u32 };
    let values = (0..preperiod + period).map(|n| if n == 0 { 0 } else { random.u32(..bound) });
    Sequence { values: values.collect(), period: Some(Period { preperiod, period, saltus }) }
}

fn strategy(game: &Game, sequence: &Sequence, largest: i128) -> HeapValues {
    let (game, control) = (game.heap_game().unwrap().clone(), allowance().control.clone());
    HeapValues::new(game, Play::Normal, sequence.clone(), largest as u64, control)
}

const NAMES: [&str; 7] = ["0.77", "4.04", "0.f6", "0.08", "8.9", "allbut:2,5", "laskers-nim"];

#[test]
fn options_of_each_value_are_all_found_once() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..700 {
        let game = game(NAMES[round % NAMES.len()]).unwrap();
        let sequence = random_sequence(&mut random, [0, 0, 1, 2, 4, 3][round % 6]);
        let heap = [random.i128(60..200)];
        let strategy = strategy(&game, &sequence, heap[0]);
        let value = |option: &Vec<i128>| strategy.value(option).unwrap();
        let all: Vec<_> = options(&game, &heap).into_iter().map(|o| (value(&o), o)).collect();
        let some: Vec<u128> = (0..4).map(|_| random.choice(&all).unwrap().0).collect();
        for target in (0..8).chain(some) {
            let mut found = Vec::new();
            stopped(game.moves_to(&strategy, &heap, target, &mut |_, with| {
                found.push(with.to_vec());
                Ok(())
            }))
            .unwrap();
            found.sort();
            let wanted = all.iter().filter(|(value, _)| *value == target).map(|(_, o)| o.clone());
            assert_eq!(found, wanted.collect::<Vec<_>>(), "{game} {heap:?} {target} {sequence:?}");
        }
    }
}

#[test]
fn a_huge_heap_is_not_walked() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut seen = 0;
    for round in 0..700 {
        let saltus = [1, 2, 4, 16, 0][round % 5];
        // The games that take any number always have a saltus.
        let game = game(NAMES[round % if saltus == 0 { 4 } else { 7 }]).unwrap();
        let sequence = random_sequence(&mut random, saltus);
        let heap = [random.i128(1 << 60..1 << 64)];
        let strategy = strategy(&game, &sequence, heap[0]);
        let target = if random.bool() { random.u128(..8) } else { random.u128(..1 << 58) };
        let most = seen + 100;
        stopped(game.moves_to(&strategy, &heap, target, &mut |_, with| {
            assert!(
                game.allows(&heap, with) == Some(true) && strategy.value(with).unwrap() == target
            );
            seen += 1;
            if seen == most { enough() } else { Ok(()) }
        }))
        .unwrap();
    }
    assert!(seen > 10_000);
}
