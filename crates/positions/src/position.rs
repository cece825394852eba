//! A position of one game or of a sum, its moves, and how people type it.

use std::fmt;
use std::ops::Range;

use grundy_core::text::{counted, grouped, integer, is_blank, shortened};
use grundy_core::{Error, Result};

use crate::catalogue;
use crate::rules::{Flow, Game, Kind, MAX_HEAP, Order, Shape, Stop, difference, edited, stopped};
use crate::words::{SHOWN, tuple};

/// The most coordinates of one game's position.
pub const MAX_COORDINATES: usize = 10_000_000;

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

/// Refuses numbers that are no position of a game of this shape.
pub fn check(shape: Shape, heaps: &[i128]) -> Result<()> {
    let Shape { order, coordinates, least, most, noun } = shape;
    let bad = |cause: String| Err(Error::input(cause));
    if let Some(wanted) = coordinates.filter(|&wanted| wanted != heaps.len()) {
        return bad(format!("a position has {wanted} numbers, not {}", heaps.len()));
    }
    if heaps.len() > MAX_COORDINATES {
        let most = grouped(MAX_COORDINATES);
        return Err(Error::limit(format!("a position has at most {most} numbers")));
    }
    if let Some(&heap) = heaps.iter().find(|heap| !(least..=most).contains(heap)) {
        let limit = if most == MAX_HEAP { "2^64 - 1" } else { "2^100" };
        return match least {
            0 if heap < 0 => bad(format!("a {noun} cannot be negative, but one is {heap}")),
            1 if heap < 1 => bad(format!("each {noun} must be positive, but one is {heap}")),
            _ => Err(Error::limit(format!("the {noun} {heap} is past the limit of {limit}"))),
        };
    }
    if order == Order::Set && !heaps.is_sorted_by(|a, b| a < b) {
        let mut coins = heaps.to_vec();
        coins.sort_unstable();
        if let Some(pair) = coins.windows(2).find(|pair| pair[0] == pair[1]) {
            return bad(format!("two coins are on square {}, but a square holds one", pair[0]));
        }
    }
    if order == Order::Partition {
        if let Some(pair) = heaps.windows(2).find(|pair| pair[0] < pair[1]) {
            let (above, below) = (pair[0], pair[1]);
            return bad(format!(
                "rows go longest first, but a row of {below} follows one of {above}"
            ));
        }
        if heaps.first().is_none_or(|&first| first == 0) {
            return bad("the empty bar is no position, since the poisoned square stays".into());
        }
    }
    Ok(())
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

impl Part {
    pub fn new(game: Game, heaps: Vec<i128>) -> Result<Self> {
        check(game.shape(), &heaps).map_err(|error| {
            let error = error.within(shortened(&game.to_string(), 40));
            match (game.kind(), &heaps[..]) {
                (Kind::FibonacciNim, &[heap @ 1..=MAX_HEAP]) => Error::input(format!(
                    "{error}: the heap and the most that may be taken. A game opens at {heap} {}",
                    heap - 1
                )),
                _ => error,
            }
        })?;
        Ok(Self { game, heaps })
    }

    /// Nimble with `counts[i]` coins on square i + 1.
    pub fn from_counts(game: Game, counts: &[i128]) -> Result<Self> {
        if game.kind() != Kind::Nimble {
            return Err(Error::input(format!("coins per square are for nimble, not {game}")));
        }
        check(Shape { noun: "count of coins", ..Shape::HEAPS }, counts)?;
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
        let words: Vec<&str> = match words {
            [line] if catalogue::game(line).is_err() => line.split_whitespace().collect(),
            _ => words.to_vec(),
        };
        let mut parts = Vec::new();
        for part in words.split(|word| word.trim() == "+") {
            let Some((name, rest)) = split_name(part) else {
                return Err(Error::input(
                    "a game is missing; write a sum as nim 3 5 + sub:1..4 20",
                ));
            };
            let game = catalogue::game(&name).map_err(|error| match integer(&name) {
                Ok(_) => Error::input(format!(
                    "a game must come before '{name}', as in nim 3 5 + sub:1..4 20"
                )),
                Err(_) => error,
            })?;
            let text = rest.join(" ");
            let heaps = numbers(&text).map_err(|error| {
                match rest.iter().find(|word| !word.contains('.') && catalogue::game(word).is_ok())
                {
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
            parts.push(match game.kind() {
                Kind::Nimble if counts => Part::from_counts(game, &heaps)?,
                _ => Part::new(game, heaps)?,
            });
        }
        if counts && parts.iter().all(|part| part.game.kind() != Kind::Nimble) {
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
        self.parts.iter().map(|part| tuple(&part.heaps)).collect::<Vec<_>>().join(" + ")
    }

    /// Whether [`Position::brief`] shows every number.
    pub fn is_short(&self) -> bool {
        self.parts.iter().map(|part| part.heaps.len()).sum::<usize>() <= SHOWN
    }

    pub fn after(&self, step: &Move) -> Self {
        let mut after = self.clone();
        after.parts[step.part].heaps =
            edited(&self.parts[step.part].heaps, step.at.clone(), &step.with);
        after
    }

    /// A move in a few words.
    pub fn phrase(&self, step: &Move) -> String {
        let Part { game, heaps } = &self.parts[step.part];
        game.phrase(heaps, step.at.clone(), &step.with)
    }

    /// Moves to the first `most` distinct options, and whether there are more.
    pub fn options(&self, most: usize) -> Result<(Vec<Move>, bool)> {
        self.gather(most, |part, visit| {
            self.parts[part].game.options(&self.parts[part].heaps, visit)
        })
    }

    /// Pictures of the games that are small enough to draw.
    pub fn boards(&self) -> Vec<String> {
        self.parts.iter().filter_map(|part| part.game.board(&part.heaps)).collect()
    }

    /// The first `most` distinct positions among the moves that `walk` visits in each game, and
    /// whether there are more.
    pub(crate) fn gather(
        &self,
        most: usize,
        mut walk: impl FnMut(usize, &mut crate::rules::Visit<'_>) -> Flow,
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
                    new.sort_unstable();
                    difference(&old, &new)
                } else {
                    (vec![at.start as i128], new)
                };
                if !seen.insert(change) {
                    repeats += 1;
                    return match repeats {
                        MAX_REPEATS => {
                            Err(Error::limit("too many moves lead to one position").into())
                        }
                        _ => Ok(()),
                    };
                }
                if moves.len() == most {
                    return Err(Stop::Enough);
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

/// A game's notation and the words after it. A shell cuts `sub:1, 3, 4` and `S(1, 3)` at their
/// spaces, so the notation runs on after a comma and inside brackets.
fn split_name<'a>(words: &'a [&'a str]) -> Option<(String, &'a [&'a str])> {
    let mut depth = 0;
    let last = words.iter().position(|word| {
        depth += word.matches(['(', '{']).count() as i64 - word.matches([')', '}']).count() as i64;
        depth <= 0 && !word.ends_with([',', ':'])
    });
    let (name, rest) = words.split_at_checked(last.map_or(words.len().max(1), |last| last + 1))?;
    Some((name.join(" "), rest))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, Part { game, heaps }) in self.parts.iter().enumerate() {
            let plus = if at > 0 { " + " } else { "" };
            write!(f, "{plus}{} {}", shortened(&game.to_string(), 48), tuple(heaps))?;
        }
        Ok(())
    }
}
