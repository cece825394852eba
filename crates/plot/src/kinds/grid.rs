//! The values or P-positions of a game with two coordinates, or of a table of positions.

use grundy_core::{Error, Result};

use crate::Options;
use crate::axis::Axis;
use crate::cells::{Cells, Flag, Look};
use crate::drawing::Drawing;
use crate::rows::Rows;
use crate::shades::{FIRM, PALE, Shades};
use crate::table::Table;
use crate::words;

pub fn draw(table: Table, options: &Options) -> Result<Drawing> {
    let heaps = table.heaps();
    let chosen = options.x.is_some() || options.y.is_some() || options.colour.is_some();
    match heaps.len() {
        1 if !chosen => return super::sequence::draw(table, options),
        3 if !chosen => return super::cube::draw(table, options),
        _ => {}
    }
    let last: Vec<_> = heaps.iter().rev().take(2).map(|&column| table.name(column)).collect();
    let x = table.column(&options.x, &["x", last.last().unwrap_or(&"x")], "--x")?;
    let y = table.column(&options.y, &["y", last.first().unwrap_or(&"y")], "--y")?;
    let colour = table.chosen(&options.colour)?;
    if heaps.len() > 2 && colour.is_none() {
        return draw_counts(table, [x, y], options);
    }
    let mut rows = table.read([Some(x), Some(y), colour.or(table.find("grundy"))])?;
    // Misère sums have outcomes, but no values.
    if let (0, None, Some(outcome)) = (rows.series[2].present, colour, table.find("outcome")) {
        rows = table.read([Some(x), Some(y), Some(outcome)])?;
    }
    if heaps.is_empty() && rows.series[2].name.is_empty() {
        table.column(&None, &["grundy"], "--color")?;
    }
    let [across, up, _] = &rows.series;
    let (mut x, mut y) = (Cells::axis(across)?, Cells::axis(up)?);
    if rows.series[2].name.is_empty() && across.origin == up.origin {
        // A list of P-positions leaves its corners empty; one scale keeps slopes true.
        (x.lo, x.hi) = (x.lo.min(y.lo), x.hi.max(y.hi));
        (y.lo, y.hi) = (x.lo, x.hi);
    }
    draw_values(table, &rows, Cells::new(x, y, true, options), true, options)
}

/// Colours `cells` by the third column of `rows`, with the P-positions picked out. With no third
/// column, every row is a P-position.
pub(super) fn draw_values(
    table: Table,
    rows: &Rows<3>,
    mut cells: Cells,
    square: bool,
    options: &Options,
) -> Result<Drawing> {
    let [_, up, values] = &rows.series;
    if !values.name.is_empty() {
        values.need_cells()?;
    }
    let zero = match values.name.as_str() {
        "outcome" => values.code("P"),
        "grundy" if values.origin == 0 => 0.0,
        _ => f64::NAN,
    };
    let only_zeros = matches!(values.name.as_str(), "" | "outcome")
        || options.p_positions
        || (values.lo == zero && values.hi == zero);
    let mut shades = match only_zeros {
        true => None,
        false => Some(Shades::of(rows, 2, false, PALE, options)?.without(zero)),
    };
    let (listed, one_row) = (values.name.is_empty(), up.name.is_empty());
    rows.each(|[x, y, value]| {
        let flag = if listed || value == zero { Flag::PPosition } else { Flag::Plain };
        cells.set(x, if one_row { 0.0 } else { y }, value, flag, shades.as_ref());
    })?;
    let crowding = shades.as_mut().filter(|_| cells.crowded).and_then(Shades::note_crowding);
    let look = Look {
        title: table.title(),
        shades: shades.as_ref(),
        numbers: shades.as_ref().map(|_| values),
        square,
        keys: crowding.into_iter().collect(),
    };
    cells.draw(look, options)
}

/// How many P-positions of many heaps have each pair of sizes in two of them.
fn draw_counts(table: Table, [x, y]: [usize; 2], options: &Options) -> Result<Drawing> {
    let rows = table.read([Some(x), Some(y), table.find("outcome")])?;
    let [across, up, outcomes] = &rows.series;
    let losing = outcomes.code("P");
    let mut cells = Cells::new(Cells::axis(across)?, Cells::axis(up)?, true, options);
    rows.each(|[x, y, outcome]| {
        if outcomes.present == 0 || outcome == losing {
            cells.tally(x, y);
        }
    })?;
    let most = cells.most();
    if most < 1.0 {
        return Err(Error::input("the table has no P-position, so there is nothing to draw"));
    }
    let log = options.colour_scale.map_or(most >= 50.0, |scale| scale == crate::Scale::Log);
    let label = format!("P-positions of {}", words::counted(table.heaps().len() as u64, "heap"));
    let axis = if log { Axis::log } else { Axis::linear }(label, 1.0, most.max(2.0), true);
    let shades = Shades::ramp(axis, FIRM / 2.0, options);
    let look = Look {
        title: table.title(),
        shades: Some(&shades),
        numbers: None,
        square: true,
        keys: Vec::new(),
    };
    cells.draw(look, options)
}
