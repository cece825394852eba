//! The thread pool that a job runs on.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::Builder;
use std::time::Duration;

use crate::{Control, Error, Result};

/// More threads than any machine has cores only cost memory.
const MAX_THREADS: usize = 1024;
/// A job has one thread for so long. To start the others may cost more than a small job does.
const ALONE: Duration = Duration::from_micros(500);

/// Runs `job` on as many threads as `control` asks for, with [`claims`](crate::claims) of its own.
///
/// Each job has a pool of its own, so that a process that forks (as Python's often do) never
/// inherits a pool whose threads are gone.
pub fn on_pool<T: Send>(control: &Control, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let job = || crate::claims::as_job(job);
    let threads = match control.threads() {
        Some(threads) if !(1..=MAX_THREADS).contains(&threads) => {
            return Err(Error::input(format!(
                "the number of threads must be from 1 to {MAX_THREADS}, not {threads}"
            )));
        }
        _ if rayon::current_thread_index().is_some() => {
            let _job = control.enter();
            return job();
        }
        threads => threads.unwrap_or(0),
    };
    let (own, mut workers) = (control.clone(), Vec::new());
    let refusal = |cause: &dyn Display| Error::limit(format!("cannot start the threads: {cause}"));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = pool.start_handler(move |_| std::mem::forget(own.enter())).spawn_handler(|worker| {
        workers.push(worker);
        Ok(())
    });
    let pool = pool.build().map_err(|cause| refusal(&cause))?;
    let mut workers = workers.into_iter();
    let mut start = |count| {
        let spawn = |worker: rayon::ThreadBuilder| Builder::new().spawn(|| worker.run()).map(drop);
        workers.by_ref().take(count).try_for_each(spawn).map_err(|cause| refusal(&cause))
    };
    start(1)?;
    let ((running, ended), mut result) = (mpsc::channel::<()>(), None);
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            let _running = running;
            result = Some(job());
        });
        match ended.recv_timeout(ALONE) {
            Err(RecvTimeoutError::Timeout) => start(usize::MAX).inspect_err(|_| control.cancel()),
            _ => Ok(()),
        }
    })?;
    result.expect("the scope waits for its job")
}
