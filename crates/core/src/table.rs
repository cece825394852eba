//! Tables in flight: batches of columns, and the two ends that they travel between.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::suggestion;
use crate::{Error, Result};

/// What a column holds. Grundy writes integers and text; users' files may add floats. A later
/// kind can stand for the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Int,
    Float,
    Text,
}

/// A column's name and kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

impl Field {
    pub fn int(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: Kind::Int }
    }

    pub fn text(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: Kind::Text }
    }
}

/// Such as "heap, grundy", for a message.
pub fn names_of(fields: &[Field]) -> String {
    fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The place of the column `name`, or an error that lists the columns.
pub fn find_field(fields: &[Field], name: &str) -> Result<usize> {
    let names = || fields.iter().map(|field| field.name.as_str());
    let loosely = || names().position(|n| n.eq_ignore_ascii_case(name.trim()));
    names().position(|n| n == name).or_else(loosely).ok_or_else(|| {
        let (all, hint) = (names_of(fields), suggestion(name, names()));
        Error::input(format!("there is no column '{name}' (the columns are {all}){hint}"))
    })
}

/// Strings, end to end in one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    pub bytes: String,
    /// Where each string ends in `bytes`.
    pub ends: Vec<usize>,
}

impl Texts {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.bytes.push_str(text);
        self.ends.push(self.bytes.len());
    }

    #[inline]
    pub fn at(&self, row: usize) -> &str {
        &self.bytes[self.span(row..row + 1)]
    }

    /// Where the strings of `rows` lie in `bytes`.
    #[inline]
    pub fn span(&self, rows: Range<usize>) -> Range<usize> {
        let start_of = |row: usize| row.checked_sub(1).map_or(0, |before| self.ends[before]);
        start_of(rows.start)..start_of(rows.end)
    }
}

/// A column's cells; a null's place holds 0 or the empty string.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Int(Vec<i64>),
    Float(Vec<f64>),
    Text(Texts),
}

/// One cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// No value, such as the period of an open game.
    Null,
    /// A whole number.
    Int(i64),
    /// A number from a user's own column.
    Float(f64),
    /// Text.
    Text(&'a str),
}

/// Some rows of one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub data: Data,
    /// For each row, whether it is not null; `None` if no row is.
    pub valid: Option<Vec<bool>>,
}

impl Column {
    pub fn new(kind: Kind) -> Self {
        let data = match kind {
            Kind::Int => Data::Int(Vec::new()),
            Kind::Float => Data::Float(Vec::new()),
            Kind::Text => Data::Text(Texts::default()),
        };
        Self { data, valid: None }
    }

    /// A column of nulls, and of cells of this kind.
    pub fn of<'a>(kind: Kind, cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        let mut column = Self::new(kind);
        cells.into_iter().for_each(|cell| column.push(cell));
        column
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.cell(row))
    }

    pub fn kind(&self) -> Kind {
        match self.data {
            Data::Int(_) => Kind::Int,
            Data::Float(_) => Kind::Float,
            Data::Text(_) => Kind::Text,
        }
    }

    pub fn len(&self) -> usize {
        match &self.data {
            Data::Int(cells) => cells.len(),
            Data::Float(cells) => cells.len(),
            Data::Text(cells) => cells.ends.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        if self.valid.as_ref().is_some_and(|valid| !valid[row]) {
            return Cell::Null;
        }
        match &self.data {
            Data::Int(cells) => Cell::Int(cells[row]),
            Data::Float(cells) => Cell::Float(cells[row]),
            Data::Text(cells) => Cell::Text(cells.at(row)),
        }
    }

    /// Appends a null, or a cell of the column's own kind.
    #[inline]
    pub fn push(&mut self, cell: Cell<'_>) {
        let present = !matches!(cell, Cell::Null);
        if !present && self.valid.is_none() {
            self.valid = Some(vec![true; self.len()]);
        }
        if let Some(valid) = &mut self.valid {
            valid.push(present);
        }
        match (&mut self.data, cell) {
            (Data::Int(cells), Cell::Int(cell)) => cells.push(cell),
            (Data::Int(cells), Cell::Null) => cells.push(0),
            (Data::Float(cells), Cell::Float(cell)) => cells.push(cell),
            (Data::Float(cells), Cell::Null) => cells.push(0.0),
            (Data::Text(cells), Cell::Text(cell)) => cells.push(cell),
            (Data::Text(cells), Cell::Null) => cells.push(""),
            _ => unreachable!("a cell of another kind than its column"),
        }
    }

    /// Appends `rows` of a column of the same kind.
    pub fn append(&mut self, from: &Self, rows: Range<usize>) {
        let before = self.len();
        let given = from.valid.as_ref().map(|valid| &valid[rows.clone()]);
        match (given.filter(|given| given.contains(&false)), &mut self.valid) {
            (Some(given), valid) => valid.get_or_insert_with(|| vec![true; before]).extend(given),
            (None, Some(valid)) => valid.resize(before + rows.len(), true),
            (None, None) => {}
        }
        match (&mut self.data, &from.data) {
            (Data::Int(cells), Data::Int(from)) => cells.extend_from_slice(&from[rows]),
            (Data::Float(cells), Data::Float(from)) => cells.extend_from_slice(&from[rows]),
            (Data::Text(cells), Data::Text(from)) => {
                let span = from.span(rows.clone());
                let shift = cells.bytes.len().wrapping_sub(span.start);
                cells.ends.extend(from.ends[rows].iter().map(|end| end.wrapping_add(shift)));
                cells.bytes.push_str(&from.bytes[span]);
            }
            _ => unreachable!("a column of another kind"),
        }
    }
}

