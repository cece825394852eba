use fastrand::Rng;
use grundy_core::Control;
use grundy_prove::logic::Logic;
use grundy_prove::{Numeration, StepMeter, Stop};

use crate::{cube, numerations, pick, seeds, translated};

fn number(rng: &mut Rng, depth: u32, more: &str) -> String {
    let choices = match rng.u32(..=depth) {
        0 => "x|y|z|x|y|z|0|1|2|5|(-3)|200|10^12".to_owned(),
        _ => format!(
            "(E + E)|(E - E)|(E - E)|(2*E)|(-E)|(E/2)|(E/3)|(E/(-2))|(E % 3)|(E % 16)|(E % (-2))|min(E, E)|max(E, E, E)|abs(E)|gcd(E, 6)|when(C, E, E)|(C)|((C)*E){more}"
        ),
    };
    pick(rng, &choices, &|rng, letter| {
        if letter == 'C' { condition(rng, depth - 1, more) } else { number(rng, depth - 1, more) }
    })
}

fn condition(rng: &mut Rng, depth: u32, more: &str) -> String {
    let choices = match rng.u32(..=depth) {
        0 | 1 => "E < E|E <= E|E == E|E != E|E >= E|E > E|E in {1, 4..6}",
        _ => {
            "(C) and (C)|(C) or (C)|not (C)|any(E + t == E for t in -2..x % 4)|all(t != E for t in y % 3..y % 3 + 2 if t > 1)|any(x % t == E for t in 2..3)|any(t == E for t in 300..305)"
        }
    };
    pick(rng, choices, &|rng, letter| {
        if letter == 'C' {
            condition(rng, depth - 1, more)
        } else {
            number(rng, depth.min(2), more)
        }
    })
}

/// Holds an automaton against the plain evaluator, on small numbers and on large ones near each other.
#[track_caller]
fn agrees(text: &str, numeration: &Numeration, budget: u64, rng: &mut Rng) -> bool {
    let meter = StepMeter::new(budget, &Control::new());
    let (expr, set) = match translated(text, &Logic::new(numeration, &meter)) {
        Err(Stop::Budget) => return false,
        done => done.unwrap_or_else(|stop| panic!("{text} in {numeration}: {stop:?}")),
    };
    let mut near = || {
        let (middle, spread) =
            ([0, 200, 10i128.pow(12), rng.i128(0..1 << 50)][rng.usize(..4)], 1 << rng.u32(1..12));
        [(); 3].map(|()| (middle * rng.i128(0..3) + rng.i128(-spread..spread)).max(0))
    };
    for numbers in cube(7).chain((0..200).map(|_| near())) {
        assert_eq!(
            set.holds(&numbers, numeration),
            expr.tree.eval(&numbers).unwrap() != 0,
            "{text} at {numbers:?} in {numeration}"
        );
    }
    true
}

#[test]
fn random_conditions_equal_the_plain_evaluator() {
    for numeration in numerations() {
        let more = if numeration.has_bits() { "|xor(E, E)|bit_and(E, E)|bit_or(E, E)" } else { "" };
        let depth = if numeration.radix() < 5 && numeration.is_base() { 3 } else { 1 };
        let compared = seeds(if numeration.has_bits() { 150 } else { 40 }).filter(|rng| {
            let rng = &mut rng.clone();
            agrees(&condition(rng, depth, more), &numeration, 10_000, rng)
        });
        assert!(compared.count() >= 12, "{numeration}");
    }
}

#[test]
fn roots_and_powers_are_read_in_their_own_numerations() {
    for (text, numeration) in [
        ("y == isqrt(5*x^2)", "fibonacci"),
        ("z == (x - y + isqrt(5*(x - y)*(x - y)))/2", "fibonacci"),
        ("y <= isqrt(20*x^2)", "fibonacci"),
        ("y == isqrt(2*(x + 1)^2)", "recurrence 2,1"),
        ("y == isqrt(3*x^2)", "recurrence 4,-1"),
        ("y == isqrt(9*x^2)", "base 2"),
        ("x - y in fibonacci", "fibonacci"),
        ("x + z in powers(4)", "base 2"),
        ("any(x == y + 3^k for k in 1..40)", "base 3"),
    ] {
        assert!(
            agrees(text, &numeration.parse().unwrap(), 500_000, &mut Rng::with_seed(1)),
            "{text}"
        );
    }
}

#[test]
fn endless_ranges_have_no_end() {
    let (meter, numeration) =
        (StepMeter::new(500_000, &Control::new()), Numeration::base(2).unwrap());
    let logic = Logic::new(&numeration, &meter);
    for (text, same) in [
        ("any(x == 7*t + 3 for t in 0..)", "x % 7 == 3"),
        ("all(t > x or t < y for t in 10^15..)", "x < 10^15 or x < y"),
        ("any(t > x + 10^30 for t in y..)", "1"),
        ("any(x == 2^k for k in 2..)", "x > 2 and bit_and(x, x - 1) == 0"),
    ] {
        let [a, b] = [text, same].map(|text| translated(text, &logic).unwrap().1);
        assert!(logic.differ(&a, &b).unwrap().is_empty(), "{text}");
    }
}

#[test]
fn what_no_automaton_can_read_is_named() {
    let (meter, numeration) =
        (StepMeter::new(100_000, &Control::new()), Numeration::base(3).unwrap());
    for (text, part) in [
        ("1 + x*y > 3", "x*y"),
        ("z == x/y", "x/y"),
        ("xor(x, y) == 0", "xor(x, y)"),
        ("x < isqrt(y)", "isqrt(y)"),
        ("y == isqrt(5*x^2)", "isqrt(5*x^2)"),
        ("x in squares", "squares"),
        ("x % 0 == 1", "x % 0"),
    ] {
        let Err(Stop::Outside { span, .. }) = translated(text, &Logic::new(&numeration, &meter))
        else {
            panic!("{text}")
        };
        assert_eq!(&text[span], part);
    }
}
