//! A game against the perfect player.

use std::fmt;

use grundy_core::game::Need;
use grundy_core::text::counted;
use grundy_core::words::numbers_in_full;
use grundy_graphs::Played;
use grundy_positions::answer::MAX_MOVES;
use grundy_positions::loopy::unsettled;
use grundy_positions::play::is_option;
use grundy_positions::position::{Move, SumPosition};
use grundy_positions::solver::Solver;

use super::options::too_many;
use super::position::lists;
use super::{Position, SolveRequest, with_remedy};
use crate::{Control, Error, OutcomeClass, Result};

/// The most options that have a number.
const MOST_NUMBERED: usize = 1000;

/// A game in progress. It displays as its position, drawn if it is small.
pub struct Match {
    /// The first position and the limits of the searches, and what cancels those.
    start: SolveRequest,
    control: Control,
    position: SumPosition,
    solver: Solver,
    /// In a game with blocking, the options that the next move may not take.
    forbidden: Vec<Vec<i128>>,
    /// What each move has changed.
    history: Vec<Before>,
}

/// One game of the sum, and the forbidden options, before a move in it.
struct Before {
    part: usize,
    heaps: Vec<i128>,
    forbidden: Vec<Vec<i128>>,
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
        start.options().allowed(control, |play, allowance| {
            let (start, position, control) =
                (start.clone(), start.position.0.clone(), control.clone());
            let solver = Solver::new(&position, play, Need::Outcome, allowance)?;
            if let (OutcomeClass::Unknown, Some((_, bound))) =
                (solver.outcome(&position)?, solver.label(&position)?)
            {
                return Err(unsettled("who wins", bound));
            }
            Ok(Self {
                start,
                control,
                position,
                solver,
                forbidden: Vec::new(),
                history: Vec::new(),
            })
        })
    }

    /// The position now.
    pub fn position(&self) -> Position {
        Position(self.position.clone())
    }

    /// The positions that a move may lead to. More than a million are an error.
    pub fn options(&self) -> Result<Vec<Position>> {
        let (moves, false) = self.open_moves(MAX_MOVES)? else { return Err(too_many()) };
        Ok(moves.iter().map(|step| Position(self.position.after(step))).collect())
    }

    /// The moves that [`Match::enter`] takes as `#1`, `#2` and so on, in words, and whether there
    /// are more than those 1,000.
    pub fn numbered(&self) -> Result<(Vec<String>, bool)> {
        let (moves, has_more) = self.open_moves(MOST_NUMBERED)?;
        Ok((moves.iter().map(|step| self.words(step)).collect(), has_more))
    }

    /// The positions that those lead to.
    #[doc(hidden)]
    pub fn numbered_options(&self) -> Result<Vec<Position>> {
        let (moves, _) = self.open_moves(MOST_NUMBERED)?;
        Ok(moves.iter().map(|step| Position(self.position.after(step))).collect())
    }

    /// Moves to one of the [options](Match::options). Any other position is an error.
    pub fn move_to(&mut self, option: &Position) -> Result<()> {
        let (now, lists) = (&self.position, option.0.lists());
        let refusal = || Error::input(format!("no move leads from {now} to {option}"));
        if option.game() != now.game() {
            return Err(refusal());
        }
        let is_moved = |&at: &usize| now.parts[at].heaps != lists[at];
        let moved = Vec::from_iter((0..lists.len()).filter(is_moved));
        // A loopy game may have a move that changes nothing.
        let may_move = |at: &usize| moved.is_empty() || moved == [*at];
        for at in (0..lists.len()).filter(may_move) {
            let is_open = !self.forbidden.iter().any(|heaps| heaps == lists[at]);
            if is_open && is_option(&now.parts[at], lists[at], self.solver.strategy(at))? {
                self.change(at, lists[at].to_vec());
                return Ok(());
            }
        }
        Err(refusal())
    }

    /// Takes back one move, by either side; false if none has been made.
    pub fn undo(&mut self) -> bool {
        let Some(Before { part, heaps, forbidden }) = self.history.pop() else { return false };
        (self.position.parts[part].heaps, self.forbidden) = (heaps, forbidden);
        true
    }

    /// How many moves have been made, and not taken back.
    pub fn moves_made(&self) -> usize {
        self.history.len()
    }

    /// For a front end that goes on after it has cancelled a search. Not part of the interface.
    #[doc(hidden)]
    pub fn forget_searches(&mut self) -> Result<()> {
        let Self { start, control, solver, .. } = self;
        start.options().allowed(control, |play, allowance| {
            Solver::new(&start.position.0, play, Need::Outcome, allowance).map(|new| *solver = new)
        })
    }

    /// The rules of each game, in a sentence or two.
    pub fn rules(&self) -> Vec<String> {
        self.position.parts.iter().map(|part| part.game.summary()).collect()
    }

    /// The smallest legal move, as [`Match::enter`] reads it; `None` once the game is over.
    pub fn any_move(&self) -> Result<Option<String>> {
        Ok(self.solver.first_move(&self.position, &self.forbidden)?.map(|step| self.words(&step)))
    }

    /// A winning move, as [`Match::enter`] reads it, if there is one.
    pub fn hint(&self) -> Result<Option<String>> {
        Ok(self.winning_move().map_err(with_remedy)?.map(|step| self.words(&step)))
    }

    /// Makes a move, given as its number, as the position after it, as a change such as `5 -> 2`, or in words
    /// such as `take 3`. An illegal move is an error, and changes nothing.
    pub fn enter(&mut self, typed: &str) -> Result<()> {
        self.read(typed).map(|(part, heaps)| self.change(part, heaps))
    }

    /// Makes a winning move, or one that keeps a draw, or else the smallest, and says which; `None`
    /// if the game is over.
    pub fn reply(&mut self) -> Result<Option<String>> {
        let best = || match self.winning_move()? {
            None => match self.solver.safe_move(&self.position)? {
                None => self.solver.first_move(&self.position, &self.forbidden),
                safe => Ok(safe),
            },
            winning => Ok(winning),
        };
        Ok(best().map_err(with_remedy)?.map(|step| {
            let words = self.words(&step);
            self.change(step.part, self.position.left(&step));
            words
        }))
    }

    /// Who wins from here with best play.
    pub fn outcome(&self) -> Result<OutcomeClass> {
        self.solver.outcome(&self.position).map_err(with_remedy)
    }

    /// In a game with `block`, the options that may still be forbidden before the next move.
    pub fn blocks_left(&self) -> usize {
        self.blocked() - self.forbidden.len()
    }

    /// Forbids the next player a move, which is given as for [`Match::enter`].
    pub fn forbid(&mut self, typed: &str) -> Result<()> {
        if self.blocks_left() == 0 {
            return Err(Error::input("no more options may be forbidden"));
        }
        self.read(typed).map(|(_, heaps)| self.forbidden.push(heaps))
    }

    /// Forbids the next player as many winning moves as the rule allows, and says which of them are
    /// now forbidden.
    pub fn forbid_best(&mut self) -> Result<Vec<String>> {
        if self.blocked() == 0 {
            return Ok(Vec::new());
        }
        let mut moves =
            self.solver.moves_to_p(&self.position, self.blocked()).map_err(with_remedy)?;
        for step in &moves {
            if self.blocks_left() > 0 && !self.is_forbidden(step) {
                self.forbidden.push(self.position.left(step));
            }
        }
        moves.retain(|step| self.is_forbidden(step));
        Ok(moves.iter().map(|step| self.words(step)).collect())
    }

    fn blocked(&self) -> usize {
        self.position.parts[0].game.manner().blocked()
    }

    fn is_forbidden(&self, step: &Move) -> bool {
        !self.forbidden.is_empty() && self.forbidden.contains(&self.position.left(step))
    }

    /// The moves to the first `most` options but those that are forbidden, and whether there are more.
    fn open_moves(&self, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, has_more) = self.position.few_options(most)?;
        moves.retain(|step| !self.is_forbidden(step));
        Ok((moves, has_more))
    }

    /// A winning move among those that are not forbidden.
    fn winning_move(&self) -> Result<Option<Move>> {
        if self.blocked() == 0 {
            return self.solver.winning_move(&self.position);
        }
        let moves = self.solver.moves_to_p(&self.position, 1 + self.forbidden.len())?;
        Ok(moves.into_iter().find(|step| !self.is_forbidden(step)))
    }

    /// The game of the sum in which a legal move is made, and its numbers after it.
    fn read(&self, typed: &str) -> Result<(usize, Vec<i128>)> {
        if let Some(number) = typed.trim().strip_prefix('#') {
            let (moves, _) = self.open_moves(MOST_NUMBERED)?;
            let place = number.trim().parse::<usize>().ok().and_then(|n| n.checked_sub(1));
            let step = place.and_then(|place| moves.get(place)).ok_or_else(|| {
                Error::input(format!(
                    "the position has {}",
                    counted(moves.len(), "numbered option")
                ))
            })?;
            return Ok((step.part, self.position.left(step)));
        }
        let read = self.position.read_move(typed, &self.solver)?;
        if self.forbidden.contains(&read.1) {
            return Err(Error::input("that option is forbidden"));
        }
        Ok(read)
    }

    fn change(&mut self, part: usize, heaps: Vec<i128>) {
        let heaps = std::mem::replace(&mut self.position.parts[part].heaps, heaps);
        self.history.push(Before { part, heaps, forbidden: std::mem::take(&mut self.forbidden) });
    }

    fn words(&self, step: &Move) -> String {
        let phrase = self.position.phrase(step);
        match self.position.parts.len() {
            1 => phrase,
            _ => format!("game {}: {phrase}", step.part + 1),
        }
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A player needs every number, so none is left out.
        for (at, part) in self.position.parts.iter().enumerate() {
            if self.position.parts.len() > 1 {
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