impl From<Vec<i64>> for Column {
    fn from(cells: Vec<i64>) -> Self {
        Self { data: Data::Int(cells), valid: None }
    }
}

impl From<Texts> for Column {
    fn from(cells: Texts) -> Self {
        Self { data: Data::Text(cells), valid: None }
    }
}

/// Some rows of a table, as columns of one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    pub columns: Vec<Column>,
}

impl Batch {
    /// A batch with no rows.
    pub fn new(fields: &[Field]) -> Self {
        Self { columns: fields.iter().map(|field| Column::new(field.kind)).collect() }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    /// Roughly the memory that the rows take.
    pub fn bytes(&self) -> usize {
        self.bytes_of(0..self.rows())
    }

    /// The same for some of them.
    pub fn bytes_of(&self, rows: Range<usize>) -> usize {
        let text = |column: &Column| match &column.data {
            Data::Text(texts) => texts.span(rows.clone()).len(),
            _ => 0,
        };
        self.columns.iter().map(|column| 8 * rows.len() + text(column)).sum()
    }

    /// Only these `rows`.
    pub fn picked(&self, rows: &[usize]) -> Self {
        let mut kept =
            Self { columns: self.columns.iter().map(|own| Column::new(own.kind())).collect() };
        for run in rows.chunk_by(|row, next| row + 1 == *next) {
            kept.append(self, run[0]..run[0] + run.len());
        }
        kept
    }

    /// Appends `rows` of a batch with the same fields.
    pub fn append(&mut self, other: &Batch, rows: Range<usize>) {
        for (column, from) in self.columns.iter_mut().zip(&other.columns) {
            column.append(from, rows.clone());
        }
    }
}

/// What a table says of itself. Parquet keeps it as JSON, under the key `grundy`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// For a table in print.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    /// The rows and columns, from 0, of the cells that it sets in bold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bold: Option<Vec<(usize, usize)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format_version: Option<u64>,
    /// That of the program which wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The `command` that reproduces the table, and that command's arguments.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub request: Value,
    /// What that command found, and the number of `rows`.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub summary: Value,
    /// In a part of a family's table, a checksum of the whole family.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// The game's name in words, for titles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given_name: Option<String>,
    /// The names that the request does not give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub naming: Option<Naming>,
    /// Any keys of a later release.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// What people call a table's columns and games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Naming {
    /// The columns of a position, each with the rule's own name for it.
    pub coordinates: Vec<(String, String)>,
    /// The rule of all its games, with the columns that are its variables.
    pub template: Option<String>,
    pub variables: Vec<String>,
    /// Rules, each with its name in words.
    pub names: BTreeMap<String, String>,
}

