//! Finite subtraction games.
//!
//! [`lanes`] solves many small sets at once, a game a bit. [`Stream`] gives the values of any one
//! game, a vector of heaps at a time, and [`search`] finds its period in bounded memory. For two or
//! three moves, [`sums`] is quicker.
//!
//! The period of the outcomes divides that of the values, so it is read off the same cells, a prime
//! factor at a time.

pub(crate) mod counting;
mod kernel;
pub mod lanes;
mod one_hot;
mod room;
pub mod search;
mod stream;
pub mod sums;

pub use kernel::DEFAULT_LIMIT;
pub(crate) use kernel::route;
pub use room::WindowRoom;
pub use stream::{Mode, Snapshot, Stream};
