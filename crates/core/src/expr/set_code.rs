//! A set as one 64-bit number, so that it can be the value of a family's variable.
//!
//! The gaps between its members stand in Elias's gamma code, from the lowest bit on. That holds any
//! subset of 1..40, any five numbers up to 200, any three up to 3,000 and any two up to 65,000.

/// The code of rising numbers that are not negative, if it fits.
pub fn encode(members: impl IntoIterator<Item = i128>) -> Option<i64> {
    let (mut code, mut used, mut last) = (0, 0, -1);
    for member in members {
        let gap = i64::try_from(member.checked_sub(last)?).ok()?;
        let bits = gap.checked_ilog2().filter(|bits| used + 2 * bits < 63)?;
        code |= (2 * (gap - (1 << bits)) + 1) << (used + bits);
        (used, last) = (used + 2 * bits + 1, member);
    }
    Some(code)
}

/// The members, rising.
pub fn decode(code: i64) -> impl Iterator<Item = i128> {
    let (mut rest, mut last) = (u128::from(code as u64), -1);
    std::iter::from_fn(move || {
        let bits = (rest != 0).then(|| rest.trailing_zeros())?;
        last += (1 << bits) + (rest >> (bits + 1) & ((1 << bits) - 1)) as i128;
        rest >>= 2 * bits + 1;
        Some(last)
    })
}

/// As a table has it: `{1,3,4}`.
pub fn text(code: i64) -> String {
    format!("{{{}}}", crate::words::listed(decode(code), ","))
}

/// The code of such a text.
pub fn read(text: &str) -> Option<i64> {
    let members = text.trim().strip_prefix('{')?.strip_suffix('}')?.split(',');
    encode(members.map(|member| member.trim().parse().ok()).collect::<Option<Vec<_>>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stated_sets_fit_and_come_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (size, most) in
            (1..=40).map(|size| (size, 40)).chain([(5, 200), (3, 3000), (2, 65_000)])
        {
            for _ in 0..500 {
                let mut set = rng.choose_multiple(1..=most, size);
                set.sort_unstable();
                let code = encode(set.iter().copied()).unwrap_or_else(|| panic!("{set:?}"));
                assert_eq!(Vec::from_iter(decode(code)), set);
                assert_eq!(read(&text(code)), Some(code));
            }
        }
        assert_eq!(encode((0..40).map(|n| 100 * n)), None);
        assert_eq!(read("{3,1}"), None);
    }
}
