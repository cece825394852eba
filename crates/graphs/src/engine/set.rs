//! A set of vertices, a bit each, in `W` words.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use grundy_core::numbers::ones;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set<const W: usize>(pub [u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn single(bit: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == bit / 64) << (bit % 64)))
    }

    pub fn of(bits: impl IntoIterator<Item = usize>) -> Self {
        bits.into_iter().fold(Self::EMPTY, |set, bit| set | Self::single(bit))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn holds(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().fold(0, |sum, word| sum.wrapping_add(word.count_ones()))
    }

    /// The lowest bit of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> usize {
        let word = self.0[..W - 1].iter().position(|&word| word != 0).unwrap_or(W - 1);
        64 * word + self.0[word].trailing_zeros() as usize
    }

    /// That bit alone, or none.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        match W {
            1 => Self(self.0.map(|word| word & word.wrapping_neg())),
            2 => Self::from_double(self.double() & self.double().wrapping_neg()),
            _ => self & Self::single(self.first()),
        }
    }

    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 64 % W] >> (bit % 64) & 1 == 1
    }

    /// The highest bit.
    #[inline(always)]
    pub fn last(self) -> usize {
        let word = self.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        64 * word + (self.0[word] | 1).ilog2() as usize
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            for place in ones(word) {
                visit(64 * index + place);
            }
        }
    }

    /// The lesser as a number.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        let is_less = match W {
            ..=2 => self.double() < other.double(),
            _ => self.0.iter().rev().lt(other.0.iter().rev()),
        };
        std::hint::select_unpredictable(is_less, self, other)
    }

    #[inline(always)]
    fn double(self) -> u128 {
        self.0.iter().take(2).rfold(0, |all, &word| all << 64 | u128::from(word))
    }

    #[inline(always)]
    fn from_double(double: u128) -> Self {
        Self(std::array::from_fn(|word| double.unbounded_shr(64 * word as u32) as u64))
    }

    /// The 64 bits from `start` on, where those outside the set are 0.
    #[inline(always)]
    fn window(self, start: isize) -> u64 {
        let word = |index: isize| u128::from(self.0.get(index as usize).copied().unwrap_or(0));
        ((word((start >> 6) + 1) << 64 | word(start >> 6)) >> (start & 63)) as u64
    }
}

macro_rules! by_word {
    ($name:ident, $method:ident, $word:expr) => {
        impl<const W: usize> $name for Set<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| $word(self.0[index], other.0[index])))
            }
        }
    };
}

by_word!(BitAnd, bitand, u64::bitand);
by_word!(BitOr, bitor, u64::bitor);
by_word!(BitXor, bitxor, u64::bitxor);
by_word!(Sub, sub, without);

#[inline(always)]
fn without(word: u64, other: u64) -> u64 {
    word & !other
}

/// A shift is by less than the width.
impl<const W: usize> Shr<usize> for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: usize) -> Self {
        match W {
            1 => Self(self.0.map(|word| word.wrapping_shr(by as u32))),
            2 => Self::from_double(self.double().wrapping_shr(by as u32)),
            _ => Self(std::array::from_fn(|word| self.window(64 * word as isize + by as isize))),
        }
    }
}

impl<const W: usize> Shl<usize> for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: usize) -> Self {
        match W {
            1 => Self(self.0.map(|word| word.wrapping_shl(by as u32))),
            2 => Self::from_double(self.double().wrapping_shl(by as u32)),
            _ => Self(std::array::from_fn(|word| self.window(64 * word as isize - by as isize))),
        }
    }
}
