//! A game that is looked at along a line of positions, so that it has a sequence of values.

use grundy_core::Result;
use grundy_core::game::{Allowance, Game, Moves, Question, Ruleset, Shape, Shortcut};
use grundy_core::line::{At, Line, MoveTable};

use crate::solver;

/// `game` along `at`, whose variables have these `values`.
pub fn along(game: Game, at: &At, values: &[i64]) -> Result<Game> {
    Ok(Game::new(Along(Line::new(game, at, values)?)))
}

/// It has the game's name and moves, but none of the hints that speak of single heaps.
struct Along(Line);

impl Ruleset for Along {
    fn name(&self) -> String {
        self.0.game().name()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        self.0.game().moves(position, moves)
    }

    fn shape(&self) -> Shape {
        self.0.game().shape()
    }

    fn is_notation(&self) -> bool {
        self.0.game().is_notation()
    }

    fn given_name(&self) -> Option<&str> {
        self.0.game().given_name()
    }

    fn line(&self) -> Option<&Line> {
        Some(&self.0)
    }

    fn move_table(&self) -> Option<&MoveTable> {
        self.0.move_table()
    }

    fn strategy(
        &self,
        question: Question<'_>,
        allowance: Allowance<'_>,
    ) -> Result<Option<Shortcut>> {
        solver::strategy(self.0.game(), question, allowance).map(Some)
    }
}
