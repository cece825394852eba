//! Wythoff's game, and Fraenkel's k-Wythoff, where the amounts taken from both heaps may differ by
//! less than k.
//!
//! The P-positions are (⌊nα⌋, ⌊nα⌋ + kn) with α = (2 − k + √(k² + 4))/2, found here with integer
//! square roots. Other values have no known formula, and come from the game's typed rule.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::line::{Row, RowValues};
use grundy_core::sequence::Play;
use grundy_core::words::tallies;
use num_bigint::BigUint;

use super::tabulated::tabulated;
use super::wythoff_row::WythoffRows;

/// The most cells in the last k columns, which a walk along a row keeps and reads.
const MOST_RECENT: i128 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Wythoff {
    /// At least 1.
    pub k: u32,
}

impl Definition for Wythoff {
    fn name(&self) -> String {
        match self.k {
            1 => "wythoff".into(),
            k => format!("wythoff:{k}"),
        }
    }

    fn shape(&self) -> Shape {
        Shape::PAIR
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

    fn rule_text(&self) -> Option<String> {
        let (rook, most) = ("(x, y) -> (x - t, y), (x, y - t) for t in 1..", self.k - 1);
        let both = format!(
            "(x, y) -> (x - s, y - t) for s in 1.. for t in max(1, s - {most})..s + {most}"
        );
        Some(if self.k <= 32 { self.rule(MAX_HEAP) } else { format!("{rook}; {both}") })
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
            return shortcut(BeattyPairs { game: *self, play });
        }
        let largest = reach[0].max(reach[1]);
        // Each further direction costs a cell a little more.
        let (side, directions) = (largest as u128 + 1, u128::from(self.k).min(largest as u128 + 1));
        let cells = side.saturating_mul(side).saturating_mul(1 + directions / 16);
        let (name, question) =
            (self.name(), Question { reach: &[largest; 2], play, need: Need::Value });
        let what = format_args!("the values of {name} up to {largest}");
        tabulated(what, cells, || self.rule(largest), question, allowance)
    }

    fn row_values(&self, row: &Row, play: Play) -> Option<RowValues> {
        let last = row.start[1 - row.axis];
        if (last + 1) * i128::from(self.k) > MOST_RECENT {
            return None;
        }
        let mut rows = WythoffRows::new(self.k as usize, last as usize, play);
        Some(Box::new(move || rows.next_value()))
    }
}

impl Presentation for Wythoff {
    fn summary(&self) -> String {
        match self.k {
            1 => "Take any number from one of two heaps, or the same number from both.".into(),
            k => format!(
                "Take any number from one of two heaps, or from both in amounts that differ by \
                 less than {k}."
            ),
        }
    }

    fn picture(&self) -> grundy_core::game::Picture {
        grundy_core::game::Picture::Queen
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

/// The P-positions, by their formula. Misère play has one for k = 1 only, where (0, 1) and (2, 2)
/// stand in for (0, 0) and (1, 2).
struct BeattyPairs {
    game: Wythoff,
    play: Play,
}

impl BeattyPairs {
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

impl Strategy for BeattyPairs {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok((self.partner(position[0]) != position[1]).into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn moves_to(&self, position: &[i128], _: u128, visit: &mut Visit) -> Result<bool> {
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
        })?;
        Ok(true)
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

impl Wythoff {
    /// Whether a move may take these amounts.
    fn takes(self, a: i128, b: i128) -> bool {
        a >= 0 && b >= 0 && a + b > 0 && (a == 0 || b == 0 || (a - b).abs() < self.k.into())
    }

    /// The typed rule with the same moves among the numbers up to `largest`.
    fn rule(self, largest: i128) -> String {
        let skews = 1..largest.min(self.k.into());
        let skewed = skews.map(|by| format!(", (x - t - {by}, y - t), (x - t, y - t - {by})"));
        format!(
            "(x, y) -> (x - t, y), (x, y - t), (x - t, y - t){} for t in 1..",
            skewed.collect::<String>()
        )
    }
}
