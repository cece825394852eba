//! Exact memoised search of any game, given a function from a position to its options.
//!
//! [`MemoSearch`] is generic in the position, which a [`Searchable`] describes. [`GameSearch`] is that search
//! on the lists of numbers of a [`Game`](grundy_core::Game), or of a misère sum of several.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

mod descent;
mod frontier;
mod games;
pub mod key;
pub mod loopy;
mod memo;
mod search;

pub use descent::{EXACT, Score, remoteness_of};
pub use frontier::{Frontier, Searchable};
pub use games::{GameSearch, KnownOutcomes, refuse_split};
pub use memo::Memo;
pub use search::MemoSearch;
