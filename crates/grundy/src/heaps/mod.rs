//! The values and periods of heap games and their families.

use grundy_core::HeapGame;
use grundy_core::sequence::{Play, Sequence};

use crate::{Control, Result};

/// A game's values up to `largest_heap`, or a proved period that gives them.
pub(crate) fn sequence(
    game: &HeapGame,
    play: Play,
    largest_heap: u64,
    _control: &Control,
) -> Result<Sequence> {
    let values = grundy_core::oracle::values(game, play, largest_heap.min(100_000) as usize + 1);
    Ok(Sequence { values: values.into_iter().map(|v| v as u32).collect(), period: None })
}
