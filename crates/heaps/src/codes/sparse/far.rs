//! The common options that come from rare heaps of some size, for many totals at once. The words
//! are those of [`super::guess`].
//!
//! A rare heap pairs with a run of consecutive heaps, one for each total. Those heaps' ranks are
//! kept in planes of 16 ranks: a byte holds a rank's low four bits, or 128 if the rank lies in
//! another plane. One byte shuffle then XORs a register of ranks with the rare heap's and turns each
//! into a bit of a set of eight. So with AVX2 a pair costs a sixteenth of a shuffle for each plane.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use crate::bits::{load, lookup};

/// Heaps in a vector, and in a block: as many as the registers have room for.
pub(super) const VECTOR: usize = 32;
pub(super) const BLOCK: usize = 128;
/// The stretch of a plane that stays in the first cache while rare heaps take turns on it,
const TILE_HEAPS: usize = 16384;
/// unless they are too few for that to matter.
const TILE_RARE: usize = 256;

/// A byte that selects nothing.
const BLANK: u8 = 128;
/// Stands for the rank of a heap that is rare, or not there.
pub(super) const NO_RANK: u16 = u16::MAX;

/// Table g turns the index i into the bit i ⊕ g of a 16-bit set: first its low byte, then its high.
/// A table's place is a byte that counts words, and none needs a check.
static ONE_HOT: Aligned = {
    let mut tables = [0; _];
    let mut at = 0;
    while at < 16 * 16 {
        let (rank, lane) = (at / 16, at % 16);
        let bit = lane ^ rank;
        tables[(2 * rank + bit / 8) * 16 + lane] = 1 << (bit % 8);
        at += 1;
    }
    Aligned(tables)
};

#[repr(align(64))]
struct Aligned([u8; 256 * 8 + 32]);

/// For one plane and each total of a block, the ranks found: the low eight, then the high eight.
pub(super) type BlockOptions = [[u8; BLOCK]; 2];

/// The ranks of the latest heaps, plane after plane.
#[derive(Default)]
pub(super) struct RankPlanes {
    bytes: Vec<u8>,
    /// The number of planes, and the length of each.
    pub count: usize,
    stride: usize,
    /// How many heaps before the next one they always hold.
    pub window: usize,
    /// Where in a plane the next heap goes.
    pub position: usize,
}

impl RankPlanes {
    pub fn new(count: usize, window: usize, spare: usize) -> Self {
        // An odd number of cache lines keeps the planes from evicting one another.
        let stride = (window + spare).next_multiple_of(128) + 64;
        Self { bytes: vec![BLANK; count * stride], count, stride, window, position: 0 }
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, ranks: &[u16; N]) {
        let (mut lows, mut highs) = ([0; N], [0; N]);
        for lane in 0..N {
            (lows[lane], highs[lane]) = (ranks[lane] as u8 & 15, (ranks[lane] >> 4) as u8);
        }
        let (mut at, mut plane) = (self.position, 0u8);
        while at < self.bytes.len() {
            let bytes = &mut self.bytes[at..at + N];
            for lane in 0..N {
                bytes[lane] = if highs[lane] == plane { lows[lane] } else { BLANK };
            }
            (at, plane) = (at + self.stride, plane + 1);
        }
        self.position += N;
    }

    /// Appends the last `heaps` heaps of `other`.
    pub fn push_latest(&mut self, other: &Self, heaps: usize) {
        let sources = other.bytes.chunks_exact(other.stride);
        for (plane, source) in self.bytes.chunks_exact_mut(self.stride).zip(sources) {
            let latest = &source[other.position - heaps..other.position];
            plane[self.position..][..heaps].copy_from_slice(latest);
        }
        self.position += heaps;
    }

    /// Holds just the latest window of `other`.
    pub fn follow(&mut self, other: &Self) {
        self.position = 0;
        self.push_latest(other, self.window);
    }

    /// Makes room for `more` heaps.
    pub fn make_room(&mut self, more: usize) {
        if self.position + more > self.stride {
            for plane in self.bytes.chunks_exact_mut(self.stride) {
                plane.copy_within(self.position - self.window..self.position, 0);
            }
            self.position = self.window;
        }
    }
}

/// Rare heaps whose partners are all known the same number of heaps ahead.
#[derive(Default)]
pub(super) struct Tier {
    passes: Vec<Pass>,
    last_tile: RareTile,
    pub rare_heaps: usize,
}

/// Rare heaps whose partners lie close together, and so share their passes.
#[derive(Clone, Copy, Default)]
struct RareTile {
    first_pass: usize,
    least_distance: usize,
    rare_heaps: usize,
}

