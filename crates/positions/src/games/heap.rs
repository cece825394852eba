//! Sums of heaps in any heap game.

use std::fmt;
use std::ops::ControlFlow;

use grundy_core::{HeapGame, Result};

use crate::rules::*;

pub struct Heaps {
    game: HeapGame,
    /// Bit n is set if a heap of n has no move.
    idle: u64,
}

impl Heaps {
    pub fn new(game: HeapGame) -> Self {
        let stuck = |&heap: &u64| game.options(heap, |_| ControlFlow::Break(())).is_continue();
        let idle = (0..64).filter(stuck).fold(0, |bits, heap| bits | 1 << heap);
        Self { game, idle }
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.fmt(f)
    }
}

/// Visits the move that leaves `parts` in place of the heap `at`; an emptied heap stays as 0.
pub fn leave(at: usize, parts: &[u64], visit: &mut Visit<'_>) -> Flow {
    let mut with = [0; 3];
    with.iter_mut().zip(parts).for_each(|(slot, &part)| *slot = part.into());
    visit(at..at + 1, &with[..parts.len().max(1)])
}

impl Rules for Heaps {
    fn kind(&self) -> Kind<'_> {
        Kind::Heap(&self.game)
    }

    fn shape(&self) -> Shape {
        Shape::HEAPS
    }

    fn summary(&self) -> String {
        String::new()
    }

    fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Flow {
        for (at, heap) in distinct(position) {
            let walk = self.game.options(heap as u64, |parts| match leave(at, parts, visit) {
                Ok(()) => ControlFlow::Continue(()),
                Err(stop) => ControlFlow::Break(stop),
            });
            walk.break_value().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn allows(&self, _: &[i128], _: &[i128]) -> bool {
        false
    }

    fn is_idle(&self, heap: i128) -> bool {
        heap < 64 && self.idle >> heap & 1 == 1
    }

    fn strategy(&self, _: Request<'_>, _: Context<'_>) -> Result<Option<Shortcut>> {
        Ok(None)
    }
}
