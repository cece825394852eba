//! What a sweep writes in its checkpoint. The order of variants and fields is part of the format.

use grundy_core::table::Texts;
use serde::{Deserialize, Serialize};

use crate::rows::Unnamed;
use crate::tally::Tally;

#[derive(Serialize, Deserialize)]
pub enum Logged {
    Rows(Packed),
    /// The first slot that is not done, and the tally up to it.
    Reached(u64, Tally),
    /// Rows with their texts, end to end, and the length of each.
    RowsWithTexts(Packed, String, Vec<usize>),
}

impl Logged {
    pub fn of_rows(rows: &Unnamed) -> Self {
        let Texts { bytes, ends } = &rows.texts;
        if ends.is_empty() {
            return Self::Rows(Packed::new(rows));
        }
        let lengths = ends.iter().scan(0, |last, &end| Some(end - std::mem::replace(last, end)));
        Self::RowsWithTexts(Packed::new(rows), bytes.clone(), lengths.collect())
    }
}

/// Rows as small numbers, which take few bytes.
#[derive(Serialize, Deserialize)]
pub struct Packed {
    /// The gaps from each slot to the next, from 0.
    gaps: Vec<u64>,
    /// Each cell in zigzag code plus one, which wraps to 0 for a null.
    cells: Vec<Vec<u64>>,
}

impl Packed {
    fn new(Unnamed { slots, columns, .. }: &Unnamed) -> Self {
        let gaps = slots.iter().scan(0, |last, &slot| Some(slot - std::mem::replace(last, slot)));
        let packed = |&cell: &i64| ((cell << 1) ^ (cell >> 63)).wrapping_add(1) as u64;
        let cells = columns.iter().map(|cells| cells.iter().map(packed).collect());
        Self { gaps: gaps.collect(), cells: cells.collect() }
    }

    /// The rows, whose `texts` have lengths in place of ends.
    pub fn rows(&self, mut texts: Texts) -> Unnamed {
        (1..texts.ends.len()).for_each(|at| texts.ends[at] += texts.ends[at - 1]);
        let slots = self.gaps.iter().scan(0, |slot, gap| {
            *slot += gap;
            Some(*slot)
        });
        let cell = |&packed: &u64| {
            let zigzag = packed.wrapping_sub(1);
            (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
        };
        let columns = self.cells.iter().map(|cells| cells.iter().map(cell).collect());
        Unnamed { slots: slots.collect(), columns: columns.collect(), texts }
    }
}
