//! `grundy verify`

use std::path::PathBuf;

use clap::Args;
use grundy::{ErrorKind, Result, VerifyRequest};

use crate::arguments::count;
use crate::console::Console;
use crate::exit;

/// Check a stored table again with the plain oracle
#[derive(Args)]
#[command(after_help = "Examples:
  grundy verify periods.parquet --sample 1000
  grundy verify kayles.csv --game kayles

The exit code is 1 if a row is wrong.")]
pub struct Arguments {
    /// A table of values, period, sweep, table or grid, or a folder of shards
    file: PathBuf,

    /// Check only N rows, spread over the table
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    sample: Option<u64>,

    /// The table's game, if it has neither Grundy's metadata nor a column `game`
    #[arg(long)]
    game: Option<String>,

    /// The table's line of positions, if it has neither Grundy's metadata nor a column `at`
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,

    /// The table is of misère play, and has no metadata to say so
    #[arg(long, alias = "misère")]
    misere: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = VerifyRequest::new(self.file);
        (request.sample, request.game, request.misere) = (self.sample, self.game, self.misere);
        request.at = self.at;
        let verification = console.work(|control| grundy::verify(&request, control))?;
        match console.show(&verification) {
            Err(error) if error.kind() != ErrorKind::Closed => Err(error),
            _ => Ok(if verification.mismatches > 0 { exit::REFUTED } else { exit::DONE }),
        }
    }
}
