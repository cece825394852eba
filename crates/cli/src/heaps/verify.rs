//! `grundy verify`

use std::path::PathBuf;

use clap::Args;
use grundy::{ErrorKind, GridOrder, Result, VerifyRequest};

use crate::arguments::count;
use crate::console::{self, Console};
use crate::exit;

/// Check a stored table again with the plain oracle
#[derive(Args)]
#[command(after_help = "Examples:
  grundy verify periods.parquet --sample 1000
  grundy verify kayles.csv --game kayles

Exit code: 1 if a row is wrong or missing, and else 3 if a row could not be checked.")]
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

    /// The limit of the search that left rows unproved, if the table does not give it
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    limit: Option<u64>,

    /// The terms of a b-file or a list are P-positions
    #[arg(long)]
    p_positions: bool,

    /// The terms of a b-file or a list are Grundy values
    #[arg(long)]
    values: bool,

    /// The options that the oracle may look at for one game [default: 6e9]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    budget: Option<u64>,

    /// The terms of a b-file or a list are a grid by antidiagonals: (0,0), (1,0), (0,1), …
    #[arg(long, value_name = "antidiagonals", value_parser = crate::positions::grid::order)]
    order: Option<GridOrder>,

    /// Exit with 3 if a row could not be checked [default]
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,

    /// Exit with 0 if the rows that could be checked are right
    #[arg(long)]
    no_strict: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = VerifyRequest::new(self.file);
        (request.sample, request.game, request.misere) = (self.sample, self.game, self.misere);
        (request.at, request.limit, request.budget) = (self.at, self.limit, self.budget);
        (request.p_positions, request.values) = (self.p_positions, self.values);
        (request.strict, request.order) = (!self.no_strict, self.order.unwrap_or_default());
        let verification = console.work(|control| grundy::verify(&request, control))?;
        let shown = match console.json {
            true => console::print_json(&verification),
            false => console::print(verification.text(console::flag)),
        };
        match shown {
            Err(error) if error.kind() != ErrorKind::Closed => Err(error),
            _ if verification.mismatches > 0 => Ok(exit::REFUTED),
            _ if request.strict && !verification.is_confirmed() => Ok(exit::UNDECIDED),
            _ => Ok(exit::DONE),
        }
    }
}
