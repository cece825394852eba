//! Tables of positions.
//!
//! An odometer walks the positions in lexicographic order. Where the strategy can name the last
//! coordinate of a P-position, or values add so that it can be looked up by the others' nim-sum,
//! the odometer leaves that coordinate out. Stretches of the walk become batches on all threads,
//! while the batches before them are being written.

pub use grundy_core::bounds::{Bounds, cell};
use grundy_core::game::{
    Allowance, Completion, Game, Need, Order, Question, Shortcut, Strategy, Symmetry,
};
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Column, Texts};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, ErrorKind, Result};
use grundy_prove::{Subject, far_count};
use num_bigint::BigInt;
use rayon::prelude::*;

use crate::count;
use crate::solver::{POSITIONS_PER_STATE, TOOLS, strategy};

/// The most rows of a table, and the most positions that are tried to find them.
pub const MAX_ROWS: u128 = 10_000_000_000;
/// The cells that a stretch of the walk may give. More take more memory, and fewer more hand-offs.
const STRETCH_CELLS: u128 = 1 << 19;
/// The most heap sizes that are sorted by value, at 16 bytes each.
const MAX_INDEXED: i128 = 1 << 25;

/// `count`, unless it is past the limit of a table.
pub fn allow_rows(count: Option<u128>, what: &str) -> Result<u128> {
    count.filter(|&count| count <= MAX_ROWS).ok_or_else(|| {
        let vast = if what.starts_with("or more") { "2^128" } else { "2^128 or more" };
        let count = count.map_or(vast.into(), grouped);
        Error::limit(format!(
            "the table has {count} {what}, past the limit of {}",
            grouped(MAX_ROWS)
        ))
    })
}

/// Refuses at once a search that would have to hold more `positions` than its budget.
pub fn allow_search(
    strategy: &dyn Strategy,
    positions: u128,
    allowance: Allowance<'_>,
) -> Result<()> {
    if strategy.is_parallel() || positions <= allowance.budget.into() {
        return Ok(());
    }
    let (positions, budget) = (grouped(positions), grouped(allowance.budget));
    Err(Error::limit(format!("a search of {positions} positions is past the budget of {budget}"))
        .because(Cause::Budget))
}

/// Rows on their way to a batch.
pub struct PositionRows {
    pub(crate) heaps: Vec<Vec<i64>>,
    /// The values, in a table of all positions.
    pub(crate) values: Option<Vec<i64>>,
    pub count: u128,
}

impl PositionRows {
    /// With no `heaps`, rows are only counted.
    pub fn new(heaps: usize, all: bool) -> Self {
        Self { heaps: vec![Vec::new(); heaps], values: all.then(Vec::new), count: 0 }
    }

    /// Adds the position if the table has it.
    #[inline]
    pub fn offer(&mut self, position: &[i128], value: u128) -> Result<()> {
        match &mut self.values {
            Some(values) => values.push(cell(value)?),
            None if value != 0 => return Ok(()),
            None => {}
        }
        self.heaps.iter_mut().zip(position).for_each(|(column, &heap)| column.push(heap as i64));
        self.count += 1;
        Ok(())
    }

    /// Adds the sorted P-positions of Nim that start with `start`, or with its last heap larger by
    /// less than `run`, and end with a heap up to `max`.
    fn nim_run(&mut self, start: &[i128], run: i64, max: i64) {
        let ([fixed @ .., first], [columns @ .., seconds, lasts]) = (start, &mut self.heaps[..])
        else {
            unreachable!("Nim's rows are counted by formula, and have two heaps or more");
        };
        let (sum, before) = (fixed.iter().fold(0, |sum, heap| sum ^ heap) as i64, lasts.len());
        let heaps = *first as i64..=*first as i64 + (run - 1);
        seconds.extend(heaps.filter(|&heap| (heap..=max).contains(&(heap ^ sum))));
        lasts.extend(seconds[before..].iter().map(|heap| heap ^ sum));
        for (column, &heap) in columns.iter_mut().zip(fixed) {
            column.resize(lasts.len(), heap as i64);
        }
        self.count = lasts.len() as u128;
    }

    /// Puts the coordinates of `row` into `position`.
    pub(crate) fn position(&self, row: usize, position: &mut Vec<i128>) {
        position.clear();
        position.extend(self.heaps.iter().map(|cells| i128::from(cells[row])));
    }

    pub fn batch(self) -> Batch {
        let mut columns: Vec<Column> = self.heaps.into_iter().map(Column::from).collect();
        if let Some(values) = self.values {
            let mut outcomes = Texts::default();
            values.iter().for_each(|&value| outcomes.push(if value == 0 { "P" } else { "N" }));
            columns.extend([outcomes.into(), values.into()]);
        }
        Batch { columns }
    }
}

/// How the last coordinate is found.
enum Finder {
    /// The odometer tries each.
    Walk,
    /// The strategy names it.
    Completion,
    /// The strategy lists them, at most this many.
    Listed(usize),
    /// Among these values and heaps, sorted.
    Index(Vec<(u64, i64)>),
    /// It is the nim-sum itself, so that whole runs of rows are made at once.
    NimSum,
}

