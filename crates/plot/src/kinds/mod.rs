//! The kinds of figure, a file each. A new one declares its `KIND`, and joins the list below.

pub mod auto;
mod cube;
pub mod graph;
mod grid;
mod growth;
mod heatmap;
mod histogram;
mod multiples;
mod p_positions;
mod periodicity;
pub mod position;
mod prelude;
mod quotient;
mod scatter;
mod sequence;
mod strips;
mod wrap;

use prelude::*;

macro_rules! kinds {
    ($($member:ident = $file:ident,)*) => {
        crate::choice! {
            /// A kind of figure. It can stand for its name in a request.
            FigureKind, "kind" {
                $(#[doc = concat!("`", stringify!($file), "`")] $member = [$file::KIND.name],)*
            }
        }

        const DECLARATIONS: &[Declaration] = &[$($file::KIND),*];
    };
}

kinds! {
    Sequence = sequence,
    Wrap = wrap,
    Periodicity = periodicity,
    Histogram = histogram,
    Strips = strips,
    Heatmap = heatmap,
    Growth = growth,
    Scatter = scatter,
    Grid = grid,
    Position = position,
    Graph = graph,
    Auto = auto,
    Quotient = quotient,
}

impl FigureKind {
    #[doc(hidden)]
    pub fn declaration(self) -> &'static Declaration {
        &DECLARATIONS[self as usize]
    }

    /// The kinds that pass `test`, as in "sequence, strips and grid". `auto` only stands for them.
    #[doc(hidden)]
    pub fn listed(test: impl Fn(&Declaration) -> bool) -> String {
        let kinds = DECLARATIONS.iter().filter(|kind| kind.name != auto::KIND.name && test(kind));
        grundy_core::words::series(&Vec::from_iter(kinds.map(|kind| kind.name)), "and")
    }
}

/// The columns in which `values` gives a heap's number.
const NUMBERS: &[&str] = &["grundy", "remoteness"];

/// The heaps and values of a table that must hold one game.
fn one_sequence<'a>(table: FigureTable<'a>, settings: &PlotSettings) -> Result<PackedRows<'a, 2>> {
    let heap = table.column(&settings.given.x, &["heap", "h1"], "x")?;
    let value = table.column(&settings.given.y, NUMBERS, "y")?;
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
fn need_one_game(table: FigureTable, heaps: &Series) -> Result<()> {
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
