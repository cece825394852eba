//! The oracle's values of one game, as far as a budget allows.

use grundy_core::game::Need;
use grundy_core::heap::InfiniteSet;
use grundy_core::oracle::next_value;
use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::theorems::check_proof;
use grundy_core::{Game, HeapGame, Result};

use crate::loopy::Certain;
use crate::loopy_rows::LoopyRows;
use crate::origin::Origin;
use crate::request::BUDGET;
use crate::row::{too_costly, wrong};
use crate::search::{PlainSearch, Sought};
use crate::window;

/// The most values that the oracle keeps, at eight bytes each.
const MAX_HEAPS: u64 = 50_000_000;

pub struct Oracle<'a> {
    pub game: Game,
    /// Those of the first heaps, and a period of theirs that it has proved.
    pub values: Vec<u64>,
    pub period: Option<Period>,
    play: Play,
    sought: Sought,
    search: PlainSearch<'a>,
    /// In its place, for a loopy game.
    pub loopy: Option<LoopyRows<'a>>,
    /// That of the game itself, if it is looked at along a line.
    moved: Option<Box<Self>>,
    /// The heaps among which a period has been sought.
    searched: u64,
    origin: &'a Origin<'a>,
}

impl<'a> Oracle<'a> {
    pub fn new(game: Game, sought: Sought, origin: &'a Origin) -> Self {
        Self::in_play(game, origin.play, sought, origin)
    }

    /// For the heaps of value 0.
    pub fn of_zeros(game: Game, origin: &'a Origin) -> Self {
        let sought = if game.is_loopy() { Sought::Outcome } else { Sought::Value };
        Self::new(game, sought, origin)
    }

    pub fn in_play(game: Game, play: Play, sought: Sought, origin: &'a Origin) -> Self {
        let moved = game.line().map(|line| Self::in_play(line.game.clone(), play, sought, origin));
        let (search, moved) = (PlainSearch::new(&game, play, sought, origin), moved.map(Box::new));
        Self {
            loopy: game.is_loopy().then(|| {
                LoopyRows::new(game.line().map_or(&game, |line| &line.game), play, origin)
            }),
            game,
            values: vec![],
            period: None,
            play,
            sought,
            search,
            moved,
            searched: 0,
            origin,
        }
    }

    /// Whether a position's value is taken as the nim-sum of those of its heaps, by the
    /// Sprague–Grundy theorem. Any other is searched.
    pub fn adds(&self) -> bool {
        self.play == Play::Normal
            && self.sought != Sought::Remoteness
            && self.game.heap_game().is_some()
    }

    pub fn of_position(&mut self, position: &[i128]) -> Result<u64> {
        match self.adds() {
            true => position.iter().try_fold(0, |sum, &heap| Ok(sum ^ self.of_heap(heap as u64)?)),
            false => self.searched(position),
        }
    }

    fn searched(&mut self, position: &[i128]) -> Result<u64> {
        let Some(LoopyRows { labels, .. }) = &mut self.loopy else {
            return self.search.value(position, 0);
        };
        if self.sought == Sought::Remoteness {
            self.game.require_plain("remoteness")?;
        }
        let number = |found: &Certain| match self.sought {
            Sought::Outcome if !found.may_be_p => Some(Ok(1)),
            Sought::Outcome | Sought::Class => found.outcome.code().map(|code| Ok(code.into())),
            _ => found.value.as_ref().map(|value| {
                value.finite().map_or_else(
                    || wrong(format!("the value is {value}")),
                    |value| Ok(value as u64),
                )
            }),
        };
        number(&labels.certain(position, |found| number(found).is_some())?)
            .unwrap_or_else(|| Err(too_costly()))
    }

    /// The value of any heap: by the definition, or through a period that the oracle has proved.
    pub fn of_heap(&mut self, heap: u64) -> Result<u64> {
        if let Some(&value) = self.values.get(heap as usize) {
            return Ok(value);
        }
        // Such a line has no proved period, and may have no position before this one.
        if self.sought == Sought::Remoteness
            || self.loopy.is_some()
            || (self.moved.is_some() && !self.has_window())
        {
            return self.by_itself(heap);
        }
        let direct = BUDGET / if self.origin.request.sample.is_some() { 10_000.0 } else { 100.0 };
        if !self.affords(heap + 1, direct)
            && let Some(Period { preperiod, period, saltus }) = self.period_within(heap)?
            && heap >= preperiod
        {
            let base = self.values[(preperiod + (heap - preperiod) % period) as usize];
            let gained = ((heap - preperiod) / period).checked_mul(saltus);
            return gained.and_then(|gained| gained.checked_add(base)).ok_or_else(too_costly);
        }
        Ok(self.first(heap + 1, BUDGET)?[heap as usize])
    }

