//! A game in progress.

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use grundy::{Control, Error, Match, PlotRequest, Result};
use pyo3::prelude::*;

use crate::figure::NativeFigure;
use crate::jobs::{Solve, json, parsed};
use crate::waiting::Running;

#[pyclass(frozen, module = "grundy._native", name = "Match")]
pub struct NativeMatch {
    /// The game, and whether a failure has cut one of its searches short.
    game: Mutex<(Match, bool)>,
    /// Its searches poll this in every call.
    control: Control,
}

impl NativeMatch {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        running: &Running,
        job: impl FnOnce(&mut Match) -> Result<T> + Send,
    ) -> PyResult<T> {
        running.wait_under(py, &self.control, |control| {
            let busy = |_| Error::input("the match is in use by another call");
            let (game, is_cut) = &mut *self.game.try_lock().map_err(busy)?;
            control.cancel_flag().store(false, Ordering::Relaxed);
            let _job = control.enter();
            if *is_cut {
                game.forget_searches()?;
            }
            let done = job(game);
            *is_cut =
                done.as_ref().is_err_and(|error| error.kind() == grundy::ErrorKind::Interrupted);
            done
        })
    }
}

#[pymethods]
impl NativeMatch {
    #[new]
    fn new(py: Python<'_>, request: &str, running: Running) -> PyResult<Self> {
        running.wait(py, |control| {
            let game = grundy::play(&parsed::<Solve>(request)?.request(&running)?, control)?;
            Ok(Self { game: Mutex::new((game, false)), control: control.clone() })
        })
    }

    /// Does what a method of the library's `Match` does, and gives its answer as JSON.
    fn ask(&self, py: Python<'_>, method: &str, text: &str, running: Running) -> PyResult<String> {
        self.with(py, &running, |game| {
            Ok(match method {
                "position" => json(game.position()),
                "text" => json(game.to_string()),
                "outcome" => json(game.outcome()?.letter()),
                "options" => json(game.options()?),
                "first_options" => json(game.numbered_options()?),
                "moves_made" => json(game.moves_made()),
                "numbered" => json(game.numbered()?),
                "hint" => json(game.hint()?),
                "enter" => json(game.enter(text)?),
                "reply" => json(game.reply()?),
                "undo" => json(game.undo()),
                "blocks_left" => json(game.blocks_left()),
                "forbid" => json(game.forbid(text)?),
                "forbid_best" => json(game.forbid_best()?),
                _ => return Err(Error::input(format!("a match has no method '{method}'"))),
            })
        })
    }

    /// The position now, without its answer.
    fn figure(&self, py: Python<'_>, request: &str, running: Running) -> PyResult<NativeFigure> {
        self.with(py, &running, |game| {
            let mut request: PlotRequest = parsed(request)?;
            request.start = Some(game.position());
            grundy::plot(&request, &self.control).map(NativeFigure)
        })
    }
}
