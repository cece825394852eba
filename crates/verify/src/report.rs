//! What `verify` found, in figures and in words.

use std::fmt;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::text::{counted, grouped};
use grundy_core::{ErrorKind, Result, argument};
use serde::Serialize;

/// What the terms of a sequence may be.
pub const VALUES: &str = "values";
pub const P_POSITIONS: &str = "p_positions";
pub const REMOTENESS: &str = "remoteness";
/// How many mismatches are described.
pub const DESCRIBED: usize = 20;

/// What `verify` found.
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
    pub(crate) is_explained: bool,
    /// For a certificate, the answer in words.
    #[serde(skip)]
    pub(crate) of_certificate: Option<String>,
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

    /// That of a certificate, from what was proved again or why nothing was.
    #[doc(hidden)]
    pub fn of_certificate(finding: Result<String>) -> Result<Self> {
        let text = match &finding {
            Ok(theorem) => format!("The certificate is proved again.\n{theorem}"),
            Err(error) if error.kind() == ErrorKind::Limit => {
                format!("The certificate is not confirmed: {error}.")
            }
            Err(error) => format!("The certificate is wrong: {error}."),
        };
        let mut own = Self { rows: 1, of_certificate: Some(text), ..Self::default() };
        own.count(1, finding.map(drop)).map(|()| own)
    }

    /// Counts a row by the oracle's word on it.
    pub(crate) fn count(&mut self, row: u64, finding: Result<()>) -> Result<()> {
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

    pub(crate) fn add(&mut self, mismatches: u64, examples: impl IntoIterator<Item = String>) {
        self.mismatches += mismatches;
        self.examples.extend(examples);
        self.examples.truncate(DESCRIBED);
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        spelled(&self.of_certificate.clone().unwrap_or_else(|| self.lines().join("\n")), spelling)
    }

    fn lines(&self) -> Vec<String> {
        let (mut lines, wrong) = (self.examples.clone(), grouped(self.mismatches));
        if self.is_explained {
            let (rows, way) = (counted(self.checked, "row"), &lines[0]);
            return vec![format!("The plain oracle disagrees with {wrong} of {rows}, but {way}.")];
        }
        let (checked, rows) = (grouped(self.checked), counted(self.rows, "row"));
        let found = match self.mismatches {
            0 => "no mismatch".into(),
            1 => "1 mismatch".into(),
            _ => format!("{wrong} mismatches"),
        };
        lines.push(format!("Checked {checked} of {rows} against the plain oracle: {found}."));
        let (costly, budget) = (self.skipped - self.without_limit, argument("budget"));
        let left = |what: &str| {
            format!("Not checked, as too costly for the oracle: {what}. {budget} allows it more.")
        };
        lines.extend((costly > 0).then(|| left(&counted(costly, "row"))));
        lines.extend((self.unsearched > 0).then(|| left("whether a P-position is missing")));
        if self.without_limit > 0 {
            let rows = counted(self.without_limit, "unproved row");
            lines.push(format!("Not checked: {rows}, since {}.", no_limit()));
        }
        let (taken, other, flag) = match self.assumed {
            None => return lines,
            Some(VALUES) => ("Grundy values", "P-positions", argument(P_POSITIONS)),
            Some(REMOTENESS) => ("remoteness", "Grundy values", argument(VALUES)),
            Some(_) => ("P-positions", "Grundy values", argument(VALUES)),
        };
        lines.push(format!("The terms were taken for {taken}; {flag} reads them as {other}."));
        lines
    }
}

pub fn no_limit() -> String {
    format!(
        "the table does not say how many heaps were searched, or to what bound in a loopy game; \
         give that with {}",
        argument("limit")
    )
}
