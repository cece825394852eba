//! Periods that no theorem proves, and the period of the outcomes.

use std::ops::{Add, Div, Mul, Rem};

use grundy_core::each_width;
use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::Values;
use grundy_core::simd::Level;

use crate::repeat::repeat;

/// A conjecture needs at least this many values,
pub const FEWEST_VALUES: usize = 16;
/// and this many whole periods.
const FEWEST_PERIODS: u64 = 3;

/// The period that the values suggest: among 16 or more, one that holds over at least the last
/// half of them, and for at least three whole periods. Its saltus is not negative.
pub fn conjecture(values: &Values, level: Level) -> Option<Period> {
    let heaps = values.len();
    if heaps < FEWEST_VALUES {
        return None;
    }
    // Such a period is at most a third of the values, and the last third repeats under it. By
    // Fine and Wilf's lemma no smaller shift can repeat that third.
    let found = each_width!(values, all => repeat(all, heaps / 3, heaps / 3, true, level));
    found.filter(|&period| is_conjecture(period, heaps as u64))
}

/// Whether a period that holds to the end of `heaps` heaps has held for long enough.
pub(crate) fn is_conjecture(period: Period, heaps: u64) -> bool {
    let tail = heaps.saturating_sub(period.preperiod);
    2 * tail >= heaps && tail >= FEWEST_PERIODS * period.period
}

/// The least period of the outcomes of single heaps. It is proved if the values' period is.
pub fn outcome_verdict(values: &Values, verdict: Verdict, level: Level) -> Verdict {
    if let Verdict::Proved { period, theorem, heaps } = verdict {
        return Verdict::Proved { period: outcome_period(values, period), theorem, heaps };
    }
    let wins = each_width!(values, all => all.iter().map(|&v| (v > 0).into()).collect());
    conjecture(&Values::U8(wins), level).map_or(Verdict::Open, Verdict::Conjectured)
}

/// The least period of the outcomes, from that of the values and their first round of it.
pub fn outcome_period(values: &Values, Period { preperiod, period, saltus }: Period) -> Period {
    let wins = |heap: u64| values.at(heap as usize) > 0;
    if saltus > 0 {
        // Values only grow from one period to the next, so no 0 follows the first period.
        let preperiod = after((0..preperiod + period).rfind(|&heap| !wins(heap)));
        return Period { preperiod, period: 1, saltus: 0 };
    }
    least_period(Period { preperiod, period, saltus }, wins)
}

/// The least period and preperiod of a sequence that repeats under `known`, with no saltus. It
/// reads no further than the first round of that.
pub(crate) fn least_period<T: Eq>(known: Period, at: impl Fn(u64) -> T) -> Period {
    let Period { preperiod, period, .. } = known;
    let repeats = |q| (preperiod..preperiod + period - q).all(|n| at(n) == at(n + q));
    let period = least_divisor(period, repeats);
    let preperiod = after((0..preperiod).rfind(|&n| at(n) != at(n + period)));
    Period { preperiod, period, saltus: 0 }
}

/// The least period, from a multiple of it: each prime factor goes for as long as the sequence
/// still `repeats`.
#[inline]
pub(crate) fn least_divisor<T>(multiple: T, mut repeats: impl FnMut(T) -> bool) -> T
where
    T: Copy + Ord + From<u8> + Add<Output = T> + Mul<Output = T> + Div<Output = T>,
    T: Rem<Output = T>,
{
    let [zero, one, two] = [0, 1, 2].map(T::from);
    let (mut least, mut rest, mut prime) = (multiple, multiple, two);
    while rest > one {
        if prime * prime > rest {
            prime = rest;
        }
        if rest % prime != zero {
            prime = prime + one + prime % two;
            continue;
        }
        rest = rest / prime;
        if repeats(least / prime) {
            least = least / prime;
        }
    }
    least
}

fn after(last: Option<u64>) -> u64 {
    last.map_or(0, |heap| heap + 1)
}
