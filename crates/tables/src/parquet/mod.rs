//! Parquet, on polars' codecs. Each file says what polars cannot do for it.

mod convert;
mod dataset;
mod encode;
mod footer;
mod group;
mod pages;
mod write;

pub use dataset::Dataset;
pub use footer::is_decoding;
pub(crate) use write::ParquetWriter;

/// A Parquet file's first and last bytes.
pub(crate) const MAGIC: &[u8] = b"PAR1";

/// How our files name their writer, before its version.
const AUTHOR: &str = "grundy version ";

/// The key of our JSON in a file's metadata.
const METADATA_KEY: &str = "grundy";

/// Rows in a row group that we write, and in a batch that we read. More rows compress a little
/// better and shorten the footer; fewer need less memory.
const GROUP_ROWS: usize = 1 << 17;

/// Bytes of cells at which a row group or a batch ends early.
const GROUP_BYTES: usize = 16 << 20;

/// The most row groups that are decoded side by side, each column a task.
const GROUPS_AT_ONCE: usize = 4;
