//! One Parquet file's footer, and the wall that keeps damage from becoming a panic.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use grundy_core::table::Metadata;
use grundy_core::{Error, Result};
use polars_arrow::datatypes::{ArrowDataType, Field as ArrowField};
use polars_buffer::Buffer;
use polars_parquet::parquet::metadata::FileMetadata;
use polars_parquet::parquet::read::deserialize_metadata;
use polars_parquet::read::schema::{infer_schema, parquet_to_arrow_schema};
use polars_parquet_format::thrift::protocol::{TCompactInputProtocol, TInputProtocol, TType};
use serde_json::Value;

use super::{AUTHOR, MAGIC, METADATA_KEY, convert};
use crate::FORMAT_VERSION;

/// A Parquet file, known by its footer.
pub(super) struct ParquetFile {
    pub path: PathBuf,
    pub length: u64,
    pub footer: FileMetadata,
    /// The columns of numbers and text, each with its place among a row group's chunks.
    pub columns: Vec<(ArrowField, usize)>,
    pub metadata: Option<Metadata>,
}

impl ParquetFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (bytes, length) = footer_bytes(path)?;
        let (footer, columns) = contained(path, || {
            // polars trusts the lengths of lists, and a false one would exhaust the memory.
            let mut protocol = TCompactInputProtocol::new(&bytes[..], 16 * bytes.len() + 1024);
            walk(&mut protocol, TType::Struct, 0).ok_or_else(|| damaged(path, UNREADABLE))?;
            let footer = deserialize_metadata(Buffer::from_vec(bytes))
                .map_err(|_| damaged(path, UNREADABLE))?;
            let rows: usize = footer.row_groups.iter().map(|group| group.num_rows()).sum();
            if rows != footer.num_rows {
                return Err(damaged(path, "its counts of rows disagree"));
            }
            let columns = readable_columns(&footer);
            Ok((footer, columns))
        })?;
        let metadata = our_metadata(path, &footer)?;
        Ok(Self { path: path.to_owned(), length, footer, columns, metadata })
    }

    /// Whether Grundy wrote the pages, which can then be held to its habits.
    pub fn is_ours(&self) -> bool {
        self.footer.created_by.as_ref().is_some_and(|author| author.starts_with(AUTHOR))
    }
}

const UNREADABLE: &str = "its footer cannot be read";

fn footer_bytes(path: &Path) -> Result<(Vec<u8>, u64)> {
    let failed = |cause| Error::io("read", path, cause);
    let mut file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    let mut before_end = |distance: u64, count: u64| {
        let mut bytes = vec![0; count as usize];
        file.seek(SeekFrom::Start(length - distance)).map_err(failed)?;
        file.read_exact(&mut bytes).map_err(failed)?;
        Ok(bytes)
    };
    let tail = if length < 12 { Vec::new() } else { before_end(8, 8)? };
    let Some((size, MAGIC)) = tail.split_first_chunk() else {
        return Err(damaged(path, "it is truncated, with no footer at its end"));
    };
    let size = u64::from(u32::from_le_bytes(*size));
    if size + 12 > length {
        return Err(damaged(path, UNREADABLE));
    }
    Ok((before_end(size + 8, size)?, length))
}

/// Reads past one Thrift value, if it is well formed.
fn walk(input: &mut impl TInputProtocol, kind: TType, depth: u32) -> Option<()> {
    match kind {
        _ if depth > 32 => None,
        TType::String => input.read_bytes().ok().map(drop),
        TType::List => {
            let list = input.read_list_begin().ok()?;
            (0..list.size).try_for_each(|_| walk(input, list.element_type, depth + 1))
        }
        TType::Struct => {
            input.read_struct_begin().ok()?;
            loop {
                match input.read_field_begin().ok()?.field_type {
                    TType::Stop => return input.read_struct_end().ok(),
                    field => walk(input, field, depth + 1)?,
                }
            }
        }
        _ => input.skip(kind).ok(),
    }
}

fn readable_columns(footer: &FileMetadata) -> Vec<(ArrowField, usize)> {
    // Parquet's own types show a categorical column as the plain text that it is.
    let schema = parquet_to_arrow_schema(footer.schema().fields());
    let column = |(place, leaf): (usize, &polars_parquet::read::ColumnDescriptor)| {
        let [name] = &leaf.path_in_schema[..] else { return None };
        let mut field = schema.get(name)?.clone();
        if field.dtype == ArrowDataType::FixedSizeBinary(16) {
            // Only the Arrow schema that polars embeds tells its 128-bit integers from bytes.
            field.dtype = infer_schema(footer).ok()?.get(name)?.dtype.clone();
        }
        convert::kind(&field.dtype).map(|_| (field, place))
    };
    footer.schema().columns().iter().enumerate().filter_map(column).collect()
}

fn our_metadata(path: &Path, footer: &FileMetadata) -> Result<Option<Metadata>> {
    let mut pairs = footer.key_value_metadata.iter().flatten();
    let Some(pair) = pairs.find(|pair| pair.key == METADATA_KEY) else { return Ok(None) };
    let metadata: Value = serde_json::from_str(pair.value.as_deref().unwrap_or_default())
        .map_err(|_| damaged(path, "its metadata 'grundy' is not JSON"))?;
    match metadata.get("format_version") {
        Some(version) if version.as_u64().is_none_or(|version| version > FORMAT_VERSION) => {
            Err(Error::input(format!(
                "{} has format_version {version}, but this program reads only up to \
                 {FORMAT_VERSION}; a newer version of grundy wrote it",
                path.display()
            )))
        }
        _ => serde_json::from_value(metadata).map(Some).map_err(|cause| {
            Error::input(format!("{} has metadata that is not Grundy's: {cause}", path.display()))
        }),
    }
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::input(format!("{} is a damaged Parquet file: {cause}", path.display()))
}

thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught, and become the error of a damaged file.
pub fn is_decoding() -> bool {
    DECODING.get()
}

/// Runs a decoder of polars, which may panic on damaged bytes; that becomes an error.
pub(super) fn contained<T>(path: &Path, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(before);
    outcome.unwrap_or_else(|_| Err(damaged(path, "its contents cannot be decoded")))
}
