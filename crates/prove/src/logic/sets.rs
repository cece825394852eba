//! Sets of tuples of numbers in one numeration, with the operations of first-order logic.
//!
//! Each automaton that comes from here accepts only valid words.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;

use grundy_core::expr::Relation;
use grundy_core::numbers::gcd;
use hashbrown::HashMap;

use super::form::LinearForm;
use super::linear::constraint;
use crate::automaton::{Automaton, Track, read};
use crate::numeration::{Numeration, digit_at};
use crate::stop::{Step, StepMeter, Stop};
use crate::tracks::SPARE;

/// A larger constant gets a track of its own, so that it costs states by its digits.
const SMALL_CONSTANT: i128 = 128;
/// No automaton of a larger factor fits in memory.
const LARGEST_FACTOR: i128 = 1 << 24;

/// Its factors, its constant and whether it is an equation.
type Constraint = (Vec<i128>, i128, bool);

pub struct Logic<'a> {
    pub numeration: Numeration,
    pub meter: &'a StepMeter,
    constraints: RefCell<HashMap<Constraint, Automaton>>,
    /// ⌊βn⌋ for the root β of the numeration, once it is proved.
    pub(super) beatty: OnceCell<Automaton>,
    next_spare: Cell<Track>,
}

impl<'a> Logic<'a> {
    pub fn new(numeration: &Numeration, meter: &'a StepMeter) -> Self {
        let (constraints, beatty) = Default::default();
        Self {
            numeration: numeration.clone(),
            meter,
            constraints,
            beatty,
            next_spare: SPARE.into(),
        }
    }

    /// A track that is in no automaton yet, and comes after all that are.
    pub fn spare(&self) -> Track {
        self.next_spare.replace(self.next_spare.get() + 1)
    }

    pub fn truth(&self, holds: bool) -> Automaton {
        Automaton::constant(self.numeration.radix(), holds)
    }

    /// As [`read`], for the valid words alone.
    pub fn read<S: Hash + Eq + Clone>(
        &self,
        tracks: &[Track],
        start: S,
        next: &dyn Fn(&S, usize, usize) -> Option<S>,
        accepts: &dyn Fn(&S) -> bool,
    ) -> Step<Automaton> {
        self.valid(self.words(tracks, start, next, accepts)?, tracks)
    }

    /// As [`read`], whether they are valid or not.
    pub(crate) fn words<S: Hash + Eq + Clone>(
        &self,
        tracks: &[Track],
        start: S,
        next: &dyn Fn(&S, usize, usize) -> Option<S>,
        accepts: &dyn Fn(&S) -> bool,
    ) -> Step<Automaton> {
        read((tracks, self.numeration.radix()), start, next, accepts, self.meter)
    }

    /// The words of `set` that are valid on these tracks, which it gains.
    pub fn valid(&self, mut set: Automaton, tracks: &[Track]) -> Step<Automaton> {
        for &track in tracks {
            if !self.numeration.is_base() || !set.tracks().contains(&track) {
                let next = |&state: &usize, _, digit| self.numeration.after(state, digit);
                set = self.and(&set, &self.words(&[track], 0, &next, &|_| true)?)?;
            }
        }
        Ok(set)
    }

    /// `a` on the tracks of `b` too.
    fn widened(&self, a: &Automaton, b: &Automaton) -> Step<Automaton> {
        let is_missing = |track: &Track| !self.numeration.is_base() && !a.tracks().contains(track);
        self.valid(a.clone(), &Vec::from_iter(b.tracks().iter().copied().filter(is_missing)))
    }

    pub fn and(&self, a: &Automaton, b: &Automaton) -> Step<Automaton> {
        match [a, b].map(|own| own.tracks().is_empty() && !own.is_empty()) {
            [true, _] => Ok(b.clone()),
            [_, true] => Ok(a.clone()),
            _ => a.product(b, |a, b| a && b, self.meter),
        }
    }

    pub fn or(&self, a: &Automaton, b: &Automaton) -> Step<Automaton> {
        self.widened(a, b)?.product(&self.widened(b, a)?, |a, b| a || b, self.meter)
    }

