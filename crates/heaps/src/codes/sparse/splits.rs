//! The search of one heap's splits for a given value, 64 at a time.

use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use crate::bits::{load, nonzero, ones};
use crate::codes::moves::CodeMoves;

/// The moves take turns on this many splits, since one of them may never reach the value.
const STRETCH: usize = 512;

/// Visits the splits of `heap` that have `value` and a smaller heap in `smalls`, roughly from the
/// least, each as the distance down to the larger heap. Heap 0 must not be among them.
#[inline(always)]
pub(super) fn search<S: Simd, T: Narrow, B>(
    simd: S,
    values: &[T],
    moves: &CodeMoves,
    (heap, value): (usize, usize),
    smalls: Range<usize>,
    mut visit: impl FnMut(usize) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut first = smalls.start;
    while first < smalls.end.min(moves.half(heap - moves.splits[0]) + 1) {
        for &take in &moves.splits {
            let total = heap - take;
            let end = smalls.end.min(moves.half(total) + 1).clamp(first, first + STRETCH);
            let (up, odd_up) = values[first..end].as_chunks::<64>();
            let (odd_down, down) = values[total + 1 - end..total + 1 - first].as_rchunks::<64>();
            let mut distance = take + first;
            for (up, down) in up.iter().zip(down.iter().rev()) {
                for lane in ones(T::sums(simd, up, down, value)) {
                    visit(distance + lane)?;
                }
                distance += 64;
            }
            for (lane, (&a, &b)) in odd_up.iter().zip(odd_down.iter().rev()).enumerate() {
                if a.into() ^ b.into() == value {
                    visit(distance + lane)?;
                }
            }
        }
        first += STRETCH;
    }
    ControlFlow::Continue(())
}

/// The rough cost in processor cycles of a search of so many smaller heaps, past its start.
pub(super) fn search_cost<T>(smalls: usize, moves: &CodeMoves) -> usize {
    smalls * moves.splits.len() * size_of::<T>() / 16
}

/// A stored value of one or two bytes, with comparisons of many at once.
pub(super) trait Narrow: Copy + Ord + Default + Sync + Into<usize> {
    /// One bit of each value.
    fn bits<S: Simd>(simd: S, values: &[Self; 64], bit: usize) -> u64;

    /// A bit for each place at which `up`, and `down` from its end, have the nim-sum `wanted`.
    fn sums<S: Simd>(simd: S, up: &[Self; 64], down: &[Self; 64], wanted: usize) -> u64;
}

impl Narrow for u8 {
    #[inline(always)]
    fn bits<S: Simd>(simd: S, values: &[Self; 64], bit: usize) -> u64 {
        nonzero(load(simd, values) & (1usize << bit) as Self)
    }

    #[inline(always)]
    fn sums<S: Simd>(simd: S, up: &[Self; 64], down: &[Self; 64], wanted: usize) -> u64 {
        (load(simd, up) ^ load(simd, down).reverse()).simd_eq(wanted as Self).to_bitmask()
    }
}

impl Narrow for u16 {
    #[inline(always)]
    fn bits<S: Simd>(simd: S, values: &[Self; 64], bit: usize) -> u64 {
        let bit = (1usize << bit) as Self;
        let low = (u16x32::from_slice(simd, &values[..32]) & bit).simd_eq(0);
        let high = (u16x32::from_slice(simd, &values[32..]) & bit).simd_eq(0);
        !(low.to_bitmask() | high.to_bitmask() << 32)
    }

    #[inline(always)]
    fn sums<S: Simd>(simd: S, up: &[Self; 64], down: &[Self; 64], wanted: usize) -> u64 {
        let low =
            u16x32::from_slice(simd, &up[..32]) ^ u16x32::from_slice(simd, &down[32..]).reverse();
        let high =
            u16x32::from_slice(simd, &up[32..]) ^ u16x32::from_slice(simd, &down[..32]).reverse();
        let (low, high) = (low.simd_eq(wanted as Self), high.simd_eq(wanted as Self));
        if (low | high).any_true() { low.to_bitmask() | high.to_bitmask() << 32 } else { 0 }
    }
}
