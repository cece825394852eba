//! The rows of a table that are not proved, whose figures must never stand without that label.

use std::fmt;

use crate::expr::{Expr, Node, Relation, Tree};
use crate::period::Status;
use crate::table::{Cell, Field, Kind, Metadata, Source, find_field};
use crate::text::grouped;
use crate::{Control, Error, Result};

/// The statuses, by their cells.
pub const STATUSES: [Status; 4] =
    [Status::Proved, Status::Conjectured, Status::Open, Status::Partial];
const UNPROVED: [Status; 3] = [Status::Conjectured, Status::Open, Status::Partial];

/// The place of the column that says whether each row is proved.
pub fn status_column(fields: &[Field]) -> Option<usize> {
    find_field(fields, "status").ok().filter(|&place| fields[place].kind == Kind::Text)
}

/// The status in a cell of that column, if it says that the row is not proved.
pub fn unproved(cell: Cell<'_>) -> Option<Status> {
    let Cell::Text(word) = cell else { return None };
    UNPROVED.into_iter().find(|status| status.name().eq_ignore_ascii_case(word.trim()))
}

/// A count of rows, which prints as "3 conjectured, 1 open".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unproved([u64; UNPROVED.len()]);

impl Unproved {
    /// Those of a whole table.
    pub fn in_table(table: &dyn Source, control: &Control) -> Result<Self> {
        let mut count = Self::default();
        if let Some(status) = status_column(table.fields()) {
            table.scan(&[status], &mut |batch| {
                (0..batch.rows()).for_each(|row| _ = count.add(batch.columns[0].cell(row)));
                control.check()
            })?;
        }
        Ok(count)
    }

    /// Counts the row with this `status`, and says so, unless it is proved.
    pub fn add(&mut self, status: Cell<'_>) -> bool {
        let place = unproved(status).and_then(|found| UNPROVED.iter().position(|&s| s == found));
        place.inspect(|&place| self.0[place] += 1).is_some()
    }

    pub fn rows(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = UNPROVED.iter().zip(self.0).filter(|(_, rows)| *rows > 0);
        let counts = found.map(|(status, rows)| format!("{} {}", grouped(rows), status.name()));
        f.write_str(&Vec::from_iter(counts).join(", "))
    }
}

/// How many rows have a figure that only the metadata call unproved. Earlier releases could leave
/// out their status.
pub fn unlabelled(table: &dyn Source) -> u64 {
    let about = table.metadata().filter(|_| status_column(table.fields()).is_none());
    let Some(Metadata { request, summary, .. }) = about else { return 0 };
    let count = |key: &str| summary[key].as_u64().unwrap_or(0);
    match request["command"].as_str() {
        Some("period") => (summary["status"] == "conjectured").into(),
        Some("sweep") if request["of"] == "quotient" => count("open"),
        Some("sweep") => count("conjectured"),
        _ => 0,
    }
}

/// Fails unless the slots that hold statuses are only tested for equality, and with one another.
pub fn check_statuses(condition: &Expr, is_status: &dyn Fn(usize) -> bool) -> Result<()> {
    fn compares(tree: &Tree, is_status: &dyn Fn(usize) -> bool) -> bool {
        let is_one = |tree: &Tree| matches!(tree.node, Node::Variable(slot) if is_status(slot));
        let is_test = matches!(tree.node, Node::Compare(Relation::Equal | Relation::Unequal, ..));
        (is_test && tree.children().all(is_one))
            || (!is_one(tree) && tree.children().all(|child| compares(child, is_status)))
    }
    if condition.variables().any(is_status) && !compares(&condition.tree, is_status) {
        return Err(Error::input(
            "the status is not a number; compare it by == or != with its name, as in \
             status == proved",
        ));
    }
    Ok(())
}
