//! `grundy digits`

use clap::Args;
use grundy::{DigitsRequest, Result};

use crate::console::Console;

/// Give a number's code in base −2 or 2, or a code's number
#[derive(Args)]
#[command(after_help = "Examples:
  grundy digits -10 --explain
  grundy digits 10 --base 2
  grundy digits 11110 --decode")]
pub struct Arguments {
    /// The number or, with --decode, the code
    #[arg(value_name = "N", allow_negative_numbers = true)]
    number: String,

    /// 2 or -2
    #[arg(long, default_value = "-2", allow_negative_numbers = true)]
    base: i32,

    /// Go from the code to the number
    #[arg(long)]
    decode: bool,

    /// Show the explosions that make the code
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut request = DigitsRequest::new(self.number);
        request.base = self.base;
        request.decode = self.decode;
        request.explain = self.explain;
        console.show(&grundy::digits(&request)?)
    }
}
