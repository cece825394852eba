//! A position as it would lie on the table, with a winning move.

mod boards;
mod sheet;

use grundy_core::negabinary;

use super::prelude::*;
use boards::{bar, dots, heaps, lines, strip};

pub const KIND: Declaration = Declaration {
    name: "position",
    summary: "A position, with a winning move",
    takes: &["blank"],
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

impl Arrangement {
    /// Refuses a position that has too many numbers to draw, or too large a one.
    pub fn admit(self, numbers: usize, largest: i128) -> Result<()> {
        if numbers as i128 > MOST || (!matches!(self, Self::Dots { .. }) && largest > MOST) {
            return Err(Error::limit(format!(
                "a drawn position has at most {MOST} numbers, of at most {MOST} unless they are dots"
            )));
        }
        Ok(())
    }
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
    /// The position after the move, or itself if there is none.
    fn end(&self) -> &[i128] {
        self.after.as_deref().unwrap_or(&self.position)
    }

    /// Each number, before the move and after it.
    fn pairs(&self) -> impl Iterator<Item = (i128, i128)> {
        self.position.iter().copied().zip(self.end().iter().copied())
    }

    fn largest(&self) -> i128 {
        self.position.iter().chain(self.end()).copied().max().unwrap_or(0)
    }

    /// Whether the move puts a counter where there was none.
    fn adds(&self) -> bool {
        self.pairs().any(|(before, after)| match self.board {
            Arrangement::Heaps => after > before,
            Arrangement::Dots { base, .. } => code(after, base) & !code(before, base) != 0,
            _ => false,
        })
    }
}

/// The digits of `number` in base 2 or −2, as bits.
fn code(number: i128, base: i8) -> u128 {
    if base < 0 { negabinary::code(number) } else { number as u128 }
}

pub fn draw(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Drawing> {
    if solved.position.is_empty() {
        return Err(nothing_to_draw("the position is empty"));
    }
    let board = match solved.board {
        Arrangement::Dots { base, .. } => Arrangement::Dots { base, parity: false },
        other => other,
    };
    let unsolved = SolvedPosition { board, after: None, ..solved.clone() };
    let solved = if settings.blank { &unsolved } else { solved };
    let after = solved.end();
    solved.board.admit(solved.position.len(), solved.largest())?;
    let negative = solved.position.iter().chain(after).any(|&n| n < 0);
    if negative && !matches!(solved.board, Arrangement::Dots { base: -2, .. }) {
        return Err(Error::input("a negative pile can only be drawn as dots in base -2"));
    }
    if after.len() != solved.position.len()
        && !matches!(solved.board, Arrangement::Lines { .. } | Arrangement::Bar)
    {
        return Err(Error::input("the winning move splits a heap, which only lines can show"));
    }
    if after.len() > solved.position.len()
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
        Arrangement::Dots { base, parity } => dots(solved, base, parity, settings),
    };
    Ok(sheet?.drawing)
}
