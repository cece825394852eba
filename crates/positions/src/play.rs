//! A game in progress, with moves as a player types them.

use grundy_core::game::{Allowance, MAX_PILE, Need, OutcomeClass, Shape, edited, enough, stopped};
use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::words::tuple;
use grundy_core::{Error, Result};
use grundy_graphs::Played;

use crate::loopy::unsettled;
use crate::numbers;
use crate::position::{Move, Part, SumPosition};
use crate::solver::Solver;

/// The most options that a typed move is held against.
const MOST_COMPARED: usize = 100_000;
/// The most options that have a number.
const MOST_NUMBERED: usize = 1000;

const SEVERAL_GAMES: &str =
    "that is a move in more than one game; start it with \"game 1:\", for one";

/// A position that changes move by move, with a perfect player's advice.
pub struct Board {
    pub position: SumPosition,
    pub solver: Solver,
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

impl Board {
    pub fn new(position: SumPosition, play: Play, allowance: Allowance<'_>) -> Result<Self> {
        let solver = Solver::new(&position, play, Need::Outcome, allowance)?;
        if let (OutcomeClass::Unknown, Some((_, bound))) =
            (solver.outcome(&position)?, solver.label(&position)?)
        {
            return Err(unsettled("who wins", bound));
        }
        Ok(Self { position, solver, forbidden: Vec::new(), history: Vec::new() })
    }

    /// Starts its searches again, from the first position.
    pub fn forget_searches(&mut self, allowance: Allowance<'_>) -> Result<()> {
        let mut start = self.position.clone();
        for Before { part, heaps, .. } in self.history.iter().rev() {
            start.parts[*part].heaps.clone_from(heaps);
        }
        self.solver = Solver::new(&start, self.solver.play, Need::Outcome, allowance)?;
        Ok(())
    }

    /// The moves to the first `most` options but those that are forbidden, and whether there are more.
    pub fn options(&self, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, has_more) = self.position.few_options(most)?;
        moves.retain(|step| !self.is_forbidden(step));
        Ok((moves, has_more))
    }

    /// The moves that `#1`, `#2` and so on stand for, and whether there are others.
    pub fn numbered(&self) -> Result<(Vec<Move>, bool)> {
        self.options(MOST_NUMBERED)
    }

    /// The smallest move, if there is any. Where only a theorem reaches the position, it is any move.
    pub fn first_move(&self) -> Result<Option<Move>> {
        let mut first = None;
        for (part, Part { game, heaps }) in self.position.parts.iter().enumerate().rev() {
            if let Some(known) = self
                .solver
                .strategy(part)
                .and_then(|own| own.some_move(heaps))
                .filter(|_| self.forbidden.is_empty())
            {
                first = known.map(|(at, with)| Move { part, at, with }).or(first);
                continue;
            }
            stopped(game.options(heaps, &mut |at, with| {
                let step = Move { part, at, with: with.to_vec() };
                if self.is_forbidden(&step) {
                    return Ok(());
                }
                first = Some(step);
                enough()
            }))?;
        }
        Ok(first)
    }

    /// A winning move among those that are not forbidden.
    pub fn winning_move(&self) -> Result<Option<Move>> {
        let moves = match self.position.parts[0].game.manner().blocked() {
            0 => Vec::from_iter(self.solver.winning_move(&self.position)?),
            _ => self.moves_to_p(1 + self.forbidden.len())?,
        };
        Ok(moves.into_iter().find(|step| !self.is_forbidden(step)))
    }

    /// That, or one that keeps a draw, or else the smallest.
    pub fn best_move(&self) -> Result<Option<Move>> {
        let found = self
            .winning_move()?
            .map_or_else(|| self.solver.safe_move(&self.position), |step| Ok(Some(step)))?;
        found.map_or_else(|| self.first_move(), |step| Ok(Some(step)))
    }

    /// The options that the opponent of the player to move may still forbid.
    pub fn blocks_left(&self) -> usize {
        self.position.parts[0].game.manner().blocked() - self.forbidden.len()
    }

    fn is_forbidden(&self, step: &Move) -> bool {
        !self.forbidden.is_empty() && self.forbidden.contains(&self.position.left(step))
    }

    /// The first `most` moves to P-positions, which in a game with blocking a P-position may have.
    fn moves_to_p(&self, most: usize) -> Result<Vec<Move>> {
        let Part { game, heaps } = &self.position.parts[0];
        let found = self.position.gather(most, |part, visit| {
            game.options(heaps, &mut |at, with| {
                let after =
                    self.position.after(&Move { part, at: at.clone(), with: with.to_vec() });
                if self.solver.outcome(&after)? == OutcomeClass::P {
                    visit(at, with)
                } else {
                    Ok(())
                }
            })
        });
        Ok(found?.0)
    }