/// How far a walk has come.
pub(crate) struct Odometer {
    next: Vec<i128>,
    done: u128,
    total: u128,
    /// The steps of a stretch.
    stretch: u128,
}

/// The P-positions within some bounds or, with `all`, every position.
pub struct Table {
    pub bounds: Bounds,
    all: bool,
    need: Need,
    play: Play,
    is_nim: bool,
    pub(crate) strategy: Shortcut,
    finder: Finder,
    control: Control,
}

impl Table {
    /// One that is past the limit is refused here. With [`Need::Outcome`], the values of `all`
    /// positions may be any numbers that are 0 just for P.
    pub fn new(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        need: Need,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        bounds.allow_columns()?;
        let lists = bounds.prefixes(bounds.heaps);
        match all {
            true => allow_rows(lists, "rows")?,
            false => allow_rows(bounds.prefixes(bounds.heaps - 1), "or more positions to try")?,
        };
        let mut table = Self::unchecked(game, bounds, play, all, need, allowance)?;
        table.plan(allowance)?;
        if matches!(table.finder, Finder::Index(_))
            && lists.is_none_or(|n| n > MAX_ROWS)
            && let Some(count) = table.formula().transpose()?
        {
            allow_rows(count.try_into().ok(), "rows")?;
        }
        Ok(table)
    }

    /// The number of the table's rows.
    pub fn exact_count(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        allowance: Allowance<'_>,
    ) -> Result<BigInt> {
        bounds.allow_count()?;
        if (all && bounds.sieve.is_none()) || bounds.prefixes(bounds.heaps) == Some(0) {
            return Ok(bounds.ways(bounds.heaps));
        }
        let table = Self::unchecked(game, bounds.clone(), play, all, Need::Outcome, allowance);
        match table
            .and_then(|table| table.formula().unwrap_or_else(|| table.walked_count(allowance)))
        {
            Err(error) if error.kind() == ErrorKind::Limit && !all && bounds.min >= 0 => {
                let mut each = bounds.each;
                each.resize(bounds.heaps, (bounds.min, bounds.max));
                let budget = allowance.budget / POSITIONS_PER_STATE;
                let count = Subject::new(game, Some(each.len() as u64), play).ok().map(|subject| {
                    far_count(&subject, &each, bounds.order, TOOLS, budget, allowance.control)
                });
                count.transpose()?.flatten().ok_or(error)
            }
            count => count,
        }
    }

    fn walked_count(mut self, allowance: Allowance<'_>) -> Result<BigInt> {
        self.plan(allowance)?;
        let (mut walk, mut count) = (self.start(), 0u128);
        while let Some(counts) = self.wave(&mut walk, 0, &|rows| Ok(rows.count)) {
            count += counts?.iter().sum::<u128>();
        }
        Ok(count.into())
    }

    /// The number of rows, if a formula gives it.
    pub fn quick_count(&self) -> Option<u64> {
        match self.all {
            true => self.bounds.positions()?.try_into().ok(),
            false => self.formula()?.ok()?.try_into().ok(),
        }
    }

    fn unchecked(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        need: Need,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let strategy = strategy(game, Question { reach: &bounds.reach(), play, need }, allowance)?;
        let is_nim = game.disguise().is_some_and(|disguise| disguise.base == 2);
        let control = allowance.control.clone();
        Ok(Self { bounds, all, need, play, is_nim, strategy, finder: Finder::Walk, control })
    }

    /// The number of P-positions, where there is a faster way than to walk them.
    fn formula(&self) -> Option<Result<BigInt>> {
        let Bounds { order, heaps, min, max, ref each, sieve, up_to } = self.bounds;
        let (strategy, control) = (&*self.strategy, &self.control);
        let adds = strategy.is_additive() || (heaps == 1 && strategy.repeats().is_some());
        Some(match (order, each.is_empty()) {
            _ if sieve.is_some() || up_to != Symmetry::None => return None,
            (Order::Multiset, true) if self.is_nim => {
                count::nim(self.play, heaps, min..=max, control)
            }
            (Order::Multiset, true) if adds => count::additive(strategy, heaps, min..=max, control),
            (Order::Tuple, false) if self.is_nim => count::nim_in_order(self.play, each, control),
            (Order::Tuple, false) if adds => count::additive_in_order(strategy, each, control),
            (Order::Multiset, true) => strategy.count(heaps, &[(min, max)], control)?,
            (Order::Tuple, false) => strategy.count(1, each, control)?,
            _ => return None,
        })
    }

