//! The least shift under which the end of a sequence repeats, in linear time and constant memory.
//!
//! A few probes, each comparing one value of the end with 256 earlier ones, throw out almost every
//! shift. The rest are compared in full, and the place where one fails becomes a probe. A sequence
//! that nearly repeats under very many shifts is handed to a rolling hash instead.

use grundy_core::period::Period;

/// Shifts that a probe tests at once.
const LANES: usize = 256;
/// Probes come in rounds; a round is only run if some shift passed the one before.
const ROUNDS: usize = 4;
const PROBES_A_ROUND: usize = 4;
/// Values that failed comparisons may read, for each value of the sequence.
const PATIENCE: usize = 8;
/// The base of the rolling hash: odd, with well-mixed bits.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// A stored value, of any width.
pub(crate) trait Cell: Copy + Ord + From<bool> + Into<u64> {
    fn minus(self, other: Self) -> Self;
}

macro_rules! cells {
    ($($width:ty),*) => {$(
        impl Cell for $width {
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
cells!(u8, u16, u32);

/// The least shift, up to `longest`, under which the last `window` values repeat earlier ones
/// (raised by a constant, if `SALTUS`), with the heap from which it holds.
pub(crate) fn repeat<T: Cell, const SALTUS: bool>(
    items: &[T],
    value: impl Fn(T) -> T + Copy,
    window: usize,
    longest: usize,
) -> Option<Period> {
    let heaps = items.len();
    let longest = longest.min(heaps.checked_sub(window).filter(|_| window > 0)?);
    // With a saltus it is the differences between neighbours that repeat.
    let symbols = window - usize::from(SALTUS);
    let pair = |before: T, at: T| if SALTUS { value(at).minus(value(before)) } else { value(at) };
    let symbol = |heap: usize| pair(items[heap.saturating_sub(1)], items[heap]);
    let attempt = |shift| match holds_from::<T, SALTUS>(items, value, shift) {
        (start, saltus) if start + shift + window <= heaps => {
            Ok(Period { preperiod: start as u64, period: shift as u64, saltus })
        }
        (start, _) => Err(start + shift - 1),
    };

    let spread = |probe: usize| heaps - 1 - probe * symbols / (ROUNDS * PROBES_A_ROUND);
    let mut probes: [usize; ROUNDS * PROBES_A_ROUND] = std::array::from_fn(spread);
    let (mut shift, mut wasted) = (1, 0);
    while symbols > 0 && shift + LANES <= longest && wasted < PATIENCE * heaps {
        // Lane i stands for the shift `last` - i.
        let last = shift + LANES - 1;
        let mut alive = [1u8; LANES];
        let survives = probes.chunks(PROBES_A_ROUND).all(|round| {
            for &probe in round {
                let (wanted, earlier) = (symbol(probe), &items[probe - last - 1..][..LANES + 1]);
                for lane in 0..LANES {
                    alive[lane] &= u8::from(pair(earlier[lane], earlier[lane + 1]) == wanted);
                }
            }
            alive.iter().fold(0, |any, lane| any | lane) != 0
        });
        for lane in (0..if survives { LANES } else { 0 }).rev().filter(|&lane| alive[lane] != 0) {
            match attempt(last - lane) {
                Ok(period) => return Some(period),
                Err(failed) => {
                    wasted += heaps - failed + 64;
                    probes.rotate_right(1);
                    probes[0] = (failed + usize::from(SALTUS)).min(heaps - 1);
                }
            }
        }
        shift += LANES;
    }
    if symbols == 0 || shift + LANES > longest {
        return (shift..=longest).find_map(|shift| attempt(shift).ok());
    }

    let add = |hash: u64, term: u64| hash.wrapping_mul(BASE).wrapping_add(term);
    let hash_to = |end: usize| (end - symbols..end).rev().map(|n| symbol(n).into()).fold(0, add);
    let power = (0..symbols).fold(1, |power, _| add(power, 0));
    let (wanted, mut hash) = (hash_to(heaps), hash_to(heaps - shift + 1));
    (shift..=longest).find_map(|shift| {
        let leaves: u64 = symbol(heaps - shift).into();
        let enters: u64 = symbol(heaps - shift - symbols).into();
        hash = add(hash, enters.wrapping_sub(leaves.wrapping_mul(power)));
        (hash == wanted).then(|| attempt(shift).ok())?
    })
}

/// The least heap from which each value is that of the heap `shift` later less a saltus, and that
/// saltus, which is never negative.
fn holds_from<T: Cell, const SALTUS: bool>(
    items: &[T],
    value: impl Fn(T) -> T,
    shift: usize,
) -> (usize, u64) {
    let (early, late) = (&items[..items.len() - shift], &items[shift..]);
    let mut start = early.len();
    let saltus =
        if SALTUS { value(late[start - 1]).minus(value(early[start - 1])) } else { false.into() };
    let holds = |a: T, b: T| (value(b).minus(value(a)) == saltus) & (value(b) >= value(a));
    for (early, late) in early.rchunks_exact(64).zip(late.rchunks_exact(64)) {
        if !early.iter().zip(late).fold(true, |all, (&a, &b)| all & holds(a, b)) {
            break;
        }
        start -= 64;
    }
    let failed = (0..start).rfind(|&heap| !holds(early[heap], late[heap]));
    (failed.map_or(0, |heap| heap + 1), saltus.into())
}
