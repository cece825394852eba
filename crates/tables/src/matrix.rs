//! A matrix as the table that it was made from, with a row for each cell that is not empty.

use grundy_core::expr::Tokens;
use grundy_core::notation::heap_game;
use grundy_core::table::{Batch, Cell, Column, Field, Kind, Sink, Source};
use grundy_core::{Control, Error, Result};

use crate::names::{Corner, GAME, corner, implied_cells, is_heaps_name};
use crate::text::whole;

/// The names of a matrix's heads and of its cells, if nothing says what they are.
pub const ACROSS: &str = "column";
pub const CELLS: &str = "value";
/// The heap that starts a row of a wrapped sequence, whose heads are `+0`, `+1` and so on.
const WRAPPED: &str = "row_start";

struct Unfolded {
    matrix: Box<dyn Source>,
    /// The columns that label the rows, then the heads, the cells, and perhaps `status`.
    fields: Vec<Field>,
    keys: usize,
}

/// `table` with a row a cell, if it has such a corner. With `unnamed`, it is enough that numbers or
/// games head all columns after the first.
pub fn unfolded(
    table: Box<dyn Source>,
    unnamed: bool,
    control: &Control,
) -> Result<Box<dyn Source>> {
    let all = table.fields();
    let is_number = |field: &Field| whole(&field.name).is_some();
    let is_game = |field: &Field| Tokens::has_arrow(&field.name) || heap_game(&field.name).is_ok();
    let named = all.iter().enumerate().find_map(|(at, field)| Some((at + 1, corner(&field.name)?)));
    let (keys, Corner { down, across, value }) = match (named, all) {
        (Some(named), _) if named.0 < all.len() => named,
        (None, [first, heads @ ..]) if unnamed && heads.len() > 1 && !is_number(first) => {
            let (down, across) = match (first.name.as_str(), heads.iter().all(is_number)) {
                (_, true) if heads[0].name == "+0" => (WRAPPED, "heap"),
                ("x", true) => ("x", "y"),
                ("y", true) => ("y", "x"),
                (GAME, true) => (GAME, "heap"),
                (down, true) => (down, ACROSS),
                (down, false) if is_heaps_name(down) && heads.iter().all(is_game) => ("heap", GAME),
                _ => return Ok(table),
            };
            (1, Corner { down, across, value: None })
        }
        _ => return Ok(table),
    };
    let value = value.or(implied_cells(down, across)).unwrap_or(CELLS);
    // A column with a conjecture in it is text.
    let texts: Vec<usize> = (keys..all.len()).filter(|&at| all[at].kind == Kind::Text).collect();
    let (mut has_words, mut has_marks) = (false, false);
    if !texts.is_empty() {
        table.scan(&texts, &mut |batch| {
            for cell in batch.columns.iter().flat_map(Column::cells) {
                has_marks |= unmarked(cell).1;
                has_words |= matches!(unmarked(cell).0, Cell::Text(_));
            }
            control.check()
        })?;
    }
    let has_floats = all[keys..].iter().any(|field| field.kind == Kind::Float);
    let kind = if has_words {
        Kind::Text
    } else if has_floats {
        Kind::Float
    } else {
        Kind::Int
    };
    let mut fields = all[..keys].to_vec();
    down.clone_into(&mut fields[keys - 1].name);
    let has_numbers = across != GAME && all[keys..].iter().all(is_number);
    fields.push(if has_numbers { Field::int(across) } else { Field::text(across) });
    fields.push(Field { name: value.into(), kind });
    fields.extend(has_marks.then(|| Field::text("status")));
    Ok(Box::new(Unfolded { matrix: table, fields, keys }))
}

/// A cell without the `?` that marks it as unproved, and whether it had one.
fn unmarked(cell: Cell<'_>) -> (Cell<'_>, bool) {
    let Cell::Text(text) = cell else { return (cell, false) };
    let bare = text.trim_end_matches('?');
    let word = if bare.is_empty() { Cell::Null } else { Cell::Text(bare) };
    (bare.parse().map_or(word, Cell::Int), bare.len() < text.len())
}

impl Source for Unfolded {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn check_name(&self, _: usize) -> Result<()> {
        (0..self.matrix.fields().len()).try_for_each(|column| self.matrix.check_name(column))
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let (all, keys) = (self.matrix.fields(), self.keys);
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields[i].clone()).collect();
        // The heaps of one game stay together.
        let by_columns = self.fields[keys - 1].name == "heap";
        let is_wrapped = self.fields[0].name == WRAPPED;
        let (mut has_rows, mut has_cells) = (false, false);
        self.matrix.scan(&Vec::from_iter(0..all.len()), &mut |wide| {
            let (mut long, rows, heads) = (Batch::new(&fields), wide.rows(), all.len() - keys);
            for at in 0..rows * heads {
                let (row, head) =
                    if by_columns { (at % rows, at / rows) } else { (at / heads, at % heads) };
                let (value, is_marked) = unmarked(wide.columns[keys + head].cell(row));
                if value == Cell::Null && !is_marked {
                    continue;
                }
                has_cells = true;
                let name = &all[keys + head].name;
                let number = match wide.columns[0].cell(row) {
                    Cell::Int(start) if is_wrapped => {
                        whole(name).and_then(|n| n.checked_add(start))
                    }
                    _ => whole(name).filter(|_| !is_wrapped),
                };
                let status = match (is_marked, value) {
                    (false, _) => "proved",
                    (true, Cell::Null) => "open",
                    (true, _) => "conjectured",
                };
                for ((column, field), &place) in long.columns.iter_mut().zip(&fields).zip(columns) {
                    match (place.checked_sub(keys), field.kind, value) {
                        (None, ..) => column.push(wide.columns[place].cell(row)),
                        (Some(0), Kind::Int, _) => {
                            column.push(number.map_or(Cell::Null, Cell::Int))
                        }
                        (Some(0), ..) => column.push(Cell::Text(name)),
                        (Some(1), Kind::Text, Cell::Int(n)) => {
                            column.push(Cell::Text(&n.to_string()))
                        }
                        (Some(1), Kind::Text, Cell::Float(x)) => {
                            column.push(Cell::Text(&x.to_string()))
                        }
                        (Some(1), Kind::Float, Cell::Int(n)) => column.push(Cell::Float(n as f64)),
                        (Some(1), ..) => column.push(value),
                        _ => column.push(Cell::Text(status)),
                    }
                }
            }
            has_rows |= rows > 0;
            if long.rows() > 0 { sink(long) } else { Ok(()) }
        })?;
        match has_rows && !has_cells {
            true => Err(Error::input("every cell of the matrix is empty")),
            false => Ok(()),
        }
    }
}
