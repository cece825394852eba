//! Which slices of one level are known to meet, or not to.

use std::collections::HashMap;

use grundy_core::Result;
use hashbrown::DefaultHashBuilder;
use serde::{Deserialize, Serialize};

use super::spending::Spending;

/// Pairs of the first this many slices have a place in a table. More are quicker to look up, but
/// few pairs of a large level are ever examined.
const TABULATED: u32 = 4096;
/// The pairs in a word of the hash table: those of one slice with a run of others.
const RUN: u32 = 16;

/// Two bits a pair: whether it was examined, and whether it meets.
#[derive(Default, Serialize, Deserialize)]
pub struct Meetings {
    table: Vec<u32>,
    others: HashMap<(u32, u32), u32, DefaultHashBuilder>,
}

/// The word of the table that holds a pair.
#[inline]
fn word(low: u32, high: u32) -> usize {
    let (runs, past) = (high / RUN, high % RUN);
    (RUN * runs * (runs + 1) / 2 + past * (runs + 1) + low / RUN) as usize
}

impl Meetings {
    #[inline]
    pub fn get(&self, a: u32, b: u32) -> Option<bool> {
        let (low, high) = (a.min(b), a.max(b));
        let word = match high < TABULATED {
            true => self.table.get(word(low, high)),
            false => self.others.get(&(high, low / RUN)),
        };
        let bits = word? >> (low % RUN * 2);
        (bits & 1 == 1).then_some(bits & 2 != 0)
    }

    pub fn insert(&mut self, a: u32, b: u32, meet: bool, meter: &mut Spending) -> Result<()> {
        let (low, high) = (a.min(b), a.max(b));
        let word = if high < TABULATED {
            let (at, length) = (word(low, high), self.table.len());
            if at >= length {
                meter.hold(4 * (at + 1 - length))?;
                self.table.resize(at + 1, 0);
            }
            &mut self.table[at]
        } else {
            meter.work(40)?;
            let word = self.others.entry((high, low / RUN)).or_default();
            meter.hold(if *word == 0 { 28 } else { 0 })?;
            word
        };
        *word |= (1 + 2 * u32::from(meet)) << (low % RUN * 2);
        Ok(())
    }
}
