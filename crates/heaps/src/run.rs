//! A run: more values, then a search for a proof, until there is one or the limit is reached.

use std::path::Path;
use std::time::{Duration, Instant};

use grundy_core::game::Need;
use grundy_core::period::Verdict;
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Game, Result, each_width};

use crate::all_but::AllBut;
use crate::checkpoint::{Checkpoint, title};
use crate::codes::moves::CodeMoves;
use crate::codes::planner::Planner;
use crate::codes::sets::Sets;
use crate::codes::sparse::Window;
use crate::definition::ByDefinition;
use crate::kernel::{Context, Kernel, Method};
use crate::line::{Asking, Walking};
use crate::long::{self, History};
use crate::own::Own;
use crate::pattern::{conjecture, outcome_verdict};
use crate::proof::{Prospect, search};
use crate::{Route, Statistics, infinite, memory, statistics, window};

/// A kernel is asked for about this much work at a time. Less would report progress sooner, but
/// leave threads idle more often.
const SLICE: Duration = Duration::from_millis(100);
/// The processor cycles that a job too large for memory gets, in case a proof comes early.
const TRIAL_CYCLES: u64 = 2_000_000_000;
/// The most heaps that such a trial reads.
const TRIAL_HEAPS: u64 = 1 << 25;
/// More than a kernel ever appends past what it was asked for.
const OVERSHOOT: usize = 256;

/// A request for a game's values and period.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Any game on heaps but a finite subtraction set.
    pub game: &'a Game,
    pub play: Play,
    /// The limit: the run reads at most the heaps `0..heaps`.
    pub heaps: u64,
    /// A file that keeps the values, so that the same job goes on from where it stopped.
    pub checkpoint: Option<&'a Path>,
    pub level: Level,
    pub control: &'a Control,
}

impl<'a> Job<'a> {
    fn route(&self) -> Route<'a> {
        Route::below(self.game, self.play, self.heaps)
    }

    pub(crate) fn context(&self) -> Context<'a> {
        Context { level: self.level, control: self.control }
    }
}

/// The result of a [`Job`]. It depends on the game, the play and the limit alone.
#[derive(Clone, Debug)]
pub struct Run {
    /// The heaps of the shortest proof, if there is one; else all the heaps of the job.
    pub values: Values,
    pub verdict: Verdict,
}

/// Computes values until a theorem proves their period or the limit is reached.
pub fn run(job: &Job) -> Result<Run> {
    run_with(job, Method::Fastest)
}

/// The same as [`run`], with a method of the caller's choice.
pub fn run_with(job: &Job, method: Method) -> Result<Run> {
    run_part(job, Part::WHOLE, method)
}

/// What a run computes of a game's sequence.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    /// Outcomes, as values of 0 and 1, need a route that [has its own](Route::has_own_outcomes).
    pub need: Need,
    /// The heap of the first value. Only [`Route::Line`] can start past 0.
    pub first: u64,
}

impl Part {
    pub const WHOLE: Self = Self { need: Need::Value, first: 0 };
}

/// What a run in bounded memory has kept.
pub struct Kept(Past);

enum Past {
    Whole(Run),
    Long(Verdict, Box<History>),
}

impl Kept {
    pub fn verdict(&self) -> Verdict {
        match &self.0 {
            Past::Whole(run) => run.verdict,
            Past::Long(verdict, _) => *verdict,
        }
    }

    /// The figures over the heaps of `job`, which this is the result of.
    pub fn statistics(&self, job: &Job) -> Result<Statistics> {
        match &self.0 {
            Past::Whole(run) => Ok(statistics(job.game, run)),
            Past::Long(verdict, history) => long::statistics(job, history, *verdict),
        }
    }

    /// The least period of the outcomes.
    pub fn outcomes(&self, job: &Job) -> Result<Verdict> {
        let (verdict, history) = match &self.0 {
            Past::Whole(run) => return Ok(outcome_verdict(run)),
            Past::Long(verdict, history) => (*verdict, history),
        };
        match history.outcomes(verdict, job.heaps, job.context())? {
            Some(outcomes) => Ok(outcomes),
            None => Ok(outcome_verdict(&Run {
                values: history.values(job.heaps, job.context())?,
                verdict,
            })),
        }
    }

