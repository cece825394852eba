//! `grundy solve`

use clap::Args;
use grundy::Result;

use super::{PositionArguments, SearchArguments};
use crate::arguments::count;
use crate::console::Console;

/// Say who wins a position, and how
#[derive(Args)]
#[command(after_help = "Examples:
  grundy solve nim 3 5 7 --explain
  grundy solve nimble --counts 0,2,3,0,6
  grundy solve kayles 10^18 + sub:1..4 20
  grundy solve sub:1..3 5 5 --misere
  grundy solve nim - < heaps.txt")]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,

    /// Say why
    #[arg(long)]
    explain: bool,

    /// List at most N winning moves
    #[arg(long, value_name = "N", default_value = "100")]
    #[arg(value_parser = count, allow_negative_numbers = true)]
    moves: u64,

    #[command(flatten)]
    search: SearchArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut request = self.search.request(self.position.read(true)?);
        request.explain = self.explain;
        request.moves = self.moves;
        console.show(&console.work(|control| grundy::solve(&request, control))?)
    }
}
