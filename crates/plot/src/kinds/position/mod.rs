//! A position as it would lie on the table, with a winning move.

mod boards;
mod sheet;

use super::prelude::*;
use boards::{bar, code, dots, heaps, lines, strip};

pub const KIND: Declaration = Declaration {
    name: "position",
    summary: "A position, with a winning move",
    takes: &[],
    input: Input::Position(draw),
    tabulate: None,
};

/// The most counters, lines, squares or boxes in one direction.
const MOST: i128 = 100;

/// How a position's numbers are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Columns of counters.
    Heaps,
    /// Rows of lines, of which a move crosses some out and so may split the row. Numbers after
    /// the first `rows` are not heaps, and are not drawn.
    Lines { rows: usize },
    /// The squares of coins on a strip. If `open`, square 0 is off the strip.
    Strip { open: bool },
    /// The rows of a bar of chocolate.
    Bar,
    /// Each number's code in base 2 or −2, as dots in boxes. `parity` marks the odd columns.
    Dots { base: i8, parity: bool },
}

/// A solved position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolvedPosition {
    pub title: String,
    pub board: Arrangement,
    pub position: Vec<i128>,
    /// Whether the next player wins.
    pub wins: bool,
    /// The position after a winning move. A split heap's parts take its place.
    pub after: Option<Vec<i128>>,
}

impl SolvedPosition {
    /// Whether the move puts a counter where there was none.
    fn adds(&self) -> bool {
        let mut pairs = self.position.iter().zip(self.after.iter().flatten());
        pairs.any(|(&before, &after)| match self.board {
            Arrangement::Heaps => after > before,
            Arrangement::Dots { base, .. } => {
                let [before, after] = [before, after].map(|pile| code(pile, base.into()));
                after.iter().enumerate().any(|(i, &dot)| dot && before.get(i) != Some(&true))
            }
            _ => false,
        })
    }
}

pub fn draw(solved: &SolvedPosition, settings: &Settings) -> Result<Drawing> {
    if solved.position.is_empty() {
        return Err(nothing_to_draw("the position is empty"));
    }
    let after = solved.after.as_deref().unwrap_or(&solved.position);
    let numbers = || solved.position.iter().chain(after);
    let sized = !matches!(solved.board, Arrangement::Dots { .. });
    if solved.position.len() as i128 > MOST || (sized && numbers().any(|&n| n > MOST)) {
        return Err(Error::limit(format!(
            "a drawn position has at most {MOST} numbers, of at most {MOST} unless they are dots"
        )));
    }
    if numbers().any(|&n| n < 0) && !matches!(solved.board, Arrangement::Dots { base: -2, .. }) {
        return Err(Error::input("a negative pile can only be drawn as dots in base -2"));
    }
    if after.len() != solved.position.len()
        && !matches!(solved.board, Arrangement::Lines { .. } | Arrangement::Bar)
    {
        return Err(Error::input("the winning move splits a heap, which only lines can show"));
    }
    let changes = || solved.position.iter().zip(after).filter(|(before, after)| before != after);
    let one_shrinks = after.len() > solved.position.len()
        || (changes().count() <= 1 && changes().all(|(before, after)| after < before));
    if matches!(solved.board, Arrangement::Lines { rows: 2.. } | Arrangement::Strip { .. })
        && !one_shrinks
    {
        return Err(Error::input("the winning move changes several heaps, so draw them as heaps"));
    }
    let sheet = match solved.board {
        Arrangement::Heaps => heaps(solved, after, settings),
        Arrangement::Lines { rows } => lines(solved, after, rows, settings),
        Arrangement::Strip { open } => strip(solved, after, open, settings),
        Arrangement::Bar => bar(solved, after, settings),
        Arrangement::Dots { base, parity } => dots(solved, after, base.into(), parity, settings),
    };
    Ok(sheet?.drawing)
}
