//! The ways to values that a game's [`Structure`](super::Structure) can offer.

use std::any::Any;

use super::{Allowance, HeapKernel, Question, Shortcut};
use crate::line::{MoveTable, Row};
use crate::sequence::Play;
use crate::{Control, HeapGame, Result};

/// Stands for any position past the bound.
pub const BEYOND: u32 = u32::MAX;

/// Gives all the moves among numbered positions, as lists of where they start and where they end.
/// A box is numbered in lexicographic order. It gives `None` if it cannot go on.
pub type MoveSource<'a> = dyn Fn(&mut MoveSink<'_>) -> Option<()> + 'a;
pub type MoveSink<'a> = dyn FnMut(&[u32], &[u32]) -> Option<()> + 'a;

/// A game on graphs. The crate that knows graphs gets its own type back through [`Any`].
pub trait GraphTheory: Any {
    /// How many graphs of a line are read for a period, unless the user says otherwise.
    fn usual_limit(&self, play: Play) -> u64;
}

/// What the text of a typed rule shows.
pub trait Analysed {
    /// The same moves as a subtraction set or a code, for the kernels and theorems of those.
    fn heap_game(&self) -> Option<&HeapGame>;

    /// The moves along a row, if a finite table holds them for every n. A period is proved from
    /// it, so in doubt there is none.
    fn row_table(&self, row: &Row) -> Option<MoveTable>;

    /// That table for the heaps of a rule on one coordinate. It is asked for often.
    fn heap_table(&self) -> Option<&MoveTable>;

    /// A kernel for those heaps.
    fn heap_kernel(&self, play: Play) -> Option<Box<dyn HeapKernel + '_>>;

    /// A table of values or outcomes that answers the question.
    fn table(&self, question: Question<'_>, allowance: Allowance<'_>) -> Result<Option<Shortcut>>;

    /// A way to a few heaps up to `largest` that needs no table of the smaller ones.
    fn far_heaps(&self, largest: i128, play: Play, allowance: Allowance<'_>) -> Option<Shortcut>;

    /// The moves of all positions of so many `numbers` that are below `side`, unless one of them
    /// must be left to the plain evaluator.
    fn box_moves(
        &self,
        numbers: usize,
        side: usize,
        control: &Control,
    ) -> Option<Box<MoveSource<'static>>>;

    /// Roughly what the moves of all heaps below this one cost, in options of a subtraction game.
    fn cost(&self, heaps: u64) -> Option<f64>;

    /// Fails if a search of all that `part` leads to must pass `budget`.
    fn foresee(&self, part: &[i128], budget: u64) -> Result<()>;
}
