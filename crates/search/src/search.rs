//! A memo with a budget, which answers questions from any thread.

use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_core::game::MOVES_PER_POSITION;
use grundy_core::{Control, Result};

use crate::descent::{Descent, Score};
use crate::frontier::{Budget, Searchable};
use crate::memo::{KnownValue, Memo};

/// The search of one game. Each question has a walk of its own, and they share what they find.
pub struct MemoSearch<P> {
    score: Score,
    memo: Arc<Memo<P>>,
    budget: Budget,
    /// The moves examined, and the questions that the memo could not answer.
    moves: AtomicU64,
    asked: AtomicU64,
    /// Walks that have ended, kept for their memory.
    idle: Mutex<Vec<Descent<P>>>,
}

impl<P: Clone + Eq + Hash> MemoSearch<P> {
    pub fn new(score: Score, positions: u64, control: Control) -> Self {
        let (memo, moves, asked, idle) = Default::default();
        let budget = Budget { control, ..Budget::default() };
        let mut search = Self { score, memo, budget, moves, asked, idle };
        search.set_budget(positions);
        search
    }

    /// Goes on with the memo of earlier jobs. This is for a program's own function, whose budget
    /// counts neither moves, nor the positions that are there already, nor those asked about.
    pub fn remembering(self, memo: Arc<Memo<P>>) -> Self {
        Self { budget: Budget { free: memo.held(), moves: None, ..self.budget }, memo, ..self }
    }

    /// The positions in the memo.
    pub fn solved(&self) -> usize {
        self.memo.read().len()
    }

    pub fn set_budget(&mut self, positions: u64) {
        self.budget.positions = positions;
        self.budget.moves = Some(positions.saturating_mul(MOVES_PER_POSITION));
        self.idle = Mutex::default();
    }

    pub fn set_control(&mut self, control: Control) {
        self.budget.control = control;
        self.idle = Mutex::default();
    }

    /// Gives the next questions the whole allowance of moves again.
    pub fn renew(&self) {
        self.moves.store(0, Relaxed);
    }

    /// The value of `start` if it is at most `bound`, and else some number above that.
    /// After a failure the memo keeps what was solved, and the search can be asked again.
    #[inline]
    pub fn value<G: Searchable<Position = P>>(
        &self,
        graph: &G,
        start: &P,
        bound: u32,
    ) -> Result<u32> {
        let known = KnownValue::up_to(self.memo.read().get(start), bound);
        known.or_else(|least| self.walk(graph, start, (least, bound)))
    }

    fn walk<G: Searchable<Position = P>>(
        &self,
        graph: &G,
        start: &P,
        levels: (u32, u32),
    ) -> Result<u32> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut walk = idle().pop().unwrap_or_else(|| Descent::new(self.budget.clone()));
        let (before, options) = (self.moves.load(Relaxed), &mut walk.options);
        let is_counted = self.budget.moves.is_some();
        options.weight = if is_counted { G::weight } else { |_| 1 };
        let free = if is_counted { 0 } else { self.asked.fetch_add(1, Relaxed) + 1 };
        options.restart(self.memo.held(), before, free);
        let value = walk.run((graph, &self.memo, self.score), start.clone(), levels);
        self.moves.fetch_add(walk.options.moves - before, Relaxed);
        idle().push(walk);
        value
    }
}
