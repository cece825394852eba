//! The last values of a sequence, in the order of their heaps, and what repeats in them.

use grundy_core::Result;
use grundy_core::period::Period;

use crate::rows::Rows;

/// How many heaps are searched for a pattern when a table does not state its period.
const SEARCHED: usize = 1 << 17;

/// The values of the last `most` heaps, or of all if they are fewer; NaN where a heap is missing.
/// The first two columns are the heaps and the values.
pub fn last_values<const N: usize>(rows: &Rows<N>, most: usize) -> Result<Vec<f64>> {
    let heaps = &rows.series[0];
    let first = heaps.lo.max(heaps.hi - most as f64 + 1.0);
    let mut values = vec![f64::NAN; (heaps.hi - first) as usize + 1];
    rows.each(|row| {
        if row[0] >= first {
            values[(row[0] - first) as usize] = row[1];
        }
    })?;
    Ok(values)
}

/// The least period that the later half of the last values follows, and at least three times over.
/// It is a pattern, never a proof.
pub fn apparent_period<const N: usize>(rows: &Rows<N>) -> Result<Option<Period>> {
    let [heaps, values] = [&rows.series[0], &rows.series[1]];
    if heaps.need_whole().is_err() || !values.whole || heaps.exact(heaps.lo) < 0 {
        return Ok(None);
    }
    let values = last_values(rows, SEARCHED)?;
    // Steps, so that a saltus does not hide the period; backwards, so that the end is a prefix.
    let steps: Vec<f64> = values.windows(2).rev().map(|pair| pair[1] - pair[0]).collect();
    // The Z-algorithm: `agree[p]` steps from the end equal those p earlier.
    let mut agree = vec![0; steps.len()];
    let (mut from, mut to) = (0, 0);
    for p in 1..=steps.len() / 3 {
        let mut length = if p < to { agree[p - from].min(to - p) } else { 0 };
        while p + length < steps.len() && steps[length] == steps[p + length] {
            length += 1;
        }
        agree[p] = length;
        if p + length > to {
            (from, to) = (p, p + length);
        }
        let saltus: f64 = if length >= 2 * p { steps[..p].iter().sum() } else { -1.0 };
        if saltus >= 0.0 && p + length >= steps.len() / 2 {
            let preperiod = (heaps.exact(heaps.hi) - (p + length) as i64) as u64;
            return Ok(Some(Period { preperiod, period: p as u64, saltus: saltus as u64 }));
        }
    }
    Ok(None)
}
