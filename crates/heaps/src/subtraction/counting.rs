//! One game with large values or long ranges of moves, in time that follows the number of ranges.
//!
//! From one heap to the next, a range of moves gains one option and loses one. So we keep a count
//! of the options with each value, and a bit set of the counts that are not zero, for the mex.

/// The bytes of a cell, which holds its value plus one; 0 stands before heap 0.
pub const WIDTH: usize = 4;

#[derive(Clone, Debug)]
pub struct Counting {
    /// The least and largest move of each range.
    ranges: Vec<(u32, u32)>,
    outcomes: bool,
    /// For each cell, how many options of the next heap have it.
    counts: Vec<u32>,
    /// A bit for each count that is not zero; that of cell 0 is always set.
    present: Vec<u64>,
}

/// The maximal ranges of consecutive moves.
pub fn ranges(moves: &[u32]) -> impl Iterator<Item = (u32, u32)> + '_ {
    moves.chunk_by(|a, b| a + 1 == *b).map(|range| (range[0], range[range.len() - 1]))
}

impl Counting {
    /// Counts the options of the heap that follows `cells`.
    pub fn new(moves: &[u32], outcomes: bool, cells: &[u8]) -> Self {
        let cells = cells.as_chunks::<WIDTH>().0;
        // A value is at most the number of moves.
        let mut counts = vec![0; moves.len() + 3];
        let mut present = vec![0; counts.len() / 64 + 1];
        (counts[0], present[0]) = (1, 1);
        for &take in moves {
            let cell = u32::from_le_bytes(cells[cells.len() - take as usize]) as usize;
            counts[cell] += 1;
            present[cell / 64] |= 1 << (cell % 64);
        }
        Self { ranges: ranges(moves).collect(), outcomes, counts, present }
    }

    /// Fills `cells[start..]` and returns the largest new value.
    pub fn fill(&mut self, cells: &mut [u8], start: usize) -> u32 {
        let cells = cells.as_chunks_mut::<WIDTH>().0;
        // All words of `present` below this one are full.
        let mut word = 0;
        let mut largest = 1;
        for heap in start / WIDTH..cells.len() {
            while self.present[word] == u64::MAX {
                word += 1;
            }
            let mex = 64 * word as u32 + self.present[word].trailing_ones();
            let cell = if self.outcomes { mex.min(2) } else { mex };
            cells[heap] = cell.to_le_bytes();
            largest = largest.max(cell);
            for &(least, most) in &self.ranges {
                let gained = u32::from_le_bytes(cells[heap + 1 - least as usize]) as usize;
                let lost = u32::from_le_bytes(cells[heap - most as usize]) as usize;
                self.counts[gained] += 1;
                if self.counts[gained] == 1 {
                    self.present[gained / 64] |= 1 << (gained % 64);
                }
                self.counts[lost] -= 1;
                if self.counts[lost] == 0 {
                    self.present[lost / 64] &= !(1 << (lost % 64));
                    word = word.min(lost / 64);
                }
            }
        }
        largest - 1
    }
}
