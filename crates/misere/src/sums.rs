//! The search of whole sums, which is all that misère play leaves when no theory applies.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use grundy_core::game::{Allowance, Shortcut, Strategy};
use grundy_core::search::key::{Key, pack, unpack};
use grundy_core::search::{Frontier, Graph, Need, Parts, Search, account};
use grundy_core::sequence::Play;
use grundy_core::{Game, Result};

/// The strategy of last resort for one game, in either convention.
pub fn searched(game: &Game, play: Play, need: Need, allowance: Allowance<'_>) -> Shortcut {
    match play {
        Play::Normal => Box::new(Parts::new(game, need, allowance)),
        Play::Misere => Box::new(Sums::new(vec![game.clone()], need, allowance)),
    }
}

/// A sum of games, as a graph on keys.
struct Sum {
    games: Vec<Game>,
    scratch: RefCell<(Vec<i128>, Vec<i128>, Vec<u8>)>,
}

impl Sum {
    fn key(&self, parts: &[&[i128]]) -> Key {
        let mut bytes = Vec::new();
        for (index, (game, part)) in self.games.iter().zip(parts).enumerate() {
            let mut part = part.to_vec();
            game.reduce(&mut part);
            bytes.extend((index > 0).then_some(0));
            part.into_iter().for_each(|coordinate| pack(coordinate, &mut bytes));
        }
        Key::new(&bytes)
    }
}

impl Graph for Sum {
    type Position = Key;

    fn expand(&self, key: &Key, options: &mut Frontier<Key>) -> Result<()> {
        let (position, option, bytes) = &mut *self.scratch.borrow_mut();
        let parts = || key.games(self.games.len());
        let length = parts().map(|part| part.len() + 1).sum::<usize>() - 1;
        let mut start = 0;
        for (game, part) in self.games.iter().zip(parts()) {
            let (before, after) = (&key.bytes()[..start], &key.bytes()[start + part.len()..length]);
            start += part.len() + 1;
            unpack(part, position);
            game.options(position, &mut |at, with| {
                option.clear();
                option.extend(&position[..at.start]);
                option.extend(with);
                option.extend(&position[at.end..]);
                game.reduce(option);
                bytes.clear();
                bytes.extend(before);
                option.iter().for_each(|&coordinate| pack(coordinate, bytes));
                bytes.extend(after);
                options.push(Key::new(bytes))
            })?;
        }
        Ok(())
    }

    fn describe(&self, key: &Key) -> String {
        let mut position = Vec::new();
        let parts = self.games.iter().zip(key.games(self.games.len())).map(|(game, packed)| {
            unpack(packed, &mut position);
            game.describe(&position)
        });
        parts.collect::<Vec<_>>().join(" + ")
    }

    fn weight(key: &Key) -> u64 {
        key.weight()
    }
}

/// A misère sum of games with the memo of its search.
pub struct Sums {
    need: Need,
    state: Mutex<(Sum, Search<Key>)>,
}

impl Sums {
    pub fn new(games: Vec<Game>, need: Need, allowance: Allowance<'_>) -> Self {
        let search = Search::new(Play::Misere, need, allowance.budget, allowance.control.clone());
        Self { need, state: Mutex::new((Sum { games, scratch: RefCell::default() }, search)) }
    }

    /// The value of a position of the sum, given as one list a game.
    pub fn sum_value(&self, parts: &[&[i128]]) -> Result<u128> {
        let (sum, search) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        search.value(sum, &sum.key(parts)).map(u128::from)
    }

    /// The positions in the memo.
    pub fn solved(&self) -> usize {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).1.solved()
    }

    /// How the answer was found.
    pub fn account(&self) -> String {
        format!("In misère play no nim-sum decides this position. {}", account(self.solved()))
    }
}

impl Strategy for Sums {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.sum_value(&[position])
    }

    fn has_values(&self) -> bool {
        self.need == Need::Value
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![self.account()])
    }
}
