//! Tables of positions.
//!
//! An odometer walks the positions in lexicographic order. Where the strategy can name the last
//! coordinate of a P-position, or values add so that it can be looked up by the others' nim-sum,
//! the odometer leaves that coordinate out. Stretches of the walk become batches on all threads,
//! while the batches before them are being written.

use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Column, Sink, Texts};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result};
use rayon::prelude::*;

pub use crate::bounds::Bounds;
use crate::bounds::cell;
use crate::count;
use crate::solver::strategy;
use grundy_core::game::{Allowance, Completion, Game, Question, Shortcut, Strategy};
use grundy_core::search::Need;

/// The most rows of a table, and the most positions that are tried to find them.
pub const MAX_ROWS: u128 = 10_000_000_000;
/// The cells that a stretch of the walk may give. More take more memory, and fewer more hand-offs.
const STRETCH_CELLS: u128 = 1 << 19;
/// The most heap sizes that are sorted by value, at 16 bytes each.
const MAX_INDEXED: i128 = 1 << 25;

/// `count`, unless it is past the limit of a table.
pub fn allow_rows(count: Option<u128>, what: &str) -> Result<u128> {
    count.filter(|&count| count <= MAX_ROWS).ok_or_else(|| {
        let count = count.map_or("more than 2^128".into(), grouped);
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
pub struct Rows {
    heaps: Vec<Vec<i64>>,
    /// The values, in a table of all positions.
    values: Option<Vec<i64>>,
    pub count: u128,
}

impl Rows {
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

/// The P-positions within some bounds or, with `all`, every position.
pub struct Table {
    pub bounds: Bounds,
    all: bool,
    play: Play,
    is_nim: bool,
    strategy: Shortcut,
    finder: Finder,
    control: Control,
}

impl Table {
    /// A table for [`Table::rows`]. One that is past the limit is refused here.
    pub fn new(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        bounds.allow_columns()?;
        match all {
            true => allow_rows(bounds.prefixes(bounds.heaps), "rows")?,
            false => allow_rows(bounds.prefixes(bounds.heaps - 1), "or more positions to try")?,
        };
        let mut table = Self::unchecked(game, bounds, play, all, allowance)?;
        table.plan(allowance)?;
        if matches!(table.finder, Finder::Index(_))
            && bounds.prefixes(bounds.heaps).is_none_or(|n| n > MAX_ROWS)
        {
            allow_rows(table.formula().transpose()?, "rows")?;
        }
        Ok(table)
    }

    /// The number of the table's rows.
    pub fn count(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        allowance: Allowance<'_>,
    ) -> Result<u128> {
        if all || bounds.prefixes(bounds.heaps) == Some(0) {
            return bounds.prefixes(bounds.heaps).ok_or_else(count::too_many);
        }
        let mut table = Self::unchecked(game, bounds, play, all, allowance)?;
        if let Some(count) = table.formula() {
            return count;
        }
        table.plan(allowance)?;
        let mut count = 0;
        table.walk(0, &mut |rows| {
            count += rows.count;
            Ok(())
        })?;
        Ok(count)
    }

    /// The number of rows, if a formula gives it.
    pub fn quick_count(&self) -> Option<u64> {
        let count =
            if self.all { self.bounds.prefixes(self.bounds.heaps) } else { self.formula()?.ok() };
        count?.try_into().ok()
    }

    /// Gives the rows, in lexicographic order.
    pub fn rows(&self, sink: &mut Sink<'_>) -> Result<()> {
        self.walk(self.bounds.heaps, &mut |rows| {
            if rows.count > 0 { sink(rows.batch()) } else { Ok(()) }
        })
    }

    fn unchecked(
        game: &Game,
        bounds: Bounds,
        play: Play,
        all: bool,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let need = if all { Need::Value } else { Need::Outcome };
        let reach = vec![bounds.max; bounds.heaps];
        let strategy = strategy(game, Question { reach: &reach, play, need }, allowance)?;
        let is_nim = game.disguise().is_some_and(|disguise| disguise.base == 2);
        let control = allowance.control.clone();
        Ok(Self { bounds, all, play, is_nim, strategy, finder: Finder::Walk, control })
    }

    /// The number of P-positions, where there is a faster way than to walk them.
    fn formula(&self) -> Option<Result<u128>> {
        let Bounds { heaps, min, max, .. } = self.bounds;
        if self.is_nim {
            return Some(count::nim(self.play, heaps, min..=max, &self.control));
        }
        let adds = self.strategy.is_additive() || (heaps == 1 && self.strategy.repeats().is_some());
        adds.then(|| count::additive(&*self.strategy, heaps, min..=max, &self.control))
    }

    /// Chooses the finder, and refuses a walk that is too long.
    fn plan(&mut self, allowance: Allowance<'_>) -> Result<()> {
        let Bounds { heaps, min, max, .. } = self.bounds;
        if !self.all && self.bounds.prefixes(heaps) != Some(0) {
            let mut first = vec![0; heaps - 1];
            self.bounds.restart(&mut first, 0);
            if self.is_nim && self.play == Play::Normal && heaps > 1 {
                self.finder = Finder::NimSum;
            } else if let Some(most) = self.strategy.most_completions() {
                self.finder = Finder::Listed(most);
            } else if self.strategy.completion(&first) != Completion::Unknown {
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

    /// Hands on the rows of each stretch in order, with their first `kept` coordinates.
    fn walk(&self, kept: usize, take: &mut (dyn FnMut(Rows) -> Result<()> + Send)) -> Result<()> {
        let total = self.bounds.prefixes(self.walked()).unwrap_or(0);
        let most_a_step = match &self.finder {
            Finder::Index(index) => index.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max(),
            Finder::Listed(most) => Some(*most),
            _ => None,
        };
        let stretch =
            STRETCH_CELLS.div_ceil((self.bounds.heaps * most_a_step.unwrap_or(1)) as u128);
        // A search solves positions in one order only, so that its budget means one thing.
        let width = if self.strategy.is_parallel() { 2 * rayon::current_num_threads() } else { 1 };
        if self.strategy.is_parallel() {
            self.control.begin(total as u64, "positions");
        }

        let mut next = vec![0; self.walked()];
        self.bounds.restart(&mut next, 0);
        let (mut done, mut ready) = (0, Vec::new());
        while done < total {
            let mut wave = Vec::new();
            while wave.len() < width && done < total {
                let steps = stretch.min(total - done);
                wave.push((next.clone(), steps));
                self.bounds.advance(&mut next, steps as i128);
                done += steps;
            }
            let make = |(start, steps)| self.stretch(start, steps, kept);
            let (taken, made) = rayon::join(
                || std::mem::take(&mut ready).into_iter().try_for_each(&mut *take),
                || wave.into_par_iter().map(make).collect::<Result<Vec<Rows>>>(),
            );
            taken?;
            ready = made?;
            if self.strategy.is_parallel() {
                self.control.reach(done as u64);
            }
        }
        ready.into_iter().try_for_each(take)
    }

    fn stretch(&self, mut position: Vec<i128>, steps: u128, kept: usize) -> Result<Rows> {
        let mut rows = Rows::new(kept, self.all);
        let (walked, last) = (position.len(), self.bounds.heaps - 1);
        position.resize(self.bounds.heaps, 0);
        let mut steps = steps as i128;
        while steps > 0 {
            self.control.check()?;
            let mut run = 1;
            match &self.finder {
                Finder::NimSum => {
                    run = steps.min(self.bounds.max - position[last - 1] + 1);
                    rows.nim_run(&position[..last], run as i64, self.bounds.max as i64);
                }
                Finder::Walk => rows.offer(&position, self.strategy.value(&position)?)?,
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
                    let least = (value, position[last - 1] as i64);
                    let from = &index[index.partition_point(|&entry| entry < least)..];
                    for &(_, heap) in from.iter().take_while(|entry| entry.0 == value) {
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
