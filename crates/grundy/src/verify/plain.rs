//! The oracle's values of one game, as far as a budget allows.

use grundy_core::game::Need;
use grundy_core::game::{Allowance, Strategy};
use grundy_core::line::Line;
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::{Game, HeapGame, oracle};
use grundy_search::GameSearch;
use grundy_sequencer::Analyst;
use grundy_sequencer::route;

use super::budget::{BUDGET, Budgeted};
use super::misere::PlainSums;
use super::window;
use crate::{Error, ErrorKind, Result};

/// The most values that the oracle keeps, at eight bytes each.
const MAX_HEAPS: u64 = 50_000_000;

pub struct Plain<'a> {
    pub game: Game,
    pub play: Play,
    pub values: Vec<u64>,
    /// For a heap whose value does not follow from those below it.
    search: PlainSearch<'a>,
    /// The single heaps of a game that is looked at along a line, if their values add.
    heaps: Option<Box<Reach<'a>>>,
    /// Whether the search has spent its budget.
    spent: bool,
    pub control: &'a Budgeted,
}

/// The search of a position's options, and of theirs.
pub enum PlainSearch<'a> {
    Normal(Box<GameSearch>),
    Misere(Box<PlainSums<'a>>),
}

impl<'a> PlainSearch<'a> {
    pub fn new(game: &Game, play: Play, need: Need, control: &'a Budgeted) -> Self {
        match play {
            Play::Normal => {
                let mut allowance = Allowance::new(control);
                allowance.budget = control.allows(allowance.budget as f64) as u64;
                Self::Normal(Box::new(GameSearch::new(game, play, need, allowance)))
            }
            Play::Misere => Self::Misere(Box::new(PlainSums::new(game, need, control))),
        }
    }

    pub fn value(&mut self, position: &[i128]) -> Result<u64> {
        match self {
            Self::Normal(parts) => Ok(parts.value(position)? as u64),
            Self::Misere(sums) => sums.value(position),
        }
    }
}

pub fn too_costly() -> Error {
    Error::limit("too costly for the oracle")
}

impl<'a> Plain<'a> {
    pub fn new(game: Game, play: Play, control: &'a Budgeted) -> Self {
        let moved = game.line().map_or(&game, Line::game);
        let search = PlainSearch::new(moved, play, Need::Value, control);
        let adds = game.line().is_some() && moved.heap_game().is_some() && play == Play::Normal;
        let heaps = adds.then(|| Box::new(Reach::new(moved.clone(), play, control)));
        Self { game, play, values: Vec::new(), search, heaps, spent: false, control }
    }

    /// Whether the game's theorem is `finite-window`.
    pub fn has_window(&self) -> bool {
        self.game.heap_game().is_none() && self.game.move_table().is_some()
    }

    /// The value at one n of a line.
    fn on_line(&mut self, line: &Line, n: u64) -> Result<u64> {
        let mut walker = line.walker();
        let position = walker.position(n)?;
        if let Some(heaps) = &mut self.heaps {
            return position.iter().try_fold(0, |sum, &heap| Ok(sum ^ heaps.value(heap as u64)?));
        }
        if self.spent {
            return Err(too_costly());
        }
        let value = self.search.value(position);
        value.inspect_err(|error| self.spent = error.kind() == ErrorKind::Limit)
    }

    /// Roughly the options of all heaps below `heaps`.
    fn cost(&self, heaps: u64) -> f64 {
        let n = heaps as f64;
        if let Some(table) = self.game.move_table().filter(|_| self.has_window()) {
            return n * window::cost(table);
        }
        if let Some(cost) = self.game.rule().and_then(|rule| rule.cost(heaps)) {
            return cost;
        }
        // With no hint, take it that a heap has about as many options as in Nim.
        n * match self.game.heap_game().unwrap_or(&HeapGame::NIM) {
            HeapGame::Subtraction(moves) => moves.len() as f64,
            HeapGame::Infinite(grundy_core::heap::InfiniteSet::Primes) => n * n.sqrt() / 16.0,
            HeapGame::Infinite(set) => set.members(heaps).count() as f64,
            HeapGame::Code(code) => {
                let options = |digit: &u8| {
                    1.0 + f64::from(digit >> 2 & 1) * n / 4.0 + f64::from(digit >> 3) * n * n / 36.0
                };
                let repeating: f64 = code.repeating().iter().map(options).sum();
                code.digits().iter().map(options).sum::<f64>()
                    + repeating * n / 2.0 / code.repeating().len().max(1) as f64
            }
            HeapGame::AllBut(_) | HeapGame::Named(_) => n / 2.0,
        }
    }

    /// Whether the heaps below `heaps` cost at most `budget` options of the usual budget.
    pub fn affords(&self, heaps: u64, budget: f64) -> bool {
        heaps <= self.values.len() as u64
            || (heaps <= MAX_HEAPS && self.cost(heaps) <= self.control.allows(budget))
    }

    /// About the most heaps that the budget allows.
    pub fn most_heaps(&self) -> u64 {
        let most = if route(&self.game, self.play, u64::MAX).is_search { 6 } else { 26 };
        (0..most).map(|bits| 1 << bits).rfind(|&heaps| self.affords(heaps, BUDGET)).unwrap_or(1)
    }

