//! Take-and-break games: a move takes counters from one heap, and leaves the rest in up to three.

mod code;
mod game;
mod named;
mod rule;

use std::fmt;
use std::ops::ControlFlow;

pub use code::Code;
pub use named::{NAMED_CODES, NamedCode};

use crate::numbers::is_prime;
use crate::words::listed;

/// The largest move of a finite subtraction set, and the largest that an all-but set excludes.
pub const MAX_MOVE: u32 = 10_000_000;

/// A game in which a move changes one heap. Its `Display` is the canonical notation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeapGame {
    /// Take one of these numbers: positive, increasing, at least one.
    Subtraction(Vec<u32>),
    /// Take a member of an infinite set.
    Infinite(InfiniteSet),
    /// Take any number but these: positive, increasing, at least one.
    AllBut(Vec<u32>),
    /// An octal or hexadecimal code.
    Code(Code),
    /// A code with a twist or a closed form, to which the theorems on codes do not apply.
    Named(&'static NamedCode),
}

/// An infinite subtraction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InfiniteSet {
    Squares,
    Cubes,
    Primes,
    Fibonacci,
    Factorials,
    /// 1, b, b², … for a base b of at least 2.
    Powers(u64),
}

impl InfiniteSet {
    /// The members up to `bound`, increasing. They are found one by one, so `bound` may be huge.
    pub fn members(self, bound: u64) -> impl Iterator<Item = u64> {
        let grow = |next: fn(u64, u64) -> Option<(u64, u64)>, first: (u64, u64)| {
            std::iter::successors(Some(first), move |&(a, b)| next(a, b)).map(|(_, member)| member)
        };
        let all: Box<dyn Iterator<Item = u64> + Send> = match self {
            Self::Squares => Box::new((1u64..).map_while(|k| k.checked_pow(2))),
            Self::Cubes => Box::new((1u64..).map_while(|k| k.checked_pow(3))),
            Self::Primes => Box::new((2u64..).filter(|&n| is_prime(n))),
            Self::Fibonacci => Box::new(grow(|a, b| Some((b, a.checked_add(b)?)), (1, 1))),
            Self::Factorials => Box::new(grow(|k, f| Some((k + 1, f.checked_mul(k + 1)?)), (1, 1))),
            Self::Powers(base) => Box::new(grow(|b, p| Some((b, p.checked_mul(b)?)), (base, 1))),
        };
        all.take_while(move |&member| member <= bound)
    }

    pub fn contains(self, number: u64) -> bool {
        match self {
            Self::Primes => is_prime(number),
            Self::Squares => number.isqrt().pow(2) == number,
            Self::Cubes | Self::Fibonacci | Self::Factorials | Self::Powers(_) => {
                self.members(number).last() == Some(number)
            }
        }
    }
}

impl HeapGame {
    pub const NIM: Self = Self::Named(&NAMED_CODES[0]);

    /// The code that states the moves, unless a set does.
    pub fn code(&self) -> Option<&Code> {
        match self {
            Self::Code(code) => Some(code),
            Self::Named(named) => Some(&named.code),
            Self::Subtraction(_) | Self::Infinite(_) | Self::AllBut(_) => None,
        }
    }

    /// The most heaps that one move can leave in place of one.
    pub fn most_parts(&self) -> u32 {
        self.code().map_or(1, Code::most_parts)
    }

    /// Whether the literature's statistics of rare and common values apply.
    pub fn takes_and_breaks(&self) -> bool {
        self.code().is_some() && *self != Self::NIM
    }

    /// Whether the two heaps of a split must differ.
    pub fn splits_unequally(&self) -> bool {
        matches!(self, Self::Named(named) if named.unequal)
    }

    /// What may be left after taking `take`: bit i allows i heaps.
    pub fn digit(&self, take: u64) -> u8 {
        let listed = |set: &[u32]| set.binary_search_by_key(&take, |&m| m.into()).is_ok();
        3 * u8::from(match self {
            Self::Code(code) | Self::Named(NamedCode { code, .. }) => return code.digit(take),
            Self::Subtraction(moves) => listed(moves),
            Self::Infinite(set) => take > 0 && set.contains(take),
            Self::AllBut(barred) => take > 0 && !listed(barred),
        })
    }

    /// Visits the amounts up to `heap` that may be taken, each with its [`HeapGame::digit`].
    #[inline]
    pub fn takes<B>(
        &self,
        heap: u64,
        mut visit: impl FnMut(u64, u8) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let last = |code: &Code| match code.repeating() {
            [] => heap.min(code.digits().len() as u64 - 1),
            _ => heap,
        };
        match self {
            Self::Subtraction(moves) => {
                let moves = moves.iter().map(|&take| u64::from(take));
                moves.take_while(|&take| take <= heap).try_for_each(|take| visit(take, 3))
            }
            Self::Infinite(set) => set.members(heap).try_for_each(|take| visit(take, 3)),
            Self::AllBut(_) => (1..=heap).try_for_each(|take| visit(take, self.digit(take))),
            Self::Code(code) => (0..=last(code)).try_for_each(|take| visit(take, code.digit(take))),
            Self::Named(NamedCode { code, .. }) => {
                (1..=last(code)).chain([0]).try_for_each(|take| visit(take, code.digit(take)))
            }
        }
    }

    /// Visits each option of one heap once, as the non-empty heaps that it leaves, smallest first.
    #[inline]
    pub fn options<B>(
        &self,
        heap: u64,
        mut visit: impl FnMut(&[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.takes(heap, |take, digit| {
            let rest = heap - take;
            if digit & 1 != 0 && rest == 0 {
                visit(&[])?;
            }
            if digit & 2 != 0 && rest > 0 {
                visit(&[rest])?;
            }
            if digit & 4 != 0 {
                let half = rest.saturating_sub(self.splits_unequally().into()) / 2;
                (1..=half).try_for_each(|a| visit(&[a, rest - a]))?;
            }
            if digit & 8 != 0 {
                for a in 1..=rest / 3 {
                    (a..=(rest - a) / 2).try_for_each(|b| visit(&[a, b, rest - a - b]))?;
                }
            }
            ControlFlow::Continue(())
        })
    }
}

impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subtraction(moves) => write!(f, "sub:{}", listed(moves, ",")),
            Self::AllBut(moves) => write!(f, "allbut:{}", listed(moves, ",")),
            Self::Infinite(InfiniteSet::Squares) => f.write_str("sub:squares"),
            Self::Infinite(InfiniteSet::Cubes) => f.write_str("sub:cubes"),
            Self::Infinite(InfiniteSet::Primes) => f.write_str("sub:primes"),
            Self::Infinite(InfiniteSet::Fibonacci) => f.write_str("sub:fibonacci"),
            Self::Infinite(InfiniteSet::Factorials) => f.write_str("sub:factorials"),
            Self::Infinite(InfiniteSet::Powers(base)) => write!(f, "sub:powers({base})"),
            Self::Code(code) => code.fmt(f),
            Self::Named(named) => f.write_str(named.name),
        }
    }
}
