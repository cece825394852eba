//! Where a command's table and figure go, and what is said of them.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use grundy::{Cell, Output, Report, Result, Rows, TableOptions};
use grundy_core::text::counted;
use serde::Serialize;

use crate::arguments::filled;
use crate::console::Console;
use crate::look::FigureArguments;

/// The positions, and the counterexamples, that are shown without `-o`.
pub const POSITIONS_SHOWN: usize = 50;
pub const REFUTING_SHOWN: usize = 20;

fn three_names(typed: &str) -> Result<[String; 3], String> {
    let names: Vec<_> = typed.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().map_err(|_| "it takes three columns, such as a,b,period".to_owned())
}

/// What the letters among [`loopy_labels`] mean.
pub const LOOPY_KEY: &str =
    "A letter is an outcome whose value is not known; ? depends on positions past --bound.";

pub fn is_letter(label: &str) -> bool {
    label.len() == 1 && label.parse::<u8>().is_err()
}

/// Each row of a loopy game in short: its value, or else its outcome, or else `?`.
pub fn loopy_labels(rows: &Rows) -> Option<Box<dyn Iterator<Item = String> + '_>> {
    let labels = rows.column("value")?.zip(rows.column("outcome")?).map(|cells| match cells {
        (Cell::Text(label), _) | (_, Cell::Text(label)) => label.to_owned(),
        _ => "?".to_owned(),
    });
    Some(Box::new(labels))
}

/// Where a command's table and figure go.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// Write the table: .parquet, .csv, .json, .md, .tex or .txt (an OEIS b-file)
    #[arg(short, long, alias = "output", value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Write only these columns, in this order, and the status if a row is not proved
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,

    /// Write a matrix, by the columns that give its rows, its columns and its cells
    #[arg(long, value_name = "ROW,COLUMN,VALUE", value_parser = three_names)]
    pivot: Option<[String; 3]>,

    /// In .tex, never a longtable: for a page of two columns, or a float if the rows fit a page
    #[arg(long)]
    tabular: bool,

    /// In .tex and .md, a row for each cell of a grid or of a family's values
    #[arg(long)]
    long: bool,

    /// In .tex and .md, swap rows and columns
    #[arg(long)]
    transpose: bool,

    /// In .tex and .md, set P-positions in bold
    #[arg(long)]
    mark_p: bool,

    /// In .tex and .md, leave the answers empty, for a worksheet
    #[arg(long)]
    blank: bool,

    /// Draw the result: .svg, .pdf, .png or .tikz
    #[arg(long, value_name = "FIGURE")]
    pub plot: Option<PathBuf>,

    #[command(flatten)]
    figure: FigureArguments,
}

impl OutputArguments {
    /// The files that were asked for, and nothing on the screen.
    pub fn files(&self) -> Output {
        let mut options = filled!(TableOptions::default(), self => pivot tabular long transpose mark_p blank, self.figure => math);
        options.columns = self.columns.iter().map(|name| name.trim().to_owned()).collect();
        let mut output = Output::new().table_options(options);
        if let Some(path) = &self.out {
            output = output.file(path);
        }
        if let Some(path) = &self.plot {
            output = output.plot(path).figure_options(self.figure.options());
        }
        output
    }

    /// The files; without `-o`, also all rows as JSON with `--json`, or else the first `preview`.
    pub fn output(&self, console: &Console, preview: usize) -> Output {
        let output = self.files();
        match (&self.out, console.json) {
            (Some(_), _) => output,
            (None, true) => output.json(std::io::stdout()),
            (None, false) => output.keep(preview),
        }
    }

    /// Prints the end of a job whose output came from [`Self::output`]: its first rows or where they
    /// went, and `summary`. With `--json`, standard output has the rows already, unless they went to
    /// a file; then it gets the report's summary.
    pub fn report<S: Serialize>(
        &self,
        console: &Console,
        report: &Report<S>,
        summary: impl Display,
    ) -> Result<()> {
        let text = self.text(report, summary);
        let is_done = if console.json { self.out.is_none() } else { text.is_empty() };
        if is_done { Ok(()) } else { console.show(&report.summary, text) }
    }

    /// That end, for people.
    pub fn text<S>(&self, report: &Report<S>, summary: impl Display) -> String {
        let mut lines = Vec::new();
        if !report.rows.is_empty() {
            let more = report.row_count - report.rows.len() as u64;
            let hint = if self.out.is_some() { "" } else { "; -o FILE writes them all" };
            let rest = format!("… and {}{hint}\n", counted(more, "more row"));
            let (table, caption) = report.rows.shown();
            lines.push(format!("{table}\n{}", if more > 0 { &rest } else { "" }));
            lines.extend(caption);
        }
        lines.push(summary.to_string());
        if let Some(path) = &self.out {
            lines.push(format!("Wrote {} to {}", counted(report.row_count, "row"), path.display()));
        }
        lines.extend(self.plot.iter().map(|path| format!("Drew {}", path.display())));
        lines.retain(|line| !line.is_empty());
        lines.join("\n").trim_end().to_owned()
    }
}
