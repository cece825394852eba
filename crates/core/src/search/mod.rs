//! Exact memoised search of any game, given a function from a position to its options.
//!
//! The search keeps its own stack, so a game may be millions of moves deep. A position is marked
//! in the memo while it is on that stack: meeting the mark again is a cycle in the rules.

pub mod key;
mod memo;
mod parts;

use std::hash::Hash;
use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;

use crate::sequence::Play;
use crate::text::{counted, grouped};
use crate::{Cause, Control, Error, Result};
use hashbrown::HashMap;
pub use memo::Memo;
pub use parts::{Parts, account};

/// The positions that a search may hold, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 10_000_000;
/// The moves that a search may examine, for each position of its budget. More reaches further in
/// games with many options, and is slower to give up.
pub const MOVES_PER_POSITION: u64 = 16;
/// The two-byte cells that a game's own table may have, for each position of the budget.
pub const CELLS_PER_POSITION: u64 = 27;
/// The steps of a rule that find no move, and take as long as one move of the search.
pub const STEPS_PER_MOVE: u64 = 8;
/// A search for an outcome may leave a line of play early, so it is judged by what lies ahead only
/// when it has examined this many moves for each position of its budget.
const TRIAL_MOVES: u64 = 1;
/// Moves between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 10;

/// In the memo: the position is on the stack.
const OPEN: u32 = u32::MAX;

/// What a question needs to know of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Only whether its value is zero. The first winning move settles that.
    Outcome,
    /// Its Grundy value.
    Value,
}

/// A game as the search sees it.
pub trait Graph {
    type Position: Clone + Eq + Hash;

    /// Pushes every option of `position`.
    fn expand(
        &self,
        position: &Self::Position,
        options: &mut Frontier<Self::Position>,
    ) -> Result<()>;

    /// The position in a message.
    fn describe(&self, position: &Self::Position) -> String;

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

/// The options that wait to be solved, and the account of what the search has spent.
pub struct Frontier<P> {
    waiting: Vec<P>,
    /// The number of parts in each waiting sum. Those are the last of `parts`.
    sums: Vec<usize>,
    parts: Vec<P>,
    weight: fn(&P) -> u64,
    held: u64,
    moves: u64,
    next_check: u64,
    /// The positions that are known to fit in memory.
    room: u64,
    budget: u64,
    moves_per_position: u64,
    control: Control,
}

impl<P> Frontier<P> {
    /// Adds an option; fails past the budget.
    #[inline]
    pub fn push(&mut self, option: P) -> Result<()> {
        let weight = (self.weight)(&option);
        self.waiting.push(option);
        self.held += weight;
        self.moves += weight;
        if self.moves >= self.next_check || self.held > self.budget {
            self.audit()?;
        }
        Ok(())
    }

    /// Adds an option that is a sum of independent parts. That needs normal play and values.
    pub fn push_sum(&mut self, parts: impl ExactSizeIterator<Item = P>) -> Result<()> {
        self.sums.push(parts.len());
        self.moves += 1;
        for part in parts {
            let weight = (self.weight)(&part);
            self.parts.push(part);
            self.held += weight;
            self.moves += weight;
        }
        self.held += 1;
        if self.moves >= self.next_check || self.held > self.budget {
            self.audit()?;
        }
        Ok(())
    }

    /// Pays for steps that found no move.
    #[inline]
    pub fn waste(&mut self, steps: u64) -> Result<()> {
        self.moves += steps / STEPS_PER_MOVE;
        if self.moves >= self.next_check { self.audit() } else { Ok(()) }
    }

    #[cold]
    fn audit(&mut self) -> Result<()> {
        let most_moves = self.budget.saturating_mul(self.moves_per_position);
        if self.held > self.budget || self.moves > most_moves {
            return Err(Error::limit(format!(
                "the search is past its budget of {} positions and {} moves",
                grouped(self.budget),
                grouped(most_moves)
            ))
            .because(Cause::Budget));
        }
        if self.held > self.room {
            // The memo and the stacks grow by doubling.
            let bytes = u128::from(self.held) * 3 * (size_of::<P>() as u128 + 16);
            let what = || format!("going on from {} positions, the search", grouped(self.held));
            crate::memory::require(bytes, 0, what)?;
            self.room = self.held + self.held / 4;
        }
        self.next_check = self.moves + CHECK_EVERY;
        self.control.reach(self.held);
        self.control.check()
    }

    fn drop_from(&mut self, start: usize) {
        self.held -= self.waiting[start..].iter().map(self.weight).sum::<u64>();
        self.waiting.truncate(start);
    }

