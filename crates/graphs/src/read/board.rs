//! Boards that are drawn with `#` for a square and `.` for none.

use grundy_core::Result;

use super::cells::{FileLine, cells, is_comment, is_word};
use crate::graph::{Cell, admit};

/// Whether a line has marks, and nothing else but what may part them.
pub(super) fn is_row(line: &str) -> bool {
    line.contains(['#', '.']) && line.chars().all(|c| "#. \t,;\"".contains(c))
}

/// Whether the lines are a board, and not a list of edges with rules of `#` among its comments.
pub(super) fn is_board(lines: &[FileLine]) -> bool {
    let is_edge = |line: &&FileLine| {
        !is_comment(line.text) && !line.text.trim().starts_with('.') && cells(line.text).len() > 1
    };
    let is_drawn =
        |line: &FileLine| is_row(line.text) || line.text.contains("#.") && line.text.contains(".#");
    let Some(first) = lines.iter().position(is_drawn) else { return false };
    let edges =
        |lines: &[FileLine]| lines.iter().filter(is_edge).filter(|line| !is_row(line.text)).count();
    let is_title = |line: &FileLine| is_blank(line.text) || line.text.split(' ').any(is_word);
    edges(&lines[first..]) == 0
        && (edges(&lines[..first]) <= 1
            || lines[..first].iter().all(is_title) && lines[first..].len() > 1)
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
}

/// The row and the column of each square, row by row.
pub(super) fn squares(lines: &[FileLine]) -> Result<Vec<Cell>> {
    let is_drawn = |line: &FileLine| {
        let is_note =
            line.text.split([' ', ',', ';']).any(|word| is_word(word) && !word.contains('#'));
        line.text.contains(['#', '.']) && !is_note
    };
    let first = lines.iter().position(is_drawn).unwrap_or(0);
    let rows = &lines[first..=lines.iter().rposition(is_drawn).unwrap_or(0)];
    let is_table =
        rows.iter().any(|row| row.text.trim_matches([',', ';', '\t']).contains([',', ';', '\t']));
    let has_neighbours =
        |row: &FileLine| ["##", "#.", ".#", ".."].iter().any(|two| row.text.contains(two));
    let is_table = is_table && !rows.iter().any(has_neighbours);
    let mut marks = Vec::new();
    for (row, line) in rows.iter().enumerate() {
        if is_blank(line.text) && !is_table {
            return Err(line.fault("the board has an empty line; draw an empty row with dots"));
        }
        let text = line.text.replace('"', "");
        let signs: Vec<char> = match is_table {
            true => text
                .split([',', ';', '\t'])
                .flat_map(|cell| cell.trim().chars().chain(cell.trim().is_empty().then_some(' ')))
                .collect(),
            false => text.trim_matches([',', ';', '\t']).chars().collect(),
        };
        for (column, sign) in signs.into_iter().enumerate().filter(|(_, sign)| *sign != ' ') {
            if !"#.".contains(sign) {
                return Err(line.fault(format!(
                    "a board has # for a square and . for none, but here is {sign:?}"
                )));
            }
            marks.push((row, column, sign == '#'));
        }
    }
    let left = marks.iter().map(|mark| mark.1).min().unwrap_or(0);
    // Marks may stand a space apart.
    let step = if !is_table && marks.iter().all(|mark| (mark.1 - left) % 2 == 0) { 2 } else { 1 };
    marks.retain(|mark| mark.2);
    admit(marks.len() as i128).map_err(|error| error.within(rows[0].source))?;
    Ok(marks
        .into_iter()
        .map(|(row, column, _)| (row as i32, ((column - left) / step) as i32))
        .collect())
}
