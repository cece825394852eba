//! What a sweep remembers of the rows that have passed: counts, records and unproved games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use grundy_core::text::grouped;
use grundy_core::{Error, Result, argument};
use serde::{Deserialize, Serialize};

use crate::layout::Layout;
use crate::rows::{PROVED, Unnamed};

/// The most records that a sweep keeps, in all groups together.
pub const MAX_RECORDS: u64 = 1_000_000;
/// The first this many unproved games are remembered.
pub const UNPROVED_KEPT: usize = 1000;
/// How many of them a summary names.
pub const UNPROVED_NAMED: usize = 10;

/// A row that is ranked: by its score, and then the earlier the better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ranked {
    pub score: i64,
    pub slot: Reverse<u64>,
    pub cells: Reverse<Vec<i64>>,
}

impl Ranked {
    pub fn new(score: i64, rows: &Unnamed, row: usize) -> Self {
        let cells = rows.columns.iter().map(|column| column[row]).collect();
        Self { score, slot: Reverse(rows.slots[row]), cells: Reverse(cells) }
    }
}

/// The best rows of each group, each with its worst on top.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Records {
    groups: BTreeMap<i64, BinaryHeap<Reverse<Ranked>>>,
    count: u64,
}

impl Records {
    /// Offers a row that comes after all those here. Returns the score that the next row of the
    /// group must beat, if the group is full.
    pub fn offer(
        &mut self,
        keep: usize,
        group: i64,
        score: i64,
        row: impl FnOnce() -> Ranked,
    ) -> Option<i64> {
        let best = self.groups.entry(group).or_default();
        if best.len() < keep {
            best.push(Reverse(row()));
            self.count += 1;
        } else if let Some(mut worst) = best.peek_mut().filter(|worst| worst.0.score < score) {
            *worst = Reverse(row());
        }
        best.peek().filter(|_| best.len() == keep).map(|worst| worst.0.score)
    }

    /// The score that a later row of `group` must beat, if the group is full.
    pub fn worst(&self, keep: usize, group: i64) -> Option<i64> {
        let best = self.groups.get(&group).filter(|best| best.len() == keep)?;
        best.peek().map(|worst| worst.0.score)
    }

    pub fn len(&self) -> usize {
        self.count as usize
    }

    /// The rows by group, the best of each first.
    pub fn into_rows(self) -> impl Iterator<Item = (i64, Ranked)> {
        self.groups.into_iter().flat_map(|(group, best)| {
            best.into_sorted_vec().into_iter().map(move |Reverse(row)| (group, row))
        })
    }
}

/// The account of a run of slots. Checkpoints hold it, so the order of its fields is fixed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Games that are proved, conjectured and open.
    pub statuses: [u64; 3],
    pub counterexamples: u64,
    pub undecided: u64,
    /// The proved row that is largest in the main column.
    pub best: Option<Ranked>,
    /// The first games that are not proved, or that a check leaves undecided.
    pub unproved: Vec<Ranked>,
    pub records: Records,
}

impl Tally {
    /// Counts as proved those of its `games` that have no other status.
    pub fn count(&mut self, games: usize) {
        self.statuses[PROVED as usize] = games as u64 - self.statuses[1..].iter().sum::<u64>();
    }

    /// Adds the tally of the slots that follow, keeping `keep` records in a group.
    pub fn add(&mut self, later: Tally, keep: usize) -> Result<()> {
        self.statuses.iter_mut().zip(later.statuses).for_each(|(count, more)| *count += more);
        self.counterexamples += later.counterexamples;
        self.undecided += later.undecided;
        self.best = self.best.take().max(later.best);
        let room = UNPROVED_KEPT - self.unproved.len();
        self.unproved.extend(later.unproved.into_iter().take(room));
        for (group, row) in later.records.into_rows() {
            self.records.offer(keep, group, row.score, || row);
        }
        if self.records.count > MAX_RECORDS {
            return Err(too_many_records());
        }
        Ok(())
    }

    /// Whether an unproved game is among the records.
    pub fn ranks_unproved(&self, layout: &Layout) -> bool {
        let mut rows = self.records.groups.values().flatten();
        layout.status.is_some_and(|status| rows.any(|row| row.0.cells.0[status] != PROVED))
    }

    /// The records, and then the unproved games, any of which might have beaten them.
    pub fn into_rows(self, layout: &Layout) -> Unnamed {
        let mut rows: Vec<Ranked> = self.records.into_rows().map(|(_, row)| row).collect();
        let listed: HashSet<_> = rows.iter().map(|row| row.slot).collect();
        rows.extend(self.unproved.into_iter().filter(|row| !listed.contains(&row.slot)));
        let column = |column: usize| rows.iter().map(|row| row.cells.0[column]).collect();
        let slots = rows.iter().map(|row| row.slot.0).collect();
        Unnamed::new(slots, (0..layout.names.len()).map(column).collect())
    }
}

pub fn too_many_records() -> Error {
    Error::limit(format!("{} keeps at most {} rows in all", argument("top"), grouped(MAX_RECORDS)))
}
