//! Sequences of values, as people paste them and as papers print them.

use crate::expr::integer;
use crate::text::is_blank;
use crate::{Error, Result};

/// A period in brackets is written out to at least this many values,
const FEWEST_WRITTEN: usize = 200;
/// and for at least this many rounds.
const FEWEST_ROUNDS: usize = 3;

/// The terms of a sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypedTerms {
    /// The index of the first, if the text says.
    pub first: Option<i64>,
    pub values: Vec<i128>,
}

/// Reads `0 1 2`, `0, 1, 2, ...`, `[0,1,2]`, `0 * *2`, a row of digits such as `01A2`, a period in
/// brackets such as `0(12)`, or lines of an index and a value. `allowed` says which values may be.
pub fn terms(typed: &str, allowed: &Allowed) -> Result<TypedTerms> {
    if let Some(terms) = indexed(typed, allowed)? {
        return Ok(terms);
    }
    let text = typed.replace("...", " ");
    if let Some(second) =
        text.find([')', ']']).and_then(|end| Some(end + text[end..].find(['(', '['])?))
    {
        let fault = "these are several lists or pairs, but one list of values is needed";
        return Err(Error::input(fault).at(&text, second..second + 1));
    }
    let words = words(&text);
    // No game starts with a value of two digits, so such a word is a row of one-digit values.
    let is_row = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let period_start = period_start(&text);
    let in_rows = words.iter().all(is_row)
        && words.first().is_some_and(|first| first.starts_with(|c: char| c.is_ascii_digit()))
        && (!text.trim_matches(is_blank).contains(|c: char| is_blank(c) || ",;".contains(c))
            || words.len() == 1
            || (words[0].len() > 1 && words[0].starts_with('0')));
    let has = |case: fn(&char) -> bool| text.chars().any(|c| case(&c));
    if in_rows && has(char::is_ascii_lowercase) && has(char::is_ascii_uppercase) {
        return Err(Error::input(
            "the values mix small and capital letters; use one kind, with A for 10, or numbers",
        ));
    }
    let (mut values, mut preperiod) = (Vec::new(), 0);
    for word in words {
        match in_rows {
            true => values.extend(word.chars().filter_map(|c| c.to_digit(36)).map(i128::from)),
            false => values.push(value(word, &text, allowed)?),
        }
        if period_start.is_some_and(|start| offset(word, &text) < start) {
            preperiod = values.len();
        }
    }
    // Brackets around a whole list, as in (0, 1, 2), are only brackets.
    let period = values.len() - preperiod;
    if period_start.is_some() && period > 0 && (in_rows || preperiod > 0) {
        // A search for the period wants it to fill the later half.
        for at in values.len()..FEWEST_WRITTEN.max(2 * preperiod + FEWEST_ROUNDS * period) {
            values.push(values[at - period]);
        }
    }
    Ok(TypedTerms { first: None, values })
}

/// The values that a sequence may have, and the refusal of any other.
pub struct Allowed {
    pub range: std::ops::RangeInclusive<i128>,
    pub refusal: &'static str,
}

/// The values on one line of a longer list, in which every word is one value.
pub fn separate_values(line: &str, allowed: &Allowed) -> Result<Vec<i128>> {
    let text = line.replace("...", " ");
    words(&text).into_iter().map(|word| value(word, &text, allowed)).collect()
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| is_blank(c) || ",;…()[]{}".contains(c));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if let Some(last) = words.last_mut() {
        *last = last.strip_suffix('.').unwrap_or(last);
    }
    words.retain(|word| !word.is_empty());
    words
}

fn offset(word: &str, text: &str) -> usize {
    word.as_ptr().addr() - text.as_ptr().addr()
}

/// A number, a nimber, or a letter from A for 10. A small letter is a hexadecimal digit.
fn value(word: &str, text: &str, allowed: &Allowed) -> Result<i128> {
    let number = match word.as_bytes() {
        b"*" => Some(1),
        &[letter @ (b'A'..=b'Z' | b'a'..=b'f')] => char::from(letter).to_digit(36).map(i128::from),
        _ => integer(word.trim_start_matches('*')).ok(),
    };
    number.filter(|number| allowed.range.contains(number)).ok_or_else(|| {
        let start = offset(word, text);
        Error::input(allowed.refusal).at(text, start..start + word.len())
    })
}

/// Where the only round brackets open, if they close at the end.
fn period_start(text: &str) -> Option<usize> {
    let (start, end) = (text.find('(')?, text.find(')')?);
    let is_last = words(&text[end..]).is_empty() && text.matches(['(', ')']).count() == 2;
    (start < end && is_last).then_some(start)
}

/// Lines of two words each, of which the first rises.
fn indexed(typed: &str, allowed: &Allowed) -> Result<Option<TypedTerms>> {
    let mut lines = Vec::new();
    for line in typed.split(['\n', '\r']) {
        match words(line.split('#').next().unwrap_or(line))[..] {
            [] => {}
            [index, value] => match index.parse::<i64>() {
                Ok(index) if lines.last().is_none_or(|&(before, _)| before < index) => {
                    lines.push((index, value));
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }
    }
    let gap = lines.windows(2).find(|pair| pair[0].0 + 1 != pair[1].0);
    match (lines.len(), gap) {
        (0 | 1, _) | (2, Some(_)) => Ok(None),
        (_, Some(pair)) => Err(Error::input(format!(
            "the lines give an index and a value, but the index {} follows {}",
            pair[1].0, pair[0].0
        ))),
        (_, None) => {
            let values = lines.iter().map(|(_, word)| value(word, typed, allowed));
            Ok(Some(TypedTerms { first: Some(lines[0].0), values: values.collect::<Result<_>>()? }))
        }
    }
}
