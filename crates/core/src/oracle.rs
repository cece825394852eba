//! The plain mex oracle: the definitions, with no trick. Every fast path must equal it.

use std::ops::ControlFlow;

use crate::HeapGame;
use crate::sequence::Play;

/// The least whole number that is not among `values`.
pub fn mex(values: &[u64]) -> u64 {
    let mut seen = vec![false; values.len() + 1];
    for &value in values {
        if value < values.len() as u64 {
            seen[value as usize] = true;
        }
    }
    seen.iter().take_while(|&&present| present).count() as u64
}

/// The value of `heap`, given those of the heaps below it: the mex of its options' values.
///
/// Misère values do not add, so misère play needs a game whose moves leave at most one heap.
pub fn value(game: &HeapGame, play: Play, heap: u64, below: impl Fn(u64) -> u64) -> u64 {
    assert!(play == Play::Normal || game.most_parts() <= 1);
    let mut options = Vec::new();
    let _ = game.options(heap, |parts| {
        options.push(match parts {
            [] => play.terminal_value(),
            _ => parts.iter().fold(0, |sum, &part| sum ^ below(part)),
        });
        ControlFlow::<()>::Continue(())
    });
    if options.is_empty() { play.terminal_value() } else { mex(&options) }
}

/// The values of heaps `0..heaps`.
pub fn values(game: &HeapGame, play: Play, heaps: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::with_capacity(heaps);
    for heap in 0..heaps as u64 {
        values.push(value(game, play, heap, |part| values[part as usize]));
    }
    values
}
