//! The values of all states of a table of moves, a column for each n.
//!
//! They are computed a *block* of columns at a time, state by state and residue by residue, so that
//! the inner loop has fixed moves. A block is no longer than any move to a cell that this order
//! has yet to fill.

use std::ops::Range;

use grundy_core::game::Need;
use grundy_core::line::{MoveTable, Step};
use grundy_core::oracle::blocked_mex;
use grundy_core::sequence::{Play, Values};
use grundy_core::stamps::Stamps;
use grundy_core::text::grouped;
use grundy_core::{Result, memory};

use crate::repeat::Unsigned;

/// About the most cells in a block. More would leave the cache between one state and the next.
const BLOCK_CELLS: usize = 1 << 15;
/// The cells that are worked on side by side.
const LANES: usize = 32;

/// The present stage of a state and a residue.
struct StageCursor {
    /// The places of this stage and of its later ones in the table.
    stages: Range<usize>,
    /// The first n of the next stage.
    until: u64,
    /// Its places among the table's steps.
    steps: Range<usize>,
    has_sinks: bool,
}

/// A cell holds a value or, with its top bit set, a digit of a tag.
pub struct StateColumns<'a, T> {
    table: &'a MoveTable,
    need: Need,
    terminal: T,
    /// The options that the opponent may forbid.
    blocked: usize,
    cells: Vec<T>,
    /// The first column that is kept, and the one after the last.
    kept: Range<usize>,
    /// The cells of a tag.
    digits: usize,
    /// The place of the row's own state in a column.
    own: usize,
    /// For each of the table's steps, how many cells back it leads. For one to a sink, this is
    /// right at the sink's own n.
    distances: Vec<usize>,
    /// The columns in a block.
    block: usize,
    /// No move to a fixed column is made from here on.
    forgets_from: u64,
    /// By residue, and then in the order of a column.
    cursors: Vec<StageCursor>,
    seen: Stamps,
}

