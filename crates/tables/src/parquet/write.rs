//! Cuts a stream of rows into row groups, and writes them and the footer.
//!
//! polars' writer gives only the footer's fixed part. It takes no page with a checksum, and would
//! keep the header of every page in memory until the end.

use std::collections::VecDeque;
use std::sync::Arc;

use grundy_core::table::{Batch, Field, Kind};
use grundy_core::{Error, Result};
use polars_arrow::datatypes::{ArrowDataType, Field as ArrowField};
use polars_parquet::parquet::write::{FileWriter, Version, WriteOptions};
use polars_parquet::write::{SchemaDescriptor, to_parquet_type};
use polars_parquet_format::thrift::protocol::TCompactOutputProtocol;
use polars_parquet_format::{self as thrift, FileMetaData};
use serde_json::Value;

use super::encode::{self, IN_MEMORY, first_where};
use super::group::{Group, Pieces};
use super::{AUTHOR, GROUP_BYTES, GROUP_ROWS, MAGIC, METADATA_KEY};
use crate::outlet::Outlet;

/// The longest text in one cell; a page's size must fit in 31 bits.
const CELL_BYTES: usize = 1 << 30;
/// The most full groups in memory. One column may be a quarter of a job's work, and then that many
/// threads must be able to encode it side by side.
const GROUPS_WAITING: usize = 6;

#[derive(Default)]
pub(crate) struct ParquetWriter {
    fields: Vec<Field>,
    open: Pieces,
    /// The groups before it that are not written yet.
    full: VecDeque<Arc<Group>>,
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

    pub(crate) fn write(&mut self, batch: Batch, output: &mut Outlet) -> Result<()> {
        let (batch, mut start) = (&Arc::new(batch), 0);
        while start < batch.rows() {
            let room = GROUP_BYTES - self.open.bytes;
            let most = batch.rows().min(start + GROUP_ROWS - self.open.rows);
            let end = first_where(start + 1..most, |end| batch.bytes_of(start..end) >= room);
            if batch.bytes_of(end - 1..end) > CELL_BYTES {
                return Err(Error::limit("a row of a Parquet table can hold at most 1 GiB"));
            }
            self.open.add(&self.fields, batch, start..end, batch.bytes_of(start..end));
            start = end;
            if self.open.rows == GROUP_ROWS || self.open.bytes >= GROUP_BYTES {
                self.full.push_back(std::mem::take(&mut self.open).close(&self.fields));
                self.flush(rayon::current_num_threads().min(GROUPS_WAITING) - 1, output)?;
            }
        }
        Ok(())
    }

    /// Writes the full groups that are encoded, and further ones until at most `left` wait.
    fn flush(&mut self, left: usize, output: &mut Outlet) -> Result<()> {
        if self.bytes_written == 0 {
            output.put(MAGIC)?;
            self.bytes_written = MAGIC.len();
        }
        while let Some(group) = self.full.front().cloned()
            && (self.full.len() > left || group.is_encoded())
        {
            while !group.is_encoded() && self.full.iter().any(|group| group.encode_one()) {}
            self.full.pop_front();
            let start = self.bytes_written;
            let (mut columns, mut uncompressed) = (Vec::new(), 0);
            for (place, field) in self.fields.iter().enumerate() {
                let chunk = group.chunk(place);
                output.put(&chunk.bytes)?;
                columns.push(describe(field, chunk, group.rows, self.bytes_written));
                self.bytes_written += chunk.bytes.len();
                uncompressed += chunk.uncompressed;
            }
            let description = thrift::RowGroup {
                columns,
                total_byte_size: uncompressed as i64,
                num_rows: group.rows as i64,
                sorting_columns: None,
                file_offset: Some(start as i64),
                total_compressed_size: Some((self.bytes_written - start) as i64),
                ordinal: None,
            };
            let mut protocol = TCompactOutputProtocol::new(&mut self.described);
            description.write_to_out_protocol(&mut protocol).expect(IN_MEMORY);
            self.groups_written += 1;
            self.rows_written += group.rows;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, metadata: &Value, output: &mut Outlet) -> Result<()> {
        let last = std::mem::take(&mut self.open);
        self.full.extend((last.rows > 0).then(|| last.close(&self.fields)));
        self.flush(0, output)?;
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
