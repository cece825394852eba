//! A take-and-break game's moves, sorted by what they leave.

use grundy_core::HeapGame;
use grundy_core::heap::Code;

/// The counters that each kind of move takes, increasing.
#[derive(Clone, Debug, Default)]
pub(crate) struct CodeMoves {
    /// Moves that leave one heap.
    pub singles: Vec<usize>,
    /// Moves that leave two heaps.
    pub splits: Vec<usize>,
    /// Moves that leave three heaps.
    pub triples: Vec<usize>,
    /// The most that a move takes.
    pub last: usize,
    /// Whether the two heaps of a split must differ, as in Grundy's game.
    pub unequal: bool,
}

pub(crate) fn is_two_way(code: &Code) -> bool {
    code.most_parts() == 2 && code.repeating().is_empty()
}

impl CodeMoves {
    /// The moves of `digits`, of which the first stands at place `first`.
    pub fn new(digits: &[u8], first: usize, unequal: bool) -> Self {
        let with = |bit: u8| (first..).zip(digits).filter(move |(_, digit)| *digit & bit != 0);
        let places = |bit| with(bit).map(|(place, _)| place).collect();
        let last = (first + digits.len()).saturating_sub(1);
        Self { singles: places(2), splits: places(4), triples: places(8), last, unequal }
    }

    /// The moves before any brackets.
    pub fn of(code: &Code, unequal: bool) -> Self {
        Self::new(code.digits(), 0, unequal)
    }

    /// Those of a finite code that splits heaps in two, which may have a sparse space.
    pub fn of_two_way(game: &HeapGame) -> Option<Self> {
        game.code()
            .filter(|code| is_two_way(code))
            .map(|code| Self::of(code, game.splits_unequally()))
    }

    /// The most that the smaller heap can hold when `total` counters are split in two.
    #[inline(always)]
    pub fn half(&self, total: usize) -> usize {
        total.saturating_sub(self.unequal.into()) / 2
    }

    /// The least and the most that a split takes.
    pub fn split_range(&self) -> (usize, usize) {
        (self.splits[0], self.splits[self.splits.len() - 1])
    }

    /// The parity of what a split takes, if it is the same for all splits.
    pub fn split_parity(&self) -> Option<usize> {
        let parity = self.splits.first()? & 1;
        self.splits.iter().all(|take| take & 1 == parity).then_some(parity)
    }
}
