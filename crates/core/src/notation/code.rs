//! Octal and hexadecimal codes, with `?` for every octal digit.

use crate::family::{MAX_MEMBERS, key, too_many_members};
use crate::heap::Code;
use crate::{Error, HeapGame, Result};

/// The most digits after a code's point.
const MAX_DIGITS: usize = 10_000;

const POINTS: [char; 5] = ['.', '·', '•', '⋅', '∙'];

/// A code in which some digits may be left open.
#[derive(Clone, Debug)]
pub struct CodePattern {
    /// From place 0; `None` is a `?`.
    digits: Vec<Option<u8>>,
    /// The place of the first digit in brackets.
    repeats_from: usize,
}

/// Where the code starts, if `text` looks like one.
pub(super) fn start(text: &str) -> Option<usize> {
    let label = ["octal", "hexadecimal", "hex"]
        .into_iter()
        .find(|label| text.get(..label.len()).is_some_and(|head| head.eq_ignore_ascii_case(label)));
    let code = text[label.map_or(0, str::len)..].trim_start_matches([':', ' ']);
    let (head, tail) = code.split_once(POINTS).unwrap_or((code, ""));
    let leads = head.len() < 3 && head.chars().all(|c| c.is_ascii_hexdigit() || c == '?');
    // A spreadsheet shortens 0.0 and 4.0 to their first digit.
    let is_code = matches!(code, "0" | "4") || (leads && head != code && !tail.starts_with('.'));
    is_code.then_some(text.len() - code.len())
}

impl CodePattern {
    pub fn fingerprint(&self) -> String {
        let digits = key::list(self.digits.iter().map(|&digit| key::optional(digit)));
        format!("CodePattern {{ digits: {digits}, repeats_from: {} }}", self.repeats_from)
    }

    pub(super) fn parse(text: &str, start: usize) -> Result<Self> {
        let point = text[start..].find(POINTS).map_or(text.len(), |at| start + at);
        let lead = match &text[start..point] {
            "" | "0" => Some(0),
            "4" => Some(4),
            "8" => Some(8),
            "c" | "C" => Some(12),
            "?" => None,
            other => {
                let message = format!(
                    "bad digit '{other}' before the point: a move that takes nothing must split \
                     the heap, so it is 0 or 4 (or 8 or c in a hexadecimal code)"
                );
                return Err(Error::input(message).at(text, start..point));
            }
        };
        let mut digits = vec![lead];
        let (mut opened, mut closed) = (None, false);
        for (at, c) in text[point..].char_indices().skip(1) {
            let fault =
                |message: String| Error::input(message).at(text, point + at..point + at + 1);
            match c {
                _ if closed => return Err(fault("nothing may follow the repeating digits".into())),
                '(' | '[' if opened.is_none() => opened = Some(digits.len()),
                ')' | ']' if opened == Some(digits.len()) => {
                    return Err(fault("there are no repeating digits in the brackets".into()));
                }
                ')' | ']' if opened.is_some() => closed = true,
                '?' => digits.push(None),
                '.' | '…' => {
                    return Err(fault(format!(
                        "bad digit '{c}'; write repeating digits in brackets, as in 0.1(3)"
                    )));
                }
                _ => digits.push(Some(c.to_digit(16).ok_or_else(|| {
                    let c = c.escape_debug();
                    fault(format!("bad digit '{c}': a code's digits are 0 to 9 and a to f"))
                })? as u8)),
            }
            if digits.len() > MAX_DIGITS + 1 {
                return Err(Error::limit(format!("a code has at most {MAX_DIGITS} digits")));
            }
        }
        if opened.is_some() && !closed {
            let message = "the bracket before the repeating digits is not closed";
            return Err(Error::input(message).at(text, text.len()..text.len()));
        }
        if point == start && digits.len() == 1 {
            return Err(Error::input("the code has no digits").at(text, start..text.len()));
        }
        let pattern = Self { repeats_from: opened.unwrap_or(digits.len()), digits };
        if pattern.len() > MAX_MEMBERS {
            return Err(too_many_members().at(text, start..text.len()));
        }
        Ok(pattern)
    }

    /// How many codes match.
    pub fn len(&self) -> u64 {
        let open = self.digits.iter().enumerate().filter(|(_, digit)| digit.is_none());
        open.fold(1, |count, (place, _)| count.saturating_mul(if place == 0 { 2 } else { 8 }))
    }

    /// The code at `index` in numerical order.
    pub fn member(&self, mut index: u64) -> HeapGame {
        let mut digits = vec![0; self.digits.len()];
        for (place, digit) in self.digits.iter().enumerate().rev() {
            digits[place] = digit.unwrap_or_else(|| {
                let digit = (index % 8) as u8;
                index /= 8;
                if place == 0 { 4 * digit } else { digit }
            });
        }
        let repeating = digits.split_off(self.repeats_from);
        HeapGame::Code(Code::new(digits, repeating))
    }
}
