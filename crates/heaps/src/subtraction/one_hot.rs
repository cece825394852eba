//! One game, a vector of heaps at a time.
//!
//! A heap's cell has the one bit of its value, so the options' values are an OR of cells and their
//! mex is `!seen & (seen + 1)`. For a row of heaps, the options under one move are one unaligned
//! load. That fails only for a move so small that it lands inside the vector being computed; such
//! moves are applied by shuffling that vector onto itself until every cell has settled, which is
//! several times faster than a trip through memory for each heap.

use fearless_simd::prelude::*;
use fearless_simd::{
    Level, dispatch, u8x16, u8x32, u8x64, u16x8, u16x16, u32x4, u32x8, u64x2, u64x4,
};

/// Cells are computed in blocks of this many bytes.
pub const BLOCK_BYTES: usize = 128;
/// The kernels may read this many heaps back, even if no move is that large.
pub const LOOK_BACK: u32 = 32;
/// Templates mostly have this many moves or fewer, so those get a loop of their own.
const FEW: usize = 4;

/// A game's moves, and the form of its cells.
#[derive(Clone, Copy, Debug)]
pub struct OneHot<'a> {
    pub moves: &'a [u32],
    /// The bytes of a cell: 1, 2, 4 or 8.
    pub width: usize,
    /// Whether only the bit of the value 0 is kept.
    pub outcomes: bool,
}

