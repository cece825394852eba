//! A run of a family's members.

use std::borrow::Cow;

use crate::HeapGame;

/// A run stops growing at about this many moves and digits, which bounds its memory.
const FULL: usize = 1 << 18;

/// A subtraction set with moves up to 64: bit s − 1 stands for the move s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallSet(pub u64);

impl SmallSet {
    /// The game as a small set, if it is one.
    pub fn of(game: &HeapGame) -> Option<Self> {
        match game {
            HeapGame::Subtraction(moves) if moves.last() <= Some(&64) => {
                Some(Self(moves.iter().fold(0, |bits, take| bits | 1 << (take - 1))))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn largest(self) -> u32 {
        64 - self.0.leading_zeros()
    }

    /// The moves, increasing.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = u32> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let take = (rest != 0).then(|| rest.trailing_zeros() + 1);
            rest &= rest.wrapping_sub(1);
            take
        })
    }
}

/// Games in order. Millions of small sets pass a second, so they have a form of their own.
#[derive(Clone, Debug)]
pub enum Games {
    Small(Vec<SmallSet>),
    Any(Vec<HeapGame>),
}

/// The members in a range of slots.
#[derive(Clone, Debug)]
pub struct Members {
    pub games: Games,
    /// Each member's slot.
    pub slots: Vec<u64>,
    /// The cells of the family's own columns.
    pub columns: Vec<Vec<i64>>,
    /// The first slot that is not covered.
    pub end: u64,
    pub(super) weight: usize,
}

impl Members {
    pub(super) fn new(columns: usize, start: u64) -> Self {
        let (games, columns) = (Games::Any(Vec::new()), vec![Vec::new(); columns]);
        Self { games, slots: Vec::new(), columns, end: start, weight: 0 }
    }

    /// Covers the next slot, which is empty if there is no `game`.
    #[inline]
    pub(super) fn push(&mut self, game: Option<HeapGame>, cells: &[i64]) {
        if let (Some(game), Games::Any(games)) = (game, &mut self.games) {
            self.weight += match &game {
                HeapGame::Subtraction(set) | HeapGame::AllBut(set) => set.len(),
                HeapGame::Code(code) => code.digits().len() + code.repeating().len(),
                _ => 1,
            };
            games.push(game);
            self.slots.push(self.end);
            self.columns.iter_mut().zip(cells).for_each(|(column, &cell)| column.push(cell));
        }
        self.end += 1;
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight >= FULL
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The place of the member in `slot`.
    pub fn index_of(&self, slot: u64) -> usize {
        self.slots.partition_point(|&earlier| earlier < slot)
    }

    /// Keeps the first `count` members.
    pub fn truncate(&mut self, count: usize) {
        if let Some(&end) = self.slots.get(count) {
            self.end = end;
            self.slots.truncate(count);
            self.columns.iter_mut().for_each(|column| column.truncate(count));
            match &mut self.games {
                Games::Small(sets) => sets.truncate(count),
                Games::Any(games) => games.truncate(count),
            }
        }
    }

    pub fn game(&self, index: usize) -> Cow<'_, HeapGame> {
        match &self.games {
            Games::Small(sets) => Cow::Owned(HeapGame::Subtraction(sets[index].moves().collect())),
            Games::Any(games) => Cow::Borrowed(&games[index]),
        }
    }

    /// Appends a member's canonical notation, faster than its `Display` would.
    pub fn write_name(&self, index: usize, out: &mut Vec<u8>) {
        match &self.games {
            Games::Small(sets) => {
                // Each move is written as ",d" or ",dd" by one store; the first comma becomes ':'.
                let (mut name, mut end) = ([0; 200], 3);
                for take in sets[index].moves() {
                    name[end..end + 4].copy_from_slice(&SPELLED[take as usize]);
                    end = end.wrapping_add(2 + usize::from(take >= 10));
                }
                name[..4].copy_from_slice(b"sub:");
                out.extend_from_slice(&name[..end]);
            }
            Games::Any(games) => match &games[index] {
                HeapGame::Subtraction(moves) => {
                    out.extend_from_slice(b"sub");
                    for (i, &take) in moves.iter().enumerate() {
                        out.push(if i == 0 { b':' } else { b',' });
                        out.extend_from_slice(itoa::Buffer::new().format(take).as_bytes());
                    }
                }
                game => out.extend_from_slice(game.to_string().as_bytes()),
            },
        }
    }
}

/// A comma and the digits of each number up to 64.
const SPELLED: [[u8; 4]; 65] = {
    let (mut spelled, mut n) = ([[0; 4]; 65], 0);
    while n <= 64 {
        let (tens, ones) = (b'0' + n / 10, b'0' + n % 10);
        spelled[n as usize] = if n < 10 { [b',', ones, 0, 0] } else { [b',', tens, ones, 0] };
        n += 1;
    }
    spelled
};
