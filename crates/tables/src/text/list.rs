//! Reads a sequence whose file has no header: a b-file, a program's output, the screen of `values`,
//! or a bare list that is numbered from 0.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use grundy_core::Result;
use grundy_core::expr::Tokens;
use grundy_core::notation::heap_game;
use grundy_core::notation::values::{Allowed, separate_values, terms};
use grundy_core::table::{Batch, Cell, Field, Sink, Source};

use super::dialect::{Dialect, declared_delimiter};
use super::games::Codes;
use super::lines::{Head, TextFile, intact, is_comment, is_prose, uncommented};
use super::number::whole;
use super::pairs::PairForm;
use super::pass_on_if_full;

const CELLS: Allowed = Allowed {
    range: i64::MIN as i128..=i64::MAX as i128,
    refusal: "a list of values holds whole numbers of at most 64 bits",
};
/// With fewer values on its first line, a file of several lines is a table that lacks its header.
const FEWEST_WRAPPED: usize = 8;

#[derive(PartialEq, Eq)]
enum ListForm {
    /// An index and a value on each line, with spaces or this sign between them.
    Indexed(Option<char>),
    /// An index, a colon, and the values from there on.
    Labelled,
    PairForm(PairForm),
    /// One value on each line.
    Column,
    /// Many values on each line.
    Wrapped,
    /// Only a single line can be a row of digits, or have a period in brackets.
    OneLine,
    /// The P-positions of a family's games.
    Zeros,
}

pub(crate) struct BareList {
    path: PathBuf,
    /// A family also has its games and the variables of its line, which stand above indented lines.
    fields: Vec<Field>,
    shape: ListForm,
    /// The number of the last line before the values.
    titles: u64,
}

impl BareList {
    /// The list in the file that starts with `head`, if it holds one.
    pub(crate) fn open(path: &Path, head: &Head, is_json: bool) -> Option<Self> {
        let list = |shape, first: u64, title: Option<&str>| {
            let variables = title.into_iter().flat_map(|title| heading(title).1);
            let numbers = variables.map(|(name, _)| name).chain(["heap", "grundy"]).map(Field::int);
            let fields = title.map(|_| Field::text("game")).into_iter().chain(numbers).collect();
            Self { path: path.to_owned(), fields, shape, titles: first - 1 }
        };
        let content: Vec<_> = head.lines.iter().filter(|(_, line)| !is_comment(line)).collect();
        let is_indented = |line: &str| line.starts_with("  ") && starts_with_value(line);
        let is_family = content.windows(2).any(|two| is_game(&two[0].1) && is_indented(&two[1].1));
        let family = content.windows(2).take(3).find(|two| is_indented(&two[1].1));
        if let Some(&[(first, title), (_, values)]) = family.filter(|_| is_family) {
            let shape =
                if labelled(values).is_some() { ListForm::Labelled } else { ListForm::Zeros };
            return Some(list(shape, *first, Some(title)));
        }
        let start = content.iter().position(|(_, line)| starts_with_value(line) && !is_prose(line));
        if let Some((first, _)) = start.map(|at| content[at]).filter(|at| labelled(&at.1).is_some())
        {
            return Some(list(ListForm::Labelled, *first, None));
        }
        if let Some((pairs, first)) = PairForm::find(head, is_json) {
            return Some(list(ListForm::PairForm(pairs), first, None));
        }
        let start = content.iter().position(|(_, line)| starts_with_value(line))?;
        if is_json && head.content().any(|line| line.contains('{')) {
            return None;
        }
        let end = content.iter().rposition(|(_, line)| !is_prose(line))?.max(start);
        let lines: Vec<&str> = content[start..=end].iter().map(|(_, line)| cells(line)).collect();
        let shape = shape(&lines)?;
        // A line with a name for each column is a header, and any other is a title.
        let is_title =
            |(_, line): &&(u64, String)| line != "[" && declared_delimiter(line).is_none();
        let is_titled = content[..start].iter().any(is_title);
        let names = || Dialect::find(head).map_or(0, |dialect| dialect.names.len());
        let is_table = match shape {
            ListForm::Indexed(None) if !is_titled => false,
            ListForm::Indexed(None) => {
                names() > 1
                    && !content[start - 1].1.trim_end_matches([',', ';']).contains([',', ';'])
            }
            ListForm::Indexed(Some(_)) => names() > 1,
            ListForm::Column => is_titled,
            _ => is_titled && (names() > 1 || lines[0].len() < 2 * FEWEST_WRAPPED),
        };
        (!is_table).then(|| list(shape, content[start].0, None))
    }

