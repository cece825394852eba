//! A run: more values, then a search for a proof, until there is one or the limit is reached.

use std::time::{Duration, Instant};

use grundy_core::game::Need;
use grundy_core::period::Verdict;
use grundy_core::sequence::{Sequence, Values};
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result, each_width, memory, simd};

use crate::checkpoint::{Checkpoint, allow_checkpoint, title};
use crate::codes::moves::CodeMoves;
use crate::codes::sparse::Window;
use crate::job::{Analysis, Context, Job, Run, check_limit};
use crate::kernel::{Kernel, Prospect};
use crate::long::{self, History};
use crate::pattern::{conjecture, outcome_verdict};
use crate::proof::search;
use crate::route::Route;
use crate::statistics::{Statistics, statistics};

/// A kernel is asked for about this much work at a time. Less would report progress sooner, but
/// leave threads idle more often.
const SLICE: Duration = Duration::from_millis(100);
/// The processor cycles that a job too large for memory gets, in case a proof comes early.
const TRIAL_CYCLES: u64 = 2_000_000_000;
/// The most heaps that such a trial reads.
const TRIAL_HEAPS: u64 = 1 << 25;
/// More than a kernel ever appends past what it was asked for.
const OVERSHOOT: usize = 256;

impl Route<'_> {
    /// The period of what `job` needs. That of the values comes with their statistics and, if asked
    /// for, with the period of the outcomes.
    pub fn analyse(&self, job: &Job, with_outcomes: bool) -> Result<Analysis> {
        let (need, job) = (job.need, &self.admitted(job)?);
        let kernel = (self.kernel)(job)?;
        if let Some(found) = kernel.search(job, with_outcomes)? {
            return Ok(found);
        }
        let (Run { values, verdict }, history) = Runner::run(self, job, kernel)?;
        let outcomes = || match &history {
            None => Ok(outcome_verdict(&values, verdict, job.context.level)),
            Some(history) => history.outcomes(verdict, job.heaps, job.context),
        };
        if need == Need::Outcome {
            let verdict = if self.has_own_outcomes { verdict } else { outcomes()? };
            let statistics = Statistics::default();
            return Ok(Analysis { verdict, statistics, outcomes: verdict, run: None });
        }
        let outcomes = match with_outcomes && verdict != Verdict::Open {
            // The outcomes' own window may come again sooner than that of the values.
            true if self.has_own_outcomes && !self.is_line => {
                self.analyse(&Job { need: Need::Outcome, ..*job }, false)?.verdict
            }
            true => outcomes()?,
            false => Verdict::Open,
        };
        let (statistics, run) = match history {
            None => (statistics(self.heap_game, &values, verdict), Some(Run { values, verdict })),
            Some(history) => (long::statistics(self, job, &history, verdict)?, None),
        };
        Ok(Analysis { verdict, statistics, outcomes, run })
    }

    /// Computes values until a theorem proves their period or the job's heaps are done.
    pub fn run(&self, job: &Job) -> Result<Run> {
        self.run_for(job, job.heaps)
    }

    /// The same, which fails unless the values or their period reach the heap `to`.
    pub fn reach(&self, job: &Job, to: u64) -> Result<Run> {
        let run = self.run_for(job, if to < job.heaps { to + 1 } else { 0 })?;
        if run.verdict.proved().is_none() && to >= job.heaps {
            return Err(self.out_of_reach(to, job.heaps));
        }
        Ok(run)
    }

    /// The values up to the `largest` heap, or a proved period that gives them.
    pub fn sequence(
        &self,
        limit: Option<u64>,
        largest: u64,
        control: &Control,
    ) -> Result<Sequence> {
        check_limit(limit)?;
        let context = Context { level: simd::chosen()?, control };
        let job = Job::new(self.heaps_for(limit, largest, largest), context);
        self.reach(&job, largest).map(Sequence::from)
    }

    /// A run that holds at least the `wanted` heaps, unless it proves their period.
    fn run_for(&self, job: &Job, wanted: u64) -> Result<Run> {
        let job = &Job { keeps_values: true, ..self.admitted(job)? };
        let mut kernel = (self.kernel)(job)?;
        let Some(Analysis { verdict, .. }) = kernel.search(job, false)? else {
            return Ok(Runner::run(self, job, kernel)?.0);
        };
        let heaps = verdict.proved().map_or(wanted, |period| period.preperiod + period.period);
        let mut values = Values::default();
        kernel.extend(&mut values, heaps.try_into().unwrap_or(usize::MAX), job.context)?;
        Ok(Run { values, verdict })
    }

    /// The job as this route does it, unless it can keep no checkpoint.
    fn admitted<'j>(&self, job: &Job<'j>) -> Result<Job<'j>> {
        if job.checkpoint.is_some() && self.is_search {
            return Err(Error::input(
                "the misère values of a game that splits heaps take a search, which keeps no checkpoint",
            ));
        }
        self.game.refuse_blocking(self.play, 1)?;
        job.checkpoint.map(|_| allow_checkpoint(self.game)).transpose()?;
        Ok(Job { need: if self.has_own_outcomes { job.need } else { Need::Value }, ..*job })
    }

    /// What a checkpoint of the job's values says that it holds.
    fn title(&self, &Job { need, first, .. }: &Job) -> String {
        let at = self.game.line().map_or(String::new(), |line| line.at.flag());
        let from = if first > 0 { format!(" --from {first}") } else { String::new() };
        let of = if need == Need::Outcome { "the outcomes of " } else { "" };
        title(&format_args!("{of}{}{at}{from}", self.game), self.play)
    }
}

