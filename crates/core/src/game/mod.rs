//! What a game is: its moves, and any hints that pick a faster way to its values.

mod edit;
mod shape;
mod strategy;

use std::fmt;
use std::ops::{Deref, Range};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub use edit::*;
pub use shape::*;
pub use strategy::*;

use crate::line::{Line, MoveTable, Row, RowValues, title};
use crate::sequence::Play;
use crate::text::shortened;
use crate::words::{changes, tuple};
use crate::{Control, Error, HeapGame, Result};

/// The rules of an impartial game, whose positions are lists of whole numbers.
///
/// A name and the moves are all that it needs for values, conjectured periods, tables, sums, play
/// and figures.
pub trait Ruleset: Send + Sync {
    /// The game's name in tables, titles and messages.
    fn name(&self) -> String;

    /// Gives each option of `position` to `moves`. Play must always end; a cycle is an error.
    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()>;

    /// The numbers in a position. With one, the game is played on any number of heaps, and
    /// [`Ruleset::moves`] is asked for one heap at a time.
    fn coordinates(&self) -> usize {
        1
    }

    /// The rules in a sentence.
    fn summary(&self) -> String {
        format!("The game is {}.", self.name())
    }

    // The rest are hints, and are internal. No result depends on one.

    /// If it has parts, [`Ruleset::moves`] is asked for one part at a time.
    #[doc(hidden)]
    fn shape(&self) -> Shape {
        Shape::of_parts(self.coordinates())
    }

    /// Whether the name is notation that fixes the moves, so that a checkpoint can go by it.
    #[doc(hidden)]
    fn is_notation(&self) -> bool {
        false
    }

    /// A name in words, such as "Mock Turtles", for titles.
    #[doc(hidden)]
    fn given_name(&self) -> Option<&str> {
        None
    }

    /// The same moves as a subtraction set or a code, for the kernels and theorems of those.
    #[doc(hidden)]
    fn take_and_break(&self) -> Option<&HeapGame> {
        None
    }

    /// The line whose positions stand for the heaps 0, 1, 2, …, if the game is looked at along
    /// one. Such a game has a [strategy](Ruleset::strategy) for every question.
    #[doc(hidden)]
    fn line(&self) -> Option<&Line> {
        None
    }

    /// The moves of its single heaps or along its line, if a finite table holds them for every n.
    /// A period is proved from it, so in doubt there is none. It is asked for often.
    #[doc(hidden)]
    fn move_table(&self) -> Option<&MoveTable> {
        None
    }

    /// Makes such a table for a row of positions.
    #[doc(hidden)]
    fn row_table(&self, _row: &Row) -> Option<MoveTable> {
        None
    }

    /// The values along a row, if they need less than a table that holds the whole row.
    #[doc(hidden)]
    fn row_values(&self, _row: &Row, _play: Play) -> Option<RowValues> {
        None
    }

    /// Roughly what the moves of all heaps below this one cost, in options of a subtraction game.
    #[doc(hidden)]
    fn cost(&self, _heaps: u64) -> Option<f64> {
        None
    }

    /// Fails if the rules show that a search of all that `part` leads to must pass `budget`.
    #[doc(hidden)]
    fn foresee(&self, _part: &[i128], _budget: u64) -> Result<()> {
        Ok(())
    }

