//! The values of all states of a table of moves, a column for each n.

use std::ops::Range;

use grundy_core::line::MoveTable;
use grundy_core::search::Need;
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Result, memory};

use crate::repeat::Cell;

/// A cell that holds a value or, with its top bit set, a digit of a tag.
pub trait Narrow: Cell + 'static {
    /// The top bit.
    const TOP: usize;

    fn of(number: usize) -> Self;
}

impl Narrow for u8 {
    const TOP: usize = 1 << 7;

    fn of(number: usize) -> Self {
        number as u8
    }
}

impl Narrow for u16 {
    const TOP: usize = 1 << 15;

    fn of(number: usize) -> Self {
        number as u16
    }
}

/// The present stage of a state and a residue.
struct Cursor {
    /// The places of this stage and of its later ones in the table.
    stages: Range<usize>,
    /// The first n of the next stage.
    until: u64,
    /// Its places among the table's steps.
    steps: Range<usize>,
}

pub struct Columns<'a, T> {
    table: &'a MoveTable,
    need: Need,
    terminal: T,
    cells: Vec<T>,
    /// The first column that is kept, and the one after the last.
    kept: Range<usize>,
    /// The cells of a tag.
    digits: usize,
    /// The place of the row's own state in a column.
    own: usize,
    /// For each of the table's steps, how far before the start of a column's tag it leads.
    distances: Vec<usize>,
    /// By residue, and then in the order of a column.
    cursors: Vec<Cursor>,
    /// For each value, the last cell that had it among its options.
    seen: Vec<usize>,
}

impl<'a, T: Narrow> Columns<'a, T> {
    pub fn new(table: &'a MoveTable, play: Play, need: Need) -> Self {
        let states = table.states.len();
        let digits = match (table.modulus, states) {
            (1, 1) => 0,
            (modulus, _) => (modulus - 1).checked_ilog(T::TOP).unwrap_or(0) as usize + 1,
        };
        let mut places = vec![0; states];
        table.order().iter().enumerate().for_each(|(place, &state)| places[state] = place);
        // A move too long to count is in a stage that no run reaches.
        let distances = table.steps.iter().map(|step| {
            let back = usize::try_from(step.back).unwrap_or(usize::MAX);
            back.saturating_mul(states + digits).saturating_add(states - places[step.state])
        });
        let lists = (0..table.modulus)
            .flat_map(|residue| table.order().iter().map(move |&state| table.list(state, residue)));
        Self {
            table,
            need,
            terminal: T::of(play.terminal_value() as usize),
            cells: Vec::new(),
            kept: 0..0,
            digits,
            own: places[0],
            distances: distances.collect(),
            cursors: lists.map(|stages| cursor(table, stages)).collect(),
            seen: Vec::new(),
        }
    }

    /// How many columns were computed.
    pub fn len(&self) -> usize {
        self.kept.end
    }

    /// The cells of a column.
    pub fn stride(&self) -> usize {
        self.table.states.len() + self.digits
    }

    pub fn cells(&self, columns: Range<usize>) -> &[T] {
        let place = |column: usize| (column - self.kept.start) * self.stride();
        &self.cells[place(columns.start)..place(columns.end)]
    }

    /// The values of the row's own state.
    pub fn own(&self, columns: Range<usize>) -> impl Iterator<Item = u32> {
        self.cells(columns).chunks_exact(self.stride()).map(|column| column[self.own].into() as u32)
    }

    /// Drops the columns that no move can reach any more, if they are the most of those kept.
    pub fn forget(&mut self) {
        let reach = self.distances.iter().max().map_or(0, |most| most / self.stride()) + 1;
        if self.kept.len() / 2 > reach {
            self.cells.drain(..(self.kept.len() - reach) * self.stride());
            self.kept.start = self.kept.end - reach;
        }
    }

    /// Computes the columns below `to`.
    pub fn extend(&mut self, to: usize) -> Result<()> {
        let (states, stride, table) = (self.table.states.len(), self.stride(), self.table);
        let mut tag = self.cells.len() + states;
        self.grow((to - self.kept.start) * stride)?;
        let (cells, mut residue) = (&mut self.cells[..], self.kept.end % table.modulus);
        for n in self.kept.end..to {
            for (cell, at) in (tag - states..tag).zip(&mut self.cursors[residue * states..]) {
                if n as u64 == at.until {
                    *at = cursor(table, at.stages.start + 1..at.stages.end);
                }
                let distances = &self.distances[at.steps.clone()];
                let options = distances.iter().map(|distance| cells[tag - distance].into());
                cells[cell] = match (distances.len(), self.need) {
                    (0, _) => self.terminal,
                    (_, Need::Outcome) => T::from(options.fold(1, |all, value| all & value) == 0),
                    (..64, Need::Value) => {
                        // The mex of so few is below 64, so no larger value matters.
                        let bits = options.fold(0u64, |bits, value| bits | 1 << value.min(63));
                        T::of(bits.trailing_ones() as usize)
                    }
                    (_, Need::Value) => {
                        T::of(mex(options, n * states + tag - cell, &mut self.seen))
                    }
                };
            }
            let mut rest = residue;
            for digit in &mut cells[tag..tag + self.digits] {
                (*digit, rest) = (T::of(T::TOP + rest % T::TOP), rest / T::TOP);
            }
            residue = if residue + 1 == table.modulus { 0 } else { residue + 1 };
            tag += stride;
        }
        self.kept.end = to;
        Ok(())
    }

    fn grow(&mut self, cells: usize) -> Result<()> {
        if cells > self.cells.capacity() {
            let what = || format!("{} values", grouped(cells));
            memory::reserve(&mut self.cells, (cells + cells / 2) as u128, what)?;
        }
        self.cells.resize(cells, T::of(0));
        Ok(())
    }
}

fn cursor(table: &MoveTable, stages: Range<usize>) -> Cursor {
    let list = &table.stages[stages.clone()];
    let until = list.get(1).map_or(u64::MAX, |next| next.from);
    Cursor { stages, until, steps: list[0].steps.clone() }
}

/// `mark` is above 0, and differs from call to call.
fn mex(options: impl Iterator<Item = u64>, mark: usize, seen: &mut Vec<usize>) -> usize {
    seen.resize(MoveTable::MOST_MOVES + 1, 0);
    options.for_each(|value| seen[value as usize] = mark);
    seen.iter().take_while(|&&last| last == mark).count()
}
