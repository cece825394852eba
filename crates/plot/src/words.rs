//! Numbers and names as a figure prints them.

pub use grundy_core::text::counted;
use grundy_core::text::{elided, grouped};
use grundy_core::typeset::{raised, upright};

use crate::notation;

/// Whole numbers below this are exact as floats.
pub const EXACT: f64 = (1u64 << 53) as f64;

/// The most characters of a name on an axis or in a legend.
const LONGEST_NAME: usize = 28;

/// A whole number, with commas between its thousands and a true minus sign.
pub fn whole(number: impl Into<i128>) -> String {
    grouped(number.into()).replace('-', "−")
}

/// A value from a table: exact if it is whole, else to six figures.
pub fn number(value: f64) -> String {
    if value.abs() >= EXACT {
        format!("≈{}", scientific(value))
    } else if value.fract() == 0.0 {
        whole(value as i64)
    } else if value.abs() < 1e-4 {
        scientific(value)
    } else {
        let decimals = (5 - value.abs().log10().floor() as i32).max(1) as usize;
        let text = format!("{value:.decimals$}");
        let (units, part) = text.trim_end_matches('0').split_once('.').unwrap_or((&text, ""));
        format!("{}.{part}", grouped(units)).trim_end_matches('.').replace('-', "−")
    }
}

/// Such as 10⁶ or 2.5×10⁻⁷.
pub fn scientific(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let text = format!("{value:.5e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let ten = power(10, exponent);
    match digits.trim_end_matches('0').trim_end_matches('.') {
        "1" => ten,
        digits => format!("{}×{ten}", digits.replace('-', "−")),
    }
}

/// Such as 2¹².
pub fn power(base: u32, exponent: impl ToString) -> String {
    format!("{base}{}", raised(&exponent.to_string().replace('-', "−")).unwrap_or_default())
}

/// `text` with plain letters for its variables.
pub fn plain(text: &str) -> String {
    text.chars().map(upright).collect()
}

/// A column's name without the capitals that a spreadsheet may have given one of ours.
pub fn column(name: &str) -> String {
    let lower = name.to_lowercase();
    let ours = ["heap", "game", "outcome", "period", "preperiod"].contains(&lower.as_str());
    let is_heap = lower.strip_prefix('h').is_some_and(|place| place.parse::<u32>().is_ok());
    if ours || is_heap || in_words(&lower).is_some() { lower } else { name.into() }
}

/// What a column is called on an axis.
pub fn heading(column: &str) -> String {
    in_words(column).map_or(shortened(&notation::variable(column), 2 * LONGEST_NAME), str::to_owned)
}

fn in_words(column: &str) -> Option<&'static str> {
    Some(match column {
        "grundy" => "Grundy value",
        "largest" => "largest move",
        "size" => "number of moves",
        "max_grundy" => "largest Grundy value",
        "max_grundy_heap" => "heap of the largest value",
        "outcome_period" => "outcome period",
        "outcome_preperiod" => "outcome preperiod",
        "rare_heaps" => "rare heaps",
        "last_rare_heap" => "last rare heap",
        _ => return None,
    })
}

/// A game's own name in words, as a title.
pub fn given_name(name: &str) -> String {
    crate::font::printable(&shortened(name, 80))
}

/// A cell of text, short enough for an axis.
pub fn name(text: &str) -> String {
    crate::font::printable(&shortened(&notation::cell(text), LONGEST_NAME))
}

/// Those of a column. If two would read alike, all lose the words that they start and end with.
pub fn names(all: &[String]) -> Vec<String> {
    let shown = Vec::from_iter(all.iter().map(|text| name(text)));
    if shown.iter().collect::<std::collections::HashSet<_>>().len() == all.len() {
        return shown;
    }
    let mut words = Vec::from_iter(all.iter().map(|text| Vec::from_iter(text.split(' '))));
    // It takes a word from the end of each, and says whether it took any.
    let trim = |words: &mut Vec<Vec<&str>>| {
        let mut trimmed = false;
        while words.iter().all(|own| own.len() > 1 && own.last() == words[0].last()) {
            words.iter_mut().for_each(|own| _ = own.pop());
            trimmed = true;
        }
        words.iter_mut().for_each(|own| own.reverse());
        if trimmed { "…" } else { "" }
    };
    let (end, start) = (trim(&mut words), trim(&mut words));
    words.iter().map(|own| name(&format!("{start}{}{end}", own.join(" ")))).collect()
}

/// `text`, with an ellipsis for its middle if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    elided(text, most, most / 3)
}
