//! The periodicity theorems, stated plainly.

use crate::HeapGame;
use crate::heap::Code;
use crate::period::{Period, Theorem};
use crate::sequence::Play;

/// The theorem that proves `period` from `values`, and how many heaps its shortest proof reads.
///
/// `values` must be the game's values from heap 0. Nothing here asks that the period be the least.
pub fn check_proof(
    game: &HeapGame,
    play: Play,
    values: &[u64],
    period: Period,
) -> Option<(Theorem, u64)> {
    let known = values.len() as u64;
    if period.period == 0 || period.preperiod.checked_add(period.period)? > known {
        return None;
    }
    let (theorem, heaps) = proof_length(game, play, period, known, |heap| values[heap as usize])?;
    let read = values.get(period.preperiod as usize..heaps as usize)?;
    let mut pairs = read.iter().zip(&read[period.period as usize..]);
    pairs
        .all(|(&early, &late)| early.checked_add(period.saltus) == Some(late))
        .then_some((theorem, heaps))
}

/// The theorem for `period` and the number of heaps over which the period must hold for it.
///
/// `value` gives the heaps below `known`, which is at least preperiod + period.
pub fn proof_length(
    game: &HeapGame,
    play: Play,
    period: Period,
    known: u64,
    value: impl Fn(u64) -> u64,
) -> Option<(Theorem, u64)> {
    let Period { preperiod, period: p, saltus } = period;
    // Heap 0 is never a part that a move leaves, so it cannot start the induction.
    let start = preperiod.max(1);
    match game {
        HeapGame::Named(named) => {
            let least = named.closed_form(play)?;
            let follows = preperiod >= least.preperiod && p % least.period == 0 && saltus == p;
            follows.then_some((Theorem::ClosedForm, preperiod + p))
        }
        HeapGame::Subtraction(moves) if saltus == 0 => {
            Some((Theorem::Subtraction, preperiod + p + u64::from(*moves.last()?)))
        }
        HeapGame::AllBut(barred) => {
            // In misère play the heaps with no move have the value 1 with no 0 among their
            // options. The argument needs the first 0 to lie before the window.
            let start = match play {
                Play::Normal => preperiod,
                Play::Misere => preperiod.max(least_move(barred) + 1),
            };
            Some((Theorem::AllBut, start + p + 2 * u64::from(*barred.last()?) + 1))
        }
        HeapGame::Code(code) if code.repeating().is_empty() => {
            let t = last_place(code);
            match (play, code.most_parts(), saltus) {
                (Play::Misere, ..=1, 0) => Some((Theorem::Subtraction, start + p + t.max(1))),
                (Play::Normal, ..=2, 0) => Some((Theorem::GuySmith, 2 * start + 2 * p + t)),
                (Play::Normal, 3, 0) => Some((Theorem::Hexadecimal, 3 * start + 3 * p + t)),
                (Play::Normal, 3, _) => {
                    austin(code, start - 1, p, saltus, known, value).map(|n| (Theorem::Austin, n))
                }
                _ => None,
            }
        }
        HeapGame::Subtraction(_) | HeapGame::Infinite(_) | HeapGame::Code(_) => None,
    }
}

/// The last place of a finite code that has a digit other than 0.
pub fn last_place(code: &Code) -> u64 {
    code.digits().len() as u64 - 1
}

/// The least number that an all-but set allows.
fn least_move(barred: &[u32]) -> u64 {
    1 + barred.iter().zip(1..).take_while(|&(&take, k)| take == k).count() as u64
}

/// Austin's test (1976, Theorem 6.8) for the last exception `e`, on the least multiple of the
/// period and saltus that passes it within the `known` heaps.
fn austin(
    code: &Code,
    e: u64,
    mut p: u64,
    mut s: u64,
    known: u64,
    value: impl Fn(u64) -> u64,
) -> Option<u64> {
    let t = last_place(code);
    let holds_8 = |parity: usize| code.digits().iter().skip(parity).step_by(2).any(|d| d & 8 != 0);
    let both_places = holds_8(0) && holds_8(1);
    while s.is_power_of_two() && s < known && e + 8 * p + t <= known {
        let heaps = e + 8 * p + t;
        let small =
            p >= t + 2 && (0..=e).all(|i| value(i) < s) && (0..=e + p).all(|i| value(i) < 2 * s);
        if small {
            // Bit 0: the value occurs at an even heap above 0. Bit 1: at an odd heap.
            let mut occurs = vec![0u8; 2 * s as usize];
            for heap in (1..heaps).filter(|&heap| value(heap) < 2 * s) {
                occurs[value(heap) as usize] |= 1 << (heap & 1);
            }
            if occurs.iter().all(|&at| at == 3 || (both_places && at != 0)) {
                return Some(heaps);
            }
        }
        (p, s) = (2 * p, 2 * s);
    }
    None
}
