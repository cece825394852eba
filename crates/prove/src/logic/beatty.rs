//! ⌊n√d⌋, in the numeration of a quadratic unit β with β² = aβ + b.
//!
//! The automaton of f(n) = ⌊βn⌋ is learned, and then proved. If f(m + n) − f(m) − f(n) is always 0 or 1,
//! then f(n) ≤ αn ≤ f(n) + 1 for some real α. If f(f(n)) − a·f(n) − bn is bounded and f(1) > 0, then α = β.
//! That is irrational, so f(n) = ⌊βn⌋.

use grundy_core::expr::Relation;

use super::form::LinearForm;
use super::sets::Logic;
use super::terms::{Term, outside};
use crate::automaton::{Automaton, Track};
use crate::learn::{Sample, learn};
use crate::stop::{Step, Stop, open};

/// The sizes of the samples that are tried.
const SAMPLES: [u128; 3] = [1 << 10, 1 << 15, 1 << 20];

impl Logic<'_> {
    /// ⌊√d · form⌋, for a form that is not negative.
    pub(super) fn times_root(&self, form: &LinearForm, d: i128) -> Step<Term> {
        if let Some(root) = d.checked_isqrt().filter(|root| root * root == d) {
            return Ok(self.term(form.times(root)?));
        }
        let Some((over, under)) = self.numeration.root_ratio(d) else {
            return outside("a square root outside its own numeration");
        };
        // The root of the discriminant is 2β − a.
        let (a, scaled) = (i128::from(self.numeration.coefficients()[0]), form.times(over)?);
        let (twice, floor) = (self.spare(), self.spare());
        let function = self.beatty()?.renamed(|place| [twice, floor][place as usize]);
        let guard = self.joined(&function, &self.holding(twice, &scaled.times(2)?)?, twice)?;
        self.guarded(&guard, self.quotient(&LinearForm::of(floor).plus(-a, &scaled)?, under)?)
    }

    /// The pairs (n, ⌊βn⌋), on the tracks 0 and 1.
    pub(crate) fn beatty(&self) -> Step<&Automaton> {
        if let Some(known) = self.beatty.get() {
            return Ok(known);
        }
        let [a, b] = [0, 1].map(|at| i128::from(self.numeration.coefficients()[at]));
        for side in SAMPLES {
            let floor = |n: i128| (a * n + ((a * a + 4 * b) * n * n).isqrt()) / 2;
            let points =
                (0..side as i128).flat_map(|n| [n, floor(n)].map(|own| own as u32)).collect();
            if let Some(guess) = learn(&Sample { width: 2, side, points }, &[0, 1], false, self)?
                && self.is_beatty(&guess.automaton, a, b)?
            {
                return Ok(self.beatty.get_or_init(|| guess.automaton));
            }
        }
        open(format!("no automaton was found for a square root in {}", self.numeration))
    }

    fn is_beatty(&self, f: &Automaton, a: i128, b: i128) -> Step<bool> {
        let at = |n: Track, value: Track| f.renamed(|place| [n, value][place as usize]);
        let strays = |set: &Automaton, form: LinearForm, least: i128, most: i128| {
            let below = self.compare(&form, Relation::Less, &least.into())?;
            let above = self.compare(&form, Relation::Greater, &most.into())?;
            Ok::<_, Stop>(set.meets(&below, self.meter)? || set.meets(&above, self.meter)?)
        };
        let is_total = self.not(&self.hide(f, 1)?)?.is_empty();
        let sum = self
            .and(&at(4, 5), &self.holding(4, &LinearForm::of(0).plus(1, &LinearForm::of(2))?)?)?;
        let sums = self.and(&self.and(&sum, f)?, &at(2, 3))?;
        let excess = LinearForm::of(5).minus(&LinearForm::of(1))?.minus(&LinearForm::of(3))?;
        let error = LinearForm::of(2).plus(-a, &LinearForm::of(1))?.plus(-b, &LinearForm::of(0))?;
        Ok(is_total
            && !f.holds(&[1, 0], &self.numeration)
            && !strays(&sums, excess, 0, 1)?
            && !strays(&self.and(f, &at(1, 2))?, error, -2, 2)?)
    }
}
