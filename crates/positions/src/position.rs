//! A position of one game or of a sum, its moves, and how people type it.

use std::fmt;
use std::ops::Range;

use grundy_core::expr::integer;
use grundy_core::notation::is_rule_file;
use grundy_core::text::{counted, is_blank, shortened};
use grundy_core::{Error, Result};
use grundy_rules::is_rule;

use crate::catalogue;
use grundy_core::game::{
    Game, MAX_COORDINATES, Picture, Shape, Visit, difference, edited, enough, stopped,
};
use grundy_core::words::{SHOWN, tuple};

/// One game of a sum, with its coordinates.
#[derive(Clone, Debug)]
pub struct Part {
    pub game: Game,
    pub heaps: Vec<i128>,
}

/// A sum of one or more games: a move is made in just one of them.
#[derive(Clone, Debug)]
pub struct Position {
    pub parts: Vec<Part>,
}

/// In the game `part`, the coordinates `at` give way to the numbers `with`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub part: usize,
    pub at: Range<usize>,
    pub with: Vec<i128>,
}

/// The numbers of a list such as `3,5,7`, `(3, 5, 7)`, `3 5 7` or `10^18 2^64-1`.
pub fn numbers(text: &str) -> Result<Vec<i128>> {
    let text = text.replace(['−', '–'], "-");
    let mut numbers = Vec::new();
    let words =
        || text.split(|c| is_blank(c) || ";[]{}\"".contains(c)).filter(|word| !word.is_empty());
    let has_others = words().nth(1).is_some();
    for word in words() {
        for (at, item) in word.split(',').enumerate() {
            // Where spaces part the numbers, 1,500 most likely is one.
            let is_thousands = at > 0 && item.len() == 3 && item.parse::<u16>().is_ok();
            if is_thousands && (item.starts_with('0') || (has_others && integer(word).is_ok())) {
                return Err(Error::input(format!(
                    "'{word:.40}' is ambiguous: commas separate a position's numbers, so write a \
                     large one as 1000000, 1_000_000 or 10^6"
                )));
            }
            let item = unbracketed(item);
            // 2^64-1 is a number, but 1-3-5-7 and 3+5 are how people write positions and sums.
            if item.trim_start_matches(['+', '-', '(']).contains(['+', '-'])
                && !item.contains(['^', 'e', 'E', '*'])
            {
                return Err(Error::input(format!(
                    "'{item:.40}' is ambiguous: part a position's numbers with spaces or commas"
                )));
            }
            if !item.is_empty() {
                numbers.push(integer(item)?);
            }
        }
    }
    Ok(numbers)
}

/// The rows of a whole bar, if `text` is one such as `3x4` or `3 by 4`: 3 rows of 4.
fn rectangle(text: &str) -> Option<Result<Vec<i128>>> {
    let text = text.to_lowercase().replace("by", "x");
    let (rows, length) = text.split_once(['x', '×'])?;
    let (rows, length) = (integer(rows.trim()).ok()?, integer(length.trim()).ok()?);
    Some(match usize::try_from(rows) {
        Ok(rows @ 1..=MAX_COORDINATES) => Ok(vec![length; rows]),
        _ => Err(Error::input(format!("a bar has from 1 to {}", counted(MAX_COORDINATES, "row")))),
    })
}

/// Without the round brackets that belong to the list and not to the number.
fn unbracketed(mut item: &str) -> &str {
    let mut open = item.matches('(').count() as isize - item.matches(')').count() as isize;
    loop {
        (item, open) = match (item.strip_prefix('('), item.strip_suffix(')')) {
            (Some(")"), _) => return "",
            (Some(rest), _) if open > 0 => (rest, open - 1),
            (_, Some(rest)) if open < 0 => (rest, open + 1),
            _ => return item,
        };
    }
}

fn stacks_coins(game: &Game) -> bool {
    game.presentation().picture() == Picture::Strip { stacks: true }
}

impl Part {
    pub fn new(game: Game, heaps: Vec<i128>) -> Result<Self> {
        game.shape().check(&heaps).map_err(|error| {
            let correction = game.presentation().correction(&heaps).unwrap_or_default();
            error.within(shortened(&game.name(), 40)).adding(correction)
        })?;
        Ok(Self { game, heaps })
    }

    fn brief(&self) -> String {
        let shape = Shape { part: None, ..self.game.shape() };
        let lists = shape.parts(&self.heaps).map(|at| tuple(&self.heaps[at]));
        self.game
            .presentation()
            .label(&self.heaps, true)
            .unwrap_or_else(|| lists.collect::<Vec<_>>().join(" + "))
    }

