//! The values along lines of positions, against the search.

use grundy_core::Game;
use grundy_core::game::{Need, Strategy};
use grundy_core::line::At;
use grundy_core::sequence::Play;
use grundy_positions::catalogue;
use grundy_sequencer::Analyst;

use crate::plain::{PLAYS, allowance};

pub fn along(game: &str, at: &str) -> Game {
    on_line(catalogue::game(game).unwrap(), &At::parse(at, &[]).unwrap(), &[]).unwrap()
}

pub fn analyst(play: Play, limit: u64) -> Analyst<'static> {
    Analyst::new(play, Some(limit), allowance().control).unwrap()
}

/// The values for n in `from..=to`, from the game's moves alone.
pub fn on_line(game: Game, at: &At, values: &[i64]) -> grundy_core::Result<Game> {
    game.along(at, values)
}

pub fn searched(game: &Game, play: Play, from: u64, to: u64) -> Vec<i64> {
    let line = game.line().unwrap();
    let search = grundy_search::GameSearch::new(&line.game, play, Need::Value, allowance());
    let mut walker = line.walker();
    (from..=to).map(|n| search.value(walker.position(n).unwrap()).unwrap() as i64).collect()
}

#[track_caller]
fn check(game: &str, at: &str, from: u64, to: u64) {
    let game = along(game, at);
    for play in PLAYS {
        let wanted = searched(&game, play, from, to);
        let found = |need| {
            let (stretch, _) = analyst(play, 5000).stretch(&game, need, from, to, None).unwrap();
            stretch.cells(from..to + 1).unwrap()
        };
        assert_eq!(found(Need::Value), wanted, "{} {play:?}", game.title());
        let zeros = |values: Vec<i64>| values.into_iter().map(|value| value == 0);
        assert!(zeros(found(Need::Outcome)).eq(zeros(wanted)), "{} {play:?}", game.title());
    }
}

#[test]
fn every_kind_of_game_has_lines() {
    for (game, at, from, to) in [
        ("nim", "(n, 2n, 3)", 0, 6),
        ("nimble", "(n, 2)", 0, 8),
        ("kayles", "2n", 0, 6),
        ("sub:2,3", "(n, 7 - n)", 1, 7),
        ("negabinary-nim", "(-n, 2)", 0, 4),
        ("halve-and-flip", "3 - n", 0, 12),
        ("wythoff", "(n, n)", 0, 25),
        ("wythoff:2", "(2n, n + 1)", 3, 15),
        ("euclid", "(7, n)", 1, 30),
        ("vector:(1,0),(1,2),(0,3)", "(n, 2n)", 0, 14),
        ("fibonacci-nim", "(n, n - 1)", 2, 30),
        ("moore:2", "(n, 2, 3)", 0, 7),
        ("staircase", "(n, 1, 2)", 0, 4),
        ("silver-dollar", "(1, 3, n)", 4, 9),
        ("welter", "(2, 3, n)", 4, 11),
        ("chomp", "(n, 2, 1)", 2, 8),
        ("n -> n - t for t in 1..n/2", "3n + 1", 0, 30),
        ("(x, y) -> (x - t, y), (x - t, y - t) for t in 1..", "(n, 3)", 0, 30),
    ] {
        check(game, at, from, to);
    }
}

#[test]
fn wythoffs_rows_equal_the_search() {
    for (k, row, to) in
        [(1, 0, 200), (1, 5, 300), (1, 40, 90), (2, 7, 200), (5, 9, 90), (40, 3, 90)]
    {
        check(&format!("wythoff:{k}"), &format!("({row}, n)"), 0, to);
    }
    check("wythoff", "(n, 3)", 50, 80);
}

#[test]
fn a_long_row_of_wythoff_equals_its_table() {
    // With n + 0 the line is not known as a row, and so it is read from the table.
    for (game, row) in [("wythoff", 300), ("wythoff:3", 100)] {
        let values = |n| {
            let game = along(game, &format!("({row}, {n})"));
            analyst(Play::Normal, 1000).values(&game, 999, 999).unwrap().cells(0..1000).unwrap()
        };
        assert_eq!(values("n"), values("n + 0"));
    }
}

#[test]
fn rows_and_columns_of_vector_games_equal_the_search() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..40 {
        let (count, most) = if round < 2 { (400, 15) } else { (rng.usize(1..5), 5) };
        let vector = |_| match (rng.u8(0..most), rng.u8(0..most)) {
            (0, 0) => "(1,1)".to_owned(),
            (a, b) => format!("({a},{b})"),
        };
        let game = format!("vector:{}", (0..count).map(vector).collect::<Vec<_>>().join(","));
        let other = if round < 2 { 14 } else { rng.u8(0..9) };
        let at = if round % 2 == 0 { format!("({other}, n)") } else { format!("(n, {other})") };
        check(&game, &at, 0, if round < 2 { 40 } else { 300 });
        let verdict = analyst(Play::Normal, 5000).grundy(&along(&game, &at), None).unwrap().verdict;
        assert!(round < 2 || verdict.proved().is_some(), "{game} at {at}");
    }
}
