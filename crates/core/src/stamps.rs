//! A set of small numbers that is emptied in one step.

#[derive(Default)]
pub struct Stamps {
    /// For each number, the last round in which it was marked.
    rounds: Vec<u64>,
    round: u64,
}

impl Stamps {
    /// Empties the set, and makes room for the numbers below `room`.
    #[inline]
    pub fn clear(&mut self, room: usize) {
        self.round += 1;
        if self.rounds.len() < room {
            self.rounds.resize(room, 0);
        }
    }

    /// Makes it the set of these numbers, which are below `room`.
    #[inline]
    pub fn fill(&mut self, room: usize, numbers: impl IntoIterator<Item = u32>) {
        self.clear(room);
        numbers.into_iter().for_each(|number| _ = self.insert(number));
    }

    /// The mex of at most `count` values.
    #[inline]
    pub fn mex_of(&mut self, count: usize, values: impl Iterator<Item = u64>) -> usize {
        self.fill(count + 1, values.map(|value| value.min(count as u64) as u32));
        self.mex()
    }

    /// Whether the number is new.
    #[inline]
    pub fn insert(&mut self, number: u32) -> bool {
        std::mem::replace(&mut self.rounds[number as usize], self.round) != self.round
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.rounds[number as usize] == self.round
    }

    /// The least number that is not marked.
    #[inline]
    pub fn mex(&self) -> usize {
        self.rounds.iter().take_while(|&&round| round == self.round).count()
    }
}
