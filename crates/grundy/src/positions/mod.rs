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
use grundy_core::sequence::Play;
use grundy_positions::rules::Context;
use grundy_positions::search::DEFAULT_BUDGET;
pub use own::{Rules, Search};
pub use play::Match;
pub use position::Position;
pub use solve::{Outcome, Solution, SolveRequest, solve};
pub use table::{TableRequest, TableSummary, table, table_count};

use crate::heaps::engine;
use crate::threads::on_pool;
use crate::{Control, Error, ErrorKind, Result};

/// Runs `job` with a search `budget`, and the engine's heap values within `limit`.
fn with_context<T>(
    budget: Option<u64>,
    limit: Option<u64>,
    control: &Control,
    job: impl FnOnce(Context<'_>) -> Result<T>,
) -> Result<T> {
    let sequence = |game: &_, play: Play, largest| {
        on_pool(control, || engine(play, limit, control)?.sequence(game, largest))
    };
    let budget = budget.unwrap_or(DEFAULT_BUDGET);
    job(Context { sequence: &sequence, budget, control }).map_err(with_remedy)
}

/// Adds to a refusal by the budget how to lift it.
fn with_remedy(error: Error) -> Error {
    if error.kind() == ErrorKind::Limit && error.to_string().contains("budget") {
        return Error::limit(format!("{error}; --budget raises it"));
    }
    error
}
