//! A progress bar with an estimate, on standard error, on a terminal only.

use std::io::{IsTerminal, stderr};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use grundy::Control;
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
            let (mut wait, mut stage) = (DELAY, None);
            while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
                wait = REFRESH;
                let progress = control.progress();
                let Ok(mut bar) = BAR.lock() else { return };
                let bar = bar.get_or_insert_with(|| ProgressBar::new(progress.total));
                if stage.replace((progress.total, progress.unit))
                    != Some((progress.total, progress.unit))
                {
                    bar.set_style(style(progress.total));
                    bar.set_length(progress.total);
                    bar.set_message(progress.unit);
                    bar.set_position(progress.done);
                    bar.reset_eta();
                }
                bar.set_position(progress.done);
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
        _ => "{bar:24} {human_pos} of {human_len} {msg}, about {eta} left",
    };
    ProgressStyle::with_template(template).expect("the templates are valid")
}
