//! Sums of heaps in a take-and-break game, from the values of single heaps.

use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::{HeapGame, Result};

use super::heap_words;
use super::splits::HeapValues;

/// Whether the heaps up to the `largest` cost much less than a search for the period.
fn is_near(game: &HeapGame, largest: u64) -> bool {
    game.most_parts() > 1 && largest < 256
}

/// The strategy from a take-and-break game's sequence, unless misère play makes sums of heaps.
pub fn strategy(
    game: &HeapGame,
    Question { reach, play, .. }: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Option<Shortcut>> {
    let heaps = reach.iter().filter(|&&heap| heap > 0).count();
    let largest = reach.iter().copied().max().unwrap_or(0) as u64;
    if play == Play::Misere && (heaps > 1 || game.most_parts() > 1) {
        return Ok(None);
    }
    // A period that is proved past the largest heap serves only an explanation.
    let limit = allowance.limit.or(is_near(game, largest).then(|| largest + 1));
    shortcut(HeapValues::compute(game, play, largest, Allowance { limit, ..allowance })?)
}

impl Strategy for HeapValues {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        let value = |heap: i128| self.get(heap as u64);
        Ok(match self.play {
            Play::Normal => position.iter().fold(0, |sum, &heap| sum ^ value(heap)),
            Play::Misere => value(position.iter().copied().max().unwrap_or(0)),
        })
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit<'_>) -> Result<bool> {
        let change = self.value(position)? ^ target;
        distinct(position).try_for_each(|(at, heap)| {
            self.moves((at, heap as u64), self.get(heap as u64) ^ change, visit)
        })?;
        Ok(true)
    }

    fn is_additive(&self) -> bool {
        self.play == Play::Normal
    }

    fn repeats(&self) -> Option<(u64, u64)> {
        let period = self.period().filter(|period| period.saltus == 0)?;
        Some((period.preperiod, period.period))
    }

    fn explain(&self, position: &[i128], allowance: Allowance<'_>) -> Result<Vec<String>> {
        if !is_near(&self.game, self.largest) {
            return Ok(heap_words::explain(self, position));
        }
        let values = Self::compute(&self.game, self.play, self.largest, allowance)?;
        Ok(heap_words::explain(&values, position))
    }

    fn advise(&self, position: &[i128], allowance: Allowance<'_>) -> Result<Vec<String>> {
        heap_words::advise(self, position, allowance)
    }
}
