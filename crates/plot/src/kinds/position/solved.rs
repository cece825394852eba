//! A position to draw, with its answer.

use grundy_core::game::OutcomeClass;
use grundy_core::{Error, Result, negabinary};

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
    /// A queen on a board, by its column and its row.
    Queen,
    /// Heaps in a circle, clockwise from the top.
    Circle,
    /// The rows of a Young diagram.
    Young,
    /// The coins that show heads, whose places have so many `numbers` and count from `first`.
    Coins { first: i128, numbers: usize },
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
    pub outcome: OutcomeClass,
    /// The position after a winning move. A split heap's parts take its place.
    pub after: Option<Vec<i128>>,
    /// The coordinates that are no heaps, in order. The two lists above leave them out.
    pub memories: Vec<Memory>,
}

/// A coordinate that is written and not drawn, such as a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    pub place: usize,
    /// What goes before its number.
    pub words: String,
    pub before: i128,
    pub after: i128,
}

/// "7", or "7 → 2" if the move changes it.
pub(super) fn change(before: i128, after: i128) -> String {
    let [from, to] = [before, after].map(crate::words::whole);
    if before == after { from } else { format!("{from} → {to}") }
}

impl Memory {
    pub(super) fn text(&self) -> String {
        let change = change(self.before, self.after);
        crate::font::printable(&(crate::words::shortened(&self.words, 40) + &change))
    }
}

impl SolvedPosition {
    /// All numbers of the position after the move.
    pub(super) fn target(&self) -> String {
        let mut all = self.end().to_vec();
        all.retain(|&n| !matches!(self.board, Arrangement::Coins { first, .. } if n < first));
        self.memories.iter().for_each(|own| all.insert(own.place.min(all.len()), own.after));
        let part =
            if let Arrangement::Coins { numbers: 2, .. } = self.board { 2 } else { usize::MAX };
        let list = |numbers: &[i128]| {
            let numbers = Vec::from_iter(numbers.iter().map(|n| n.to_string().replace('-', "−")));
            format!("({})", numbers.join(", "))
        };
        if all.is_empty() {
            list(&[])
        } else {
            Vec::from_iter(all.chunks(part).map(list)).join(" + ")
        }
    }

    /// The position after the move, or itself if there is none.
    pub(super) fn end(&self) -> &[i128] {
        self.after.as_deref().unwrap_or(&self.position)
    }

    /// Each number, before the move and after it.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (i128, i128)> {
        self.position.iter().copied().zip(self.end().iter().copied())
    }

    pub(super) fn largest(&self) -> i128 {
        self.position.iter().chain(self.end()).copied().max().unwrap_or(0)
    }

    /// Whether the move puts a counter where there was none.
    pub(super) fn adds(&self) -> bool {
        self.pairs().any(|(before, after)| match self.board {
            Arrangement::Heaps | Arrangement::Circle => after > before,
            Arrangement::Dots { base, .. } => code(after, base) & !code(before, base) != 0,
            _ => false,
        })
    }
}

/// The digits of `number` in base 2 or −2, as bits.
pub(super) fn code(number: i128, base: i8) -> u128 {
    if base < 0 { negabinary::code(number) } else { number as u128 }
}
