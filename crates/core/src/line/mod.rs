//! A line of positions, one for each n, along which any game has a sequence of values.

mod at;
mod table;

use std::sync::{Arc, OnceLock};

pub use at::{At, Reaches, Row, RowValues, title};
use at::{is_n, position_text, reads_n};
pub use table::{MoveTable, Step};

use crate::expr::Expr;
pub use crate::game::Line;
use crate::sequence::Play;
use crate::text::grouped;
use crate::words::tuple;
use crate::{Control, Game, Result, argument};

impl Game {
    /// The same game, with the positions on a line for heaps. `values` are those of the variables
    /// with which `at` was read.
    pub fn along(self, at: &At, values: &[i64]) -> Result<Self> {
        at.fits(self.shape(), || self.title())?;
        let (game, variables) = (self.clone(), [&[0], values].concat());
        let mut line = Line { game, at: at.clone(), variables, row: None, table: OnceLock::new() };
        line.row = line.as_row();
        let mut along = self;
        along.line = Some(Arc::new(line));
        Ok(along)
    }

    /// The positions of its sequence: those on its line, or else its single heaps.
    pub fn walker(&self) -> Walker<'_> {
        self.line().map(Line::walker).unwrap_or_default()
    }
}

impl Line {
    fn as_row(&self) -> Option<Row> {
        let coordinates = &self.at.coordinates;
        let axis = self.at.count().and(coordinates.iter().position(is_n))?;
        // Several heaps of a game on heaps are a sum, and not one position with coordinates.
        let is_one_part = self.game.shape().part.is_none_or(|part| part == coordinates.len());
        let is_row = is_one_part && coordinates.iter().filter(|&expr| reads_n(expr)).count() == 1;
        let start = is_row.then(|| self.walker().position(0).ok().map(<[i128]>::to_vec))??;
        Some(Row { start, axis })
    }

    /// The position with the values of its variables, such as `(5, n)` for `(r, n)`.
    pub fn text(&self) -> String {
        let show = |expr: &Expr| {
            let value =
                (!reads_n(expr) && !expr.tree.is_list()).then(|| expr.eval(&self.variables).ok());
            value.flatten().map_or(expr.text().to_owned(), |value| value.to_string())
        };
        match &self.at.graph {
            Some(graph) => graph.text(&show),
            None => position_text(&Vec::from_iter(self.at.coordinates.iter().map(show))),
        }
    }

    /// The moves along the line, if it is a row and the game can show that they repeat.
    pub fn move_table(&self) -> Option<&MoveTable> {
        self.table.get_or_init(|| self.game.rule()?.row_table(self.row.as_ref()?)).as_ref()
    }

    /// Its values, if it is a row that the game can work along by itself.
    pub fn row_values(&self, play: Play) -> Option<RowValues> {
        self.game.row_values(self.row.as_ref()?, play)
    }

    pub fn walker(&self) -> Walker<'_> {
        Walker { line: Some(self), variables: self.variables.clone(), position: Vec::new() }
    }

    /// The reach of the n in `range`, all of which must give positions.
    pub fn reach(&self, range: impl Iterator<Item = u64>, control: &Control) -> Result<Reaches> {
        let (mut walker, mut reaches) = (self.walker(), Reaches::default());
        for n in range {
            control.check()?;
            reaches.add(walker.position(n)?);
        }
        Ok(reaches)
    }
}

/// Works out a line's positions, with no allocation for each.
#[derive(Default)]
pub struct Walker<'a> {
    line: Option<&'a Line>,
    variables: Vec<i64>,
    position: Vec<i128>,
}

impl Walker<'_> {
    /// The position at `n`, which is below 2^63, or an error that names n if there is none.
    pub fn position(&mut self, n: u64) -> Result<&[i128]> {
        let Some(Line { game, at, .. }) = self.line else {
            self.position.clear();
            self.position.push(n.into());
            return Ok(&self.position);
        };
        let place = || format!("{} with n = {}", argument("at"), grouped(n));
        self.variables[0] = n as i64;
        at.place(&self.variables, &mut self.position).map_err(|error| error.within(place()))?;
        game.shape().check(&self.position).map_err(|error| {
            let position = tuple(&self.position);
            error.within(format!("{} gives {position}, no position of {}", place(), game.title()))
        })?;
        Ok(&self.position)
    }
}
