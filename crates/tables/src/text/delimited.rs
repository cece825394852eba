//! Reads CSV, TSV and Markdown: one pass learns what each column holds, and later ones give rows.

use std::path::{Path, PathBuf};

use grundy_core::table::{Batch, Cell, Field, Kind, Sink, Source};
use grundy_core::{Control, Error, Result};

use super::games::Codes;
use super::layout::{Layout, is_integer_column};
use super::lines::{Head, Lines};
use super::number::{self, Decimal, Number};
use super::pass_on_if_full;
use super::split::{Delimiter, Splitter};

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

pub(crate) struct Delimited {
    path: PathBuf,
    layout: Layout,
    fields: Vec<Field>,
    /// For each field, its place in a row and its decimal mark, if that is known.
    columns: Vec<(usize, Option<Decimal>)>,
}

/// What the cells of one column have been.
#[derive(Clone, Default)]
struct Census {
    is_game: bool,
    numbers: u64,
    words: u64,
    /// For each mark, whether a number could not be read with it, and whether one was inexact.
    fails: [bool; 2],
    inexact: [bool; 2],
}

impl Census {
    fn count(&mut self, cell: &str) {
        if cell.parse::<i64>().is_ok() {
            self.numbers += 1;
        } else if !number::is_null(cell) {
            let readings = MARKS.map(|mark| number::parse(cell, mark));
            if readings == [None, None] {
                self.words += 1;
                return;
            }
            self.numbers += 1;
            for (i, reading) in readings.into_iter().enumerate() {
                self.fails[i] |= reading.is_none();
                self.inexact[i] |= matches!(reading, Some(Number::Inexact(_)));
            }
        }
    }

    fn is_text(&self, name: &str) -> bool {
        self.is_game || (self.words > self.numbers && !is_integer_column(name))
    }
}

/// The mark that is not ruled out, if just one is.
fn remaining(ruled_out: [bool; 2]) -> Option<Decimal> {
    (ruled_out[0] != ruled_out[1]).then(|| MARKS[usize::from(ruled_out[0])])
}

impl Delimited {
    pub(crate) fn open(path: &Path, head: &Head, control: &Control) -> Result<Self> {
        let refuse = |fault: &str| Error::input(format!("{} {fault}", path.display()));
        let layout = Layout::find(head).ok_or_else(|| match head.content().next() {
            Some(_) => refuse(
                "has no header to name its columns; add one or, if it is a list of values, put \
                 them on one line or one on each",
            ),
            None => refuse("is empty"),
        })?;
        let census = |place| Census { is_game: layout.game == Some(place), ..Census::default() };
        let mut censuses: Vec<_> = (0..layout.names.len()).map(census).collect();
        let (mut fields, mut columns) = (Vec::<Field>::new(), Vec::new());
        let mut lines = Lines::open(path)?;
        let mut splitter = Splitter::new(layout.delimiter);
        layout.enter(&mut lines)?;
        while layout.next_row(&mut lines, &mut splitter)?.is_some() {
            control.check()?;
            for (i, census) in censuses.iter_mut().enumerate().take(splitter.count) {
                census.count(splitter.cell(i));
            }
        }
        let has_points = matches!(layout.delimiter, Delimiter::Sign(b','));
        let named = || layout.names.iter().zip(&censuses).enumerate();
        let numeric = || named().filter(|(_, (name, census))| !census.is_text(name));
        let file_mark =
            remaining([0, 1].map(|i| numeric().any(|(_, (_, census))| census.fails[i])));
        for (place, (name, census)) in named().filter(|(_, (name, _))| !name.is_empty()) {
            if fields.iter().any(|field| field.name == *name) {
                return Err(refuse(&format!("has two columns named '{name}'")));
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
        Ok(Self { path: path.to_owned(), layout, fields, columns })
    }
}

impl Source for Delimited {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let empty = Batch::new(&fields);
        let mut batch = empty.clone();
        let mut lines = Lines::open(&self.path)?;
        let layout = &self.layout;
        let mut splitter = Splitter::new(layout.delimiter);
        let mut codes = Codes::of_table(layout);
        layout.enter(&mut lines)?;
        while let Some(line) = layout.next_row(&mut lines, &mut splitter)? {
            let at_line = |fault| lines.fault(line, fault);
            for (column, &i) in batch.columns.iter_mut().zip(columns) {
                let (field, (place, mark)) = (&self.fields[i], self.columns[i]);
                match (splitter.cell(place), field.kind) {
                    ("", _) => column.push(Cell::Null),
                    (game, _) if layout.game == Some(place) => {
                        column.push(Cell::Text(&codes.restore(game).map_err(at_line)?));
                    }
                    (text, Kind::Text) => column.push(Cell::Text(text)),
                    (cell, _) => column.push(numeric(cell, field, mark).map_err(at_line)?),
                }
            }
            pass_on_if_full(&mut batch, &empty, sink)?;
        }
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
        (Some(Number::Whole(number)), Kind::Int) => Ok(Cell::Int(number)),
        (Some(Number::Whole(number)), _) => Ok(Cell::Float(number as f64)),
        (Some(Number::Inexact(number)), Kind::Float) => Ok(Cell::Float(number)),
        (Some(_), _) if cell.contains(['e', 'E']) => {
            fault("may have been rounded by a spreadsheet; save it with all its digits")
        }
        (Some(_), _) => fault("is not a whole number of at most 64 bits"),
        (None, _) if number::is_null(cell) => Ok(Cell::Null),
        (None, _) => fault("is not a number"),
    }
}
