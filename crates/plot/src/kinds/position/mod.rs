//! A position as it would lie on the table, with a winning move.

mod boards;
mod sheet;

use grundy_core::{Error, Result};

use crate::Options;
use crate::drawing::Drawing;
use boards::{bar, code, dots, heaps, lines, strip};

/// The most counters, lines, squares or boxes in one direction.
const MOST: i128 = 100;

/// How a position's numbers are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Board {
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
pub struct Scene {
    pub title: String,
    pub board: Board,
    pub position: Vec<i128>,
    /// Whether the next player wins.
    pub wins: bool,
    /// The position after a winning move. A split heap's parts take its place.
    pub after: Option<Vec<i128>>,
}

impl Scene {
    /// Whether the move puts a counter where there was none.
    fn adds(&self) -> bool {
        let mut pairs = self.position.iter().zip(self.after.iter().flatten());
        pairs.any(|(&before, &after)| match self.board {
            Board::Heaps => after > before,
            Board::Dots { base, .. } => {
                let [before, after] = [before, after].map(|pile| code(pile, base.into()));
                after.iter().enumerate().any(|(i, &dot)| dot && before.get(i) != Some(&true))
            }
            _ => false,
        })
    }
}

pub fn draw(scene: &Scene, options: &Options) -> Result<Drawing> {
    options.check()?;
    if scene.position.is_empty() {
        return Err(Error::input("the position is empty, so there is nothing to draw"));
    }
    let after = scene.after.as_deref().unwrap_or(&scene.position);
    let numbers = || scene.position.iter().chain(after);
    let sized = !matches!(scene.board, Board::Dots { .. });
    if scene.position.len() as i128 > MOST || (sized && numbers().any(|&n| n > MOST)) {
        return Err(Error::limit(format!(
            "a drawn position has at most {MOST} numbers, of at most {MOST} unless they are dots"
        )));
    }
    if numbers().any(|&n| n < 0) && !matches!(scene.board, Board::Dots { base: -2, .. }) {
        return Err(Error::input("a negative pile can only be drawn as dots in base -2"));
    }
    if after.len() != scene.position.len()
        && !matches!(scene.board, Board::Lines { .. } | Board::Bar)
    {
        return Err(Error::input("the winning move splits a heap, which only lines can show"));
    }
    let changes = || scene.position.iter().zip(after).filter(|(before, after)| before != after);
    let one_shrinks = after.len() > scene.position.len()
        || (changes().count() <= 1 && changes().all(|(before, after)| after < before));
    if matches!(scene.board, Board::Lines { rows: 2.. } | Board::Strip { .. }) && !one_shrinks {
        return Err(Error::input("the winning move changes several heaps, so draw them as heaps"));
    }
    let sheet = match scene.board {
        Board::Heaps => heaps(scene, after, options),
        Board::Lines { rows } => lines(scene, after, rows, options),
        Board::Strip { open } => strip(scene, after, open, options),
        Board::Bar => bar(scene, after, options),
        Board::Dots { base, parity } => dots(scene, after, base.into(), parity, options),
    };
    Ok(sheet?.drawing)
}