    /// Forbids as many moves to P-positions as the rule allows, and gives them.
    pub fn forbid_best(&mut self) -> Result<Vec<Move>> {
        let mut moves = self.moves_to_p(self.position.parts[0].game.manner().blocked())?;
        moves.retain(|step| !self.is_forbidden(step));
        moves.truncate(self.blocks_left());
        self.forbidden.extend(moves.iter().map(|step| self.position.left(step)));
        Ok(moves)
    }

    /// Forbids a move that is given as for [`Board::enter`].
    pub fn forbid(&mut self, typed: &str) -> Result<()> {
        if self.blocks_left() == 0 {
            return Err(Error::input("no more options may be forbidden"));
        }
        let (_, heaps) = self.read(typed)?;
        self.forbidden.push(heaps);
        Ok(())
    }

    pub fn make(&mut self, step: &Move) {
        self.change(step.part, self.position.left(step));
    }

    /// Moves to a position of the same games, if it is an option.
    pub fn move_to(&mut self, option: &SumPosition) -> Result<()> {
        let (now, lists) = (&self.position, option.lists());
        let refusal = || Error::input(format!("no move leads from {now} to {option}"));
        if option.game() != now.game() {
            return Err(refusal());
        }
        let is_moved = |&at: &usize| now.parts[at].heaps != lists[at];
        let moved = Vec::from_iter((0..lists.len()).filter(is_moved));
        // A loopy game may have a move that changes nothing.
        let may_move = |at: &usize| moved.is_empty() || moved == [*at];
        for at in (0..lists.len()).filter(may_move) {
            let allows = |from: &[i128], to: &[i128]| self.solver.strategy(at)?.allows(from, to);
            let is_open = !self.forbidden.iter().any(|heaps| heaps == lists[at]);
            if is_open && is_option(&now.parts[at], lists[at], &allows)? {
                self.change(at, lists[at].to_vec());
                return Ok(());
            }
        }
        Err(refusal())
    }

    fn change(&mut self, part: usize, heaps: Vec<i128>) {
        let heaps = std::mem::replace(&mut self.position.parts[part].heaps, heaps);
        self.history.push(Before { part, heaps, forbidden: std::mem::take(&mut self.forbidden) });
    }

