//! `grundy digits`

use clap::Args;
use grundy::{DigitsRequest, Result};

use crate::arguments::filled;
use crate::console::Console;
use crate::exit;

/// Give a number's code in base −2 or 2, or a code's number
#[derive(Args)]
#[command(after_help = "Examples:
  grundy digits -10 --explain
  grundy digits 10 --base 2
  grundy digits 11110 --decode")]
pub struct DigitsCommand {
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

impl DigitsCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let digits = grundy::digits(
            &filled!(DigitsRequest::new(&self.number), self => base decode explain),
        )?;
        console.show(&digits, &digits).map(|()| exit::DONE)
    }
}
