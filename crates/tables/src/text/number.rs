//! Numbers as spreadsheets write them, with either decimal mark.

/// The decimal mark. The other sign may then stand between thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Numeral {
    Whole(i64),
    /// A fraction, or a number whose last digits are not given, such as `5.4526E+09`.
    Inexact(f64),
}

/// Whether a cell among numbers says that there is none.
pub(super) fn is_null(cell: &str) -> bool {
    const NULLS: [&str; 11] =
        ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—"];
    NULLS.iter().any(|null| null.eq_ignore_ascii_case(cell))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some()
}

/// An integer as a program prints it, perhaps as a float. `1.000` is none, as it may be a thousand.
pub(crate) fn whole(word: &str) -> Option<i64> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    match [Decimal::Point, Decimal::Comma].map(|mark| parse(word, mark)) {
        [Some(Numeral::Whole(point)), comma] if is_plain => {
            comma.is_none_or(|comma| comma == Numeral::Whole(point)).then_some(point)
        }
        _ => None,
    }
}

/// Whether the cells are integers that rise by one.
pub(super) fn counts(cells: &[String]) -> bool {
    let first = cells.first().and_then(|cell| whole(cell)).unwrap_or(0);
    (0..)
        .zip(cells)
        .all(|(step, cell)| whole(cell).is_some_and(|n| n.checked_sub(step) == Some(first)))
}

pub(super) fn parse(cell: &str, mark: Decimal) -> Option<Numeral> {
    if let Ok(whole) = cell.parse() {
        return Some(Numeral::Whole(whole));
    }
    let (sign, cell) = match cell.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    if !cell.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let (mantissa, exponent) = match cell.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (cell, 0),
    };
    let (decimal, thousands) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (units, places) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let digits = ungrouped(units, thousands)? + places;
    if !is_digits(&digits) {
        return None;
    }
    let shift = i64::from(exponent) - places.len() as i64;
    // It is exact only if the digits reach down to the units.
    let whole = usize::try_from(-shift).ok().and_then(|places| {
        let (units, fraction) = digits.split_at(digits.len().saturating_sub(places));
        let is_whole = fraction.bytes().all(|digit| digit == b'0');
        format!("{sign}0{units}").parse().ok().filter(|_| is_whole)
    });
    let inexact = || format!("{sign}{digits}e{shift}").parse().ok().filter(|x: &f64| x.is_finite());
    whole.map(Numeral::Whole).or_else(|| inexact().map(Numeral::Inexact))
}

/// `units` without its separators, if they stand between thousands (or lakhs, as in 12,34,567).
fn ungrouped(units: &str, thousands: char) -> Option<String> {
    let separators = [thousands, ' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’', '_'];
    let groups: Vec<&str> = units.split(separators).collect();
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            let all = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && (all(3) || all(2))
                && last.len() == 3
        }
        _ => true,
    };
    is_grouped.then(|| groups.concat())
}
