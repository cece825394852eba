//! Coin games, in which two heads in one place cancel.

use serde_json::json;

use crate::{Desk, column};

/// Whether each row of coins, as bits, is a P-position of misère play. `turned` gives the sets of
/// other coins that may be turned with a head.
fn misere_outcomes(coins: u32, turned: impl Fn(u32) -> Vec<usize>) -> Vec<bool> {
    let mut is_p = Vec::new();
    for row in 0..1usize << coins {
        let heads = (0..coins).filter(|head| row >> head & 1 == 1);
        let flips = heads.flat_map(|head| turned(head).into_iter().map(move |set| set | 1 << head));
        let options: Vec<bool> = flips.map(|flip| is_p[row ^ flip]).collect();
        is_p.push(!options.is_empty() && !options.contains(&true));
    }
    is_p
}

#[test]
fn misere_outcomes_are_those_of_a_row_of_coins() {
    let desk = Desk::new();
    let turtles = |head| (0..1usize << head).filter(|set: &usize| set.count_ones() <= 2).collect();
    let ruler = |head| (0..=head).map(|from| (1 << head) - (1 << from)).collect();
    let turnips = |head: u32| {
        (1..=head / 2).map(|d: u32| 1usize << (head - d) | 1usize << (head - 2 * d)).collect()
    };
    for (game, first, is_p) in [
        ("mock-turtles", 1, misere_outcomes(8, turtles)),
        ("ruler", 1, misere_outcomes(8, ruler)),
        ("turnips", 0, misere_outcomes(8, turnips)),
    ] {
        let job = format!("table {game} --heaps 4 --max 7 --misere");
        let rows = desk.json(&job);
        let listed: Vec<[u64; 4]> = (rows.as_array().unwrap().iter())
            .map(|row| ["h1", "h2", "h3", "h4"].map(|key| row[key].as_u64().unwrap()))
            .collect();
        let row = |heads: &[u64; 4]| {
            heads
                .iter()
                .filter(|&&head| head >= first)
                .fold(0, |row, head| row ^ 1 << (head - first))
        };
        let all = (0..1 << 12).map(|digits: u64| [9, 6, 3, 0].map(|shift| digits >> shift & 7));
        let expected: Vec<_> = all.filter(|heads| heads.is_sorted() && is_p[row(heads)]).collect();
        assert_eq!(listed, expected, "{game}");
        assert_eq!(desk.json(&format!("{job} --count")), expected.len(), "{game}");
        desk.ok(&format!("{job} -o rows.parquet"));
        desk.ok("verify rows.parquet");
        let singles =
            column(&desk.json(&format!("values {game} --from 1 --to 7 --misere")), "grundy");
        for (value, head) in singles.as_array().unwrap().iter().zip(1..) {
            assert_eq!(value == 0, is_p[1 << (head - first)], "{game} {head}");
        }
    }
    assert_eq!(desk.json("solve mock-turtles 2 3 4 --misere")["outcome"], "P");
}

#[test]
fn coins_cancel_within_a_row_and_not_between_two() {
    let desk = Desk::new();
    let outcome =
        |position: &str| desk.json(&format!("solve {position} --misere"))["outcome"].clone();
    assert_eq!(outcome("mock-turtles 2 2"), "N");
    assert_eq!(outcome("mock-turtles 2 + mock-turtles 2"), "P");
    assert_eq!(outcome("'(x, y) -> [(x - 1, y), (x - 1, y)]; coins' 2 0"), "P");
    assert_eq!(desk.json("solve mock-turtles 3 5 7")["winning_moves"], json!([[], [3, 5, 6, 4]]));
    assert_eq!(desk.json("solve mock-turtles 5 5 1")["winning_moves"], json!([[]]));
}

#[test]
fn coins_have_no_genus_and_no_quotient() {
    let desk = Desk::new();
    desk.refused("values ruler --to 5 --genus", "Ruler has no genus");
    desk.refused("quotient turnips", "has no misère quotient");
    desk.refused("sweep 'n -> n - k; coins' --let k=1..2 --of quotient", "has no misère quotient");
}

#[test]
fn a_checkpoint_from_before_the_clause_goes_on_in_normal_play() {
    let (desk, stored) = (Desk::new(), include_bytes!("cut-ranges/coins-normal"));
    let job = "values mock-turtles --to 40";
    desk.write("saved", stored);
    assert_eq!(desk.json(&format!("{job} --checkpoint saved")), desk.json(job));
    assert_eq!(desk.read("saved"), stored);
}
