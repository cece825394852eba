//! Wythoff's game, and Fraenkel's k-Wythoff, where the amounts taken from both heaps may differ by
//! less than k.
//!
//! The P-positions are (⌊nα⌋, ⌊nα⌋ + kn) with α = (2 − k + √(k² + 4))/2, found here with integer
//! square roots. Other values have no known formula. Their table keeps a bitset of the values met
//! in each row and along each diagonal, so that a mex reads 64 values a step, and starts past the
//! words that one of the sets has filled.

use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::{Error, Result};
use num_bigint::BigUint;

use super::wythoff_row::Rows;
use crate::plane::{self, triangle};
use grundy_core::game::*;
use grundy_core::line::{Row, RowValues};
use grundy_core::search::Need;
use grundy_core::words::MEX_ACCOUNT;
use grundy_core::words::tallies;

/// The largest coordinate of a table: a value is at most the sum of the two, and has 16 bits.
const LARGEST: i128 = 32_767;
/// The most cells in the last k columns, which a walk along a row keeps and reads.
const MOST_RECENT: i128 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Wythoff {
    /// At least 1.
    pub k: u32,
}

impl Ruleset for Wythoff {
    fn name(&self) -> String {
        match self.k {
            1 => "wythoff".into(),
            k => format!("wythoff:{k}"),
        }
    }

    fn is_notation(&self) -> bool {
        true
    }

    fn shape(&self) -> Shape {
        Shape::PAIR
    }

    fn summary(&self) -> String {
        match self.k {
            1 => "Take any number from one of two heaps, or the same number from both.".into(),
            k => format!(
                "Take any number from one of two heaps, or from both in amounts that differ by \
                 less than {k}."
            ),
        }
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let (x, y, k) = (position[0], position[1], i128::from(self.k));
        (0..x).rev().try_for_each(|left| moves.edit(0..1, &[left]))?;
        (0..y).rev().try_for_each(|left| moves.edit(1..2, &[left]))?;
        (1..=x.min(y + k - 1)).take_while(|_| y > 0).try_for_each(|a| {
            ((a - k + 1).max(1)..=y.min(a + k - 1))
                .try_for_each(|b| moves.edit(0..2, &[x - a, y - b]))
        })
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let allowed = [(to[0], to[1]), (to[1], to[0])]
            .iter()
            .any(|&(x, y)| self.takes(from[0] - x, from[1] - y));
        Some(allowed)
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        let Question { reach, play, need } = question;
        if need == Need::Outcome && (play == Play::Normal || self.k == 1) {
            return shortcut(Pairs { game: *self, play });
        }
        shortcut(self.table(reach[0].max(reach[1]), play, allowance)?)
    }

