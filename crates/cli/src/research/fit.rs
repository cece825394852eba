//! `grundy fit`

use std::path::PathBuf;

use clap::Args;
use grundy::{FitRequest, Result};
use grundy_core::text::integer;

use crate::console::Console;
use crate::exit;

/// Conjecture a formula for a column of a table
#[derive(Args)]
#[command(after_help = "Example:
  grundy sweep 'sub:s,4*s,12*s+1,16*s+1' --let s=1..12 --of outcome -o cubic.parquet
  grundy fit cubic.parquet --of outcome_period --in s")]
pub struct Arguments {
    /// A table: Parquet, a folder of shards, CSV, JSON or a b-file
    file: PathBuf,

    /// The column to explain
    #[arg(long, value_name = "COLUMN")]
    of: String,

    /// The column to explain it by
    #[arg(long = "in", value_name = "VARIABLE")]
    variable: String,

    /// Leave out the rows where the variable is below N
    #[arg(long, value_name = "N", value_parser = signed, allow_negative_numbers = true)]
    from: Option<i64>,
}

fn signed(typed: &str) -> Result<i64, String> {
    let number = integer(typed).map_err(|error| error.to_string())?;
    number.try_into().map_err(|_| "it does not fit in 64 bits".to_owned())
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = FitRequest::new(self.file, self.of, self.variable);
        request.from = self.from;
        console.show(&console.work(|control| grundy::fit(&request, control))?)?;
        Ok(exit::DONE)
    }
}
