//! Rows: vectors with one bit for each game of a group.

use fearless_simd::prelude::*;

/// Bit b of element e belongs to the lane b × `LEN` + e.
pub type Row<S> = <S as Simd>::u64s;
/// A 64-bit word for each lane, as a row for each of its bits.
pub type Slices<S> = [Row<S>; 64];

/// Runs vector code as a function of its own, which has all the registers to itself.
macro_rules! apart {
    ($simd:expr, $work:expr) => {
        $crate::subtraction::lanes::row::uninlined(
            $simd,
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use apart;

#[inline(never)]
pub fn uninlined<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// The games in a group.
pub const fn lanes<S: Simd>() -> usize {
    64 * Row::<S>::LEN
}

#[inline(always)]
pub fn empty<S: Simd>(simd: S) -> Row<S> {
    Row::<S>::splat(simd, 0)
}

#[inline(always)]
pub fn is_empty<S: Simd>(row: Row<S>) -> bool {
    row.simd_eq(0).all_true()
}

/// The row of the lanes below `count`.
#[inline(always)]
pub fn first<S: Simd>(simd: S, count: usize) -> Row<S> {
    Row::<S>::from_fn(simd, |element| {
        let bits = count.saturating_sub(element).div_ceil(Row::<S>::LEN);
        !u64::MAX.unbounded_shl(bits as u32)
    })
}

#[inline(always)]
pub fn remove<S: Simd>(row: &mut Row<S>, lane: usize) {
    row[lane % Row::<S>::LEN] &= !(1 << (lane / Row::<S>::LEN));
}

/// Makes `lanes` the list of a row's lanes.
#[inline(always)]
pub fn list<S: Simd>(row: Row<S>, lanes: &mut Vec<usize>) {
    lanes.clear();
    for (element, &word) in row.as_slice().iter().enumerate() {
        let mut rest = word;
        lanes.extend((0..word.count_ones()).map(|_| {
            let bit = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            bit * Row::<S>::LEN + element
        }));
    }
}

/// Counts in Gray code, where the step up to n flips one bit. If each step from 1 on is taken with
/// the lanes whose number is at least that step, in any order, `code` holds their numbers.
#[inline(always)]
pub fn count<S: Simd>(code: &mut [Row<S>], step: usize, lanes: Row<S>) {
    code[step.trailing_zeros() as usize] ^= lanes;
}

/// Turns a Gray code into binary.
#[inline(always)]
pub fn decode<S: Simd>(code: &mut [Row<S>]) {
    for bit in (1..code.len()).rev() {
        code[bit - 1] ^= code[bit];
    }
}

/// Slices a word for each lane.
#[inline(always)]
pub fn slice<S: Simd>(simd: S, words: &[u64], slices: &mut Slices<S>) {
    for (row, words) in slices.iter_mut().zip(words.chunks_exact(Row::<S>::LEN)) {
        *row = Row::<S>::from_slice(simd, words);
    }
    transpose(simd, slices);
}

/// The word of `lane`, once its slices are transposed.
#[inline(always)]
pub fn word<S: Simd>(transposed: &Slices<S>, lane: usize) -> u64 {
    transposed[lane / Row::<S>::LEN % 64][lane % Row::<S>::LEN]
}

/// Transposes the 64 × 64 bits of each element, eight rows at a time so that they stay in registers.
pub fn transpose<S: Simd>(simd: S, rows: &mut Slices<S>) {
    apart!(simd, {
        for first in 0..8 {
            exchange::<S, 8>(rows, first);
        }
        for first in 0..8 {
            exchange::<S, 1>(rows, 8 * first);
        }
    });
}

/// Three steps of a transposition, among eight rows that lie `STEP` apart.
#[inline(always)]
fn exchange<S: Simd, const STEP: usize>(rows: &mut Slices<S>, first: usize) {
    let mut held = [rows[first]; 8];
    for i in 0..8 {
        held[i] = rows[first + STEP * i];
    }
    for apart in [4, 2, 1] {
        let shift = (apart * STEP) as u32;
        for pair in 0..4 {
            let low = pair + pair / apart * apart;
            let moved =
                ((held[low] >> shift) ^ held[low + apart]) & (u64::MAX / ((1 << shift) + 1));
            held[low] ^= moved << shift;
            held[low + apart] ^= moved;
        }
    }
    for i in 0..8 {
        rows[first + STEP * i] = held[i];
    }
}
