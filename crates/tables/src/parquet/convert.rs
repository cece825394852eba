//! From polars' many types of arrays to our three kinds of column.

use std::fmt::Display;

use grundy_core::table::{Cell, Column, Data, Field, Kind, Texts};
use grundy_core::{Error, Result};
use polars_arrow::array::{Array, BooleanArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::datatypes::ArrowDataType as Type;
use polars_arrow::types::NativeType;
use polars_utils::float16::pf16;

use crate::{code_of_float, whole};

/// The kind that holds a type, if one does.
pub(super) fn kind(dtype: &Type) -> Option<Kind> {
    match dtype {
        Type::Int8 | Type::Int16 | Type::Int32 | Type::Int64 | Type::Int128 => Some(Kind::Int),
        Type::UInt8 | Type::UInt16 | Type::UInt32 | Type::UInt64 | Type::UInt128 => Some(Kind::Int),
        Type::Boolean | Type::Decimal(_, 0) => Some(Kind::Int),
        Type::Float16 | Type::Float32 | Type::Float64 | Type::Decimal(..) => Some(Kind::Float),
        Type::Utf8View => Some(Kind::Text),
        _ => None,
    }
}

/// How many of the first rows of `array` it takes to reach `budget` bytes of text; all, if they
/// do not. A dictionary's few bytes can stand for gigabytes.
pub(super) fn rows_within(array: &dyn Array, budget: usize) -> usize {
    let Some(texts) = array.as_any().downcast_ref::<Utf8ViewArray>() else { return array.len() };
    let mut bytes = 0;
    let over = texts.len_iter().position(|length| {
        bytes += length as usize;
        bytes >= budget
    });
    over.map_or(array.len(), |row| row + 1)
}

/// The cells of `array` as a column of the kind of `field`.
pub(super) fn column(array: &dyn Array, field: &Field) -> Result<Column> {
    let column = match array.dtype() {
        Type::Utf8View => with_nulls(array, Data::Text(texts(typed(array)))),
        Type::Boolean => {
            let cells = typed::<BooleanArray>(array).iter();
            with_nulls(array, Data::Int(cells.map(|cell| cell.unwrap_or(false).into()).collect()))
        }
        Type::Int8 => integers::<i8>(array, field)?,
        Type::Int16 => integers::<i16>(array, field)?,
        Type::Int32 => integers::<i32>(array, field)?,
        Type::Int64 => integers::<i64>(array, field)?,
        Type::Int128 | Type::Decimal(_, 0) => integers::<i128>(array, field)?,
        Type::UInt8 => integers::<u8>(array, field)?,
        Type::UInt16 => integers::<u16>(array, field)?,
        Type::UInt32 => integers::<u32>(array, field)?,
        Type::UInt64 => integers::<u64>(array, field)?,
        Type::UInt128 => integers::<u128>(array, field)?,
        Type::Float16 => floats(array, |cell: pf16| f32::from(cell).into()),
        Type::Float32 => floats(array, |cell: f32| cell.into()),
        Type::Float64 => floats(array, |cell: f64| cell),
        Type::Decimal(_, scale) => floats(array, |n: i128| n as f64 / 10f64.powi(*scale as i32)),
        other => unreachable!("{other:?} has no kind"),
    };
    match (&column.data, field.kind) {
        (Data::Int(_), Kind::Int) | (Data::Float(_), Kind::Float) | (Data::Text(_), _) => {
            Ok(column)
        }
        _ => recast(&column, array.dtype(), field.kind),
    }
}

/// Undoes another program's guess: integers with nulls as floats, or codes as numbers.
fn recast(numbers: &Column, stored: &Type, kind: Kind) -> Result<Column> {
    let mut column = Column::new(kind);
    for cell in numbers.cells() {
        let number = match cell {
            Cell::Int(number) => number as f64,
            Cell::Float(number) => number,
            _ => {
                column.push(Cell::Null);
                continue;
            }
        };
        match (kind, stored) {
            (Kind::Int, _) => column.push(Cell::Int(number as i64)),
            (Kind::Float, _) => column.push(Cell::Float(number)),
            (_, Type::Float16) => column.push(Cell::Text(&code_of_float(number, 3)?)),
            (_, Type::Float32) => {
                column.push(Cell::Text(&code_of_float(number as f32, f32::DIGITS)?));
            }
            _ => column.push(Cell::Text(&code_of_float(number, f64::DIGITS)?)),
        }
    }
    Ok(column)
}

/// Whether a column of floats holds nothing but whole numbers and nulls.
pub(super) fn is_whole(column: &Column) -> bool {
    matches!(&column.data, Data::Float(cells) if cells.iter().all(|&cell| whole(cell).is_some()))
}

fn typed<T: 'static>(array: &dyn Array) -> &T {
    array.as_any().downcast_ref().expect("an array is of its type")
}

fn with_nulls(array: &dyn Array, data: Data) -> Column {
    let nulls = array.validity().filter(|valid| valid.unset_bits() > 0);
    Column { data, valid: nulls.map(|valid| valid.iter().collect()) }
}

fn texts(array: &Utf8ViewArray) -> Texts {
    let bytes = String::with_capacity(array.total_bytes_len());
    let mut texts = Texts { bytes, ends: Vec::with_capacity(array.len()) };
    array.iter().for_each(|text| texts.push(text.unwrap_or_default()));
    texts
}

fn integers<T: NativeType + TryInto<i64> + Display>(
    array: &dyn Array,
    field: &Field,
) -> Result<Column> {
    let array: &PrimitiveArray<T> = typed(array);
    let narrow = |&cell: &T| cell.try_into().ok();
    if let Some(wide) = array.iter().flatten().find(|cell| narrow(cell).is_none()) {
        let name = &field.name;
        return Err(Error::limit(format!("{wide} in the column '{name}' does not fit in Int64")));
    }
    let cells = match array.null_count() {
        0 => array.values().iter().map(|cell| narrow(cell).unwrap_or(0)).collect(),
        _ => array.iter().map(|cell| cell.and_then(narrow).unwrap_or(0)).collect(),
    };
    Ok(with_nulls(array, Data::Int(cells)))
}

/// NaN, which pandas writes for a missing number, becomes null.
fn floats<T: NativeType>(array: &dyn Array, widen: impl Fn(T) -> f64) -> Column {
    let numbers = typed::<PrimitiveArray<T>>(array).iter();
    let numbers = numbers.map(|cell| cell.map(|&cell| widen(cell)).filter(|x| !x.is_nan()));
    Column::of(Kind::Float, numbers.map(|number| number.map_or(Cell::Null, Cell::Float)))
}
