//! The values and periods of a group of games, a game a bit.
//!
//! A row holds one heap of each game, and the row of P-positions is the NOT of an OR of earlier rows.
//! Neighbours in a family share their large moves, so only the others need a mask. The heaps of value
//! v are those with no lesser value and no option of value v; values are kept in a Gray code, so that
//! each flips one row. For the preperiod, each game's rows are delayed by its own period, a binary
//! digit at a time, and compared with themselves.
//!
//! To show that a game is dull, any proof will do. Then only the longer half of the periods is tried,
//! since each of the others has a multiple there.

use fearless_simd::prelude::*;
use grundy_core::family::SmallSet;
use grundy_core::sequence::Play;

use super::row::{self, Row, Slices};
use crate::bits::ones;
use crate::subtraction::Mode;

/// Rows that are computed together. More would need more registers than AVX2 has.
const STEP: usize = 4;
/// Periods that are tried together.
pub const BLOCK: usize = 8;
/// Rows before the first of a run: the largest move.
const PADDING: usize = 64;
/// The rows of a run that get all their values before the next ones do. They fit the first cache.
const STRIP: usize = 128;
/// From this value on, so few heaps are left that it pays to look for steps with none.
const SPARSE: usize = 8;
/// The bits of the largest value, 64.
const DEPTH: usize = 7;

/// The moves of a group.
pub struct LaneMoves<S: Simd> {
    /// The moves that every lane has, and those that any has.
    pub all: SmallSet,
    pub any: SmallSet,
    /// For each move from 1, the lanes that have it. From [`STEP`] on, `all` overrides them.
    pub masks: Slices<S>,
}

/// Some of the [`LaneMoves`], as the inner loop wants them.
#[derive(Clone, Copy)]
struct Stencil<'a, S: Simd> {
    /// Each bit is the place of an option in the padding.
    shared: u64,
    masked: u64,
    masks: &'a Slices<S>,
}

impl<'a, S: Simd> Stencil<'a, S> {
    #[inline(always)]
    fn new(LaneMoves { all, any, masks }: &'a LaneMoves<S>) -> Self {
        Self { shared: all.0.reverse_bits(), masked: (any.0 & !all.0).reverse_bits(), masks }
    }

    /// The moves from `least` up to `most`.
    #[inline(always)]
    fn between(&self, least: usize, most: usize) -> Self {
        let places = u64::MAX >> (least - 1) & u64::MAX << PADDING.saturating_sub(most);
        Self { shared: self.shared & places, masked: self.masked & places, masks: self.masks }
    }

    /// Adds to `seen` the options of the heaps that follow the [`PADDING`] in `rows`.
    #[inline(always)]
    fn options<const ROWS: usize, const N: usize>(
        &self,
        rows: &[[Row<S>; N]],
        seen: &mut [[Row<S>; N]; ROWS],
    ) {
        let rows = &rows[..PADDING + ROWS];
        for place in ones(self.shared) {
            for row in 0..ROWS {
                for value in 0..N {
                    seen[row][value] |= rows[place + row][value];
                }
            }
        }
        for place in ones(self.masked) {
            let mask = self.masks[PADDING - 1 - place];
            for row in 0..ROWS {
                for value in 0..N {
                    seen[row][value] |= rows[place + row][value] & mask;
                }
            }
        }
    }

    /// Computes the step that follows the [`PADDING`] in `rows`, for `N` consecutive values. A heap
    /// that is `free` takes the first of them that it has not `seen` and that no option has.
    /// Returns the heaps that are still free after each value.
    #[inline(always)]
    fn step<const N: usize>(
        &self,
        rows: &mut [[Row<S>; N]],
        mut seen: [[Row<S>; N]; STEP],
        free: [Row<S>; STEP],
    ) -> [[Row<S>; N]; STEP] {
        let rows: &mut [_; PADDING + STEP] = rows.first_chunk_mut().expect("the rows are there");
        self.options(rows, &mut seen);
        let near: [Row<S>; STEP - 1] = *self.masks.first_chunk().expect("a step is short");
        for row in 0..STEP {
            let mut free = free[row];
            for value in 0..N {
                let seen = &mut seen[row][value];
                for take in (1..STEP).rev() {
                    *seen |= rows[PADDING + row - take][value] & near[take - 1];
                }
                rows[PADDING + row][value] = free & !*seen;
                free &= *seen;
                *seen = free;
            }
        }
        seen
    }
}