    /// The tuples that just one of them has.
    pub fn differ(&self, a: &Automaton, b: &Automaton) -> Step<Automaton> {
        self.widened(a, b)?.product(&self.widened(b, a)?, |a, b| a != b, self.meter)
    }

    pub fn and_not(&self, a: &Automaton, b: &Automaton) -> Step<Automaton> {
        self.widened(a, b)?.product(b, |a, b| a && !b, self.meter)
    }

    pub fn not(&self, a: &Automaton) -> Step<Automaton> {
        self.and_not(&self.truth(true), a)
    }

    pub fn all(&self, sets: impl IntoIterator<Item = Step<Automaton>>) -> Step<Automaton> {
        sets.into_iter().try_fold(self.truth(true), |all, set| self.and(&all, &set?))
    }

    pub fn any(&self, sets: impl IntoIterator<Item = Step<Automaton>>) -> Step<Automaton> {
        let mut sets = sets.into_iter();
        let first = sets.next().unwrap_or_else(|| Ok(self.truth(false)))?;
        sets.try_fold(first, |any, set| self.or(&any, &set?))
    }

    /// It hides the tracks one by one, since each result is minimised before the next.
    pub fn exists(&self, set: &Automaton, is_hidden: impl Fn(Track) -> bool) -> Step<Automaton> {
        let mut hidden = set.tracks().iter().rev().filter(|&&track| is_hidden(track));
        hidden.try_fold(set.clone(), |set, &track| self.hide(&set, track))
    }

    /// The tuples that some number on the track `hidden` completes.
    pub fn hide(&self, set: &Automaton, hidden: Track) -> Step<Automaton> {
        set.projected(&|track| track == hidden, self.meter)
    }

    /// The tuples that some number on the track `hidden` completes in both.
    pub fn joined(&self, a: &Automaton, b: &Automaton, hidden: Track) -> Step<Automaton> {
        self.hide(&self.and(a, b)?, hidden)
    }

    /// The one tuple that has these numbers on these tracks, which rise.
    pub fn point(&self, tracks: &[Track], numbers: &[i128]) -> Step<Automaton> {
        let (words, length) = self.numeration.spelled(numbers);
        // The letters that are left, and whether only padding has been read. That must go on alike
        // to the end of a letter, or the letter must be the first.
        let next = |&(left, may_pad, may_be): &(usize, bool, bool), place: usize, digit: usize| {
            let may_be = may_be && left > 0 && digit == digit_at(&words[place], left - 1);
            let may_pad = may_pad && digit == 0;
            match place + 1 == tracks.len() {
                true if may_pad => Some((left, true, true)),
                true => may_be.then(|| (left - 1, false, true)),
                false => (may_pad || may_be).then_some((left, may_pad, may_be)),
            }
        };
        self.words(tracks, (length, true, true), &next, &|state| state.0 == 0)
    }

    /// The tuples in which each letter is `allowed`. That gets the digits of `tracks`, in any order.
    pub fn letterwise(
        &self,
        tracks: &[Track],
        allowed: impl Fn(&[usize]) -> bool,
    ) -> Step<Automaton> {
        let mut rising = tracks.to_vec();
        rising.sort_unstable();
        rising.dedup();
        let next = |before: &Vec<usize>, place: usize, digit: usize| {
            let letter = [&before[..], &[digit]].concat();
            if place + 1 < rising.len() {
                return Some(letter);
            }
            let digit = |track| letter[rising.partition_point(|own| own < track)];
            allowed(&Vec::from_iter(tracks.iter().map(digit))).then(Vec::new)
        };
        self.read(&rising, Vec::new(), &next, &|_| true)
    }

    /// The weights of every `step`-th place, from 1 on.
    pub fn weights(&self, track: Track, step: usize) -> Step<Automaton> {
        let next = |zeros: &Option<usize>, _, digit| match (zeros, digit) {
            (None, 0) => Some(None),
            (None, 1) => Some(Some(0)),
            (Some(zeros), 0) => Some(Some((zeros + 1) % step)),
            _ => None,
        };
        self.read(&[track], None, &next, &|zeros| *zeros == Some(0))
    }

