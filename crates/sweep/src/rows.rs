//! Rows as a sweep holds them: a vector of integers a column.

use std::time::Instant;

use grundy_core::Result;
use grundy_core::family::Members;
use grundy_core::period::Status;
use grundy_core::table::{Batch, Batches, Data, Texts};
pub use grundy_core::unproved::STATUSES;

use crate::pipeline::PATIENCE;

/// A run of games ends at this many cells. More take more memory.
const CELLS_OF_RUN: usize = 1 << 17;

/// The cell that stands for a null.
pub const NULL: i64 = i64::MIN;

pub const PROVED: i64 = 0;
/// A tally counts a partial quotient as open too.
pub const OPEN: i64 = 2;

pub fn status_cell(status: Status) -> i64 {
    STATUSES.iter().position(|&known| known == status).expect("every status has a cell") as i64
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
    /// A row a game, with no text.
    pub fn new(columns: Vec<Vec<i64>>) -> Self {
        Self { columns, counts: None, texts: Texts::default(), rest: None }
    }

    /// The rows that `add` adds for each member. If they prove slow or large, it cuts `members` short.
    pub fn of_each(
        members: &mut Members,
        width: usize,
        mut add: impl FnMut(&Members, usize, &mut Self) -> Result<()>,
    ) -> Result<Self> {
        let (began, mut counts) = (Instant::now(), Vec::new());
        let mut measured = Self::new(vec![Vec::new(); width]);
        for index in 0..members.len() {
            let before = measured.len();
            let is_full = before * width > CELLS_OF_RUN || measured.rest.is_some();
            if index > 0 && (is_full || began.elapsed() > PATIENCE) {
                members.truncate(index);
                break;
            }
            add(members, index, &mut measured)?;
            counts.push(measured.len() - before);
        }
        Ok(Self { counts: Some(counts), ..measured })
    }

    /// Adds a row that has its columns.
    pub(crate) fn push(&mut self, row: &[i64]) {
        self.columns.iter_mut().zip(row).for_each(|(column, &cell)| column.push(cell));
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
            texts: self.texts.clone(),
            ..Self::new(slots, self.columns.iter().map(column).collect())
        }
    }
}
