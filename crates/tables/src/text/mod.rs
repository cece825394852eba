//! Tables as text: CSV, JSON, Markdown, LaTeX and b-files.

mod caption_line;
mod delimited;
mod dialect;
mod escape;
mod games;
mod json;
mod latex;
mod latex_cells;
mod latex_reader;
mod lines;
mod list;
mod number;
mod oeis;
mod pairs;
mod recognise;
mod rowwise;
mod screens;
mod sheet;
mod split;
mod write;

pub(crate) use delimited::{Delimited, RowsIn};
pub use games::GameVisitor;
pub(crate) use games::games;
use grundy_core::Result;
use grundy_core::table::{Batch, Sink};
pub(crate) use json::Json;
pub(crate) use latex::Latex;
pub(crate) use latex_cells::as_read_from_latex;
pub(crate) use lines::TextFile;
pub use lines::{each_line, short_text};
pub(crate) use list::BareList;
pub(crate) use number::whole;
pub(crate) use recognise::{latex_sheet, sheet_in};
pub(crate) use write::{Style, TextWriter};

/// Rows and bytes at which a batch that is read from text ends.
const BATCH_ROWS: usize = 1 << 15;
const BATCH_BYTES: usize = 8 << 20;

/// Gives `batch` to `sink` if it is full, and leaves it empty.
fn pass_on_if_full(batch: &mut Batch, sink: &mut Sink<'_>) -> Result<()> {
    if batch.rows() < BATCH_ROWS && batch.bytes() < BATCH_BYTES {
        return Ok(());
    }
    sink(std::mem::replace(batch, batch.picked(&[])))
}
