use std::path::Path;

use grundy::{Control, Output, Result, Rows, SweepRequest, VerifyRequest};
use grundy_core::table::{Batch, Field, Frame};
use grundy_tables::Writer;
use serde_json::{Value, json};

use crate::{assert_refused, games};

fn read(path: &Path) -> Result<Rows> {
    let table = grundy::open_table(path, &Control::new())?;
    let (fields, mut rows) = (table.fields().to_vec(), Batch::new(table.fields()));
    table.scan(&Vec::from_iter(0..fields.len()), &mut |batch| {
        rows.append(&batch, 0..batch.rows());
        Ok(())
    })?;
    Ok(Rows::from_frame(Frame { fields, rows, metadata: table.metadata().cloned() }))
}

fn metadata(rows: &Rows) -> Value {
    rows.frame().metadata.as_ref().unwrap().json()
}

/// Writes a table whose one cell is `part`.
fn write(path: &Path, part: i64, metadata: Value) {
    let mut writer = Writer::create(path, &[Field::int("part")]).unwrap();
    writer.write(Batch { columns: vec![vec![part].into()] }).unwrap();
    writer.finish(&serde_json::from_value(metadata).unwrap()).unwrap();
}

fn write_shard(folder: &Path, request: &SweepRequest, part: u64, parts: u64) {
    let mut request = request.clone();
    request.shard = Some((part, parts));
    let output = Output::new().file(folder.join(format!("{}.parquet", parts - part)));
    grundy::sweep(&request, output, &Control::new()).unwrap();
}

#[test]
fn the_summaries_of_a_folder_are_added_up() {
    let folder = tempfile::tempdir().unwrap();
    for part in [10, 2, 1] {
        let about = json!({"format_version": 1, "summary": {"games": part}});
        write(&folder.path().join(format!("part-{part}.parquet")), part, about);
    }
    let table = read(folder.path()).unwrap();
    assert_eq!(table.integers("part").unwrap(), [1, 2, 10]);
    assert_eq!(metadata(&table)["summary"]["games"], 13);
}

#[test]
fn the_shards_of_a_sweep_must_be_whole_and_are_summed_up() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |name: &str, part: i64, misere: bool| {
        let about = json!({
            "request": {"family": "0.??", "misere": misere, "shard": [part, 3]},
            "summary": {
                "open": 2, "undecided": null, "unproved": [part], "variables": ["a"],
                "longest": {"game": part, "period": part.min(1)},
            },
        });
        write(&folder.path().join(name), part, about);
        read(folder.path())
    };
    assert_refused(shard("b.parquet", 1, false), "only 1 of a sweep's 3 shards (it lacks 0, 2)");
    assert_refused(shard("c.parquet", 1, false), "are the same shard");
    assert_refused(shard("c.parquet", 0, false), "it lacks 2");
    assert_refused(shard("a.parquet", 2, true), "not shards of one sweep");
    let whole = shard("a.parquet", 2, false).unwrap();
    assert_eq!(whole.integers("part").unwrap(), [0, 1, 2]);
    let expected = json!({
        "request": {"family": "0.??", "misere": false, "shard": null},
        "summary": {
            "open": 6, "undecided": null, "unproved": [0, 1, 2], "variables": ["a"],
            "longest": {"game": 1, "period": 1},
        },
    });
    assert_eq!(metadata(&whole), expected);
}

#[test]
fn merged_shards_are_the_table_of_one_run() {
    let subsets = "sub:subsets(1..9)";
    for request in [
        json!({"family": subsets, "limit": 25}),
        json!({"family": subsets, "top": 3, "per": "largest", "of": "outcome"}),
        json!({"family": subsets, "top": 2, "by": "PREPERIOD", "per": "size", "limit": 25}),
        json!({"family": subsets, "top": 40, "by": "max_grundy", "limit": 22}),
        json!({"family": subsets, "top": 4, "by": "size", "check": "period < 14", "limit": 25}),
        json!({"family": "0.??", "top": 2, "by": "max_grundy", "per": "period", "limit": 200}),
        json!({"family": "sub:a,b", "let": ["a=1..9", "b=1..9"], "where": "a==7", "top": 2}),
    ] {
        let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
        let request: SweepRequest = serde_json::from_value(request).unwrap();
        (0..5).for_each(|part| write_shard(folder.path(), &request, part, 5));
        let whole = grundy::sweep(&request, Output::memory(), &control).unwrap();
        assert_eq!(read(folder.path()).unwrap(), whole.rows, "{request:?}");
        let verified = grundy::verify(&VerifyRequest::new(folder.path()), &control).unwrap();
        assert_eq!((verified.rows, verified.mismatches), (whole.row_count, 0), "{request:?}");
    }
}

#[test]
fn shards_of_two_lists_under_one_name_are_refused() {
    let (folder, mut request) = (tempfile::tempdir().unwrap(), SweepRequest::default());
    let list = request.games.insert(folder.path().join("games.txt")).clone();
    for (part, games) in [(0, "sub:1\nsub:2\n"), (1, "sub:3\nsub:4\n")] {
        std::fs::write(&list, games).unwrap();
        write_shard(folder.path(), &request, part, 2);
    }
    assert_refused(read(folder.path()), "their games differ");
    write_shard(folder.path(), &request, 0, 2);
    assert_eq!(games(&read(folder.path()).unwrap()), ["sub:3", "sub:4"]);
}

#[test]
fn an_unproved_game_is_never_ranked() {
    let request = json!({"family": "0.0?", "top": 1, "by": "max_grundy", "limit": 400});
    let request = serde_json::from_value(request).unwrap();
    let report = grundy::sweep(&request, Output::memory(), &Control::new()).unwrap();
    assert_eq!(games(&report.rows), ["0.07", "0.04", "0.06"]);
}

/// The first release wrote these for `sweep 0.0? --top 2 --by max_grundy --limit 400`. They lack
/// the proved records that open games displaced, so they merge as they did then.
#[test]
fn shards_of_format_1_merge() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sweeps/format-1");
    let merged = read(&folder).unwrap();
    assert_eq!(games(&merged), ["0.06", "0.04"]);
    let summary = &metadata(&merged)["summary"];
    assert_eq!([&summary["games"], &summary["open"], &summary["rows"]], [8, 2, 2]);
}
