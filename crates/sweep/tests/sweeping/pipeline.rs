//! Rows, errors and stops come in the family's order, whatever the threads do.

use std::sync::atomic::Ordering::Relaxed;

use grundy_core::ErrorKind;
use grundy_sweep::{NULL, STATUSES};

use crate::{ALL, Collected, GAMES, MadeUp, Plan, Written};

/// Slot n holds the subset whose bits are n + 1.
fn expected(measure: &MadeUp, slot: u64) -> Written {
    let moves = Vec::from_iter((1..=12).filter(|take| (slot + 1) >> (take - 1) & 1 == 1));
    let [status, preperiod, period] = measure.result(slot);
    let cells = [moves.len() as i64, moves[moves.len() - 1], preperiod, period];
    Written {
        game: format!("sub:{}", Vec::from_iter(moves.iter().map(i64::to_string)).join(",")),
        status: STATUSES[status as usize].name().into(),
        cells: cells.map(|cell| (cell != NULL).then_some(cell)).into(),
    }
}

fn is_prefix(table: &Collected, measure: &MadeUp) -> bool {
    table.rows().into_iter().zip(0..).all(|(row, slot)| row == expected(measure, slot))
}

#[test]
fn each_game_comes_once_and_in_order() {
    for (threads, slots) in [(1, 0..GAMES), (2, 100..101), (3, 7..7), (8, 1000..GAMES)] {
        let measure = MadeUp { seed: threads as u64, ..MadeUp::default() };
        let (rows, account) = Plan { threads, slots: slots.clone(), ..ALL }.run(&measure);
        assert!(rows == Vec::from_iter(slots.map(|slot| expected(&measure, slot))), "{threads}");
        assert_eq!(measure.measured.load(Relaxed), rows.len() as u64);
        let count = |status| rows.iter().filter(|row| row.status == status).count() as u64;
        assert_eq!(account.statuses, ["proved", "conjectured", "open"].map(count));
    }
}

#[test]
fn the_first_failure_in_order_is_reported() {
    for threads in [1, 2, 8] {
        let failures = (1500..GAMES).step_by(40).collect();
        let (measure, mut table) = (MadeUp { failures, ..MadeUp::default() }, Collected::default());
        let error = Plan { threads, ..ALL }.run_into(&measure, &mut table).unwrap_err();
        assert_eq!(error.to_string(), "slot 1500 fails");
        assert!((1300..=1500).contains(&table.len()) && is_prefix(&table, &measure));
    }
}

#[test]
fn a_table_that_fails_gets_no_later_row() {
    let (measure, mut table) =
        (MadeUp::default(), Collected { room: Some(900), ..Collected::default() });
    assert_eq!(ALL.run_into(&measure, &mut table).unwrap_err().to_string(), "the table is full");
    assert!(table.len() > 700 && is_prefix(&table, &measure));
}

#[test]
fn a_cancelled_sweep_stops_with_no_gap() {
    for threads in [1, 4] {
        let measure = MadeUp { cancel: Some(600), ..MadeUp::default() };
        let mut table = Collected::default();
        let error = Plan { threads, ..ALL }.run_into(&measure, &mut table).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Interrupted);
        assert!(is_prefix(&table, &measure));
        assert!(threads > 1 || (601..800).contains(&measure.measured.load(Relaxed)));
    }
}

#[test]
fn rows_that_are_not_wanted_are_counted() {
    let (measure, mut table) =
        (MadeUp::default(), Collected { wanted: Some(10), ..Collected::default() });
    Plan { threads: 1, ..ALL }.run_into(&measure, &mut table).unwrap();
    assert!(table.skipped > 3000 && is_prefix(&table, &measure));
    assert_eq!(table.len() as u64 + table.skipped, GAMES);
}
