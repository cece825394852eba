//! One heap game's period or sequence, by whichever route suits it.

use std::ops::Range;
use std::path::Path;

use grundy_core::game::Need;
use grundy_core::period::{Theorem, Verdict};
use grundy_core::sequence::{Play, Sequence, Values};
use grundy_core::simd::{self, Level};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Game, HeapGame, Result, argument};
use grundy_misere::quotient;

use crate::checkpoint::{Journal, Request};
use crate::route::default_limit;
use crate::run::{Part, run_bounded, run_part};
use crate::subtraction::search::{Found, PeriodSearch, State};
use crate::subtraction::{Mode, Stream};
use crate::{Job, Kept, Method, Route, Run, Statistics, statistics};

/// The largest limit. Positions in a search, which may run to twice it, stay within 63 bits.
pub const MAX_LIMIT: u64 = 1_000_000_000_000_000_000;
/// The most values of a finite subtraction game that [`Analyst::sequence`] keeps.
const MAX_KEPT: u64 = 1 << 31;
/// A range of heaps that ends below this is computed if no period is proved, wherever it starts.
const MAX_COMPUTED: u64 = 10_000_000_000;

/// How games are played and computed.
#[derive(Clone, Copy)]
pub struct Analyst<'a> {
    pub play: Play,
    /// The most heaps that a search for a period may read, if not each game's default.
    pub limit: Option<u64>,
    /// No heap from this one on is wanted.
    pub end: u64,
    pub level: Level,
    pub control: &'a Control,
}

/// All that is known of one game's Grundy values.
pub struct Analysis {
    pub verdict: Verdict,
    pub statistics: Statistics,
    /// The values that were read, if they were kept.
    pub run: Option<Run>,
}

impl Analysis {
    fn of(job: &Job, kept: Kept) -> Result<Self> {
        Ok(Self {
            verdict: kept.verdict(),
            statistics: kept.statistics(job)?,
            run: kept.into_run(),
        })
    }
}

impl From<Found> for Analysis {
    fn from(Found { verdict, largest: (value, heap) }: Found) -> Self {
        let statistics = Statistics {
            max_grundy: Some(value),
            max_grundy_heap: Some(heap),
            ..Statistics::default()
        };
        Self { verdict, statistics, run: None }
    }
}

/// What was learnt of a game on the way.
#[derive(Clone, Copy, Debug)]
pub struct Learnt {
    pub verdict: Verdict,
    /// Whether `verdict` is about outcomes.
    pub of_outcomes: bool,
    pub statistics: Option<Statistics>,
}

/// A sequence that need not start at heap 0.
pub struct Stretch {
    first: u64,
    sequence: Sequence,
}

impl From<Sequence> for Stretch {
    fn from(sequence: Sequence) -> Self {
        Self { first: 0, sequence }
    }
}

impl Stretch {
    /// The values of `heaps`, which it must reach, as a table's cells.
    pub fn cells(&self, heaps: Range<u64>) -> Result<Vec<i64>> {
        self.sequence.cells(heaps.start - self.first..heaps.end - self.first)
    }
}

impl<'a> Analyst<'a> {
    pub fn new(play: Play, limit: Option<u64>, control: &'a Control) -> Result<Self> {
        if limit.is_some_and(|limit| !(1..=MAX_LIMIT).contains(&limit)) {
            let limit = argument("limit");
            return Err(Error::input(format!("{limit} must be from 1 to 10^18 heaps")));
        }
        Ok(Self { play, limit, end: u64::MAX, level: simd::chosen()?, control })
    }

    /// The same, for a request that ends at the heap `last`.
    pub fn up_to(self, last: u64) -> Self {
        Self { end: last.saturating_add(1), ..self }
    }