    /// Where `a` stands to `b` in this relation.
    pub fn compare(&self, a: &LinearForm, relation: Relation, b: &LinearForm) -> Step<Automaton> {
        let gap = a.minus(b)?;
        match relation {
            Relation::Equal => self.linear(&gap, true),
            Relation::Unequal => self.not(&self.linear(&gap, true)?),
            Relation::AtLeast => self.linear(&gap, false),
            Relation::AtMost => self.linear(&gap.times(-1)?, false),
            Relation::Less => self.linear(&gap.inverted()?, false),
            Relation::Greater => self.linear(&gap.minus(&1.into())?, false),
        }
    }

    /// Where the number on a track stands to `number` in this relation.
    pub fn bound(&self, track: Track, relation: Relation, number: i128) -> Step<Automaton> {
        self.compare(&LinearForm::of(track), relation, &number.into())
    }

    /// The same for the numbers on two tracks.
    pub fn between(&self, a: Track, relation: Relation, b: Track) -> Step<Automaton> {
        self.compare(&LinearForm::of(a), relation, &LinearForm::of(b))
    }

    /// Where a track has the value of a form.
    pub fn holding(&self, track: Track, form: &LinearForm) -> Step<Automaton> {
        self.compare(&LinearForm::of(track), Relation::Equal, form)
    }

    /// Where a form is 0 or, unless it `is_equation`, more.
    fn linear(
        &self,
        LinearForm { terms, constant }: &LinearForm,
        is_equation: bool,
    ) -> Step<Automaton> {
        let common =
            terms.iter().fold(0, |common, term| gcd(common, term.1.unsigned_abs())) as i128;
        if common == 0 || (is_equation && constant % common != 0) {
            return Ok(self.truth(*constant == 0 || (*constant > 0 && !is_equation)));
        }
        let is_sure = terms.iter().all(|term| term.1 > 0) && *constant >= 0;
        if !is_equation && (is_sure || (terms.iter().all(|term| term.1 < 0) && *constant < 0)) {
            return Ok(self.truth(is_sure));
        }
        let factors = Vec::from_iter(terms.iter().map(|term| term.1 / common));
        let key = (factors, constant.div_euclid(common), is_equation);
        let known = self.constraints.borrow().get(&key).cloned();
        let set = known.map_or_else(|| self.constraint(&key.0, key.1, is_equation), Ok)?;
        let renamed = set.renamed(|place| terms[place as usize].0);
        self.constraints.borrow_mut().insert(key, set);
        Ok(renamed)
    }

    fn constraint(&self, factors: &[i128], constant: i128, is_equation: bool) -> Step<Automaton> {
        if factors.iter().any(|factor| factor.abs() > LARGEST_FACTOR) {
            return Err(Stop::Budget);
        }
        let extra = factors.len() as Track;
        if constant.abs() > SMALL_CONSTANT.max(factors.iter().map(|factor| factor.abs()).sum()) {
            let wider =
                self.constraint(&[factors, &[constant.signum()]].concat(), 0, is_equation)?;
            return self.joined(&wider, &self.point(&[extra], &[constant.abs()])?, extra);
        }
        let factors: Vec<i64> = factors.iter().map(|&factor| factor as i64).collect();
        let set = constraint(&factors, constant as i64, is_equation, &self.numeration, self.meter)?;
        self.valid(set, &Vec::from_iter(0..extra))
    }

    /// The tuples of `set` at which a track is least, and that number. It fails past 2^127.
    pub fn least(&self, set: &Automaton, track: Track) -> Step<Option<(Automaton, i128)>> {
        let Some(digits) = set.least(track) else { return Ok(None) };
        let number = self.numeration.number(&digits).ok_or(Stop::Budget)?;
        Ok(Some((self.and(set, &self.point(&[track], &[number])?)?, number)))
    }
}
