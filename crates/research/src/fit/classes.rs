//! The search for a quasi-polynomial: one polynomial on each class of residues.
//!
//! A class's polynomial is the one of least degree through its first samples. Any samples lie on
//! some polynomial, so only those that did not determine it count as evidence.

use std::collections::BTreeSet;

use grundy_core::{Control, Result};

use super::linear::{Equation, Screen};
use super::samples::{MAX_VARIABLES, Observation, Point, TESTS_IN_CLASS, is_tested};
use super::sum::{Monomial, Sum, screened};

/// The most classes, in one variable and in several.
pub(super) fn most_classes(variables: usize) -> i64 {
    if variables == 1 { 1000 } else { 144 }
}

/// The highest degree, which keeps a polynomial within 84 terms.
pub(super) fn highest_degree(variables: usize) -> u32 {
    [8, 8, 6, 4][variables - 1]
}

/// A polynomial for each class.
pub(super) struct Classes {
    /// A modulus for each variable.
    pub moduli: Vec<i64>,
    /// In the order of [`Classes::residues`]; `None` for a class that no sample is in.
    pub sums: Vec<Option<Sum>>,
    /// How many samples determine them.
    pub fitted: usize,
    /// The variables that have too few values to hold one back.
    pub untested: Vec<usize>,
}

impl Classes {
    /// The residues of the variables in one class. The last changes fastest.
    pub fn residues(&self, class: usize) -> Vec<i64> {
        let later = |i: usize| self.moduli[i + 1..].iter().product::<i64>();
        (0..self.moduli.len()).map(|i| class as i64 / later(i) % self.moduli[i]).collect()
    }
}

fn class_of(point: &Point, moduli: &[i64]) -> usize {
    point.iter().zip(moduli).fold(0, |class, (x, m)| class * m + x.rem_euclid(*m)) as usize
}

/// The formula with the fewest classes that holds at all `samples`.
pub(super) fn search(
    samples: &[Observation],
    variables: usize,
    control: &Control,
) -> Result<Option<Classes>> {
    // The class that refuted some moduli tends to refute the next, so it is tried first.
    let Some(mut witness) = samples.last().copied() else { return Ok(None) };
    let search = Trials { terms: terms(variables), variables, control };
    let values: Vec<usize> = (0..variables).map(|i| distinct(samples, i)).collect();
    let all_moduli = all_moduli(&values);
    // In several variables the first samples lie on one line, which tells little of the rest.
    let mut probes = samples.to_vec();
    if variables > 1 {
        fastrand::Rng::with_seed(0).shuffle(&mut probes);
    }
    control.begin(all_moduli.len() as u64, "moduli");
    'moduli: for moduli in all_moduli {
        control.check()?;
        control.advance(1);
        let suspect = class_of(&witness.at, &moduli);
        let class = probes.iter().filter(|sample| class_of(&sample.at, &moduli) == suspect);
        if !search.may_fit(&witness, class) {
            continue;
        }
        let mut classes = vec![Vec::new(); moduli.iter().product::<i64>() as usize];
        samples.iter().for_each(|sample| classes[class_of(&sample.at, &moduli)].push(*sample));
        let mut found = Classes { moduli, sums: Vec::new(), fitted: 0, untested: Vec::new() };
        for class in &classes {
            if class.is_empty() {
                found.sums.push(None);
                continue;
            }
            let (sum, fitted) = match search.polynomial(class)? {
                Ok(polynomial) => polynomial,
                Err(refuting) => {
                    witness = refuting;
                    continue 'moduli;
                }
            };
            // Many rows are no test of how a formula hangs on a variable that has few values.
            for (variable, &modulus) in found.moduli.iter().enumerate() {
                let degree = sum.degree_in(variable);
                let spare = distinct(class, variable).saturating_sub(degree + 1);
                if spare < TESTS_IN_CLASS && (modulus > 1 || degree > 1) {
                    continue 'moduli;
                }
                if spare == 0 && !found.untested.contains(&variable) {
                    found.untested.push(variable);
                }
            }
            found.fitted += fitted;
            found.sums.push(Some(sum));
        }
        if is_tested(found.fitted, samples.len()) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// How many values one variable has, or enough of them for any modulus and degree.
fn distinct(samples: &[Observation], variable: usize) -> usize {
    let enough = most_classes(1) as usize * (1 + TESTS_IN_CLASS);
    let mut values = BTreeSet::new();
    samples.iter().any(|sample| values.insert(sample.at[variable]) && values.len() == enough);
    values.len()
}

/// The moduli to try for variables with so many `values`, from the fewest classes up.
fn all_moduli(values: &[usize]) -> Vec<Vec<i64>> {
    let mut all = vec![Vec::new()];
    for &count in values {
        let most = if count > TESTS_IN_CLASS { most_classes(values.len()) } else { 1 };
        let longer = |moduli: &Vec<i64>| -> Vec<Vec<i64>> {
            let room = most.min(most_classes(values.len()) / moduli.iter().product::<i64>());
            (1..=room).map(|modulus| [&moduli[..], &[modulus]].concat()).collect()
        };
        all = all.iter().flat_map(longer).collect();
    }
    all.sort_by_key(|moduli| moduli.iter().product::<i64>());
    all
}

/// Every monomial, by degree, and then with the earlier variables first.
fn terms(variables: usize) -> Vec<Monomial> {
    let highest = highest_degree(variables);
    let mut terms = vec![Monomial { powers: [0; MAX_VARIABLES], base: 1 }];
    for variable in 0..variables {
        let multiples = |&term: &Monomial| {
            (0..=highest - term.degree()).map(move |power| {
                let mut multiple = term;
                multiple.powers[variable] = power;
                multiple
            })
        };
        terms = terms.iter().flat_map(multiples).collect();
    }
    terms.sort_by_key(|term| (term.degree(), std::cmp::Reverse(term.powers)));
    terms
}

struct Trials<'a> {
    terms: Vec<Monomial>,
    variables: usize,
    control: &'a Control,
}

