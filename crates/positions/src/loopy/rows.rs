//! The table of a loopy game, for `values`, `table` and `grid`.

use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::bounds::{Bounds, cell};
use grundy_core::game::{Allowance, Game, LoopyValue, OutcomeClass, edited};
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Batches, Cell, Column, Field, Kind};
use grundy_core::{Control, Result};
use grundy_search::loopy::{Label, Wanted};

use super::labels::{Counter, Labels, unsettled};
use crate::check::{Check, Meaning};
use crate::position::in_full;
use crate::table::allow_rows;

/// The lists of the odometer in a batch.
const BATCH_ROWS: u128 = 1 << 16;

/// What a list of the odometer stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Position,
    /// A row of nulls.
    NoPosition,
    NoRow,
}

/// Turns a list of the odometer into a row's first cells, and gives its position.
type Placing = dyn Fn(&mut Vec<i128>, &mut Vec<i128>) -> Result<Place> + Send + Sync;

/// The rows of a table. Without a `place`, each list is its own position.
pub struct Places {
    pub bounds: Bounds,
    pub place: Option<Box<Placing>>,
}

/// Which rows and columns a table has.
pub enum Shown {
    /// The P-positions, with no further column.
    PPositions,
    /// The [`fields`], for every row or for those that refute the check.
    Labels { check: Option<Box<Check>>, moves: bool },
}

/// The columns that follow a row's position. Only a loopy game has `value`.
pub fn fields(is_loopy: bool) -> Vec<Field> {
    let value = is_loopy.then(|| Field::text("value"));
    [Field::text("outcome")].into_iter().chain(value).chain([Field::int("grundy")]).collect()
}

/// Adds a row to the columns of those [`fields`].
pub fn push(row: &mut [Column], outcome: OutcomeClass, value: Option<&LoopyValue>) -> Result<()> {
    row[0].push(outcome.letter().map_or(Cell::Null, Cell::Text));
    if let [_, text, _] = row {
        text.push(value.map(LoopyValue::to_string).as_deref().map_or(Cell::Null, Cell::Text));
    }
    let finite = value.and_then(LoopyValue::finite).map(cell).transpose()?;
    row[row.len() - 1].push(finite.map_or(Cell::Null, Cell::Int));
    Ok(())
}

impl Places {
    /// Visits the cells and any position of the rows among the next `steps` lists.
    fn each(
        &self,
        next: &mut [i128],
        steps: u128,
        control: &Control,
        mut visit: impl FnMut(&[i128], Option<&[i128]>) -> Result<()>,
    ) -> Result<()> {
        let (mut cells, mut position) = (Vec::new(), Vec::new());
        for step in 0..steps {
            if step % 1024 == 0 {
                control.check()?;
            }
            match &self.place {
                None if self.bounds.admits(next) => visit(next, Some(next))?,
                None => {}
                Some(place) => {
                    (*next).clone_into(&mut cells);
                    match place(&mut cells, &mut position)? {
                        Place::NoRow => {}
                        place => visit(&cells, (place == Place::Position).then_some(&position))?,
                    }
                }
            }
            self.bounds.advance(next, 1);
        }
        Ok(())
    }

    /// The labels of the positions of all the lists, which are `total` many.
    fn labels(
        &self,
        game: &Game,
        total: u128,
        play: Play,
        wanted: Wanted,
        allowance: Allowance,
    ) -> Result<Labels> {
        let seeds = |visit: &mut dyn FnMut(&[&[i128]]) -> Result<()>| {
            self.each(
                &mut self.bounds.first(self.bounds.heaps),
                total,
                allowance.control,
                |_, position| position.map_or(Ok(()), |own| visit(&[own])),
            )
        };
        Labels::new(std::slice::from_ref(game), &seeds, play, wanted, allowance)
    }
}

/// The bound that it has come to is put in `reached`.
pub fn rows(
    game: &Game,
    places: Places,
    shown: Shown,
    play: Play,
    allowance: Allowance,
    reached: &AtomicU64,
) -> Result<Batches<'static>> {
    let (total, control) =
        (allow_rows(places.bounds.prefixes(places.bounds.heaps), "rows")?, allowance.control);
    let wanted = match &shown {
        Shown::PPositions if places.bounds.heaps == 1 || !game.is_on_heaps() => Wanted::PPositions,
        Shown::Labels { moves: true, .. } => Wanted::Moves,
        _ => Wanted::Values,
    };
    // Values decide a sum, whatever is shown of it.
    let wanted = if places.place.is_some() && game.is_on_heaps() {
        wanted.max(Wanted::Values)
    } else {
        wanted
    };
    let labels = places.labels(game, total, play, wanted, allowance)?;
    reached.store(labels.bound.try_into().unwrap_or(u64::MAX), Ordering::Relaxed);
    control.begin(total as u64, "rows");
    let mut table = LoopyTable {
        game: game.clone(),
        next: places.bounds.first(places.bounds.heaps),
        places,
        shown,
        labels,
        control: control.clone(),
    };
    Ok(Box::new((0..total).step_by(BATCH_ROWS as usize).map(move |done| {
        table.control.reach(done as u64);
        table.batch(BATCH_ROWS.min(total - done)).map(|batch| vec![batch])
    })))
}

