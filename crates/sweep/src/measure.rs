//! What a sweep computes for each game.

use std::ops::Range;

use grundy_core::family::{GameFamily, Members};
use grundy_core::table::{Batch, Batches, Data, Texts};
use grundy_core::{Control, Result};

use crate::NULL;
use crate::bars::Bars;

/// A function from games to rows.
pub trait Measure: Sync {
    /// The columns' names. A measure that may fail to prove its result gives one row a game, with
    /// a column `status` of [`status_cell`](crate::status_cell)s.
    fn columns(&self) -> Vec<&str>;

    /// Whether `column` holds text. Its cells are then places in [`Measured::texts`].
    fn is_text(&self, _column: &str) -> bool {
        false
    }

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

    /// The least cell of `column`, if each of its cells is less than the heaps of the game's proof.
    fn least_if_short(&self, _column: &str) -> Option<i64> {
        None
    }

    /// The rows of a first part of `slots` without most of its dull games, if that is cheaper.
    fn sift(
        &self,
        _: &GameFamily,
        _slots: Range<u64>,
        _: &Bars,
        _: &Control,
    ) -> Result<Option<Sifted>> {
        Ok(None)
    }
}

/// Some of the games in a run of slots, with their rows.
pub struct Sifted {
    pub members: Members,
    pub measured: Measured,
    /// How many others there are. They are proved, and would have a row each.
    pub dull: usize,
}

/// The rows of some games, in their order.
pub struct Measured {
    /// A null is [`NULL`](crate::NULL).
    pub columns: Vec<Vec<i64>>,
    /// How many rows each game has, if not one.
    pub counts: Option<Vec<usize>>,
    pub texts: Texts,
    pub(crate) rest: Option<Rest>,
}

/// The further rows of a run's last game, which has too many to hold. They are made as they are
/// delivered.
pub(crate) struct Rest {
    pub slot: u64,
    pub batches: Batches<'static>,
}

/// Rows whose games are known by their slots, with the family's own columns.
pub(crate) struct Unnamed {
    pub slots: Vec<u64>,
    pub columns: Vec<Vec<i64>>,
    pub texts: Texts,
}

impl Measured {
    /// Rows with no text.
    pub fn new(columns: Vec<Vec<i64>>, counts: Option<Vec<usize>>) -> Self {
        Self { columns, counts, texts: Texts::default(), rest: None }
    }

    pub(crate) fn empty(columns: usize) -> Self {
        Self::new(vec![Vec::new(); columns], None)
    }

    pub(crate) fn len(&self) -> usize {
        self.columns[0].len()
    }

    /// Adds rows that have its columns.
    pub(crate) fn append(&mut self, batch: Batch) {
        for (cells, column) in self.columns.iter_mut().zip(batch.columns) {
            let before = cells.len();
            match column.data {
                Data::Int(more) if before == 0 => *cells = more,
                Data::Int(more) => cells.extend(more),
                Data::Text(Texts { bytes, ends }) => {
                    let (first, offset) = (self.texts.ends.len(), self.texts.bytes.len());
                    cells.extend((first..first + ends.len()).map(|place| place as i64));
                    self.texts.bytes += &bytes;
                    self.texts.ends.extend(ends.iter().map(|end| offset + end));
                }
                Data::Float(_) => unreachable!("no job writes floats"),
            }
            let rows = cells[before..].iter_mut().zip(column.valid.unwrap_or_default());
            rows.filter(|(_, is_valid)| !is_valid).for_each(|(cell, _)| *cell = NULL);
        }
    }

    /// The whole rows, for which it takes the columns out of `members`.
    pub(crate) fn beside(self, members: &mut Members) -> Unnamed {
        let (mut slots, mut columns) =
            (members.slots.clone(), std::mem::take(&mut members.columns));
        if let Some(counts) = &self.counts {
            slots = repeated(&slots, counts);
            columns.iter_mut().for_each(|cells| *cells = repeated(cells, counts));
        }
        columns.extend(self.columns);
        Unnamed { slots, columns, texts: self.texts }
    }
}

fn repeated<T: Copy>(cells: &[T], counts: &[usize]) -> Vec<T> {
    let mut all = Vec::with_capacity(counts.iter().sum());
    cells.iter().zip(counts).for_each(|(&cell, &count)| all.resize(all.len() + count, cell));
    all
}

impl Unnamed {
    /// Rows with no text.
    pub fn new(slots: Vec<u64>, columns: Vec<Vec<i64>>) -> Self {
        Self { slots, columns, texts: Texts::default() }
    }

    pub fn only(&self, rows: &[usize]) -> Self {
        let column = |cells: &Vec<i64>| rows.iter().map(|&row| cells[row]).collect();
        let slots = rows.iter().map(|&row| self.slots[row]).collect();
        Self {
            slots,
            columns: self.columns.iter().map(column).collect(),
            texts: self.texts.clone(),
        }
    }
}
