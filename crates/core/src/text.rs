//! Small helpers for messages and for numbers as people type them.

use std::fmt::Display;

use crate::{Error, Result};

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

/// One whole number, typed as `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6`, `10^6`,
/// `10**6` or `2^64-1`.
pub fn integer(typed: &str) -> Result<i128> {
    typed.trim().parse().map_err(|_| Error::input(format!("'{typed}' is not a whole number")))
}
