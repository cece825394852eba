//! The rows of a table, and what a check says of each.

use std::fmt::Display;

use grundy_core::expr::set_code;
use grundy_core::family::is_column_name;
use grundy_core::game::enough;
use grundy_core::table::{Batch, Cell, Field, Kind, Source};
use grundy_core::text::shortened;
use grundy_core::{Error, Result};
use rayon::prelude::*;

/// The columns that are checked, besides those of a sweep, the coordinates and a line's variables.
const CHECKED: &str = "at count edges element genus graph heaps index misere move of order outcome p_order remoteness saltus \
     outcome_saltus tame term theorem to value vertices x y";

/// Checks some rows, which come in order. Each is right, [`wrong`] or [`too_costly`].
pub type Checker<'a> = Box<dyn FnMut(&[TableRow]) -> Vec<Result<()>> + Send + 'a>;

pub fn wrong<T>(fault: impl Into<String>) -> Result<T> {
    Err(Error::input(fault))
}

pub fn too_costly() -> Error {
    Error::limit("too costly for the oracle")
}

pub fn in_turn<'a>(mut check: impl FnMut(TableRow) -> Result<()> + Send + 'a) -> Checker<'a> {
    Box::new(move |rows| rows.iter().map(|&row| check(row)).collect())
}

/// For a table with a row a game, whose name `check` is given.
pub fn game_by_game<'a>(
    check: impl Fn(TableRow, &str) -> Result<()> + Send + Sync + 'a,
) -> Checker<'a> {
    let named = move |&row: &TableRow| {
        let name = row.game()?;
        check(row, name).map_err(|error| error.within(shortened(name, 60)))
    };
    Box::new(move |rows| rows.par_iter().map(&named).collect())
}

pub fn each_row(
    table: &dyn Source,
    mut visit: impl FnMut(TableRow) -> Result<()> + Send,
) -> Result<()> {
    let fields = table.fields();
    table.scan(&Vec::from_iter(0..fields.len()), &mut |batch| {
        (0..batch.rows()).try_for_each(|index| visit(TableRow { fields, batch: &batch, index }))
    })
}

/// The name of a column as a variable: with a star before it, if its first cell is a set.
pub fn variable(table: &dyn Source, column: usize) -> String {
    let (field, mut is_set) = (&table.fields()[column], false);
    if field.kind == Kind::Text {
        // A fault of the table stops its check too.
        let _ = table.scan(&[column], &mut |batch| {
            is_set = batch.rows() > 0 && matches!(batch.columns[0].cell(0), Cell::Text(text) if text.trim().starts_with('{'));
            if batch.rows() > 0 { enough() } else { Ok(()) }
        });
    }
    format!("{}{}", if is_set { "*" } else { "" }, field.name)
}

pub fn has(fields: &[Field], name: &str) -> bool {
    fields.iter().any(|field| field.name.eq_ignore_ascii_case(name))
}

/// Whether a column of this name is checked. No other is read, so nothing in one can be a fault.
pub fn is_checked(name: &str) -> bool {
    name.strip_prefix(['h', 'H']).is_some_and(|place| place.parse::<u32>().is_ok())
        || is_column_name(name)
        || CHECKED.split(' ').any(|checked| checked.eq_ignore_ascii_case(name))
}

/// The columns that hold a position or a heap.
pub fn coordinates(fields: &[Field]) -> Vec<String> {
    match () {
        _ if has(fields, "heap") => vec!["heap".into()],
        _ if has(fields, "x") && has(fields, "y") && !has(fields, "h1") => {
            vec!["x".into(), "y".into()]
        }
        _ => (1..).map(|i| format!("h{i}")).take_while(|name| has(fields, name)).collect(),
    }
}

/// The words of a line or a template, which may be its variables.
pub fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    // A number may stand before a name, as in 2r.
    words.map(|word| word.trim_start_matches(char::is_numeric)).collect()
}

fn empty(name: &str) -> Error {
    Error::input(format!("{name} is empty"))
}

/// One row, with its cells by name.
#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    pub fields: &'a [Field],
    pub batch: &'a Batch,
    pub index: usize,
}

impl<'a> TableRow<'a> {
    pub fn cell(self, name: &str) -> Option<Cell<'a>> {
        let column = self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name))?;
        Some(self.batch.columns[column].cell(self.index))
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        if let Cell::Text(text) = self.cell(name)? { Some(text) } else { None }
    }

    pub fn game(self) -> Result<&'a str> {
        self.text("game").ok_or_else(|| empty("game"))
    }

    /// The cell as an integer; `None` if it is null or there is no such column.
    pub fn integer(self, name: &str) -> Result<Option<i64>> {
        match self.cell(name) {
            None | Some(Cell::Null) => Ok(None),
            Some(Cell::Int(value)) => Ok(Some(value)),
            Some(Cell::Float(value)) if value.fract() == 0.0 && value.abs() < 9e15 => {
                Ok(Some(value as i64))
            }
            Some(Cell::Text(text)) if let Ok(value) = text.trim().parse() => Ok(Some(value)),
            Some(_) => wrong(format!("{name} is not a whole number")),
        }
    }

    /// The code of a cell such as `{1,3,4}`.
    pub fn set(self, name: &str) -> Option<i64> {
        set_code::read(self.text(name)?)
    }

    /// A name with a star is that of a set, as [`variable`] gives it.
    pub fn integers<T: From<i64>>(self, names: &[impl AsRef<str>]) -> Result<Vec<T>> {
        let cell = |name: &str| match name.strip_prefix('*') {
            Some(name) => self
                .set(name)
                .map_or_else(|| wrong(format!("{name} is not a set")), |set| Ok(set.into())),
            None => Ok(self.integer(name)?.ok_or_else(|| empty(name))?.into()),
        };
        names.iter().map(AsRef::as_ref).map(cell).collect()
    }

    pub fn natural(self, name: &str) -> Result<Option<u64>> {
        let natural =
            |value| u64::try_from(value).or_else(|_| wrong(format!("{name} is negative")));
        self.integer(name)?.map(natural).transpose()
    }

    pub fn required(self, name: &str) -> Result<u64> {
        self.natural(name)?.ok_or_else(|| empty(name))
    }

    /// Fails unless the cell, if there is one, equals what the oracle finds.
    pub fn compare(self, name: &str, found: u64) -> Result<()> {
        debug_assert!(is_checked(name), "{name} would not have been read");
        match self.natural(name)? {
            Some(stored) if stored != found => {
                wrong(format!("{name} is {stored}, but the oracle finds {found}"))
            }
            _ => Ok(()),
        }
    }

    /// Checks `outcome`, unless the row has `grundy` instead. With neither column, it is listed as P.
    pub fn compare_outcome(self, what: impl Display, value: u64) -> Result<()> {
        let found = if value == 0 { "P" } else { "N" };
        let stored = match (self.cell("outcome"), self.cell("grundy")) {
            (None, None) => "P",
            (Some(Cell::Text(stored)), _) => stored,
            (Some(Cell::Null), _) => return Err(empty("outcome")),
            (None, Some(_)) => self.required("grundy").map(|_| found)?,
            _ => return wrong("outcome is neither P nor N"),
        };
        if !stored.eq_ignore_ascii_case(found) {
            return wrong(format!("{what} is given as {stored:.20}, but the oracle finds {found}"));
        }
        Ok(())
    }
}
