//! Tables that are rearranged in memory, since their lines are not their rows.

use std::path::Path;

use grundy_core::{Error, Result};

use super::lines::{Head, Lines, is_blank};
use super::{latex_reader, oeis, rowwise, screens};

/// The most text of such a table.
const MOST_BYTES: usize = 16 << 20;

/// A line of a file, with its number.
pub(super) type Line = (u64, String);

#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) names: Vec<String>,
    /// The line of the names, unless they are those that Grundy gives a bare sequence.
    pub(super) header: Option<u64>,
    /// The cells of each row, after the line that a message should name.
    pub(super) rows: Vec<(u64, Vec<String>)>,
    /// Whether the decimal mark is known to be a point.
    pub(super) has_points: bool,
}

impl Sheet {
    /// The table in the file that starts with `head`, if it is of such a kind.
    pub(crate) fn find(path: &Path, head: &Head, is_json: bool) -> Result<Option<Self>> {
        let read = match &head.lines[..] {
            lines if is_json && oeis::is_json(lines) => oeis::json,
            _ if is_json => return Ok(None),
            lines if lines.iter().any(|line| latex_reader::begins(&line.1)) => latex_reader::read,
            lines if oeis::is_entry(lines) => oeis::entry,
            lines if lines.iter().any(|line| screens::heads_grid(&line.1)) => screens::grid,
            lines if lines.iter().any(|line| line.1.starts_with("P-portion  ")) => {
                screens::quotient
            }
            lines if let Some(sheet) = screens::period(lines) => return Ok(Some(sheet)),
            lines if rowwise::is_table(lines) => rowwise::read,
            _ => return Ok(None),
        };
        read(path, &all_lines(path)?).map(Some)
    }

    pub(crate) fn of_latex(path: &Path) -> Result<Self> {
        latex_reader::read(path, &all_lines(path)?)
    }

    /// The terms of a sequence whose first index is `first`.
    pub(super) fn of_terms(first: i64, terms: impl Iterator<Item = Line>) -> Self {
        let row = |(index, (line, term)): (i128, Line)| (line, vec![index.to_string(), term]);
        let rows = (first.into()..).zip(terms).map(row).collect();
        Self { names: vec!["heap".into(), "grundy".into()], rows, ..Self::default() }
    }
}

/// The lines that are not blank.
fn all_lines(path: &Path) -> Result<Vec<Line>> {
    let (mut lines, mut all, mut bytes) = (Lines::open(path)?, Vec::new(), 0);
    while lines.advance()? {
        bytes += lines.text.len() + 1;
        if bytes > MOST_BYTES {
            let path = path.display();
            return Err(Error::limit(format!(
                "{path} is past 16 MiB, the limit for its layout; save it as CSV, a row a line"
            )));
        }
        all.extend((!is_blank(&lines.text)).then(|| (lines.number, lines.text.clone())));
    }
    Ok(all)
}
