//! Integers in Walnut's logic, which has only sums of natural numbers.

use grundy_core::expr::{Binary, Relation};
use grundy_core::numbers::gcd;

use super::formula::Formula;
use super::script::Script;
use crate::automaton::Track;
use crate::logic::LinearForm;
use crate::stop::{Step, open};
use crate::tracks::LOOPS;

/// Up to this, `gcd` with a constant has a case for each residue.
const MOST_RESIDUES: i128 = 256;

/// A linear form. Some of its variables are hidden, and come with the formula that fixes them.
#[derive(Clone)]
pub struct ScriptTerm {
    pub form: LinearForm,
    hidden: Vec<(Vec<Track>, Formula)>,
}

pub fn unsaid<T>(what: &str) -> Step<T> {
    open(format!("Walnut's logic cannot say {what}"))
}

impl ScriptTerm {
    pub fn new(form: impl Into<LinearForm>) -> Self {
        Self { form: form.into(), hidden: Vec::new() }
    }

    pub fn of(track: Track) -> Self {
        Self::new(LinearForm::of(track))
    }

    /// Whether its form shows that it is never negative.
    pub fn is_natural(&self) -> bool {
        self.form.constant >= 0 && self.form.terms.iter().all(|term| term.1 > 0)
    }

    /// `self + factor · other`.
    pub fn plus(&self, factor: i128, other: &Self) -> Step<Self> {
        let mut hidden = self.hidden.clone();
        hidden.extend(other.hidden.iter().filter(|own| !self.hidden.contains(own)).cloned());
        Ok(Self { form: self.form.plus(factor, &other.form)?, hidden })
    }

    pub fn times(&self, factor: i128) -> Step<Self> {
        Self::new(0).plus(factor, self)
    }

    /// Itself, or else `−self − 1`.
    fn inverted(&self, is_inverted: bool) -> Step<Self> {
        if is_inverted { Self::new(-1).plus(-1, self) } else { Ok(self.clone()) }
    }
}

/// Makes terms, and defines in the script what they need.
pub struct ScriptTerms<'s, 'a> {
    pub script: &'s mut Script<'a>,
    next: Track,
}

impl<'s, 'a> ScriptTerms<'s, 'a> {
    pub fn new(script: &'s mut Script<'a>) -> Self {
        Self { script, next: LOOPS }
    }

    pub fn fresh(&mut self) -> Track {
        self.next += 1;
        self.next - 1
    }

    pub fn relate(&mut self, a: &ScriptTerm, relation: Relation, b: &ScriptTerm) -> Step<Formula> {
        let gap = a.plus(-1, b)?;
        let atom = self.script.sign(&gap.form, relation, self.next)?;
        Ok(gap
            .hidden
            .into_iter()
            .fold(atom, |inner, (tracks, fixed)| hide(fixed.and(inner), &tracks)))
    }

    pub fn equate(&mut self, a: &ScriptTerm, b: &ScriptTerm) -> Step<Formula> {
        self.relate(a, Relation::Equal, b)
    }

    /// That a predicate holds of these terms, which are not negative.
    pub fn apply(
        &mut self,
        terms: &[ScriptTerm],
        call: impl Fn(&[Track]) -> Formula,
    ) -> Step<Formula> {
        let plain = |term: &ScriptTerm| term.form.as_track().filter(|_| term.hidden.is_empty());
        let tracks =
            Vec::from_iter(terms.iter().map(|own| plain(own).unwrap_or_else(|| self.fresh())));
        let mut others = terms.iter().zip(&tracks).filter(|(term, _)| plain(term).is_none());
        others.try_fold(call(&tracks), |inner, (term, &track)| {
            Ok(hide(self.equate(&ScriptTerm::of(track), term)?.and(inner), &[track]))
        })
    }

    /// The one integer that `is` holds of. Unless it `is_natural`, it is a difference of two variables.
    pub fn the(
        &mut self,
        is_natural: bool,
        is: impl FnOnce(&mut Self, &ScriptTerm) -> Step<Formula>,
    ) -> Step<ScriptTerm> {
        let mut tracks = vec![self.fresh()];
        let (mut term, mut is_least) = (ScriptTerm::of(tracks[0]), Formula::truth(true));
        if !is_natural {
            tracks.push(self.fresh());
            term = term.plus(-1, &ScriptTerm::of(tracks[1]))?;
            is_least =
                Formula::any(tracks.iter().map(|&own| Formula::bound(own, Relation::Equal, 0)));
        }
        let fixed = is_least.and(is(self, &term)?);
        term.hidden.push((tracks, self.script.define("term", fixed)?.own()));
        Ok(term)
    }

    /// `a` where `test` holds, and `b` elsewhere.
    pub fn choose(
        &mut self,
        test: Formula,
        [a, b]: [&ScriptTerm; 2],
        is_natural: bool,
    ) -> Step<ScriptTerm> {
        if let Some(holds) = test.as_truth() {
            return Ok(if holds { a } else { b }.clone());
        }
        self.the(is_natural || (a.is_natural() && b.is_natural()), |own, value| {
            Ok(test.clone().and(own.equate(value, a)?).or(test.not().and(own.equate(value, b)?)))
        })
    }

