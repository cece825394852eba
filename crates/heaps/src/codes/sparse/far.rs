//! The common options that come from rare heaps of some size, for 32 totals at once. The words
//! are those of [`super::guess`].
//!
//! A rare heap pairs with a run of consecutive heaps, one for each total. Those heaps' ranks are
//! kept in planes of 16 ranks: a byte holds a rank's low four bits, or 128 if the rank lies in
//! another plane. One byte shuffle then XORs 32 ranks with the rare heap's and turns each into a
//! bit of a set of eight. So a pair costs a sixteenth of a shuffle for each plane.

use fearless_simd::{prelude::*, u8x32};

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

/// Entry g turns the index i into the bit i ⊕ g of a 16-bit set: first its low byte, then its high.
static ONE_HOT: Aligned = {
    let mut tables = [[0; 2 * VECTOR]; 16];
    let mut at = 0;
    while at < 16 * VECTOR {
        let (rank, lane) = (at / VECTOR, at % VECTOR);
        let bit = (lane % 16) ^ rank;
        tables[rank][bit / 8 * VECTOR + lane] = 1 << (bit % 8);
        at += 1;
    }
    Aligned(tables)
};

#[repr(align(64))]
struct Aligned([[u8; 2 * VECTOR]; 16]);

/// For one plane and each total of a block, the ranks found: the low eight, then the high eight.
pub(super) type BlockOptions = [[u8; BLOCK]; 2];

/// The ranks of the latest heaps, plane after plane.
#[derive(Default)]
pub(super) struct Planes {
    bytes: Vec<u8>,
    /// The length of a plane.
    pub stride: usize,
    /// Where in a plane the next heap goes.
    pub position: usize,
}

impl Planes {
    pub fn new(planes: usize, stride: usize) -> Self {
        Self { bytes: vec![BLANK; planes * stride], stride, position: 0 }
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

    /// Makes room for `more` heaps, keeping the last `kept`.
    pub fn make_room(&mut self, more: usize, kept: usize) {
        if self.position + more > self.stride {
            for plane in self.bytes.chunks_exact_mut(self.stride) {
                plane.copy_within(self.position - kept..self.position, 0);
            }
            self.position = kept;
        }
    }
}

/// Rare heaps whose partners are all known the same number of heaps ahead.
#[derive(Default)]
pub(super) struct Tier {
    passes: Vec<Pass>,
    last_tile: Tile,
    pub rare_heaps: usize,
}

/// Rare heaps whose partners lie close together, and so share their passes.
#[derive(Clone, Copy, Default)]
struct Tile {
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
    /// From the heap's position in the first plane to its partner's in the source plane.
    offset: i32,
    low_bits: u8,
}

impl Tier {
    /// Adds a rare heap of this rank, whose partners lie `distance` below the heaps being split.
    pub fn add(&mut self, distance: usize, rank: usize, planes: &Planes) {
        let count = planes.bytes.len() / planes.stride;
        // Reads that stay within a short stretch of every plane need no pass for each source.
        let sources = if distance * count > TILE_HEAPS { count } else { 1 };
        let tile = self.last_tile;
        let full = distance - tile.least_distance > TILE_HEAPS && tile.rare_heaps >= TILE_RARE;
        if full || self.passes.len() - tile.first_pass != sources * count {
            self.last_tile =
                Tile { first_pass: self.passes.len(), least_distance: distance, rare_heaps: 0 };
            let pass = |at: usize| Pass { target: at % count, reads: Vec::new() };
            self.passes.extend((0..sources * count).map(pass));
        }
        for source in (0..count).filter(|source| source ^ (rank / 16) < count) {
            let offset = (source * planes.stride) as i32 - distance as i32;
            let pass =
                self.last_tile.first_pass + source % sources * count + (source ^ (rank / 16));
            self.passes[pass].reads.push(Read { offset, low_bits: (rank % 16) as u8 });
        }
        self.last_tile.rare_heaps += 1;
        self.rare_heaps += 1;
    }

    /// Adds the options of `N` vectors of heaps, from the one at `position` in the planes and at
    /// `lane` in the block.
    #[inline(always)]
    pub fn add_options<S: Simd, const N: usize>(
        &self,
        simd: S,
        planes: &Planes,
        position: usize,
        options: &mut [BlockOptions],
        lane: usize,
    ) {
        let bytes = &planes.bytes[..];
        let last = bytes.len().checked_sub(N * VECTOR).expect("a plane is longer than a block");
        for pass in self.passes.iter().filter(|pass| !pass.reads.is_empty()) {
            let mut sets = [[u8x32::splat(simd, 0); N]; 2];
            for read in &pass.reads {
                let tables = &ONE_HOT.0[usize::from(read.low_bits % 16)];
                let (low, high) = (load(simd, tables), load(simd, &tables[VECTOR..]));
                let at = position.wrapping_add_signed(read.offset as isize);
                assert!(at <= last);
                let partners = &bytes[at..][..N * VECTOR];
                for vector in 0..N {
                    let ranks = load(simd, &partners[vector * VECTOR..]);
                    sets[0][vector] |= lookup(simd, low, ranks);
                    sets[1][vector] |= lookup(simd, high, ranks);
                }
            }
            for (sets, options) in sets.into_iter().zip(&mut options[pass.target]) {
                for (vector, set) in sets.into_iter().enumerate() {
                    let options = &mut options[lane + vector * VECTOR..][..VECTOR];
                    (set | load(simd, options)).store_slice(options);
                }
            }
        }
    }
}
