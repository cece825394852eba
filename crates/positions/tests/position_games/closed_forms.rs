//! Each game's strategy against plain search, and its two statements of the rules against each other.

use grundy_core::game::{Completion, Game, MAX_HEAP, Need, Question};
use grundy_core::sequence::Play;
use grundy_positions::answer::solve;
use grundy_positions::catalogue::game;
use grundy_positions::position::{Part, SumPosition};
use grundy_positions::solver::Solver;

use crate::plain::*;

fn small_positions(game: &Game, length: usize, max: i128) -> Vec<Vec<i128>> {
    let min = if game.shape().least < 0 { -max } else { 0 };
    (1..=length).flat_map(|length| positions(game, length, min, max)).collect()
}

#[test]
fn every_small_position_agrees_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, length, max) in GAMES {
        let game = game(name).unwrap();
        for play in PLAYS {
            let mut plain = Plain::new(std::slice::from_ref(&game), play);
            for mut heaps in small_positions(&game, length, max) {
                if game.shape().is_unordered() {
                    random.shuffle(&mut heaps);
                }
                let position = single(&game, &heaps);
                plain.confirm(&solve(&position, play, (1000, true), true, allowance()).unwrap());
                let solver = Solver::new(&position, play, Need::Value, allowance()).unwrap();
                let value = plain.value(&[normal(&game, &heaps)]);
                assert_eq!(solver.value(&position).unwrap(), value.into(), "{position} {play:?}");
            }
        }
    }
}

/// A Nim heap beside a game asks it for a move to each value, higher ones too.
#[test]
fn sums_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(2);
    for (name, length, max) in GAMES {
        let games = [name, "nim"].map(|name| game(name).unwrap());
        let all = small_positions(&games[0], length, max.min(9));
        for play in PLAYS {
            let mut plain = Plain::new(&games, play);
            for _ in 0..60 {
                let heaps = [random.choice(&all).unwrap().clone(), vec![random.i128(0..8)]];
                let parts = games.iter().zip(heaps).map(|(g, h)| Part::new(g.clone(), h).unwrap());
                let position = SumPosition { parts: parts.collect() };
                plain.confirm(&solve(&position, play, (1000, true), true, allowance()).unwrap());
            }
        }
    }
}

#[test]
fn a_move_is_allowed_just_if_it_is_an_option() {
    for (name, length, max) in GAMES {
        let game = game(name).unwrap();
        let (length, max) = (length.min(3), max.min(6));
        let most_parts = game.shape().coordinates.unwrap_or(length + 1);
        let all = small_positions(&game, most_parts, max);
        for from in all.iter().filter(|from| from.len() <= length) {
            let options = options(&game, from);
            assert!(options.iter().all(|to| game.allows(from, to).unwrap()), "{name} {from:?}");
            // An emptied heap may be written as 0 or left out.
            let bare = |list: &[i128]| -> Vec<i128> {
                list.iter().copied().filter(|&heap| !(heap == 0 && game.is_idle(0))).collect()
            };
            for to in all.iter().filter(|to| game.allows(from, to).unwrap()) {
                assert!(options.iter().any(|o| bare(o) == bare(to)), "{name} {from:?} {to:?}");
            }
        }
    }
}

#[test]
fn huge_winning_moves_are_legal_and_win() {
    let mut random = fastrand::Rng::with_seed(3);
    let names = "nim nimble kayles sub:2,5,7 halve-and-flip negabinary-nim wythoff wythoff:3 \
                 wythoff:4294967295 euclid fibonacci-nim moore:3 staircase silver-dollar welter";
    for game in names.split_whitespace().map(|name| game(name).unwrap()) {
        let allowance = grundy_core::game::Allowance { budget: 0, ..allowance() };
        for _ in 0..30 {
            let shape = game.shape();
            let length = shape.coordinates.unwrap_or(random.usize(1..7));
            let least = shape.least.max(-MAX_HEAP);
            let heaps: Vec<i128> = (0..length).map(|_| random.i128(least..=MAX_HEAP)).collect();
            let position = single(&game, &heaps);
            let solver = Solver::new(&position, Play::Normal, Need::Outcome, allowance).unwrap();
            let answer = solve(&position, Play::Normal, (5, true), true, allowance).unwrap();
            assert_eq!(answer.is_won(), !answer.moves.is_empty(), "{answer}");
            for after in answer.moves.iter().map(|step| position.after(step)) {
                assert!(
                    game.allows(&normal(&game, &heaps), &normal(&game, &after.parts[0].heaps))
                        .unwrap()
                );
                assert_eq!(solver.value(&after).unwrap(), 0, "{answer}");
            }
        }
    }
}

