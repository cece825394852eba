//! A family's values or P-positions, a row a game.

use grundy_core::table::Kind;

use super::prelude::*;
use super::values::draw_values;

pub const KIND: Declaration = Declaration {
    summary: "A family's values or P-positions, a row a game",
    takes: &["y", "color", "p_positions", "xlim", "ylim"],
    input: Input::Table(&[Computed::FamilyValues], draw),
};

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let heap = table.column(&settings.given.x, &["heap"], "x")?;
    // The rules of a family differ in one number, which is all that fits beside a row.
    let is_typed = table
        .part("request", "game")
        .and_then(|game| game.as_str())
        .is_some_and(|game| game.contains("->"));
    let variable =
        Some(1).filter(|_| is_typed && heap == 2 && table.source.fields()[1].kind == Kind::Int);
    let game = table.chosen(&settings.given.y)?.or(variable).or(table.find("game"));
    let value = table.column(&settings.given.color, NUMBERS, "color")?;
    let value = table.loopy_outcomes(&settings.given.color)?.unwrap_or(value);
    let rows = table.read([Some(heap), game, Some(value)])?;
    let games = match game {
        Some(_) => Lattice::axis(&rows.series[1])?,
        None => Axis { labels: TickLabels::None, ..Lattice::span(0.0, 0.0) },
    };
    let games = Axis { downwards: true, ..games };
    let lattice = Lattice::within_limits(Lattice::axis(&rows.series[0])?, games, false, settings)?;
    draw_values(table, &rows, lattice, settings)
}
