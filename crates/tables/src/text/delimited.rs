//! Reads CSV, TSV and Markdown: one pass learns what each column holds, and later ones give rows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use grundy_core::table::{Batch, Cell, Field, Kind, Sink, Source};
use grundy_core::{Control, Error, Result};

use super::dialect::{Dialect, is_integer_column};
use super::games::Codes;
use super::lines::{Head, TextFile, fault, intact};
use super::number::{self, Decimal, Numeral};
use super::pass_on_if_full;
use super::sheet::Sheet;
use super::split::{Delimiter, Splitter};
use crate::names::{corner, game_column};

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

pub(crate) struct Delimited {
    path: PathBuf,
    rows: RowsIn,
    fields: Vec<Field>,
    /// For each field, its place in a row and its decimal mark, if that is known.
    columns: Vec<(usize, Option<Decimal>)>,
}

/// Where the cells come from.
pub(crate) enum RowsIn {
    Streamed(Dialect),
    Held(Sheet),
}

impl RowsIn {
    /// The header's cells, and the place of the column of games.
    fn names(&self) -> (&[String], Option<usize>) {
        match self {
            Self::Streamed(dialect) => (&dialect.names, dialect.game),
            Self::Held(sheet) => (&sheet.names, game_column(&sheet.names)),
        }
    }

    /// Visits each row with the number of its line.
    fn each(&self, path: &Path, mut visit: impl FnMut(u64, &Splitter) -> Result<()>) -> Result<()> {
        match self {
            Self::Streamed(dialect) => {
                let (mut lines, mut row) =
                    (TextFile::open(path)?, Splitter::new(dialect.delimiter));
                dialect.enter(&mut lines)?;
                while let Some(line) = dialect.next_row(&mut lines, &mut row)? {
                    visit(line, &row)?;
                }
            }
            Self::Held(sheet) => {
                let mut row = Splitter::new(Delimiter::Markdown);
                for (line, cells) in &sheet.rows {
                    row.load(cells.iter().map(String::as_str));
                    visit(*line, &row)?;
                }
            }
        }
        Ok(())
    }
}

/// What the cells of one column have been.
#[derive(Clone, Default)]
struct Seen {
    is_game: bool,
    /// Whether the column is a matrix's, and whether a cell was a word that belongs among numbers:
    /// one with the `?` that marks it as unproved, or an infinite value.
    may_mark: bool,
    is_marked: bool,
    numbers: u64,
    words: u64,
    /// For each mark, whether a number could not be read with it, and whether one was inexact.
    fails: [bool; 2],
    inexact: [bool; 2],
}

impl Seen {
    fn count(&mut self, cell: &str) {
        if cell.parse::<i64>().is_ok() {
            self.numbers += 1;
        } else if !number::is_null(cell) {
            let readings = MARKS.map(|mark| number::parse(cell, mark));
            if readings == [None, None] {
                self.is_marked |=
                    (self.may_mark && cell.ends_with('?')) || cell.starts_with("inf(");
                self.words += 1;
                return;
            }
            self.numbers += 1;
            for (i, reading) in readings.into_iter().enumerate() {
                self.fails[i] |= reading.is_none();
                self.inexact[i] |= matches!(reading, Some(Numeral::Inexact(_)));
            }
        }
    }

    fn is_text(&self, name: &str) -> bool {
        self.is_game || ((self.is_marked || self.words > self.numbers) && !is_integer_column(name))
    }
}

/// The mark that is not ruled out, if just one is.
fn remaining(ruled_out: [bool; 2]) -> Option<Decimal> {
    (ruled_out[0] != ruled_out[1]).then(|| MARKS[usize::from(ruled_out[0])])
}

impl Delimited {
    pub(crate) fn open(path: &Path, head: &Head, control: &Control) -> Result<Self> {
        let refuse = |fault: &str| Error::input(format!("{} {fault}", path.display()));
        let dialect = Dialect::find(head).ok_or_else(|| match head.content().next() {
            Some(_) => refuse(
                "has no header to name its columns; add one or, if it is a list of values, put \
                 them on one line or one on each",
            ),
            None => refuse("is empty"),
        })?;
        Self::new(path, RowsIn::Streamed(dialect), control)
    }

