//! Published figures for games that are typed as rules. Terms from the OEIS are CC BY-SA 4.0.

use serde_json::{Value, json};

use crate::{Desk, column};

fn numbers(text: &str) -> Vec<u64> {
    text.split([' ', ':']).map(|number| number.parse().unwrap()).collect()
}

/// A game with its flags, the first n, and the values from there.
#[rustfmt::skip]
const VALUES: &[(&str, u64, &str)] = &[
    // Take a triangle: OEIS A019509
    ("'n -> n - t*(t + 1)/2 for t in 1..'", 0,
     "0 1 0 1 0 1 2 3 2 0 1 0 1 0 1 2 3 2 0 1 0 1 0 1 2 3 2 0 1 0"),
    // Take at most half: OEIS A025480
    ("'n -> n - t for t in 1..n/2'", 0,
     "0 0 1 0 2 1 3 0 4 2 5 1 6 3 7 0 8 4 9 2 10 5 11 1 12 6 13 3 14 7"),
    // Saliquant: OEIS A365533; arXiv 2309.01231
    ("'n -> n - t for t in 1.. if n % t != 0' --at '2*n'", 1,
     "0 1 1 3 2 4 6 7 4 7 5 10 12 10 13 15 8 13 9 17 17 16 11 22 22 19 25 24 14 22"),
    // Bit deletion: OEIS A398916 (2026); Project Euler 961
    ("'n -> n / 2^(i + 1) * 2^i + n % 2^i for i in 0..bit_length(n) - 1'", 0,
     "0 1 2 0 1 3 1 1 2 0 0 2 0 0 0 0 1 3 1 1 3 1 3 3 1 1 1 1 1 1"),
    // Two smaller heaps: CGSuite's tests
    ("'n -> [a, b] for a in 1..n - 1 for b in 0..a - 1'", 1,
     "0 1 2 4 7 8 11 13 14 16 19 21 22 25 26 28 31 32 35 37"),
    // Short global nim (Mem0): OEIS A131469; arXiv 1912.10517
    ("'(n, last) -> (n - t, t) for t in 1..n if t != last' --at '(n, 0)'", 0,
     "0 1 1 2 3 3 2 4 5 5 6 7 7 6 4 8 9 9 8 10 11 11 12 13 13 14 15 15 16 17"),
    // S(2,12,14) with a pass: arXiv 2605.14321
    ("'(n, p) -> (n - s, p) for s in 2, 12, 14; (n, p) -> (n, 0) if p == 1 and n > 0' --at '(n, 1)'", 0,
     "0 1 2 0 1 1 0 0 1 1 0 0 1 3 4 2"),
    // Mock Turtles: CGSuite's tests
    ("'n -> [a, b] for a in 0..n - 1 for b in 0..a'", 1,
     "1 2 4 7 8 11 13 14 16 19 21 22 25 26 28 31 32 35 37 38"),
    // Ruler: CGSuite's tests
    ("'n -> [i for i in a..n - 1] for a in 1..n'", 1,
     "1 2 1 4 1 2 1 8 1 2 1 4 1 2 1 16 1 2 1 4"),
    // Turning Corners (nim product): OEIS A006015
    ("'(x, y) -> [(a, y), (x, b), (a, b)] for a in 0..x - 1 for b in 0..y - 1' --at '(2, n)'", 0,
     "0 2 3 1 8 10 11 9 12 14 15 13 4 6 7 5 32 34 35 33 40 42 43 41"),
];

/// The same, with the n of the P-positions.
#[rustfmt::skip]
const ZEROS: &[(&str, u64, &str)] = &[
    // Mark: OEIS A036554 (Fraenkel 2012)
    ("'n -> n - 1, n / 2 if n > 0'", 1,
     "2 6 8 10 14 18 22 24 26 30 32 34 38 40 42 46 50 54 56 58 62 66 70 72"),
    // Misere Mark: OEIS A171945
    ("'n -> n - 1, n / 2 if n > 0' --misere", 0,
     "1 4 6 10 14 16 18 22 24 26 30 34 38 40 42 46 50 54 56 58 62 64 66 70"),
    // Sink S(2,3,5): arXiv 2601.18715
    ("'n -> max(n - s, 0) for s in 2, 3, 5 if n > 0'", 1,
     "6 7 13 14"),
];

