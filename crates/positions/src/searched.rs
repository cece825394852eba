//! The strategy of last resort: search, on any sum of the catalogue's games.
//!
//! A position is reduced to a normal form and packed at about a byte a heap, so that most fit
//! in a 16-byte key with no allocation.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use grundy_core::sequence::{Play, Values};
use grundy_core::text::{counted, grouped};
use grundy_core::{Control, ErrorKind, HeapGame, Result};

use crate::games::heap::Heaps;
use crate::rules::{Context, Game, Strategy, stopped};
use crate::search::{DEFAULT_BUDGET, Graph, Need, Options, Search};

const INLINE: usize = 15;

/// Each coordinate as a base-128 number that has no zero byte, and a zero byte after each game.
#[derive(Clone, PartialEq, Eq)]
enum Key {
    Short([u8; INLINE]),
    /// A thin pointer keeps the short keys small.
    Long(Box<Box<[u8]>>),
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.bytes());
    }
}

impl Key {
    fn new(bytes: &[u8]) -> Self {
        if bytes.len() > INLINE {
            return Self::Long(Box::new(bytes.into()));
        }
        let mut short = [0; INLINE];
        short[..bytes.len()].copy_from_slice(bytes);
        Self::Short(short)
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Short(bytes) => bytes,
            Self::Long(bytes) => bytes,
        }
    }
}

#[inline]
fn pack(coordinate: i128, bytes: &mut Vec<u8>) {
    let mut code = ((coordinate << 1) ^ (coordinate >> 127)) as u128 + 1;
    while code >= 0x80 {
        bytes.push(code as u8 | 0x80);
        code >>= 7;
    }
    bytes.push(code as u8);
}

fn unpack(bytes: &[u8], position: &mut Vec<i128>) {
    position.clear();
    position.extend(bytes.split_inclusive(|&byte| byte < 0x80).map(|number| {
        let code = number.iter().rev().fold(0, |code, &byte| code << 7 | u128::from(byte & 0x7f));
        ((code - 1) >> 1) as i128 ^ -((code - 1) as i128 & 1)
    }));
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

    fn expand(&self, key: &Key, options: &mut Options<Key>) -> Result<()> {
        let (position, option, bytes) = &mut *self.scratch.borrow_mut();
        let parts = || key.bytes().split(|&byte| byte == 0).take(self.games.len());
        let length = parts().map(|part| part.len() + 1).sum::<usize>() - 1;
        let mut start = 0;
        for (game, part) in self.games.iter().zip(parts()) {
            let (before, after) = (&key.bytes()[..start], &key.bytes()[start + part.len()..length]);
            start += part.len() + 1;
            unpack(part, position);
            stopped(game.options(position, &mut |at, with| {
                option.clear();
                option.extend(&position[..at.start]);
                option.extend(with);
                option.extend(&position[at.end..]);
                game.reduce(option);
                bytes.clear();
                bytes.extend(before);
                option.iter().for_each(|&coordinate| pack(coordinate, bytes));
                bytes.extend(after);
                Ok(options.push(Key::new(bytes))?)
            }))?;
        }
        Ok(())
    }

    fn describe(&self, key: &Key) -> String {
        format!("{:?}", key.bytes())
    }

    fn weight(key: &Key) -> u64 {
        match key {
            Key::Short(_) => 1,
            Key::Long(bytes) => 2 + bytes.len() as u64 / 16,
        }
    }
}

/// A sum of games with the memo of its search.
pub struct Searched {
    play: Play,
    need: Need,
    state: Mutex<(Sum, Search<Key>)>,
}

impl Searched {
    pub fn new(games: Vec<Game>, play: Play, need: Need, budget: u64, control: &Control) -> Self {
        control.begin(0, "positions");
        let sum = Sum { games, scratch: RefCell::default() };
        Self {
            play,
            need,
            state: Mutex::new((sum, Search::new(play, need, budget, control.clone()))),
        }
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
        let misere = if self.play == Play::Misere {
            "In misère play no nim-sum decides this position. "
        } else {
            ""
        };
        let solved = counted(self.solved(), "position");
        format!("{misere}The answer comes from an exact search of {solved}.")
    }
}

impl Strategy for Searched {
    fn value(&self, position: &[i128]) -> Result<u128> {
        self.sum_value(&[position])
    }

    fn has_values(&self) -> bool {
        self.need == Need::Value
    }

    fn is_parallel(&self) -> bool {
        false
    }

    fn explain(&self, _position: &[i128], _context: Context<'_>) -> Result<Vec<String>> {
        Ok(vec![self.account()])
    }
}

/// The misère Grundy values of the single heaps `0..heaps`, by search within the default budget.
pub fn misere_values(game: &HeapGame, heaps: u64, control: &Control) -> Result<Values> {
    let games = vec![Game::new(Heaps::new(game.clone()))];
    let search = Searched::new(games, Play::Misere, Need::Value, DEFAULT_BUDGET, control);
    let mut values = Values::default();
    for heap in 0..heaps {
        let value = search.value(&[heap.into()]).map_err(|error| match error.kind() {
            ErrorKind::Limit => error.within(format_args!(
                "misère values of {game} need a search of its sums, which reaches heap {}",
                grouped(heap.saturating_sub(1))
            )),
            _ => error,
        })?;
        values.push(value as u32);
        if values.len() as u64 > DEFAULT_BUDGET {
            let most = grouped(DEFAULT_BUDGET);
            return Err(grundy_core::Error::limit(format!(
                "misère values of {game} come from a search, which stops at {most} heaps"
            )));
        }
    }
    Ok(values)
}
