//! Sets of two or three moves, whose period is guessed before it is proved.
//!
//! Unless one move is the sum of the others, the period nearly always divides a sum of two moves. To
//! try those costs far less than a search, and so it can be done often and waste few heaps.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::one_hot::{BLOCK_BYTES, LOOK_BACK, OneHot};
use super::stream::Mode;
use crate::pattern::least_divisor;

/// Beside the heaps of a larger move, a search costs little.
const LARGEST_MOVE: usize = 1 << 12;
/// The run gives up here.
const MOST_HEAPS: usize = 1 << 18;
/// Heaps compared at once.
const STEP: usize = 64;
/// The bits of a cell that hold each sequence.
const VALUE: u8 = 0xff;
const OUTCOME: u8 = 1;

/// A game's proved preperiods and periods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guessed {
    /// Those of the outcomes too, if only they were computed.
    pub values: (u64, u64),
    pub outcomes: (u64, u64),
    pub largest: u64,
}

/// The cells that game after game is run in.
#[derive(Default)]
pub struct Sums(Vec<u8>);

impl Sums {
    /// `None` if the set is not of this kind, or no guess is proved well within `limit` heaps.
    pub fn settle(&mut self, moves: &[u32], mode: Mode, limit: u64) -> Option<Guessed> {
        let sums: &[u32] = match *moves {
            [.., last] if last as usize > LARGEST_MOVE => return None,
            [a, b] => &[a + b],
            [a, b, c] if a + b != c => &[a + c, b + c, a + b],
            _ => return None,
        };
        let (least, reach) = (moves[0] as usize, moves[moves.len() - 1] as usize);
        let cells = &mut self.0;
        if cells.is_empty() {
            cells.resize(LARGEST_MOVE + MOST_HEAPS, 0);
        }
        // The first heap with a move starts a cache line.
        let mut end = LARGEST_MOVE + STEP + cells.as_ptr().align_offset(64) % 64;
        let origin = end - least;
        let terminal = 1 << mode.play.terminal_value();
        cells[end - reach.max(LOOK_BACK as usize)..end].fill(0);
        cells[origin..end].fill(if mode.outcomes { terminal & 1 } else { terminal });

        let agreement = |cells: &[u8], heaps: Range<usize>, period: u32, mask| {
            let cells = &cells[origin - STEP..];
            dispatch!(mode.level, simd => agreement(simd, cells, heaps, period as usize, mask))
        };
        let kernel = OneHot { moves, width: 1, outcomes: mode.outcomes };
        let (mut seen, mut step) = (2, 3 * reach - least);
        let (preperiod, multiple) = loop {
            let next = end + step.next_multiple_of(BLOCK_BYTES);
            if (next - origin) as u64 > limit {
                return None;
            }
            seen |= kernel.fill(mode.level, cells.get_mut(..next)?, end);
            end = next;
            let proved = sums.iter().find_map(|&sum| {
                let compared = end - origin - sum as usize;
                let preperiod = agreement(cells, 0..compared, sum, VALUE);
                (preperiod + reach <= compared).then_some((preperiod, sum))
            });
            match proved {
                Some(proved) => break proved,
                None => step = (2 * reach).max((end - origin) / 4),
            }
        };

        let window = preperiod..preperiod + reach;
        let repeats = |period, mask| agreement(cells, window.clone(), period, mask) == preperiod;
        let outcomes = least_divisor(multiple, |period| repeats(period, OUTCOME));
        // The values' period is a multiple of the outcomes'.
        let times = least_divisor(multiple / outcomes, |times| repeats(times * outcomes, VALUE));
        let earlier = agreement(cells, 0..preperiod, outcomes, OUTCOME);
        Some(Guessed {
            values: (preperiod as u64, (times * outcomes).into()),
            outcomes: (earlier as u64, outcomes.into()),
            largest: seen.ilog2().into(),
        })
    }
}

/// The least heap from which on all of `heaps` come again a period later, in the bits of `mask`.
/// The `cells` start a [`STEP`] before heap 0.
#[inline(always)]
fn agreement<S: Simd>(
    simd: S,
    cells: &[u8],
    heaps: Range<usize>,
    period: usize,
    mask: u8,
) -> usize {
    let mut end = heaps.end;
    while end > heaps.start {
        let these = u8x64::from_slice(simd, &cells[end..][..STEP]);
        let later = u8x64::from_slice(simd, &cells[end + period..][..STEP]);
        let same = ((these ^ later) & mask).simd_eq(0).to_bitmask();
        if same != u64::MAX {
            return end.saturating_sub(same.leading_ones() as usize).max(heaps.start);
        }
        end = end.saturating_sub(STEP);
    }
    heaps.start
}
