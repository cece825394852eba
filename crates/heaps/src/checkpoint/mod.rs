//! Checkpoints: journals of plain data, and a game's values. Both are logs.

mod journal;
mod log;
mod place;
mod values;

pub use journal::{Journal, Request, allow_checkpoint, key_of, limit_flag, misere_flag};
pub(crate) use place::Record;
pub use place::{Piece, PieceVisit, Reader, Waypoint};
pub(crate) use values::{Checkpoint, title};
