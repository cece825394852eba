//! A number's code in base 2 or −2.

use std::fmt;

use grundy_core::expr::integer;
use grundy_positions::negabinary;
use serde::Serialize;

use crate::Result;

/// What [`digits`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DigitsRequest {
    /// The number as people type it or, with `decode`, its code.
    pub number: String,
    /// 2 or −2; −2 at first.
    pub base: i32,
    /// Whether to go from the code to the number.
    pub decode: bool,
    /// Whether to show the explosions that make the code.
    pub explain: bool,
}

impl DigitsRequest {
    /// The number's code in base −2.
    pub fn new(number: impl ToString) -> Self {
        Self { number: number.to_string(), base: -2, decode: false, explain: false }
    }
}

/// A number and its code.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Digits {
    /// The number.
    pub number: i128,
    /// 2 or −2.
    pub base: i32,
    /// The code. In base 2, a negative number has a minus sign.
    pub digits: String,
    /// The explosions, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {} in base {}", self.number, self.digits, self.base)?;
        self.explanation.iter().try_for_each(|text| write!(f, "\n\n{text}"))
    }
}

/// Gives a number's code, or a code's number.
///
/// ```
/// assert_eq!(grundy::digits(&grundy::DigitsRequest::new(-10))?.digits, "1010");
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn digits(request: &DigitsRequest) -> Result<Digits> {
    let base = request.base;
    let number = match request.decode {
        true => negabinary::read(&request.number, base)?,
        false => integer(&request.number.replace('−', "-"))?,
    };
    let digits = negabinary::digits(number, base)?;
    let explanation = request.explain.then(|| negabinary::explosions(number, base)).transpose()?;
    Ok(Digits { number, base, digits, explanation })
}
