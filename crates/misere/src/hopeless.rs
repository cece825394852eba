//! Refusing at once a search that would only fail after it has spent its whole budget.

use grundy_core::game::{enough, stopped};
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, Game, Result};

use crate::quotient::Periodicity;

/// In trials, a search that stops at a partial quotient held 7 to 20 times the sums that [`splits`]
/// counts, and any other 2 to 10 times.
const BESIDE_A_QUOTIENT: f64 = 5.0;
/// The most counters for which positions are counted. That many are past any budget.
const MOST_COUNTERS: usize = 4000;

/// Fails if play from `heaps` reaches far too many sums that hold a heap above `known`.
pub fn refuse(game: &Game, heaps: &[i128], known: u64, budget: u64) -> Result<()> {
    let factor = if known > 0 { BESIDE_A_QUOTIENT } else { 1.0 };
    let positions = (factor * splits(game, heaps, known)).max(line_of_play(game, heaps));
    if positions <= budget as f64 {
        return Ok(());
    }
    Err(Error::limit(format!(
        "play reaches 10^{} positions or more, and a search of them is past the budget of {}",
        positions.log10().floor(),
        grouped(budget)
    ))
    .because(Cause::Budget))
}

/// Roughly the positions on one line of play, or the options of one heap if its moves have no bound.
fn line_of_play(game: &Game, heaps: &[i128]) -> f64 {
    let has_move = |&heap: &i128| stopped(game.options(&[heap], &mut |_, _| enough())) == Ok(true);
    let largest = game.heap_game().and_then(|_| heaps.iter().copied().max()).filter(has_move);
    let most_taken = Periodicity::of(game).map_or(1, |theorem| theorem.most_taken).max(1);
    largest.map_or(1.0, |heap| heap as f64 / most_taken as f64)
}

/// Roughly the sums that splitting can make of some heaps, if `spared` counters stay together. It is
/// 1 if the game has no code that splits.
fn splits(game: &Game, heaps: &[i128], spared: u64) -> f64 {
    let Some(hint) = game.heap_game() else { return 1.0 };
    let Some(take) = (0..64).find(|&take| hint.digit(take) >= 4) else { return 1.0 };
    // A three-way split sets aside a lone counter too.
    let lost = (take + u64::from(hint.digit(take) & 4 == 0)) as usize;
    let counts = |&heap: &usize| {
        let mut pair = vec![heap as i128; 2];
        game.reduce(&mut pair);
        pair.len() == 2
    };
    // Much smaller heaps cannot make the same parts, so they are left out.
    let largest = heaps.iter().copied().max().unwrap_or(0);
    let pooled = heaps.iter().filter(|&&heap| 2 * heap > largest).sum::<i128>();
    let counters = (pooled - i128::from(spared)).clamp(0, MOST_COUNTERS as i128) as usize;
    let largest = largest.min(counters as i128) as usize;
    let mut ways = vec![0.0; counters + 1];
    ways[0] = 1.0;
    for cost in (1..largest).filter(counts).map(|heap| heap + lost) {
        (cost..=counters).for_each(|used| ways[used] += ways[used - cost]);
    }
    ways.into_iter().fold(1.0, f64::max)
}