/// A run of heaps for each game of a group.
pub struct LaneGroup<S: Simd> {
    simd: S,
    mode: Mode,
    /// The heaps that fix all later ones: no move is larger. It is even.
    window: usize,
    /// The rows that are known.
    heaps: usize,
    /// For each bit of the values' Gray code, its rows after the padding. Outcomes have one.
    codes: [Vec<Row<S>>; DEPTH],
    /// How many of those bits are in use.
    depth: usize,
    /// For each value from 1, the lanes that have reached it.
    reached: Vec<Row<S>>,
    /// For the first heaps in misère play, the lanes with no move: they cannot have the value 0.
    stuck: Vec<Row<S>>,
    /// The rows of two values in a strip, and the heaps that have no lesser one.
    planes: Vec<[Row<S>; 2]>,
    free: Vec<[Row<S>; STEP]>,
    /// Scratch space for [`LaneGroup::settle`].
    delayed: Vec<Row<S>>,
    differs: Vec<Row<S>>,
}

impl<S: Simd> LaneGroup<S> {
    #[inline(always)]
    pub fn new(simd: S, mode: Mode, window: usize) -> Self {
        let none = row::empty(simd);
        Self {
            simd,
            mode,
            window,
            heaps: 0,
            codes: std::array::from_fn(|_| vec![none; PADDING]),
            depth: 1,
            reached: Vec::new(),
            stuck: Vec::new(),
            planes: vec![[none; 2]; PADDING + STRIP],
            free: vec![[none; STEP]; STRIP / STEP],
            delayed: Vec::new(),
            differs: Vec::new(),
        }
    }

    /// Makes the next run start at heap 0.
    #[inline(always)]
    pub fn start(&mut self, moves: &LaneMoves<S>) {
        let none = row::empty(self.simd);
        (self.heaps, self.depth) = (0, 1);
        self.stuck.clear();
        if self.mode.play == Play::Misere {
            let least = moves.all.moves().next().map_or(self.window, |take| take as usize);
            self.stuck.resize(least.next_multiple_of(BLOCK), none);
            let mut stuck = !none;
            for (row, &mask) in self.stuck[..least].iter_mut().zip(&moves.masks) {
                *row = stuck;
                stuck &= !mask;
            }
        }
    }

    /// Makes the next run go on from `heaps` rows, as [`LaneGroup::save`] left them in `saved`.
    #[inline(always)]
    pub fn resume(&mut self, heaps: usize, saved: &[Row<S>]) {
        (self.heaps, self.depth) = (heaps, 1);
        self.stuck.clear();
        for (bit, rows) in saved.chunks_exact(heaps).enumerate() {
            let mut any = row::empty(self.simd);
            for &row in rows {
                any |= row;
            }
            if !row::is_empty::<S>(any) {
                self.depth = bit + 1;
            }
        }
        for (code, rows) in self.codes[..self.depth].iter_mut().zip(saved.chunks_exact(heaps)) {
            code.resize(code.len().max(PADDING + heaps), row::empty(self.simd));
            code[PADDING..][..heaps].copy_from_slice(rows);
        }
    }

    /// Makes `saved` the last `heaps` rows of each bit in use, and then empty rows up to a whole word.
    #[inline(always)]
    pub fn save(&self, heaps: usize, saved: &mut Vec<Row<S>>) {
        saved.clear();
        for code in &self.codes[..self.depth] {
            saved.extend_from_slice(&code[PADDING + self.heaps - heaps..][..heaps]);
        }
        saved.resize(saved.len().next_multiple_of(64), row::empty(self.simd));
    }