    /// Drops the last sum.
    fn drop_sum(&mut self) {
        let first = self.parts.len() - self.sums.pop().unwrap_or(0);
        self.held -= 1 + self.parts.drain(first..).map(|part| (self.weight)(&part)).sum::<u64>();
    }
}

/// A position on the stack, with where its part of each shared stack starts.
struct Frame<P> {
    position: P,
    /// Whether it is a part of a sum, and so not itself an option of the frame below.
    is_part: bool,
    waiting: usize,
    sums: usize,
    values: usize,
}

/// A memo of solved positions, shared by every question.
pub struct Search<P> {
    play: Play,
    need: Need,
    /// Whether a position's number is its remoteness, and not its Grundy value.
    finds_remoteness: bool,
    /// Whether a search for outcomes has yet to be judged against its budget.
    is_on_trial: bool,
    memo: HashMap<P, u32>,
    frames: Vec<Frame<P>>,
    options: Frontier<P>,
    /// The values of the frames' solved options.
    values: Vec<u32>,
    seen: Vec<bool>,
    shuffle: u64,
}

impl<P: Clone + Eq + Hash> Search<P> {
    pub fn new(play: Play, need: Need, budget: u64, control: Control) -> Self {
        let (waiting, sums, parts, held, moves, next_check, room) = Default::default();
        let weight = |_: &P| 1;
        let options = Frontier {
            waiting,
            sums,
            parts,
            weight,
            held,
            moves,
            next_check,
            room,
            budget,
            moves_per_position: MOVES_PER_POSITION,
            control,
        };
        let (memo, frames, values, seen) = Default::default();
        Self {
            play,
            need,
            finds_remoteness: false,
            is_on_trial: true,
            memo,
            frames,
            options,
            values,
            seen,
            shuffle: 0,
        }
    }

    /// A search whose values are remotenesses, for a graph with no sums.
    pub fn of_remoteness(play: Play, budget: u64, control: Control) -> Self {
        Self { finds_remoteness: true, ..Self::new(play, Need::Value, budget, control) }
    }

    /// The positions in the memo.
    pub fn solved(&self) -> usize {
        self.memo.len() - self.frames.len()
    }

    pub fn set_budget(&mut self, budget: u64) {
        (self.options.budget, self.is_on_trial) = (budget, true);
    }

    pub fn set_control(&mut self, control: Control) {
        self.options.control = control;
    }

    /// Gives the next questions the whole allowance of moves again.
    pub fn renew(&mut self) {
        (self.options.moves, self.options.next_check) = (0, 0);
    }

    /// The Grundy value of `start`; for [`Need::Outcome`], 0 for P and 1 for N.
    /// After a failure the memo keeps what was solved, and the search can be asked again.
    pub fn value<G: Graph<Position = P>>(&mut self, graph: &G, start: &P) -> Result<u32> {
        self.recover();
        if let Some(&value) = self.memo.get(start) {
            return Ok(value);
        }
        self.options.weight = G::weight;
        self.run(graph, start.clone()).map_err(|error| self.with_rise(graph, error))
    }

    /// Clears the stack of a question that failed. That may take seconds, so the failure itself
    /// does not wait for it.
    #[inline]
    fn recover(&mut self) {
        if self.frames.is_empty() {
            return;
        }
        for frame in self.frames.drain(..) {
            self.options.held -= (self.options.weight)(&frame.position);
            self.memo.remove(&frame.position);
        }
        self.options.drop_from(0);
        while !self.options.sums.is_empty() {
            self.options.drop_sum();
        }
        self.values.clear();
    }

    /// Adds to a refusal by the budget that the line of play has risen, if so.
    fn with_rise<G: Graph<Position = P>>(&self, graph: &G, error: Error) -> Error {
        match &self.frames[..] {
            [Frame { position: first, .. }, .., Frame { position: last, .. }]
                if error.cause() == Some(Cause::Budget) && G::rises(first, last) =>
            {
                error.within(format_args!(
                    "play may never end, since it rises from {} to {} in {}",
                    graph.describe(first),
                    graph.describe(last),
                    counted(self.frames.len() - 1, "move"),
                ))
            }
            _ => error,
        }
    }

    fn run<G: Graph<Position = P>>(&mut self, graph: &G, start: P) -> Result<u32> {
        self.enter(graph, start, false)?;
        loop {
            let Frame { is_part, waiting, sums, values, .. } = self.frames[self.frames.len() - 1];
            let won = self.need == Need::Outcome && self.values[values..].last() == Some(&0);
            if !won && let Some(option) = self.next_option(waiting) {
                self.options.held -= G::weight(&option);
                match self.memo.get(&option) {
                    Some(&OPEN) => return Err(self.cycle(graph, &option)),
                    Some(&value) => self.values.push(value),
                    None => self.enter(graph, option, false)?,
                }
                continue;
            }
            if self.options.sums.len() > sums {
                self.add_last_sum(graph)?;
                continue;
            }
            let value = match self.need {
                _ if self.finds_remoteness => remoteness_of(&self.values[values..], self.play),
                _ if self.values.len() == values => self.play.terminal_value() as u32,
                Need::Outcome => u32::from(won),
                Need::Value => mex(&self.values[values..], &mut self.seen),
            };
            self.options.drop_from(waiting);
            self.values.truncate(values);
            if let Some(frame) = self.frames.pop() {
                self.memo.insert(frame.position, value);
            }
            if self.frames.is_empty() {
                return Ok(value);
            }
            if !is_part {
                self.values.push(value);
            }
        }
    }

