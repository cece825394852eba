//! The values of one game, heap after heap, in memory that follows its largest move.

use std::cell::Cell;
use std::ops::Range;

use grundy_core::sequence::Play;
use grundy_core::simd::Level;
use grundy_core::{Control, Result};
use serde::{Deserialize, Serialize};

use super::counting::{self, Counting};
use super::one_hot::{BLOCK_BYTES, LOOK_BACK, OneHot};
use super::room::returnable;
use crate::repeat::window::SLACK;

/// One stride of work is about this many moves tried: a few milliseconds at most.
const STRIDE_MOVES: usize = 1 << 22;
/// A stride is at most this many bytes, which stay in the cache for the search that follows.
const STRIDE_BYTES: usize = 1 << 16;
/// One-hot cells cost a cycle a heap for about this many bytes of options…
const BYTES_A_CYCLE: usize = 40;
/// …and counting costs this many for each range of moves.
const CYCLES_A_RANGE: usize = 6;

/// Cells wider than counted ones are used only while a window of them is this small.
const WIDE_WINDOW_BYTES: usize = 16 << 20;

/// The largest buffer that a thread keeps for its next stream.
const SPARE_BYTES: usize = 1 << 18;

thread_local! {
    /// A sweep starts a stream each microsecond, so they pass their buffer on.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Which sequence of a game is computed, and with which instructions.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub play: Play,
    /// Outcomes alone: every value above 1 is cut down to 1.
    pub outcomes: bool,
    pub level: Level,
}

/// How values are stored in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A bit a value, in this many bytes. Outcomes have just the bit of the value 0.
    OneHot(usize),
    Counted,
}

impl Encoding {
    pub fn width(self) -> usize {
        match self {
            Self::OneHot(width) => width,
            Self::Counted => counting::WIDTH,
        }
    }

    /// The cheapest encoding that has room above the value `largest`, or needs none.
    fn choose(moves: &[u32], largest: usize) -> Self {
        let width =
            [1, 2, 4, 8].into_iter().find(|width| (largest + 1).min(moves.len()) < 8 * width);
        let reach = moves[moves.len() - 1] as usize;
        let width =
            width.filter(|&width| width <= counting::WIDTH || reach * width <= WIDE_WINDOW_BYTES);
        let counting = || CYCLES_A_RANGE * (counting::ranges(moves).count() + 2);
        match width {
            Some(width) if moves.len() < 64 || moves.len() * width / BYTES_A_CYCLE < counting() => {
                Self::OneHot(width)
            }
            _ => Self::Counted,
        }
    }
}

/// All that a stream needs to go on from one heap. It does not depend on the kernel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub heap: u64,
    /// The values of the heaps just below, as many as the largest move if there are that many.
    pub window: Vec<u32>,
    /// The first heap with each value, as far as the stream had come.
    pub first_heaps: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct Stream<'a> {
    moves: &'a [u32],
    mode: Mode,
    encoding: Encoding,
    /// The counts, unless the cells are one-hot.
    counting: Option<Counting>,
    /// The cells of the heaps `start..end`, then slack. Those before heap 0 are empty.
    cells: Vec<u8>,
    start: i64,
    end: u64,
    first_heaps: Vec<u64>,
}

impl<'a> Stream<'a> {
    /// A stream at heap 0.
    pub fn new(moves: &'a [u32], mode: Mode) -> Self {
        Self::resume(moves, mode, &Snapshot::default())
    }

    pub fn resume(moves: &'a [u32], mode: Mode, snapshot: &Snapshot) -> Self {
        // The heaps with no move come first, and the least move from the next one on reaches them.
        let (least, terminal) = (u64::from(moves[0]), mode.play.terminal_value() as u32);
        let mut first_heaps = Vec::with_capacity(8);
        first_heaps.extend_from_slice(match (&snapshot.first_heaps[..], &[0, least, 0]) {
            ([], order) => &order[terminal as usize..][..2],
            (known, _) => known,
        });
        if snapshot.heap < least {
            let values = (0..least as usize).map(|_| terminal);
            return Self::holding(moves, mode, least, values, first_heaps);
        }
        Self::holding(moves, mode, snapshot.heap, snapshot.window.iter().copied(), first_heaps)
    }

