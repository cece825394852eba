//! Grundy values, proved periods, strategies, tables and figures for impartial games.
//!
//! There is a function for each job of the `grundy` command, with the same name and notation. Each
//! takes a request and a [`Control`], and an [`Output`] too if it makes a table.

#![warn(missing_docs)]

mod delivery;
mod figures;
mod heaps;
mod output;
mod positions;
mod research;
mod rows;
mod threads;
mod verify;

pub use figures::*;
pub use grundy_core::control::Progress;
pub use grundy_core::period::Status;
pub use grundy_core::table::Cell;
pub use grundy_core::{Cause, Control, Error, ErrorKind, Result};
#[doc(hidden)]
pub use grundy_tables::is_decoding;
pub use heaps::*;
pub use output::{Output, Report};
pub use positions::*;
pub use research::*;
pub use rows::Rows;
pub use verify::{Verification, VerifyRequest, verify};

/// The program's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