struct Runner<'a, 'r> {
    route: &'a Route<'r>,
    job: &'a Job<'a>,
    kernel: Box<dyn Kernel + 'a>,
    values: Values,
    checkpoint: Option<Checkpoint>,
    /// The heaps that take about [`SLICE`].
    slice: usize,
    /// The game's moves and the least reach, if a history may take the place of the values.
    bound: Option<(CodeMoves, usize)>,
    /// Whether the sparse method has ever served, once the kernel has run.
    is_sparse: Option<bool>,
}

/// Why a runner stops adding to its values.
enum Halt {
    Verdict(Verdict),
    Long(Box<History>, Box<Window>),
}

impl<'a, 'r> Runner<'a, 'r> {
    /// The run, which has no values if a history has taken their place.
    fn run(
        route: &'a Route<'r>,
        job: &'a Job,
        kernel: Box<dyn Kernel + 'a>,
    ) -> Result<(Run, Option<History>)> {
        let (control, reach) = (job.context.control, long::least_reach(job));
        control.begin(job.heaps, "heaps");
        let mut values = Values::default();
        let open =
            |path| Checkpoint::open(path, &route.title(job), job.heaps, control, &mut values);
        let (mut checkpoint, moves) = (
            job.checkpoint.map(open).transpose()?,
            route.heap_game.and_then(CodeMoves::of_two_way),
        );
        let history = checkpoint.as_mut().map(|file| file.take_history(moves.as_ref()));
        let mut long = history.transpose()?.flatten().map(|history| (history, None));
        let (bound, slice) = (moves.zip(reach), kernel.first_search().max(OVERSHOOT));
        let mut runner =
            Self { route, job, kernel, values, checkpoint, slice, bound, is_sparse: None };
        loop {
            if let Some((mut history, window)) = long.take() {
                (runner.kernel, runner.values) = ((route.kernel)(job)?, Values::default());
                if let Some(verdict) = runner.go_long(&mut history, window)? {
                    return Ok((Run { values: runner.values, verdict }, Some(history)));
                }
                let values = history.values(job.heaps, job.context);
                runner.values = values.map_err(|error| match reach {
                    Some(_) => long::unsettled(route, job, &history, error),
                    None => error,
                })?;
            }
            match runner.go_whole()? {
                Halt::Long(history, window) => long = Some((*history, Some(*window))),
                Halt::Verdict(verdict) => {
                    let mut values = runner.values;
                    if let Verdict::Proved { heaps, .. } = verdict {
                        values.truncate(heaps as usize);
                    }
                    each_width!(&mut values, values => values.shrink_to_fit());
                    return Ok((Run { values, verdict }, None));
                }
            }
        }
    }

