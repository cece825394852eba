//! Lists of edges: two vertices a line, named by numbers or by words.

use std::collections::{HashMap, HashSet};

use grundy_core::Result;
use indexmap::IndexSet;

use super::cells::{FileLine, FileRow, cells, is_comment, is_failed, items, number};
use super::headers::{without_header, without_stray_header, without_titles};
use crate::graph::admit;

/// Vertices by their names, and edges by the places of their ends among those.
#[derive(Default)]
pub struct EdgeList {
    pub names: IndexSet<String>,
    pub edges: Vec<(usize, usize)>,
}

impl EdgeList {
    /// The place of a vertex, which is added if it is new.
    pub fn vertex(&mut self, name: &str) -> Result<usize> {
        let known = self.names.get_index_of(name);
        let place = known.unwrap_or_else(|| self.names.insert_full(name.to_owned()).0);
        admit(self.names.len() as i128).map(|_| place)
    }

    pub fn edge(&mut self, one: &str, other: &str) -> Result<()> {
        let edge = (self.vertex(one)?, self.vertex(other)?);
        self.edges.push(edge);
        Ok(())
    }
}

pub(super) fn read(lines: &[FileLine]) -> Result<EdgeList> {
    let is_content = |line: &&FileLine| !is_comment(line.text) && !line.text.starts_with("sep=");
    let rows =
        lines.iter().filter(is_content).map(|&line| FileRow { line, cells: cells(line.text) });
    let mut rows: Vec<FileRow> =
        rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect();
    let listed =
        if let [FileRow { line, .. }] = rows[..] { items(line.text).zip(Some(line)) } else { None };
    if let Some((items, line)) = &listed {
        rows = items.iter().map(|item| FileRow { line: *line, cells: cells(item) }).collect();
    }
    // A spreadsheet may have empty columns on the left.
    let indents =
        rows.iter().map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count());
    let indent = indents.min().unwrap_or(0);
    rows.iter_mut().for_each(|row| _ = row.cells.drain(..indent));

    refuse_blocks(&rows)?;
    let mut list = EdgeList::default();
    let order = match dimacs(&mut rows) {
        None if listed.is_none() => {
            if without_header(&mut rows)? {
                refuse_neighbours(&rows).map(|()| None)?
            } else {
                without_titles(&mut rows);
                refuse_neighbours(&rows)?;
                without_stray_header(&mut rows)?;
                stated_order(&mut rows)?
            }
        }
        order => order,
    };
    if let Some((line, order)) = order {
        let has_zero = |row: &FileRow| row.numbers().is_some_and(|ends| ends.contains(&0));
        let first = usize::from(!rows.iter().any(has_zero));
        let mut names = (first..order.saturating_add(first)).map(|name| name.to_string());
        names.try_for_each(|name| list.vertex(&name).map(drop)).map_err(|e| line.blame(e))?;
    }
    refuse_other_forms(&rows)?;
    if order.is_none() {
        refuse_numbered_edges(&rows)?;
    }
    let are_numbers = rows.iter().all(|row| row.numbers().is_some());
    for FileRow { line, cells } in &rows {
        if let Some(cell) =
            cells.iter().take(2).find(|cell| is_failed(cell) || cell.contains(['"', '\t']))
        {
            return Err(line.fault(format!("'{cell:.40}' is no vertex")));
        }
        let name = |cell: &str| match number(cell) {
            Some(number) if are_numbers => number.to_string(),
            _ => cell.to_owned(),
        };
        match cells[..] {
            // A vertex that has an edge already needs no line of its own.
            [lone] if !list.names.contains(&name(lone)) || order.is_some() => {
                list.vertex(&name(lone)).map(drop)
            }
            [one, other, ..] if !one.is_empty() && !other.is_empty() => {
                list.edge(&name(one), &name(other))
            }
            _ => return Err(line.fault("an end of the edge is missing")),
        }
        .map_err(|error| line.blame(error))?;
        if let Some((_, order)) = order.filter(|&(_, order)| list.names.len() > order) {
            return Err(line.fault(format!("the header says that there are only {order} vertices")));
        }
    }
    match (&rows[..], lines.last()) {
        _ if order.is_some() || !list.edges.is_empty() => refuse_slips(&list, &rows).map(|()| list),
        ([FileRow { line, .. }, ..], _) | (_, Some(line)) => {
            Err(line.fault("expected an edge, as two vertices"))
        }
        _ => Ok(list),
    }
}

