//! The whole answer for a position, and its readable form.

use std::fmt;

use grundy_core::game::{Allowance, Need, OutcomeClass};
use grundy_core::sequence::Play;
use grundy_core::text::{counted, grouped};
use grundy_core::words::{columns, layout};
use grundy_core::{Error, Result};
use grundy_graphs::Played;

use crate::loopy::Label;
use crate::position::{Move, Part, SumPosition};
use crate::solver::Solver;

/// The most winning moves that may be asked for.
pub const MAX_MOVES: usize = 1_000_000;
/// A P-position with at most this many moves is explained by the answer to each.
const ANSWERED: usize = 40;

/// Who wins a position, and how.
#[derive(Clone, Debug)]
pub struct Answer {
    pub position: SumPosition,
    pub play: Play,
    pub outcome: OutcomeClass,
    pub grundy: Option<u128>,
    /// If a game of the sum is loopy, its label and the largest number that was looked at.
    pub loopy: Option<(Label, u128)>,
    pub moves: Vec<Move>,
    pub more_moves: bool,
    /// Whether the search ended at the first winning move, so that there may be no more.
    pub is_first_only: bool,
    pub explanation: Option<String>,
}

impl Answer {
    /// Whether the player to move wins.
    pub fn is_won(&self) -> bool {
        self.outcome == OutcomeClass::N
    }
}

/// Solves a position, with at most `most` of its winning moves. On a large graph each takes a search
/// of its own, so only one is sought, unless `every_move` is.
pub fn solve(
    position: &SumPosition,
    play: Play,
    (most, every_move): (usize, bool),
    explain: bool,
    allowance: Allowance<'_>,
) -> Result<Answer> {
    let solver = Solver::new(position, play, Need::Outcome, allowance)?;
    let outcome = solver.outcome(position)?;
    let loopy = solver.label(position)?;
    let is_large =
        |part: &Part| Played::of(&part.game).is_some_and(|game| !game.is_small(&part.heaps));
    let is_first_only = !every_move
        && most > 0
        && outcome == OutcomeClass::N
        && position.parts.iter().any(is_large);
    // The search for the value leaves behind much of that for a move.
    let grundy = is_first_only.then(|| solver.grundy(position, allowance)).transpose()?;
    let (moves, more_moves) = match is_first_only {
        true => {
            solver.winning_move(position)?.map_or((Vec::new(), false), |step| (vec![step], true))
        }
        false => solver.winning_moves(position, most.min(MAX_MOVES))?,
    };
    if more_moves && most > MAX_MOVES && !is_first_only {
        let limit = grouped(MAX_MOVES);
        return Err(Error::limit(format!(
            "there are more than the limit of {limit} winning moves"
        )));
    }
    let grundy = grundy.map_or_else(|| solver.grundy(position, allowance), Ok)?;
    let explanation = explain.then(|| explanation(&solver, position, allowance)).transpose()?;
    let position = position.clone();
    Ok(Answer {
        position,
        play,
        outcome,
        grundy,
        loopy,
        moves,
        more_moves,
        is_first_only,
        explanation,
    })
}

fn explanation(
    solver: &Solver,
    position: &SumPosition,
    allowance: Allowance<'_>,
) -> Result<String> {
    let (options, more) = position.few_options(if position.is_short() { ANSWERED } else { 0 })?;
    if options.is_empty() && !more {
        return Ok(match solver.play {
            Play::Normal => "There is no move, so the player to move has lost.".into(),
            Play::Misere => "There is no move, so the player to move has won.".into(),
        });
    }
    let mut text = solver.explain(position, allowance)?;
    // With blocking, a P-position may have moves that must be forbidden, and have no answer.
    let is_answered = position.parts.iter().all(|part| part.game.manner().blocked() == 0);
    if solver.outcome(position)? == OutcomeClass::P && !more && is_answered {
        let rows = options.iter().map(|step| reply(solver, position, step));
        text.push("The answer to every move:".into());
        text.push(columns(&rows.collect::<Result<Vec<_>>>()?, "<"));
    }
    Ok(layout(&text))
}

/// A move from a P-position, and the answer to it that is easiest to follow up.
fn reply(solver: &Solver, position: &SumPosition, step: &Move) -> Result<Vec<String>> {
    let option = position.after(step);
    let (replies, _) = solver.winning_moves(&option, ANSWERED)?;
    let rows = replies.iter().map(|reply| move_row(&option, reply, solver.play));
    let row = match rows.min_by_key(|[_, _, remark]| remark.is_empty()) {
        Some([phrase, after, remark]) => vec![format!("answer {phrase}"), after, remark],
        None => vec!["is the last move".into()],
    };
    Ok([vec![position.phrase(step)], row].concat())
}

/// A move in words, where it leads or is made, and any remark on that position.
fn move_row(position: &SumPosition, step: &Move, play: Play) -> [String; 3] {
    let phrase = position.phrase(step);
    let game = &position.parts[step.part].game;
    if !position.is_short() || game.is_on_graphs() {
        let part = if position.parts.len() > 1 {
            format!(" of game {}", step.part + 1)
        } else {
            String::new()
        };
        let place = format!("at place {}{part}", grouped(step.at.start + 1));
        let placed = game.shape().is_unordered() && step.at.len() == 1;
        return [phrase, if placed { place } else { part.replacen(" of", "in", 1) }, String::new()];
    }
    let after = position.after(step);
    let remark = match &after.parts[..] {
        [part] => game.remark(&part.heaps, play),
        _ => None,
    };
    [phrase, format!("to {}", after.brief()), remark.unwrap_or_default().into()]
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.position)?;
        if !self.position.is_short() {
            let numbers: usize = self.position.parts.iter().map(|part| part.heaps.len()).sum();
            write!(f, ", {}", counted(numbers, "number"))?;
        }
        f.write_str(if self.play == Play::Misere { ", misère\n" } else { "\n" })?;
        for Part { game, heaps } in &self.position.parts {
            let member = Played::of(game).and_then(|game| game.member(heaps).ok());
            if let Some(member) = member.filter(|member| member.named.is_from_file) {
                writeln!(f, "Read {}: {}.", member.named.title, member.named.size())?;
            }
        }
        f.write_str(match self.outcome {
            OutcomeClass::N => "N: the first player wins.",
            OutcomeClass::P => "P: the second player wins.",
            OutcomeClass::Draw => "D: a draw, since neither player can force a win.",
            _ => "Unknown:",
        })?;
        match (self.grundy, &self.loopy) {
            (Some(value), _) => write!(f, " Grundy value {value}.")?,
            (_, Some((Label { value: Some(value), .. }, _))) => write!(f, " Value {value}.")?,
            (_, Some((_, bound))) if self.outcome == OutcomeClass::Unknown => {
                write!(f, " it depends on positions with a number above {}.", grouped(bound))?;
            }
            _ => {}
        }
        if !self.moves.is_empty() {
            let count = counted(self.moves.len(), "winning move");
            let more = match (self.is_first_only, self.more_moves) {
                (true, _) => ", and no other was sought",
                (_, true) => ", and there are more",
                _ => "",
            };
            let row = |step| move_row(&self.position, step, self.play).to_vec();
            let rows: Vec<_> = self.moves.iter().map(row).collect();
            write!(f, "\n{count}{more}:\n{}", columns(&rows, "<"))?;
        } else if self.is_won() && !self.more_moves {
            f.write_str(" The game is over.")?;
        }
        self.explanation.iter().try_for_each(|text| write!(f, "\n\n{text}"))
    }
}
