//! One game, a vector of heaps at a time.
//!
//! A heap's cell has the one bit of its value, so the options' values are an OR of cells and their
//! mex is `!seen & (seen + 1)`. For a row of heaps, the options under one move are one unaligned
//! load. That fails only for a move so small that it lands inside the vector being computed; such
//! moves are applied by shuffling that vector onto itself until every cell has settled, which is
//! several times faster than a trip through memory for each heap.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64, u16x8, u32x4, u64x2};

/// Cells are computed in blocks of this many bytes.
pub const BLOCK: usize = 128;

/// A game's moves, as distances in bytes.
#[derive(Clone, Debug)]
pub struct OneHot {
    width: usize,
    /// The bits of a cell that count: for outcomes, only that of the value 0.
    keep: u8,
    /// Increasing.
    distances: Vec<u32>,
}

impl OneHot {
    /// For cells of `width` bytes: 1, 2, 4 or 8.
    pub fn new(moves: &[u32], width: usize, outcomes: bool) -> Self {
        let distances = moves.iter().map(|take| take * width as u32).collect();
        Self { width, keep: if outcomes { 1 } else { 0xff }, distances }
    }

    /// Fills `cells[start..]`, a whole number of blocks, and returns the OR of the new cells. Before
    /// `start` lie the earlier cells, as far back as the largest move and at least 16 bytes. A value
    /// that does not fit leaves an empty cell.
    pub fn fill(&self, level: Level, cells: &mut [u8], start: usize) -> u64 {
        let seen = match self.width {
            1 => dispatch!(level, simd => self.blocks::<_, 1>(simd, cells, start)),
            2 => dispatch!(level, simd => self.blocks::<_, 2>(simd, cells, start)),
            4 => dispatch!(level, simd => self.blocks::<_, 4>(simd, cells, start)),
            _ => dispatch!(level, simd => self.blocks::<_, 8>(simd, cells, start)),
        };
        let bytes = seen.iter().enumerate();
        bytes.fold(0, |bits, (i, &byte)| bits | u64::from(byte) << (i % self.width * 8))
    }

    #[inline(always)]
    fn blocks<S: Simd, const W: usize>(&self, simd: S, cells: &mut [u8], start: usize) -> [u8; 16] {
        let (inside, far) = self.distances.split_at(self.distances.partition_point(|&d| d < 128));
        let (near, middle) = inside.split_at(inside.partition_point(|&d| d < 16));
        let least = self.distances[0] as usize;

        // For each near move, the shuffles that bring in its options from this vector and the last.
        let zero = u8x16::splat(simd, 0);
        let mut shuffles = [(zero, zero); 15];
        for (shuffle, &distance) in shuffles.iter_mut().zip(near) {
            let from = u8x16::from_fn(simd, |i| i as u8) - distance as u8;
            *shuffle = (from, from + 16);
        }
        let shuffles = &shuffles[..near.len()];
        let rounds = 16usize.div_ceil(least);

        let keep = u8x16::splat(simd, self.keep);
        let mut all = zero;
        let mut last = u8x16::from_slice(simd, &cells[start - 16..start]);
        for block in (start..cells.len()).step_by(BLOCK) {
            let mut halves = [u8x64::splat(simd, 0); 2];
            for &distance in far {
                let options = &cells[block - distance as usize..][..BLOCK];
                halves[0] |= u8x64::from_slice(simd, &options[..64]);
                halves[1] |= u8x64::from_slice(simd, &options[64..]);
            }
            let mut from_far = [0; BLOCK];
            halves[0].store_slice(&mut from_far[..64]);
            halves[1].store_slice(&mut from_far[64..]);

            if least >= 32 {
                for at in (0..BLOCK).step_by(32) {
                    let mut seen = u8x32::from_slice(simd, &from_far[at..at + 32]);
                    for &distance in middle {
                        seen |=
                            u8x32::from_slice(simd, &cells[block + at - distance as usize..][..32]);
                    }
                    let (low, high) = seen.split();
                    let (low, high) = (mex::<S, W>(low) & keep, mex::<S, W>(high) & keep);
                    low.combine(high).store_slice(&mut cells[block + at..][..32]);
                    all |= low | high;
                }
                continue;
            }
            for at in (0..BLOCK).step_by(16) {
                let mut known = u8x16::from_slice(simd, &from_far[at..at + 16]);
                for &distance in middle {
                    known |=
                        u8x16::from_slice(simd, &cells[block + at - distance as usize..][..16]);
                }
                for &(_, from_last) in shuffles {
                    known |= last.swizzle_dyn_precise(from_last);
                }
                last = mex::<S, W>(known) & keep;
                // Each round settles the next `least` bytes.
                if let [(first, _), others @ ..] = shuffles {
                    for _ in 1..rounds {
                        let mut seen = known | last.swizzle_dyn_precise(*first);
                        for &(from_here, _) in others {
                            seen |= last.swizzle_dyn_precise(from_here);
                        }
                        last = mex::<S, W>(seen) & keep;
                    }
                }
                last.store_slice(&mut cells[block + at..][..16]);
                all |= last;
            }
        }
        all.to_array()
    }
}

/// The lowest clear bit of each cell of `W` bytes.
#[inline(always)]
fn mex<S: Simd, const W: usize>(seen: u8x16<S>) -> u8x16<S> {
    let next = match W {
        1 => seen + 1,
        2 => (u16x8::from_bytes(seen) + 1).to_bytes(),
        4 => (u32x4::from_bytes(seen) + 1).to_bytes(),
        _ => (u64x2::from_bytes(seen) + 1).to_bytes(),
    };
    !seen & next
}
