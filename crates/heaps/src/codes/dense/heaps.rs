//! The heaps so far, and the marking of their splits one by one.

use std::iter::once;
use std::ops::Range;

use fearless_simd::Simd;

use super::mirror::Mirrored;
use super::sieve::{BytePlanes, WINDOW};
use crate::bits::fold;
use crate::codes::mask::Mask;

/// The values in a word. So many totals have their splits with a rare heap marked together, since
/// the partners are neighbours.
pub(super) const LANES: usize = 4;

/// A byte for each value of two bytes, so that no index needs a check. The rest keeps such tables
/// from evicting one another.
pub(super) type Marks = [u8; (1 << 16) + 1088];

pub(super) struct Heaps {
    values: Mirrored<u16>,
    pub planes: BytePlanes,
    /// A power of two above every value.
    pub ceiling: usize,
    mask: Option<Mask>,
    /// The heaps above 0 that are rare under the mask, each with its value in all lanes.
    rare: Vec<(usize, [u16; LANES])>,
}

impl Heaps {
    pub fn new() -> Self {
        let (values, planes, rare) = Default::default();
        Self { values, planes, ceiling: WINDOW, mask: None, rare }
    }

    pub fn values(&self) -> &[u16] {
        self.values.all()
    }

    pub fn len(&self) -> usize {
        self.values().len()
    }

    pub fn has_mask(&self) -> bool {
        self.mask.is_some()
    }

    /// Whether only a split with a rare heap can give `heap` an option of this value.
    #[inline(always)]
    pub fn is_common(&self, heap: usize, value: usize) -> bool {
        self.mask.is_some_and(|mask| !mask.is_rare(heap, value))
    }

    pub fn set_mask(&mut self, mask: Option<Mask>) {
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.rare.clear();
            (0..self.len()).for_each(|heap| self.note_if_rare(heap));
        }
    }

    pub fn push(&mut self, value: u16) {
        self.values.push(value);
        self.planes.push(value);
        self.ceiling = self.ceiling.max((usize::from(value) + 1).next_power_of_two());
        self.note_if_rare(self.len() - 1);
    }

    fn note_if_rare(&mut self, heap: usize) {
        let value = self.values()[heap];
        if heap > 0 && self.mask.is_some_and(|mask| mask.is_rare(heap, value.into())) {
            self.rare.push((heap, [value; LANES]));
        }
    }

    /// Marks the splits of `total` with these smaller heaps, and then moves all marks to `set`.
    #[inline(always)]
    pub fn mark<S: Simd>(
        &self,
        simd: S,
        total: usize,
        smalls: Range<usize>,
        marks: &mut Marks,
        set: &mut [u64],
    ) {
        if !smalls.is_empty() {
            let (small, large) = self.values.splits(total, smalls);
            let ((small, rest), (large, other_rest)) = (small.as_chunks(), large.as_chunks());
            for (&small, &large) in small.iter().zip(large) {
                sums(small, large).into_iter().for_each(|sum| marks[sum] = 1);
            }
            rest.iter().zip(other_rest).for_each(|(a, b)| marks[usize::from(a ^ b)] = 1);
        }
        fold(simd, &mut marks[..self.ceiling], set);
    }

    /// Marks the splits into a rare heap and a known partner, for some of the totals of one word.
    /// Each total has its own table of marks.
    #[inline(never)]
    pub fn mark_rare(&self, totals: Range<usize>, unequal: bool, marks: &mut [Marks; LANES]) {
        let (values, first) = (self.values(), totals.start);
        let from = |heap: usize| self.rare.partition_point(|&(rare, _)| rare < heap);
        let too_small = |total: usize| from((total + 1).saturating_sub(values.len()));
        // Nearly always each total of the word has a partner, and it is not the rare heap itself.
        let (start, middle) = (too_small(first + LANES - 1), from(first / 2));
        let mut plain = [start..middle, start.max(from(first / 2 + LANES))..from(first)];
        if totals.len() < LANES {
            plain = [0..0, 0..0];
        }
        let (mut next, end) = (too_small(first), from(totals.end));
        for plain in plain.into_iter().filter(|plain| !plain.is_empty()).chain(once(end..end)) {
            for &(rare, value) in &self.rare[next..plain.start] {
                for (total, marks) in totals.clone().zip(&mut *marks) {
                    let partner = total.saturating_sub(rare);
                    if (1..values.len()).contains(&partner) && !(unequal && partner == rare) {
                        marks[usize::from(value[0] ^ values[partner])] = 1;
                    }
                }
            }
            next = plain.end;
            for &(rare, value) in &self.rare[plain] {
                let partners = *values[first - rare..].first_chunk().expect("they are known");
                marks.iter_mut().zip(sums(value, partners)).for_each(|(all, sum)| all[sum] = 1);
            }
        }
    }
}

/// The nim-sums, lane by lane. Reading whole words leaves the memory ports to the marks.
#[inline(always)]
fn sums(a: [u16; LANES], b: [u16; LANES]) -> [usize; LANES] {
    let word = bytemuck::cast::<_, u64>(a) ^ bytemuck::cast::<_, u64>(b);
    bytemuck::cast::<_, [u16; LANES]>(word).map(usize::from)
}
