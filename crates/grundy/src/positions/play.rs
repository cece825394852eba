//! A game against the perfect player.

use std::fmt;

use grundy_core::sequence::Play;
use grundy_positions::play::Board;
use grundy_positions::position::Move;

use super::{Position, SolveRequest, with_allowance, with_remedy};
use crate::{Control, Result};

/// A game in progress. It displays as its position, drawn if it is small.
pub struct Match {
    board: Board,
}

impl Match {
    /// A game from the position of `start`, with its convention and limits. `control` also cancels
    /// the searches of later moves.
    pub fn new(start: &SolveRequest, control: &Control) -> Result<Self> {
        with_allowance(start.budget, start.limit, control, |allowance| {
            let board = Board::new(start.position.0.clone(), Play::new(start.misere), allowance)?;
            Ok(Self { board })
        })
    }

    /// The position now.
    pub fn position(&self) -> Position {
        Position(self.board.position.clone())
    }

    /// The rules of each game, in a sentence or two.
    pub fn rules(&self) -> Vec<String> {
        self.board.position.parts.iter().map(|part| part.game.presentation().summary()).collect()
    }

    /// The smallest legal move, as [`Match::enter`] reads it; `None` once the game is over.
    pub fn any_move(&self) -> Result<Option<String>> {
        Ok(self.board.first_move()?.map(|step| self.words(&step)))
    }

    /// A winning move, as [`Match::enter`] reads it, if there is one.
    pub fn hint(&self) -> Result<Option<String>> {
        Ok(self.board.winning_move().map_err(with_remedy)?.map(|step| self.words(&step)))
    }

    /// Makes a move, given as the position after it, as a change such as `5 -> 2`, or in words
    /// such as `take 3`. An illegal move is an error, and changes nothing.
    pub fn enter(&mut self, typed: &str) -> Result<()> {
        self.board.enter(typed)
    }

    /// Makes a winning move or else the smallest, and says which; `None` if the game is over.
    pub fn reply(&mut self) -> Result<Option<String>> {
        let winning = self.board.winning_move().map_err(with_remedy)?;
        Ok(winning.or(self.board.first_move()?).map(|step| {
            let words = self.words(&step);
            self.board.position = self.board.position.after(&step);
            words
        }))
    }

    fn words(&self, step: &Move) -> String {
        let phrase = self.board.position.phrase(step);
        match self.board.position.parts.len() {
            1 => phrase,
            _ => format!("game {}: {phrase}", step.part + 1),
        }
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A player needs every number, so none is left out.
        for (at, part) in self.board.position.parts.iter().enumerate() {
            if self.board.position.parts.len() > 1 {
                write!(f, "{}game {}: ", if at > 0 { "\n" } else { "" }, at + 1)?;
            }
            let (name, heaps) = (part.game.short_name(), &part.heaps);
            let list = |numbers: &[i128]| {
                format!("({})", numbers.iter().map(i128::to_string).collect::<Vec<_>>().join(", "))
            };
            match part.game.shape().part.filter(|&size| size > 1 && heaps.len() != size) {
                Some(size) => {
                    let parts: Vec<String> = heaps.chunks(size).map(list).collect();
                    write!(f, "{name} [{}]", parts.join(", "))?;
                }
                None => write!(f, "{name} {}", list(heaps))?,
            }
            part.game
                .presentation()
                .board(&part.heaps)
                .iter()
                .try_for_each(|board| write!(f, "\n{board}"))?;
        }
        Ok(())
    }
}
