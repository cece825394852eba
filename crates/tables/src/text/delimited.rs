//! Reads CSV, TSV and b-files: one pass learns what each column holds, and later ones give rows.

use std::path::{Path, PathBuf};

use grundy_core::table::{Batch, Cell, Field, Kind, Sink, Source};
use grundy_core::{Control, Error, Result};

use super::games::Codes;
use super::layout::{Layout, Splitter, is_integer_column};
use super::lines::Lines;
use super::number::{self, Decimal, Number};
use super::pass_on_if_full;
use crate::is_game_column;

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

pub(crate) struct Delimited {
    path: PathBuf,
    /// `None` for a b-file.
    layout: Option<Layout>,
    fields: Vec<Field>,
    /// For each field, its place in a row and its decimal mark, if that is known.
    columns: Vec<(usize, Option<Decimal>)>,
}

/// What the cells of one column have been.
#[derive(Clone, Default)]
struct Census {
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
        is_game_column(name) || (self.words > self.numbers && !is_integer_column(name))
    }
}

/// The mark that is not ruled out, if just one is.
fn remaining(ruled_out: [bool; 2]) -> Option<Decimal> {
    (ruled_out[0] != ruled_out[1]).then(|| MARKS[usize::from(ruled_out[0])])
}

impl Delimited {
    pub(crate) fn open(path: &Path, control: &Control) -> Result<Self> {
        let head = Lines::open(path)?.head()?;
        let refuse = |fault: &str| Error::input(format!("{} {fault}", path.display()));
        let first = head.first().ok_or_else(|| refuse("is empty"))?;
        let mut table =
            Self { path: path.to_owned(), layout: None, fields: vec![], columns: vec![] };
        if term(first).is_some() {
            table.fields = vec![Field::int("heap"), Field::int("grundy")];
            return Ok(table);
        }
        let layout =
            Layout::find(&head).ok_or_else(|| refuse("has no header to name its columns"))?;
        let mut censuses = vec![Census::default(); layout.names.len()];
        let mut lines = Lines::open(path)?;
        let mut splitter = Splitter::new(layout.delimiter);
        layout.enter(&mut lines)?;
        while layout.next_row(&mut lines, &mut splitter)?.is_some() {
            control.check()?;
            for (i, census) in censuses.iter_mut().enumerate().take(splitter.count) {
                census.count(splitter.cell(i));
            }
        }
        let named = || layout.names.iter().zip(&censuses).enumerate();
        let numeric = || named().filter(|(_, (name, census))| !census.is_text(name));
        let file_mark =
            remaining([0, 1].map(|i| numeric().any(|(_, (_, census))| census.fails[i])));
        for (place, (name, census)) in named().filter(|(_, (name, _))| !name.is_empty()) {
            if table.fields.iter().any(|field| field.name == *name) {
                return Err(refuse(&format!("has two columns named '{name}'")));
            }
            let mark = remaining(census.fails)
                .or(remaining(census.inexact).filter(|_| is_integer_column(name)))
                .or(file_mark)
                .or((layout.delimiter == b',').then_some(Decimal::Point));
            let inexact = census.inexact[usize::from(mark == Some(Decimal::Comma))];
            let kind = match (census.is_text(name), inexact && !is_integer_column(name)) {
                (true, _) => Kind::Text,
                (false, true) => Kind::Float,
                (false, false) => Kind::Int,
            };
            table.fields.push(Field { name: name.clone(), kind });
            table.columns.push((place, mark));
        }
        table.layout = Some(layout);
        Ok(table)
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
        if let Some(layout) = &self.layout {
            let mut splitter = Splitter::new(layout.delimiter);
            let mut codes = Codes::of_table(layout);
            layout.enter(&mut lines)?;
            while let Some(line) = layout.next_row(&mut lines, &mut splitter)? {
                let at_line = |fault| lines.fault(line, fault);
                for (column, &i) in batch.columns.iter_mut().zip(columns) {
                    let (field, (place, mark)) = (&self.fields[i], self.columns[i]);
                    match (splitter.cell(place), field.kind) {
                        ("", _) => column.push(Cell::Null),
                        (game, _) if is_game_column(&field.name) => {
                            column.push(Cell::Text(&codes.restore(game).map_err(at_line)?));
                        }
                        (text, Kind::Text) => column.push(Cell::Text(text)),
                        (cell, _) => column.push(numeric(cell, field, mark).map_err(at_line)?),
                    }
                }
                pass_on_if_full(&mut batch, &empty, sink)?;
            }
        } else {
            while lines.advance_to_content()? {
                let fault = "a line of a b-file holds two integers of at most 64 bits";
                let pair = term(&lines.text).ok_or_else(|| lines.fault(lines.number, fault))?;
                for (column, &i) in batch.columns.iter_mut().zip(columns) {
                    column.push(Cell::Int(pair[i]));
                }
                pass_on_if_full(&mut batch, &empty, sink)?;
            }
        }
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}

/// The index and the value on a line of a b-file.
pub(super) fn term(line: &str) -> Option<[i64; 2]> {
    let mut words = line.split('#').next()?.split_whitespace();
    let pair = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
    words.next().is_none().then_some(pair)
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
