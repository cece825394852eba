//! The least period and preperiod of one game, in memory that does not grow with them.
//!
//! A *window* is a run of as many heaps as the largest move, m. It fixes all that follows, so the
//! first window to come again does so after the least period p, and the proof reads n₀ + p + m heaps.
//!
//! Most games are short, and we keep all their cells and look for the last window among them. For
//! the others we keep one *mark* window and move it on each time the run has doubled (Brent). When
//! the mark comes again, two streams p apart find the preperiod.

use std::ops::Range;

use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::{Control, Result};
use serde::{Deserialize, Serialize};

use super::stream::{Encoding, Mode, Snapshot, Stream};
use crate::pattern::least_divisor;
use crate::repeat::window::{Needle, Toward, common_suffix};

/// A short run starts with this many windows, and doubles each time. A later start wastes
/// heaps on short games; an earlier one wastes searches on long ones.
const FIRST_WINDOWS: u64 = 3;
/// A run is short up to this many bytes of cells.
const SHORT_BYTES: u64 = 1 << 21;

/// The first bit of each cell of 1, 2, 4 and 8 bytes.
const FIRST_BITS: [u128; 4] =
    [u128::MAX / 0xff, u128::MAX / 0xffff, u128::MAX / 0xffff_ffff, 1 << 64 | 1];

/// What is known of a game within a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    pub verdict: Verdict,
    /// The largest value, and its first heap.
    pub largest: (u64, u64),
}

/// A long search, as a checkpoint holds it. It is sound under any limit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SearchState {
    /// No window after `mark`, up to that of `head`, equals it.
    Seeking { mark: Snapshot, head: Snapshot },
    /// The stream that is to run a period ahead is on its way there.
    Parting { period: u64, ahead: Snapshot },
    /// Each heap from `preperiod` up to that of `behind` equals the heap a period later.
    Comparing { period: u64, preperiod: u64, behind: Snapshot, ahead: Snapshot },
}

/// Is offered the state at each stride, and at the end (with `true`); it saves it when it likes.
pub type Keeper<'a> = dyn FnMut(&dyn Fn() -> SearchState, bool) -> Result<()> + 'a;

/// The verdict on a proved `period` of a game whose largest move is `reach`.
fn verdict(preperiod: u64, period: u64, reach: u64, limit: u64) -> Verdict {
    let (heaps, theorem) = (preperiod + period + reach, Theorem::Subtraction);
    let period = Period { preperiod, period, saltus: 0 };
    if heaps <= limit { Verdict::Proved { period, theorem, heaps } } else { Verdict::Open }
}

/// The least heap from which on all of `heaps` come again a period later, in the bits of `mask`.
#[inline]
fn agreement(behind: &Stream, ahead: &Stream, heaps: Range<u64>, period: u64, mask: u128) -> u64 {
    let later = ahead.cells(heaps.start + period..heaps.end + period);
    let same = common_suffix(behind.cells(heaps.clone()), later, mask);
    heaps.end - (same >> behind.encoding().width().ilog2()) as u64
}

/// A search for one game's period from at most `limit` heaps.
pub struct PeriodSearch<'a> {
    pub moves: &'a [u32],
    pub mode: Mode,
    pub limit: u64,
    pub control: &'a Control,
}

