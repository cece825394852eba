//! Chomp on all the bars that fit inside one.
//!
//! The bars inside the first one are numbered in lexicographic order, and a bar's number is a sum
//! of one table entry a row, so a bite changes it by one term for each row that it cuts. Outcomes
//! take a bit a bar: the first bar not yet marked is P, and marks every bar that can be bitten
//! down to it, so only the moves into P-positions are ever made. Values take every move.

use std::ops::Range;

use grundy_core::memory::zeros;
use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::{Control, Result};

/// The bars that differ only in this many last rows are marked without a look at the control.
const LAST_ROWS: usize = 3;

/// The numbering of the bars that fit inside one. The empty bar, which is no position, is 0.
pub(super) struct BarNumbers {
    /// `before[row][n]`: the ways to fill this row and the later ones with this one shorter than n.
    before: Vec<Vec<usize>>,
    pub count: usize,
}

impl BarNumbers {
    /// `None` if they are too many to count.
    pub fn inside(bar: &[i128]) -> Option<Self> {
        let mut before: Vec<Vec<usize>> = Vec::new();
        for &length in bar.iter().rev().filter(|&&length| length > 0) {
            let mut row = vec![0usize];
            for n in 0..=length as usize {
                let below = before.last().map_or(1, |next| next[(n + 1).min(next.len() - 1)]);
                row.push(row[n].checked_add(below)?);
            }
            before.push(row);
        }
        before.reverse();
        let count = before.first().and_then(|row| row.last().copied()).unwrap_or(1);
        Some(Self { before, count })
    }

    fn longest(&self, row: usize) -> usize {
        self.before[row].len() - 2
    }

    #[inline]
    pub fn number(&self, bar: impl Iterator<Item = usize>) -> usize {
        self.before.iter().zip(bar).map(|(before, length)| before[length]).sum()
    }

    /// The numbers of the bars whose first row has this length.
    #[inline]
    pub fn starting_with(&self, length: usize) -> Range<usize> {
        let ends = self.before.first().and_then(|before| before.get(length..length + 2));
        ends.map_or(0..0, |ends| ends[0]..ends[1])
    }

    /// Makes `bar` the next one: lengthens the last row that can grow, and empties those after it.
    /// Gives that row.
    #[inline]
    pub fn advance(&self, bar: &mut [usize]) -> usize {
        let grows =
            |&row: &usize| bar[row] < self.longest(row) && (row == 0 || bar[row] < bar[row - 1]);
        let row = (0..bar.len()).rfind(grows).unwrap_or(0);
        bar[row] += 1;
        if row + 1 < bar.len() {
            bar[row + 1..].fill(0);
        }
        row
    }

    pub fn bar(&self, mut number: usize, bar: &mut [usize]) {
        for (before, length) in self.before.iter().zip(bar) {
            *length = before.partition_point(|&bars| bars <= number) - 1;
            number -= before[*length];
        }
    }

    /// A bit for each bar, set if it is N.
    pub fn sieve(&self, play: Play, control: &Control) -> Result<Vec<u64>> {
        let mut wins: Vec<u64> = zeros(self.count as u128 / 64 + 1, control)?;
        // Bar 1 is the poisoned square alone.
        wins[0] = 1 | play.terminal_value() << 1;
        let mut bar = vec![0; self.before.len()];
        let mut grown = Vec::new();
        for word in 0..wins.len() {
            let mut passed = 0;
            while wins[word] | passed != u64::MAX {
                let bit = (wins[word] | passed).trailing_ones();
                passed |= 1 << bit;
                let number = 64 * word + bit as usize;
                if number >= self.count {
                    break;
                }
                control.check()?;
                control.reach(number as u64);
                self.bar(number, &mut bar);
                let mut row = 0;
                for run in bar.chunk_by(|a, b| a == b) {
                    self.mark(&mut wins, number, &bar, row..row + run.len(), &mut grown, control)?;
                    row += run.len();
                }
            }
        }
        Ok(wins)
    }

    /// Marks the bars that a bite cuts down to `bar` in its equal rows `run`. They are walked
    /// depth first, with the lengths of the rows that are longer in `grown`.
    fn mark(
        &self,
        wins: &mut [u64],
        mut number: usize,
        bar: &[usize],
        run: Range<usize>,
        grown: &mut Vec<usize>,
        control: &Control,
    ) -> Result<()> {
        let base = bar[run.start];
        let above = run.start.checked_sub(1).map_or(usize::MAX, |row| bar[row]);
        grown.push(base);
        while let Some(&length) = grown.last() {
            let depth = grown.len() - 1;
            let row = run.start + depth;
            let most = self.longest(row).min(if depth == 0 { above } else { grown[depth - 1] });
            let before = &self.before[row];
            if length < most {
                number += before[length + 1] - before[length];
                wins[number / 64] |= 1 << (number % 64);
                grown[depth] += 1;
                if row + 1 < run.end {
                    grown.push(base);
                }
            } else {
                number -= before[length] - before[base];
                grown.pop();
                // One bite may lead back to most of the bars.
                if row + LAST_ROWS < run.end {
                    control.check()?;
                }
            }
        }
        Ok(())
    }

    /// The value of each bar, which is below its number of squares.
    pub fn values<V>(&self, play: Play, control: &Control) -> Result<Vec<V>>
    where
        V: Copy + Default + Into<u32> + TryFrom<usize>,
    {
        let mut values: Vec<V> = zeros(self.count as u128, control)?;
        let mut bar = vec![0; self.before.len()];
        // For each value, the last bar that had it as an option.
        let mut seen = vec![0; self.before.iter().map(Vec::len).sum()];
        // For each column, the bar's number after a bite there in the row at hand.
        let mut bitten = vec![0; self.before.first().map_or(0, Vec::len)];
        for number in 1..self.count {
            if number % 256 == 0 {
                control.check()?;
                control.reach(number as u64);
            }
            let row = self.advance(&mut bar);
            bitten[..bar[0]].fill(number);
            for (row, &length) in bar.iter().enumerate().take(row + 1).rev() {
                let before = &self.before[row][..=length];
                for keep in usize::from(row == 0)..length {
                    bitten[keep] -= before[length] - before[keep];
                    seen[values[bitten[keep]].into() as usize] = number;
                }
            }
            let value = match number {
                1 => play.terminal_value() as usize,
                _ => seen.iter().take_while(|&&last| last == number).count(),
            };
            values[number] = V::try_from(value).ok().expect("a value is at most the squares");
        }
        Ok(values)
    }
}

/// `bars` counts the empty one.
pub(super) fn explained(bars: usize) -> Vec<String> {
    let bars = counted(bars - 1, "bar");
    vec![format!("The answer comes from solving the {bars} that fit inside this one.")]
}
