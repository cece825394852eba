//! Rules, notation and the plain mex oracle, with the small types that the other crates share.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

pub mod argument;
pub mod control;
pub mod durable;
mod error;
pub mod expr;
pub mod family;
pub mod heap;
pub mod notation;
pub mod oracle;
pub mod period;
pub mod sequence;
pub mod simd;
pub mod table;
pub mod text;

pub use argument::{argument, setting};
pub use control::Control;
pub use error::{Cause, Error, ErrorKind, Result};
pub use heap::HeapGame;
