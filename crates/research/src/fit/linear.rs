//! Systems of linear equations: a quick screen modulo a prime, and the exact solution.
//!
//! The screen only proposes. A formula is solved exactly and then held against every row, so an
//! unlucky prime can at worst hide one.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

/// Below 2^32, so that a product of residues and one more fits in 64 bits.
const PRIME: u64 = 4_294_967_291;

pub(super) fn residue(number: i64) -> u64 {
    number.rem_euclid(PRIME as i64) as u64
}

pub(super) fn product(a: u64, b: u64) -> u64 {
    a * b % PRIME
}

/// By Fermat's little theorem.
fn inverse(a: u64) -> u64 {
    (0..32).rev().fold(1, |power, bit| {
        let square = product(power, power);
        if (PRIME - 2) >> bit & 1 == 1 { product(square, a) } else { square }
    })
}

/// How an equation stands to those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Equation {
    Independent,
    Implied,
    Contradictory,
}

/// Independent equations modulo the prime, in echelon form.
#[derive(Default)]
pub(super) struct Screen {
    /// Each with the first unknown that it has, whose coefficient is 1.
    rows: Vec<(usize, Vec<u64>)>,
}

impl Screen {
    /// Takes the residues of an equation's coefficients and, last, of its right side.
    pub fn add(&mut self, mut row: Vec<u64>) -> Equation {
        for (first, known) in &self.rows {
            if row[*first] != 0 {
                let factor = PRIME - row[*first];
                for (cell, known) in row[*first..].iter_mut().zip(&known[*first..]) {
                    *cell = (*cell + factor * known) % PRIME;
                }
            }
        }
        match row.iter().position(|&cell| cell != 0) {
            None => Equation::Implied,
            Some(first) if first + 1 == row.len() => Equation::Contradictory,
            Some(first) => {
                let scale = inverse(row[first]);
                row.iter_mut().for_each(|cell| *cell = product(*cell, scale));
                self.rows.push((first, row));
                Equation::Independent
            }
        }
    }

    /// How many of the equations are independent.
    pub fn rank(&self) -> usize {
        self.rows.len()
    }
}

/// A solution of independent equations, each with its right side last, by Bareiss's elimination.
/// Where there are several, it is the one in the earliest of the `unknowns`.
pub(super) fn solve(mut rows: Vec<Vec<BigInt>>, unknowns: usize) -> Vec<BigRational> {
    let (mut pivots, mut divisor) = (Vec::new(), BigInt::one());
    for column in 0..unknowns {
        let done = pivots.len();
        let Some(found) = (done..rows.len()).find(|&i| !rows[i][column].is_zero()) else {
            continue;
        };
        rows.swap(done, found);
        let (above, below) = rows.split_at_mut(done + 1);
        let pivot = &above[done];
        for row in below {
            let factor = row[column].clone();
            for (cell, known) in row[column..].iter_mut().zip(&pivot[column..]) {
                *cell = (&*cell * &pivot[column] - &factor * known) / &divisor;
            }
        }
        divisor = pivot[column].clone();
        pivots.push(column);
    }
    let mut solution = vec![BigRational::zero(); unknowns];
    for (row, &column) in rows.iter().zip(&pivots).rev() {
        let later: BigRational = (column + 1..unknowns).map(|i| &solution[i] * &row[i]).sum();
        solution[column] = (-later + &row[unknowns]) / &row[column];
    }
    solution
}

/// The numerators of `fractions` over their least common denominator, and that.
pub(super) fn over_one_denominator(fractions: &[BigRational]) -> (Vec<BigInt>, BigInt) {
    let denominator =
        fractions.iter().fold(BigInt::one(), |common, c| (c * &common).denom() * common);
    (fractions.iter().map(|c| (c * &denominator).to_integer()).collect(), denominator)
}
