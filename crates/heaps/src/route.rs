//! A way to one game's values: its kernel, and what suits that kernel's cost.

use grundy_core::game::{Analysed, Structure};
use grundy_core::period::Verdict;
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, Game, HeapGame, Result, argument};

use crate::checkpoint::{Reader, Waypoint};
use crate::job::Job;
use crate::kernel::Kernel;

/// The default limit of the slowest games.
pub const SEARCHED: u64 = 40;
/// The moves that may go into a period that nobody asked for.
const EXTRA_MOVES: u64 = 1 << 22;
/// The cost that a default limit may have, which is a second or so, and the lower limits to try.
const MOST_COST: f64 = 2e9;
const FEWER: [u64; 6] = [5_000, 2_000, 1_000, 500, 200, 100];

type Build<'a> = dyn Fn(&Job) -> Result<Box<dyn Kernel + 'a>> + 'a;
type Streaming<'a> = dyn Fn(&Job, &mut Waypoint) -> Result<(Verdict, Reader<'a>)> + 'a;

pub struct Route<'a> {
    pub game: &'a Game,
    pub play: Play,
    pub kernel: Box<Build<'a>>,
    /// If a few values fix all after them: searches for the period within a job's heaps, and then
    /// reads any heaps from its first on. Neither keeps values, and a place remembers both.
    pub stream: Option<Box<Streaming<'a>>>,
    /// The set or code whose theorems and statistics apply.
    pub heap_game: Option<&'a HeapGame>,
    /// The heaps that a search for the period reads by default, unless `rule` or a line's graphs
    /// make them costly.
    pub limit: u64,
    pub rule: Option<&'a dyn Analysed>,
    /// The heaps in which a period is sought even when fewer are asked for.
    pub extra_heaps: u64,
    /// A heap past the limit but below this is simply computed, if no period is proved.
    pub computed: u64,
    /// Whether outcomes are computed by themselves, since they may cost less than values, or have
    /// a shorter proof.
    pub has_own_outcomes: bool,
    /// Whether a heap takes a search of all sums, whose number grows like its partitions.
    pub is_search: bool,
    /// Whether each heap stands for a position that is solved by itself.
    pub is_line: bool,
}

impl<'a> Route<'a> {
    /// The route of a kernel that has no theorem, and whose heaps cost about as much as Nim's.
    pub fn new(
        game: &'a Game,
        play: Play,
        kernel: impl Fn(&Job) -> Result<Box<dyn Kernel + 'a>> + 'a,
    ) -> Self {
        Self {
            game,
            play,
            kernel: Box::new(kernel),
            stream: None,
            heap_game: None,
            limit: 10_000,
            rule: None,
            extra_heaps: 0,
            computed: 1_000_000,
            has_own_outcomes: false,
            is_search: false,
            is_line: false,
        }
    }

    /// How many heaps a search for the period reads, unless the user says otherwise.
    pub fn default_limit(&self) -> u64 {
        if let Some(Structure::Graphs(graphs)) = self.game.line().map(|line| line.game.structure())
        {
            return graphs.usual_limit(self.play);
        }
        let Some(rule) = self.rule else { return self.limit };
        let is_cheap = |&heaps: &u64| rule.cost(heaps).is_none_or(|cost| cost <= MOST_COST);
        [self.limit].into_iter().chain(FEWER).find(is_cheap).unwrap_or(SEARCHED).min(self.limit)
    }

    /// How many heaps to read for the heaps `from..=to`: all up to `to`, unless even `from` lies past
    /// the limit, where only a period can reach. `given` is the user's limit.
    pub fn heaps_for(&self, given: Option<u64>, from: u64, to: u64) -> u64 {
        // A default limit takes work to find, and here it would change nothing.
        if self.is_search || (self.extra_heaps == 0 && from <= 1) {
            return to.saturating_add(1);
        }
        match given.unwrap_or_else(|| self.default_limit()) {
            limit if from > limit && (given.is_some() || from > self.computed) => limit,
            limit => to.saturating_add(1).max(self.extra_heaps.min(limit)),
        }
    }

    /// The refusal of a `heap` that lies past the `limit`.
    pub fn out_of_reach(&self, heap: u64, limit: u64) -> Error {
        Error::limit(format!(
            "heap {} of {} is out of reach: no period is proved within {} heaps; {} raises that",
            grouped(heap),
            self.game.title(),
            grouped(limit),
            argument("limit")
        ))
        .because(Cause::NoPeriod)
    }
}

/// At most `most` extra heaps of so many `moves` each. They are no more than some milliseconds'
/// work, and none if they cannot hold a proof, which is longer than `shortest`.
pub(crate) fn extra_heaps(most: u64, moves: usize, shortest: u64) -> u64 {
    let heaps = most.min(EXTRA_MOVES / moves.max(1) as u64);
    if heaps > shortest { heaps } else { 0 }
}
