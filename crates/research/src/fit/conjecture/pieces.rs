//! The search for a *piece*: a term that gives the values in one case.
//!
//! A piece is sought through one row, the seed. It is a multiple of one term plus a constant, or
//! the polynomial through the rows nearest to the seed among those that share a residue with it.

use grundy_core::expr::Binary;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::terms::{Id, Row, TrialTerms, cost_of};
use super::vocabulary::Test;
use crate::fit::linear::{self, Equation, Screen, over_one_denominator};
use crate::fit::samples::TESTS_IN_ALL;

/// What any piece costs beside its term. With less, a shorter piece is taken for fewer rows.
const PIECE_COST: u32 = 50;

/// Some piece passes through any few rows, so they count as one.
pub fn worth(rows: usize, cost: u32) -> f64 {
    let rows = if rows > TESTS_IN_ALL { rows } else { 1 };
    rows as f64 / f64::from(PIECE_COST + cost)
}

/// The products of variables, by degree, up to each degree that is tried.
pub fn monomials(terms: &mut TrialTerms, is_wide: bool) -> Vec<Vec<Id>> {
    let width = terms.points.width;
    let highest = if is_wide { [4, 3, 2, 2].get(width - 1).copied().unwrap_or(1) } else { 1 };
    let mut bases = vec![Vec::from_iter(0..width)];
    let mut products: Vec<Vec<Id>> = (0..width).map(|variable| vec![variable]).collect();
    for degree in 1..highest {
        let longer = |product: &Vec<Id>| {
            Vec::from_iter((product[degree - 1]..width).map(|id| [&product[..], &[id]].concat()))
        };
        products = products.iter().flat_map(longer).collect();
        let new = products.iter().map(|product| terms.fold(Binary::Multiply, product));
        bases.push(new.chain(bases[degree - 1].clone()).collect());
    }
    bases
}

/// Some rows, with the values of all terms there.
pub struct Sampled {
    pub rows: Vec<Row>,
    pub columns: Vec<Vec<i64>>,
    pub values: Vec<i64>,
}

impl Sampled {
    /// In which rows a piece is right.
    pub fn agreement(&self, terms: &TrialTerms, piece: Id) -> Vec<bool> {
        terms.column(piece, &self.rows).iter().zip(&self.values).map(|(a, b)| a == b).collect()
    }

    /// The best piece of one term through the `seed`.
    pub fn multiple(&self, terms: &mut TrialTerms, tests: &[Test], seed: usize) -> Id {
        let value = self.values[seed];
        let constant = self.values.iter().filter(|&&other| other == value).count();
        let mut best = (worth(constant, cost_of(value)), None, value);
        for (term, times) in tests.iter().flat_map(|test| [1, -1, 2].map(|k| (test.term, k))) {
            let column = &self.columns[term];
            let rest = |(value, x): (&i64, &i64)| value.wrapping_sub(x.wrapping_mul(times));
            let plus = rest((&value, &column[seed]));
            let rows = self.values.iter().zip(column).filter(|&row| rest(row) == plus).count();
            let found = worth(rows, terms.cost(term) + cost_of(plus) + u32::from(times != 1));
            if found > best.0 && rows >= constant + TESTS_IN_ALL {
                best = (found, Some((times, term)), plus);
            }
        }
        terms.sum(best.1.as_slice(), best.2)
    }

    /// The sum of multiples of `basis` and a constant through the first of `places`, if it also
    /// passes through the next few, and no `known` piece does.
    pub fn combination(
        &self,
        terms: &mut TrialTerms,
        basis: &[Id],
        places: impl Iterator<Item = usize>,
        known: &[Vec<bool>],
    ) -> Option<Id> {
        let equation = |place: usize| {
            let multiples = basis.iter().rev().map(move |&id| self.columns[id][place]);
            [1].into_iter().chain(multiples).chain([self.values[place]])
        };
        let (mut screen, mut fitted, mut implied) = (Screen::default(), Vec::new(), Vec::new());
        for place in places.take(2 * basis.len() + 2 * TESTS_IN_ALL) {
            match screen.add(equation(place).map(linear::residue).collect()) {
                Equation::Independent => fitted.push(place),
                Equation::Implied => implied.push(place),
                Equation::Contradictory => return None,
            }
            if fitted.len() > basis.len() && implied.len() >= TESTS_IN_ALL {
                break;
            }
        }
        let is_same = |right: &Vec<bool>| fitted.iter().chain(&implied).all(|&place| right[place]);
        if implied.len() < TESTS_IN_ALL || known.iter().any(is_same) {
            return None;
        }
        let rows = fitted.iter().map(|&place| equation(place).map(BigInt::from).collect());
        let solution = linear::solve(rows.collect(), basis.len() + 1);
        let (numerators, denominator) = over_one_denominator(&solution);
        let small = |number: &BigInt| number.to_i32().map(i64::from);
        let numerators: Vec<i64> = numerators.iter().map(small).collect::<Option<_>>()?;
        let parts = numerators[1..].iter().rev().copied().zip(basis.iter().copied());
        let sum = terms.sum(&Vec::from_iter(parts.filter(|part| part.0 != 0)), numerators[0]);
        Some(match small(&denominator)? {
            1 => sum,
            denominator => terms.by(sum, Binary::Divide, denominator),
        })
    }

    /// The places of the rows, from the nearest to the `seed` on.
    pub fn around(&self, seed: usize, width: usize) -> Vec<usize> {
        let distance = |&place: &usize| -> u128 {
            let apart = |column: &Vec<i64>| u128::from(column[place].abs_diff(column[seed]));
            self.columns[..width].iter().map(apart).sum()
        };
        let mut places = Vec::from_iter(0..self.rows.len());
        places.sort_by_cached_key(distance);
        places
    }
}
