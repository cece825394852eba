//! The P-positions of an infinite subtraction set, by a sieve.

use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::Play;
use grundy_core::{Control, Error, Result};

/// Visits the P-positions among the heaps `0..=to`, in increasing batches.
pub fn p_positions(
    set: InfiniteSet,
    play: Play,
    to: u64,
    control: &Control,
    visit: &mut dyn FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    if to >= 1 << 32 {
        return Err(Error::limit("the sieve stops at heap 2^32"));
    }
    let moves: Vec<u64> = set.members(to).collect();
    let mut wins = vec![false; to as usize + 1];
    for heap in 0..=to {
        let stuck = moves.first().is_none_or(|&least| heap < least);
        if wins[heap as usize] || (stuck && play == Play::Misere) {
            continue;
        }
        control.check()?;
        visit(&[heap])?;
        for take in moves.iter().take_while(|&&take| heap + take <= to) {
            wins[(heap + take) as usize] = true;
        }
    }
    Ok(())
}
