//! A game against the perfect player.

use std::fmt;

use grundy_core::sequence::Play;
use grundy_core::words::numbers_in_full;
use grundy_graphs::Played;
use grundy_positions::answer::MAX_MOVES;
use grundy_positions::play::Board;
use grundy_positions::position::Move;

use super::options::too_many;
use super::position::lists;
use super::{Position, SolveRequest, with_allowance, with_remedy};
use crate::{Control, OutcomeClass, Result};

/// A game in progress. It displays as its position, drawn if it is small.
pub struct Match {
    board: Board,
    /// The budget, the limit and the bound of its searches, and what cancels them.
    limits: [Option<u64>; 3],
    control: Control,
}

/// A game from the position of `start`, as [`Match::new`] gives it.
///
/// ```
/// use grundy::{Control, Position, SolveRequest};
///
/// let mut game = grundy::play(&SolveRequest::new(Position::new("nim", [1, 2])?), &Control::new())?;
/// assert_eq!(game.options()?.len(), 3);
/// game.reply()?;
/// assert_eq!(game.position().parts(), [[1, 1]]);
/// assert!(game.undo() && !game.undo());
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn play(start: &SolveRequest, control: &Control) -> Result<Match> {
    Match::new(start, control)
}

impl Match {
    /// A game from the position of `start`, with its convention and limits. `control` also cancels
    /// the searches of later moves.
    pub fn new(start: &SolveRequest, control: &Control) -> Result<Self> {
        let limits = [start.budget, start.limit, start.bound];
        with_allowance(limits, control, |allowance| {
            let board = Board::new(start.position.0.clone(), Play::new(start.misere), allowance)?;
            Ok(Self { board, limits, control: control.clone() })
        })
    }

    /// The position now.
    pub fn position(&self) -> Position {
        Position(self.board.position.clone())
    }

    /// The positions that a move may lead to. More than a million are an error.
    pub fn options(&self) -> Result<Vec<Position>> {
        let (moves, false) = self.board.options(MAX_MOVES)? else { return Err(too_many()) };
        Ok(moves.iter().map(|step| Position(self.board.position.after(step))).collect())
    }

    /// The moves that [`Match::enter`] takes as `#1`, `#2` and so on, in words, and whether there
    /// are more than those 1,000.
    pub fn numbered(&self) -> Result<(Vec<String>, bool)> {
        let (moves, has_more) = self.board.numbered()?;
        Ok((moves.iter().map(|step| self.words(step)).collect(), has_more))
    }

    /// The positions that those lead to.
    #[doc(hidden)]
    pub fn numbered_options(&self) -> Result<Vec<Position>> {
        let (moves, _) = self.board.numbered()?;
        Ok(moves.iter().map(|step| Position(self.board.position.after(step))).collect())
    }

    /// Moves to one of the [options](Match::options). Any other position is an error.
    pub fn move_to(&mut self, option: &Position) -> Result<()> {
        self.board.move_to(&option.0)
    }

    /// Takes back one move, by either side; false if none has been made.
    pub fn undo(&mut self) -> bool {
        self.board.undo()
    }

    /// How many moves have been made, and not taken back.
    pub fn moves_made(&self) -> usize {
        self.board.moves_made()
    }

    /// For a front end that goes on after it has cancelled a search. Not part of the interface.
    #[doc(hidden)]
    pub fn forget_searches(&mut self) -> Result<()> {
        with_allowance(self.limits, &self.control, |allowance| {
            self.board.forget_searches(allowance)
        })
    }

    /// The rules of each game, in a sentence or two.
    pub fn rules(&self) -> Vec<String> {
        self.board.position.parts.iter().map(|part| part.game.summary()).collect()
    }

    /// The smallest legal move, as [`Match::enter`] reads it; `None` once the game is over.
    pub fn any_move(&self) -> Result<Option<String>> {
        Ok(self.board.first_move()?.map(|step| self.words(&step)))
    }

    /// A winning move, as [`Match::enter`] reads it, if there is one.
    pub fn hint(&self) -> Result<Option<String>> {
        Ok(self.board.winning_move().map_err(with_remedy)?.map(|step| self.words(&step)))
    }

    /// Makes a move, given as its number, as the position after it, as a change such as `5 -> 2`, or in words
    /// such as `take 3`. An illegal move is an error, and changes nothing.
    pub fn enter(&mut self, typed: &str) -> Result<()> {
        self.board.enter(typed)
    }

    /// Makes a winning move, or one that keeps a draw, or else the smallest, and says which; `None`
    /// if the game is over.
    pub fn reply(&mut self) -> Result<Option<String>> {
        Ok(self.board.best_move().map_err(with_remedy)?.map(|step| {
            let words = self.words(&step);
            self.board.make(&step);
            words
        }))
    }

    /// Who wins from here with best play.
    pub fn outcome(&self) -> Result<OutcomeClass> {
        self.board.solver.outcome(&self.board.position).map_err(with_remedy)
    }

    /// In a game with `block`, the options that may still be forbidden before the next move.
    pub fn blocks_left(&self) -> usize {
        self.board.blocks_left()
    }

    /// Forbids the next player a move, which is given as for [`Match::enter`].
    pub fn forbid(&mut self, typed: &str) -> Result<()> {
        self.board.forbid(typed)
    }

    /// Forbids the next player as many winning moves as the rule allows, and says which.
    pub fn forbid_best(&mut self) -> Result<Vec<String>> {
        let moves = self.board.forbid_best().map_err(with_remedy)?;
        Ok(moves.iter().map(|step| self.words(step)).collect())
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
            let parts = match part.game.shape().part.filter(|&size| size > 1) {
                Some(size) => heaps.chunks(size).collect(),
                None => lists(part),
            };
            match &Vec::from_iter(parts.into_iter().map(numbers_in_full))[..] {
                _ if part.game.is_on_graphs() => {
                    write!(f, "{name} {}", part.game.describe(&Played::WHOLE))?
                }
                [only] => write!(f, "{name} {only}")?,
                parts => write!(f, "{name} [{}]", parts.join(", "))?,
            }
            part.game.board(&part.heaps).iter().try_for_each(|board| write!(f, "\n{board}"))?;
        }
        Ok(())
    }
}
