//! `grundy options`

use clap::Args;
use grundy::{Result, SolveRequest};

use crate::arguments::{SearchArguments, filled};
use crate::console::Console;
use crate::exit;
use crate::output::{OutputArguments, POSITIONS_SHOWN};
use crate::position::PositionArguments;

/// List a position's options, each with its outcome and value
#[derive(Args)]
#[command(after_help = "Examples:
  grundy options kayles 7
  grundy options wythoff 3 4 --mark-p -o options.tex")]
pub struct OptionsCommand {
    #[command(flatten)]
    position: PositionArguments,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl OptionsCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = SolveRequest::new(self.position.read(true)?);
        let request = filled!(request, self.search => misere budget limit bound);
        let output = self.output.output(console, POSITIONS_SHOWN);
        let report = console.work(|control| grundy::options(&request, output, control))?;
        self.output.report(console, &report, &report.summary).map(|()| exit::DONE)
    }
}
