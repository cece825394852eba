//! What a sweep writes in its checkpoint.

use serde::{Deserialize, Serialize};

use crate::tally::Tally;

/// Rows without their games' names, which follow from the slots.
#[derive(Serialize, Deserialize)]
pub struct Bare {
    /// The gaps from each slot to the next, from 0.
    gaps: Vec<u64>,
    /// Each cell in zigzag code plus one, which wraps to 0 for a null.
    cells: Vec<Vec<u64>>,
}

#[derive(Serialize, Deserialize)]
pub enum Record {
    Rows(Bare),
    /// The first slot that is not done, and the tally up to it.
    Reached(u64, Tally),
}

impl Bare {
    pub fn new(slots: impl Iterator<Item = u64>, columns: &[Vec<i64>]) -> Self {
        let gaps = slots.scan(0, |last, slot| Some(slot - std::mem::replace(last, slot))).collect();
        let packed = |&cell: &i64| ((cell << 1) ^ (cell >> 63)).wrapping_add(1) as u64;
        Self {
            gaps,
            cells: columns.iter().map(|cells| cells.iter().map(packed).collect()).collect(),
        }
    }

    pub fn slots(&self) -> Vec<u64> {
        let mut slot = 0;
        self.gaps
            .iter()
            .map(|gap| {
                slot += gap;
                slot
            })
            .collect()
    }

    pub fn columns(&self) -> Vec<Vec<i64>> {
        let cell = |&packed: &u64| {
            let zigzag = packed.wrapping_sub(1);
            (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
        };
        self.cells.iter().map(|cells| cells.iter().map(cell).collect()).collect()
    }
}
