//! A condition on many rows at once.
//!
//! Each operation runs over a block of rows in 64 bits, on both sides of every `and`, `or` and
//! `when`. A block in which anything overflows or has no value goes to [`Expr::eval`] row by row,
//! so the two cannot differ.

use std::ops::Range;

use super::{Binary, Expr, Node, Relation, Tree};
use crate::Error;

/// Rows in a block: enough to hide the walk over the tree, and few enough for the fastest cache.
const BLOCK: usize = 512;

/// The values of a variable.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Column(&'a [i64]),
    /// 1 where the column has 0, and else 0.
    IsZero(&'a [i64]),
    Constant(i64),
}

impl Input<'_> {
    fn at(self, row: usize) -> i64 {
        match self {
            Self::Column(cells) => cells[row],
            Self::IsZero(cells) => (cells[row] == 0).into(),
            Self::Constant(value) => value,
        }
    }
}

impl Expr {
    /// Those of the first `rows` rows in which it is false, or the first in which it has no value.
    pub fn false_rows(&self, inputs: &[Input], rows: usize) -> Result<Vec<usize>, (usize, Error)> {
        let (tree, mut found) = (self.tree().ok(), Vec::new());
        let mut block = Block { inputs, rows: 0..0, spare: Vec::new() };
        let (mut variables, mut stack) = (vec![0; inputs.len()], Vec::new());
        for start in (0..rows).step_by(BLOCK) {
            block.rows = start..rows.min(start + BLOCK);
            if let Some(truths) = tree.as_ref().and_then(|tree| block.eval(tree)) {
                if truths.contains(&0) {
                    found.extend(block.rows.clone().filter(|row| truths[row - start] == 0));
                }
                block.spare.push(truths);
                continue;
            }
            for row in block.rows.clone() {
                variables.iter_mut().zip(inputs).for_each(|(value, input)| *value = input.at(row));
                if self.eval(&variables, &mut stack).map_err(|error| (row, error))? == 0 {
                    found.push(row);
                }
            }
        }
        Ok(found)
    }
}

struct Block<'a> {
    inputs: &'a [Input<'a>],
    rows: Range<usize>,
    /// Vectors to use again.
    spare: Vec<Vec<i64>>,
}

impl Block<'_> {
    fn eval(&mut self, tree: &Tree) -> Option<Vec<i64>> {
        match &tree.node {
            Node::Number(value) => Some(self.load(Input::Constant((*value).try_into().ok()?))),
            Node::Variable(slot) => Some(self.load(self.inputs[*slot])),
            Node::Unary(op, a) => {
                let mut cells = self.eval(a)?;
                for cell in &mut cells {
                    *cell = op.apply((*cell).into()).ok()?.try_into().ok()?;
                }
                Some(cells)
            }
            Node::Binary(op, a, b) => match op {
                Binary::Add => self.join(a, b, i64::checked_add),
                Binary::Subtract => self.join(a, b, i64::checked_sub),
                Binary::Multiply => self.join(a, b, i64::checked_mul),
                Binary::Xor => self.join(a, b, |a, b| Some(a ^ b)),
                Binary::Min => self.join(a, b, |a, b| Some(a.min(b))),
                Binary::Max => self.join(a, b, |a, b| Some(a.max(b))),
                Binary::Divide => self
                    .join(a, b, |a, b| if b > 0 { Some(a.div_euclid(b)) } else { wide(*op, a, b) }),
                Binary::Remainder => self
                    .join(a, b, |a, b| if b > 0 { Some(a.rem_euclid(b)) } else { wide(*op, a, b) }),
                Binary::Power | Binary::Gcd | Binary::Lcm => {
                    self.join(a, b, |a, b| wide(*op, a, b))
                }
            },
            Node::Compare(relation, a, b) => match relation {
                Relation::Less => self.test(a, b, |a, b| a < b),
                Relation::AtMost => self.test(a, b, |a, b| a <= b),
                Relation::Equal => self.test(a, b, |a, b| a == b),
                Relation::Unequal => self.test(a, b, |a, b| a != b),
                Relation::AtLeast => self.test(a, b, |a, b| a >= b),
                Relation::Greater => self.test(a, b, |a, b| a > b),
            },
            Node::Not(a) => {
                let mut cells = self.eval(a)?;
                cells.iter_mut().for_each(|cell| *cell = (*cell == 0).into());
                Some(cells)
            }
            Node::And(a, b) => self.test(a, b, |a, b| (a != 0) & (b != 0)),
            Node::Or(a, b) => self.test(a, b, |a, b| (a | b) != 0),
            Node::When(test, a, b) => {
                let (mut cells, a, b) = (self.eval(test)?, self.eval(a)?, self.eval(b)?);
                for (cell, (&a, &b)) in cells.iter_mut().zip(a.iter().zip(&b)) {
                    *cell = if *cell != 0 { a } else { b };
                }
                self.spare.extend([a, b]);
                Some(cells)
            }
        }
    }

    fn load(&mut self, input: Input) -> Vec<i64> {
        let (mut out, rows) = (self.spare.pop().unwrap_or_default(), self.rows.clone());
        out.clear();
        match input {
            Input::Column(cells) => out.extend_from_slice(&cells[rows]),
            Input::IsZero(cells) => out.extend(cells[rows].iter().map(|&c| i64::from(c == 0))),
            Input::Constant(value) => out.resize(rows.len(), value),
        }
        out
    }

    fn join(
        &mut self,
        a: &Tree,
        b: &Tree,
        op: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Vec<i64>> {
        let (mut cells, others) = (self.eval(a)?, self.eval(b)?);
        for (cell, &other) in cells.iter_mut().zip(&others) {
            *cell = op(*cell, other)?;
        }
        self.spare.push(others);
        Some(cells)
    }

    fn test(&mut self, a: &Tree, b: &Tree, holds: impl Fn(i64, i64) -> bool) -> Option<Vec<i64>> {
        self.join(a, b, |a, b| Some(holds(a, b).into()))
    }
}

fn wide(op: Binary, a: i64, b: i64) -> Option<i64> {
    op.apply(a.into(), b.into()).ok()?.try_into().ok()
}
