//! One heap game's period or sequence, by whichever route suits it.

use std::ops::Range;
use std::path::Path;

use grundy_core::bounds::cell;
use grundy_core::game::{Allowance, Need, Question};
use grundy_core::period::{Theorem, Verdict};
use grundy_core::sequence::{Play, Sequence};
use grundy_core::simd::{self, Level};
use grundy_core::{Control, ErrorKind, Game, HeapGame, Result};
use grundy_heaps::{
    Analysis, Context, Job, Route, Run, Statistics, check_limit, outcome_period, outcome_verdict,
    statistics,
};
use grundy_misere::quotient;
use grundy_positions::solver::by_theorem;

use crate::loopy;
use crate::route::route;

/// A range of heaps that ends below this is computed if no period is proved, wherever it starts.
pub(crate) const MAX_COMPUTED: u64 = 10_000_000_000;
/// A far heap by itself costs about as much as this many of a sequence, and so many may be asked for.
pub(crate) const HEAPS_PER_FAR: u64 = 4096;
const MOST_FAR: u64 = 1 << 20;

/// How games are played and computed.
#[derive(Clone, Copy)]
pub struct Analyst<'a> {
    pub play: Play,
    /// The most heaps that a search for a period may read, if not each game's default.
    pub limit: Option<u64>,
    /// No heap from this one on is wanted.
    pub end: u64,
    /// In a loopy game, the largest number that is looked at, unless it grows as needed.
    pub bound: Option<u64>,
    pub level: Level,
    pub control: &'a Control,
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
    /// In place of that, values that may pass 32 bits.
    far: Vec<u64>,
}

impl From<Sequence> for Stretch {
    fn from(sequence: Sequence) -> Self {
        Self { first: 0, sequence, far: Vec::new() }
    }
}

impl Stretch {
    /// The values of `heaps`, which it must reach, as a table's cells.
    pub fn cells(&self, heaps: Range<u64>) -> Result<Vec<i64>> {
        let places = heaps.start - self.first..heaps.end - self.first;
        match self.far.is_empty() {
            true => self.sequence.cells(places),
            false => places.map(|place| cell(self.far[place as usize])).collect(),
        }
    }
}

impl<'a> Analyst<'a> {
    pub fn new(play: Play, limit: Option<u64>, control: &'a Control) -> Result<Self> {
        check_limit(limit)?;
        Ok(Self { play, limit, end: u64::MAX, bound: None, level: simd::chosen()?, control })
    }

    /// The same, for a request that ends at the heap `last`.
    pub fn up_to(self, last: u64) -> Self {
        Self { end: last.saturating_add(1), ..self }
    }