    pub fn size(&mut self, term: &ScriptTerm) -> Step<ScriptTerm> {
        let is_natural = self.relate(term, Relation::AtLeast, &ScriptTerm::new(0))?;
        self.choose(is_natural, [term, &term.times(-1)?], true)
    }

    pub fn operate(&mut self, op: Binary, a: &ScriptTerm, b: &ScriptTerm) -> Step<ScriptTerm> {
        match (op, a.form.as_constant(), b.form.as_constant()) {
            (_, Some(a), Some(b)) => op.apply(a, b).map(ScriptTerm::new).or_else(unsaid),
            (Binary::Add, ..) => a.plus(1, b),
            (Binary::Subtract, ..) => a.plus(-1, b),
            (Binary::Multiply | Binary::Gcd, Some(_), None) => self.operate(op, b, a),
            (Binary::Multiply, _, Some(factor)) => a.times(factor),
            (Binary::Divide, _, Some(..=-1)) => self.operate(op, &a.times(-1)?, &b.times(-1)?),
            (Binary::Divide | Binary::Power, _, Some(1)) => Ok(a.clone()),
            (Binary::Divide, _, Some(by @ 2..)) => self.the(a.is_natural(), |own, value| {
                let rest = a.plus(-by, value)?;
                let is_low = own.relate(&rest, Relation::Less, b)?;
                Ok(own.relate(&rest, Relation::AtLeast, &ScriptTerm::new(0))?.and(is_low))
            }),
            (Binary::Remainder, _, Some(by)) => {
                let rest = a.plus(-by, &self.operate(Binary::Divide, a, b)?)?;
                self.the(by > 0, |own, value| own.equate(value, &rest))
            }
            (Binary::Power, _, Some(0)) => Ok(ScriptTerm::new(1)),
            (Binary::Min, ..) => {
                let is_first = self.relate(a, Relation::AtMost, b)?;
                self.choose(is_first, [a, b], false)
            }
            (Binary::Max, ..) => {
                let is_first = self.relate(a, Relation::AtLeast, b)?;
                self.choose(is_first, [a, b], a.is_natural() || b.is_natural())
            }
            (Binary::Gcd, _, Some(by @ 1..=MOST_RESIDUES)) => {
                let rest = self.operate(Binary::Remainder, a, b)?;
                self.the(true, |own, value| {
                    let cases = (0..by).map(|each| {
                        let common = ScriptTerm::new(gcd(each as u128, by as u128).cast_signed());
                        Ok(own
                            .equate(&rest, &ScriptTerm::new(each))?
                            .and(own.equate(value, &common)?))
                    });
                    Ok(Formula::any(cases.collect::<Step<Vec<_>>>()?))
                })
            }
            (Binary::Xor | Binary::BitAnd | Binary::BitOr, ..)
                if self.script.logic.numeration.has_bits() =>
            {
                self.bitwise(op, a, b)
            }
            _ => unsaid("this operation on variables"),
        }
    }

    /// In two's complement, where a negative number has the inverted digits of its inverse.
    fn bitwise(&mut self, op: Binary, a: &ScriptTerm, b: &ScriptTerm) -> Step<ScriptTerm> {
        let apply = |a, b| op.apply(a, b).expect("bits do not overflow");
        // Each sign is 0 or −1, which is the mask that inverts.
        let signs = |term: &ScriptTerm| -i128::from(!term.is_natural())..=0;
        self.the(a.is_natural() && b.is_natural(), |own, value| {
            let mut cases = Vec::new();
            for (one, two) in signs(a).flat_map(|one| signs(b).map(move |two| (one, two))) {
                let sign = apply(one, two);
                let digits = own.script.digitwise(|a, b| apply(a ^ one, b ^ two) ^ sign);
                let terms = [a.inverted(one < 0)?, b.inverted(two < 0)?, value.inverted(sign < 0)?];
                cases.push(own.apply(&terms, |tracks| digits.of(tracks))?);
            }
            Ok(Formula::any(cases))
        })
    }

    /// ⌊√d · term⌋, for a term that is not negative.
    pub fn times_root(&mut self, term: &ScriptTerm, d: i128) -> Step<ScriptTerm> {
        if let Some(root) = d.checked_isqrt().filter(|root| root * root == d) {
            return term.times(root);
        }
        let numeration = &self.script.logic.numeration;
        let Some((over, under)) = numeration.root_ratio(d) else {
            return unsaid("a square root outside its own numeration");
        };
        // The root of the discriminant is 2β − a.
        let (a, scaled) = (i128::from(numeration.coefficients()[0]), term.times(over)?);
        let (beatty, twice) = (self.script.beatty()?, scaled.times(2)?);
        let floor = self.the(true, |own, value| {
            own.apply(&[twice, value.plus(a, &scaled)?], |tracks| beatty.of(tracks))
        })?;
        self.operate(Binary::Divide, &floor, &ScriptTerm::new(under))
    }
}

/// That some numbers on these tracks make it true.
pub fn hide(formula: Formula, tracks: &[Track]) -> Formula {
    let own = formula.exists(|track| tracks.contains(&track));
    if own.as_truth().is_some() { own } else { own.opened() }
}
