//! All the moves along a row, for every n, in a finite table.
//!
//! A *state* is a choice of the coordinates other than n. Each state and residue of n has a list of
//! *stages*, each with the moves that hold from some n up to the next stage. The last lasts for ever.
//! docs/methods.md has the theorem that rests on such a table.

use std::ops::Range;

/// A move that takes `back` from n and leads to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub back: u64,
    pub state: usize,
    /// In a stage that ends, a move may instead lead to this n, which is below the stage's first.
    pub sink: Option<u32>,
}

impl Step {
    /// Where it leads from `n`.
    pub fn from(&self, n: u64) -> u64 {
        self.sink.map_or(n - self.back, u64::from)
    }
}

/// The moves of one state and residue from `from` on. None of them takes more than `from`.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The first n of the stage, which has its residue.
    pub from: u64,
    /// Places in [`MoveTable::steps`], in order of what they take.
    pub steps: Range<usize>,
}

/// The moves of every position that play can reach from a row.
#[derive(Clone, Debug)]
pub struct MoveTable {
    /// Which coordinate is n.
    pub axis: usize,
    /// Each state as its position at n = 0. The first is the row's own.
    pub states: Vec<Vec<i128>>,
    /// The q of the residues n mod q.
    pub modulus: usize,
    pub steps: Vec<Step>,
    pub stages: Vec<Stage>,
    /// The places in `stages` of each residue of the first state, then of the second, and so on.
    lists: Vec<Range<usize>>,
    /// The states, each after all that it reaches with no change of n.
    order: Vec<usize>,
}

impl MoveTable {
    /// The most stages, and the most steps, of a table.
    pub const MOST_ENTRIES: usize = 1 << 21;
    /// The most moves of one position. Its value is no larger, and leaves the top bit of 16 free.
    pub const MOST_MOVES: usize = (1 << 15) - 1;

    /// A table to be filled by [`MoveTable::add`] and then [finished](MoveTable::finish).
    pub fn new(axis: usize, modulus: usize) -> Self {
        let (states, steps, stages, lists, order) = Default::default();
        Self { axis, states, modulus, steps, stages, lists, order }
    }

    /// Adds the moves of n = `from`, `from` + q, … below `until`, each from the n that it fits in.
    /// They come by state, then by residue, then by n, and with no gap.
    pub fn add(&mut self, from: u64, until: Option<u64>, steps: &mut Vec<Step>) {
        steps.sort_unstable();
        steps.dedup();
        let (first, modulus) = (self.steps.len(), self.modulus as u64);
        if from < modulus {
            self.lists.push(self.stages.len()..self.stages.len());
        }
        let mut next = Some(from);
        while let Some(from) = next.filter(|&from| until.is_none_or(|until| from < until)) {
            let (fit, rest) = steps.split_at(steps.partition_point(|step| step.back <= from));
            let latest = self.stages.last().filter(|_| from >= modulus);
            if latest.is_none_or(|stage| self.steps[stage.steps.clone()] != *fit) {
                // These stages share their steps, since each has all those of the one before.
                self.steps.extend(&fit[self.steps.len() - first..]);
                self.stages.push(Stage { from, steps: first..self.steps.len() });
                let list = self.lists.last_mut().expect("a list starts at its residue");
                list.end = self.stages.len();
            }
            next = rest.first().map(|step| {
                from.saturating_add((step.back - from).div_ceil(modulus).saturating_mul(modulus))
            });
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.stages.len().max(self.steps.len()) > Self::MOST_ENTRIES
    }

    /// The table, unless it is too large, or its moves with no change of n could form a cycle.
    pub fn finish(mut self) -> Option<Self> {
        assert_eq!(self.lists.len(), self.states.len() * self.modulus);
        if self.most_moves() > Self::MOST_MOVES {
            return None;
        }
        // A state is ready once every state that it reaches at the same n is in the order.
        let mut waits_for = vec![0; self.states.len()];
        let mut edges = Vec::new();
        for (place, list) in self.lists.iter().enumerate() {
            // Of the stages that share their steps, the last has them all.
            let shared = self.stages[list.clone()].chunk_by(|a, b| a.steps.start == b.steps.start);
            let level = shared.flat_map(|stages| {
                self.steps[stages[stages.len() - 1].steps.clone()]
                    .iter()
                    .take_while(|step| step.back == 0)
                    .filter(|step| step.sink.is_none())
            });
            for step in level {
                edges.push((step.state, place / self.modulus));
                waits_for[place / self.modulus] += 1;
            }
        }
        edges.sort_unstable();
        self.order = (0..self.states.len()).filter(|&state| waits_for[state] == 0).collect();
        let mut next = 0;
        while let Some(&ready) = self.order.get(next) {
            let first = edges.partition_point(|&(to, _)| to < ready);
            for &(_, from) in edges[first..].iter().take_while(|&&(to, _)| to == ready) {
                waits_for[from] -= 1;
                self.order.extend((waits_for[from] == 0).then_some(from));
            }
            next += 1;
        }
        (self.order.len() == self.states.len()).then_some(self)
    }

    /// The states, each after all that it reaches with no change of n.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The places in [`MoveTable::stages`] of a state and a residue.
    pub fn list(&self, state: usize, residue: usize) -> Range<usize> {
        self.lists[state * self.modulus + residue].clone()
    }

    /// The places in [`MoveTable::steps`] of all the stages of a state.
    pub fn all_steps(&self, state: usize) -> Range<usize> {
        let (first, last) = (self.list(state, 0), self.list(state, self.modulus - 1));
        self.stages[first.start].steps.start..self.stages[last.end - 1].steps.end
    }

    /// The moves of a state at `n`.
    pub fn steps_at(&self, state: usize, n: u64) -> &[Step] {
        let stages = &self.stages[self.list(state, (n % self.modulus as u64) as usize)];
        let stage = &stages[stages.partition_point(|stage| stage.from <= n) - 1];
        &self.steps[stage.steps.clone()]
    }

    /// The position of a state at `n`.
    pub fn position(&self, state: usize, n: u64) -> Vec<i128> {
        let mut position = self.states[state].clone();
        position[self.axis] = n.into();
        position
    }

    pub fn most_moves(&self) -> usize {
        self.stages.iter().map(|stage| stage.steps.len()).max().unwrap_or(0)
    }

    fn last_stages(&self) -> impl Iterator<Item = &Stage> {
        self.lists.iter().map(|list| &self.stages[list.end - 1])
    }

    /// The theorem's m: the most that a move of a last stage takes from n, and at least 1.
    pub fn depth(&self) -> u64 {
        let steps = self.last_stages().filter_map(|stage| self.steps[stage.steps.clone()].last());
        steps.map(|step| step.back).fold(1, u64::max)
    }

    /// The theorem's T: from this n on, every state is in a last stage. It is at least the depth.
    pub fn threshold(&self) -> u64 {
        // The n that came before a stage's first is a whole modulus less.
        let start = |stage: &Stage| stage.from.saturating_sub(self.modulus as u64 - 1);
        self.last_stages().map(start).fold(self.depth(), u64::max)
    }
}
