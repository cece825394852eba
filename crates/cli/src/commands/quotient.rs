//! `grundy quotient`

use std::path::PathBuf;

use clap::Args;
use grundy::{QuotientRequest, Result};

use crate::arguments::{count, filled};
use crate::console::{Console, flag};
use crate::exit;
use crate::output::OutputArguments;

/// Find a heap game's misère quotient, and prove it for all heaps
#[derive(Args)]
#[command(after_help = "Examples:
  grundy quotient kayles
  grundy quotient kayles -o kayles.tex
  grundy quotient 0.07 --to 33 --plot orders.pdf

A run that spends its budget gives the last partial quotient, and exits with 0.")]
pub struct QuotientCommand {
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

impl QuotientCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request =
            filled!(QuotientRequest::new(self.words.join(" ")), self => to budget checkpoint);
        let report =
            console.work(|control| grundy::quotient(&request, self.output.files(), control))?;
        console.show(&report.summary, self.output.text(&report, report.summary.text(flag)))?;
        Ok(exit::DONE)
    }
}
