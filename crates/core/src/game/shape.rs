//! The form of a game's positions.

use std::ops::Range;

use crate::text::grouped;
use crate::{Error, Result};

/// The largest heap.
pub const MAX_HEAP: i128 = u64::MAX as i128;
/// The largest coordinate of a game whose moves can lead from 64 bits to more.
pub const MAX_PILE: i128 = 1 << 100;
/// Stands between two parts whose length is not fixed.
pub const GAP: i128 = -1;
/// The most coordinates of one game's position.
pub const MAX_COORDINATES: usize = 10_000_000;

/// Which lists of numbers are positions, and which of them are the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Order does not matter, and numbers may repeat.
    Multiset,
    /// Order does not matter, and no number repeats.
    Set,
    /// Order matters.
    Tuple,
    /// The numbers never grow. Where they may be 0, there is a first, and it is positive.
    Partition,
}

/// The form of a game's positions.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub order: Order,
    /// The number of coordinates, if it is fixed.
    pub coordinates: Option<usize>,
    /// The coordinates of each independent part of a position, if all parts have as many.
    pub part: Option<usize>,
    /// If not, whether a position may still be a sum: of lists of any length, with a [`GAP`]
    /// between two. The empty list then has no move.
    pub has_gaps: bool,
    /// Whether the parts are coins that show heads, so that two equal ones cancel.
    pub cancels: bool,
    /// The least and the largest coordinate.
    pub least: i128,
    pub most: i128,
    /// What a coordinate is, such as "heap".
    pub noun: &'static str,
}

impl Shape {
    /// Any number of heaps, in any order, of which one move may change several.
    pub const LINKED: Self = Self {
        order: Order::Multiset,
        coordinates: None,
        part: None,
        has_gaps: false,
        cancels: false,
        least: 0,
        most: MAX_HEAP,
        noun: "heap",
    };

    /// Any number of heaps, each a game of its own.
    pub const HEAPS: Self = Self { part: Some(1), ..Self::LINKED };

    /// Any number of lists, each of any length and a game of its own.
    pub const LISTS: Self = Self { order: Order::Tuple, has_gaps: true, ..Self::LINKED };

    /// Two numbers, in either order.
    pub const PAIR: Self = Self { coordinates: Some(2), ..Self::LINKED };

    /// Coins on different squares.
    pub const COINS: Self = Self { order: Order::Set, noun: "square", ..Self::LINKED };

    /// Any number of piles of dots or antidots.
    pub const PILES: Self = Self { least: -MAX_PILE, most: MAX_PILE, noun: "pile", ..Self::HEAPS };

    /// Heaps, or `count` numbers in order, which a move may turn into a sum of such lists.
    pub fn of_parts(count: usize) -> Self {
        if count <= 1 {
            return Self::HEAPS;
        }
        Self { order: Order::Tuple, coordinates: Some(count), part: Some(count), ..Self::LINKED }
    }

    /// Whether a position may have several independent parts.
    pub fn has_sums(self) -> bool {
        self.part.is_some() || self.has_gaps
    }

    /// The place of each of those parts.
    #[inline]
    pub fn parts(self, position: &[i128]) -> impl Iterator<Item = Range<usize>> {
        let mut next = (self.part.is_none() || !position.is_empty()).then_some(0);
        std::iter::from_fn(move || {
            let (start, all) = (next?, position.len());
            let gap = || position[start..].iter().position(|&number| number == GAP);
            let length = self.part.or_else(|| self.has_gaps.then(gap)?);
            let end = length.map_or(all, |length| all.min(start + length));
            next = (end < all).then_some(end + usize::from(self.has_gaps));
            Some(start..end)
        })
    }

    pub fn is_unordered(self) -> bool {
        matches!(self.order, Order::Multiset | Order::Set)
    }

    /// Puts in order whatever may come in any order: the numbers, or the parts. Coins cancel.
    #[inline]
    pub fn sort(self, position: &mut Vec<i128>) {
        self.cancel(position);
        if self.is_unordered() {
            position.sort_unstable();
        } else if let Some(part) = self.part.filter(|&part| position.len() > part) {
            let mut parts: Vec<&[i128]> = position.chunks(part).collect();
            parts.sort_unstable();
            *position = parts.concat();
        }
    }

    /// Takes out the coins that were turned twice.
    #[inline]
    pub fn cancel(self, position: &mut Vec<i128>) {
        if self.cancels {
            *position = self.heads(position).flat_map(|at| &position[at]).copied().collect();
        }
    }

    /// The places of the parts that show heads: the last of each that stands an odd number of times.
    pub(super) fn heads(self, position: &[i128]) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.part.unwrap_or(1);
        let part = |&at: &usize| &position[at..at + size];
        let mut starts: Vec<usize> = (0..position.len()).step_by(size).collect();
        starts.sort_by_key(part);
        let odd = starts.chunk_by(|a, b| part(a) == part(b)).filter(|equal| equal.len() % 2 == 1);
        let mut heads: Vec<usize> = odd.map(|equal| equal[equal.len() - 1]).collect();
        heads.sort_unstable();
        heads.into_iter().map(move |at| at..at + size)
    }

    /// Refuses numbers that are no position of a game of this shape.
    pub fn check(self, heaps: &[i128]) -> Result<()> {
        let Shape { order, coordinates, least, most, noun, .. } = self;
        let bad = |cause: String| Err(Error::input(cause));
        if let Some(wanted) = coordinates.filter(|&wanted| wanted != heaps.len()) {
            return bad(format!("a position has {wanted} numbers, not {}", heaps.len()));
        }
        if heaps.len() > MAX_COORDINATES {
            let most = grouped(MAX_COORDINATES);
            return Err(Error::limit(format!("a position has at most {most} numbers")));
        }
        if let Some(&heap) = heaps.iter().find(|heap| !(least..=most).contains(heap)) {
            let limit = if most == MAX_HEAP { "2^64 - 1" } else { "2^100" };
            return match least {
                0 if heap < 0 => bad(format!("a {noun} cannot be negative, but one is {heap}")),
                1 if heap < 1 => bad(format!("each {noun} must be positive, but one is {heap}")),
                _ => Err(Error::limit(format!("the {noun} {heap} is past the limit of {limit}"))),
            };
        }
        if order == Order::Set && !heaps.is_sorted_by(|a, b| a < b) {
            let mut coins = heaps.to_vec();
            coins.sort_unstable();
            if let Some(pair) = coins.windows(2).find(|pair| pair[0] == pair[1]) {
                return bad(format!("two coins are on square {}, but a square holds one", pair[0]));
            }
        }
        if order == Order::Partition {
            if let Some(pair) = heaps.windows(2).find(|pair| pair[0] < pair[1]) {
                let (above, below) = (pair[0], pair[1]);
                return bad(format!(
                    "rows go longest first, but a row of {below} follows one of {above}"
                ));
            }
            if least == 0 && heaps.first().is_none_or(|&first| first == 0) {
                return bad("the empty bar is no position, since the poisoned square stays".into());
            }
        }
        Ok(())
    }
}
