//! Endless ranges mean what they say.

use serde_json::{Value, json};

use crate::{Desk, column};

fn values(desk: &Desk, rule: &str, flags: &str) -> Value {
    column(&desk.json(&format!("values '{rule}' {flags}")), "grundy")
}

#[test]
fn no_move_is_dropped() {
    let desk = Desk::new();
    for (rule, expected) in [
        ("n -> n - p + 1 for p in primes", &[0, 1, 2, 0, 1, 2, 3, 4, 0, 1, 2, 0][..]),
        ("n -> n - t/2 for t in 2..", &[0, 1, 2, 3, 4, 5]),
        ("n -> n - 3^k for k in 0..", &[0, 1, 0, 1]),
        ("n -> t for t in 0.. if t < n", &[0, 1, 2, 3]),
        ("n -> n / t for t in 2.. if n > 0", &[0, 1, 2, 2, 3, 3, 3, 3, 4]),
        ("n -> n / t for t in 2.. if n > 0 and n % t == 0", &[0, 0, 1, 1, 2, 1, 2, 1, 3]),
        ("n -> n - 1 for t in 1.. if is_prime(t^2 + n)", &[0, 1, 0, 1, 0, 1, 0]),
        ("n -> max(n - t, 0) for t in 3.. if n > 0", &[0, 1, 1, 1, 2, 2, 2, 3]),
        ("n -> n - t for t in fibonacci", &[0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 0]),
        ("n -> [i for i in n - t..n - 1] for t in 0.. if t < n", &[0, 1, 2, 1, 4, 1, 2, 1, 8]),
    ] {
        let job = format!("--to {}", expected.len() - 1);
        assert_eq!(values(&desk, rule, &job), json!(expected), "{rule}");
        desk.ok(&format!("values '{rule}' --to 120 -o rows.csv"));
        desk.ok(&format!("verify rows.csv --game '{rule}'"));
    }
    assert_eq!(values(&desk, "n -> n - 3^k for k in 0..", "--from 95 --to 97"), json!([1, 0, 1]));
}

#[test]
fn an_endless_range_equals_one_with_a_far_bound() {
    let desk = Desk::new();
    for (job, rule) in [
        ("values RULE --to 70", "n -> n - (3*t*t - t)/2, n - t + 4 for t in 5..END"),
        ("values RULE --to 70 --misere", "n -> n - 2^(t % 99), n - t for t in 1..END if t < 90"),
        ("grid RULE --size 12", "(x, y) -> (x - i, y - t + i) for t in 1..END for i in 0..t"),
        ("table RULE --max 30", "(x, y) -> (x - t + 3, y), (x, y - t/2) for t in 4..END"),
    ] {
        let rows = |end| {
            let rows = desk.json(&job.replace("RULE", &format!("'{}'", rule.replace("END", end))));
            ["grundy", "h1", "h2"].map(|key| column(&rows, key))
        };
        assert_eq!(rows(""), rows("150"), "{rule}");
    }
}

#[test]
fn the_named_sets_are_those_of_sub() {
    let desk = Desk::new();
    for set in ["primes", "squares", "cubes", "fibonacci", "factorials", "powers(3)"] {
        let expected = values(&desk, &format!("sub:{set}"), "--to 300");
        // The first is recognised, the second listed, and the third run on columns.
        for option in ["n - t", "n - 2*t + t", "n - t + n % t - n % t"] {
            let rule = format!("n -> {option} for t in {set}");
            assert_eq!(values(&desk, &rule, "--to 300"), expected, "{rule}");
        }
    }
    let member = desk.json("values 'n -> n - t for t in powers(k)' --let k=2 --to 0");
    assert_eq!(member[0]["game"], "n -> n - t for t in powers(2)");
    desk.refused("values 'n -> n - t for t in powers(1)' --to 9", "a base from 2");
    let hidden = desk.json("values 'n -> n - t for t in squares' --let squares=2 --to 4");
    assert_eq!(column(&hidden, "grundy"), json!([0, 0, 1, 1, 0]));
}

#[test]
fn a_period_is_proved_of_the_game_that_was_typed() {
    let desk = Desk::new();
    let typed = desk.json("period 'n -> n - t/2 for t in 2.. if t < 8'");
    assert_eq!((&typed["period"], &typed["preperiod"]), (&json!(4), &json!(0)));
    assert_eq!(typed["status"], "proved");
}

#[test]
fn a_range_that_cannot_be_ended_is_refused() {
    let desk = Desk::new();
    for rule in [
        "n -> n + t for t in 1..",
        "n -> n - 1 for t in 1.. if t*t % 4 == 2",
        "n -> [n - i for i in 1..]",
    ] {
        desk.refused(&format!("values '{rule}' --to 5"), "give it a bound, as in 1..n");
    }
}

#[test]
fn a_range_typed_backwards_is_an_error_but_a_member_may_have_one() {
    let desk = Desk::new();
    let rule = "n -> n - 1; n -> n - t for t in 3..1";
    desk.write("mine.game", rule);
    desk.write("list.txt", rule);
    for games in [&format!("'{rule}'"), "mine.game", "--games list.txt"] {
        desk.refused(&format!("values {games} --to 5"), "write 1..3");
    }
    desk.refused(&format!("solve '{rule}' 5"), "runs backwards");
    let family = "'n -> n - 1; n -> n - t for t in 3..k' --let k=1..3";
    desk.ok(&format!("sweep {family} -o rows.parquet"));
    desk.ok(&format!("sweep {family} -o rows.csv"));
    for rows in ["rows.parquet", "rows.csv"] {
        desk.ok(&format!("verify {rows}"));
        assert_eq!(desk.json(&format!("sweep --games {rows}"))[0]["game"], rule);
    }
    desk.ok("convert rows.parquet --columns game -o names.csv");
    assert_eq!(desk.json("sweep --games names.csv")[0]["game"], rule);
}

/// `cut-ranges/jobs.txt` has the job of each checkpoint, which holds the values of the cut range.
#[test]
fn a_checkpoint_of_a_cut_range_is_computed_again() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/heap_commands/cut-ranges");
    let stored = |name: &str| std::fs::read(format!("{folder}/{name}")).unwrap();
    for line in String::from_utf8(stored("jobs.txt")).unwrap().lines() {
        let (desk, (name, job)) = (Desk::new(), line.split_once(' ').unwrap());
        desk.write("list.txt", "kayles\nn -> n - t/2 for t in 2..\n");
        desk.write("saved", stored(name));
        let expected = desk.json(job);
        assert_eq!(desk.json(&format!("{job} --checkpoint saved")), expected, "{job}");
        let renewed = desk.read("saved");
        assert!(renewed != stored(name), "{job}");
        assert_eq!(desk.json(&format!("{job} --checkpoint saved")), expected, "{job}");
    }
}
