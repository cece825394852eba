//! How much the oracle may do for one game.

use std::ops::Deref;

use crate::Control;

/// The options that the oracle usually looks at for one game: some tens of seconds.
pub const BUDGET: f64 = 6e9;

impl crate::VerifyRequest {
    #[doc(hidden)]
    pub const DEFAULT_BUDGET: f64 = BUDGET;
}

/// A [`Control`] that also knows the budget which was asked for.
pub struct Budgeted {
    control: Control,
    options: f64,
    /// Whether only a few rows are checked.
    pub is_sample: bool,
}

impl Budgeted {
    pub fn new(control: Control, options: Option<u64>, is_sample: bool) -> Self {
        Self { control, options: options.map_or(BUDGET, |options| options as f64), is_sample }
    }

    /// What is allowed of some work, of which the usual budget allows `usual`.
    pub fn allows(&self, usual: f64) -> f64 {
        usual * self.options / BUDGET
    }
}

impl Deref for Budgeted {
    type Target = Control;

    fn deref(&self) -> &Control {
        &self.control
    }
}
