//! Tables of P-positions.

use std::fmt;

use grundy_core::game::Game;
use grundy_core::sequence::Play;
use grundy_core::text::{counted, shortened};
use grundy_positions::table::{Bounds, Table};
use serde::{Deserialize, Serialize};

use super::with_allowance;
use crate::delivery::Delivery;
use crate::threads::on_pool;
use crate::{Control, Error, ErrorKind, Output, Report, Result};

/// What [`table`] and [`table_count`] are asked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TableRequest {
    /// The game's notation.
    pub game: String,
    /// The coordinates of a position. A game of two coordinates needs none.
    pub heaps: Option<u64>,
    /// The least coordinate.
    pub min: i128,
    /// The largest coordinate.
    pub max: i128,
    /// Whether the last move loses.
    pub misere: bool,
    /// Whether to list every position, with its outcome and value.
    pub all: bool,
    /// The positions that a search may hold; ten million if `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The heaps among which a period is sought, as for [`period`](crate::period).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[doc(hidden)]
    #[serde(rename = "own_rules", skip_deserializing)]
    #[serde(
        skip_serializing_if = "crate::game::has_notation",
        serialize_with = "crate::game::mark"
    )]
    pub own: Option<crate::Game>,
}

impl TableRequest {
    /// As [`TableRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, heaps: u64, max: i128) -> Self {
        Self { own: Some(game.clone()), ..Self::new(game.to_string(), heaps, max) }
    }

    /// The P-positions of `heaps` coordinates from 0 to `max`.
    pub fn new(game: impl Into<String>, heaps: u64, max: i128) -> Self {
        Self { game: game.into(), heaps: Some(heaps), max, ..Self::default() }
    }

    pub(super) fn heaps(&self) -> Option<usize> {
        self.heaps.map(|heaps| heaps.try_into().unwrap_or(usize::MAX))
    }

    fn read(&self) -> Result<(Game, Bounds)> {
        let game = super::game(&self.own, &self.game)?;
        let bounds = Bounds::new(game.shape(), self.heaps(), self.min, self.max);
        let bounds = bounds.map_err(|error| error.within(shortened(&game.to_string(), 40)))?;
        Ok((game, bounds))
    }
}

/// What [`table`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableSummary {
    /// The game's canonical notation.
    pub game: String,
    /// The table's rows.
    pub rows: u64,
    #[serde(skip)]
    line: String,
}

impl fmt::Display for TableSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

/// Ends a table of `rows` rows, for a request with the game's canonical name.
pub(super) fn finish(
    delivery: Delivery,
    request: &TableRequest,
    rows: u64,
    control: &Control,
) -> Result<Report<TableSummary>> {
    let TableRequest { game, min, max, .. } = request;
    let line = format!(
        "{}{}: {} of {} from {min} to {max}",
        shortened(game, 48),
        if request.misere { ", misère" } else { "" },
        counted(rows, if request.all { "position" } else { "P-position" }),
        counted(request.heaps.unwrap_or(0), "number"),
    );
    delivery.finish("table", request, TableSummary { game: game.clone(), rows, line }, control)
}

/// Lists P-positions in lexicographic order, in the columns `h1` to `hK`. Where the order of the
/// heaps does not matter, each position is listed once, sorted.
///
/// ```
/// use grundy::{Control, Output, TableRequest};
///
/// let request = TableRequest::new("wythoff", 2, 10);
/// let report = grundy::table(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("h2").unwrap(), [0, 2, 5, 7, 10]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn table(
    request: &TableRequest,
    output: Output,
    control: &Control,
) -> Result<Report<TableSummary>> {
    let (game, bounds) = request.read()?;
    let (play, all) = (Play::new(request.misere), request.all);
    let (name, heaps) = (game.to_string(), Some(bounds.heaps as u64));
    let request = TableRequest { game: name, heaps, ..request.clone() };
    on_pool(control, || {
        with_allowance(request.budget, request.limit, control, |allowance| {
            let mut delivery = Delivery::open(output, &bounds.fields(all))?;
            delivery.name(game.given_name());
            let table = Table::new(&game, bounds, play, all, allowance)?;
            let known = if delivery.streams() { None } else { table.quick_count() };
            let (mut rows, mut enough) = (0, false);
            let walk = table.rows(&mut |batch| {
                rows += batch.rows() as u64;
                delivery.write(batch)?;
                enough = known.is_some() && !delivery.wants_rows();
                if enough { Err(Error::new(ErrorKind::Closed, "no more rows")) } else { Ok(()) }
            });
            match known {
                Some(count) if enough => {
                    delivery.skip(count - rows);
                    rows = count;
                }
                _ => walk?,
            }
            finish(delivery, &request, rows, control)
        })
    })
}

/// The number of rows that [`table`] would have. Where values add, none is listed to find it.
pub fn table_count(request: &TableRequest, control: &Control) -> Result<u128> {
    let (game, bounds) = request.read()?;
    on_pool(control, || {
        with_allowance(request.budget, request.limit, control, |allowance| {
            Table::count(&game, bounds, Play::new(request.misere), request.all, allowance)
        })
    })
}
