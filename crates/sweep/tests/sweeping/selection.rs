//! Records and checks are those of a plain selection from all rows, and so are merged shards.

use std::cmp::Reverse;

use grundy_core::Control;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Frame, Metadata};
use grundy_sequencer::Analyst;
use grundy_sweep::{Layout, Measure, Of, Periods, merged_records, shards};
use serde_json::json;

use crate::{ALL, Collected, GAMES, MadeUp, Plan, Written, family, written};

const TOPS: [(u64, &str, Option<&str>); 4] = [
    (1, "period", None),
    (40, "preperiod", None),
    (3, "period", Some("size")),
    (2, "preperiod", Some("largest")),
];
const CHECK: &str = "period <= 4 * largest";

fn cell(row: &Written, column: &str) -> i64 {
    let place = ["size", "largest", "preperiod", "period"].iter().position(|&name| name == column);
    row.cells[place.unwrap()].unwrap()
}

fn is_proved(row: &Written) -> bool {
    row.status == "proved"
}

fn refutes(row: &Written) -> bool {
    is_proved(row) && cell(row, "period") > 4 * cell(row, "largest")
}

fn plain(all: &[Written], plan: &Plan) -> Vec<Written> {
    let counts = |row: &Written| if plan.check.is_some() { refutes(row) } else { is_proved(row) };
    let Some((keep, by, per)) = plan.top else {
        return all.iter().filter(|row| counts(row) || !is_proved(row)).cloned().collect();
    };
    let group = |row: &Written| per.map(|per| cell(row, per));
    let mut ranked = Vec::from_iter(all.iter().filter(|row| counts(row)));
    ranked.sort_by_key(|row| (group(row), Reverse(cell(row, by))));
    let groups = ranked.chunk_by(|a, b| group(a) == group(b));
    let records = groups.flat_map(|rows| rows.iter().copied().take(keep as usize));
    records.chain(all.iter().filter(|row| !is_proved(row)).take(1000)).cloned().collect()
}

fn check_selections(measure: &dyn Measure) {
    let (all, _) = ALL.run(measure);
    let best =
        all.iter().filter(|row| is_proved(row)).min_by_key(|row| Reverse(cell(row, "period")));
    let unproved =
        Vec::from_iter(all.iter().filter(|row| !is_proved(row)).map(|row| &row.game[..]));
    let counterexamples = all.iter().filter(|row| refutes(row)).count() as u64;
    assert!(counterexamples > 0);
    let tops = TOPS.into_iter().flat_map(|top| [(Some(top), None), (Some(top), Some(CHECK))]);
    for (top, check) in tops.chain([(None, Some(CHECK))]) {
        let plan = Plan { top, check, ..ALL };
        let (rows, account) = plan.run(measure);
        assert!(rows == plain(&all, &plan), "{plan:?}");
        assert_eq!(account.best.unwrap().0, best.unwrap().game);
        assert_eq!(account.unproved, unproved[..unproved.len().min(10)]);
        assert_eq!(account.statuses[0], GAMES - unproved.len() as u64);
        let checked = check.map_or((0, 0), |_| (counterexamples, unproved.len() as u64));
        assert_eq!((account.counterexamples, account.undecided), checked);
    }
}

#[test]
fn ties_go_to_the_earlier_game_and_no_unproved_one_is_a_record() {
    (1..4).for_each(|seed| check_selections(&MadeUp { seed, ..MadeUp::default() }));
}

/// Here dull games are sifted out before they have a row.
#[test]
fn periods_are_selected_as_if_every_game_had_a_row() {
    let control = Control::new();
    for (play, limit) in [(Play::Normal, None), (Play::Misere, None), (Play::Normal, Some(100))] {
        let analyst = Analyst::new(play, limit, &control).unwrap();
        check_selections(&Periods { analyst, of: Of::Both, statistics: false });
    }
}

#[test]
fn merged_shards_equal_the_whole() {
    let (measure, family) = (MadeUp { seed: 5, ..MadeUp::default() }, family());
    let fields = Layout::new(&family, &measure).fields();
    for (top @ (keep, by, per), parts) in TOPS.into_iter().zip([2, 3, 7, 1]) {
        let (mut rows, mut all) = (Batch::new(&fields), Vec::new());
        for part in 0..parts {
            let slots = family.shard(Some((part, parts))).unwrap();
            let mut table = Collected::default();
            let account =
                Plan { slots, top: Some(top), ..ALL }.run_into(&measure, &mut table).unwrap();
            table.batches.iter().for_each(|batch| rows.append(batch, 0..batch.rows()));
            all.push(Metadata {
                request: json!({"of": "grundy", "top": keep, "by": by, "per": per, "shard": [part, parts]}),
                summary: json!({"proved": account.statuses[0], "unproved": account.unproved}),
                family: Some(family.checksum()),
                ..Metadata::default()
            });
        }
        let (whole, account) = Plan { top: Some(top), ..ALL }.run(&measure);
        let metadata = shards::merged(&all);
        assert_eq!(
            metadata.summary,
            json!({"proved": account.statuses[0], "unproved": account.unproved})
        );
        assert!(metadata.request["shard"].is_null());
        let table = Frame { fields: fields.clone(), rows, metadata: Some(metadata) };
        let merged = merged_records(&table, &all, &Control::new()).unwrap().unwrap();
        assert!(written(&merged.rows).eq(whole), "{top:?}");
    }
}
