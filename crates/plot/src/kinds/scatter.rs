//! Any column against any other.

use grundy_core::table::Kind;

use super::prelude::*;
use super::{auto, growth};

pub const KIND: Declaration = Declaration {
    summary: "Any column against any other",
    takes: &["y", "color", "xscale", "yscale", "xlim", "ylim", "curve"],
    input: Input::Table(auto::TABLES, draw),
};

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let given = &settings.given;
    let fields = table.source.fields().iter();
    let numbers = Vec::from_iter(fields.filter(|field| field.kind != Kind::Text).map(|f| &*f.name));
    // The first of `usual`, or else of all numbers, that the other axis has not taken.
    let choose = |chosen, usual: &[&str], taken: Option<usize>, by| {
        let mut names = [usual, &numbers].concat();
        names.retain(|name| table.find(name).is_some_and(|column| Some(column) != taken));
        table.column(chosen, &names, by)
    };
    let variables = if table.find("status").is_some() { table.free_variables() } else { vec![] };
    let usual =
        [&["largest", "heap", "h1", "x"], &variables[variables.len().max(1) - 1..]].concat();
    let x = choose(&given.x, &usual, table.chosen(&given.y)?, "x")?;
    let result = table.period_column(&None, "y").map_or("", |column| table.name(column));
    let y = choose(&given.y, &["h2", "y", result], Some(x), "y")?;
    let rows = growth::read(table, [x, y], settings)?;
    let long = |series: &Series| {
        series.name.contains("period") && series.hi >= 1000.0 * series.least_positive
    };
    growth::draw_points(table, &rows, [0, 1].map(|i| long(&rows.series[i])), false, settings)
}
