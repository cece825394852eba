//! Vector subtraction games: take one of a list of pairs from a pair of heaps.

use std::collections::HashMap;

use grundy_core::Result;

use crate::plane;
use grundy_core::game::*;
use grundy_core::line::{MoveTable, Row, Step};
use grundy_core::words::{MEX_ACCOUNT, series, tallies, tuple};

/// The most vectors of a game. A value is at most their number, and is kept in 16 bits.
pub const MAX_VECTORS: usize = 10_000;

pub struct Vector {
    /// Increasing, with no negative coordinate, and not (0, 0).
    pub moves: Vec<[i128; 2]>,
}

impl Ruleset for Vector {
    fn name(&self) -> String {
        let moves: Vec<_> = self.moves.iter().map(|[a, b]| format!("({a},{b})")).collect();
        format!("vector:{}", moves.join(","))
    }

    fn is_notation(&self) -> bool {
        true
    }

    fn shape(&self) -> Shape {
        Shape { order: Order::Tuple, ..Shape::PAIR }
    }

    fn summary(&self) -> String {
        let moves: Vec<_> = self.moves.iter().map(|vector| tuple(vector)).collect();
        format!("Take {} from the pair of heaps.", series(&moves, "or"))
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        let left = self.moves.iter().map(|[a, b]| [position[0] - a, position[1] - b]);
        left.filter(|left| left[0] >= 0 && left[1] >= 0)
            .try_for_each(|left| moves.edit(0..2, &left))
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        Some(self.moves.contains(&[from[0] - to[0], from[1] - to[1]]))
    }

    fn strategy(
        &self,
        question: Question<'_>,
        allowance: Allowance<'_>,
    ) -> Result<Option<Shortcut>> {
        let (rows, width) = (question.reach[0] + 1, question.reach[1] + 1);
        let cells = (rows as u128).saturating_mul(width as u128);
        let what = format_args!("the values up to {}", tuple(question.reach));
        plane::allow(what, cells, allowance)?;
        let fits = self.moves.iter().filter(|&&[a, b]| a < rows && b < width);
        let moves: Vec<[usize; 2]> = fits.map(|vector| vector.map(|c| c as usize)).collect();
        let (rows, width) = (rows as usize, width as usize);

        let mut values: Vec<u16> = plane::zeros(cells, allowance.control)?;
        // For each value, the last cell that had it as an option.
        let mut seen = vec![usize::MAX; moves.len() + 2];
        for x in 0..rows {
            for y in 0..width {
                let cell = x * width + y;
                if cell % 4096 == 0 {
                    allowance.control.check()?;
                    allowance.control.reach(cell as u64);
                }
                let mut stuck = true;
                for [a, b] in moves.iter().filter(|&&[a, b]| a <= x && b <= y) {
                    seen[usize::from(values[cell - a * width - b])] = cell;
                    stuck = false;
                }
                values[cell] = match stuck {
                    true => question.play.terminal_value() as u16,
                    false => seen.iter().take_while(|&&last| last == cell).count() as u16,
                };
            }
        }
        shortcut(Table { width, values })
    }

    /// The states are the sizes of the other heap that play can reach.
    fn row_table(&self, row: &Row) -> Option<MoveTable> {
        let (axis, other) = (row.axis, 1 - row.axis);
        let (mut table, mut steps) = (MoveTable::new(axis, 1), Vec::new());
        let mut numbers = HashMap::from([(row.start[other], 0)]);
        table.states.push(row.start.clone());
        let mut next = 0;
        while let Some(heap) = table.states.get(next).map(|state| state[other]) {
            steps.clear();
            for vector in self.moves.iter().filter(|vector| vector[other] <= heap) {
                let left = heap - vector[other];
                let state = *numbers.entry(left).or_insert_with(|| {
                    table.states.push(if axis == 0 { vec![0, left] } else { vec![left, 0] });
                    table.states.len() - 1
                });
                steps.push(Step { back: vector[axis] as u64, state });
            }
            table.add(0, None, &mut steps);
            if table.is_too_large() {
                return None;
            }
            next += 1;
        }
        table.finish()
    }

    fn phrase(&self, from: &[i128], _at: std::ops::Range<usize>, with: &[i128]) -> String {
        format!("take ({}, {})", from[0] - with[0], from[1] - with[1])
    }

    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let &[a, b] = numbers else { return None };
        Some(vec![from[0] - a, from[1] - b])
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

struct Table {
    width: usize,
    values: Vec<u16>,
}

impl Strategy for Table {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(self.values[position[0] as usize * self.width + position[1] as usize].into())
    }

    fn explain(&self, _position: &[i128], _allowance: Allowance<'_>) -> Result<Vec<String>> {
        Ok(vec![MEX_ACCOUNT.into()])
    }
}
