//! The rules of games that are played on heaps.

use std::fmt;
use std::ops::ControlFlow;

/// The largest move of a finite subtraction set, and the largest that an all-but set excludes.
pub const MAX_MOVE: u32 = 10_000_000;

/// A game in which a move changes one heap. Its `Display` is the canonical notation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeapGame {
    /// Take any number.
    Nim,
    /// Take one of these numbers: positive, increasing, at least one.
    Subtraction(Vec<u32>),
    /// Take a member of an infinite set.
    Infinite(InfiniteSet),
    /// Take any number but these: positive, increasing, at least one.
    AllBut(Vec<u32>),
    /// An octal or hexadecimal code.
    Code(Code),
    /// Split a heap into two unequal heaps.
    Grundys,
    /// Take any number, or split a heap in two.
    Laskers,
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

/// A take-and-break code: bit i of the digit at place k allows taking k and leaving i heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    digits: Vec<u8>,
    repeating: Vec<u8>,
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
        Self { digits, repeating }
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
        let all = self.digits.iter().chain(&self.repeating);
        all.fold(1, |bits, digit| bits | digit).ilog2()
    }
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
            Self::Primes => {
                Box::new((2u64..).filter(|&n| (2..=n.isqrt()).all(|d| !n.is_multiple_of(d))))
            }
            Self::Fibonacci => Box::new(grow(|a, b| Some((b, a.checked_add(b)?)), (1, 1))),
            Self::Factorials => Box::new(grow(|k, f| Some((k + 1, f.checked_mul(k + 1)?)), (1, 1))),
            Self::Powers(base) => Box::new(grow(|b, p| Some((b, p.checked_mul(b)?)), (base, 1))),
        };
        all.take_while(move |&member| member <= bound)
    }
}

impl HeapGame {
    /// The most heaps that one move can leave in place of one.
    pub fn most_parts(&self) -> u32 {
        match self {
            Self::Code(code) => code.most_parts(),
            Self::Grundys | Self::Laskers => 2,
            _ => 1,
        }
    }

    /// Whether the literature's statistics of rare and common values apply.
    pub fn takes_and_breaks(&self) -> bool {
        matches!(self, Self::Code(_) | Self::Grundys | Self::Laskers)
    }

    /// How many heaps a search for the period looks at, unless the user says otherwise.
    pub fn default_limit(&self) -> u64 {
        match self {
            Self::Subtraction(_) => 1_000_000_000,
            _ if self.most_parts() == 3 => 10_000,
            _ => 100_000,
        }
    }

    /// Visits each option of one heap once, as the non-empty heaps that it leaves, smallest first.
    pub fn options<B>(
        &self,
        heap: u64,
        mut visit: impl FnMut(&[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // Visits the ways to leave `rest` counters, in the numbers of heaps that `digit` allows.
        let mut leave = |rest: u64, digit: u8| {
            if digit & 1 != 0 && rest == 0 {
                visit(&[])?;
            }
            if digit & 2 != 0 && rest > 0 {
                visit(&[rest])?;
            }
            if digit & 4 != 0 {
                let last = match self {
                    Self::Grundys => rest.saturating_sub(1) / 2,
                    _ => rest / 2,
                };
                (1..=last).try_for_each(|a| visit(&[a, rest - a]))?;
            }
            if digit & 8 != 0 {
                for a in 1..=rest / 3 {
                    (a..=(rest - a) / 2).try_for_each(|b| visit(&[a, b, rest - a - b]))?;
                }
            }
            ControlFlow::Continue(())
        };
        match self {
            Self::Nim => (1..=heap).try_for_each(|take| leave(heap - take, 3)),
            Self::Subtraction(moves) => moves
                .iter()
                .map_while(|&take| heap.checked_sub(take.into()))
                .try_for_each(|rest| leave(rest, 3)),
            Self::Infinite(set) => set.members(heap).try_for_each(|take| leave(heap - take, 3)),
            Self::AllBut(barred) => (1..=heap)
                .filter(|take| barred.binary_search_by_key(take, |&b| b.into()).is_err())
                .try_for_each(|take| leave(heap - take, 3)),
            Self::Code(code) => {
                let most = match code.repeating() {
                    [] => heap.min(code.digits().len() as u64 - 1),
                    _ => heap,
                };
                (0..=most).try_for_each(|take| leave(heap - take, code.digit(take)))
            }
            Self::Grundys => leave(heap, 4),
            Self::Laskers => {
                (1..=heap).try_for_each(|take| leave(heap - take, 3))?;
                leave(heap, 4)
            }
        }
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

impl fmt::Display for HeapGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = |prefix: &str, moves: &[u32]| {
            let moves: Vec<_> = moves.iter().map(u32::to_string).collect();
            write!(f, "{prefix}:{}", moves.join(","))
        };
        match self {
            Self::Subtraction(moves) => list("sub", moves),
            Self::AllBut(moves) => list("allbut", moves),
            Self::Nim => f.write_str("nim"),
            Self::Infinite(InfiniteSet::Squares) => f.write_str("sub:squares"),
            Self::Infinite(InfiniteSet::Cubes) => f.write_str("sub:cubes"),
            Self::Infinite(InfiniteSet::Primes) => f.write_str("sub:primes"),
            Self::Infinite(InfiniteSet::Fibonacci) => f.write_str("sub:fibonacci"),
            Self::Infinite(InfiniteSet::Factorials) => f.write_str("sub:factorials"),
            Self::Infinite(InfiniteSet::Powers(base)) => write!(f, "sub:powers({base})"),
            Self::Code(code) => code.fmt(f),
            Self::Grundys => f.write_str("grundys-game"),
            Self::Laskers => f.write_str("laskers-nim"),
        }
    }
}
