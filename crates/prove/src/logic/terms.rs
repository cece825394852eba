//! The value of an expression, as a linear form in each of some cases.
//!
//! A form may read spare tracks. Its case's guard then allows just one number on each, whatever the
//! other tracks hold. So hiding them is right under a negation too.

use grundy_core::expr::{Binary, Relation};
use grundy_core::numbers::gcd;

use super::form::LinearForm;
use super::sets::Logic;
use crate::automaton::{Automaton, Track};
use crate::stop::{Step, Stop};
use crate::tracks::SPARE;

/// The most cases of a term.
const MOST_CASES: usize = 512;
/// Up to this, `gcd` with a constant has a case for each residue.
const MOST_RESIDUES: i128 = 256;

#[derive(Clone)]
pub struct Case {
    pub guard: Automaton,
    pub form: LinearForm,
}

/// Its cases do not overlap, and cover all tuples.
#[derive(Clone, Default)]
pub struct Term(pub Vec<Case>);

impl Term {
    /// That of just one case.
    pub fn of(guard: Automaton, form: LinearForm) -> Self {
        Self(vec![Case { guard, form }])
    }
}

/// An operation whose operands no automaton can combine. The translator knows its place.
pub fn outside<T>(what: &'static str) -> Step<T> {
    Err(Stop::Outside { what, span: 0..0 })
}

