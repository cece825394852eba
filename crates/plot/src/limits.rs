//! The ends that an author gives an axis.

use grundy_core::expr::{Number, integer};
use grundy_core::text::shortened;
use grundy_core::{Error, Result, argument};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisEnds {
    /// The argument that gives them.
    pub name: &'static str,
    pub lo: Option<Number>,
    pub hi: Option<Number>,
}

impl AxisEnds {
    /// Reads `0..100`, `0.5..1e6`, `10^3..` or `..100`.
    pub fn parse(name: &'static str, typed: Option<&str>) -> Result<Self> {
        let Some(typed) = typed else { return Ok(Self { name, lo: None, hi: None }) };
        let wrong = |why: &str| {
            Error::input(format!("{} is '{}', {why}", argument(name), shortened(typed, 60)))
        };
        let unread = || wrong("but must be two ends such as 0..100, 0.5..1e6, 10.. or ..100");
        let text = typed.replace(['…'], "..").replace("...", "..").replace(['−', '–'], "-");
        let end = |text: &str| match text.trim() {
            "" => Ok(None),
            text if let Ok(whole) = integer(text) => Ok(Some(Number::Whole(whole))),
            text => match text.parse::<f64>() {
                Ok(real) if real.abs() <= 1e300 => Ok(Some(Number::Real(real))),
                _ => Err(unread()),
            },
        };
        let (lo, hi) = text.split_once("..").ok_or_else(unread)?;
        let (lo, hi) = (end(lo)?, end(hi.trim_start_matches('='))?);
        let rises = match lo.zip(hi) {
            Some((Number::Whole(lo), Number::Whole(hi))) => lo < hi,
            ends => ends.is_none_or(|(lo, hi)| lo.real() < hi.real()),
        };
        if rises { Ok(Self { name, lo, hi }) } else { Err(wrong("whose ends do not rise")) }
    }

    pub fn are_given(&self) -> bool {
        self.lo.or(self.hi).is_some()
    }

    /// Whether a log axis has a place for both.
    pub fn are_positive(&self) -> bool {
        self.lo.iter().chain(&self.hi).all(|end| end.real() > 0.0)
    }

    pub fn error(&self, why: &str) -> Error {
        Error::input(format!("{} {why}", argument(self.name)))
    }
}
