//! What a sweep remembers of the rows that have passed: counts, records and unproved games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use grundy_core::text::grouped;
use grundy_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// The most rows that `--top` keeps, in all groups together.
pub const MAX_RECORDS: u64 = 1_000_000;
/// The first this many unproved games are remembered.
pub const UNPROVED_KEPT: usize = 1000;

/// A row that is ranked: by its score, and then the earlier the better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ranked {
    pub score: i64,
    pub slot: Reverse<u64>,
    pub cells: Vec<i64>,
}

impl Ranked {
    pub fn new(score: i64, slot: u64, columns: &[Vec<i64>], row: usize) -> Self {
        Self {
            score,
            slot: Reverse(slot),
            cells: columns.iter().map(|column| column[row]).collect(),
        }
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

/// The account of a run of slots.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// Games that are proved, conjectured and open.
    pub statuses: [u64; 3],
    pub counterexamples: u64,
    pub undecided: u64,
    /// The proved game with the longest period.
    pub longest: Option<Ranked>,
    /// The first games that are not proved, or that a check leaves undecided.
    pub unproved: Vec<Ranked>,
    pub records: Records,
}

impl Tally {
    /// Adds the tally of the slots that follow; `keep` is that of `--top`.
    pub fn add(&mut self, later: Tally, keep: usize) -> Result<()> {
        self.statuses.iter_mut().zip(later.statuses).for_each(|(count, more)| *count += more);
        self.counterexamples += later.counterexamples;
        self.undecided += later.undecided;
        self.longest = self.longest.take().max(later.longest);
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
}

pub fn too_many_records() -> Error {
    Error::limit(format!("--top keeps at most {} rows in all", grouped(MAX_RECORDS)))
}
