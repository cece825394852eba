//! What `grid`, `period`, `quotient` and `options` print.

use std::path::Path;

use grundy_core::Result;

use super::lines::{fault, is_prose};
use super::sheet::{Line, Sheet};
use crate::names::corner;

pub(super) fn heads_grid(line: &str) -> bool {
    line.split_once(" │").is_some_and(|(names, _)| corner(names).is_some())
}

/// One matrix, or one below each game of a family.
pub(super) fn grid(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let cells = |line: &str| -> Vec<String> {
        let words = line.split(|c: char| c.is_whitespace() || c == '│').filter(|w| !w.is_empty());
        words.map(|word| word.replace('·', "").replace('\\', " \\ ")).collect()
    };
    let first = lines.iter().position(|(_, line)| heads_grid(line)).unwrap_or(0);
    let mut sheet =
        Sheet { names: cells(&lines[first].1), header: Some(lines[first].0), ..Sheet::default() };
    // The summary of a family counts its games.
    let is_family = first > 0
        && lines.iter().any(|(_, line)| line.contains(" games: ") || line.contains(" game: "));
    let (width, mut game) = (sheet.names.len(), None);
    for (at, (number, line)) in lines.iter().enumerate().skip(first) {
        if heads_grid(line) {
            game = is_family.then(|| lines[at - 1].1.clone());
            if at > first && (!is_family || cells(line) != sheet.names) {
                return Err(fault(path, *number, "a second table starts here; keep one in a file"));
            }
        } else if line.contains('│') && cells(line).len() == width {
            sheet.rows.push((*number, game.iter().cloned().chain(cells(line)).collect()));
        } else if !(line.contains('┼')
            || is_prose(line)
            || lines.get(at + 1).is_some_and(|next| heads_grid(&next.1)))
        {
            return Err(fault(path, *number, format!("the grid's rows have {width} cells")));
        }
    }
    sheet.names.splice(..0, is_family.then(|| "game".to_owned()));
    Ok(sheet)
}

pub(super) fn quotient(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let row = |(number, line): &Line| Some((*number, line.strip_prefix("heap ")?.to_owned()));
    elements(path, &lines.iter().filter_map(row).collect::<Vec<_>>())
}

/// A quotient's elements, from lines that each start with the heap of their first.
pub(super) fn elements(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let names = vec!["heap".into(), "element".into()];
    let mut sheet = Sheet { names, header: Some(1), ..Sheet::default() };
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let first = words.next().and_then(|heap| heap.trim_end_matches('+').parse::<u32>().ok());
        let first = first.ok_or_else(|| fault(path, *number, "the line starts with no heap"))?;
        let row = |(heap, word): (u64, &str)| (*number, vec![heap.to_string(), word.into()]);
        sheet.rows.extend((first.into()..).zip(words).map(row));
    }
    Ok(sheet)
}

/// The answers of `period`, such as `0.28: period 53, saltus 16, preperiod 1` above its proof.
pub(super) fn period(lines: &[Line]) -> Option<Sheet> {
    let row = |pair: &[Line]| {
        let status = match pair[1].1.split(' ').take(2).collect::<Vec<_>>()[..] {
            ["proved", "by"] => "proved",
            ["not", "proved:"] => "conjectured",
            ["no", "period" | "outcome"] => "open",
            _ => return None,
        };
        let (title, answer) = pair[0].1.rsplit_once(": ")?;
        let (title, misere) = title.strip_suffix(", misère").map_or((title, "0"), |t| (t, "1"));
        let (game, at) = title.rsplit_once(" at ").unwrap_or((title, ""));
        let words: Vec<&str> = answer.split(' ').collect();
        let after = |name| words.windows(2).find(|two| two[0] == name).map_or("", |two| two[1]);
        let is_outcome = words.contains(&"outcome") || pair[1].1.starts_with("no outcome");
        let texts = [game, at, status, if is_outcome { "outcome" } else { "grundy" }, misere];
        let numbers = ["preperiod", "period", "saltus"].map(|name| after(name).replace(',', ""));
        Some((pair[0].0, texts.map(String::from).into_iter().chain(numbers).collect()))
    };
    let rows: Vec<_> = lines.windows(2).filter_map(row).collect();
    let names = "game at status of misere preperiod period saltus".split(' ').map(String::from);
    Some(Sheet { names: names.collect(), header: Some(rows.first()?.0), rows, has_points: true })
}

/// Whether a line is the summary of `options`, which stands below its table if it has one.
pub(super) fn ends_options(line: &str) -> bool {
    let words = Vec::from_iter(line.rsplit(' ').take(4));
    matches!(words[..], ["P-position" | "P-positions", _, "with", "option," | "options,"])
}

/// Columns that are two spaces apart or more, since an option has single ones.
pub(super) fn options(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let cells = |line: &str| {
        let cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
        Vec::from_iter(cells.map(|cell| if cell == "-" { String::new() } else { cell.into() }))
    };
    let end = lines.iter().position(|(_, line)| ends_options(line)).unwrap_or(lines.len());
    if let Some((number, _)) = lines.iter().skip(end + 1).find(|(_, line)| ends_options(line)) {
        return Err(fault(path, *number, "a second table ends here; keep one in a file"));
    }
    let Some(header) = lines[..end].iter().position(|(_, line)| cells(line)[0] == "option") else {
        let (number, summary) = &lines[end];
        let names = ["option", "outcome", "grundy"].map(String::from).into();
        return match summary.contains(": 0 options") {
            true => Ok(Sheet { names, header: Some(*number), ..Sheet::default() }),
            false => Err(fault(path, *number, "no table of options stands above this")),
        };
    };
    let names = cells(&lines[header].1);
    let rows = lines[header + 1..end].iter().filter(|(_, line)| !line.starts_with('…'));
    let rows = Vec::from_iter(rows.map(|(number, line)| (*number, cells(line))));
    match rows.iter().find(|(_, row)| row.len() != names.len()) {
        Some((number, _)) => {
            Err(fault(path, *number, format!("the rows have {} cells", names.len())))
        }
        None => Ok(Sheet { names, header: Some(lines[header].0), rows, has_points: true }),
    }
}
