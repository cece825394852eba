//! The values of a range of heaps, for one game, in pieces.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use grundy_core::game::Need;
use grundy_core::period::{Period, Verdict};
use grundy_core::text::shortened;
use grundy_core::{Error, Game, Result, argument};
use serde::{Deserialize, Serialize};

use crate::Route;
use crate::analysis::{Analyst, Learnt, misere_flag, out_of_reach};
use crate::checkpoint::{Journal, Request};
use crate::subtraction::search::{PeriodSearch, State};
use crate::subtraction::{Snapshot, Stream};

/// The heaps in one piece. Games with no more than this are computed side by side.
pub const PIECE: u64 = 1 << 16;
/// The most values that one request walks, and the most P-positions that it lists.
pub const MAX_VALUES: u64 = 1_000_000_000_000;
/// The longest period whose P-positions are held, to be repeated.
const MAX_REPEATED: u64 = 1 << 24;

pub fn too_many_values() -> Error {
    Error::limit(format!(
        "too many values: the limit is 10^12 in one request; reach a far heap with {}",
        argument("from")
    ))
}

/// A run of one game's heaps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub slot: u64,
    pub heaps: Range<u64>,
    /// The heaps' values, or just those heaps that are P-positions.
    pub cells: Vec<i64>,
    /// For a histogram: it stands for this many periods, each higher by this saltus.
    #[serde(skip)]
    pub periods: Option<(u64, u64)>,
}

