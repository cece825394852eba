//! A column of a sweep over two variables.

use grundy_core::{Error, Result};

use crate::Options;
use crate::cells::{Cells, Flag, Look};
use crate::drawing::Drawing;
use crate::page::Key;
use crate::shades::{PALE, Shades};
use crate::table::Table;

pub fn draw(table: Table, options: &Options) -> Result<Drawing> {
    let mut variables = table.variables();
    if variables == ["size", "largest"] {
        variables.reverse();
    }
    let chosen = usize::from(options.x.is_some()) + usize::from(options.y.is_some());
    if variables.len() + chosen < 2 {
        let names: Vec<_> = table.source.fields().iter().map(|field| field.name.as_str()).collect();
        return Err(Error::input(format!(
            "a heatmap needs two variables; choose them with --x and --y (the columns are {})",
            names.join(", ")
        )));
    }
    let taken = table.chosen(&options.y)?;
    variables.retain(|name| table.find(name) != taken);
    let x = table.column(&options.x, &variables, "--x")?;
    variables.retain(|name| table.find(name) != Some(x));
    let y = table.column(&options.y, &variables, "--y")?;
    let colour = table.period_column(&options.colour, "--color")?;
    let status = table.find("status").filter(|&status| status != colour);
    let rows = table.read([Some(x), Some(y), Some(colour), status])?;
    let [across, up, values, status] = &rows.series;
    let (open, conjectured) = (status.code("open"), status.code("conjectured"));
    if open.is_nan() {
        values.need_cells()?;
    }

    let log = values.hi >= 50.0 * values.least_positive;
    let shades = (values.present > 0).then(|| Shades::of(&rows, 2, log, PALE, options));
    let mut shades = shades.transpose()?;
    let mut cells = Cells::new(Cells::axis(across)?, Cells::axis(up)?, true, options);
    let mut blank = 0;
    rows.each(|[x, y, value, status]| {
        let flag = match status {
            _ if status == open => Flag::Open,
            _ if status == conjectured => Flag::Conjectured,
            _ => Flag::Plain,
        };
        blank += u64::from(x.is_nan() || y.is_nan() || (value.is_nan() && flag == Flag::Plain));
        cells.set(x, y, value, flag, shades.as_ref());
    })?;
    let mut keys = Vec::new();
    keys.extend(shades.as_mut().filter(|_| cells.crowded).and_then(Shades::note_crowding));
    keys.extend(Key::left_out(blank, "row", "with no value"));
    let look = Look {
        title: table.title(),
        shades: shades.as_ref(),
        numbers: Some(values).filter(|values| shades.is_some() && !values.is_text()),
        square: true,
        keys,
    };
    cells.draw(look, options)
}