impl Naming {
    /// Those of `fields` that the rule calls otherwise, each with its own name; none if another column
    /// has one of those names. A rule's name may be the stored name of another coordinate, and then it
    /// is the rule's meaning that holds.
    pub fn renamed(&self, fields: &[Field]) -> Vec<(String, String)> {
        let is_coordinate = |at: usize| self.coordinates.iter().any(|own| own.0 == fields[at].name);
        let is_free =
            |(_, own): &(String, String)| find_field(fields, own).map_or(true, is_coordinate);
        let is_renamed = |(stored, own): &&(String, String)| {
            stored != own && fields.iter().any(|field| field.name == *stored)
        };
        let are_free = self.coordinates.iter().all(is_free);
        self.coordinates.iter().filter(|names| are_free && is_renamed(names)).cloned().collect()
    }
}

/// The stored name of a column, which may be given by its own name in `coordinates`.
pub fn stored_name<'a>(coordinates: &'a [(String, String)], name: &'a str) -> &'a str {
    coordinates.iter().find(|(_, own)| own == name.trim()).map_or(name, |(stored, _)| stored)
}

/// The reverse of [`stored_name`].
pub fn own_name<'a>(coordinates: &'a [(String, String)], name: &'a str) -> &'a str {
    coordinates.iter().find(|(stored, _)| stored == name).map_or(name, |(_, own)| own)
}

impl Metadata {
    /// How many rows the table had when it was written.
    pub fn rows(&self) -> Option<u64> {
        self.summary["rows"].as_u64()
    }

    pub fn with_rows(mut self, rows: u64) -> Self {
        if self.summary.is_object() || self.summary.is_null() {
            self.summary["rows"] = rows.into();
        }
        self
    }

    /// The JSON that is stored; null if there is nothing to say.
    pub fn json(&self) -> Value {
        if *self == Self::default() { Value::Null } else { serde_json::json!(self) }
    }
}

/// Takes a job's batches, in order.
pub type Sink<'a> = dyn FnMut(Batch) -> Result<()> + Send + 'a;

/// Rows that are made as they are asked for, a few batches at a time. An error ends them.
pub type Batches<'a> = Box<dyn Iterator<Item = Result<Vec<Batch>>> + Send + 'a>;

/// Gives `sink` each batch that has rows, while the next ones are being made.
pub fn drain(mut batches: Batches<'_>, sink: &mut Sink<'_>) -> Result<()> {
    let mut ready = batches.next();
    while let Some(made) = ready.transpose()? {
        let mut filled = made.into_iter().filter(|batch| batch.rows() > 0);
        let (taken, next) = rayon::join(|| filled.try_for_each(&mut *sink), || batches.next());
        taken?;
        ready = next;
    }
    Ok(())
}

/// A table that can be read, as often as needed, in bounded memory.
pub trait Source: Sync {
    fn fields(&self) -> &[Field];

    /// What the table says of itself, unless another program has dropped that.
    fn metadata(&self) -> Option<&Metadata> {
        None
    }

    /// Whether the table names its own columns. A b-file's are called `heap` and `grundy`, whatever
    /// they hold.
    fn has_header(&self) -> bool {
        true
    }

    /// Fails if a column's name cannot be copied, since its file had invalid bytes there.
    fn check_name(&self, _column: usize) -> Result<()> {
        Ok(())
    }

    /// Gives all rows in order, as batches of just `columns` (places in [`Source::fields`]).
    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()>;
}

/// A whole table in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub fields: Vec<Field>,
    pub rows: Batch,
    pub metadata: Option<Metadata>,
}

impl Source for Frame {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.metadata.as_ref()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let columns = columns.iter().map(|&i| self.rows.columns[i].clone());
        sink(Batch { columns: columns.collect() })
    }
}

/// A table whose rows are made as they are read.
pub struct Generated<'a> {
    pub fields: Vec<Field>,
    pub metadata: Option<Metadata>,
    pub scan: Box<Scan<'a>>,
}

/// As [`Source::scan`].
pub type Scan<'a> = dyn Fn(&[usize], &mut Sink<'_>) -> Result<()> + Sync + 'a;

impl Source for Generated<'_> {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.metadata.as_ref()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        (self.scan)(columns, sink)
    }
}