    /// Computes `heaps` more heaps, a multiple of [`BLOCK`], in the lanes of `open`.
    #[inline(always)]
    pub fn run(&mut self, moves: &LaneMoves<S>, open: Row<S>, heaps: usize) {
        let (none, stencil) = (row::empty(self.simd), Stencil::new(moves));
        let (known, depth) = (self.heaps, self.depth);
        self.heaps += heaps;
        self.reached.clear();
        if self.mode.outcomes {
            let rows = &mut self.codes[0];
            rows.resize(rows.len().max(PADDING + self.heaps), none);
            let (rows, stuck) = (rows[known..].as_chunks_mut::<1>().0, &self.stuck[..]);
            // One value leaves the registers for two steps' options at once.
            let (far, near) = (stencil.between(BLOCK, PADDING), stencil.between(STEP, BLOCK - 1));
            for first in (0..heaps).step_by(BLOCK) {
                let mut seen = barred::<_, BLOCK, 1>(none, stuck.get(first..first + BLOCK));
                far.options(&rows[first..], &mut seen);
                let [low, high] = seen.as_chunks().0 else { unreachable!() };
                near.step(&mut rows[first..], *low, [!none; STEP]);
                near.step(&mut rows[first + STEP..], *high, [!none; STEP]);
            }
            return;
        }
        for bit in 0..depth {
            self.clear(bit, PADDING + known);
        }
        let stencil = stencil.between(STEP, PADDING);
        for first in (known..self.heaps).step_by(STRIP) {
            self.strip(&stencil, open, first, STRIP.min(self.heaps - first) / STEP);
        }
        while self.reached.pop_if(|lanes| row::is_empty::<S>(*lanes)).is_some() {}
        self.depth = depth.max((self.reached.len() | 1).ilog2() as usize + 1);
    }

    /// Empties the rows of one bit of the code, from the place `from` on.
    #[inline(always)]
    fn clear(&mut self, bit: usize, from: usize) {
        self.codes[bit].truncate(from);
        self.codes[bit].resize(PADDING + self.heaps, row::empty(self.simd));
    }

    /// Gives values to some steps from the row `first` on, two values at a time.
    #[inline(always)]
    fn strip(&mut self, stencil: &Stencil<S>, open: Row<S>, first: usize, steps: usize) {
        let none = row::empty(self.simd);
        self.free[..steps].fill([open; STEP]);
        for value in (0_usize..).step_by(2) {
            self.recall(value, first);
            // These are the steps of [`row::count`] up to the next two values.
            let bit = (value + 2).trailing_zeros() as usize;
            if bit == self.depth {
                self.clear(bit, PADDING);
                self.depth += 1;
            }
            let [low, high] = self.codes.get_disjoint_mut([0, bit]).expect("the bits differ");
            let low = &mut low[PADDING + first..].as_chunks_mut::<STEP>().0[..steps];
            let high = &mut high[PADDING + first..].as_chunks_mut::<STEP>().0[..steps];
            let stuck = if value + first == 0 { &self.stuck[..] } else { &[] };
            let (planes, mut reached) = (&mut self.planes[..], [none; 2]);
            for (step, free) in self.free[..steps].iter_mut().enumerate() {
                if value >= SPARSE && row::is_empty::<S>(free[0] | free[1] | free[2] | free[3]) {
                    planes[PADDING + STEP * step..][..STEP].fill([none; 2]);
                    continue;
                }
                let seen = barred(none, stuck.get(STEP * step..STEP * (step + 1)));
                let greater = stencil.step(&mut planes[STEP * step..], seen, *free);
                for (row, greater) in greater.into_iter().enumerate() {
                    free[row] = greater[1];
                    low[step][row] ^= greater[0];
                    high[step][row] ^= greater[1];
                    reached = [reached[0] | greater[0], reached[1] | greater[1]];
                }
            }
            self.reached.resize(self.reached.len().max(value + 2), none);
            self.reached[value] |= reached[0];
            self.reached[value + 1] |= reached[1];
            if row::is_empty::<S>(reached[1]) {
                return;
            }
        }
    }

    /// Fills the planes' padding with the window before `first`, for an even `value` and the next.
    #[inline(always)]
    fn recall(&mut self, value: usize, first: usize) {
        let none = row::empty(self.simd);
        let from = PADDING - self.window.next_multiple_of(BLOCK);
        if first == 0 {
            return self.planes[from..PADDING].fill([none; 2]);
        }
        // The two codes differ only in their first bit.
        let flip = |bit: usize| (((value ^ value >> 1) >> bit & 1) as u64).wrapping_sub(1);
        for at in (from..PADDING).step_by(BLOCK) {
            let mut either = [!none; BLOCK];
            for bit in 1..self.depth {
                let code = &self.codes[bit][first + at..][..BLOCK];
                for row in 0..BLOCK {
                    either[row] &= code[row] ^ flip(bit);
                }
            }
            let (code, planes) =
                (&self.codes[0][first + at..][..BLOCK], &mut self.planes[at..][..BLOCK]);
            for row in 0..BLOCK {
                let even = either[row] & (code[row] ^ flip(0));
                planes[row] = [even, either[row] ^ even];
            }
        }
    }

