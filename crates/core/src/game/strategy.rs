//! What a game may know that is faster than search.

use std::ops::Range;
use std::path::Path;

use num_bigint::BigInt;

use super::Visit;
use crate::sequence::{Play, Values};
use crate::simd::Level;
use crate::words::MEX_ACCOUNT;
use crate::{Control, Result};

/// The positions that a search may hold, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 10_000_000;
/// A budget up to this is simply spent, with no look ahead at whether it will do.
pub const SMALL_BUDGET: u64 = 10_000;
/// The moves that a search may examine, for each position of its budget. More reaches further in
/// games with many options, and is slower to give up.
pub const MOVES_PER_POSITION: u64 = 16;
/// The two-byte cells that a game's own table may have, for each position of the budget.
pub const CELLS_PER_POSITION: u64 = 27;
/// The steps of a rule that find no move, and take as long as one move of the search.
pub const STEPS_PER_MOVE: u64 = 8;

/// What a question needs to know of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Only whether its value is zero. The first winning move settles that.
    Outcome,
    /// Its Grundy value.
    Value,
}

/// What a job may use.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    /// In positions of the general search. A game's own table may hold more, in less memory each.
    pub budget: u64,
    /// The most heaps that a search for a period may read, if not each game's default.
    pub limit: Option<u64>,
    /// In a loopy game, the largest number that is looked at, unless it grows as the job needs.
    pub bound: Option<u64>,
    /// A file in which the search of a game on graphs keeps what it has solved.
    pub checkpoint: Option<&'a Path>,
    pub control: &'a Control,
}

impl<'a> Allowance<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self { budget: DEFAULT_BUDGET, limit: None, bound: None, checkpoint: None, control }
    }
}

/// What a strategy is wanted for.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// The strategy must answer for this position, for those that play can reach from it, and for
    /// those of as many coordinates that are nowhere larger.
    pub reach: &'a [i128],
    pub play: Play,
    pub need: Need,
}

/// How the numbers of a game that is Nim stand for Nim heaps, and what it calls them.
#[derive(Clone, Copy)]
pub struct Disguise {
    /// What one number is, as in "write each heap in binary".
    pub noun: &'static str,
    pub base: i128,
    /// The Nim heap of a number, and back.
    pub code: fn(i128) -> u128,
    pub number: fn(u128) -> i128,
    /// Amends the advice on a position that has a move, in normal play.
    pub advise: fn(&[i128], &mut Vec<String>),
}

impl Disguise {
    pub const NIM: Self = Self {
        noun: "heap",
        base: 2,
        code: |heap| heap as u128,
        number: |code| code as i128,
        advise: |_, _| {},
    };
}

/// A game's own way to the values of its heaps.
pub trait HeapKernel {
    /// Appends values, after any correct ones, until there are `to`. It stops short if the job is
    /// cancelled, and at a heap that it leaves to the game's moves, such as one that may fail.
    fn extend(&mut self, values: &mut Values, to: usize, level: Level, control: &Control);

    /// Whether it may have to leave this heap to the game's moves, as when they are too many.
    fn may_leave(&self, heap: u64, level: Level, control: &Control) -> bool;
}

pub type Shortcut = Box<dyn Strategy>;

/// Wraps a strategy as [`Definition::strategy`](super::Definition::strategy) returns it.
pub fn shortcut(strategy: impl Strategy + 'static) -> Result<Option<Shortcut>> {
    Ok(Some(Box::new(strategy)))
}

/// The last coordinates that make a P-position of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// This one or none. It need not be legal.
    AtMost(Option<i128>),
    /// Each must be tried.
    Unknown,
}

/// Values and good moves of one game under one convention.
pub trait Strategy: Send + Sync {
    /// The position's Grundy value if [`Strategy::has_values`]; else a number that is 0 just for P.
    fn value(&self, position: &[i128]) -> Result<u128>;

    /// Whether [`Strategy::value`] is this number, which may take less work to find out.
    #[inline]
    fn has_value(&self, position: &[i128], value: u128) -> Result<bool> {
        Ok(self.value(position)? == value)
    }

    /// Appends the values of (x, 0) to (x, `size` − 1), with one call through the trait object.
    fn row(&self, x: u64, size: u64, values: &mut Vec<i64>) -> Result<()> {
        (0..size).try_for_each(|y| self.value(&[x.into(), y.into()]).map(|v| values.push(v as i64)))
    }

    fn has_values(&self) -> bool {
        true
    }

    /// Visits the options of value `target` and says so, if it needs no look at each option for
    /// that. `target` is 0 unless [`Strategy::has_values`], and is never the position's own value.
    /// One position may come twice.
    fn moves_to(&self, _position: &[i128], _target: u128, _: &mut Visit) -> Result<bool> {
        Ok(false)
    }

    /// One move if there is any, as the numbers that go and those that come, if it knows that
    /// without a walk over the options.
    fn some_move(&self, _position: &[i128]) -> Option<Option<(Range<usize>, Vec<i128>)>> {
        None
    }

    /// Whether `to` is an option of `from`, if it knows that without a walk over the options.
    fn allows(&self, _from: &[i128], _to: &[i128]) -> Option<bool> {
        None
    }

    /// For a table. It is `Unknown` for all lists of one length, or for none.
    fn completion(&self, _others: &[i128]) -> Completion {
        Completion::Unknown
    }

    /// If it has a list of the P-positions, the most that differ only in their last coordinate.
    fn most_completions(&self) -> Option<usize> {
        None
    }

    /// From that list, the last coordinates that make P-positions of the others, increasing.
    fn completions(&self, _others: &[i128]) -> &[u32] {
        &[]
    }

    /// Whether a position's value is the nim-sum of its coordinates' own values.
    fn is_additive(&self) -> bool {
        false
    }

    /// The preperiod and period of one coordinate's values, if they repeat without a saltus.
    fn repeats(&self) -> Option<(u64, u64)> {
        None
    }

    /// The P-positions that have a multiset of `heaps` heaps between `each` pair of bounds, if a
    /// formula of its own counts them. There is one pair, or one heap to a pair.
    fn count(&self, _heaps: usize, _each: &[(i128, i128)], _: &Control) -> Option<Result<BigInt>> {
        None
    }

    /// Whether it answers for every position, whatever the question was.
    fn is_general(&self) -> bool {
        false
    }

    /// Whether threads may share the work of asking.
    fn is_parallel(&self) -> bool {
        true
    }

    /// Why the position has its value, in paragraphs.
    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![MEX_ACCOUNT.into()])
    }

    /// How to win when this is the whole game, in paragraphs that follow [`Strategy::explain`].
    fn advise(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
