//! Reads an array of row objects, or one object a line, a row at a time.

use std::fmt;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use grundy_core::table::{Batch, Cell, Field, Kind, Sink, Source};
use grundy_core::{Control, Error, Result};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::lines::{TextFile, decoded, intact};
use super::pass_on_if_full;
use crate::names::{game_column, is_game_column};
use crate::{code_of_float, whole};

/// More keys than this are data, not the names of columns.
const COLUMNS: usize = 10_000;

type Row = Map<String, Value>;

pub(crate) struct Json {
    path: PathBuf,
    fields: Vec<Field>,
    /// The name of the column of games.
    game: Option<String>,
}

impl Json {
    pub(crate) fn open(path: &Path, control: &Control) -> Result<Self> {
        let (mut names, mut is_empty) = (Vec::new(), true);
        // For each key, whether some value was nested, and the kind that holds all the others.
        let mut seen = std::collections::HashMap::new();
        rows(path, &mut |row| {
            control.check()?;
            is_empty = false;
            for (name, value) in row {
                let kind = match &value {
                    _ if value.is_string() || is_game_column(&name) => Kind::Text,
                    Value::Number(_) if integer(&value).is_none() => Kind::Float,
                    _ => Kind::Int,
                };
                let nested = value.is_array() || value.is_object();
                let widest = seen.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    (nested, kind)
                });
                *widest = (nested, kind).max(*widest);
            }
            match names.len() {
                0..=COLUMNS => Ok(()),
                _ => Err(Error::limit(format!("{} has over {COLUMNS} columns", path.display()))),
            }
        })?;
        let game = game_column(&names).map(|at| names[at].clone());
        let is_empty = is_empty && TextFile::open(path)?.head()?.content().next().is_some();
        let field = |name: String| match seen[&name] {
            (false, Kind::Float) if game.as_ref() == Some(&name) => Some(Field::text(&name)),
            (false, kind) => Some(Field { name, kind }),
            (true, _) => None,
        };
        let mut fields: Vec<Field> = names.into_iter().filter_map(field).collect();
        // An array with no rows names no columns, so it has those of a bare sequence.
        fields.extend(["heap", "grundy"].map(Field::int).into_iter().filter(|_| is_empty));
        if fields.is_empty() {
            return Err(Error::input(format!("{} has no rows of numbers or text", path.display())));
        }
        Ok(Self { path: path.to_owned(), fields, game })
    }
}

impl Source for Json {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn check_name(&self, column: usize) -> Result<()> {
        checked(&self.path, &self.fields[column].name).map(drop)
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let mut batch = Batch::new(&fields);
        rows(&self.path, &mut |row| {
            for (column, field) in batch.columns.iter_mut().zip(&fields) {
                let value = row.get(&field.name).unwrap_or(&Value::Null);
                let float = || value.as_f64().or(integer(value).map(|number| number as f64));
                match (field.kind, value) {
                    (_, Value::Null) => column.push(Cell::Null),
                    (Kind::Int, _) => column.push(integer(value).map_or(Cell::Null, Cell::Int)),
                    (Kind::Float, _) => column.push(float().map_or(Cell::Null, Cell::Float)),
                    (_, Value::String(text)) => column.push(Cell::Text(checked(&self.path, text)?)),
                    (_, Value::Number(_)) if self.game.as_ref() == Some(&field.name) => {
                        let code = code_of_float(float().unwrap_or(f64::NAN), f64::DIGITS);
                        column.push(Cell::Text(&code.map_err(|e| e.within(self.path.display()))?));
                    }
                    _ => column.push(Cell::Text(&value.to_string())),
                }
            }
            pass_on_if_full(&mut batch, sink)
        })?;
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}

/// `text`, or an error with its line if it had invalid bytes.
fn checked<'a>(path: &Path, text: &'a str) -> Result<&'a str> {
    let Err(fault) = intact(text) else { return Ok(text) };
    // Any other sign may be escaped in the file.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == char::REPLACEMENT_CHARACTER;
    let word = text.split(|c| !is_plain(c)).find(|word| intact(word).is_err()).unwrap_or(text);
    let mut lines = TextFile::open(path)?;
    while lines.advance()? && !lines.text.contains(word) {}
    Err(lines.fault(lines.number, fault))
}

fn integer(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_f64().and_then(whole)).or(value.as_bool().map(i64::from))
}

fn rows(path: &Path, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    let mut input = decoded(path)?;
    let start = input.fill_buf().map_err(|cause| Error::io("read", path, cause))?;
    let is_array = !start.trim_ascii_start().starts_with(b"{");
    let mut parser = serde_json::Deserializer::from_reader(input);
    let malformed = |cause: serde_json::Error| {
        let fault = if cause.is_eof() { "is truncated" } else { "is not a JSON table" };
        let is_value = cause.to_string().starts_with("expected value") && cause.column() > 1;
        let hint =
            if is_value { "; JSON has no NaN or Infinity, so write those as null" } else { "" };
        Error::input(format!("{} {fault}: {cause}{hint}", path.display()))
    };
    if !is_array {
        return parser.into_iter().try_for_each(|row| visit(row.map_err(malformed)?));
    }
    let mut stopped = None;
    let parsed = parser.deserialize_seq(RowVisitor { visit, stopped: &mut stopped });
    stopped.map_or_else(|| parsed.and_then(|()| parser.end()).map_err(malformed), Err)
}

struct RowVisitor<'a> {
    visit: &'a mut dyn FnMut(Row) -> Result<()>,
    /// The error of `visit`, which serde has no room for.
    stopped: &'a mut Option<Error>,
}

impl<'de> Visitor<'de> for RowVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of row objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while let Some(row) = rows.next_element()? {
            if let Err(error) = (self.visit)(row) {
                *self.stopped = Some(error);
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}
