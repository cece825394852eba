//! Grundy values, proved periods, strategies, tables and figures for impartial games.
//!
//! ```
//! use grundy::{Game, Verdict};
//!
//! match Game::subtraction([1, 3, 4])?.period()? {
//!     Verdict::Proved { period, .. } => assert_eq!((period.preperiod, period.period), (0, 7)),
//!     Verdict::Conjectured(_) | Verdict::Open => unreachable!(),
//! }
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! A [`Game`] answers for itself, and a [`Ruleset`] makes a game of your own.
//!
//! There is also a function for each job of the `grundy` command, with the same name and notation. Each
//! takes a request and a [`Control`], and an [`Output`] too if it makes a table.

#![warn(missing_docs)]

mod also;
mod answers;
mod convert;
mod delivery;
mod family;
mod figures;
mod game;
mod heaps;
mod job;
mod list;
mod naming;
mod notation;
mod output;
mod own;
mod positions;
mod proofs;
mod request;
mod research;
mod rows;
mod spool;
mod stored;
mod table_file;
mod verify;

pub use convert::{ConvertRequest, ConvertSummary, convert};
pub use family::Family;
pub use figures::*;
pub use game::{Game, Sequence, Settings};
pub use grundy_core::control::Progress;
pub use grundy_core::game::{LoopyValue, Moves, OutcomeClass, Ruleset};
pub use grundy_core::period::{Period, Status, Theorem, Verdict};
pub use grundy_core::table::Cell;
use grundy_core::threads;
pub use grundy_core::{Cause, Control, Error, ErrorKind, Result};
pub use heaps::*;
pub use output::{Output, Report};
pub use positions::*;
pub use proofs::{
    Described, ProofAnswer, ProofStatus, ProveFamilySummary, ProveRequest, prove, prove_family,
};
pub use research::*;
pub use rows::Rows;
pub use table_file::TableOptions;
pub use verify::{Verification, VerifyRequest, verify};
// These serve the project's own front ends, and are not part of the interface.
#[doc(hidden)]
pub use {
    grundy_tables::is_decoding, list::listed_games, notation::graph6, notation::member,
    notation::steps, notation::typed_family, notation::without_file, own::OwnGames,
    request::FamilyOptions, stored::open_table,
};

/// The manual's examples run as documentation tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;

/// The program's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
