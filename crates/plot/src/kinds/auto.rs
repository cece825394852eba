//! The kind that suits a table's columns.

use super::prelude::*;
use super::{FigureKind, sequence};

pub const KIND: Declaration = Declaration {
    summary: "The kind that suits the source",
    takes: &[
        "flip_y",
        "y",
        "color",
        "xscale",
        "yscale",
        "width",
        "periods",
        "p_positions",
        "blank",
        "xlim",
        "ylim",
        "curve",
    ],
    input: Input::Table(TABLES, |table, settings| {
        let kind = natural(table);
        if settings.blank { kind.check_arguments(settings) } else { Ok(()) }?;
        kind.draw(table, settings)
    }),
};

pub(super) const TABLES: &[Computed] =
    &[Computed::Positions, sequence::VALUES, Computed::FamilyValues, Computed::Sweep];

pub fn natural(table: FigureTable) -> FigureKind {
    let has = |name| table.find(name).is_some();
    if has("heap") && has("element") && has("order") {
        FigureKind::Quotient
    } else if (has("heap") && !has("status")) || table.is_other_sequence() {
        if has("game") { FigureKind::Strips } else { FigureKind::Sequence }
    } else if has("grundy") && has("count") {
        FigureKind::Histogram
    } else if has("h1") && !has("status") || (has("x") && has("y") && has("grundy")) {
        FigureKind::Grid
    } else if !has("largest") && !table.is_selection() && table.free_variables().len() == 2 {
        FigureKind::Heatmap
    } else {
        FigureKind::Growth
    }
}

/// Draws a job's table. A job may rightly find no rows, as a check does when the conjecture holds;
/// its figure then says so.
pub fn draw_result(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    if !table.is_empty()? {
        return FigureKind::Auto.draw(table, settings);
    }
    let header =
        Header::new(settings, &table.title(), &[LegendKey::note("The result has no rows.")]);
    Ok(header.page(settings, header.height()))
}