    /// The values of the heaps below `heaps`.
    pub fn first(&mut self, heaps: u64, budget: f64) -> Result<&[u64]> {
        if !self.affords(heaps, budget) {
            return Err(too_costly());
        }
        let game = self.game.clone();
        for heap in self.values.len() as u64..heaps {
            self.control.check()?;
            let value = match game.line() {
                Some(line) => self.on_line(line, heap)?,
                None => match oracle::next_value(&game, self.play, &self.values)? {
                    Some(value) => value,
                    None => self.search.value(&[heap.into()])?,
                },
            };
            self.values.push(value);
        }
        Ok(&self.values[..heaps as usize])
    }

    /// Proves `period` from the oracle's values, and gives the length of the shortest proof.
    pub fn prove(&mut self, period: Period) -> Result<Option<u64>> {
        let Period { preperiod, period: p, .. } = period;
        if self.has_window() {
            let Some(heaps) = window::prove(self, Need::Value, period)? else { return Ok(None) };
            self.first(heaps.max(preperiod + p), BUDGET)?;
            return Ok(Some(heaps));
        }
        let Some(game) = self.game.heap_game().cloned() else { return Ok(None) };
        let reach = match &game {
            HeapGame::Subtraction(set) | HeapGame::AllBut(set) => u64::from(set[set.len() - 1]),
            HeapGame::Code(code) => code.digits().len() as u64,
            HeapGame::Infinite(_) | HeapGame::Named(_) => 0,
        };
        // The proofs' lengths, as multiples of these three; Austin's may need a multiple of p.
        let shapes: &[[u64; 3]] = match (&game, game.most_parts()) {
            (HeapGame::Subtraction(_), _) => &[[1, 1, 1]],
            (HeapGame::Code(_), 3) if period.saltus > 0 => &[[3, 8, 8], [3, 32, 32], [3, 128, 128]],
            (HeapGame::Code(_), 3) => &[[3, 3, 4]],
            (HeapGame::Code(_), _) => &[[2, 2, 3]],
            (HeapGame::AllBut(_) | HeapGame::Infinite(_) | HeapGame::Named(_), _) => &[[1, 1, 4]],
        };
        for shape in shapes {
            let terms = shape.iter().zip([preperiod, p, reach]);
            let heaps = terms
                .fold(0u64, |sum, (times, term)| sum.saturating_add(term.saturating_mul(*times)));
            self.first(heaps, BUDGET)?;
            if let Some((_, heaps)) =
                grundy_heaps::check_proof(&game, self.play, &self.values, period)
            {
                return Ok(Some(heaps));
            }
            if !holds(&self.values, period) {
                break;
            }
        }
        Ok(None)
    }
}

/// Whether `period` holds for all of `values`.
pub fn holds(values: &[u64], Period { preperiod, period, saltus }: Period) -> bool {
    let from = |heap: u64| values.iter().skip(heap.try_into().unwrap_or(usize::MAX));
    from(preperiod).zip(from(preperiod + period)).all(|(early, &late)| early + saltus == late)
}

/// The values of one game at any heap: the oracle's own, or through a period that it has proved.
pub struct Reach<'a> {
    pub plain: Plain<'a>,
    period: Option<Period>,
    /// The heaps among which a period has been sought.
    searched: u64,
}

impl<'a> Reach<'a> {
    pub fn new(game: Game, play: Play, control: &'a Budgeted) -> Self {
        Self { plain: Plain::new(game, play, control), period: None, searched: 0 }
    }

    pub fn value(&mut self, heap: u64) -> Result<u64> {
        if let Some(&value) = self.plain.values.get(heap as usize) {
            return Ok(value);
        }
        // Such a line has no proved period, and may have no position before this one.
        let game = self.plain.game.clone();
        if let Some(line) = game.line().filter(|_| !self.plain.has_window()) {
            return self.plain.on_line(line, heap);
        }
        let direct = BUDGET / if self.plain.control.is_sample { 10_000.0 } else { 100.0 };
        if !self.plain.affords(heap + 1, direct)
            && let Some(Period { preperiod, period, saltus }) = self.proved_period(heap)?
            && heap >= preperiod
        {
            let base = self.plain.values[(preperiod + (heap - preperiod) % period) as usize];
            let gained = ((heap - preperiod) / period).checked_mul(saltus);
            return gained.and_then(|gained| gained.checked_add(base)).ok_or_else(too_costly);
        }
        Ok(self.plain.first(heap + 1, BUDGET)?[heap as usize])
    }

    /// A period whose proof needs no more than the way to `heap` does. The engine suggests it, and
    /// the oracle proves it.
    fn proved_period(&mut self, heap: u64) -> Result<Option<Period>> {
        let Plain { game, play, control, .. } = &self.plain;
        let has_theorem = || game.heap_game().is_some() || self.plain.has_window();
        let is_due = || heap / 2 >= self.searched || !self.plain.affords(heap + 1, BUDGET);
        if self.period.is_none() && self.searched < u64::MAX && has_theorem() && is_due() {
            let most = self.plain.most_heaps();
            self.searched = if heap < most { heap } else { u64::MAX };
            let analyst = Analyst::new(*play, Some(heap.clamp(1, most)), control)?;
            if let Some(period) = analyst.grundy(game, None)?.verdict.proved() {
                self.searched = u64::MAX;
                self.period = self.plain.prove(period)?.map(|_| period);
            }
        }
        Ok(self.period)
    }
}
