//! `grundy plot`.

use std::path::PathBuf;

use clap::Args;
use grundy::{PlotRequest, Result};
use serde_json::json;

use super::FigureArguments;
use crate::arguments::count;
use crate::console::{self, Console};
use crate::exit;

#[derive(Args)]
#[command(after_help = "Kinds:
  sequence     Value against heap, with preperiod, period, rare values and records
  wrap         The values in rows one period wide, with the exceptions marked
  periodicity  Mismatches against each candidate period
  histogram    How often each value occurs, rare against common
  strips       A family's values or P-positions, a row a game
  heatmap      A column of a sweep over two variables
  growth       A column of a sweep against a variable, with the records labelled
  grid         Values or P-positions over two coordinates, or of three heaps in space
  position     A position, with a winning move
  graph        A small position's game graph
  auto         The kind that --plot would draw

Examples:
  grundy plot sequence kayles -o kayles.pdf --figsize one-column
  grundy plot wrap kayles -o kayles.tex
  grundy plot heatmap sub:a,b,a+b --let a=1..40 --let b=1..40 -o periods.png
  grundy plot growth periods.parquet --y preperiod -o preperiods.svg
  grundy plot position nimble 1 4 4 5 -o nimble.svg")]
pub struct Arguments {
    /// One of the kinds below
    kind: String,

    /// A game, a family or a stored table
    #[arg(value_name = "GAME|FILE")]
    source: String,

    /// For position and graph, the position's numbers
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,

    /// The figure: .svg, .pdf or .png; for wrap also a table: .tex, .md or .csv
    #[arg(short, long, alias = "output", value_name = "FIGURE")]
    out: PathBuf,

    /// The last heap [default: enough to show the period]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: Option<u64>,

    /// The first heap [default: 0]
    #[arg(long, value_name = "M", value_parser = count, allow_negative_numbers = true)]
    from: Option<u64>,

    /// A template's variable and its range, such as a=1..50
    #[arg(long = "let", value_name = "NAME=RANGE")]
    lets: Vec<String>,

    /// Keep only the members for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,

    /// Look for a period in at most N heaps
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    limit: Option<u64>,

    /// The player who moves last loses
    #[arg(long)]
    misere: bool,

    /// For sequence, strips and grid: show only the P-positions
    #[arg(long)]
    p_positions: bool,

    /// For wrap: the heaps in a row [default: the period]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    width: Option<u64>,

    /// For periodicity: the longest candidate
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    periods: Option<u64>,

    /// For grid: the values of 0 <= x, y < N [default: 64]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    size: Option<u64>,

    /// For grid: the P-positions of K heaps
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    heaps: Option<u64>,

    /// With --heaps: the largest heap [default: 31]
    #[arg(long, value_name = "M", value_parser = count, allow_negative_numbers = true)]
    max: Option<u64>,

    /// For nimble: the position gives the coins on each square
    #[arg(long)]
    counts: bool,

    /// For position: heaps, lines, strip or dots [default: the game's own]
    #[arg(long)]
    board: Option<String>,

    #[command(flatten)]
    figure: FigureArguments,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<u8> {
    let mut request = PlotRequest::new(arguments.kind, arguments.source);
    request.out = Some(arguments.out.clone());
    request.options = arguments.figure.options()?;
    request.to = arguments.to;
    request.from = arguments.from;
    request.lets = arguments.lets;
    request.filter = arguments.filter;
    request.limit = arguments.limit;
    request.misere = arguments.misere;
    request.p_positions = arguments.p_positions;
    request.width = arguments.width;
    request.periods = arguments.periods;
    request.size = arguments.size;
    request.heaps = arguments.heaps;
    request.max = arguments.max;
    request.position = (!arguments.position.is_empty()).then(|| arguments.position.join(" "));
    request.counts = arguments.counts;
    request.board = arguments.board;
    console.work(|control| grundy::plot(&request, control))?;
    let path = arguments.out.display();
    match console.json {
        true => console::print_json(&json!({ "out": path.to_string() }))?,
        false => console::print(format!("Wrote {path}"))?,
    }
    Ok(exit::DONE)
}