impl OneHot<'_> {
    /// Fills `cells[start..]`, a whole number of blocks, and returns the OR of the new cells.
    /// Before `start` lie the earlier cells, as far back as the largest move and [`LOOK_BACK`].
    /// A value that does not fit leaves an empty cell.
    pub fn fill(&self, level: Level, cells: &mut [u8], start: usize) -> u64 {
        match self.width {
            1 if matches!(self.moves, [_, 16..=u32::MAX, ..]) && self.moves.len() <= FEW => {
                dispatch!(level, simd => self.few(simd, cells, start))
            }
            1 => dispatch!(level, simd => self.blocks::<_, 1>(simd, cells, start)),
            2 => dispatch!(level, simd => self.blocks::<_, 2>(simd, cells, start)),
            4 => dispatch!(level, simd => self.blocks::<_, 4>(simd, cells, start)),
            _ => dispatch!(level, simd => self.blocks::<_, 8>(simd, cells, start)),
        }
    }

    #[inline(always)]
    fn blocks<S: Simd, const W: usize>(&self, simd: S, cells: &mut [u8], start: usize) -> u64 {
        // Moves land in the vector in hand (near), in the block (middle) or before it (far).
        let within =
            |bytes: usize| self.moves.iter().take_while(|&&take| take as usize * W < bytes).count();
        let (inside, far) = self.moves.split_at(within(BLOCK_BYTES));
        let (near, middle) = inside.split_at(within(16));
        let least = self.moves[0] as usize * W;
        let rounds = 15 / least.min(16) as u8;

        let keep = u8x16::splat(simd, if self.outcomes { 1 } else { 0xff });
        let places = u8x16::from_fn(simd, |i| i as u8);
        let back = |take: u32| places - (take as usize * W) as u8;
        let first = back(self.moves[0]);
        let mut all = u8x16::splat(simd, 0);
        let mut last = u8x16::from_slice(simd, &cells[start - 16..start]);
        for block in (start..cells.len()).step_by(BLOCK_BYTES) {
            let mut halves = [u8x64::splat(simd, 0); 2];
            for &take in far {
                let options = &cells[block - take as usize * W..][..BLOCK_BYTES];
                halves[0] |= u8x64::from_slice(simd, &options[..64]);
                halves[1] |= u8x64::from_slice(simd, &options[64..]);
            }
            let mut from_far = [0; BLOCK_BYTES];
            halves[0].store_slice(&mut from_far[..64]);
            halves[1].store_slice(&mut from_far[64..]);

            if least >= 32 {
                for at in (0..BLOCK_BYTES).step_by(32) {
                    let mut seen = u8x32::from_slice(simd, &from_far[at..at + 32]);
                    for &take in middle {
                        seen |=
                            u8x32::from_slice(simd, &cells[block + at - take as usize * W..][..32]);
                    }
                    let new = (!seen & next::<S, W>(seen)) & keep.combine(keep);
                    new.store_slice(&mut cells[block + at..][..32]);
                    all |= new.split().0 | new.split().1;
                }
                continue;
            }
            for at in (0..BLOCK_BYTES).step_by(16) {
                let mut known = u8x16::from_slice(simd, &from_far[at..at + 16]);
                for &take in middle {
                    known |=
                        u8x16::from_slice(simd, &cells[block + at - take as usize * W..][..16]);
                }
                for &take in near {
                    known |= last.swizzle_dyn_precise(back(take) + 16);
                }
                last = mex::<S, W>(known) & keep;
                // Each round settles the next `least` bytes.
                for _ in 0..rounds {
                    let mut seen = known;
                    for &take in &near[1..] {
                        seen |= last.swizzle_dyn_precise(back(take));
                    }
                    last = mex::<S, W>(seen | last.swizzle_dyn_precise(first)) & keep;
                }
                last.store_slice(&mut cells[block + at..][..16]);
                all |= last;
            }
        }
        fold::<S, W>(all)
    }

    /// [`OneHot::blocks`] for at most [`FEW`] moves, of which only the least may be near.
    #[inline(always)]
    fn few<S: Simd>(&self, simd: S, cells: &mut [u8], start: usize) -> u64 {
        // A move taken twice does no harm.
        let moves: [usize; FEW] =
            std::array::from_fn(|i| self.moves[i.min(self.moves.len() - 1)] as usize);
        let keep = u8x16::splat(simd, if self.outcomes { 1 } else { 0xff });
        let mut all = u8x16::splat(simd, 0);
        // Each step works within a slice of one length, which spares it most checks of bounds.
        let reach = moves[FEW - 1];
        if moves[0] >= 32 {
            let mut wide = u8x32::splat(simd, 0);
            for at in (start..cells.len()).step_by(32) {
                let cells = &mut cells[at - reach..][..reach + 32];
                let mut seen = u8x32::splat(simd, 0);
                for take in moves.into_iter().rev() {
                    seen |= u8x32::from_slice(simd, &cells[reach - take..][..32]);
                }
                let new = !seen & (seen + 1) & keep.combine(keep);
                new.store_slice(&mut cells[reach..]);
                wide |= new;
            }
            return fold::<S, 1>(wide.split().0 | wide.split().1);
        }
        // The least move reads the last two vectors from their registers.
        let from_here = u8x16::from_fn(simd, |i| i as u8) - moves[0] as u8;
        let mut before = u8x16::from_slice(simd, &cells[start - 32..][..16]);
        let mut last = u8x16::from_slice(simd, &cells[start - 16..][..16]);
        let rounds = 15 / moves[0] as u8;
        for at in (start..cells.len()).step_by(16) {
            let cells = &mut cells[at - reach..][..reach + 16];
            let mut known = before.swizzle_dyn_precise(from_here + 32);
            for take in &moves[1..] {
                known |= u8x16::from_slice(simd, &cells[reach - take..][..16]);
            }
            known |= last.swizzle_dyn_precise(from_here + 16);
            (before, last) = (last, mex::<S, 1>(known) & keep);
            for _ in 0..rounds {
                last = mex::<S, 1>(known | last.swizzle_dyn_precise(from_here)) & keep;
            }
            last.store_slice(&mut cells[reach..]);
            all |= last;
        }
        fold::<S, 1>(all)
    }
}

/// The OR of a vector's cells of `W` bytes.
#[inline(always)]
fn fold<S: Simd, const W: usize>(cells: u8x16<S>) -> u64 {
    let [low, high] = u64x2::from_bytes(cells).to_array();
    let cells = (0..8).step_by(W).map(|byte| (low | high) >> (8 * byte));
    cells.fold(0, |bits, cell| bits | cell) & (u64::MAX >> (64 - 8 * W))
}

/// Each cell of `W` bytes plus one.
#[inline(always)]
fn next<S: Simd, const W: usize>(cells: u8x32<S>) -> u8x32<S> {
    match W {
        1 => cells + 1,
        2 => (u16x16::from_bytes(cells) + 1).to_bytes(),
        4 => (u32x8::from_bytes(cells) + 1).to_bytes(),
        _ => (u64x4::from_bytes(cells) + 1).to_bytes(),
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
