//! The values or P-positions of a game with two coordinates, or of a table of positions.

use super::multiples::Panels;
use super::prelude::*;
use super::values::draw_values;

pub const KIND: Declaration = Declaration {
    summary: "Values or P-positions over two coordinates, or of three heaps in space",
    takes: &["y", "color", "p_positions", "xlim", "ylim", "curve", "flip_y"],
    input: Input::Table(&[Computed::Positions], draw),
};

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let heaps = table.heaps();
    let chosen = ["x", "y", "color"].iter().any(|name| settings.is_given(name));
    let panels = Panels::of(table)?;
    match heaps.len() {
        1 | 3 if !chosen && settings.given.flip_y => {
            return Err(Error::input(format!("{} is for two coordinates", argument("flip_y"))));
        }
        1 | 3.. if let Some(panels) = &panels => {
            return panels.draw_each(table, draw, &settings.for_page());
        }
        1 if !chosen => return super::sequence::draw(table, settings),
        3 if !chosen => return super::cube::draw(table, settings),
        _ => {}
    }
    let last: Vec<_> = heaps.iter().rev().take(2).map(|&column| table.name(column)).collect();
    let x = table.column(&settings.given.x, &["x", last.last().unwrap_or(&"x")], "x")?;
    let y = table.column(&settings.given.y, &["y", last.first().unwrap_or(&"y")], "y")?;
    let colour = table.chosen(&settings.given.color)?;
    if heaps.len() > 2 && colour.is_none() {
        return draw_counts(table, [x, y], settings);
    }
    let loopy = table.loopy_outcomes(&settings.given.color)?;
    let mut rows = table.read([Some(x), Some(y), colour.or(loopy).or(table.find("grundy"))])?;
    // Misère sums have outcomes, but no values.
    if let (0, None, Some(outcome)) = (rows.series[2].present, colour, table.find("outcome")) {
        rows = table.read([Some(x), Some(y), Some(outcome)])?;
    }
    if heaps.is_empty() && rows.series[2].name.is_empty() {
        table.column(&None, &["grundy"], "color")?;
    }
    let [across, up, _] = &rows.series;
    let (mut x, mut y) = (Lattice::axis(across)?, Lattice::axis(up)?);
    if rows.series[2].name.is_empty() && across.origin == up.origin {
        // A list of P-positions leaves its corners empty; one scale keeps slopes true.
        (x.lo, x.hi) = (x.lo.min(y.lo), x.hi.max(y.hi));
        (y.lo, y.hi) = (x.lo, x.hi);
    }
    let (x, y) = Lattice::limited_axes(x, y, settings)?;
    match panels {
        Some(panels) => panels.draw_lattices(table, &rows, (x, y), &settings.for_page()),
        None => draw_values(table, &rows, Lattice::new(x, y, true, settings), settings),
    }
}

/// How many P-positions of many heaps have each pair of sizes in two of them.
fn draw_counts(table: FigureTable, [x, y]: [usize; 2], settings: &PlotSettings) -> Result<Drawing> {
    let rows = table.read([Some(x), Some(y), table.find("outcome")])?;
    let [across, up, outcomes] = &rows.series;
    let losing = outcomes.code("P");
    let mut lattice =
        Lattice::within_limits(Lattice::axis(across)?, Lattice::axis(up)?, true, settings)?;
    rows.each(|[x, y, outcome]| {
        if outcomes.present == 0 || outcome == losing {
            lattice.tally(x, y);
        }
    })?;
    let most = lattice.most();
    if most < 1.0 {
        return Err(nothing_to_draw("the table has no P-position"));
    }
    let log = settings.colour_scale.map_or(most >= 50.0, |scale| scale == Scale::Log);
    let label = format!("P-positions of {}", words::counted(table.heaps().len() as u64, "heap"));
    let axis = if log { Axis::log } else { Axis::linear }(label, 1.0, most.max(2.0), true);
    lattice.shades = Some(Shades::ramp(axis, FIRM / 2.0, settings));
    lattice.draw(table.title(), None, Vec::new(), settings)
}
