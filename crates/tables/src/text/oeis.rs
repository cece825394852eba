//! An entry of the OEIS: in its internal format, as text copied from its page, or as JSON.

use std::path::Path;

use grundy_core::{Error, Result};
use serde_json::Value;

use super::lines::fault;
use super::sheet::{Line, Sheet};

const SEVERAL: &str = "this is a second entry of the OEIS; keep one in a file";

/// A line without the number of the sequence that may start it.
fn unnumbered(line: &str) -> &str {
    let line = line.trim();
    let digits = line.strip_prefix('A').and_then(|rest| rest.get(..6));
    let is_number = digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    if is_number { line[7..].trim_start() } else { line }
}

/// The letter and the text of a line such as `%S A000045 0,1,1,2`.
fn field(line: &str) -> Option<(&str, &str)> {
    let (letter, rest) = line.trim_start().strip_prefix('%')?.split_at_checked(1)?;
    rest.starts_with(char::is_whitespace).then(|| (letter, unnumbered(rest)))
}

/// The terms on a line of the page, where links may follow them, or of the file `stripped`.
fn listed(line: &str) -> Option<&str> {
    let terms = unnumbered(line).split("(list;").next()?.trim();
    let is_list = terms.chars().all(|c| c.is_ascii_digit() || ", -".contains(c));
    (is_list && terms.matches(',').count() > 1).then_some(terms)
}

pub(super) fn is_entry(head: &[Line]) -> bool {
    head.iter().any(|(_, line)| {
        let is_numbered = unnumbered(line).len() < line.trim().len() && listed(line).is_some();
        field(line).is_some_and(|(letter, _)| letter == "S")
            || line.split_whitespace().next() == Some("OFFSET")
            || is_numbered
    })
}

/// The terms on some lines, from the index that `offset` starts with.
fn sheet(path: &Path, data: &[(u64, &str)], offset: Option<(u64, &str)>) -> Result<Sheet> {
    if data.is_empty() {
        return Err(Error::input(format!("{} has no terms of a sequence", path.display())));
    }
    let (line, offset) = offset.unwrap_or((0, "0"));
    let first = offset.split(',').next().and_then(|first| first.trim().parse().ok());
    let first = first.ok_or_else(|| fault(path, line, "the offset is no whole number"))?;
    let terms = data.iter().flat_map(|&(line, terms)| {
        terms.trim_matches([',', ' ']).split(',').map(move |term| (line, term.trim().to_owned()))
    });
    Ok(Sheet::of_terms(first, terms))
}

pub(super) fn entry(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let fields = |letters: &str| -> Vec<(u64, &str)> {
        let all = lines.iter().filter_map(|(number, line)| Some((*number, field(line)?)));
        all.filter(|(_, (letter, _))| letters.contains(letter)).map(|(n, f)| (n, f.1)).collect()
    };
    if let Some((second, _)) = fields("S").get(1) {
        return Err(fault(path, *second, SEVERAL));
    }
    if !fields("S").is_empty() {
        // Older entries have their terms twice, the second time with their signs.
        let data = if fields("V").is_empty() { fields("STU") } else { fields("VWX") };
        return sheet(path, &data, fields("O").first().copied());
    }
    let offsets: Vec<_> =
        (0..lines.len()).filter(|&at| lines[at].1.trim().starts_with("OFFSET")).collect();
    let above = &lines[..offsets.first().copied().unwrap_or(lines.len())];
    let data: Vec<_> = above.iter().filter_map(|(n, line)| Some((*n, listed(line)?))).collect();
    match offsets[..] {
        [] if data.len() > 1 => Err(fault(path, data[1].0, SEVERAL)),
        [] => sheet(path, &data, None),
        [at] => {
            let beside = lines[at].1.trim()["OFFSET".len()..].trim();
            let below = lines.get(at + 1).filter(|_| beside.is_empty());
            sheet(path, &data, Some(below.map_or((lines[at].0, beside), |(n, line)| (*n, line))))
        }
        [_, second, ..] => Err(fault(path, lines[second].0, SEVERAL)),
    }
}

pub(super) fn is_json(head: &[Line]) -> bool {
    ["\"number\":", "\"data\":"].iter().all(|key| head.iter().any(|(_, line)| line.contains(key)))
}

pub(super) fn json(path: &Path, lines: &[Line]) -> Result<Sheet> {
    let refuse = |what: String| Error::input(format!("{} {what}", path.display()));
    let text: String = lines.iter().map(|(_, line)| line.as_str()).collect();
    let all: Value =
        serde_json::from_str(&text).map_err(|e| refuse(format!("is not JSON: {e}")))?;
    let found = all.get("results").unwrap_or(&all);
    let [entry] = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice) else {
        return Err(refuse("does not have just one entry of the OEIS".into()));
    };
    let field = |key: &str| {
        let line = lines.iter().find(|(_, line)| line.contains(&format!("\"{key}\":")))?.0;
        Some((line, entry[key].as_str()?))
    };
    sheet(path, field("data").as_slice(), field("offset"))
}
