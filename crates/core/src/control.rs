//! Cancelling a job and watching its progress from another thread.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use crate::{Error, ErrorKind, Result};

thread_local! {
    /// The job that this thread works for.
    static CURRENT: RefCell<Option<Control>> = const { RefCell::new(None) };
}

fn interrupted() -> Error {
    Error::new(ErrorKind::Interrupted, "interrupted")
}

/// A handle on a running job. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    meter: Arc<Meter>,
    threads: Option<usize>,
    memory: Option<u64>,
    /// How many tasks share that, and half of what was free when the first of them asked.
    sharing: Option<Arc<(u64, OnceLock<Option<u64>>)>>,
    pulse: Option<fn()>,
}

#[derive(Debug, Default)]
struct Meter {
    done: AtomicU64,
    total: AtomicU64,
    unit: Mutex<&'static str>,
}

/// How far a job's current stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Units finished.
    pub done: u64,
    /// Units in all, at most; 0 if unknown.
    pub total: u64,
    /// What is counted, such as `"games"` or `"heaps"`.
    pub unit: &'static str,
}

impl Control {
    /// A handle for a job on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs jobs on this many threads. No result depends on it.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Lets the table of positions of a game on graphs take at most so many bytes, in place of half
    /// of what is free. A full table forgets, and no result depends on it.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Asks the job to stop; it then fails with [`ErrorKind::Interrupted`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// How far the job has come.
    pub fn progress(&self) -> Progress {
        Progress {
            done: self.meter.done.load(Relaxed),
            total: self.meter.total.load(Relaxed),
            unit: self.meter.unit.lock().map_or("", |unit| *unit),
        }
    }

    #[doc(hidden)]
    pub fn threads(&self) -> Option<usize> {
        self.threads
    }

    #[doc(hidden)]
    pub fn memory(&self) -> Option<u64> {
        let Some((tasks, half)) = self.sharing.as_deref() else { return self.memory };
        Some(self.memory.or_else(|| *half.get_or_init(crate::machine::usual_limit))? / tasks)
    }

    /// Calls `pulse` at each [`Control::check`], for a job that no other thread can watch.
    #[doc(hidden)]
    pub fn with_pulse(mut self, pulse: fn()) -> Self {
        self.pulse = Some(pulse);
        self
    }

    /// The flag behind [`Control::cancel`], for a signal handler.
    #[doc(hidden)]
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// Fails if the job was cancelled. Every long loop calls this at least ten times a second.
    #[doc(hidden)]
    #[inline]
    pub fn check(&self) -> Result<()> {
        if let Some(pulse) = self.pulse {
            pulse();
        }
        if self.cancelled.load(Relaxed) {
            return Err(interrupted());
        }
        Ok(())
    }

    /// Makes this the job that the thread works for, until the guard is dropped.
    #[doc(hidden)]
    #[must_use]
    pub fn enter(&self) -> impl Sized + use<> {
        struct Entered(Option<Control>);
        impl Drop for Entered {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        Entered(CURRENT.replace(Some(self.clone())))
    }

    /// [`Control::check`] of that job, for a game's own loops, which are handed no control.
    #[doc(hidden)]
    pub fn check_current() -> Result<()> {
        let is_cancelled = |job: &Self| job.cancelled.load(Relaxed);
        match CURRENT.with_borrow(|job| job.as_ref().is_some_and(is_cancelled)) {
            true => Err(interrupted()),
            false => Ok(()),
        }
    }

    /// Starts a stage of `total` units.
    #[doc(hidden)]
    pub fn begin(&self, total: u64, unit: &'static str) {
        self.meter.done.store(0, Relaxed);
        self.meter.total.store(total, Relaxed);
        if let Ok(mut current) = self.meter.unit.lock() {
            *current = unit;
        }
    }

    /// Counts `units` more as finished.
    #[doc(hidden)]
    pub fn advance(&self, units: u64) {
        self.meter.done.fetch_add(units, Relaxed);
    }

    /// Counts `units` in all as finished.
    #[doc(hidden)]
    pub fn reach(&self, units: u64) {
        self.meter.done.store(units, Relaxed);
    }

    /// The handle for each of so many `tasks`, of which those that run at once share the memory.
    #[doc(hidden)]
    pub fn among(self, tasks: u64) -> Self {
        let at_once = tasks.clamp(1, rayon::current_num_threads() as u64);
        Self { sharing: Some(Arc::new((at_once, OnceLock::new()))), ..self }
    }

    /// A handle for a part of the job: cancelled with it, but with a meter that nobody reads.
    #[doc(hidden)]
    pub fn quiet(&self) -> Self {
        Self { meter: Arc::default(), ..self.clone() }
    }
}
