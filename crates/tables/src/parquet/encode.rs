//! Encodes one column of a row group as compressed pages with checksums.
//!
//! Most columns hold few distinct values, so they get a dictionary. Its indices take one or two
//! whole bytes, so zstd finds repeats that closer packing would hide. Other integers are stored as
//! differences, which makes a column of heaps almost free, or else as they are.
//!
//! polars' pages have no checksum, and its encoder of differences is private and four times slower.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use grundy_core::table::{Column, Data, Texts};
use polars_parquet::parquet::compression::{CompressionOptions, ZstdLevel, compress};
use polars_parquet::parquet::encoding::hybrid_rle::{self, Encoder};
use polars_parquet::parquet::encoding::{bitpacked, uleb128, zigzag_leb128};
use polars_parquet_format::thrift::protocol::TCompactOutputProtocol;
use polars_parquet_format::{DataPageHeader, DictionaryPageHeader, Encoding, PageHeader, PageType};

/// Higher levels make sweeps hardly smaller, and slower to write.
const ZSTD_LEVEL: i32 = 1;
/// Bytes of text in a page: it stays in the cache while it is compressed.
const PAGE_BYTES: usize = 1 << 19;
/// The most entries in a dictionary, and the widest range of integers that gets one.
const DICTIONARY_ENTRIES: usize = 1 << 16;
/// Text loses its dictionary once it shows more distinct values than this, plus one in four rows.
const FREE_ENTRIES: usize = 256;
/// Differences that share a width in bits.
const DELTA_BLOCK: usize = 256;
/// fastparquet misreads wider differences, with no error. A column that has some is stored plainly.
const WIDEST_DELTA: usize = 28;
/// Longer text is left out of the statistics, which every reader loads with the footer.
const BOUND_BYTES: usize = 128;

pub(super) const IN_MEMORY: &str = "encoding into memory does not fail";

/// The pages of one column of a row group.
pub(super) struct Chunk {
    pub bytes: Vec<u8>,
    pub uncompressed: usize,
    /// The length of the dictionary page, which comes first; 0 if there is none.
    pub dictionary_bytes: usize,
    pub encoding: Encoding,
    pub nulls: usize,
    /// The least and the greatest value.
    pub bounds: Option<(Vec<u8>, Vec<u8>)>,
}

pub(super) fn chunk(column: &Column) -> Chunk {
    let nulls = column.valid.iter().flatten().filter(|&&valid| !valid).count();
    let valid = column.valid.as_deref().filter(|_| nulls > 0);
    let chunk = Chunk {
        bytes: Vec::new(),
        uncompressed: 0,
        dictionary_bytes: 0,
        encoding: Encoding::PLAIN,
        nulls,
        bounds: None,
    };
    let mut pages = Pages { chunk, valid, rows: column.len(), body: Vec::new() };
    match &column.data {
        Data::Int(cells) => pages.integers(&present(cells, valid)),
        Data::Float(cells) => {
            let cells = present(cells, valid);
            pages.data(0..pages.rows, |body| {
                body.extend(cells.iter().flat_map(|x| x.to_le_bytes()))
            });
        }
        Data::Text(cells) => pages.texts(cells),
    }
    pages.chunk
}

struct Pages<'a> {
    chunk: Chunk,
    valid: Option<&'a [bool]>,
    rows: usize,
    /// The page being made.
    body: Vec<u8>,
}

