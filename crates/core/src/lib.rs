//! What a game is, its notation, and the plain mex oracle, with the small types that
//! the other crates share.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

pub mod argument;
pub mod bounds;
pub mod claims;
pub mod control;
pub mod durable;
mod error;
pub mod expr;
pub mod family;
pub mod game;
pub mod heap;
pub mod line;
mod machine;
pub mod mask;
pub mod memory;
pub mod negabinary;
pub mod notation;
pub mod numbers;
pub mod oracle;
pub mod pace;
pub mod period;
pub mod sequence;
pub mod simd;
pub mod size;
pub mod stamps;
pub mod table;
pub mod text;
pub mod theorems;
pub mod threads;
pub mod typeset;
pub mod unproved;
pub mod words;

pub use argument::{argument, setting};
pub use control::Control;
pub use error::{Cause, Error, ErrorKind, Result};
pub use game::Game;
pub use heap::HeapGame;
