//! Moves as a player types them.

use grundy_core::game::{MAX_PILE, Shape, Strategy, edited, enough, stopped};
use grundy_core::text::counted;
use grundy_core::words::tuple;
use grundy_core::{Error, Result};
use grundy_graphs::Played;

use crate::numbers;
use crate::position::{Move, Part, SumPosition};
use crate::solver::Solver;

/// The most options that a typed move is held against.
const MOST_COMPARED: usize = 100_000;

const SEVERAL_GAMES: &str =
    "that is a move in more than one game; start it with \"game 1:\", for one";

impl SumPosition {
    /// The game of the sum in which a legal move is made, and its numbers after it. It is typed as the
    /// position after it, as `5 -> 2`, or in words such as `take 3`. In a sum, `game 2:` may go first.
    pub fn read_move(&self, typed: &str, solver: &Solver) -> Result<(usize, Vec<i128>)> {
        if let Some(step) = self.on_graph(typed)? {
            return Ok((step.part, self.left(&step)));
        }
        self.read_numbers(typed, solver).or_else(|error| self.as_shown(typed)?.ok_or(error))
    }

    /// The move of a game on graphs that is typed as its vertices, or as the position after it.
    fn on_graph(&self, typed: &str) -> Result<Option<Move>> {
        let lower = typed.trim().to_lowercase();
        let numbered = lower.strip_prefix("game").and_then(|rest| rest.split_once(':'));
        let (number, names) =
            numbered.map_or((None, &*lower), |(at, rest)| (at.trim().parse().ok(), rest));
        let (mut found, mut has_heaps) = (Vec::new(), false);
        let parts = self.parts.iter().enumerate();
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
                if !is_named && self.after(&step).brief().to_lowercase() != lower {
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
            .parts
            .iter()
            .any(|part| part.game.rule().is_some() && part.game.shape().part.is_none());
        let (options, _) = self.few_options(if has_lists { MOST_COMPARED } else { 0 })?;
        let is_typed = |step: &&Move| {
            let phrase = self.phrase(step);
            let shown =
                [format!("game {}: {phrase}", step.part + 1), self.after(step).brief(), phrase];
            shown.iter().any(|text| squashed(text) == squashed(typed))
        };
        Ok(options.iter().find(is_typed).map(|step| (step.part, self.left(step))))
    }

    fn read_numbers(&self, typed: &str, solver: &Solver) -> Result<(usize, Vec<i128>)> {
        let typed = typed.to_lowercase();
        let (game, typed) = match typed.split_once(':') {
            Some((game, rest)) => (Some(bounded(game.trim().trim_start_matches("game"))?), rest),
            None => (None, &typed[..]),
        };
        let mut meanings = self.meanings(typed)?;
        meanings.retain(|&(part, _)| !self.parts[part].game.is_on_graphs());
        meanings.retain(|&(part, _)| game.as_ref().is_none_or(|game| *game == [part as i128 + 1]));
        let mut legal = Vec::new();
        let mut refusal = Error::input("that move does not fit this position");
        for (part, heaps) in meanings {
            match allowed(&self.parts[part], heaps, solver.strategy(part)) {
                Ok(heaps) => legal.push((part, heaps)),
                Err(error) => refusal = error,
            }
        }
        let (part, mut heaps) = legal.pop().ok_or(refusal)?;
        if !legal.is_empty() {
            return Err(Error::input(SEVERAL_GAMES));
        }
        self.parts[part].game.shape().cancel(&mut heaps);
        Ok((part, heaps))
    }

    /// Each game that has the independent part `old`, with its numbers once that is `new`.
    fn replacements(&self, old: &[i128], new: &[i128]) -> Vec<(usize, Vec<i128>)> {
        let replaced = |(index, Part { game, heaps }): (usize, &Part)| {
            let size = game.shape().part?;
            let start = size * heaps.chunks(size).position(|part| part == old)?;
            Some((index, edited(heaps, start..start + size, new)))
        };
        self.parts.iter().enumerate().filter_map(replaced).collect()
    }

    /// What `typed` may mean: a game of the sum, and its numbers after the move.
    fn meanings(&self, typed: &str) -> Result<Vec<(usize, Vec<i128>)>> {
        let parts = || self.parts.iter().enumerate();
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
        if lists.len() != self.parts.len() {
            let games = counted(self.parts.len(), "game");
            return Err(Error::input(format!(
                "the position has {games}, and + stands between games"
            )));
        }
        let differs = |(at, list): &(usize, Vec<i128>)| {
            let part = &self.parts[*at];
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

/// Whether `heaps` are an option of `part`. Its `strategy` may know that without a walk.
pub fn is_option(part: &Part, heaps: &[i128], strategy: Option<&dyn Strategy>) -> Result<bool> {
    let (from, to) = (normal(part, &part.heaps), normal(part, heaps));
    // The game is solved, so a walk over one position's options is short.
    let walk = || {
        let wanted = in_play(part, &to);
        stopped(part.game.options(&from, &mut |at, with| {
            if in_play(part, &edited(&from, at, with)) == wanted { enough() } else { Ok(()) }
        }))
    };
    part.game.allows(&from, &to).or_else(|| strategy?.allows(&from, &to)).map_or_else(walk, Ok)
}

/// `heaps`, if they are an option of `part`.
fn allowed(part: &Part, heaps: Vec<i128>, strategy: Option<&dyn Strategy>) -> Result<Vec<i128>> {
    let heaps = padded(part, heaps);
    let shape = part.game.shape();
    let least = if shape.least < 0 { i128::MIN } else { shape.least };
    let is_sum = shape.part.is_some_and(|part| heaps.len().is_multiple_of(part));
    let coordinates = shape.coordinates.filter(|_| !is_sum);
    Shape { least, most: i128::MAX, coordinates, ..shape }.check(&heaps)?;
    if !is_option(part, &heaps, strategy)? {
        let (from, to) = (tuple(&part.heaps), tuple(&heaps));
        // A lone number is easily meant as the amount to take.
        let remedy = match (&part.heaps[..], &heaps[..]) {
            (&[heap], &[take])
                if (0..=heap).contains(&take) && is_option(part, &[heap - take], strategy)? =>
            {
                format!("; for a move to ({}), type take {take}", heap - take)
            }
            _ => String::new(),
        };
        return Err(Error::input(format!("no move leads from {from} to {to}{remedy}")));
    }
    Ok(heaps)
}
