//! Values on a lattice, with the P-positions picked out: what `grid` and `strips` share.

use super::prelude::*;

/// Colours `lattice` by the third column of `rows`, with the P-positions picked out. With no third
/// column, every row is a P-position.
pub fn draw_values(
    table: FigureTable,
    rows: &PackedRows<3>,
    mut lattice: Lattice,
    settings: &PlotSettings,
) -> Result<Drawing> {
    fill(rows, std::slice::from_mut(&mut lattice), || Some(0), settings)?;
    let keys = Vec::from_iter(lattice.note_crowding());
    lattice.draw(table.title(), lattice.shades.is_some().then_some(&rows.series[2]), keys, settings)
}

/// What the third column of `rows` holds for a P-position, and the colours of its other values
/// unless only P-positions are shown.
pub fn shading(rows: &PackedRows<3>, settings: &PlotSettings) -> Result<(f64, Option<Shades>)> {
    let values = &rows.series[2];
    if !values.name.is_empty() {
        values.need_cells()?;
    }
    let zero = match values.name.as_str() {
        "outcome" => values.code("P"),
        "grundy" if values.origin == 0 => 0.0,
        _ => f64::NAN,
    };
    let only_zeros = matches!(values.name.as_str(), "" | "outcome")
        || settings.p_positions
        || (values.lo == zero && values.hi == zero);
    let shades = (!only_zeros).then(|| Shades::of(rows, 2, false, PALE, settings)).transpose()?;
    Ok((zero, shades.map(|shades| shades.without(zero))))
}

/// Sets each row in the lattice whose place `next` gives, if there is one.
pub fn fill(
    rows: &PackedRows<3>,
    lattices: &mut [Lattice],
    mut next: impl FnMut() -> Option<usize> + Send,
    settings: &PlotSettings,
) -> Result<()> {
    let (zero, shades) = shading(rows, settings)?;
    lattices.iter_mut().for_each(|lattice| lattice.shades.clone_from(&shades));
    let (listed, one_row) = (rows.series[2].name.is_empty(), rows.series[1].name.is_empty());
    rows.each(|[x, y, value]| {
        let flag = if listed || value == zero { Flag::PPosition } else { Flag::Plain };
        if let Some(lattice) = next().and_then(|place| lattices.get_mut(place)) {
            lattice.set(x, if one_row { 0.0 } else { y }, value, flag);
        }
    })
}
