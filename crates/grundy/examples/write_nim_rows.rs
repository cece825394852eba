//! The yardstick for `table`: `write_nim_rows MAX FILE` makes the P-positions of three Nim heaps
//! in memory, then prints the seconds that writing them takes, and their number.

use std::path::Path;
use std::time::Instant;

use grundy_core::Result;
use grundy_core::table::{Batch, Column, Field};
use grundy_tables::Writer;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().collect();
    let max = grundy_core::expr::integer(&words[1])? as i64;
    let triples = (0..=max).flat_map(|a| (a..=max).map(move |b| [a, b, a ^ b]));
    let rows: Vec<[i64; 3]> = triples.filter(|&[_, b, c]| b <= c && c <= max).collect();
    let batch = |rows: &[[i64; 3]]| {
        let column = |at: usize| Column::from(rows.iter().map(|row| row[at]).collect::<Vec<_>>());
        Batch { columns: (0..3).map(column).collect() }
    };
    let batches: Vec<Batch> = rows.chunks(1 << 16).map(batch).collect();

    let start = Instant::now();
    let mut writer = Writer::create(Path::new(&words[2]), &["h1", "h2", "h3"].map(Field::int))?;
    batches.into_iter().try_for_each(|batch| writer.write(batch))?;
    writer.finish(&Default::default())?;
    println!("{} {}", start.elapsed().as_secs_f64(), rows.len());
    Ok(())
}
