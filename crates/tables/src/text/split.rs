//! Splits the rows of a table in text into cells.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use super::escape::{from_markdown, is_formula};

/// What stands between cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    /// As in CSV, where a cell that holds the sign is in quotation marks.
    Sign(u8),
    /// As in columns that are aligned by eye.
    Spaces,
    /// Bars, with Markdown's escapes.
    Markdown,
}

pub(super) struct Splitter {
    delimiter: Delimiter,
    /// It takes a while to build, so that waits for its first line.
    reader: Option<csv_core::Reader>,
    /// A delimiter, a space and a quotation mark, as people type them.
    loose_quote: String,
    bytes: Vec<u8>,
    /// Bytes in the current row.
    pub used: usize,
    ends: Vec<usize>,
    /// Cells in the current row.
    pub count: usize,
}

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Self {
        let sign = if let Delimiter::Sign(sign) = delimiter { sign } else { b',' };
        let loose_quote = format!("{} \"", char::from(sign));
        let (bytes, ends) = (vec![0; 256], vec![0; 16]);
        Self { delimiter, reader: None, loose_quote, bytes, used: 0, ends, count: 0 }
    }

    pub fn start(&mut self) {
        (self.used, self.count) = (0, 0);
    }

    /// Takes a line, and tells whether it ends the row.
    pub fn feed(&mut self, line: &str) -> bool {
        match self.delimiter {
            Delimiter::Sign(sign) => return self.feed_quoted(line, sign),
            Delimiter::Spaces => {
                let cells = line.split_whitespace().take_while(|cell| *cell != "#");
                cells.for_each(|cell| self.push(cell));
            }
            Delimiter::Markdown => from_markdown(line).iter().for_each(|cell| self.push(cell)),
        }
        true
    }

    /// Splits an aligned row at its wider gaps only, if that is what gives it `width` cells.
    pub fn fit(&mut self, line: &str, width: usize) {
        let cells = || line.split("  ").filter(|cell| !cell.trim().is_empty());
        if self.delimiter == Delimiter::Spaces && self.count != width && cells().count() == width {
            self.load(cells());
        }
    }

    /// Takes a row that is split already.
    pub fn load<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        self.start();
        cells.for_each(|cell| self.push(cell));
    }

    fn push(&mut self, cell: &str) {
        self.bytes.truncate(self.used);
        self.bytes.extend(cell.bytes());
        self.ends.truncate(self.count);
        self.ends.push(self.bytes.len());
        (self.used, self.count) = (self.bytes.len(), self.ends.len());
    }

    fn feed_quoted(&mut self, line: &str, sign: u8) -> bool {
        let reader = self.reader.get_or_insert_with(|| {
            ReaderBuilder::new().delimiter(sign).terminator(Terminator::Any(b'\n')).build()
        });
        let mut line =
            Cow::Borrowed(if self.used == 0 { line.trim_start_matches(' ') } else { line });
        if line.contains(" \"") && !line.contains("\"\"") {
            line = line.replace(&self.loose_quote, &self.loose_quote.replace(' ', "")).into();
        }
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                let (bytes, ends) = (&mut self.bytes[self.used..], &mut self.ends[self.count..]);
                let (state, read, written, ended) = reader.read_record(input, bytes, ends);
                input = &input[read..];
                self.used += written;
                self.count += ended;
                match state {
                    ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                    ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                    ReadRecordResult::Record => return true,
                    ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                }
            }
        }
        false
    }

    /// The cells of one line, up to the last that is not empty.
    pub fn alone(&mut self, line: &str) -> Vec<String> {
        self.fitted(line, 0)
    }

    /// The same for a row that should have `width` cells.
    pub fn fitted(&mut self, line: &str, width: usize) -> Vec<String> {
        self.start();
        self.feed(line);
        self.fit(line, width);
        self.reader.iter_mut().for_each(csv_core::Reader::reset);
        let is_cell = |&i: &usize| self.delimiter == Delimiter::Spaces || !self.cell(i).is_empty();
        let width = (0..self.count).rfind(is_cell).map_or(0, |last| last + 1);
        (0..width).map(|i| self.cell(i).to_owned()).collect()
    }

    /// A cell without the padding and marks that keep it text in a spreadsheet; empty if the row
    /// is shorter.
    pub fn cell(&self, column: usize) -> &str {
        if column >= self.count {
            return "";
        }
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        let cell = str::from_utf8(&self.bytes[start..self.ends[column]]);
        let cell = cell.expect("text split at ASCII delimiters").trim();
        match cell.as_bytes() {
            b"-" if self.delimiter == Delimiter::Spaces => "",
            [b'=', b'"', .., b'"'] => &cell[2..cell.len() - 1],
            [b'\'', b'0'..=b'9' | b'.', ..] => &cell[1..],
            [b'\'', ..] if is_formula(cell) => &cell[1..],
            _ => cell,
        }
    }
}
