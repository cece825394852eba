//! A table's rows with what a request adds to them: a winning move, or a conjecture to refute.

use grundy_core::bounds::{Bounds, cell};
use grundy_core::game::{
    Allowance, Game, Need, Question, Shortcut, Strategy, Symmetry, edited, enough, stopped,
};
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Batches, Cell, Column, Field, Kind};
use grundy_core::{Control, ErrorKind, Result};
use rayon::prelude::*;

use crate::check::{Check, Conjecture, Extent, Meaning, picked};
use crate::loopy::{self, Places, Shown};
use crate::position::in_full;
use crate::solver::{SPARE, strategy};
use crate::table::{PositionRows, Table, allow_rows};

/// Which rows and columns a table has.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    /// Every position with its outcome and value, and not only the P-positions.
    pub all: bool,
    /// That, and a winning move.
    pub moves: bool,
    /// Of every position, only those that refute this.
    pub conjecture: Option<Conjecture<'a>>,
}

impl Contents<'_> {
    fn has_all(self) -> bool {
        self.all || self.moves || self.conjecture.is_some()
    }

    pub fn fields(self, game: &Game, bounds: &Bounds) -> Vec<Field> {
        let mut fields = bounds.fields(self.has_all() && !game.is_loopy());
        fields
            .extend(loopy::fields(true).into_iter().filter(|_| self.has_all() && game.is_loopy()));
        fields.extend(self.moves.then(|| Field::text("move")));
        fields
    }

    /// The rows in the columns of a loopy game, which any other game may be given too.
    pub fn loopy_rows(
        self,
        game: &Game,
        bounds: Bounds,
        play: Play,
        allowance: Allowance,
        reached: &std::sync::atomic::AtomicU64,
    ) -> Result<Batches<'static>> {
        bounds.allow_columns()?;
        let check = self.prepared_check(game, &bounds, allowance.control)?;
        let labels = Shown::Labels { check: check.map(Box::new), moves: self.moves };
        let shown = if self.has_all() { labels } else { Shown::PPositions };
        loopy::rows(game, Places { bounds, place: None }, shown, play, allowance, reached)
    }

    pub fn check(self, game: &Game, bounds: &Bounds) -> Result<Option<Check>> {
        let read = |conjecture: Conjecture| {
            let columns: Vec<_> =
                bounds.fields(false).into_iter().map(|field| field.name).collect();
            conjecture.read_named(&columns, game.coordinate_names())
        };
        self.conjecture.map(read).transpose()
    }

    fn prepared_check(
        self,
        game: &Game,
        bounds: &Bounds,
        control: &Control,
    ) -> Result<Option<Check>> {
        let prepared = |check: Check| {
            allow_rows(bounds.prefixes(bounds.heaps), "rows")?;
            check.prepared(&Extent {
                game,
                plane: None,
                least: bounds.min,
                most: &bounds.reach(),
                control,
            })
        };
        self.check(game, bounds)?.map(prepared).transpose()
    }
}

/// A table that is ready to give its rows.
pub struct Listing {
    pub table: Table,
    game: Game,
    check: Option<Check>,
    moves: bool,
    /// Only if the table knows outcomes alone.
    spare: Option<SpareValues>,
    control: Control,
}

impl Listing {
    pub fn new(
        game: &Game,
        bounds: Bounds,
        play: Play,
        contents: Contents,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        let check = contents.prepared_check(game, &bounds, allowance.control)?;
        // A conjecture about outcomes reaches as far as they do, which may be far past the values.
        let needs_values = contents.all
            || check.as_ref().map_or(contents.moves, |check| check.reads(Meaning::Value));
        let need = if needs_values { Need::Value } else { Need::Outcome };
        let table = Table::new(game, bounds, play, contents.has_all(), need, allowance)?;
        let Allowance { budget, limit, control, .. } = allowance;
        let spare = (check.is_some() && !table.strategy.has_values()).then(|| {
            let (game, reach, control) = (game.clone(), table.bounds.reach(), control.quiet());
            SpareValues::Unasked(Box::new(move || {
                let allowance =
                    Allowance { budget: budget / SPARE, limit, ..Allowance::new(&control) };
                strategy(&game, Question { reach: &reach, play, need: Need::Value }, allowance)
            }))
        });
        let (game, control) = (game.clone(), control.clone());
        Ok(Self { table, game, check, moves: contents.moves, spare, control })
    }

