//! Tables that have a line for each column, such as heaps above their values. A long one may go on
//! in further panels.

use std::path::Path;

use grundy_core::Result;

use super::lines::{fault, is_comment, is_prose, uncommented};
use super::number::{counts, is_number};
use super::sheet::{Line, Sheet};
use super::split::Delimiter::{self, Markdown, Sign, Spaces};
use super::split::Splitter;
use crate::names::{game_column, is_heaps_name, is_known};

/// Fewer numbers than this on a line are likelier a row of a table that lacks its header.
const FEWEST: usize = 4;

/// A line, which is a column of the table.
pub(super) struct Strip {
    pub line: u64,
    /// Empty if it has none.
    pub label: String,
    pub cells: Vec<String>,
    /// Whether a colon or an equals sign ends the label, so that more lines may continue the list.
    pub is_assigned: bool,
}

/// A line is split by the first of these that it holds.
const DELIMITERS: [Delimiter; 5] = [Markdown, Sign(b'\t'), Sign(b';'), Sign(b','), Spaces];

impl Strip {
    /// `splitters` has one for each of the delimiters.
    fn new((number, line): &Line, splitters: &mut [Splitter]) -> Self {
        let line = uncommented(line).trim();
        let signs: &[char] = if line.matches('|').count() == 1 { &['|'] } else { &[':', '='] };
        let assigned = line.split_once(signs).filter(|(label, rest)| {
            label.starts_with(char::is_alphabetic)
                && !label.contains([',', ';', '\t', '|', '"', '>'])
                && (label.ends_with(' ') || rest.starts_with([' ', '\t', '[']))
        });
        let (label, rest) = assigned.unwrap_or(("", line));
        let rest = rest.trim_matches(|c: char| c.is_whitespace() || "[]{}".contains(c));
        let at = "|\t;,".chars().take_while(|&sign| !rest.contains(sign)).count();
        let (delimiter, mut cells) = (DELIMITERS[at], splitters[at].alone(rest));
        let words = cells.iter().take_while(|cell| !is_number(cell)).count();
        let words = match delimiter {
            _ if assigned.is_some() => 0,
            Spaces if words < cells.len() => words,
            _ => words.min(1),
        };
        let label = label.trim().to_owned() + &cells.drain(..words).collect::<Vec<_>>().join(" ");
        Self { line: *number, label, cells, is_assigned: assigned.is_some() && signs.len() > 1 }
    }

    fn is_numbers(&self) -> bool {
        self.cells.iter().all(|cell| is_number(cell))
    }
}

/// The lines of the table, without titles, rules and the sentences around it.
fn strips(lines: &[Line]) -> Vec<Strip> {
    let is_content = |(_, line): &&Line| !is_comment(line) && line.contains(char::is_alphanumeric);
    let mut splitters = DELIMITERS.map(Splitter::new);
    let all = lines
        .iter()
        .filter(is_content)
        .map(|line| (Strip::new(line, &mut splitters), is_prose(&line.1)));
    let is_text = |(strip, is_prose): &(Strip, bool)| {
        strip.cells.is_empty() || (*is_prose && !strip.is_numbers() && !is_known(&strip.label))
    };
    let is_title = |found: &(Strip, bool)| is_text(found) || (found.1 && found.0.cells.len() == 1);
    let mut all: Vec<_> = all.collect();
    let titles = all.iter().take_while(|found| is_title(found)).count();
    let width =
        |at: usize| all.get(at).map(|(s, _)| s.cells.len() + usize::from(!s.label.is_empty()));
    // A line with a word for each cell below it is a header.
    if titles == 0 || width(titles - 1) != width(titles) {
        all.drain(..titles);
    }
    // Grundy's own screens end with a sentence, and have no labels.
    while all.first().is_some_and(|first| !first.0.label.is_empty())
        && all.last().is_some_and(is_text)
    {
        all.pop();
    }
    all.into_iter().map(|(strip, _)| strip).collect()
}

