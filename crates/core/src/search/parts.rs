//! Normal play of any game by search. Each part of a position is solved once, and values add.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::key::{Key, pack, unpack};
use super::{Frontier, Graph, Need, Search};
use crate::game::{Allowance, Strategy};
use crate::sequence::Play;
use crate::text::counted;
use crate::{Game, Result};

/// The parts of a game's positions, as a graph on keys.
struct PartGraph {
    game: Game,
    scratch: RefCell<(Vec<i128>, Vec<i128>, Vec<u8>)>,
}

impl PartGraph {
    #[inline]
    fn key(part: &[i128], bytes: &mut Vec<u8>) -> Key {
        bytes.clear();
        part.iter().for_each(|&coordinate| pack(coordinate, bytes));
        Key::new(bytes)
    }
}

impl Graph for PartGraph {
    type Position = Key;

    fn expand(&self, key: &Key, options: &mut Frontier<Key>) -> Result<()> {
        let (position, option, bytes) = &mut *self.scratch.borrow_mut();
        key.games(1).for_each(|packed| unpack(packed, position));
        let part = self.game.shape().part;
        let wasted = self.game.metered_options(position, &mut |at, with| match part {
            Some(part) if with.len() == part => options.push(Self::key(with, bytes)),
            Some(part) => options.push_sum(with.chunks(part).map(|part| Self::key(part, bytes))),
            None => {
                option.clear();
                option.extend(position[..at.start].iter().chain(with).chain(&position[at.end..]));
                self.game.reduce(option);
                options.push(Self::key(option, bytes))
            }
        })?;
        options.waste(wasted)
    }

    fn describe(&self, key: &Key) -> String {
        let mut position = Vec::new();
        key.games(1).for_each(|packed| unpack(packed, &mut position));
        self.game.describe(&position)
    }

    fn weight(key: &Key) -> u64 {
        key.weight()
    }

    fn rises(from: &Key, to: &Key) -> bool {
        from.rises_to(to)
    }

    fn foresee(&self, key: &Key, budget: u64) -> Result<()> {
        let mut position = Vec::new();
        key.games(1).for_each(|packed| unpack(packed, &mut position));
        self.game.foresee_search(&position, budget)
    }
}

/// A game with the memo of its search.
pub struct Parts {
    need: Need,
    state: Mutex<(PartGraph, Search<Key>)>,
}

impl Parts {
    pub fn new(game: &Game, need: Need, allowance: Allowance<'_>) -> Self {
        // The outcome of a sum needs the values of its parts.
        let need = if game.shape().part.is_some() { Need::Value } else { need };
        let search = Search::new(Play::Normal, need, allowance.budget, allowance.control.clone());
        let graph = PartGraph { game: game.clone(), scratch: RefCell::default() };
        Self { need, state: Mutex::new((graph, search)) }
    }

    fn state(&self) -> MutexGuard<'_, (PartGraph, Search<Key>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        self.state().1.discard_if_cancelled();
    }
}

impl Strategy for Parts {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let (graph, search) = &mut *self.state();
        let mut bytes = Vec::new();
        let mut value = |part: &[i128]| search.value(graph, &PartGraph::key(part, &mut bytes));
        let Some(part) = graph.game.shape().part else {
            let mut position = position.to_vec();
            graph.game.reduce(&mut position);
            return value(&position).map(u128::from);
        };
        position.chunks(part).try_fold(0, |sum, part| Ok(sum ^ u128::from(value(part)?)))
    }

    fn has_values(&self) -> bool {
        self.need == Need::Value
    }

    fn is_additive(&self) -> bool {
        self.state().0.game.shape().part == Some(1)
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![account(self.state().1.solved())])
    }
}

/// How an answer was found, if by search.
pub fn account(solved: usize) -> String {
    format!("The answer comes from an exact search of {}.", counted(solved, "position"))
}
