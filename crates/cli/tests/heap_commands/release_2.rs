//! The files in `release-2` were written by the release a758246. Never write them again.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use grundy::{Control, Output, PeriodRequest, QuotientRequest};
use serde_json::json;

use crate::Desk;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/heap_commands/release-2").join(name)
}

/// A desk with a copy of a checkpoint, called `saved`.
fn desk_with(checkpoint: &str) -> Desk {
    let desk = Desk::new();
    desk.write("saved", std::fs::read(stored("checkpoints").join(checkpoint)).unwrap());
    desk
}

/// Each line of `jobs.txt` names a table, and the job that wrote it.
#[test]
fn a_table_of_each_kind_opens_whole() {
    let jobs = std::fs::read_to_string(stored("tables/jobs.txt")).unwrap();
    assert_eq!(jobs.lines().count() + 1, std::fs::read_dir(stored("tables")).unwrap().count());
    for line in jobs.lines() {
        let (desk, (name, job)) = (Desk::new(), line.split_once(' ').unwrap());
        desk.write("old.parquet", std::fs::read(stored("tables").join(name)).unwrap());
        desk.ok(&format!("{job} -o new.parquet"));
        let [old, new] = ["old", "new"].map(|age| desk.json(&format!("convert {age}.parquet")));
        assert_eq!(old, new, "{name}");
        // The game and the request come from the table's metadata.
        let rows = old.as_array().unwrap().len();
        let verified = desk.ok("verify old.parquet");
        assert!(rows > 0 && verified.contains(&format!("{rows} of {rows} row")), "{verified}");
    }
}

/// Each was stopped by `--budget 100`, at the member `next`. A budget is no part of a key.
#[test]
fn a_family_goes_on_from_its_next_member() {
    let game = "'n -> n + 1 if 0 < n and n < 20*k'";
    for (name, rest, next) in [
        ("table", "--heaps 2 --max 3 --all --strategy", 5),
        ("grid", "--size 4", 5),
        ("solve", "1 + nim k", 5),
    ] {
        let (desk, job) = (desk_with(name), format!("{name} {game} {rest} --let k=1..9"));
        // No member fits in this budget, so the first that is tried fails.
        desk.refused(&format!("{job} --budget 10"), "with k = 1:");
        desk.refused(
            &format!("{job} --budget 10 --checkpoint saved"),
            &format!("with k = {next}:"),
        );
        assert_eq!(desk.json(&format!("{job} --checkpoint saved")), desk.json(&job), "{job}");
    }
}

/// The result of a job, and the first count of heaps above 0 that it reports.
fn watched<T>(job: impl FnOnce(&Control) -> T) -> (T, u64) {
    static FIRST: AtomicU64 = AtomicU64::new(0);
    static CONTROL: LazyLock<Control> = LazyLock::new(|| {
        Control::new().with_pulse(|| {
            FIRST.compare_exchange(0, CONTROL.progress().done, Relaxed, Relaxed).ok();
        })
    });
    CONTROL.begin(0, "heaps");
    FIRST.store(0, Relaxed);
    (job(&CONTROL), FIRST.load(Relaxed))
}

#[test]
fn a_quotient_and_a_long_period_go_on_from_their_last_heaps() {
    // It is from `quotient kayles --to 12`.
    let (desk, mut request) = (desk_with("quotient"), QuotientRequest::new("kayles"));
    let quotient = |request: &QuotientRequest| {
        watched(|control| json!(grundy::quotient(request, Output::new(), control).unwrap().summary))
    };
    let (fresh, _) = quotient(&request);
    request.checkpoint = Some(desk.path("saved"));
    let (resumed, first) = quotient(&request);
    assert_eq!((resumed, first), (fresh, 13));

    // It is from `period 0.104 --limit 1e12`, stopped by Ctrl-C soon after it dropped its values.
    let (desk, mut request) = (desk_with("long-period"), PeriodRequest::new("0.104"));
    (request.limit, request.checkpoint) = (Some(40_000_000), Some(desk.path("saved")));
    let (report, first) = watched(|control| grundy::period(&request, Output::new(), control));
    assert!((1 << 25..40_000_000).contains(&first), "{first}");
    // These are the figures of a run with no checkpoint.
    let found = json!(report.unwrap().summary);
    let keys = ["heaps", "max_grundy", "max_grundy_heap", "rare_heaps", "last_rare_heap"];
    assert_eq!(keys.map(|key| found[key].as_u64().unwrap()), [40_000_000, 27, 327_725, 20, 284]);
}
