//! Reads one column of a row group a few pages at a time, so that a row group may be of any size.
//!
//! polars decodes them. Its own reader checks no checksum, and needs the whole column in memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use grundy_core::{Error, Result};
use polars_arrow::array::Array;
use polars_arrow::datatypes::{ArrowDataType, Field as ArrowField};
use polars_buffer::Buffer;
use polars_parquet::parquet::read::{BasicDecompressor, PageMetaData, PageReader};
use polars_parquet::read::{ColumnChunkMetadata, Filter, column_iter_to_arrays};
use polars_parquet_format::thrift::protocol::TCompactInputProtocol;
use polars_parquet_format::{Encoding, PageHeader, PageType};

use super::footer::{ParquetFile, contained, damaged};
use super::{GROUP_BYTES, GROUP_ROWS};

/// The most rows decoded at once. A longer page is unpacked again for each such stretch.
const DECODED_ROWS: usize = 1 << 20;
/// The most memory that a page's header may ask for; it can hold two whole cells as statistics.
const HEADER_BYTES: usize = 64 << 20;

pub(super) struct ColumnReader<'a> {
    file: &'a ParquetFile,
    field: &'a ArrowField,
    chunk: &'a ColumnChunkMetadata,
    /// The bytes and the number of rows that are still in the file.
    unread: Range<u64>,
    unread_rows: usize,
    /// How much larger the pages read so far say that they are when unpacked.
    growth: i64,
    dictionary: Vec<u8>,
    /// The dictionary and some data pages, and those of their rows that are not decoded yet.
    pages: Buffer<u8>,
    undecoded: Range<usize>,
    decoded: VecDeque<Box<dyn Array>>,
}

impl<'a> ColumnReader<'a> {
    pub fn new(file: &'a ParquetFile, group: usize, column: usize) -> Result<Self> {
        let (field, place) = &file.columns[column];
        let group = &file.footer.row_groups[group];
        let chunk = &group.parquet_columns()[*place];
        // Some writers give 0 as the place of a dictionary that does not exist.
        let dictionary_at = chunk.dictionary_page_offset().filter(|&at| at > 0);
        let start = dictionary_at.unwrap_or(chunk.data_page_offset()).cast_unsigned();
        let end = start.saturating_add(chunk.compressed_size().cast_unsigned());
        if end > file.length {
            return Err(damaged(&file.path, "a column lies beyond its end"));
        }
        Ok(Self {
            file,
            field,
            chunk,
            unread: start..end,
            unread_rows: group.num_rows(),
            growth: 0,
            dictionary: Vec::new(),
            pages: Buffer::default(),
            undecoded: 0..0,
            decoded: VecDeque::new(),
        })
    }

    /// The next rows, at least one. The row group must have some left.
    pub fn peek(&mut self) -> Result<&dyn Array> {
        if self.decoded.is_empty() {
            contained(&self.file.path, || {
                if self.undecoded.is_empty() {
                    self.read_pages()?;
                }
                self.decode()
            })?;
        }
        Ok(self.decoded[0].as_ref())
    }

    /// Takes the first `rows` of those that [`Self::peek`] gave.
    pub fn take(&mut self, rows: usize) -> Box<dyn Array> {
        let next = self.decoded.pop_front().expect("rows were peeked at");
        if rows < next.len() {
            self.decoded.push_front(next.sliced(rows, next.len() - rows));
        }
        next.sliced(0, rows)
    }

    fn damaged(&self, fault: &str) -> Error {
        damaged(&self.file.path, format!("a page of the column '{}' {fault}", self.field.name))
    }

