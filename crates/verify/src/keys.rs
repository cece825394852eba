//! A position as one number, by which the search remembers it.

use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

/// A key has the coordinates in so many bits, shared out evenly, and their count in the next byte.
const BITS: u32 = 112;
/// The count of a position that does not fit. Its key has its place in a list.
const LONG: u128 = 255;
/// The last byte counts the Nim heaps of 2 beside the position.
pub const BESIDE: u128 = 1 << (BITS + 8);

#[derive(Default)]
pub struct Keys {
    long: IndexSet<Vec<i128>, DefaultHashBuilder>,
    /// The coordinates in that list.
    pub held: usize,
}

impl Keys {
    #[inline(always)]
    pub fn of(&mut self, position: &[i128]) -> u128 {
        let (count, width) = (position.len() as u128, BITS / position.len().max(1) as u32);
        let (mut packed, mut all) = (0, 0);
        for &number in position {
            // 0, −1, 1, −2, … become 0, 1, 2, 3, ….
            let code = ((number << 1) ^ (number >> 127)) as u128;
            (packed, all) = (packed << width | code, all | code);
        }
        if width > 0 && all >> width == 0 {
            return count << BITS | packed;
        }
        let place = self.long.get_index_of(position).unwrap_or_else(|| {
            self.held += position.len();
            self.long.insert_full(position.to_vec()).0
        });
        LONG << BITS | place as u128
    }

    /// Puts the position that has this key in `position`.
    pub fn unpack(&self, key: u128, position: &mut Vec<i128>) {
        let count = key >> BITS & LONG;
        if count == LONG {
            return position.clone_from(&self.long[key as usize]);
        }
        position.clear();
        position.extend((0..count as u32).rev().map(|later| {
            let width = BITS / count as u32;
            let code = (key >> (later * width) & ((1 << width) - 1)) as i128;
            (code >> 1) ^ -(code & 1)
        }));
    }
}
