//! The search of one heap's splits for a given value, 64 at a time.

use std::ops::ControlFlow;

use fearless_simd::{prelude::*, u8x32, u16x32};

use crate::bits::ones;
use crate::codes::moves::CodeMoves;

/// The moves take turns on this many splits, since one of them may never reach the value.
const STRETCH: usize = 512;

/// A game's values, with the first of them reversed so that both heaps of a split run one way.
pub(super) struct Splits<'a, T> {
    pub values: &'a [T],
    mirrors: Vec<[T; STRETCH]>,
}

impl<'a, T: Narrow> Splits<'a, T> {
    /// Searches are fastest among the splits whose smaller heap is at most `near`.
    #[inline(always)]
    pub fn new(values: &'a [T], near: usize) -> Self {
        let mut mirrors = Vec::with_capacity(near / STRETCH);
        for stretch in values[1..].as_chunks().0.iter().take(near / STRETCH) {
            mirrors.push(mirror(stretch));
        }
        Self { values, mirrors }
    }

    /// Visits each move from `heap` to `value`, roughly from the least, as the distance down to the
    /// larger heap that it leaves. Returns how many splits it has looked at.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        moves: &CodeMoves,
        heap: usize,
        value: usize,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> usize {
        let values = self.values;
        for &take in &moves.singles {
            if values[heap - take].into() == value && visit(take).is_break() {
                return 0;
            }
        }
        let (mut looked, mut far) = (0, None);
        for stretch in 0..moves.half(heap - moves.splits[0]).div_ceil(STRETCH) {
            let before = stretch * STRETCH;
            let smalls = match (self.mirrors.get(stretch), values[before + 1..].first_chunk()) {
                (Some(smalls), _) => Some(smalls),
                (None, Some(smalls)) => Some(&*far.insert(mirror(smalls))),
                (None, None) => None,
            };
            for &take in &moves.splits {
                let (total, half) = (heap - take, moves.half(heap - take));
                let Some(smalls) = smalls.filter(|_| before + STRETCH <= half) else {
                    for small in before + 1..=half.min(before + STRETCH) {
                        looked += 1;
                        let sum = values[small].into() ^ values[total - small].into();
                        if sum == value && visit(take + small).is_break() {
                            return looked;
                        }
                    }
                    continue;
                };
                let larges = &values[total - before - STRETCH..][..STRETCH];
                for at in (0..STRETCH).step_by(64).rev() {
                    looked += 64;
                    for lane in ones(T::sums(simd, &smalls[at..], &larges[at..], value)) {
                        if visit(take + before + STRETCH - at - lane).is_break() {
                            return looked;
                        }
                    }
                }
            }
        }
        looked
    }
}

#[inline(always)]
fn mirror<T: Narrow>(stretch: &[T; STRETCH]) -> [T; STRETCH] {
    let mut mirror = [T::default(); STRETCH];
    for at in 0..STRETCH {
        mirror[at] = stretch[STRETCH - 1 - at];
    }
    mirror
}

/// A stored value of one or two bytes, with comparisons of many at once.
pub(super) trait Narrow: Copy + Ord + Default + Sync + Into<usize> {
    /// A bit for each of the first 32 values that is `wanted`.
    fn equal<S: Simd>(simd: S, values: &[Self], wanted: usize) -> u64;

    /// A bit for each of the first 64 pairs whose nim-sum is `wanted`.
    fn sums<S: Simd>(simd: S, left: &[Self], right: &[Self], wanted: usize) -> u64;
}

macro_rules! narrow {
    ($($width:ty: $vector:ident),*) => {$(
        impl Narrow for $width {
            #[inline(always)]
            fn equal<S: Simd>(simd: S, values: &[Self], wanted: usize) -> u64 {
                $vector::from_slice(simd, &values[..32]).simd_eq(wanted as Self).to_bitmask()
            }

            #[inline(always)]
            fn sums<S: Simd>(simd: S, left: &[Self], right: &[Self], wanted: usize) -> u64 {
                let low = $vector::from_slice(simd, &left[..32])
                    ^ $vector::from_slice(simd, &right[..32]);
                let high = $vector::from_slice(simd, &left[32..64])
                    ^ $vector::from_slice(simd, &right[32..64]);
                let (low, high) = (low.simd_eq(wanted as Self), high.simd_eq(wanted as Self));
                if (low | high).any_true() { low.to_bitmask() | high.to_bitmask() << 32 } else { 0 }
            }
        }
    )*};
}
narrow!(u8: u8x32, u16: u16x32);
