//! Finite subtraction games. docs/algorithms.md tells the whole story.
//!
//! [`lanes`] solves many small sets at once, a game a bit. [`Stream`] gives the values of any one
//! game, a vector of heaps at a time, and [`search`] finds its period in bounded memory. For two or
//! three moves, [`sums`] is quicker.

mod counting;
pub mod lanes;
mod one_hot;
mod room;
pub mod search;
mod stream;
pub mod sums;

pub(crate) use counting::ranges;
use grundy_core::sequence::Play;
use grundy_core::simd::Level;
pub use room::Room;
pub use stream::{Snapshot, Stream};

/// Which sequence of a game is computed, and with which instructions.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub play: Play,
    /// Outcomes alone: every value above 1 is cut down to 1.
    pub outcomes: bool,
    pub level: Level,
}
