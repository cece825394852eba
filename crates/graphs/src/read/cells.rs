//! The lines of a file, and the cells of a line.

use std::fmt::Display;

use grundy_core::Error;

/// A line without the space at its end, and its place.
#[derive(Clone, Copy)]
pub(super) struct FileLine<'a> {
    pub source: &'a str,
    pub number: usize,
    pub text: &'a str,
}

impl FileLine<'_> {
    pub fn blame(self, error: Error) -> Error {
        error.within(format_args!("{}, line {}", self.source, self.number))
    }

    pub fn fault(self, message: impl Display) -> Error {
        self.blame(Error::input(message.to_string()))
    }

    /// The same, as a sentence that starts with the line itself.
    pub fn quoted(self, rest: impl Display) -> Error {
        self.fault(format_args!("'{:.40}' {rest}", self.text))
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    let text = line.trim_start_matches([' ', '\t', '"']);
    ["#", "%", "//"].iter().any(|mark| text.starts_with(mark)) && !is_failed(text) || is_fence(text)
}

/// Three backticks are also the start of some graph6, which is longer.
fn is_fence(line: &str) -> bool {
    line.starts_with("```") && line.len() < 20
}

/// Whether `text` starts with what a spreadsheet shows for a failed formula, such as `#REF!`.
pub(super) fn is_failed(text: &str) -> bool {
    let cell = text.split([',', ';', '"', ' ', '\t']).next().unwrap_or(text);
    let word = cell.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    cell == "#N/A" || word.is_some_and(|word| word.len() > 1 && !word.contains(char::is_lowercase))
}

pub(super) fn is_word(cell: &str) -> bool {
    cell.chars().filter(|c| c.is_alphabetic()).count() > 1
}

/// Cuts `text` at the `signs` that stand outside quotation marks and brackets, and at a comment.
fn cut<'a>(text: &'a str, signs: &[&str]) -> Vec<&'a str> {
    let (mut cells, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0usize, false);
    for (at, c) in text.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted || at < start => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '#' if text[..at].ends_with([' ', '\t']) => return cut(text[..at].trim_end(), signs),
            _ if depth > 0 => {}
            _ => {
                if let Some(sign) = signs.iter().find(|&sign| text[at..].starts_with(sign)) {
                    cells.push(text[start..at].trim());
                    start = at + sign.len();
                }
            }
        }
    }
    cells.push(text[start..].trim());
    cells
}

/// What is inside the brackets around all of `text`.
fn inside(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?;
    (cut(text, &[" ", "\t", ",", ";", "-"]).len() == 1).then_some(inner)
}

/// The cells of a line, parted by the first kind of sign that it has. Only those of a table may be
/// empty, and the last is not.
pub(super) fn cells(line: &str) -> Vec<&str> {
    let line = line.trim_matches(' ').trim_end_matches([',', ';', '\t', ' ']);
    let line = inside(line).unwrap_or(line);
    let kinds: [&[&str]; 6] = [
        &["\t"],
        &[";"],
        &[","],
        &["<->", "->", "--", " - ", "→", "–", "—"],
        &[" ", "\u{a0}"],
        &["-"],
    ];
    let parted = kinds.iter().find_map(|signs| {
        let mut cells = cut(line, signs);
        cells.retain(|cell| !cell.is_empty() || ["\t", ";", ","].contains(&signs[0]));
        (cells.len() > 1).then_some(cells)
    });
    parted.unwrap_or_else(|| cut(line, &[])).into_iter().map(unquoted).collect()
}

/// The items of a list on one line, such as `[(0, 1), (1, 2)]` or `a-b, b-c`, if it is one.
pub(super) fn items(line: &str) -> Option<Vec<&str>> {
    let line = line.trim();
    let items = cut(inside(line).unwrap_or(line), &[","]);
    let is_pair = |item: &&str| item.contains(['-', ',']) && cells(item).len() == 2;
    items.iter().any(is_pair).then_some(items)
}

fn unquoted(cell: &str) -> &str {
    let cell = cell.strip_prefix('=').filter(|rest| rest.starts_with('"')).unwrap_or(cell);
    let inner = ['"', '\''].iter().find_map(|&mark| cell.strip_prefix(mark)?.strip_suffix(mark));
    inner.map_or(cell, str::trim)
}

pub(super) struct FileRow<'a> {
    pub line: FileLine<'a>,
    pub cells: Vec<&'a str>,
}

/// A vertex's number, which a spreadsheet may have given decimals or an exponent. `007` is a word.
pub(super) fn number(cell: &str) -> Option<usize> {
    let is_padded = cell.starts_with('0') && cell[1..].starts_with(|c: char| c.is_ascii_digit());
    let is_plain = !cell.contains(char::is_alphabetic) || cell.to_lowercase().contains("e+");
    let value = cell.replace(',', ".").parse::<f64>().ok().filter(|_| is_plain && !is_padded)?;
    (value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as usize)
}

impl FileRow<'_> {
    pub fn numbers(&self) -> Option<Vec<usize>> {
        self.cells.iter().take(2).map(|cell| number(cell)).collect()
    }
}
