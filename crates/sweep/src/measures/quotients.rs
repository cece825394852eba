//! The misère quotient of each game, as far as a budget allows: a row a game.

use grundy_core::family::Members;
use grundy_core::{Control, Result};
use grundy_heaps::checkpoint::limit_flag;
use grundy_misere::quotient::Task;

use super::periods::Of;
use crate::measure::{Measure, blamed};
use crate::rows::{Measured, NULL, status_cell};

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
        ("sweep", format!("--of quotient{} --budget {}", limit_flag(self.limit), self.budget))
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        let (to, budget) = (self.limit.map(|limit| limit - 1), self.budget);
        Measured::of_each(members, COLUMNS.len(), |members, index, measured| {
            let game = &members.game(index);
            let quotient =
                Task { game, to, budget, control }.run().map_err(|e| blamed(e, game.title()))?;
            measured.push(&[
                status_cell(quotient.status()),
                quotient.last_heap() as i64,
                quotient.monoid.order() as i64,
                quotient.monoid.p_portion().count() as i64,
                quotient.period.map_or(NULL, |period| period.preperiod as i64),
                quotient.period.map_or(NULL, |period| period.period as i64),
                quotient.is_tame().into(),
            ]);
            Ok(())
        })
    }
}
