//! The column `game`.

use std::ops::Range;

use grundy_core::family::Members;
use grundy_core::table::Texts;

#[derive(Default)]
pub struct GameNames {
    pub bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl GameNames {
    /// Names the game in each of `slots` that `members` covers, until there are `most` bytes. Tells
    /// how many it has named.
    pub fn add(&mut self, members: &Members, slots: &[u64], most: usize) -> usize {
        let (Self { bytes, ends }, mut index, mut last) = (self, 0, None::<Range<usize>>);
        bytes.reserve(most.min(40 * slots.len()));
        ends.reserve(slots.len().min(most / 8));
        for (named, &slot) in slots.iter().enumerate() {
            let start = bytes.len();
            if slot >= members.end || start >= most {
                return named;
            }
            match last.filter(|_| members.slots[index] == slot) {
                Some(name) => bytes.extend_from_within(name),
                None => {
                    index += members.slots[index..].iter().take_while(|&&at| at < slot).count();
                    members.write_name(index, bytes);
                }
            }
            last = Some(start..bytes.len());
            ends.push(bytes.len());
        }
        slots.len()
    }
}

impl From<GameNames> for Texts {
    fn from(GameNames { bytes, ends }: GameNames) -> Self {
        Self { bytes: String::from_utf8(bytes).expect("names are text"), ends }
    }
}
