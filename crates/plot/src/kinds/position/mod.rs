//! A position as it would lie on the table, with a winning move.

mod boards;
mod graphs;
mod shapes;
mod sheet;
mod solved;

use boards::{bar, dots, heaps, lines, strip};
pub use graphs::{GraphMove, SolvedGraph, Terrain, draw_graph};
use shapes::{circle, coins, queen, young};
pub use solved::{Arrangement, Memory, SolvedPosition};

use super::prelude::*;

pub const KIND: Declaration = Declaration {
    summary: "A position, with a winning move",
    takes: &["blank"],
    input: Input::Position(draw),
};

pub fn draw(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Drawing> {
    if solved.position.is_empty() {
        return Err(nothing_to_draw("the position is empty"));
    }
    let board = match solved.board {
        Arrangement::Dots { base, .. } => Arrangement::Dots { base, parity: false },
        other => other,
    };
    let mut unsolved = SolvedPosition { board, after: None, ..solved.clone() };
    unsolved.memories.iter_mut().for_each(|memory| memory.after = memory.before);
    let solved = if settings.blank { &unsolved } else { solved };
    let after = solved.end();
    solved.board.admit(solved.position.len(), solved.largest())?;
    let negative = solved.position.iter().chain(after).any(|&n| n < 0);
    if negative && !matches!(solved.board, Arrangement::Dots { base: -2, .. }) {
        return Err(Error::input("a negative pile can only be drawn as dots in base -2"));
    }
    let has_places = matches!(board, Arrangement::Coins { .. } | Arrangement::Young);
    if after.len() != solved.position.len()
        && !has_places
        && !matches!(solved.board, Arrangement::Lines { .. } | Arrangement::Bar)
    {
        return Err(Error::input("the winning move splits a heap, which only lines can show"));
    }
    if after.len() > solved.position.len()
        && !has_places
        && after.iter().sum::<i128>() > solved.position.iter().sum()
    {
        return Err(Error::input("the winning move leaves more than there was, so draw heaps"));
    }
    let changes = || solved.pairs().filter(|(before, after)| before != after);
    let one_shrinks = after.len() > solved.position.len()
        || (changes().count() <= 1 && changes().all(|(before, after)| after < before));
    if matches!(solved.board, Arrangement::Lines { rows: 2.. } | Arrangement::Strip { .. })
        && !one_shrinks
    {
        return Err(Error::input("the winning move changes several heaps, so draw them as heaps"));
    }
    let sheet = match solved.board {
        Arrangement::Heaps => heaps(solved, settings),
        Arrangement::Lines { rows } => lines(solved, rows, settings),
        Arrangement::Strip { open } => strip(solved, open, settings),
        Arrangement::Bar => bar(solved, settings),
        Arrangement::Queen => queen(solved, settings),
        Arrangement::Circle => circle(solved, settings),
        Arrangement::Young => young(solved, settings),
        Arrangement::Coins { first, numbers } => coins(solved, first, numbers, settings),
        Arrangement::Dots { base, parity } => dots(solved, base, parity, settings),
    };
    Ok(sheet?.drawing)
}
