//! `grundy period`

use clap::Args;
use grundy::{Of, PeriodRequest, Result};

use super::RunArguments;
use crate::arguments::OutputArguments;
use crate::console::{Console, print_json};
use crate::exit;

/// Find a heap game's least period, and prove it
#[derive(Args)]
#[command(after_help = "Examples:
  grundy period sub:2,5,7
  grundy period kayles --plot kayles.pdf
  grundy period 0.16 --limit 1e6
  grundy period wythoff --at '(4, n)'
  grundy period '(n, last) -> (n - t, t) for t in 1..4 if t != last' --at '(n, 0)'
  grundy period --of-values b002186.txt")]
pub struct Arguments {
    /// A heap game, such as sub:1,3,4, allbut:2,3, 0.77, a rule or a .game file; with --at, any game
    #[arg(value_name = "GAME", required_unless_present = "of_values")]
    words: Vec<String>,

    /// Conjecture the period of a bare sequence, in place of a game's; - is standard input
    #[arg(long, value_name = "FILE|VALUES", num_args = 1.., allow_negative_numbers = true)]
    of_values: Option<Vec<String>>,

    /// The terms of that sequence are P-positions; give the period of the outcomes
    #[arg(long)]
    p_positions: bool,

    /// The sequence whose period is sought [default: grundy]
    #[arg(long, value_name = "grundy|outcome", value_parser = super::of)]
    of: Option<Of>,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = PeriodRequest::new(self.words.join(" "));
        (request.of, request.p_positions) = (self.of, self.p_positions);
        request.of_values = self.of_values.map(|words| words.join(" "));
        RunArguments {
            at: request.at,
            misere: request.misere,
            limit: request.limit,
            checkpoint: request.checkpoint,
        } = self.run;
        let output = self.output.files();
        let report = console.work(|control| grundy::period(&request, output, control))?;
        match console.json {
            true => print_json(&report.summary)?,
            false => {
                console.report(&report, &self.output, report.summary.text(crate::console::flag))?
            }
        }
        Ok(exit::DONE)
    }
}
