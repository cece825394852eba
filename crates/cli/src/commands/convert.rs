//! `grundy convert`

use std::path::PathBuf;

use clap::Args;
use grundy::{ConvertRequest, Result};

use crate::arguments::filled;
use crate::console::Console;
use crate::exit;
use crate::output::OutputArguments;

/// The rows that are shown when no file is named.
const PREVIEW: usize = 20;

/// Write a stored table, or a folder of shards, in another format
#[derive(Args)]
#[command(after_help = "Examples:
  grundy convert records -o records.csv
  grundy convert pairs.parquet --where 'b <= 9' --pivot a,b,period -o pairs.tex")]
pub struct ConvertCommand {
    /// A table, or a folder of shards; - is standard input
    #[arg(value_name = "TABLE")]
    file: PathBuf,

    /// Keep only the rows for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,

    /// Add a column, such as 'r=b%(2*a)'
    #[arg(long, value_name = "NAME=EXPR")]
    with: Vec<String>,

    #[command(flatten)]
    output: OutputArguments,
}

impl ConvertCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = filled!(ConvertRequest::new(&self.file), self => filter with);
        let output = self.output.output(console, PREVIEW);
        let report = console.work(|control| grundy::convert(&request, output, control))?;
        self.output.report(console, &report, &report.summary)?;
        Ok(exit::DONE)
    }
}
