//! Between values and their ranks. The words are those of [`super::guess`].

use super::far::{NO_RANK, VECTOR};
use super::plan::{MOST_PLANES, SparsePlan};

/// The common values that have a plane, and their ranks. Whether a value is common can depend on
/// the heap's parity, so each entry is indexed by that.
pub(super) struct Ranks {
    value_of_rank: Box<[[u16; 2]; 16 * MOST_PLANES]>,
    rank_of_value: Vec<[u16; 2]>,
}

impl Ranks {
    pub fn new(SparsePlan { mask, planes, .. }: SparsePlan) -> Self {
        let value_limit = mask.common_value(0, 16 * planes - 1) + mask.bits + 1;
        let mut value_of_rank = Box::new([[0; 2]; 16 * MOST_PLANES]);
        let mut rank_of_value = vec![[NO_RANK; 2]; value_limit];
        for rank in 0..16 * planes {
            for parity in 0..2 {
                let value = mask.common_value(parity, rank);
                value_of_rank[rank][parity] = value as u16;
                rank_of_value[value][parity] = rank as u16;
            }
        }
        Self { value_of_rank, rank_of_value }
    }

    /// The rank of `value`, or [`NO_RANK`] if it would make `heap` rare or has no plane.
    #[inline(always)]
    pub fn rank(&self, heap: usize, value: usize) -> u16 {
        self.rank_of_value.get(value).map_or(NO_RANK, |ranks| ranks[heap & 1])
    }

    /// The values of the common heaps from `first` on that have these ranks.
    #[inline(always)]
    pub fn values(&self, first: usize, ranks: &[u16; VECTOR]) -> [u16; VECTOR] {
        let (table, parity) = (&*self.value_of_rank, first & 1);
        let mut values = [0; VECTOR];
        for (lane, value) in values.iter_mut().enumerate() {
            // The remainder spares a check of the bounds.
            *value = table[usize::from(ranks[lane]) % table.len()][(parity + lane) & 1];
        }
        values
    }
}
