//! A family's values or P-positions, a row a game.

use grundy_core::Result;

use super::grid::draw_values;
use crate::Options;
use crate::axis::{Axis, Labels};
use crate::cells::Cells;
use crate::drawing::Drawing;
use crate::table::Table;

pub fn draw(table: Table, options: &Options) -> Result<Drawing> {
    let heap = table.column(&options.x, &["heap"], "--x")?;
    let game = table.chosen(&options.y)?.or(table.find("game"));
    let value = table.column(&options.colour, &["grundy"], "--color")?;
    let rows = table.read([Some(heap), game, Some(value)])?;
    let games = match game {
        Some(_) => Cells::axis(&rows.series[1])?,
        None => Axis { labels: Labels::None, ..Cells::span(0.0, 0.0) },
    };
    let games = Axis { downwards: true, ..games };
    let cells = Cells::new(Cells::axis(&rows.series[0])?, games, false, options);
    draw_values(table, &rows, cells, false, options)
}
