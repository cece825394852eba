//! Misère sums by tameness and by quotients.

use grundy_core::game::Allowance;
use grundy_core::sequence::Play::Misere;
use grundy_core::{Cause, Game};
use grundy_positions::answer;
use grundy_positions::catalogue::game;

use crate::plain::{Plain, allowance, moves, position, single, solve};

#[test]
fn huge_heaps_are_answered() {
    assert!(!solve("sub:1..4 10^18 131 76 6", Misere).won);
    let kayles = solve("kayles 10^18", Misere);
    assert!(kayles.won && kayles.explanation.as_ref().unwrap().contains("P-portion"));
    let game = game("kayles").unwrap();
    for heaps in &moves(&kayles)[..3] {
        assert!(!answer::solve(&single(&game, heaps), Misere, 1, false, allowance()).unwrap().won);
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
            answer::solve(&single(&game, heaps), Misere, most, false, allowance()).unwrap()
        };
        for heaps in [[60, 5], [61, 8], [62, 3]] {
            let mut winning = Vec::new();
            let each = game.options(&heaps, &mut |at, with| {
                let option = grundy_core::game::edited(&heaps, at, with);
                winning.extend((!ask(&option, 0).won).then_some(option));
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
    let error = answer::solve(&position("0.07 1000"), Misere, 1, false, allowance).unwrap_err();
    assert_eq!(error.cause(), Some(Cause::Budget));
    assert!(error.to_string().contains("ends at heap 33"), "{error}");
}
