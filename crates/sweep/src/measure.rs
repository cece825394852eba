//! What a sweep computes for each game.

use grundy_core::family::Members;
use grundy_core::{Control, Result};

/// A function from games to rows of integers.
pub trait Measure: Sync {
    /// The columns' names. A measure that may fail to prove its result gives one row a game, with
    /// a column `status` of [`status_cell`](crate::status_cell)s.
    fn columns(&self) -> Vec<&str>;

    /// The column in which records are largest, unless the user names another.
    fn main_column(&self) -> &str;

    /// Why `column` is null in every row, if it is.
    fn why_empty(&self, _column: &str) -> Option<String> {
        None
    }

    /// The command, and the flags on which the rows depend. They are part of a checkpoint's key.
    fn command(&self) -> (&str, String);

    /// The rows of `members`. If they prove slow or large, it first cuts `members` short, to one or
    /// more: see [`PATIENCE`](crate::PATIENCE).
    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured>;
}

/// The rows of some games, in their order.
pub struct Measured {
    /// A null is [`NULL`](crate::NULL).
    pub columns: Vec<Vec<i64>>,
    /// How many rows each game has, if not one.
    pub counts: Option<Vec<usize>>,
}

/// Rows whose games are known by their slots, with the family's own columns.
pub(crate) struct Unnamed {
    pub slots: Vec<u64>,
    pub columns: Vec<Vec<i64>>,
}

impl Measured {
    /// The whole rows, for which it takes the columns out of `members`.
    pub(crate) fn beside(self, members: &mut Members) -> Unnamed {
        let (mut slots, mut columns) =
            (members.slots.clone(), std::mem::take(&mut members.columns));
        if let Some(counts) = &self.counts {
            slots = repeated(&slots, counts);
            columns.iter_mut().for_each(|cells| *cells = repeated(cells, counts));
        }
        columns.extend(self.columns);
        Unnamed { slots, columns }
    }
}

fn repeated<T: Copy>(cells: &[T], counts: &[usize]) -> Vec<T> {
    let mut all = Vec::with_capacity(counts.iter().sum());
    cells.iter().zip(counts).for_each(|(&cell, &count)| all.resize(all.len() + count, cell));
    all
}

impl Unnamed {
    pub fn only(&self, rows: &[usize]) -> Self {
        let column = |cells: &Vec<i64>| rows.iter().map(|&row| cells[row]).collect();
        let slots = rows.iter().map(|&row| self.slots[row]).collect();
        Self { slots, columns: self.columns.iter().map(column).collect() }
    }
}
