//! Polynomials with exact rational coefficients.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Serialize, Serializer};

/// A value of the variable, and the column's value there.
pub(super) type Sample = (i64, i64);

/// A polynomial with rational coefficients. In JSON it is the list of those, from the constant
/// term up, each an integer or a string `"a/b"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    /// From the constant term up: at least one, and no zero at the end but for the constant.
    numerators: Vec<BigInt>,
    /// The least that is positive.
    denominator: BigInt,
}

impl Polynomial {
    /// The polynomial of least degree through `points`, by Newton's divided differences.
    pub(super) fn through(points: &[Sample]) -> Self {
        let x = |i: usize| BigInt::from(points[i].0);
        let mut differences: Vec<_> =
            points.iter().map(|&(_, y)| BigRational::from_integer(y.into())).collect();
        for order in 1..points.len() {
            for i in (order..points.len()).rev() {
                differences[i] = (&differences[i] - &differences[i - 1]) / (x(i) - x(i - order));
            }
        }
        while differences.len() > 1 && differences.last().is_some_and(Zero::is_zero) {
            differences.pop();
        }
        // Horner's rule on Newton's form: multiply by (x - xᵢ), then add the next difference.
        let mut coefficients: Vec<BigRational> = Vec::new();
        for (i, difference) in differences.into_iter().enumerate().rev() {
            coefficients.insert(0, difference);
            for power in 1..coefficients.len() {
                let product = &coefficients[power] * x(i);
                coefficients[power - 1] -= product;
            }
        }
        let denominator =
            coefficients.iter().fold(BigInt::one(), |common, c| (c * &common).denom() * common);
        let numerators = coefficients.iter().map(|c| (c * &denominator).to_integer()).collect();
        Self { numerators, denominator }
    }

    pub(super) fn passes_through(&self, (x, y): Sample) -> bool {
        let value = self.numerators.iter().rev().fold(BigInt::zero(), |sum, c| sum * x + c);
        value == &self.denominator * y
    }

    /// The highest power; 0 for any constant.
    pub fn degree(&self) -> usize {
        self.numerators.len() - 1
    }

    /// The coefficients from the constant term up, each written as `7` or `-1/2`.
    pub fn coefficients(&self) -> Vec<String> {
        self.fractions().map(|fraction| fraction.to_string()).collect()
    }

    fn fractions(&self) -> impl Iterator<Item = BigRational> {
        self.numerators.iter().map(|top| BigRational::new(top.clone(), self.denominator.clone()))
    }

    /// The polynomial as people write it, such as `(n^2 + n)/2`.
    pub(super) fn written(&self, variable: &str) -> String {
        let sum = self.numerator(variable);
        if self.denominator.is_one() { sum } else { format!("({sum})/{}", self.denominator) }
    }

    /// The claim that `column` equals it, with no division, since that of `--check` rounds.
    pub(super) fn equation(&self, column: &str, variable: &str) -> String {
        let sum = self.numerator(variable);
        match self.denominator.is_one() {
            true => format!("{column} == {sum}"),
            false => format!("{}*{column} == {sum}", self.denominator),
        }
    }

    /// The polynomial times its denominator, from the highest power down.
    fn numerator(&self, variable: &str) -> String {
        let mut sum = String::new();
        for (power, coefficient) in self.numerators.iter().enumerate().rev() {
            sum += match (power == self.degree(), coefficient.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                _ if coefficient.is_zero() => continue,
                (false, false) => " + ",
                (false, true) => " - ",
            };
            sum += &match (power, coefficient.abs()) {
                (0, size) => size.to_string(),
                (_, size) if size.is_one() => variable.to_owned(),
                (_, size) => format!("{size}*{variable}"),
            };
            if power > 1 {
                sum += &format!("^{power}");
            }
        }
        sum
    }
}

impl Serialize for Polynomial {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.fractions().map(|fraction| {
            match fraction.numer().to_i64().filter(|_| fraction.is_integer()) {
                Some(integer) => serde_json::Value::from(integer),
                None => format!("{}/{}", fraction.numer(), fraction.denom()).into(),
            }
        }))
    }
}