    /// Nimble with `counts[i]` coins on square i + 1.
    pub fn from_counts(game: Game, counts: &[i128]) -> Result<Self> {
        if !stacks_coins(&game) {
            return Err(Error::input(format!("coins per square are for nimble, not {game}")));
        }
        Shape { noun: "count of coins", ..Shape::HEAPS }.check(counts)?;
        if counts.iter().sum::<i128>() > MAX_COORDINATES as i128 {
            return Err(Error::limit(format!(
                "a strip has at most {}",
                counted(MAX_COORDINATES, "coin")
            )));
        }
        let coins = counts.iter().zip(1..).flat_map(|(&n, at)| std::iter::repeat_n(at, n as usize));
        Self::new(game, coins.collect())
    }
}

impl Position {
    pub fn new(game: &str, heaps: Vec<i128>) -> Result<Self> {
        Ok(Self { parts: vec![Part::new(catalogue::game(game)?, heaps)?] })
    }

    /// Reads `GAME POSITION… [+ GAME POSITION…]`, as a shell splits it, or as one word unless
    /// that is a game, as `sub:1 3 4` is. With `counts`, Nimble's numbers are coins per square.
    pub fn parse(words: &[&str], counts: bool) -> Result<Self> {
        Self::parse_with(catalogue::game, words, counts)
    }

    /// As [`Position::parse`], with each game made by `read`.
    pub fn parse_with(
        read: fn(&str) -> Result<Game>,
        words: &[&str],
        counts: bool,
    ) -> Result<Self> {
        let mut parts = Vec::new();
        for (name, rest) in terms(words, |line| read(line).is_ok())? {
            let game = read(&name).map_err(|error| match integer(&name) {
                Ok(_) => Error::input(format!(
                    "a game must come before '{name}', as in nim 3 5 + sub:1..4 20"
                )),
                Err(_) => error,
            })?;
            let text = rest.join(" ");
            let bar = rectangle(&text).filter(|_| game.presentation().picture() == Picture::Bar);
            let heaps = bar.unwrap_or_else(|| numbers(&text)).map_err(|error| {
                match rest.iter().find(|word| is_game(word)) {
                    Some(other) => Error::input(format!(
                        "'{other:.40}' is a second game; put a + with spaces between the games of \
                         a sum, and quotes around a set in braces"
                    )),
                    None => error,
                }
            })?;
            if heaps.is_empty() && !text.contains(['(', '[', '{']) {
                return Err(Error::input(format!(
                    "no position follows the game '{name:.40}'; give its numbers as words of their \
                     own, as in nim 3 5 7"
                )));
            }
            parts.push(match counts && stacks_coins(&game) {
                true => Part::from_counts(game, &heaps)?,
                false => Part::new(game, heaps)?,
            });
        }
        if counts && parts.iter().all(|part| !stacks_coins(&part.game)) {
            return Err(Error::input("coins per square are for nimble only"));
        }
        Ok(Self { parts })
    }

    /// The games' canonical notation.
    pub fn game(&self) -> String {
        self.parts.iter().map(|part| part.game.to_string()).collect::<Vec<_>>().join(" + ")
    }

    /// Each game's coordinates.
    pub fn lists(&self) -> Vec<&[i128]> {
        self.parts.iter().map(|part| &part.heaps[..]).collect()
    }

    /// The coordinates alone, as in "(3, 5) + (20)".
    pub fn brief(&self) -> String {
        self.parts.iter().map(Part::brief).collect::<Vec<_>>().join(" + ")
    }

    /// Whether [`Position::brief`] shows every number.
    pub fn is_short(&self) -> bool {
        self.parts.iter().map(|part| part.heaps.len()).sum::<usize>() <= SHOWN
    }

    pub fn after(&self, step: &Move) -> Self {
        let mut after = self.clone();
        let Part { game, heaps } = &mut after.parts[step.part];
        *heaps = edited(heaps, step.at.clone(), &step.with);
        game.shape().cancel(heaps);
        after
    }

    /// A move in a few words.
    pub fn phrase(&self, step: &Move) -> String {
        let Part { game, heaps } = &self.parts[step.part];
        game.presentation().phrase(heaps, step.at.clone(), &step.with)
    }