impl Pages<'_> {
    fn integers(&mut self, cells: &[i64]) {
        let Some(&first) = cells.first() else { return self.data(0..self.rows, |_| {}) };
        let (least, most) = cells.iter().fold((first, first), |(a, b), &x| (a.min(x), b.max(x)));
        self.chunk.bounds = Some((least.to_le_bytes().into(), most.to_le_bytes().into()));
        if most.abs_diff(least) >= DICTIONARY_ENTRIES as u64 {
            return self.many_integers(cells);
        }
        let place = |cell: i64| cell.wrapping_sub(least) as usize;
        let mut index = vec![0u16; place(most) + 1];
        cells.iter().for_each(|&cell| index[place(cell)] = 1);
        let mut entries = Vec::new();
        for (value, slot) in (least..=most).zip(&mut index).filter(|(_, slot)| **slot == 1) {
            *slot = entries.len() as u16;
            entries.push(value);
        }
        if entries.len() > cells.len() / 2 {
            return self.many_integers(cells);
        }
        self.body.extend(entries.iter().flat_map(|entry| entry.to_le_bytes()));
        self.dictionary(entries.len(), cells.iter().map(|&cell| index[place(cell)]));
    }

    /// Integers that get no dictionary.
    fn many_integers(&mut self, cells: &[i64]) {
        let Some(differences) = differences(cells) else {
            let bytes = cells.iter().flat_map(|cell| cell.to_le_bytes());
            return self.data(0..self.rows, |body| body.extend(bytes));
        };
        self.chunk.encoding = Encoding::DELTA_BINARY_PACKED;
        self.data(0..self.rows, |body| body.extend(differences));
    }

    fn texts(&mut self, cells: &Texts) {
        let valid = self.valid;
        let texts = |rows: Range<usize>| {
            let rows = rows.filter(move |&row| valid.is_none_or(|valid| valid[row]));
            rows.map(|row| &cells.bytes.as_bytes()[cells.span(row..row + 1)])
        };
        if let Some((entries, indices)) = text_dictionary(texts(0..self.rows)) {
            self.chunk.bounds = text_bounds(entries.iter().copied());
            plain_texts(entries.iter().copied(), &mut self.body);
            return self.dictionary(entries.len(), indices.into_iter());
        }
        self.chunk.bounds = text_bounds(texts(0..self.rows));
        let mut start = 0;
        while start < self.rows {
            let is_full = |end| cells.span(start..end).len() >= PAGE_BYTES;
            let end = first_where(start + 1..self.rows, is_full);
            self.data(start..end, |body| plain_texts(texts(start..end), body));
            start = end;
        }
    }

    /// Writes the body as a dictionary of `entries`, then a page of `indices` into it.
    fn dictionary(&mut self, entries: usize, indices: impl ExactSizeIterator<Item = u16>) {
        let header = DictionaryPageHeader::new(entries as i32, Encoding::PLAIN, None);
        self.end_page(None, Some(header));
        self.chunk.dictionary_bytes = self.chunk.bytes.len();
        self.chunk.encoding = Encoding::RLE_DICTIONARY;
        self.data(0..self.rows, |body| {
            let bits = if entries <= 256 { 8 } else { 16 };
            body.push(bits);
            match entries {
                1 => u32::run_length_encode(body, indices.len(), 0, bits.into()),
                _ => u32::bitpacked_encode(body, indices.map(u32::from), bits.into()),
            }
            .expect(IN_MEMORY);
        });
    }

    /// Writes a page: which of `rows` are null, then the others' `values`.
    fn data(&mut self, rows: Range<usize>, values: impl FnOnce(&mut Vec<u8>)) {
        let mut levels = Vec::new();
        match self.valid {
            None => bool::run_length_encode(&mut levels, rows.len(), true, 1),
            Some(valid) => hybrid_rle::encode(&mut levels, valid[rows.clone()].iter().copied(), 1),
        }
        .expect(IN_MEMORY);
        self.body.extend((levels.len() as u32).to_le_bytes());
        self.body.extend(levels);
        values(&mut self.body);
        let (rows, encoding) = (rows.len() as i32, self.chunk.encoding);
        let header = DataPageHeader::new(rows, encoding, Encoding::RLE, Encoding::RLE, None);
        self.end_page(Some(header), None);
    }

    fn end_page(&mut self, data: Option<DataPageHeader>, dictionary: Option<DictionaryPageHeader>) {
        let level = ZstdLevel::try_new(ZSTD_LEVEL).ok();
        let mut packed = Vec::new();
        compress(CompressionOptions::Zstd(level), &self.body, &mut packed).expect(IN_MEMORY);
        let header = PageHeader {
            type_: if data.is_some() { PageType::DATA_PAGE } else { PageType::DICTIONARY_PAGE },
            uncompressed_page_size: self.body.len() as i32,
            compressed_page_size: packed.len() as i32,
            crc: Some(crc32fast::hash(&packed).cast_signed()),
            data_page_header: data,
            index_page_header: None,
            dictionary_page_header: dictionary,
            data_page_header_v2: None,
        };
        let start = self.chunk.bytes.len();
        let mut protocol = TCompactOutputProtocol::new(&mut self.chunk.bytes);
        header.write_to_out_protocol(&mut protocol).expect(IN_MEMORY);
        self.chunk.uncompressed += self.chunk.bytes.len() - start + self.body.len();
        self.chunk.bytes.extend(packed);
        self.body.clear();
    }
}

