//! A sweep that is stopped goes on to the same rows and account.

use std::sync::atomic::Ordering::Relaxed;

use grundy_core::ErrorKind;

use crate::{ALL, Collected, GAMES, MadeUp, Plan};

#[test]
fn a_sweep_goes_on_after_a_stop_and_after_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let selections =
        [(None, None), (Some((3, "period", Some("size"))), None), (None, Some("period < 50"))];
    for (round, (top, check)) in selections.into_iter().enumerate() {
        let path = folder.path().join(round.to_string());
        let (rows, account) = Plan { top, check, ..ALL }.run(&MadeUp::default());
        let plan = Plan { top, check, checkpoint: Some(&path), ..ALL };

        let cancelled = MadeUp { cancel: Some(700), ..MadeUp::default() };
        let stopped =
            Plan { threads: 1, ..plan.clone() }.run_into(&cancelled, &mut Collected::default());
        assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
        // The first failure lies among the games that are done.
        let failing = MadeUp { failures: vec![700, 3000], ..MadeUp::default() };
        let failed = plan.run_into(&failing, &mut Collected::default());
        assert_eq!(failed.unwrap_err().to_string(), "slot 3000 fails");

        for left in [GAMES - 3000..GAMES - 2800, 0..1] {
            let measure = MadeUp::default();
            let (resumed, resumed_account) = plan.run(&measure);
            assert!(resumed == rows, "{plan:?}");
            assert_eq!(format!("{resumed_account:?}"), format!("{account:?}"));
            assert!(left.contains(&measure.measured.load(Relaxed)));
        }
    }
}

#[test]
fn the_checkpoint_of_another_request_is_refused_and_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let plan = Plan { slots: 0..500, checkpoint: Some(file.path()), ..ALL };
    plan.run(&MadeUp::default());
    let saved = std::fs::read(file.path()).unwrap();
    for (other, seed) in [
        (plan.clone(), 1),
        (Plan { slots: 0..501, ..plan.clone() }, 0),
        (Plan { top: Some((1, "period", None)), ..plan.clone() }, 0),
        (Plan { check: Some("period > 1"), ..plan.clone() }, 0),
    ] {
        let measure = MadeUp { seed, ..MadeUp::default() };
        let error = other.run_into(&measure, &mut Collected::default()).unwrap_err();
        assert!(error.to_string().contains("from another request"), "{error}");
        assert_eq!(std::fs::read(file.path()).unwrap(), saved);
    }
}