/// Fails if just one or two words come in two spellings. More than that is a scheme.
fn refuse_slips(list: &EdgeList, rows: &[FileRow]) -> Result<()> {
    let mut spellings = HashMap::new();
    let words =
        list.names.iter().filter(|name| name.chars().filter(|c| c.is_alphabetic()).count() > 2);
    let twice = words.filter_map(|name| {
        Some((spellings.insert(name.trim_end_matches('.').to_lowercase(), name)?, name))
    });
    let ([(first, second)] | [(first, second), _]) = twice.collect::<Vec<_>>()[..] else {
        return Ok(());
    };
    let fault = format!(
        "'{second:.40}' may be '{first:.40}'; spell one vertex alike, and two further apart"
    );
    rows.iter()
        .find(|row| row.cells.contains(&second.as_str()))
        .map_or(Ok(()), |row| Err(row.line.fault(fault)))
}

/// Reads the `p edge 5 4` of a file in the DIMACS format, and leaves the ends of each `e 1 2`.
fn dimacs<'a>(rows: &mut Vec<FileRow<'a>>) -> Option<(FileLine<'a>, usize)> {
    let is_note = |row: &FileRow| row.line.text == "c" || row.line.text.starts_with("c ");
    let FileRow { line, cells } = rows.iter().find(|row| !is_note(row))?;
    let ["p", _, order, _] = cells[..] else { return None };
    let order = (*line, number(order)?);
    rows.retain(|row| !is_note(row) && row.cells[0] != "p");
    rows.iter_mut()
        .filter(|row| row.cells.len() > 1 && row.cells[0] == "e")
        .for_each(|row| _ = row.cells.remove(0));
    Some(order)
}

/// Takes off a first line that counts the vertices, and perhaps the edges, and gives that count.
fn stated_order<'a>(rows: &mut Vec<FileRow<'a>>) -> Result<Option<(FileLine<'a>, usize)>> {
    let [first, rest @ ..] = &rows[..] else { return Ok(None) };
    let ends: Option<Vec<_>> = rest.iter().map(FileRow::numbers).collect();
    let counts: Option<Vec<_>> = first.cells.iter().map(|cell| number(cell)).collect();
    let Some((ends, counts)) = ends.zip(counts).filter(|_| !rest.is_empty()) else {
        return Ok(None);
    };
    let mut all = ends.concat();
    all.sort_unstable();
    all.dedup();
    let (order, last) = (counts[0], all[all.len() - 1]);
    let fits = last < order || (last == order && all[0] > 0);
    let is_sure = match counts[..] {
        [_] if all.len() == order && fits => true,
        [_] if fits && ends.iter().all(|ends| ends.len() == 2) => false,
        // The last of these is Matrix Market's.
        [_, edges] if edges == rest.len() && fits => {
            edges > order + 1
                || edges == order
                || (ends.is_sorted_by_key(|ends| ends[0]) && ends[0][0] < order.min(edges))
        }
        [_, columns, edges] if columns == order && edges == rest.len() && fits => true,
        _ => return Ok(None),
    };
    let line = first.line;
    if line.text.contains(['(', '[', '-']) {
        return Ok(None);
    }
    if !is_sure {
        return Err(line.quoted(format!(
            "may be a header that counts, or a part of the graph; write a header as \
             'p edge {order} {}', and move a part further down",
            rest.len()
        )));
    }
    rows.remove(0);
    Ok(Some((line, order)))
}

