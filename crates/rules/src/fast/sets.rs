//! Many sets of values as bitsets of one width, and the mex of a union of them.

use grundy_core::memory;
use grundy_core::numbers::ones;

/// The words that are read together, which fill a cache line.
type Block = [u64; 8];
/// The values of a block.
pub const BLOCK: usize = 512;
/// Sets of more blocks than this keep a summary of which are full, so that the mex skips them.
const MOST_UNSUMMED: usize = 16;

#[derive(Default)]
pub struct ValueSets {
    /// The blocks of each set.
    width: usize,
    count: usize,
    /// The first block of each set, then the second, and so on: neighbouring positions use
    /// neighbouring sets.
    blocks: Vec<Block>,
    /// For wide sets, a bit for each full block, and then for each full word of those bits.
    full: [Summary; 2],
}

#[derive(Default)]
struct Summary {
    width: usize,
    words: Vec<u64>,
}

impl Summary {
    /// The bits of a word that no set has.
    fn open(&self, sets: &[usize], word: usize) -> impl Iterator<Item = usize> {
        let union =
            sets.iter().fold(0u64, |union, set| union | self.words[set * self.width + word]);
        ones(!union).map(move |bit| 64 * word + bit)
    }
}

impl ValueSets {
    /// Makes room for the values below `capacity` in each of `count` sets.
    pub fn widen(&mut self, count: usize, capacity: usize) -> Option<()> {
        let blocks = count.checked_mul(capacity / BLOCK)?;
        memory::reserve(&mut self.blocks, blocks as u128, String::new).ok()?;
        self.blocks.resize(blocks, [0; 8]);
        (self.count, self.width) = (count, capacity / BLOCK);
        if self.width > MOST_UNSUMMED {
            self.full = [64, 64 * 64].map(|blocks| {
                let width = self.width.div_ceil(blocks);
                Summary { width, words: vec![0; count * width] }
            });
            for at in 0..self.blocks.len() {
                self.summarise(at % count, at / count);
            }
        }
        Some(())
    }

    fn summarise(&mut self, set: usize, mut at: usize) {
        let mut is_full = self.blocks[at * self.count + set] == [u64::MAX; 8];
        for Summary { width, words } in &mut self.full {
            let word = &mut words[set * *width + at / 64];
            *word = *word & !(1 << (at % 64)) | u64::from(is_full) << (at % 64);
            (is_full, at) = (*word == u64::MAX, at / 64);
        }
    }

    #[inline]
    pub fn insert(&mut self, set: usize, value: usize) {
        let word = &mut self.blocks[value / BLOCK * self.count + set][value / 64 % 8];
        *word |= 1 << (value % 64);
        if self.width > MOST_UNSUMMED && *word == u64::MAX {
            self.summarise(set, value / BLOCK);
        }
    }

    #[inline]
    pub fn remove(&mut self, set: usize, value: usize) {
        let word = &mut self.blocks[value / BLOCK * self.count + set][value / 64 % 8];
        let was_full = *word == u64::MAX;
        *word &= !(1 << (value % 64));
        if self.width > MOST_UNSUMMED && was_full {
            self.summarise(set, value / BLOCK);
        }
    }

    pub fn clear(&mut self, set: usize) {
        (0..self.width).for_each(|block| self.blocks[block * self.count + set] = [0; 8]);
        for Summary { width, words } in &mut self.full {
            words[set * *width..][..*width].fill(0);
        }
    }

    /// Adds the values of `other` to `set`. A summary may then miss a full block, at no risk.
    pub fn include(&mut self, set: usize, other: usize) {
        for block in 0..self.width {
            let more = self.blocks[block * self.count + other];
            let own = &mut self.blocks[block * self.count + set];
            own.iter_mut().zip(more).for_each(|(own, more)| *own |= more);
        }
    }

    /// The least value that is in none of `sets`, and is not otherwise `taken`.
    #[inline]
    pub fn mex(&self, sets: &[usize], taken: impl Fn(usize) -> bool) -> usize {
        let in_block = |block: usize| {
            let mut union = [0; 8];
            for set in sets {
                let more = &self.blocks[block * self.count + set];
                union.iter_mut().zip(more).for_each(|(union, more)| *union |= more);
            }
            if union.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
                return None;
            }
            let open = union
                .iter()
                .enumerate()
                .fold(0, |open, (at, &word)| open | u64::from(word != u64::MAX) << at);
            ones(open).find_map(|word| {
                let mut values = ones(!union[word]).map(|bit| BLOCK * block + 64 * word + bit);
                values.find(|&value| !taken(value))
            })
        };
        let found = if self.width > MOST_UNSUMMED {
            let [lower, upper] = &self.full;
            let words = (0..upper.width).flat_map(|word| upper.open(sets, word));
            let words = words.take_while(|&word| word < lower.width);
            let blocks = words.flat_map(|word| lower.open(sets, word));
            blocks.take_while(|&block| block < self.width).find_map(in_block)
        } else {
            (0..self.width).find_map(in_block)
        };
        found.unwrap_or(self.width * BLOCK)
    }
}