/// How many lines a panel has, if the strips are the columns of a table.
pub(super) fn height(strips: &[Strip]) -> Option<usize> {
    let (first, others) = strips.split_first()?;
    let is_bare = others.iter().all(|strip| strip.label.is_empty());
    let is_long = first.cells.len() >= FEWEST && first.is_numbers();
    if first.label.is_empty() {
        let heaps: Vec<_> =
            strips.iter().step_by(2).flat_map(|strip| &strip.cells).cloned().collect();
        // A line that is one cell off is a fault of the table, which is then named.
        let is_pair =
            |pair: &[Strip]| matches!(pair, [a, b] if a.cells.len().abs_diff(b.cells.len()) < 2);
        // Nim's values go on counting on the next line.
        let goes_on = || counts(&[&first.cells[..], &others[0].cells].concat());
        let is_table = is_bare && is_long && counts(&heaps) && strips.chunks(2).all(is_pair);
        return (is_table && !goes_on()).then_some(2);
    }
    if is_bare {
        let is_list = is_long && strips.iter().all(Strip::is_numbers);
        return (is_list && (others.is_empty() || first.is_assigned)).then_some(1);
    }
    let height = 1 + others.iter().take_while(|strip| strip.label != first.label).count();
    let labels = || strips[..height].iter().map(|strip| strip.label.as_str());
    let is_ours = labels().all(is_known) && !first.cells.iter().any(|cell| is_known(cell));
    let is_sequence = first.cells.len() + 1 >= FEWEST
        && counts(&first.cells)
        && game_column(&[&first.label]).is_none()
        && (height == 2 || is_heaps_name(&first.label));
    let is_labelled = labels().all(|label| !label.is_empty() && !label.contains(" \\ "));
    (height > 1 && is_labelled && (is_ours || is_sequence)).then_some(height)
}

pub(super) fn is_table(head: &[Line]) -> bool {
    // A bare list may be one vast line.
    let is_list = matches!(head, [(_, line)] if !line.contains(char::is_alphabetic));
    !is_list && height(&strips(head)).is_some()
}

pub(super) fn read(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let strips = strips(lines);
    let unlike = "the table starts with a line for each column, but does not go on so";
    let height = height(&strips).ok_or_else(|| fault(path, lines[0].0, unlike))?;
    turned(path, strips, height)
}

/// The table whose columns are the strips, in panels of `height`.
pub(super) fn turned(path: &Path, strips: Vec<Strip>, height: usize) -> Result<Sheet> {
    if height == 1 {
        let line = |Strip { line, cells, .. }| cells.into_iter().map(move |cell| (line, cell));
        return Ok(Sheet::of_terms(0, strips.into_iter().flat_map(line)));
    }
    joined(path, strips, height)
}

/// The same for lines that are known to start with their labels.
pub(super) fn labelled(
    path: &Path,
    lines: impl Iterator<Item = (u64, Vec<String>)>,
    height: usize,
) -> Result<Sheet> {
    let strip = |(line, cells): (u64, Vec<String>)| {
        let mut cells = cells.iter().map(|cell| cell.trim().to_owned());
        let label = cells.next().unwrap_or_default();
        Strip { line, label, cells: cells.collect(), is_assigned: false }
    };
    Ok(Sheet { has_points: true, ..joined(path, lines.map(strip).collect(), height)? })
}

fn joined(path: &Path, strips: Vec<Strip>, height: usize) -> Result<Sheet> {
    let mut sheet = Sheet::of_terms(0, std::iter::empty());
    if !strips[0].label.is_empty() {
        sheet.names = strips[..height].iter().map(|strip| strip.label.clone()).collect();
        sheet.header = Some(strips[0].line);
    }
    for panel in strips.chunks(height) {
        let (width, last) = (panel[0].cells.len(), panel[panel.len() - 1].line);
        if panel.len() < height || panel.iter().zip(&strips).any(|(a, b)| a.label != b.label) {
            return Err(fault(path, last, "these lines do not have the labels of the first ones"));
        }
        if let Some(Strip { line, cells, .. }) = panel.iter().find(|one| one.cells.len() != width) {
            let (count, first) = (cells.len(), panel[0].line);
            return Err(fault(
                path,
                *line,
                format!("it has {count} cells, but line {first} has {width}"),
            ));
        }
        let row = |at: usize| (last, panel.iter().map(|strip| strip.cells[at].clone()).collect());
        sheet.rows.extend((0..width).map(row));
    }
    Ok(sheet)
}
