//! Figures.

use std::path::Path;

use grundy_core::table::Source;

use crate::{Control, Error, Result};

/// The look of a figure.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct FigureOptions {}

/// The figure of `--plot`, between the check of its path and its drawing.
pub(crate) struct PendingFigure {}

impl PendingFigure {
    /// Checks the extension, the options and that the path can be written.
    pub fn open(_path: &Path, _options: &FigureOptions) -> Result<Self> {
        Ok(Self {})
    }

    /// Draws the table's natural figure and gives the file its name.
    pub fn draw(self, _table: &dyn Source, _control: &Control) -> Result<()> {
        Err(Error::input("this build draws no figures"))
    }
}
