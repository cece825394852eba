//! Works through a range of slots in parallel and hands over the results in order.
//!
//! Games differ a millionfold in cost, so there are no rounds to wait for. Each task takes the next
//! chunk, sized by how long the last one took, and may give back a part that it had no time for.
//! Whichever task completes the next result in order also delivers it. No task ever blocks: when too
//! many results wait, tasks just end, and the one that clears the jam starts new ones.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use grundy_core::{Error, Result};

/// Chunks grow until they take about this long: longer wastes less on hand-overs, shorter ends
/// more evenly.
const CHUNK_TIME: Duration = Duration::from_millis(8);
/// A task that finds its games slow should give the rest back after this long.
pub const PATIENCE: Duration = Duration::from_millis(40);
/// No new chunk starts while results of this size wait for an earlier one.
const WAITING_BYTES: usize = 48 << 20;

/// The result for a first part of a chunk.
pub struct Done<T> {
    /// The first slot that is not covered; past the chunk's first.
    pub end: u64,
    pub bytes: usize,
    /// How many slots a chunk like this one should have.
    pub sizes: RangeInclusive<u64>,
    pub result: T,
}

struct Backlog<T> {
    /// Ranges that nobody has taken, by their start.
    unclaimed: BTreeMap<u64, u64>,
    waiting: BTreeMap<u64, Result<Done<T>>>,
    waiting_bytes: usize,
    /// The first slot that is not delivered.
    next: u64,
    chunk: u64,
    tasks: usize,
    delivering: bool,
    /// No chunk starts from here on, since an earlier one failed.
    stop: u64,
    failure: Option<Error>,
}

type Work<'a, T> = dyn Fn(Range<u64>) -> Result<Done<T>> + Sync + 'a;
type Deliver<'a, T> = dyn FnMut(u64, T) -> Result<()> + Send + 'a;

struct Pipeline<'a, T> {
    state: Mutex<Backlog<T>>,
    work: &'a Work<'a, T>,
    deliver: Mutex<&'a mut Deliver<'a, T>>,
}

/// Runs `work` on chunks of `slots` and `deliver`s each end and result in order. Of several
/// failures it reports the first in that order, so that not even an error depends on the threads.
pub fn in_order<'a, T: Send>(
    slots: Range<u64>,
    work: &'a Work<'a, T>,
    deliver: &'a mut Deliver<'a, T>,
) -> Result<()> {
    // Once glibc has freed a block this large it stops returning each chunk's columns to the
    // system, which costs a sweep a sixth of its time in page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
    let state = Mutex::new(Backlog {
        unclaimed: (!slots.is_empty()).then_some((slots.start, slots.end)).into_iter().collect(),
        waiting: BTreeMap::new(),
        waiting_bytes: 0,
        next: slots.start,
        chunk: 1,
        tasks: 0,
        delivering: false,
        stop: slots.end,
        failure: None,
    });
    let pipeline = Pipeline { state, work, deliver: Mutex::new(deliver) };
    rayon::scope(|scope| pipeline.start_tasks(scope, &mut pipeline.lock()));
    pipeline.lock().failure.take().map_or(Ok(()), Err)
}

impl<T: Send> Pipeline<'_, T> {
    fn lock(&self) -> MutexGuard<'_, Backlog<T>> {
        self.state.lock().expect("no task panics")
    }

    fn start_tasks<'s>(&'s self, scope: &rayon::Scope<'s>, state: &mut Backlog<T>) {
        while state.tasks < rayon::current_num_threads()
            && let Some((&start, &end)) = state.unclaimed.first_key_value()
            && start < state.stop
            && (state.waiting_bytes < WAITING_BYTES || start == state.next)
        {
            let cut = end.min(start + state.chunk);
            state.unclaimed.remove(&start);
            state.unclaimed.extend((cut < end).then_some((cut, end)));
            state.tasks += 1;
            scope.spawn(move |scope| self.task(scope, start..cut));
        }
    }

    fn task<'s>(&'s self, scope: &rayon::Scope<'s>, slots: Range<u64>) {
        let began = Instant::now();
        let done = (self.work)(slots.clone());
        let took = began.elapsed();

        let mut state = self.lock();
        match &done {
            Ok(done) => {
                state.waiting_bytes += done.bytes + size_of::<Done<T>>();
                state.unclaimed.extend((done.end < slots.end).then_some((done.end, slots.end)));
                let pace = CHUNK_TIME.as_secs_f64() / took.as_secs_f64().max(1e-9);
                let chunk = ((done.end - slots.start) as f64 * pace) as u64;
                state.chunk =
                    chunk.min(2 * state.chunk).clamp(*done.sizes.start(), *done.sizes.end());
            }
            Err(_) => state.stop = state.stop.min(slots.start),
        }
        state.waiting.insert(slots.start, done);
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
