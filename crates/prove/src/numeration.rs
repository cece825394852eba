//! Ways to write the whole numbers in digits, most significant first.
//!
//! The valid words are those of a small automaton. In state i the largest digit is `largest[i]`, which
//! leads to the next state, and any smaller digit leads back to state 0. The words of one length, in
//! lexicographic order, stand for 0, 1, 2, …. So a digit with m more after it weighs as much as there
//! are words of length m. This is the numeration of a Parry number, and base k has one state.

use std::fmt;
use std::str::FromStr;

use grundy_core::expr::integer;
use grundy_core::words::joined;
use grundy_core::{Error, Result};

/// The highest order of a recurrence, and the most digits.
pub const MAX_ORDER: usize = 3;
pub const MAX_RADIX: usize = 64;

/// Base k, or the numeration of a linear recurrence of Pisot type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeration {
    coefficients: Vec<i64>,
    largest: Vec<u8>,
    /// Where the largest digit leads from the last state.
    back: usize,
    /// Those that fit in 127 bits.
    weights: Vec<u128>,
}

impl Numeration {
    pub fn base(radix: usize) -> Option<Self> {
        Self::recurrence(&[radix.try_into().ok()?]).ok()
    }

    /// The numeration whose weights follow U(n) = c₁U(n − 1) + c₂U(n − 2) + ….
    pub fn recurrence(coefficients: &[i64]) -> Result<Self> {
        let bad = |cause: &str| {
            Err(Error::input(format!("the recurrence {} {cause}", joined(coefficients, ","))))
        };
        if !(1..=MAX_ORDER).contains(&coefficients.len()) || coefficients.last() == Some(&0) {
            return bad("must have 1 to 3 coefficients, of which the last is not 0");
        }
        if coefficients.iter().any(|own| own.unsigned_abs() > MAX_RADIX as u64) {
            return bad("has a coefficient past the limit of 64");
        }
        let Some(root) = pisot_root(coefficients) else {
            return bad(
                "is not of Pisot type: one root must be above 1, and the others inside the unit circle",
            );
        };
        let Some((largest, back)) = expansion(coefficients, root) else {
            return bad("has no greedy numeration that follows it from the first weight on");
        };
        let mut own =
            Self { coefficients: coefficients.to_vec(), largest, back, weights: Vec::new() };
        let next = |counts: &Vec<u128>| {
            let count = |state: usize| {
                counts[0]
                    .checked_mul(own.largest[state].into())?
                    .checked_add(counts[own.next(state)])
            };
            (0..own.order()).map(count).collect::<Option<Vec<_>>>().filter(|all| all[0] < 1 << 127)
        };
        own.weights = std::iter::successors(Some(vec![1; own.order()]), next)
            .map(|counts| counts[0])
            .collect();
        Ok(own)
    }

    /// The numeration in which ⌊n√d⌋ is automatic: that of the least unit of its field.
    pub fn of_root(d: i128) -> Option<Self> {
        let mut all = (1..MAX_RADIX as i64)
            .flat_map(|a| [[a, 1], [a, -1]])
            .filter_map(|own| Self::recurrence(&own).ok());
        all.find(|own| own.root_ratio(d).is_some())
    }

    /// (s, t) with √d = s/t · √Δ, if the recurrence has order 2 and the discriminant Δ.
    pub fn root_ratio(&self, d: i128) -> Option<(i128, i128)> {
        let &[a, b] = &self.coefficients[..] else { return None };
        let discriminant = i128::from(a * a + 4 * b);
        let product = d.checked_mul(discriminant)?;
        let root = product.checked_isqrt().filter(|root| root * root == product)?;
        let common = grundy_core::numbers::gcd(root as u128, discriminant as u128) as i128;
        Some((root / common, discriminant / common))
    }

    pub fn coefficients(&self) -> &[i64] {
        &self.coefficients
    }

    pub fn order(&self) -> usize {
        self.largest.len()
    }

    /// The number of digits.
    pub fn radix(&self) -> usize {
        usize::from(self.largest[0]) + 1
    }

    /// Whether this is base k, in which every word is valid.
    pub fn is_base(&self) -> bool {
        self.order() == 1
    }

    /// Whether digits hold whole groups of bits.
    pub fn has_bits(&self) -> bool {
        self.is_base() && self.radix().is_power_of_two()
    }

    pub fn largest(&self, state: usize) -> usize {
        self.largest[state].into()
    }

    /// Where the largest digit leads.
    pub fn next(&self, state: usize) -> usize {
        if state + 1 < self.order() { state + 1 } else { self.back }
    }

    /// The state after a digit, if that is valid.
    pub fn after(&self, state: usize, digit: usize) -> Option<usize> {
        (digit <= self.largest(state))
            .then(|| if digit == self.largest(state) { self.next(state) } else { 0 })
    }

    pub fn weights(&self) -> &[u128] {
        &self.weights
    }

    /// With no leading zero. The number must be below 2^127.
    pub fn digits(&self, mut number: u128) -> Vec<u8> {
        let length = self.weights.partition_point(|&weight| weight <= number);
        let digit = |weight: &u128| {
            let digit = number / weight;
            number %= weight;
            digit as u8
        };
        self.weights[..length].iter().rev().map(digit).collect()
    }