/// A game, and its values at (0, 0), (1, 0), (0, 1), (2, 0) and so on.
#[rustfmt::skip]
const ANTIDIAGONALS: &[(&str, &str)] = &[
    // NimHof (1,1),(3,2): OEIS A307296 (Games of No Chance 5)
    ("'(x, y) -> (x - t, y), (x, y - t), (x - t, y - t), (x - 3*t, y - 2*t) for t in 1..'",
     "0 1 1 2 2 2 3 0 0 3 4 4 1 4 4 5 5 5 5 5 5 6 3 3 6 3 3 6 7 7 4 7 7 4 7 7 8 8 8 1 8 0 8 8 8"),
    // Queens in exile: OEIS A274528 (2016)
    ("'(x, y) -> (x - t, y), (x, y - t), (x - t, y - t), (x + t, y - t) for t in 1..'",
     "0 1 2 2 3 1 3 0 4 5 4 1 5 0 3 5 6 2 1 7 4 6 7 0 4 8 2 9"),
];

#[test]
fn values_and_p_positions_along_a_line() {
    for (game, from, values) in VALUES {
        let values = numbers(values);
        let to = from + values.len() as u64 - 1;
        let rows = Desk::new().json(&format!("values {game} --from {from} --to {to}"));
        assert_eq!(column(&rows, "grundy"), json!(values), "{game}");
    }
    for (game, from, zeros) in ZEROS {
        let zeros = numbers(zeros);
        let to = zeros[zeros.len() - 1];
        let line = format!("values {game} --from {from} --to {to} --p-positions");
        assert_eq!(column(&Desk::new().json(&line), "heap"), json!(zeros), "{game}");
    }
}

#[test]
fn grids() {
    for (game, values) in ANTIDIAGONALS {
        let grid = column(&Desk::new().json(&format!("grid {game} --size 10")), "grundy");
        let places = (0..10).flat_map(|sum| (0..=sum).map(move |y| (sum - y) * 10 + y));
        for (place, value) in places.zip(numbers(values)) {
            assert_eq!(grid[place], value, "{game}");
        }
    }
}

/// Fraenkel's (2, 2)-Wythoff: OEIS A045671 and A045672.
#[test]
fn a_table_of_p_positions() {
    let rule = "(x, y) -> (x - t, y), (x, y - t) for t in 1..; \
                (x, y) -> (x - k, y - l), (x - l, y - k) for k in 1.. for l in k..2*k + 1";
    let rows = Desk::new().json(&format!("table '{rule}' --max 36"));
    let pair = |row: &Value| ["h1", "h2"].map(|name| row[name].as_u64().unwrap());
    let pairs = rows.as_array().unwrap().iter().map(pair).filter(|[x, y]| x <= y);
    assert_eq!(
        pairs.flatten().collect::<Vec<_>>(),
        numbers("0:0 1:4 2:8 3:12 5:18 6:22 7:26 9:32 10:36")
    );
}

#[test]
fn periods_are_proved() {
    for (game, expected) in [
        ("'(n, last) -> (n - t, t) for t in 1..4 if t != last' --at '(n, 0)'", json!([4, 10])),
        (
            "'(n, p) -> (n - s, p) for s in 2, 12, 14; (n, p) -> (n, 0) if p == 1 and n > 0' \
             --at '(n, 1)'",
            json!([45, 24]),
        ),
        ("'n -> [a, n - k - a] for k in 1, 2 for a in 0..n'", json!([71, 12])),
    ] {
        let desk = Desk::new();
        let answer = desk.json(&format!("period {game} -o period.csv"));
        assert_eq!(json!([answer["preperiod"], answer["period"]]), expected, "{game}");
        assert_eq!(answer["status"], "proved", "{game}");
        assert_eq!(desk.json("verify period.csv")["checked"], 1, "{game}");
    }
}

/// The rest of the catalogue's rules, against their known closed forms.
#[test]
fn the_catalogue_has_the_known_values() {
    let values =
        |game| column(&Desk::new().json(&format!("values {game} --from 1 --to 27")), "grundy");
    let expected = |value: fn(u32) -> u32| json!((1..=27).map(value).collect::<Vec<_>>());
    assert_eq!(values("divisor-nim"), expected(u32::trailing_zeros));
    // 0 for an even heap, and else the rank of its least prime factor, with 1 for heap 1.
    let coprime = |n| match [2, 3, 5, 7, 11, 13, 17, 19, 23].iter().position(|p| n % p == 0) {
        None => 1,
        Some(0) => 0,
        Some(rank) => rank as u32 + 1,
    };
    assert_eq!(values("coprime-nim"), expected(coprime));
    // Winning Ways, chapter 14: the kth odious number if the last ternary 2 is kth from the right.
    let turnips =
        |n| (0..3).find(|&k| n / 3u32.pow(k) % 3 == 2).map_or(0, |k| [1, 2, 4][k as usize]);
    assert_eq!(values("turnips"), expected(turnips));
}