    pub fn route<'g>(&self, game: &'g Game) -> Route<'g> {
        match game.is_loopy() {
            true => loopy::route(game, self.play, self.bound),
            false => route(game, self.play, self.end),
        }
    }

    /// The most heaps that a search for `game`'s period reads.
    pub fn limit_for(&self, game: &Game) -> u64 {
        self.limit_on(&self.route(game))
    }

    pub(crate) fn limit_on(&self, route: &Route) -> u64 {
        self.limit.unwrap_or_else(|| route.default_limit())
    }

    pub(crate) fn job(&self, heaps: u64, need: Need, checkpoint: Option<&'a Path>) -> Job<'a> {
        let context = Context { level: self.level, control: self.control };
        Job { need, checkpoint, keeps_values: false, ..Job::new(heaps, context) }
    }

    /// The period of the Grundy values.
    pub fn grundy(&self, game: &Game, checkpoint: Option<&Path>) -> Result<Analysis> {
        let route = self.route(game);
        route.analyse(&self.job(self.limit_on(&route), Need::Value, checkpoint), false)
    }

    /// The same with the values, unless the game's kernel needs none for it.
    pub fn grundy_with_values(&self, game: &Game, checkpoint: Option<&Path>) -> Result<Analysis> {
        let route = self.route(game);
        let job = self.job(self.limit_on(&route), Need::Value, checkpoint);
        route.analyse(&Job { keeps_values: true, ..job }, false)
    }

    /// The period of the Grundy values and, unless that is open, of the outcomes.
    pub fn both(&self, game: &Game) -> Result<Analysis> {
        let route = self.route(game);
        route.analyse(&self.job(self.limit_on(&route), Need::Value, None), true)
    }

    /// The period of the outcomes. It may be read off `run`, if the caller has one.
    pub fn outcomes(
        &self,
        game: &Game,
        run: Option<&Run>,
        checkpoint: Option<&Path>,
    ) -> Result<Verdict> {
        let route = self.route(game);
        if let Some(run) = run.filter(|_| !route.has_own_outcomes) {
            return Ok(outcome_verdict(&run.values, run.verdict, self.level));
        }
        let job = self.job(self.limit_on(&route), Need::Outcome, checkpoint);
        Ok(route.analyse(&job, false)?.verdict)
    }

    /// The misère outcomes of a finite code that splits heaps, as 0 for P and 1 for N, if its
    /// quotient proves their period.
    pub fn outcomes_by_quotient(&self, game: &Game) -> Result<Option<Run>> {
        if !self.route(game).is_search || quotient::Periodicity::of(game).is_none() {
            return Ok(None);
        }
        let (to, budget) = (self.limit.map(|limit| limit - 1), quotient::DEFAULT_BUDGET);
        let found = quotient::Task { game, to, budget, control: self.control }.run()?;
        Ok(found.period.map(|period| {
            let heaps = found.last_heap() + 1;
            let wins = |heap| u32::from(!found.monoid.is_p(found.element(heap)));
            let values = (0..heaps).map(wins).collect();
            let period = outcome_period(&values, period);
            Run { values, verdict: Verdict::Proved { period, theorem: Theorem::Quotient, heaps } }
        }))
    }

    /// How many heaps to read for `from..=to`. A near range is computed as one from heap 0 would be.
    pub(crate) fn heaps_for(&self, route: &Route, from: u64, to: u64) -> u64 {
        let is_near = self.limit.is_none() && to < MAX_COMPUTED;
        route.heaps_for(self.limit, if is_near { 0 } else { from }, to)
    }

    /// A sequence that reaches the heaps `from..=to`.
    pub fn values(&self, game: &Game, from: u64, to: u64) -> Result<Sequence> {
        let route = self.route(game);
        let job = self.job(route.heaps_for(self.limit, from, to), Need::Value, None);
        route.reach(&job, to).map(Sequence::from)
    }

    /// The heaps `from..=to`, if they are few and far, and their rule needs no smaller ones for them.
    fn far_values(&self, route: &Route, from: u64, to: u64) -> Result<Option<Vec<u64>>> {
        let is_few = (to - from + 1).saturating_mul(HEAPS_PER_FAR) < from && to - from < MOST_FAR;
        let rule = route.rule.filter(|_| is_few && !route.is_line);
        let far = rule
            .and_then(|rule| rule.far_heaps(to.into(), self.play, Allowance::new(self.control)));
        let Some(far) = far else { return Ok(None) };
        let values = (from..=to).map(|heap| Ok(far.value(&[heap.into()])? as u64));
        Ok(Some(values.collect::<Result<Vec<_>>>()?))
    }

    /// The heaps `from..=to` with as little work as `need` allows, and what was learnt on the way.
    pub fn stretch(
        &self,
        game: &Game,
        need: Need,
        from: u64,
        to: u64,
        checkpoint: Option<&Path>,
    ) -> Result<(Stretch, Learnt)> {
        let route = self.route(game);
        let alone = |far| {
            let learnt = Learnt { verdict: Verdict::Open, of_outcomes: false, statistics: None };
            (Stretch { first: from, sequence: Sequence::default(), far }, learnt)
        };
        if let Some(far) = self.far_values(&route, from, to)? {
            return Ok(alone(far));
        }
        let has_hope = from > 0 && to - from < MOST_FAR && !game.is_loopy();
        match self.computed(&route, need, from, to, checkpoint) {
            Err(error) if error.kind() == ErrorKind::Limit && has_hope => {
                self.by_theorem(game, need, from, to)?.map(alone).ok_or(error)
            }
            computed => computed,
        }
    }

    /// The same heaps from a theorem about all positions, if one is found.
    fn by_theorem(&self, game: &Game, need: Need, from: u64, to: u64) -> Result<Option<Vec<u64>>> {
        let mut walker = game.walker();
        let (own, reach) = (game.played(), walker.position(to)?.to_vec());
        let question = Question { reach: &reach, play: self.play, need };
        let strategy = by_theorem(own, question, Allowance::new(self.control))?;
        let Some(strategy) = strategy else { return Ok(None) };
        let mut values = Vec::new();
        for n in from..=to {
            self.control.check()?;
            let position = walker.position(n)?;
            if position.len() != reach.len() {
                return Ok(None);
            }
            let Ok(value) = strategy.value(position)?.try_into() else { return Ok(None) };
            values.push(value);
        }
        Ok(Some(values))
    }

    fn computed(
        &self,
        route: &Route,
        need: Need,
        from: u64,
        to: u64,
        checkpoint: Option<&Path>,
    ) -> Result<(Stretch, Learnt)> {
        let first = if route.is_line { from } else { 0 };
        let run = match first {
            0 => route.reach(&self.job(self.heaps_for(route, from, to), need, checkpoint), to)?,
            // The line may have no position before `from`, and the values from there show no
            // least preperiod.
            _ => {
                let job = Job { first, ..self.job(to - from + 1, need, checkpoint) };
                Run { verdict: Verdict::Open, ..route.run(&job)? }
            }
        };
        let is_sparse = route.heap_game.is_some_and(HeapGame::takes_and_breaks) && !route.is_search;
        let learnt = Learnt {
            verdict: run.verdict,
            of_outcomes: need == Need::Outcome && route.has_own_outcomes,
            statistics: is_sparse.then(|| statistics(route.heap_game, &run.values, run.verdict)),
        };
        Ok((Stretch { first, sequence: run.into(), far: Vec::new() }, learnt))
    }
}
