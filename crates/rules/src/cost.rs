//! A guess at what the heaps of a rule on one coordinate cost, from the steps at two small ones.

use crate::Rule;

/// The steps are counted at this heap and at twice it.
const TRIED: i128 = 24;
/// A step costs about as much as this many options of a subtraction game.
const WEIGHT: f64 = 6.0;

/// Heap n takes about `steps` · (n / [`TRIED`])^`power` steps.
pub(crate) struct Growth {
    steps: f64,
    power: f64,
}

impl Growth {
    pub fn of(rule: &Rule) -> Self {
        // A heap that fails counts with the steps up to there.
        let steps = |heap| rule.counted_options(&[heap], &mut |_| Ok(())).0 as f64;
        let (early, late) = (steps(TRIED), steps(2 * TRIED));
        Self { steps: early, power: (late / early).log2().round().max(0.0) }
    }

    /// Of all heaps below `heaps`, in options of a subtraction game.
    pub fn cost(&self, heaps: u64) -> f64 {
        let last = self.steps * (heaps as f64 / TRIED as f64).powf(self.power);
        WEIGHT * heaps as f64 * last / (self.power + 1.0)
    }
}
