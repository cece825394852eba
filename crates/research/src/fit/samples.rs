//! The data that a formula must fit, and how much of it must be held back.

use std::collections::BTreeMap;

use grundy_core::table::{Cell, Source};
use grundy_core::text::grouped;
use grundy_core::unproved::{Unproved, status_column};
use grundy_core::{Control, Error, Result};

pub(super) const MAX_VARIABLES: usize = 4;
/// The most distinct points.
pub(super) const MAX_POINTS: usize = 1_000_000;
/// The samples that must confirm each class's polynomial, and a whole formula. Fewer would find
/// formulas in noise; more would need longer sweeps.
pub(super) const TESTS_IN_CLASS: usize = 2;
pub(super) const TESTS_IN_ALL: usize = 3;

/// The values of the variables. Those that are not in use are 0.
pub(super) type Point = [i64; MAX_VARIABLES];

/// What is to be explained at one point.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    pub at: Point,
    pub value: i64,
}

/// Whether enough of `all` samples remain to test a formula that `fitted` of them determine.
pub(super) fn is_tested(fitted: usize, all: usize) -> bool {
    all.saturating_sub(fitted) >= TESTS_IN_ALL.max(fitted.div_ceil(2))
}

/// Values at points of any number of variables.
#[derive(Default)]
pub(super) struct Points {
    pub width: usize,
    /// A point after another.
    pub coordinates: Vec<i64>,
    pub values: Vec<i64>,
}

impl Points {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn at(&self, row: usize) -> &[i64] {
        &self.coordinates[row * self.width..][..self.width]
    }

    /// The largest number of a point, whatever its sign.
    pub fn size(&self, row: usize) -> u64 {
        self.at(row).iter().map(|x| x.unsigned_abs()).max().unwrap_or(0)
    }

    pub fn column(&self, variable: usize) -> impl Iterator<Item = i64> {
        self.coordinates.iter().skip(variable).step_by(self.width).copied()
    }

    pub fn varies(&self, variable: usize) -> bool {
        self.column(variable).min() != self.column(variable).max()
    }

    /// In just these `variables`.
    pub fn only(self, variables: &[usize]) -> Self {
        let points = self.coordinates.chunks(self.width);
        let coordinates = points.flat_map(|at| variables.iter().map(|&i| at[i])).collect();
        Self { width: variables.len(), coordinates, values: self.values }
    }

    /// Without the first `count`.
    pub fn after(&self, count: usize) -> Self {
        let coordinates = self.coordinates[count * self.width..].to_vec();
        Self { width: self.width, coordinates, values: self.values[count..].to_vec() }
    }

    /// For the forms that take at most [`MAX_VARIABLES`].
    pub fn samples(&self) -> Vec<Observation> {
        let at = |row: usize| std::array::from_fn(|i| self.at(row).get(i).copied().unwrap_or(0));
        (0..self.len()).map(|row| Observation { at: at(row), value: self.values[row] }).collect()
    }
}

/// The samples of a table.
#[derive(Default)]
pub(super) struct Samples {
    /// In increasing order.
    pub points: Points,
    /// The first point that has two values, and those.
    pub clash: Option<(Vec<i64>, [i64; 2])>,
    /// Rows with a null.
    pub skipped: u64,
    /// Among the rows that are used.
    pub unproved: Unproved,
}

impl Samples {
    /// Reads the `columns`: the variables and, last, what they explain. Rows whose first variable
    /// is below `from` are left out.
    pub fn read(
        table: &dyn Source,
        columns: &[usize],
        from: Option<i64>,
        control: &Control,
    ) -> Result<Self> {
        let (mut samples, mut points) = (Self::default(), BTreeMap::new());
        let variables = columns.len() - 1;
        control.begin(0, "rows");
        let read = Vec::from_iter(columns.iter().copied().chain(status_column(table.fields())));
        table.scan(&read, &mut |batch| {
            control.check()?;
            control.advance(batch.rows() as u64);
            for row in 0..batch.rows() {
                let cell = |column: usize| match batch.columns[column].cell(row) {
                    Cell::Int(number) => Some(number),
                    _ => None,
                };
                if cell(0).zip(from).is_some_and(|(first, from)| first < from) {
                    continue;
                }
                let at: Vec<i64> = (0..variables).map_while(cell).collect();
                let value = cell(variables).filter(|_| at.len() == variables);
                if let Some((_, status)) = value.zip(batch.columns.get(columns.len())) {
                    samples.unproved.add(status.cell(row));
                }
                match value {
                    None => samples.skipped += 1,
                    Some(_) if samples.clash.is_some() => {}
                    Some(value) => {
                        let first = *points.entry(at.clone()).or_insert(value);
                        samples.clash = (first != value).then_some((at, [first, value]));
                    }
                }
                if points.len() > MAX_POINTS {
                    let (most, plural) =
                        (grouped(MAX_POINTS), if variables > 1 { "s" } else { "" });
                    return Err(Error::limit(format!(
                        "fit takes at most {most} values of the variable{plural}"
                    )));
                }
            }
            Ok(())
        })?;
        let values = points.values().copied().collect();
        let coordinates = points.into_keys().flatten().collect();
        samples.points = Points { width: variables, coordinates, values };
        Ok(samples)
    }
}
