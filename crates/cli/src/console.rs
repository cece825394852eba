//! What every command shares: the global flags, Ctrl-C, the progress bar and printing.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy::{Control, Error, ErrorKind, Result};
use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::progress;

pub struct Console {
    /// Whether `--json` was given.
    pub json: bool,
    control: Control,
    /// While true, a signal ends the program at once, as if it had no handler.
    idle: Arc<AtomicBool>,
}

impl Console {
    pub fn new(json: bool, threads: Option<u64>, memory: Option<u64>) -> Self {
        let mut control = Control::new();
        if let Some(threads) = threads {
            control = control.with_threads(threads.try_into().unwrap_or(usize::MAX));
        }
        control = memory.into_iter().fold(control, Control::with_memory);
        // During a job the first signal cancels it, so that it saves its checkpoint and removes
        // its drafts; a second one does not wait.
        let idle = Arc::new(AtomicBool::new(true));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, idle.clone()).ok();
            flag::register(signal, idle.clone()).ok();
            flag::register(signal, control.cancel_flag()).ok();
        }
        // With a handler, passing a limit on file size is a failed write and not a sudden end.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).ok();
        Self { json, control, idle }
    }

    /// Runs a job of the library, which Ctrl-C cancels, with a progress bar on a terminal.
    pub fn work<T>(&self, job: impl FnOnce(&Control) -> Result<T>) -> Result<T> {
        self.idle.store(false, Ordering::SeqCst);
        let result = progress::shown(&self.control, || job(&self.control));
        self.idle.store(true, Ordering::SeqCst);
        result
    }

    /// Prints a result: as JSON with `--json`, else as its `text` for people.
    pub fn show(&self, result: &impl Serialize, text: impl Display) -> Result<()> {
        let json = || serde_json::to_string(result).map_err(|cause| stdout_failed(cause.into()));
        even_if_closed(if self.json { print(json()?) } else { print(text) })
    }
}

/// The verdict on a conjecture stands even if nobody reads it to the end.
pub fn even_if_closed(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if error.kind() == ErrorKind::Closed { Ok(()) } else { Err(error) })
}

pub fn stdout_failed(cause: io::Error) -> Error {
    Error::io("write to", Path::new("standard output"), cause)
}

/// Prints a line. Unlike `println!`, it survives a closed pipe.
pub fn print(text: impl Display) -> Result<()> {
    progress::hidden(|| {
        let mut out = BufWriter::new(io::stdout().lock());
        writeln!(out, "{text}").and_then(|()| out.flush()).map_err(stdout_failed)
    })
}

/// Says something on standard error that must not pass unnoticed.
pub fn warn(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

/// An argument that a message names, as it is typed here.
pub fn flag(name: &str, value: Option<&str>) -> String {
    let value = value.map_or(String::new(), |value| format!(" {value}"));
    format!("--{}{value}", name.replace('_', "-"))
}
