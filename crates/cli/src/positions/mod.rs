//! Commands on positions.

use clap::Subcommand;
use grundy::Result;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _console: &Console) -> Result<u8> {
        match self {}
    }
}
