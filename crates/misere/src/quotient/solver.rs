//! Adds heaps one at a time, each by the cheapest of three exact methods.
//!
//! While all heaps are tame, the quotient is that of Nim. After that the [`Tower`] finds each new
//! quotient. When that has not grown for a while, [`Steady`] takes the heaps that fit in it.

use grundy_core::game::{Need, enough, stopped};
use grundy_core::stamps::Stamps;
use grundy_core::text::grouped;
use grundy_core::{Error, Game, Result};
use serde::{Deserialize, Serialize};

use super::spending::{Spending, Spent};
use super::steady::{self, Steady};
use super::tower::{Levels, Tower};
use crate::monoid::{IDENTITY, Monoid, RawMonoid};
use crate::tame::Tame;

/// The tower hands over once the order has stood for this many heaps, and those have cost about as
/// much as handing over will. Sooner saves levels, but is wasted if the order grows again.
const STEADY_AFTER: usize = 6;
/// The ticks that it takes to list one option.
const OPTION_TICKS: usize = 8;

/// The heaps of a game, after some Nim heaps that take part in its sums.
#[derive(Clone, Copy)]
pub struct HeapMoves<'a> {
    pub game: &'a Game,
    pub nim_heaps: usize,
}

impl HeapMoves<'_> {
    /// Visits the options of the heap at `place`, each as the sum of its parts' `summands`.
    #[inline]
    fn options<T: Copy, S>(
        self,
        place: usize,
        summands: &[T],
        meter: &mut Spending,
        (zero, add): (impl Fn() -> S, impl Fn(S, T) -> S),
        mut visit: impl FnMut(S),
    ) -> Result<()> {
        let Some(heap) = place.checked_sub(self.nim_heaps) else {
            summands[..place].iter().for_each(|&smaller| visit(add(zero(), smaller)));
            return meter.work(place);
        };
        let own = &summands[self.nim_heaps..place];
        let rises = stopped(self.game.options(&[heap as i128], &mut |_, parts| {
            if parts.iter().any(|part| !(0..heap as i128).contains(part)) {
                return enough();
            }
            visit(parts.iter().fold(zero(), |sum, &part| add(sum, own[part as usize])));
            meter.work(OPTION_TICKS)
        }))?;
        if rises {
            return Err(Error::input(format!(
                "a quotient needs moves that lower the heap, to 0 at least, and one from heap {} does not",
                grouped(heap)
            )));
        }
        Ok(())
    }
}

#[derive(Default, Serialize, Deserialize)]
enum Phase {
    #[default]
    Tame,
    Tower,
    /// The quotient, with the element of each heap so far.
    Steady(Monoid, Vec<u32>, Box<Steady>),
}

/// All that a run has found, which is also its checkpoint.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub(super) spent: Spent,
    /// The order of the quotient after each heap.
    pub(super) orders: Vec<u32>,
    /// The ticks that had been spent when the order last grew.
    grown_at: u64,
    /// The heaps before the first wild one: twice the value, and 1 more if it is firm.
    tame: Vec<u32>,
    tower: Tower,
    /// The level of each heap that the tower has taken, or 0 if it has no move; and the highest.
    levels: Vec<u32>,
    top: usize,
    stage: Phase,
    #[serde(skip)]
    marks: [Stamps; 2],
}

/// The sum of two tame games, as [`State::tame`] numbers them.
#[inline]
fn tame_sum(a: u32, b: u32) -> u32 {
    (a ^ b) | (a & b & 1)
}

fn tame_game(number: u32) -> Tame {
    Tame { value: (number / 2).into(), firm: number % 2 == 1 }
}

impl State {
    pub(super) fn new(need: Need) -> Self {
        Self { tower: Tower::new(need), ..Self::default() }
    }

    /// The least budget with which a run comes this far.
    pub fn steps(&self) -> u64 {
        self.spent.steps()
    }

    /// Each heap as a tame game, if all are.
    pub(super) fn tame(&self) -> Option<Vec<Tame>> {
        self.is_tame().then(|| self.tame.iter().copied().map(tame_game).collect())
    }

    pub(crate) fn is_tame(&self) -> bool {
        self.tame.len() == self.orders.len()
    }

    /// Adds the next heap. After a failure, only the quotient of the earlier ones can be read.
    pub(super) fn push(&mut self, heaps: HeapMoves, meter: &mut Spending) -> Result<()> {
        let order = match self.stage {
            Phase::Tame => self.push_tame(heaps, meter)?,
            Phase::Tower => self.try_steady(heaps, meter)?,
            Phase::Steady(..) => self.push_steady(heaps, meter)?,
        };
        let order = order.map_or_else(|| self.push_tower(heaps, meter), Ok)?;
        if self.orders.last() != Some(&(order as u32)) {
            self.grown_at = meter.spent.ticks;
        }
        self.orders.push(order as u32);
        Ok(())
    }

