use grundy_rules::{ForItem, Node, Qualifier, Rule};

use crate::{options, rule};

/// The heaps that one move can leave.
fn heaps(text: &str, heap: i128) -> Vec<i128> {
    options(text, &[heap]).unwrap().concat()
}

#[test]
fn items_give_their_numbers_in_order() {
    for (items, heap, expected) in [
        ("3, 1, 3", 9, &[3, 1, 3][..]),
        ("2..4, 7", 0, &[2, 3, 4, 7]),
        ("4..2", 9, &[]),
        ("7.. if t <= n", 9, &[7, 8, 9]),
        ("10.. if t <= n", 9, &[]),
        ("primes if t <= n", 11, &[2, 3, 5, 7, 11]),
        ("primes if t <= n", 1, &[]),
        ("1.., squares if t^3 <= n", 64, &[1, 2, 3, 4, 1, 4]),
        ("powers(n) if t < 30", 3, &[1, 3, 9, 27]),
        ("divisors(n)", 36, &[1, 2, 3, 4, 6, 9, 12, 18, 36]),
        ("divisors(n)", 0, &[]),
        ("divisors(n - 9)", 5, &[1, 2, 4]),
        (
            "divisors(n)",
            4294967291 * 4294967279,
            &[1, 4294967279, 4294967291, 4294967291 * 4294967279],
        ),
        ("{1, 5..6}", 0, &[1, 5, 6]),
        ("(1, 2)", 0, &[1, 2]),
        ("(n - 1)/2..(n + 1)/2", 5, &[2, 3]),
    ] {
        assert_eq!(heaps(&format!("n -> t for t in {items}"), heap), expected, "{items}");
    }
    let passes_the_largest =
        options("(x, y) -> (7 - t, 0), (5 - t, 1) for t in 5..", &[2, 5]).unwrap();
    assert_eq!(passes_the_largest, [[2, 0], [0, 1], [1, 0], [0, 0]]);
}

#[test]
fn qualifiers_nest_and_apply_to_every_option_of_their_clause() {
    let text = "n -> 10a + b, a for a in 1..3 if a != 2 for b in a..3; m -> m - 1";
    assert_eq!(heaps(text, 7), [11, 1, 12, 1, 13, 1, 33, 3, 6]);
    assert_eq!(heaps("n -> 6/n if n > 0", 0), []);
    assert_eq!(heaps("n -> when(n > 0, 6/n, 1), (n < 1) + (n < 2) if not n % 2", 0), [1, 2]);
}

#[test]
fn a_negative_coordinate_makes_no_move() {
    assert_eq!(heaps("n -> n - 1, n - 2, n - 3", 2), [1, 0]);
    assert_eq!(options("(x, y) -> (x + 1, y - 1), (x - 1, y + 1)", &[0, 1]).unwrap(), [[1, 0]]);
    assert_eq!(options("n -> [n - 3, 1], [n - 2, 1]", &[2]).unwrap(), [[0, 1]]);
    assert_eq!(options("n -> [i for i in a..1] for a in -1..0", &[2]).unwrap(), [[0, 1]]);
}

#[test]
fn a_sum_may_have_any_number_of_parts() {
    let sums = options("n -> [], [i for i in a..n - 1 if i != 2] for a in 1, 4", &[4]).unwrap();
    assert_eq!(sums, [vec![], vec![1, 3], vec![], vec![]]);
    let two = "(x, y) -> [(i, y) for i in 0..x - 1], [(x, i) for i in 0..y - 1]";
    assert_eq!(options(two, &[2, 1]).unwrap(), [vec![0, 1, 1, 1], vec![2, 0]]);
}

#[test]
fn slots_hold_the_coordinates_then_the_family_then_the_loops() {
    let family = Rule::parse("(x, y) -> (x - t, y) for t in k..", &["k"]).unwrap();
    assert_eq!(family.clauses[0].names, ["x", "y", "k", "t"]);
    let Qualifier::For { slot: 3, items } = &family.clauses[0].qualifiers[0] else { panic!() };
    assert!(matches!(&items[..], [ForItem::From(first)] if first.node == Node::Variable(2)));
    let member = family.bind(&[4]).unwrap();
    assert_eq!(
        member.clauses[0].options,
        rule("(a, b) -> (a - s, b) for s in 4..").clauses[0].options
    );
}
