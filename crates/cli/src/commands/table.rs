//! `grundy table`

use clap::Args;
use grundy::{Error, Result, TableRequest};

use crate::arguments::{AlsoArguments, GamesArguments, SearchArguments, count, filled};
use crate::console::{Console, even_if_closed, print};
use crate::exit;
use crate::output::{OutputArguments, POSITIONS_SHOWN};

/// List or count P-positions
#[derive(Args)]
#[command(after_help = "Examples:
  grundy table nim --heaps 3 --max 7
  grundy table nim --max 3,5,7 --all --strategy
  grundy table chomp --heaps 3 --max 100 -o chomp.parquet
  grundy table circular-nim:2 --heaps 4 --max 3 --up-to rotation,reflection
  grundy table sub:squares --heaps 3 --max 100000 --count
  grundy table wythoff:k --let k=1..3 --max 20 --count
  grundy table nim --heaps 3 --max 255 --check 'is_p == (xor(h1, h2, h3) == 0)'

Exit code: 1 if --check finds a counterexample.")]
pub struct TableCommand {
    #[command(flatten)]
    games: GamesArguments,

    #[command(flatten)]
    others: AlsoArguments,

    /// Positions have K numbers; no K is needed if the game or the bounds fix it
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    heaps: Option<u64>,

    /// The largest number, or one for each place, such as 3,5,7 or (1,500); order then matters
    #[arg(long, value_name = "M", value_parser = bounds, allow_hyphen_values = true)]
    max: TypedBounds,

    /// The least number, or one for each place
    #[arg(long, value_name = "L", default_value = "0")]
    #[arg(value_parser = bounds, allow_hyphen_values = true)]
    min: TypedBounds,

    /// List every position, with its outcome and Grundy value
    #[arg(long)]
    all: bool,

    /// List every position, with the position after one winning move
    #[arg(long)]
    strategy: bool,

    /// Where order matters, keep only the positions whose numbers never fall
    #[arg(long)]
    sorted: bool,

    /// Keep only the least position of each orbit
    #[arg(long, value_name = "rotation|reflection|rotation,reflection")]
    up_to: Option<String>,

    /// Print only the number of positions; for a family, a row a game
    #[arg(long)]
    count: bool,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

/// One bound for all places, or else one for each, and how that was typed.
#[derive(Clone)]
struct TypedBounds(i128, Vec<i128>, String);

fn bounds(typed: &str) -> Result<TypedBounds> {
    let each = grundy::bounds(typed)?;
    let (all, each) = if let [all] = each[..] { (all, Vec::new()) } else { (0, each) };
    Ok(TypedBounds(all, each, typed.into()))
}

impl TableCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = TableRequest::new(self.games.notation(), 0, 0);
        let mut request = filled!(request.with_options(self.games.options()),
            self => heaps all strategy sorted up_to count, self.search => misere budget limit bound,
            self.others => also);
        TypedBounds(request.min, request.mins, request.typed_min) = self.min;
        TypedBounds(request.max, request.maxes, request.typed_max) = self.max;
        if self.count && !request.is_of_family() {
            if self.output.out.is_some() || self.output.plot.is_some() {
                return Err(Error::input(
                    "one game's --count is a number, so it cannot be used with --out or --plot",
                ));
            }
            // Its digits are JSON too.
            let count = console.work(|control| grundy::table_count_exact(&request, control))?;
            even_if_closed(print(&count))?;
            let is_refuted = request.check.is_some() && count.to_u128() != Some(0);
            return Ok(if is_refuted { exit::REFUTED } else { exit::DONE });
        }
        let output = self.output.output(console, POSITIONS_SHOWN);
        let report = console.work(|control| grundy::table(&request, output, control))?;
        self.output.report(console, &report, &report.summary)?;
        Ok(exit::of_check(report.summary.counterexamples, false))
    }
}