impl Logic<'_> {
    pub fn term(&self, form: impl Into<LinearForm>) -> Term {
        Term::of(self.truth(true), form.into())
    }

    /// Adds the cases of `more` to a term, where `test` holds.
    fn add_cases(&self, term: &mut Term, test: &Automaton, more: Term) -> Step<()> {
        for Case { guard, form } in more.0 {
            let guard = self.and(test, &guard)?;
            if guard.is_empty() {
                continue;
            }
            let guard = self.exists(&guard, |track| track >= SPARE && !form.reads(track))?;
            match term.0.iter_mut().find(|case| case.form == form) {
                Some(case) => case.guard = self.or(&case.guard, &guard)?,
                None => term.0.push(Case { guard, form }),
            }
            if term.0.len() > MOST_CASES {
                return Err(Stop::Budget);
            }
        }
        Ok(())
    }

    /// The cases of a term where `test` holds, with all their spare tracks.
    pub(super) fn guarded(&self, test: &Automaton, mut term: Term) -> Step<Term> {
        for case in &mut term.0 {
            case.guard = self.and(test, &case.guard)?;
        }
        Ok(term)
    }

    /// The term whose cases `each` makes of each form of `term`.
    pub fn map(&self, term: &Term, mut each: impl FnMut(&LinearForm) -> Step<Term>) -> Step<Term> {
        let mut all = Term::default();
        for Case { guard, form } in &term.0 {
            self.add_cases(&mut all, guard, each(form)?)?;
        }
        Ok(all)
    }

    /// `a` where `test` holds, and `b` elsewhere.
    pub fn choose(&self, test: &Automaton, a: &Term, b: &Term) -> Step<Term> {
        let mut all = Term::default();
        self.add_cases(&mut all, test, a.clone())?;
        self.add_cases(&mut all, &self.not(test)?, b.clone())?;
        Ok(all)
    }

    /// Where two terms stand in a relation.
    pub fn relate(&self, a: &Term, relation: Relation, b: &Term) -> Step<Automaton> {
        let pairs = a.0.iter().flat_map(|a| b.0.iter().map(move |b| (a, b)));
        self.any(pairs.map(|(a, b)| {
            let holds = self
                .and(&self.and(&a.guard, &self.compare(&a.form, relation, &b.form)?)?, &b.guard)?;
            self.exists(&holds, |track| track >= SPARE)
        }))
    }

    /// The term that `each` makes of a form's sign and of what is not negative: itself, or its inverse.
    pub fn by_sign(
        &self,
        form: &LinearForm,
        mut each: impl FnMut(bool, &LinearForm) -> Step<Term>,
    ) -> Step<Term> {
        let mut all = Term::default();
        for (is_negative, own) in [(false, form.clone()), (true, form.inverted()?)] {
            let guard = self.compare(&own, Relation::AtLeast, &0.into())?;
            if !guard.is_empty() {
                // The caller hides the spare tracks of `form`, once it has their guard.
                all.0.extend(self.guarded(&guard, each(is_negative, &own)?)?.0);
            }
        }
        Ok(all)
    }

    /// A track that holds a form, which is not negative, and the guard that says so.
    pub fn on_track(&self, form: &LinearForm) -> Step<(Track, Automaton)> {
        let Some(track) = form.as_track() else {
            let track = self.spare();
            return Ok((track, self.holding(track, form)?));
        };
        Ok((track, self.truth(true)))
    }

    pub fn operate(&self, op: Binary, a: &Term, b: &Term) -> Step<Term> {
        let mut all = Term::default();
        for (a, b) in a.0.iter().flat_map(|a| b.0.iter().map(move |b| (a, b))) {
            let both = self.and(&a.guard, &b.guard)?;
            if !both.is_empty() {
                self.add_cases(&mut all, &both, self.on_forms(op, &a.form, &b.form)?)?;
            }
        }
        Ok(all)
    }

    /// The guards of these cases keep every spare track of the forms.
    fn on_forms(&self, op: Binary, a: &LinearForm, b: &LinearForm) -> Step<Term> {
        let one = |form: Step<LinearForm>| form.map(|form| self.term(form));
        match (op, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => op
                .apply(a, b)
                .map_or_else(|_| outside("a fault in its arithmetic"), |own| Ok(self.term(own))),
            (Binary::Add, ..) => one(a.plus(1, b)),
            (Binary::Subtract, ..) => one(a.minus(b)),
            (Binary::Multiply, Some(factor), _) => one(b.times(factor)),
            (Binary::Multiply, _, Some(factor)) => one(a.times(factor)),
            (Binary::Multiply, ..) => outside("a product of two variables"),
            (Binary::Divide | Binary::Remainder, _, Some(0)) => outside("a division by zero"),
            (Binary::Divide, _, Some(..0)) => self.on_forms(op, &a.times(-1)?, &b.times(-1)?),
            (Binary::Divide, _, Some(by)) => self.quotient(a, by),
            (Binary::Remainder, _, Some(by @ 1..)) => self.remainder(a, by),
            (Binary::Remainder, _, Some(_)) => {
                let mut cases = self.on_forms(op, &a.times(-1)?, &b.times(-1)?)?;
                for case in &mut cases.0 {
                    case.form = case.form.times(-1)?;
                }
                Ok(cases)
            }
            (Binary::Divide | Binary::Remainder, ..) => outside("a division by a variable"),
            (Binary::Power, _, Some(0)) => Ok(self.term(1)),
            (Binary::Power, _, Some(1)) => one(Ok(a.clone())),
            (Binary::Power, ..) => outside("a power with a variable"),
            (Binary::Min | Binary::Max, ..) => {
                let relation = if op == Binary::Min { Relation::AtMost } else { Relation::AtLeast };
                let is_first = self.compare(a, relation, b)?;
                let other = Case { guard: self.not(&is_first)?, form: b.clone() };
                Ok(Term(vec![Case { guard: is_first, form: a.clone() }, other]))
            }
            (Binary::Gcd, Some(_), None) => self.on_forms(op, b, a),
            (Binary::Gcd, _, Some(by @ 1..=MOST_RESIDUES)) => {
                let mut all = Term::default();
                for Case { guard, form } in self.remainder(a, by)?.0 {
                    for rest in 0..by {
                        let guard =
                            self.and(&guard, &self.compare(&form, Relation::Equal, &rest.into())?)?;
                        let common = gcd(rest as u128, by as u128).cast_signed();
                        all.0.push(Case { guard, form: common.into() });
                    }
                }
                Ok(all)
            }
            (Binary::Gcd | Binary::Lcm, ..) => outside("a gcd or an lcm of variables"),
            (Binary::Xor | Binary::BitAnd | Binary::BitOr, ..) => self.bitwise(op, a, b),
        }
    }

    /// `by` is positive. The quotient of the inverse is the inverse of the quotient.
    pub(super) fn quotient(&self, form: &LinearForm, by: i128) -> Step<Term> {
        if by == 1 {
            return Ok(self.term(form.clone()));
        }
        self.by_sign(form, |is_negative, form| {
            let quotient = LinearForm::of(self.spare());
            let rest = form.plus(-by, &quotient)?;
            let guard = self.and(
                &self.compare(&rest, Relation::AtLeast, &0.into())?,
                &self.compare(&rest, Relation::Less, &by.into())?,
            )?;
            Ok(Term::of(guard, if is_negative { quotient.inverted()? } else { quotient }))
        })
    }

    fn remainder(&self, form: &LinearForm, by: i128) -> Step<Term> {
        if self.numeration.has_bits() && by > 8 && by.count_ones() == 1 {
            return self.bitwise(Binary::BitAnd, form, &(by - 1).into());
        }
        self.by_sign(form, |is_negative, form| {
            let (quotient, rest) = (self.spare(), self.spare());
            let is_rest = self.holding(rest, &form.plus(-by, &LinearForm::of(quotient))?)?;
            let guard = self.and(&is_rest, &self.bound(rest, Relation::Less, by)?)?;
            let form = if is_negative {
                LinearForm::from(by - 1).minus(&LinearForm::of(rest))?
            } else {
                LinearForm::of(rest)
            };
            Ok(Term::of(self.hide(&guard, quotient)?, form))
        })
    }

    /// In two's complement, where a negative number has the inverted digits of its inverse.
    fn bitwise(&self, op: Binary, a: &LinearForm, b: &LinearForm) -> Step<Term> {
        if !self.numeration.has_bits() {
            return outside("an operation on bits outside base 2");
        }
        let signed = |digit: usize, is_negative: bool| {
            if is_negative { !(digit as i128) } else { digit as i128 }
        };
        let apply = |a, b| op.apply(a, b).expect("bits do not overflow");
        self.by_sign(a, |a_sign, a| {
            self.by_sign(b, |b_sign, b| {
                let ((a, a_guard), (b, b_guard), result) =
                    (self.on_track(a)?, self.on_track(b)?, self.spare());
                let sign = apply(signed(0, a_sign), signed(0, b_sign)) < 0;
                let digits = self.letterwise(&[a, b, result], |own| {
                    apply(signed(own[0], a_sign), signed(own[1], b_sign)) == signed(own[2], sign)
                })?;
                let guard = self.and(&self.and(&digits, &a_guard)?, &b_guard)?;
                let result = LinearForm::of(result);
                Ok(Term::of(guard, if sign { result.inverted()? } else { result }))
            })
        })
    }
}