    /// Chooses the finder, and refuses a walk that is too long.
    fn plan(&mut self, allowance: Allowance<'_>) -> Result<()> {
        let Bounds { heaps, min, max, .. } = self.bounds;
        if !self.all && self.bounds.sieve.is_none() && self.bounds.prefixes(heaps) != Some(0) {
            if self.is_nim && self.play == Play::Normal && heaps > 1 && self.bounds.each.is_empty()
            {
                self.finder = Finder::NimSum;
            } else if let Some(most) = self.strategy.most_completions() {
                self.finder = Finder::Listed(most);
            } else if self.strategy.completion(&self.bounds.first(heaps - 1)) != Completion::Unknown
            {
                self.finder = Finder::Completion;
            } else if self.strategy.is_additive() && heaps > 1 && max - min < MAX_INDEXED {
                let entry = |heap| Ok((cell(self.strategy.value(&[heap])?)? as u64, heap as i64));
                let mut index = (min..=max).map(entry).collect::<Result<Vec<_>>>()?;
                index.par_sort_unstable();
                self.finder = Finder::Index(index);
            }
        }
        let steps = allow_rows(self.bounds.prefixes(self.walked()), "positions to try")?;
        allow_search(&*self.strategy, steps, allowance)
    }

    /// The coordinates that the odometer turns.
    fn walked(&self) -> usize {
        self.bounds.heaps - usize::from(!matches!(self.finder, Finder::Walk))
    }

    /// The start of a walk over the table.
    pub(crate) fn start(&self) -> Odometer {
        let total = self.bounds.prefixes(self.walked()).unwrap_or(0);
        let most_a_step = match &self.finder {
            Finder::Index(index) => index.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max(),
            Finder::Listed(most) => Some(*most),
            _ => None,
        };
        let stretch =
            STRETCH_CELLS.div_ceil((self.bounds.heaps * most_a_step.unwrap_or(1)) as u128);
        if self.strategy.is_parallel() {
            self.control.begin(total as u64, "positions");
        }
        Odometer { next: self.bounds.first(self.walked()), done: 0, total, stretch }
    }

    /// What `finish` makes of each of the next few stretches, if any are left. Their rows have the
    /// first `kept` coordinates.
    pub(crate) fn wave<T: Send>(
        &self,
        Odometer { next, done, total, stretch }: &mut Odometer,
        kept: usize,
        finish: &(dyn Fn(PositionRows) -> Result<T> + Sync),
    ) -> Option<Result<Vec<T>>> {
        // A search solves positions in one order only, so that its budget means one thing.
        let width = if self.strategy.is_parallel() { 2 * rayon::current_num_threads() } else { 1 };
        if self.strategy.is_parallel() {
            self.control.reach(*done as u64);
        }
        let mut wave = Vec::new();
        while wave.len() < width && done < total {
            let steps = (*total - *done).min(*stretch);
            wave.push((next.clone(), steps));
            self.bounds.advance(next, steps as i128);
            *done += steps;
        }
        let make = |(start, steps)| finish(self.stretch(start, steps, kept)?);
        // Of several failures the first is reported, whichever thread met it.
        let made: Vec<Result<T>> = wave.into_par_iter().map(make).collect();
        (!made.is_empty()).then(|| made.into_iter().collect())
    }

    fn stretch(&self, mut position: Vec<i128>, steps: u128, kept: usize) -> Result<PositionRows> {
        let mut rows = PositionRows::new(kept, self.all);
        let (walked, last) = (position.len(), self.bounds.heaps - 1);
        position.resize(self.bounds.heaps, 0);
        let (mut steps, has_values) = (steps as i128, self.strategy.has_values());
        while steps > 0 {
            self.control.check()?;
            let mut run = 1;
            match &self.finder {
                Finder::NimSum => {
                    run = steps.min(self.bounds.max - position[last - 1] + 1);
                    rows.nim_run(&position[..last], run as i64, self.bounds.max as i64);
                }
                Finder::Walk if !self.bounds.admits(&position) => {}
                Finder::Walk if !self.all && self.need == Need::Outcome => {
                    rows.offer(&position, (!self.strategy.has_value(&position, 0)?).into())?;
                }
                Finder::Walk => {
                    let value = self.strategy.value(&position)?;
                    rows.offer(&position, if has_values { value } else { value.min(1) })?;
                }
                Finder::Completion => {
                    let others = &position[..last];
                    if let Completion::AtMost(Some(heap)) = self.strategy.completion(others)
                        && self.bounds.range(others).contains(&heap)
                    {
                        position[last] = heap;
                        rows.offer(&position, 0)?;
                    }
                }
                Finder::Listed(_) => {
                    let range = self.bounds.range(&position[..last]);
                    let all = self.strategy.completions(&position[..last]).iter();
                    for heap in all.map(|&heap| heap.into()).filter(|heap| range.contains(heap)) {
                        position[last] = heap;
                        rows.offer(&position, 0)?;
                    }
                }
                Finder::Index(index) => {
                    let value = self.strategy.value(&position[..last])? as u64;
                    let (least, most) = self.bounds.range(&position[..last]).into_inner();
                    let (least, most) = ((value, least as i64), (value, most as i64));
                    let from = &index[index.partition_point(|&entry| entry < least)..];
                    for &(_, heap) in from.iter().take_while(|&&entry| entry <= most) {
                        position[last] = heap.into();
                        rows.offer(&position, 0)?;
                    }
                }
            }
            self.bounds.advance(&mut position[..walked], run);
            steps -= run;
        }
        Ok(rows)
    }
}