    /// Moves to the first `most` distinct options, and whether there are more.
    pub fn options(&self, most: usize) -> Result<(Vec<Move>, bool)> {
        self.gather(most, |part, visit| {
            self.parts[part].game.options(&self.parts[part].heaps, visit)
        })
    }

    /// Pictures of the games that are small enough to draw.
    pub fn boards(&self) -> Vec<String> {
        self.parts.iter().filter_map(|part| part.game.presentation().board(&part.heaps)).collect()
    }

    /// The first `most` distinct positions among the moves that `walk` visits in each game, and
    /// whether there are more.
    pub(crate) fn gather(
        &self,
        most: usize,
        mut walk: impl FnMut(usize, &mut Visit<'_>) -> Result<()>,
    ) -> Result<(Vec<Move>, bool)> {
        /// Moves in a row that may all repeat earlier positions.
        const MAX_REPEATS: u64 = 10_000_000;
        let mut moves = Vec::new();
        let mut more = false;
        for (part, Part { game, heaps }) in self.parts.iter().enumerate() {
            let (mut seen, mut repeats) = (hashbrown::HashSet::new(), 0);
            more = stopped(walk(part, &mut |at, with| {
                let (mut old, mut new) = (heaps[at.clone()].to_vec(), with.to_vec());
                let change = if game.shape().is_unordered() {
                    old.sort_unstable();
                    game.shape().sort(&mut new);
                    difference(&old, &new)
                } else {
                    game.shape().sort(&mut new);
                    (vec![at.start as i128], new)
                };
                if !seen.insert(change) {
                    repeats += 1;
                    return match repeats {
                        MAX_REPEATS => Err(Error::limit("too many moves lead to one position")),
                        _ => Ok(()),
                    };
                }
                if moves.len() == most {
                    return enough();
                }
                repeats = 0;
                moves.push(Move { part, at, with: with.to_vec() });
                Ok(())
            }))?;
            if more {
                break;
            }
        }
        moves.sort_by_key(|step| (step.part, step.at.start));
        Ok((moves, more))
    }
}

/// Each game of a sum as it is typed, with the words of its position. One word is a whole line,
/// unless it `is_game`.
pub fn terms<'a>(
    words: &[&'a str],
    is_game: impl Fn(&str) -> bool,
) -> Result<Vec<(String, Vec<&'a str>)>> {
    let words: Vec<&str> = match words {
        [line] if is_rule(line) => around_quotes(line),
        [line] if !is_game(line) => line.split_whitespace().collect(),
        _ => words.to_vec(),
    };
    let missing = || Error::input("a game is missing; write a sum as nim 3 5 + sub:1..4 20");
    let term =
        |part| split_name(part).map(|(name, rest)| (name, rest.to_vec())).ok_or_else(missing);
    words.split(|word| word.trim() == "+").map(term).collect()
}

/// Whether a word that should be a number is a game.
fn is_game(word: &str) -> bool {
    is_rule(word) || is_rule_file(word) || (!word.contains('.') && catalogue::game(word).is_ok())
}

/// The words of a line that holds a rule. Only quotes can tell where the rule ends, since `1.. 5`
/// and `n + 1` may both be a part of it.
fn around_quotes(line: &str) -> Vec<&str> {
    let pieces: Vec<&str> = line.split(['\'', '"']).collect();
    if pieces.iter().step_by(2).any(|unquoted| is_rule(unquoted)) {
        return vec![line];
    }
    let pairs = pieces.chunks(2);
    pairs.flat_map(|pair| pair[0].split_whitespace().chain(pair.get(1).copied())).collect()
}

/// A game's notation and the words after it. A shell cuts `sub:1, 3, 4` and `S(1, 3)` at their
/// spaces, so the notation runs on after a comma and inside brackets.
fn split_name<'a, 'w>(words: &'a [&'w str]) -> Option<(String, &'a [&'w str])> {
    let mut depth = 0;
    let last = words.iter().position(|word| {
        depth += word.matches(['(', '{']).count() as i64 - word.matches([')', '}']).count() as i64;
        is_rule(word) || is_rule_file(word) || (depth <= 0 && !word.ends_with([',', ':']))
    });
    let (name, rest) = words.split_at_checked(last.map_or(words.len().max(1), |last| last + 1))?;
    Some((name.join(" "), rest))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, part) in self.parts.iter().enumerate() {
            let plus = if at > 0 { " + " } else { "" };
            write!(f, "{plus}{} {}", part.game.short_name(), part.brief())?;
        }
        Ok(())
    }
}
