//! The thread pool that a job runs on.

use crate::{Control, Error, Result};

/// More threads than any machine has cores only cost memory.
const MAX_THREADS: usize = 1024;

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
    let own = control.clone();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = pool.start_handler(move |_| std::mem::forget(own.enter())).build();
    pool.map_err(|cause| Error::limit(format!("cannot start the threads: {cause}")))?.install(job)
}
