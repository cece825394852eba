//! One thread's walk through a game. It keeps its own stack, so play may be millions of moves deep.
//!
//! A question has a *bound*: it wants the value only if that is at most the bound. For a small bound
//! the walk tries the *levels* 0, 1, … in turn. The value is the first level that no option has,
//! and one option that has it ends the level. An outcome is level 0 alone.

use std::hash::{BuildHasher, Hash};

use grundy_core::game::SMALL_BUDGET;
use grundy_core::oracle::blocked_mex;
use grundy_core::sequence::Play;
use grundy_core::stamps::Stamps;
use grundy_core::text::{counted, grouped};
use grundy_core::{Cause, Error, Result};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::frontier::{Budget, Frontier, Searchable};
use crate::memo::{KnownValue, Memo};

/// The bound of a question that wants the value whatever it is.
pub const EXACT: u32 = u32::MAX;
/// Each level lists a position's options again, so past this bound the mex of all of them is taken.
const MOST_LEVELS: u32 = 7;

/// What a position's number is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Score {
    Grundy(Play),
    /// These two are for a game with no sums, and every question must be [`EXACT`].
    Remoteness(Play),
    /// The least value that at most this many options have. No option may come twice.
    Blocked(usize),
}

/// A position on the stack, with where its share of each other stack starts.
struct OpenPosition<P> {
    position: P,
    /// With the bound [`EXACT`], the level is that too, which no value equals.
    level: u32,
    bound: u32,
    /// Whether it is a part of a sum, and so not itself an option of the frame below.
    is_part: bool,
    waiting: usize,
    sums: usize,
    values: usize,
}

pub(crate) struct Descent<P> {
    frames: Vec<OpenPosition<P>>,
    /// The places of the frames, by their positions. To meet one of those again is a cycle.
    open: HashTable<u32>,
    hasher: DefaultHashBuilder,
    pub options: Frontier<P>,
    /// The values of the frames' solved options.
    values: Vec<u32>,
    seen: Stamps,
    shuffle: u64,
    entered: u64,
    /// A level may end long before play does. So what lies ahead of one is judged only once, after
    /// a move for each position of the budget.
    is_on_trial: bool,
}

impl<P: Clone + Eq + Hash> Descent<P> {
    pub fn new(budget: Budget) -> Self {
        let (frames, open, hasher, values, seen, shuffle, entered) = Default::default();
        Self {
            frames,
            open,
            hasher,
            options: Frontier::new(budget),
            values,
            seen,
            shuffle,
            entered,
            is_on_trial: true,
        }
    }

    /// Solves a position that the memo has only shown to have a value of `least` or more.
    pub fn run<G: Searchable<Position = P>>(
        &mut self,
        (graph, memo, score): (&G, &Memo<P>, Score),
        start: P,
        (least, bound): (u32, u32),
    ) -> Result<u32> {
        // What a failed question has left may take long to clear, so the failure does not wait.
        if !self.frames.is_empty() {
            self.frames.clear();
            self.open.clear();
            self.values.clear();
        }
        let first = self.enter(graph, memo, start, (least, bound), false);
        first.and_then(|()| self.descend(graph, memo, score)).map_err(|e| self.with_rise(graph, e))
    }

    fn descend<G: Searchable<Position = P>>(
        &mut self,
        graph: &G,
        memo: &Memo<P>,
        score: Score,
    ) -> Result<u32> {
        loop {
            let top = self.frames.len() - 1;
            let OpenPosition { level, bound, is_part, waiting, sums, values, .. } =
                self.frames[top];
            if let Some((next, levels, is_part)) = self.next_unsolved(memo) {
                self.enter(graph, memo, next, levels, is_part)?;
                continue;
            }
            let (options, is_hit) = (&self.values[values..], self.is_hit());
            let wide = options.iter().map(|&value| u64::from(value));
            let value = match score {
                Score::Remoteness(play) => remoteness_of(options, play),
                Score::Blocked(most) => blocked_mex(&Vec::from_iter(wide), most) as u32,
                Score::Grundy(play) if options.is_empty() => play.terminal_value() as u32,
                Score::Grundy(_) if bound == EXACT => self.seen.mex_of(options.len(), wide) as u32,
                Score::Grundy(_) => level + u32::from(is_hit),
            };
            self.options.drop_from(waiting);
            (sums..self.options.sums.len()).for_each(|_| self.options.drop_sum());
            self.values.truncate(values);
            if is_hit && value <= bound {
                self.frames[top].level = value;
                self.expand(graph, memo)?;
                continue;
            }
            let position = self.frames.pop().expect("it is on top").position;
            let place =
                self.open.find_entry(self.hasher.hash_one(&position), |&at| at as usize == top);
            place.into_iter().for_each(|place| _ = place.remove());
            let known =
                if is_hit { KnownValue::at_least(value) } else { KnownValue::exactly(value) };
            let weight = (self.options.weight)(&position);
            self.options.stacked -= weight;
            self.options.solved = memo.insert(position, weight, known);
            if self.frames.is_empty() {
                return Ok(value);
            }
            self.values.extend((!is_part).then_some(value));
        }
    }

    /// Whether the top frame has found an option with the value of its level.
    #[inline]
    fn is_hit(&self) -> bool {
        let frame = &self.frames[self.frames.len() - 1];
        self.values[frame.values..].last() == Some(&frame.level)
    }

