//! Finds a window of cells in a run of cells.
//!
//! Sequences are nearly periodic, so no fixed choice of bytes filters well. The search compares a
//! few *probes* at a vector of places at once, and whenever a place passes them but differs from the
//! window, the byte at which it differs becomes a probe. If even so the comparisons add up, a rolling
//! hash takes over, which keeps the time linear.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64};

/// The search is fastest if this many bytes follow the cells and the window.
pub const SLACK: usize = 128;

/// Places tried at once.
const STEP: usize = 64;
/// Bytes compared in vain, for each byte of the window and the run, before the hash takes over.
const PATIENCE: usize = 64;

/// Which way a search runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toward {
    /// It finds the last place.
    Start,
    /// It finds the first.
    End,
}

/// Cells to look for.
#[derive(Clone, Copy)]
pub struct Needle<'a> {
    /// `length` bytes, and any after them.
    pub bytes: &'a [u8],
    pub length: usize,
    /// The bytes of a cell.
    pub width: usize,
}

/// The length of the longest ending that `a` and `b`, of one length, share in the bits of `mask`,
/// which is laid over each 16 bytes from the end.
pub fn common_suffix(a: &[u8], b: &[u8], mask: u128) -> usize {
    let ((a_rest, a_words), (b_rest, b_words)) = (a.as_rchunks::<16>(), b.as_rchunks::<16>());
    for (whole, (a, b)) in a_words.iter().rev().zip(b_words.iter().rev()).enumerate() {
        let difference = (u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b)) & mask;
        if difference != 0 {
            return 16 * whole + difference.leading_zeros() as usize / 8;
        }
    }
    let rest = a_rest.iter().rev().zip(b_rest.iter().rev()).zip(mask.to_be_bytes());
    16 * a_words.len() + rest.take_while(|((a, b), mask)| (*a ^ *b) & mask == 0).count()
}

impl Needle<'_> {
    /// The first or last cell's place below `end` at which `cells` holds the window.
    pub fn find(self, level: Level, cells: &[u8], end: usize, toward: Toward) -> Option<usize> {
        assert!(end + self.length <= cells.len() + self.width);
        match toward {
            Toward::Start => dispatch!(level, simd => self.probing::<_, true>(simd, cells, end)),
            Toward::End => dispatch!(level, simd => self.probing::<_, false>(simd, cells, end)),
        }
    }

    #[inline(always)]
    fn probing<S: Simd, const BACK: bool>(
        self,
        simd: S,
        cells: &[u8],
        end: usize,
    ) -> Option<usize> {
        let Self { bytes, length, width } = self;
        let aligned =
            [u64::MAX, 0x5555_5555_5555_5555, 0x1111_1111_1111_1111, 0x0101_0101_0101_0101]
                [width.ilog2() as usize];
        // Long runs of one value are common, so the first probes straddle the window's first and
        // last changes of value.
        let last = length - width;
        let (early, late) = (self.change(simd, 0), self.change(simd, last.saturating_sub(STEP)));
        let probe = |offset: usize| (&cells[offset..], u8x32::splat(simd, bytes[offset]));
        let mut probes = [
            probe(early),
            probe(last.min(early + width)),
            probe(late),
            probe(last.min(late + width)),
        ];

        let (steps, mut wasted) = (end.div_ceil(STEP), 0);
        for step in 0..steps {
            let at = STEP * if BACK { steps - 1 - step } else { step };
            let agree = |(cells, byte): (&[u8], u8x32<S>)| {
                load(simd, cells, at).simd_eq(byte.combine(byte))
            };
            let passed =
                (agree(probes[0]) & agree(probes[1])) & (agree(probes[2]) & agree(probes[3]));
            let mut places =
                passed.to_bitmask() & aligned & (u64::MAX >> (at + STEP).saturating_sub(end));
            while places != 0 {
                let place =
                    at + if BACK { places.ilog2() } else { places.trailing_zeros() } as usize;
                let mut offset = 0;
                while offset < length {
                    let differs =
                        load(simd, cells, place + offset).simd_ne(load(simd, bytes, offset));
                    if differs.any_true() {
                        offset += differs.to_bitmask().trailing_zeros() as usize;
                        break;
                    }
                    offset += STEP;
                }
                if offset >= length {
                    return Some(place);
                }
                wasted += offset;
                if wasted > PATIENCE * (STEP * step + length) {
                    let mut places = self.hashing(&cells[..end - width + length]);
                    return if BACK { places.last() } else { places.next() };
                }
                probes = [probe(offset), probes[0], probes[1], probes[2]];
                places &= agree(probes[0]).to_bitmask();
            }
        }
        None
    }

    /// The place of a byte soon after `from` that differs from the one a cell later, if any does.
    #[inline(always)]
    fn change<S: Simd>(self, simd: S, from: usize) -> usize {
        let last = self.length - self.width;
        let mut at = from;
        while at < last.min(from + 8 * STEP) {
            let next = load(simd, self.bytes, at + self.width);
            let changes = load(simd, self.bytes, at).simd_ne(next).to_bitmask();
            if changes != 0 {
                return (at + changes.trailing_zeros() as usize).min(last - self.width);
            }
            at += STEP;
        }
        from
    }

    /// Every place, by Karp and Rabin's search. Hits are compared in full, so a collision costs
    /// only time.
    fn hashing(self, cells: &[u8]) -> impl Iterator<Item = usize> {
        const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
        let window = &self.bytes[..self.length];
        let push = |hash: u64, &byte: &u8| hash.wrapping_mul(BASE).wrapping_add(byte.into());
        let wanted = window.iter().fold(0, push);
        let leaving = window[1..].iter().fold(1u64, |power, _| power.wrapping_mul(BASE));
        let mut hash = cells[..window.len() - 1].iter().fold(0, push);
        cells.windows(window.len()).enumerate().filter_map(move |(place, here)| {
            hash = push(hash, &here[here.len() - 1]);
            let is_hit = hash == wanted && place % self.width == 0 && here == window;
            hash = hash.wrapping_sub(leaving.wrapping_mul(here[0].into()));
            is_hit.then_some(place)
        })
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x64<S> {
    match bytes.get(at..at + STEP) {
        Some(whole) => u8x64::from_slice(simd, whole),
        None => u8x64::from_slice(simd, &padded(bytes, at)),
    }
}

#[cold]
fn padded(bytes: &[u8], at: usize) -> [u8; STEP] {
    std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(0))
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
            let end = size - length + width;
            let plain = (0..end).step_by(width).filter(|&at| cells[at..].starts_with(&window));
            let plain: Vec<usize> = plain.collect();
            cells.resize(size + rng.usize(..=SLACK), 0);
            window.resize(length + rng.usize(..=SLACK), 0);
            let window = Needle { bytes: &window, length, width };
            assert_eq!(window.hashing(&cells[..size]).collect::<Vec<_>>(), plain);
            for (_, level) in grundy_core::simd::available() {
                assert_eq!(window.find(level, &cells, end, Toward::End), plain.first().copied());
                assert_eq!(window.find(level, &cells, end, Toward::Start), plain.last().copied());
            }
        }
    }
}
