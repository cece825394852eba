//! Who wins a position, by which moves, and why.

use std::fmt;
use std::path::PathBuf;

use grundy_core::argument;
use grundy_core::game::{Allowance, LoopyValue, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_positions::answer::{self, Answer};
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::Position;
use super::position::Reached;
use crate::request::FamilyOptions;
use crate::threads::on_pool;
use crate::{Control, Error, Result};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    /// The next player, who is to move.
    N,
    /// The previous player.
    P,
}

impl Outcome {
    pub(super) fn new(won: bool) -> Self {
        if won { Self::N } else { Self::P }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::N { "N" } else { "P" })
    }
}

/// What [`solve`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The position.
    pub position: Position,
    /// Whether the last move loses.
    pub misere: bool,
    /// Whether to explain the answer.
    pub explain: bool,
    /// The most winning moves to list; 100 at first.
    pub moves: u64,
    /// Whether so many are sought on a large graph too. If not, one is, since each takes a search.
    pub every_move: bool,
    /// In a game on graphs, a file from which the same request goes on.
    pub checkpoint: Option<PathBuf>,
    /// The positions that a search may hold; ten million if `None`.
    pub budget: Option<u64>,
    /// The heaps among which a period is sought, as for [`period`](crate::period).
    pub limit: Option<u64>,
    /// In a loopy game, the largest number that is looked at. By default it grows as needed.
    pub bound: Option<u64>,
    /// Whether the caller reads [`Solution::outcome_class`]. If not, a position that is drawn or
    /// unknown is an error, since [`Outcome`] has no room for it.
    pub draws: bool,
}

impl SolveRequest {
    /// The position in normal play, with no explanation.
    pub fn new(position: Position) -> Self {
        let (misere, explain, draws, budget, limit, bound, every_move, checkpoint) =
            Default::default();
        Self {
            position,
            misere,
            explain,
            moves: 100,
            every_move,
            checkpoint,
            budget,
            limit,
            bound,
            draws,
        }
    }

    /// The options that it shares with the requests for families.
    pub(super) fn options(&self) -> FamilyOptions {
        let Self { misere, budget, limit, bound, .. } = *self;
        FamilyOptions { misere, budget, limit, bound, ..FamilyOptions::default() }
    }
}

/// The answer of [`solve`]. It displays and serialises as the command prints it. Its integers can
/// pass 64 bits, which `serde_json::to_string` keeps and `serde_json::to_value` refuses.
#[derive(Clone, Debug)]
pub struct Solution(pub(crate) Answer);

impl Solution {
    /// Who wins. With [`SolveRequest::draws`], it only says whether the player to move is known to.
    pub fn outcome(&self) -> Outcome {
        Outcome::new(self.0.is_won())
    }

    /// The same in a type that has room for draws.
    pub fn outcome_class(&self) -> OutcomeClass {
        self.0.outcome
    }

    /// The Grundy value. There is none in misère play, where values do not add, nor for a large
    /// N-position of a game whose outcomes alone have a formula.
    pub fn grundy(&self) -> Option<u128> {
        self.0.grundy
    }

    /// The value of a position of a loopy game, or of a sum with one, if it is known.
    pub fn value(&self) -> Option<&LoopyValue> {
        self.0.loopy.as_ref()?.0.value.as_ref()
    }

    /// The position after each winning move, in the order of the heap that moved.
    pub fn winning_moves(&self) -> impl ExactSizeIterator<Item = Position> {
        self.0.moves.iter().map(|step| Position(self.0.position.after(step)))
    }

    /// The names of the vertices that each winning move removes. A move on heaps removes none.
    pub fn removed(&self) -> impl ExactSizeIterator<Item = Vec<String>> {
        let Answer { position, moves, .. } = &self.0;
        moves.iter().map(|step| {
            let after = &position.after(step).parts[step.part];
            position.parts[step.part].removed(after).unwrap_or_default()
        })
    }

    /// Whether there are more winning moves than were asked for or, on a large graph, may be.
    pub fn more_moves(&self) -> bool {
        self.0.more_moves
    }

    /// The explanation, if it was asked for.
    pub fn explanation(&self) -> Option<&str> {
        self.0.explanation.as_deref()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// The moves, made one at a time, since each is as long as the position.
        struct Moves<'a>(&'a Solution);

        impl Serialize for Moves<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let (mut all, from) = (serializer.serialize_seq(None)?, Some(&self.0.0.position));
                for position in self.0.winning_moves() {
                    all.serialize_element(&Reached { position: &position, from })?;
                }
                all.end()
            }
        }

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.0.position.game())?;
        map.serialize_entry("position", &Position(self.0.position.clone()))?;
        map.serialize_entry("misere", &(self.0.play == Play::Misere))?;
        map.serialize_entry("outcome", &self.outcome_class().letter())?;
        if self.0.loopy.is_some() {
            map.serialize_entry("value", &self.value().map(LoopyValue::to_string))?;
        }
        map.serialize_entry("grundy", &self.grundy())?;
        map.serialize_entry("winning_moves", &Moves(self))?;
        map.serialize_entry("more_moves", &self.more_moves())?;
        self.explanation().iter().try_for_each(|text| map.serialize_entry("explanation", text))?;
        map.end()
    }
}

/// Says who wins a position, and how.
///
/// ```
/// use grundy::{Control, Outcome, Position, SolveRequest};
///
/// let request = SolveRequest::new(Position::new("nim", [3, 5, 7])?);
/// let solution = grundy::solve(&request, &Control::new())?;
/// assert_eq!(solution.outcome(), Outcome::N);
/// assert_eq!(solution.winning_moves().next().unwrap().parts(), [[2, 5, 7]]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn solve(request: &SolveRequest, control: &Control) -> Result<Solution> {
    let most = (request.moves.try_into().unwrap_or(usize::MAX), request.every_move);
    let (checkpoint, parts) = (request.checkpoint.as_deref(), &request.position.0.parts);
    let graphs = parts.iter().filter(|part| part.game.is_on_graphs()).count();
    if checkpoint.is_some() && (graphs != 1 || request.misere) {
        return Err(Error::input(format!(
            "{} is for a family, such as one with {}, or for one graph in normal play",
            argument("checkpoint"),
            argument("let")
        )));
    }
    let solve = || {
        request.options().allowed(control, |play, allowance| {
            let allowance = Allowance { checkpoint, ..allowance };
            answer::solve(&request.position.0, play, most, request.explain, allowance)
        })
    };
    // Each option of a graph is a search, and all have one pool.
    let answer = if graphs > 0 { on_pool(control, solve) } else { solve() }?;
    let what = match answer.outcome {
        OutcomeClass::Draw if !request.draws => "a draw",
        OutcomeClass::Unknown if !request.draws => "unknown",
        _ => return Ok(Solution(answer)),
    };
    Err(Error::input(format!(
        "{} is {what}; set the request's draws, and read outcome_class",
        answer.position
    )))
}
