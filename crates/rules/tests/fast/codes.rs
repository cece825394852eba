//! Rules that are recognised as sets and codes.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::HeapGame;
use grundy_rules::Rule;
use grundy_rules::fast::heap_game;

use crate::random::clauses;
use crate::{rule, seeds};

#[track_caller]
fn assert_same_moves(rule: &Rule, game: &HeapGame, heaps: u64) {
    for heap in 0..heaps {
        let (mut typed, mut known) = (BTreeSet::new(), BTreeSet::new());
        let walk = rule.options(&[heap.into()], &mut |parts| {
            let mut parts: Vec<u64> = parts.iter().filter(|&&p| p > 0).map(|&p| p as u64).collect();
            parts.sort_unstable();
            typed.insert(parts);
            Ok(())
        });
        walk.unwrap();
        let _ = game.options::<()>(heap, |parts| {
            known.insert(parts.to_vec());
            ControlFlow::Continue(())
        });
        assert_eq!(typed, known, "{} as {game}, at heap {heap}", rule.text);
    }
}

#[test]
fn known_games_are_recognised_however_they_are_written() {
    for (text, name) in [
        ("n -> n - t for t in 1..4", "sub:1,2,3,4"),
        ("n -> n - 2, n - 5, n - 7", "sub:2,5,7"),
        ("n -> a for a in n - 3..n - 1 if n > 0", "sub:1,2,3"),
        ("n -> n - t*t for t in 1..4 if t != 3", "sub:1,4,16"),
        ("n -> n - t for t in 1..min(n, 2)", "sub:1,2"),
        ("n -> n - t for t in 1..", "nim"),
        ("n -> a for a in 0..n - 1", "nim"),
        ("n -> n - t for t in 2.. if t != 5", "allbut:1,5"),
        ("n -> n - t^2 for t in 1..", "sub:squares"),
        ("n -> n - t*t for t in 1..isqrt(n)", "sub:squares"),
        ("n -> n - t*t for t in 1..n if t*t <= n", "sub:squares"),
        ("n -> n - p for p in primes if n >= p", "sub:primes"),
        ("n -> n - t*t*t for t in 1..n", "sub:cubes"),
        ("n -> [] if n > 0", "0.(1)"),
        ("n -> n - p for p in primes", "sub:primes"),
        ("n -> [a, n - k - a] for k in 1, 2 for a in 0..n", "0.77"),
        ("n -> [a, n - 2 - a] for a in 0..(n - 2)/2", "0.07"),
        ("n -> [a, n - 1 - a] for a in 1..n - 2; n -> n - 1 if n > 1", "0.6"),
        ("n -> [] if n == 1; n -> n - 2; n -> [a, n - 3 - a] for a in 0..", "0.137"),
        ("n -> [a, n - a] for a in 1..n - 1 if 2*a != n", "grundys-game"),
        ("n -> [a, n - a] for a in 1..n - 1; n -> n - t for t in 1..", "laskers-nim"),
        ("n -> [a, b, n - 1 - a - b] for a in 0..n for b in a..n", "0.f"),
        ("n -> [a, b] for a in 0..n for b in 0..n - 1 - a", "0.(7)"),
    ] {
        let game = heap_game(&rule(text)).unwrap_or_else(|| panic!("{text}"));
        assert_eq!(game.to_string(), name, "{text}");
        assert_same_moves(&rule(text), &game, 40);
    }
}

#[test]
fn near_misses_are_not() {
    for text in [
        "n -> n - 1; n -> n - 2 if n == 500000",
        "n -> n - 1; n -> n - 2 if n % 100003 == 0",
        "n -> n - 1 if n != 100000",
        "n -> n - t for t in 0..4",
        "n -> n - t for t in 1..10^18",
        "n -> n - t for t in 1..n/2",
        "n -> n - 1 + 0 * (1 / n)",
        "n -> n - 1 if 1 / (n - 70) < 5 if 1 > 2; n -> n - 2",
        "n -> max(n - s, 0) for s in 2, 3, 5 if n > 0",
        "n -> n - t*t for t in 0..",
        "n -> n - t*t for t in 1.. if t*t < n",
        "n -> n - t*t for t in 1..n/2",
        "n -> [a, n - 1 - a] for a in 0..100000",
        "n -> [a, n - 1 - a] for a in 2..n - 3",
        "n -> [a, n - 1 - a] for a in 0..n if 2*a != n - 1",
        "n -> [a, n - 1 - a] for a in 0..n/3",
        "n -> [a, n - a] for a in 0..n",
        "n -> [a, a] for a in 0..(n - 1)/2",
        "n -> [] if n == 0; n -> n - 1",
    ] {
        assert_eq!(heap_game(&rule(text)), None, "{text}");
    }
}

#[test]
fn whatever_is_recognised_has_the_same_moves() {
    let templates = [
        "n -> n - {1|2|3|5}{||| if n {>|>=|==|!=|<} {0|1|2|3|5}}",
        "n -> {[]|0} if n {==|==|<=} {0|1|2|3}",
        "n -> n - t for t in {0|1|1|2}..{|n|n - 1|3|min(n, 4)|n/2}{|| if t {!=|<|>} {2|3|n|n - 1}| if abs(t - 3) {<|>} 2| if not t == 2| if t < 3 or t > 4| if t % 2 == 1}",
        "n -> [a, n - {0|1|2} - a] for a in {0|0|1|1|2}..{|n|n - 1|n - 2|n - 3|n/2|(n - 1)/2|9}\
         {||| if {a|2*a} {!=|<|<=} {n|n - 1|n - 2|n - a}| if n > {0|2|3}}",
        "n -> [n - k - a, a] for k in {1, 2|1..3|2..|0..1} for a in {0|1}..{n|n - k|n - k - 1}",
        "n -> [a, b] for a in {0|1}..n for b in {0|1|a}..n - {1|2} - a",
        "n -> [a, b, n - 1 - a - b] for a in {0|1}..n for b in {0|1|a|a + 1}..{n|n - a - 2}",
    ];
    let mut recognised = 0;
    for mut rng in seeds(600) {
        let rule = rule(&clauses(&mut rng, &templates, 2));
        if let Some(game) = heap_game(&rule) {
            assert_same_moves(&rule, &game, 24);
            recognised += 1;
        }
    }
    assert!(recognised >= 150, "{recognised}");
}