    /// The run, if it has all its values.
    pub fn into_run(self) -> Option<Run> {
        match self.0 {
            Past::Whole(run) => Some(run),
            Past::Long(..) => None,
        }
    }
}

/// The same as [`run_with`], but a long run with a sparse space does not keep its values.
pub fn run_bounded(job: &Job, method: Method) -> Result<Kept> {
    run_keeping(job, Part::WHOLE, method, Some(long::least_reach(method))).map(Kept)
}

pub(crate) fn run_part(job: &Job, part: Part, method: Method) -> Result<Run> {
    let kept = Kept(run_keeping(job, part, method, None)?);
    Ok(kept.into_run().expect("it had no reach"))
}

/// With a `reach`, a history takes the place of the values whenever it can.
fn run_keeping(job: &Job, part: Part, method: Method, reach: Option<usize>) -> Result<Past> {
    job.control.begin(job.heaps, "heaps");
    let (route, kernel) = (job.route(), kernel(job, part, method, reach)?);
    let moves = match route {
        Route::TwoWay { code, unequal } => Some(CodeMoves::of(code, unequal)),
        _ => None,
    };
    let mut values = Values::default();
    let checkpoint = job.checkpoint.map(|path| {
        Checkpoint::open(path, &part_title(job, part), job.heaps, job.control, &mut values)
    });
    let mut checkpoint = checkpoint.transpose()?;
    let history = checkpoint.as_mut().map(|file| file.take_history(moves.as_ref())).transpose()?;
    let mut long = history.flatten().map(|history| (history, None));
    let (bound, default_limit) = (moves.zip(reach), route.default_limit());
    let slice = kernel.first_search().max(OVERSHOOT);
    let mut runner =
        Runner { job, kernel, values, checkpoint, slice, default_limit, bound, is_sparse: None };
    loop {
        if let Some((mut history, window)) = long.take() {
            (runner.kernel, runner.values) =
                (self::kernel(job, part, method, reach)?, Values::default());
            if let Some(verdict) = runner.go_long(&mut history, window)? {
                return Ok(Past::Long(verdict, Box::new(history)));
            }
            runner.values =
                history.values(job.heaps, job.context()).map_err(|error| match reach {
                    Some(_) => long::unsettled(job, &history, error),
                    None => error,
                })?;
        }
        match runner.go_whole()? {
            Stop::Long(history, window) => long = Some((*history, Some(*window))),
            Stop::Verdict(verdict) => {
                let mut values = runner.values;
                if let Verdict::Proved { heaps, .. } = verdict {
                    values.truncate(heaps as usize);
                }
                each_width!(&mut values, values => values.shrink_to_fit());
                return Ok(Past::Whole(Run { values, verdict }));
            }
        }
    }
}

fn part_title(job: &Job, Part { need, first }: Part) -> String {
    let at = job.game.line().map_or(String::new(), |line| line.at().flag());
    let from = if first > 0 { format!(" --from {first}") } else { String::new() };
    let of = if need == Need::Outcome { "the outcomes of " } else { "" };
    title(&format_args!("{of}{}{at}{from}", job.game), job.play)
}

fn kernel<'a>(
    job: &Job<'a>,
    part: Part,
    method: Method,
    reach: Option<usize>,
) -> Result<Box<dyn Kernel + 'a>> {
    let (Job { game, play, heaps, control, .. }, Part { need, first }) = (*job, part);
    Ok(match job.route() {
        Route::Subtraction(_) => {
            return Err(Error::input("a finite subtraction set is not a take-and-break game"));
        }
        Route::AllBut(barred) => Box::new(AllBut::new(barred, play)),
        Route::Infinite(set) => infinite::kernel(set, play),
        Route::TwoWay { code, unequal } => Box::new(Planner::new(
            code.clone(),
            unequal,
            method,
            heaps,
            reach.is_some_and(|reach| History::pays(reach, heaps)),
        )),
        Route::Sets(code) => Box::new(Sets::new(code.clone(), false, play)),
        Route::Window(table) => window::kernel(table, play, need),
        Route::Row(line) => {
            let values = line.row_values(play);
            Box::new(Walking::new(values.expect("the route has asked for them")))
        }
        Route::Line(line) => Box::new(Asking::new(game, line, play, need, first..first + heaps)),
        Route::Own => {
            let own = game
                .rule()
                .and_then(|rule| rule.heap_kernel(play))
                .expect("the route has asked for it");
            // No proof can end the run before its last heap, so a refusal of that one comes first.
            if heaps > 0 && own.may_leave(heaps - 1, job.level, control) {
                game.foresee_moves(&[(heaps - 1).into()])?;
            }
            Box::new(Own::new(own, ByDefinition::new(game, play, control)?))
        }
        Route::Search => {
            game.foresee_moves(&[heaps.saturating_sub(1).into()])?;
            Box::new(ByDefinition::new(game, play, control)?.with_theory(job.heaps, control)?)
        }
        Route::Definition => Box::new(ByDefinition::new(game, play, control)?),
    })
}

