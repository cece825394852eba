//! Times writing and reading rows shaped like a sweep's: `throughput FILE [LARGEST_MOVE]`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use grundy_core::Result;
use grundy_core::table::{Batch, Cell, Field};
use grundy_tables::Writer;

const BATCH_ROWS: u32 = 1 << 16;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = PathBuf::from(arguments.next().expect("a file to write"));
    let sets = 1u32 << arguments.next().map_or(24, |largest| largest.parse().expect("a number"));
    let integers = ["size", "largest", "a", "b", "c", "d", "e", "f"].map(Field::int);
    let fields = [&["game", "status"].map(Field::text)[..], &integers].concat();
    let mut writer = Writer::create(&path, &fields)?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut writing = Duration::ZERO;
    for first in (0..sets).step_by(BATCH_ROWS as usize) {
        let mut batch = Batch::new(&fields);
        for set in first.max(1)..sets.min(first + BATCH_ROWS) {
            let mut game = String::from("sub:");
            for step in (1..=32).filter(|step| set >> (step - 1) & 1 == 1) {
                game.extend([itoa::Buffer::new().format(step), ","]);
            }
            let texts = [&game[..game.len() - 1], "proved"].map(Cell::Text);
            let shape = [set.count_ones(), set.ilog2() + 1].map(i64::from);
            let results = [300, 60, 1, 12, 100, 40].map(|bound| random.i64(0..bound));
            let cells = texts.into_iter().chain(shape.into_iter().chain(results).map(Cell::Int));
            batch.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        }
        let start = Instant::now();
        writer.write(batch)?;
        writing += start.elapsed();
    }
    let start = Instant::now();
    writer.finish(&Default::default())?;
    println!("write: {:.2?}", writing + start.elapsed());
    for columns in [vec![3, 5], (0..fields.len()).collect()] {
        let start = Instant::now();
        grundy_tables::open(&path)?.scan(&columns, &mut |_| Ok(()))?;
        println!("read {} columns: {:.2?}", columns.len(), start.elapsed());
    }
    Ok(())
}
