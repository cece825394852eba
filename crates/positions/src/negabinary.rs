//! Codes in base −2 and base 2, and the explosions that make them. The proofs are in
//! docs/negabinary.md.

use grundy_core::game::MAX_PILE;
pub use grundy_core::negabinary::{code, number};
use grundy_core::text::counted;
use grundy_core::words::{columns, layout};
use grundy_core::{Error, Result};

/// The digits of a pile's code; none for 0.
pub fn length(pile: i128) -> u32 {
    u128::BITS - code(pile).leading_zeros()
}

/// A pile after one explosion, which drops its code's last digit.
pub fn explode(pile: i128) -> i128 {
    -pile.div_euclid(2)
}

fn check_base(base: i32) -> Result<()> {
    match base {
        2 | -2 => Ok(()),
        _ => Err(Error::input(format!("the base must be 2 or -2, not {base}"))),
    }
}

fn too_large(what: impl std::fmt::Display) -> Error {
    Error::limit(format!("{what} is past the limit of 2^100, of either sign"))
}

/// The code of `number`. In base 2, a negative number has a minus sign.
pub fn digits(number: i128, base: i32) -> Result<String> {
    check_base(base)?;
    if number.unsigned_abs() > MAX_PILE as u128 {
        return Err(too_large(number));
    }
    Ok(match base {
        2 if number < 0 => format!("-{:b}", -number),
        2 => format!("{number:b}"),
        _ => format!("{:b}", code(number)),
    })
}

/// The number that a code stands for. Spaces, underscores and bars may stand between digits.
pub fn read(typed: &str, base: i32) -> Result<i128> {
    check_base(base)?;
    let typed = typed.trim();
    let signed = typed.strip_prefix(['-', '−']).filter(|_| base == 2);
    let mut digits = signed.unwrap_or(typed).chars().filter(|c| !" _|".contains(*c)).peekable();
    if digits.peek().is_none() {
        return Err(Error::input("the code has no digits"));
    }
    let mut number = 0i128;
    for digit in digits {
        let digit = digit.to_digit(2).ok_or_else(|| {
            Error::input(format!(
                "a code in base {base} has only the digits 0 and 1, not '{digit}'"
            ))
        })?;
        number = number * i128::from(base) + i128::from(digit);
        if number.unsigned_abs() > MAX_PILE as u128 {
            return Err(too_large("the code's number"));
        }
    }
    Ok(if signed.is_some() { -number } else { number })
}

/// "3 dots" or "1 antidot".
pub fn pebbles(pile: i128) -> String {
    counted(pile.unsigned_abs(), if pile < 0 { "antidot" } else { "dot" })
}

/// The explosions that turn `number` into its code, box by box.
pub fn explosions(number: i128, base: i32) -> Result<String> {
    let code = digits(number, base)?;
    let rule = match base {
        2 => "Each pair in a box explodes into one pebble of the same kind in the box to its left.",
        _ => {
            "Each pair in a box explodes into one pebble of the other kind in the box to its left. \
             A spare antidot is a pair of antidots and a dot, so it explodes too, and leaves the dot."
        }
    };
    let mut rows = vec![["box", "holds", "keeps", "sends left"].map(String::from).to_vec()];
    let (mut pile, mut worth) = (number, 1i128);
    while pile != 0 {
        let sent = if base == 2 { pile / 2 } else { explode(pile) };
        let words = |pile| if pile == 0 { "nothing".into() } else { pebbles(pile) };
        let kept = pile - sent * i128::from(base);
        rows.push(vec![worth.to_string(), words(pile), words(kept), words(sent)]);
        (pile, worth) = (sent, worth * i128::from(base));
    }
    Ok(match number {
        0 => "Every box is empty.".into(),
        _ => layout(&[
            format!("Put {} in the box worth 1. {rule}", pebbles(number)),
            columns(&rows, "><"),
            format!("What the boxes keep, from the last line up, is the code: {code}."),
        ]),
    })
}
