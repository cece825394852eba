//! `grundy grid`

use clap::Args;
use grundy::{Cell, GridOrder, GridRequest, Result, Rows};
use grundy_core::text::{counted, shortened};

use crate::arguments::{
    AlsoArguments, GamesArguments, ORDERS, SearchArguments, count, filled, word,
};
use crate::console::{Console, print};
use crate::exit;
use crate::output::{LOOPY_KEY, OutputArguments, REFUTING_SHOWN, is_letter, loopy_labels};

/// The side of the corner that is shown without `-o`.
const CORNER: usize = 20;
/// The games of a family whose corners are shown, if their grids are small.
const GAMES_SHOWN: usize = 6;
const MOST_KEPT: usize = 1 << 18;
/// The cells that are shown by antidiagonals: the first ten of those.
const LISTED_SHOWN: usize = 55;

/// Give the Grundy values of a game on two coordinates
#[derive(Args)]
#[command(after_help = "Examples:
  grundy grid wythoff --size 12
  grundy grid 'vector:(1,0),(1,2),(0,3)' --size 500 -o values.parquet --plot values.png
  grundy grid wythoff:k --let k=1..6 --size 60 --plot family.png
  grundy grid wythoff --size 100 --order antidiagonals -o b004481.txt
  grundy grid nim --size 1000 --check 'grundy == xor(x, y)'

A heap game is played on two heaps. Exit code: 1 if --check finds a counterexample.")]
pub struct GridCommand {
    #[command(flatten)]
    games: GamesArguments,

    #[command(flatten)]
    others: AlsoArguments,

    /// Both coordinates run from 0 to N − 1
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    size: u64,

    /// Take a plane of a game on more coordinates, such as '(x, y, 1)'
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    at: Option<String>,

    /// By antidiagonals, list the cells with x + y < N as the OEIS does: (0,0), (1,0), (0,1), …
    #[arg(long, value_name = "rows|antidiagonals", default_value = "rows")]
    #[arg(value_parser = word::<GridOrder>(ORDERS))]
    order: GridOrder,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl GridCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = GridRequest::new(self.games.notation(), self.size);
        let request = filled!(request.with_options(self.games.options()),
            self => at order, self.search => misere budget limit bound,
            self.others => also);
        let is_listed = request.order != GridOrder::Rows;
        let size = usize::try_from(self.size).unwrap_or(usize::MAX);
        let cells = size.saturating_mul(size);
        let games = GAMES_SHOWN.min(1 + MOST_KEPT / cells.max(1));
        let kept = match request.check {
            Some(_) => REFUTING_SHOWN,
            None if is_listed => LISTED_SHOWN,
            None => ((games - 1) * cells).saturating_add(size.saturating_mul(size.min(CORNER))),
        };
        let output = self.output.output(console, kept);
        let report = console.work(|control| grundy::grid(&request, output, control))?;
        if report.rows.is_empty() || request.check.is_some() || is_listed {
            self.output.report(console, &report, &report.summary)?;
            return Ok(exit::of_check(report.summary.counterexamples, false));
        }
        let (mut text, (axes, notes)) = (String::new(), report.rows.axes());
        for first in (0..report.rows.len()).step_by(cells) {
            if let Some(Cell::Text(game)) =
                report.rows.column("game").and_then(|mut c| c.nth(first))
            {
                text += &format!("{}{}\n", if first > 0 { "\n" } else { "" }, shortened(game, 80));
            }
            text += &corner(&report.rows, first, size, &axes.join("\\"));
        }
        if loopy_labels(&report.rows)
            .is_some_and(|mut labels| labels.any(|label| is_letter(&label)))
        {
            text += &format!("{LOOPY_KEY}\n");
        }
        if size > CORNER {
            text += &format!("… the first {CORNER} of each; -o FILE writes them all\n");
        }
        if let Some(more @ 1..) = report.summary.games.map(|all| all.saturating_sub(games as u64)) {
            text += &format!("… and {}; -o FILE writes them all\n", counted(more, "more game"));
        }
        let drawn = self.output.plot.iter().map(|path| format!("\nDrew {}", path.display()));
        let notes: String = notes.iter().map(|note| format!("{note}\n")).collect();
        print(format!("{text}\n{notes}{}{}", report.summary, drawn.collect::<String>()))?;
        Ok(exit::DONE)
    }
}

/// The first values of the grid that starts in row `first`, as a matrix, with x down and y across.
fn corner(rows: &Rows, first: usize, size: usize, names: &str) -> String {
    let side = size.min(CORNER);
    let text = |cell| if let Cell::Int(value) = cell { value.to_string() } else { "·".into() };
    let values = || Box::new(rows.column("grundy").into_iter().flatten().map(text)) as _;
    let cells = loopy_labels(rows).unwrap_or_else(values).skip(first).take(side * size).enumerate();
    let cells: Vec<String> =
        cells.filter(|(at, _)| at % size < side).map(|(_, cell)| cell).collect();
    let header: Vec<String> = (0..side).map(|y| y.to_string()).collect();
    let width = 1 + cells.iter().chain(&header).map(|cell| cell.chars().count()).max().unwrap_or(0);
    let left = names.chars().count();
    let line = |label: &str, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
        format!("{label:>left$} │{cells}\n")
    };
    let body: String = cells.chunks(side).zip(&header).map(|(row, x)| line(x, row)).collect();
    format!("{}{}┼{}\n{body}", line(names, &header), "─".repeat(left + 1), "─".repeat(side * width))
}
