//! `grundy identify`

use clap::Args;
use grundy::{IdentifyRequest, Result};

use crate::console::{self, Console};
use crate::exit;

/// Find the games whose Grundy values start so
#[derive(Args)]
#[command(after_help = "Examples:
  grundy identify 0 1 2 3 1 4 3 2 1 4 2 6
  grundy identify '0(1101122122)'
  grundy identify b002186.txt
  grundy identify --p-positions 0 2 5 7 10 12 15 17 20 22 34")]
pub struct IdentifyCommand {
    /// The values of consecutive heaps, from one of the heaps 0 to 4; or a file; - is standard input
    #[arg(value_name = "VALUES|FILE", required = true, allow_negative_numbers = true)]
    values: Vec<String>,

    /// The numbers are the P-positions among single heaps
    #[arg(long)]
    p_positions: bool,

    /// The player who moves last loses
    #[arg(long, alias = "misère")]
    misere: bool,
}

impl IdentifyCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request =
            IdentifyRequest::typed(&self.values.join(" "), self.p_positions, self.misere)?;
        let answer = console.work(|control| grundy::identify(&request, control))?;
        console.show(&answer, answer.text(console::flag)).map(|()| exit::DONE)
    }
}
