//! Arguments that several commands take.

use std::path::PathBuf;

use clap::Args;
use grundy::{Output, Result, TableOptions};
use grundy_core::expr::integer;

use crate::console::Console;
use crate::figures::FigureArguments;

/// Parses a number that is not negative, typed as `1000000`, `1e6`, `10^6` or `1,000,000`.
pub fn count(typed: &str) -> Result<u64, String> {
    match integer(typed).map_err(|error| error.to_string())? {
        value if value < 0 => Err("it cannot be negative".to_owned()),
        value => value.try_into().map_err(|_| "it is larger than 2^64 - 1".to_owned()),
    }
}

/// Parses `I/N`.
pub fn shard(typed: &str) -> Result<(u64, u64), String> {
    let (part, parts) = typed.split_once('/').ok_or("write it as I/N, such as 0/8")?;
    Ok((count(part)?, count(parts)?))
}

fn three_names(typed: &str) -> Result<[String; 3], String> {
    let names: Vec<_> = typed.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().map_err(|_| "it takes three columns, such as a,b,period".to_owned())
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

    /// Draw the result: .svg, .pdf, .png or .tikz
    #[arg(long, value_name = "FIGURE")]
    pub plot: Option<PathBuf>,

    #[command(flatten)]
    figure: FigureArguments,
}

impl OutputArguments {
    /// The files that were asked for, and nothing on the screen.
    pub fn files(&self) -> Output {
        let mut options = TableOptions::default();
        options.columns = self.columns.iter().map(|name| name.trim().to_owned()).collect();
        (options.pivot, options.math) = (self.pivot.clone(), self.figure.options().math);
        (options.tabular, options.long) = (self.tabular, self.long);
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
}
