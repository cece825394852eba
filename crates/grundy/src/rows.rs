//! A table in memory.

use std::fmt;

use grundy_core::table::{Batch, Frame, Kind, Source};
use grundy_core::text::shortened;
use grundy_tables::{Caption, Condensed};

use crate::naming::naming;
use crate::{Cell, Control};

/// The widest cell that [`Rows`] prints whole.
const WIDEST_CELL: usize = 60;

/// Rows of a table, in memory. They print as aligned columns, with what all share in a caption.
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

    /// The aligned columns, and the lines of their caption. Not part of the interface.
    #[doc(hidden)]
    pub fn shown(&self) -> (String, Vec<String>) {
        let naming = naming(&self.frame);
        let short = Condensed::new(&self.frame, &naming, &|_| true, false, &Control::new());
        let (short, mut rows) = (short.expect("the rows are in memory"), Batch::default());
        let scan = short.scan(&Vec::from_iter(0..short.fields().len()), &mut |all| {
            rows = all;
            Ok(())
        });
        scan.expect("the rows are in memory");
        let mut lines = vec![String::new(); self.len() + 1];
        for (field, column) in short.fields().iter().zip(&rows.columns) {
            let texts = (0..column.len()).map(|row| match column.cell(row) {
                Cell::Int(value) => value.to_string(),
                Cell::Float(value) => value.to_string(),
                // Options of a long position may differ only at their ends.
                Cell::Text(text) if field.name == "option" => text.to_owned(),
                Cell::Text(text) => shortened(text, WIDEST_CELL),
                _ => "-".to_owned(),
            });
            let name = short.caption.name(&field.name).to_owned();
            let texts: Vec<String> = std::iter::once(name).chain(texts).collect();
            let width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
            for (line, text) in lines.iter_mut().zip(texts) {
                *line += &match field.kind {
                    Kind::Text => format!("{text:<width$}  "),
                    _ => format!("{text:>width$}  "),
                };
            }
        }
        let mut caption = short.caption;
        caption.order.clear();
        let all = self.frame.metadata.as_ref().and_then(|metadata| metadata.rows());
        let sentence = caption.sentence(all != Some(self.len() as u64));
        let said = sentence.map(|(words, game)| words + game).into_iter().chain(caption.notes());
        (Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n"), said.collect())
    }

    /// What the rule calls a grid's coordinates, and the line that says so. Not part of the interface.
    #[doc(hidden)]
    pub fn axes(&self) -> ([String; 2], Vec<String>) {
        let mut caption = Caption::default();
        caption.renamed = naming(&self.frame).renamed(&self.frame.fields);
        (["x", "y"].map(|name| caption.name(name).to_owned()), caption.notes())
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, caption) = self.shown();
        f.write_str(&table)?;
        caption.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