impl Piece {
    /// Its heaps and their values.
    pub fn columns(self, p_positions: bool) -> [Vec<i64>; 2] {
        match p_positions {
            true => {
                let zeros = vec![0; self.cells.len()];
                [self.cells, zeros]
            }
            false => [self.heaps.map(|heap| heap as i64).collect(), self.cells],
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Record {
    Piece(Piece),
    /// All pieces before this slot are recorded.
    Finished(u64),
    /// The search for the period of the game in hand.
    Search(State),
    /// That game's stream, on its way to the first heap or past it.
    Stream(Snapshot),
}

/// A request for values.
pub struct Job<'a> {
    pub analyst: Analyst<'a>,
    /// Its end is below 2^63.
    pub heaps: RangeInclusive<u64>,
    pub p_positions: bool,
    /// The values are only counted, so one period may stand for many.
    pub histogram: bool,
}

/// Takes pieces in order.
pub type Visit<'a> = dyn FnMut(Piece) -> Result<()> + Send + 'a;

/// Where a run stands, and the checkpoint that remembers it.
#[derive(Default)]
pub struct Place {
    journal: Option<Journal<Record>>,
    pub slot: u64,
    /// The heaps below this one of the game in `slot` are delivered.
    heap: u64,
    search: Option<State>,
    stream: Option<Snapshot>,
}

impl Place {
    pub fn deliver(&mut self, piece: Piece, visit: &mut Visit) -> Result<()> {
        self.heap = piece.heaps.end;
        let record = Record::Piece(piece);
        self.journal.as_mut().map(|journal| journal.append(&record)).transpose()?;
        let Record::Piece(piece) = record else { unreachable!() };
        visit(piece)
    }

    fn save(&mut self, now: bool, record: impl FnOnce() -> Record) -> Result<()> {
        match &mut self.journal {
            Some(journal) if now || journal.is_due() => journal.commit(&record()),
            _ => Ok(()),
        }
    }

    /// Records that every game before `slot` is delivered, and commits that if it is due or `now`.
    pub fn finish_before(&mut self, slot: u64, now: bool) -> Result<()> {
        self.move_to(slot);
        match &mut self.journal {
            Some(journal) if now || journal.is_due() => journal.commit(&Record::Finished(slot)),
            // Even so the record must precede those of the next game.
            Some(journal) => journal.append(&Record::Finished(slot)),
            None => Ok(()),
        }
    }

    fn move_to(&mut self, slot: u64) {
        (self.slot, self.heap, self.search, self.stream) = (slot, 0, None, None);
    }
}

impl Job<'_> {
    /// The values of one game.
    pub fn game(
        &self,
        game: &Game,
        checkpoint: Option<&Path>,
        visit: &mut Visit,
    ) -> Result<Learnt> {
        if let Route::Subtraction(moves) = self.analyst.route(game) {
            let name = game.to_string();
            let mut place =
                self.open(&grundy_core::family::key::game(&name), &name, checkpoint, visit)?;
            return self.subtraction(game, moves, &mut place, visit);
        }
        self.other(game, checkpoint, &mut Place::default(), visit)
    }

    /// The request as a checkpoint's key has it.
    pub fn flags(&self) -> String {
        format!(
            "--from {} --to {}{}{}{}",
            self.heaps.start(),
            self.heaps.end(),
            misere_flag(self.analyst.play),
            if self.p_positions { " --p-positions" } else { "" },
            self.analyst.limit.map_or(String::new(), |limit| format!(" --limit {limit}")),
        )
    }

    /// Opens the checkpoint of the game or family with this `key`, and delivers its pieces again.
    pub fn open(
        &self,
        key: &str,
        typed: &str,
        checkpoint: Option<&Path>,
        visit: &mut Visit,
    ) -> Result<Place> {
        let mut place = Place::default();
        let Some(path) = checkpoint else { return Ok(place) };
        let flags = self.flags();
        let description = format!("values {} {flags}", shortened(typed, 80));
        let request = Request { key: format!("values {key} {flags}"), description };
        let journal = Journal::open(path, &request, |record| {
            match record {
                Record::Piece(piece) => place.deliver(piece, visit)?,
                Record::Finished(slot) => place.move_to(slot),
                Record::Search(state) => place.search = Some(state),
                Record::Stream(snapshot) => place.stream = Some(snapshot),
            }
            self.analyst.control.check()
        })?;
        Ok(Place { journal: Some(journal), ..place })
    }

    /// The values of the member of a family that `place` stands at.
    pub fn member(&self, game: &Game, place: &mut Place, visit: &mut Visit) -> Result<()> {
        let (from, to) = (*self.heaps.start(), *self.heaps.end());
        // Nobody asks for a member's period, so it is sought only as a short cut.
        let limit =
            Some(from.max(1)).filter(|&from| from == 1 || from <= self.analyst.limit_for(game));
        let analyst = Analyst { limit: limit.or(self.analyst.limit), ..self.analyst };
        let job = Job { analyst, heaps: from..=to, ..*self };
        match analyst.route(game) {
            Route::Subtraction(moves) => job.subtraction(game, moves, place, visit).map(drop),
            _ => job.other(game, None, place, visit).map(drop),
        }
    }

    fn subtraction(
        &self,
        game: &Game,
        moves: &[u32],
        place: &mut Place,
        visit: &mut Visit,
    ) -> Result<Learnt> {
        let (from, end, control) =
            (*self.heaps.start(), self.heaps.end() + 1, self.analyst.control);
        let (mode, most) = (self.analyst.mode(self.p_positions), self.analyst.limit_for(game));
        let limit = self.analyst.heaps_for(game, from, end - 1).min(most);
        let search = PeriodSearch { moves, mode, limit, control };
        let found = match place.journal {
            None => search.run()?,
            Some(_) => search.resume(place.search.take(), &mut |state, ended| {
                place.save(ended || control.check().is_err(), || Record::Search(state()))
            })?,
        };
        // The stream runs `shift` heaps behind those that it stands for.
        let shift = match found.verdict.proved() {
            Some(p) => from.saturating_sub(p.preperiod) / p.period * p.period,
            None if from > most && !self.analyst.computes(end - 1) => {
                return Err(out_of_reach(game, from, limit));
            }
            None => 0,
        };
        let mut stream = Stream::resume(moves, mode, &place.stream.take().unwrap_or_default());
        let mut heap = from.max(place.heap);
        let walked = self.walked(heap, found.verdict)?;
        stream.skip_to(heap - shift, control, |stream, at| {
            place.save(control.check().is_err(), || Record::Stream(stream.snapshot(at)))
        })?;
        control.begin(walked - from, "heaps");
        while heap < walked {
            let next = walked.min(heap + stream.stride());
            stream.forget_before(heap - shift);
            stream.extend(next - shift);
            let values = stream.values(heap - shift..next - shift).map(i64::from);
            place.deliver(self.piece(place.slot, heap..next, values), visit)?;
            place
                .save(control.check().is_err(), || Record::Stream(stream.snapshot(next - shift)))?;
            control.reach(next - from);
            control.check()?;
            heap = next;
        }
        self.repeat(heap, found.verdict, place, visit, |heaps| {
            stream.forget_before(heaps.start - shift);
            stream.extend(heaps.end - shift);
            Ok(stream.values(heaps.start - shift..heaps.end - shift).map(i64::from).collect())
        })?;
        Ok(Learnt { verdict: found.verdict, of_outcomes: self.p_positions, statistics: None })
    }

    fn other(
        &self,
        game: &Game,
        checkpoint: Option<&Path>,
        place: &mut Place,
        visit: &mut Visit,
    ) -> Result<Learnt> {
        let (from, to, control) = (*self.heaps.start(), *self.heaps.end(), self.analyst.control);
        let mut heap = from.max(place.heap);
        let is_far = to - from >= MAX_VALUES;
        if is_far
            && matches!(
                self.analyst.route(game),
                Route::Infinite(_) | Route::Line(_) | Route::Search
            )
        {
            return Err(too_many_values());
        }
        if let (Route::Infinite(set), true) = (self.analyst.route(game), self.p_positions) {
            let play = self.analyst.play;
            crate::p_positions_with(set, play, to, checkpoint, control, &mut |found| {
                let found = &found[found.partition_point(|&p| p < heap)..];
                let Some(last) = found.last() else { return Ok(()) };
                let heaps = std::mem::replace(&mut heap, last + 1)..last + 1;
                let cells = found.iter().map(|&p| p as i64).collect();
                place.deliver(Piece { slot: place.slot, heaps, cells, periods: None }, visit)
            })?;
            return Ok(Learnt { verdict: Verdict::Open, of_outcomes: true, statistics: None });
        }
        let need = if self.p_positions { Need::Outcome } else { Need::Value };
        // Only a period reaches so far, as it does for a far first heap.
        let first = if is_far { to } else { from };
        let (sequence, learnt) = self.analyst.stretch(game, need, first, to, checkpoint)?;
        let walked = self.walked(heap, learnt.verdict)?;
        control.begin(walked - from, "heaps");
        while heap < walked {
            control.check()?;
            let next = walked.min(heap + PIECE);
            let values = sequence.cells(heap..next)?;
            place.deliver(self.piece(place.slot, heap..next, values.into_iter()), visit)?;
            control.reach(next - from);
            heap = next;
        }
        self.repeat(heap, learnt.verdict, place, visit, |heaps| sequence.cells(heaps))?;
        Ok(learnt)
    }

    /// Where a walk from `heap` stops: at the end, or else whole periods before it, if the request
    /// does not need each heap. No heap after it has a 0 that a saltus will lift.
    fn walked(&self, heap: u64, verdict: Verdict) -> Result<u64> {
        let end = self.heaps.end() + 1;
        let repeats = |p: &Period| self.histogram || (self.p_positions && p.period <= MAX_REPEATED);
        let stop =
            verdict.proved().filter(repeats).and_then(|Period { preperiod, period, .. }| {
                let start = heap.max(preperiod + period);
                end.checked_sub(start)
                    .filter(|&rest| rest / period > 1)
                    .map(|rest| start + rest % period)
            });
        let stop = stop.unwrap_or(end);
        if stop.saturating_sub(heap) > MAX_VALUES { Err(too_many_values()) } else { Ok(stop) }
    }

    /// Delivers the whole periods from `start` to the end, from the `values` of the first. None of
    /// this is committed to a checkpoint before the game is done.
    fn repeat(
        &self,
        start: u64,
        verdict: Verdict,
        place: &mut Place,
        visit: &mut Visit,
        mut values: impl FnMut(Range<u64>) -> Result<Vec<i64>>,
    ) -> Result<()> {
        let (end, control) = (self.heaps.end() + 1, self.analyst.control);
        let Some(Period { period, saltus, .. }) = verdict.proved().filter(|_| start < end) else {
            return Ok(());
        };
        let (times, mut zeros) = ((end - start) / period, Vec::new());
        for first in (start..start + period).step_by(PIECE as usize) {
            control.check()?;
            let heaps = first..(start + period).min(first + PIECE);
            let piece = self.piece(place.slot, heaps.clone(), values(heaps)?.into_iter());
            match self.p_positions {
                true => zeros.extend(piece.cells),
                false => visit(Piece { periods: Some((times, saltus)), ..piece })?,
            }
        }
        if zeros.is_empty() {
            return Ok(());
        }
        if times.saturating_mul(zeros.len() as u64) > MAX_VALUES {
            return Err(too_many_values());
        }
        control.begin(end - start, "heaps");
        let at_once = PIECE.div_ceil(zeros.len() as u64);
        for first in (0..times).step_by(at_once as usize) {
            control.reach(first * period);
            control.check()?;
            let periods = first..times.min(first + at_once);
            let heaps = start + periods.start * period..start + periods.end * period;
            let mut cells = Vec::with_capacity(at_once as usize * zeros.len());
            for shift in periods.map(|passed| (passed * period) as i64) {
                cells.extend(zeros.iter().map(|zero| zero + shift));
            }
            place.deliver(Piece { slot: place.slot, heaps, cells, periods: None }, visit)?;
        }
        Ok(())
    }

    fn piece(&self, slot: u64, heaps: Range<u64>, values: impl Iterator<Item = i64>) -> Piece {
        let cells = match self.p_positions {
            true => {
                heaps.clone().zip(values).filter(|&(_, v)| v == 0).map(|(h, _)| h as i64).collect()
            }
            false => values.collect(),
        };
        Piece { slot, heaps, cells, periods: None }
    }
}
