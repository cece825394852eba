//! Periods that no theorem proves, and the period of the outcomes.

use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::{Play, Values};
use grundy_core::{HeapGame, each_width};

use crate::Run;
use crate::repeat::{Cell, repeat};

/// A conjecture needs at least this many values,
const FEWEST_VALUES: usize = 16;
/// and this many whole periods.
const FEWEST_PERIODS: u64 = 3;

/// The period that the values suggest: among 16 or more, one that holds over at least the last
/// half of them, and for at least three whole periods. Its saltus is not negative.
pub fn conjecture(values: &Values) -> Option<Period> {
    each_width!(values, values => conjecture_of(values, |value| value))
}

fn conjecture_of<T: Cell>(items: &[T], value: impl Fn(T) -> T + Copy) -> Option<Period> {
    let heaps = items.len();
    if heaps < FEWEST_VALUES {
        return None;
    }
    // Such a period is at most a third of the values, and the last third repeats under it. By
    // Fine and Wilf's lemma no smaller shift can repeat that third.
    let period = repeat::<T, true>(items, value, heaps / 3, heaps / 3)?;
    let tail = heaps as u64 - period.preperiod;
    (2 * tail >= heaps as u64 && tail >= FEWEST_PERIODS * period.period).then_some(period)
}

/// The least period of the outcomes of single heaps. It is proved if the values' period is.
pub fn outcome_verdict(_game: &HeapGame, _play: Play, run: &Run) -> Verdict {
    each_width!(&run.values, values => outcomes(values, run.verdict))
}

fn outcomes<T: Cell>(values: &[T], verdict: Verdict) -> Verdict {
    let wins = |value: T| T::from(value != T::from(false));
    let Verdict::Proved { period: Period { preperiod, period, saltus }, theorem, heaps } = verdict
    else {
        return conjecture_of(values, wins).map_or(Verdict::Open, Verdict::Conjectured);
    };
    let (start, length) = (preperiod as usize, period as usize);
    let (preperiod, period) = if saltus > 0 {
        // Values only grow from one period to the next, so no 0 follows the first period.
        let last_zero = values[..start + length].iter().rposition(|&value| value.into() == 0);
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
