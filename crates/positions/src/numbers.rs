//! Lists of numbers, as people type them.

use grundy_core::expr::integer;
use grundy_core::text::is_blank;
use grundy_core::{Error, Result};

/// The numbers of a list such as `3,5,7`, `(3, 5, 7)`, `3 5 7` or `10^18 2^64-1`.
pub fn numbers(text: &str) -> Result<Vec<i128>> {
    let text = text.replace(['−', '–'], "-");
    let mut numbers = Vec::new();
    let words =
        || text.split(|c| is_blank(c) || ";[]{}\"".contains(c)).filter(|word| !word.is_empty());
    let has_others = words().nth(1).is_some();
    for word in words() {
        for (at, item) in word.split(',').enumerate() {
            // Where spaces part the numbers, 1,500 most likely is one.
            let is_thousands = at > 0 && item.len() == 3 && item.parse::<u16>().is_ok();
            if is_thousands && (item.starts_with('0') || (has_others && integer(word).is_ok())) {
                return Err(Error::input(format!(
                    "'{word:.40}' is ambiguous: commas separate a position's numbers, so write a \
                     large one as 1000000, 1_000_000 or 10^6"
                )));
            }
            let item = unbracketed(item);
            // 2^64-1 is a number, but 1-3-5-7 and 3+5 are how people write positions and sums.
            if item.trim_start_matches(['+', '-', '(']).contains(['+', '-'])
                && !item.contains(['^', 'e', 'E', '*'])
            {
                return Err(Error::input(format!(
                    "'{item:.40}' is ambiguous: part a position's numbers with spaces or commas"
                )));
            }
            if !item.is_empty() {
                numbers.push(integer(item)?);
            }
        }
    }
    Ok(numbers)
}

/// Without the round brackets that belong to the list and not to the number.
fn unbracketed(mut item: &str) -> &str {
    let mut open = item.matches('(').count() as isize - item.matches(')').count() as isize;
    loop {
        (item, open) = match (item.strip_prefix('('), item.strip_suffix(')')) {
            (Some(")"), _) => return "",
            (Some(rest), _) if open > 0 => (rest, open - 1),
            (_, Some(rest)) if open < 0 => (rest, open + 1),
            _ => return item,
        };
    }
}