    fn read_pages(&mut self) -> Result<()> {
        let failed = |cause| Error::io("read", &self.file.path, cause);
        let mut file = File::open(&self.file.path).map_err(failed)?;
        file.seek(SeekFrom::Start(self.unread.start)).map_err(failed)?;
        let mut file = BufReader::new(file).take(self.unread.end - self.unread.start);
        let mut pages = self.dictionary.clone();
        let (mut rows, mut unpacked) = (0, 0);
        while rows == 0 || (rows < self.unread_rows.min(GROUP_ROWS) && unpacked < GROUP_BYTES) {
            let start = pages.len();
            let header = self.read_page(&mut file, &mut pages)?;
            let count = match header.type_ {
                _ if !self.expects_encoding(&header) => None,
                PageType::DICTIONARY_PAGE if start == 0 => {
                    let entries = header.dictionary_page_header.map(|page| page.num_values);
                    let plausible = 0..=header.uncompressed_page_size;
                    self.dictionary.clone_from(&pages);
                    entries.filter(|entries| plausible.contains(entries)).map(|_| 0)
                }
                PageType::DATA_PAGE => header.data_page_header.map(|page| page.num_values),
                PageType::DATA_PAGE_V2 => header.data_page_header_v2.map(|page| page.num_values),
                _ => None,
            };
            rows += count
                .and_then(|count| usize::try_from(count).ok())
                .filter(|count| rows + count <= self.unread_rows)
                .ok_or_else(|| self.damaged("has a false header"))?;
            unpacked += header.uncompressed_page_size as usize;
            self.growth += i64::from(header.uncompressed_page_size - header.compressed_page_size);
        }
        let growth = self.chunk.uncompressed_size() - self.chunk.compressed_size();
        if self.file.is_ours() && rows == self.unread_rows && self.growth != growth {
            return Err(self.damaged("has a false size"));
        }
        self.unread.start = self.unread.end - file.limit();
        self.unread_rows -= rows;
        self.pages = Buffer::from_vec(pages);
        self.undecoded = 0..rows;
        Ok(())
    }

    /// A checksum does not cover its header, where a false encoding would give false values. In
    /// our own files, the encoding follows from the column's type and its having a dictionary.
    fn expects_encoding(&self, header: &PageHeader) -> bool {
        match header
            .data_page_header
            .as_ref()
            .filter(|_| self.file.is_ours())
            .map(|page| page.encoding)
        {
            None => true,
            Some(encoding) if !self.dictionary.is_empty() => encoding == Encoding::RLE_DICTIONARY,
            Some(Encoding::DELTA_BINARY_PACKED) => self.field.dtype == ArrowDataType::Int64,
            Some(encoding) => encoding == Encoding::PLAIN,
        }
    }

    /// Appends the next page to `pages`, header and all, once its checksum has passed.
    fn read_page(&self, file: &mut impl Read, pages: &mut Vec<u8>) -> Result<PageHeader> {
        let mut protocol = TCompactInputProtocol::new(Copying(file, pages), HEADER_BYTES);
        let plausible = |size: i32| (0..=self.chunk.uncompressed_size()).contains(&size.into());
        let header = PageHeader::read_from_in_protocol(&mut protocol)
            .ok()
            .filter(|header| header.compressed_page_size >= 0)
            .filter(|header| plausible(header.uncompressed_page_size))
            .ok_or_else(|| self.damaged("has a false header"))?;
        let (start, size) = (pages.len(), header.compressed_page_size as usize);
        let read = file.take(size as u64).read_to_end(pages);
        if read.map_err(|cause| Error::io("read", &self.file.path, cause))? < size {
            return Err(self.damaged("is cut short"));
        }
        if header.crc.is_some_and(|crc| crc.cast_unsigned() != crc32fast::hash(&pages[start..])) {
            return Err(self.damaged("fails its checksum"));
        }
        Ok(header)
    }

    fn decode(&mut self) -> Result<()> {
        let Range { start, end: rows } = self.undecoded;
        let stretch = start..rows.min(start + DECODED_ROWS);
        let descriptor = &self.chunk.descriptor().descriptor;
        let about = PageMetaData::new(0, rows as i64, self.chunk.compression(), descriptor.clone());
        let bytes = Cursor::new(self.pages.clone());
        let reader = PageReader::new_with_page_meta(bytes, about, Vec::new(), usize::MAX);
        let (arrays, _) = column_iter_to_arrays(
            vec![BasicDecompressor::new(reader, Vec::new())],
            vec![&descriptor.primitive_type],
            self.field.clone(),
            (stretch.len() < rows).then(|| Filter::Range(stretch.clone())),
        )
        .map_err(|_| self.damaged("cannot be decoded"))?;
        if arrays.iter().map(|array| array.len()).sum::<usize>() != stretch.len() {
            return Err(self.damaged("has the wrong number of rows"));
        }
        self.decoded.extend(arrays.into_iter().filter(|array| !array.is_empty()));
        self.undecoded.start = stretch.end;
        Ok(())
    }
}

/// A reader that keeps a copy of what is read.
struct Copying<'a, R>(&'a mut R, &'a mut Vec<u8>);

impl<R: Read> Read for Copying<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