    /// A stream that holds `values`, those of the heaps just below `end`.
    fn holding(
        moves: &'a [u32],
        mode: Mode,
        end: u64,
        values: impl ExactSizeIterator<Item = u32>,
        first_heaps: Vec<u64>,
    ) -> Self {
        let encoding = Encoding::choose(moves, first_heaps.len() - 1);
        let held = values.len().max(moves[moves.len() - 1].max(LOOK_BACK) as usize);
        let mut cells = SPARE.take();
        let (padding, length) = ((held - values.len()) * encoding.width(), held * encoding.width());
        if cells.len() < length + SLACK {
            cells = returnable(length + SLACK);
            cells.resize(length + SLACK, 0);
        }
        cells[..padding].fill(0);
        encode(encoding, mode, values, &mut cells[padding..length]);
        let counting = (encoding == Encoding::Counted)
            .then(|| Counting::new(moves, mode.outcomes, &cells[..length]));
        let start = end as i64 - held as i64;
        Self { moves, mode, encoding, counting, cells, start, end, first_heaps }
    }

    /// Frees the cells of a stream that will not be used again.
    pub fn release(&mut self) {
        self.cells = Vec::new();
    }

    /// The same heaps up to `end`, in the encoding that now suits them.
    fn recoded(&self, end: u64) -> Self {
        let values = self.collected(self.start.max(0) as u64..end);
        Self::holding(self.moves, self.mode, end, values.into_iter(), self.first_heaps.clone())
    }

    /// The largest move: a heap's value depends on this many heaps below it.
    pub fn reach(&self) -> u64 {
        self.moves[self.moves.len() - 1].into()
    }

    /// How many heaps to ask for at a time.
    pub fn stride(&self) -> u64 {
        let cost = match self.encoding {
            Encoding::OneHot(_) => self.moves.len(),
            Encoding::Counted => {
                counting::ranges(self.moves).take(STRIDE_MOVES / BLOCK_BYTES).count()
            }
        };
        (STRIDE_MOVES / cost).clamp(BLOCK_BYTES, STRIDE_BYTES / self.encoding.width()) as u64
    }

    /// The heaps below this one are computed.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The first heap with each value that has come so far.
    pub fn first_heaps(&self) -> &[u64] {
        &self.first_heaps
    }

    /// Computes at least the heaps below `end`.
    pub fn extend(&mut self, end: u64) {
        while self.end < end {
            let (width, from) = (self.encoding.width(), self.offset(self.end));
            let to = from + ((end - self.end) as usize * width).next_multiple_of(BLOCK_BYTES);
            if self.cells.len() < to + SLACK {
                self.cells.resize(to + SLACK, 0);
            }
            let (cells, Mode { outcomes, level, .. }) = (&mut self.cells[..to], self.mode);
            let one_hot = OneHot { moves: self.moves, width, outcomes };
            let largest = match &mut self.counting {
                None => (one_hot.fill(level, cells, from) | 1).ilog2(),
                Some(counting) => counting.fill(cells, from),
            } as usize;
            let new = self.end..self.end + ((to - from) / width) as u64;
            self.end = new.end;
            if largest >= self.first_heaps.len() {
                self.note_new_values(new, largest);
            }
        }
    }

    /// Records the first heap of each value up to `largest`. A value first comes after the one
    /// below it, so the cells are sound until the top value of the encoding: there they are widened.
    fn note_new_values(&mut self, mut heaps: Range<u64>, largest: usize) {
        for value in self.first_heaps.len()..=largest {
            let Encoding::OneHot(width) = self.encoding else {
                let first = heaps.find(|&heap| self.value(heap) as usize == value);
                self.first_heaps.extend(first);
                continue;
            };
            let mut places = memchr::memchr_iter(1 << (value % 8), self.cells(heaps.clone()));
            let place = places.find(|place| place & (width - 1) == value / 8);
            heaps.start += (place.expect("the kernel saw the value") >> width.ilog2()) as u64;
            self.first_heaps.push(heaps.start);
            if (value + 1).min(self.moves.len()) >= 8 * width {
                *self = self.recoded(heaps.start + 1);
                return;
            }
        }
    }

