//! The slices of one level of the [tower](super::tower), each stored once.
//!
//! A slice is a sequence of slices of the level below, its children, that repeats in the end. It
//! is kept in its shortest form, so two slices are equal just when their numbers are.

use std::hash::BuildHasher;

use grundy_core::numbers::gcd;
use hashbrown::{DefaultHashBuilder, HashTable};
use serde::{Deserialize, Serialize};

/// A sequence whose terms from `preperiod` on repeat for ever.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slice<'a> {
    pub children: &'a [u32],
    pub preperiod: usize,
}

impl Slice<'_> {
    #[inline]
    pub fn period(self) -> usize {
        self.children.len() - self.preperiod
    }

    /// The child beside `copies` copies of the level's heap.
    #[inline]
    pub fn child(self, copies: usize) -> u32 {
        if let Some(&child) = self.children.get(copies) {
            return child;
        }
        let (past, period) = (copies - self.preperiod, self.period());
        // Nearly every period is 1 or 2, and a division would be most of the cost.
        self.children
            [self.preperiod + if period <= 2 { past & (period - 1) } else { past % period }]
    }

    #[inline]
    fn shortest(self) -> Self {
        let Self { children, mut preperiod } = self;
        let cycle = &children[preperiod..];
        let repeats = |&period: &usize| {
            cycle.iter().zip(&cycle[period..]).all(|(a, b)| a == b)
                && cycle.len().is_multiple_of(period)
        };
        let period = (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len());
        while preperiod > 0 && children[preperiod - 1] == children[preperiod - 1 + period] {
            preperiod -= 1;
        }
        Self { children: &children[..preperiod + period], preperiod }
    }
}

/// The least period that two sequences share.
#[inline]
pub fn common_period(a: usize, b: usize) -> usize {
    if a == b || b == 1 {
        return a;
    }
    if a == 1 {
        return b;
    }
    a / gcd(a as u128, b as u128) as usize * b
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SliceEntry {
    start: usize,
    length: u32,
    preperiod: u32,
}

impl SliceEntry {
    #[inline]
    fn within(self, children: &[u32]) -> Slice<'_> {
        let children = &children[self.start..][..self.length as usize];
        Slice { children, preperiod: self.preperiod as usize }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Slices {
    spans: Vec<SliceEntry>,
    children: Vec<u32>,
    #[serde(skip)]
    index: HashTable<u32>,
    #[serde(skip)]
    hasher: DefaultHashBuilder,
}

impl Slices {
    #[inline]
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn get(&self, slice: u32) -> Slice<'_> {
        self.spans[slice as usize].within(&self.children)
    }

    /// The number of a slice, which is the next unused one if the slice is new.
    pub fn number(&mut self, slice: Slice) -> u32 {
        let slice = slice.shortest();
        let Self { spans, children, index, hasher } = self;
        let stored = |&number: &u32| spans[number as usize].within(children);
        // The index takes in the last new slice here, or all of them after a checkpoint.
        for number in index.len() as u32..spans.len() as u32 {
            let hash = |number: &u32| hasher.hash_one(stored(number));
            index.insert_unique(hash(&number), number, hash);
        }
        if let Some(&number) = index.find(hasher.hash_one(slice), |old| stored(old) == slice) {
            return number;
        }
        let (length, preperiod) = (slice.children.len() as u32, slice.preperiod as u32);
        spans.push(SliceEntry { start: children.len(), length, preperiod });
        children.extend(slice.children);
        spans.len() as u32 - 1
    }
}