    /// The value of a heap, or at one n of a line, without the values below it.
    fn by_itself(&mut self, heap: u64) -> Result<u64> {
        match self.game.line().zip(self.moved.as_mut()) {
            Some((line, moved)) => moved.of_position(line.walker().position(heap)?),
            None => self.searched(&[heap.into()]),
        }
    }

    /// The values of the heaps below `heaps`.
    pub fn first(&mut self, heaps: u64, budget: f64) -> Result<&[u64]> {
        if !self.affords(heaps, budget) {
            return Err(too_costly());
        }
        for heap in self.values.len() as u64..heaps {
            self.origin.control.check()?;
            let settled = match self.moved {
                Some(_) => None,
                None => next_value(&self.game, self.play, &self.values)?,
            };
            let value = settled.map_or_else(|| self.by_itself(heap), Ok)?;
            self.values.push(value);
        }
        Ok(&self.values[..heaps as usize])
    }

    /// Whether the game's theorem is `finite-window`.
    pub fn has_window(&self) -> bool {
        self.game.heap_game().is_none() && self.game.move_table().is_some()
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
            HeapGame::Infinite(InfiniteSet::Primes) => n * n.sqrt() / 16.0,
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
            || (heaps <= MAX_HEAPS && self.cost(heaps) <= self.origin.allows(budget))
    }

    /// About the most heaps that the budget allows.
    pub fn most_heaps(&self) -> u64 {
        let splits = self.game.heap_game().is_some_and(|game| game.most_parts() > 1);
        let most = if splits && self.play == Play::Misere { 6 } else { 26 };
        (0..most).map(|bits| 1 << bits).rfind(|&heaps| self.affords(heaps, BUDGET)).unwrap_or(1)
    }

    /// The period that an engine finds among `limit` heaps, if the oracle has a theorem for it.
    pub fn suggested(&self, need: Need, limit: Option<u64>) -> Result<Option<Period>> {
        if self.game.heap_game().is_none() && !self.has_window() {
            return Ok(None);
        }
        (self.origin.suggest.period)(&self.game, self.play, need, limit, &self.origin.control)
    }

    /// A proved period, if its proof needs no more than the way to `heap` does.
    fn period_within(&mut self, heap: u64) -> Result<Option<Period>> {
        let is_due = || heap / 2 >= self.searched || !self.affords(heap + 1, BUDGET);
        if self.searched < u64::MAX && is_due() {
            let most = self.most_heaps();
            self.searched = if heap < most { heap } else { u64::MAX };
            if let Some(period) = self.suggested(Need::Value, Some(heap.clamp(1, most)))? {
                self.searched = u64::MAX;
                self.prove(Need::Value, period)?;
            }
        }
        Ok(self.period)
    }

    /// Proves `period` from the oracle's values, and gives the length of the shortest proof. Only
    /// a game with a window has a theorem for its outcomes.
    pub fn prove(&mut self, need: Need, period: Period) -> Result<Option<u64>> {
        let heaps = match self.game.heap_game().cloned() {
            Some(game) => self.prove_on_heaps(game, period)?,
            None => {
                let pay = |heaps| match self.affords(heaps, BUDGET) {
                    true => self.origin.control.check(),
                    false => Err(too_costly()),
                };
                window::prove(&self.game, self.play, need, period, &pay)?
            }
        };
        if let Some(heaps) = heaps.filter(|_| need == Need::Value) {
            self.first(heaps.max(period.preperiod + period.period), BUDGET)?;
            self.period = Some(period);
        }
        Ok(heaps)
    }

    fn prove_on_heaps(&mut self, game: HeapGame, period: Period) -> Result<Option<u64>> {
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
            let terms = shape.iter().zip([period.preperiod, period.period, reach]);
            let heaps = terms
                .fold(0u64, |sum, (times, term)| sum.saturating_add(term.saturating_mul(*times)));
            self.first(heaps, BUDGET)?;
            let proof = check_proof(&game, self.play, &self.values, period);
            if proof.is_some() || !holds(&self.values, period) {
                return Ok(proof.map(|(_, heaps)| heaps));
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