    /// Lets go of the cells that are not in the window below `heap`, or after it.
    pub fn forget_before(&mut self, heap: u64) {
        let start = heap.min(self.end) as i64 - self.reach().max(LOOK_BACK.into()) as i64;
        // Moving the cells down pays once more are dropped than kept.
        if start - self.start > self.end as i64 - start {
            let dropped = (start - self.start) as usize * self.encoding.width();
            let end = self.offset(self.end);
            self.cells.copy_within(dropped..end, 0);
            self.start = start;
        }
    }

    /// Goes on to `heap`, keeping only its window. `passing` sees the stream after each stride.
    pub fn skip_to(
        &mut self,
        heap: u64,
        control: &Control,
        mut passing: impl FnMut(&Self, u64) -> Result<()>,
    ) -> Result<()> {
        while self.end < heap {
            let next = heap.min(self.end + self.stride());
            self.extend(next);
            self.forget_before(next);
            passing(self, next)?;
            control.check()?;
        }
        Ok(())
    }

    fn offset(&self, heap: u64) -> usize {
        (heap as i64 - self.start) as usize * self.encoding.width()
    }

    /// The cells from `heap` on, and slack after the last.
    pub fn cells_from(&self, heap: u64) -> &[u8] {
        &self.cells[self.offset(heap)..]
    }

    pub fn cells(&self, heaps: Range<u64>) -> &[u8] {
        &self.cells[self.offset(heaps.start)..self.offset(heaps.end)]
    }

    /// `values` as cells, with slack.
    pub fn encoded(&self, values: &[u32]) -> Vec<u8> {
        let length = values.len() * self.encoding.width() + SLACK;
        let mut cells = returnable(length);
        cells.resize(length, 0);
        encode(self.encoding, self.mode, values.iter().copied(), &mut cells);
        cells
    }

    #[inline]
    fn value(&self, heap: u64) -> u32 {
        let bytes = self.cells_from(heap).first_chunk().expect("there is slack");
        match self.encoding {
            Encoding::OneHot(_) if self.mode.outcomes => u32::from(bytes[0] == 0),
            Encoding::OneHot(_) => u64::from_le_bytes(*bytes).trailing_zeros(),
            Encoding::Counted => u64::from_le_bytes(*bytes) as u32 - 1,
        }
    }

    /// The values of heaps that are computed and not forgotten.
    pub fn values(&self, heaps: Range<u64>) -> impl Iterator<Item = u32> + '_ {
        heaps.map(|heap| self.value(heap))
    }

    /// Goes on through `heaps`, forgets those before their window, and gives their values.
    pub fn read(&mut self, heaps: Range<u64>) -> impl Iterator<Item = u32> + '_ {
        self.forget_before(heaps.start);
        self.extend(heaps.end);
        self.values(heaps)
    }

    fn collected(&self, heaps: Range<u64>) -> Vec<u32> {
        let mut values = returnable((heaps.end - heaps.start) as usize);
        values.extend(self.values(heaps));
        values
    }

    /// The state at a `heap` whose window the stream holds.
    pub fn snapshot(&self, heap: u64) -> Snapshot {
        let window = self.collected(heap.saturating_sub(self.reach())..heap);
        Snapshot { heap, window, first_heaps: self.first_heaps.clone() }
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        if self.cells.len() <= SPARE_BYTES {
            SPARE.set(std::mem::take(&mut self.cells));
        }
    }
}

fn encode(encoding: Encoding, mode: Mode, values: impl Iterator<Item = u32>, cells: &mut [u8]) {
    if encoding == Encoding::OneHot(1) {
        let keep = if mode.outcomes { 1 } else { 0xff };
        for (cell, value) in cells.iter_mut().zip(values) {
            *cell = (1 << value) & keep;
        }
        return;
    }
    for (cell, value) in cells.chunks_exact_mut(encoding.width()).zip(values) {
        let bits = if encoding == Encoding::Counted { u64::from(value) + 1 } else { 1 << value };
        cell.copy_from_slice(&bits.to_le_bytes()[..encoding.width()]);
    }
}
