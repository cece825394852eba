//! The periods in a history. Each answer is the one that all the values would give.

use std::ops::Range;

use grundy_core::Result;
use grundy_core::period::{Period, Verdict};

use super::history::{History, Piece};
use crate::job::Context;
use crate::pattern::{is_conjecture, least_divisor, outcome_verdict};
use crate::repeat::window::{Needle, Toward};

/// The most outcomes that are searched for, to show that the last of them repeat under no shift.
const LAST_OUTCOMES: u64 = 1 << 16;

impl History {
    /// The least period of the values so far, if a state has come again.
    pub fn cycle(&mut self, context: Context) -> Result<Option<Period>> {
        let Some((preperiod, period)) = self.repeat else { return Ok(None) };
        let mut cycle = Period { preperiod, period, saltus: 0 };
        if !self.is_least {
            cycle = self.least_period(cycle, |value| value, context)?;
            (self.repeat, self.is_least) = (Some((cycle.preperiod, cycle.period)), true);
        }
        Ok(Some(cycle))
    }

    /// The least period and preperiod of `of` each value, which repeats under `known`.
    fn least_period(&self, known: Period, of: fn(u16) -> u16, context: Context) -> Result<Period> {
        let (start, mut failure) = (known.preperiod, Ok(()));
        let mut period = known.period;
        least_divisor(period, |shift| {
            let exception =
                self.exceptions(start..start + period - shift, shift, of, context).next();
            match &exception {
                None => period = shift,
                Some(Err(error)) => failure = Err(error.clone()),
                Some(Ok(_)) => {}
            }
            exception.is_none()
        });
        failure?;
        let mut end = start;
        for (from, _) in self.marks().rev().filter(|&(heap, _)| heap < start) {
            let mut exceptions = self.exceptions(from..end, period, of, context);
            if let Some(last) = exceptions.try_fold(None, |_, heap| heap.map(Some))? {
                return Ok(Period { preperiod: last + 1, period, saltus: 0 });
            }
            end = from;
        }
        Ok(Period { preperiod: 0, period, saltus: 0 })
    }

    /// Some of the `heaps` that differ from the heap `shift` later, increasing, and ending with the
    /// last of them.
    fn exceptions<'a>(
        &self,
        heaps: Range<u64>,
        shift: u64,
        of: fn(u16) -> u16,
        context: Context<'a>,
    ) -> impl Iterator<Item = Result<u64>> + 'a {
        let later = self.pieces(heaps.start + shift..heaps.end + shift, context);
        let last_in = move |(first, early): Piece, (_, late): Piece| {
            let last = early.iter().zip(&late).rposition(|(&a, &b)| a != b && of(a) != of(b));
            last.map(|at| first + at as u64)
        };
        let pairs = self.pieces(heaps, context).zip(later);
        pairs.map(move |(early, late)| Ok(last_in(early?, late?))).filter_map(Result::transpose)
    }

    /// The verdict on the first `limit` heaps, which hold no proof; or `None` if only all the values
    /// can tell.
    ///
    /// A pattern with no saltus repeats a state within two thirds of them, so it is the `cycle`.
    /// Under a saltus s, the values from the half to two thirds come again s higher, and those of
    /// the last third came s lower before. The values that occur nearly always rule that out.
    pub fn unproved(
        &self,
        cycle: Option<Period>,
        limit: u64,
        context: Context,
    ) -> Result<Option<Verdict>> {
        if let Some(cycle) = cycle.filter(|&cycle| is_conjecture(cycle, limit)) {
            return Ok(Some(Verdict::Conjectured(cycle)));
        }
        let census = |heaps| self.census(heaps, context);
        let (two_thirds, all) = (census(limit - limit / 3)?, census(limit)?);
        // Any mark before the third serves for what came before.
        let (_, third) = self.marks().rfind(|&(heap, _)| heap <= limit / 3).expect("0 is marked");
        let (last, earlier) = (all.less(&two_thirds), all.less(third));
        let mut saltuses: Vec<usize> = (1..all.counts.len()).collect();
        saltuses.retain(|&saltus| {
            last.classes()
                .all(|(value, ..)| value.checked_sub(saltus).is_some_and(|v| earlier.has(v)))
        });
        if !saltuses.is_empty() {
            let middle = two_thirds.less(&census(limit / 2)?);
            saltuses
                .retain(|saltus| middle.classes().all(|(value, ..)| earlier.has(value + saltus)));
        }
        Ok(saltuses.is_empty().then_some(Verdict::Open))
    }

    /// The verdict on the outcomes of the first `limit` heaps, given that on their values.
    pub fn outcomes(&self, values: Verdict, limit: u64, context: Context) -> Result<Verdict> {
        let is_lost = |_, value| value == 0;
        let known = values.period();
        let heaps = known.map_or(limit, |known| known.preperiod + known.period);
        let lost = self.census(heaps, context)?.count(is_lost);
        let all_won =
            Period { preperiod: self.nth(lost, is_lost, context)? + 1, period: 1, saltus: 0 };
        let period = match known {
            Some(known) if all_won.preperiod > known.preperiod => {
                self.least_period(known, |value| value.min(1), context)?
            }
            _ => all_won,
        };
        Ok(match values {
            Verdict::Proved { theorem, heaps, .. } => Verdict::Proved { period, theorem, heaps },
            _ if is_conjecture(period, limit) => Verdict::Conjectured(period),
            _ if !self.last_outcomes_came_before(limit, context)? => Verdict::Open,
            _ => outcome_verdict(&self.values(limit, context)?, values, context.level),
        })
    }

    /// Whether the last few outcomes came at most a third of `limit` earlier too, as under any
    /// conjecture.
    fn last_outcomes_came_before(&self, limit: u64, context: Context) -> Result<bool> {
        let wins = |values: Vec<u16>| values.into_iter().map(|value| u8::from(value > 0));
        let from = limit - LAST_OUTCOMES.min(limit / 3);
        let last: Vec<u8> = wins(self.read(from..limit, context)?).collect();
        let (window, mut read) =
            (Needle { bytes: &last, length: last.len(), width: 1 }, Vec::new());
        for piece in self.pieces(from - limit / 3..limit - 1, context) {
            read.drain(..(read.len() + 1).saturating_sub(last.len()));
            read.extend(wins(piece?.1));
            let places = (read.len() + 1).saturating_sub(last.len());
            if places > 0 && window.find(context.level, &read, places, Toward::End).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