    /// For each period of a block, the lanes of `open` whose last window did not come that much
    /// earlier. The block's periods follow `below`.
    #[inline(always)]
    fn refute(&self, below: usize, open: Row<S>) -> [Row<S>; BLOCK] {
        let start = PADDING + self.heaps - self.window;
        let mut differs = [row::empty(self.simd); BLOCK];
        for code in &self.codes[..self.depth] {
            let last = code[start..][..self.window].as_chunks::<2>().0;
            let earlier = &code[start - below - BLOCK..][..self.window + BLOCK];
            for (last, earlier) in last.iter().zip(earlier.windows(BLOCK + 1).step_by(2)) {
                for period in 0..BLOCK {
                    differs[period] |= (last[0] ^ earlier[BLOCK - 1 - period])
                        | (last[1] ^ earlier[BLOCK - period]);
                }
            }
            let mut all = open;
            for differs in differs {
                all &= differs;
            }
            if self.depth > 1 && row::is_empty::<S>(open & !all) {
                break;
            }
        }
        differs
    }

    /// The lanes of `open` in which no period up to `longest` was found. It tries only the longer
    /// half of them, since each of the others has a multiple there.
    #[inline(always)]
    pub fn unproved(&self, mut open: Row<S>, longest: usize) -> Row<S> {
        assert!(longest + self.window <= self.heaps, "a proof compares known rows");
        for block in 1..=longest.div_ceil(2 * BLOCK) {
            for differs in self.refute(longest - BLOCK * block, open) {
                open &= differs;
            }
        }
        open
    }

    /// The lanes of `open` in which the rows from heap 0 prove no period. The `results` have 16 bits
    /// each of the least period or 0, of the heaps up to the last that differs from the one a period
    /// before, and of the largest value of the last run.
    #[inline(always)]
    pub fn settle(&mut self, mut open: Row<S>, results: &mut Slices<S>) -> Row<S> {
        let none = row::empty(self.simd);
        results.fill(none);
        let [period, end, largest, _] = results.as_chunks_mut::<16>().0 else { unreachable!() };
        let longest = (self.heaps - self.window) / BLOCK * BLOCK;
        for below in (0..longest).step_by(BLOCK) {
            for (offset, differs) in self.refute(below, open).into_iter().enumerate() {
                row::count::<S>(period, below + offset + 1, open);
                open &= differs;
            }
        }
        row::decode::<S>(period);
        for bit in &mut *period {
            *bit &= !open;
        }

        // Each lane is delayed by its own period, a bit at a time, and compared with itself.
        let differs = &mut self.differs;
        differs.clear();
        differs.resize(self.heaps, none);
        for code in &self.codes[..self.depth] {
            let code = &code[PADDING..][..self.heaps];
            self.delayed.clear();
            self.delayed.extend_from_slice(code);
            let delayed = &mut self.delayed[..];
            for (bit, &lanes) in period.iter().enumerate() {
                if row::is_empty::<S>(lanes) {
                    continue;
                }
                for heap in (1 << bit..delayed.len()).rev() {
                    delayed[heap] ^= (delayed[heap] ^ delayed[heap - (1 << bit)]) & lanes;
                }
            }
            for ((differs, &row), &delayed) in differs.iter_mut().zip(code).zip(&*delayed) {
                *differs |= row ^ delayed;
            }
        }
        let mut later = none;
        for (heap, &differs) in differs.iter().enumerate().rev() {
            later |= differs;
            row::count::<S>(end, heap + 1, later);
        }
        row::decode::<S>(end);

        for (value, &reached) in self.reached.iter().enumerate() {
            row::count::<S>(largest, value + 1, reached);
        }
        row::decode::<S>(largest);
        open
    }
}

/// What some heaps have seen before any option: the value 0, if they are `stuck`.
#[inline(always)]
fn barred<R: Copy, const ROWS: usize, const N: usize>(
    none: R,
    stuck: Option<&[R]>,
) -> [[R; N]; ROWS] {
    let mut seen = [[none; N]; ROWS];
    if let Some(stuck) = stuck {
        for row in 0..ROWS {
            seen[row][0] = stuck[row];
        }
    }
    seen
}
