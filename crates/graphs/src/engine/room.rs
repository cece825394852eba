//! How large the table may grow.

use std::sync::OnceLock;

use grundy_core::{Error, Result, memory};

use super::table::{PartTable, UNCOUNTED};

/// A table below this size grows fourfold, and a larger one twofold.
const SMALL_TABLE: usize = 64 << 20;
/// Less than this is taken without asking the system what is free.
const ALWAYS_FREE: usize = 16 << 20;

/// The limit holds for the old and the new table together, while one is copied to the other.
#[derive(Default)]
pub struct Room(OnceLock<usize>);

impl Room {
    pub fn new(limit: Option<u64>) -> Self {
        Self(limit.map_or_else(OnceLock::new, |limit| {
            usize::try_from(limit).unwrap_or(usize::MAX).into()
        }))
    }

    fn limit(&self, wanted: usize) -> usize {
        if self.0.get().is_none() && wanted <= ALWAYS_FREE {
            return usize::MAX;
        }
        *self.0.get_or_init(|| memory::usual_limit().map_or(1 << 30, |bytes| bytes as usize))
    }

    /// A table for so many threads and keys of so many words, with the entries of `old` that fit.
    pub fn fit(&self, old: Option<PartTable>, words: usize, threads: usize) -> Result<PartTable> {
        // A table is full at 5/8, and the rest holds what the threads have not counted yet.
        let (fewest, entry) = (16 * UNCOUNTED * threads, 8 * (words + 1));
        let limit = self.limit(fewest * entry);
        if limit < fewest * entry {
            let (least, limit) =
                (memory::size((fewest * entry) as u128), memory::size(limit as u128));
            return Err(Error::limit(format!(
                "the table of positions needs {least} of memory or more, not {limit}"
            )));
        }
        let Some(old) = old else { return PartTable::new(words, fewest) };
        let capacity = old.capacity.max(fewest);
        if (old.words, old.capacity) == (words, capacity) {
            return Ok(old);
        }
        let both = old.bytes() + capacity * entry;
        if both <= self.limit(both) {
            return old.rebuilt(words, capacity);
        }
        drop(old);
        PartTable::new(words, fewest)
    }

    /// Lets a full table grow, or else forget.
    pub fn make(&self, table: &mut PartTable) {
        let old = table.bytes();
        let next = old * if old < SMALL_TABLE { 4 } else { 2 };
        let most = self.limit(old + next).saturating_sub(old);
        // The last step takes all that is left, since no further one would fit.
        let next = if next > most / 3 { most } else { next };
        let capacity = next / (8 * (table.words + 1));
        match (next >= old + old / 2).then(|| table.rebuilt(table.words, capacity)) {
            Some(Ok(larger)) => *table = larger,
            _ => table.forget(),
        }
    }
}
