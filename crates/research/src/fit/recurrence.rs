//! The search for a linear recurrence with constant coefficients.
//!
//! One of order d has d coefficients and d first terms, so 2d samples determine it.

use grundy_core::{Control, Result};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::linear::{self, Equation, Screen, over_one_denominator};
use super::samples::{Observation, is_tested};
use super::sum::{Monomial, Sum};

pub(super) const MAX_ORDER: usize = 40;
/// A closed form is sought for roots up to this size, and data that starts by this index. Larger
/// powers would pass the 128 bits of an expression.
const MAX_ROOT: i64 = 1000;
const LATEST_START: i64 = 32;

/// a(n) = (c1·a(n − 1) + c2·a(n − 2) + …) / `denominator`.
pub(super) struct Recurrence {
    pub numerators: Vec<BigInt>,
    pub denominator: BigInt,
    /// The terms that start it.
    pub first: Vec<Observation>,
    /// Its solution, if the roots of its characteristic polynomial are integers.
    pub closed: Option<Sum>,
}

impl Recurrence {
    pub fn coefficients(&self) -> Vec<String> {
        let fraction = |top: &BigInt| BigRational::new(top.clone(), self.denominator.clone());
        self.numerators.iter().map(|top| fraction(top).to_string()).collect()
    }

    /// Whether the last of `window` follows from those before it.
    fn holds(&self, window: &[Observation]) -> bool {
        let earlier = window.iter().rev().skip(1);
        let sum: BigInt = self.numerators.iter().zip(earlier).map(|(c, a)| c * a.value).sum();
        sum == &self.denominator * window[window.len() - 1].value
    }

    /// A polynomial times a power for each root. The first terms fix it, since it obeys the
    /// recurrence.
    fn solved(&self) -> Option<Sum> {
        if !self.denominator.is_one() || !(0..=LATEST_START).contains(&self.first[0].at[0]) {
            return None;
        }
        // The characteristic polynomial, from the highest power down.
        let mut rest: Vec<BigInt> =
            [BigInt::one()].into_iter().chain(self.numerators.iter().map(|c| -c)).collect();
        let largest = rest.last()?.abs().to_i64().unwrap_or(MAX_ROOT).min(MAX_ROOT);
        let mut terms = Vec::new();
        for base in (1..=largest).flat_map(|size| [size, -size]) {
            let mut power = 0;
            while let Some(quotient) = without_root(&rest, base) {
                terms.push(Monomial { base, powers: [power, 0, 0, 0] });
                (rest, power) = (quotient, power + 1);
            }
        }
        (rest.len() == 1).then(|| Sum::through(&terms, &self.first))
    }
}

/// `polynomial` divided by x − `root`, if that leaves no remainder.
fn without_root(polynomial: &[BigInt], root: i64) -> Option<Vec<BigInt>> {
    let mut quotient = polynomial.to_vec();
    for i in 1..quotient.len() {
        let carried = &quotient[i - 1] * root;
        quotient[i] += carried;
    }
    quotient.pop()?.is_zero().then_some(quotient)
}

/// The first two samples whose indices are not consecutive.
pub(super) fn gap(samples: &[Observation]) -> Option<[i64; 2]> {
    let mut pairs = samples.windows(2).map(|pair| [pair[0].at[0], pair[1].at[0]]);
    pairs.find(|[before, after]| before + 1 != *after)
}

/// The recurrence of least order that holds at all `samples`.
pub(super) fn search(samples: &[Observation], control: &Control) -> Result<Option<Recurrence>> {
    if gap(samples).is_some() {
        return Ok(None);
    }
    let orders = (1..=MAX_ORDER).take_while(|order| is_tested(2 * order, samples.len()));
    'orders: for order in orders {
        // The earlier terms from the latest back, and then the term itself.
        let equation = |window: &[Observation]| -> Vec<i64> {
            window[..order].iter().rev().chain(&window[order..]).map(|term| term.value).collect()
        };
        let (mut screen, mut fitted) = (Screen::default(), Vec::new());
        for (start, window) in samples.windows(order + 1).enumerate() {
            control.check()?;
            match screen.add(equation(window).into_iter().map(linear::residue).collect()) {
                Equation::Implied => {}
                Equation::Independent if start < order => {
                    fitted.push(equation(window).into_iter().map(BigInt::from).collect());
                }
                Equation::Independent | Equation::Contradictory => continue 'orders,
            }
        }
        let mut coefficients = linear::solve(fitted, order);
        if samples.iter().all(|sample| sample.value == 0) {
            coefficients[0] = BigRational::one();
        }
        // With a last coefficient of 0, the first term is an exception to a shorter recurrence.
        if coefficients[order - 1].is_zero() {
            break;
        }
        let (numerators, denominator) = over_one_denominator(&coefficients);
        let first = samples[..order].to_vec();
        let found = Recurrence { numerators, denominator, first, closed: None };
        for window in samples.windows(order + 1) {
            control.check()?;
            if !found.holds(window) {
                continue 'orders;
            }
        }
        return Ok(Some(Recurrence { closed: found.solved(), ..found }));
    }
    Ok(None)
}
