//! Cuts a stream of rows into row groups, and writes them and the footer.
//!
//! polars' writer gives only the footer's fixed part. It takes no page with a checksum, and would
//! keep the header of every page in memory until the end.

use std::ops::Range;

use grundy_core::table::{Batch, Column, Data, Field, Kind};
use grundy_core::{Error, Result};
use polars_arrow::datatypes::{ArrowDataType, Field as ArrowField};
use polars_parquet::parquet::write::{FileWriter, Version, WriteOptions};
use polars_parquet::write::{SchemaDescriptor, to_parquet_type};
use polars_parquet_format::thrift::protocol::TCompactOutputProtocol;
use polars_parquet_format::{self as thrift, FileMetaData};
use rayon::prelude::*;
use serde_json::Value;

use super::encode::{self, IN_MEMORY, first_where};
use super::{AUTHOR, GROUP_BYTES, GROUP_ROWS, MAGIC, METADATA_KEY, groups_at_once};
use crate::outlet::Outlet;

/// The longest text in one cell; a page's size must fit in 31 bits.
const CELL_BYTES: usize = 1 << 30;

#[derive(Default)]
pub(crate) struct ParquetWriter {
    fields: Vec<Field>,
    /// Buffers for row groups. The first `full` wait to be encoded, and the next is being filled.
    groups: Vec<Batch>,
    full: usize,
    /// The descriptions of the row groups written, serialised: a tenth of their size in memory.
    described: Vec<u8>,
    groups_written: usize,
    rows_written: usize,
    bytes_written: usize,
}

impl ParquetWriter {
    pub(crate) fn new(fields: &[Field]) -> Self {
        Self { fields: fields.to_vec(), ..Self::default() }
    }

    pub(crate) fn write(&mut self, batch: &Batch, output: &mut Outlet) -> Result<()> {
        let mut start = 0;
        while start < batch.rows() {
            if self.groups.len() == self.full {
                self.groups.push(Batch::new(&self.fields));
            }
            let group = &mut self.groups[self.full];
            let room = GROUP_BYTES - group.bytes();
            let most = batch.rows().min(start + GROUP_ROWS - group.rows());
            let end = first_where(start + 1..most, |end| bytes_of(batch, start..end) >= room);
            if bytes_of(batch, end - 1..end) > CELL_BYTES {
                return Err(Error::limit("a row of a Parquet table can hold at most 1 GiB"));
            }
            group.append(batch, start..end);
            start = end;
            if group.rows() == GROUP_ROWS || group.bytes() >= GROUP_BYTES {
                self.full += 1;
                if self.full >= groups_at_once() {
                    self.flush(output)?;
                }
            }
        }
        Ok(())
    }

