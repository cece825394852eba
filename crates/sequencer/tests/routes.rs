//! What the routes share, on those that stream and those that keep their values.

use std::path::Path;

use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, Game, Result, notation, oracle};
use grundy_sequencer::Analyst;
use grundy_sequencer::values::ValuesJob;

fn game(name: &str) -> Game {
    notation::heap_game(name).unwrap().into()
}

#[test]
fn misere_values_of_a_game_that_splits_are_refused() {
    let (control, path) = (Control::new(), Path::new("never written"));
    let analyst = Analyst::new(Play::Misere, Some(9), &control).unwrap();
    let refused = analyst.grundy(&game("0.77"), Some(path)).map(drop);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Input);
}

/// The cells of a job that is cancelled once it has passed the heap `stop`.
fn cells(
    name: &str,
    job: (Play, u64, u64, bool),
    path: Option<&Path>,
    stop: u64,
) -> Result<Vec<i64>> {
    let ((play, from, to, p_positions), control) = (job, Control::new());
    let analyst = Analyst::new(play, None, &control)?;
    let job = ValuesJob { analyst, heaps: from..=to, p_positions, histogram: false };
    let mut cells = Vec::new();
    job.game(&game(name), path, &mut |piece| {
        if piece.heaps.end > stop {
            control.cancel();
        }
        cells.extend(piece.cells);
        Ok(())
    })?;
    Ok(cells)
}

#[test]
fn pieces_equal_the_oracle_however_they_are_stopped() {
    const TO: u64 = 300_000;
    let folder = tempfile::tempdir().unwrap();
    let mut stops = 0;
    // The second has a period too long to be found on the way.
    for name in ["sub:2,5,7", "sub:1,200000", "0.30303"] {
        for play in [Play::Normal, Play::Misere] {
            let values = oracle::values(game(name).heap_game().unwrap(), play, TO as usize + 1);
            for (from, p_positions) in [(0, false), (0, true), (70_001, false), (70_001, true)] {
                let cell = |heap: u64| match values[heap as usize] {
                    value if p_positions => (value == 0).then_some(heap as i64),
                    value => Some(value as i64),
                };
                let expected = Vec::from_iter((from..=TO).filter_map(cell));
                let job = (play, from, TO, p_positions);
                assert!(cells(name, job, None, u64::MAX).unwrap() == expected, "{name} {job:?}");
                let path = folder.path().join(format!("{} {job:?}", name.replace(':', " ")));
                if let Err(error) = cells(name, job, Some(&path), 140_000) {
                    assert_eq!(error.kind(), ErrorKind::Interrupted);
                    stops += 1;
                }
                assert!(
                    cells(name, job, Some(&path), u64::MAX).unwrap() == expected,
                    "{name} {job:?}"
                );
            }
        }
    }
    assert!(stops >= 16, "{stops}");
}
