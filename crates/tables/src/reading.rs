//! What the columns of other people's tables mean.

use grundy_core::family::is_column_name;
use grundy_core::game::{enough, stopped};
use grundy_core::table::{
    Batch, Cell, Column, Data, Field, Kind, Metadata, Sink, Source, find_field,
};
use grundy_core::{Control, Result};
use serde::{Deserialize, Serialize};

use crate::names::{is_histogram, own_names};

/// Columns that show a table to be no bare sequence, besides those of a sweep.
const OTHER_TABLES: [&str; 5] = ["h1", "count", "outcome", "remoteness", "element"];

/// The order of a grid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GridOrder {
    /// With x changing slowest.
    #[default]
    Rows,
    /// As the OEIS lists an array: (0, 0), (1, 0), (0, 1), (2, 0) and so on.
    Antidiagonals,
}

/// The cell with this index, from 0, in the order by antidiagonals.
fn antidiagonal(index: i64) -> (i64, i64) {
    let Ok(place) = u128::try_from(index) else { return (index, 0) };
    let sum = ((8 * place + 1).isqrt() - 1) / 2;
    let y = place - sum * (sum + 1) / 2;
    ((sum - y) as i64, y as i64)
}

/// Where the cells of a column come from.
#[derive(Clone, Copy)]
struct Derivation {
    /// The stored column, or else the numbers of the rows, from 0.
    stored: Option<usize>,
    /// What is added to integers, and what is then made of them.
    plus: i64,
    map: Option<fn(i64) -> i64>,
}

impl Derivation {
    fn of(stored: Option<usize>) -> Self {
        Self { stored, plus: 0, map: None }
    }

    fn mapped(self, mut column: Column) -> Column {
        if let Data::Int(cells) = &mut column.data
            && (self.plus != 0 || self.map.is_some())
        {
            let map = self.map.unwrap_or(|cell| cell);
            cells.iter_mut().for_each(|cell| *cell = map(cell.saturating_add(self.plus)));
        }
        column
    }
}

/// A table under other names.
#[derive(Clone)]
pub struct Reading<'a> {
    table: &'a dyn Source,
    fields: Vec<Field>,
    cells: Vec<Derivation>,
    /// If not all rows are kept, the cells that choose them, and the least and the largest.
    kept: Option<(Derivation, u64, u64)>,
}

/// Whether a table's metadata hold the request that made it.
pub fn has_request(table: &dyn Source) -> bool {
    table.metadata().is_some_and(|metadata| !metadata.request.is_null())
}

/// The first cells of a column that are integers.
pub fn first_integers(table: &dyn Source, column: usize) -> Result<Vec<i64>> {
    let mut found = Vec::new();
    stopped(table.scan(&[column], &mut |batch| {
        let cells = batch.columns[0].cells();
        found.extend(cells.filter_map(|cell| if let Cell::Int(n) = cell { Some(n) } else { None }));
        enough()
    }))?;
    Ok(found)
}

impl<'a> Reading<'a> {
    /// All columns, under the names that Grundy would have given them.
    pub fn of(table: &'a dyn Source) -> Self {
        let all = Self::unchanged(table);
        if has_request(table) { all } else { Self { fields: own_names(table.fields()), ..all } }
    }

    /// All columns, under their own names.
    pub fn unchanged(table: &'a dyn Source) -> Self {
        let fields = table.fields().to_vec();
        let cells = (0..fields.len()).map(|column| Derivation::of(Some(column))).collect();
        Self { table, cells, fields, kept: None }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        find_field(&self.fields, name).ok()
    }

    /// The places of the columns of numbers.
    pub fn numbers(&self) -> Vec<usize> {
        (0..self.fields.len()).filter(|&column| self.fields[column].kind != Kind::Text).collect()
    }

    /// With the columns that `name` gives a name, under that name.
    pub fn renamed(&self, mut name: impl FnMut(usize, &str) -> Option<String>) -> Self {
        let columns = self.fields.iter().zip(&self.cells).enumerate();
        let kept = columns.filter_map(|(at, (field, &cells))| {
            Some((Field { name: name(at, &field.name)?, kind: field.kind }, cells))
        });
        let (fields, cells) = kept.unzip();
        Self { fields, cells, ..*self }
    }

    /// With `by` added to the columns `names`.
    pub fn shifted(&self, names: &[String], by: i64, skips_first: bool) -> Self {
        let kept = skips_first.then_some((Derivation::of(None), 1, u64::MAX));
        let mut shifted = Self { kept, ..self.clone() };
        names.iter().filter_map(|name| self.find(name)).for_each(|at| shifted.cells[at].plus += by);
        shifted
    }

    /// With the rows whose number in `column` is from `least` to `most`.
    pub fn within(self, column: usize, least: u64, most: u64) -> Self {
        Self { kept: Some((self.cells[column], least, most)), ..self }
    }