/// Parquet's `DELTA_BINARY_PACKED` form of the cells, unless it is too wide.
fn differences(cells: &[i64]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    // The block's length, its one miniblock, the number of values and the first of them.
    [DELTA_BLOCK, 1, cells.len()].into_iter().for_each(|number| varint(number, &mut body));
    signed_varint(cells[0], &mut body);
    for (block, before) in cells[1..].chunks(DELTA_BLOCK).zip(cells.chunks(DELTA_BLOCK)) {
        let deltas = || block.iter().zip(before).map(|(cell, last)| cell.wrapping_sub(*last));
        let least = deltas().min().unwrap_or(0);
        let mut excess = [0; DELTA_BLOCK];
        excess.iter_mut().zip(deltas()).for_each(|(to, delta)| *to = delta.abs_diff(least));
        let bits = 64 - excess.iter().fold(0, |all, one| all | one).leading_zeros() as usize;
        if bits > WIDEST_DELTA {
            return None;
        }
        signed_varint(least, &mut body);
        body.push(bits as u8);
        if bits > 0 {
            let start = body.len();
            body.resize(start + DELTA_BLOCK / 8 * bits, 0);
            bitpacked::encode(&excess, bits, &mut body[start..]);
        }
    }
    Some(body)
}

/// The cells that are not null.
fn present<'a, T: Copy>(cells: &'a [T], valid: Option<&[bool]>) -> Cow<'a, [T]> {
    match valid {
        None => Cow::Borrowed(cells),
        Some(valid) => cells.iter().zip(valid).filter(|pair| *pair.1).map(|pair| *pair.0).collect(),
    }
}

/// The distinct texts and each row's index among them, unless there are none or too many.
fn text_dictionary<'a>(texts: impl Iterator<Item = &'a [u8]>) -> Option<(Vec<&'a [u8]>, Vec<u16>)> {
    let (mut entries, mut indices) = (Vec::new(), Vec::new());
    let mut places = HashMap::new();
    let mut index = 0;
    for text in texts {
        if entries.get(index) != Some(&text) {
            index = *places.entry(text).or_insert(entries.len());
            if index == entries.len() {
                if index >= DICTIONARY_ENTRIES.min(FREE_ENTRIES + indices.len() / 4) {
                    return None;
                }
                entries.push(text);
            }
        }
        indices.push(index as u16);
    }
    (!entries.is_empty()).then_some((entries, indices))
}

fn text_bounds<'a>(mut texts: impl Iterator<Item = &'a [u8]>) -> Option<(Vec<u8>, Vec<u8>)> {
    let first = texts.next()?;
    let (least, most) = texts.fold((first, first), |(a, b), text| (a.min(text), b.max(text)));
    (least.len().max(most.len()) <= BOUND_BYTES).then(|| (least.to_vec(), most.to_vec()))
}

fn plain_texts<'a>(texts: impl Iterator<Item = &'a [u8]>, body: &mut Vec<u8>) {
    for text in texts {
        body.extend_from_slice(&(text.len() as u32).to_le_bytes());
        body.extend_from_slice(text);
    }
}

pub(super) fn varint(number: usize, body: &mut Vec<u8>) {
    let mut bytes = [0; 10];
    let length = uleb128::encode(number as u64, &mut bytes);
    body.extend_from_slice(&bytes[..length]);
}

fn signed_varint(number: i64, body: &mut Vec<u8>) {
    let (bytes, length) = zigzag_leb128::encode(number);
    body.extend_from_slice(&bytes[..length]);
}

/// The first number in `range` that passes a test which stays passed, or else the range's end.
pub(super) fn first_where(mut range: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    while range.start < range.end {
        let middle = range.start.midpoint(range.end);
        range = if test(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.end
}
