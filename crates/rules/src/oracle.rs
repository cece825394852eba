//! A rule as the game that a stored table is checked against.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_core::game::{Game, Moves, Ruleset};
use grundy_core::line::{MoveTable, Row};
use grundy_core::{Error, HeapGame, Result};

use crate::Rule;

/// The steps of the plain evaluator for one game: some tens of seconds.
const BUDGET: u64 = 1_000_000_000;

impl Rule {
    /// The game whose every move comes from the plain evaluator, until that has spent its budget.
    /// It keeps only the hints that say which theorem could prove a period.
    pub fn oracle_game(self) -> Game {
        let (spent, growth) = Default::default();
        Game::new(Oracle { hinted: self.clone().game(), rule: self, spent, growth })
    }
}

struct Oracle {
    rule: Rule,
    hinted: Game,
    spent: AtomicU64,
    /// The steps at one heap, and the power of the heap with which they grow.
    growth: OnceLock<(f64, f64)>,
}

impl Ruleset for Oracle {
    fn name(&self) -> String {
        self.rule.text.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        if self.spent.load(Relaxed) > BUDGET {
            return Err(Error::limit("too costly for the plain evaluator"));
        }
        let (steps, walk) = self.rule.counted_options(position, &mut |option| moves.to(option));
        self.spent.fetch_add(steps, Relaxed);
        walk
    }

    fn coordinates(&self) -> usize {
        self.rule.coordinates
    }

    fn cost(&self, heaps: u64) -> Option<f64> {
        /// A step costs about as much as this many options of a subtraction game.
        const WEIGHT: f64 = 6.0;
        /// The steps at this heap and at twice it show how they grow.
        const TRIED: i128 = 60;
        if self.rule.coordinates > 1 {
            return None;
        }
        let steps = |heap| self.rule.counted_options(&[heap], &mut |_| Ok(())).0 as f64;
        let &(base, power) = self.growth.get_or_init(|| {
            let (early, late) = (steps(TRIED), steps(2 * TRIED));
            (early, (late / early).log2().max(0.0))
        });
        let last = base * (heaps as f64 / TRIED as f64).powf(power);
        Some(WEIGHT * heaps as f64 * last / (power + 1.0))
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
