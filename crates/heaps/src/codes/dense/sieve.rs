//! The sifting of splits for the few values that are still missing.
//!
//! A few hundred splits of a total show its frequent values. After that a split that brings a new
//! one is rare, so it pays to test 64 splits at once against the set of missing values, with byte
//! shuffles as table look-ups. The set covers a *window* of 256 values.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u64x4, u64x8};

use super::mirror::Mirrored;
use crate::bits::{load, lookup, nonzero, ones};

/// Values must be below this to be sifted: the planes have five bits for the window.
pub(super) const SIFTED: usize = 8192;
/// The longest run of splits that is sifted against one state of the missing values.
pub(super) const SEGMENT: usize = 4096;
/// Splits that are sifted at once.
pub(super) const GROUP: usize = 64;
pub(super) const WINDOW: usize = 256;
pub(super) const WORDS: usize = WINDOW / 64;
pub(super) type Window = [u64; WORDS];

/// Two bytes for each value; see [`bytes_of`].
#[derive(Default)]
pub(super) struct BytePlanes([Mirrored<u8>; 2]);

impl BytePlanes {
    pub fn push(&mut self, value: u16) {
        self.0.iter_mut().zip(bytes_of(value)).for_each(|(plane, byte)| plane.push(byte));
    }
}

/// A value as two bytes, which add by XOR as values do. A window's set is two tables of 16 bytes:
/// the first byte gives the index in its low bits and the table in its top bit, and the second gives
/// the bit there, below the window. Look-ups ignore the rest of the first, so it holds the bit too.
const fn bytes_of(value: u16) -> [u8; 2] {
    let (bit, index, window) = (value & 7, value >> 3 & 15, value >> 8);
    [(value & 128 | bit << 4 | index) as u8, ((window & 15) << 4 | (window >> 4) << 3 | bit) as u8]
}

/// Room to sift a segment in.
#[repr(C, align(64))]
pub(super) struct SieveRoom {
    /// The first byte of each split's value.
    sums: [u8; SEGMENT],
    /// For each group, the splits that bring news. They are 0 between uses.
    news: [u64; SEGMENT / GROUP],
}

impl SieveRoom {
    pub fn new() -> Self {
        Self { sums: [0; SEGMENT], news: [0; SEGMENT / GROUP] }
    }

    /// Adds to `set` the values in one window of the splits of `total` with these smaller heaps,
    /// which are whole groups and at most a segment.
    #[inline(always)]
    pub fn sift<S: Simd>(
        &mut self,
        simd: S,
        planes: &BytePlanes,
        total: usize,
        heaps: Range<usize>,
        window: usize,
        set: &mut Window,
    ) {
        let missing = set.map(|word| (!word).to_le_bytes());
        let (low, high) = missing.as_flattened().split_at(16);
        let low = u8x64::block_splat(u8x16::from_slice(simd, low));
        let high = u8x64::block_splat(u8x16::from_slice(simd, high));
        let bit = u8x64::from_fn(simd, |lane| if lane % 16 < 8 { 1 << (lane % 8) } else { 0 });
        let elsewhere = u8x64::splat(simd, bytes_of((WINDOW * window) as u16)[1]);

        // First note which splits bring news, with no branch and no store whose place is in doubt.
        let ((a, c), (b, d)) =
            (planes.0[0].splits(total, heaps.clone()), planes.0[1].splits(total, heaps));
        let groups = a.chunks_exact(64).zip(b.chunks_exact(64));
        let groups = groups.zip(c.chunks_exact(64).zip(d.chunks_exact(64)));
        let count = groups.len();
        let notes = self.sums.chunks_exact_mut(GROUP).zip(&mut self.news);
        for (((a, b), (c, d)), (sums, news)) in groups.zip(notes) {
            let (index, place) = (load(simd, a) ^ load(simd, c), load(simd, b) ^ load(simd, d));
            let byte = lookup(simd, low, index) | lookup(simd, high, index ^ 128);
            // Values of other windows saturate to 128 or more, or reach the empty half of `bit`.
            let place = (place ^ elsewhere).saturating_add(0x70);
            *news = nonzero(byte & lookup(simd, bit, place));
            index.store_slice(sums);
        }
        let mut busy = 0;
        for (at, news) in self.news.chunks_exact(8).take(count.div_ceil(8)).enumerate() {
            busy |= (u64x8::from_slice(simd, news).simd_eq(0).to_bitmask() ^ 0xff) << (8 * at);
        }
        // Then take two splits, or one twice, from each group that has any left, round after round.
        let mut found = u64x4::from_slice(simd, set);
        while busy != 0 {
            for group in ones(std::mem::take(&mut busy)) {
                let lanes = &mut self.news[group % (SEGMENT / GROUP)];
                let (first, last) = (lanes.trailing_zeros() % 64, 63 - lanes.leading_zeros() % 64);
                for lane in [first, last] {
                    let sum = self.sums[(GROUP * group + lane as usize) % SEGMENT];
                    found |= u64x4::from_slice(simd, &SINGLETONS[usize::from(sum)]);
                }
                *lanes &= lanes.wrapping_sub(1) & !(1 << last);
                busy |= u64::from(*lanes != 0) << group;
            }
        }
        found.store_slice(set);
    }
}

/// The set that holds one value of a window, by that value's first byte.
static SINGLETONS: [[u64; WORDS]; WINDOW] = {
    let mut sets = [[0; WORDS]; WINDOW];
    let mut value = 0;
    while value < WINDOW {
        sets[bytes_of(value as u16)[0] as usize][value / 64] = 1 << (value % 64);
        value += 1;
    }
    sets
};
