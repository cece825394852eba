//! The table behind a figure: one that is stored, or one that is computed for it.

use std::path::Path;

use grundy_core::table::Source;
use grundy_plot::Kind;

use super::PlotRequest;
use crate::{Control, Result};

/// Gives `draw` the table that `request` names.
pub(super) fn with_table<T>(
    request: &PlotRequest,
    _kind: Option<Kind>,
    _control: &Control,
    draw: impl FnOnce(&dyn Source) -> Result<T>,
) -> Result<T> {
    match &request.rows {
        Some(rows) => draw(rows.frame()),
        None => draw(&*grundy_tables::open(Path::new(&request.source))?),
    }
}
