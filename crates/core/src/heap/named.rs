//! Codes that have a name of their own, and what is known of them.

use std::borrow::Cow::Borrowed;

use super::Code;
use crate::period::Period;
use crate::sequence::Play;

/// A line of [`NAMED_CODES`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct NamedCode {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: Code,
    /// Whether the two heaps of a split must differ.
    pub unequal: bool,
    /// The least period of the values in normal and in misère play, where a closed form gives it.
    closed_forms: [Option<Period>; 2],
}

impl NamedCode {
    pub fn closed_form(&self, play: Play) -> Option<Period> {
        self.closed_forms[usize::from(play == Play::Misere)]
    }
}

const fn code(digits: &'static [u8], repeating: &'static [u8]) -> Code {
    Code { digits: Borrowed(digits), repeating: Borrowed(repeating) }
}

/// Values that gain a period's length in each period.
const fn rising(preperiod: u64, period: u64) -> Option<Period> {
    Some(Period { preperiod, period, saltus: period })
}

/// Nim comes first.
pub static NAMED_CODES: [NamedCode; 3] = [
    NamedCode {
        name: "nim",
        summary: "Take any number from one heap.",
        code: code(&[0], &[3]),
        unequal: false,
        closed_forms: [rising(0, 1), rising(2, 1)],
    },
    NamedCode {
        name: "grundys-game",
        summary: "Split one heap into two unequal heaps.",
        code: code(&[4], &[]),
        unequal: true,
        closed_forms: [None, None],
    },
    NamedCode {
        name: "laskers-nim",
        summary: "Take any number from one heap, or split it in two.",
        code: code(&[4], &[3]),
        unequal: false,
        closed_forms: [rising(1, 4), None],
    },
];
