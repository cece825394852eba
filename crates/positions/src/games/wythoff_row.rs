//! One row of Wythoff's game, column by column, in memory that does not grow with its length.
//!
//! The row r needs the rows 0 to r. In column y their values lie near y, since each row has by then
//! met nearly all smaller ones. So the set of a row, a column or a diagonal keeps only the words
//! from the first that some row has not filled.

use std::collections::VecDeque;

use grundy_core::sequence::Play;

/// A set of values that does not record those before its first word.
#[derive(Clone, Default)]
struct SlidingSet {
    first: usize,
    words: Vec<u64>,
}

impl SlidingSet {
    fn restart(&mut self, first: usize) {
        self.first = first;
        self.words.clear();
    }

    #[inline]
    fn word(&self, word: usize) -> u64 {
        self.words.get(word - self.first).copied().unwrap_or(0)
    }

    #[inline]
    fn insert(&mut self, value: usize) {
        let Some(word) = (value / 64).checked_sub(self.first) else { return };
        while self.words.len() <= word {
            self.words.push(0);
        }
        self.words[word] |= 1 << (value % 64);
    }

    #[inline]
    fn drop_full_words(&mut self) {
        while self.words.first() == Some(&u64::MAX) {
            self.words.remove(0);
            self.first += 1;
        }
    }
}

pub struct WythoffRows {
    k: usize,
    play: Play,
    /// The values met in each row.
    rows: Vec<SlidingSet>,
    /// For each row, the values that a move in both heaps reaches from its latest cell.
    diagonals: VecDeque<SlidingSet>,
    column: SlidingSet,
    /// The values of the last k columns, the latest first.
    recent: VecDeque<Vec<usize>>,
    /// Room for the next column.
    spare: Vec<usize>,
}

impl WythoffRows {
    /// The rows 0 to `last` of k-Wythoff.
    pub fn new(k: usize, last: usize, play: Play) -> Self {
        let rows = vec![SlidingSet::default(); last + 1];
        let (column, recent, spare) = Default::default();
        Self { k, play, diagonals: rows.clone().into(), rows, column, recent, spare }
    }

    /// Computes the next column, and gives the last row's value in it.
    pub fn next_value(&mut self) -> u64 {
        let first = self.rows.iter().map(|row| row.first).min().unwrap_or(0);
        self.column.restart(first);
        self.diagonals.rotate_right(1);
        self.diagonals[0].restart(first);
        let mut values = std::mem::take(&mut self.spare);
        values.clear();
        for (x, (row, diagonal)) in self.rows.iter_mut().zip(&mut self.diagonals).enumerate() {
            // The set is that of the cell before on the diagonal. It lacks just the moves that
            // take 1 from one of the heaps.
            if let Some(latest) = self.recent.front().filter(|_| x > 0) {
                latest[x.saturating_sub(self.k)..x - 1].iter().for_each(|&v| diagonal.insert(v));
                self.recent.iter().for_each(|column| diagonal.insert(column[x - 1]));
            }
            let seen = |word| row.word(word) | self.column.word(word) | diagonal.word(word);
            let mut word = row.first;
            while seen(word) == u64::MAX {
                word += 1;
            }
            let value = match x == 0 && self.recent.is_empty() {
                true => self.play.terminal_value() as usize,
                false => 64 * word + seen(word).trailing_ones() as usize,
            };
            row.insert(value);
            row.drop_full_words();
            self.column.insert(value);
            values.push(value);
        }
        let value = values[values.len() - 1];
        if self.recent.len() == self.k {
            self.spare = self.recent.pop_back().unwrap_or_default();
        }
        self.recent.push_front(values);
        value as u64
    }
}
