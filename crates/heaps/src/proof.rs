//! The search for a proof among the values computed so far.
//!
//! A proof makes the end of the values repeat, and by Fine and Wilf's lemma under no shift less than
//! the period. So the least shift of a repeat says at which heap the proof is due.

use grundy_core::period::{Period, Verdict};
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::Level;
use grundy_core::theorems::{last_place, proof_length};
use grundy_core::{HeapGame, each_width};

use crate::kernel::Prospect;
use crate::repeat::{Unsigned, repeat};

/// Finds the shortest proof whenever the values hold it.
pub(crate) fn search(game: &HeapGame, play: Play, values: &Values, level: Level) -> Prospect {
    each_width!(values, values => search_in(game, play, values, level))
}

fn search_in<T: Unsigned>(game: &HeapGame, play: Play, values: &[T], level: Level) -> Prospect {
    let known = values.len();
    let mut due = None;
    // Each candidate holds from its preperiod to the last value, so only the length is in doubt.
    let mut judge = |period: Period| {
        let value = |heap: u64| values[heap as usize].into();
        let (theorem, heaps) = proof_length(game, play, period, known as u64, value)?;
        due = Some(due.map_or(heaps, |due: u64| due.min(heaps)));
        (heaps <= known as u64).then_some(Verdict::Proved { period, theorem, heaps })
    };
    let candidate = |window, longest, saltus| repeat(values, window, longest, saltus, level);
    let found = match game {
        HeapGame::Named(named) => named.closed_form(play).and_then(judge),
        HeapGame::AllBut(barred) => {
            let window = 2 * barred.last().map_or(0, |&a| a as usize) + 1;
            candidate(window, known, true).and_then(judge)
        }
        HeapGame::Code(code) if code.repeating().is_empty() => match (play, code.most_parts()) {
            (Play::Misere, _) => {
                candidate(last_place(code).max(1) as usize, known, false).and_then(judge)
            }
            // A proof makes the last half repeat, and by Fine and Wilf's lemma under no shift
            // less than the period. The last third gives notice of one that is yet to come.
            (_, ..=2) => candidate(known.div_ceil(3), known, false).and_then(|period| {
                judge(period).or_else(|| judge(candidate(known.div_ceil(2), known, false)?))
            }),
            // Both theorems make more than two periods repeat, so one of these windows is
            // longer than the period and repeats under it.
            _ => (1..usize::BITS)
                .map(|bits| 1 << bits)
                .take_while(|&window| window < known)
                .find_map(|window| judge(candidate(window, window, true)?)),
        },
        HeapGame::Subtraction(_) | HeapGame::Infinite(_) | HeapGame::Code(_) => None,
    };
    match (found, due) {
        (Some(verdict), _) => Prospect::Found(verdict),
        (None, Some(heaps)) => Prospect::Due(heaps),
        (None, None) => Prospect::Nothing,
    }
}
