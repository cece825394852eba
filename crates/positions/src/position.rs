//! A position of one game or of a sum, and its moves.

use std::fmt;
use std::ops::Range;

use grundy_core::game::{
    Game, MAX_COORDINATES, Picture, Shape, Visit, difference, edited, enough, stopped,
};
use grundy_core::text::{counted, shortened};
use grundy_core::words::{SHOWN, numbers_in_full, tuple};
use grundy_core::{Error, Result};

/// One game of a sum, with its coordinates.
#[derive(Clone, Debug)]
pub struct Part {
    pub game: Game,
    pub heaps: Vec<i128>,
}

/// A sum of one or more games: a move is made in just one of them.
#[derive(Clone, Debug)]
pub struct SumPosition {
    pub parts: Vec<Part>,
}

/// In the game `part`, the coordinates `at` give way to the numbers `with`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub part: usize,
    pub at: Range<usize>,
    pub with: Vec<i128>,
}

pub(crate) fn stacks_coins(game: &Game) -> bool {
    game.picture() == Picture::Strip { stacks: true }
}

/// A position in a table, with no number left out.
pub(crate) fn in_full(game: &Game, position: &[i128]) -> String {
    game.label(position, true).unwrap_or_else(|| numbers_in_full(position))
}

impl Part {
    pub fn new(game: Game, heaps: Vec<i128>) -> Result<Self> {
        game.shape().check(&heaps).map_err(|error| {
            let correction = game.correction(&heaps).unwrap_or_default();
            error.within(shortened(&game.name(), 40)).adding(correction)
        })?;
        Ok(Self { game, heaps })
    }

    fn written(&self, tuple: fn(&[i128]) -> String) -> String {
        let shape = Shape { part: None, ..self.game.shape() };
        let lists = shape.parts(&self.heaps).map(|at| tuple(&self.heaps[at]));
        self.game.label(&self.heaps, true).unwrap_or_else(|| lists.collect::<Vec<_>>().join(" + "))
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

impl SumPosition {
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
        Vec::from_iter(self.parts.iter().map(|part| part.written(tuple))).join(" + ")
    }

    /// The same with no number left out.
    pub fn in_full(&self) -> String {
        Vec::from_iter(self.parts.iter().map(|part| part.written(numbers_in_full))).join(" + ")
    }

    /// Whether [`SumPosition::brief`] shows every number.
    pub fn is_short(&self) -> bool {
        let numbered = self.parts.iter().filter(|part| !part.game.is_on_graphs());
        numbered.map(|part| part.heaps.len()).sum::<usize>() <= SHOWN
    }

    /// As [`SumPosition::options`], with none in place of the first if they are too many to walk.
    pub fn few_options(&self, most: usize) -> Result<(Vec<Move>, bool)> {
        match self.options(most) {
            Err(error) if error.kind() == grundy_core::ErrorKind::Limit => Ok((Vec::new(), true)),
            found => found,
        }
    }

    pub fn after(&self, step: &Move) -> Self {
        let mut after = self.clone();
        let Part { game, heaps } = &mut after.parts[step.part];
        *heaps = edited(heaps, step.at.clone(), &step.with);
        game.shape().cancel(heaps);
        after
    }

    /// The numbers after a move of the game in which it is made.
    pub fn left(&self, step: &Move) -> Vec<i128> {
        self.after(step).parts.swap_remove(step.part).heaps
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

impl fmt::Display for SumPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, part) in self.parts.iter().enumerate() {
            let plus = if at > 0 { " + " } else { "" };
            write!(f, "{plus}{} {}", part.game.short_name(), part.written(tuple))?;
        }
        Ok(())
    }
}
