//! Positions drawn as what they are, and the marks that tell cases apart.

use grundy::{Control, PlotRequest};
use grundy_plot::Drawing;

use crate::support::*;

fn drawn(kind: &str, game: &str, set: impl FnOnce(&mut PlotRequest)) -> Drawing {
    let mut request = PlotRequest::new(kind, game);
    set(&mut request);
    let drawing = grundy::plot(&request, &Control::new()).unwrap().0;
    assert_tidy(&drawing, game);
    drawing
}

fn position(game: &str, numbers: &str) -> Drawing {
    drawn("position", game, |request| request.position = Some(numbers.into()))
}

fn count(drawing: &Drawing, role: &str) -> usize {
    drawing.marks_of(role).count()
}

#[test]
fn a_position_is_drawn_as_what_it_is() {
    for (game, numbers, role, marks) in [
        ("wythoff", "6 9", "queen", 1),
        ("wythoff", "100 90", "queen", 1),
        ("maharaja", "4 2", "queen", 1),
        ("circular-nim:2", "3 1 4 1 5", "dish", 5),
        ("lctr", "5 3 3 1", "square", 12),
        ("mock-turtles", "2 5 7", "tail", 4),
        ("turning-corners", "2 3", "tail", 11),
        ("n -> [a] for a in 0..n - 1; coins", "3 4 4", "head", 1),
    ] {
        assert_eq!(count(&position(game, numbers), role), marks, "{game}");
    }
    let queen = position("wythoff", "2 7");
    let (at, numbers) = (centre(queen.marks_of("queen").next().unwrap()), queen.texts("number"));
    let beside = numbers
        .iter()
        .filter(|text| (text.at.0 - at.0).abs() < 1.0 || (text.at.1 - at.1).abs() < 1.0);
    assert_eq!(Vec::from_iter(beside.map(|text| text.text.as_str())), ["2", "7"]);
    // The move takes the left column, which leaves a hook.
    let young = position("lctr", "4 2 2 2");
    let left = bounds(young.marks_of("square").next().unwrap());
    assert_eq!(young.marks_of("taken").filter(|mark| centre(mark).0 < left.right).count(), 4);
    assert_eq!(count(&position("ruler", "4"), "turned"), 1);
}

#[test]
fn a_memory_or_a_pass_is_a_label() {
    let pass = position("(n, p) -> (n, 0) if p == 1; (n, p) -> (n - 1, p), (n - 2, p)", "3 1");
    assert_eq!((pass.words("memory"), count(&pass, "counter")), (vec!["p = 1 → 0"], 3));
    assert_eq!(pass.words("legend")[1], "winning move, to (3, 0)");
    let memory = position("(n, m) -> (n - t, 2*t) for t in 1..m", "4 1");
    assert_eq!(memory.words("memory"), ["m = 1 → 2"]);
    assert_eq!(count(&position("(n, a, b) -> (n - t, t, a) for t in 1..b", "4 1 2"), "counter"), 4);
    assert_eq!(position("fibonacci-nim", "8 7").words("memory"), ["the most that may be taken: 7"]);
    for heaps in ["yama-nim", "(x, y) -> (a, y), (x, a) for a in 0..min(x, y) - 1"] {
        assert_eq!(count(&position(heaps, "3 4"), "memory"), 0);
    }
}

#[test]
fn two_categories_differ_and_a_curve_is_on_top() {
    let grid = drawn("grid", "vector:(1,0),(0,1)", |request| {
        (request.size, request.options.scale) = (Some(4), Some("categorical".into()));
    });
    let [zero, one] = ["p-position", "cell"].map(|role| grid.marks_of(role).next().unwrap().colour);
    assert!(zero[0] > zero[2] && one[2] > one[0], "one is warm and the other cold");
    let sequence =
        drawn("sequence", "kayles", |request| request.options.curve = Some("x/20".into()));
    let last = |role: &str| sequence.marks.iter().rposition(|mark| mark.role == role).unwrap();
    assert!(["point", "rare", "record"].iter().all(|role| last(role) < last("curve")));
}

#[test]
fn draws_and_unknown_positions_have_their_own_marks() {
    // Play goes round between 5 and 6, and on past any bound from the multiples of 7.
    let rule = "n -> n - 1 if n < 5; n -> 11 - n if n in {5, 6}; n -> n % 3 if n > 6 and n % 7 != 0; \
                n -> 2*n if n > 0 and n % 7 == 0; loopy";
    for (to, unknown) in [(20, 2), (420, 60)] {
        let drawing =
            drawn("sequence", rule, |request| (request.to, request.bound) = (Some(to), Some(500)));
        assert!(count(&drawing, "draw") > 0);
        assert_eq!(count(&drawing, "unknown"), unknown);
    }
    let graph = drawn("graph", rule, |request| request.position = Some("5".into()));
    assert_eq!(count(&graph, "sign"), 2);
}

#[test]
fn a_flipped_grid_has_row_0_at_the_top() {
    for flip_y in [false, true] {
        let grid = drawn("grid", "wythoff", |request| {
            (request.size, request.options.flip_y) = (Some(8), flip_y)
        });
        let ticks = grid.texts("y-tick");
        assert_eq!(ticks[0].text == "0" && ticks[0].at.1 < ticks[1].at.1, flip_y);
        assert_eq!(grid.places("p-position", LINEAR)[..3], [(0, 0), (1, 2), (2, 1)]);
    }
}
