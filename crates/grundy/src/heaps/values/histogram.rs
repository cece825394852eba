//! How many heaps have each value.

use std::collections::BTreeMap;

use grundy_core::table::Batch;
use grundy_core::text::grouped;
use grundy_heaps::checkpoint::Piece;
use grundy_positions::table::cell;

use crate::{Error, Result};

/// The most distinct values in a histogram.
const MAX_BARS: usize = 5_000_000;

/// Counts of values: a vector for the small ones, which are nearly all, and a map for the rest.
#[derive(Default)]
pub struct Histogram {
    small: Vec<i64>,
    large: BTreeMap<i64, i64>,
}

impl Histogram {
    pub fn add(&mut self, piece: &Piece) -> Result<()> {
        self.small.resize(1 << 16, 0);
        let Some((times, saltus)) = piece.periods else {
            return piece.cells.iter().try_for_each(|&value| self.count(value, 1));
        };
        let mut values = piece.cells.clone();
        values.sort_unstable();
        let (bars, each) = if saltus == 0 { (1, times) } else { (times, 1) };
        for equal in values.chunk_by(|a, b| a == b) {
            for bar in 0..bars {
                let value = i128::from(equal[0]) + i128::from(bar) * i128::from(saltus);
                self.count(cell(value)?, cell(equal.len() as u64 * each)?)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, value: i64, heaps: i64) -> Result<()> {
        let bar = match self.small.get_mut(value as usize) {
            Some(bar) => bar,
            None if self.large.len() < MAX_BARS || self.large.contains_key(&value) => {
                self.large.entry(value).or_default()
            }
            None => {
                let most = grouped(MAX_BARS);
                return Err(Error::limit(format!(
                    "a histogram has at most {most} distinct values"
                )));
            }
        };
        *bar = bar.checked_add(heaps).ok_or_else(|| Error::limit("a count is past 2^63 - 1"))?;
        Ok(())
    }

    pub fn batch(self) -> Batch {
        let bars = (0..).zip(self.small).filter(|&(_, count)| count > 0).chain(self.large);
        let (values, counts): (Vec<i64>, Vec<i64>) = bars.unzip();
        Batch { columns: vec![values.into(), counts.into()] }
    }
}
