//! A table as a matrix: a row for each value of some columns, and a column for each of another.

use std::collections::{HashMap, HashSet};

use grundy_core::table::{Batch, Cell, Column, Field, Frame, Kind, Source};
use grundy_core::text::{grouped, shortened};
use grundy_core::unproved::{Unproved, status_column};
use grundy_core::{Control, Error, Result};

/// The most columns and cells of a matrix, which is held in memory.
pub const MOST_COLUMNS: usize = 2_000;
const MOST_CELLS: usize = 4_000_000;

/// The places of the columns that make a matrix.
#[derive(Clone)]
pub struct Pivot {
    pub rows: Vec<usize>,
    pub column: usize,
    pub value: usize,
}

/// The cells of a matrix that come from rows which are not proved.
#[derive(Default)]
pub struct Marks {
    /// Their rows and columns.
    pub cells: HashSet<(usize, usize)>,
    count: Unproved,
    /// Whether one of them holds a value, and not the null of an open game.
    pub has_value: bool,
}

impl Marks {
    /// What a mark means, if there is one.
    pub fn note(&self) -> Option<String> {
        (!self.cells.is_empty()).then(|| format!("Not proved: {}.", self.count))
    }
}

/// The distinct cells of some columns, numbered as they come.
struct Heads {
    numbers: HashMap<Vec<String>, usize>,
    cells: Batch,
}

impl Heads {
    fn new(fields: &[Field]) -> Self {
        Self { numbers: HashMap::new(), cells: Batch::new(fields) }
    }

    fn number(&mut self, columns: &[Column], row: usize) -> usize {
        let key = columns.iter().map(|column| text(column.cell(row))).collect();
        *self.numbers.entry(key).or_insert_with(|| {
            self.cells.columns.iter_mut().zip(columns).for_each(|(to, of)| to.push(of.cell(row)));
            self.cells.rows() - 1
        })
    }

    /// Their numbers: by size if the labels are the numbers of one column, and else as they came.
    fn order(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.cells.rows()).collect();
        if let [only] = &self.cells.columns[..] {
            order.sort_by(|&a, &b| match (only.cell(a), only.cell(b)) {
                (Cell::Int(a), Cell::Int(b)) => a.cmp(&b),
                (Cell::Float(a), Cell::Float(b)) => a.total_cmp(&b),
                (a, b) => (a == Cell::Null).cmp(&(b == Cell::Null)),
            });
        }
        order
    }
}

fn text(cell: Cell<'_>) -> String {
    match cell {
        Cell::Int(number) => number.to_string(),
        Cell::Float(number) => format!("{number:?}"),
        Cell::Text(text) => text.to_owned(),
        _ => "null".to_owned(),
    }
}

impl Pivot {
    /// The matrix. A place that no row of `table` fills is null, and one that two fill is an error.
    pub fn matrix(&self, table: &dyn Source, control: &Control) -> Result<(Frame, Marks)> {
        let mut read = [&self.rows[..], &[self.column, self.value]].concat();
        let named: Vec<Field> = read.iter().map(|&place| table.fields()[place].clone()).collect();
        let (keys, kind) = (self.rows.len(), named[read.len() - 1].kind);
        let (mut rows, mut columns) = (Heads::new(&named[..keys]), Heads::new(&named[keys..=keys]));
        let (mut values, mut places) = (Column::new(kind), HashMap::new());
        // A matrix that shows the status needs no marks.
        let status = status_column(table.fields()).filter(|status| !read.contains(status));
        read.extend(status);
        let mut marks = Marks::default();
        table.scan(&read, &mut |batch| {
            control.check()?;
            for row in 0..batch.rows() {
                let down = rows.number(&batch.columns[..keys], row);
                let across = columns.number(&batch.columns[keys..=keys], row);
                allow(rows.cells.rows(), columns.cells.rows())?;
                let status = batch.columns.get(keys + 2);
                let is_marked = status.is_some_and(|status| marks.count.add(status.cell(row)));
                if places.insert((down, across), (values.len(), is_marked)).is_some() {
                    return Err(repeated(&named[..=keys], &batch, row));
                }
                values.push(batch.columns[keys + 1].cell(row));
            }
            Ok(())
        })?;
        let (down, mut fields) = (rows.order(), named[..keys].to_vec());
        let mut matrix = rows.cells.picked(&down);
        for across in columns.order() {
            fields.push(Field { name: text(columns.cells.columns[0].cell(across)), kind });
            let mut column = Column::new(kind);
            for &row in &down {
                let place = places.get(&(row, across));
                let cell = place.map_or(Cell::Null, |&(at, _)| values.cell(at));
                if let Some((_, true)) = place {
                    marks.cells.insert((column.len(), matrix.columns.len()));
                    marks.has_value |= cell != Cell::Null;
                }
                column.push(cell);
            }
            matrix.columns.push(column);
        }
        Ok((Frame { fields, rows: matrix, metadata: None }, marks))
    }
}

fn allow(rows: usize, columns: usize) -> Result<()> {
    if columns <= MOST_COLUMNS && rows * columns <= MOST_CELLS {
        return Ok(());
    }
    let (columns, cells) = (grouped(MOST_COLUMNS), grouped(MOST_CELLS));
    Err(Error::limit(format!("a matrix has at most {columns} columns and {cells} cells")))
}

fn repeated(fields: &[Field], batch: &Batch, row: usize) -> Error {
    let pairs = fields.iter().zip(&batch.columns).map(|(Field { name, kind }, column)| {
        let cell = shortened(&text(column.cell(row)), 40);
        if *kind == Kind::Text { format!("{name} '{cell}'") } else { format!("{name} = {cell}") }
    });
    let place = pairs.collect::<Vec<_>>().join(" and ");
    Error::input(format!("two rows have {place}, but a matrix has only one place for them"))
}