    pub(crate) fn new(path: &Path, rows: RowsIn, control: &Control) -> Result<Self> {
        let (names, game) = rows.names();
        let may_mark = names.iter().any(|name| corner(name).is_some());
        let census = |place| Seen { is_game: game == Some(place), may_mark, ..Seen::default() };
        let mut censuses: Vec<_> = (0..names.len()).map(census).collect();
        let (mut fields, mut columns) = (Vec::<Field>::new(), Vec::new());
        rows.each(path, |_, row| {
            for (i, census) in censuses.iter_mut().enumerate().take(row.count) {
                census.count(row.cell(i));
            }
            control.check()
        })?;
        let has_points = match &rows {
            RowsIn::Streamed(dialect) => dialect.delimiter == Delimiter::Sign(b','),
            RowsIn::Held(sheet) => sheet.has_points,
        };
        let named = || names.iter().zip(&censuses).enumerate();
        let numeric = || named().filter(|(_, (name, census))| !census.is_text(name));
        let file_mark =
            remaining([0, 1].map(|i| numeric().any(|(_, (_, census))| census.fails[i])));
        let mut taken = HashSet::new();
        for (place, (name, census)) in named().filter(|(_, (name, _))| !name.is_empty()) {
            if intact(name).is_ok() && !taken.insert(name) {
                let path = path.display();
                return Err(Error::input(format!("{path} has two columns named '{name}'")));
            }
            let mark = remaining(census.fails)
                .or(remaining(census.inexact).filter(|_| is_integer_column(name)))
                .or(file_mark)
                .or(has_points.then_some(Decimal::Point));
            let inexact = census.inexact[usize::from(mark == Some(Decimal::Comma))];
            let kind = match (census.is_text(name), inexact && !is_integer_column(name)) {
                (true, _) => Kind::Text,
                (false, true) => Kind::Float,
                (false, false) => Kind::Int,
            };
            fields.push(Field { name: name.clone(), kind });
            columns.push((place, mark));
        }
        Ok(Self { path: path.to_owned(), rows, fields, columns })
    }
}

impl Source for Delimited {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn has_header(&self) -> bool {
        !matches!(self.rows, RowsIn::Held(Sheet { header: None, .. }))
    }

    fn check_name(&self, column: usize) -> Result<()> {
        let line = match &self.rows {
            RowsIn::Streamed(dialect) => {
                dialect.header - u64::from(dialect.delimiter == Delimiter::Markdown)
            }
            RowsIn::Held(sheet) => sheet.header.unwrap_or(1),
        };
        intact(&self.fields[column].name).map(drop).map_err(|cause| fault(&self.path, line, cause))
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let mut batch = Batch::new(&fields);
        let games = self.rows.names().1;
        let mut codes = match &self.rows {
            RowsIn::Streamed(dialect) => Codes::of_table(dialect),
            RowsIn::Held(_) => Codes::default(),
        };
        self.rows.each(&self.path, |line, row| {
            let at_line = |cause| fault(&self.path, line, cause);
            for (column, &i) in batch.columns.iter_mut().zip(columns) {
                let (field, (place, mark)) = (&self.fields[i], self.columns[i]);
                match (row.cell(place), field.kind) {
                    ("", _) => column.push(Cell::Null),
                    (game, _) if games == Some(place) => {
                        column.push(Cell::Text(&codes.restore(game).map_err(at_line)?));
                    }
                    (text, Kind::Text) => column.push(Cell::Text(intact(text).map_err(at_line)?)),
                    (cell, _) => column.push(numeric(cell, field, mark).map_err(at_line)?),
                }
            }
            pass_on_if_full(&mut batch, sink)
        })?;
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}

fn numeric(cell: &str, field: &Field, mark: Option<Decimal>) -> Result<Cell<'static>, String> {
    let fault = |what: &str| Err(format!("'{cell}' in the column '{}' {what}", field.name));
    let number = match mark {
        Some(mark) => number::parse(cell, mark),
        None => match MARKS.map(|mark| number::parse(cell, mark)) {
            [point, comma] if point == comma => point,
            _ => {
                return fault(
                    "is ambiguous, since the file does not show which sign is its decimal mark; \
                     save it without thousands separators, and with commas between cells",
                );
            }
        },
    };
    match (number, field.kind) {
        (Some(Numeral::Whole(number)), Kind::Int) => Ok(Cell::Int(number)),
        (Some(Numeral::Whole(number)), _) => Ok(Cell::Float(number as f64)),
        (Some(Numeral::Inexact(number)), Kind::Float) => Ok(Cell::Float(number)),
        (Some(_), _) if cell.contains(['e', 'E']) => {
            fault("may have been rounded by a spreadsheet; save it with all its digits")
        }
        (Some(_), _) => fault("is not a whole number of at most 64 bits"),
        (None, _) if number::is_null(cell) => Ok(Cell::Null),
        (None, _) => intact(cell).and(fault("is not a number")),
    }
}