/// Fails at a language such as Graphviz's, whose words and brackets would pass for vertices.
fn refuse_blocks(rows: &[FileRow]) -> Result<()> {
    let opens = |row: &&FileRow| {
        let text = row.line.text.trim_start();
        let is_dot = ["graph ", "digraph ", "strict "].iter().any(|word| text.starts_with(word));
        text.ends_with(['{', '[']) || (is_dot && text.contains('{'))
    };
    let fault = "is no edge; keep only the edges, one a line";
    rows.iter().find(opens).map_or(Ok(()), |row| Err(row.line.quoted(fault)))
}

/// Fails at a vertex with a list of its neighbours, as in `1: 2 3` or `1 -> 2, 3`.
fn refuse_neighbours(rows: &[FileRow]) -> Result<()> {
    let is_list = |row: &&FileRow| {
        let (first, text) = (row.cells[0], row.line.text.trim_start());
        let is_key = |(key, rest): (&str, &str)| {
            rest.is_empty() || rest.starts_with([' ', '[', '{']) || number(key).is_some()
        };
        row.cells.get(1).is_some_and(|cell| cell.starts_with(':'))
            || !text.starts_with(&format!("\"{first}\""))
                && (first.split_once(':').is_some_and(is_key)
                    || ["->", "--", "→"].iter().any(|arrow| first.contains(arrow)))
    };
    let fault =
        "looks like an adjacency list; write an edge a line, as in 1,2, and put # before a title";
    rows.iter().find(is_list).map_or(Ok(()), |row| Err(row.line.quoted(fault)))
}

/// Fails if three columns may as well be an edge's number and its ends as its ends and its weight.
fn refuse_numbered_edges(rows: &[FileRow]) -> Result<()> {
    let fits = |row: &FileRow| {
        row.cells.len() == 3 && row.cells[1..].iter().all(|it| number(it).is_some())
    };
    if rows.len() < 2 || !rows.iter().all(fits) {
        return Ok(());
    }
    let firsts = HashSet::<_>::from_iter(rows.iter().map(|row| row.cells[0]));
    let start = number(rows[0].cells[0]).unwrap_or(0);
    let counts = rows.iter().zip(start..).all(|(row, at)| number(row.cells[0]) == Some(at));
    let is_apart =
        firsts.len() == rows.len() && rows.iter().all(|row| !firsts.contains(row.cells[1]));
    if counts || is_apart {
        return Err(rows[0].line.fault(
            "the first column may number the edges, or the last may weigh them; put the line \
             id,from,to or from,to,weight above",
        ));
    }
    Ok(())
}

/// Fails unless whatever follows an edge's ends is its weight or its attributes.
fn refuse_other_forms(rows: &[FileRow]) -> Result<()> {
    let is_bits = |row: &FileRow| {
        row.cells.len() == rows.len()
            && row.cells.iter().all(|cell| matches!(number(cell), Some(0 | 1)))
    };
    if rows.len() > 2 && rows.iter().all(is_bits) {
        return Err(rows[0].line.fault("this is an adjacency matrix; list the edges, one a line"));
    }
    let is_weight = |cell: &str| cell.replace(',', ".").parse::<f64>().is_ok();
    let are_weighted = rows
        .iter()
        .all(|row| row.cells.len() == 1 || (row.cells.len() == 3 && is_weight(row.cells[2])));
    let is_long =
        |row: &&FileRow| row.cells.get(2).is_some_and(|more| !more.starts_with(['{', '[']));
    match rows.iter().find(is_long).filter(|_| !are_weighted) {
        Some(FileRow { line, cells }) => Err(line.fault(format!(
            "an edge has two vertices, but '{:.40}' has {} cells",
            line.text,
            cells.len()
        ))),
        None => Ok(()),
    }
}