    /// Encodes and writes the full groups.
    fn flush(&mut self, output: &mut Outlet) -> Result<()> {
        if self.bytes_written == 0 {
            output.put(MAGIC)?;
            self.bytes_written = MAGIC.len();
        }
        let groups = &mut self.groups[..std::mem::take(&mut self.full)];
        let encoded: Vec<Vec<encode::Chunk>> = groups
            .par_iter()
            .map(|group| group.columns.par_iter().map(encode::chunk).collect())
            .collect();
        for (group, chunks) in groups.iter_mut().zip(encoded) {
            let start = self.bytes_written;
            let (mut columns, mut uncompressed) = (Vec::new(), 0);
            for (field, chunk) in self.fields.iter().zip(chunks) {
                output.put(&chunk.bytes)?;
                columns.push(describe(field, &chunk, group.rows(), self.bytes_written));
                self.bytes_written += chunk.bytes.len();
                uncompressed += chunk.uncompressed;
            }
            let description = thrift::RowGroup {
                columns,
                total_byte_size: uncompressed as i64,
                num_rows: group.rows() as i64,
                sorting_columns: None,
                file_offset: Some(start as i64),
                total_compressed_size: Some((self.bytes_written - start) as i64),
                ordinal: None,
            };
            let mut protocol = TCompactOutputProtocol::new(&mut self.described);
            description.write_to_out_protocol(&mut protocol).expect(IN_MEMORY);
            self.groups_written += 1;
            self.rows_written += group.rows();
            group.columns.iter_mut().for_each(clear);
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, metadata: &Value, output: &mut Outlet) -> Result<()> {
        self.full += usize::from(self.groups.get(self.full).is_some_and(|last| last.rows() > 0));
        self.flush(output)?;
        let footer = self.footer(metadata);
        let length = i32::try_from(footer.len())
            .map_err(|_| Error::limit("the table is too long for one Parquet file; use shards"))?;
        output.put(&footer)?;
        output.put(&length.to_le_bytes())?;
        output.put(MAGIC)
    }

    /// The footer is serialised with an empty list of row groups, which is then replaced.
    fn footer(&self, metadata: &Value) -> Vec<u8> {
        /// Thrift's compact header for a list of structs: empty, or with its length to follow.
        const EMPTY_LIST: u8 = 0x0C;
        const LONG_LIST: u8 = 0xFC;
        let serialised = |footer: &FileMetaData| {
            let mut bytes = Vec::new();
            let mut protocol = TCompactOutputProtocol::new(&mut bytes);
            footer.write_to_out_protocol(&mut protocol).expect(IN_MEMORY);
            bytes
        };
        let rows = self.rows_written as i64;
        let footer = FileMetaData { num_rows: rows, ..empty_footer(&self.fields, metadata) };
        // Without the later fields, it ends with the list and a byte that closes the struct.
        let schema = footer.schema.clone();
        let start = FileMetaData::new(1, schema, rows, vec![], None, None, None, None, None);
        let list_at = serialised(&start).len() - 2;
        let bytes = serialised(&footer);
        assert_eq!(bytes[list_at], EMPTY_LIST);
        let mut list = vec![LONG_LIST];
        encode::varint(self.groups_written, &mut list);
        [&bytes[..list_at], &list, &self.described, &bytes[list_at + 1..]].concat()
    }
}

/// What [`Batch::bytes`] counts for `rows`.
fn bytes_of(batch: &Batch, rows: Range<usize>) -> usize {
    let text = |column: &Column| match &column.data {
        Data::Text(texts) => texts.span(rows.clone()).len(),
        _ => 0,
    };
    batch.columns.iter().map(|column| 8 * rows.len() + text(column)).sum()
}

/// Empties a column, and keeps its memory for the next group.
fn clear(column: &mut Column) {
    column.valid = None;
    match &mut column.data {
        Data::Int(cells) => cells.clear(),
        Data::Float(cells) => cells.clear(),
        Data::Text(cells) => {
            cells.bytes.clear();
            cells.ends.clear();
        }
    }
}

/// The footer of a file with no rows. Every column may hold nulls, so all shards share one schema.
fn empty_footer(fields: &[Field], metadata: &Value) -> FileMetaData {
    let column = |field: &Field| {
        let field = ArrowField::new(field.name.as_str().into(), types(field.kind).0, true);
        to_parquet_type(&field).expect("Parquet has these types")
    };
    let schema = SchemaDescriptor::new("schema".into(), fields.iter().map(column).collect());
    let options = WriteOptions { write_statistics: false, version: Version::V1 };
    let author = format!("{AUTHOR}{}", env!("CARGO_PKG_VERSION"));
    let mut file = FileWriter::new(Vec::new(), schema, options, Some(author));
    let ours = || vec![thrift::KeyValue::new(METADATA_KEY.to_owned(), metadata.to_string())];
    file.end((!metadata.is_null()).then(ours)).expect(IN_MEMORY);
    file.into_inner_and_metadata().1
}

fn types(kind: Kind) -> (ArrowDataType, thrift::Type) {
    match kind {
        Kind::Int => (ArrowDataType::Int64, thrift::Type::INT64),
        Kind::Float => (ArrowDataType::Float64, thrift::Type::DOUBLE),
        Kind::Text => (ArrowDataType::Utf8View, thrift::Type::BYTE_ARRAY),
    }
}

fn describe(field: &Field, chunk: &encode::Chunk, rows: usize, at: usize) -> thrift::ColumnChunk {
    let mut encodings = vec![thrift::Encoding::RLE, chunk.encoding];
    encodings.extend((chunk.dictionary_bytes > 0).then_some(thrift::Encoding::PLAIN));
    let (min_value, max_value) = chunk.bounds.clone().unzip();
    let statistics = thrift::Statistics {
        max: None,
        min: None,
        null_count: Some(chunk.nulls as i64),
        distinct_count: None,
        max_value,
        min_value,
        is_max_value_exact: None,
        is_min_value_exact: None,
    };
    let about = thrift::ColumnMetaData {
        type_: types(field.kind).1,
        encodings,
        path_in_schema: vec![field.name.clone()],
        codec: thrift::CompressionCodec::ZSTD,
        num_values: rows as i64,
        total_uncompressed_size: chunk.uncompressed as i64,
        total_compressed_size: chunk.bytes.len() as i64,
        key_value_metadata: None,
        data_page_offset: (at + chunk.dictionary_bytes) as i64,
        index_page_offset: None,
        dictionary_page_offset: (chunk.dictionary_bytes > 0).then_some(at as i64),
        statistics: Some(statistics),
        encoding_stats: None,
        bloom_filter_offset: None,
        bloom_filter_length: None,
        size_statistics: None,
    };
    thrift::ColumnChunk::new(None, 0, about, None, None, None, None, None, None)
}
