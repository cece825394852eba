//! A rule as a game.

use std::sync::OnceLock;

use grundy_core::Result;
use grundy_core::game::{Game, Moves, Ruleset};
use grundy_core::line::{MoveTable, Row};

use crate::Rule;

impl Rule {
    /// The game, with every hint that its structure gives. The rule must have no variables left.
    pub fn game(self) -> Game {
        Game::new(Hinted { plain: Plain(self), table: OnceLock::new() })
    }

    /// The game with no hint, whose moves come from the plain evaluator: the oracle.
    pub fn plain_game(self) -> Game {
        Game::new(Plain(self))
    }
}

struct Plain(Rule);

impl Ruleset for Plain {
    fn name(&self) -> String {
        self.0.text.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        self.0.options(position, &mut |option| moves.to(option))
    }

    fn coordinates(&self) -> usize {
        self.0.coordinates
    }
}

struct Hinted {
    plain: Plain,
    table: OnceLock<Option<MoveTable>>,
}

impl Hinted {
    fn rule(&self) -> &Rule {
        &self.plain.0
    }
}

impl Ruleset for Hinted {
    fn name(&self) -> String {
        self.plain.name()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        self.plain.moves(position, moves)
    }

    fn coordinates(&self) -> usize {
        self.plain.coordinates()
    }

    fn summary(&self) -> String {
        format!("The moves are {}.", self.rule().text)
    }

    fn is_notation(&self) -> bool {
        true
    }

    fn move_table(&self) -> Option<&MoveTable> {
        let heaps = || self.row_table(&Row { start: vec![0], axis: 0 });
        self.table.get_or_init(|| (self.coordinates() == 1).then(heaps)?).as_ref()
    }

    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        self.rule().move_table(row)
    }
}
