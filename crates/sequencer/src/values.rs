//! The values of a range of heaps, for one game, in pieces.

use std::ops::RangeInclusive;
use std::path::Path;

use grundy_core::family::key;
use grundy_core::game::Need;
use grundy_core::period::{Period, Verdict};
use grundy_core::text::shortened;
use grundy_core::{Error, Game, HeapGame, Result, argument};
use grundy_heaps::checkpoint::{
    Piece, PieceVisit, Reader, Request, Waypoint, limit_flag, misere_flag,
};
use grundy_heaps::{Job, Route, p_positions};

use crate::analyst::{Analyst, Learnt};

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

/// A request for values.
pub struct ValuesJob<'a> {
    pub analyst: Analyst<'a>,
    /// Its end is below 2^63.
    pub heaps: RangeInclusive<u64>,
    pub p_positions: bool,
    /// The values are only counted, so one period may stand for many.
    pub histogram: bool,
}

impl ValuesJob<'_> {
    /// The values of one game.
    pub fn game(
        &self,
        game: &Game,
        checkpoint: Option<&Path>,
        visit: &mut PieceVisit,
    ) -> Result<Learnt> {
        let route = self.analyst.route(game);
        if route.stream.is_none() {
            return self.deliver(&route, checkpoint, &mut Waypoint::default(), visit);
        }
        let name = game.to_string();
        let mut place = self.open(&key::game(&name), &name, checkpoint, visit)?;
        self.deliver(&route, None, &mut place, visit)
    }

    /// The request as a checkpoint's key has it.
    pub fn flags(&self) -> String {
        format!(
            "--from {} --to {}{}{}{}",
            self.heaps.start(),
            self.heaps.end(),
            misere_flag(self.analyst.play),
            if self.p_positions { " --p-positions" } else { "" },
            limit_flag(self.analyst.limit),
        )
    }

    /// Opens the checkpoint of the game or family with this `key`, and delivers its pieces again.
    pub fn open(
        &self,
        key: &str,
        typed: &str,
        checkpoint: Option<&Path>,
        visit: &mut PieceVisit,
    ) -> Result<Waypoint> {
        let Some(path) = checkpoint else { return Ok(Waypoint::default()) };
        let flags = self.flags();
        let description = format!("values {} {flags}", shortened(typed, 80));
        let request = Request { key: format!("values {key} {flags}"), description };
        Waypoint::open(path, &request, self.analyst.control, visit)
    }

    /// The values of the member of a family that `place` stands at.
    pub fn member(&self, game: &Game, place: &mut Waypoint, visit: &mut PieceVisit) -> Result<()> {
        let (route, from) = (self.analyst.route(game), *self.heaps.start().max(&1));
        // Nobody asks for a member's period, so it is sought only as a short cut.
        let is_near = from == 1 || from <= self.analyst.limit_on(&route);
        let limit = if is_near { Some(from) } else { self.analyst.limit };
        let analyst = Analyst { limit, ..self.analyst };
        let job = ValuesJob { analyst, heaps: self.heaps.clone(), ..*self };
        job.deliver(&route, None, place, visit).map(drop)
    }

    fn deliver(
        &self,
        route: &Route,
        checkpoint: Option<&Path>,
        place: &mut Waypoint,
        visit: &mut PieceVisit,
    ) -> Result<Learnt> {
        let (from, to, control) = (*self.heaps.start(), *self.heaps.end(), self.analyst.control);
        let mut heap = from.max(place.heap);
        let set =
            if let Some(&HeapGame::Infinite(set)) = route.heap_game { Some(set) } else { None };
        if to - from >= MAX_VALUES && (set.is_some() || route.is_line || route.is_search) {
            return Err(too_many_values());
        }
        if let Some(set) = set.filter(|_| self.p_positions) {
            p_positions(set, route.play, to, checkpoint, control, &mut |found| {
                let found = &found[found.partition_point(|&p| p < heap)..];
                let Some(last) = found.last() else { return Ok(()) };
                let heaps = std::mem::replace(&mut heap, last + 1)..last + 1;
                let cells = found.iter().map(|&p| p as i64).collect();
                place.deliver(Piece { slot: place.slot, heaps, cells, periods: None }, visit)
            })?;
            return Ok(Learnt { verdict: Verdict::Open, of_outcomes: true, statistics: None });
        }
        let (learnt, mut read) = self.reader(route, checkpoint, place)?;
        let walked = self.walked(heap, learnt.verdict)?;
        control.begin(walked - from, "heaps");
        while heap < walked {
            let piece = read(heap..walked.min(heap + PIECE), place)?;
            heap = piece.heaps.end;
            place.deliver(piece, visit)?;
            control.reach(heap - from);
        }
        self.repeat(heap, learnt.verdict, read, place, visit)?;
        Ok(learnt)
    }

    /// Reads the heaps from the route's stream if it has one, or else from its values.
    fn reader<'r>(
        &self,
        route: &Route<'r>,
        checkpoint: Option<&Path>,
        place: &mut Waypoint,
    ) -> Result<(Learnt, Reader<'r>)> {
        let (from, to, analyst) = (*self.heaps.start(), *self.heaps.end(), &self.analyst);
        let need = if self.p_positions { Need::Outcome } else { Need::Value };
        if let Some(stream) = &route.stream {
            let heaps = analyst.heaps_for(route, from, to);
            let job = analyst.job(heaps.min(analyst.limit_on(route)), need, None);
            let (verdict, read) = stream(&Job { first: from, ..job }, place)?;
            if verdict.proved().is_none() && heaps <= to {
                return Err(route.out_of_reach(from, heaps));
            }
            return Ok((Learnt { verdict, of_outcomes: self.p_positions, statistics: None }, read));
        }
        // Only a period reaches so far, as it does for a far first heap.
        let first = if to - from >= MAX_VALUES { to } else { from };
        let (stretch, learnt) = analyst.stretch(route.game, need, first, to, checkpoint)?;
        let control = analyst.control.clone();
        let read: Reader = Box::new(move |heaps, place| {
            control.check()?;
            Ok(Piece::new(place.slot, heaps.clone(), need, stretch.cells(heaps)?.into_iter()))
        });
        Ok((learnt, read))
    }

    /// Where a walk from `heap` stops: at the end, or else whole periods before it, if the request
    /// does not need each heap. No heap after it has a 0 that a saltus will lift.
    fn walked(&self, heap: u64, verdict: Verdict) -> Result<u64> {
        let end = self.heaps.end() + 1;
        let repeats = |p: &Period| self.histogram || (self.p_positions && p.period <= MAX_REPEATED);
        let mut stop = end;
        if let Some(Period { preperiod, period, .. }) = verdict.proved().filter(repeats)
            && let Some(rest) = end.checked_sub(heap.max(preperiod + period))
            && rest / period > 1
        {
            stop -= rest / period * period;
        }
        if stop.saturating_sub(heap) > MAX_VALUES { Err(too_many_values()) } else { Ok(stop) }
    }

    /// Delivers the whole periods from `start` to the end, from a reading of the first. None of
    /// this is committed to a checkpoint before the game is done.
    fn repeat(
        &self,
        start: u64,
        verdict: Verdict,
        mut read: Reader,
        place: &mut Waypoint,
        visit: &mut PieceVisit,
    ) -> Result<()> {
        let (end, control) = (self.heaps.end() + 1, self.analyst.control);
        let Some(Period { period, saltus, .. }) = verdict.proved().filter(|_| start < end) else {
            return Ok(());
        };
        let (times, mut heap, mut zeros) = ((end - start) / period, start, Vec::new());
        while heap < start + period {
            let piece = read(heap..(start + period).min(heap + PIECE), place)?;
            heap = piece.heaps.end;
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
}
