//! `--check` on positions, and on a sweep's status.

use serde_json::{Value, json};

use crate::{Desk, column, ran};

/// The exit code and the rows.
fn checked(job: &str, check: &str) -> (i32, Value) {
    let ran = ran(Desk::new().command(job).args(["--json", "--check", check]));
    (ran.code, serde_json::from_str(&ran.out).unwrap_or_else(|_| ran.err.into()))
}

#[test]
fn true_conjectures_have_no_counterexample() {
    for (job, check) in [
        ("table nim --heaps 3 --max 31", "is_p == (xor(h1, h2, h3) == 0)"),
        ("table nim --max 3,5", "(outcome == 'P') == (h1 == h2)"),
        ("table wythoff --max 300", "is_p == (h1 == (h2-h1 + isqrt(5*(h2-h1)^2))/2)"),
        ("grid nim --size 50", "grundy == xor(x, y)"),
        ("grid euclid --size 9", "x > 0 and y > 0"),
        ("grid (a,b)->(a-1,b),(a,b-1) --size 9", "grundy == (a + b) % 2"),
        ("values sub:1..k --let k=1..9 --to 99", "grundy == heap % (k + 1)"),
        ("values sub:squares --of remoteness --to 99", "is_p == (remoteness % 2 == 0)"),
        ("table moore:k --let k=2..3 --heaps 3 --max 1", "is_p == ((h1 + h2 + h3) % (k + 1) == 0)"),
    ] {
        assert_eq!(checked(job, check), (0, json!([])), "{job}");
    }
}

#[test]
fn the_least_counterexamples_come_first() {
    let (code, rows) =
        checked("table nim --heaps 3 --max 3 --misere", "is_p == (xor(h1,h2,h3)==0)");
    assert_eq!((code, column(&rows, "outcome")), (1, json!(["N", "P", "N", "P"])));
    assert_eq!(column(&rows, "h2"), json!([0, 0, 1, 1]));
    let (code, rows) = checked("values kayles --to 20", "grundy < 5");
    assert_eq!((code, column(&rows, "heap")), (1, json!([11, 15])));
    let (code, rows) = checked("grid sub:1..k --let k=1..2 --size 3", "grundy < 3");
    assert_eq!((code, column(&rows, "k")), (1, json!([2, 2])));
    assert_eq!(checked("table nim --max 3,3 --count", "is_p"), (1, json!(12)));
}

#[test]
fn a_bad_check_names_its_cause() {
    for (job, check, words) in [
        ("table nim --heaps 2 --max 3", "h3 == 0", "unknown name 'h3'"),
        ("grid nim --size 3", "6 / (2 - x) > 0", "at (2, 0)"),
        ("values sub:k --let k=1..3 --to 5", "heap / (k - 2) < 9", "k = 2"),
        ("values nim --to 5 --histogram", "is_p", "--histogram"),
        ("sweep sub:1,2", "status == 0", "status == proved"),
        ("sweep sub:1,2", "period == open", "status == proved"),
    ] {
        let (code, message) = checked(job, check);
        assert!(code == 2 && message.as_str().unwrap().contains(words), "{job}: {message}");
    }
}

#[test]
fn a_sweeps_status_compares_with_its_names() {
    // Of these, 0.04 and 0.06 are open.
    let job = "sweep 0.0? --limit 400";
    let open = json!(["0.04", "0.06"]);
    for (check, code, games) in [
        ("status == proved", 1, &open),
        ("status != 'open'", 1, &open),
        ("status != \"proved\" or period <= 34", 0, &json!([])),
        ("status == open and period == 1 or status == proved", 3, &open),
    ] {
        let (found, rows) = checked(job, check);
        assert_eq!((found, &column(&rows, "game")), (code, games), "{check}");
    }
}
