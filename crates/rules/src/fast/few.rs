//! Positions with few options, a lane each.
//!
//! The expressions run on a whole block of positions. Options that lie before the block are looked
//! up at once, and become bits of a word. Only those inside the block wait for their turn.

use fearless_simd::dispatch;

use super::branch::parts;
use super::column::{Column, Guard};
use super::walk::{Cells, Ground, Located, Loops, Walk};
use crate::Binary;

/// The most options. With no more, the mex is a bit of a word, and the top bit is spare.
const MOST_OPTIONS: usize = 62;
/// The most steps of loops that are tried before the options count as many.
const MOST_STEPS: u64 = 256;
/// Stands for the value, or the cell, of an option that a lane does not have.
const ABSENT: u32 = u32::MAX;

/// The options of a block of positions.
pub struct Few {
    pub options: Vec<Located>,
    start: usize,
    count: usize,
}

#[inline(always)]
fn bit(value: u32) -> u64 {
    u64::from(value != ABSENT) << value.min(63)
}

#[inline(always)]
fn add_bits(words: &mut [u64], values: &[u32]) {
    for (word, &value) in words.iter_mut().zip(values) {
        *word |= bit(value);
    }
}

impl Few {
    /// The options of `count` cells from `start` on, if they are few and all come earlier.
    pub fn new(
        ground: Ground,
        loops: &[Loops],
        takes: &[u32],
        start: usize,
        count: usize,
    ) -> Option<Self> {
        let mut walk = Walk::new(ground, start, count, MOST_STEPS);
        let mut few = Self { options: Vec::new(), start, count };
        let takes = &takes[..takes.partition_point(|&take| (take as usize) < start + count)];
        (takes.len() <= MOST_OPTIONS).then_some(())?;
        for &take in takes {
            let (heap, take) = (&walk.slots[0], Column::same(take.into()));
            let left = walk.lanes.binary(Binary::Subtract, heap, &take, &Guard::All)?;
            few.add(walk.locate_at(vec![left], &Guard::All)?)?;
        }
        for Loops { qualifiers, targets, .. } in loops {
            walk.each(qualifiers, &Guard::All, &mut |walk, guard| {
                targets.iter().try_for_each(|target| few.add(walk.locate(parts(target)?, guard)?))
            })?;
        }
        Some(few)
    }

    fn add(&mut self, option: Located) -> Option<()> {
        let is_earlier = |part: &Cells, lane| part.at(lane) < self.start + lane;
        let descends = |part: &Cells| {
            let is_run = matches!(part, Cells::Run { .. });
            (is_run && is_earlier(part, 0) && is_earlier(part, self.count - 1))
                || (0..self.count).all(|lane| is_earlier(part, lane) || !option.guard.has(lane))
        };
        (option.end <= self.start || option.parts.iter().all(descends)).then_some(())?;
        if !option.guard.is_empty() {
            self.options.push(option);
        }
        (self.options.len() <= MOST_OPTIONS).then_some(())
    }

    /// Appends the block's values, if these are all its options.
    pub fn fill<T: Copy + Into<u32> + From<u8>>(&self, table: &mut Vec<T>, terminal: u32) {
        let mut words = vec![0; self.count];
        let (mut follows, mut singles, mut sums) = (false, Vec::new(), Vec::new());
        for option in &self.options {
            match (&option.parts[..], &option.guard) {
                _ if option.end <= self.start => {
                    let values = option.values(table, ABSENT);
                    dispatch!(option.lanes.level, _ => add_bits(&mut words, &values));
                }
                (&[Cells::Run { first, step: 1 }], Guard::All) if first + 1 == self.start => {
                    follows = true
                }
                ([part], guard) => {
                    let cell = |lane| if guard.has(lane) { part.at(lane) as u32 } else { ABSENT };
                    singles.push((0..self.count).map(cell).collect::<Vec<_>>());
                }
                _ => sums.push(option),
            }
        }
        // The value of the cell before is the commonest option, so its bit stays in a register.
        let kept = if follows { u64::MAX } else { 0 };
        let mut last = table.last().map_or(0, |&value| bit(value.into()));
        let mut mex = |word: u64| {
            let seen = word | last & kept;
            last = if seen == 0 { 1 << terminal } else { !seen & seen.wrapping_add(1) };
            T::from(last.trailing_zeros() as u8)
        };
        if singles.is_empty() && sums.is_empty() {
            return table.extend(words.into_iter().map(mex));
        }
        for (lane, mut word) in words.into_iter().enumerate() {
            for cells in &singles {
                word |=
                    table.get(cells[lane] as usize).map_or(0, |&value| 1 << value.into().min(63));
            }
            for sum in sums.iter().filter(|sum| sum.guard.has(lane)) {
                word |= bit(sum.value(table, lane));
            }
            table.push(mex(word));
        }
    }
}