impl<'a, T: Unsigned> StateColumns<'a, T> {
    pub fn new(table: &'a MoveTable, play: Play, need: Need, blocked: usize) -> Self {
        let states = table.states.len();
        let digits = match (table.modulus, states) {
            (1, 1) => 0,
            (modulus, _) => (modulus - 1).checked_ilog(T::TOP).unwrap_or(0) as usize + 1,
        };
        let mut places = vec![0; states];
        table.order().iter().enumerate().for_each(|(place, &state)| places[state] = place);
        let (mut distances, stride) = (vec![0; table.steps.len()], states + digits);
        let mut has_sinks = false;
        let mut block = BLOCK_CELLS.div_ceil(stride);
        for (state, &place) in places.iter().enumerate() {
            for index in table.all_steps(state) {
                // A move too long to count is in a stage that no run reaches.
                let Step { back, state, sink } = table.steps[index];
                has_sinks |= sink.is_some();
                let back = usize::try_from(back).unwrap_or(usize::MAX);
                distances[index] =
                    back.saturating_mul(stride).saturating_add(place).wrapping_sub(places[state]);
                if places[state] > place || (places[state] == place && table.modulus > 1) {
                    block = block.min(back.max(1));
                }
            }
        }
        let lists = (0..table.modulus)
            .flat_map(|residue| table.order().iter().map(move |&state| table.list(state, residue)));
        Self {
            table,
            need,
            terminal: T::of(play.terminal_value() as usize),
            blocked,
            cells: Vec::new(),
            kept: 0..0,
            digits,
            own: places[0],
            distances,
            block,
            forgets_from: if has_sinks { table.threshold() } else { 0 },
            cursors: lists.map(|stages| cursor(table, stages)).collect(),
            seen: Stamps::default(),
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

    /// Adds the values of the row's own state to `values`.
    pub fn add_own(&self, columns: Range<usize>, values: &mut Values) {
        let (cells, stride) = (self.cells(columns), self.stride());
        let all = cells.chunks_exact(stride).map(|column| column[self.own].into() as u32);
        match (values, stride) {
            (Values::U8(values), 1) if T::TOP <= 0x100 => {
                values.extend(cells.iter().map(|&value| value.into() as u8))
            }
            (Values::U8(values), _) if T::TOP <= 0x100 => {
                values.extend(all.map(|value| value as u8))
            }
            (values, _) => all.for_each(|value| values.push(value)),
        }
    }

    /// Drops the columns that no move can reach any more, if they are the most of those kept.
    pub fn forget(&mut self) {
        let reach = self.table.steps.iter().map(|step| step.back).max().unwrap_or(0);
        let reach = usize::try_from(reach).unwrap_or(usize::MAX).saturating_add(1);
        if self.kept.len() / 2 > reach && self.kept.end as u64 >= self.forgets_from {
            self.cells.drain(..(self.kept.len() - reach) * self.stride());
            self.kept.start = self.kept.end - reach;
        }
    }

    /// Computes the columns below `to`.
    pub fn extend(&mut self, to: usize) -> Result<()> {
        let (states, modulus) = (self.table.states.len(), self.table.modulus);
        self.grow((to - self.kept.start) * self.stride())?;
        let (mut from, mut residue) = (self.kept.end, self.kept.end % modulus);
        self.kept.end = to;
        self.tag(from..to);
        while from < to {
            let end = to.min(from + self.block);
            for place in 0..states {
                for (n, residue) in (from..end).zip((residue..modulus).chain(0..residue)) {
                    self.follow(place, residue, n..end);
                }
            }
            residue += end - from;
            residue = if residue < modulus { residue } else { residue % modulus };
            from = end;
        }
        Ok(())
    }

    fn tag(&mut self, columns: Range<usize>) {
        let (states, stride, modulus) =
            (self.table.states.len(), self.stride(), self.table.modulus);
        // New cells hold the digit 0.
        if modulus == 1 {
            return;
        }
        let cells = &mut self.cells[(columns.start - self.kept.start) * stride..];
        for (column, n) in cells.chunks_exact_mut(stride).zip(columns) {
            let mut rest = n % modulus;
            for digit in &mut column[states..] {
                (*digit, rest) = (T::of(T::TOP + rest % T::TOP), rest / T::TOP);
            }
        }
    }

    /// Computes one state at the n in `range` that have the residue of its first.
    #[inline]
    fn follow(&mut self, place: usize, residue: usize, Range { start: mut n, end }: Range<usize>) {
        let (table, stride) = (self.table, self.stride());
        let at = &mut self.cursors[residue * table.states.len() + place];
        while n < end {
            if n as u64 == at.until {
                *at = cursor(table, at.stages.start + 1..at.stages.end);
            }
            let stop = at.until.min(end as u64) as usize;
            let cell = |n: usize| (n - self.kept.start) * stride + place;
            let mut stretch = EvenCells {
                cells: &mut self.cells,
                places: cell(n)..cell(stop),
                step: table.modulus * stride,
            };
            // With their number known, the loop over the few moves of most games is unrolled.
            match (&self.distances[at.steps.clone()], self.need) {
                ([], _) => stretch.fill(&[], |_| self.terminal),
                (all, need) if self.blocked > 0 => stretch.fill(all, |options| {
                    let value = blocked_mex(&Vec::from_iter(options.values()), self.blocked);
                    T::of(if need == Need::Outcome { value.min(1) } else { value } as usize)
                }),
                (all, need) if at.has_sinks => {
                    let (mut moving, mut fixed) = (Vec::new(), Vec::new());
                    for (step, &distance) in table.steps[at.steps.clone()].iter().zip(all) {
                        match step.sink {
                            Some(sink) => fixed.push(
                                stretch.cells[cell(sink as usize).wrapping_sub(distance)].into(),
                            ),
                            None => moving.push(distance),
                        }
                    }
                    match need == Need::Value && all.len() >= 64 {
                        true => stretch.fill(&moving, |options| {
                            let values = options.values().chain(fixed.iter().copied());
                            T::of(self.seen.mex_of(all.len(), values))
                        }),
                        false => stretch.fill_narrow(&moving, &fixed, need),
                    }
                }
                (&[a], need) => stretch.fill_few([a], need),
                (&[a, b], need) => stretch.fill_few([a, b], need),
                (&[a, b, c], need) => stretch.fill_few([a, b, c], need),
                (&[a, b, c, d], need) => stretch.fill_few([a, b, c, d], need),
                (all, Need::Value) if all.len() >= 64 => {
                    stretch
                        .fill(all, |options| T::of(self.seen.mex_of(all.len(), options.values())));
                }
                (all, need) => stretch.fill_narrow(all, &[], need),
            }
            // A stage starts at an n of its own residue.
            n = stop;
        }
    }

    fn grow(&mut self, cells: usize) -> Result<()> {
        if cells > self.cells.capacity() {
            let what = || format!("{} values", grouped(cells));
            memory::reserve(&mut self.cells, (cells + cells / 2) as u128, what)?;
        }
        self.cells.resize(cells, T::of(T::TOP));
        Ok(())
    }
}

fn cursor(table: &MoveTable, stages: Range<usize>) -> StageCursor {
    let list = &table.stages[stages.clone()];
    let until = list.get(1).map_or(u64::MAX, |next| next.from);
    let steps = list[0].steps.clone();
    let mut level = table.steps[steps.clone()].iter().take_while(|step| step.back == 0);
    StageCursor { stages, until, has_sinks: level.any(|step| step.sink.is_some()), steps }
}

/// Cells at even steps that have the same moves.
struct EvenCells<'a, T> {
    cells: &'a mut [T],
    places: Range<usize>,
    step: usize,
}

impl<T: Unsigned> EvenCells<'_, T> {
    #[inline(always)]
    fn fill(&mut self, distances: &[usize], mut value: impl FnMut(Options<T>) -> T) {
        let mut place = self.places.start;
        while place < self.places.end {
            let (earlier, rest) = self.cells.split_at_mut(place);
            rest[0] = value(Options { earlier, distances });
            place += self.step;
        }
    }

