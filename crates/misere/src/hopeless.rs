//! Refusing at once a search that would only fail after it has spent its whole budget.

use grundy_core::game::{enough, stopped};
use grundy_core::text::grouped;
use grundy_core::{Cause, Error, Game, Result};

use crate::quotient::Theorem;

/// A search is refused if play reaches this many times more positions than its budget. One for
/// values visits them all, and one for an outcome a good part of them.
const MARGIN: f64 = 100.0;
/// The most counters for which positions are counted. That many are past any budget.
const MOST_COUNTERS: usize = 4000;

/// Fails if play from `heaps` reaches far too many sums that hold a heap above `known`.
pub fn refuse(game: &Game, heaps: &[i128], known: u64, budget: u64) -> Result<()> {
    let positions = splits(game, heaps, known).max(line_of_play(game, heaps));
    if positions <= MARGIN * budget as f64 {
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
    let largest = game.take_and_break().and_then(|_| heaps.iter().copied().max()).filter(has_move);
    let most_taken = Theorem::of(game).map_or(1, Theorem::most_taken).max(1);
    largest.map_or(1.0, |heap| heap as f64 / most_taken as f64)
}

/// Roughly the sums that splitting can make of some heaps, if `spared` counters stay together. It is
/// 1 if the game has no code that splits.
fn splits(game: &Game, heaps: &[i128], spared: u64) -> f64 {
    let Some(hint) = game.take_and_break() else { return 1.0 };
    let Some(take) = (0..64).find(|&take| hint.digit(take) >= 4) else { return 1.0 };
    // A three-way split sets aside a lone counter too.
    let lost = (take + u64::from(hint.digit(take) & 4 == 0)) as usize;
    let counts = |&heap: &usize| {
        let mut pair = vec![heap as i128; 2];
        game.reduce(&mut pair);
        pair.len() == 2
    };
    let counters =
        (heaps.iter().sum::<i128>() - i128::from(spared)).clamp(0, MOST_COUNTERS as i128) as usize;
    let largest = heaps.iter().copied().max().unwrap_or(0).min(counters as i128) as usize;
    let mut ways = vec![0.0; counters + 1];
    ways[0] = 1.0;
    for cost in (1..largest).filter(counts).map(|heap| heap + lost) {
        (cost..=counters).for_each(|used| ways[used] += ways[used - cost]);
    }
    ways.into_iter().fold(1.0, f64::max)
}
