//! The search for a quasi-polynomial: one polynomial on each residue class.
//!
//! A class's polynomial is the one of least degree through its first points. Any points lie on
//! some polynomial, so only those beyond the degree count as evidence.

use grundy_core::{Control, Result};

use super::polynomial::{Polynomial, Sample};

pub(super) const MAX_MODULUS: i64 = 1000;
pub(super) const MAX_DEGREE: usize = 8;
/// The points that must confirm each class's polynomial, and the whole formula. Fewer would find
/// formulas in noise; more would need longer sweeps.
const TESTS_IN_CLASS: usize = 2;
pub(super) const TESTS_IN_ALL: usize = 3;

/// A polynomial for each residue; `None` for one that no point has.
pub(super) type Classes = Vec<Option<Polynomial>>;

/// The formula of least modulus that holds at all `points`, which are in increasing order.
pub(super) fn search(points: &[Sample], control: &Control) -> Result<Option<Classes>> {
    // The point that refuted one modulus tends to refute the next, so its class is tried first.
    let Some(&(mut witness)) = points.last() else { return Ok(None) };
    control.begin(MAX_MODULUS as u64, "moduli");
    'moduli: for modulus in 1..=MAX_MODULUS {
        control.check()?;
        control.advance(1);
        let residue = |point: &Sample| point.0.rem_euclid(modulus) as usize;
        let class = points.iter().filter(|point| residue(point) == residue(&witness));
        let start: Vec<Sample> = class.take(MAX_DEGREE + 1 + TESTS_IN_CLASS).copied().collect();
        if !candidate(&start).is_some_and(|polynomial| polynomial.passes_through(witness)) {
            continue;
        }
        let mut classes = vec![Vec::new(); modulus as usize];
        points.iter().for_each(|point| classes[residue(point)].push(*point));
        let mut found = Classes::new();
        for class in &classes {
            let polynomial = candidate(class);
            for &point in class {
                control.check()?;
                if !polynomial.as_ref().is_some_and(|polynomial| polynomial.passes_through(point)) {
                    witness = point;
                    continue 'moduli;
                }
            }
            found.push(polynomial);
        }
        let fitted = fitted(&found);
        if points.len() - fitted >= TESTS_IN_ALL.max(fitted.div_ceil(2)) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// How many points it takes to determine the polynomials.
pub(super) fn fitted(classes: &Classes) -> usize {
    classes.iter().flatten().map(|polynomial| polynomial.degree() + 1).sum()
}

/// The polynomial through a class's first points, leaving some to test it.
fn candidate(class: &[Sample]) -> Option<Polynomial> {
    let usable = class.len().saturating_sub(TESTS_IN_CLASS).min(MAX_DEGREE + 1);
    (usable > 0).then(|| Polynomial::through(&class[..usable]))
}
