//! Counting misère P-positions, by misère Nim's rule or by products in a quotient.
//!
//! A position has a multiset of `heaps` heaps between `each` pair of bounds.

use grundy_core::game::Strategy;
use grundy_core::{Control, Result};
use grundy_misere::monoid::IDENTITY;
use grundy_misere::quotient::Quotient;
use num_bigint::BigInt;

use super::{Spectrum, additive, additive_in_order, balanced, histogram};

/// The most products of two words that a count by a quotient may take, which is some seconds.
const MAX_WORK: f64 = 2e10;
/// The same products that it costs to handle one large number at all.
const OVERHEAD: f64 = 100.0;

/// For heaps that are each the Nim heap of their value in `normal` play.
pub fn nim_heaps(
    normal: &dyn Strategy,
    heaps: usize,
    each: &[(i128, i128)],
    control: &Control,
) -> Result<BigInt> {
    let balanced_sums = match *each {
        [(min, max)] => additive(normal, heaps, min..=max, control)?,
        _ => additive_in_order(normal, each, control)?,
    };
    // With no value above 1, an odd number of 1s is P instead of an even one.
    let more_even = |&(min, max): &(i128, i128)| {
        let histogram =
            histogram(|heap| normal.value(&[heap]), normal.repeats(), min..=max, control)?;
        let (zeros, ones) = (histogram[0], histogram.get(1).copied().unwrap_or(0));
        balanced(&Spectrum::from([(zeros - ones, 1)]), heaps, zeros + ones, control)
    };
    Ok(balanced_sums - each.iter().map(more_even).product::<Result<BigInt>>()?)
}

/// The positions whose product is in the P-portion, unless the heaps are too many for this method.
pub fn in_quotient(
    quotient: &Quotient,
    heaps: usize,
    each: &[(i128, i128)],
    control: &Control,
) -> Result<Option<BigInt>> {
    let (monoid, repeats) = (&quotient.monoid, quotient.period.map(|p| (p.preperiod, p.period)));
    let (mut bits, mut work) = (0.0, 0.0);
    // The positions so far, by their product.
    let mut counts = vec![BigInt::ZERO; monoid.order()];
    counts[IDENTITY as usize] = 1.into();
    for &(min, max) in each {
        let element = |heap| Ok(quotient.element(heap as u64).into());
        let histogram = histogram(element, repeats, min..=max, control)?;
        let classes = (0..).zip(histogram).filter(|&(_, sizes)| sizes > 0);
        let own = (1..=heaps).map(|k| (1.0 + (max - min) as f64 / k as f64).log2()).sum::<f64>();
        bits += own;
        let terms = classes.clone().map(|(_, sizes)| sizes.min(heaps as i128)).sum::<i128>();
        let products = terms as f64 * heaps as f64 * monoid.order() as f64;
        work += products * (OVERHEAD + bits / 64.0 * (1.0 + own / 512.0));
        if work > MAX_WORK {
            return Ok(None);
        }
        // The same with 0, 1, … heaps of this range.
        let mut ways = vec![counts];
        ways.resize(heaps + 1, vec![BigInt::ZERO; monoid.order()]);
        for (element, sizes) in classes {
            allow_heaps(&mut ways, sizes, &monoid.multiples(element), control)?;
        }
        counts = ways.swap_remove(heaps);
    }
    Ok(Some(monoid.p_portion().map(|element| &counts[element as usize]).sum()))
}

/// Allows any number of heaps out of `sizes` that have one element x, whose products are `times`.
/// That is to divide the series `ways` by (1 − xt)^sizes.
fn allow_heaps(
    ways: &mut [Vec<BigInt>],
    sizes: i128,
    times: &[u32],
    control: &Control,
) -> Result<()> {
    for heaps in 1..ways.len() {
        control.check()?;
        let (fewer, [sums, ..]) = ways.split_at_mut(heaps) else { unreachable!("it is in range") };
        let (mut factor, mut powers) = (BigInt::from(-1), Vec::from_iter(0..times.len()));
        for (copies, earlier) in (1..=sizes).zip(fewer.iter().rev()) {
            factor = -factor * (sizes - copies + 1) / copies;
            for (power, count) in powers.iter_mut().zip(earlier) {
                *power = times[*power] as usize;
                sums[*power] += count * &factor;
            }
        }
    }
    Ok(())
}
