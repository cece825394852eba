//! Games, positions and moves as people type them.

use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_positions::catalogue::{Resolver, entries, game, is_position_game};
use grundy_positions::position::SumPosition;
use grundy_positions::solver::Solver;
use grundy_positions::table::{Bounds, Table};

use crate::plain::*;

#[test]
fn names_have_one_canonical_form() {
    for (typed, canonical) in [
        ("Wythoff's game", "wythoff"),
        ("WYTHOFF:1", "wythoff"),
        ("wythoff(2)", "wythoff:2"),
        ("Moore's Nim: k=3", "moore:3"),
        ("Silver Dollar", "silver-dollar"),
        ("fibonacci_nim", "fibonacci-nim"),
        ("vector:{(1, 2), (1,0), (1,2)}", "vector:(1,0),(1,2)"),
        ("vector:[[1,0],[0,1]]", "vector:(0,1),(1,0)"),
        ("Dawson's chess", "0.137"),
    ] {
        assert_eq!(game(typed).unwrap().to_string(), canonical);
    }
    assert!(is_position_game("Chomp") && !is_position_game("kayles"));
    assert!(entries().len() > 30 && entries().iter().all(|entry| game(entry.game).is_ok()));
}

#[test]
fn a_position_has_many_spellings() {
    let spellings: [&[&str]; 8] = [
        &["nim", "3", "5", "7"],
        &["nim", "3,5,7"],
        &["nim", "(3, 5, 7)"],
        &["nim", "(3,", "5,", "7)"],
        &["nim", "[3;5;7]"],
        &["nim", "\u{feff}3\r\n5\r\n7\r\n"],
        &["nim", "{2^2-1, 5e0, 2^(1+2)-1}"],
        &["nim 3 5 7"],
    ];
    for words in spellings {
        assert_eq!(
            SumPosition::parse(Resolver::STORED, words, false).unwrap().to_string(),
            "nim (3, 5, 7)"
        );
    }
    for line in ["sub:1, 3, 4 20", "S(1, 3, 4) 20", "sub: { 1 3 4 } 20"] {
        assert_eq!(position(line).to_string(), "sub:1,3,4 (20)");
    }
    for line in ["nim 7-5-1", "nim 3+5", "nim 1,500 2,300"] {
        assert!(
            SumPosition::parse(Resolver::STORED, &[line], false)
                .unwrap_err()
                .to_string()
                .contains("ambiguous")
        );
    }
    let coins = SumPosition::parse(Resolver::STORED, &["nimble", "0,2,1,0,1"], true).unwrap();
    assert_eq!(coins.to_string(), "nimble (2, 2, 3, 5)");
    assert_eq!(
        position("halve-and-flip (−3) + nim ()").to_string(),
        "halve-and-flip (-3) + nim ()"
    );
}

#[test]
fn bad_positions_name_the_cause() {
    for (line, cause) in [
        ("nim 3 -5", "cannot be negative"),
        ("nim 2.5", "whole"),
        ("nim 1/2", "whole"),
        ("nim 2^64", "2^64 - 1"),
        ("nim 1,000,000", "ambiguous"),
        ("nim", "no position"),
        ("nim 3 +", "game is missing"),
        ("nim 3 + 5", "game must come before"),
        ("nim 3 kayles 5", "second game"),
        ("wythoff 1 2 3", "2 numbers, not 3"),
        ("fibonacci-nim 20", "opens at 20 19"),
        ("euclid 0 4", "positive"),
        ("welter 3 1 3", "two coins are on square 3"),
        ("chomp 2 3", "longest first"),
        ("chomp 0", "empty bar"),
        ("whytoff 1 2", "did you mean 'wythoff'"),
        ("kales 1", "did you mean 'kayles'"),
        ("moore 1 2", "moore:2"),
        ("moore:0 1 2", "from 1 to"),
        ("chomp:3 1", "no parameter"),
        ("vector:(0,0) 1 2", "no move"),
        ("vector:(1,-1) 1 2", "not from 0"),
        ("vector:(1,2,3) 1 2", "2 numbers"),
    ] {
        let words: Vec<&str> = line.split(' ').collect();
        let error = SumPosition::parse(Resolver::STORED, &words, false).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn tables_past_the_limits_are_refused() {
    let refusal = |name: &str, heaps, max, play| {
        let game = game(name).unwrap();
        let bounds = Bounds::new(game.shape(), Some(heaps), 0, max);
        bounds
            .and_then(|b| Table::new(&game, b, play, false, Need::Outcome, allowance()))
            .err()
            .unwrap()
            .to_string()
    };
    assert!(refusal("nim", 6, 100_000, Play::Normal).contains("past the limit"));
    assert!(refusal("sub:1..3", 3, 100_000, Play::Normal).contains("rows, past the limit"));
    assert!(refusal("0.07", 3, 1000, Play::Misere).contains("past the budget"));
    assert!(refusal("nim", 1, 1 << 63, Play::Normal).contains("2^63 - 1"));
    assert!(refusal("nim", 0, 5, Play::Normal).contains("at least 1"));
    assert!(refusal("wythoff", 3, 5, Play::Normal).contains("2 numbers"));
}

#[test]
fn moves_as_a_player_types_them() {
    let after = |line: &str, typed: &str| {
        let mut position = position(line);
        let solver = Solver::new(&position, Play::Normal, Need::Outcome, allowance()).unwrap();
        let (part, heaps) = position.read_move(typed, &solver).ok()?;
        position.parts[part].heaps = heaps;
        Some(position.brief())
    };
    for (line, typed, result) in [
        ("nim 3 5 7", "5->2", Some("(3, 2, 7)")),
        ("nim 3 5 7", "5 to 2", Some("(3, 2, 7)")),
        ("nim 3 5 7", "Take 3 from 5", Some("(3, 2, 7)")),
        ("nimble 3 5 7", "3 7", Some("(3, 7, 0)")),
        ("linear-nim 10", "take 2", Some("(8)")),
        ("linear-nim 10", "cross off 2", Some("(8)")),
        ("nimble 2 5", "2 off", Some("(0, 5)")),
        ("kayles 5", "5 -> 2+2", Some("(2, 2)")),
        ("chomp 3 3", "bite 2 2", Some("(3, 1)")),
        ("nim 3 + nim 3", "game 2: 3 -> 1", Some("(3) + (1)")),
        ("nim 3 + nim 3", "3+1", Some("(3) + (1)")),
        ("nim 3 + nim 3", "3 -> 1", None),
        ("nim 3 + nim 3", "1 + 1", None),
        ("nim 3 5 7", "take 2", None),
        ("nim 3 5 7", "3 5 7", None),
        ("nim 3 5 7", "5 -> -1", None),
        ("nim 3 5 7", "5 -> 2^126 2^126", None),
        ("nim 3 5 7", "what", None),
        ("linear-nim 10", "2", None),
        ("chomp 3 3", "bite 1 1", None),
        ("welter 1 4", "4 -> 1", None),
    ] {
        assert_eq!(after(line, typed).as_deref(), result, "{line}: {typed}");
    }
}
