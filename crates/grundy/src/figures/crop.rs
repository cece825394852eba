//! A stored table, cut down to a range of heaps.

use std::ops::RangeInclusive;

use grundy_core::table::{Batch, Cell, Field, Sink, Source, find_field};
use serde_json::Value;

use crate::Result;

pub(super) struct Cropped<'a> {
    table: &'a dyn Source,
    heap: usize,
    heaps: RangeInclusive<u64>,
}

impl<'a> Cropped<'a> {
    pub fn new(table: &'a dyn Source, heaps: RangeInclusive<u64>) -> Result<Self> {
        let heap = find_field(table.fields(), "heap").map_err(|e| e.within("--from and --to"))?;
        Ok(Self { table, heap, heaps })
    }
}

impl Source for Cropped<'_> {
    fn fields(&self) -> &[Field] {
        self.table.fields()
    }

    fn metadata(&self) -> Option<&Value> {
        self.table.metadata()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let mut read = columns.to_vec();
        let heap = read.iter().position(|&column| column == self.heap).unwrap_or_else(|| {
            read.push(self.heap);
            columns.len()
        });
        let fields: Vec<Field> = columns.iter().map(|&i| self.fields()[i].clone()).collect();
        self.table.scan(&read, &mut |batch| {
            let mut kept = Batch::new(&fields);
            for row in 0..batch.rows() {
                let inside = match batch.columns[heap].cell(row) {
                    Cell::Int(heap) => heap >= 0 && self.heaps.contains(&(heap as u64)),
                    Cell::Float(heap) => heap >= 0.0 && self.heaps.contains(&(heap as u64)),
                    _ => false,
                };
                if inside {
                    kept.append(&batch, row..row + 1);
                }
            }
            sink(kept)
        })
    }
}
