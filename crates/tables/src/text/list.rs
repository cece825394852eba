//! Reads a bare list of values as the table of a b-file that starts at heap 0.

use std::path::{Path, PathBuf};

use grundy_core::Result;
use grundy_core::notation::values::{Allowed, separate_values, terms};
use grundy_core::table::{Batch, Cell, Field, Sink, Source};

use super::delimited::term;
use super::lines::Lines;
use super::pass_on_if_full;

const CELLS: Allowed = Allowed {
    range: i64::MIN as i128..=i64::MAX as i128,
    refusal: "a list of values holds whole numbers of at most 64 bits",
};
/// With fewer values on its first line, a file of several lines is a table that lacks its header.
const FEWEST_WRAPPED: usize = 8;

pub(crate) struct List {
    path: PathBuf,
    fields: [Field; 2],
    /// Only a single line can be a row of digits, or have a period in brackets.
    is_one_line: bool,
}

impl List {
    /// The list in the file, if it has one value a line, or many on one line that may wrap.
    pub(crate) fn open(path: &Path) -> Option<Self> {
        let head = Lines::open(path).ok()?.head().ok()?;
        let mut lines = head.iter().map(|line| content(line)).filter(|line| *line != "[");
        let first = lines.next()?;
        let starts_with_value = first
            .trim_start_matches(['[', '(', '{', '-', ' '])
            .starts_with(|c: char| c.is_ascii_digit() || c == '*');
        if !starts_with_value || term(first).is_some() {
            return None;
        }
        let count = |line: &str| separate_values(line, &CELLS).map(|values| values.len()).ok();
        let is_one_line = head.len() == 1;
        let is_list = match count(first) {
            _ if is_one_line => true,
            // A title may be a number, but then no number follows it.
            Some(1) => lines.next().and_then(count).is_some_and(|count| count <= 1),
            Some(FEWEST_WRAPPED..) => first.ends_with(',') || !first.contains([',', ';', '\t']),
            _ => false,
        };
        let fields = ["heap", "grundy"].map(Field::int);
        is_list.then(|| Self { path: path.to_owned(), fields, is_one_line })
    }
}

/// A line without its comment, and without the quotation marks of a spreadsheet's cell.
fn content(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim().trim_matches('"')
}

impl Source for List {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let empty = Batch::new(&fields);
        let (mut batch, mut heap) = (empty.clone(), 0);
        let (mut lines, mut width) = (Lines::open(&self.path)?, 0);
        while lines.advance_to_content()? {
            let values = match self.is_one_line {
                true => terms(content(&lines.text), &CELLS).map(|terms| terms.values),
                false => separate_values(content(&lines.text), &CELLS),
            };
            let values = values.map_err(|error| lines.fault(lines.number, error))?;
            if heap == 0 {
                width = values.len();
            }
            // Such as 1,234, which must not pass for two values.
            if width == 1 && values.len() > 1 {
                return Err(lines.fault(lines.number, "this list has one value a line"));
            }
            if lines.text.starts_with("#N/A") {
                return Err(lines.fault(lines.number, CELLS.refusal));
            }
            for value in values {
                for (column, &i) in batch.columns.iter_mut().zip(columns) {
                    column.push(Cell::Int([heap, value as i64][i]));
                }
                heap += 1;
                pass_on_if_full(&mut batch, &empty, sink)?;
            }
        }
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}
