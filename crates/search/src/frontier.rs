//! A game as the search sees it, and the options that it hands over.

use std::hash::Hash;

use grundy_core::game::STEPS_PER_MOVE;
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result, argument, memory};

/// Moves between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 10;

/// A game on any kind of position.
pub trait Searchable {
    type Position: Clone + Eq + Hash;

    /// Pushes every option of `position`.
    fn expand(
        &self,
        position: &Self::Position,
        options: &mut Frontier<Self::Position>,
    ) -> Result<()>;

    /// The position in a message.
    fn describe(&self, position: &Self::Position) -> String;

    /// How to allow a cycle, in a message.
    fn loopy(&self) -> &'static str {
        "in a loopy game, endless play is a draw"
    }

    /// How many ordinary positions this one counts as, in time and memory.
    fn weight(_position: &Self::Position) -> u64 {
        1
    }

    /// Whether play has led to larger numbers than it started with.
    fn rises(_from: &Self::Position, _to: &Self::Position) -> bool {
        false
    }

    /// Fails if a search of all that `position` leads to is sure to pass `budget`.
    fn foresee(&self, _position: &Self::Position, _budget: u64) -> Result<()> {
        Ok(())
    }
}

/// What a search may spend.
#[derive(Clone, Default)]
pub(crate) struct Budget {
    /// The positions that were granted, and those that it may hold besides.
    pub positions: u64,
    pub free: u64,
    /// The moves that it may examine, unless a program's own function is left to take its time.
    pub moves: Option<u64>,
    pub control: Control,
}

/// The options that wait to be solved, and the account of what the search has spent.
pub struct Frontier<P> {
    pub(crate) waiting: Vec<P>,
    /// The number of parts in each waiting sum. Those are the last of `parts`.
    pub(crate) sums: Vec<usize>,
    pub(crate) parts: Vec<P>,
    pub(crate) weight: fn(&P) -> u64,
    /// The weight of the positions in the memo, and of those on the stacks.
    pub(crate) solved: u64,
    pub(crate) stacked: u64,
    pub(crate) moves: u64,
    next_check: u64,
    /// The positions that are known to fit in memory.
    room: u64,
    most_held: u64,
    pub(crate) budget: Budget,
}

impl<P> Frontier<P> {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            waiting: Vec::new(),
            sums: Vec::new(),
            parts: Vec::new(),
            weight: |_| 1,
            solved: 0,
            stacked: 0,
            moves: 0,
            next_check: 0,
            room: 0,
            most_held: 0,
            budget,
        }
    }

    /// Starts a question, after `moves` of earlier ones.
    pub(crate) fn restart(&mut self, solved: u64, moves: u64, free: u64) {
        self.waiting.clear();
        self.sums.clear();
        self.parts.clear();
        self.next_check = self.next_check.min(moves + CHECK_EVERY);
        (self.solved, self.stacked, self.moves) = (solved, 0, moves);
        self.most_held = self.budget.positions.saturating_add(self.budget.free + free);
    }

    /// Adds an option; fails past the budget.
    #[inline(always)]
    pub fn push(&mut self, option: P) -> Result<()> {
        let weight = (self.weight)(&option);
        self.waiting.push(option);
        self.pay(weight, weight)
    }

    /// Adds an option that is a sum of independent parts, in normal play. Where only an outcome is
    /// wanted, the last part is spared its exact value, so it should be the largest.
    #[inline]
    pub fn push_sum(&mut self, parts: impl Iterator<Item = P>) -> Result<()> {
        let first = self.parts.len();
        self.parts.extend(parts);
        self.sums.push(self.parts.len() - first);
        let weight = 1 + self.parts[first..].iter().map(self.weight).sum::<u64>();
        self.pay(weight, weight)
    }

    /// Drops each waiting option from `start` on that repeats another.
    pub(crate) fn keep_distinct(&mut self, start: usize)
    where
        P: Eq + Hash + Clone,
    {
        let (mut seen, weight) = (hashbrown::HashSet::new(), self.weight);
        let repeats = self.waiting.extract_if(start.., |option| !seen.insert(option.clone()));
        self.stacked -= repeats.map(|option| weight(&option)).sum::<u64>();
    }

    /// Pays for steps that found no move.
    #[inline]
    pub fn waste(&mut self, steps: u64) -> Result<()> {
        self.pay(0, steps / STEPS_PER_MOVE)
    }

    #[inline(always)]
    fn pay(&mut self, held: u64, moves: u64) -> Result<()> {
        self.stacked += held;
        self.moves += moves;
        let is_due = self.moves >= self.next_check || self.solved + self.stacked > self.most_held;
        if is_due { self.audit() } else { Ok(()) }
    }

    #[cold]
    fn audit(&mut self) -> Result<()> {
        let (held, Budget { positions, moves, control, .. }) =
            (self.solved + self.stacked, &self.budget);
        if held > self.most_held || moves.is_some_and(|most| self.moves > most) {
            let past = format!("the search is past its budget of {} positions", grouped(positions));
            return Err(match moves {
                Some(most) => Error::limit(format!("{past} and {} moves", grouped(most)))
                    .because(Cause::Budget),
                None => Error::limit(format!(
                    "{past}; if play always ends, {} raises it",
                    argument("budget")
                )),
            });
        }
        if held > self.room {
            // The memo and the stacks grow by doubling.
            let bytes = u128::from(held) * 3 * (size_of::<P>() as u128 + 16);
            memory::require(bytes, 0, || {
                format!("going on from {} positions, the search", grouped(held))
            })?;
            self.room = held + held / 4;
        }
        self.next_check = self.moves + CHECK_EVERY;
        control.reach(held);
        control.check()
    }

    pub(crate) fn drop_from(&mut self, start: usize) {
        self.stacked -= self.waiting[start..].iter().map(self.weight).sum::<u64>();
        self.waiting.truncate(start);
    }

    /// The parts of the last sum.
    #[inline]
    pub(crate) fn last_sum(&self) -> &[P] {
        &self.parts[self.parts.len() - self.sums[self.sums.len() - 1]..]
    }

    #[inline]
    pub(crate) fn drop_sum(&mut self) {
        let first = self.parts.len() - self.sums.pop().unwrap_or(0);
        self.stacked -= 1 + self.parts[first..].iter().map(self.weight).sum::<u64>();
        self.parts.truncate(first);
    }
}
