//! The library's jobs, by the names of their commands.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use grundy::{
    Control, DigitsRequest, Error, IdentifyRequest, Output, Position, Report, Result, Rows,
    SolveRequest,
};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arrow::{Gatherer, Table};
use crate::waiting::{Running, keyword};

pub fn parsed<T: DeserializeOwned>(request: &str) -> Result<T> {
    serde_json::from_str(request).map_err(|cause| {
        let message = cause.to_string();
        Error::input(message.split(" at line ").next().unwrap_or_default())
    })
}

/// A result as JSON, and as the command prints it.
fn shown(result: impl Serialize + Display) -> (String, String) {
    (serde_json::to_string(&result).expect("results are plain data"), result.to_string())
}

/// Runs a job that has one answer; gives that as JSON and as text.
#[pyfunction]
pub fn answer(
    py: Python<'_>,
    job: &str,
    request: &str,
    running: Running,
) -> PyResult<(String, String)> {
    running.wait(py, |control| match job {
        "verify" => grundy::verify(&parsed(request)?, control).map(shown),
        "solve" => parsed::<Solve>(request)?.run(control).map(shown),
        "count" => grundy::table_count(&parsed(request)?, control).map(shown),
        "identify" => {
            let request = IdentifyRequest::parse(&parsed::<String>(request)?)?;
            grundy::identify(&request, control).map(shown)
        }
        "fit" => grundy::fit(&parsed(request)?, control).map(shown),
        "digits" => {
            let (number, base, decode, explain): (String, _, _, _) = parsed(request)?;
            let mut request = DigitsRequest::new(number);
            (request.base, request.decode, request.explain) = (base, decode, explain);
            grundy::digits(&request).map(shown)
        }
        "games" => Ok(shown(grundy::games())),
        _ => Err(Error::input(format!("there is no job '{job}'"))),
    })
}

#[derive(Deserialize)]
struct Solve {
    words: Vec<String>,
    counts: bool,
    misere: bool,
    explain: bool,
    moves: u64,
    limit: Option<u64>,
    budget: Option<u64>,
}

impl Solve {
    fn run(self, control: &Control) -> Result<grundy::Solution> {
        let mut request = SolveRequest::new(Position::parse(&self.words, self.counts)?);
        (request.misere, request.explain) = (self.misere, self.explain);
        (request.moves, request.limit, request.budget) = (self.moves, self.limit, self.budget);
        grundy::solve(&request, control)
    }
}

/// Runs a job that makes a table. Its rows go to `out`, or else into at most `room` bytes of
/// memory. Gives them, their number, the metadata, and the summary as text.
#[pyfunction]
pub fn tabulate(
    py: Python<'_>,
    job: &str,
    request: &str,
    output: (Option<PathBuf>, Option<PathBuf>, u64),
    running: Running,
) -> PyResult<(Table, u64, String, String)> {
    let (out, plot, room) = output;
    running.wait(py, |control| {
        let gathered = Arc::new(Mutex::new(Gatherer::default()));
        let gatherer = gathered.clone();
        let mut output = match out {
            Some(path) => Output::new().file(path),
            None => Output::new().watch(move |rows| {
                gatherer.lock().expect("a panic ends the job").add(&rows.frame().rows, room)
            }),
        };
        if let Some(path) = plot {
            output = output.plot(path);
        }
        let (rows, count, text) = match job {
            "values" => parts(grundy::values(&parsed(request)?, output, control)?),
            "period" => parts(grundy::period(&parsed(request)?, output, control)?),
            "sweep" => {
                let report = grundy::sweep(&parsed(request)?, output, control)?;
                (report.rows, report.row_count, report.summary.text(keyword).to_string())
            }
            "table" => parts(grundy::table(&parsed(request)?, output, control)?),
            "grid" => parts(grundy::grid(&parsed(request)?, output, control)?),
            _ => return Err(Error::input(format!("there is no job '{job}'"))),
        };
        let frame = rows.into_frame();
        let gatherer = std::mem::take(&mut *gathered.lock().expect("a panic ends the job"));
        let metadata = frame.metadata.unwrap_or_default().json().to_string();
        Ok((gatherer.finish(&frame.fields), count, metadata, text))
    })
}

fn parts(report: Report<impl Display>) -> (Rows, u64, String) {
    (report.rows, report.row_count, report.summary.to_string())
}
