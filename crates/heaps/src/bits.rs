//! Sets of values as bits, and the vector steps that several kernels share.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64};

pub(crate) use grundy_core::numbers::ones;

/// Adds `value` to a set, which grows as needed.
#[inline]
pub(crate) fn insert(set: &mut Vec<u64>, value: usize) {
    if value / 64 >= set.len() {
        set.resize(value / 64 + 1, 0);
    }
    set[value / 64] |= 1 << (value % 64);
}

/// The values from 64 × `index` on. A set holds nothing past its end.
#[inline]
pub(crate) fn word(set: &[u64], index: usize) -> u64 {
    set.get(index).copied().unwrap_or(0)
}

/// The least value that a set lacks.
#[inline(always)]
pub(crate) fn mex(set: &[u64]) -> usize {
    let open = set.iter().position(|&word| word != u64::MAX);
    open.map_or(64 * set.len(), |index| 64 * index + set[index].trailing_ones() as usize)
}

/// Moves marks into a set: a byte a value is quicker to write, a bit a value quicker to read.
#[inline(always)]
pub(crate) fn fold<S: Simd>(simd: S, marks: &mut [u8], set: &mut [u64]) {
    for (marks, word) in marks.as_chunks_mut::<64>().0.iter_mut().zip(set) {
        *word |= nonzero(load(simd, marks));
        *marks = [0; 64];
    }
}

/// The first 64 bytes, in as many registers as they need.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    u8x64::from_slice(simd, &bytes[..64])
}

/// A bit for each lane that is not 0.
#[inline(always)]
pub(crate) fn nonzero<S: Simd>(lanes: u8x64<S>) -> u64 {
    !lanes.simd_eq(0).to_bitmask()
}

/// Looks up each lane's low four bits in its quarter of `table`; a lane of 128 or more gives 0.
#[inline(always)]
pub(crate) fn lookup<S: Simd>(simd: S, table: u8x64<S>, lanes: u8x64<S>) -> u8x64<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::shuffle_64(avx512, table.into(), lanes.into()).simd_into(simd);
    }
    let (tables, lanes) = (table.split(), lanes.split());
    lookup_half(simd, tables.0, lanes.0).combine(lookup_half(simd, tables.1, lanes.1))
}

#[inline(always)]
fn lookup_half<S: Simd>(simd: S, table: u8x32<S>, lanes: u8x32<S>) -> u8x32<S> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = simd.level().as_avx2() {
        return x86::shuffle_32(avx2, table.into(), lanes.into()).simd_into(simd);
    } else if let Some(sse) = simd.level().as_sse4_2() {
        let (tables, lanes) = (table.split(), lanes.split());
        let low = x86::shuffle_16(sse, tables.0.into(), lanes.0.into()).simd_into(simd);
        let high = x86::shuffle_16(sse, tables.1.into(), lanes.1.into()).simd_into(simd);
        return simd.combine_u8x16(low, high);
    }
    lanes.simd_lt(128).select(table.swizzle_dyn_within_blocks(lanes & 15), u8x32::splat(simd, 0))
}

/// x86's byte shuffle is [`lookup`] exactly. The portable one promises nothing for lanes above 15.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn shuffle_64(_avx512: Avx512, table: __m512i, lanes: __m512i) -> __m512i {
            _mm512_shuffle_epi8(table, lanes)
        }
    );
    fearless_simd::kernel!(
        #[inline(always)]
        pub fn shuffle_32(_avx2: Avx2, table: __m256i, lanes: __m256i) -> __m256i {
            _mm256_shuffle_epi8(table, lanes)
        }
    );
    fearless_simd::kernel!(
        #[inline(always)]
        pub fn shuffle_16(_sse: Sse4_2, table: __m128i, lanes: __m128i) -> __m128i {
            _mm_shuffle_epi8(table, lanes)
        }
    );
}