#[test]
fn the_perfect_player_never_loses_a_won_game() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, length, max) in GAMES {
        let game = game(name).unwrap();
        let all = small_positions(&game, length, max);
        for play in PLAYS.repeat(10) {
            let mut position = single(&game, random.choice(&all).unwrap());
            let mut perfect =
                solve(&position, play, (0, true), false, allowance()).unwrap().is_won();
            let solver = Solver::new(&position, play, Need::Outcome, allowance()).unwrap();
            while solver.first_move(&position, &[]).unwrap().is_some() {
                let step = match perfect {
                    true => solver.winning_move(&position).unwrap().unwrap(),
                    false => random.choice(position.options(1000).unwrap().0).unwrap(),
                };
                // A move can be typed back as it is printed, or as the position after it.
                let after = position.after(&step);
                let typed = if random.bool() {
                    position.phrase(&step)
                } else {
                    format!("{:?}", after.parts[0].heaps)
                };
                let read = position.read_move(&typed, &solver);
                position.parts[0].heaps =
                    read.unwrap_or_else(|error| panic!("{name}: {typed}: {error}")).1;
                let [made, meant] = [&position, &after].map(|p| normal(&game, &p.parts[0].heaps));
                assert_eq!(made, meant, "{name}: {typed}");
                perfect = !perfect;
            }
            assert_eq!(perfect, play == Play::Misere, "{name}");
        }
    }
}

#[test]
fn chomp_values_past_a_byte_of_squares() {
    let chomp = game("chomp").unwrap();
    let answer =
        solve(&single(&chomp, &[300, 1, 1]), Play::Normal, (100, true), false, allowance())
            .unwrap();
    // An L is two Nim heaps.
    assert_eq!((answer.grundy, moves(&answer)), (Some(299 ^ 2), vec![vec![3, 1, 1]]));
}

/// Bars with long rows are solved by their last rows. The table of values takes every move.
#[test]
fn chomp_with_long_rows_agrees_with_its_values() {
    let (chomp, mut random) = (game("chomp").unwrap(), fastrand::Rng::with_seed(3));
    let mut reaches = vec![vec![200, 200], vec![140, 135, 130, 0], vec![90, 90, 90]];
    reaches.push(vec![random.i128(72..80), 72, 70, 66]);
    for (reach, play) in reaches.iter().zip(PLAYS.into_iter().cycle()) {
        let solved = |need| {
            Some(
                grundy_positions::solver::strategy(
                    &chomp,
                    Question { reach, play, need },
                    allowance(),
                )
                .unwrap(),
            )
        };
        let (outcomes, values) = (solved(Need::Outcome).unwrap(), solved(Need::Value).unwrap());
        let rows = reach.iter().filter(|&&row| row > 0).count();
        assert_ne!(outcomes.completion(&reach[..rows - 1]), Completion::Unknown);
        for _ in 0..5_000 {
            let mut bar = vec![random.i128(1..=reach[0])];
            (1..rows).for_each(|row| bar.push(random.i128(0..=reach[row].min(bar[row - 1]))));
            for last in 0..=reach[rows - 1].min(bar[rows - 2]) {
                bar[rows - 1] = last;
                let is_p = values.value(&bar).unwrap() == 0;
                assert_eq!(outcomes.value(&bar).unwrap() == 0, is_p, "{bar:?} in {play:?}");
            }
        }
    }
}

#[test]
fn chomp_with_long_rows_is_the_same_on_any_number_of_threads() {
    let (chomp, mut random) = (game("chomp").unwrap(), fastrand::Rng::with_seed(4));
    let reaches = [vec![190, 150, 140, 130], vec![170; 4], vec![95, 90, 90, 90, 88]];
    for (reach, play) in reaches.iter().zip(PLAYS.into_iter().cycle()) {
        let [one, many] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let question = Question { reach, play, need: Need::Outcome };
            let solved = || grundy_positions::solver::strategy(&chomp, question, allowance());
            pool.install(solved).unwrap()
        });
        for _ in 0..50_000 {
            let mut stem = vec![random.i128(1..=reach[0])];
            (1..reach.len() - 1)
                .for_each(|row| stem.push(random.i128(0..=reach[row].min(stem[row - 1]))));
            assert_ne!(one.completion(&stem), Completion::Unknown);
            assert_eq!(one.completion(&stem), many.completion(&stem), "{stem:?} in {play:?}");
        }
    }
}
