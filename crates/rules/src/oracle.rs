//! A rule as the game that a stored table is checked against.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_core::game::{Game, Moves, Ruleset, Shape};
use grundy_core::line::{MoveTable, Row};
use grundy_core::{Error, HeapGame, Result};

use crate::Rule;

/// The steps of the plain evaluator for one game: some tens of seconds.
const BUDGET: u64 = 1_000_000_000;

impl Rule {
    /// The game whose every move comes from the plain evaluator, until that has spent its budget.
    /// It keeps only the hints that say which theorem could prove a period.
    pub fn oracle_game(self) -> Game {
        Game::new(Oracle { hinted: self.clone().game(), rule: self, spent: AtomicU64::new(0) })
    }
}

struct Oracle {
    rule: Rule,
    hinted: Game,
    spent: AtomicU64,
}

impl Ruleset for Oracle {
    fn name(&self) -> String {
        self.rule.text.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        if self.spent.load(Relaxed) > BUDGET {
            return Err(Error::limit("too costly for the plain evaluator"));
        }
        let (steps, walk) = self.rule.give(position, moves);
        self.spent.fetch_add(steps, Relaxed);
        walk
    }

    fn coordinates(&self) -> usize {
        self.rule.coordinates
    }

    fn shape(&self) -> Shape {
        self.rule.shape()
    }

    fn cost(&self, heaps: u64) -> Option<f64> {
        self.hinted.cost(heaps)
    }

    fn take_and_break(&self) -> Option<&HeapGame> {
        self.hinted.take_and_break()
    }

    fn move_table(&self) -> Option<&MoveTable> {
        self.hinted.move_table()
    }

    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        self.hinted.row_table(row)
    }
}