    fn push_tame(&mut self, heaps: HeapMoves, meter: &mut Spending) -> Result<Option<usize>> {
        let order = self.orders.last().map_or(1, |&order| order as usize);
        let ([normal, misere], mut has_move) = (&mut self.marks, false);
        normal.clear(order + 1);
        misere.clear(order + 1);
        heaps.options(self.tame.len(), &self.tame, meter, (|| 0, tame_sum), |option| {
            has_move = true;
            normal.insert(option / 2);
            misere.insert(tame_game(option).misere_value() as u32);
        })?;
        let misere_value = if has_move { misere.mex() } else { 1 };
        let Some(heap) = Tame::with_values(normal.mex() as u128, misere_value as u128) else {
            return Ok(None);
        };
        let value = heap.value as usize;
        self.tame.push(2 * value as u32 + u32::from(heap.firm));
        Ok(Some(order.max(if heap.firm { (value + 1).next_power_of_two() + 2 } else { value + 1 })))
    }

    /// Gives the tower the next heap, after any that it has not seen.
    fn push_tower(&mut self, heaps: HeapMoves, meter: &mut Spending) -> Result<usize> {
        let mut top = self.top;
        for place in self.levels.len()..=self.orders.len() {
            let mut options = Vec::new();
            let add = |mut sum: Levels, level| {
                sum.extend((level > 0).then_some(level));
                sum.sort_unstable();
                sum
            };
            heaps.options(place, &self.levels, meter, (Vec::new, add), |sum| options.push(sum))?;
            options.sort_unstable();
            options.dedup();
            let level = if options.is_empty() { 0 } else { self.tower.push(options, meter)? };
            self.levels.push(level as u32);
            top = top.max(level);
        }
        (self.top, self.stage) = (top, Phase::Tower);
        Ok(self.tower.count(top))
    }

    fn try_steady(&mut self, heaps: HeapMoves, meter: &mut Spending) -> Result<Option<usize>> {
        let (count, order) = (self.orders.len(), self.orders[self.orders.len() - 1]);
        let grown = self.orders.partition_point(|&earlier| earlier < order);
        let cost = u64::from(order).pow(2).saturating_mul(count as u64);
        let is_steady = count - grown >= STEADY_AFTER && meter.spent.ticks - self.grown_at >= cost;
        if !is_steady || order as usize > steady::MAX_ORDER || self.tower.has_values {
            return Ok(None);
        }
        let (monoid, elements) = self.quotient();
        let mut steady = Steady::new(&monoid, meter)?;
        for place in 0..count {
            let options = options(&steady, heaps, &elements[..place], &mut self.marks[0], meter)?;
            let found = steady.push(&options, Some(elements[place]), meter)?;
            assert!(found.is_some(), "the tower's quotient passes the second check");
        }
        self.stage = Phase::Steady(monoid, elements, Box::new(steady));
        self.push_steady(heaps, meter)
    }

    fn push_steady(&mut self, heaps: HeapMoves, meter: &mut Spending) -> Result<Option<usize>> {
        let Phase::Steady(monoid, elements, steady) = &mut self.stage else { return Ok(None) };
        let options = options(steady, heaps, elements, &mut self.marks[0], meter)?;
        let found = steady.push(&options, None, meter)?;
        elements.extend(found);
        Ok(found.map(|_| monoid.order()))
    }

    /// A number for each heap, which is the same for two just when their elements are.
    pub(super) fn numbers(&self) -> Vec<u32> {
        let root = self.tower.root(self.top);
        match &self.stage {
            Phase::Tame => self.tame.clone(),
            Phase::Tower => (0..self.orders.len()).map(|place| self.plus(root, place)).collect(),
            Phase::Steady(_, elements, _) => elements.clone(),
        }
    }

    /// A slice at the top of the tower, with one more heap.
    #[inline]
    fn plus(&self, slice: u32, place: usize) -> u32 {
        match self.levels[place] {
            0 => slice,
            level => self.tower.plus(self.top, slice, level),
        }
    }

    /// The quotient so far, and the element of each heap.
    pub(super) fn quotient(&self) -> (Monoid, Vec<u32>) {
        let generators = self.orders.len();
        match &self.stage {
            Phase::Tame => Monoid::new(&RawMonoid {
                room: 2 * self.orders[generators - 1] as usize,
                identity: 0,
                generators,
                times: &|number, place| tame_sum(number, self.tame[place]),
                value: &|number| tame_game(number).misere_value() as u32,
            }),
            Phase::Tower => Monoid::new(&RawMonoid {
                room: self.tower.count(self.top),
                identity: self.tower.root(self.top),
                generators,
                times: &|slice, place| self.plus(slice, place),
                value: &|slice| self.tower.value(self.top, slice),
            }),
            Phase::Steady(monoid, elements, _) => (monoid.clone(), elements.clone()),
        }
    }
}

/// The distinct elements of the options of the heap after those with `elements`.
fn options(
    steady: &Steady,
    heaps: HeapMoves,
    elements: &[u32],
    seen: &mut Stamps,
    meter: &mut Spending,
) -> Result<Vec<u32>> {
    let mut options = Vec::new();
    seen.clear(steady::MAX_ORDER);
    let product = (|| IDENTITY, |x, y| steady.product(x, y));
    heaps.options(elements.len(), elements, meter, product, |option| {
        options.extend(seen.insert(option).then_some(option));
    })?;
    Ok(options)
}
