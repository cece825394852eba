//! A column of a sweep over two variables.

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "A column of a sweep over two variables",
    takes: &["y", "color", "xlim", "ylim", "curve", "flip_y"],
    input: Input::Table(&[Computed::Sweep], draw),
};

fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    let mut variables = table.free_variables();
    if variables.len() < 2 {
        variables = table.variables();
    }
    if variables == ["size", "largest"] {
        variables.reverse();
    }
    let chosen = usize::from(settings.given.x.is_some()) + usize::from(settings.given.y.is_some());
    if variables.len() + chosen < 2 {
        let (x, y, all) = (argument("x"), argument("y"), table.listing());
        let message =
            format!("a heatmap needs two variables; choose them with {x} and {y} ({all})");
        return Err(Error::input(message));
    }
    let taken = table.chosen(&settings.given.y)?;
    variables.retain(|name| table.find(name) != taken);
    let x = table.column(&settings.given.x, &variables, "x")?;
    variables.retain(|name| table.find(name) != Some(x));
    let y = table.column(&settings.given.y, &variables, "y")?;
    let colour = table.period_column(&settings.given.color, "color")?;
    let status = table.find("status").filter(|&status| status != colour);
    let rows = table.read([Some(x), Some(y), Some(colour), status])?;
    let [across, up, values, status] = &rows.series;
    let (open, conjectured) = status.unproved_codes(values)?;

    let log = values.hi >= 50.0 * values.least_positive;
    let shades = (values.present > 0).then(|| Shades::of(&rows, 2, log, PALE, settings));
    let shades = shades.transpose()?;
    let mut lattice =
        Lattice::within_limits(Lattice::axis(across)?, Lattice::axis(up)?, true, settings)?;
    lattice.shades = shades;
    let mut blank = 0;
    rows.each(|[x, y, value, status]| {
        let flag = match status {
            _ if status == open => Flag::Open,
            _ if status == conjectured => Flag::Conjectured,
            _ => Flag::Plain,
        };
        blank += u64::from(x.is_nan() || y.is_nan() || (value.is_nan() && flag == Flag::Plain));
        lattice.set(x, y, value, flag);
    })?;
    let mut keys = Vec::from_iter(lattice.note_crowding());
    keys.extend(LegendKey::left_out(blank, "row", "with no value"));
    let numbers = Some(values).filter(|values| values.present > 0 && !values.is_text());
    lattice.draw(table.title(), numbers, keys, settings)
}
