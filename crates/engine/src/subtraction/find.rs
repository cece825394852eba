//! Finds a window of cells in a run of cells.
//!
//! Sequences are nearly periodic, so no fixed choice of bytes filters well. The search compares a
//! few *probes* at a vector of places at once, and whenever a place passes them but differs from the
//! window, the byte at which it differs becomes a probe. If even so the comparisons add up, a rolling
//! hash takes over, which keeps the time linear.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Bytes that must be readable past the end of the cells and of the window.
pub const SLACK: usize = 128;

const PROBES: usize = 4;
/// Bytes compared in vain, for each byte of the window and the run, before the hash takes over.
const PATIENCE: usize = 64;

/// The first multiple of `width`, up to `last`, at which `cells` holds the `length` bytes of `window`.
pub fn first(
    level: Level,
    cells: &[u8],
    last: usize,
    window: &[u8],
    length: usize,
    width: usize,
) -> Option<usize> {
    dispatch!(level, simd => probing(simd, cells, last, window, length, width))
}

/// The length of the longest ending that `a` and `b`, of one length, share.
pub fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let ((_, a_blocks), (_, b_blocks)) = (a.as_rchunks::<32>(), b.as_rchunks::<32>());
    let whole =
        32 * a_blocks.iter().rev().zip(b_blocks.iter().rev()).take_while(|(a, b)| a == b).count();
    let rest = a.len() - whole;
    whole + a[..rest].iter().rev().zip(b[..rest].iter().rev()).take_while(|(a, b)| a == b).count()
}

#[inline(always)]
fn probing<S: Simd>(
    simd: S,
    cells: &[u8],
    last: usize,
    window: &[u8],
    length: usize,
    width: usize,
) -> Option<usize> {
    let lanes = S::u8s::LEN;
    let aligned = u64::MAX / ((1 << width) - 1);
    let mut probes = [(0, S::u8s::splat(simd, 0)); PROBES];
    for (i, probe) in probes.iter_mut().enumerate() {
        let offset = i * (length / width - 1) / (PROBES - 1) * width;
        *probe = (offset, S::u8s::splat(simd, window[offset]));
    }
    let mut wasted = 0;
    for at in (0..=last).step_by(lanes) {
        let mut passed = S::mask8s::splat(simd, true);
        for &(offset, byte) in &probes {
            passed &= load(simd, cells, at + offset).simd_eq(byte);
        }
        let mut places = passed.to_bitmask() & aligned;
        while places != 0 {
            let place = at + places.trailing_zeros() as usize;
            if place > last {
                return None;
            }
            let mut offset = 0;
            while offset < length {
                let differs = load(simd, cells, place + offset).simd_ne(load(simd, window, offset));
                if differs.any_true() {
                    offset += differs.to_bitmask().trailing_zeros() as usize;
                    break;
                }
                offset += lanes;
            }
            if offset >= length {
                return Some(place);
            }
            wasted += offset;
            if wasted > PATIENCE * (place + length) {
                let rest = hashing(&cells[place..last + length], &window[..length], width);
                return rest.map(|found| place + found);
            }
            let byte = S::u8s::splat(simd, window[offset]);
            places &= load(simd, cells, at + offset).simd_eq(byte).to_bitmask();
            probes = [(offset, byte), probes[0], probes[1], probes[2]];
        }
    }
    None
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[at..at + S::u8s::LEN])
}

/// Karp and Rabin's search. Every hit is compared in full, so a collision costs only time.
fn hashing(cells: &[u8], window: &[u8], width: usize) -> Option<usize> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let push = |hash: u64, &byte: &u8| hash.wrapping_mul(BASE).wrapping_add(byte.into());
    let wanted = window.iter().fold(0, push);
    let leaving = window.iter().fold(1u64, |power, _| power.wrapping_mul(BASE));
    let mut hash = cells[..window.len()].iter().fold(0, push);
    for place in 0.. {
        if hash == wanted && place % width == 0 && cells[place..].starts_with(window) {
            return Some(place);
        }
        hash = push(hash, cells.get(place + window.len())?);
        hash = hash.wrapping_sub(leaving.wrapping_mul(cells[place].into()));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_equal_the_plain_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let width = 1 << rng.usize(0..4);
            let (size, noise) = (width * rng.usize(1..120), rng.u32(2..200));
            let mut cells: Vec<u8> = (0..size).map(|_| (rng.u32(0..noise) == 0).into()).collect();
            let length = width * rng.usize(1..=size / width);
            let mut window = cells[rng.usize(0..=size - length)..][..length].to_vec();
            window[rng.usize(0..length)] ^= u8::from(rng.bool());
            let last = size - length;
            let plain = (0..=last).step_by(width).find(|&at| cells[at..].starts_with(&window));
            assert_eq!(hashing(&cells, &window, width), plain);
            cells.resize(size + SLACK, 0);
            window.resize(length + SLACK, 0);
            for (_, level) in grundy_core::simd::available() {
                assert_eq!(first(level, &cells, last, &window, length, width), plain);
            }
        }
    }
}
