//! `options`, and the numbered options and `undo` of `play`.

use serde_json::json;

use crate::{Desk, column, ran};

/// A position of each kind of game.
const POSITIONS: [&str; 19] = [
    "nim 3 5 7",
    "kayles 7",
    "kayles 8 --misere",
    "wythoff 6 10",
    "chomp 4 3 3",
    "welter 1 3 6",
    "nimble 2 2 5",
    "fibonacci-nim 9 3",
    "halve-and-flip -50 30",
    "mock-turtles 2 5 6 9 11 12",
    "turning-corners 5 7 + nim 3 4",
    "circular-nim:2 1 2 0 2",
    "crim 5 4 4 2",
    "epstein 7",
    "'n -> n - t for t in 1..4; block 1' 9",
    "nim 2 + sub:1,2 4",
    "cram 3x4",
    "node-kayles 'path(11)'",
    "0.33 'spider(2, 2, 3)' + nim 2",
];

fn played(desk: &Desk, position: &str, typed: &str) -> String {
    desk.write("typed", typed);
    let input = std::fs::File::open(desk.path("typed")).unwrap();
    let done = ran(desk.command(&format!("play {position}")).stdin(input));
    assert_eq!(done.code, 0, "{position}: {}", done.err);
    done.out
}

#[test]
fn a_value_is_the_mex_of_the_options() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("options sub:1,3 4"),
        json!([
            {"option": "(3)", "outcome": "N", "grundy": 1},
            {"option": "(1)", "outcome": "N", "grundy": 1}
        ])
    );
    for position in
        POSITIONS.iter().filter(|own| !own.contains("block") && !own.contains("epstein"))
    {
        let (rows, solved) =
            (desk.json(&format!("options {position}")), desk.json(&format!("solve {position}")));
        let (outcomes, values) = (column(&rows, "outcome"), column(&rows, "grundy"));
        let winning = outcomes.as_array().unwrap().iter().filter(|own| *own == "P").count();
        assert_eq!(winning, solved["winning_moves"].as_array().unwrap().len(), "{position}");
        if !position.contains("misere") {
            let mex = (0..).find(|n| !values.as_array().unwrap().contains(&json!(n)));
            assert_eq!(json!(mex), solved["grundy"], "{position}");
        }
    }
    assert_eq!(desk.json("options nim 0"), json!([]));
    let long = desk.json(&format!("options nim {}", "1 ".repeat(200)));
    assert_eq!(long[0]["option"].as_str().unwrap().matches(',').count(), 199);
    desk.refused("options nim 10^18", "limit of 1,000,000 options");
}

#[test]
fn in_every_game_a_numbered_move_can_be_made_and_taken_back() {
    let desk = Desk::new();
    for position in POSITIONS {
        // The blank line lets a game with blocking go on.
        let out = played(&desk, position, "#1\n\nundo\n");
        let (before, after) = out.split_once(": undo\n").unwrap_or_else(|| panic!("{out}"));
        let start = after.split("\n\n").next().unwrap();
        assert!(before.contains("My move") && before.contains("#2  "), "{out}");
        assert!(before.split("Your move").next().unwrap().contains(start), "{out}");
        assert!(!out.contains("Illegal") && !out.contains("not moved yet"), "{out}");
    }
    let out = played(&desk, "nim 40 9 --second", "undo\n#0\n#10\n#9\n");
    assert_eq!(out.matches("the position has 9 numbered options").count(), 2, "{out}");
    assert!(out.contains("You have not moved yet."));
    assert!(played(&desk, "nim 10^18", "options\n#1000\n").contains("#1000  "));
    let out = played(&desk, "'n -> n - t for t in 1..5; block 1' 14", "#1\n\nundo\n");
    assert!(out.split_once(": undo\n").unwrap().1.contains("I forbid: 14 → 13"), "{out}");
}

#[test]
fn a_saved_screen_of_options_reads_back() {
    let desk = Desk::new();
    let long = format!("nim {}", "1 ".repeat(40));
    let others =
        ["nim 0", "epstein 2", "epstein 5", "'(x, y) -> (x - 1, y), (x, y - 2)' 3 4", &long];
    for position in POSITIONS.iter().chain(&others) {
        let screen = desk.ok(&format!("options {position}"));
        desk.write("screen", &screen);
        let (read, due) = (desk.json("convert screen"), desk.json(&format!("options {position}")));
        for name in ["option", "outcome", "value", "grundy"] {
            let first = |rows| {
                Vec::from_iter(column(rows, name).as_array().unwrap().iter().take(50).cloned())
            };
            assert_eq!(first(&read), first(&due), "{screen}");
        }
    }
    desk.write("screen", desk.ok("options nim 2") + &desk.ok("options nim 3"));
    desk.refused("convert screen", "a second table");
    desk.ok("options kayles 7 -o options.csv");
    desk.refused("verify options.csv --game kayles", "a table of options");
}
