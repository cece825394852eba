use grundy_core::notation::heap_game;
use grundy_core::oracle;
use grundy_core::sequence::Play;
use serde_json::{Value, json};

use crate::{Desk, column};

#[test]
fn any_range_equals_the_oracle() {
    let desk = Desk::new();
    for game in [
        "sub:1,4,10",
        "sub:3,70,200",
        "sub:2..90",
        "sub:3,10^6",
        "allbut:2,3,7",
        "sub:squares",
        "0.123",
        "nim",
    ] {
        for (play, flag) in [(Play::Normal, ""), (Play::Misere, "--misere")] {
            let values = oracle::values(&heap_game(game).unwrap(), play, 1001);
            for from in [0, 13, 990] {
                let line = format!("values {game} --from {from} --to 1000 {flag}");
                assert_eq!(column(&desk.json(&line), "grundy"), json!(values[from..]), "{line}");
                let zeros: Vec<_> = (from..=1000).filter(|&heap| values[heap] == 0).collect();
                assert_eq!(
                    column(&desk.json(&format!("{line} --p-positions")), "heap"),
                    json!(zeros),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn a_far_heap_is_reached_through_the_period() {
    let desk = Desk::new();
    let far = |game: &str| {
        column(&desk.json(&format!("values {game} --from 10^18 --to 10^18+2")), "grundy")
    };
    assert_eq!(far("sub:1..4"), json!([0, 1, 2]));
    assert_eq!(far("sub:1..6"), json!([1, 2, 3]));
    assert_eq!(far("sub:1..k --let k=4,6"), json!([0, 1, 2, 1, 2, 3]));
    // 10^18 is 4 modulo 12, like heap 76.
    assert_eq!(far("kayles"), column(&desk.json("values kayles --from 76 --to 78"), "grundy"));
    assert_eq!(far("nim")[2], 1_000_000_000_000_000_002u64);
    desk.refused(
        "values sub:2,5,7 --from 1e18 --to 1e18 --limit 28",
        "no period is proved within 28 heaps",
    );
    // A conjecture reaches nothing.
    desk.refused("values 0.f6 --from 1e18 --to 1e18 --limit 1500", "out of reach");
}

#[test]
fn each_game_of_a_family_is_printed_under_its_name() {
    let expected = (3..=200).map(|take| format!("sub:1,{take}\n  0: 0 1 0\n"));
    let printed = Desk::new().ok("values sub:1,k --let k=3..200 --to 2");
    assert_eq!(printed, expected.collect::<String>());
}

#[test]
fn a_family_has_each_game_in_turn() {
    let desk = Desk::new();
    let rows = desk.json("values sub:1..k --let k=1..2 --to 1");
    assert_eq!(rows[3], json!({"game": "sub:1,2", "k": 2, "heap": 1, "grundy": 1}));
    assert_eq!(
        column(&desk.json("values sub:1,k --let k=200..201 --to 1"), "grundy"),
        json!([0, 1, 0, 1])
    );
    for range in ["--to 40", "--from 5 --to 70000 --p-positions"] {
        let all = desk.json(&format!("values sub:subsets(3..5) {range}"));
        let games = ["3", "4", "3,4", "5", "3,5", "4,5", "3,4,5"];
        let each = games.map(|moves| desk.json(&format!("values sub:{moves} {range}")));
        let each: Value = each.iter().flat_map(|rows| rows.as_array().unwrap().clone()).collect();
        assert_eq!(
            [column(&all, "heap"), column(&all, "grundy")],
            [column(&each, "heap"), column(&each, "grundy")]
        );
    }
}

#[test]
fn values_read_well_on_the_screen_and_as_b_files() {
    let desk = Desk::new();
    assert!(desk.ok("values sub:1..4 --to 20 --p-positions").starts_with(" 0  5 10 15 20\n"));
    assert!(desk.ok("values SUB:1 2 --from 9 --to 12").starts_with(" 9: 0 1 2 0\n"));
    desk.ok("values sub:1..4 --to 10 --p-positions -o b.txt");
    assert!(String::from_utf8(desk.read("b.txt")).unwrap().ends_with("1 0\n2 5\n3 10\n"));
    assert_eq!(column(&desk.json("values sub:1,2 --to 9 --histogram"), "count"), json!([4, 3, 3]));
}

#[test]
fn a_period_says_how_sure_it_is() {
    let desk = Desk::new();
    let keys = ["game", "status", "preperiod", "period", "saltus", "theorem", "heaps"];
    let answer = |line: &str| {
        let answer = desk.json(line);
        json!(keys.map(|key| &answer[key]))
    };
    assert_eq!(
        answer("period S(10,4,1)"),
        json!(["sub:1,4,10", "proved", 16, 11, 0, "finite-subtraction", 37])
    );
    assert_eq!(
        answer("period sub:1,4,10 --limit 36"),
        json!(["sub:1,4,10", "open", null, null, null, null, 36])
    );
    assert_eq!(
        answer("period 0.F6 --limit 1500"),
        json!(["0.f6", "conjectured", 604, 43, 32, null, 1500])
    );
    assert!(desk.ok("period sub:1,4,10 --limit 36").contains("--limit raises"));
}

#[test]
fn a_period_counts_and_lists_as_a_walk_does() {
    let desk = Desk::new();
    let games = ["kayles", "nim", "laskers-nim", "sub:1,4,10", "allbut:2,3", "0.07", "n->n-2,n-5"];
    for game in games.into_iter().chain(["sub:2,5,7 --misere", "nim --misere", "0.f"]) {
        for range in ["--to 700", "--from 333 --to 1234"] {
            let job = format!("values {game} {range}");
            let all = desk.json(&job);
            let (mut zeros, mut bars) = (Vec::new(), std::collections::BTreeMap::new());
            for row in all.as_array().unwrap() {
                *bars.entry(row["grundy"].as_u64().unwrap()).or_insert(0) += 1;
                zeros.extend((row["grundy"] == 0).then_some(row));
            }
            let bars = bars.iter().map(|(value, count)| json!({"grundy": value, "count": count}));
            assert_eq!(desk.json(&format!("{job} --p-positions")), json!(zeros), "{job}");
            assert_eq!(
                desk.json(&format!("{job} --histogram")),
                json!(Vec::from_iter(bars)),
                "{job}"
            );
        }
    }
}

#[test]
fn a_period_spares_the_walk() {
    let desk = Desk::new();
    for to in [10u64.pow(10), 10u64.pow(18)] {
        let bars = column(&desk.json(&format!("values kayles --to {to} --histogram")), "count");
        let counts = bars.as_array().unwrap().iter().map(|count| count.as_u64().unwrap());
        assert_eq!(counts.sum::<u64>(), to + 1);
        let zeros = desk.json(&format!("values nim --to {to} --p-positions"));
        assert_eq!(column(&zeros, "heap"), json!([0]));
    }
    let bars = desk.json("values sub:1 --to 1e18 --histogram");
    assert_eq!(column(&bars, "count"), json!([5 * 10u64.pow(17) + 1, 5 * 10u64.pow(17)]));
    desk.refused("values sub:1 --to 1e18 --p-positions", "too many values");
    desk.refused("values sub:squares --to 1e18 --histogram", "too many values");
    desk.refused("values 0.f6 --to 1e18 --histogram --limit 100", "out of reach");
}

#[test]
fn a_range_is_computed_wherever_it_starts() {
    let desk = Desk::new();
    let last = desk.json("values mark --from 1100000 --to 1100000");
    let all = desk.json("values mark --from 1000000 --to 1100000");
    assert_eq!(last[0], all[100_000]);
}
