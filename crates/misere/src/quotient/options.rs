//! The options of a heap that pass a test, found without walking all those of a huge heap.

use std::ops::ControlFlow;

use grundy_core::period::Period;
use grundy_core::{Control, Game, HeapGame, Result};

use super::Quotient;

/// A test of the heaps that a move leaves. It depends on their elements alone.
type Test<'a> = dyn Fn(&[i128]) -> bool + 'a;

impl Quotient {
    /// Visits the options of one heap that pass the test.
    pub fn options(
        &self,
        game: &Game,
        heap: u64,
        passes: &Test<'_>,
        control: &Control,
        visit: &mut dyn FnMut(&[i128]) -> Result<()>,
    ) -> Result<()> {
        let Some((period, hint)) = self.period.zip(game.heap_game()) else {
            let mut offer = |parts: &[i128]| {
                control.check()?;
                if passes(parts) { visit(parts) } else { Ok(()) }
            };
            return match self.period.and_then(|_| game.move_table()) {
                Some(table) => (table.steps_at(0, heap).iter())
                    .try_for_each(|step| offer(&[(heap - step.back).into()])),
                None => game.options(&[heap.into()], &mut |_, parts| offer(parts)),
            };
        };
        let mut offer = |parts: &[u64]| {
            control.check()?;
            let (with, count) = HeapGame::coordinates(parts);
            let with = &with[..count];
            if passes(with) { visit(with).map(|()| true) } else { Ok(false) }
        };
        let walk = hint.takes(heap, |take, digit| {
            let mut counts = (0..4).filter(|count| digit >> count & 1 == 1);
            let ways =
                |count| splits(heap - take, count, &mut Vec::new(), period, &mut offer).map(drop);
            counts.try_for_each(ways).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        walk.break_value().map_or(Ok(()), Err)
    }
}

/// Offers the ways to add `count` heaps to `parts`, increasing and `rest` in all, and says whether
/// any was taken. A way stays as good if its least new heap passes a period to its largest. So
/// after a whole period of least heaps that fail, all the later ones do.
fn splits(
    rest: u64,
    count: u64,
    parts: &mut Vec<u64>,
    period: Period,
    offer: &mut dyn FnMut(&[u64]) -> Result<bool>,
) -> Result<bool> {
    if count == 0 {
        return if rest == 0 { offer(parts) } else { Ok(false) };
    }
    let least = parts.last().map_or(1, |&last| last).max(if count == 1 { rest } else { 0 });
    let (mut periodic, mut taken) = (least.max(period.preperiod), false);
    for part in least..=rest / count {
        if part.saturating_sub(periodic) >= period.period {
            break;
        }
        parts.push(part);
        if splits(rest - part, count - 1, parts, period, offer)? {
            (periodic, taken) = (periodic.max(part.saturating_add(1)), true);
        }
        parts.pop();
    }
    Ok(taken)
}
