//! Stored tables: Parquet and text formats, written and read as streams of batches.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod caption;
mod condensed;
mod format;
mod matrix;
mod names;
mod open;
mod outlet;
mod parquet;
mod pivot;
mod reading;
mod restored;
mod text;
pub mod view;
mod writer;

pub use caption::Caption;
pub use condensed::Condensed;
pub use format::Format;
pub use matrix::{ACROSS, CELLS, unfolded};
pub use open::{games, games_of, open, open_with, shown};
pub use outlet::{Matrix, Print};
pub use parquet::{Dataset, is_decoding};
pub use pivot::{MOST_COLUMNS, Marks, Pivot};
pub use reading::{GridOrder, Reading, SequenceColumns, first_integers, has_request};
pub use text::{GameVisitor, each_line, short_text};
pub use writer::Writer;

/// The version of stored tables that this program writes, and the newest that it reads.
pub const FORMAT_VERSION: u64 = 1;

/// A table may come from a stranger, so what it says never leads to another file.
const NAMES_A_FILE: &str =
    "a table cannot name a .game file; give the rule itself, or list the files one a line";

/// The integer that `number` is, if a float can tell it from its neighbours.
fn whole(number: f64) -> Option<i64> {
    const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    (number.fract() == 0.0 && number.abs() < EXACT_BELOW).then_some(number as i64)
}

/// The code that another program stored as a float, which keeps only `digits` decimal digits.
fn code_of_float(number: impl std::fmt::Display, digits: u32) -> grundy_core::Result<String> {
    let printed = number.to_string();
    let (units, places) = printed.split_once('.').unwrap_or((&printed, "0"));
    if matches!(units, "0" | "4") && places.len() < digits as usize {
        return Ok(format!("{units}.{places}"));
    }
    Err(grundy_core::Error::input(format!(
        "the column 'game' holds floating-point numbers, and the code cannot be recovered from \
         {printed}; save that column as text"
    )))
}
