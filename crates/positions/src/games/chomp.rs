//! Chomp. A position is the bar's row lengths, with the poisoned square, which is never eaten.
//! Its tables come from [`super::chomp_bars`], and the outcomes of a few long rows from
//! [`super::chomp_rows`].

use std::ops::Range;

use grundy_core::game::*;
use grundy_core::text::{counted, grouped};
use grundy_core::words::BOARD;
use grundy_core::{Cause, Error, Result};

use super::chomp_bars::{BarNumbers, explained};
use super::chomp_rows::Plan;

/// For each position of the search's budget: the bars that the sieve may hold, at a bit each,
const BARS_PER_POSITION: u128 = 400;
/// the words that each chain of a few long rows may read,
const WORDS_PER_POSITION: u128 = 200;
/// and the bars times the squares that a table of values may take. Half of those are moves.
const SQUARES_PER_POSITION: u128 = 400;
/// The most squares of a bar: one table entry each.
const MAX_SQUARES: i128 = 10_000_000;

pub struct Chomp;

impl Definition for Chomp {
    fn name(&self) -> String {
        "chomp".into()
    }

    fn shape(&self) -> Shape {
        Shape { order: Order::Partition, noun: "row", ..Shape::LINKED }
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let mut with = Vec::new();
        for (row, &length) in position.iter().enumerate() {
            for keep in (i128::from(row == 0)..length).rev() {
                with.clear();
                with.extend(position[row..].iter().take_while(|&&cut| cut > keep).map(|_| keep));
                moves.edit(row..row + with.len(), &with)?;
            }
        }
        Ok(())
    }

    fn rule_text(&self) -> Option<String> {
        Some("*h -> (when(j < i, h[j], min(h[j], c)) for j in places(h)) for i in places(h) for c in 0..h[i] - 1 if i + c > 0".into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let at = |row: usize| to.get(row).copied().unwrap_or(0);
        let Some(first) = (0..from.len()).find(|&row| at(row) != from[row]) else {
            return Some(false);
        };
        let bitten = |row: usize| from.get(row).map_or(0, |&length| length.min(at(first)));
        Some((first..from.len().max(to.len())).all(|row| at(row) == bitten(row)))
    }

    fn is_idle(&self, row: i128) -> bool {
        row == 0
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        let squares: i128 = question.reach.iter().sum();
        let budget = u128::from(allowance.budget);
        let most = match question.need {
            Need::Outcome => budget * BARS_PER_POSITION,
            Need::Value => budget * SQUARES_PER_POSITION / squares.max(1) as u128,
        };
        let wanted = if question.need == Need::Value { "values" } else { "outcomes" };
        let refusal = || {
            Error::limit(format!(
                "this Chomp bar has too many positions: the budget allows the {wanted} of {}",
                grouped(most)
            ))
            .because(Cause::Budget)
        };
        if squares > MAX_SQUARES {
            let most = counted(MAX_SQUARES, "square");
            return Err(Error::limit(format!("a Chomp bar may have at most {most}")));
        }
        let bars = BarNumbers::inside(question.reach).ok_or_else(refusal)?;
        if question.need == Need::Outcome
            && let Some(plan) = Plan::new(question.reach, bars.count)
            && plan.words() <= budget * WORDS_PER_POSITION
        {
            return shortcut(plan.solve(question.play, allowance.control)?);
        }
        if bars.count as u128 > most {
            return Err(refusal());
        }
        allowance.control.begin(bars.count as u64, "positions");
        let store = match question.need {
            Need::Outcome => Store::Wins(bars.sieve(question.play, allowance.control)?),
            Need::Value if squares < 0x100 => {
                Store::Bytes(bars.values(question.play, allowance.control)?)
            }
            Need::Value => Store::Words(bars.values(question.play, allowance.control)?),
        };
        shortcut(BarValues { bars, store })
    }
}

impl Presentation for Chomp {
    fn picture(&self) -> Picture {
        Picture::Bar
    }

    fn summary(&self) -> String {
        "Eat a square with all those below it and to its right, but never the poisoned corner."
            .into()
    }

    fn phrase(&self, _from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        format!("bite at row {}, column {}", at.start + 1, with[0] + 1)
    }

    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let &[row @ 1..=MAX_HEAP, column] = numbers else { return None };
        let bitten = |(&length, at)| if at < row { length } else { i128::min(length, column - 1) };
        Some(from.iter().zip(1..).map(bitten).collect())
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        if position[0] > BOARD || position.len() > BOARD as usize {
            return None;
        }
        let rows = position.iter().filter(|&&length| length > 0);
        let row = |&length: &i128| format!("  {length:>2} {}", " ■".repeat(length as usize));
        Some(rows.map(row).collect::<Vec<_>>().join("\n").replacen('■', "×", 1))
    }
}

enum Store {
    Wins(Vec<u64>),
    Bytes(Vec<u8>),
    Words(Vec<u32>),
}

struct BarValues {
    bars: BarNumbers,
    store: Store,
}

impl Strategy for BarValues {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let number = self.bars.number(position.iter().map(|&row| row as usize));
        Ok(match &self.store {
            Store::Wins(wins) => (wins[number / 64] >> (number % 64) & 1).into(),
            Store::Bytes(values) => values[number].into(),
            Store::Words(values) => values[number].into(),
        })
    }

    fn has_values(&self) -> bool {
        !matches!(self.store, Store::Wins(_))
    }

    fn explain(&self, _position: &[i128], _: Allowance) -> Result<Vec<String>> {
        Ok(explained(self.bars.count))
    }
}
