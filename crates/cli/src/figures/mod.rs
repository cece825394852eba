//! The `plot` command, and the flags that set the look of a figure.

/// Copies the fields that the flags and the library name alike.
macro_rules! copy_fields {
    ($flags:ident => $request:ident: $($field:ident)*) => {
        $($request.$field.clone_from(&$flags.$field);)*
    };
}

pub mod plot;

use clap::Args;
use grundy::FigureOptions;

use crate::arguments::count;

/// The flags that `plot` and `--plot` share.
#[derive(Args)]
#[command(next_help_heading = "Figure")]
pub struct FigureArguments {
    /// 85x60mm, 3.3x2.5in, a width alone, one-column or two-column [default: 120mm]
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    figsize: Option<String>,

    /// Pixels to the inch, of a PNG and of dense layers [default: 300]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    dpi: Option<u64>,

    /// The size of labels, in points [default: 9]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    font_size: Option<f64>,

    /// color or gray
    #[arg(long)]
    theme: Option<String>,

    /// The title; '' leaves it out
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The horizontal axis's label; '' leaves it out
    #[arg(long, value_name = "TEXT")]
    xlabel: Option<String>,

    /// The vertical axis's label
    #[arg(long, value_name = "TEXT")]
    ylabel: Option<String>,

    /// The colour bar's label
    #[arg(long, alias = "colour-label", value_name = "TEXT")]
    color_label: Option<String>,

    /// The column along the horizontal axis
    #[arg(long, value_name = "COLUMN")]
    x: Option<String>,

    /// The column along the vertical axis
    #[arg(long, value_name = "COLUMN")]
    y: Option<String>,

    /// The column that colours show
    #[arg(long, alias = "colour", value_name = "COLUMN")]
    color: Option<String>,

    /// linear or log, for the horizontal axis
    #[arg(long, value_name = "SCALE")]
    xscale: Option<String>,

    /// linear or log, for the vertical axis
    #[arg(long, value_name = "SCALE")]
    yscale: Option<String>,

    /// linear, log or categorical, for the colours
    #[arg(long)]
    scale: Option<String>,
}

impl FigureArguments {
    pub fn options(&self) -> FigureOptions {
        let mut options = FigureOptions::default();
        copy_fields!(self => options: figsize dpi font_size theme x y color xscale yscale scale);
        copy_fields!(self => options: title xlabel ylabel color_label);
        options
    }
}