impl Trials<'_> {
    /// A quick test on `witness` and the start of its `class`, which most moduli fail.
    fn may_fit<'s>(
        &self,
        witness: &'s Observation,
        class: impl Iterator<Item = &'s Observation>,
    ) -> bool {
        let start: Vec<&Observation> = class.take(self.terms.len() + TESTS_IN_CLASS).collect();
        if start.len() <= TESTS_IN_CLASS {
            return false;
        }
        // So few samples lie on a polynomial of the highest degree anyway.
        if self.variables > 1 && start.len() < self.terms.len() {
            return true;
        }
        // In one variable, d + 1 samples determine the degree d.
        let usable =
            if self.variables == 1 { start.len() - TESTS_IN_CLASS } else { self.terms.len() };
        let (terms, mut screen) = (&self.terms[..usable], Screen::default());
        let mut tried = start.into_iter().chain([witness]);
        tried.all(|sample| screen.add(screened(terms, sample)) != Equation::Contradictory)
    }

    /// The polynomial of least degree through all of `class`, and how many samples determine it;
    /// or else a sample that refutes the last one tried.
    fn polynomial(&self, class: &[Observation]) -> Result<Result<(Sum, usize), Observation>> {
        let mut refuting = class[0];
        'degrees: for degree in 0..=highest_degree(self.variables) {
            let terms = &self.terms[..self.terms.partition_point(|term| term.degree() <= degree)];
            // `again` has the samples that are held back.
            let (mut screen, mut again, mut fitted) =
                (Screen::default(), Screen::default(), vec![]);
            for sample in class {
                self.control.check()?;
                match screen.add(screened(terms, sample)) {
                    Equation::Independent => fitted.push(*sample),
                    Equation::Implied if again.rank() == terms.len() => {}
                    Equation::Implied => _ = again.add(screened(terms, sample)),
                    Equation::Contradictory => {
                        refuting = *sample;
                        continue 'degrees;
                    }
                }
            }
            // In several variables, a polynomial can bend to one stray sample and no other notice.
            let is_confirmed = self.variables == 1 || again.rank() == screen.rank();
            if !is_confirmed || class.len() - fitted.len() < TESTS_IN_CLASS {
                break;
            }
            let sum = Sum::through(terms, &fitted);
            for sample in class {
                self.control.check()?;
                if !sum.passes_through(sample) {
                    refuting = *sample;
                    continue 'degrees;
                }
            }
            return Ok(Ok((sum, fitted.len())));
        }
        Ok(Err(refuting))
    }
}