    /// The columns of a sequence, if they can be told.
    pub fn terms(&self) -> Result<Option<SequenceColumns<'a>>> {
        let (heap, grundy, numbers) = (self.find("heap"), self.find("grundy"), self.numbers());
        // After the values, a column with a name of its own is their index only if it counts.
        let counts = |column| -> Result<bool> {
            Ok(first_integers(self, column)?.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1))
        };
        let name = |column: usize| self.table.fields()[column].name.as_str();
        let (index, terms) = match (heap, grundy, &numbers[..]) {
            (Some(heap), Some(grundy), _) => (Some(heap), grundy),
            (_, _, &[terms]) => (None, terms),
            (_, _, &[terms, index] | &[index, terms]) if heap == Some(index) => (heap, terms),
            (_, _, &[first, second]) if is_histogram([name(first), name(second)]) => {
                return Ok(None);
            }
            (_, _, &[terms, index]) if grundy == Some(terms) && counts(index)? => {
                (Some(index), terms)
            }
            (_, _, &[first, _]) if grundy == Some(first) => return Ok(None),
            (_, _, &[index, terms]) => (Some(index), terms),
            _ => return Ok(None),
        };
        let are_values = grundy.is_some() && self.table.has_header();
        let (table, game, are_heaps) = (self.table, self.find("game"), heap == Some(terms));
        Ok(Some(SequenceColumns { table, index, terms, game, are_values, are_heaps }))
    }

    /// The same, unless the names make it another of Grundy's tables, or a complete one of values.
    pub fn loose_terms(&self) -> Result<Option<SequenceColumns<'a>>> {
        let is_other = |Field { name, .. }: &Field| {
            let name = name.to_lowercase();
            !matches!(&*name, "game" | "heap" | "grundy")
                && (is_column_name(&name) || OTHER_TABLES.contains(&&*name))
        };
        if has_request(self) || self.fields.iter().any(is_other) {
            return Ok(None);
        }
        Ok(self.terms()?.filter(|terms| !(terms.are_values && self.find("heap").is_some())))
    }
}

/// A table that holds one sequence.
pub struct SequenceColumns<'a> {
    table: &'a dyn Source,
    pub index: Option<usize>,
    pub terms: usize,
    pub game: Option<usize>,
    /// Whether the table says that the terms are Grundy values, or that they are heaps.
    pub are_values: bool,
    pub are_heaps: bool,
}

impl<'a> SequenceColumns<'a> {
    /// The index, which counts from 0 if the table has none, and the terms, under these `names`.
    pub fn named(&self, names: [&str; 2]) -> Reading<'a> {
        self.reading(&names, &[Derivation::of(self.index), Derivation::of(Some(self.terms))])
    }

    /// The terms as a grid that is listed by antidiagonals, from the index 0 or 1.
    pub fn by_antidiagonals(&self) -> Result<Reading<'a>> {
        let first = self.index.map(|index| first_integers(self.table, index)).transpose()?;
        let plus = -i64::from(first.is_some_and(|first| first.first() == Some(&1)));
        let place = |map| Derivation { stored: self.index, plus, map: Some(map) };
        let (x, y) = (place(|index| antidiagonal(index).0), place(|index| antidiagonal(index).1));
        Ok(self.reading(&["x", "y", "grundy"], &[x, y, Derivation::of(Some(self.terms))]))
    }

    /// Under names that claim no more than the table does.
    pub fn as_stated(&self) -> Reading<'a> {
        let name = |column: usize| self.table.fields()[column].name.as_str();
        self.named(match self.table.has_header() {
            _ if self.are_values => ["heap", "grundy"],
            true => [self.index.map_or("row", name), name(self.terms)],
            false => ["n", "a(n)"],
        })
    }

    /// The terms as the heaps of value 0.
    pub fn as_p_positions(&self) -> Reading<'a> {
        let zeros = Derivation { map: Some(|_| 0), ..Derivation::of(None) };
        self.reading(&["heap", "grundy"], &[Derivation::of(Some(self.terms)), zeros])
    }

    fn reading(&self, names: &[&str], cells: &[Derivation]) -> Reading<'a> {
        let game = self.game.map(|column| ("game", Derivation::of(Some(column))));
        let field = |(name, cells): (&str, Derivation)| {
            let kind = cells.stored.map_or(Kind::Int, |at| self.table.fields()[at].kind);
            (Field { name: name.into(), kind }, cells)
        };
        let columns = names.iter().copied().zip(cells.iter().copied()).chain(game);
        let (fields, cells) = columns.map(field).unzip();
        Reading { table: self.table, fields, cells, kept: None }
    }

    /// Whether the terms may be P-positions: they rise, but for a few that may be wrong.
    pub fn may_be_p_positions(&self, control: &Control) -> Result<bool> {
        let (mut last, mut rises, mut others) = (None, 0u64, 0u64);
        self.table.scan(&[self.terms], &mut |batch| {
            for cell in batch.columns[0].cells() {
                let Cell::Int(term) = cell else { continue };
                match last.replace(term) {
                    Some(before) if before < term => rises += 1,
                    Some(_) => others += 1,
                    None => {}
                }
            }
            control.check()
        })?;
        Ok(!self.are_values && rises >= 9 * others)
    }
}

impl Source for Reading<'_> {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.table.metadata()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let wanted = Vec::from_iter(columns.iter().map(|&at| self.cells[at]));
        let all = wanted.iter().copied().chain(self.kept.map(|kept| kept.0));
        let mut read = Vec::from_iter(all.filter_map(|cells| cells.stored));
        read.sort_unstable();
        read.dedup();
        // A batch with no column would have no rows.
        if read.is_empty() {
            read.push(0);
        }
        let mut before = 0;
        self.table.scan(&read, &mut |batch| {
            let rows = before..before + batch.rows() as i64;
            before = rows.end;
            let cells = |&cells: &Derivation| {
                let place = cells.stored.and_then(|stored| read.binary_search(&stored).ok());
                let counted = || Vec::from_iter(rows.clone()).into();
                cells.mapped(place.map_or_else(counted, |place| batch.columns[place].clone()))
            };
            let all = Batch { columns: wanted.iter().map(cells).collect() };
            let Some((key, least, most)) = self.kept else { return sink(all) };
            let key = cells(&key);
            sink(all.picked(&Vec::from_iter((0..key.len()).filter(|&row| match key.cell(row) {
                Cell::Int(number) => number >= 0 && (least..=most).contains(&(number as u64)),
                Cell::Float(number) => number >= 0.0 && (least..=most).contains(&(number as u64)),
                _ => false,
            }))))
        })
    }
}
