//! Running a branch's qualifiers on arrays, and finding its options in a table.
//!
//! The lanes are either many positions, or many numbers of one loop at a single position: that loop
//! is *spread*. Every other loop runs in step on all lanes, under a guard where their ranges differ.

use std::borrow::Cow;
use std::ops::Range;

use grundy_core::Control;
use grundy_core::expr::OpenRange;
use grundy_core::heap::InfiniteSet;
use grundy_core::simd::Level;

use super::array::{Array, Guard, Lanes};
use super::evaluate::{Evaluator, MOST_LANES};
use super::layout::CellLayout;
use super::sieve::FactorSieve;
use crate::analysis::endless::Endless;
use crate::analysis::{Span, SpanScope};
use crate::{Binary, ForItem, Position, Qualifier, Relation, Target, Tree};

/// What every walk over one table shares.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub layout: &'a CellLayout,
    pub sieve: &'a FactorSieve,
    pub slots: usize,
    /// The value of a position with no move.
    pub terminal: u32,
    pub level: Level,
    pub control: &'a Control,
}

/// The cell of a part in each lane. A lane outside the guard has some cell no later than the last.
#[derive(Clone)]
pub enum PartCells {
    Run { first: usize, step: isize },
    Each(Vec<u32>),
}

impl PartCells {
    #[inline]
    pub fn at(&self, lane: usize) -> usize {
        match self {
            Self::Run { first, step } => first.wrapping_add_signed(step * lane as isize),
            Self::Each(cells) => cells[lane] as usize,
        }
    }
}

/// An option in each guarded lane, as the cells of its parts.
pub struct Located {
    pub parts: Vec<PartCells>,
    pub guard: Guard,
    pub lanes: Lanes,
    /// All its cells are below this.
    pub end: usize,
    /// Its value before any part is added, which in misère play is 1 if it has none.
    base: u32,
}

/// What is done each time that some qualifiers are met.
pub type Body<'b, 'a> = dyn FnMut(&mut LaneWalk<'a>, &Guard) -> Option<()> + 'b;

/// Every method gives `None` where the plain evaluator might fail, or a limit is reached.
pub struct LaneWalk<'a> {
    pub ground: Ground<'a>,
    pub lanes: Lanes,
    pub slots: Vec<Array>,
    /// The slot of the loop to spread.
    pub spread: Option<usize>,
    /// The slot of a loop that is not entered: the body runs in its place.
    pub stop: Option<usize>,
    /// The options that the loops in hand make, or none if they make the parts of a sum.
    targets: &'a [Target],
    /// The numbers that loops may still run through.
    pub steps_left: u64,
}

impl<'a> LaneWalk<'a> {
    /// A walk with a lane for each of `count` cells from `first` on.
    pub fn new(ground: Ground<'a>, first: usize, count: usize, steps_left: u64) -> Self {
        let layout = ground.layout;
        let (mut position, last) = (layout.position(first), layout.last_axis());
        let mut slots = Vec::with_capacity(ground.slots);
        if position[last] + count <= layout.width() {
            let step = |axis| match layout.skew() {
                Some((pivot, weights)) if axis == pivot && count > 1 => -(weights[last] as i64),
                _ => i64::from(axis == last && count > 1),
            };
            let ramp = |(axis, &at)| Array::Ramp { first: at as i64, step: step(axis) };
            slots.extend(position.iter().enumerate().map(ramp));
        } else {
            let mut arrays = vec![vec![0; count]; position.len()];
            for lane in 0..count {
                arrays.iter_mut().zip(&position).for_each(|(all, &at)| all[lane] = at as i64);
                layout.advance(&mut position, 0);
            }
            slots.extend(arrays.into_iter().map(Array::of));
        }
        slots.resize(ground.slots, Array::same(0));
        Self {
            ground,
            lanes: Lanes { count, level: ground.level },
            slots,
            spread: None,
            stop: None,
            targets: &[],
            steps_left,
        }
    }

    #[inline]
    pub fn eval(&self, tree: &Tree, guard: &Guard) -> Option<Array> {
        self.eval_with(&self.slots, tree, guard)
    }

    /// The same with other values of the variables.
    #[inline]
    pub fn eval_with(&self, slots: &[Array], tree: &Tree, guard: &Guard) -> Option<Array> {
        Evaluator { lanes: self.lanes, slots, sieve: self.ground.sieve, call: None }
            .eval(tree, guard)
            .map(Cow::into_owned)
    }

