//! The ways to play besides the plain one, and what a position can be where play goes round.

use std::fmt;

use crate::words::listed;

/// How the values of a position's options make its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// By the mex rule. Play must end.
    #[default]
    Plain,
    /// Before each move the opponent may forbid this many of the distinct options, which is at
    /// least 1. A value is the least that at most so many options have, and such values do not add.
    Blocking(u32),
    /// Endless play is a draw.
    Loopy,
}

impl Manner {
    /// The options that the opponent may forbid.
    pub fn blocked(self) -> usize {
        if let Self::Blocking(count) = self { count as usize } else { 0 }
    }
}

/// Who wins a position, in any kind of game. Only one whose play can go round has the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutcomeClass {
    /// The previous player wins.
    P,
    /// The next player wins.
    N,
    /// Neither player can force an end.
    Draw,
    /// It depends on positions that were not looked at.
    Unknown,
}

impl OutcomeClass {
    /// `P`, `N` or `D`, as a table has it, unless it is unknown.
    pub fn letter(self) -> Option<&'static str> {
        self.code().map(|code| ["P", "N", "D"][code as usize])
    }

    /// Its number in a sequence of outcomes.
    #[doc(hidden)]
    pub fn code(self) -> Option<u32> {
        [Self::P, Self::N, Self::Draw]
            .into_iter()
            .zip(0..)
            .find(|own| own.0 == self)
            .map(|own| own.1)
    }
}

/// The value of a position of a loopy game (C. A. B. Smith, 1966). It displays as `2` or `inf(0,2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoopyValue {
    /// It plays as a Nim heap of this size.
    Finite(u128),
    /// It plays as no Nim heap. These are the finite values of its options, rising.
    Infinite(Vec<u128>),
}

impl LoopyValue {
    /// The Nim heap, if it is one.
    pub fn finite(&self) -> Option<u128> {
        if let Self::Finite(value) = self { Some(*value) } else { None }
    }

    /// Who wins.
    pub fn outcome(&self) -> OutcomeClass {
        match self {
            Self::Finite(0) => OutcomeClass::P,
            Self::Infinite(options) if options.first() != Some(&0) => OutcomeClass::Draw,
            Self::Finite(_) | Self::Infinite(_) => OutcomeClass::N,
        }
    }

    /// The value of a sum.
    pub fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Self::Finite(a ^ b),
            (Self::Finite(a), Self::Infinite(options))
            | (Self::Infinite(options), Self::Finite(a)) => {
                let mut options: Vec<_> = options.iter().map(|option| option ^ a).collect();
                options.sort_unstable();
                Self::Infinite(options)
            }
            (Self::Infinite(_), Self::Infinite(_)) => Self::Infinite(Vec::new()),
        }
    }
}

impl fmt::Display for LoopyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => write!(f, "{value}"),
            Self::Infinite(options) => write!(f, "inf({})", listed(options, ",")),
        }
    }
}