    /// Works on [`LANES`] cells in a row at once, if no move leads from one of them to another, and
    /// keeps the results of its own.
    #[inline(always)]
    fn fill_few<const N: usize>(&mut self, distances: [usize; N], need: Need) {
        let (step, most) = (self.step, if need == Need::Outcome { 1 } else { N });
        let is_apart = |&distance: &usize| distance >= LANES || distance % step != 0;
        if step <= LANES / 4 && self.places.len() >= 2 * LANES && distances.iter().all(is_apart) {
            let mut is_own = [false; LANES];
            is_own.iter_mut().step_by(step).for_each(|own| *own = true);
            let advance = LANES.next_multiple_of(step);
            while let place = self.places.start
                && place + LANES <= self.places.end.min(self.cells.len())
            {
                let lanes = |start: usize| {
                    *self.cells[start..].first_chunk::<LANES>().expect("they lie before the end")
                };
                let (mut options, mut cells) = ([[T::of(0); LANES]; N], lanes(place));
                for (option, distance) in options.iter_mut().zip(distances) {
                    *option = lanes(place - distance);
                }
                for (lane, cell) in cells.iter_mut().enumerate() {
                    let (mut has_all, mut mex) = (true, 0u8);
                    for value in 0..N {
                        has_all &= options
                            .iter()
                            .fold(false, |has, own| has | (own[lane] == T::of(value)))
                            & (value < most);
                        mex += u8::from(has_all);
                    }
                    *cell = if is_own[lane] { T::of(mex.into()) } else { *cell };
                }
                self.cells[place..place + LANES].copy_from_slice(&cells);
                self.places.start += advance;
            }
        }
        self.fill_narrow(&distances, &[], need);
    }

    /// For outcomes, or for fewer than 64 moves, to whose mex no value from 63 on matters. The
    /// `fixed` values are options of every cell.
    #[inline(always)]
    fn fill_narrow(&mut self, distances: &[usize], fixed: &[u64], need: Need) {
        let add = |bits: u64, value: u64| bits | 1 << value.min(63);
        let given = fixed.iter().copied().fold(0, add);
        match need {
            Need::Outcome => self.fill(distances, |options| {
                T::from(options.values().fold(!given & 1, |all, value| all & value) == 0)
            }),
            Need::Value => self.fill(distances, |options| {
                T::of(options.values().fold(given, add).trailing_ones() as usize)
            }),
        }
    }
}

/// The options of the cell that follows `earlier`.
#[derive(Clone, Copy)]
struct Options<'a, T> {
    earlier: &'a [T],
    distances: &'a [usize],
}

impl<T: Unsigned> Options<'_, T> {
    #[inline(always)]
    fn values(self) -> impl Iterator<Item = u64> {
        let Self { earlier, distances } = self;
        distances.iter().map(move |distance| earlier[earlier.len().wrapping_sub(*distance)].into())
    }
}
