//! The members of an endless range: the numbers from some first one on, or a named set.

use std::ops::Range;

use grundy_core::heap::InfiniteSet;
use grundy_core::numbers::is_prime;

use crate::Tree;
use crate::analysis::endless::End;

/// The sets whose names take no number.
pub(crate) const NAMED_SETS: [(&str, InfiniteSet); 5] = [
    ("primes", InfiniteSet::Primes),
    ("squares", InfiniteSet::Squares),
    ("cubes", InfiniteSet::Cubes),
    ("fibonacci", InfiniteSet::Fibonacci),
    ("factorials", InfiniteSet::Factorials),
];

/// One of the sets of `sub:`, as a rule names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Set {
    /// With the span of the word.
    Named(InfiniteSet, Range<usize>),
    /// `powers(k)`.
    Powers(Tree),
}

impl Set {
    pub fn first(&self) -> i128 {
        if matches!(self, Self::Named(InfiniteSet::Primes, _)) { 2 } else { 1 }
    }

    /// The set, unless it has a base whose `value` is none that `sub:powers(k)` takes.
    pub fn members(&self, value: impl FnOnce(&Tree) -> Option<i128>) -> Option<InfiniteSet> {
        match self {
            Self::Named(set, _) => Some(*set),
            Self::Powers(base) => {
                u64::try_from(value(base)?).ok().filter(|&base| base > 1).map(InfiniteSet::Powers)
            }
        }
    }
}

/// An endless range whose expressions have their values.
#[derive(Clone, Copy)]
pub(crate) enum Members {
    From(i128),
    Of(InfiniteSet),
}

impl Members {
    pub fn first(self) -> i128 {
        match self {
            Self::From(first) => first,
            Self::Of(set) => 1 + i128::from(set == InfiniteSet::Primes),
        }
    }

    /// The last number that a loop with this end has to reach.
    pub fn last(self, end: End) -> i128 {
        match (end, self) {
            (End::Before(end), _) => end.saturating_sub(1),
            (End::SameFrom(from), Self::From(_)) => from,
            // Any prime from there on will do, and Bertrand's postulate puts one below twice it.
            (End::SameFrom(from), Self::Of(InfiniteSet::Primes)) => {
                let mut numbers = from..from.saturating_mul(2);
                numbers.find(|&n| u64::try_from(n).map_or(true, is_prime)).unwrap_or(from)
            }
            (End::SameFrom(from), Self::Of(InfiniteSet::Squares)) => {
                ((from - 1).isqrt() + 1).pow(2)
            }
            (End::SameFrom(from), Self::Of(set)) => {
                set.members(u64::MAX).map(i128::from).find(|&n| n >= from).unwrap_or(i128::MAX)
            }
        }
    }

    /// The numbers that are tried on the way to `last`. A named set is not listed past 64 bits.
    pub fn cost(self, last: i128) -> u128 {
        match (self, u64::try_from(last)) {
            _ if last < self.first() => 0,
            (Self::Of(InfiniteSet::Squares), Ok(last)) => last.isqrt().into(),
            (Self::Of(set), Ok(last)) if set != InfiniteSet::Primes => {
                set.members(last).count() as u128
            }
            _ => last.abs_diff(self.first()).saturating_add(1),
        }
    }

    /// The members up to `last`, least first.
    pub fn up_to(self, last: i128) -> impl Iterator<Item = i128> {
        let (numbers, set) = match self {
            Self::From(first) => (Some(first..=last), None),
            Self::Of(set) => (None, Some(set.members(last.clamp(0, u64::MAX.into()) as u64))),
        };
        numbers.into_iter().flatten().chain(set.into_iter().flatten().map(i128::from))
    }
}
