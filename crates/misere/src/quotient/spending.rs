//! The account of what a quotient has cost. It counts work, not time, so that a budget stops a
//! game at the same heap on every machine.

use grundy_core::text::counted;
use grundy_core::{Cause, Control, Error, Result};
use serde::{Deserialize, Serialize};

/// The ticks in one step of a budget. A tick is about one look-up in a table.
const TICKS_PER_STEP: u64 = 400;
/// The bytes that one step of a budget allows.
const BYTES_PER_STEP: u64 = 18;
/// Ticks between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 16;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spent {
    pub(super) ticks: u64,
    bytes: u64,
}

impl Spent {
    /// The least budget that allows this much.
    pub fn steps(self) -> u64 {
        self.ticks.div_ceil(TICKS_PER_STEP).max(self.bytes.div_ceil(BYTES_PER_STEP))
    }
}

pub struct Spending<'a> {
    pub spent: Spent,
    budget: u64,
    most: Spent,
    next_check: u64,
    control: &'a Control,
}

impl<'a> Spending<'a> {
    pub fn new(spent: Spent, budget: u64, control: &'a Control) -> Self {
        let ticks = budget.saturating_mul(TICKS_PER_STEP);
        let most = Spent { ticks, bytes: budget.saturating_mul(BYTES_PER_STEP) };
        Self { spent, budget, most, next_check: 0, control }
    }

    /// Counts work, and fails past the budget.
    #[inline]
    pub fn work(&mut self, ticks: usize) -> Result<()> {
        self.spent.ticks += ticks as u64;
        if self.spent.ticks >= self.next_check { self.audit() } else { Ok(()) }
    }

    /// Counts memory that is about to be taken, and fails past the budget.
    #[inline]
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.spent.bytes += bytes as u64;
        if self.spent.bytes > self.most.bytes { self.audit() } else { Ok(()) }
    }

    #[cold]
    fn audit(&mut self) -> Result<()> {
        if self.spent.ticks > self.most.ticks || self.spent.bytes > self.most.bytes {
            let budget = counted(self.budget, "step");
            return Err(
                Error::limit(format!("the budget of {budget} is spent")).because(Cause::Budget)
            );
        }
        self.next_check = (self.spent.ticks + CHECK_EVERY).min(self.most.ticks.saturating_add(1));
        self.control.check()
    }
}