    /// The digits of each number, and the most that one has.
    pub(crate) fn spelled(&self, numbers: &[i128]) -> (Vec<Vec<u8>>, usize) {
        let words = Vec::from_iter(numbers.iter().map(|&number| self.digits(number as u128)));
        let length = words.iter().map(Vec::len).max().unwrap_or(0);
        (words, length)
    }

    /// The number of a word, if it is below 2^127.
    pub fn number(&self, digits: &[u8]) -> Option<i128> {
        let mut places = digits.iter().rev().enumerate().filter(|(_, digit)| **digit != 0);
        places.try_fold(0i128, |sum, (place, &digit)| {
            sum.checked_add((*self.weights.get(place)? as i128).checked_mul(digit.into())?)
        })
    }

    /// How to write a number, as the end of a sentence.
    pub fn words(&self) -> String {
        match self.is_base() {
            true => format!("in base {}", self.radix()),
            false => format!("greedily in the weights {}, …", joined(&self.weights[..6], ", ")),
        }
    }
}

/// The largest root, if the others lie inside the unit circle. No proof rests on its rounding.
fn pisot_root(coefficients: &[i64]) -> Option<f64> {
    let at = |x: f64| coefficients.iter().fold(1.0, |sum, &own| sum * x - own as f64);
    let (mut low, mut high) = (1.0, 1.0 + 3.0 * MAX_RADIX as f64);
    (at(low) < 0.0).then_some(())?;
    for _ in 0..80 {
        let middle = f64::midpoint(low, high);
        *if at(middle) < 0.0 { &mut low } else { &mut high } = middle;
    }
    // The other roots are those of x² + px + q.
    let coefficient = |at: usize| coefficients.get(at).map_or(0.0, |&own| own as f64);
    let p = high - coefficient(0);
    let q = high * p - coefficient(1);
    (q.abs() < 1.0 - 1e-9 && p.abs() < 1.0 + q - 1e-9).then_some(high)
}

/// The largest valid word, which is the expansion of 1 in the root, if it repeats after as many
/// digits as the recurrence has terms.
fn expansion(coefficients: &[i64], root: f64) -> Option<(Vec<u8>, usize)> {
    let order = coefficients.len();
    // What is left of 1, as a polynomial in the root from its constant term on.
    let (mut rests, mut largest) =
        (vec![Vec::from_iter((0..order).map(|power| i64::from(power == 0)))], Vec::new());
    for step in 0..order {
        let (rest, top) = (&rests[step], rests[step][order - 1]);
        let lower = |power: usize| power.checked_sub(1).map_or(0, |below| rest[below]);
        let mut next: Vec<i64> =
            (0..order).map(|power| lower(power) + top * coefficients[order - 1 - power]).collect();
        let value = next.iter().rev().fold(0.0, |sum, &own| sum * root + own as f64);
        let digit = (value - 1e-9).ceil() as i64 - 1;
        next[0] -= digit;
        largest.push(u8::try_from(digit).ok().filter(|&digit| usize::from(digit) < MAX_RADIX)?);
        rests.push(next);
    }
    let back = rests[..order].iter().position(|rest| *rest == rests[order])?;
    // No end of a valid word may be larger than the largest word. The linear automata rely on it.
    let word = |from: usize| {
        largest[from..].iter().chain(largest[back..].iter().cycle()).take(4 * MAX_ORDER)
    };
    (largest[0] > 0 && (1..order).all(|from| word(from).le(word(0))))
        .then_some((largest.clone(), back))
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.coefficients[..] {
            [radix] => write!(f, "base {radix}"),
            [1, 1] => f.write_str("fibonacci"),
            _ => write!(f, "recurrence {}", joined(&self.coefficients, ",")),
        }
    }
}

impl FromStr for Numeration {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = typed.trim().to_lowercase();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        let pieces = rest
            .split(|c: char| c.is_whitespace() || ",:=()[]_".contains(c))
            .filter(|piece| !piece.is_empty());
        let numbers: Option<Vec<i64>> =
            pieces.map(|piece| integer(piece).ok()?.try_into().ok()).collect();
        match (name, numbers.as_deref()) {
            ("binary", Some([])) => Self::recurrence(&[2]),
            ("fibonacci" | "fib" | "zeckendorf", Some([])) => Self::recurrence(&[1, 1]),
            ("tribonacci", Some([])) => Self::recurrence(&[1, 1, 1]),
            ("base" | "", Some(&[radix])) => {
                usize::try_from(radix).ok().and_then(Self::base).ok_or_else(|| {
                    Error::input(format!("a base is from 2 to {MAX_RADIX}, not {radix}"))
                })
            }
            ("recurrence" | "", Some(all @ [_, ..])) => Self::recurrence(all),
            _ => Err(Error::input(format!(
                "'{typed:.40}' is no numeration; write 'base 3', 'fibonacci' or 'recurrence 2,1'"
            ))),
        }
    }
}

/// The digit of a word that has so many after it. Leading zeros pad the word.
#[inline]
pub(crate) fn digit_at(word: &[u8], later: usize) -> usize {
    word.len().checked_sub(later + 1).map_or(0, |at| word[at].into())
}