    /// The indices and values on a line. `next` is the index after the last one, if there was one.
    fn read(&self, line: &str, next: Option<i64>) -> Result<Vec<[i64; 2]>, String> {
        let text = intact(cells(line))?;
        let (first, text) = match &self.shape {
            ListForm::Indexed(sign) => {
                let fault = "a line of a b-file holds two integers, each from -2^63 to 2^63 - 1";
                return Ok(vec![term(text, *sign).ok_or(fault)?]);
            }
            ListForm::PairForm(pairs) => return pairs.read(uncommented(line)),
            ListForm::Labelled => {
                labelled(text).ok_or("this is no index with a colon and values")?
            }
            _ => (next.unwrap_or(0), text),
        };
        let values = match self.shape {
            ListForm::OneLine => terms(&integers(text), &CELLS).map(|terms| terms.values),
            _ => separate_values(&integers(text), &CELLS),
        };
        let values = values.map_err(|error| error.to_string())?;
        match (&self.shape, next) {
            // Such as 1,234, which must not pass for two values.
            (ListForm::Column, _) if values.len() > 1 => {
                Err("this list has one value a line".into())
            }
            (ListForm::Labelled, Some(next)) if next != first && values.len() > 1 => Err(format!(
                "the line starts at {first}, but the values before it end at {}",
                next - 1
            )),
            (ListForm::Zeros, _) => Ok(values.into_iter().map(|heap| [heap as i64, 0]).collect()),
            _ if first.checked_add(values.len() as i64).is_none() => Err(CELLS.refusal.into()),
            _ => Ok(values.into_iter().zip(first..).map(|(value, i)| [i, value as i64]).collect()),
        }
    }
}

/// The game of a heading such as `cram, r = 2`, and its variables.
fn heading(mut line: &str) -> (&str, Vec<(&str, i64)>) {
    let mut variables = Vec::new();
    while let Some((rest, last)) = line.rsplit_once(", ")
        && let Some((name, number)) = last.split_once(" = ")
        && let Some(number) = whole(number.trim()).filter(|_| !name.contains(' '))
    {
        variables.insert(0, (name, number));
        line = rest;
    }
    (line, variables)
}

/// Whether a line is a game, as the screen of a family shows it.
fn is_game(line: &str) -> bool {
    let (line, variables) = heading(line);
    let is_marked = line.contains(':') || !variables.is_empty();
    let is_named = line.starts_with(char::is_lowercase) && is_marked && !line.contains(' ');
    !line.starts_with(' ')
        && (line.contains(char::is_alphabetic) || line.contains('.'))
        && (Tokens::has_arrow(line) || heap_game(line).is_ok() || is_named && !line.ends_with(':'))
}

/// The index before a colon, and the integers after it.
fn labelled(line: &str) -> Option<(i64, &str)> {
    let (index, values) = cells(line).split_once(':')?;
    let is_values = !values.contains(':') && separate_values(values, &CELLS).is_ok();
    whole(index.trim()).filter(|_| is_values).map(|index| (index, values))
}

/// A line with its whole floats, such as NumPy's `2.0e+00`, written as integers.
fn integers(line: &str) -> Cow<'_, str> {
    if !line.contains('.') {
        return line.into();
    }
    let is_sign = |c: char| c.is_whitespace() || ",;[]".contains(c);
    let plain = |piece: &str| {
        let word = piece.trim_end_matches(is_sign);
        // A row of digits may end with a full stop.
        let number = whole(word).filter(|_| word.contains('.') && !piece.ends_with('.'));
        number.map_or_else(|| piece.to_owned(), |n| format!("{n}{}", &piece[word.len()..]))
    };
    line.split_inclusive(is_sign).map(plain).collect::<String>().into()
}

