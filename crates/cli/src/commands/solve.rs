//! `grundy solve`

use clap::{ArgGroup, Args};
use grundy::{Error, Result, SolveFamilyRequest, SolveRequest};

use crate::arguments::{FamilyArguments, SearchArguments, count, filled};
use crate::console::Console;
use crate::exit;
use crate::output::{OutputArguments, POSITIONS_SHOWN};
use crate::position::PositionArguments;

/// Say who wins a position, and how
#[derive(Args)]
#[command(after_help = "Examples:
  grundy solve nim 3 5 7 --explain
  grundy solve nimble --counts 0,2,3,0,6
  grundy solve kayles 10^18 + sub:1..4 20
  grundy solve sub:1..3 5 5 --misere
  grundy solve wythoff:k 10 10+k --let k=1..20
  grundy solve cram 5x7
  grundy solve node-kayles edges.txt
  grundy solve nim - < heaps.txt")]
#[command(group = ArgGroup::new("for_family").multiple(true).requires("lets").args(["filter", "shard"]))]
#[command(mut_arg("lets", |lets| lets.conflicts_with_all(["explain", "moves", "counts"])))]
pub struct SolveCommand {
    #[command(flatten)]
    position: PositionArguments,

    /// Say why
    #[arg(long)]
    explain: bool,

    /// List at most N winning moves [default: 100, or 1 on a large graph]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    moves: Option<u64>,

    #[command(flatten)]
    family: FamilyArguments,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl SolveCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let options = filled!(self.family.options(), self.search => misere budget limit bound);
        if options.lets.is_empty() {
            if self.output.plot.is_some() {
                return Err(Error::input(
                    "--plot draws the table of a family, which needs --let; to draw one position, \
                     use `grundy plot position GAME POSITION -o FIGURE`",
                ));
            }
            if self.output.out.is_some() {
                return Err(Error::input(
                    "-o writes the table of a family, which needs --let; for one position, use \
                     --json, or `grundy options GAME POSITION -o FILE`",
                ));
            }
            let mut request = filled!(SolveRequest::new(self.position.read(true)?),
                self => explain, options => misere budget limit bound checkpoint);
            (request.moves, request.every_move) =
                (self.moves.unwrap_or(request.moves), self.moves.is_some());
            request.draws = true;
            let solution = console.work(|control| grundy::solve(&request, control))?;
            return console.show(&solution, &solution).map(|()| exit::DONE);
        }
        let request =
            filled!(SolveFamilyRequest::default().with_options(options), self.position => words);
        let output = self.output.output(console, POSITIONS_SHOWN);
        let report = console.work(|control| grundy::solve_family(&request, output, control))?;
        self.output.report(console, &report, &report.summary).map(|()| exit::DONE)
    }
}