    pub fn route<'g>(&self, game: &'g Game) -> Route<'g> {
        Route::below(game, self.play, self.end)
    }

    /// The most heaps that a search for `game`'s period reads.
    pub fn limit_for(&self, game: &Game) -> u64 {
        self.limit.unwrap_or_else(|| default_limit(game, self.play))
    }

    pub fn limit_on(&self, route: Route) -> u64 {
        self.limit.unwrap_or(route.default_limit())
    }

    pub fn mode(&self, outcomes: bool) -> Mode {
        Mode { play: self.play, outcomes, level: self.level }
    }

    /// The period of the Grundy values.
    pub fn grundy(&self, game: &Game, checkpoint: Option<&Path>) -> Result<Analysis> {
        let limit = self.limit_for(game);
        if let Route::Subtraction(moves) = self.route(game) {
            return Ok(self.search(moves, false, limit, checkpoint)?.into());
        }
        let job = self.job(game, limit, checkpoint)?;
        Analysis::of(&job, run_bounded(&job, Method::Fastest)?)
    }

    /// The same with the values, unless the game is a finite subtraction game.
    pub fn grundy_with_values(&self, game: &Game, checkpoint: Option<&Path>) -> Result<Analysis> {
        if let Route::Subtraction(_) = self.route(game) {
            return self.grundy(game, checkpoint);
        }
        let run = self.run_part(game, Part::WHOLE, self.limit_for(game), checkpoint)?;
        Ok(Analysis { verdict: run.verdict, statistics: statistics(game, &run), run: Some(run) })
    }

    /// The period of the Grundy values and, unless that is open, of the outcomes.
    pub fn both(&self, game: &Game) -> Result<(Analysis, Verdict)> {
        let (route, limit) = (self.route(game), self.limit_for(game));
        if let Route::Subtraction(moves) = route {
            let (found, outcomes) =
                PeriodSearch { moves, mode: self.mode(false), limit, control: self.control }
                    .run_both()?;
            return Ok((found.into(), outcomes));
        }
        let job = self.job(game, limit, None)?;
        let kept = run_bounded(&job, Method::Fastest)?;
        let outcomes = match (kept.verdict(), route) {
            (Verdict::Open, _) => Verdict::Open,
            (_, Route::Window(_)) => self.outcomes(game, None, None)?,
            _ => kept.outcomes(&job)?,
        };
        Ok((Analysis::of(&job, kept)?, outcomes))
    }

    /// The period of the outcomes. It is read off `run`, if the caller has one.
    pub fn outcomes(
        &self,
        game: &Game,
        run: Option<&Run>,
        checkpoint: Option<&Path>,
    ) -> Result<Verdict> {
        let limit = self.limit_for(game);
        Ok(match (self.route(game), run) {
            (Route::Subtraction(moves), _) => self.search(moves, true, limit, checkpoint)?.verdict,
            // The outcomes' own window may come again sooner than that of the values.
            (Route::Window(_), _) | (Route::Line(_), None) => {
                let part = Part { need: Need::Outcome, first: 0 };
                self.run_part(game, part, limit, checkpoint)?.verdict
            }
            (_, Some(run)) => crate::outcome_verdict(run),
            (_, None) => {
                let job = self.job(game, limit, checkpoint)?;
                run_bounded(&job, Method::Fastest)?.outcomes(&job)?
            }
        })
    }

    /// The misère outcomes of a finite code that splits heaps, as 0 for P and 1 for N, if its
    /// quotient proves their period.
    pub fn outcomes_by_quotient(&self, game: &Game) -> Result<Option<Run>> {
        if !self.route(game).is_search() || quotient::Periodicity::of(game).is_none() {
            return Ok(None);
        }
        let (to, budget) = (self.limit.map(|limit| limit - 1), quotient::DEFAULT_BUDGET);
        let found = quotient::Task { game, to, budget, control: self.control }.run()?;
        Ok(found.period.map(|period| {
            let heaps = found.last_heap() + 1;
            let wins = |heap| u32::from(!found.monoid.is_p(found.element(heap)));
            let values = (0..heaps).map(wins).collect();
            let period = crate::outcome_period(&values, period);
            Run { values, verdict: Verdict::Proved { period, theorem: Theorem::Quotient, heaps } }
        }))
    }

    /// Searches a finite subtraction game.
    pub(crate) fn search(
        &self,
        moves: &[u32],
        outcomes: bool,
        limit: u64,
        checkpoint: Option<&Path>,
    ) -> Result<Found> {
        let search =
            PeriodSearch { moves, mode: self.mode(outcomes), limit, control: self.control };
        let Some(path) = checkpoint else { return search.run() };
        let (game, of) =
            (HeapGame::Subtraction(moves.to_vec()), if outcomes { "outcome" } else { "grundy" });
        let key = format!("period {game} --of {of}{}", misere_flag(self.play));
        let mut last = None;
        let request = Request { description: key.clone(), key };
        let mut journal = Journal::<State>::open(path, &request, |state| {
            last = Some(state);
            Ok(())
        })?;
        search.resume(last, &mut |state, ended| {
            let due = ended || journal.is_due() || self.control.check().is_err();
            if due { journal.commit(&state()) } else { Ok(()) }
        })
    }

    /// The first `heaps` values of any other game, or as many as prove its period.
    fn run_part(
        &self,
        game: &Game,
        part: Part,
        heaps: u64,
        checkpoint: Option<&Path>,
    ) -> Result<Run> {
        run_part(&self.job(game, heaps, checkpoint)?, part, Method::Fastest)
    }

    fn job<'j>(
        &'j self,
        game: &'j Game,
        heaps: u64,
        checkpoint: Option<&'j Path>,
    ) -> Result<Job<'j>> {
        let Self { play, level, control, .. } = *self;
        if checkpoint.is_some() && self.route(game).is_search() {
            return Err(Error::input(
                "the misère values of a game that splits heaps take a search, which keeps no checkpoint",
            ));
        }
        checkpoint.map(|_| allow_checkpoint(game)).transpose()?;
        Ok(Job { game, play, heaps, checkpoint, level, control })
    }

    /// How many heaps to read for the heaps `from..=to`: all up to `to`, unless even `from` lies past
    /// the limit, where only a period can reach.
    pub(crate) fn heaps_for(&self, game: &Game, from: u64, to: u64) -> u64 {
        let route = self.route(game);
        let (at_least, computed) = (route.extra_heaps(), route.defaults().computed);
        // A default limit takes work to find, and here it would change nothing.
        if route.is_search() || (at_least == 0 && from <= 1) {
            return to.saturating_add(1);
        }
        match self.limit_for(game) {
            limit if from > limit && (self.limit.is_some() || from > computed) => limit,
            limit => to.saturating_add(1).max(at_least.min(limit)),
        }
    }

    /// Whether a range that ends at `to` is computed as one from heap 0 would be.
    pub(crate) fn computes(&self, to: u64) -> bool {
        self.limit.is_none() && to < MAX_COMPUTED
    }

    /// A game's values up to `largest_heap`, or a proved period that gives them.
    pub fn sequence(&self, game: &Game, largest_heap: u64) -> Result<Sequence> {
        Ok(self.reach(game, Need::Value, largest_heap, largest_heap, None)?.0)
    }

    /// A sequence that reaches the heaps `from..=to`, and what was learnt on the way.
    pub fn values(
        &self,
        game: &Game,
        from: u64,
        to: u64,
        checkpoint: Option<&Path>,
    ) -> Result<(Sequence, Learnt)> {
        let (Sequence { values, period }, verdict) =
            self.reach(game, Need::Value, from, to, checkpoint)?;
        let run = Run { values, verdict };
        let is_sparse = game.heap_game().is_some_and(HeapGame::takes_and_breaks)
            && !self.route(game).is_search();
        let statistics = is_sparse.then(|| statistics(game, &run));
        Ok((
            Sequence { values: run.values, period },
            Learnt { verdict, of_outcomes: false, statistics },
        ))
    }

    /// As [`Analyst::values`], but with as little work as the heaps `from..=to` and `need` allow.
    pub fn stretch(
        &self,
        game: &Game,
        need: Need,
        from: u64,
        to: u64,
        checkpoint: Option<&Path>,
    ) -> Result<(Stretch, Learnt)> {
        let is_line = matches!(self.route(game), Route::Line(_));
        let from = if self.computes(to) && !is_line { 0 } else { from };
        let (first, (sequence, verdict)) = match self.route(game) {
            // The line may have no position before `from`, and the values from there show no
            // least preperiod.
            Route::Line(_) if from > 0 => {
                let part = Part { need, first: from };
                let Run { values, .. } = self.run_part(game, part, to - from + 1, checkpoint)?;
                (from, (Sequence { values, period: None }, Verdict::Open))
            }
            Route::Line(_) | Route::Window(_) => (0, self.reach(game, need, from, to, checkpoint)?),
            _ => {
                let (sequence, learnt) = self.values(game, from, to, checkpoint)?;
                return Ok((sequence.into(), learnt));
            }
        };
        let learnt = Learnt { verdict, of_outcomes: need == Need::Outcome, statistics: None };
        Ok((Stretch { first, sequence }, learnt))
    }

    fn reach(
        &self,
        game: &Game,
        need: Need,
        from: u64,
        to: u64,
        checkpoint: Option<&Path>,
    ) -> Result<(Sequence, Verdict)> {
        let heaps = self.heaps_for(game, from, to);
        let Run { values, verdict } = match self.route(game) {
            Route::Subtraction(moves) => {
                let verdict = self.search(moves, false, heaps.min(MAX_LIMIT), checkpoint)?.verdict;
                let kept = match verdict.proved() {
                    Some(period) => period.preperiod + period.period,
                    None if to < heaps => to + 1,
                    None => 0,
                };
                Run { values: self.first_values(moves, kept)?, verdict }
            }
            _ => self.run_part(game, Part { need, first: 0 }, heaps, checkpoint)?,
        };
        if verdict.proved().is_none() && values.len() as u64 <= to {
            return Err(out_of_reach(game, to, heaps));
        }
        Ok((Sequence { values, period: verdict.proved() }, verdict))
    }

    fn first_values(&self, moves: &[u32], heaps: u64) -> Result<Values> {
        if heaps > MAX_KEPT {
            let (heaps, most) = (grouped(heaps), grouped(MAX_KEPT));
            return Err(Error::limit(format!(
                "this needs {heaps} values in memory: the limit is {most}"
            )));
        }
        let (mut stream, mut values) = (Stream::new(moves, self.mode(false)), Values::default());
        while let from = values.len() as u64
            && from < heaps
        {
            self.control.check()?;
            let to = heaps.min(from + stream.stride());
            stream.forget_before(from);
            stream.extend(to);
            stream.values(from..to).for_each(|value| values.push(value));
        }
        Ok(values)
    }
}

/// A checkpoint knows a game by its name, so the name must fix the moves.
pub fn allow_checkpoint(game: &Game) -> Result<()> {
    if game.is_notation() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} keeps no checkpoint, since one could not tell if its rules have changed",
        game.title()
    )))
}

pub(crate) fn out_of_reach(game: &Game, heap: u64, limit: u64) -> Error {
    Error::limit(format!(
        "heap {} of {} is out of reach: no period is proved within {} heaps; {} raises that",
        grouped(heap),
        game.title(),
        grouped(limit),
        argument("limit")
    ))
    .because(Cause::NoPeriod)
}

/// A part of a checkpoint's key.
pub fn misere_flag(play: Play) -> &'static str {
    if play == Play::Misere { " --misere" } else { "" }
}
