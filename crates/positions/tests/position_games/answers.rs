//! Worked examples, and what is said of them.

use grundy_core::sequence::Play::{Misere, Normal};

use crate::plain::*;

/// Asserts that the answer says each of `phrases`, however its lines are broken.
fn says(line: &str, play: grundy_core::sequence::Play, phrases: &[&str]) {
    let text = solve(line, play).to_string();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases.iter().for_each(|phrase| assert!(words.contains(phrase), "no '{phrase}' in\n{text}"));
}

#[test]
fn winning_moves_come_in_the_order_of_the_heaps() {
    assert_eq!(moves(&solve("nim 3 5 7", Normal)), [[2, 5, 7], [3, 4, 7], [3, 5, 6]]);
    assert_eq!(moves(&solve("nimble 1 4 4 5", Normal)), [[1, 0, 4, 5], [1, 4, 4, 1]]);
    assert_eq!(moves(&solve("kayles 5", Normal)), [[2, 2]]);
    assert_eq!(moves(&solve("sub:2,3 4", Normal)), [[1]]);
    assert_eq!(moves(&solve("sub:1..4 20", Misere)), [[16]]);
    assert_eq!(moves(&solve("halve-and-flip 10 -10", Normal)), [[-5, -10]]);
}

#[test]
fn misere_sums_do_not_go_by_nim_sum() {
    let lines =
        ["nim 1 1", "nim 1 1 1", "sub:1..3 5 5", "sub:1..3 6 6", "nim 10^18 + nimble 10^18"];
    assert_eq!(lines.map(|line| solve(line, Misere).is_won()), [true, false, true, false, false]);
}

#[test]
fn wythoff_is_exact_where_floating_point_is_not() {
    assert!(!solve("wythoff 165580140 267914295", Normal).is_won());
    assert!(solve("wythoff 165580141 267914296", Normal).is_won());
    // n = 10^18, and φ = 1.618033988749894848 2…
    assert!(!solve("wythoff 1618033988749894848 2618033988749894848", Normal).is_won());
}

#[test]
fn more_moves_is_exact() {
    let cut = |line: &str, most| {
        let answer = grundy_positions::answer::solve(
            &position(line),
            Normal,
            (most, true),
            false,
            allowance(),
        );
        answer.map(|answer| (answer.moves.len(), answer.more_moves)).unwrap()
    };
    assert_eq!(
        [0, 2, 3].map(|most| cut("nim 3 5 7 7 7", most)),
        [(0, true), (2, true), (3, false)]
    );
    assert_eq!(cut("kayles 10^18", 100), (100, true));
}

#[test]
fn explanations() {
    says("nim 3 5 7", Normal, &["3 · ● ● 5 ● · ● 7 ● ● ● odd ^", "box worth 1", "→ 2 · ● ·"]);
    says("nimble 2 5", Normal, &["5 → 2 to (2, 2) pairs up", "Tweedledum", "square 5 to square 2"]);
    says("nimble 1 2 3", Normal, &["3 → 1 answer 2 → off to (1, 0, 1) pairs up"]);
    says("linear-nim 10", Normal, &["multiples of 4", "Take 2, then complete each move to 4"]);
    says(
        "sub:1..4 20",
        Normal,
        &["second player wins by completing each move to 5", "answer 17 → 15"],
    );
    says("sub:1..4 20", Misere, &["leave 1 on division by 5", "Take 4, then complete"]);
    says("kayles 5", Normal, &["options 4 1+3 2+2 3 1+2 values 1 2 0 3 3 mex 4"]);
    says("nim 0 0", Misere, &["no move, so the player to move has won"]);
    let text = solve("sub:1,3,4 100", Normal).to_string();
    assert!(text.contains("leave 0 or 2 on division by 7") && !text.contains("complete"));
}

#[test]
fn the_answer_for_many_heaps_is_short() {
    let mut random = fastrand::Rng::with_seed(8);
    let heaps: Vec<String> = (0..10_000).map(|_| random.u64(..).to_string()).collect();
    let names = "nim nimble kayles welter silver-dollar staircase moore:2 halve-and-flip";
    for name in names.split(' ') {
        let text = solve(&format!("{name} {}", heaps.join(" ")), Normal).to_string();
        assert!(text.lines().count() < 150 && text.len() < 20_000, "{text}");
    }
}
