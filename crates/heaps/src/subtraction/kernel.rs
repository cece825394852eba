//! A finite subtraction game as a kernel, whose search and stream keep no values.

use grundy_core::game::Need;
use grundy_core::period::Verdict;
use grundy_core::sequence::{Play, Values};
use grundy_core::text::grouped;
use grundy_core::{Error, Game, HeapGame, Result};

use super::counting::ranges;
use super::search::{Found, PeriodSearch, SearchState};
use super::stream::{Mode, Stream};
use crate::checkpoint::{Journal, Piece, Reader, Record, Request, Waypoint, misere_flag};
use crate::job::{Analysis, Context, Job, MAX_LIMIT};
use crate::kernel::Kernel;
use crate::route::{Route, extra_heaps};
use crate::statistics::Statistics;

pub const DEFAULT_LIMIT: u64 = 1_000_000_000;
/// The most values that are kept.
const MAX_KEPT: u64 = 1 << 31;

pub(crate) fn route<'a>(game: &'a Game, moves: &'a [u32], play: Play) -> Route<'a> {
    let kernel = move |job: &Job| {
        let mode = Mode { play, outcomes: job.need == Need::Outcome, level: job.context.level };
        Subtraction { moves, mode }
    };
    Route {
        stream: Some(Box::new(move |job, place| kernel(job).stream(job, place))),
        limit: DEFAULT_LIMIT,
        extra_heaps: extra_heaps(1 << 16, ranges(moves).count(), moves[moves.len() - 1].into()),
        computed: 0,
        has_own_outcomes: true,
        ..Route::new(game, play, move |job| Ok(Box::new(kernel(job))))
    }
}

#[derive(Clone, Copy)]
struct Subtraction<'a> {
    moves: &'a [u32],
    mode: Mode,
}

impl<'a> Subtraction<'a> {
    fn period_search(self, job: &Job<'a>) -> PeriodSearch<'a> {
        let Self { moves, mode } = self;
        PeriodSearch { moves, mode, limit: job.heaps.min(MAX_LIMIT), control: job.context.control }
    }

    fn stream(self, job: &Job, place: &mut Waypoint) -> Result<(Verdict, Reader<'a>)> {
        let (search, control) = (self.period_search(job), job.context.control.clone());
        let Found { verdict, .. } = match place.is_saved() {
            false => search.run()?,
            true => search.resume(place.search.take(), &mut |state, ended| {
                place.save(ended || control.check().is_err(), || Record::Search(state()))
            })?,
        };
        // The stream runs `shift` heaps behind those that it stands for.
        let shift = verdict.proved();
        let shift =
            shift.map_or(0, |p| job.first.saturating_sub(p.preperiod) / p.period * p.period);
        let (snapshot, need) = (place.stream.take().unwrap_or_default(), job.need);
        let mut stream = Stream::resume(self.moves, self.mode, &snapshot);
        let read: Reader = Box::new(move |heaps, place| {
            let (from, is_next) = (heaps.start - shift, heaps.start == place.heap);
            let mut save = |stream: &Stream, at| {
                place.save(control.check().is_err(), || Record::Stream(stream.snapshot(at)))
            };
            stream.skip_to(from, &control, &mut save)?;
            // A checkpoint's stream must not be ahead of its pieces.
            if is_next {
                save(&stream, from)?;
            }
            control.check()?;
            let to = (heaps.end - shift).min(from + stream.stride());
            let values = stream.read(from..to).map(i64::from);
            Ok(Piece::new(place.slot, heaps.start..to + shift, need, values))
        });
        Ok((verdict, read))
    }
}

impl Kernel for Subtraction<'_> {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        if to as u64 > MAX_KEPT {
            let (heaps, most) = (grouped(to), grouped(MAX_KEPT));
            return Err(Error::limit(format!(
                "this needs {heaps} values in memory: the limit is {most}"
            )));
        }
        let mut stream = Stream::new(self.moves, self.mode);
        stream.skip_to(values.len() as u64, context.control, |_, _| Ok(()))?;
        while values.len() < to {
            context.control.check()?;
            let from = values.len() as u64;
            let heaps = from..(from + stream.stride()).min(to as u64);
            stream.read(heaps).for_each(|value| values.push(value));
        }
        Ok(())
    }

    fn search(&self, job: &Job, with_outcomes: bool) -> Result<Option<Analysis>> {
        let search = self.period_search(job);
        let (Found { verdict, largest: (value, heap) }, outcomes) = match job.checkpoint {
            _ if with_outcomes => search.run_both()?,
            None => (search.run()?, Verdict::Open),
            Some(path) => {
                let game = HeapGame::Subtraction(self.moves.to_vec());
                let of = if self.mode.outcomes { "outcome" } else { "grundy" };
                let key = format!("period {game} --of {of}{}", misere_flag(self.mode.play));
                let (request, mut last) = (Request { description: key.clone(), key }, None);
                let mut journal = Journal::<SearchState>::open(path, &request, |state| {
                    last = Some(state);
                    Ok(())
                })?;
                let found = search.resume(last, &mut |state, ended| {
                    journal.save(ended || search.control.check().is_err(), state)
                })?;
                (found, Verdict::Open)
            }
        };
        let statistics = Statistics::with_largest(value, heap);
        Ok(Some(Analysis { verdict, statistics, outcomes, run: None }))
    }
}
