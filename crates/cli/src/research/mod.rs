//! Commands that start from data.

mod fit;
mod identify;

use clap::Subcommand;
use grundy::Result;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Identify(identify::Arguments),
    Fit(fit::Arguments),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<u8> {
        match self {
            Self::Identify(arguments) => arguments.run(console),
            Self::Fit(arguments) => arguments.run(console),
        }
    }
}