    /// The guarded lanes in which a condition holds.
    pub fn keep(&self, guard: &Guard, condition: &Tree) -> Option<Guard> {
        match guard {
            Guard::Nothing => Some(Guard::Nothing),
            _ => Some(self.lanes.keep(guard, &self.eval(condition, guard)?, true)),
        }
    }

    /// The last number that an endless range must reach in any guarded lane.
    fn last(
        &self,
        slot: usize,
        members: OpenRange,
        inner: &[Qualifier],
        guard: &Guard,
    ) -> Option<i64> {
        let lane = (0..self.lanes.count).find(|&lane| guard.has(lane))?;
        let span = |array: &Array| {
            let (least, most) = match (array.as_same(), guard) {
                (Some(same), _) => (same, same),
                (None, Guard::All) => self.lanes.span(array),
                _ => self.lanes.span(&self.lanes.choose(
                    guard,
                    array.clone(),
                    Array::same(array.at(lane)),
                )),
            };
            Span::new(least.into(), most.into())
        };
        let scope = SpanScope::inside(self.slots.iter().map(span), inner);
        let last = |target| Endless { slot, inner, target }.last(&scope, members);
        match self.targets {
            [] => last(None),
            targets => {
                targets.iter().try_fold(-1 << 62, |most, own| Some(last(Some(own))?.max(most)))
            }
        }?
        .try_into()
        .ok()
    }

