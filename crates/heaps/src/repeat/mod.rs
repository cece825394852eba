//! The least shift under which the end of a sequence repeats, in linear time.

pub mod window;

use bytemuck::{Pod, cast_slice};
use grundy_core::period::Period;
use grundy_core::simd::Level;
use window::{Needle, Toward};

/// A stored value, of any width.
pub(crate) trait Unsigned: Pod + Ord + From<bool> + Into<u64> {
    /// The top bit.
    const TOP: usize;

    fn of(number: usize) -> Self;
    fn minus(self, other: Self) -> Self;
}

macro_rules! cells {
    ($($width:ty),*) => {$(
        impl Unsigned for $width {
            const TOP: usize = 1 << (Self::BITS - 1);

            fn of(number: usize) -> Self {
                number as Self
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
cells!(u8, u16, u32);

/// The least shift, up to `longest`, under which the last `window` values repeat earlier ones
/// (raised by a constant, if `saltus`), with the heap from which it holds.
pub(crate) fn repeat<T: Unsigned>(
    values: &[T],
    window: usize,
    longest: usize,
    saltus: bool,
    level: Level,
) -> Option<Period> {
    let heaps = values.len();
    let longest = longest.min(heaps.checked_sub(window).filter(|_| window > 0)?);
    // With a saltus it is the steps between neighbours that repeat.
    let (mut symbols, steps) = (&values[heaps - window - longest..], &mut Vec::new());
    if saltus {
        steps.extend(symbols.iter().zip(&symbols[1..]).map(|(&before, &at)| at.minus(before)));
        symbols = steps;
    }
    let (bytes, width) = (cast_slice::<T, u8>(symbols), size_of::<T>());
    let wanted = &bytes[longest * width..];
    let wanted = Needle { bytes: wanted, length: wanted.len(), width };
    let mut shift = 0;
    loop {
        // A saltus is never negative.
        shift =
            (shift + 1..=longest).find(|shift| values[heaps - 1 - shift] <= values[heaps - 1])?;
        if wanted.length > 0 {
            let end = (longest - shift + 1) * width;
            shift = longest - wanted.find(level, bytes, end, Toward::Start)? / width;
        }
        let (start, saltus) = holds_from(values, shift);
        if start + shift + window <= heaps {
            return Some(Period { preperiod: start as u64, period: shift as u64, saltus });
        }
    }
}

/// The least heap from which each value is that of the heap `shift` later less a saltus, and that
/// saltus, which is never negative.
fn holds_from<T: Unsigned>(values: &[T], shift: usize) -> (usize, u64) {
    let (early, late) = (&values[..values.len() - shift], &values[shift..]);
    let mut start = early.len();
    let saltus = late[start - 1].minus(early[start - 1]);
    let holds = |a: T, b: T| (b.minus(a) == saltus) & (b >= a);
    for (early, late) in early.rchunks_exact(64).zip(late.rchunks_exact(64)) {
        if !early.iter().zip(late).fold(true, |all, (&a, &b)| all & holds(a, b)) {
            break;
        }
        start -= 64;
    }
    let failed = (0..start).rfind(|&heap| !holds(early[heap], late[heap]));
    (failed.map_or(0, |heap| heap + 1), saltus.into())
}