    fn row_values(&self, row: &Row, play: Play) -> Option<RowValues> {
        let last = row.start[1 - row.axis];
        if (last + 1) * i128::from(self.k) > MOST_RECENT {
            return None;
        }
        let mut rows = Rows::new(self.k as usize, last as usize, play);
        Some(Box::new(move || rows.next_value()))
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

/// The P-positions, by their formula. Misère play has one for k = 1 only, where (0, 1) and (2, 2)
/// stand in for (0, 0) and (1, 2).
struct Pairs {
    game: Wythoff,
    play: Play,
}

impl Pairs {
    /// ⌊n√(k² + 4)⌋, for n up to 2⁶⁵.
    fn root(&self, n: i128) -> i128 {
        let (n, square) = (n as u128, u128::from(self.game.k).pow(2) + 4);
        match n.checked_mul(n).and_then(|product| product.checked_mul(square)) {
            Some(product) => product.isqrt() as i128,
            None => {
                let root = (BigUint::from(n).pow(2) * square).sqrt();
                root.iter_u64_digits().rev().fold(0, |high, low| high << 64 | i128::from(low))
            }
        }
    }

    /// The smaller heap of the nth P-position.
    fn lower(&self, n: i128) -> i128 {
        match n {
            0 | 1 if self.play == Play::Misere => 2 - 2 * n,
            _ => (n * (2 - i128::from(self.game.k)) + self.root(n)) / 2,
        }
    }

    /// The one heap that makes a P-position with `heap`.
    fn partner(&self, heap: i128) -> i128 {
        if self.play == Play::Misere && heap <= 2 {
            return [1, 0, 2][heap as usize];
        }
        let k = i128::from(self.game.k);
        // The positive smaller heaps up to `heap`: ⌊(heap + 1)/α⌋.
        let n = ((heap + 1) * (k - 2) + self.root(heap + 1)) / (2 * k);
        if self.lower(n) == heap { heap + k * n } else { heap - k * (heap - n) }
    }
}

impl Strategy for Pairs {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok((self.partner(position[0]) != position[1]).into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn moves_to(&self, _: &Game, position: &[i128], _: u128, visit: &mut Visit) -> Result<()> {
        let (x, y, k) = (position[0], position[1], i128::from(self.game.k));
        let mut offer = |new_x: i128, new_y: i128| match self.game.takes(x - new_x, y - new_y) {
            true => visit(0..2, &[new_x, new_y]),
            false => Ok(()),
        };
        offer(self.partner(y), y)?;
        offer(x, self.partner(x))?;
        // A move in both heaps changes their difference by less than k.
        let below = (y - x).div_euclid(k);
        [below, below + 1].into_iter().try_for_each(|n| {
            let lower = self.lower(n.abs());
            offer(lower + k * (-n).max(0), lower + k * n.max(0))
        })
    }

    fn completion(&self, others: &[i128]) -> Completion {
        Completion::AtMost(Some(self.partner(others[0])))
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let (x, y) = (position[0], position[1]);
        let formula = match (self.game.k, self.play) {
            (1, Play::Normal) => "(⌊nφ⌋, ⌊nφ⌋ + n), where φ is the golden ratio".into(),
            (1, Play::Misere) => {
                "(0, 1), (2, 2) and (⌊nφ⌋, ⌊nφ⌋ + n) for n ≥ 2, where φ is the golden ratio".into()
            }
            (k, _) => {
                let k = i128::from(k);
                format!("(⌊nα⌋, ⌊nα⌋ + {k}n), where α = (√{} − {})/2", k * k + 4, k - 2)
            }
        };
        let mut partners = format!("The partner of {x} is {}", self.partner(x));
        if self.partner(x) != y && x != y {
            partners += &format!(", and that of {y} is {}", self.partner(y));
        }
        Ok(vec![format!(
            "The P-positions are {formula}. Each heap lies in just one of them. {partners}."
        )])
    }
}

/// The values for y ≤ x, row by row.
struct Table(Vec<u16>);

/// Sets of values, each with the count of its leading words that are full.
struct Sets {
    words: usize,
    bits: Vec<u64>,
    full: Vec<usize>,
}

impl Sets {
    fn new(sets: usize, values: usize) -> Self {
        // An odd number of cache lines a set, so that the sets do not all contend for the same few.
        let words = ((values / 512 + 1) | 1) * 8;
        Self { words, bits: vec![0; sets * words], full: vec![0; sets] }
    }

    #[inline]
    fn get(&self, set: usize) -> &[u64] {
        &self.bits[set * self.words..][..self.words]
    }

    #[inline]
    fn insert(&mut self, set: usize, value: u16) {
        let bits = &mut self.bits[set * self.words..][..self.words];
        let word = usize::from(value / 64);
        bits[word] |= 1 << (value % 64);
        if bits[word] == u64::MAX {
            self.full[set] += bits[self.full[set]..].iter().take_while(|&&w| w == u64::MAX).count();
        }
    }
}

impl Wythoff {
    /// Whether a move may take these amounts.
    fn takes(self, a: i128, b: i128) -> bool {
        a >= 0 && b >= 0 && a + b > 0 && (a == 0 || b == 0 || (a - b).abs() < self.k.into())
    }

    fn table(self, largest: i128, play: Play, allowance: Allowance<'_>) -> Result<Table> {
        let name = self.name();
        if largest > LARGEST {
            return Err(Error::limit(format!(
                "the values of {name} have no known formula, and their table stops at {}",
                counted(LARGEST, "counter")
            )));
        }
        let size = largest as usize + 1;
        // The bitsets take about as much room again as the triangle of values.
        let work = (size * size) as u128 * (1 + (self.k as usize).min(size) as u128 / 16);
        plane::allow(format_args!("the values of {name} up to {largest}"), work, allowance)?;
        allowance.control.begin(triangle(size) as u64, "positions");

        let mut values: Vec<u16> = plane::zeros(triangle(size) as u128, allowance.control)?;
        // By symmetry, row n and column n hold the same values, and share a set.
        let (mut lines, mut diagonals) = (Sets::new(size, 2 * size), Sets::new(size, 2 * size));
        for x in 0..size {
            allowance.control.check()?;
            for y in 0..=x {
                // With k > 1, a diagonal's set takes in the cells beside it that the move reaches.
                for skew in (1..x.min(self.k as usize)).take_while(|_| y > 0) {
                    let at = |a: usize, b: usize| values[triangle(a.max(b)) + a.min(b)];
                    diagonals.insert(x - y, at(x - 1 - skew, y - 1));
                    if skew < y {
                        diagonals.insert(x - y, at(x - 1, y - 1 - skew));
                    }
                }
                let first = lines.full[x].max(lines.full[y]).max(diagonals.full[x - y]);
                let (row, column) = (&lines.get(x)[first..], &lines.get(y)[first..]);
                let seen = row.iter().zip(column).zip(&diagonals.get(x - y)[first..]);
                let mut seen = seen.map(|((a, b), c)| a | b | c).zip(first..);
                let (bits, word) = seen.find(|&(bits, _)| bits != u64::MAX).unwrap_or_default();
                let value = match x {
                    0 => play.terminal_value() as u16,
                    _ => (64 * word) as u16 + bits.trailing_ones() as u16,
                };
                values[triangle(x) + y] = value;
                lines.insert(x, value);
                lines.insert(y, value);
                diagonals.insert(x - y, value);
            }
            allowance.control.advance(x as u64 + 1);
        }
        Ok(Table(values))
    }
}

impl Strategy for Table {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        let (x, y) = (position[0] as usize, position[1] as usize);
        Ok(self.0[triangle(x.max(y)) + x.min(y)].into())
    }

    fn explain(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(vec![MEX_ACCOUNT.into()])
    }
}
