//! The census of values that finds the best mask.

pub(crate) use grundy_core::mask::Mask;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Heaps that one task counts.
pub(crate) const PART: usize = 1 << 18;

/// How many even and odd heaps have each value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    pub counts: Vec<[u64; 2]>,
}

impl Census {
    /// The census of `values`, of which the first belongs to heap `first`.
    pub fn of<T: Copy + Sync + Into<u64>>(values: &[T], first: usize) -> Self {
        Self::sum(&Self::parts(values, first))
    }

    /// The same for each [`PART`] of them.
    pub fn parts<T: Copy + Sync + Into<u64>>(values: &[T], first: usize) -> Vec<Self> {
        let count = |part: &[T]| {
            let mut census = Self::default();
            census.add(part, first);
            census
        };
        values.par_chunks(PART).map(count).collect()
    }

    pub fn sum(parts: &[Self]) -> Self {
        let mut census = Self::default();
        parts.iter().for_each(|part| census.merge(part));
        census
    }

    /// Counts `values`, of which the first belongs to heap `first`.
    pub fn add<T: Copy + Into<u64>>(&mut self, values: &[T], first: usize) {
        let largest = values.iter().fold(0, |most, &value| most.max(value.into() as u32));
        self.counts.resize(self.counts.len().max(largest as usize + 1), [0; 2]);
        let counts = &mut self.counts[..];
        // Reading eight values before counting any keeps the reads from waiting on the writes.
        let (eights, rest) = values.as_chunks::<8>();
        let parities = [first & 1, !first & 1];
        for &eight in eights {
            for (at, value) in eight.map(T::into).into_iter().enumerate() {
                counts[value as usize][parities[at & 1]] += 1;
            }
        }
        for (at, &value) in rest.iter().enumerate() {
            counts[value.into() as usize][parities[at & 1]] += 1;
        }
    }

    /// Counts the heaps of `other` as well.
    pub fn merge(&mut self, other: &Self) {
        self.merge_shifted(other, 0, 1);
    }

    /// Counts `times` copies of the heaps of `other` as well, each `shift` heaps later.
    pub fn merge_shifted(&mut self, other: &Self, shift: u64, times: u64) {
        self.counts.resize(self.counts.len().max(other.counts.len()), [0; 2]);
        for (value, odd, count) in other.classes() {
            self.counts[value][odd ^ (shift & 1) as usize] += times * count;
        }
    }

    /// The census without the heaps of `part`, which it has counted.
    pub fn less(&self, part: &Self) -> Self {
        let mut rest = self.clone();
        part.classes().for_each(|(value, odd, count)| rest.counts[value][odd] -= count);
        rest
    }

    /// Whether any heap has this value.
    pub fn has(&self, value: usize) -> bool {
        self.counts.get(value).is_some_and(|&counts| counts != [0, 0])
    }

    /// The values that occur, each with a parity of the heaps that have it, and their number.
    pub fn classes(&self) -> impl Iterator<Item = (usize, usize, u64)> + '_ {
        let all = self.counts.iter().enumerate();
        all.flat_map(|(value, &[even, odd])| [(value, 0, even), (value, 1, odd)])
            .filter(|&(_, _, count)| count > 0)
    }

    /// The mean value.
    pub fn mean(&self) -> f64 {
        let sum: f64 = self.classes().map(|(value, _, count)| value as f64 * count as f64).sum();
        sum / self.count(|_, _| true).max(1) as f64
    }

    /// How many of the heaps are rare.
    pub fn rare(&self, mask: Mask) -> u64 {
        self.count(|odd, value| mask.is_rare(odd, value))
    }

    /// How many of the heaps have a parity and a value that pass `test`.
    pub fn count(&self, test: impl Fn(usize, usize) -> bool) -> u64 {
        self.classes().filter(|&(value, odd, _)| test(odd, value)).map(|(.., count)| count).sum()
    }

    /// The mask that leaves the fewest heaps rare, and their number. Ties go to a mask without
    /// the heap's parity, then to the least.
    pub fn best_mask(&self, parity: Option<usize>) -> (Mask, u64) {
        let heaps: u64 = self.counts.iter().flatten().sum();
        let best = |parity: Option<usize>| {
            let sign = |odd: usize| parity.map_or(1, |removed| 1 - 2 * (odd ^ removed) as i64);
            let signed = |&[even, odd]: &[u64; 2]| even as i64 * sign(0) + odd as i64 * sign(1);
            let mut excess: Vec<i64> = self.counts.iter().map(signed).collect();
            excess.resize(excess.len().next_power_of_two(), 0);
            walsh_hadamard(&mut excess);
            // Each entry is now its mask's rare heaps less its common ones.
            let (least, bits) = excess.into_iter().zip(0..).min().unwrap_or_default();
            (Mask { bits, parity }, (heaps as i64 + least) as u64 / 2)
        };
        let plain = best(None);
        parity.map(|_| best(parity)).filter(|with| with.1 < plain.1).unwrap_or(plain)
    }
}

fn walsh_hadamard(terms: &mut [i64]) {
    for half in (0..terms.len().ilog2()).map(|bit| 1 << bit) {
        for pair in terms.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}
