//! A run: more values, then a search for a proof, until there is one or the limit is reached.

use std::path::Path;
use std::time::{Duration, Instant};

use grundy_core::period::Verdict;
use grundy_core::search::Need;
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Game, Result, each_width};

use crate::all_but::AllBut;
use crate::checkpoint::{Checkpoint, title};
use crate::codes::planner::Planner;
use crate::codes::sets::Sets;
use crate::definition::Definition;
use crate::kernel::{Context, Kernel, Method};
use crate::line::{Asking, Walking};
use crate::own::Own;
use crate::pattern::conjecture;
use crate::proof::{Prospect, search};
use crate::{Route, infinite, memory, window};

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

pub(crate) fn run_part(job: &Job, part: Part, method: Method) -> Result<Run> {
    job.control.begin(job.heaps, "heaps");
    let kernel = kernel(job, part, method)?;
    let mut values = Values::default();
    let checkpoint = job.checkpoint.map(|path| {
        Checkpoint::open(path, &part_title(job, part), job.heaps, job.control, &mut values)
    });
    let (checkpoint, default_limit) =
        (checkpoint.transpose()?, Route::of(job.game, job.play).default_limit());
    let slice = kernel.first_search().max(OVERSHOOT);
    let mut runner = Runner { job, kernel, values, checkpoint, slice, default_limit };
    let verdict = runner.verdict();
    // What was computed before an interruption is worth keeping too.
    let saved = runner.checkpoint.map(|mut checkpoint| checkpoint.save(&runner.values));
    let (verdict, mut values) = (verdict?, runner.values);
    saved.transpose()?;
    if let Verdict::Proved { heaps, .. } = verdict {
        values.truncate(heaps as usize);
    }
    each_width!(&mut values, values => values.shrink_to_fit());
    Ok(Run { values, verdict })
}

fn part_title(job: &Job, Part { need, first }: Part) -> String {
    let at = job.game.line().map_or(String::new(), |line| line.at().flag());
    let from = if first > 0 { format!(" --from {first}") } else { String::new() };
    let of = if need == Need::Outcome { "the outcomes of " } else { "" };
    title(&format_args!("{of}{}{at}{from}", job.game), job.play)
}

fn kernel<'a>(job: &Job<'a>, part: Part, method: Method) -> Result<Box<dyn Kernel + 'a>> {
    let (Job { game, play, heaps, control, .. }, Part { need, first }) = (*job, part);
    Ok(match Route::of(game, play) {
        Route::Subtraction(_) => {
            return Err(Error::input("a finite subtraction set is not a take-and-break game"));
        }
        Route::AllBut(barred) => Box::new(AllBut::new(barred, play)),
        Route::Infinite(set) => infinite::kernel(set, play),
        Route::TwoWay { code, unequal } => Box::new(Planner::new(code.clone(), unequal, method)),
        Route::Sets(code) => Box::new(Sets::new(code.clone(), false, play)),
        Route::Window(table) => window::kernel(table, play, need),
        Route::Row(line) => {
            let values = line.row().and_then(|row| line.game().row_values(row, play));
            Box::new(Walking::new(values.expect("the route has asked for them")))
        }
        Route::Line(line) => Box::new(Asking::new(game, line, play, need, first..first + heaps)),
        Route::Own => {
            let own = game.heap_kernel(play).expect("the route has asked for it");
            Box::new(Own::new(own, Definition::new(game, play, control)))
        }
        Route::Search => {
            Box::new(Definition::new(game, play, control).with_theory(job.heaps, control)?)
        }
        Route::Definition => Box::new(Definition::new(game, play, control)),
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
}

impl Runner<'_> {
    fn verdict(&mut self) -> Result<Verdict> {
        let limit = usize::try_from(self.job.heaps).unwrap_or(usize::MAX);
        let mut next = self.kernel.first_search().max(self.values.len());
        loop {
            self.advance(next.min(limit))?;
            self.values.truncate(limit);
            let known = self.values.len();
            // At this pace a search gives notice of any proof that comes before the next search.
            next = known + known / 3;
            let context = Context { level: self.job.level, control: self.job.control };
            let prospect = match self.job.game.take_and_break() {
                Some(game) => search(game, self.job.play, &self.values),
                None => self.kernel.prospect(&mut self.values, context)?,
            };
            match prospect {
                Prospect::Found(verdict) => return Ok(verdict),
                Prospect::Due(heaps) => next = next.min(heaps as usize),
                Prospect::Nothing => {}
            }
            if known == limit {
                return Ok(conjecture(&self.values).map_or(Verdict::Open, Verdict::Conjectured));
            }
        }
    }

    /// Computes at least `heaps` values in all.
    fn advance(&mut self, heaps: usize) -> Result<()> {
        let context = Context { level: self.job.level, control: self.job.control };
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
            if let Some(checkpoint) = self.checkpoint.as_mut().filter(|file| file.is_due()) {
                checkpoint.save(&self.values)?;
            }
        }
        Ok(())
    }

    /// Fails if the job's heaps cannot fit in memory, unless `next` heaps are a short trial.
    fn admit(&self, next: u64) -> Result<()> {
        let cheap = self.kernel.steady_cost().map_or(0, |cost| TRIAL_CYCLES / cost.max(1));
        let trial = cheap.clamp(self.default_limit / 2, TRIAL_HEAPS);
        let heaps = if next <= trial { next } else { self.job.heaps };
        let each = memory::width(&self.values) + self.kernel.bytes_per_heap();
        memory::require(
            u128::from(heaps) * u128::from(each),
            self.values.len() as u64 * each,
            || format!("{} heaps of {}", grouped(self.job.heaps), self.job.game.title()),
        )
    }
}