    /// A kernel of its own, for a game on heaps.
    #[doc(hidden)]
    fn heap_kernel(&self, _: crate::sequence::Play) -> Option<Box<dyn HeapKernel + '_>> {
        None
    }

    /// What its rule calls the coordinates, if it is a typed rule.
    #[doc(hidden)]
    fn coordinate_names(&self) -> &[String] {
        &[]
    }

    /// How the game is Nim, if it is.
    #[doc(hidden)]
    fn disguise(&self) -> Option<Disguise> {
        None
    }

    /// A shortcut for the question, or `None` to leave it to general code.
    #[doc(hidden)]
    fn strategy(
        &self,
        question: Question<'_>,
        allowance: Allowance<'_>,
    ) -> Result<Option<Shortcut>> {
        Ok(self.memo(question.play, allowance.control))
    }

    /// The Grundy value of any position, from a search that the game keeps between jobs.
    #[doc(hidden)]
    fn memo(&self, _: crate::sequence::Play, _: &Control) -> Option<Shortcut> {
        None
    }

    /// Whether `to` is an option of `from`, if that is known without a walk over the options.
    /// Both have the game's shape, and are sorted if order does not matter.
    #[doc(hidden)]
    fn allows(&self, _from: &[i128], _to: &[i128]) -> Option<bool> {
        None
    }

    /// Whether a coordinate can be left out of any position without changing the game.
    #[doc(hidden)]
    fn is_idle(&self, _coordinate: i128) -> bool {
        false
    }

    /// Puts a position in the form that the search remembers, which plays the same in any sum.
    #[doc(hidden)]
    fn reduce(&self, position: &mut Vec<i128>) {
        position.retain(|&coordinate| !self.is_idle(coordinate));
        self.shape().sort(position);
    }

    /// A position in a message.
    #[doc(hidden)]
    fn describe(&self, position: &[i128]) -> String {
        if let [heap] = position { heap.to_string() } else { tuple(position) }
    }

    /// A position in an answer or, without `brackets`, in a figure, if its numbers are only codes
    /// or belong to several parts.
    #[doc(hidden)]
    fn label(&self, _position: &[i128], _brackets: bool) -> Option<String> {
        None
    }

    /// What to add to the refusal of these numbers as a position.
    #[doc(hidden)]
    fn correction(&self, _numbers: &[i128]) -> Option<String> {
        None
    }

    /// A move in a few words.
    #[doc(hidden)]
    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        changes(&from[at], with)
    }

    /// The position that a player means by a move in words with these numbers, legal or not:
    /// "take 2", or "take 2 from 7".
    #[doc(hidden)]
    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let mut heaps = distinct(from).filter(|&(_, heap)| heap != 0);
        let (at, heap) = match numbers {
            [_] => heaps.next().filter(|_| heaps.next().is_none())?,
            [_, source] => heaps.find(|(_, heap)| heap == source)?,
            _ => return None,
        };
        Some(edited(from, at..at + 1, &[heap - numbers[0]]))
    }

    /// A few words on a P-position that is easy to play, such as "pairs up".
    #[doc(hidden)]
    fn remark(&self, _position: &[i128], _play: Play) -> Option<&'static str> {
        None
    }

    /// A picture of the position in lines of text, if it is small enough.
    #[doc(hidden)]
    fn board(&self, _position: &[i128]) -> Option<String> {
        None
    }

    /// How a figure shows a position.
    #[doc(hidden)]
    fn picture(&self) -> Picture {
        Picture::Heaps
    }
}

/// What a position looks like on the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    Heaps,
    /// Rows of strokes for this many of the first coordinates.
    Lines(usize),
    /// Signed piles, as dots in base −2.
    Dots,
    /// Coins on a strip, which may share a square or not.
    Strip {
        stacks: bool,
    },
    Steps,
    Bar,
}

/// A game, cheap to clone. It displays as its name.
#[derive(Clone)]
pub struct Game {
    rules: Arc<dyn Ruleset>,
    shape: Shape,
}

impl Game {
    pub fn new(rules: impl Ruleset + 'static) -> Self {
        Self { shape: rules.shape(), rules: Arc::new(rules) }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether it is played on heaps that add, so that it has a sequence of values.
    pub fn is_on_heaps(&self) -> bool {
        self.shape.part == Some(1) && self.shape.least == 0
    }

    /// Whether its positions are disjunctive sums of heaps in misère play too, which coins are not.
    pub fn has_misere_sums(&self) -> bool {
        self.is_on_heaps() && !self.shape.cancels
    }

    /// Refuses `what`, such as "genus", of a game that has no such sums because it is on coins.
    pub fn refuse_coins(&self, what: &str) -> Result<()> {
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

    /// As [`Ruleset::foresee`], for the largest part of a whole position. A small budget is simply
    /// spent.
    pub fn foresee_search(&self, position: &[i128], budget: u64) -> Result<()> {
        const SMALL_BUDGET: u64 = 10_000;
        let parts = self.shape.part.and_then(|part| position.chunks_exact(part).max());
        parts.filter(|_| budget > SMALL_BUDGET).map_or(Ok(()), |part| self.foresee(part, budget))
    }

    /// Fails if the rules show that no budget would let a search get past `position`, unless a
    /// theorem may reach it without its moves.
    pub fn foresee_moves(&self, position: &[i128]) -> Result<()> {
        match self.foresee_search(position, u64::MAX) {
            Err(_) if self.take_and_break().is_some() || self.move_table().is_some() => Ok(()),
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
            self.rules.moves(part, &mut moves).map(|()| wasted = moves.wasted)
        };
        match shape.part {
            Some(part) if part == position.len() => walk(0..part),
            _ if shape.cancels => shape.heads(position).try_for_each(walk),
            Some(1) => distinct(position).try_for_each(|(at, _)| walk(at..at + 1)),
            Some(part) => (0..position.len()).step_by(part).try_for_each(|at| walk(at..at + part)),
            None => walk(0..position.len()),
        }?;
        Ok(wasted)
    }
}

impl Deref for Game {
    type Target = dyn Ruleset;

    fn deref(&self) -> &Self::Target {
        &*self.rules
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