struct LoopyTable {
    game: Game,
    places: Places,
    next: Vec<i128>,
    shown: Shown,
    labels: Labels,
    control: Control,
}

impl LoopyTable {
    fn batch(&mut self, steps: u128) -> Result<Batch> {
        let Self { game, places, next, shown, labels, control } = self;
        let unsettled = |what, position: &[i128]| {
            unsettled(format_args!("{what} {}", game.describe(position)), labels.bound)
        };
        let (mut coordinates, mut found, mut moves) =
            (vec![Vec::<i64>::new(); next.len()], Vec::new(), Column::new(Kind::Text));
        let mut label = |cells: &[i128], position: Option<&[i128]>| {
            let label = position.map_or(Label::UNKNOWN, |position| labels.label(&[position]));
            let is_kept = match (&*shown, position) {
                (Shown::Labels { check: None, .. }, _) => true,
                (_, None) => false,
                (Shown::PPositions, Some(position))
                    if label.may_be_p && label.outcome != OutcomeClass::P =>
                {
                    return Err(unsettled("whether the list has", position));
                }
                (Shown::PPositions, _) => label.may_be_p,
                (Shown::Labels { check: Some(check), .. }, Some(position)) => {
                    if label.outcome == OutcomeClass::Unknown
                        || (label.value.is_none() && check.reads(Meaning::Value))
                    {
                        return Err(unsettled("the check at", position));
                    }
                    true
                }
            };
            let alike = |image: &[i128]| Ok(labels.label(&[image]) == label);
            if !is_kept || !places.bounds.stands_for_orbit(cells, alike)? {
                return Ok(());
            }
            coordinates
                .iter_mut()
                .zip(cells)
                .try_for_each(|(all, &own)| cell(own).map(|own| all.push(own)))?;
            if let (Shown::Labels { moves: true, .. }, Some(position)) = (&*shown, position) {
                moves.push(
                    quickest(game, labels, position)?.as_deref().map_or(Cell::Null, Cell::Text),
                );
            }
            found.push(label);
            Ok(())
        };
        places.each(next, steps, control, &mut label)?;
        let Shown::Labels { check, moves: has_moves } = shown else {
            return Ok(Batch { columns: coordinates.into_iter().map(Column::from).collect() });
        };
        let refuted = check
            .as_mut()
            .filter(|_| !found.is_empty())
            .map(|check| refuted(check, &coordinates, &found));
        let mut columns: Vec<Column> = coordinates.into_iter().map(Column::from).collect();
        let mut own = Batch::new(&fields(true)).columns;
        found.iter().try_for_each(|label| push(&mut own, label.outcome, label.value.as_ref()))?;
        columns.extend(own.into_iter().chain(has_moves.then_some(moves)));
        let all = Batch { columns };
        Ok(refuted.transpose()?.map(|rows| all.picked(&rows)).unwrap_or(all))
    }
}

/// A value as a check reads it, in which an infinite one is −1.
fn as_number(value: &LoopyValue) -> i128 {
    value.finite().map_or(-1, |own| own as i128)
}

/// The values of a loopy game's positions that are nowhere larger than some reach.
pub struct LoopyValues(Labels);

impl LoopyValues {
    pub fn new(game: &Game, reach: &[i128], play: Play, allowance: Allowance) -> Result<Self> {
        let shape = game.shape();
        let bounds = Bounds::of_each(shape, Some(reach.len()), &[shape.least], reach, false)?;
        let total = allow_rows(bounds.prefixes(bounds.heaps), "positions to label")?;
        let places = Places { bounds, place: None };
        places.labels(game, total, play, Wanted::Values, allowance).map(Self)
    }

    /// The value as a check reads it.
    pub fn value(&self, position: &[i128]) -> Result<i128> {
        let value = self.0.label(&[position]).value;
        value.as_ref().map(as_number).ok_or_else(|| unsettled("the value", self.0.bound))
    }
}

fn refuted(check: &mut Check, coordinates: &[Vec<i64>], labels: &[Label]) -> Result<Vec<usize>> {
    let value = |label: &Label| label.value.as_ref().map_or(-1, as_number) as i64;
    let values: Vec<i64> = labels.iter().map(value).collect();
    let outcomes: Vec<OutcomeClass> = labels.iter().map(|label| label.outcome).collect();
    check.refuted_with_draws(coordinates, &values, &outcomes)
}

/// The position after the winning move with the least counter, if there is one.
fn quickest(game: &Game, labels: &Labels, position: &[i128]) -> Result<Option<String>> {
    let mut best: Option<(Counter, Vec<i128>)> = None;
    game.options(position, &mut |at, with| {
        let after = edited(position, at, with);
        if labels.label(&[&after]).outcome == OutcomeClass::P {
            let own = (labels.counter(&[&after]), after);
            best = best.take().filter(|best| best.0 <= own.0).or(Some(own));
        }
        Ok(())
    })?;
    Ok(best.map(|(_, after)| in_full(game, &after)))
}
