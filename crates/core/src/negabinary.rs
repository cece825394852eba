//! Numbers in base −2.

/// The places whose boxes are worth a negative amount.
const NEGATIVE: u128 = u128::MAX / 3 * 2;

/// The digits of `number` in base −2, as bits. The number must fit in 126 bits.
///
/// Adding the worth of all negative boxes turns a dot there into a gap in binary, and a gap into
/// a dot.
#[inline]
pub fn code(number: i128) -> u128 {
    (number as u128).wrapping_add(NEGATIVE) ^ NEGATIVE
}

/// The number whose digits in base −2 are the bits of `code`.
#[inline]
pub fn number(code: u128) -> i128 {
    (code ^ NEGATIVE).wrapping_sub(NEGATIVE) as i128
}
