//! Sweeps that leave out dull games, against the table of all rows.

use std::cmp::Reverse;

use grundy::{Control, Of, Output, Rows, SweepRequest, SweepSummary};

use crate::games;

fn swept(request: &SweepRequest, output: Output) -> (Rows, SweepSummary) {
    let report = grundy::sweep(request, output, &Control::new()).unwrap();
    (report.rows, report.summary)
}

fn counted(summary: &SweepSummary) -> (u64, u64, u64, Option<String>) {
    (summary.games, summary.proved, summary.open, summary.longest.clone().map(|best| best.game))
}

fn requests() -> Vec<(SweepRequest, &'static str)> {
    let request = |family: &str, of, change: fn(&mut SweepRequest)| {
        let mut request = SweepRequest::new(family);
        request.of = Some(of);
        change(&mut request);
        (request, if of == Of::Outcome { "outcome_" } else { "" })
    };
    vec![
        request("sub:subsets(1..16)", Of::Both, |_| {}),
        request("sub:subsets(1..17)", Of::Outcome, |request| request.shard = Some((2, 3))),
        request("sub:subsets(2..9,11..17)", Of::Grundy, |request| request.misere = true),
        request("sub:subsets(1..24,size=3..4)", Of::Outcome, |_| {}),
        request("sub:subsets(1..17)", Of::Grundy, |request| {
            request.filter = Some("size % 4 == largest % 3".into())
        }),
    ]
}

#[test]
fn records_are_those_of_all_rows() {
    for (whole, prefix) in requests() {
        let (all, summary) = swept(&whole, Output::memory());
        let names = games(&all);
        for (top, by, per) in [
            (1, "period", Some("largest")),
            (3, "period", None),
            (2, "preperiod", Some("size")),
            (1, "preperiod", None),
        ] {
            let by = format!("{prefix}{by}");
            let scores = all.integers(&by).unwrap();
            let groups = per.map_or(vec![0; all.len()], |per| all.integers(per).unwrap());
            let mut rows = Vec::from_iter(0..all.len());
            rows.sort_by_key(|&row| (groups[row], Reverse(scores[row])));
            let best = rows.chunk_by(|&a, &b| groups[a] == groups[b]);
            let best = best.flat_map(|rows| rows.iter().take(top)).map(|&row| names[row]);

            let mut request = whole.clone();
            (request.top, request.by) = (Some(top as u64), Some(by));
            request.per = per.map(str::to_owned);
            let (records, of_records) = swept(&request, Output::memory());
            assert_eq!(games(&records), best.collect::<Vec<_>>(), "{request:?}");
            assert_eq!(counted(&of_records), counted(&summary), "{request:?}");
        }
        let first = grundy::sweep(&whole, Output::new().keep(5), &Control::new()).unwrap();
        assert_eq!((&games(&first.rows)[..], first.row_count), (&names[..5], summary.games));
        assert_eq!(counted(&first.summary), counted(&summary), "{whole:?}");
    }
}

#[test]
fn counterexamples_are_those_of_all_rows() {
    for (mut request, prefix) in requests() {
        let (all, summary) = swept(&request, Output::memory());
        let [periods, sizes, largest] =
            [&format!("{prefix}period"), "size", "largest"].map(|name| all.integers(name).unwrap());
        let refuting = (0..all.len()).filter(|&row| periods[row] + sizes[row] > 7 * largest[row]);
        let names = games(&all);
        let refuting: Vec<_> = refuting.map(|row| names[row]).collect();
        assert!(!refuting.is_empty());

        request.check = Some(format!("{prefix}period + size <= 7 * largest"));
        let (found, of_found) = swept(&request, Output::memory());
        assert_eq!(games(&found), refuting, "{request:?}");
        assert_eq!(counted(&of_found), counted(&summary), "{request:?}");
    }
}

#[test]
fn a_game_past_the_limit_is_not_dull() {
    let mut request = SweepRequest::new("sub:subsets(1..15)");
    request.limit = Some(150);
    let (_, summary) = swept(&request, Output::memory());
    assert!(summary.open > 0);
    request.top = Some(1);
    assert_eq!(counted(&swept(&request, Output::memory()).1), counted(&summary));
}
