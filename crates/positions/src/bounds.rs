//! The positions that a table looks at, and an odometer that walks them in lexicographic order.

use std::ops::RangeInclusive;

use grundy_core::table::Field;
use grundy_core::text::grouped;
use grundy_core::{Error, Result};

use crate::count::binomial;
use grundy_core::game::{Order, Shape};

/// The most coordinates of a table's positions.
pub const MAX_HEAPS: usize = 1_000;

/// The positions of `heaps` coordinates from `min` to `max`, each once.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    order: Order,
    pub heaps: usize,
    pub min: i128,
    pub max: i128,
}

impl Bounds {
    /// `heaps` may be left out if the shape fixes it.
    pub fn new(shape: Shape, heaps: Option<usize>, min: i128, max: i128) -> Result<Self> {
        let heaps = match (heaps, shape.coordinates) {
            (Some(asked), Some(fixed)) if asked != fixed => {
                return Err(Error::input(format!("a position has {fixed} numbers, not {asked}")));
            }
            (Some(heaps), _) | (_, Some(heaps)) => heaps,
            _ => return Err(Error::input("the table needs a number of heaps")),
        };
        match heaps {
            0 => return Err(Error::input("a table needs at least 1 heap")),
            1..=MAX_HEAPS => {}
            _ => {
                return Err(Error::limit(format!(
                    "a table has at most {} heaps",
                    grouped(MAX_HEAPS)
                )));
            }
        }
        let ends =
            Shape { order: Order::Multiset, coordinates: None, least: shape.least.min(0), ..shape };
        ends.check(&[min, max])?;
        if min > max {
            return Err(Error::input(format!("the minimum, {min}, is above the maximum, {max}")));
        }
        Ok(Self { order: shape.order, heaps, min: min.max(shape.least), max })
    }

    /// The columns `h1` to `hK`, with `outcome` and `grundy` for a table of `all` positions.
    pub fn fields(&self, all: bool) -> Vec<Field> {
        let mut fields: Vec<_> = (1..=self.heaps).map(|at| Field::int(format!("h{at}"))).collect();
        fields.extend([Field::text("outcome"), Field::int("grundy")].into_iter().filter(|_| all));
        fields
    }

    /// The number of ways to fill the first `length` coordinates, or `None` past 128 bits.
    pub fn prefixes(&self, length: usize) -> Option<u128> {
        let (sizes, length) = (self.max - self.min + 1, length as i128);
        match self.order {
            Order::Tuple => (sizes as u128).checked_pow(length as u32),
            Order::Multiset => binomial(sizes + length - 1, length),
            Order::Set => binomial(sizes - (self.heaps as i128 - length), length),
            Order::Partition => Some(
                binomial(sizes + length - 1, length)? - u128::from(self.min == 0 && length > 0),
            ),
        }
    }

    /// The numbers that may follow `before`.
    #[inline]
    pub fn range(&self, before: &[i128]) -> RangeInclusive<i128> {
        let later = (self.heaps - before.len() - 1) as i128;
        match (self.order, before.last()) {
            (Order::Multiset, Some(&last)) => last..=self.max,
            (Order::Set, last) => last.map_or(self.min, |last| last + 1)..=self.max - later,
            (Order::Partition, Some(&last)) => self.min..=last,
            (Order::Partition, None) => self.min.max(1)..=self.max,
            _ => self.min..=self.max,
        }
    }

    /// Sets the coordinates from `from` on to their first values.
    #[inline]
    pub fn restart(&self, prefix: &mut [i128], from: usize) {
        for at in from..prefix.len() {
            prefix[at] = *self.range(&prefix[..at]).start();
        }
    }

    /// Turns the odometer `steps` on. Past its end it stays where it is.
    #[inline]
    pub fn advance(&self, prefix: &mut [i128], mut steps: i128) {
        let Some(last) = prefix.len().checked_sub(1) else { return };
        loop {
            let room = self.range(&prefix[..last]).end() - prefix[last];
            if steps <= room {
                prefix[last] += steps;
                return;
            }
            let turns = |&at: &usize| prefix[at] < *self.range(&prefix[..at]).end();
            let Some(at) = (0..last).rfind(turns) else { return };
            prefix[at] += 1;
            self.restart(prefix, at + 1);
            steps -= room + 1;
        }
    }

    /// Refuses a table whose numbers do not fit its columns.
    pub fn allow_columns(&self) -> Result<()> {
        cell(self.min).and(cell(self.max)).map(drop)
    }
}

/// A number as a table's cell.
pub(crate) fn cell<N: TryInto<i64> + std::fmt::Display + Copy>(number: N) -> Result<i64> {
    number.try_into().map_err(|_| {
        Error::limit(format!("{number} does not fit a table's columns, which stop at 2^63 - 1"))
    })
}