    /// Takes the top frame's options from the memo, up to one that must be solved first. That comes
    /// with its first and last level, and with whether it is a part of a sum.
    #[inline]
    fn next_unsolved(&mut self, memo: &Memo<P>) -> Option<(P, (u32, u32), bool)> {
        let OpenPosition { level, waiting, sums, .. } = self.frames[self.frames.len() - 1];
        if self.is_hit() || (self.options.waiting.len(), self.options.sums.len()) == (waiting, sums)
        {
            return None;
        }
        let known = memo.read();
        while !self.is_hit()
            && let Some(option) = self.next_option(waiting, level)
        {
            self.options.stacked -= (self.options.weight)(&option);
            match KnownValue::up_to(known.get(&option), level) {
                Ok(value) => self.values.push(value),
                Err(least) => return Some((option, (least, level), false)),
            }
        }
        while !self.is_hit() && self.options.sums.len() > sums {
            let (parts, mut sum) = (self.options.last_sum(), 0);
            for (part, number) in parts.iter().zip(1..) {
                let bound =
                    if level == EXACT || number < parts.len() { EXACT } else { level ^ sum };
                match KnownValue::up_to(known.get(part), bound) {
                    Ok(value) => sum ^= value,
                    Err(least) => return Some((part.clone(), (least, bound), true)),
                }
            }
            self.options.drop_sum();
            self.values.push(sum);
        }
        None
    }

    /// One of the waiting options from `start` on. For a level it is the last, which games make
    /// their largest move. A mex needs them all, and a scrambled order keeps the stack short
    /// however the rules list them.
    #[inline]
    fn next_option(&mut self, start: usize, level: u32) -> Option<P> {
        let waiting = &mut self.options.waiting;
        if waiting.len() == start || level != EXACT {
            return (waiting.len() > start).then(|| waiting.pop()).flatten();
        }
        self.shuffle = self.shuffle.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let offset = (u128::from(self.shuffle) * (waiting.len() - start) as u128) >> 64;
        Some(waiting.swap_remove(start + offset as usize))
    }

    /// Puts `position` on the stack.
    fn enter<G: Searchable<Position = P>>(
        &mut self,
        graph: &G,
        memo: &Memo<P>,
        position: P,
        (least, bound): (u32, u32),
        is_part: bool,
    ) -> Result<()> {
        let Self { frames, open, hasher, options, .. } = self;
        let (hash, at) = (hasher.hash_one(&position), |&at: &u32| &frames[at as usize].position);
        if let Some(&first) = open.find(hash, |place| *at(place) == position) {
            return Err(cycle(graph, &frames[first as usize..]));
        }
        open.insert_unique(hash, frames.len() as u32, |place| hasher.hash_one(at(place)));
        let (level, bound) = if bound > MOST_LEVELS { (EXACT, EXACT) } else { (least, bound) };
        let (waiting, sums, values) =
            (options.waiting.len(), options.sums.len(), self.values.len());
        let Budget { positions, moves, .. } = options.budget;
        self.entered += 1;
        options.stacked += (options.weight)(&position);
        frames.push(OpenPosition { position, level, bound, is_part, waiting, sums, values });
        let position = &frames[frames.len() - 1].position;
        if moves.is_some() && self.entered.is_power_of_two() {
            // A level may end before the budget does, but no budget serves play that never ends.
            let is_patient = bound != EXACT && positions > SMALL_BUDGET;
            graph.foresee(position, if is_patient { u64::MAX } else { positions })?;
        } else if bound != EXACT && self.is_on_trial && options.moves > positions {
            graph.foresee(&frames[0].position, positions)?;
            graph.foresee(position, positions)?;
            self.is_on_trial = false;
        }
        self.expand(graph, memo)
    }

    /// Lists the top frame's options, and takes those that the memo has.
    fn expand<G: Searchable<Position = P>>(&mut self, graph: &G, memo: &Memo<P>) -> Result<()> {
        let OpenPosition { ref position, level, waiting, .. } = self.frames[self.frames.len() - 1];
        graph.expand(position, &mut self.options)?;
        let (known, mut unsolved) = (memo.read(), waiting);
        for at in waiting..self.options.waiting.len() {
            match KnownValue::up_to(known.get(&self.options.waiting[at]), level) {
                Ok(value) => {
                    self.values.push(value);
                    if value == level {
                        break;
                    }
                }
                Err(_) => {
                    self.options.waiting.swap(unsolved, at);
                    unsolved += 1;
                }
            }
        }
        self.options.drop_from(unsolved);
        Ok(())
    }

    /// Adds to a refusal by the budget that the line of play has risen, if so.
    fn with_rise<G: Searchable<Position = P>>(&self, graph: &G, error: Error) -> Error {
        match &self.frames[..] {
            [OpenPosition { position: first, .. }, .., OpenPosition { position: last, .. }]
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
}

/// The error for some frames, of which the last has a move to the first.
fn cycle<G: Searchable>(graph: &G, frames: &[OpenPosition<G::Position>]) -> Error {
    /// Positions shown at each end of a long cycle.
    const ENDS: usize = 10;
    let mut path: Vec<String> = Vec::new();
    for (step, frame) in frames.iter().chain(&frames[..1]).enumerate() {
        if step < ENDS || step + ENDS >= frames.len() {
            path.push(graph.describe(&frame.position));
        } else if step == ENDS {
            path.push(format!("({} more)", grouped(frames.len() - 2 * ENDS)));
        }
    }
    Error::input(format!(
        "the rules have a cycle, so play need not end: {}; {}",
        path.join(" → "),
        graph.loopy()
    ))
    .because(Cause::Cycle)
}

/// The remoteness of a position, from those of its options. A P-position's is even, or odd in
/// misère play. The winner takes the quickest of those, and the loser the slowest of the others.
pub fn remoteness_of(options: &[u32], play: Play) -> u32 {
    let losing = options.iter().filter(|&&option| u64::from(option % 2) == play.terminal_value());
    losing.min().or_else(|| options.iter().max()).map_or(0, |best| best + 1)
}
