//! What a game is: its moves, one [`Structure`] and one [`Presentation`].

mod edit;
mod manner;
mod methods;
mod presentation;
mod ruleset;
mod shape;
mod strategy;
mod symmetry;

use std::fmt;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

pub use edit::*;
pub use manner::*;
pub use methods::*;
pub use presentation::*;
pub use ruleset::Ruleset;
pub use shape::*;
pub use strategy::*;
pub use symmetry::Symmetry;

use crate::line::{At, MoveTable, Row, RowValues, title};
use crate::sequence::Play;
use crate::text::shortened;
use crate::{Error, HeapGame, Result};

/// A game as the engines see it. A program's own game comes in as a [`Ruleset`].
pub trait Definition: Presentation + Send + Sync {
    /// The game's name in tables, titles and messages.
    fn name(&self) -> String;

    fn shape(&self) -> Shape;

    /// Gives each option of one part of a position to `moves`.
    fn moves(&self, part: &[i128], moves: &mut Moves<'_>) -> Result<()>;

    fn structure(&self) -> Structure<'_> {
        Structure::Solved
    }

    /// A shortcut for the question, or `None` to leave it to the search.
    fn strategy(&self, _: Question<'_>, _: Allowance<'_>) -> Result<Option<Shortcut>> {
        Ok(None)
    }

    /// The values along a row, if they need less than a table that holds the whole row.
    fn row_values(&self, _row: &Row, _play: Play) -> Option<RowValues> {
        None
    }

    fn manner(&self) -> Manner {
        Manner::Plain
    }

    /// The same moves as a typed rule, for proofs. The [`Shape`] says which lists are positions.
    fn rule_text(&self) -> Option<String> {
        None
    }

    /// The orders of a part of so many numbers that are known to play alike.
    fn symmetry(&self, _numbers: usize) -> Symmetry {
        Symmetry::None
    }

    /// The number of a position that a bound is held against.
    fn largest(&self, position: &[i128]) -> u128 {
        position.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0)
    }

    /// Whether `to` is an option of `from`, if that is known without a walk over the options.
    /// Both have the game's shape, and are sorted if order does not matter.
    fn allows(&self, _from: &[i128], _to: &[i128]) -> Option<bool> {
        None
    }

    /// Whether a coordinate can be left out of any position without changing the game.
    fn is_idle(&self, _coordinate: i128) -> bool {
        false
    }

    /// Puts a part, or a sum of parts of one length, in the form
    /// that the search remembers, which plays the same in any sum.
    fn reduce(&self, position: &mut Vec<i128>) {
        position.retain(|&coordinate| !self.is_idle(coordinate));
        self.shape().sort(position);
    }
}

