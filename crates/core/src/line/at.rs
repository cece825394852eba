//! The text of a line of positions.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use crate::expr::Expr;
use crate::text::shortened;
use crate::{Error, Result, argument};

/// The coordinates of a position, as expressions in n and a family's variables.
#[derive(Clone, Debug)]
pub struct At {
    /// Variable 0 is n, and the family's follow.
    pub(super) coordinates: Arc<[Expr]>,
}

impl At {
    /// Reads `2*n`, `(5, n)` or `r, n`.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self> {
        let read = || {
            if variables.contains(&"n") {
                return Err(Error::input("n counts the positions, so no variable may be called n"));
            }
            let names = [&["n"], variables].concat();
            let coordinates = Expr::list(text, &names)?;
            if !coordinates.iter().any(reads_n) {
                return Err(Error::input("expected n in the position, as in (5, n)")
                    .at(text, 0..text.len()));
            }
            Ok(Self { coordinates: coordinates.into() })
        };
        read().map_err(|error| error.within(argument("at")))
    }

    /// Whether the position is the heap n, as it is for a game on heaps when nothing is said.
    pub fn is_heap(&self) -> bool {
        matches!(&self.coordinates[..], [only] if is_n(only))
    }

    /// Its part of a checkpoint's key, which does not depend on spacing.
    pub fn flag(&self) -> String {
        format!(" --at {}", self.to_string().split_whitespace().collect::<String>())
    }
}

pub(super) fn reads_n(expr: &Expr) -> bool {
    expr.variables().any(|variable| variable == 0)
}

pub(super) fn is_n(expr: &Expr) -> bool {
    expr.text().trim_matches(|c: char| c.is_whitespace() || "()".contains(c)) == "n"
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&position_text(&self.coordinates.iter().map(Expr::text).collect::<Vec<_>>()))
    }
}

pub(super) fn position_text(coordinates: &[impl Borrow<str>]) -> String {
    let list = coordinates.join(", ");
    if coordinates.len() == 1 { list } else { format!("({list})") }
}

/// A game's name within `width` characters, and the line along which it is looked at.
pub fn title(name: &str, width: usize, at: Option<&str>) -> String {
    let at = at.map_or(String::new(), |at| format!(" at {}", shortened(at, width)));
    shortened(name, width) + &at
}

/// A line on which n is one coordinate and the others are constants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The position at n = 0.
    pub start: Vec<i128>,
    /// Which coordinate is n.
    pub axis: usize,
}

/// The values along a [`Row`], from n = 0 and without end.
pub type RowValues = Box<dyn FnMut() -> u64>;
