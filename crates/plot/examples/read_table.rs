//! The yardstick for drawing: reads every column of a table once, and prints how many rows it has.

use std::path::PathBuf;

use grundy_core::{Error, Result};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| Error::input("usage: read_table FILE"))?;
    let table = grundy_tables::open(&PathBuf::from(path))?;
    let columns: Vec<usize> = (0..table.fields().len()).collect();
    let mut rows = 0;
    table.scan(&columns, &mut |batch| {
        rows += batch.rows();
        Ok(())
    })?;
    println!("{rows}");
    Ok(())
}
