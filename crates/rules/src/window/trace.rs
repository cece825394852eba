//! Runs a rule's clauses for a class of positions, as the plain evaluator does for one.

use std::collections::BTreeMap;

use grundy_core::game::MAX_HEAP;
use grundy_core::heap::InfiniteSet;
use grundy_core::line::{MoveTable, Row, Step};
use grundy_core::numbers::divisors;

use super::class::{Affine, Doubt, Known, RowClass};
use crate::{Clause, ForItem, Position, Qualifier, Rule, Target};

/// A range that is endless or grows with n must give no move after this many of its numbers.
const MOST_BEFORE_REST: i128 = 1 << 12;
/// Up to this n, one stage holds a move to a fixed n, such as `max(n - s, 0)` makes.
const LAST_SINK: i128 = 1 << 16;

pub struct Tracer<'a> {
    rule: &'a Rule,
    axis: usize,
    modulus: i128,
    /// Each state as its position at n = 0, in the order in which they were met.
    pub states: Vec<Vec<i128>>,
    numbers: BTreeMap<Vec<i128>, usize>,
    /// The moves of the last trace. One that takes more than n is no move at that n.
    pub steps: Vec<Step>,
    pub class: RowClass,
    slots: Vec<Affine>,
    /// The option in hand, and its state.
    option: Vec<Affine>,
    state: Vec<i128>,
    /// Whether the rest of a range is being run, in which any move is a doubt.
    in_rest: bool,
}

/// A `for` with all that it applies to.
#[derive(Clone, Copy)]
struct TracedLoop<'a> {
    slot: usize,
    clause: &'a Clause,
    inner: &'a [Qualifier],
}

impl<'a> Tracer<'a> {
    pub fn new(rule: &'a Rule, values: &[i64], row: &Row, modulus: usize, budget: u64) -> Self {
        assert_eq!(values.len(), rule.variables.len());
        let mut slots = vec![Affine::default(); rule.slots()];
        for (slot, &value) in slots[rule.coordinates..].iter_mut().zip(values) {
            *slot = i128::from(value).into();
        }
        Self {
            rule,
            axis: row.axis,
            modulus: modulus as i128,
            states: vec![row.start.clone()],
            numbers: BTreeMap::from([(row.start.clone(), 0)]),
            steps: Vec::new(),
            class: RowClass { last: None, must_last: false, budget },
            slots,
            option: vec![Affine::default(); rule.coordinates],
            state: row.start.clone(),
            in_rest: false,
        }
    }

    /// Finds the moves of `state` at n = `from` + kq, and the last k for which they hold, if any.
    pub fn trace(&mut self, state: usize, from: u64) -> Known<Option<i128>> {
        for (slot, &coordinate) in self.slots.iter_mut().zip(&self.states[state]) {
            *slot = coordinate.into();
        }
        self.slots[self.axis] = Affine { at: from.into(), slope: self.modulus, drift: 0 };
        self.steps.clear();
        self.class.last = None;
        let rule = self.rule;
        rule.clauses.iter().try_for_each(|clause| self.each(clause, &clause.qualifiers))?;
        Ok(self.class.last)
    }

    /// A trace that fails unless it holds for ever.
    pub fn probe(&mut self, state: usize, from: u64) -> Known<()> {
        self.class.must_last = true;
        let traced = self.trace(state, from);
        self.class.must_last = false;
        traced.map(drop)
    }

    fn each(&mut self, clause: &'a Clause, qualifiers: &'a [Qualifier]) -> Known<()> {
        match qualifiers {
            [] => clause.options.iter().try_for_each(|option| match option {
                Target::Position(position) => self.option(position),
                Target::Sum(_) | Target::SumOver(..) => Err(Doubt::Other),
            }),
            [Qualifier::If(condition), inner @ ..] => {
                match self.class.is_true(condition, &self.slots)? {
                    true => self.each(clause, inner),
                    false => Ok(()),
                }
            }
            [Qualifier::For { slot, items }, inner @ ..] => {
                let body = TracedLoop { slot: *slot, clause, inner };
                items.iter().try_for_each(|item| self.item(item, body))
            }
        }
    }

    fn take(&mut self, number: Affine, body: TracedLoop<'a>) -> Known<()> {
        self.slots[body.slot] = number;
        self.each(body.clause, body.inner)
    }

