//! Jobs that are too large are refused for what their text or size shows, and not at their budget.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use grundy::{Control, Game, Moves, Output, Result, Ruleset, ValuesRequest};
use serde_json::json;

use crate::{Desk, column};

#[test]
fn a_hopeless_job_is_refused_before_the_work() {
    let desk = Desk::new();
    let nested = "n -> n - 1 for a in 1..10^5 for b in 1..10^5 for c in 1..10^5 if a*b*c == 7";
    for (line, words) in [
        ("solve divisor-nim 10^18", "can last 999,999,999,999,999,999 moves"),
        ("solve divisor-nim 10^18 --misere", "can last"),
        ("play divisor-nim 10^18", "can last"),
        ("table divisor-nim --heaps 2 --max 10^9 --count", "can last 999,999,999 moves"),
        ("solve 'n -> n + 3 if n < 3*10^12' 0", "can last 1,000,000,000,000 moves"),
        // Few positions, but each has very many moves.
        ("solve coprime-nim 10^7", "can last 10,000,000 moves"),
        ("solve 'n -> n + 1' 0", "rises from 0 to 1, and so on for ever"),
        ("solve 'n -> n + 1' 0 --misere", "for ever"),
        ("values 'n -> n + 2 if n % 2 == 1' --to 5", "from 1 to 3, and so on for ever"),
        ("solve '(x, y) -> (x + t, y) for t in 2..4' 0 7", "(0, 7) to (2, 7), and so on"),
        // Play rises for ever only after a while.
        ("solve 'n -> 2*n if n < 99; n -> n + 1 if n > 99' 1", "and so on for ever"),
        (&format!("solve '{nested}' 5"), "together have more"),
        (&format!("values '{nested}' --to 5"), "together have more"),
        ("values mock-turtles --to 1e7", "at 10000000 its ranges together have more"),
        ("values mock-turtles --to 1e7 --misere", "at 10000000 its ranges"),
        ("period mock-turtles --limit 1e6", "at 999999 its ranges"),
        (
            "values 'n -> n - abs(t-u) for t in 1.. for u in 1.. if t != u' --to 3",
            "give it a bound",
        ),
        ("values coprime-nim --to 2e8", "at n = 200000000"),
        ("values wythoff --at '(n, n)' --to 1e8", "have no known formula"),
        ("plot graph chomp 17x17 -o f.svg", "more than 80 positions"),
        ("plot position divisor-nim 10^18 -o f.svg", "a drawn position has at most"),
    ] {
        desk.refused(line, words);
    }
}

#[test]
fn a_job_that_only_looks_hopeless_is_answered() {
    let desk = Desk::new();
    for (line, outcome) in [
        // The line of play just fits in the budget.
        ("solve 'n -> n + 1 if n < 19999' 0 --budget 20001", "N"),
        ("solve 'n -> n + 1 if n != 30000' 0", "P"),
        ("solve 'n -> n + 1 if n % 1000 != 999' 0", "N"),
        ("solve 'n -> n - 1 if n > 10^18 - 5' 10^18", "N"),
        // The last move is tried first, and wins.
        ("solve 'n -> n - 1 if n > 0; n -> 1 if n > 1' 10^18 --misere --moves 0", "N"),
    ] {
        assert_eq!(desk.json(line)["outcome"], outcome, "{line}");
    }
    // The middle of the outer loop has a long inner one, but no other number has.
    let spike = "n -> n - 1 for a in 1..20001 for b in 1..10^4 * (a == 10001) if b == 1";
    let rows = desk.json(&format!("values '{spike}' --to 2"));
    assert_eq!(column(&rows, "grundy"), json!([0, 1, 0]));
}

#[test]
fn values_asks_for_no_heap_past_the_last() {
    static FARTHEST: AtomicI64 = AtomicI64::new(0);
    struct Watched;
    impl Ruleset for Watched {
        fn name(&self) -> String {
            "watched".into()
        }

        fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
            FARTHEST.fetch_max(position[0] as i64, Relaxed);
            moves.to(&[position[0] - 1])
        }
    }
    for misere in [false, true] {
        let mut request = ValuesRequest::for_game(&Game::new(Watched), 5);
        request.misere = misere;
        grundy::values(&request, Output::memory(), &Control::new()).unwrap();
        assert_eq!(FARTHEST.swap(0, Relaxed), 5);
    }
}

#[test]
fn values_seeks_a_period_further_on_only_where_that_is_cheap() {
    let desk = Desk::new();
    let status =
        |game: &str| desk.json(&format!("values {game} --to 5 -o t.csv"))["status"].clone();
    let no_repeat =
        |most| format!("'(n, k) -> (n - t, t) for t in 1..{most} if t != k' --at '(n, 0)'");
    for cheap in ["sub:1..1000", "kayles", &no_repeat(4)] {
        assert_eq!(status(cheap), "proved", "{cheap}");
    }
    assert_eq!(status(&no_repeat(300)), json!(null));
}

#[cfg(target_os = "linux")]
#[test]
fn remoteness_that_cannot_fit_is_refused() {
    let mut limited = std::process::Command::new("sh");
    let line =
        "ulimit -v 2000000; exec \"$0\" values sub:squares --to 1e9 --of remoteness --threads 1";
    let ran = crate::ran(limited.args(["-c", line, env!("CARGO_BIN_EXE_grundy")]));
    assert!(ran.code == 2 && ran.err.contains("would need 4.0 GB"), "{}", ran.err);
}
