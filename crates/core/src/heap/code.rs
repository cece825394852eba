//! Octal and hexadecimal codes.

use std::borrow::Cow;
use std::fmt;

/// A take-and-break code: bit i of the digit at place k allows taking k and leaving i heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub(super) digits: Cow<'static, [u8]>,
    pub(super) repeating: Cow<'static, [u8]>,
}

impl Code {
    /// The code with `digits` from place 0 on, then `repeating` for ever. Digits are below 16,
    /// and the one at place 0 is a multiple of 4.
    pub fn new(mut digits: Vec<u8>, mut repeating: Vec<u8>) -> Self {
        if repeating.iter().all(|&digit| digit == 0) {
            repeating.clear();
            while digits.len() > 1 && digits.last() == Some(&0) {
                digits.pop();
            }
        }
        Self { digits: digits.into(), repeating: repeating.into() }
    }

    /// The digits before any brackets, from place 0. A finite code ends at its last non-zero place.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The digits in brackets; none for a finite code.
    pub fn repeating(&self) -> &[u8] {
        &self.repeating
    }

    /// The digit at any place.
    pub fn digit(&self, place: u64) -> u8 {
        match place.checked_sub(self.digits.len() as u64) {
            None => self.digits[place as usize],
            Some(_) if self.repeating.is_empty() => 0,
            Some(past) => self.repeating[(past % self.repeating.len() as u64) as usize],
        }
    }

    /// The most heaps that one move can leave.
    pub fn most_parts(&self) -> u32 {
        let all = self.digits.iter().chain(self.repeating());
        all.fold(1, |bits, digit| bits | digit).ilog2()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}.", self.digits[0])?;
        self.digits[1..].iter().try_for_each(|digit| write!(f, "{digit:x}"))?;
        if !self.repeating.is_empty() {
            f.write_str("(")?;
            self.repeating.iter().try_for_each(|digit| write!(f, "{digit:x}"))?;
            f.write_str(")")?;
        } else if self.digits.len() == 1 {
            f.write_str("0")?;
        }
        Ok(())
    }
}
