//! The misère quotient of each game, as far as a budget allows: a row a game.

use std::time::Instant;

use grundy_core::family::Members;
use grundy_core::{Control, ErrorKind, Result};
use grundy_misere::quotient::Task;

use crate::layout::{NULL, status_cell};
use crate::pipeline::PATIENCE;
use crate::{Measure, Measured, Of};

const COLUMNS: [&str; 7] = ["status", "heaps", "order", "p_order", "preperiod", "period", "tame"];

/// The measure of quotients.
pub struct Quotients {
    /// The most heaps to read of a game, which is at least 1.
    pub limit: Option<u64>,
    /// The steps for each game.
    pub budget: u64,
}

impl Measure for Quotients {
    fn columns(&self) -> Vec<&str> {
        COLUMNS.into()
    }

    fn main_column(&self) -> &str {
        Of::Quotient.main_column()
    }

    fn command(&self) -> (&str, String) {
        let limit = self.limit.map_or(String::new(), |limit| format!(" --limit {limit}"));
        ("sweep", format!("--of quotient{limit} --budget {}", self.budget))
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        let (began, mut columns) = (Instant::now(), vec![Vec::new(); COLUMNS.len()]);
        let (to, budget) = (self.limit.map(|limit| limit - 1), self.budget);
        for index in 0..members.len() {
            if index > 0 && began.elapsed() > PATIENCE {
                members.truncate(index);
                break;
            }
            let game = &members.game(index);
            let quotient = Task { game, to, budget, control }.run().map_err(|error| {
                if error.kind() == ErrorKind::Interrupted {
                    error
                } else {
                    error.within(game.title())
                }
            })?;
            let row = [
                status_cell(quotient.status()),
                quotient.last_heap() as i64,
                quotient.monoid.order() as i64,
                quotient.monoid.p_portion().count() as i64,
                quotient.period.map_or(NULL, |period| period.preperiod as i64),
                quotient.period.map_or(NULL, |period| period.period as i64),
                quotient.is_tame().into(),
            ];
            columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
        }
        Ok(Measured::new(columns, None))
    }
}
