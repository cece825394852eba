//! Parquet: ours, other programs', shards, and damage.

use std::fs;

use grundy_core::table::Cell::{Int, Null, Text};

use super::*;

/// A column for each encoding, with and without nulls.
fn random_table(rows: usize, seed: u64) -> Frame {
    let mut random = fastrand::Rng::with_seed(seed);
    let fields = ["game", "status"].map(Field::text).into_iter();
    let fields: Vec<_> =
        fields.chain(["heap", "one", "few", "many", "any", "none"].map(Field::int)).collect();
    let mut batch = Batch::new(&fields);
    for row in 0..rows as i64 {
        let game = format!("sub:{},é{}", random.u32(..), row);
        let cells = [
            if row % 1000 == 999 { Null } else { Text(&game) },
            [Text("proved"), Text("open"), Null][random.usize(..3)],
            Int(row),
            Int(i64::MIN),
            if random.bool() { Int(random.i64(-3..9)) } else { Null },
            Int(i64::MAX - random.i64(0..3000)),
            [Int(random.i64(..)), Int(i64::MIN), Int(i64::MAX), Null][random.usize(..4)],
            Null,
        ];
        batch.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
    }
    Frame { fields, rows: batch, metadata: None }
}

/// The file's bytes when rows come in random batches, on a pool of `threads`.
fn written(table: &Frame, path: &Path, threads: usize, largest: usize) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut random = fastrand::Rng::with_seed(largest as u64);
        let mut writer = Writer::create(path, &table.fields).unwrap();
        let mut start = 0;
        while start < table.rows.rows() {
            let end = table.rows.rows().min(start + random.usize(..=largest));
            let mut batch = Batch::new(&table.fields);
            batch.append(&table.rows, start..end);
            writer.write(batch).unwrap();
            start = end;
        }
        writer.finish(&Default::default()).unwrap();
        assert!(read(path).unwrap() == *table, "{} rows", table.rows.rows());
    });
    fs::read(path).unwrap()
}

#[test]
fn rows_come_back_and_bytes_depend_on_neither_batches_nor_threads() {
    let folder = Folder::new();
    let sizes = [0, 1, 2, 9, 257, 131_072, 400_000].map(|rows| ("a.parquet", rows));
    for (name, rows) in sizes.into_iter().chain([("a.csv", 9000), ("a.json", 9000)]) {
        let (table, path) = (random_table(rows, rows as u64), folder.path(name));
        assert!(written(&table, &path, 1, 1_000_000) == written(&table, &path, 3, 50));
    }
}

#[test]
fn long_games_come_in_small_batches() {
    let game = "1,".repeat(20_000);
    let table = frame([Field::text("game")], &vec![[Text(&game)]; 1000]);
    let folder = Folder::new();
    let path = folder.path("a.parquet");
    assert!(written(&table, &path, 1, 1000) == written(&table, &path, 2, 3));
    let mut largest = 0;
    let mut measure = |batch: Batch| {
        largest = largest.max(batch.bytes());
        Ok(())
    };
    grundy_tables::open(&path).unwrap().scan(&[0], &mut measure).unwrap();
    assert!((1..17 << 20).contains(&largest));
}

/// This file was written by version 0.1.0. Never write it again.
#[test]
fn format_version_1_opens_for_ever() {
    assert_eq!(read(&fixture("format-1.parquet")).unwrap(), periods());
}

#[test]
fn a_newer_format_is_refused() {
    let table = Frame { metadata: described(json!({"format_version": 2})), ..periods() };
    assert_refused(read(&Folder::new().table("a.parquet", &table)), "format_version 2");
}

/// `data/make.py` wrote these files.
#[test]
fn other_programs_files_open() {
    assert_eq!(
        shown(&read(&fixture("polars.parquet")).unwrap()),
        "game=0.77|4.0|0.6 status=proved|proved|open period=12|2|- wide=1|2|3 even=1|0|- \
         ratio=0.5|1.5|-"
    );
    assert_eq!(
        shown(&read(&fixture("pandas.parquet")).unwrap()),
        "game=0.77|4.0|0.6 status=proved|proved|open period=12|2|-"
    );
    assert_refused(read(&fixture("rounded.parquet")), "save that column as text");
}

#[test]
fn a_page_of_millions_of_rows_is_read_in_stretches() {
    let table = read(&fixture("one-page.parquet")).unwrap();
    let expected: Vec<i64> = (0..2_500_000).map(|row| row / 1_000_000).collect();
    assert!(table.rows.columns == [expected.into()]);
}

#[test]
fn a_folder_of_files_is_one_table() {
    let folder = Folder::new();
    assert_refused(read(&folder.path("")), "no .parquet file");
    for part in [10, 2, 1] {
        let table = frame([Field::int("part")], &[[Int(part)]]);
        folder.table(&format!("part-{part}.parquet"), &table);
    }
    folder.file("._part-1.parquet", "litter");
    let table = read(&folder.path("")).unwrap();
    assert_eq!(shown(&table), "part=1|2|10");
    folder.table("stray.parquet", &periods());
    assert_refused(read(&folder.path("")), "stray.parquet has other columns");
}

#[test]
fn damage_is_named_and_never_changes_a_value() {
    let folder = Folder::new();
    let table = random_table(12, 1);
    let bytes = fs::read(folder.table("a.parquet", &table)).unwrap();
    for length in (4..bytes.len()).step_by(7) {
        assert_refused(read(&folder.file("a.parquet", &bytes[..length])), "truncated");
    }
    let footer = u32::from_le_bytes(bytes[bytes.len() - 8..][..4].try_into().unwrap());
    let pages_end = bytes.len() - 8 - footer as usize;
    for (at, bit) in (4..bytes.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << bit;
        match read(&folder.file("a.parquet", damaged)) {
            Ok(again) => assert!(at >= pages_end || again == table, "byte {at}, bit {bit}"),
            refused => assert_refused(refused, "a.parquet"),
        }
    }
    assert_refused(read(&folder.file("a.parquet", "game\n0.77\n")), "not a Parquet file");
    assert_refused(read(&folder.file("a.csv", b"PK\x03\x04")), "spreadsheet");
}

#[test]
fn damage_without_checksums_is_no_panic() {
    let folder = Folder::new();
    let mut refusals = 0;
    for name in ["polars.parquet", "pandas.parquet"] {
        let bytes = fs::read(fixture(name)).unwrap();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] = !damaged[at];
            refusals += usize::from(read(&folder.file("a.parquet", damaged)).is_err());
        }
    }
    assert!(refusals > 1000);
}
