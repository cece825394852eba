//! What is asked of a route, and what it finds.

use std::path::Path;

use grundy_core::game::Need;
use grundy_core::period::Verdict;
use grundy_core::sequence::{Sequence, Values};
use grundy_core::simd::Level;
use grundy_core::{Control, Error, Result, argument};

use crate::statistics::Statistics;

/// The largest limit. Positions in a search, which may run to twice it, stay within 63 bits.
pub(crate) const MAX_LIMIT: u64 = 1_000_000_000_000_000_000;

/// How to compute a game that splits heaps in two. No result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever is fastest for the values so far.
    #[default]
    Fastest,
    /// Every split of every heap.
    Sets,
    /// The dense method, as soon as it applies: with or without the splits of rare heaps first, and
    /// by marks or by the vector sieve.
    Dense { by_mask: bool, by_marks: bool },
    /// The sparse-space method, as soon as it applies, however many heaps are rare.
    Sparse,
    /// The same with little memory, so that short runs do what otherwise only long ones do.
    ShortWindow,
}

/// What every kernel needs to know of its job.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub level: Level,
    pub control: &'a Control,
}

/// A request for a game's values or period.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// It reads at most this many heaps, from `first` on.
    pub heaps: u64,
    /// Only a line of positions, or a stream, can start past heap 0.
    pub first: u64,
    /// Where a route computes outcomes by themselves, they are values of 0 and 1.
    pub need: Need,
    /// If not, a long run with a sparse space drops its values.
    pub keeps_values: bool,
    /// A file from which the same job goes on where it stopped.
    pub checkpoint: Option<&'a Path>,
    pub method: Method,
    pub context: Context<'a>,
}

impl<'a> Job<'a> {
    /// A job that keeps the values of the first `heaps`.
    pub fn new(heaps: u64, context: Context<'a>) -> Self {
        let (need, method) = (Need::Value, Method::Fastest);
        Self { heaps, first: 0, need, keeps_values: true, checkpoint: None, method, context }
    }
}

/// Refuses a user's limit on the heaps that is out of range.
pub fn check_limit(limit: Option<u64>) -> Result<()> {
    if limit.is_some_and(|limit| !(1..=MAX_LIMIT).contains(&limit)) {
        return Err(Error::input(format!("{} must be from 1 to 10^18 heaps", argument("limit"))));
    }
    Ok(())
}

/// Values, and the verdict on them. They depend on the game, the play and the limit alone.
#[derive(Clone, Debug)]
pub struct Run {
    /// If a period is proved, at least its first round; else all the heaps of the job.
    pub values: Values,
    pub verdict: Verdict,
}

impl From<Run> for Sequence {
    fn from(Run { values, verdict }: Run) -> Self {
        Self { values, period: verdict.proved() }
    }
}

/// All that is known of one game's sequence.
pub struct Analysis {
    pub verdict: Verdict,
    pub statistics: Statistics,
    /// The verdict on the outcomes, if that was asked for too and `verdict` is not open.
    pub outcomes: Verdict,
    /// The values that were read, if they were kept.
    pub run: Option<Run>,
}
