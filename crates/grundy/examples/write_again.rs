//! The yardstick for a sweep's table: `write_again TABLE FILE` reads the table a few million rows at
//! a time, then prints the seconds that writing them takes, and their number.

use std::path::Path;
use std::time::{Duration, Instant};

use grundy_core::table::Batch;
use grundy_core::{Control, Result};
use grundy_tables::Writer;

const ROWS_AT_ONCE: usize = 1 << 22;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().collect();
    let table = grundy::open_table(Path::new(&words[1]), &Control::new())?;
    let (mut held, mut rows, mut took) = (Vec::<Batch>::new(), 0, Duration::ZERO);
    let mut write = |batches: Vec<Batch>| {
        let start = Instant::now();
        let mut writer = Writer::create(Path::new(&words[2]), table.fields())?;
        batches.into_iter().try_for_each(|batch| writer.write(batch))?;
        writer.finish(&Default::default()).map(|()| took += start.elapsed())
    };
    table.scan(&Vec::from_iter(0..table.fields().len()), &mut |batch| {
        rows += batch.rows();
        held.push(batch);
        let is_full = held.iter().map(Batch::rows).sum::<usize>() >= ROWS_AT_ONCE;
        if is_full { write(std::mem::take(&mut held)) } else { Ok(()) }
    })?;
    write(held)?;
    println!("{} {rows}", took.as_secs_f64());
    Ok(())
}
