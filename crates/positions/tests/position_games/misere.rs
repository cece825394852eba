//! Misère sums by tameness and by quotients.

use grundy_core::game::Allowance;
use grundy_core::sequence::Play::Misere;
use grundy_core::{Cause, Game};
use grundy_positions::answer;
use grundy_positions::catalogue::game;
use grundy_positions::table::Bounds;

use crate::plain::{Plain, allowance, moves, position, single, solve};

#[test]
fn huge_heaps_are_answered() {
    assert!(!solve("sub:1..4 10^18 131 76 6", Misere).is_won());
    let kayles = solve("kayles 10^18", Misere);
    assert!(kayles.is_won() && kayles.explanation.as_ref().unwrap().contains("P-portion"));
    let game = game("kayles").unwrap();
    for heaps in &moves(&kayles)[..3] {
        assert!(
            !answer::solve(&single(&game, heaps), Misere, (1, true), false, allowance())
                .unwrap()
                .is_won()
        );
    }
    let mixed = solve("sub:1..4 10^18+2 + nim 3 + 0.52 10^18+1", Misere);
    assert!(mixed.explanation.unwrap().contains("Misère Nim's rule"));
}

#[test]
fn sums_of_tame_games_equal_the_search() {
    let names = ["0.52", "sub:2,3", "nim", "4.3", "kayles", "allbut:2", "halve-and-flip"];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..80 {
        let part = |_| format!("{} {}", random.choice(names).unwrap(), random.u8(0..8));
        let answer = solve(&Vec::from_iter((0..3).map(part)).join(" + "), Misere);
        let games: Vec<Game> = answer.position.parts.iter().map(|part| part.game.clone()).collect();
        Plain::new(&games, Misere).confirm(&answer);
    }
}

#[test]
fn a_period_skips_no_winning_move() {
    for name in ["0.75", "0.34", "0.52", "0.123", "0.9", "4.3"] {
        let game = game(name).unwrap();
        let ask = |heaps: &[i128], most| {
            answer::solve(&single(&game, heaps), Misere, (most, true), false, allowance()).unwrap()
        };
        for heaps in [[60, 5], [61, 8], [62, 3]] {
            let mut winning = Vec::new();
            let each = game.options(&heaps, &mut |at, with| {
                let option = grundy_core::game::edited(&heaps, at, with);
                winning.extend((!ask(&option, 0).is_won()).then_some(option));
                Ok(())
            });
            each.unwrap();
            assert_eq!(moves(&ask(&heaps, 10_000)), winning, "{name} {heaps:?}");
        }
    }
}

#[test]
fn a_hopeless_search_is_refused() {
    let allowance = Allowance { budget: 100_000, ..allowance() };
    let error =
        answer::solve(&position("0.07 1000"), Misere, (1, true), false, allowance).unwrap_err();
    assert_eq!(error.cause(), Some(Cause::Budget));
    assert!(error.to_string().contains("ends at heap 33"), "{error}");
}

#[test]
fn a_hopeless_sum_of_different_games_is_refused() {
    let allowance = Allowance { budget: 100_000, ..allowance() };
    for sum in ["kayles 1000 + nim 3", "0.123 10^18 + wythoff 1 2"] {
        let error = answer::solve(&position(sum), Misere, (1, true), false, allowance).unwrap_err();
        assert!(error.to_string().contains("play reaches 10^"), "{error}");
    }
}

#[test]
fn a_game_plus_itself_is_one_position() {
    let outcome = |text| solve(text, Misere).is_won();
    assert_eq!(outcome("kayles 10^18 + kayles 5 9"), outcome("kayles 10^18 5 9"));
    for text in ["kayles 5 2 + kayles 5", "kayles 6 + kayles 6 1 + kayles 7", "0.123 8 + 0.123 9 8"]
    {
        let answer = solve(text, Misere);
        let games: Vec<Game> = answer.position.parts.iter().map(|part| part.game.clone()).collect();
        Plain::new(&games, Misere).confirm(&answer);
    }
}

#[test]
fn a_count_with_a_bound_for_each_heap_equals_the_rows() {
    for name in ["kayles", "sub:2,5,7", "0.52"] {
        let game = game(name).unwrap();
        let bounds =
            |max| Bounds::of_each(game.shape(), None, &[0, 2, 1], &[4, max, 9], false).unwrap();
        let count = |max| crate::tables::counted(&game, bounds(max), Misere, false);
        let rows = crate::tables::rows(&game, bounds(190), Misere, false);
        assert_eq!(count(190), rows.len() as u128, "{name}");
        assert!(count(1 << 60) > 1 << 60, "{name}");
    }
}
