//! Three-way splits, from the sets of values of two-way splits.
//!
//! Leaving three heaps is leaving the smallest and splitting the rest in two, so its values are
//! those of an earlier total's set, XORed with one heap's value. They are found 64 at a time, and
//! only until all 64 have been seen: a word that brings nothing new costs one AND.

/// For each bit of a value, the bits of a word whose positions lack it.
const LOW_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// The heaps that are tried between two questions whether to give up.
const PART: usize = 1024;

#[derive(Default)]
pub(crate) struct Triples {
    /// Column i holds word i of each total's set.
    columns: Vec<WordColumn>,
    /// Group i holds the heaps whose values lie in word i, each with its value's low six bits.
    groups: Vec<Vec<(usize, u8)>>,
}

struct WordColumn {
    /// The first total that has a value in this column.
    first: usize,
    words: Vec<u64>,
}

impl Triples {
    /// Records the values of the two-way splits of the next total.
    pub fn add_total(&mut self, total: usize, set: &[u64]) {
        self.columns.resize_with(set.len(), || WordColumn { first: total, words: Vec::new() });
        for (column, &word) in self.columns.iter_mut().zip(set) {
            if word == 0 && column.words.is_empty() {
                column.first = total + 1;
            } else {
                column.words.push(word);
            }
        }
    }

    /// Records the value of the next heap.
    pub fn add_heap(&mut self, heap: usize, value: usize) {
        self.groups.resize_with(self.groups.len().max(value / 64 + 1), Vec::new);
        if heap > 0 {
            self.groups[value / 64].push((heap, (value % 64) as u8));
        }
    }

    /// Adds to `found` the values from 64 × `index` on that splits of `total` in three have.
    /// It gives up once they are `of_no_use`.
    pub fn fill(
        &self,
        total: usize,
        index: usize,
        mut found: u64,
        of_no_use: impl Fn() -> bool,
    ) -> u64 {
        if found == u64::MAX {
            return found;
        }
        let mut wanted = translates(!found);
        for (high, group) in self.groups.iter().enumerate() {
            let Some(column) = self.columns.get(index ^ high) else { continue };
            let Some(last) = total.checked_sub(column.first) else { continue };
            let most = last.min(total / 3);
            let parts = group.chunks(PART).take_while(|part| part[0].0 <= most && !of_no_use());
            for part in parts {
                for &(smallest, low) in part.iter().take_while(|&&(heap, _)| heap <= most) {
                    let new = column.words[last - smallest] & wanted[usize::from(low % 64)];
                    if new != 0 {
                        let bits = (0..6).filter(|bit| low >> bit & 1 != 0);
                        found |= bits.fold(new, flip);
                        if found == u64::MAX {
                            return found;
                        }
                        wanted = translates(!found);
                    }
                }
            }
        }
        found
    }

    pub fn bytes_per_heap(&self) -> u64 {
        16 + 8 * self.columns.iter().filter(|column| !column.words.is_empty()).count() as u64
    }
}

/// A set of 64 values, with one bit flipped in each of them.
#[inline(always)]
fn flip(set: u64, bit: usize) -> u64 {
    (set & LOW_HALVES[bit]) << (1 << bit) | (set >> (1 << bit)) & LOW_HALVES[bit]
}

/// A set of 64 values, XORed with each value in turn.
#[inline(always)]
fn translates(set: u64) -> [u64; 64] {
    let mut all = [set; 64];
    for bit in 0..6 {
        for value in 0..1 << bit {
            all[value + (1 << bit)] = flip(all[value], bit);
        }
    }
    all
}
