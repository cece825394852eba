//! Tells the kinds of table whose lines are not their rows.

use std::path::Path;

use grundy_core::{Error, Result};

use super::dialect::is_rule;
use super::escape::from_markdown;
use super::lines::{Head, TextFile, is_blank};
use super::sheet::{Line, Sheet};
use super::{latex_reader, oeis, rowwise, screens};

/// The most text of such a table.
const MOST_BYTES: usize = 16 << 20;

/// The table in the file that starts with `head`, if it is of such a kind.
pub(crate) fn sheet_in(path: &Path, head: &Head, is_json: bool) -> Result<Option<Sheet>> {
    let read = match &head.lines[..] {
        lines if is_json && oeis::is_json(lines) => oeis::json,
        _ if is_json => return Ok(None),
        lines if lines.iter().any(|line| latex_reader::begins(&line.1)) => {
            return latex_sheet(path, head).map(Some);
        }
        lines if head.caption.transposed && lines.iter().any(|line| is_rule(&line.1)) => transposed,
        lines if oeis::is_entry(lines) => oeis::entry,
        lines if lines.iter().any(|line| screens::heads_grid(&line.1)) => screens::grid,
        lines if lines.iter().any(|line| line.1.starts_with("P-portion  ")) => screens::quotient,
        lines if lines.iter().any(|line| screens::ends_options(&line.1)) => screens::options,
        lines if let Some(sheet) = screens::period(lines) => return Ok(Some(sheet)),
        lines if rowwise::is_table(lines) => rowwise::read,
        _ => return Ok(None),
    };
    read(path, &all_lines(path)?).map(Some)
}

pub(crate) fn latex_sheet(path: &Path, head: &Head) -> Result<Sheet> {
    latex_reader::read(path, &all_lines(path)?, head.caption.transposed)
}

/// A table in Markdown that has a line for each column.
fn transposed(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let rows = lines.iter().filter(|(_, line)| line.starts_with('|') && !is_rule(line));
    let rows = Vec::from_iter(rows.map(|(number, line)| (*number, from_markdown(line))));
    match rows.len() {
        0 => Err(Error::input(format!("{} has no table", path.display()))),
        height => rowwise::labelled(path, rows.into_iter(), height),
    }
}

/// The lines that are not blank.
fn all_lines(path: &Path) -> Result<Vec<Line>> {
    let (mut lines, mut all, mut bytes) = (TextFile::open(path)?, Vec::new(), 0);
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