    /// Runs some loops, and `body` for each of their options.
    pub fn options(
        &mut self,
        (qualifiers, targets): (&[Qualifier], &'a [Target]),
        body: &mut dyn FnMut(&mut Self, &'a Target, &Guard) -> Option<()>,
    ) -> Option<()> {
        self.targets = targets;
        self.each(qualifiers, &Guard::All, &mut |walk, guard| {
            let targets = std::mem::take(&mut walk.targets);
            let done = targets.iter().try_for_each(|target| body(walk, target, guard));
            walk.targets = targets;
            done
        })
    }

    pub fn each(
        &mut self,
        all: &[Qualifier],
        guard: &Guard,
        body: &mut Body<'_, 'a>,
    ) -> Option<()> {
        match all {
            _ if guard.is_empty() => Some(()),
            [] => body(self, guard),
            [Qualifier::For { slot, .. }, ..] if self.stop == Some(*slot) => body(self, guard),
            [Qualifier::If(condition), rest @ ..] => {
                let guard = self.keep(guard, condition)?;
                self.each(rest, &guard, body)
            }
            [Qualifier::For { slot, items }, rest @ ..] => {
                for item in items {
                    self.item(*slot, item, rest, guard, &mut |walk, guard| {
                        walk.each(rest, guard, body)
                    })?;
                }
                // So every array in hand has as many lanes as the walk.
                self.slots[*slot] = Array::same(0);
                Some(())
            }
        }
    }

    fn item(
        &mut self,
        slot: usize,
        item: &ForItem,
        inner: &[Qualifier],
        guard: &Guard,
        body: &mut Body<'_, 'a>,
    ) -> Option<()> {
        let (first, last) = match item {
            ForItem::One(number) => {
                self.spend(1)?;
                self.slots[slot] = self.eval(number, guard)?;
                return body(self, guard);
            }
            ForItem::Range(first, last) => (self.eval(first, guard)?, self.eval(last, guard)?),
            ForItem::From(first) => {
                let first = self.eval(first, guard)?;
                let (least, most) = self.lanes.span(&first);
                // Where the rest is steady, each lane must reach its own first number.
                let last = self.last(slot, OpenRange::From(least.into()), inner, guard)?;
                (first, Array::same(if least < most { last.max(most) } else { last }))
            }
            ForItem::Each(_) | ForItem::Lists(_) => return None,
            ForItem::Divisors(number) => {
                let divisors = self.ground.sieve.divisors(self.eval(number, guard)?.as_same()?)?;
                return self.list(slot, &divisors, guard, body);
            }
            ForItem::Set(set) => {
                let set = set.members(|base| self.eval(base, guard)?.as_same().map(i128::from))?;
                let (members, sieve) = (OpenRange::Of(set), self.ground.sieve);
                let last = self.last(slot, members, inner, guard)?;
                if let Some(primes) = sieve.primes(last).filter(|_| set == InfiniteSet::Primes) {
                    return self.list(slot, primes, guard, body);
                }
                (members.cost(last.into()) <= self.steps_left.into()).then_some(())?;
                let all: Vec<_> = members.up_to(last.into()).map(|member| member as i64).collect();
                return self.list(slot, &all, guard, body);
            }
        };
        let lanes = self.lanes;
        let gap = lanes.binary(Binary::Subtract, &last, &first, guard)?;
        let count =
            lanes.span(&lanes.choose(guard, gap.clone(), Array::same(-1))).1.checked_add(1)?;
        self.spend(count.max(0) as u64)?;
        if self.spread == Some(slot) {
            for done in (0..count).step_by(MOST_LANES) {
                let numbers = Array::Ramp { first: first.as_same()? + done, step: 1 };
                self.in_lanes(slot, numbers, MOST_LANES.min((count - done) as usize), body)?;
            }
            return Some(());
        }
        for done in (0..count).map(Array::same) {
            let guard = lanes.keep_if(guard, &done, Relation::AtMost, &gap);
            self.slots[slot] = lanes.binary(Binary::Add, &first, &done, &guard)?;
            self.ground.control.check().ok()?;
            body(self, &guard)?;
        }
        Some(())
    }

    fn list<N: Copy + Into<i64>>(
        &mut self,
        slot: usize,
        numbers: &[N],
        guard: &Guard,
        body: &mut Body<'_, 'a>,
    ) -> Option<()> {
        self.spend(numbers.len() as u64)?;
        if self.spread == Some(slot) {
            return numbers.chunks(MOST_LANES).try_for_each(|some| {
                let numbers =
                    Array::of(some.iter().map(|&number| number.into()).collect::<Vec<_>>());
                self.in_lanes(slot, numbers, some.len(), body)
            });
        }
        numbers.iter().try_for_each(|&number| {
            self.slots[slot] = Array::same(number.into());
            body(self, guard)
        })
    }

    /// Goes on from a single lane with one for each of some numbers.
    fn in_lanes(
        &mut self,
        slot: usize,
        numbers: Array,
        count: usize,
        body: &mut Body<'_, 'a>,
    ) -> Option<()> {
        self.ground.control.check().ok()?;
        (self.slots[slot], self.lanes.count) = (numbers, count);
        let result = body(self, &Guard::All);
        self.lanes.count = 1;
        result
    }

    pub fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// The option that leaves these parts.
    pub fn locate(&self, parts: &[Position], guard: &Guard) -> Option<Located> {
        let mut coordinates = Vec::with_capacity(parts.len() * self.ground.layout.axes.len());
        for tree in parts.iter().flatten() {
            coordinates.push(self.eval(tree, guard)?);
        }
        self.locate_at(coordinates, guard)
    }

    /// The option whose parts have these coordinates, in a row.
    pub fn locate_at(&self, coordinates: Vec<Array>, guard: &Guard) -> Option<Located> {
        let (lanes, CellLayout { extents, strides, .. }) = (self.lanes, self.ground.layout);
        let (mut guard, mut is_inside) = (guard.clone(), true);
        for (array, &extent) in coordinates.iter().zip(extents.iter().cycle()) {
            let (least, most) = lanes.span(array);
            if least < 0 {
                guard = lanes.keep_if(&guard, array, Relation::AtLeast, &Array::same(0));
            }
            is_inside &= most < extent as i64;
        }
        let base = if coordinates.is_empty() { self.ground.terminal } else { 0 };
        let mut located = Located { parts: Vec::new(), guard, lanes, end: 0, base };
        let guard = &located.guard;
        if guard.is_empty() {
            return Some(located);
        }
        let mut cell = None;
        for (array, axis) in coordinates.into_iter().zip((0..extents.len()).cycle()) {
            let extent = Array::same(extents[axis] as i64);
            if !is_inside && !lanes.keep_if(guard, &array, Relation::AtLeast, &extent).is_empty() {
                return None;
            }
            let term = match strides[axis] {
                1 => array,
                stride => {
                    lanes.binary(Binary::Multiply, &array, &Array::same(stride as i64), guard)?
                }
            };
            let sum = match cell.take() {
                Some(sum) => lanes.binary(Binary::Add, &sum, &term, guard)?,
                None => term,
            };
            if axis + 1 < extents.len() {
                cell = Some(sum);
                continue;
            }
            let (cells, last) = self.cells(sum, guard);
            located.end = located.end.max(last + 1);
            located.parts.push(cells);
        }
        Some(located)
    }

    /// An array of cells, and the last of them.
    fn cells(&self, array: Array, guard: &Guard) -> (PartCells, usize) {
        let lanes = self.lanes;
        let is_guarded =
            |lane| array.at(lane) < array.at(lanes.count - 1 - lane) || guard.has(lane);
        if let Array::Ramp { first, step } = array
            && let (0.., last) = lanes.span(&array)
            && (step == 0 || (is_guarded(0) && is_guarded(lanes.count - 1)))
        {
            return (PartCells::Run { first: first as usize, step: step as isize }, last as usize);
        }
        let array = lanes.choose(guard, array, Array::same(0));
        let last = lanes.span(&array).1 as usize;
        let cells = match array {
            Array::Narrow(cells) => cells.into_iter().map(|cell| cell as u32).collect(),
            _ => (0..lanes.count).map(|lane| array.at(lane) as u32).collect(),
        };
        (PartCells::Each(cells), last)
    }
}

impl Located {
    /// The shortest stretch of lanes that holds every cell from `end` on.
    pub fn lanes_from(&self, end: usize) -> Range<usize> {
        let is_late = |&lane: &usize| self.parts.iter().any(|part| part.at(lane) >= end);
        let first = (0..self.lanes.count).find(is_late).unwrap_or(0);
        first..(first..self.lanes.count).rfind(is_late).map_or(first, |last| last + 1)
    }

    /// The same option in some of its lanes, at least one.
    pub fn part(&self, lanes: Range<usize>) -> Self {
        let part = |whole: &PartCells| match *whole {
            PartCells::Run { step, .. } => PartCells::Run { first: whole.at(lanes.start), step },
            PartCells::Each(ref cells) => PartCells::Each(cells[lanes.clone()].to_vec()),
        };
        let own = Lanes { count: lanes.len(), ..self.lanes };
        let guard = match &self.guard {
            Guard::Some(all) => {
                own.keep(&Guard::All, &Array::Narrow(all[lanes.clone()].to_vec()), true)
            }
            same => same.clone(),
        };
        Self { parts: self.parts.iter().map(part).collect(), guard, lanes: own, ..*self }
    }

    /// The values in some order, if each is one number added to a cell of a slice of the table.
    #[inline]
    pub fn as_slice<'t, T: Copy + Into<u32>>(&self, table: &'t [T]) -> Option<(u32, &'t [T])> {
        let (mut same, mut slice) = (self.base, None);
        for part in &self.parts {
            match *part {
                PartCells::Run { first, step: 0 } => same ^= table[first].into(),
                PartCells::Run { first, step: -1 | 1 } if slice.is_none() => {
                    slice = Some(&table[first.min(part.at(self.lanes.count - 1))..]);
                }
                _ => return None,
            }
        }
        slice.filter(|_| self.guard == Guard::All).map(|slice| (same, &slice[..self.lanes.count]))
    }

    /// The value of the option in each lane, or `absent` outside the guard.
    pub fn values<T: Copy + Into<u32>>(&self, table: &[T], absent: u32) -> Vec<u32> {
        let mut values = vec![self.base; self.lanes.count];
        fearless_simd::dispatch!(self.lanes.level, _ => self.add_parts(table, absent, &mut values));
        values
    }

    #[inline(always)]
    fn add_parts<T: Copy + Into<u32>>(&self, table: &[T], absent: u32, values: &mut [u32]) {
        let count = values.len();
        for part in &self.parts {
            match *part {
                PartCells::Run { first, step: 0 } => {
                    let same = table[first].into();
                    values.iter_mut().for_each(|value| *value ^= same);
                }
                PartCells::Run { first, step: 1 } => {
                    for (value, &own) in values.iter_mut().zip(&table[first..first + count]) {
                        *value ^= own.into();
                    }
                }
                PartCells::Run { first, step: -1 } => {
                    let run = table[first + 1 - count..first + 1].iter().rev();
                    for (value, &own) in values.iter_mut().zip(run) {
                        *value ^= own.into();
                    }
                }
                PartCells::Run { first, step } => {
                    for (lane, value) in (0..).zip(values.iter_mut()) {
                        *value ^= table[first.wrapping_add_signed(step * lane)].into();
                    }
                }
                PartCells::Each(ref cells) => {
                    for (value, &cell) in values.iter_mut().zip(cells) {
                        *value ^= table[cell as usize].into();
                    }
                }
            }
        }
        if let Guard::Some(lanes) = &self.guard {
            for (value, &lane) in values.iter_mut().zip(lanes) {
                *value = if lane != 0 { *value } else { absent };
            }
        }
    }

    /// The value of the option in one guarded lane.
    #[inline]
    pub fn value<T: Copy + Into<u32>>(&self, table: &[T], lane: usize) -> u32 {
        self.parts.iter().fold(self.base, |sum, part| sum ^ table[part.at(lane)].into())
    }
}
