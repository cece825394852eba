//! The values of a game on two coordinates.

use std::fmt;
use std::ops::Range;

use grundy_core::Game;
use grundy_core::bounds::Bounds;
use grundy_core::game::{Allowance, Shape};
use grundy_core::line::{At, title};
use grundy_core::table::{Batch, Batches, Column, Data, Field, own_name};
use grundy_core::text::{counted, grouped};
use grundy_positions::check::{Check, Extent, picked};
use grundy_positions::grid::{Grid, MAX_SIZE, Plane};
use grundy_positions::loopy::{self, Place, Places, Shown};
use grundy_tables::GridOrder;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::with_remedy;
use crate::job::{FamilyJob, verdict};
use crate::naming::coordinates;
use crate::notation::any_family;
use crate::own::OwnGames;
use crate::request::{family_request, stored};
use crate::threads::on_pool;
use crate::{Control, Output, Report, Result};

/// The number of cells in the first `lines` rows or antidiagonals.
fn cells_in(order: GridOrder, size: u64, lines: u64) -> u64 {
    if order == GridOrder::Rows { lines * size } else { lines * (lines + 1) / 2 }
}

fn batch_of(order: GridOrder, grid: &Grid, lines: Range<u64>) -> Result<Batch> {
    if order == GridOrder::Rows {
        return grid.batch(lines);
    }
    let [first, end] = [lines.start, lines.end].map(|at| cells_in(order, grid.size, at) as i64);
    let mut batch = grid.cells(lines, |sum| (0..sum + 1).map(move |y| (sum - y, y)))?;
    batch.columns.push(Vec::from_iter(first..end).into());
    Ok(batch)
}

family_request! {
    /// What [`grid`] is asked.
    pub struct GridRequest {
        /// A game or a family; empty with `games`.
        pub game: String,
        /// Both coordinates are below this.
        pub size: u64,
        /// By antidiagonals, the table has the cells with x + y below the size, and their `index`.
        pub order: GridOrder,
    }
    list: games, check; calls: also; line: at;
}

/// Its keys, for [`stored`].
const KEYS: &str = "game size at? order? misere budget? limit? check? let? where? games? shard?";

impl GridRequest {
    /// As [`GridRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, size: u64) -> Self {
        Self { own: Some(OwnGames::one(game.0.clone())), ..Self::new(game.to_string(), size) }
    }

    /// The values in normal play.
    pub fn new(game: impl Into<String>, size: u64) -> Self {
        Self { game: game.into(), size, ..Self::default() }
    }

    /// As [`GridRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &crate::Family, size: u64) -> Self {
        Self::new(&family.name, size).with_options(family.options())
    }

    /// The rows in the columns of a loopy game.
    fn loopy_rows(
        &self,
        job: &FamilyJob,
        game: &Game,
        plane: Option<Plane>,
        check: Option<Check>,
        control: &Control,
    ) -> Result<Batches<'static>> {
        let (shape, is_listed) = (game.shape(), self.order != GridOrder::Rows);
        let place = move |cells: &mut Vec<i128>, position: &mut Vec<i128>| {
            cells[0] -= if is_listed { cells[1] } else { 0 };
            position.clone_from(cells);
            let is_position = match &plane {
                _ if cells[0] < 0 => return Ok(Place::NoRow),
                Some(plane) => plane.place(shape, cells[0] as u64, cells[1] as u64, position)?,
                None => shape.check(position).is_ok(),
            };
            Ok(if is_position { Place::Position } else { Place::NoPosition })
        };
        let bounds = Bounds::new(Shape::of_parts(2), None, 0, i128::from(self.size) - 1)?;
        let places = Places { bounds, place: Some(Box::new(place)) };
        let shown = Shown::Labels { check: check.map(Box::new), moves: false };
        let batches = job.options.allowed(control, |play, allowance| {
            loopy::rows(game, places, shown, play, allowance, &job.reached)
        })?;
        let indexed = move |mut batch: Batch| {
            if let (
                true,
                [Column { data: Data::Int(xs), .. }, Column { data: Data::Int(ys), .. }, ..],
            ) = (is_listed, &batch.columns[..])
            {
                let index =
                    Vec::from_iter(xs.iter().zip(ys).map(|(x, y)| (x + y) * (x + y + 1) / 2 + y));
                batch.columns.push(index.into());
            }
            batch
        };
        Ok(Box::new(batches.map(move |made| Ok(made?.into_iter().map(indexed).collect()))))
    }
}

/// What [`grid`] made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GridSummary {
    /// The game's canonical notation, or the family as it was given.
    pub game: String,
    /// The plane of positions, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Both coordinates are below this.
    pub size: u64,
    /// Whether the values are misère Grundy values.
    pub misere: bool,
    /// For a family, how many games it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// How many positions refute the check, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexamples: Option<u64>,
    #[serde(skip)]
    order: GridOrder,
    #[serde(skip)]
    axes: [String; 2],
    #[serde(skip)]
    title: String,
}

