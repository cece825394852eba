//! Positions and sums as people type them, with numbers or with a family's variables.

use grundy_core::expr::{Expr, integer};
use grundy_core::family::Function;
use grundy_core::game::{Game, MAX_COORDINATES, Picture};
use grundy_core::notation::is_rule_file;
use grundy_core::text::counted;
use grundy_core::{Error, Result};
use grundy_rules::is_rule;

use crate::catalogue::{self, Resolver};
use crate::numbers::numbers;
use crate::on_graphs::{self, is_graph};
use crate::position::{Part, SumPosition, stacks_coins};

impl SumPosition {
    /// Reads `GAME POSITION… [+ GAME POSITION…]`, as a shell splits it, or as one word unless
    /// that is a game, as `sub:1 3 4` is. With `counts`, Nimble's numbers are coins per square.
    pub fn parse(resolver: Resolver, words: &[&str], counts: bool) -> Result<Self> {
        let mut parts = Vec::new();
        for (name, rest) in terms(words, |line| resolver.game(line).is_ok())? {
            let game = resolver.game(&name).map_err(|error| match integer(&name) {
                Ok(_) => Error::input(format!(
                    "a game must come before '{name}', as in nim 3 5 + sub:1..4 20"
                )),
                Err(_) => error,
            })?;
            let text = rest.join(" ");
            let bar = rectangle(&text).filter(|_| game.picture() == Picture::Bar);
            let heaps = bar.unwrap_or_else(|| numbers(&text));
            let is_no_list = heaps.is_err() && !rest.iter().any(|word| is_game(word));
            if is_graph(&game, &text, &[], is_no_list) {
                parts.push(Part::on_typed_graph(resolver, &game, &text)?);
                continue;
            }
            let heaps = heaps.map_err(|error| match rest.iter().find(|word| is_game(word)) {
                Some(other) => Error::input(format!(
                    "'{other:.40}' is a second game; put a + with spaces between the games of \
                         a sum, and quotes around a set in braces"
                )),
                None => error,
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
}

/// A position whose games and numbers depend on a family's variables.
#[derive(Default)]
pub struct PositionTemplate {
    pub games: Vec<Function>,
    numbers: Vec<Vec<Expr>>,
    /// The same in words that need no file.
    pub words: Vec<String>,
}

impl PositionTemplate {
    pub fn parse(resolver: Resolver, words: &[String], variables: &[&str]) -> Result<Self> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut template = Self::default();
        for (name, rest) in terms(&words, |line| resolver.template(line, variables).is_ok())? {
            let (mut game, text) = resolver.template(&name, variables)?;
            let (mut read, graph) = (expressions(&rest, variables), rest.join(" "));
            let is_code_on_graph = |game| is_graph(&game, &graph, variables, read.is_err());
            if catalogue::is_graph_game(&name) || resolver.game(&text).is_ok_and(is_code_on_graph) {
                let (tied, graph) = on_graphs::template(resolver, game, &graph, variables)?;
                (game, read) = (tied, Ok((Expr::list("0", &[])?, graph)));
            }
            let (numbers, position) = read?;
            template.words.extend((!template.games.is_empty()).then(|| "+".to_owned()));
            template.words.extend([text, position]);
            template.games.push(game);
            template.numbers.push(numbers);
        }
        Ok(template)
    }

    /// A position of the members of some family, whose name is the first of `words`.
    pub fn of_members(words: &[String], variables: &[&str]) -> Result<Self> {
        let position: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        let numbers = vec![expressions(&position, variables)?.0];
        Ok(Self { games: Vec::new(), numbers, words: words.to_vec() })
    }

    /// The position with these values. Its first game need not be made again if it is given.
    pub fn position(&self, mut first: Option<Game>, values: &[i64]) -> Result<SumPosition> {
        let part = |(at, numbers): (usize, &Vec<Expr>)| {
            let game = first.take().map_or_else(|| self.games[at](values), Ok)?;
            let heaps = numbers.iter().map(|number| number.eval(values));
            Part::new(game, heaps.collect::<Result<_>>()?)
        };
        Ok(SumPosition { parts: self.numbers.iter().enumerate().map(part).collect::<Result<_>>()? })
    }
}

/// A position's expressions, and their text. Words part them as commas do, and so do the spaces in
/// a word that is otherwise no expression.
fn expressions(words: &[&str], variables: &[&str]) -> Result<(Vec<Expr>, String)> {
    let read = |words: &mut dyn Iterator<Item = &str>| {
        let words = words.map(|word| word.trim_matches([',', ' '])).filter(|word| !word.is_empty());
        let text = words.collect::<Vec<_>>().join(", ");
        Ok((Expr::list(&text, variables)?, text))
    };
    if words.is_empty() {
        return Err(Error::input(
            "no position follows the game; give its numbers, as in nim a b 7",
        ));
    }
    read(&mut words.iter().copied()).or_else(|error: Error| {
        read(&mut words.iter().flat_map(|word| word.split_whitespace())).map_err(|_| error)
    })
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

/// Each game of a sum as it is typed, with the words of its position. One word is a whole line,
/// unless it `is_game`.
fn terms<'a>(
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
