//! A table in memory.

use std::fmt;

use grundy_core::table::{Frame, Kind};
use grundy_core::text::shortened;

use crate::Cell;

/// The widest cell that [`Rows`] prints whole.
const WIDEST_CELL: usize = 60;

/// Rows of a table, in memory. They print as aligned columns, without those that are all null.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    pub(crate) frame: Frame,
}

impl Rows {
    /// The columns' names, in order.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.frame.fields.iter().map(|field| field.name.as_str())
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.frame.rows.rows()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cells of the column `name`, if there is one.
    pub fn column(&self, name: &str) -> Option<impl Iterator<Item = Cell<'_>> + use<'_>> {
        let column = &self.frame.rows.columns[self.columns().position(|known| known == name)?];
        Some((0..column.len()).map(|row| column.cell(row)))
    }

    /// The column `name` as integers, if there is one and every cell of it is an integer.
    pub fn integers(&self, name: &str) -> Option<Vec<i64>> {
        let integer = |cell| if let Cell::Int(value) = cell { Some(value) } else { None };
        self.column(name)?.map(integer).collect()
    }

    /// The columns themselves, for the project's own front ends. Not part of the interface.
    #[doc(hidden)]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    #[doc(hidden)]
    pub fn from_frame(frame: Frame) -> Self {
        Self { frame }
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![String::new(); self.len() + 1];
        for (field, column) in self.frame.fields.iter().zip(&self.frame.rows.columns) {
            let cells = || (0..column.len()).map(|row| column.cell(row));
            if !self.is_empty() && cells().all(|cell| cell == Cell::Null) {
                continue;
            }
            let texts = cells().map(|cell| match cell {
                Cell::Int(value) => value.to_string(),
                Cell::Float(value) => value.to_string(),
                Cell::Text(text) => shortened(text, WIDEST_CELL),
                _ => "-".to_owned(),
            });
            let texts: Vec<String> = std::iter::once(field.name.clone()).chain(texts).collect();
            let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
            for (line, text) in lines.iter_mut().zip(texts) {
                *line += &match field.kind {
                    Kind::Text => format!("{text:<width$}  "),
                    _ => format!("{text:>width$}  "),
                };
            }
        }
        let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
        f.write_str(&lines.join("\n"))
    }
}
