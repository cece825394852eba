//! How far a table may go.

use grundy_core::Error;
use grundy_core::game::CELLS_PER_POSITION;
use grundy_core::words::tuple;

use super::layout::LONGEST_AXIS;

/// The most branches that an option is unrolled into, in search of structure.
pub const MOST_BRANCHES: usize = 64;
/// The options or words of bits that a table may work through, for each position of the budget.
const WORK_PER_POSITION: u64 = 10_000;
/// The steps that listing the moves may take, for each position of the budget.
const LISTED_PER_POSITION: u64 = 4;

/// What the budget allows a table.
#[derive(Clone, Copy)]
pub struct Limits {
    pub cells: usize,
    /// For whatever it keeps besides its values.
    pub bytes: usize,
    pub work: u64,
    pub listed: u64,
}

impl Limits {
    pub fn new(budget: u64) -> Self {
        let cells =
            usize::try_from(budget.saturating_mul(CELLS_PER_POSITION)).unwrap_or(usize::MAX);
        Self {
            cells: cells.min(LONGEST_AXIS),
            bytes: cells.saturating_mul(4),
            work: budget.saturating_mul(WORK_PER_POSITION).min(u64::MAX / 4),
            listed: budget.saturating_mul(LISTED_PER_POSITION),
        }
    }
}

#[cold]
pub fn outside(position: &[i128]) -> Error {
    Error::limit(format!("the position {} is outside the table that was made", tuple(position)))
}
