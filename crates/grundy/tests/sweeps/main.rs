//! Sweeps through the library: their shards, and families that a program makes.

mod families;
mod records;
mod shards;

use grundy::{Cell, Result, Rows};

fn games(rows: &Rows) -> Vec<&str> {
    let game = |cell| if let Cell::Text(game) = cell { game } else { panic!("{cell:?}") };
    rows.column("game").unwrap().map(game).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause), "'{message}' does not say '{cause}'");
}