    /// How many moves have been made, and not taken back.
    pub fn moves_made(&self) -> usize {
        self.history.len()
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> bool {
        let Some(Before { part, heaps, forbidden }) = self.history.pop() else { return false };
        (self.position.parts[part].heaps, self.forbidden) = (heaps, forbidden);
        true
    }

    /// Makes the move that `typed` gives: its number, the position after it, `5 -> 2`, or words such
    /// as `take 3`. In a sum, `game 2:` may go first. An illegal move is an error, and changes nothing.
    pub fn enter(&mut self, typed: &str) -> Result<()> {
        let (part, heaps) = self.read(typed)?;
        self.change(part, heaps);
        Ok(())
    }

    /// The game of the sum in which a legal move is made, and its numbers after it.
    fn read(&self, typed: &str) -> Result<(usize, Vec<i128>)> {
        if let Some(number) = typed.trim().strip_prefix('#') {
            let (moves, _) = self.numbered()?;
            let place = number.trim().parse::<usize>().ok().and_then(|n| n.checked_sub(1));
            let step = place.and_then(|place| moves.get(place)).ok_or_else(|| {
                Error::input(format!(
                    "the position has {}",
                    counted(moves.len(), "numbered option")
                ))
            })?;
            return Ok((step.part, self.position.left(step)));
        }
        if let Some(step) = self.on_graph(typed)? {
            return Ok((step.part, self.position.left(&step)));
        }
        let read = self.read_numbers(typed).or_else(|error| self.as_shown(typed)?.ok_or(error))?;
        if self.forbidden.contains(&read.1) {
            return Err(Error::input("that option is forbidden"));
        }
        Ok(read)
    }

    /// The move of a game on graphs that is typed as its vertices, or as the position after it.
    fn on_graph(&self, typed: &str) -> Result<Option<Move>> {
        let lower = typed.trim().to_lowercase();
        let numbered = lower.strip_prefix("game").and_then(|rest| rest.split_once(':'));
        let (number, names) =
            numbered.map_or((None, &*lower), |(at, rest)| (at.trim().parse().ok(), rest));
        let (mut found, mut has_heaps) = (Vec::new(), false);
        let parts = self.position.parts.iter().enumerate();
        for (part, Part { game, heaps }) in
            parts.filter(|(at, _)| number.is_none_or(|n: usize| n == at + 1))
        {
            let Some(played) = Played::of(game) else {
                has_heaps = true;
                continue;
            };
            stopped(game.options(heaps, &mut |at, with| {
                let is_named = played.is_typed(names, &heaps[at.clone()], with);
                let step = Move { part, at, with: with.to_vec() };
                if !is_named && self.position.after(&step).brief().to_lowercase() != lower {
                    return Ok(());
                }
                found.push(step);
                enough()
            }))?;
        }
        match found.len() {
            0 if !has_heaps => Err(Error::input(format!(
                "no move removes just {:.60}",
                names.trim().trim_start_matches("remove ")
            ))),
            0 | 1 => Ok(found.pop()),
            _ => Err(Error::input(SEVERAL_GAMES)),
        }
    }

    /// The move of a game on lists that is typed as its phrase, or as the position after it.
    fn as_shown(&self, typed: &str) -> Result<Option<(usize, Vec<i128>)>> {
        let squashed = |text: &str| {
            text.to_lowercase()
                .replace("->", "→")
                .replace([' ', ','], " ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(",")
        };
        let has_lists = self
            .position
            .parts
            .iter()
            .any(|part| part.game.rule().is_some() && part.game.shape().part.is_none());
        let (options, _) = self.position.few_options(if has_lists { MOST_COMPARED } else { 0 })?;
        let is_typed = |step: &&Move| {
            let phrase = self.position.phrase(step);
            let shown = [
                format!("game {}: {phrase}", step.part + 1),
                self.position.after(step).brief(),
                phrase,
            ];
            shown.iter().any(|text| squashed(text) == squashed(typed))
        };
        Ok(options.iter().find(is_typed).map(|step| (step.part, self.position.left(step))))
    }

    fn read_numbers(&self, typed: &str) -> Result<(usize, Vec<i128>)> {
        let typed = typed.to_lowercase();
        let (game, typed) = match typed.split_once(':') {
            Some((game, rest)) => (Some(bounded(game.trim().trim_start_matches("game"))?), rest),
            None => (None, &typed[..]),
        };
        let mut meanings = self.meanings(typed)?;
        meanings.retain(|&(part, _)| !self.position.parts[part].game.is_on_graphs());
        meanings.retain(|&(part, _)| game.as_ref().is_none_or(|game| *game == [part as i128 + 1]));
        let mut legal = Vec::new();
        let mut refusal = Error::input("that move does not fit this position");
        for (part, heaps) in meanings {
            match allowed(&self.position.parts[part], heaps, &|from, to| {
                self.solver.strategy(part)?.allows(from, to)
            }) {
                Ok(heaps) => legal.push((part, heaps)),
                Err(error) => refusal = error,
            }
        }
        let (part, mut heaps) = legal.pop().ok_or(refusal)?;
        if !legal.is_empty() {
            return Err(Error::input(SEVERAL_GAMES));
        }
        self.position.parts[part].game.shape().cancel(&mut heaps);
        Ok((part, heaps))
    }

    /// Each game that has the independent part `old`, with its numbers once that is `new`.
    fn replacements(&self, old: &[i128], new: &[i128]) -> Vec<(usize, Vec<i128>)> {
        let replaced = |(index, Part { game, heaps }): (usize, &Part)| {
            let size = game.shape().part?;
            let start = size * heaps.chunks(size).position(|part| part == old)?;
            Some((index, edited(heaps, start..start + size, new)))
        };
        self.position.parts.iter().enumerate().filter_map(replaced).collect()
    }

    /// What `typed` may mean: a game of the sum, and its numbers after the move.
    fn meanings(&self, typed: &str) -> Result<Vec<(usize, Vec<i128>)>> {
        let parts = || self.position.parts.iter().enumerate();
        let typed =
            ["->", "=>", ">", " to "].iter().fold(typed.to_owned(), |t, a| t.replace(a, "→"));
        let typed = if typed.contains('→') || typed.trim().starts_with(char::is_alphabetic) {
            typed
        } else {
            typed.replace(" off", "→off")
        };
        if typed.contains('→') {
            let sides = typed.replace("nothing", "").replace("off", "0").replace('+', " ");
            let sides: Vec<_> = sides.split('→').map(bounded).collect::<Result<_>>()?;
            if let [old, new] = &sides[..]
                && (old.len() > 1 || typed.contains("nothing"))
                && let found @ [_, ..] = &self.replacements(old, new)[..]
            {
                return Ok(found.to_vec());
            }
            let all = sides.concat();
            let changes: Vec<&[i128]> = match &sides[..] {
                [old, new] if old.len() == 1 && !new.is_empty() => vec![&all],
                [old, _, _, ..] if old.len() == 1 && all.len() == 2 * (sides.len() - 1) => {
                    all.chunks(2).collect()
                }
                _ => {
                    return Err(Error::input(
                        "write a change as 5 -> 2, and two as 5 -> 2, 7 -> 4",
                    ));
                }
            };
            return Ok(parts()
                .filter_map(|(at, p)| Some((at, changed(&p.heaps, &changes)?)))
                .collect());
        }
        let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_alphabetic);
        if typed.split_whitespace().any(|word| is_word(&word)) {
            let rest: Vec<&str> = typed.split_whitespace().filter(|word| !is_word(word)).collect();
            let said = bounded(&rest.join(" "))?;
            return Ok(parts()
                .filter_map(|(at, p)| Some((at, p.game.spoken(&p.heaps, &said)?)))
                .collect());
        }

        let lists: Vec<_> = typed.split('+').map(bounded).collect::<Result<_>>()?;
        if lists.len() != self.position.parts.len() {
            let games = counted(self.position.parts.len(), "game");
            return Err(Error::input(format!(
                "the position has {games}, and + stands between games"
            )));
        }
        let differs = |(at, list): &(usize, Vec<i128>)| {
            let part = &self.position.parts[*at];
            normal(part, &padded(part, list.clone())) != normal(part, &part.heaps)
        };
        let moved: Vec<_> = lists.into_iter().enumerate().filter(differs).collect();
        match moved.len() {
            0 => Err(Error::input("that is the same position, and a player cannot pass")),
            1 => Ok(moved),
            _ => Err(Error::input("a move changes just one of the games")),
        }
    }
}

/// Numbers that are small enough to calculate with.
fn bounded(text: &str) -> Result<Vec<i128>> {
    let numbers = numbers(text)?;
    match numbers.iter().find(|number| number.unsigned_abs() > MAX_PILE as u128 * 4) {
        Some(number) => Err(Error::input(format!("{number} is too large"))),
        None => Ok(numbers),
    }
}

/// `heaps` after changes that are each an old number and those that take its place.
fn changed(heaps: &[i128], changes: &[&[i128]]) -> Option<Vec<i128>> {
    let mut waiting = changes.to_vec();
    let mut after = Vec::new();
    for &heap in heaps {
        match waiting.iter().position(|change| change[0] == heap) {
            Some(at) => after.extend(&waiting.remove(at)[1..]),
            None => after.push(heap),
        }
    }
    waiting.is_empty().then_some(after)
}

/// With the emptied heaps that a player left out.
fn padded(part: &Part, mut heaps: Vec<i128>) -> Vec<i128> {
    if part.game.is_idle(0) && heaps.len() < part.heaps.len() {
        heaps.resize(part.heaps.len(), 0);
    }
    heaps
}

fn normal(part: &Part, heaps: &[i128]) -> Vec<i128> {
    let mut heaps = heaps.to_vec();
    part.game.shape().sort(&mut heaps);
    heaps
}

/// The same without spent heaps, of which a split may leave any number.
fn in_play(part: &Part, heaps: &[i128]) -> Vec<i128> {
    let mut heaps = normal(part, heaps);
    heaps.retain(|&heap| !(heap == 0 && part.game.is_on_heaps() && part.game.is_idle(0)));
    heaps
}

/// Says whether one position is an option of another, if that is known without a walk.
type Allows<'a> = &'a dyn Fn(&[i128], &[i128]) -> Option<bool>;

fn is_option(part: &Part, heaps: &[i128], allows: Allows) -> Result<bool> {
    let (from, to) = (normal(part, &part.heaps), normal(part, heaps));
    // The game is solved, so a walk over one position's options is short.
    let walk = || {
        let wanted = in_play(part, &to);
        stopped(part.game.options(&from, &mut |at, with| {
            if in_play(part, &edited(&from, at, with)) == wanted { enough() } else { Ok(()) }
        }))
    };
    part.game.allows(&from, &to).or_else(|| allows(&from, &to)).map_or_else(walk, Ok)
}

/// `heaps`, if they are an option of `part`.
fn allowed(part: &Part, heaps: Vec<i128>, allows: Allows) -> Result<Vec<i128>> {
    let heaps = padded(part, heaps);
    let shape = part.game.shape();
    let least = if shape.least < 0 { i128::MIN } else { shape.least };
    let is_sum = shape.part.is_some_and(|part| heaps.len().is_multiple_of(part));
    let coordinates = shape.coordinates.filter(|_| !is_sum);
    Shape { least, most: i128::MAX, coordinates, ..shape }.check(&heaps)?;
    if !is_option(part, &heaps, allows)? {
        let (from, to) = (tuple(&part.heaps), tuple(&heaps));
        // A lone number is easily meant as the amount to take.
        let remedy = match (&part.heaps[..], &heaps[..]) {
            (&[heap], &[take])
                if (0..=heap).contains(&take) && is_option(part, &[heap - take], allows)? =>
            {
                format!("; for a move to ({}), type take {take}", heap - take)
            }
            _ => String::new(),
        };
        return Err(Error::input(format!("no move leads from {from} to {to}{remedy}")));
    }
    Ok(heaps)
}
