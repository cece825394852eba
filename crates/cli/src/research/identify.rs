//! `grundy identify`

use clap::Args;
use grundy::{IdentifyRequest, Result};

use crate::console::Console;
use crate::exit;

/// Find the games whose Grundy values start so
#[derive(Args)]
#[command(after_help = "Example:
  grundy identify 0 1 2 3 1 4 3 2 1 4 2 6")]
pub struct Arguments {
    /// The values of consecutive heaps, from heap 0 or heap 1, parted by spaces or commas
    #[arg(required = true, allow_negative_numbers = true)]
    values: Vec<String>,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = IdentifyRequest::parse(&self.values.join(" "))?;
        console.show(&console.work(|control| grundy::identify(&request, control))?)?;
        Ok(exit::DONE)
    }
}
