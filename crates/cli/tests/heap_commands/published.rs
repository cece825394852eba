//! Published periods of subtraction games.

use serde_json::json;

use crate::{Desk, column};

/// The longest period for each largest move, from OEIS A389690 (CC BY-SA 4.0).
const A389690: [u64; 22] = [
    2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87, 114, 144, 189, 336, 306, 456, 728, 1178, 1180, 4464,
];
/// The same for outcomes, from OEIS A389689 (CC BY-SA 4.0).
const A389689: [u64; 23] = [
    2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61, 76, 94, 168, 168, 204, 314, 309, 266, 444, 516, 446,
];

#[test]
fn the_record_periods_are_those_of_the_oeis() {
    let records = |family: &str, of: &str, by: &str| {
        column(
            &Desk::new().json(&format!("sweep {family} --of {of} --top 1 --by {by} --per largest")),
            by,
        )
    };
    assert_eq!(records("sub:subsets(1..22)", "grundy", "period"), json!(A389690));
    assert_eq!(records("sub:subsets(1..23)", "outcome", "outcome_period"), json!(A389689));
}

#[test]
fn values_and_outcomes_have_their_least_periods() {
    // From the examples of A389689 and A389690, but for the first two and the last.
    let games = [
        ("1,2", [0, 3, 0, 3]),
        ("1..4", [0, 5, 0, 5]),
        ("1,2,3", [0, 4, 0, 4]),
        ("2,3", [0, 5, 0, 5]),
        ("1,3", [0, 2, 0, 2]),
        ("3", [0, 6, 0, 6]),
        ("1,4,10", [16, 11, 11, 11]),
        ("4,6,11,14", [18, 34, 12, 17]),
    ];
    let desk = Desk::new();
    for (moves, expected) in games {
        let row = &desk.json(&format!("sweep sub:{moves}"))[0];
        let keys = ["preperiod", "period", "outcome_preperiod", "outcome_period"];
        assert_eq!(json!(keys.map(|key| &row[key])), json!(expected), "{moves}");
        let [values, outcomes] =
            ["grundy", "outcome"].map(|of| desk.json(&format!("period sub:{moves} --of {of}")));
        let found =
            [&values["preperiod"], &values["period"], &outcomes["preperiod"], &outcomes["period"]];
        assert_eq!(json!(found), json!(expected), "{moves}");
    }
}

#[test]
fn long_outcome_periods_are_as_published() {
    // A. Flammenkamp's records.
    let mut games = vec![
        ("1,3,12,21,23,24".to_owned(), 1107),
        ("4,10,15,20,26,30".to_owned(), 5296),
        ("5,8,17,20,25".to_owned(), 1036),
        ("6,15,17,26,32".to_owned(), 8530),
    ];
    // From github.com/karthiksrikumar/Exponential-Periods-in-Finite-Subtraction-Games (unrefereed).
    let short = [
        ("1,3,4", 7),
        ("2,5,7", 22),
        ("3,5,11,16,19", 74),
        ("1,3,7,9,10", 19),
        ("4,9,11,16,20", 266),
        ("5,13,17,25,30", 2748),
        ("9,14,26,31,40", 26_538),
        ("6,23,27,44,50", 394_814),
        ("11,27,33,49,60", 2_722_797),
    ];
    games.extend(short.map(|(moves, period)| (moves.to_owned(), period)));
    let stem = "9,11,13,16,51,72,75,77,84,89,104,110,112,124,135,148,156,171,176,186,209,211,249";
    for (n, period) in [(368, 2080), (628, 6240), (888, 16_640), (1148, 41_600), (1408, 99_840)] {
        games.push((format!("{stem},{n},{},{}", n + 28, n + 136), period));
    }
    let desk = Desk::new();
    desk.write(
        "games.txt",
        games.iter().map(|(moves, _)| format!("sub:{moves}\n")).collect::<String>(),
    );
    let periods: Vec<u64> = games.iter().map(|&(_, period)| period).collect();
    assert_eq!(
        column(&desk.json("sweep --games games.txt --of outcome"), "outcome_period"),
        json!(periods)
    );
}

#[test]
fn the_cubic_family_of_althoefer_and_bueltermann_holds() {
    let (desk, sweep) =
        (Desk::new(), "sweep sub:s,4*s,12*s+1,16*s+1 --let s=1..26 --of outcome --check");
    assert!(
        desk.ok(&format!("{sweep} outcome_period==56*s^3+52*s^2+9*s+1"))
            .contains("No counterexample.")
    );
    let wrong = desk.run(&format!("{sweep} outcome_period==56*s^3+52*s^2+9*s+min(1,s%10) --json"));
    assert_eq!(wrong.code, 1);
    assert_eq!(column(&serde_json::from_str(&wrong.out).unwrap(), "s"), json!([10, 20]));
}
