//! Positions, strategies and P-position tables.

mod digits;
mod games;
mod grid;
mod own;
mod play;
mod position;
mod solve;
mod table;

pub use digits::{Digits, DigitsRequest, digits};
pub use games::{GameEntry, Games, games};
pub use grid::{GridRequest, GridSummary, grid};
use grundy_core::game::Allowance;
use grundy_core::search::DEFAULT_BUDGET;
use grundy_core::{Game, argument};
pub use own::{Rules, Search};
pub use play::Match;
pub use position::Position;
pub use solve::{Outcome, Solution, SolveRequest, solve};
pub use table::{TableRequest, TableSummary, table, table_count};

use crate::{Cause, Control, Error, Result};

/// The game of a request.
fn game(own: &Option<crate::Game>, name: &str) -> Result<Game> {
    crate::Game::requested(own, name).map_or_else(|| crate::notation::game(name), Ok)
}

/// Runs `job` with a search `budget`, and heap values within `limit`.
fn with_allowance<T>(
    budget: Option<u64>,
    limit: Option<u64>,
    control: &Control,
    job: impl FnOnce(Allowance<'_>) -> Result<T>,
) -> Result<T> {
    job(Allowance { budget: budget.unwrap_or(DEFAULT_BUDGET), limit, control }).map_err(with_remedy)
}

/// Adds to a refusal by the budget how to lift it.
fn with_remedy(error: Error) -> Error {
    match error.cause() {
        Some(Cause::Budget) => error.adding(format_args!("; {} raises it", argument("budget"))),
        _ => error,
    }
}
