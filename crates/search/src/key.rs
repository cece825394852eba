//! A position packed at about a byte a heap, so that most fit in 16 bytes with no allocation.

use std::hash::{Hash, Hasher};

const INLINE: usize = 15;

/// Each coordinate as a base-128 number that has no zero byte, and a zero byte after each game.
#[derive(Clone, PartialEq, Eq)]
pub enum Key {
    Short([u8; INLINE]),
    /// A thin pointer keeps the short keys small.
    Long(Box<Box<[u8]>>),
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.bytes());
    }
}

impl Key {
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        if bytes.len() > INLINE {
            return Self::Long(Box::new(bytes.into()));
        }
        let mut short = [0; INLINE];
        short[..bytes.len()].copy_from_slice(bytes);
        Self::Short(short)
    }

    /// The key of one game's list.
    #[inline]
    pub fn of(list: &[i128]) -> Self {
        // Up to here a number has four bytes, which are put together in a register.
        const SMALL: i128 = 1 << 26;
        if let Some(key) = Self::of_bytes(list) {
            return key;
        }
        if list.len() > 3 || list.iter().any(|number| !(0..SMALL).contains(number)) {
            let mut bytes = Vec::with_capacity(2 * INLINE);
            list.iter().for_each(|&coordinate| pack(coordinate, &mut bytes));
            return Self::new(&bytes);
        }
        let packed = list.iter().rev().fold(0, |later: u128, &number| {
            let code = 2 * number as u32 + 1;
            let more = code.ilog2() / 7;
            let digits = (0..4).fold(0, |all, at| all | (code >> (7 * at) & 0x7f) << (8 * at));
            later << (8 * more + 8) | u128::from(digits | 0x80_8080 & ((1 << (8 * more)) - 1))
        });
        Self::of_word(packed)
    }

    /// The same, if each number takes one byte and all fit in a short key.
    #[inline]
    pub(crate) fn of_bytes(list: &[i128]) -> Option<Self> {
        let fits = list.len() <= INLINE && list.iter().all(|number| (0..64).contains(number));
        let bytes = list.iter().rev().map(|&number| (number as u8) << 1 | 1);
        fits.then(|| Self::of_word(bytes.fold(0, |later, byte| later << 8 | u128::from(byte))))
    }

    #[inline]
    fn of_word(packed: u128) -> Self {
        Self::Short(*packed.to_le_bytes().first_chunk().expect("a key is shorter"))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Short(bytes) => bytes,
            Self::Long(bytes) => bytes,
        }
    }

    /// How many short keys this one counts as, in time and memory.
    #[inline]
    pub fn weight(&self) -> u64 {
        match self {
            Self::Short(_) => 1,
            Self::Long(bytes) => 2 + bytes.len() as u64 / 16,
        }
    }

    /// Whether one number of `later` is larger than all of these together.
    pub fn rises_to(&self, later: &Self) -> bool {
        let sizes = |key: &Self| {
            let (bytes, mut numbers) = (key.bytes().iter().copied(), Vec::new());
            unpack(&bytes.filter(|&byte| byte != 0).collect::<Vec<_>>(), &mut numbers);
            numbers.into_iter().map(i128::unsigned_abs)
        };
        sizes(later).max() > Some(sizes(self).fold(0, u128::saturating_add))
    }

    /// The bytes of the first `count` games.
    #[inline]
    pub fn games(&self, count: usize) -> impl Iterator<Item = &[u8]> {
        self.bytes().split(|&byte| byte == 0).take(count)
    }
}

#[inline]
pub fn pack(coordinate: i128, bytes: &mut Vec<u8>) {
    let mut code = ((coordinate << 1) ^ (coordinate >> 127)) as u128 + 1;
    while code >= 0x80 {
        bytes.push(code as u8 | 0x80);
        code >>= 7;
    }
    bytes.push(code as u8);
}

#[inline]
pub fn unpack(bytes: &[u8], position: &mut Vec<i128>) {
    position.clear();
    position.extend(bytes.split_inclusive(|&byte| byte < 0x80).map(|number| {
        let code = number.iter().rev().fold(0, |code, &byte| code << 7 | u128::from(byte & 0x7f));
        ((code - 1) >> 1) as i128 ^ -((code - 1) as i128 & 1)
    }));
}
