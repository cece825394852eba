//! `grundy grid`

use clap::Args;
use grundy::{Cell, GridRequest, Result, Rows};

use super::SearchArguments;
use crate::arguments::{OutputArguments, count};
use crate::console::{Console, print};

/// The side of the corner that is shown without `-o`.
const CORNER: usize = 20;

/// Give the Grundy values of a game on two coordinates
#[derive(Args)]
#[command(after_help = "Examples:
  grundy grid wythoff --size 12
  grundy grid 'vector:(1,0),(1,2),(0,3)' --size 500 -o values.parquet --plot values.png")]
pub struct Arguments {
    /// A game, such as wythoff or euclid; a heap game is played on two heaps
    #[arg(value_name = "GAME", required = true)]
    words: Vec<String>,

    /// Both coordinates run from 0 to N − 1
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    size: u64,

    #[command(flatten)]
    search: SearchArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut request = GridRequest::new(self.words.join(" "), self.size);
        request.misere = self.search.misere;
        request.budget = self.search.budget;
        request.limit = self.search.limit;
        let size = usize::try_from(self.size).unwrap_or(usize::MAX);
        let output = self.output.output(console, size.saturating_mul(CORNER));
        let report = console.work(|control| grundy::grid(&request, output, control))?;
        if report.rows.is_empty() {
            return console.report(&report, &self.output, &report.summary);
        }
        let mut text = corner(&report.rows, size);
        if size > CORNER {
            text += &format!("… the first {CORNER} of each; -o FILE writes them all\n");
        }
        let drawn = self.output.plot.iter().map(|path| format!("\nDrew {}", path.display()));
        print(format!("{text}\n{}{}", report.summary, drawn.collect::<String>()))
    }
}

/// The first values as a matrix, with x down and y across.
fn corner(rows: &Rows, size: usize) -> String {
    let side = size.min(CORNER);
    let text = |cell| if let Cell::Int(value) = cell { value.to_string() } else { "·".into() };
    let cells = rows.column("grundy").into_iter().flatten().enumerate();
    let cells: Vec<String> =
        cells.filter(|(at, _)| at % size < side).map(|(_, c)| text(c)).collect();
    let header: Vec<String> = (0..side).map(|y| y.to_string()).collect();
    let width = 1 + cells.iter().chain(&header).map(|cell| cell.chars().count()).max().unwrap_or(0);
    let line = |label: &str, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
        format!("{label:>3} │{cells}\n")
    };
    let body: String = cells.chunks(side).zip(&header).map(|(row, x)| line(x, row)).collect();
    format!("{}────┼{}\n{body}", line("x\\y", &header), "─".repeat(side * width))
}