/// What is known of a game besides its moves. It picks a faster method or a theorem, and never
/// changes a value.
#[derive(Clone, Copy)]
pub enum Structure<'a> {
    /// Nothing: the moves are a program's.
    Unknown,
    /// The same, and the program's [strategy](Definition::strategy) keeps its memo from job to job.
    Remembered,
    /// A subtraction set or a code.
    Heaps(&'a HeapGame),
    /// Nim under other names.
    Nim(Disguise),
    /// A game of the catalogue with a [strategy](Definition::strategy) of its own.
    Solved,
    /// A typed rule, or a game that has the same moves as one.
    Rule(&'a dyn Analysed),
    /// A game whose moves remove vertices from a graph.
    Graphs(&'a dyn GraphTheory),
    /// Another game, whose positions on a line stand for the heaps 0, 1, 2, ….
    Line(&'a Line),
}

/// A game, cheap to clone. It displays as its name, and has the methods of its [`Definition`].
#[derive(Clone)]
pub struct Game {
    definition: Arc<dyn Definition>,
    shape: Shape,
    manner: Manner,
    pub(crate) line: Option<Arc<Line>>,
}

/// One game on one line.
pub struct Line {
    pub game: Game,
    pub at: At,
    /// A place for n, and the values of the family's variables.
    pub(crate) variables: Vec<i64>,
    pub(crate) row: Option<Row>,
    pub(crate) table: OnceLock<Option<MoveTable>>,
}

impl Game {
    pub fn of(definition: impl Definition + 'static) -> Self {
        let (shape, manner) = (definition.shape(), definition.manner());
        Self { shape, manner, definition: Arc::new(definition), line: None }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn manner(&self) -> Manner {
        self.manner
    }

    pub fn is_loopy(&self) -> bool {
        self.manner == Manner::Loopy
    }

    pub fn structure(&self) -> Structure<'_> {
        self.line().map_or_else(|| self.definition.structure(), Structure::Line)
    }

    pub fn line(&self) -> Option<&Line> {
        self.line.as_deref()
    }

    /// The game whose positions its heaps stand for: that of its line, or else itself.
    pub fn played(&self) -> &Self {
        self.line().map_or(self, |line| &line.game)
    }

    /// Whether the name is notation that fixes the moves, so that a checkpoint can go by it.
    pub fn is_notation(&self) -> bool {
        !matches!(self.definition.structure(), Structure::Unknown | Structure::Remembered)
    }

    /// The subtraction set or the code that has the same moves.
    pub fn heap_game(&self) -> Option<&HeapGame> {
        match self.structure() {
            Structure::Heaps(game) => Some(game),
            Structure::Rule(rule) => rule.heap_game(),
            _ => None,
        }
    }

    /// How the game is Nim, if that is what it was given as.
    pub fn disguise(&self) -> Option<Disguise> {
        match self.structure() {
            Structure::Heaps(game) => (*game == HeapGame::NIM).then_some(Disguise::NIM),
            Structure::Nim(disguise) => Some(disguise),
            _ => None,
        }
    }

    /// What its text shows, if it is a rule.
    pub fn rule(&self) -> Option<&dyn Analysed> {
        if let Structure::Rule(rule) = self.structure() { Some(rule) } else { None }
    }

    /// Whether its own positions are graphs.
    pub fn is_on_graphs(&self) -> bool {
        matches!(self.definition.structure(), Structure::Graphs(_))
    }

    /// The moves of its single heaps or along its line, if a finite table holds them for every n.
    pub fn move_table(&self) -> Option<&MoveTable> {
        self.line().map_or_else(|| self.rule()?.heap_table(), Line::move_table)
    }

    /// Whether it is played on heaps that add, so that it has a sequence of values.
    pub fn is_on_heaps(&self) -> bool {
        self.shape.part == Some(1) && self.shape.least == 0
    }

    /// Whether its positions are disjunctive sums of heaps in misère play too, which coins are not.
    pub fn has_misere_sums(&self) -> bool {
        self.is_on_heaps() && !self.shape.cancels && self.manner == Manner::Plain
    }

    /// Refuses `what`, such as "remoteness", of a game that is not played in the plain manner.
    pub fn require_plain(&self, what: &str) -> Result<()> {
        let reason = match self.manner {
            Manner::Plain => return Ok(()),
            Manner::Blocking(_) => "its values count blocked options, so they do not add",
            Manner::Loopy => "its play may go round for ever",
        };
        Err(Error::input(format!("{} has no {what}: {reason}", self.short_name())))
    }

    /// Refuses misère play, and a position of several `parts`, of a game with blocking.
    pub fn refuse_blocking(&self, play: Play, parts: usize) -> Result<()> {
        match (self.manner, play, parts) {
            (Manner::Blocking(_), Play::Misere, _) => self.require_plain("misère play"),
            (Manner::Blocking(_), _, 2..) => self.require_plain("sums, of heaps or of games"),
            _ => Ok(()),
        }
    }

    /// Refuses `what`, such as "genus", of a game on heaps that has no such sums.
    pub fn require_misere_sums(&self, what: &str) -> Result<()> {
        self.require_plain(what)?;
        if !self.shape.cancels {
            return Ok(());
        }
        Err(Error::input(format!(
            "{} has no {what}: two heads in one place cancel, so in misère play a row of coins is \
             no sum of its heads; solve and table give its misère outcomes",
            self.short_name()
        )))
    }

    /// The name, cut to fit in a message, and its line if it has one.
    pub fn title(&self) -> String {
        title(&self.name(), 60, self.line().map(Line::text).as_deref())
    }

    /// The name in words if it has one, or else the name, cut to stand before a position.
    pub fn short_name(&self) -> String {
        shortened(&self.given_name().map_or_else(|| self.name(), str::to_owned), 48)
    }

    /// As [`Analysed::foresee`], for the largest part of a whole position.
    pub fn foresee_search(&self, position: &[i128], budget: u64) -> Result<()> {
        let largest = self.shape.parts(position).map(|at| &position[at]).max();
        let asked = self.rule().zip(largest).filter(|_| budget > SMALL_BUDGET);
        asked.map_or(Ok(()), |(rule, part)| rule.foresee(part, budget))
    }

    /// Fails if the rules show that no budget would let a search get past `position`, unless a
    /// theorem may reach it without its moves.
    pub fn foresee_moves(&self, position: &[i128]) -> Result<()> {
        match self.foresee_search(position, u64::MAX) {
            Err(_) if self.heap_game().is_some() || self.move_table().is_some() => Ok(()),
            foreseen => foreseen,
        }
    }

    /// Visits every option of a whole position, part by part.
    #[inline]
    pub fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Result<()> {
        self.metered_options(position, visit).map(drop)
    }

    /// As [`Game::options`], and gives the number of steps that found no move.
    #[inline]
    pub fn metered_options(&self, position: &[i128], visit: &mut Visit<'_>) -> Result<u64> {
        let (shape, mut wasted) = (&self.shape, 0);
        let mut walk = |at: Range<usize>| {
            let (part, mut moves) = (&position[at.clone()], Moves { shape, at, visit, wasted });
            self.definition.moves(part, &mut moves).map(|()| wasted = moves.wasted)
        };
        match shape.part {
            Some(width) if width == position.len() => walk(0..width),
            _ if shape.cancels => shape.heads(position).try_for_each(walk),
            Some(1) => distinct(position).try_for_each(|(at, _)| walk(at..at + 1)),
            _ => shape.parts(position).try_for_each(walk),
        }?;
        Ok(wasted)
    }

    /// Visits the options that `strategy` gives the value `target`.
    pub fn moves_to(
        &self,
        strategy: &dyn Strategy,
        position: &[i128],
        target: u128,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        if strategy.moves_to(position, target, visit)? {
            return Ok(());
        }
        self.options(position, &mut |at, with| {
            let is_hit = strategy.has_value(&edited(position, at.clone(), with), target)?;
            if is_hit { visit(at, with) } else { Ok(()) }
        })
    }

    /// Puts any position in the form that the search remembers, which plays the same in any sum.
    #[inline]
    pub fn reduce(&self, position: &mut Vec<i128>) {
        if !self.shape.has_gaps {
            return self.definition.reduce(position);
        }
        let mut parts: Vec<Vec<i128>> = position.split(|&n| n == GAP).map(Vec::from).collect();
        parts.iter_mut().for_each(|part| self.definition.reduce(part));
        parts.retain(|part| !part.is_empty());
        parts.sort_unstable();
        *position = parts.join(&GAP);
    }
}

impl std::ops::Deref for Game {
    type Target = dyn Definition;

    fn deref(&self) -> &Self::Target {
        &*self.definition
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

// A request that holds a game can cross `catch_unwind`, as one that holds only its name can.
impl UnwindSafe for Game {}
impl RefUnwindSafe for Game {}
