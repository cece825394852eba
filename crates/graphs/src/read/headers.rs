//! What stands above a list of edges. A line is dropped only if it is surely no edge, and refused
//! if it may be either.

use std::collections::HashSet;

use grundy_core::{Error, Result};

use super::cells::{FileRow, number};

/// What a header calls an end of an edge, apart from any digit. The second kind has other uses too.
const ENDS: &str =
    "source target from to src dst fromnodeid tonodeid sourceid targetid nodea nodeb";
const LOOSE_ENDS: &str = "node vertex dest destination start end head tail first second origin";
/// What it calls other columns.
const OTHERS: &str = "id edge edgeid index no nr row weight w cost length distance capacity label";

fn letters(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphabetic()).collect()
}

fn is_among(words: &str, cell: &str) -> bool {
    let word = letters(cell);
    words.split_whitespace().any(|known| known.eq_ignore_ascii_case(&word))
}

fn is_end(cell: &str) -> bool {
    is_among(ENDS, cell) || is_among(LOOSE_ENDS, cell)
}

/// The digit or the lone letter by which a name such as `v1`, `Person A` or `x` is counted.
fn counter(name: &str) -> Option<char> {
    let mut back = name.chars().rev();
    let last = back.next().filter(char::is_ascii_alphanumeric)?;
    let is_apart = |c: char| !c.is_alphabetic() || (c.is_lowercase() && last.is_uppercase());
    (last.is_ascii_digit() || back.next().is_none_or(is_apart)).then_some(last)
}

/// Whether `next` is the name after `name`, as `v2` is after `v1`, and `y` after `x`.
fn follows(name: &str, next: &str) -> bool {
    counter(name).zip(counter(next)).is_some_and(|(one, other)| {
        one as u8 + 1 == other as u8 && name[..name.len() - 1] == next[..next.len() - 1]
    })
}

/// The names in the rows that do not just repeat `row`.
fn names_beside<'a>(row: &FileRow, rows: &[FileRow<'a>]) -> HashSet<&'a str> {
    let others = rows.iter().filter(|other| other.cells != row.cells);
    others.flat_map(|other| other.cells.iter().copied()).collect()
}

/// Whether it has a number, and differs only by that from one of the `names`.
fn is_numbered_like(name: &str, names: &HashSet<&str>) -> bool {
    let stem = |name: &str| match number(name) {
        Some(_) => Some(String::new()),
        None => name.contains(|c: char| c.is_ascii_digit()).then(|| letters(name)),
    };
    stem(name).is_some_and(|own| names.iter().any(|name| stem(name).as_ref() == Some(&own)))
}

fn doubt(row: &FileRow) -> Error {
    row.line.quoted(
        "may be a header, or a part of the graph; put # before it if it is a header, and else the \
         line from,to above it",
    )
}

/// Whether a row names the columns of those below it.
fn is_header(rows: &[FileRow], at: usize) -> Result<bool> {
    let (row, below) = (&rows[at], &rows[at + 1..]);
    let names = names_beside(row, below);
    let ends = Vec::from_iter(row.cells.iter().copied().filter(|cell| is_end(cell)));
    if ends.len() > 1 {
        // The vertices themselves may be called node1 and node2, or source and target.
        return match ends.iter().any(|end| is_numbered_like(end, &names)) {
            false if ends.iter().any(|end| names.contains(end)) && !ends.contains(&"from") => {
                Err(doubt(row))
            }
            are_vertices => Ok(!are_vertices),
        };
    }
    let Some(next) = below.first().filter(|next| (3..=row.cells.len()).contains(&next.cells.len()))
    else {
        return Ok(false);
    };
    let is_name = |cell: &&str| {
        cell.is_empty() || (cell.starts_with(char::is_alphabetic) && !names.contains(cell))
    };
    Ok(row.cells.iter().all(is_name)
        && (row.cells.iter().any(|cell| is_among(OTHERS, cell))
            || next.cells.iter().any(|cell| cell.replace(',', ".").parse::<f64>().is_ok())))
}

