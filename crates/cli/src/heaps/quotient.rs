//! `grundy quotient`

use std::path::PathBuf;

use clap::Args;
use grundy::{QuotientRequest, Result};

use crate::arguments::{OutputArguments, count};
use crate::console::{Console, flag, print_json};
use crate::exit;

/// Find a heap game's misère quotient, and prove it for all heaps
#[derive(Args)]
#[command(after_help = "Examples:
  grundy quotient kayles
  grundy quotient kayles -o kayles.tex
  grundy quotient 0.07 --to 33 --plot orders.pdf

A run that spends its budget gives the last partial quotient, and exits with 0.")]
pub struct Arguments {
    /// A heap game, such as 0.77 or sub:1..4, or a rule on one coordinate
    #[arg(value_name = "GAME", required = true)]
    words: Vec<String>,

    /// The last heap [default: until a proof for a finite code or set, else 100]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: Option<u64>,

    /// Take at most N steps [default: 10^7]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    budget: Option<u64>,

    /// Save progress in this file; a later run of the same game goes on from there
    #[arg(long, value_name = "PATH")]
    checkpoint: Option<PathBuf>,

    /// A quotient is always of misère play
    #[arg(long, alias = "misère", hide = true)]
    misere: bool,

    #[command(flatten)]
    output: OutputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = QuotientRequest::new(self.words.join(" "));
        (request.to, request.budget, request.checkpoint) = (self.to, self.budget, self.checkpoint);
        let output = self.output.files();
        let report = console.work(|control| grundy::quotient(&request, output, control))?;
        match console.json {
            true => print_json(&report.summary)?,
            false => console.report(&report, &self.output, report.summary.text(flag))?,
        }
        Ok(exit::DONE)
    }
}
