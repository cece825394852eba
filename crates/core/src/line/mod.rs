//! A line of positions, one for each n, along which any game has a sequence of values.

mod table;

use std::borrow::Borrow;
use std::fmt;
use std::sync::{Arc, OnceLock};

pub use table::{MoveTable, Step};

use crate::expr::Expr;
use crate::text::{counted, grouped, shortened};
use crate::words::tuple;
use crate::{Control, Error, Game, Result, argument};

/// The coordinates of a position, as expressions in n and a family's variables.
#[derive(Clone, Debug)]
pub struct At {
    /// Variable 0 is n, and the family's follow.
    coordinates: Arc<[Expr]>,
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

fn reads_n(expr: &Expr) -> bool {
    expr.variables().any(|variable| variable == 0)
}

fn is_n(expr: &Expr) -> bool {
    expr.text().trim_matches(|c: char| c.is_whitespace() || "()".contains(c)) == "n"
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&position_text(&self.coordinates.iter().map(Expr::text).collect::<Vec<_>>()))
    }
}

fn position_text(coordinates: &[impl Borrow<str>]) -> String {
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

/// One game on one line.
pub struct Line {
    game: Game,
    at: At,
    /// A place for n, and the values of the family's variables.
    variables: Vec<i64>,
    row: Option<Row>,
    table: OnceLock<Option<MoveTable>>,
}

impl Line {
    /// `values` are those of the variables with which `at` was read.
    pub fn new(game: Game, at: &At, values: &[i64]) -> Result<Self> {
        let given = at.coordinates.len();
        if let Some(wanted) = game.shape().coordinates.filter(|&wanted| wanted != given) {
            return Err(Error::input(format!(
                "{} gives {}, but a position of {} has {wanted}",
                argument("at"),
                counted(given, "number"),
                game.title()
            )));
        }
        let variables = [&[0], values].concat();
        let mut line = Self { game, at: at.clone(), variables, row: None, table: OnceLock::new() };
        line.row = line.as_row();
        Ok(line)
    }

    fn as_row(&self) -> Option<Row> {
        let coordinates = &self.at.coordinates;
        let axis = coordinates.iter().position(is_n)?;
        // Several heaps of a game on heaps are a sum, and not one position with coordinates.
        let is_one_part = self.game.shape().part.is_none_or(|part| part == coordinates.len());
        let is_row = is_one_part && coordinates.iter().filter(|&expr| reads_n(expr)).count() == 1;
        let start = is_row.then(|| self.walker().position(0).ok().map(<[i128]>::to_vec))??;
        Some(Row { start, axis })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn at(&self) -> &At {
        &self.at
    }

    /// The position with the values of its variables, such as `(5, n)` for `(r, n)`.
    pub fn text(&self) -> String {
        let shown = self.at.coordinates.iter().map(|expr| {
            let value = (!reads_n(expr)).then(|| expr.eval(&self.variables, &mut Vec::new()).ok());
            value.flatten().map_or(expr.text().to_owned(), |value| value.to_string())
        });
        position_text(&shown.collect::<Vec<_>>())
    }

    pub fn row(&self) -> Option<&Row> {
        self.row.as_ref()
    }

    /// The moves along the line, if it is a row and the game can show that they repeat.
    pub fn move_table(&self) -> Option<&MoveTable> {
        self.table.get_or_init(|| self.game.row_table(self.row()?)).as_ref()
    }

    pub fn walker(&self) -> Walker<'_> {
        let (position, stack) = Default::default();
        Walker { line: self, variables: self.variables.clone(), position, stack }
    }

    /// The largest that each coordinate gets for n in `range`, all of which must give positions.
    pub fn reach(&self, range: impl Iterator<Item = u64>, control: &Control) -> Result<Vec<i128>> {
        let (mut walker, mut reach) = (self.walker(), vec![0i128; self.at.coordinates.len()]);
        for n in range {
            control.check()?;
            for (most, &coordinate) in reach.iter_mut().zip(walker.position(n)?) {
                if coordinate.abs() > most.abs() {
                    *most = coordinate;
                }
            }
        }
        Ok(reach)
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.game, self.at)
    }
}

/// Works out a line's positions, with no allocation for each.
pub struct Walker<'a> {
    line: &'a Line,
    variables: Vec<i64>,
    position: Vec<i128>,
    stack: Vec<i128>,
}

impl Walker<'_> {
    /// The position at `n`, which is below 2^63, or an error that names n if there is none.
    pub fn position(&mut self, n: u64) -> Result<&[i128]> {
        let Line { game, at, .. } = self.line;
        let place = || format!("{} with n = {}", argument("at"), grouped(n));
        self.variables[0] = n as i64;
        self.position.clear();
        for expr in at.coordinates.iter() {
            let coordinate = expr.eval(&self.variables, &mut self.stack);
            self.position.push(coordinate.map_err(|error| error.within(place()))?);
        }
        game.shape().check(&self.position).map_err(|error| {
            let position = tuple(&self.position);
            error.within(format!("{} gives {position}, no position of {}", place(), game.title()))
        })?;
        Ok(&self.position)
    }
}