impl fmt::Display for GridSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misere = if self.misere { "misère " } else { "" };
        let (game, size) = (title(&self.title, 48, self.at.as_deref()), grouped(self.size));
        let games =
            self.games.map_or(String::new(), |games| format!(", {}", counted(games, "game")));
        let [x, y] = &self.axes;
        let cells = if self.order == GridOrder::Rows {
            format!("0 ≤ {x}, {y}")
        } else {
            format!("{x} + {y}")
        };
        write!(f, "{game}{games}: {misere}Grundy values for {cells} < {size}")?;
        self.counterexamples.iter().try_for_each(|&count| write!(f, "\n{}", verdict(count, None)))
    }
}

/// Gives the columns `x`, `y` and `grundy` for 0 ≤ x, y < size, with x changing slowest. A pair
/// that is no position, such as a 0 in Euclid, has a null value. A family's table starts with
/// `game` and the family's own columns, and a loopy game has `outcome` and `value` before `grundy`.
pub fn grid(
    request: &GridRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<GridSummary>> {
    on_pool(control, || {
        let GridRequest { size, misere, order, ref check, .. } = *request;
        let job = FamilyJob::new("grid", &request.game, request.options(), &any_family, control)?;
        let (_, (first, values)) = (job.single(false)?, job.first()?);
        let variables = Vec::from_iter(job.family.columns().iter().map(String::as_str));
        let at = request.at.as_deref().map(|at| At::of_plane(at, &variables)).transpose()?;
        let check_of = |game: &Game, values: &[i64]| {
            let own = if at.is_none() { game.coordinate_names() } else { &[] };
            job.conjecture(values).map(|claim| claim.read_named(&["x", "y"], own)).transpose()
        };
        check_of(&first, &values)?;
        let list = |game: &Game, values: &[i64], control: &Control| {
            let plane = at.clone().map(|at| Plane { at, values: values.to_vec() });
            Grid::allow(game, size, plane.as_ref())?;
            let most = &[i128::from(size) - 1; 2];
            let extent = Extent { game, plane: plane.as_ref(), least: 0, most, control };
            let check = check_of(game, values)?.map(|check| check.prepared(&extent)).transpose()?;
            match first.is_loopy() {
                true => request.loopy_rows(&job, game, plane, check, control),
                false => {
                    let grid =
                        |play, allowance: Allowance| Grid::new(game, size, plane, play, allowance);
                    Ok(rows(job.options.allowed(control, grid)?, order, check, control.clone()))
                }
            }
        };
        let (mut fields, is_listed) =
            (Vec::from(["x", "y", "grundy"].map(Field::int)), order != GridOrder::Rows);
        if first.is_loopy() {
            fields.splice(2.., loopy::fields(true));
        }
        let bfile = is_listed.then_some((Some(fields.len()), fields.len() - 1));
        fields.extend(is_listed.then(|| Field::int("index")));
        let mut renamed = coordinates(&first, None).renamed(&fields);
        renamed.retain(|_| at.is_none());
        output.table_options.use_stored_names(&renamed);
        let axes = ["x", "y"].map(|axis| own_name(&renamed, axis).to_owned());
        let total = (check.is_none() && size <= MAX_SIZE).then(|| cells_in(order, size, size));
        let flags = json!({"size": size, "order": is_listed.then_some("antidiagonals"), "at": at.as_ref().map(At::flag)});
        let (delivery, games) = job.rows(output, &fields, (bfile, total), flags, &list)?;
        let (game, counterexamples) = (job.typed(), check.as_ref().map(|_| delivery.rows()));
        let at = at.as_ref().map(At::to_string);
        let summary = GridSummary {
            game,
            at,
            size,
            misere,
            games,
            counterexamples,
            order,
            axes,
            title: job.title(),
        };
        job.finish(delivery, stored(request, KEYS), summary)
    })
}

fn rows(
    grid: Grid,
    order: GridOrder,
    mut check: Option<Check>,
    control: Control,
) -> Batches<'static> {
    control.begin(cells_in(order, grid.size, grid.size), "rows");
    Box::new(grid.waves().into_iter().map(move |wave| {
        control.check()?;
        let made = wave.par_iter().map(|lines| batch_of(order, &grid, lines.clone()));
        // Of several failures the first is reported, whichever thread met it.
        let made: Vec<_> = made.collect();
        control.reach(cells_in(order, grid.size, wave[wave.len() - 1].end));
        let checked = |batch: Result<Batch>| match (batch.map_err(with_remedy)?, &mut check) {
            (batch, Some(check)) => refuting(check, batch),
            (batch, None) => Ok(batch),
        };
        made.into_iter().map(checked).collect()
    }))
}

/// The rows of a grid that are positions and refute `check`.
fn refuting(check: &mut Check, mut batch: Batch) -> Result<Batch> {
    let valid = batch.columns[2].valid.take();
    let integers = |column: Column| match column.data {
        Data::Int(cells) => cells,
        Data::Float(_) | Data::Text(_) => unreachable!("a grid holds integers"),
    };
    let mut columns: Vec<_> = batch.columns.into_iter().map(integers).collect();
    if let Some(valid) = valid {
        let positions: Vec<_> = (0..valid.len()).filter(|&row| valid[row]).collect();
        columns.iter_mut().for_each(|cells| *cells = picked(cells, &positions));
    }
    let refuted = check.refuted(&columns[..2], &columns[2], &columns[2]).map_err(with_remedy)?;
    Ok(Batch { columns: columns.iter().map(|cells| picked(cells, &refuted).into()).collect() })
}
