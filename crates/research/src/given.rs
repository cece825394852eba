//! A bare sequence that a user gives: typed, or as any table that has one.

use std::path::Path;

use grundy_core::notation::values::{Allowed, terms};
use grundy_core::table::{Cell, Source, names_of};
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result};
use grundy_tables::Reading;

/// The most rows that are read.
pub const MAX_ROWS: usize = 50_000_000;

/// Opens the table that a user names.
pub type Opener = fn(&Path, &Control) -> Result<Box<dyn Source>>;

/// The rows of a table that holds one sequence.
#[derive(Default)]
pub struct Given {
    /// Empty if the table has no column for them.
    pub indices: Vec<i64>,
    pub values: Vec<i64>,
    /// The request that made the table, if it says.
    pub request: serde_json::Value,
    /// Whether the table has only a column of heaps, which then stand in `values`.
    pub are_heaps: bool,
}

/// Whether `text` is the name of a table, or `-` for standard input, rather than values.
pub fn names_a_file(text: &str) -> bool {
    let path = Path::new(text);
    let is_word = |word: &std::ffi::OsStr| {
        word.to_str().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    let any = Allowed { range: i128::MIN..=i128::MAX, refusal: "" };
    text == "-"
        || (terms(text, &any).is_err()
            && (path.exists() || path.is_absolute() || path.extension().is_some_and(is_word)))
}

impl Given {
    pub fn read(path: &Path, open: Opener, control: &Control) -> Result<Self> {
        let table = open(path, control)?;
        let in_file = |error: Error| error.within(grundy_tables::shown(path));
        let found = Reading::of(&*table).terms()?.ok_or_else(|| {
            in_file(Error::input(format!(
                "cannot tell which of the columns {} hold the heaps and their values; name those \
                 heap and grundy",
                names_of(table.fields())
            )))
        })?;
        let columns: Vec<usize> = [found.terms].into_iter().chain(found.index).collect();
        let request = table.metadata().map(|about| about.request.clone()).unwrap_or_default();
        let mut given = Self { request, are_heaps: found.are_heaps, ..Self::default() };
        table.scan(&columns, &mut |batch| {
            control.check()?;
            let lists = [&mut given.values, &mut given.indices];
            for ((cells, list), &column) in batch.columns.iter().zip(lists).zip(&columns) {
                for row in 0..cells.len() {
                    let Cell::Int(cell) = cells.cell(row) else {
                        let (name, row) = (&table.fields()[column].name, list.len() + 1);
                        let fault = format!("row {row} has no whole number in the column '{name}'");
                        return Err(in_file(Error::input(fault)));
                    };
                    list.push(cell);
                }
            }
            if given.values.len() > MAX_ROWS {
                let most = grouped(MAX_ROWS);
                return Err(in_file(Error::limit(format!("a sequence has at most {most} rows"))));
            }
            Ok(())
        })?;
        Ok(given)
    }

    /// Whether the table shows that it lists P-positions: as heaps alone, or all with the value 0.
    pub fn lists_p_positions(&self) -> bool {
        self.request["p_positions"] == true
            || self.are_heaps
            || (self.values.iter().all(|&value| value == 0) && self.first().is_err())
    }

    /// A b-file lists P-positions as its terms, and a table of values has them as its zeros.
    pub fn p_positions(&self) -> Vec<i64> {
        let rises = self.values.len() > 1 && self.values.is_sorted_by(|a, b| a < b);
        if self.indices.is_empty()
            || (self.request.is_null() && (rises || !self.values.contains(&0)))
        {
            return self.values.clone();
        }
        let zeros = self.indices.iter().zip(&self.values).filter(|(_, value)| **value == 0);
        zeros.map(|(&heap, _)| heap).collect()
    }

    /// The first index, if there are any. It is an error unless they rise by one.
    pub fn first(&self) -> Result<Option<i64>> {
        match self.indices.windows(2).find(|pair| pair[0].checked_add(1) != Some(pair[1])) {
            Some(pair) => Err(Error::input(format!(
                "the values must be those of consecutive heaps, but heap {} follows {}",
                pair[1], pair[0]
            ))),
            None => Ok(self.indices.first().copied()),
        }
    }
}