/// The two columns of a wide header that hold the ends.
fn columns(header: &FileRow) -> Result<[usize; 2]> {
    let cells = &header.cells;
    let is_paired = |cell: &str| cells.iter().any(|it| follows(cell, it) || follows(it, cell));
    let is_free = |cell: &str| !cell.is_empty() && !is_among(OTHERS, cell);
    let rules: [&dyn Fn(&str) -> bool; 4] =
        [&|it| is_among(ENDS, it), &is_end, &is_free, &is_paired];
    let found = rules.iter().find_map(|rule| {
        Vec::from_iter((0..cells.len()).filter(|&at| rule(cells[at]))).try_into().ok()
    });
    let fault = "does not say which two columns hold an edge's ends; name them from and to";
    found.ok_or_else(|| header.line.quoted(fault))
}

/// Drops a header with any titles above it, and the columns that are no ends. Says if there was one.
pub(super) fn without_header(rows: &mut Vec<FileRow>) -> Result<bool> {
    for at in 0..rows.len().min(5) {
        if is_header(rows, at)? {
            let header = rows[at].cells.clone();
            // Below what may be an edge, `start,end` may be one too.
            let above = rows[..at].iter().find(|row| row.cells.len() == header.len());
            if let Some(row) = above.filter(|_| !header.iter().any(|cell| is_among(ENDS, cell))) {
                return Err(doubt(row));
            }
            let ends = (header.len() > 2).then(|| columns(&rows[at])).transpose()?;
            rows.drain(..=at);
            rows.retain(|row| row.cells != header);
            for row in rows.iter_mut().filter(|row| row.cells.len() > 1) {
                let Some(ends) = ends else { break };
                row.cells = ends.iter().filter_map(|&at| row.cells.get(at).copied()).collect();
            }
            rows.retain(|row| !row.cells.is_empty());
            return Ok(true);
        }
        // Only titles stand above a header.
        let (row, names) = (&rows[at], names_beside(&rows[at], rows));
        let is_known = |end: &&str| names.contains(end) || is_numbered_like(end, &names);
        if row.cells.len() > 1 && row.cells[..2].iter().any(|end| !end.is_empty() && is_known(end))
        {
            break;
        }
    }
    Ok(false)
}

/// Drops words above a list of numbers, which are no vertices.
pub(super) fn without_titles(rows: &mut Vec<FileRow>) {
    let is_numbered = |row: &FileRow| row.numbers().is_some();
    let Some(top @ 1..) = rows.iter().position(is_numbered) else { return };
    let (titles, edges) = rows.split_at(top);
    let is_key = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains(':');
    let is_title = |row: &FileRow| match row.cells.len() {
        ..=2 => row.cells.iter().all(|cell| number(cell).is_none()),
        _ if is_key(row.cells[0]) => false,
        width => width != edges[0].cells.len() || row.cells[0].is_empty(),
    };
    if edges.iter().all(is_numbered)
        && titles.iter().all(is_title)
        && titles.iter().filter(|row| row.cells.len() == 2).count() < 2
    {
        let has_index = rows[top - 1].cells[0].is_empty();
        rows.drain(..top);
        rows.iter_mut()
            .filter(|row| has_index && row.cells.len() > 1)
            .for_each(|row| _ = row.cells.remove(0));
    }
}

/// Settles a first line that touches no other: it stays if it is named like the rest, goes if it
/// counts two columns in a way of its own, and is else refused.
pub(super) fn without_stray_header(rows: &mut Vec<FileRow>) -> Result<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    let (names, header) = (names_beside(first, rows), first.cells.clone());
    let is_edge = |row: &FileRow| {
        row.cells != header && row.cells.get(1).is_some_and(|&end| end != row.cells[0])
    };
    let ends = &header[..header.len().min(2)];
    let is_like = |end: &&str| {
        names.contains(end)
            || is_numbered_like(end, &names)
            || names.iter().any(|name| follows(end, name) || follows(name, end))
    };
    let has_weight = header.len() > 2 && !header[2].starts_with(char::is_alphabetic);
    if has_weight || !rows.iter().any(is_edge) || ends.iter().any(is_like) {
        return Ok(());
    }
    let kind = |name: &str| counter(name).map(|last| last.is_ascii_digit());
    let others = rows.iter().filter(|row| row.cells != header);
    let is_apart =
        |one| others.flat_map(|row| row.cells.iter().take(2)).all(|it| kind(it) != kind(one));
    if let [one, other] = header[..]
        && follows(one, other)
        && number(one).is_none()
        && is_apart(one)
    {
        rows.retain(|row| row.cells != header);
        return Ok(());
    }
    Err(doubt(first))
}
