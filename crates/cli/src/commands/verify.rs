//! `grundy verify`

use std::path::PathBuf;

use clap::Args;
use grundy::{GridOrder, Result, VerifyRequest};

use crate::arguments::{ORDERS, count, filled, word};
use crate::console::{self, Console};
use crate::exit;

/// Check a stored table again with the plain oracle
#[derive(Args)]
#[command(after_help = "Examples:
  grundy verify periods.parquet --sample 1000
  grundy verify kayles.csv --game kayles

Exit code: 1 if a row is wrong or missing, and else 3 if a row could not be checked.")]
pub struct VerifyCommand {
    /// A table that Grundy wrote or one like it, a folder of shards, or a certificate of prove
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

    /// The limit of the search that left rows unproved, or a loopy game's bound, if the table does not give it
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
    #[arg(long, value_name = "antidiagonals", value_parser = word::<GridOrder>(ORDERS))]
    order: Option<GridOrder>,

    /// Exit with 3 if a row could not be checked [default]
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,

    /// Exit with 0 if the rows that could be checked are right
    #[arg(long)]
    no_strict: bool,
}

impl VerifyCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let mut request = filled!(VerifyRequest::new(&self.file),
            self => sample game at misere limit p_positions values budget);
        (request.strict, request.order) = (!self.no_strict, self.order.unwrap_or_default());
        let verification = console.work(|control| grundy::verify(&request, control))?;
        console.show(&verification, verification.text(console::flag))?;
        let is_undecided = request.strict && !verification.is_confirmed();
        Ok(exit::of_check(Some(verification.mismatches), is_undecided))
    }
}
