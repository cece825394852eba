//! The yardstick of a family: its members, run one by one.
//!
//! `family_of_grids grid|count family|members THREADS` prints the sum of the last column.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use grundy::{Control, GridRequest, Output, Result, TableRequest};

const SIDE: u64 = 24;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (is_grid, is_family) = (words[0] == "grid", words[1] == "family");
    let control = Control::new().with_threads(words[2].parse().expect("a number of threads"));
    let sum = Arc::new(AtomicI64::new(0));
    let run = |game: String, lets: Vec<String>| {
        let (sum, column) = (sum.clone(), if is_grid { "grundy" } else { "count" });
        let output = Output::new().watch(move |rows| {
            sum.fetch_add(rows.integers(column).into_iter().flatten().sum(), Relaxed);
            Ok(())
        });
        if is_grid {
            let mut request = GridRequest::new(game, 200);
            request.lets = lets;
            return grundy::grid(&request, output, &control).map(drop);
        }
        let mut request = TableRequest::new(game, 2, 199);
        (request.lets, request.count) = (lets, true);
        grundy::table(&request, output, &control).map(drop)
    };
    let game = |a: &str, b: &str| format!("vector:({a},1),(1,{b}),(2,0),(0,3)");
    if is_family {
        run(game("a", "b"), vec![format!("a=1..{SIDE}"), format!("b=1..{SIDE}")])?;
    } else {
        for (a, b) in (1..=SIDE).flat_map(|a| (1..=SIDE).map(move |b| (a, b))) {
            run(game(&a.to_string(), &b.to_string()), Vec::new())?;
        }
    }
    println!("{}", sum.load(Relaxed));
    Ok(())
}