fn starts_with_value(line: &str) -> bool {
    let line = cells(line).trim_start_matches(['[', '(', '{', '-', '"', ' ']);
    line.starts_with(|c: char| c.is_ascii_digit() || c == '*')
}

fn shape(lines: &[&str]) -> Option<ListForm> {
    let first = lines[0];
    // An index or a term may be too large, which is a fault of its line.
    let is_digits = |word: &str| word.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit());
    let is_large = first.split_whitespace().map(is_digits).eq([true, true]);
    if is_large || term(first, None).is_some() {
        return Some(ListForm::Indexed(None));
    }
    if lines.len() == 1 {
        return Some(ListForm::OneLine);
    }
    let index = |line: &str, sign| term(line, Some(sign)).map(|[index, _]| i128::from(index));
    let counts =
        |&sign: &char| index(first, sign).is_some_and(|i| index(lines[1], sign) == Some(i + 1));
    if let Some(sign) = [',', ';'].into_iter().find(counts) {
        return Some(ListForm::Indexed(Some(sign)));
    }
    let count =
        |line: &str| separate_values(&integers(line), &CELLS).map(|values| values.len()).ok();
    match count(first)? {
        // A title may be a number, but then no number follows it.
        1 => {
            let singles = lines.iter().filter(|line| count(line) == Some(1)).count();
            (2 * singles > lines.len()).then_some(ListForm::Column)
        }
        // With commas and no spaces it is the row of a table, such as a grid.
        FEWEST_WRAPPED.. => {
            (first.contains(' ') && !first.contains('\t')).then_some(ListForm::Wrapped)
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
    let whole = |word: &str| whole(word.trim_matches(|c: char| c.is_whitespace() || c == '"'));
    Some([whole(index)?, whole(value)?])
}

impl Source for BareList {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn has_header(&self) -> bool {
        // Only Grundy's own screen has variables.
        self.shape == ListForm::Zeros || self.fields.len() > 3
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        let (mut batch, mut lines) = (Batch::new(&fields), TextFile::open(&self.path)?);
        let (mut game, mut next, mut summary) = (String::new(), None, None);
        let (is_family, mut numbers) = (self.fields.len() > 2, Vec::new());
        let variables = self.fields.get(1..self.fields.len() - 2).unwrap_or_default();
        lines.advance_past(self.titles)?;
        while lines.advance_to_content()? {
            let (line, text) = (lines.number, &lines.text);
            if is_family && !text.starts_with(' ') && labelled(text).is_none() {
                let (text, values) = heading(text);
                let has_all = values.iter().map(|it| it.0).eq(variables.iter().map(|it| &*it.name));
                numbers = if has_all { values.iter().map(|it| it.1).collect() } else { Vec::new() };
                let named = Codes::default().restore(text).map_err(|e| lines.fault(line, e))?;
                (game, next) = (named.into(), None);
                continue;
            }
            // Sentences may end the file, as they end Grundy's own screens.
            let pairs = match self.read(text, next) {
                Err(cause) if is_prose(text) => {
                    summary.get_or_insert(lines.fault(line, cause));
                    continue;
                }
                pairs => pairs.map_err(|cause| lines.fault(line, cause))?,
            };
            if let Some(error) = summary {
                return Err(error);
            }
            for [index, value] in pairs {
                if numbers.len() != variables.len() {
                    return Err(lines.fault(line, "its heading lacks the variables of the first"));
                }
                for (column, &i) in batch.columns.iter_mut().zip(columns) {
                    column.push(match self.fields.len() - i {
                        1 => Cell::Int(value),
                        2 => Cell::Int(index),
                        _ if i == 0 => Cell::Text(&game),
                        _ => Cell::Int(numbers[i - 1]),
                    });
                }
                next = Some(index.saturating_add(1));
                pass_on_if_full(&mut batch, sink)?;
            }
        }
        if let Some(error) = summary.filter(|_| next.is_none()) {
            return Err(error);
        }
        if batch.rows() > 0 { sink(batch) } else { Ok(()) }
    }
}
