//! What `verify` found, in figures and in words.

use std::fmt;

use grundy_core::argument;
use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::text::{counted, grouped};
use serde::Serialize;

use super::{P_POSITIONS, REMOTENESS, VALUES};
use crate::{ErrorKind, Result};

/// How many mismatches are described.
pub const DESCRIBED: usize = 20;

/// What [`verify`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The rows of the table.
    pub rows: u64,
    /// The rows that the oracle checked.
    pub checked: u64,
    /// The rows that it left, because they are beyond its budget or lack their limit.
    pub skipped: u64,
    /// Those of them that are unproved, and lack the limit of their search.
    pub without_limit: u64,
    /// The lists of P-positions in which a search for gaps is beyond its budget.
    pub unsearched: u64,
    /// The checked rows that are wrong, and the P-positions that a list lacks.
    pub mismatches: u64,
    /// The first twenty of those, each with its row (from 1) and its fault.
    pub examples: Vec<String>,
    /// `values`, `p_positions` or `remoteness`: what the terms were taken for, if nothing said.
    pub assumed: Option<&'static str>,
    /// Whether the one example tells how the table must be read for all rows to agree.
    #[serde(skip)]
    pub(super) is_explained: bool,
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}

impl Verification {
    /// Whether every row that was asked for was checked, and is right.
    pub fn is_confirmed(&self) -> bool {
        self.mismatches == 0 && self.skipped == 0 && self.unsearched == 0
    }

    /// Counts a row by the oracle's word on it.
    pub(super) fn count(&mut self, row: u64, finding: Result<()>) -> Result<()> {
        match finding {
            Ok(()) => self.checked += 1,
            Err(error) if error.kind() == ErrorKind::Limit => self.skipped += 1,
            Err(error) if error.kind() == ErrorKind::Input => {
                self.checked += 1;
                self.add(1, [format!("row {row}: {error}")]);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, mismatches: u64, examples: impl IntoIterator<Item = String>) {
        self.mismatches += mismatches;
        self.examples.extend(examples);
        self.examples.truncate(DESCRIBED);
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        let mut text = String::new();
        self.write(&mut text).expect("a string takes any text");
        spelled(&text, spelling)
    }

    fn write(&self, f: &mut impl fmt::Write) -> fmt::Result {
        if self.is_explained {
            let (wrong, rows) = (grouped(self.mismatches), counted(self.checked, "row"));
            let way = &self.examples[0];
            return write!(f, "The plain oracle disagrees with {wrong} of {rows}, but {way}.");
        }
        self.examples.iter().try_for_each(|example| writeln!(f, "{example}"))?;
        write!(
            f,
            "Checked {} of {} against the plain oracle: ",
            grouped(self.checked),
            counted(self.rows, "row")
        )?;
        match self.mismatches {
            0 => write!(f, "no mismatch.")?,
            1 => write!(f, "1 mismatch.")?,
            count => write!(f, "{} mismatches.", grouped(count))?,
        }
        if let rows @ 1.. = self.skipped - self.without_limit {
            let (rows, budget) = (counted(rows, "row"), argument("budget"));
            write!(
                f,
                "\nNot checked, as too costly for the oracle: {rows}. {budget} allows it more."
            )?;
        }
        if self.unsearched > 0 {
            let budget = argument("budget");
            write!(
                f,
                "\nNot checked, as too costly for the oracle: whether a P-position is missing. \
                 {budget} allows it more."
            )?;
        }
        if self.without_limit > 0 {
            let rows = counted(self.without_limit, "unproved row");
            write!(f, "\nNot checked: {rows}, since {}.", no_limit())?;
        }
        let (taken, other, flag) = match self.assumed {
            None => return Ok(()),
            Some(VALUES) => ("Grundy values", "P-positions", argument(P_POSITIONS)),
            Some(REMOTENESS) => ("remoteness", "Grundy values", argument(VALUES)),
            Some(_) => ("P-positions", "Grundy values", argument(VALUES)),
        };
        write!(f, "\nThe terms were taken for {taken}; {flag} reads them as {other}.")
    }
}

pub fn no_limit() -> String {
    format!(
        "the table does not say how many heaps were searched; give that with {}",
        argument("limit")
    )
}
