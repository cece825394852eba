//! The search for short formulas, on boxes of positions.

use grundy_core::Control;
use grundy_core::expr::Expr;
use grundy_core::game::Need;
use grundy_research::formulas;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];
const WYTHOFF: &str = "min(a, b) == (abs(a - b) + isqrt(5*(a - b)^2))/2";

/// All positions of `width` numbers below `side`.
fn cube(width: usize, side: i64) -> Vec<Vec<i64>> {
    let digits = |code: i64| (0..width as u32).rev().map(|i| code / side.pow(i) % side).collect();
    (0..side.pow(width as u32)).map(digits).collect()
}

fn values(formula: &str, positions: &[Vec<i64>]) -> Vec<i64> {
    let expr = Expr::parse(formula, &NAMES).unwrap();
    positions.iter().map(|at| expr.eval(at).unwrap() as i64).collect()
}

fn guess(positions: &[Vec<i64>], values: &[i64], is_condition: bool) -> Option<String> {
    let (names, control) = (&NAMES[..positions[0].len()], Control::new());
    let need = if is_condition { Need::Outcome } else { Need::Value };
    formulas(names, positions, values, need, &control).unwrap().into_iter().next()
}

/// What is found on a small box must agree with the `truth` on a larger one.
#[track_caller]
fn assert_found(truth: &str, width: usize, [side, larger]: [i64; 2], is_condition: bool) {
    let (positions, more) = (cube(width, side), cube(width, larger));
    let found = guess(&positions, &values(truth, &positions), is_condition).expect(truth);
    assert!(values(&found, &more) == values(truth, &more), "{found} for {truth}");
}

/// The condition that one of the rotations of five heaps meets `condition`.
fn rotations(condition: &str) -> String {
    let turned = |by: usize| -> String {
        let name =
            |c: char| c.to_digit(10).map_or(c.into(), |i| NAMES[(i as usize + by) % 5].to_owned());
        condition.chars().map(name).collect()
    };
    Vec::from_iter((0..5).map(turned)).join(" or ")
}

#[test]
fn published_conditions_are_found() {
    let misere = format!("when(max(a, b) <= 2, a + b == 1 or a + b == 4 and a == b, {WYTHOFF})");
    let blocked = "max(a, b) == 2*min(a, b) + 1 or a + b == 0 or (a - b) % 2 == 0 \
        and min(a, b) == 2*((abs(a - b)/2 + isqrt(5*((a - b)/2)^2))/2) + 2";
    for (truth, width, sides) in [
        ("a % 5 == 0", 1, [2000, 5000]),
        ("a == 0", 1, [2000, 5000]),
        ("a % 34 in {4, 8, 20, 24, 28} or a in {0, 14, 34}", 1, [2000, 5000]),
        ("a % 7 in {0, 2} and a != 9 or a == 3", 1, [2000, 5000]),
        (WYTHOFF, 2, [64, 300]),
        (WYTHOFF, 2, [128, 300]),
        (&misere, 2, [64, 300]),
        (blocked, 2, [100, 300]),
        ("(a - b) % 2 == 0 and min(a, b) == isqrt(2*((a - b)/2)^2)", 2, [64, 300]),
        ("abs(a - b) <= 1", 2, [64, 300]),
        ("xor(a, b, c) == 0", 3, [16, 40]),
        ("xor(a, b, c) == (max(a, b, c) <= 1)", 3, [16, 40]),
        ("xor(a, b, c, d) == (max(a, b, c, d) <= 1)", 4, [8, 17]),
        ("a == c and b == d", 4, [8, 17]),
        (
            "a + b + c + d == 3*xor(a, b, c, d) and bit_and(bit_and(a, b), bit_and(c, d)) == 0",
            4,
            [8, 17],
        ),
        (&rotations("1 == 4 and 0 + 1 == 2 + 3 and 0 >= 2 and 0 >= 3"), 5, [6, 10]),
        (&rotations("0 + 0 == 0 and 1 == 4 and 1 == 2 + 3"), 5, [6, 10]),
        ("xor(a, b, c, d, e, f) == 0", 6, [4, 7]),
        ("a + b == d + e and b + c == e + f", 6, [4, 7]),
        ("a + b == d + e and b + c == e + f", 6, [5, 7]),
        ("xor(a, b, c, d, e, f, g) == (max(a, b, c, d, e, f, g) <= 1)", 7, [4, 5]),
    ] {
        assert_found(truth, width, sides, true);
    }
}

#[test]
fn published_values_are_found() {
    for (truth, width, sides) in [
        ("a % 5", 1, [2000, 5000]),
        ("a + (a % 4 == 3) - (a % 4 == 0 and a > 0)", 1, [2000, 5000]),
        ("xor(a, b)", 2, [64, 300]),
        ("when(abs(a - b) <= 1, 0, min(a, b) + 1)", 2, [64, 300]),
        ("when(max(a, b) <= 1, 1 - xor(a, b), xor(a, b))", 2, [64, 300]),
        ("when(a > 2*b, 3*a - 5*b + 1, (a + b) % 3)", 2, [64, 300]),
        ("xor(a, b, c, d)", 4, [8, 17]),
    ] {
        assert_found(truth, width, sides, false);
    }
}

#[test]
fn a_formula_holds_at_large_positions_too() {
    let mut positions = cube(2, 50);
    positions.extend([vec![1 << 40, 1 << 40], vec![i64::MAX, i64::MAX - 1], vec![i64::MIN, 7]]);
    let mut is_p = values("a == b", &positions);
    assert_eq!(guess(&positions, &is_p, true).unwrap(), "a == b");
    is_p[2500] = 0;
    assert_eq!(guess(&positions, &is_p, true), None);
}

#[test]
fn noise_has_no_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    for (width, side) in
        [(1, 12), (1, 30), (1, 2000), (2, 4), (2, 7), (2, 99), (3, 4), (5, 6), (7, 4)]
    {
        let positions = cube(width, side);
        for range in [2, 3, 10].repeat(if positions.len() < 99 { 20 } else { 1 }) {
            let noise: Vec<i64> = positions.iter().map(|_| random.i64(0..range)).collect();
            if noise.iter().filter(|&&value| value == 1).count() > 1 {
                assert_eq!(guess(&positions, &noise, true), None);
            }
            assert_eq!(guess(&positions, &noise, false), None);
        }
    }
}
