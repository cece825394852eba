//! Finding repetition at the end of a sequence, in linear time and constant memory.

use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::{Play, Values};
use grundy_core::{HeapGame, each_width};

use crate::Run;

/// A conjecture needs at least this many values,
const FEWEST_VALUES: usize = 16;
/// and this many whole periods.
const FEWEST_PERIODS: u64 = 3;

/// The base of the rolling hash: odd, with well-mixed bits.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The period that the values suggest: among 16 or more, one that holds over at least the last
/// half of them, and for at least three whole periods. Its saltus is not negative.
pub fn conjecture(values: &Values) -> Option<Period> {
    each_width!(values, values => conjecture_of(values, u64::from))
}

fn conjecture_of<T: Copy>(items: &[T], value: impl Fn(T) -> u64 + Copy) -> Option<Period> {
    let heaps = items.len();
    if heaps < FEWEST_VALUES {
        return None;
    }
    // Such a period is at most a third of the values, and the last third repeats under it. By
    // Fine and Wilf's lemma no smaller shift can repeat that third.
    let period = repeat(items, value, heaps / 3, heaps / 3, true)?;
    let tail = heaps as u64 - period.preperiod;
    (2 * tail >= heaps as u64 && tail >= FEWEST_PERIODS * period.period).then_some(period)
}

/// The least period of the outcomes of single heaps. It is proved if the values' period is.
pub fn outcome_verdict(_game: &HeapGame, _play: Play, run: &Run) -> Verdict {
    each_width!(&run.values, values => outcomes(values, run.verdict))
}

fn outcomes<T: Copy + Into<u64>>(values: &[T], verdict: Verdict) -> Verdict {
    let wins = |value: T| u64::from(value.into() != 0);
    let Verdict::Proved { period: Period { preperiod, period, saltus }, theorem, heaps } = verdict
    else {
        return conjecture_of(values, wins).map_or(Verdict::Open, Verdict::Conjectured);
    };
    let (start, length) = (preperiod as usize, period as usize);
    let (preperiod, period) = if saltus > 0 {
        // Values only grow from one period to the next, so no 0 follows the first period.
        let last_zero = values[..start + length].iter().rposition(|&value| wins(value) == 0);
        (last_zero.map_or(0, |heap| heap + 1), 1)
    } else {
        let cycle = &values[start..start + length];
        let repeats = |q: usize| cycle.iter().zip(&cycle[q..]).all(|(&a, &b)| wins(a) == wins(b));
        let mut divisors: Vec<usize> = (1..=length.isqrt())
            .filter(|q| length % q == 0)
            .flat_map(|q| [q, length / q])
            .collect();
        divisors.sort_unstable();
        let least = divisors.into_iter().find(|&q| repeats(q)).unwrap_or(length);
        let last_exception = (0..start).rfind(|&n| wins(values[n]) != wins(values[n + least]));
        (last_exception.map_or(0, |heap| heap + 1), least)
    };
    let period = Period { preperiod: preperiod as u64, period: period as u64, saltus: 0 };
    Verdict::Proved { period, theorem, heaps }
}

/// The least shift, up to `longest`, under which the last `window` values repeat earlier ones
/// (plus a constant, if `saltus`), with the heap from which it holds. A negative saltus is `None`.
pub(crate) fn repeat<T: Copy>(
    items: &[T],
    value: impl Fn(T) -> u64 + Copy,
    window: usize,
    longest: usize,
    saltus: bool,
) -> Option<Period> {
    let heaps = items.len();
    let longest = longest.min(heaps.checked_sub(window).filter(|_| window > 0)?);
    // With a saltus it is the differences between neighbours that repeat.
    let (symbols, lag) = if saltus { (window - 1, u64::MAX) } else { (window, 0) };
    let symbol =
        |heap: usize| value(items[heap]).wrapping_sub(value(items[heap.saturating_sub(1)]) & lag);
    let (mut wanted, mut power) = (0u64, 1u64);
    for heap in (heaps - symbols..heaps).rev() {
        wanted = wanted.wrapping_mul(BASE).wrapping_add(symbol(heap));
        power = power.wrapping_mul(BASE);
    }
    let mut hash = wanted;
    for shift in 1..=longest {
        let (leaves, enters) = (symbol(heaps - shift), symbol(heaps - shift - symbols));
        hash =
            hash.wrapping_mul(BASE).wrapping_add(enters.wrapping_sub(leaves.wrapping_mul(power)));
        if hash == wanted {
            let rise = |heap: usize| value(items[heap + shift]) as i64 - value(items[heap]) as i64;
            let step = if saltus { rise(heaps - shift - 1) } else { 0 };
            let start = (0..heaps - shift).rfind(|&heap| rise(heap) != step).map_or(0, |n| n + 1);
            if start + shift + window <= heaps {
                let saltus = step.try_into().ok()?;
                return Some(Period { preperiod: start as u64, period: shift as u64, saltus });
            }
        }
    }
    None
}
