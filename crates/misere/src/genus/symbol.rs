//! Conway's genus symbol.

use std::fmt;

use grundy_core::words::listed;

use crate::tame::Tame;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    /// The Grundy value in normal play.
    pub value: u128,
    /// The misère values beside 0, 1, 2, … Nim heaps of 2. The last two repeat for ever.
    pub(super) terms: Vec<u128>,
}

impl Genus {
    /// From two or more terms whose last two repeat.
    pub(super) fn new(value: u128, mut terms: Vec<u128>) -> Self {
        while matches!(terms[..], [.., earlier, _, last] if earlier == last) {
            terms.pop();
        }
        Self { value, terms }
    }

    pub(super) fn term(&self, twos: usize) -> u128 {
        let cycle = self.terms.len() - 2;
        self.terms[if twos < cycle { twos } else { cycle + (twos - cycle) % 2 }]
    }

    pub fn misere_value(&self) -> u128 {
        self.terms[0]
    }

    /// The tame game with this genus, if there is one.
    pub(super) fn as_tame(&self) -> Option<Tame> {
        Tame::with_values(self.value, self.misere_value()).filter(|&tame| *self == tame.into())
    }
}

impl From<Tame> for Genus {
    fn from(tame: Tame) -> Self {
        Self::new(tame.value, vec![tame.misere_value(), tame.value ^ 2, tame.value])
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.terms.iter().any(|&term| term > 9) { "," } else { "" };
        write!(f, "{}^{}", self.value, listed(&self.terms, comma))
    }
}
