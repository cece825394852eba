//! Writes tables as text, a line a row.

use std::fmt::Write;
use std::ops::Range;

use grundy_core::table::{Batch, Cell, Field, Kind, names_of};
use grundy_core::text::grouped;
use grundy_core::unproved::{status_column, unproved};
use grundy_core::{Cause, Error, Result, argument, setting};
use rayon::prelude::*;

use super::escape;
use super::number::is_digits;
use crate::names::implied_cells;
use crate::outlet::{Matrix, Outlet, Print};

/// Rows that one task formats, and the tasks whose text is held at once.
const TASK_ROWS: usize = 1 << 12;
const TASKS_AT_ONCE: usize = 32;
/// The most digits of a term that the OEIS takes in a b-file.
const MOST_DIGITS: usize = 1_000;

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
        // A count that may pass 64 bits is stored as its digits.
        match chosen.find(|field| field.kind != Kind::Int && field.name != "count") {
            None => Ok(Self::BFile { index, value }),
            Some(Field { name, .. }) => Err(Error::input(format!(
                "a b-file (.txt) holds integers, but the column '{name}' does not: it has text, \
                 decimals or numbers past 64 bits; use .csv"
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
                 {}; choose one or two with {}, or use .csv or .parquet",
                names_of(fields),
                argument("columns")
            ))),
        }
    }

    fn escaped(self, text: &str) -> String {
        let mut out = String::new();
        self.escape(text, &mut out);
        out
    }

    fn escape(self, text: &str, out: &mut String) {
        match self {
            Self::Csv => escape::csv(text, out),
            Self::Json => _ = write!(out, "{}", serde_json::Value::from(text)),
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
    pub print: Print,
    rows: usize,
    has_head: bool,
    /// The index of a b-file's first term.
    offset: Option<i64>,
    /// In a transposed table, the line of each column so far.
    turned: Vec<String>,
}

impl TextWriter {
    pub(crate) fn new(style: Style, fields: &[Field]) -> Self {
        let names = fields.iter().map(|field| style.escaped(&field.name)).collect();
        let (count, fields, print) = (fields.len(), fields.to_vec(), Print::default());
        Self {
            style,
            fields,
            names,
            print,
            rows: 0,
            has_head: false,
            offset: None,
            turned: vec![String::new(); count],
        }
    }

    pub(crate) fn write(&mut self, batch: &Batch, output: &mut Outlet) -> Result<()> {
        let starts: Vec<usize> = (0..batch.rows()).step_by(TASK_ROWS).collect();
        let before = self.rows;
        self.rows += batch.rows();
        if self.print.caption.transposed {
            let mut turned = std::mem::take(&mut self.turned);
            for (i, line) in turned.iter_mut().enumerate() {
                for row in 0..batch.rows() {
                    line.push(' ');
                    self.printed(batch.columns[i].cell(row), before + row, i, line);
                    line.push_str(" |");
                }
            }
            self.turned = turned;
            return Ok(());
        }
        self.write_head(output)?;
        if let (Style::BFile { index: Some(index), .. }, 0, 1..) = (self.style, before, self.rows)
            && let Cell::Int(first) = batch.columns[index].cell(0)
        {
            self.offset = Some(first);
        }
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

    pub(crate) fn finish(mut self, output: &mut Outlet) -> Result<()> {
        self.write_head(output)?;
        if let (Style::Markdown, Some(note)) = (self.style, self.print.marks.note()) {
            return output.put(format!("\n? {note}\n").as_bytes());
        }
        output.put(match self.style {
            Style::Json if self.rows == 0 => b"]\n",
            Style::Json => b"\n]\n",
            _ => b"",
        })
    }

    /// Writes the head, unless that is done.
    fn write_head(&mut self, output: &mut Outlet) -> Result<()> {
        let done = std::mem::replace(&mut self.has_head, true);
        let head = match self.style {
            Style::Csv if !done => self.names.join(",") + "\n",
            Style::Json if !done => "[".to_owned(),
            Style::Markdown if !done => self.markdown_head(),
            _ => return Ok(()),
        };
        output.put(head.as_bytes())
    }

    /// The caption and the header. That of a transposed table is all of it.
    fn markdown_head(&self) -> String {
        let Print { title, caption, matrix, .. } = &self.print;
        let escaped = |text: &str| self.style.escaped(text);
        let sentence = caption.sentence(false).map(|(words, game)| words + game);
        let notes =
            caption.notes().into_iter().map(|note| format!("<!-- {} -->\n", escaped(&note)));
        let notes = Some(notes.collect::<String>() + "\n").filter(|notes| notes.len() > 1);
        let above = title.iter().chain(&sentence).map(|text| escaped(text) + "\n\n");
        let above: String = notes.into_iter().chain(above).collect();
        let mut names =
            Vec::from_iter(self.fields.iter().map(|own| escaped(caption.name(&own.name))));
        if let Some(Matrix { keys, across, value }) = matrix {
            // `verify` takes any other cells with no name for periods.
            if value != implied_cells(&self.fields[keys - 1].name, across).unwrap_or("period") {
                names[keys - 1].insert_str(0, &(escaped(caption.name(value)) + ": "));
            }
            names[keys - 1] += &format!(" \\\\ {}", escaped(caption.name(across)));
        }
        if caption.transposed {
            let line = |(name, cells): (&String, &String)| format!("| {name} |{cells}\n");
            let mut lines = Vec::from_iter(names.iter().zip(&self.turned).map(line));
            lines.insert(1, format!("| --- |{}\n", " ---: |".repeat(self.rows)));
            return above + &lines.concat();
        }
        let side = |field: &Field| if field.kind == Kind::Text { " --- |" } else { " ---: |" };
        let sides: String = self.fields.iter().map(side).collect();
        format!("{above}| {} |\n|{sides}\n", names.join(" | "))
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
                match self.style {
                    Style::Markdown => self.printed(column.cell(row), before + row, i, &mut out),
                    _ => self.cell(column.cell(row), &mut out),
                }
            }
            out.push_str(close);
        }
        Ok(out)
    }

    /// A cell of Markdown.
    fn printed(&self, cell: Cell<'_>, row: usize, column: usize, out: &mut String) {
        if self.print.blank.contains(&column) {
            return;
        }
        let stars = if cell != Cell::Null && self.print.is_bold(row, column) { "**" } else { "" };
        out.push_str(stars);
        self.cell(cell, out);
        out.push_str(stars);
        out.extend(self.print.marks.cells.contains(&(row, column)).then_some('?'));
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
        let status = status_column(&self.fields);
        for row in rows {
            let n = before + row + 1;
            let cell = |column: usize| batch.columns[column].cell(row);
            if let Some(status) = status.map(cell).and_then(unproved).map(|status| status.name()) {
                return Err(Error::input(format!(
                    "a b-file (.txt) holds only certain terms, but row {n} is {status}; prove every \
                     game, leave such games out of the family, or use .csv"
                ))
                .because(Cause::NullCell));
            }
            let no_term = |column: usize| {
                let (name, is_null) = (&self.fields[column].name, cell(column) == Cell::Null);
                let what = if is_null { "null" } else { "no integer" };
                let message = format!(
                    "a b-file (.txt) cannot have gaps, but '{name}' is {what} in row {n}; use .csv"
                );
                Error::input(message).because(Cause::NullCell)
            };
            let due = i128::from(self.offset.unwrap_or(1)) + (n as i128 - 1);
            match index.map(|index| (index, cell(index))) {
                Some((index, Cell::Int(found))) if i128::from(found) != due => {
                    return Err(self.out_of_step([index, value], due - 1, found));
                }
                Some((_, Cell::Int(_))) | None => out.extend([digits.format(due), " "]),
                Some((index, _)) => return Err(no_term(index)),
            }
            match cell(value) {
                Cell::Int(term) => out.extend([digits.format(term), "\n"]),
                Cell::Text(term) if is_digits(term) && term.len() > MOST_DIGITS => {
                    return Err(Error::limit(format!(
                        "a term of a b-file (.txt) has at most {} digits, as in the OEIS, but row \
                         {n} has {}; end the sequence before it, or use .csv",
                        grouped(MOST_DIGITS),
                        grouped(term.len())
                    )));
                }
                Cell::Text(term) if is_digits(term) => out.extend([term, "\n"]),
                _ => return Err(no_term(value)),
            }
        }
        Ok(out)
    }

    /// The refusal of a b-file whose index goes from `last` to `found`.
    fn out_of_step(&self, columns: [usize; 2], last: i128, found: i64) -> Error {
        let [index, value] = columns.map(|column| &self.fields[column].name);
        Error::input(format!(
            "the indices of a b-file (.txt) rise by one, but '{index}' goes from {last} to {found}; \
             {} or {} writes that column alone, numbered from 1, and .csv keeps both",
            setting("columns", index),
            setting("columns", value)
        ))
    }
}