struct Runner<'a> {
    job: &'a Job<'a>,
    kernel: Box<dyn Kernel + 'a>,
    values: Values,
    checkpoint: Option<Checkpoint>,
    /// The heaps that take about [`SLICE`].
    slice: usize,
    default_limit: u64,
    /// The game's moves and the least reach, if a history may take the place of the values.
    bound: Option<(CodeMoves, usize)>,
    /// Whether the sparse method has ever served, once the kernel has run.
    is_sparse: Option<bool>,
}

/// Why a runner stops adding to its values.
enum Stop {
    Verdict(Verdict),
    Long(Box<History>, Box<Window>),
}

impl Runner<'_> {
    /// Goes on with a history, if it may and for as long as it can.
    fn go_long(
        &mut self,
        history: &mut History,
        window: Option<Window>,
    ) -> Result<Option<Verdict>> {
        let Some((_, reach)) = &mut self.bound else { return Ok(None) };
        let verdict = long::run(self.job, history, window, &mut self.checkpoint);
        let saved = self.checkpoint.as_mut().map(|checkpoint| checkpoint.save_history(history));
        (*reach, self.is_sparse) = (history.reach, Some(true));
        verdict.and_then(|verdict| saved.transpose().map(|_| verdict))
    }

    fn go_whole(&mut self) -> Result<Stop> {
        let stop = self.search();
        // What was computed before an interruption is worth keeping too.
        let checkpoint = self.checkpoint.as_mut().filter(|_| !matches!(stop, Ok(Stop::Long(..))));
        let saved = checkpoint.map(|checkpoint| checkpoint.save(&self.values));
        stop.and_then(|stop| saved.transpose().map(|_| stop))
    }

    fn search(&mut self) -> Result<Stop> {
        let limit = usize::try_from(self.job.heaps).unwrap_or(usize::MAX);
        let mut next = self.kernel.first_search().max(self.values.len());
        loop {
            if let Some(stop) = self.advance(next.min(limit))? {
                return Ok(stop);
            }
            self.values.truncate(limit);
            let known = self.values.len();
            // At this pace a search gives notice of any proof that comes before the next search.
            next = known + known / 3;
            let prospect = match self.job.game.heap_game() {
                Some(game) => search(game, self.job.play, &self.values),
                None => self.kernel.prospect(&mut self.values, self.job.context())?,
            };
            match prospect {
                Prospect::Found(verdict) => return Ok(Stop::Verdict(verdict)),
                Prospect::Due(heaps) => next = next.min(heaps as usize),
                Prospect::Nothing => {}
            }
            if known == limit {
                let verdict = conjecture(&self.values).map_or(Verdict::Open, Verdict::Conjectured);
                return Ok(Stop::Verdict(verdict));
            }
        }
    }

    /// Computes at least `heaps` values in all, unless a history can take over before that.
    fn advance(&mut self, heaps: usize) -> Result<Option<Stop>> {
        let context = self.job.context();
        while self.values.len() < heaps {
            context.control.check()?;
            self.admit(heaps as u64)?;
            memory::reserve(&mut self.values, heaps + OVERSHOOT)?;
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
                return Ok(Some(Stop::Long(Box::new(history), Box::new(window))));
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
        let trial = cheap.clamp(self.default_limit / 2, TRIAL_HEAPS);
        let may_forget = self.bound.is_some() && self.is_sparse != Some(false);
        let heaps = if next <= trial || may_forget { next } else { self.job.heaps };
        let each = memory::width(&self.values) + self.kernel.bytes_per_heap();
        memory::require(
            u128::from(heaps) * u128::from(each),
            self.values.len() as u64 * each,
            || format!("{} heaps of {}", grouped(heaps), self.job.game.title()),
        )
    }
}
