//! A sum of terms with exact rational coefficients: a polynomial in several variables, or the
//! closed form of a recurrence.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::linear::{self, over_one_denominator};
use super::samples::{MAX_VARIABLES, Observation, Point};

/// How a formula is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Typesetting {
    /// As expressions are typed.
    Plain,
    Latex,
}

impl Typesetting {
    fn times(self) -> &'static str {
        if self == Self::Plain { "*" } else { " " }
    }

    fn power(self, base: &str, exponent: &str) -> String {
        match self {
            Self::Plain => format!("{base}^{exponent}"),
            Self::Latex => format!("{base}^{{{exponent}}}"),
        }
    }

    /// Such as `3*a - b + 1`, from each coefficient and what it multiplies, which may be empty.
    pub fn sum(self, terms: impl IntoIterator<Item = (BigInt, String)>) -> String {
        let mut sum = String::new();
        for (coefficient, factors) in terms.into_iter().filter(|(c, _)| !c.is_zero()) {
            sum += match (sum.is_empty(), coefficient.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            sum += &match coefficient.abs() {
                size if factors.is_empty() => size.to_string(),
                size if size.is_one() => factors,
                size => format!("{size}{}{factors}", self.times()),
            };
        }
        if sum.is_empty() { "0".to_owned() } else { sum }
    }

    pub fn fraction(self, numerator: String, denominator: &BigInt) -> String {
        match self {
            _ if denominator.is_one() => numerator,
            Self::Plain => format!("({numerator})/{denominator}"),
            Self::Latex => format!("\\frac{{{numerator}}}{{{denominator}}}"),
        }
    }
}

/// A product of powers of the variables, and of `base` to the power of the first variable.
#[derive(Clone, Copy)]
pub(super) struct Monomial {
    pub powers: [u32; MAX_VARIABLES],
    /// Unless it is 1, the first variable is small and not negative.
    pub base: i64,
}

impl Monomial {
    pub fn degree(&self) -> u32 {
        self.powers.iter().sum()
    }

    fn at(&self, point: &Point) -> BigInt {
        let growth = if self.base == 1 { 0 } else { point[0] as u32 };
        let factors = point.iter().zip(self.powers).chain([(&self.base, growth)]);
        factors
            .filter(|(_, power)| *power > 0)
            .map(|(&x, power)| BigInt::from(x).pow(power))
            .product()
    }

    fn written(&self, names: &[String], script: Typesetting) -> String {
        let powers = names.iter().zip(self.powers).filter_map(|(name, power)| match power {
            0 => None,
            1 => Some(name.clone()),
            _ => Some(script.power(name, &power.to_string())),
        });
        let mut factors: Vec<String> = powers.collect();
        if self.base != 1 {
            // In LaTeX the digits of a coefficient would run into those of the base.
            let base = match self.base < 0 || (script == Typesetting::Latex && factors.is_empty()) {
                true => format!("({})", self.base),
                false => self.base.to_string(),
            };
            factors.push(script.power(&base, &names[0]));
        }
        factors.join(script.times())
    }
}

/// The equation modulo the screen's prime by which a polynomial of `terms` passes through `sample`.
pub(super) fn screened(terms: &[Monomial], sample: &Observation) -> Vec<u64> {
    let point = sample.at.map(linear::residue);
    let residue = |term: &Monomial| {
        let factors = point.iter().zip(term.powers);
        factors.fold(1, |all, (&x, power)| (0..power).fold(all, |all, _| linear::product(all, x)))
    };
    terms.iter().map(residue).chain([linear::residue(sample.value)]).collect()
}

#[derive(Clone)]
pub(super) struct Sum {
    /// With their numerators, of which none is 0, in the order in which they are written.
    terms: Vec<(BigInt, Monomial)>,
    /// The least that is positive.
    denominator: BigInt,
}

impl Sum {
    /// The sum through `samples`, whose equations are independent. `terms` has the simplest first,
    /// and those are preferred.
    pub fn through(terms: &[Monomial], samples: &[Observation]) -> Self {
        let equation = |sample: &Observation| {
            terms.iter().map(|term| term.at(&sample.at)).chain([sample.value.into()]).collect()
        };
        let solution = linear::solve(samples.iter().map(equation).collect(), terms.len());
        let (numerators, denominator) = over_one_denominator(&solution);
        let mut terms: Vec<_> = numerators.into_iter().zip(terms.iter().copied()).collect();
        terms.retain(|(numerator, _)| !numerator.is_zero());
        terms.sort_by_key(|(_, term)| {
            std::cmp::Reverse((term.base.abs(), term.base, term.degree(), term.powers))
        });
        Self { terms, denominator }
    }

    pub fn passes_through(&self, sample: &Observation) -> bool {
        let sum: BigInt = self.terms.iter().map(|(c, term)| c * term.at(&sample.at)).sum();
        sum == &self.denominator * sample.value
    }

    /// The highest power of one variable.
    pub fn degree_in(&self, variable: usize) -> usize {
        self.terms.iter().map(|(_, term)| term.powers[variable]).max().unwrap_or(0) as usize
    }

    /// The coefficients of a polynomial in the first variable, from the constant term up.
    pub fn coefficients(&self) -> Vec<String> {
        let mut coefficients = vec!["0".to_owned(); self.degree_in(0) + 1];
        for (numerator, term) in &self.terms {
            coefficients[term.powers[0] as usize] =
                BigRational::new(numerator.clone(), self.denominator.clone()).to_string();
        }
        coefficients
    }

    /// As people write it, such as `(n^2 + n)/2`.
    pub fn written(&self, names: &[String], script: Typesetting) -> String {
        script.fraction(self.numerator(names, script), &self.denominator)
    }

    /// The claim that `of` equals it, with no division, since that of an expression rounds.
    pub fn equation(&self, of: &str, names: &[String]) -> String {
        let left = Typesetting::Plain.sum([(self.denominator.clone(), of.to_owned())]);
        format!("{left} == {}", self.numerator(names, Typesetting::Plain))
    }

    fn numerator(&self, names: &[String], script: Typesetting) -> String {
        script.sum(self.terms.iter().map(|(c, term)| (c.clone(), term.written(names, script))))
    }
}
