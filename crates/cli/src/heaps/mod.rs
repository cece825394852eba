//! Commands on the values and periods of heap games.

mod period;
mod quotient;
mod sweep;
mod values;
mod verify;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use grundy::{Of, Result};

use crate::arguments::count;
use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Values(values::Arguments),
    Period(period::Arguments),
    Quotient(quotient::Arguments),
    Sweep(sweep::Arguments),
    Verify(verify::Arguments),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<u8> {
        match self {
            Self::Values(arguments) => arguments.run(console),
            Self::Period(arguments) => arguments.run(console),
            Self::Quotient(arguments) => arguments.run(console),
            Self::Sweep(arguments) => arguments.run(console),
            Self::Verify(arguments) => arguments.run(console),
        }
    }
}

/// A game or a family.
#[derive(Args)]
pub struct FamilyArguments {
    /// A game, such as sub:1,3,4 or kayles, or a family, such as 'sub:subsets(1..16)', '0.???' or
    /// wythoff:k with --let
    #[arg(value_name = "FAMILY", required_unless_present = "games")]
    words: Vec<String>,

    /// Give a template's variable its values, as in a=1..50 or b=a+1..100
    #[arg(long = "let", value_name = "NAME=RANGE")]
    pub lets: Vec<String>,

    /// Keep only the members that meet a condition, such as 'gcd(a,b)==1'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,

    /// Read the games from a file: one a line, or the column `game` of CSV or Parquet
    #[arg(long, value_name = "FILE")]
    pub games: Option<PathBuf>,
}

impl FamilyArguments {
    /// The notation, which the shell has cut at its spaces if it was not quoted.
    pub fn notation(&self) -> String {
        self.words.join(" ")
    }
}

/// How the games are played and how far they run.
#[derive(Args)]
struct RunArguments {
    /// Follow a line of positions, such as '(5, n)' or 2*n, whose n stands for the heap
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,

    /// The player who moves last loses
    #[arg(long, alias = "misère")]
    misere: bool,

    /// Read at most N heaps for a period [default: 10^9 for a finite subtraction set, 10^4 for a
    /// code with three-way splits, 10^5 for any other set or code, 10^6 for a rule with a finite
    /// window, 10^4 for any other rule or less if it is costly, 10^3 to 10^6 along a line, 40 for
    /// misère values of a game that splits heaps]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    limit: Option<u64>,

    /// Save progress in this file; the same command again goes on from there
    #[arg(long, value_name = "PATH")]
    checkpoint: Option<PathBuf>,
}

fn of(typed: &str) -> Result<Of, String> {
    let word = serde_json::Value::from(typed.trim().to_lowercase());
    serde_json::from_value(word)
        .map_err(|_| "it must be grundy or outcome, or both or quotient in a sweep".into())
}
