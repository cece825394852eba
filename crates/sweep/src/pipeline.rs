//! Works through a range of slots in parallel and hands over the results in order.
//!
//! Games differ a millionfold in cost, so there are no rounds to wait for. Each task takes the next
//! chunk, sized by how long the last one took, and may give back a part that it had no time for.
//! Whichever task completes the next result in order also delivers it. No task ever blocks: when too
//! many results wait, tasks just end, and the one that clears the jam starts new ones.
//!
//! [Scouts](crate::scouts) run on threads of their own, and see the pipeline as a [`Untaken`].

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use grundy_core::{Error, Result};

/// Chunks grow until they take about this long: longer wastes less on hand-overs, shorter ends
/// more evenly.
const CHUNK_TIME: Duration = Duration::from_millis(8);
/// A task that finds its games slow should give the rest back after this long.
pub const PATIENCE: Duration = Duration::from_millis(40);
/// No new chunk starts while results of this size wait for an earlier one.
const WAITING_BYTES: usize = 48 << 20;
/// The games of a chunk that a scout has left. They are the slowest of their family.
const SCOUTED_GAMES: usize = 1 << 10;
/// Scouts wait while more stretches than this wait for the processor.
const STRETCHES_AHEAD: usize = 4;
/// A scout that finds nothing to take looks again after this long.
const SCOUT_NAP: Duration = Duration::from_millis(1);

/// The result for a first part of a chunk.
pub struct Done<T> {
    /// The first slot that is not covered; past the chunk's first.
    pub end: u64,
    pub bytes: usize,
    /// How many slots a chunk like this one should have.
    pub sizes: RangeInclusive<u64>,
    pub result: T,
}

/// The slots past all that anybody has taken.
pub trait Untaken: Sync {
    /// Those slots after some time, or `None` as soon as the work is over.
    fn after(&self, time: Duration) -> Option<Range<u64>>;
    /// Takes them up to where `cut` says, as soon as it does. `None` if there are no more.
    fn take(&self, cut: &mut dyn FnMut(Range<u64>) -> Option<u64>) -> Option<Range<u64>>;
    /// Returns what was taken, with the slots of the games that need a look if those are known.
    fn put_back(&self, slots: Range<u64>, kept: Option<Vec<u64>>);
}

/// Slots from some start.
#[derive(Clone)]
struct SlotRun {
    end: u64,
    /// What a scout kept of some slots around them.
    kept: Option<Arc<[u64]>>,
}

impl SlotRun {
    fn kept_from(&self, start: u64) -> Option<&[u64]> {
        let kept = self.kept.as_deref()?;
        let place = |slot| kept.partition_point(|&earlier| earlier < slot);
        Some(&kept[place(start)..place(self.end)])
    }
}

struct Backlog<T> {
    /// Stretches that nobody has taken, by their start.
    unclaimed: BTreeMap<u64, SlotRun>,
    /// The slots that nobody has ever taken. They are the last of those stretches.
    frontier: Range<u64>,
    waiting: BTreeMap<u64, Result<Done<T>>>,
    waiting_bytes: usize,
    /// The first slot that is not delivered.
    next: u64,
    chunk: u64,
    tasks: usize,
    /// The stretches that scouts hold.
    scouted: usize,
    delivering: bool,
    /// No chunk starts from here on, since an earlier one failed.
    stop: u64,
    failure: Option<Error>,
}

impl<T> Backlog<T> {
    /// Takes the stretch at `start` up to `cut`.
    fn claim(&mut self, start: u64, cut: u64) -> SlotRun {
        let whole = self.unclaimed.remove(&start).expect("the stretch is there");
        self.unclaimed.extend((cut < whole.end).then(|| (cut, whole.clone())));
        self.frontier.start = self.frontier.start.max(cut);
        SlotRun { end: cut, ..whole }
    }

    /// The first unclaimed stretch, if a task may start on it.
    fn ready(&self) -> Option<(u64, &SlotRun)> {
        let (&start, stretch) = self.unclaimed.first_key_value()?;
        let has_room = self.waiting_bytes < WAITING_BYTES || start == self.next;
        (start < self.stop && has_room).then_some((start, stretch))
    }

    /// The frontier, unless it is empty or something has failed.
    fn ahead(&self) -> Option<Range<u64>> {
        (self.frontier.start < self.stop).then(|| self.frontier.clone())
    }
}

type Work<'a, T> = dyn Fn(Range<u64>, Option<&[u64]>) -> Result<Done<T>> + Sync + 'a;
type Scouting<'a> = dyn Fn(&dyn Untaken) + Sync + 'a;
type Deliver<'a, T> = dyn FnMut(u64, T) -> Result<()> + Send + 'a;

struct Pipeline<'a, T> {
    state: Mutex<Backlog<T>>,
    /// Signals that a scout has put a stretch back, or that the work is over.
    changed: Condvar,
    work: &'a Work<'a, T>,
    deliver: Mutex<&'a mut Deliver<'a, T>>,
}

