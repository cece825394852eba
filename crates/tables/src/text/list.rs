//! Reads a sequence whose file has no header: a b-file, or a bare list that is numbered from 0.

use std::path::{Path, PathBuf};

use grundy_core::Result;
use grundy_core::notation::values::{Allowed, separate_values, terms};
use grundy_core::table::{Batch, Cell, Field, Sink, Source};

use super::layout::{Layout, declared_delimiter};
use super::lines::{Head, Lines, is_comment, uncommented};
use super::number::{self, Decimal, Number};
use super::pass_on_if_full;

const CELLS: Allowed = Allowed {
    range: i64::MIN as i128..=i64::MAX as i128,
    refusal: "a list of values holds whole numbers of at most 64 bits",
};
/// With fewer values on its first line, a file of several lines is a table that lacks its header.
const FEWEST_WRAPPED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// An index and a value on each line, with spaces or this sign between them.
    Indexed(Option<char>),
    /// One value on each line.
    Column,
    /// Many values on each line.
    Wrapped,
    /// Only a single line can be a row of digits, or have a period in brackets.
    OneLine,
}

pub(crate) struct List {
    path: PathBuf,
    fields: [Field; 2],
    shape: Shape,
    /// The number of the last line before the values.
    titles: u64,
}

impl List {
    /// The list in the file that starts with `head`, if it holds one.
    pub(crate) fn open(path: &Path, head: &Head) -> Option<Self> {
        let content: Vec<_> = head.lines.iter().filter(|(_, line)| !is_comment(line)).collect();
        let start = content.iter().position(|(_, line)| starts_with_value(line))?;
        let lines: Vec<&str> = content[start..].iter().map(|(_, line)| cells(line)).collect();
        let shape = shape(&lines)?;
        // A line with a name for each column is a header, and any other is a title.
        let is_title =
            |(_, line): &&(u64, String)| line != "[" && declared_delimiter(line).is_none();
        let is_titled = content[..start].iter().any(is_title);
        let names = || Layout::find(head).map_or(0, |layout| layout.names.len());
        let is_table = match shape {
            Shape::Indexed(None) if !is_titled => false,
            Shape::Indexed(None) => {
                names() > 1
                    && !content[start - 1].1.trim_end_matches([',', ';']).contains([',', ';'])
            }
            Shape::Indexed(Some(_)) => names() > 1,
            Shape::Column => is_titled,
            Shape::Wrapped | Shape::OneLine => {
                is_titled && (names() > 1 || lines[0].len() < 2 * FEWEST_WRAPPED)
            }
        };
        let (fields, titles) = (["heap", "grundy"].map(Field::int), content[start].0 - 1);
        (!is_table).then(|| Self { path: path.to_owned(), fields, shape, titles })
    }
}

fn starts_with_value(line: &str) -> bool {
    let line = cells(line).trim_start_matches(['[', '(', '{', '-', '"', ' ']);
    line.starts_with(|c: char| c.is_ascii_digit() || c == '*')
}

fn shape(lines: &[&str]) -> Option<Shape> {
    let first = lines[0];
    if term(first, None).is_some() {
        return Some(Shape::Indexed(None));
    }
    if lines.len() == 1 {
        return Some(Shape::OneLine);
    }
    let index = |line: &str, sign| term(line, Some(sign)).map(|[index, _]| i128::from(index));
    let counts =
        |&sign: &char| index(first, sign).is_some_and(|i| index(lines[1], sign) == Some(i + 1));
    if let Some(sign) = [',', ';'].into_iter().find(counts) {
        return Some(Shape::Indexed(Some(sign)));
    }
    let count = |line: &str| separate_values(line, &CELLS).map(|values| values.len()).ok();
    match count(first)? {
        // A title may be a number, but then no number follows it.
        1 => {
            let singles = lines.iter().filter(|line| count(line) == Some(1)).count();
            (2 * singles > lines.len()).then_some(Shape::Column)
        }
        // With commas and no spaces it is the row of a table, such as a grid.
        FEWEST_WRAPPED.. => {
            (first.contains(' ') && !first.contains('\t')).then_some(Shape::Wrapped)
        }
        _ => None,
    }
}

/// A line without its comment, and without a spreadsheet's padding and quotation marks.
fn cells(line: &str) -> &str {
    uncommented(line).trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c))
}

/// The index and the value on a line of a b-file.
fn term(line: &str, sign: Option<char>) -> Option<[i64; 2]> {
    let (index, value) = match sign {
        Some(sign) => line.split_once(sign)?,
        None => line.split_once(char::is_whitespace)?,
    };
    let whole = |word: &str| {
        let word = word.trim_matches(|c: char| c.is_whitespace() || c == '"');
        let is_plain = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        // 1.000 may be a thousand.
        let readings = [Decimal::Point, Decimal::Comma].map(|mark| number::parse(word, mark));
        match readings {
            [Some(Number::Whole(point)), comma] if is_plain => {
                comma.is_none_or(|comma| comma == Number::Whole(point)).then_some(point)
            }
            _ => None,
        }
    };
    Some([whole(index)?, whole(value)?])
}

impl Source for List {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn has_header(&self) -> bool {
        false
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let empty = Batch::new(&fields);
        let mut batch = empty.clone();
        let mut push = |pair: [i64; 2]| {
            for (column, &i) in batch.columns.iter_mut().zip(columns) {
                column.push(Cell::Int(pair[i]));
            }
            pass_on_if_full(&mut batch, &empty, sink)
        };
        let (mut lines, mut indices) = (Lines::open(&self.path)?, 0..);
        lines.advance_past(self.titles)?;
        while lines.advance_to_content()? {
            let (line, text) = (lines.number, cells(&lines.text));
            let values = match self.shape {
                Shape::Indexed(sign) => {
                    let fault = "a line of a b-file holds two integers of at most 64 bits";
                    push(term(text, sign).ok_or_else(|| lines.fault(line, fault))?)?;
                    continue;
                }
                Shape::OneLine => terms(text, &CELLS).map(|terms| terms.values),
                Shape::Column | Shape::Wrapped => separate_values(text, &CELLS),
            };
            let values = values.map_err(|error| lines.fault(line, error))?;
            // Such as 1,234, which must not pass for two values.
            if self.shape == Shape::Column && values.len() > 1 {
                return Err(lines.fault(line, "this list has one value a line"));
            }
            for (value, index) in values.into_iter().zip(&mut indices) {
                push([index, value as i64])?;
            }
        }
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}