    /// Goes on with a history, if it may and for as long as it can.
    fn go_long(
        &mut self,
        history: &mut History,
        window: Option<Window>,
    ) -> Result<Option<Verdict>> {
        let Some((_, reach)) = &mut self.bound else { return Ok(None) };
        let verdict = long::run(self.route, self.job, history, window, &mut self.checkpoint);
        let saved = self.checkpoint.as_mut().map(|checkpoint| checkpoint.save_history(history));
        (*reach, self.is_sparse) = (history.reach, Some(true));
        verdict.and_then(|verdict| saved.transpose().map(|_| verdict))
    }

    fn go_whole(&mut self) -> Result<Halt> {
        let stop = self.search();
        // What was computed before an interruption is worth keeping too.
        let checkpoint = self.checkpoint.as_mut().filter(|_| !matches!(stop, Ok(Halt::Long(..))));
        let saved = checkpoint.map(|checkpoint| checkpoint.save(&self.values));
        stop.and_then(|stop| saved.transpose().map(|_| stop))
    }

    fn search(&mut self) -> Result<Halt> {
        let limit = usize::try_from(self.job.heaps).unwrap_or(usize::MAX);
        let level = self.job.context.level;
        let mut next = self.kernel.first_search().max(self.values.len());
        loop {
            if let Some(stop) = self.advance(next.min(limit))? {
                return Ok(stop);
            }
            self.values.truncate(limit);
            let known = self.values.len();
            // At this pace a search gives notice of any proof that comes before the next search.
            next = known + known / 3;
            let prospect = match self.route.heap_game {
                Some(game) => search(game, self.route.play, &self.values, level),
                None => self.kernel.prospect(&mut self.values, self.job.context)?,
            };
            match prospect {
                Prospect::Found(verdict) => return Ok(Halt::Verdict(verdict)),
                Prospect::Due(heaps) => next = next.min(heaps as usize),
                Prospect::Nothing => {}
            }
            if known == limit {
                let period = conjecture(&self.values, level);
                return Ok(Halt::Verdict(period.map_or(Verdict::Open, Verdict::Conjectured)));
            }
        }
    }

    /// Computes at least `heaps` values in all, unless a history can take over before that.
    fn advance(&mut self, heaps: usize) -> Result<Option<Halt>> {
        let context = self.job.context;
        while self.values.len() < heaps {
            context.control.check()?;
            self.admit(heaps as u64)?;
            self.values.reserve(heaps + OVERSHOOT)?;
            let (from, started) = (self.values.len(), Instant::now());
            self.kernel.extend(&mut self.values, heaps.min(from + self.slice), context)?;
            let done = self.values.len() - from;
            let pace = SLICE.div_duration_f64(started.elapsed()).min(4.0);
            if done >= self.slice || pace < 1.0 {
                self.slice = ((done as f64 * pace) as usize).max(OVERSHOOT);
            }
            context.control.reach(self.job.heaps.min(self.values.len() as u64));
            let space = self.kernel.sparse_space();
            self.is_sparse = self.is_sparse.max(Some(space.is_some()));
            if let (Some((moves, reach)), Some(space)) = (&self.bound, space)
                && let Some((history, window)) =
                    History::start(moves, space, &self.values, *reach, self.job.heaps)
            {
                return Ok(Some(Halt::Long(Box::new(history), Box::new(window))));
            }
            if let Some(checkpoint) = self.checkpoint.as_mut().filter(|file| file.is_due()) {
                checkpoint.save(&self.values)?;
            }
        }
        Ok(None)
    }

    /// Fails if the job's heaps cannot fit in memory, unless `next` heaps are a short trial, or a
    /// history may yet take their place.
    fn admit(&self, next: u64) -> Result<()> {
        let cheap = self.kernel.steady_cost().map_or(0, |cost| TRIAL_CYCLES / cost.max(1));
        let trial = cheap.clamp(self.route.limit / 2, TRIAL_HEAPS);
        let may_forget = self.bound.is_some() && self.is_sparse != Some(false);
        let heaps = if next <= trial || may_forget { next } else { self.job.heaps };
        let each = self.values.width() as u64 + self.kernel.bytes_per_heap();
        memory::require(
            u128::from(heaps) * u128::from(each),
            self.values.len() as u64 * each,
            || format!("{} heaps of {}", grouped(heaps), self.route.game.title()),
        )
    }
}