/// Runs `work` on chunks of `slots`, each with what `scouting` kept of it, and `deliver`s each end and
/// result in order. Of several failures it reports the first in that order, so that not even an error
/// depends on the threads.
pub fn in_order<'a, T: Send>(
    slots: Range<u64>,
    scouting: Option<&Scouting>,
    work: &'a Work<'a, T>,
    deliver: &'a mut Deliver<'a, T>,
) -> Result<()> {
    let all = (slots.start, SlotRun { end: slots.end, kept: None });
    let state = Mutex::new(Backlog {
        unclaimed: (!slots.is_empty()).then_some(all).into_iter().collect(),
        frontier: slots.clone(),
        waiting: BTreeMap::new(),
        waiting_bytes: 0,
        next: slots.start,
        chunk: 1,
        tasks: 0,
        scouted: 0,
        delivering: false,
        stop: slots.end,
        failure: None,
    });
    let pipeline = &Pipeline { state, changed: Condvar::new(), work, deliver: Mutex::new(deliver) };
    std::thread::scope(|threads| {
        let _ending = Ending(pipeline);
        if let Some(scouting) = scouting {
            threads.spawn(move || scouting(pipeline));
        }
        loop {
            rayon::scope(|scope| pipeline.start_tasks(scope, &mut pipeline.lock()));
            let awaits_scouts =
                |state: &mut Backlog<T>| state.ready().is_none() && state.scouted > 0;
            let state = pipeline.changed.wait_while(pipeline.lock(), awaits_scouts);
            if state.expect("no task panics").ready().is_none() {
                break;
            }
        }
    });
    pipeline.lock().failure.take().map_or(Ok(()), Err)
}

/// Ends the scouts with the work, also if that panics.
struct Ending<'p, 'a, T>(&'p Pipeline<'a, T>);

impl<T> Drop for Ending<'_, '_, T> {
    fn drop(&mut self) {
        self.0.state.lock().iter_mut().for_each(|state| state.stop = 0);
        self.0.changed.notify_all();
    }
}

impl<T: Send> Untaken for Pipeline<'_, T> {
    fn after(&self, time: Duration) -> Option<Range<u64>> {
        let woken = self.changed.wait_timeout_while(self.lock(), time, |state| state.stop > 0);
        woken.expect("no task panics").0.ahead()
    }

    fn take(&self, cut: &mut dyn FnMut(Range<u64>) -> Option<u64>) -> Option<Range<u64>> {
        loop {
            let mut state = self.lock();
            let rest = state.ahead()?;
            let has_room =
                state.unclaimed.len() <= STRETCHES_AHEAD && state.waiting_bytes < WAITING_BYTES;
            if has_room && let Some(end) = cut(rest.clone()) {
                state.scouted += 1;
                return Some(rest.start..state.claim(rest.start, end).end);
            }
            drop(state);
            self.after(SCOUT_NAP)?;
        }
    }

    fn put_back(&self, slots: Range<u64>, kept: Option<Vec<u64>>) {
        let (stretch, mut state) =
            (SlotRun { end: slots.end, kept: kept.map(Arc::from) }, self.lock());
        state.unclaimed.insert(slots.start, stretch);
        state.scouted -= 1;
        self.changed.notify_all();
    }
}

impl<T: Send> Pipeline<'_, T> {
    fn lock(&self) -> MutexGuard<'_, Backlog<T>> {
        self.state.lock().expect("no task panics")
    }

    fn start_tasks<'s>(&'s self, scope: &rayon::Scope<'s>, state: &mut Backlog<T>) {
        while state.tasks < rayon::current_num_threads()
            && let Some((start, stretch)) = state.ready()
        {
            let cut = match stretch.kept_from(start) {
                Some(kept) => kept.get(SCOUTED_GAMES).copied().unwrap_or(stretch.end),
                None => stretch.end.min(start + state.chunk),
            };
            let chunk = state.claim(start, cut);
            state.tasks += 1;
            scope.spawn(move |scope| self.task(scope, start, chunk));
        }
    }

    fn task<'s>(&'s self, scope: &rayon::Scope<'s>, start: u64, chunk: SlotRun) {
        let began = Instant::now();
        let done = (self.work)(start..chunk.end, chunk.kept_from(start));
        let took = began.elapsed();

        let mut state = self.lock();
        match &done {
            Ok(done) => {
                state.waiting_bytes += done.bytes + size_of::<Done<T>>();
                if chunk.kept.is_none() {
                    let pace = CHUNK_TIME.as_secs_f64() / took.as_secs_f64().max(1e-9);
                    let suits = ((done.end - start) as f64 * pace) as u64;
                    state.chunk =
                        suits.min(2 * state.chunk).clamp(*done.sizes.start(), *done.sizes.end());
                }
                state.unclaimed.extend((done.end < chunk.end).then_some((done.end, chunk)));
            }
            Err(_) => state.stop = state.stop.min(start),
        }
        state.waiting.insert(start, done);
        if !std::mem::replace(&mut state.delivering, true) {
            while let next = state.next
                && let Some(done) = state.waiting.remove(&next)
            {
                // Delivery may take long, so the other threads get work first.
                self.start_tasks(scope, &mut state);
                drop(state);
                let delivered = done.and_then(|Done { end, bytes, result, .. }| {
                    self.deliver.lock().expect("no task panics")(end, result).map(|()| (end, bytes))
                });
                state = self.lock();
                match delivered {
                    Ok((end, bytes)) => {
                        state.next = end;
                        state.waiting_bytes -= bytes + size_of::<Done<T>>();
                    }
                    Err(error) => (state.stop, state.failure) = (0, Some(error)),
                }
            }
            state.delivering = false;
        }
        state.tasks -= 1;
        self.start_tasks(scope, &mut state);
    }
}
