//! A program's output: an index and a value, again and again, with the same text between them, as
//! in `sg[0] = 0, sg[1] = 1`, `n=0 g=0` or `[(0, 0), (1, 1)]`.

use super::dialect::Dialect;
use super::lines::{Head, is_comment, uncommented};
use super::number::whole;
use super::split::Delimiter;

/// What every pair has around its index, without any spaces.
#[derive(PartialEq, Eq)]
pub(super) struct PairForm {
    /// The word before it.
    name: String,
    /// All that is between it and the value.
    between: String,
}

/// The numbers on a line, each with the text before it. Digits that end a name are no number.
fn numbers(line: &str) -> Vec<(&str, &str)> {
    let (bytes, mut found, mut end, mut at) = (line.as_bytes(), Vec::new(), 0, 0);
    while at < bytes.len() {
        let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
        let is_first = is_digit(at) || (bytes[at] == b'-' && is_digit(at + 1));
        let start = at;
        at += 1;
        if is_first && !bytes[..start].last().is_some_and(u8::is_ascii_alphanumeric) {
            while is_digit(at) || (bytes.get(at) == Some(&b'.') && is_digit(at + 1)) {
                at += 1;
            }
            found.push((&line[end..start], &line[start..at]));
            end = at;
        }
    }
    found
}

impl PairForm {
    fn new(before: &str, between: &str) -> Self {
        let name = before.split(|c: char| !c.is_alphabetic()).rfind(|word| !word.is_empty());
        Self { name: name.unwrap_or("").into(), between: between.split_whitespace().collect() }
    }

    /// The form of the pairs in a file that starts with `head`, and the line of the first.
    pub fn find(head: &Head, is_json: bool) -> Option<(Self, u64)> {
        let lines = || head.lines.iter().filter(|(_, line)| !is_comment(line));
        // A title may look like a pair, so the form is that of the first line that another bears out.
        let (form, before) = lines().take(10).find_map(|(_, line)| {
            let found = numbers(uncommented(line));
            let &[.., (before, _), (between, _)] = &found[..] else { return None };
            let is_bare = between.trim_matches([' ', '\t', ',']).is_empty();
            if is_bare && !before.trim_end().ends_with(['(', '[']) {
                return None;
            }
            let form = Self::new(before, between);
            let pairs = lines().filter_map(|(_, line)| form.read(uncommented(line)).ok()).flatten();
            let indices: Vec<_> = pairs.map(|[index, _]| index).take(4).collect();
            let rises = indices.len() > 1 && indices.is_sorted_by(|a, b| a < b);
            rises.then_some((form, before.trim_end()))
        })?;
        let is_tuple = form.between == "," && before.ends_with(['(', '[']) && form.name.is_empty();
        let is_pair = match form.between.as_str() {
            between if is_json => is_tuple || between == "\":",
            between if between.contains(['=', ':', '>', '→', '↦']) => true,
            between => {
                is_tuple || (!form.name.is_empty() && between.chars().all(char::is_alphabetic))
            }
        };
        // A line that has a part of the form may be a damaged pair, so it is no title.
        let is_first = |line: &str| {
            let squeezed: String = line.split_whitespace().collect();
            form.read(uncommented(line)).is_ok_and(|pairs| !pairs.is_empty())
                || (form.between.len() > 1 && squeezed.contains(&form.between))
        };
        let first = lines().find(|(_, line)| is_first(line))?.0;
        let is_table = |table: Dialect| {
            let has_columns = table.names.len() > 1 && table.delimiter != Delimiter::Spaces;
            let parts = |sign| matches!(table.delimiter, Delimiter::Sign(own) if own == sign);
            table.header < first
                && (table.game.is_some()
                    || table.delimiter == Delimiter::Markdown
                    || (has_columns && form.between.bytes().chain([b'\t']).any(parts)))
        };
        (is_pair && !form.between.is_empty() && !Dialect::find(head).is_some_and(is_table))
            .then_some((form, first))
    }

    pub fn read(&self, line: &str) -> Result<Vec<[i64; 2]>, String> {
        let found = numbers(line);
        let pair = |pair: &[(&str, &str)]| match *pair {
            [(before, index), (between, value)] if Self::new(before, between) == *self => {
                Some([whole(index)?, whole(value)?])
            }
            _ => None,
        };
        let is_lost = found.is_empty() && line.contains(char::is_alphanumeric);
        found.chunks(2).map(pair).collect::<Option<_>>().filter(|_| !is_lost).ok_or_else(|| {
            "this line does not give an index and a value, both whole, as the others do".into()
        })
    }
}