/// Reads of the planes that all give ranks of one plane.
struct Pass {
    target: usize,
    reads: Vec<Read>,
}

#[derive(Clone, Copy)]
struct Read {
    /// From the start of the heap's window in the first plane to its partner in the source plane.
    offset: u32,
    /// The place of the rare heap's table in [`ONE_HOT`].
    table: u8,
}

impl Tier {
    /// Adds a rare heap of this rank, whose partners lie `distance` below the heaps being split.
    pub fn add(&mut self, distance: usize, rank: usize, planes: &RankPlanes) {
        let count = planes.count;
        // Reads that stay within a short stretch of every plane need no pass for each source.
        let sources = if distance * count > TILE_HEAPS { count } else { 1 };
        let tile = self.last_tile;
        let full = distance - tile.least_distance > TILE_HEAPS && tile.rare_heaps >= TILE_RARE;
        if full || self.passes.len() - tile.first_pass != sources * count {
            self.last_tile =
                RareTile { first_pass: self.passes.len(), least_distance: distance, rare_heaps: 0 };
            let pass = |at: usize| Pass { target: at % count, reads: Vec::new() };
            self.passes.extend((0..sources * count).map(pass));
        }
        for source in (0..count).filter(|source| source ^ (rank / 16) < count) {
            let offset = (source * planes.stride + planes.window - distance) as u32;
            let pass =
                self.last_tile.first_pass + source % sources * count + (source ^ (rank / 16));
            self.passes[pass].reads.push(Read { offset, table: (rank % 16 * 32 / 8) as u8 });
        }
        self.last_tile.rare_heaps += 1;
        self.rare_heaps += 1;
    }

    /// Adds options to each block of `options`, for `HEAPS` heaps from the one at `lane`. The first
    /// of these heaps lies `ahead` past the next one of the planes.
    #[inline(always)]
    pub fn add_options<S: Simd, const HEAPS: usize>(
        &self,
        simd: S,
        planes: &RankPlanes,
        ahead: usize,
        options: &mut [BlockOptions],
        lane: usize,
    ) {
        // The blocks take turns on a pass, while what it reads is in the cache.
        for pass in self.passes.iter().filter(|pass| !pass.reads.is_empty()) {
            let (mut start, mut target) = (planes.position + ahead - planes.window, pass.target);
            while let Some(options) = options.get_mut(target) {
                let sets = pass.sets(simd, &planes.bytes[start..]);
                for (sets, options) in sets.into_iter().zip(options) {
                    let ((a, b), (c, d)) = (sets[0].split(), sets[1].split());
                    let options = options[lane..][..HEAPS].chunks_exact_mut(VECTOR);
                    for (set, options) in [a, b, c, d].into_iter().zip(options) {
                        (set | u8x32::from_slice(simd, options)).store_slice(options);
                    }
                }
                (start, target) = (start + BLOCK, target + planes.count);
            }
        }
    }
}

/// [`BlockOptions`] in registers.
type Sets<S> = [[u8x64<S>; 2]; 2];

impl Pass {
    /// The ranks that it gives to a block, the first of whose windows starts `bytes`. The compiler
    /// drops the work on vectors that the caller does not use.
    #[inline(always)]
    fn sets<S: Simd>(&self, simd: S, bytes: &[u8]) -> Sets<S> {
        let last = bytes.len().checked_sub(BLOCK).expect("the planes have room for a block");
        let mut sets = [[u8x64::splat(simd, 0); 2]; 2];
        // Two reads at a time, since AVX-512 ORs three vectors in one step.
        let (pairs, rest) = self.reads.as_chunks();
        for &[first, second] in pairs {
            assert!(first.offset as usize <= last && second.offset as usize <= last);
            first.add(simd, bytes, &mut sets);
            second.add(simd, bytes, &mut sets);
        }
        if let [read] = rest {
            read.add(simd, bytes, &mut sets);
        }
        sets
    }
}

impl Read {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, bytes: &[u8], sets: &mut Sets<S>) {
        let partners = &bytes[self.offset as usize..][..BLOCK];
        let ranks = [load(simd, partners), load(simd, &partners[BLOCK / 2..])];
        for (half, sets) in sets.iter_mut().enumerate() {
            let table = &ONE_HOT.0[8 * usize::from(self.table) + 16 * half..][..16];
            let table = u8x64::block_splat(u8x16::from_slice(simd, table));
            sets[0] |= lookup(simd, table, ranks[0]);
            sets[1] |= lookup(simd, table, ranks[1]);
        }
    }
}
