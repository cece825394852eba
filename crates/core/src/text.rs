//! Small helpers for messages.

use std::fmt::Display;

/// White space, or a mark with no width that travels with copied text.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > 64 {
        return None;
    }
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&word, &name.to_lowercase()), name))
        .filter(|&(distance, name)| {
            (distance <= name.len().div_ceil(3) && distance < word.len().max(name.len()))
                || (word.len() >= 3 && name.starts_with(&word))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// "; did you mean 'name'?", or nothing if no candidate is near.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map_or_else(String::new, |name| format!("; did you mean '{name}'?"))
}

/// An integer with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (i, digit) in digits.char_indices() {
        if (digits.len() - i).is_multiple_of(3) && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// "1 game" or "65,535 games".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A long name, such as that of a set of thousands of moves, with its middle left out.
pub fn shortened(name: &str, most: usize) -> String {
    elided(name, most, (most / 3).saturating_sub(1))
}

/// The same, where at most `tail` characters stand after the ellipsis.
pub fn elided(name: &str, most: usize, tail: usize) -> String {
    let length = name.chars().count();
    if length <= most {
        return name.to_owned();
    }
    let head: String = name.chars().take(most * 2 / 3).collect();
    let tail: String = name.chars().skip(length - tail).collect();
    // Half a number would read as another number.
    match (head.rfind(','), tail.find(',')) {
        (Some(end), Some(start)) => format!("{},…{}", &head[..end], &tail[start..]),
        _ => format!("{head}…{tail}"),
    }
}