impl PeriodSearch<'_> {
    pub fn run(&self) -> Result<Found> {
        self.run_on(&mut Stream::new(self.moves, self.mode)).map(|(found, _)| found)
    }

    /// As [`PeriodSearch::run`] for values, and if their period is proved, that of the outcomes too.
    pub fn run_both(&self) -> Result<(Found, Verdict)> {
        let mut stream = Stream::new(self.moves, self.mode);
        let (found, is_short) = self.run_on(&mut stream)?;
        let Some(Period { preperiod, period, .. }) = found.verdict.proved() else {
            return Ok((found, Verdict::Open));
        };
        let (true, Encoding::OneHot(width)) = (is_short, stream.encoding()) else {
            stream.release();
            let outcomes = PeriodSearch { mode: Mode { outcomes: true, ..self.mode }, ..*self };
            return Ok((found, outcomes.run()?.verdict));
        };
        // An outcome is a cell's first bit, and the outcomes' period divides that of the values.
        let mask = FIRST_BITS[width.ilog2() as usize];
        let agreement = |from, to, period| agreement(&stream, &stream, from..to, period, mask);
        let least = least_divisor(period as u32, |period| {
            agreement(preperiod, preperiod + stream.reach(), period.into()) == preperiod
        });
        let (preperiod, period) = (agreement(0, preperiod, least.into()), least.into());
        Ok((found, verdict(preperiod, period, stream.reach(), self.limit)))
    }

    /// The result, and whether `stream`, which starts at heap 0, holds all the heaps of a proof.
    fn run_on(&self, stream: &mut Stream) -> Result<(Found, bool)> {
        let reach = stream.reach();
        let (mut heaps, mut next) = (0, FIRST_WINDOWS * reach + 2);
        let is_short =
            |heaps: u64, stream: &Stream| heaps * stream.encoding().width() as u64 <= SHORT_BYTES;
        while heaps < self.limit && is_short(next.min(self.limit), stream) {
            while heaps < next.min(self.limit) && is_short(heaps, stream) {
                self.control.check()?;
                stream.extend(next.min(self.limit).min(heaps + stream.stride()));
                heaps = stream.end().min(self.limit);
            }
            if heaps > reach
                && let Some((preperiod, period)) = self.cycle(stream, heaps - reach)
            {
                let verdict = verdict(preperiod, period, reach, heaps);
                return Ok((self.found(verdict, stream.first_heaps()), true));
            }
            next = 2 * heaps;
        }
        // No proof is as short as a window.
        let heaps = heaps.max(reach.min(self.limit));
        stream.skip_to(heaps, self.control, |_, _| Ok(()))?;
        if heaps == self.limit {
            return Ok((self.found(Verdict::Open, stream.first_heaps()), false));
        }
        Ok((self.seek_from(stream, heaps, &mut |_, _| Ok(()))?, false))
    }

    /// The preperiod and period, if the window at `last` has come before.
    fn cycle(&self, stream: &Stream, last: u64) -> Option<(u64, u64)> {
        let earlier = self.find(stream, 0..last, stream.cells_from(last), Toward::Start)?;
        Some((agreement(stream, stream, 0..earlier, last - earlier, u128::MAX), last - earlier))
    }

    /// The first or last heap of `starts` at which `window` starts.
    fn find(
        &self,
        stream: &Stream,
        starts: Range<u64>,
        window: &[u8],
        toward: Toward,
    ) -> Option<u64> {
        let width = stream.encoding().width();
        let window = Needle { bytes: window, length: stream.reach() as usize * width, width };
        let (cells, end) =
            (stream.cells_from(starts.start), (starts.end - starts.start) as usize * width);
        let found = window.find(self.mode.level, cells, end, toward);
        found.map(|at| starts.start + (at >> width.ilog2()) as u64)
    }

    /// Goes on from `state`, or from the start.
    pub fn resume(&self, state: Option<SearchState>, keeper: &mut Keeper) -> Result<Found> {
        match state {
            Some(SearchState::Seeking { mark, head }) => self.seek(mark, head, keeper),
            Some(SearchState::Parting { period, ahead }) => self.part(period, ahead, keeper),
            Some(SearchState::Comparing { period, preperiod, behind, ahead }) => {
                self.compare(period, preperiod, [behind, ahead], keeper)
            }
            None => {
                let mut stream = Stream::new(self.moves, self.mode);
                let reach = stream.reach();
                stream.skip_to(reach, self.control, |_, _| Ok(()))?;
                self.seek_from(&mut stream, reach, keeper)
            }
        }
    }

    /// Starts a long search at `heap`, whose window `stream` holds.
    fn seek_from(&self, stream: &mut Stream, heap: u64, keeper: &mut Keeper) -> Result<Found> {
        let mark = stream.snapshot(heap);
        stream.release();
        self.seek(mark.clone(), mark, keeper)
    }

    fn seek(&self, mut mark: Snapshot, head: Snapshot, keeper: &mut Keeper) -> Result<Found> {
        let (mut stream, mut heaps) = (Stream::resume(self.moves, self.mode, &head), head.heap);
        drop(head);
        let reach = stream.reach();
        let mut window = (stream.encoding(), stream.encoded(&mark.window));
        self.control.begin(self.limit.saturating_mul(2), "heaps");
        loop {
            // If the proof fits, a mark at the limit is in the cycle and p is at most limit − m.
            let is_final = mark.heap >= self.limit;
            let goal = match is_final {
                true => mark.heap + self.limit.saturating_sub(reach),
                false => self.limit.min(2 * mark.heap),
            };
            let save = || SearchState::Seeking { mark: mark.clone(), head: stream.snapshot(heaps) };
            keeper(&save, is_final && heaps >= goal)?;
            self.control.check()?;
            if heaps >= goal {
                if is_final {
                    return Ok(self.found(Verdict::Open, stream.first_heaps()));
                }
                mark = stream.snapshot(heaps);
                window = (stream.encoding(), stream.encoded(&mark.window));
                continue;
            }
            let next = goal.min(heaps + stream.stride());
            stream.forget_before(heaps);
            stream.extend(next);
            if window.0 != stream.encoding() {
                window = (stream.encoding(), stream.encoded(&mark.window));
            }
            if let Some(start) =
                self.find(&stream, heaps + 1 - reach..next + 1 - reach, &window.1, Toward::End)
            {
                let ahead =
                    Snapshot { first_heaps: stream.first_heaps().to_vec(), ..Snapshot::default() };
                let period = start + reach - mark.heap;
                drop((stream, mark, window));
                return self.part(period, ahead, keeper);
            }
            heaps = next;
            self.control.reach(heaps);
        }
    }

    fn part(&self, period: u64, ahead: Snapshot, keeper: &mut Keeper) -> Result<Found> {
        let mut stream = Stream::resume(self.moves, self.mode, &ahead);
        if period + stream.reach() > self.limit {
            keeper(&|| SearchState::Parting { period, ahead: ahead.clone() }, true)?;
            return Ok(self.found(Verdict::Open, stream.first_heaps()));
        }
        self.control.begin(period, "heaps, for the preperiod");
        stream.skip_to(period, self.control, |stream, heap| {
            self.control.reach(heap);
            keeper(&|| SearchState::Parting { period, ahead: stream.snapshot(heap) }, false)
        })?;
        // With all the values known from the start, the two streams have one encoding.
        let behind = Snapshot { first_heaps: ahead.first_heaps, ..Snapshot::default() };
        let both = [behind, stream.snapshot(period)];
        drop((stream, ahead.window));
        self.compare(period, 0, both, keeper)
    }

    fn compare(
        &self,
        period: u64,
        mut preperiod: u64,
        both: [Snapshot; 2],
        keeper: &mut Keeper,
    ) -> Result<Found> {
        let mut heaps = both[0].heap;
        let [mut behind, mut ahead] = both.map(|at| Stream::resume(self.moves, self.mode, &at));
        let reach = behind.reach();
        self.control.begin(0, "heaps of the preperiod");
        loop {
            let verdict = verdict(preperiod, period, reach, self.limit);
            let ended = verdict == Verdict::Open || heaps >= preperiod + reach;
            let save = || {
                let (behind, ahead) = (behind.snapshot(heaps), ahead.snapshot(heaps + period));
                SearchState::Comparing { period, preperiod, behind, ahead }
            };
            keeper(&save, ended)?;
            if ended {
                return Ok(self.found(verdict, ahead.first_heaps()));
            }
            self.control.check()?;
            let next = heaps + behind.stride();
            for (stream, shift) in [(&mut behind, 0), (&mut ahead, period)] {
                stream.forget_before(heaps + shift);
                stream.extend(next + shift);
            }
            let agreed_from = agreement(&behind, &ahead, heaps..next, period, u128::MAX);
            if agreed_from > heaps {
                preperiod = agreed_from;
            }
            heaps = next;
            self.control.reach(heaps);
        }
    }

    fn found(&self, verdict: Verdict, first_heaps: &[u64]) -> Found {
        let value = first_heaps.iter().rposition(|&heap| heap < self.limit).unwrap_or(0);
        Found { verdict, largest: (value as u64, first_heaps[value]) }
    }
}