    /// The rows, in lexicographic order.
    pub fn batches(mut self) -> Batches<'static> {
        let (mut walk, mut spare) = (self.table.start(), self.spare.take());
        Box::new(std::iter::from_fn(move || {
            let kept = self.table.bounds.heaps;
            let made = self.table.wave(&mut walk, kept, &|rows| self.sifted(rows))?;
            Some(made.and_then(|made| {
                let checked = made.into_iter().map(|sifted| self.checked(sifted));
                let mut made = checked.collect::<Result<Vec<_>>>()?;
                // The spare values come in one order only, so that their budget means one thing.
                let mut values =
                    |rows: &mut PositionRows| spare.as_mut().map(|spare| spare.of(rows));
                let values: Vec<_> = made.iter_mut().map(|rows| values(rows).transpose()).collect();
                let batch = |(rows, values): (PositionRows, Result<_>)| self.batch(rows, values?);
                made.into_par_iter().zip(values).map(batch).collect()
            }))
        }))
    }

    /// The rows that are kept, and whether the check is done with them.
    fn sifted(&self, mut rows: PositionRows) -> Result<(PositionRows, bool)> {
        if self.table.bounds.up_to != Symmetry::None {
            let (strategy, mut position, mut least) =
                (&self.table.strategy, Vec::new(), Vec::new());
            for row in 0..rows.count as usize {
                rows.position(row, &mut position);
                let alike = |image: &[i128]| match &rows.values {
                    Some(values) if strategy.has_values() => {
                        strategy.has_value(image, values[row] as u128)
                    }
                    values => Ok(strategy.has_value(image, 0)?
                        == values.as_ref().is_none_or(|all| all[row] == 0)),
                };
                least.extend(self.table.bounds.stands_for_orbit(&position, alike)?.then_some(row));
            }
            keep(&mut rows, least);
        }
        if let (Some(check), Some(values)) = (&self.check, &rows.values) {
            let Some(refuted) = check.refuted_at_hand(&rows.heaps, values) else {
                return Ok((rows, false));
            };
            keep(&mut rows, refuted?);
        }
        Ok((rows, true))
    }

    /// Ends the check of rows for which it has to compute the games that it calls.
    fn checked(&mut self, (mut rows, is_done): (PositionRows, bool)) -> Result<PositionRows> {
        if let (Some(check), Some(values), false) = (&mut self.check, &rows.values, is_done) {
            let refuted = check.refuted(&rows.heaps, values, values)?;
            keep(&mut rows, refuted);
        }
        Ok(rows)
    }

    fn batch(&self, rows: PositionRows, values: Option<Column>) -> Result<Batch> {
        let moves = self.moves.then(|| self.winning_moves(&rows)).transpose()?;
        let mut batch = rows.batch();
        if let Some(values) = values {
            batch.columns.pop();
            batch.columns.push(values);
        }
        batch.columns.extend(moves);
        Ok(batch)
    }

    /// For each row, the position after the first winning move that its strategy finds.
    fn winning_moves(&self, rows: &PositionRows) -> Result<Column> {
        let (mut column, mut position) = (Column::new(Kind::Text), Vec::new());
        for (row, &value) in rows.values.iter().flatten().enumerate() {
            self.control.check()?;
            let mut after = None;
            if value != 0 {
                rows.position(row, &mut position);
                stopped(self.game.moves_to(
                    &*self.table.strategy,
                    &position,
                    0,
                    &mut |at, with| {
                        after = Some(edited(&position, at, with));
                        enough()
                    },
                ))?;
            }
            let text = |after: Vec<i128>| in_full(&self.game, &after);
            column.push(after.map(text).as_deref().map_or(Cell::Null, Cell::Text));
        }
        Ok(column)
    }
}

fn keep(rows: &mut PositionRows, kept: Vec<usize>) {
    rows.heaps.iter_mut().chain(&mut rows.values).for_each(|cells| *cells = picked(cells, &kept));
    rows.count = kept.len() as u128;
}

/// The values of counterexamples, for as long as they are cheap.
enum SpareValues {
    Unasked(Box<dyn FnOnce() -> Result<Shortcut> + Send + Sync>),
    Ready(Shortcut),
    TooCostly,
}

impl SpareValues {
    fn of(&mut self, rows: &PositionRows) -> Result<Column> {
        let (mut column, mut position) = (Column::new(Kind::Int), Vec::new());
        for (row, &outcome) in rows.values.iter().flatten().enumerate() {
            rows.position(row, &mut position);
            column.push(match if outcome == 0 { Ok(Some(0)) } else { self.value(&position) } {
                Ok(value) => value.map_or(Cell::Null, Cell::Int),
                Err(error) if error.kind() == ErrorKind::Limit => Cell::Null,
                Err(error) => return Err(error),
            });
        }
        Ok(column)
    }

    fn value(&mut self, position: &[i128]) -> Result<Option<i64>> {
        let strategy: Box<dyn Strategy> = match std::mem::replace(self, Self::TooCostly) {
            Self::Unasked(make) => make()?,
            Self::Ready(strategy) => strategy,
            Self::TooCostly => return Ok(None),
        };
        let value = cell(strategy.value(position)?)?;
        *self = Self::Ready(strategy);
        Ok(Some(value))
    }
}
