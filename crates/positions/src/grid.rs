//! The values of a game's positions of two coordinates.

use std::ops::Range;

use grundy_core::game::{Allowance, Game, Need, Order, Shape, Shortcut};
use grundy_core::line::{At, Reaches};
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Column, Data};
use grundy_core::text::grouped;
use grundy_core::{Error, Result, argument};

use crate::solver::by_length;
use crate::table::{allow_search, cell};

/// The largest side of a grid.
pub const MAX_SIZE: u64 = 16_384;
/// Rows a batch. More take more memory; fewer cost the writer more calls.
const BATCH_ROWS: u64 = 1 << 16;

/// The Grundy values (normal or misère) for 0 ≤ x, y < size.
pub struct Grid {
    pub size: u64,
    shape: Shape,
    plane: Option<Plane>,
    strategy: Shortcut,
}

/// A position for each x and y.
#[derive(Clone)]
pub struct Plane {
    pub at: At,
    /// The values of the family's variables.
    pub values: Vec<i64>,
}

impl Plane {
    /// Puts the numbers at (x, y) into `position`, and says whether they are a position.
    pub fn place(&self, shape: Shape, x: u64, y: u64, position: &mut Vec<i128>) -> Result<bool> {
        let placed = self.at.place(&[&[x as i64, y as i64], &self.values[..]].concat(), position);
        placed
            .map_err(|error| error.within(format!("{} with x = {x}, y = {y}", argument("at"))))?;
        Ok(shape.check(position).is_ok())
    }
}

impl Grid {
    /// Refuses a size or a game that has no grid.
    pub fn allow(game: &Game, size: u64, plane: Option<&Plane>) -> Result<()> {
        match size {
            0 => return Err(Error::input("a grid's size must be at least 1")),
            1..=MAX_SIZE => {}
            _ => {
                let (size, most) = (grouped(size), grouped(MAX_SIZE));
                return Err(Error::limit(format!(
                    "a grid of size {size} is past the limit of {most}"
                )));
            }
        }
        match (plane, game.shape().coordinates) {
            (Some(plane), _) => plane.at.fits(game.shape(), || game.title()),
            (None, None | Some(2)) => Ok(()),
            (None, Some(_)) => game.shape().check(&[0, 0]).map_err(|error| {
                let advice =
                    format!("; {} gives a plane of them, such as '(x, y, 1)'", argument("at"));
                error.within(game.title()).adding(advice)
            }),
        }
    }

    pub fn new(
        game: &Game,
        size: u64,
        plane: Option<Plane>,
        play: Play,
        allowance: Allowance<'_>,
    ) -> Result<Self> {
        Self::allow(game, size, plane.as_ref())?;
        let (shape, mut reaches, mut position) = (game.shape(), Reaches::default(), Vec::new());
        match &plane {
            None => reaches.add(&[i128::from(size) - 1; 2]),
            Some(plane) => (0..size).try_for_each(|x| {
                for y in 0..size {
                    if plane.place(shape, x, y, &mut position)? {
                        reaches.add(&position);
                    }
                }
                allowance.control.check()
            })?,
        }
        let strategy = by_length(game, &reaches, play, Need::Value, allowance)?;
        allow_search(&*strategy, u128::from(size * size / 2), allowance)?;
        Ok(Self { size, shape, plane, strategy })
    }

    /// The value of (x, y), both below the size; `None` if that is no position.
    #[inline]
    pub fn get(&self, x: u64, y: u64) -> Result<Option<u64>> {
        if let Some(plane) = &self.plane {
            let mut position = Vec::new();
            let legal = plane.place(self.shape, x, y, &mut position)?;
            return legal.then(|| Ok(cell(self.strategy.value(&position)?)? as u64)).transpose();
        }
        let legal = i128::from(x.min(y)) >= self.shape.least
            && match self.shape.order {
                Order::Set => x != y,
                Order::Partition => x >= y && x > 0,
                Order::Multiset | Order::Tuple => true,
            };
        legal.then(|| Ok(self.strategy.value(&[x.into(), y.into()])? as u64)).transpose()
    }

    /// The values of x, in stretches that each make a batch of a good size. Those of one wave may be
    /// made side by side. A search takes them in one order only.
    pub fn waves(&self) -> Vec<Vec<Range<u64>>> {
        let lines = BATCH_ROWS.div_ceil(self.size);
        let stretches = (0..self.size).step_by(lines as usize).map(|x| x..self.size.min(x + lines));
        let width = if self.strategy.is_parallel() { rayon::current_num_threads() } else { 1 };
        Vec::from_iter(stretches).chunks(width).map(<[_]>::to_vec).collect()
    }

    /// A row for each cell with x in `lines`.
    pub fn batch(&self, lines: Range<u64>) -> Result<Batch> {
        if self.plane.is_some()
            || self.shape.least > 0
            || matches!(self.shape.order, Order::Set | Order::Partition)
        {
            return self.cells(lines, |x| (0..self.size).map(move |y| (x, y)));
        }
        let rows = ((lines.end - lines.start) * self.size) as usize;
        let [mut xs, mut ys, mut values] = [(); 3].map(|()| Vec::with_capacity(rows));
        for x in lines {
            xs.extend(std::iter::repeat_n(x as i64, self.size as usize));
            ys.extend(0..self.size as i64);
            self.strategy.row(x, self.size, &mut values)?;
        }
        Ok(Batch { columns: [xs, ys, values].map(Column::from).into() })
    }

    /// A row for each cell among the `places` of these lines.
    pub fn cells<I>(&self, lines: Range<u64>, places: impl Fn(u64) -> I) -> Result<Batch>
    where
        I: Iterator<Item = (u64, u64)>,
    {
        let rows = ((lines.end - lines.start) * self.size) as usize;
        let [mut xs, mut ys, mut values] = [(); 3].map(|()| Vec::with_capacity(rows));
        let mut valid = Vec::with_capacity(rows);
        for line in lines {
            xs.extend(places(line).map(|(x, _)| x as i64));
            ys.extend(places(line).map(|(_, y)| y as i64));
            for (x, y) in places(line) {
                let value = self.get(x, y)?;
                values.push(value.unwrap_or(0) as i64);
                valid.push(value.is_some());
            }
        }
        let valid = valid.contains(&false).then_some(valid);
        let grundy = Column { data: Data::Int(values), valid };
        Ok(Batch { columns: vec![xs.into(), ys.into(), grundy] })
    }
}
