//! Every kernel against the plain oracle, on every instruction set of this machine.

mod lanes;
mod search;
mod stream;
mod sums;

use grundy_core::period::Period;
use grundy_core::sequence::Play;
use grundy_core::{HeapGame, oracle, simd};
use grundy_heaps::subtraction::Mode;

/// Both conventions, for values and for outcomes, with no instruction set yet.
const KINDS: [(Play, bool); 4] =
    [(Play::Normal, false), (Play::Normal, true), (Play::Misere, false), (Play::Misere, true)];

fn modes((play, outcomes): (Play, bool)) -> impl Iterator<Item = Mode> {
    simd::available().into_iter().map(move |(_, level)| Mode { play, outcomes, level })
}

fn plain_values(moves: &[u32], (play, outcomes): (Play, bool), heaps: usize) -> Vec<u32> {
    let values = oracle::values(&HeapGame::Subtraction(moves.to_vec()), play, heaps);
    values.into_iter().map(|value| if outcomes { value.min(1) } else { value } as u32).collect()
}

/// The period by the definition: the first window that comes again.
fn plain_period(values: &[u32], reach: usize) -> Option<Period> {
    let mut first_seen = std::collections::HashMap::new();
    values.windows(reach).enumerate().find_map(|(heap, window)| {
        let earlier = first_seen.insert(window, heap)? as u64;
        Some(Period { preperiod: earlier, period: heap as u64 - earlier, saltus: 0 })
    })
}

/// A set with moves in `least..=most`: a few, many, or some ranges.
fn random_set(rng: &mut fastrand::Rng, least: u32, most: u32) -> Vec<u32> {
    let mut moves = Vec::new();
    let (count, length) = match rng.u32(0..4) {
        0 => (rng.u32(1..5), 0),
        1 => (rng.u32(1..12), 0),
        2 => (rng.u32(1..=most), 0),
        _ => (rng.u32(1..4), most),
    };
    for _ in 0..count {
        let first = rng.u32(least..=most);
        moves.extend(first..=most.min(first + rng.u32(0..=length)));
    }
    moves.sort_unstable();
    moves.dedup();
    moves
}
