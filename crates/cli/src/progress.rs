//! A progress bar with an estimate, on standard error, on a terminal only.

use std::io::{IsTerminal, stderr};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use grundy::{Control, Progress};
use grundy_core::pace::Pace;
use indicatif::{ProgressBar, ProgressStyle};

/// A job that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `job` while another thread draws its progress.
pub fn shown<T>(control: &Control, job: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return job();
    }
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (started, mut known_total, mut pace) = (Instant::now(), None, Pace::default());
            while ended.recv_timeout(REFRESH) == Err(mpsc::RecvTimeoutError::Timeout) {
                let Progress { done, total, unit, .. } = control.progress();
                let left = pace.left(done, total, unit);
                if started.elapsed() < DELAY {
                    continue;
                }
                let Ok(mut bar) = BAR.lock() else { return };
                let bar = bar.get_or_insert_with(|| ProgressBar::new(total));
                if known_total.replace(total) != Some(total) {
                    bar.set_style(style(total));
                    bar.set_length(total);
                }
                bar.set_message(format!("{unit}{left}"));
                bar.set_position(done);
                bar.tick();
            }
            if let Some(bar) = BAR.lock().ok().and_then(|mut bar| bar.take()) {
                bar.finish_and_clear();
            }
        });
        job()
    })
}

/// Runs `print` with the bar out of its way.
pub fn hidden<T>(print: impl FnOnce() -> T) -> T {
    match BAR.lock().as_deref() {
        Ok(Some(bar)) => bar.suspend(print),
        _ => print(),
    }
}

fn style(total: u64) -> ProgressStyle {
    let template = match total {
        0 => "{spinner} {human_pos} {msg}, {elapsed}",
        _ => "{bar:24} {human_pos} of {human_len} {msg}",
    };
    ProgressStyle::with_template(template).expect("the templates are valid")
}
