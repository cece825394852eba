//! Runs a job on its own thread, while the caller's waits without the GIL, shows progress and
//! looks out for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use grundy::{Control, Error, ErrorKind, Result};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(grundy._errors, FileError);

/// Between looks at Python's signals.
const PATIENCE: Duration = Duration::from_millis(50);
/// That of a program's main thread, on which the command runs the same jobs.
const STACK_BYTES: usize = 8 << 20;

/// How a job runs: its threads, and a function that is told its units done, its total and its unit.
#[derive(FromPyObject)]
pub struct Running(Option<usize>, Py<PyAny>);

impl Running {
    pub fn wait<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        let Self(threads, show) = self;
        let control =
            &threads.map_or_else(Control::new, |count| Control::new().with_threads(count));
        let look = |py: Python<'_>| {
            py.check_signals()?;
            let progress = control.progress();
            show.call1(py, (progress.done, progress.total, progress.unit)).map(drop)
        };
        py.detach(|| {
            std::thread::scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                let worker = thread.spawn_scoped(scope, move || {
                    let _running = running;
                    job(control)
                })?;
                let mut raised = Ok(());
                while raised.is_ok()
                    && ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
                {
                    raised = Python::try_attach(look).unwrap_or(Ok(()));
                }
                if raised.is_err() {
                    // The job now saves its checkpoint and removes its drafts.
                    control.cancel();
                }
                let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                raised?;
                result.map_err(exception)
            })
        })
    }
}

/// An argument that a message names, as the keyword of a Python call.
pub fn keyword(name: &str, value: Option<&str>) -> String {
    let name = if name == "from" { "start" } else { name };
    match value {
        None => format!("{name}="),
        Some(number) if number.parse::<i128>().is_ok() => format!("{name}={number}"),
        Some(text) => format!("{name}={text:?}"),
    }
}

/// The exception for an error.
pub fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io | ErrorKind::Closed => FileError::new_err(error.spelled(keyword)),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.spelled(keyword)),
    }
}
