//! Positions, strategies and P-position tables.

mod digits;
mod games;
mod grid;
mod options;
mod own;
mod play;
mod position;
mod solve;
mod solve_family;
mod table;

pub use digits::{Digits, DigitsRequest, digits};
pub use games::{GameEntry, Games, games};
pub use grid::{GridRequest, GridSummary, grid};
use grundy_core::argument;
use grundy_core::game::{Allowance, DEFAULT_BUDGET};
use grundy_core::sequence::Play;
pub use grundy_tables::GridOrder;
pub use options::{OptionsSummary, options};
pub use own::{Rules, Search};
pub use play::{Match, play};
pub use position::Position;
pub use solve::{Outcome, Solution, SolveRequest, solve};
pub use solve_family::{SolveFamilyRequest, SolveFamilySummary, solve_family};
pub use table::{Count, TableRequest, TableSummary, bounds, table, table_count, table_count_exact};

use crate::request::FamilyOptions;
use crate::{Cause, Control, Error, Result};

impl FamilyOptions {
    /// Runs `job` in their convention, with a search `budget`, heap values within `limit`, and loopy
    /// games within `bound`.
    pub(crate) fn allowed<T>(
        &self,
        control: &Control,
        job: impl FnOnce(Play, Allowance) -> Result<T>,
    ) -> Result<T> {
        let _job = control.enter();
        let (budget, limit, bound) =
            (self.budget.unwrap_or(DEFAULT_BUDGET), self.limit, self.bound);
        let allowance = Allowance { budget, limit, bound, checkpoint: None, control };
        job(Play::new(self.misere), allowance).map_err(with_remedy)
    }
}

/// Adds to a refusal by the budget how to lift it.
pub(crate) fn with_remedy(error: Error) -> Error {
    match error.cause() {
        Some(Cause::Budget) => error.advising(format_args!("; {} raises it", argument("budget"))),
        _ => error,
    }
}