    /// Settles the last waiting sum, or enters the first of its parts that is not solved.
    fn add_last_sum<G: Graph<Position = P>>(&mut self, graph: &G) -> Result<()> {
        let Frontier { sums, parts, .. } = &self.options;
        let mut sum = 0;
        for part in &parts[parts.len() - sums[sums.len() - 1]..] {
            match self.memo.get(part) {
                Some(&OPEN) => return Err(self.cycle(graph, part)),
                Some(&value) => sum ^= value,
                None => return self.enter(graph, part.clone(), true),
            }
        }
        self.options.drop_sum();
        self.values.push(sum);
        Ok(())
    }

    /// Puts `position` on the stack, and reads its solved options from the memo.
    fn enter<G: Graph<Position = P>>(
        &mut self,
        graph: &G,
        position: P,
        is_part: bool,
    ) -> Result<()> {
        let (waiting, values) = (self.options.waiting.len(), self.values.len());
        self.options.held += G::weight(&position);
        self.memo.insert(position.clone(), OPEN);
        let sums = self.options.sums.len();
        self.frames.push(Frame { position, is_part, waiting, sums, values });
        let position = &self.frames[self.frames.len() - 1].position;
        let Frontier { budget, moves, .. } = self.options;
        match self.need {
            Need::Value if self.memo.len().is_power_of_two() => graph.foresee(position, budget)?,
            Need::Outcome if self.is_on_trial && moves / TRIAL_MOVES > budget => {
                graph.foresee(&self.frames[0].position, budget)?;
                graph.foresee(position, budget)?;
                self.is_on_trial = false;
            }
            _ => {}
        }
        graph.expand(position, &mut self.options)?;

        let mut unsolved = waiting;
        for at in waiting..self.options.waiting.len() {
            match self.memo.get(&self.options.waiting[at]) {
                None | Some(&OPEN) => {
                    self.options.waiting.swap(unsolved, at);
                    unsolved += 1;
                }
                Some(&value) => {
                    self.values.push(value);
                    if value == 0 && self.need == Need::Outcome {
                        break;
                    }
                }
            }
        }
        self.options.drop_from(unsolved);
        Ok(())
    }

    /// One of the waiting options from `start` on. For an outcome it is the last, which games make
    /// their largest move. A value needs them all, and a scrambled order keeps the stack short
    /// however the rules list them.
    fn next_option(&mut self, start: usize) -> Option<P> {
        let waiting = &mut self.options.waiting;
        if waiting.len() == start || self.need == Need::Outcome {
            return (waiting.len() > start).then(|| waiting.pop()).flatten();
        }
        self.shuffle = self.shuffle.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let offset = (u128::from(self.shuffle) * (waiting.len() - start) as u128) >> 64;
        Some(waiting.swap_remove(start + offset as usize))
    }

    fn cycle<G: Graph<Position = P>>(&self, graph: &G, again: &P) -> Error {
        /// Positions shown at each end of a long cycle.
        const ENDS: usize = 10;
        let first = self.frames.iter().position(|frame| frame.position == *again).unwrap_or(0);
        let cycle = &self.frames[first..];
        let mut path: Vec<String> = Vec::new();
        for (step, frame) in cycle.iter().enumerate() {
            if step < ENDS || step + ENDS >= cycle.len() {
                path.push(graph.describe(&frame.position));
            } else if step == ENDS {
                path.push(format!("({} more)", grouped(cycle.len() - 2 * ENDS)));
            }
        }
        path.push(graph.describe(again));
        Error::input(format!("the rules have a cycle, so play need not end: {}", path.join(" → ")))
            .because(Cause::Cycle)
    }
}

impl Search<key::Key> {
    /// Lets another thread free the positions of a cancelled search, since long ones take a while.
    pub fn discard_if_cancelled(&mut self) {
        if self.options.control.cancel_flag().load(Relaxed) {
            let held =
                (take(&mut self.memo), take(&mut self.frames), take(&mut self.options.waiting));
            std::thread::Builder::new().spawn(|| drop(held)).ok();
        }
    }
}

/// The remoteness of a position, from those of its options. A P-position's is even, or odd in
/// misère play. The winner takes the quickest of those, and the loser the slowest of the others.
pub fn remoteness_of(options: &[u32], play: Play) -> u32 {
    let losing = options.iter().filter(|&&option| u64::from(option % 2) == play.terminal_value());
    losing.min().or_else(|| options.iter().max()).map_or(0, |best| best + 1)
}

fn mex(values: &[u32], seen: &mut Vec<bool>) -> u32 {
    seen.clear();
    seen.resize(values.len() + 1, false);
    for &value in values {
        seen[(value as usize).min(values.len())] = true;
    }
    seen[..values.len()].iter().take_while(|&&present| present).count() as u32
}
