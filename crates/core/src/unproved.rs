//! The rows of a table that are not proved, whose figures must never stand without that label.

use std::fmt;

use crate::period::Status;
use crate::table::{Cell, Field, Kind, Metadata, Source, find_field};
use crate::text::grouped;
use crate::{Control, Result};

const STATUSES: [Status; 3] = [Status::Conjectured, Status::Open, Status::Partial];

/// The place of the column that says whether each row is proved.
pub fn status_column(fields: &[Field]) -> Option<usize> {
    find_field(fields, "status").ok().filter(|&place| fields[place].kind == Kind::Text)
}

/// The status in a cell of that column, if it says that the row is not proved.
pub fn unproved(cell: Cell<'_>) -> Option<Status> {
    let Cell::Text(word) = cell else { return None };
    STATUSES.into_iter().find(|status| status.name().eq_ignore_ascii_case(word.trim()))
}

/// A count of rows, which prints as "3 conjectured, 1 open".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unproved([u64; STATUSES.len()]);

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
        let place = unproved(status).and_then(|found| STATUSES.iter().position(|&s| s == found));
        place.inspect(|&place| self.0[place] += 1).is_some()
    }

    pub fn rows(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = STATUSES.iter().zip(self.0).filter(|(_, rows)| *rows > 0);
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
