//! Where a job's table goes, and what the job reports back.

use std::io::Write;
use std::path::PathBuf;

use grundy_tables::Format;

use crate::{FigureOptions, Result, Rows, TableOptions};

type Watcher = Box<dyn FnMut(&Rows) -> Result<()> + Send>;

/// Where a job's table goes. Rows are streamed, so only those kept take memory.
///
/// ```
/// // Write all rows, draw them, and keep the first ten.
/// let output = grundy::Output::new().file("periods.parquet").plot("periods.png").keep(10);
/// ```
#[derive(Default)]
pub struct Output {
    pub(crate) file: Option<PathBuf>,
    pub(crate) table_options: TableOptions,
    pub(crate) figure: Option<PathBuf>,
    pub(crate) figure_options: FigureOptions,
    pub(crate) keep: usize,
    pub(crate) json: Option<Box<dyn Write + Send>>,
    pub(crate) watcher: Option<Watcher>,
}

impl Output {
    pub(crate) fn is_bfile(&self) -> bool {
        self.file.as_deref().is_some_and(|path| Format::of(path) == Ok(Format::BFile))
    }

    /// Nowhere yet: the job gives only its summary.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps all rows in [`Report::rows`].
    pub fn memory() -> Self {
        Self::new().keep(usize::MAX)
    }

    /// Keeps the first `rows` rows in [`Report::rows`].
    pub fn keep(mut self, rows: usize) -> Self {
        self.keep = rows;
        self
    }

    /// Writes the table, whole or not at all, in the format that the extension names.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Sets the layout of that file.
    pub fn table_options(mut self, options: TableOptions) -> Self {
        self.table_options = options;
        self
    }

    /// Draws the table's natural figure, as `.svg`, `.pdf`, `.png` or `.tikz`.
    pub fn plot(mut self, path: impl Into<PathBuf>) -> Self {
        self.figure = Some(path.into());
        self
    }

    /// Sets the look of that figure.
    pub fn figure_options(mut self, options: FigureOptions) -> Self {
        self.figure_options = options;
        self
    }

    /// Writes the table to a stream, as a JSON array of rows.
    pub fn json(mut self, stream: impl Write + Send + 'static) -> Self {
        self.json = Some(Box::new(stream));
        self
    }

    /// Shows the rows to `watcher` as they come, in order. An error from it stops the job.
    pub fn watch(mut self, watcher: impl FnMut(&Rows) -> Result<()> + Send + 'static) -> Self {
        self.watcher = Some(Box::new(watcher));
        self
    }
}

/// What a job that makes a table gives back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<S> {
    /// The rows that [`Output::keep`] asked for.
    pub rows: Rows,
    /// How many rows the whole table has.
    pub row_count: u64,
    /// What the job found, as in the table's metadata.
    pub summary: S,
}
