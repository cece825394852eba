//! A sweep's columns. While it runs, every column but `game` is a vector of integers.

use grundy_core::family::{Family, RESULT_COLUMNS as RESULTS, STATISTIC_COLUMNS as STATISTICS};
use grundy_core::period::Status;
use grundy_core::table::{Batch, Column, Data, Field, Texts};
use grundy_core::text::suggestion;
use grundy_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// The cell that stands for a null.
pub const NULL: i64 = i64::MIN;

/// The statuses, by their cells.
pub const STATUSES: [Status; 3] = [Status::Proved, Status::Conjectured, Status::Open];
pub const PROVED: i64 = 0;

/// Places among [`RESULTS`].
pub const STATUS: usize = 0;
pub const PREPERIOD: usize = 1;
pub const PERIOD: usize = 2;
pub const SALTUS: usize = 3;
pub const MAX_GRUNDY: usize = 4;
pub const OUTCOME_PREPERIOD: usize = 5;
pub const OUTCOME_PERIOD: usize = 6;
pub const MOST_RESULTS: usize = RESULTS.len() + STATISTICS.len();

/// Which sequence's period is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Of {
    /// The Grundy values.
    #[serde(alias = "values")]
    Grundy,
    /// The outcomes, P or N.
    #[serde(alias = "outcomes")]
    Outcome,
    /// Both, in a sweep; the status is that of the Grundy values.
    Both,
}

impl Of {
    /// The word on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grundy => "grundy",
            Self::Outcome => "outcome",
            Self::Both => "both",
        }
    }
}

/// The integer columns of one sweep.
#[derive(Clone, Debug)]
pub struct Layout {
    pub names: Vec<String>,
    /// How many of them are the family's own; the results follow.
    pub own: usize,
    pub of: Of,
}

impl Layout {
    pub fn new(family: &Family, of: Of) -> Self {
        let statistics = if family.takes_and_breaks() { &STATISTICS[..] } else { &[] };
        let results = RESULTS.iter().chain(statistics).map(|&name| name.to_owned());
        let names = family.columns().iter().cloned().chain(results).collect();
        Self { names, own: family.columns().len(), of }
    }

    pub fn fields(&self) -> Vec<Field> {
        let field =
            |name: &String| if name == "status" { Field::text(name) } else { Field::int(name) };
        std::iter::once(Field::text("game")).chain(self.names.iter().map(field)).collect()
    }

    pub fn status(&self) -> usize {
        self.own + STATUS
    }

    /// The column of the period that the status speaks of; its preperiod's is the one before.
    pub fn period(&self) -> usize {
        self.own + if self.of == Of::Outcome { OUTCOME_PERIOD } else { PERIOD }
    }

    /// Whether a column's cell means something only in a proved row.
    pub fn needs_proof(&self, column: usize) -> bool {
        let result = column.checked_sub(self.own);
        matches!(result, Some(PREPERIOD | PERIOD | SALTUS | OUTCOME_PREPERIOD | OUTCOME_PERIOD))
    }

    /// The place of the column `name`, which must be one that this sweep fills.
    pub fn column(&self, name: &str) -> Result<usize> {
        let names = || self.names.iter().map(String::as_str);
        let loosely = || names().position(|known| known.eq_ignore_ascii_case(name.trim()));
        let column = names().position(|known| known == name).or_else(loosely).ok_or_else(|| {
            let (all, hint) = (self.names.join(", "), suggestion(name, names()));
            Error::input(format!("there is no column '{name}' of numbers (there are {all}){hint}"))
        })?;
        let needed = match column.checked_sub(self.own) {
            None | Some(STATUS) => return Ok(column),
            Some(OUTCOME_PREPERIOD | OUTCOME_PERIOD) => Of::Outcome,
            Some(_) => Of::Grundy,
        };
        if self.of == needed || self.of == Of::Both {
            return Ok(column);
        }
        let other = match (name.strip_prefix("outcome_"), name.ends_with("period")) {
            (Some(plain), _) => format!("the column {plain}, or "),
            (None, true) => format!("the column outcome_{name}, or "),
            (None, false) => String::new(),
        };
        let of = self.of.name();
        Err(Error::input(format!(
            "the column {name} is empty with --of {of}; use {other}--of both"
        )))
    }

    /// The rows as a table has them.
    pub fn batch(&self, games: Texts, cells: Vec<Vec<i64>>) -> Batch {
        let columns = cells.into_iter().enumerate().map(|(column, mut cells)| {
            if column == self.status() {
                let mut texts = Texts::default();
                cells.iter().for_each(|&cell| texts.push(STATUSES[cell as usize].name()));
                return texts.into();
            }
            let has_null = cells.contains(&NULL);
            let valid = has_null.then(|| cells.iter().map(|&cell| cell != NULL).collect());
            if has_null {
                cells.iter_mut().for_each(|cell| *cell = if *cell == NULL { 0 } else { *cell });
            }
            Column { data: Data::Int(cells), valid }
        });
        Batch { columns: std::iter::once(games.into()).chain(columns).collect() }
    }
}
