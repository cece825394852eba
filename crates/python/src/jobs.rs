//! The library's jobs, by the names of their commands.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use grundy::{
    DigitsRequest, Error, GridRequest, IdentifyRequest, Of, Output, OwnGames, PeriodRequest,
    Position, Report, Result, Rows, SolveFamilyRequest, SolveRequest, SweepRequest, TableRequest,
    ValuesRequest,
};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arrow::{ArrowTable, Gatherer};
use crate::rules::NumberKind;
use crate::waiting::{Running, keyword};

pub fn parsed<T: DeserializeOwned>(request: &str) -> Result<T> {
    // A value has no lines and columns, so its error names no place in a text that no user saw.
    let again = |_| serde_json::from_value(serde_json::from_str(request)?);
    serde_json::from_str(request).or_else(again).map_err(|cause| Error::input(cause.to_string()))
}

pub fn json(answer: impl Serialize) -> String {
    serde_json::to_string(&answer).expect("results are plain data")
}

/// A result as JSON, and as the command prints it.
fn shown(result: impl Serialize + Display) -> (String, String) {
    (json(&result), result.to_string())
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
        "verify" => {
            let found = grundy::verify(&parsed(request)?, control)?;
            Ok((json(&found), found.text(keyword)))
        }
        "solve" => grundy::solve(&parsed::<Solve>(request)?.request(&running)?, control).map(shown),
        "count" => {
            let count = grundy::table_count_exact(&table(request, &running)?, control)?;
            Ok(shown(count.to_string()))
        }
        "is_family" => Ok(shown(parsed::<TableRequest>(request)?.is_of_family())),
        "proves_family" => Ok(shown(parsed::<grundy::ProveRequest>(request)?.is_of_family())),
        "identify" => {
            let (text, p_positions, misere): (String, _, _) = parsed(request)?;
            let request = IdentifyRequest::typed(&text, p_positions, misere)?;
            let answer = grundy::identify(&request, control)?;
            Ok((json(&answer), answer.text(keyword)))
        }
        "fit" => Ok(shown(grundy::fit(&parsed(request)?, control)?.spelled(keyword))),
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
pub struct Solve {
    /// The terms of a sum as words of a command line, with none for each of the job's own rules.
    terms: Vec<Vec<String>>,
    counts: bool,
    misere: bool,
    explain: bool,
    moves: Option<u64>,
    checkpoint: Option<PathBuf>,
    limit: Option<u64>,
    budget: Option<u64>,
    bound: Option<u64>,
}

impl Solve {
    pub fn request(self, running: &Running) -> Result<SolveRequest> {
        let mut own = running.positions();
        let terms = self.terms.iter().map(|words| {
            let own = words.is_empty().then(|| own.next()).flatten();
            own.unwrap_or_else(|| Position::parse(words, self.counts))
        });
        let sum = terms.reduce(|sum, term| Ok(sum?.plus(term?)));
        let mut request = SolveRequest::new(sum.expect("a sum has a term")?);
        (request.misere, request.explain) = (self.misere, self.explain);
        (request.moves, request.every_move) =
            (self.moves.unwrap_or(request.moves), self.moves.is_some());
        (request.checkpoint, request.limit, request.budget) =
            (self.checkpoint, self.limit, self.budget);
        (request.bound, request.draws) = (self.bound, true);
        Ok(request)
    }
}

/// The files that a job writes: its table, that table's layout as JSON, and its figure.
#[derive(FromPyObject)]
pub struct Files(Option<PathBuf>, String, Option<PathBuf>);

impl Files {
    pub fn output(&self) -> Result<Output> {
        let output = Output::new().table_options(parsed(&self.1)?);
        Ok(self.2.iter().fold(self.0.iter().fold(output, Output::file), Output::plot))
    }
}

/// Runs a job that makes a table. Its rows go to `out`, or else into
/// memory. Gives them, their number, the metadata, and the summary as text.
#[pyfunction]
pub fn tabulate(
    py: Python<'_>,
    job: &str,
    request: &str,
    output: Files,
    running: Running,
) -> PyResult<(ArrowTable, u64, String, String)> {
    running.wait(py, |control| {
        let gathered = Arc::new(Mutex::new(Gatherer::default()));
        let gatherer = gathered.clone();
        let gather = move |rows: &Rows| {
            gatherer.lock().expect("a panic ends the job").add(&rows.frame().rows)
        };
        let output =
            if output.0.is_some() { output.output()? } else { output.output()?.watch(gather) };
        let (rows, count, text) = match job {
            "values" => {
                let mut request: ValuesRequest = parsed(request)?;
                request.own = running
                    .games(family(&request.game, &request.lets), NumberKind::along(&request.at))?;
                printed(grundy::values(&request, output, control)?)
            }
            "period" => {
                let request = period(request, &running)?;
                parts(grundy::period(&request, output, control)?, |summary| summary.text(keyword))
            }
            "quotient" => {
                let mut request: grundy::QuotientRequest = parsed(request)?;
                request.own = running.games(None, NumberKind::Heaps)?;
                parts(grundy::quotient(&request, output, control)?, |summary| summary.text(keyword))
            }
            "sweep" => {
                let mut request: SweepRequest = parsed(request)?;
                request.own =
                    running.games(Some(&request.family), NumberKind::along(&request.at))?;
                parts(grundy::sweep(&request, output, control)?, |summary| summary.text(keyword))
            }
            "prove" => printed(grundy::prove_family(&parsed(request)?, output, control)?),
            "options" => {
                let request = parsed::<Solve>(request)?.request(&running)?;
                printed(grundy::options(&request, output, control)?)
            }
            "convert" => printed(grundy::convert(&parsed(request)?, output, control)?),
            "table" => printed(grundy::table(&table(request, &running)?, output, control)?),
            "grid" => {
                let mut request: GridRequest = parsed(request)?;
                request.own =
                    running.games(family(&request.game, &request.lets), NumberKind::Coordinates)?;
                printed(grundy::grid(&request, output, control)?)
            }
            "solve" => {
                let mut request: SolveFamilyRequest = parsed(request)?;
                let name = request.words.first().map(String::as_str);
                request.own = running.games(name, NumberKind::Coordinates)?;
                printed(grundy::solve_family(&request, output, control)?)
            }
            _ => return Err(Error::input(format!("there is no job '{job}'"))),
        };
        let frame = rows.frame();
        let gatherer = std::mem::take(&mut *gathered.lock().expect("a panic ends the job"));
        let metadata = frame.metadata.clone().unwrap_or_default().json().to_string();
        Ok((gatherer.finish(&frame.fields), count, metadata, text))
    })
}

/// The name of a request's family, unless it has no variables and so is of one game.
fn family<'a>(name: &'a str, lets: &[String]) -> Option<&'a str> {
    (!lets.is_empty()).then_some(name)
}

fn period(request: &str, running: &Running) -> Result<PeriodRequest> {
    let mut request: PeriodRequest = parsed(request)?;
    request.own = running.games(None, NumberKind::along(&request.at))?;
    // Misère values of heaps that split tell only who wins.
    if request.misere && request.at.is_none() && request.own.as_ref().is_some_and(OwnGames::splits)
    {
        request.of = Some(Of::Outcome);
    }
    Ok(request)
}

fn table(request: &str, running: &Running) -> Result<TableRequest> {
    let mut request: TableRequest = parsed(request)?;
    request.own = running.games(family(&request.game, &request.lets), NumberKind::Coordinates)?;
    let bounds = [&request.mins[..], &request.maxes, &[request.min, request.max]].concat();
    if !running.2.is_empty() && bounds.iter().any(|&bound| i64::try_from(bound).is_err()) {
        return Err(Error::limit("the numbers in a table of own rules are from -2^63 to 2^63 - 1"));
    }
    Ok(request)
}

fn printed(report: Report<impl Display>) -> (Rows, u64, String) {
    parts(report, ToString::to_string)
}

fn parts<S>(report: Report<S>, text: fn(&S) -> String) -> (Rows, u64, String) {
    (report.rows, report.row_count, text(&report.summary))
}
