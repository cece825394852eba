//! Tame games, whose sums play as misère Nim does.

use std::iter::Sum;
use std::ops::Add;

use grundy_core::{Game, HeapGame};
use serde::{Deserialize, Serialize};

/// All that a sum of tame games needs to know of one of them. The default is an ended game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tame {
    /// The Grundy value in normal play.
    pub value: u128,
    /// Whether the misère value is the same. If not, the game is fickle: 0 and 1 are swapped.
    pub firm: bool,
}

impl Tame {
    #[inline]
    pub fn nim_heap(heap: u128) -> Self {
        Self { value: heap, firm: heap > 1 }
    }

    #[inline]
    pub fn misere_value(self) -> u128 {
        self.value ^ u128::from(!self.firm)
    }

    /// A game with tame options and these two values, unless it is wild.
    pub fn with_values(value: u128, misere_value: u128) -> Option<Self> {
        let is_fickle = value + misere_value == 1;
        (is_fickle || value == misere_value).then_some(Self { value, firm: !is_fickle })
    }
}

impl Add for Tame {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value ^ other.value, firm: self.firm || other.firm }
    }
}

impl Sum for Tame {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}

/// Whether every heap plays, in any misère sum, as the Nim heap of its normal value.
///
/// That holds for every subtraction game. By Ferguson's pairing a heap of value 0 that has a move
/// has one to value 1, so every heap with a move has one to 0 or 1, as the misère mex rule asks.
pub fn is_subtraction(game: &Game) -> bool {
    game.heap_game().is_some_and(|hint| match hint {
        HeapGame::Subtraction(_) | HeapGame::Infinite(_) | HeapGame::AllBut(_) => true,
        HeapGame::Code(_) | HeapGame::Named(_) => hint.code().is_some_and(|code| {
            code.digits().iter().chain(code.repeating()).all(|digit| matches!(digit, 0 | 3))
        }),
    })
}
