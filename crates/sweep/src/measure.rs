//! What a sweep computes for each game.

use std::ops::Range;

use grundy_core::family::{GameFamily, Members, SmallSet};
use grundy_core::{Control, Error, ErrorKind, Result};
use grundy_heaps::subtraction::Mode;
use grundy_heaps::subtraction::lanes::Bar;

use crate::rows::Measured;

/// Sifting pays once the bar is this many times the largest move.
const LOWEST_BAR: u64 = 6;

/// A function from games to rows.
pub trait Measure: Sync {
    /// The columns' names. A measure that may fail to prove its result gives one row a game, with
    /// a column `status` of [`status_cell`](crate::status_cell)s.
    fn columns(&self) -> Vec<&str>;

    /// The first column, which names each member.
    fn subject(&self) -> &'static str {
        "game"
    }

    /// Whether `column` holds text. Its cells are then places in [`Measured::texts`].
    fn is_text(&self, _column: &str) -> bool {
        false
    }

    /// The column in which records are largest, unless the user names another.
    fn main_column(&self) -> &str;

    /// Why `column` is null in every row, if it is.
    fn why_empty(&self, _column: &str) -> Option<String> {
        None
    }

    /// The command, and the flags on which the rows depend. They are part of a checkpoint's key.
    fn command(&self) -> (&str, String);

    /// The rows of `members`. If they prove slow or large, it first cuts `members` short, to one or
    /// more, as [`Measured::of_each`] does.
    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured>;

    /// How it tells dull games, if it does.
    fn sieve(&self) -> Option<Sieve> {
        None
    }

    /// The rows of a first part of some slots without most of its dull games, if that is cheaper.
    /// All games but those in the `scouted` slots are known to be dull.
    fn sift(
        &self,
        _: &GameFamily,
        _: Range<u64>,
        _scouted: Option<&[u64]>,
        _: &Bar,
        _: &Control,
    ) -> Result<Option<Sifted>> {
        Ok(None)
    }
}

/// The proof that makes a game dull.
#[derive(Clone, Copy)]
pub struct Sieve {
    pub mode: Mode,
    /// A game whose proof is longer counts as open.
    pub limit: u64,
}

impl Sieve {
    pub(crate) fn bar(&self, bar: u64) -> u64 {
        bar.min(self.limit)
    }

    /// Whether to sift the sets near one with this `bar`.
    pub(crate) fn pays(&self, set: SmallSet, bar: u64) -> bool {
        self.bar(bar) >= LOWEST_BAR * u64::from(set.largest())
    }
}

/// Names a member in an error of its own.
pub(crate) fn blamed(error: Error, name: String) -> Error {
    if error.kind() == ErrorKind::Interrupted { error } else { error.within(name) }
}

/// Some of the games in a run of slots, with their rows.
pub struct Sifted {
    pub members: Members,
    pub measured: Measured,
    /// How many others there are. They are proved, and would have a row each.
    pub dull: usize,
}
