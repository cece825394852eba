//! The `plot` command, and the flags that set the look of a figure.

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

/// The flags that `plot` and `--plot` share.
#[derive(clap::Args)]
pub struct FigureArguments {}

impl FigureArguments {
    pub fn options(&self) -> Result<grundy::FigureOptions> {
        Ok(grundy::FigureOptions::default())
    }
}
