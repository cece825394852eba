//! Counting the P-positions of K heaps without listing them.
//!
//! Each mask m splits the heaps by the parity of value & m. If W more of the n heaps are even than
//! odd, the multisets of K heaps with an even nim-sum under m outnumber the others by the
//! coefficient of t^K in (1 − t)^−even (1 + t)^−odd. The mean of that over all masks counts the
//! multisets with nim-sum 0, and the Ws are the Walsh–Hadamard transform of the values' histogram.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result};
use num_bigint::BigInt;

use grundy_core::game::Strategy;

/// The most heaps whose values are tallied one by one.
const MAX_TALLIED: i128 = 1 << 31;
/// The largest value of a histogram.
const MAX_VALUE: u128 = 1 << 24;

/// For each W, the number of masks that have it.
type Spectrum = BTreeMap<i128, u128>;

/// The number of ways to choose `k` of `n`, or `None` past 128 bits.
pub fn binomial(n: i128, k: i128) -> Option<u128> {
    let mut ways = BigInt::from(u8::from((0..=n).contains(&k)));
    for chosen in 0..k.min(n - k) {
        ways = ways * (n - chosen) / (chosen + 1);
    }
    ways.try_into().ok()
}

/// The P-positions of `heaps` heaps in `range`, for a game whose values add.
pub fn additive(
    strategy: &dyn Strategy,
    heaps: usize,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<u128> {
    let mut histogram = histogram(strategy, range.clone(), control)?;
    let mut half = 1;
    while half < histogram.len() {
        control.check()?;
        for block in histogram.chunks_mut(2 * half) {
            let (even, odd) = block.split_at_mut(half);
            even.iter_mut().zip(odd).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
        half *= 2;
    }
    let mut spectrum = Spectrum::new();
    histogram.into_iter().for_each(|excess| *spectrum.entry(excess).or_default() += 1);
    exact(balanced(&spectrum, heaps, range.end() - range.start() + 1, control)?)
}

/// The P-positions of `heaps` Nim heaps in `range`, however wide it is.
pub fn nim(
    play: Play,
    heaps: usize,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<u128> {
    let (start, end) = (*range.start(), range.end() + 1);
    let bits = end.ilog2() + 1;
    let mut spectrum = Spectrum::from([(end - start, 1)]);
    // Under a mask whose lowest bit is `low`, the heaps below n cancel but for the last block,
    // whose sign is the parity of n's higher bits under the mask.
    for low in 0..bits {
        let last_block = |n: i128| (n % (2 << low)).min((2 << low) - n % (2 << low));
        let mut signs = BTreeMap::from([((1, 1), 1u128)]);
        for bit in low + 1..bits {
            let sign = |n: i128| 1 - 2 * (n >> bit & 1);
            for ((to_start, to_end), masks) in signs.clone() {
                *signs.entry((to_start * sign(start), to_end * sign(end))).or_default() += masks;
            }
        }
        for ((to_start, to_end), masks) in signs {
            let excess = to_end * last_block(end) - to_start * last_block(start);
            *spectrum.entry(excess).or_default() += masks;
        }
    }
    let mut count = balanced(&spectrum, heaps, end - start, control)?;
    if play == Play::Misere {
        // With no heap above 1, an odd number of 1s is P instead of an even one.
        let possible = |&ones: &usize| {
            (ones == 0 || range.contains(&1)) && (ones == heaps || range.contains(&0))
        };
        count += (0..=heaps).filter(possible).map(|ones| ones as i64 % 2 * 2 - 1).sum::<i64>();
    }
    exact(count)
}

/// How many heaps of `range` have each value, up to a power of 2.
fn histogram(
    strategy: &dyn Strategy,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<Vec<i128>> {
    let (start, end) = (*range.start(), range.end() + 1);
    // From `periodic` on, a heap of the first period stands for its whole residue class.
    let (periodic, period) = match strategy.repeats() {
        Some((preperiod, period)) => (start.max(preperiod.into()), period.into()),
        None => (end, 1),
    };
    let tallied = start..end.min(periodic + period);
    if tallied.end - start > MAX_TALLIED {
        return Err(Error::limit(format!(
            "without a period to count by, the limit is {} heap sizes",
            grouped(MAX_TALLIED)
        )));
    }
    control.begin((tallied.end - start) as u64, "heaps");
    let mut histogram = vec![0];
    // From the top, where a value that is too large will be.
    for (done, heap) in tallied.rev().enumerate() {
        if done % (1 << 16) == 0 {
            control.check()?;
            control.reach(done as u64);
        }
        let value = strategy.value(&[heap])?;
        if value >= MAX_VALUE {
            let most = grouped(MAX_VALUE);
            return Err(Error::limit(format!(
                "a count needs values below {most}, but {heap} has the value {value}"
            )));
        }
        if value as usize >= histogram.len() {
            histogram.resize((value as usize + 1).next_power_of_two(), 0);
        }
        histogram[value as usize] +=
            if heap < periodic { 1 } else { (end - 1 - heap) / period + 1 };
    }
    Ok(histogram)
}

/// The multisets of `heaps` out of `sizes` heaps that have nim-sum 0.
fn balanced(spectrum: &Spectrum, heaps: usize, sizes: i128, control: &Control) -> Result<BigInt> {
    let mut total = BigInt::ZERO;
    for (&excess, &masks) in spectrum {
        control.check()?;
        // (k + 1) c[k + 1] = W c[k] + (n + k − 1) c[k − 1]
        let (mut before, mut current) = (BigInt::ZERO, BigInt::from(1));
        for k in 0..heaps as i128 {
            let next = (&current * excess + before * (sizes + k - 1)) / (k + 1);
            (before, current) = (current, next);
        }
        total += current * masks;
    }
    Ok(total / spectrum.values().sum::<u128>())
}

pub fn too_many() -> Error {
    Error::limit("the count is past the limit of 2^128 - 1")
}

fn exact(count: BigInt) -> Result<u128> {
    count.try_into().map_err(|_| too_many())
}
