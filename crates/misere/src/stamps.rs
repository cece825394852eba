//! A set of small numbers that is emptied in one step.

#[derive(Default)]
pub struct Stamps {
    /// For each number, the last round in which it was marked.
    rounds: Vec<u64>,
    round: u64,
}

impl Stamps {
    /// Empties the set, and makes room for the numbers below `room`.
    pub fn clear(&mut self, room: usize) {
        self.round += 1;
        if self.rounds.len() < room {
            self.rounds.resize(room, 0);
        }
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
    pub fn mex(&self) -> usize {
        self.rounds.iter().take_while(|&&round| round == self.round).count()
    }
}
