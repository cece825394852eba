//! Writes tables as text, a line a row.

use std::fmt::Write;
use std::ops::Range;

use grundy_core::table::{Batch, Cell, Field, Kind, names_of};
use grundy_core::{Cause, Error, Result};
use rayon::prelude::*;

use super::escape;
use crate::writer::{Decoration, Output};

/// Rows that one task formats, and the tasks whose text is held at once.
const TASK_ROWS: usize = 1 << 12;
const TASKS_AT_ONCE: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Csv,
    Json,
    Markdown,
    BFile { index: Option<usize>, value: usize },
}

impl Style {
    pub(crate) fn bfile(fields: &[Field], index: Option<usize>, value: usize) -> Result<Self> {
        let mut chosen = index.into_iter().chain([value]).map(|column| &fields[column]);
        match chosen.find(|field| field.kind != Kind::Int) {
            None => Ok(Self::BFile { index, value }),
            Some(Field { name, .. }) => Err(Error::input(format!(
                "a b-file (.txt) holds integers, but the column '{name}' does not; use .csv"
            ))),
        }
    }

    /// The b-file of a table that has just one or two columns.
    pub(crate) fn natural_bfile(fields: &[Field]) -> Result<Self> {
        match fields.len() {
            1 => Self::bfile(fields, None, 0),
            2 => Self::bfile(fields, Some(0), 1),
            _ => Err(Error::input(format!(
                "a b-file (.txt) holds one sequence of integers, but this table has the columns \
                 {}; use .csv or .parquet",
                names_of(fields)
            ))),
        }
    }

    fn escape(self, text: &str, out: &mut String) {
        match self {
            Self::Csv => escape::csv(text, out),
            Self::Json => escape::json(text, out),
            Self::Markdown => escape::markdown(text, out),
            Self::BFile { .. } => {}
        }
    }
}

pub(crate) struct TextWriter {
    style: Style,
    fields: Vec<Field>,
    /// The columns' names, escaped.
    names: Vec<String>,
    pub decoration: Decoration,
    rows: usize,
    has_head: bool,
}

impl TextWriter {
    pub(crate) fn new(style: Style, fields: &[Field]) -> Self {
        let escaped = |field: &Field| {
            let mut name = String::new();
            style.escape(&field.name, &mut name);
            name
        };
        let names = fields.iter().map(escaped).collect();
        let (fields, decoration) = (fields.to_vec(), Decoration::default());
        Self { style, fields, names, decoration, rows: 0, has_head: false }
    }

    pub(crate) fn write(&mut self, batch: &Batch, output: &mut Output) -> Result<()> {
        let starts: Vec<usize> = (0..batch.rows()).step_by(TASK_ROWS).collect();
        let before = self.rows;
        self.rows += batch.rows();
        self.write_head(output)?;
        for starts in starts.chunks(TASKS_AT_ONCE) {
            let task =
                |&start| self.lines(batch, start..batch.rows().min(start + TASK_ROWS), before);
            let texts: Vec<Result<String>> = starts.par_iter().map(task).collect();
            for text in texts {
                output.put(text?.as_bytes())?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, output: &mut Output) -> Result<()> {
        self.write_head(output)?;
        output.put(match self.style {
            Style::Json if self.rows == 0 => b"]\n",
            Style::Json => b"\n]\n",
            _ => b"",
        })
    }

    /// Writes the head, unless that is done.
    fn write_head(&mut self, output: &mut Output) -> Result<()> {
        let done = std::mem::replace(&mut self.has_head, true);
        if done { Ok(()) } else { output.put(self.head().as_bytes()) }
    }

    fn head(&self) -> String {
        let aligned = |text: &str, number: &str| -> String {
            let kinds = self.fields.iter().map(|field| field.kind);
            kinds.map(|kind| if kind == Kind::Text { text } else { number }).collect()
        };
        match self.style {
            Style::Csv => self.names.join(",") + "\n",
            Style::Json => "[".to_owned(),
            Style::Markdown => {
                let mut caption = String::new();
                if let Some(text) = &self.decoration.caption {
                    escape::markdown(text, &mut caption);
                    caption.push_str("\n\n");
                }
                format!(
                    "{caption}| {} |\n|{}\n",
                    self.names.join(" | "),
                    aligned(" --- |", " ---: |")
                )
            }
            Style::BFile { .. } => String::new(),
        }
    }

    /// Formats `rows` of a batch that comes after `before` rows.
    fn lines(&self, batch: &Batch, rows: Range<usize>, before: usize) -> Result<String> {
        let (open, between, close) = match self.style {
            Style::Csv => ("", ",", "\n"),
            Style::Json => ("\n{", ",", "}"),
            Style::Markdown => ("| ", " | ", " |\n"),
            Style::BFile { index, value } => return self.terms(batch, rows, before, index, value),
        };
        let mut out = String::new();
        for row in rows {
            if self.style == Style::Json && before + row > 0 {
                out.push(',');
            }
            for (i, column) in batch.columns.iter().enumerate() {
                out.push_str(if i == 0 { open } else { between });
                if self.style == Style::Json {
                    out.extend([&self.names[i], ":"]);
                }
                let is_bold = self.style == Style::Markdown
                    && self.decoration.bold.contains(&(before + row, i));
                let stars = if is_bold { "**" } else { "" };
                out.push_str(stars);
                self.cell(column.cell(row), &mut out);
                out.push_str(stars);
            }
            out.push_str(close);
        }
        Ok(out)
    }

    fn cell(&self, cell: Cell<'_>, out: &mut String) {
        match (cell, self.style) {
            (Cell::Text(text), style) => style.escape(text, out),
            (Cell::Int(number), _) => out.push_str(itoa::Buffer::new().format(number)),
            (Cell::Float(number), _) if number.is_finite() => _ = write!(out, "{number:?}"),
            (_, Style::Json) => out.push_str("null"),
            _ => {}
        }
    }

    fn terms(
        &self,
        batch: &Batch,
        rows: Range<usize>,
        before: usize,
        index: Option<usize>,
        value: usize,
    ) -> Result<String> {
        let mut out = String::new();
        let mut digits = itoa::Buffer::new();
        for row in rows {
            let n = before + row + 1;
            let term = |column: usize| match batch.columns[column].cell(row) {
                Cell::Int(term) => Ok(term),
                _ => Err(Error::input(format!(
                    "a b-file (.txt) cannot have gaps, but '{}' is null in row {n}; use .csv",
                    self.fields[column].name
                ))
                .because(Cause::NullCell)),
            };
            out.extend([digits.format(index.map_or(Ok(n as i64), term)?), " "]);
            out.extend([digits.format(term(value)?), "\n"]);
        }
        Ok(out)
    }
}
