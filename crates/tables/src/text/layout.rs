//! Finds the delimiter and the header of a table that a person or a spreadsheet saved, and splits
//! its rows into cells.

use std::borrow::Cow;
use std::cmp::Reverse;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};
use grundy_core::Result;

use super::escape::is_formula;
use super::lines::{LINE_BYTES, Lines};
use super::number;
use crate::is_game_column;

/// In order of preference. A table of one column is split by a delimiter that it does not hold.
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The first cell of a row that a spreadsheet's user added below the table.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// Columns that Grundy writes, which hold integers.
const INTEGER_COLUMNS: [&str; 10] = [
    "heap",
    "grundy",
    "preperiod",
    "period",
    "saltus",
    "max_grundy",
    "outcome_preperiod",
    "outcome_period",
    "largest",
    "heaps",
];

pub(super) fn is_integer_column(name: &str) -> bool {
    INTEGER_COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[derive(Clone)]
pub(super) struct Layout {
    pub delimiter: u8,
    /// Lines with content before the first row: titles and the header.
    pub skipped: usize,
    /// The header's cells, some of which may be empty.
    pub names: Vec<String>,
}

impl Layout {
    /// The likeliest header among a file's first lines: the one with most of our own column
    /// names, then the one that the rows below fit best, then the widest.
    pub fn find(head: &[String]) -> Option<Self> {
        let declared = head.first().and_then(|line| declared_delimiter(line));
        let delimiters = declared.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]);
        let mut candidates = Vec::new();
        for delimiter in delimiters {
            let mut splitter = Splitter::new(delimiter);
            let rows: Vec<Vec<String>> = head.iter().map(|line| splitter.alone(line)).collect();
            for (at, names) in rows.iter().enumerate().skip(declared.iter().len()) {
                if names.is_empty() || names.iter().any(|name| number::is_number(name)) {
                    continue;
                }
                let is_ours = |name: &&String| is_game_column(name) || is_integer_column(name);
                let ours = names.iter().filter(is_ours).count();
                let below = &rows[at + 1..];
                let fits = |row: &&Vec<String>| row.len() <= names.len();
                let misfits = below.len() - below.iter().filter(fits).count();
                // A title is narrower than the rows; what follows a row of numbers is no header.
                let has_number = |row: &Vec<String>| row.iter().any(|cell| number::is_number(cell));
                let is_late = rows[..at].iter().filter(|row| has_number(row)).count() > 3;
                if ours > 0 || !is_late {
                    let filled = names.iter().filter(|name| !name.is_empty()).count();
                    let rank =
                        (Reverse(ours), 2 * misfits > below.len(), Reverse(filled), misfits, at);
                    candidates
                        .push((rank, Self { delimiter, skipped: at + 1, names: names.clone() }));
                }
            }
        }
        candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, layout)| layout)
    }

    /// Moves `lines` past the header.
    pub fn enter(&self, lines: &mut Lines) -> Result<()> {
        (0..self.skipped).try_for_each(|_| lines.advance_to_content().map(drop))
    }

    /// Reads the next row into `splitter`, and gives the number of its first line.
    pub fn next_row(&self, lines: &mut Lines, splitter: &mut Splitter) -> Result<Option<u64>> {
        while lines.advance_to_content()? {
            let line = lines.number;
            splitter.start();
            while !splitter.feed(&lines.text) {
                if splitter.used > LINE_BYTES || !lines.advance()? {
                    return Err(lines.fault(line, "a quotation mark is never closed"));
                }
            }
            let width = self.names.len();
            if (width..splitter.count).any(|i| !splitter.cell(i).is_empty()) {
                let (count, delimiter) = (splitter.count, char::from(self.delimiter));
                return Err(lines.fault(
                    line,
                    format!(
                        "the row has {count} cells, but the header has {width}; a cell that \
                         holds {delimiter:?} needs quotation marks, as in \"sub:1,3,4\""
                    ),
                ));
            }
            if splitter.count < width && lines.stops_here() && splitter.count > 1 {
                return Err(lines.fault(line, "the file ends within this row; it is truncated"));
            }
            // Tables that were joined end to end repeat their header.
            let is_header =
                self.names.iter().enumerate().all(|(i, name)| splitter.cell(i) == *name);
            let label = splitter.cell(0).trim_end_matches(':');
            if !is_header && !TOTALS.iter().any(|total| total.eq_ignore_ascii_case(label)) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

/// The delimiter that a first line such as `sep=;` declares to Excel.
pub(super) fn declared_delimiter(line: &str) -> Option<u8> {
    let (key, value) = line.trim_start_matches('"').split_once('=')?;
    value.bytes().next().filter(|byte| key.eq_ignore_ascii_case("sep") && byte.is_ascii())
}

/// Splits rows into cells.
pub(super) struct Splitter {
    reader: csv_core::Reader,
    /// A delimiter, a space and a quotation mark, as people type them.
    loose_quote: String,
    bytes: Vec<u8>,
    used: usize,
    ends: Vec<usize>,
    /// Cells in the current row.
    pub count: usize,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        let reader = builder.delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        let loose_quote = format!("{} \"", char::from(delimiter));
        Self { reader, loose_quote, bytes: vec![0; 256], used: 0, ends: vec![0; 16], count: 0 }
    }

    fn start(&mut self) {
        (self.used, self.count) = (0, 0);
    }

    /// Takes a line, and tells whether it ends the row.
    fn feed(&mut self, line: &str) -> bool {
        let mut line =
            Cow::Borrowed(if self.used == 0 { line.trim_start_matches(' ') } else { line });
        if line.contains(" \"") && !line.contains("\"\"") {
            line = line.replace(&self.loose_quote, &self.loose_quote.replace(' ', "")).into();
        }
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                let (bytes, ends) = (&mut self.bytes[self.used..], &mut self.ends[self.count..]);
                let (state, read, written, ended) = self.reader.read_record(input, bytes, ends);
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
        self.reader.reset();
        self.start();
        self.feed(line);
        let width = (0..self.count).rfind(|&i| !self.cell(i).is_empty()).map_or(0, |last| last + 1);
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
            [b'=', b'"', .., b'"'] => &cell[2..cell.len() - 1],
            [b'\'', b'0'..=b'9' | b'.', ..] => &cell[1..],
            [b'\'', ..] if is_formula(cell) => &cell[1..],
            _ => cell,
        }
    }
}
