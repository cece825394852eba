//! Tables written and read again, as we and other programs save them.

mod lists;
mod parquet;
mod spreadsheets;
mod writing;

use std::path::{Path, PathBuf};

use grundy_core::Result;
use grundy_core::table::{Batch, Cell, Field, Frame};
use grundy_tables::Writer;
use serde_json::json;
use tempfile::TempDir;

/// A scratch folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn table(&self, name: &str, table: &Frame) -> PathBuf {
        let mut writer = Writer::create(&self.path(name), &table.fields).unwrap();
        let metadata = table.metadata.clone().unwrap_or_default();
        writer.print(grundy_tables::Print::of(&metadata));
        writer.write(table.rows.clone()).unwrap();
        writer.finish(&metadata).unwrap();
        self.path(name)
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables/data").join(name)
}

fn frame<const N: usize>(fields: [Field; N], rows: &[[Cell; N]]) -> Frame {
    let mut batch = Batch::new(&fields);
    for row in rows {
        batch.columns.iter_mut().zip(row).for_each(|(column, &cell)| column.push(cell));
    }
    Frame { fields: fields.into(), rows: batch, metadata: None }
}

fn described(json: serde_json::Value) -> Option<grundy_core::table::Metadata> {
    serde_json::from_value(json).unwrap()
}

/// Three rows of a sweep, the last of them open.
fn periods() -> Frame {
    use Cell::{Int, Null, Text};
    let mut table = frame(
        [Field::text("game"), Field::text("status"), Field::int("period")],
        &[
            [Text("sub:1,3,4"), Text("proved"), Int(7)],
            [Text("0.77"), Text("proved"), Int(12)],
            [Text("0.6"), Text("open"), Null],
        ],
    );
    table.metadata = described(json!({"format_version": 1}));
    table
}

fn read(path: &Path) -> Result<Frame> {
    let source = grundy_tables::open(path)?;
    let mut rows = Batch::new(source.fields());
    source.scan(&Vec::from_iter(0..source.fields().len()), &mut |batch| {
        rows.append(&batch, 0..batch.rows());
        Ok(())
    })?;
    Ok(Frame { fields: source.fields().to_vec(), rows, metadata: source.metadata().cloned() })
}

/// A table on one line, such as `game=0.77|0.6 period=12|-`; floats show their point.
fn shown(table: &Frame) -> String {
    let columns = table.fields.iter().zip(&table.rows.columns).map(|(field, column)| {
        let cells = (0..column.len()).map(|row| match column.cell(row) {
            Cell::Int(number) => number.to_string(),
            Cell::Float(number) => format!("{number:?}"),
            Cell::Text(text) => text.to_owned(),
            _ => "-".to_owned(),
        });
        format!("{}={}", field.name, cells.collect::<Vec<_>>().join("|"))
    });
    columns.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "'{message}' does not say '{cause}'");
}
