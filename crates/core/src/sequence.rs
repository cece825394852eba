//! A game's values, stored narrowly and continued through a proved period.

use std::ops::Range;

use crate::period::Period;
use crate::text::grouped;
use crate::{Error, Result, memory};

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Play {
    /// The player who moved last wins.
    #[default]
    Normal,
    /// The player who moved last loses.
    Misere,
}

impl Play {
    pub fn new(misere: bool) -> Self {
        if misere { Self::Misere } else { Self::Normal }
    }

    /// The value of a position with no move.
    pub fn terminal_value(self) -> u64 {
        u64::from(self == Self::Misere)
    }
}

/// The values of heaps 0, 1, …, each in as few bytes as the largest needs.
#[derive(Clone, Debug)]
pub enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Runs `$body` with `$vec` bound to the vector inside a [`Values`], whatever its width.
#[macro_export]
macro_rules! each_width {
    ($values:expr, $vec:ident => $body:expr) => {
        match $values {
            $crate::sequence::Values::U8($vec) => $body,
            $crate::sequence::Values::U16($vec) => $body,
            $crate::sequence::Values::U32($vec) => $body,
        }
    };
}

impl Default for Values {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl Values {
    pub fn len(&self) -> usize {
        each_width!(self, values => values.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a heap below [`Values::len`].
    #[inline]
    pub fn at(&self, heap: usize) -> u64 {
        each_width!(self, values => values[heap].into())
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        (0..self.len()).map(|heap| self.at(heap))
    }

    pub fn truncate(&mut self, heaps: usize) {
        each_width!(self, values => values.truncate(heaps));
    }

    /// The bytes that each value takes.
    pub fn width(&self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) => 4,
        }
    }

    /// Makes room for `heaps` values in all, so that the vector does not double instead.
    pub fn reserve(&mut self, heaps: usize) -> Result<()> {
        let what = || format!("{} values", grouped(heaps));
        each_width!(self, values => memory::reserve(values, heaps as u128, what))
    }

    /// Widens the storage, if need be, so that it can hold `value`.
    pub fn widen_for(&mut self, value: u32) {
        match self {
            Self::U8(values) if value > 0xff => {
                *self = Self::U16(values.iter().map(|&v| v.into()).collect());
                self.widen_for(value);
            }
            Self::U16(values) if value > 0xffff => {
                *self = Self::U32(values.iter().map(|&v| v.into()).collect());
            }
            _ => {}
        }
    }

    /// Appends the next heap's value.
    #[inline]
    pub fn push(&mut self, value: u32) {
        if value > 0xff {
            self.widen_for(value);
        }
        match self {
            Self::U8(values) => values.push(value as u8),
            Self::U16(values) => values.push(value as u16),
            Self::U32(values) => values.push(value),
        }
    }

    /// The same for a value that may be too large.
    #[inline]
    pub fn try_push(&mut self, value: u128) -> Result<()> {
        self.push(value.try_into().map_err(|_| Error::limit("a value is past 2^32"))?);
        Ok(())
    }
}

impl FromIterator<u32> for Values {
    fn from_iter<I: IntoIterator<Item = u32>>(all: I) -> Self {
        let mut values = Self::default();
        all.into_iter().for_each(|value| values.push(value));
        values
    }
}

/// A game's first values and, if one is proved, the period that gives all the others.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    /// With a period, at least the heaps below preperiod + period.
    pub values: Values,
    /// Never a conjecture.
    pub period: Option<Period>,
}

impl Sequence {
    /// The value of any heap; `None` past the values if there is no period, or past 64 bits.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        if heap < self.values.len() as u64 {
            return Some(self.values.at(heap as usize));
        }
        let Period { preperiod, period, saltus } = self.period?;
        let past = heap - preperiod;
        let base = self.values.at((preperiod + past % period) as usize);
        (past / period).checked_mul(saltus)?.checked_add(base)
    }

    /// The values of `heaps`, which the sequence must reach, as a table's cells.
    pub fn cells(&self, heaps: Range<u64>) -> Result<Vec<i64>> {
        if heaps.end <= self.values.len() as u64 {
            let heaps = heaps.start as usize..heaps.end as usize;
            return Ok(
                each_width!(&self.values, all => all[heaps].iter().map(|&v| v.into()).collect()),
            );
        }
        let cells: Option<Vec<i64>> = heaps.map(|heap| self.get(heap)?.try_into().ok()).collect();
        cells.ok_or_else(|| Error::limit("a value does not fit in 64 bits"))
    }
}
