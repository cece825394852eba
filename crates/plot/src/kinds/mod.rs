//! The kinds of figure, a file each.

mod cube;
pub mod graph;
mod grid;
mod growth;
mod heatmap;
mod histogram;
mod p_positions;
mod periodicity;
pub mod position;
mod sequence;
mod strips;
mod wrap;

use grundy_core::table::{Frame, Source};
use grundy_core::{Control, Error, Result};

use crate::drawing::Drawing;
use crate::page::{Head, Key};
use crate::rows::Rows;
use crate::series::Series;
use crate::table::Table;
use crate::{Options, Scale};

/// The figures that are drawn from a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sequence,
    Wrap,
    Periodicity,
    Histogram,
    Strips,
    Heatmap,
    Growth,
    Grid,
}

impl Kind {
    /// The kind that suits a table's columns.
    pub fn natural(source: &dyn Source) -> Self {
        let table = Table { source, control: &Control::new() };
        let has = |name| table.find(name).is_some();
        let variables = table.variables();
        if has("heap") && !has("status") {
            if has("game") { Self::Strips } else { Self::Sequence }
        } else if has("grundy") && has("count") {
            Self::Histogram
        } else if has("h1") && !has("status") || (has("x") && has("y") && has("grundy")) {
            Self::Grid
        } else if variables.len() == 2 && !has("largest") && !table.is_selection() {
            Self::Heatmap
        } else {
            Self::Growth
        }
    }
}

/// Draws a table.
pub fn draw(
    kind: Kind,
    source: &dyn Source,
    options: &Options,
    control: &Control,
) -> Result<Drawing> {
    options.check()?;
    let table = Table { source, control };
    refuse_unused(kind, options)?;
    match kind {
        Kind::Sequence => sequence::draw(table, options),
        Kind::Wrap => wrap::draw(table, options),
        Kind::Periodicity => periodicity::draw(table, options),
        Kind::Histogram => histogram::draw(table, options),
        Kind::Strips => strips::draw(table, options),
        Kind::Heatmap => heatmap::draw(table, options),
        Kind::Growth => growth::draw(table, options),
        Kind::Grid => grid::draw(table, options),
    }
}

/// Fails if a column or a scale is chosen that `kind` would not show.
fn refuse_unused(kind: Kind, options: &Options) -> Result<()> {
    let log = |scale| scale == Some(Scale::Log);
    let lattice = matches!(kind, Kind::Wrap | Kind::Strips | Kind::Heatmap | Kind::Grid);
    let plain = matches!(kind, Kind::Wrap | Kind::Periodicity | Kind::Histogram);
    let unused = [
        ("--color", plain && options.colour.is_some()),
        ("--y", kind == Kind::Histogram && options.y.is_some()),
        ("--xscale log", lattice && log(options.x_scale)),
        ("--yscale log", (lattice || kind == Kind::Periodicity) && log(options.y_scale)),
    ];
    let Some((flag, _)) = unused.into_iter().find(|(_, unused)| *unused) else { return Ok(()) };
    let kind = format!("{kind:?}").to_lowercase();
    Err(Error::input(format!("{flag} has no meaning for {kind}")))
}

/// Draws the natural figure of a job's table. A job may rightly find no rows, as a check does when
/// the conjecture holds; its figure then says so.
pub fn draw_result(source: &dyn Source, options: &Options, control: &Control) -> Result<Drawing> {
    let table = Table { source, control };
    if !table.is_empty()? {
        return draw(Kind::natural(source), source, options, control);
    }
    let head = Head::new(options, &table.title(), &[Key::note("The result has no rows.")]);
    let height = options.size.height.unwrap_or(head.height());
    let mut drawing = Drawing::blank(options, height);
    head.draw_centred(&mut drawing);
    Ok(drawing)
}

/// The classic table of a game's values, in rows one period wide. Its metadata has a `caption`,
/// and lists the row and column of each exception under `bold`.
pub fn wrapped_table(source: &dyn Source, options: &Options, control: &Control) -> Result<Frame> {
    wrap::tabulate(Table { source, control }, options)
}

/// The heaps and values of a table that must hold one game.
fn one_sequence<'a>(table: Table<'a>, options: &Options) -> Result<Rows<'a, 2>> {
    let heap = table.column(&options.x, &["heap", "h1"], "--x")?;
    let value = table.column(&options.y, &["grundy"], "--y")?;
    let rows = table.read([Some(heap), Some(value)])?;
    let [heaps, values] = &rows.series;
    for series in [heaps, values] {
        series.need_cells()?;
        series.need_numbers()?;
    }
    heaps.need_whole()?;
    need_one_game(table, heaps)?;
    if heaps.present as f64 > heaps.hi - heaps.lo + 1.0 {
        let name = &heaps.name;
        return Err(Error::input(format!("this figure needs each '{name}' once, and some repeat")));
    }
    Ok(rows)
}

/// Fails if the table has the heaps of several games, which would be drawn as one.
fn need_one_game(table: Table, heaps: &Series) -> Result<()> {
    let games = table.find("game").filter(|_| heaps.name == "heap");
    let games = games.map(|game| table.read([Some(game)])).transpose()?;
    if games.is_some_and(|games| games.series[0].hi > 0.0) {
        return Err(Error::input(
            "this figure shows one game, and the table holds several; keep the rows of one, or \
             draw them all as strips",
        ));
    }
    Ok(())
}
