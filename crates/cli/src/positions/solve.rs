//! `grundy solve`

use clap::{ArgGroup, Args};
use grundy::{Result, SolveFamilyRequest};

use super::{PositionArguments, SearchArguments, ShardArguments};
use crate::arguments::{OutputArguments, count};
use crate::console::Console;

/// The rows of a family that are shown without `-o`.
const PREVIEW: usize = 50;

/// Say who wins a position, and how
#[derive(Args)]
#[command(after_help = "Examples:
  grundy solve nim 3 5 7 --explain
  grundy solve nimble --counts 0,2,3,0,6
  grundy solve kayles 10^18 + sub:1..4 20
  grundy solve sub:1..3 5 5 --misere
  grundy solve wythoff:k 10 10+k --let k=1..20
  grundy solve nim - < heaps.txt")]
#[command(group = ArgGroup::new("for_family").multiple(true).requires("lets").args(["filter", "shard", "checkpoint", "out", "plot"]))]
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

    /// Give a variable its values, as in a=1..50; the games and their numbers may use it
    #[arg(long = "let", value_name = "NAME=RANGE", conflicts_with_all = ["explain", "moves", "counts"])]
    lets: Vec<String>,

    /// Keep only the members that meet a condition, such as 'gcd(a,b)==1'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    shards: ShardArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<()> {
        if !self.lets.is_empty() {
            return self.run_family(console);
        }
        let mut request = self.search.request(self.position.read(true)?);
        request.explain = self.explain;
        request.moves = self.moves;
        console.show(&console.work(|control| grundy::solve(&request, control))?)
    }

    fn run_family(self, console: &Console) -> Result<()> {
        let mut request = SolveFamilyRequest::default();
        (request.words, request.lets, request.filter) =
            (self.position.words, self.lets, self.filter);
        ShardArguments { shard: request.shard, checkpoint: request.checkpoint } = self.shards;
        SearchArguments { misere: request.misere, budget: request.budget, limit: request.limit } =
            self.search;
        let output = self.output.output(console, PREVIEW);
        let report = console.work(|control| grundy::solve_family(&request, output, control))?;
        console.report(&report, &self.output, &report.summary)
    }
}
