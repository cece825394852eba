//! A table, cut down to a range of heaps.

use std::ops::RangeInclusive;

use grundy_core::argument;
use grundy_core::table::{Batch, Cell, Field, Metadata, Sink, Source, find_field};

use crate::Result;

pub(super) struct HeapRange<'a> {
    table: &'a dyn Source,
    /// The column of heaps, and those to keep.
    place: usize,
    heaps: RangeInclusive<u64>,
}

impl<'a> HeapRange<'a> {
    pub fn new(table: &'a dyn Source, heaps: RangeInclusive<u64>) -> Result<Self> {
        let range = format!("{} and {}", argument("from"), argument("to"));
        let place = match find_field(table.fields(), "heap") {
            // A sequence under other names has its index first.
            Err(_) if table.fields().len() == 2 && table.metadata().is_none() => 0,
            found => found.map_err(|error| error.within(range))?,
        };
        Ok(Self { table, place, heaps })
    }
}

impl Source for HeapRange<'_> {
    fn fields(&self) -> &[Field] {
        self.table.fields()
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.table.metadata()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let Self { place, heaps, .. } = self;
        let mut read = columns.to_vec();
        let heap = read.iter().position(|column| column == place).unwrap_or_else(|| {
            read.push(*place);
            columns.len()
        });
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields()[i].clone()).collect();
        self.table.scan(&read, &mut |batch| {
            let is_inside = |&row: &usize| match batch.columns[heap].cell(row) {
                Cell::Int(heap) => heap >= 0 && heaps.contains(&(heap as u64)),
                Cell::Float(heap) => heap >= 0.0 && heaps.contains(&(heap as u64)),
                _ => false,
            };
            let rows: Vec<usize> = (0..batch.rows()).filter(is_inside).collect();
            let mut kept = Batch::new(&fields);
            for run in rows.chunk_by(|row, next| row + 1 == *next) {
                kept.append(&batch, run[0]..run[0] + run.len());
            }
            sink(kept)
        })
    }
}
