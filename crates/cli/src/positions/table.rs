//! `grundy table`

use clap::Args;
use grundy::{Result, TableRequest};
use grundy_core::text::integer;

use super::SearchArguments;
use crate::arguments::{OutputArguments, count};
use crate::console::Console;

/// The rows that are shown without `-o`.
const PREVIEW: usize = 50;

/// List or count P-positions
#[derive(Args)]
#[command(after_help = "Examples:
  grundy table nim --heaps 3 --max 7
  grundy table chomp --heaps 3 --max 100 -o chomp.parquet
  grundy table sub:squares --heaps 3 --max 100000 --count")]
pub struct Arguments {
    /// A game, such as nim, sub:1,3,4 or wythoff
    #[arg(value_name = "GAME", required = true)]
    words: Vec<String>,

    /// Positions have K numbers; a game of two coordinates needs no K
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    heaps: Option<u64>,

    /// The largest number
    #[arg(long, value_name = "M", value_parser = integer, allow_hyphen_values = true)]
    max: i128,

    /// The least number
    #[arg(long, value_name = "L", default_value = "0")]
    #[arg(value_parser = integer, allow_hyphen_values = true)]
    min: i128,

    /// List every position, with its outcome and Grundy value
    #[arg(long)]
    all: bool,

    /// Print only the number of positions
    #[arg(long, conflicts_with_all = ["out", "plot"])]
    count: bool,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut request = TableRequest::new(self.words.join(" "), 0, self.max);
        request.heaps = self.heaps;
        request.min = self.min;
        request.all = self.all;
        request.misere = self.search.misere;
        request.budget = self.search.budget;
        request.limit = self.search.limit;
        if self.count {
            return console.show(&console.work(|control| grundy::table_count(&request, control))?);
        }
        let output = self.output.output(console, PREVIEW);
        let report = console.work(|control| grundy::table(&request, output, control))?;
        console.report(&report, &self.output, &report.summary)
    }
}
