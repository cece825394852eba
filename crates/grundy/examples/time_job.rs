//! `time_job COMMAND REQUEST [FILE]` runs a job of the library, whose request is JSON, and prints
//! the seconds of its best run. A table goes to the file, or else stays in memory.

use std::error::Error;
use std::time::Instant;

use grundy::{Control, Output, Position, SolveRequest};
use serde_json::from_str;

/// A job is run again until it has had this many seconds.
const REPEAT_SECONDS: f64 = 0.3;

fn run(command: &str, request: &str, file: Option<&String>) -> Result<(), Box<dyn Error>> {
    let control = &Control::new();
    let output = file.map_or_else(Output::memory, |file| Output::new().file(file));
    let position = || -> Result<_, Box<dyn Error>> {
        let words: serde_json::Value = from_str(request)?;
        let words = ["game", "position"].map(|key| words[key].as_str().unwrap_or_default());
        Ok(SolveRequest::new(Position::parse(&words, false)?))
    };
    match command {
        "values" => drop(grundy::values(&from_str(request)?, output, control)?),
        "period" => drop(grundy::period(&from_str(request)?, output, control)?),
        "sweep" => drop(grundy::sweep(&from_str(request)?, output, control)?),
        "table" => drop(grundy::table(&from_str(request)?, output, control)?),
        "options" => drop(grundy::options(&position()?, output, control)?),
        "solve" => drop(grundy::solve(&position()?, control)?),
        "prove" => drop(grundy::prove(&from_str(request)?, output, control)?),
        "fit" => drop(grundy::fit(&from_str(request)?, control)?),
        "identify" => drop(grundy::identify(&from_str(request)?, control)?),
        "verify" => drop(grundy::verify(&from_str(request)?, control)?),
        _ => return Err(format!("there is no job '{command}'").into()),
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().collect();
    let mut times = Vec::new();
    while times.iter().sum::<f64>() < REPEAT_SECONDS {
        let start = Instant::now();
        run(&words[1], &words[2], words.get(3))?;
        times.push(start.elapsed().as_secs_f64());
    }
    println!("{}", times.into_iter().fold(f64::INFINITY, f64::min));
    Ok(())
}
