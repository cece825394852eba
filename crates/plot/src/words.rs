//! Numbers and names as a figure prints them.

use grundy_core::text::{elided, grouped};

/// Whole numbers below this are exact as floats.
pub const EXACT: f64 = (1u64 << 53) as f64;

/// The most characters of a name on an axis or in a legend.
const LONGEST_NAME: usize = 28;

/// A whole number, with commas from five digits on and a true minus sign.
pub fn whole(number: impl Into<i128>) -> String {
    let number = number.into();
    let text = if number.abs() < 10_000 { number.to_string() } else { grouped(number) };
    text.replace('-', "−")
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
        text.trim_end_matches('0').trim_end_matches('.').replace('-', "−")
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
    format!("{base}{}", respelled(&exponent.to_string(), "⁰¹²³⁴⁵⁶⁷⁸⁹").replace('-', "⁻"))
}

fn respelled(text: &str, digits: &str) -> String {
    let respell = |c: char| c.to_digit(10).and_then(|d| digits.chars().nth(d as usize));
    text.chars().map(|c| respell(c).unwrap_or(c)).collect()
}

/// "1 game" or "65,535 games".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", whole(count), if count == 1 { "" } else { "s" })
}

/// A column's name without the capitals that a spreadsheet may have given one of ours.
pub fn column(name: &str) -> String {
    let lower = name.to_lowercase();
    let ours = ["heap", "game", "outcome", "period", "preperiod"].contains(&lower.as_str());
    if ours || heading(&lower) != lower { lower } else { name.into() }
}

/// What a column is called on an axis.
pub fn heading(column: &str) -> String {
    match column {
        "grundy" => "Grundy value",
        "largest" => "largest move",
        "size" => "number of moves",
        "max_grundy" => "largest Grundy value",
        "max_grundy_heap" => "heap of the largest value",
        "outcome_period" => "outcome period",
        "outcome_preperiod" => "outcome preperiod",
        "rare_heaps" => "rare heaps",
        "last_rare_heap" => "last rare heap",
        _ if heap_number(column).is_some() => return respelled(column, "₀₁₂₃₄₅₆₇₈₉"),
        other => return shortened(other, 2 * LONGEST_NAME),
    }
    .into()
}

/// 3 for the column `h3`.
pub fn heap_number(column: &str) -> Option<u32> {
    column.strip_prefix('h')?.parse().ok()
}

/// A game's notation with runs of moves as ranges, so `sub:1,2,3,4,9` is `sub:1..4,9`.
pub fn game(notation: &str) -> String {
    let Some((kind, list)) = notation.split_once(':') else { return notation.into() };
    let moves: Result<Vec<u32>, _> = list.split(',').map(str::parse).collect();
    let Ok(moves) = moves else { return notation.into() };
    let runs = moves.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|run| match run {
        [first, _, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
    });
    format!("{kind}:{}", runs.collect::<Vec<_>>().join(","))
}

/// A game or a family as a title, with its name if it has one.
pub fn game_title(notation: &str) -> String {
    let name = match notation {
        "0.77" => "Kayles",
        "0.137" => "Dawson’s chess",
        "0.07" => "Dawson’s Kayles",
        "0.6" => "Officers",
        "0.007" => "Treblecross",
        "grundys-game" => return "Grundy’s game".into(),
        "laskers-nim" => return "Lasker’s Nim".into(),
        "wythoff" | "wythoff:1" => return "Wythoff’s game".into(),
        "welter" => return "Welter’s game".into(),
        _ if notation.chars().all(|c| c.is_ascii_lowercase() || c == '-') => {
            let words = notation.replace('-', " ").replace("nim", "Nim");
            let (first, rest) = words.split_at(words.len().min(1));
            return first.to_uppercase() + rest;
        }
        _ => return shortened(&game(notation), 80),
    };
    format!("{name} ({notation})")
}

/// A game's own name in words, as a title.
pub fn given_name(name: &str) -> String {
    crate::font::printable(&shortened(name, 80))
}

/// A cell of text, short enough for an axis.
pub fn name(text: &str) -> String {
    crate::font::printable(&shortened(&game(text), LONGEST_NAME))
}

/// `text`, with an ellipsis for its middle if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    elided(text, most, most / 3)
}
