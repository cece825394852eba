//! graph6 and sparse6, as Brendan McKay's `formats.txt` defines them. Both have six bits to a
//! character, from `?` on, and start with the number of vertices.

use grundy_core::text::counted;
use grundy_core::{Error, Result};

use super::cells::{is_comment, is_word};
use crate::graph::admit;

const ZERO: u8 = b'?';
/// The heads of a column of graphs.
const HEADS: [&str; 6] = ["graph", "graphs", "graph6", "g6", "sparse6", "s6"];

/// One graph's text, which has been checked.
#[derive(Clone, Copy)]
pub struct Coded<'a> {
    pub vertices: usize,
    pub is_sparse: bool,
    data: &'a [u8],
}

/// Whether `text` has only the characters of these formats.
pub(super) fn is_coded(text: &str) -> bool {
    let data = text.strip_prefix([':', ';', '&']).unwrap_or(text);
    text.starts_with(">>") || data.bytes().all(|byte| (ZERO..=b'~').contains(&byte))
}

fn number(sixes: &[u8]) -> u64 {
    sixes.iter().fold(0, |number, six| number << 6 | u64::from(six - ZERO))
}

impl<'a> Coded<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let (is_sparse, rest) = text.strip_prefix(':').map_or((false, text), |rest| (true, rest));
        let fault = |why: String| {
            let format = if is_sparse { "sparse6" } else { "graph6" };
            Err(Error::input(format!("'{text:.30}' is not {format}: {why}")))
        };
        match rest.chars().find(|c| !('?'..='~').contains(c)) {
            Some('&') if text.starts_with('&') => {
                return fault("it is digraph6, and these games have undirected graphs".into());
            }
            Some(';') if text.starts_with(';') => {
                return fault("it is incremental sparse6; nauty's copyg -s writes it out".into());
            }
            Some(other) => return fault(format!("it has the character {other:?}")),
            None => {}
        }
        let (skipped, length) = match rest.as_bytes() {
            [b'~', b'~', ..] => (2, 6),
            [b'~', ..] => (1, 3),
            _ => (0, 1),
        };
        let Some((size, data)) = rest.as_bytes()[skipped..].split_at_checked(length) else {
            return fault("it ends within its number of vertices".into());
        };
        let vertices = admit(number(size).into())?;
        let pairs = vertices * vertices.saturating_sub(1) / 2;
        let padding =
            data.last().map_or(0, |last| (last - ZERO) & ((1 << ((6 - pairs % 6) % 6)) - 1));
        if !is_sparse && data.len() != pairs.div_ceil(6) {
            let wanted = counted(skipped + length + pairs.div_ceil(6), "character");
            return fault(format!("a graph of order {vertices} has {wanted}, not {}", text.len()));
        }
        if !is_sparse && padding != 0 {
            return fault("its last character has edges past the last vertex".into());
        }
        Ok(Self { vertices, is_sparse, data })
    }

    /// Gives `visit` both ends of each edge. In sparse6, they may be equal, and may come again.
    #[inline]
    pub fn edges(self, mut visit: impl FnMut(usize, usize)) {
        let bit = |at: usize| usize::from((self.data[at / 6] - ZERO) >> (5 - at % 6) & 1);
        if !self.is_sparse {
            let pairs = (0..self.vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
            return pairs
                .enumerate()
                .filter(|(at, _)| bit(*at) == 1)
                .for_each(|(_, (a, b))| visit(a, b));
        }
        // Each step has a bit that moves on to the next vertex, and then a vertex's number.
        let (width, mut current) = (1 + self.vertices.next_power_of_two().ilog2() as usize, 0);
        for step in (0..6 * self.data.len() / width).map(|step| step * width) {
            let other = (step + 1..step + width).fold(0, |number, at| number << 1 | bit(at));
            current += bit(step);
            if other > current {
                current = other;
            } else if current < self.vertices {
                visit(other, current);
            }
        }
    }
}

/// The graph6 of a graph of at most 258,047 vertices. It has no room for a loop.
pub fn graph6(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> String {
    let size = [63, vertices >> 12, vertices >> 6 & 63, vertices & 63].map(|six| six as u8);
    let mut sixes = size[if vertices < 63 { 3 } else { 0 }..].to_vec();
    let start = sixes.len();
    sixes.resize(start + (vertices * vertices.saturating_sub(1) / 2).div_ceil(6), 0);
    for (a, b) in edges.into_iter().filter(|(a, b)| a != b) {
        let at = a.max(b) * (a.max(b) - 1) / 2 + a.min(b);
        sixes[start + at / 6] |= 32 >> (at % 6);
    }
    sixes.into_iter().map(|six| char::from(ZERO + six)).collect()
}

/// Picks the graphs from the lines of a file, which may be a table with a column of them.
#[derive(Default)]
pub struct CodedLines {
    column: usize,
    has_begun: bool,
}

impl CodedLines {
    /// The graph on the next line with its text, unless that is a comment, a title or a header.
    pub fn read<'a>(&mut self, line: &'a str) -> Result<Option<(&'a str, Coded<'a>)>> {
        let line = line.trim();
        let line =
            [">>graph6<<", ">>sparse6<<"].iter().fold(line, |line, h| line.trim_start_matches(h));
        let is_report = line.starts_with(">A") || line.starts_with(">Z");
        let is_mark = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\'' | '=');
        if is_report || is_comment(line) || line.starts_with("sep=") || line.chars().all(is_mark) {
            return Ok(None);
        }
        // No graph has one of these marks, so they part the cells of any table.
        let cells = || line.split(is_mark).filter(|cell| !cell.is_empty());
        let is_head = |cell: &str| HEADS.iter().any(|head| head.eq_ignore_ascii_case(cell));
        let text = match cells().nth(self.column) {
            _ if line.starts_with(';') && is_coded(line) => line,
            cell => cell.unwrap_or(line),
        };
        match Coded::new(text) {
            Ok(coded) => {
                self.has_begun = true;
                Ok(Some((text, coded)))
            }
            Err(_) if is_head(text) && self.has_begun => Ok(None),
            Err(_) if !self.has_begun && cells().count() == 1 && is_head(text) => Ok(None),
            Err(_) if !self.has_begun && cells().filter(|cell| is_word(cell)).count() > 1 => {
                // An index has no head.
                let is_table = !line.contains(' ') || line.contains("  ") || line.contains(", ");
                let head = cells().position(is_head).filter(|_| is_table);
                self.column = head.map_or(0, |at| at + usize::from(line.starts_with([',', ';'])));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
