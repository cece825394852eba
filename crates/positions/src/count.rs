//! Counting the P-positions of K heaps without listing them.
//!
//! Each mask m splits the heaps by the parity of value & m. If W more of the n heaps are even than
//! odd, the multisets of K heaps with an even nim-sum under m outnumber the others by the
//! coefficient of t^K in (1 − t)^−even (1 + t)^−odd. The mean of that over all masks counts the
//! multisets with nim-sum 0, and the Ws are the Walsh–Hadamard transform of the values' histogram.
//!
//! Where order matters and each heap has its own range, the product of the heaps' Ws takes the
//! place of that coefficient.

pub mod misere;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use grundy_core::game::Strategy;
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::{Control, Error, Result};
use num_bigint::BigInt;

/// The most heaps whose values are tallied one by one.
const MAX_TALLIED: i128 = 1 << 31;
/// The largest value of a histogram.
const MAX_VALUE: u128 = 1 << 24;

/// The most terms of a product of Nim heaps' Ws. Each heap that does not start at 0 doubles them.
const MAX_TERMS: usize = 1 << 18;

/// For each W, the number of masks that have it.
type Spectrum = BTreeMap<i128, u128>;

/// The P-positions of `heaps` heaps in `range`, for a game whose values add.
pub fn additive(
    strategy: &dyn Strategy,
    heaps: usize,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<BigInt> {
    let mut histogram =
        histogram(|heap| strategy.value(&[heap]), strategy.repeats(), range.clone(), control)?;
    transform(&mut histogram, control)?;
    let mut spectrum = Spectrum::new();
    histogram.into_iter().for_each(|excess| *spectrum.entry(excess).or_default() += 1);
    balanced(&spectrum, heaps, range.end() - range.start() + 1, control)
}

/// As [`additive`], for heaps in order, each from its own least to its own largest size.
pub fn additive_in_order(
    strategy: &dyn Strategy,
    each: &[(i128, i128)],
    control: &Control,
) -> Result<BigInt> {
    let mut products = vec![BigInt::from(1)];
    for &(min, max) in each {
        let mut excesses =
            histogram(|heap| strategy.value(&[heap]), strategy.repeats(), min..=max, control)?;
        transform(&mut excesses, control)?;
        // A mask's bits above all of a heap's values make no difference to that heap.
        while products.len() < excesses.len() {
            products.extend_from_within(..);
        }
        products.iter_mut().zip(excesses.iter().cycle()).for_each(|(all, &one)| *all *= one);
    }
    Ok(products.iter().sum::<BigInt>() / products.len())
}

/// The Walsh–Hadamard transform.
fn transform(histogram: &mut [i128], control: &Control) -> Result<()> {
    let mut half = 1;
    while half < histogram.len() {
        control.check()?;
        for block in histogram.chunks_mut(2 * half) {
            let (even, odd) = block.split_at_mut(half);
            even.iter_mut().zip(odd).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
        half *= 2;
    }
    Ok(())
}

/// Under a mask whose lowest bit is `low`, the Nim heaps below n cancel but for the last block,
/// whose sign is the parity of n's higher bits under the mask. This is its size.
fn last_block(n: i128, low: u32) -> i128 {
    (n % (2 << low)).min((2 << low) - n % (2 << low))
}

/// As [`nim`], for heaps in order, each from its own least to its own largest size.
pub fn nim_in_order(play: Play, each: &[(i128, i128)], control: &Control) -> Result<BigInt> {
    let bits = each.iter().map(|(_, max)| (max + 1).ilog2() + 1).max().unwrap_or(0);
    let mut total: BigInt = each.iter().map(|(min, max)| BigInt::from(max - min + 1)).product();
    for low in 0..bits {
        // The product of the Ws, by the nim-sum of the higher bits that give a term its sign. Over
        // all masks, only the term of nim-sum 0 does not cancel.
        let mut terms = BTreeMap::from([(0, BigInt::from(1))]);
        for &(min, max) in each {
            control.check()?;
            let ends = [(max + 1, last_block(max + 1, low)), (min, -last_block(min, low))];
            for (sum, factor) in std::mem::take(&mut terms) {
                for (n, block) in ends.into_iter().filter(|&(_, block)| block != 0) {
                    *terms.entry(sum ^ (n >> (low + 1))).or_default() += &factor * block;
                }
            }
            if terms.len() > MAX_TERMS {
                return Err(Error::limit("too many heaps have a least size of their own to count"));
            }
        }
        total += terms.remove(&0).unwrap_or_default() << (bits - 1 - low);
    }
    total >>= bits;
    if play == Play::Misere {
        // With no heap above 1, an odd number of 1s is P instead of an even one.
        let excess =
            |&(min, max): &(i128, i128)| i8::from(min == 0) - i8::from(min <= 1 && 1 <= max);
        total -= each.iter().map(excess).product::<i8>();
    }
    Ok(total)
}

/// The P-positions of `heaps` Nim heaps in `range`, however wide it is.
pub fn nim(
    play: Play,
    heaps: usize,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<BigInt> {
    let (start, end) = (*range.start(), range.end() + 1);
    let bits = end.ilog2() + 1;
    let mut spectrum = Spectrum::from([(end - start, 1)]);
    for low in 0..bits {
        let mut signs = BTreeMap::from([((1, 1), 1u128)]);
        for bit in low + 1..bits {
            let sign = |n: i128| 1 - 2 * (n >> bit & 1);
            for ((to_start, to_end), masks) in signs.clone() {
                *signs.entry((to_start * sign(start), to_end * sign(end))).or_default() += masks;
            }
        }
        for ((to_start, to_end), masks) in signs {
            let excess = to_end * last_block(end, low) - to_start * last_block(start, low);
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
    Ok(count)
}

/// How many heaps of `range` have each `value`, up to a power of 2. It `repeats` by this preperiod
/// and period.
fn histogram(
    value: impl Fn(i128) -> Result<u128>,
    repeats: Option<(u64, u64)>,
    range: RangeInclusive<i128>,
    control: &Control,
) -> Result<Vec<i128>> {
    let (start, end) = (*range.start(), range.end() + 1);
    // From `periodic` on, a heap of the first period stands for its whole residue class.
    let (periodic, period) = match repeats {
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
        let value = value(heap)?;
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
        // (k + 1) c[k + 1] = W c[k] + (n + k − 1) c[k − 1]
        let (mut before, mut current) = (BigInt::ZERO, BigInt::from(1));
        for k in 0..heaps as i128 {
            control.check()?;
            let next = (&current * excess + before * (sizes + k - 1)) / (k + 1);
            (before, current) = (current, next);
        }
        total += current * masks;
    }
    Ok(total / spectrum.values().sum::<u128>())
}
