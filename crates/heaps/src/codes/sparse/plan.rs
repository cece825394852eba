//! What the sparse method works with. The words are those of [`super::guess`].

use crate::codes::mask::{Census, Mask};
use crate::codes::moves::CodeMoves;

/// The most that a move may take: the tables of near options grow with it.
const LONGEST_MOVE: usize = 1024;
/// The proof's bitmaps have bits for so many planes. Past that the dense method is faster anyway.
pub(super) const MOST_PLANES: usize = 128;

/// How to tell rare from common, and how far the common values reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SparsePlan {
    pub mask: Mask,
    /// The ranks of common values are below 16 times this.
    pub planes: usize,
    /// Whether the guess keeps so few heaps in its planes that most partners lie beyond them.
    pub short_window: bool,
}

impl SparsePlan {
    /// The plan for a mask, if the method can work with it.
    pub fn new(census: &Census, mask: Mask, moves: &CodeMoves, short_window: bool) -> Option<Self> {
        if mask.bits == 0 || moves.last > LONGEST_MOVE {
            return None;
        }
        let common = census.classes().filter(|&(value, odd, _)| !mask.is_rare(odd, value));
        let top = common.map(|(value, ..)| mask.rank(value)).max()?;
        (top < 16 * MOST_PLANES).then_some(Self { mask, planes: top / 16 + 1, short_window })
    }
}