    fn item(&mut self, item: &ForItem, body: TracedLoop<'a>) -> Known<()> {
        let mut value = |tree| self.class.value(tree, &self.slots);
        let (first, last) = match item {
            ForItem::One(number) => {
                return value(number).and_then(|number| self.take(number, body));
            }
            ForItem::Range(first, last) => (value(first)?, Some(value(last)?)),
            ForItem::From(first) => (value(first)?, None),
            ForItem::Each(_) | ForItem::Lists(_) => return Err(Doubt::Other),
            ForItem::Set(set) => {
                let base = |base: &_| {
                    self.class
                        .value(base, &self.slots)
                        .and_then(|base| self.class.constant(base))
                        .ok()
                };
                let members = set.members(base).ok_or(Doubt::Other)?;
                return self.range(set.first().into(), None, Some(members), body);
            }
            ForItem::Divisors(number) => {
                let number = value(number).and_then(|number| self.class.constant(number))?;
                self.class.spend_on_factors(number)?;
                let number = u64::try_from(number.unsigned_abs()).map_err(|_| Doubt::Other)?;
                let mut divisors = divisors(number).into_iter().map(i128::from);
                return divisors.try_for_each(|divisor| self.take(divisor.into(), body));
            }
        };
        self.range(first, last, None, body)
    }

    /// A range with no `last` is endless. If it keeps to a `set`, `first` is a constant.
    fn range(
        &mut self,
        first: Affine,
        last: Option<Affine>,
        set: Option<InfiniteSet>,
        body: TracedLoop<'a>,
    ) -> Known<()> {
        let grows = last.is_none_or(|last| last.slope > first.slope);
        for taken in 0..i128::MAX {
            self.class.spend(1)?;
            let number = first.plus(taken.into())?;
            if grows && taken.count_ones() <= 1 && self.rest_is_empty(number, body)? {
                break;
            }
            if let Some(last) = last
                && self.class.is_less(last, number)?
            {
                break;
            }
            if grows && taken >= MOST_BEFORE_REST {
                return Err(Doubt::Other);
            }
            if set.is_none_or(|set| set.contains(number.at as u64)) {
                self.take(number, body)?;
            }
        }
        Ok(())
    }

    /// Whether no number from `number` on gives a move, in the range or past its end.
    fn rest_is_empty(&mut self, number: Affine, body: TracedLoop<'a>) -> Known<bool> {
        // There is only one j, so one rest cannot lie within another.
        if self.in_rest {
            return Err(Doubt::Other);
        }
        let last = self.class.last;
        self.in_rest = true;
        let rest = number.plus(Affine { at: 0, slope: 0, drift: 1 });
        let taken = rest.and_then(|rest| self.take(rest, body));
        self.in_rest = false;
        if let Err(Doubt::Other) = taken {
            // Nothing that was found on the way is used, so its cuts need not stand.
            self.class.last = last;
            return Ok(false);
        }
        taken.map(|()| true)
    }

    fn option(&mut self, position: &Position) -> Known<()> {
        let values = &mut self.option;
        for (value, tree) in values.iter_mut().zip(position) {
            *value = self.class.value(tree, &self.slots)?;
        }
        let (n, left) = (self.slots[self.axis], std::mem::take(&mut values[self.axis]));
        for &value in &*values {
            if self.class.is_negative(value)? {
                return Ok(());
            }
        }
        // If the move takes a constant from n, the table knows when it fits. Any other differs
        // from one n to the next.
        // A sink may be another move's option too, which blocking would count twice.
        let may_sink = left.slope == 0 && self.rule.manner.blocked() == 0;
        let sink =
            u32::try_from(left.at).ok().filter(|_| may_sink && left.at < n.at && n.at < LAST_SINK);
        if self.in_rest || left.slope != n.slope {
            if self.class.is_negative(left)? {
                return Ok(());
            }
            self.class.cut_after(if sink.is_some() {
                (LAST_SINK - n.at) / self.modulus
            } else {
                0
            })?;
        }
        if self.in_rest || self.steps.len() > MoveTable::MOST_MOVES {
            return Err(Doubt::Other);
        }
        // A move that raises n is a doubt.
        let back = n.at.checked_sub(left.at).and_then(|back| u64::try_from(back).ok());
        for (coordinate, &value) in self.state.iter_mut().zip(&*values) {
            *coordinate = self.class.constant(value)?;
        }
        let (back, state) = (back.ok_or(Doubt::Other)?, self.number()?);
        self.steps.push(Step { back: if sink.is_some() { 0 } else { back }, state, sink });
        Ok(())
    }

    /// The number of the option's state, which may be new.
    fn number(&mut self) -> Known<usize> {
        let state = &self.state;
        if let Some(&number) = self.numbers.get(state) {
            return Ok(number);
        }
        if state.iter().any(|&coordinate| coordinate > MAX_HEAP) {
            return Err(Doubt::Other);
        }
        self.numbers.insert(state.to_vec(), self.states.len());
        self.states.push(state.to_vec());
        Ok(self.states.len() - 1)
    }
}
