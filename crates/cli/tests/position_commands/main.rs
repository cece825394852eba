//! `solve`, `table`, `grid`, `play`, `digits` and `games` through the command, and a user's own
//! game through the library.

mod own;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// The exit code, standard output and standard error of a line of words.
fn run(line: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args(line.split(' ')).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn printed(line: &str, input: &str) -> String {
    let (code, out, err) = run(line, input);
    assert_eq!(code, 0, "{line}: {err}");
    out
}

fn answer(line: &str) -> Value {
    serde_json::from_str(&printed(&format!("{line} --json"), "")).unwrap()
}

#[test]
fn a_solution_has_its_keys() {
    assert_eq!(
        answer("solve nim 3,5,7 --moves 2"),
        json!({
            "game": "nim", "position": [3, 5, 7], "misere": false, "outcome": "N", "grundy": 1,
            "winning_moves": [[2, 5, 7], [3, 4, 7]], "more_moves": true,
        })
    );
    assert_eq!(answer("solve nim 3 5 + sub:1..4 20")["winning_moves"], json!([[[3, 3], [20]]]));
    assert_eq!(answer("solve sub:1..3 5 5 --misere")["grundy"], Value::Null);
    for counts in ["--counts 0,2,1", "--counts=0,2,1", "0 2 1 --counts"] {
        assert_eq!(answer(&format!("solve nimble {counts}"))["position"], json!([2, 2, 3]));
    }
    for piles in ["-10 10", "-10,10", "(-10, 10)"] {
        let solution = answer(&format!("solve halve-and-flip {piles}"));
        assert_eq!(solution["winning_moves"], json!([[-10, -5]]));
    }
    assert!(printed("solve nim -", "3\r\n5\r\n7\r\n").starts_with("nim (3, 5, 7)\nN"));
}

#[test]
fn huge_heaps_go_through_the_proved_period() {
    // 10^18 is 4 modulo 12, like heap 76 of Kayles.
    let kayles = answer("solve kayles 10^18");
    assert_eq!((&kayles["grundy"], &kayles["more_moves"]), (&json!(1), &json!(true)));
    let taken = answer("solve sub:1..4 10^18+3 --misere");
    assert_eq!(taken["winning_moves"], json!([[10u64.pow(18) + 1]]));
    assert_eq!(answer("solve allbut:1 10^18")["winning_moves"], json!([[1], [0]]));
    let rule = printed("solve linear-nim 10 --explain", "");
    assert!(rule.contains("Take 2, then complete each move to 4"), "{rule}");
}

#[test]
fn json_is_exact_past_64_bits() {
    let laskers = printed("solve laskers-nim 2^64-1 --json", "");
    assert!(
        laskers.contains(r#""grundy":18446744073709551616,"winning_moves":[[0]]"#),
        "{laskers}"
    );
    let count = printed("table nim --heaps 2 --max 2^64-1 --count --json", "");
    assert_eq!(count, "18446744073709551616\n");
}

#[test]
fn tables_and_grids() {
    assert_eq!(printed("table sub:squares --heaps 3 --max 29 --count", ""), "1160\n");
    assert_eq!(answer("table wythoff --max 2"), json!([{"h1": 0, "h2": 0}, {"h1": 1, "h2": 2}]));
    assert_eq!(
        answer("table halve-and-flip --heaps 1 --min -1 --max 0 --all"),
        json!([{"h1": -1, "outcome": "N", "grundy": 2}, {"h1": 0, "outcome": "P", "grundy": 0}])
    );
    assert!(printed("table nim --heaps 3 --max 4095", "").contains("2,798,251 P-positions"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("euclid.csv");
    printed(&format!("grid euclid --size 2 -o {}", path.display()), "");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "x,y,grundy\n0,0,\n0,1,\n1,0,\n1,1,0\n");
    assert!(printed("grid wythoff --size 3", "").contains("  1 │ 1 2 0\n"));
}

#[test]
fn digits_and_games() {
    assert_eq!(answer("digits 10"), json!({"number": 10, "base": -2, "digits": "11110"}));
    assert_eq!(answer("digits -2^63")["digits"], format!("1{}", "0".repeat(63)));
    assert_eq!(answer("digits 1010 --decode --base -2")["number"], -10);
    assert!(answer("games").as_array().unwrap().iter().any(|entry| entry["game"] == "chomp"));
}

#[test]
fn play_hints_asks_again_and_ends() {
    let won = printed("play linear-nim 6", "?\n2\ntake 2\n3 -> 0\n");
    for said in ["Hint: 6 → 4 wins", "Illegal move", "type take 2", "My move: 4 → 3", "You win!"]
    {
        assert!(won.contains(said), "{won}");
    }
    assert!(printed("play nim 2 --second --misere", "0\n").ends_with("I have no move. I win.\n"));
    assert!(printed("play nim 3 5", "").ends_with("unfinished.\n"));
}

#[test]
fn bad_input_exits_2_with_the_cause_and_no_output() {
    for (line, cause) in [
        ("solve nim 3 -5", "negative"),
        ("solve nim 3 --counts", "nimble"),
        ("solve kayles 40 --misere --budget 1000", "past the budget of 1,000"),
        ("solve chomp 10^6 10^6 10^6", "too many positions"),
        ("solve wythoff 10^18 1 + nim 1", "no known formula"),
        ("table nim --max 5", "number of heaps"),
        ("table nim --heaps 9 --max 10^6 --json", "past the limit"),
        ("table nim --heaps 2 --max 5 --min 6", "above the maximum"),
        ("grid wythoff --size 10^6 --json", "past the limit"),
        ("digits 5 --base 3", "2 or -2"),
    ] {
        let (code, out, err) = run(line, "");
        assert!(code == 2 && out.is_empty() && err.contains(cause), "{line}: {code} {out} {err}");
    }
}
