//! What the columns of other people's tables mean.

use grundy_core::family::is_column_name;
use grundy_core::table::{Batch, Cell, Field, Kind, Metadata, Sink, Source, find_field};

use crate::{Control, Result};

/// Columns that show a table to be no bare sequence, besides those of a sweep.
const OTHER_TABLES: [&str; 5] = ["h1", "count", "outcome", "remoteness", "element"];

/// Where the cells of a column come from.
#[derive(Clone, Copy)]
enum Cells {
    Stored(usize),
    /// The numbers of the rows, from 0.
    Counted,
    Zeros,
}

/// A table under other names.
pub(crate) struct Reading<'a> {
    table: &'a dyn Source,
    fields: Vec<Field>,
    cells: Vec<Cells>,
}

impl<'a> Reading<'a> {
    /// All columns, under the names that Grundy would have given them.
    pub fn of(table: &'a dyn Source) -> Self {
        let fields = match table.metadata() {
            Some(_) => table.fields().to_vec(),
            None => grundy_tables::own_names(table.fields()),
        };
        Self { table, cells: (0..fields.len()).map(Cells::Stored).collect(), fields }
    }

    fn find(&self, name: &str) -> Option<usize> {
        find_field(&self.fields, name).ok()
    }

    /// The columns of a sequence, if they can be told.
    pub fn terms(&self) -> Option<Terms<'a>> {
        let is_number = |&column: &usize| self.fields[column].kind != Kind::Text;
        let numbers: Vec<usize> = (0..self.fields.len()).filter(is_number).collect();
        let (heap, grundy) = (self.find("heap"), self.find("grundy"));
        let (index, terms) = match (heap, grundy, &numbers[..]) {
            (Some(heap), Some(grundy), _) => (Some(heap), grundy),
            (_, _, &[terms]) => (None, terms),
            (_, _, &[terms, index]) if heap == Some(index) || grundy == Some(terms) => {
                (Some(index), terms)
            }
            (_, _, &[index, terms]) => (Some(index), terms),
            _ => return None,
        };
        let are_values = grundy.is_some() && self.table.has_header();
        Some(Terms { table: self.table, index, terms, game: self.find("game"), are_values })
    }

    /// The same, unless the names make it another of Grundy's tables, or a complete one of values.
    pub fn loose_terms(&self) -> Option<Terms<'a>> {
        let is_other = |Field { name, .. }: &Field| {
            let name = name.to_lowercase();
            !matches!(&*name, "game" | "heap" | "grundy")
                && (is_column_name(&name) || OTHER_TABLES.contains(&&*name))
        };
        let is_loose = self.metadata().is_none() && !self.fields.iter().any(is_other);
        self.terms().filter(|terms| is_loose && !(terms.are_values && self.find("heap").is_some()))
    }
}

/// A table that holds one sequence.
pub(crate) struct Terms<'a> {
    table: &'a dyn Source,
    pub index: Option<usize>,
    pub terms: usize,
    game: Option<usize>,
    /// Whether the table says that the terms are Grundy values.
    pub are_values: bool,
}

impl<'a> Terms<'a> {
    /// The index, which counts from 0 if the table has none, and the terms, under these `names`.
    pub fn named(&self, names: [&str; 2]) -> Reading<'a> {
        self.reading(
            names,
            [self.index.map_or(Cells::Counted, Cells::Stored), Cells::Stored(self.terms)],
        )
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
        self.reading(["heap", "grundy"], [Cells::Stored(self.terms), Cells::Zeros])
    }

    fn reading(&self, names: [&str; 2], cells: [Cells; 2]) -> Reading<'a> {
        let game = self.game.map(|column| ("game", Cells::Stored(column)));
        let field = |(name, cells): (&str, Cells)| match cells {
            Cells::Stored(at) => (Field { name: name.into(), ..self.table.fields()[at] }, cells),
            Cells::Counted | Cells::Zeros => (Field::int(name), cells),
        };
        let (fields, cells) = names.into_iter().zip(cells).chain(game).map(field).unzip();
        Reading { table: self.table, fields, cells }
    }

    /// Whether the terms may be P-positions: they rise, but for a few that may be wrong.
    pub fn may_be_p_positions(&self, control: &Control) -> Result<bool> {
        let (mut last, mut rises, mut others) = (None, 0u64, 0u64);
        self.table.scan(&[self.terms], &mut |batch| {
            for row in 0..batch.rows() {
                let Cell::Int(term) = batch.columns[0].cell(row) else { continue };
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
        let stored = |&column: &usize| match self.cells[column] {
            Cells::Stored(place) => Some(place),
            Cells::Counted | Cells::Zeros => None,
        };
        let mut read: Vec<usize> = columns.iter().filter_map(stored).collect();
        // A batch with no column would have no rows.
        if read.is_empty() {
            read.push(0);
        }
        let mut before = 0;
        self.table.scan(&read, &mut |batch| {
            let rows = before..before + batch.rows() as i64;
            before = rows.end;
            let mut read = batch.columns.into_iter();
            let cells = |&column: &usize| match self.cells[column] {
                Cells::Stored(_) => read.next().expect("a column was read for each"),
                Cells::Counted => Vec::from_iter(rows.clone()).into(),
                Cells::Zeros => Vec::from_iter(rows.clone().map(|_| 0i64)).into(),
            };
            sink(Batch { columns: columns.iter().map(cells).collect() })
        })
    }
}
