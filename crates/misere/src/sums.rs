//! The search of whole sums, which is all that misère play leaves when no theory applies.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use grundy_core::game::{Allowance, Shortcut, Strategy};
use grundy_core::search::key::{Key, pack, unpack};
use grundy_core::search::{Frontier, Graph, Need, Parts, Search, account};
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Game, Result};

use crate::quotient::Quotient;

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
    /// For the outcomes of a lone game: the quotient of its small heaps.
    partial: Option<Quotient>,
    scratch: RefCell<(Vec<i128>, Vec<i128>, Vec<u8>)>,
}

impl Sum {
    /// Whether a position is P, if the partial quotient says.
    fn settled(&self, position: &[i128]) -> Option<bool> {
        let quotient = self.partial.as_ref()?;
        let heaps = || position.iter().map(|&heap| heap as u64);
        heaps()
            .all(|heap| quotient.reaches(heap))
            .then(|| quotient.monoid.is_p(quotient.sum(heaps())))
    }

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
            // The empty sum stands for any N-position.
            if let Some(is_p) = self.settled(position) {
                return if is_p { options.push(Key::new(&[])) } else { Ok(()) };
            }
            let wasted = game.metered_options(position, &mut |at, with| {
                option.clear();
                option.extend(&position[..at.start]);
                option.extend(with);
                option.extend(&position[at.end..]);
                game.reduce(option);
                if self.settled(option) == Some(false) {
                    option.clear();
                }
                bytes.clear();
                bytes.extend(before);
                option.iter().for_each(|&coordinate| pack(coordinate, bytes));
                bytes.extend(after);
                options.push(Key::new(bytes))
            })?;
            options.waste(wasted)?;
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

    fn rises(from: &Key, to: &Key) -> bool {
        from.rises_to(to)
    }

    fn foresee(&self, key: &Key, budget: u64) -> Result<()> {
        let mut position = Vec::new();
        self.games.iter().zip(key.games(self.games.len())).try_for_each(|(game, packed)| {
            unpack(packed, &mut position);
            game.foresee_search(&position, budget)
        })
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
        let sum = Sum { games, partial: None, scratch: RefCell::default() };
        Self { need, state: Mutex::new((sum, search)) }
    }

    /// Lets the search of one game stop at the sums that a quotient covers, and gives it a budget.
    pub(crate) fn prepare(&mut self, partial: Option<Quotient>, budget: u64) {
        let (sum, search) = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        sum.partial = partial.filter(|_| self.need == Need::Outcome);
        search.set_budget(budget);
        search.renew();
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
        let (sum, search) = &*self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let partial = sum.partial.as_ref().map_or(String::new(), |quotient| {
            let last = grouped(quotient.last_heap());
            format!(" The misère quotient settles only the sums of heaps up to {last}.")
        });
        let account = account(search.solved());
        format!("In misère play no nim-sum decides this position.{partial} {account}")
    }
}

impl Drop for Sums {
    fn drop(&mut self) {
        self.state.get_mut().unwrap_or_else(PoisonError::into_inner).1.discard_if_cancelled();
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
