//! A search that outlives its question, for a game whose parts are single numbers.

use super::key::{Key, pack, unpack};
use super::{Frontier, Graph, Need, Search};
use crate::sequence::Play;
use crate::text::grouped;
use crate::{Cause, Control, Error, Game, Result, argument};

/// Normal play: each part is solved alone.
struct Alone<'a>(&'a Game);

impl Graph for Alone<'_> {
    type Position = i128;

    fn expand(&self, &part: &i128, options: &mut Frontier<i128>) -> Result<()> {
        self.0.options(&[part], &mut |_, parts| match parts {
            &[part] => options.push(part),
            _ => options.push_sum(parts.iter().copied()),
        })
    }

    fn describe(&self, &part: &i128) -> String {
        self.0.describe(&[part])
    }
}

/// Misère play: the parts of a position are solved together.
struct Together<'a>(&'a Game);

impl Together<'_> {
    #[inline]
    fn key(&self, parts: &mut Vec<i128>, bytes: &mut Vec<u8>) -> Key {
        if parts.len() > 1 {
            self.0.reduce(parts);
        }
        bytes.clear();
        parts.iter().for_each(|&part| pack(part, bytes));
        Key::new(bytes)
    }

    fn parts(key: &Key) -> Vec<i128> {
        let mut parts = Vec::new();
        key.games(1).for_each(|packed| unpack(packed, &mut parts));
        parts
    }
}

impl Graph for Together<'_> {
    type Position = Key;

    fn expand(&self, key: &Key, options: &mut Frontier<Key>) -> Result<()> {
        let (position, mut option, mut bytes) = (Self::parts(key), Vec::new(), Vec::new());
        self.0.options(&position, &mut |at, with| {
            option.clear();
            option.extend(position[..at.start].iter().chain(with).chain(&position[at.end..]));
            options.push(self.key(&mut option, &mut bytes))
        })
    }

    fn describe(&self, key: &Key) -> String {
        self.0.describe(&Self::parts(key))
    }
}

/// The values found so far of one game, under both conventions.
pub struct Memo {
    normal: Search<i128>,
    misere: Search<Key>,
    budget: u64,
}

impl Default for Memo {
    fn default() -> Self {
        Self {
            normal: Search::new(Play::Normal, Need::Value, 0, Control::new()),
            misere: Search::new(Play::Misere, Need::Value, 0, Control::new()),
            budget: 0,
        }
    }
}

impl Memo {
    /// Starts a job, which may hold `budget` new positions besides those that it asks for.
    pub fn begin(&mut self, budget: u64, control: &Control) {
        self.budget = budget;
        self.normal.begin(budget, control);
        self.misere.begin(budget, control);
    }

    /// The Grundy value of a position, normal or misère. `game` must always have the same moves.
    pub fn value(&mut self, game: &Game, play: Play, parts: &[i128]) -> Result<u128> {
        let value = match play {
            Play::Normal => {
                parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.normal.ask(&Alone(game), part)?))
            }
            Play::Misere => {
                let start = Together(game).key(&mut parts.to_vec(), &mut Vec::new());
                self.misere.ask(&Together(game), &start)
            }
        };
        value.map(u128::from).map_err(|error| match error.cause() {
            Some(Cause::Budget) => Error::limit(format!(
                "the search is past its budget of {} positions; if play always ends, {} raises it",
                grouped(self.budget),
                argument("budget")
            )),
            _ => error,
        })
    }
}

impl<P: Clone + Eq + std::hash::Hash> Search<P> {
    fn begin(&mut self, budget: u64, control: &Control) {
        self.recover();
        self.set_budget(self.options.held.saturating_add(budget));
        self.set_control(control.clone());
        self.options.moves_per_position = u64::MAX;
    }

    /// The value of `start`, which does not itself count against the budget.
    fn ask<G: Graph<Position = P>>(&mut self, graph: &G, start: &P) -> Result<u32> {
        self.recover();
        if let Some(&value) = self.memo.get(start) {
            return Ok(value);
        }
        self.set_budget(self.options.budget.saturating_add(1));
        self.value(graph, start)
    }
}
