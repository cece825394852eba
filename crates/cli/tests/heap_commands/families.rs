//! Families of any game, in `values`, `sweep`, `table`, `grid` and `solve`.

use serde_json::{Value, json};

use crate::{Desk, column};

const JOBS: [&str; 9] = [
    "table wythoff:k --let k=1..4 --max 12",
    "table moore:k --let k=1..3 --max 2,3,4 --strategy --misere",
    "table sub:subsets(1..3) --heaps 2 --max 6 --all",
    "table vector:(a,1),(1,b) --let a=0..2 --let b=0..2 --where a<=b --max 9 --count",
    "grid vector:(a,b),(0,1) --let a=1..3 --let b=0..a --size 7",
    "grid n->n-k,n-1 --let k=2..5 --size 5",
    "solve wythoff:k 3 3+2*k + nim k --let k=1..7",
    "values sub:1,k --let k=2..6 --to 20 --of remoteness",
    "values wythoff:k --let k=1..4 --at (2,n) --to 20",
];

fn rows(table: Value) -> Vec<Value> {
    serde_json::from_value(table).unwrap()
}

#[test]
fn a_familys_rows_are_those_of_its_members() {
    let desk = Desk::new();
    let counts = desk.json("table wythoff:k --let k=1..3 --max 20 --count");
    assert_eq!(column(&counts, "count"), json!([9, 7, 5]));
    assert_eq!(column(&counts, "game"), json!(["wythoff", "wythoff:2", "wythoff:3"]));
    for job in [
        "table wythoff:K --max 15",
        "table moore:K --heaps 3 --max 4 --strategy",
        "table sub:1,K+1 --max 3,5 --all --misere",
        "grid vector:(K,1),(0,2) --size 6",
        "values n->n-1,n-K-1 --to 12 --of remoteness",
        "values wythoff:K --at (3,n) --to 12 --check grundy>3",
    ] {
        let table = |line: String| rows(serde_json::from_str(&desk.run(&line).out).unwrap());
        let mut whole = table(format!("{} --let k=1..3 --json", job.replace('K', "k")));
        whole.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("game"));
        let mut parts = Vec::new();
        for k in 1..=3 {
            let mut part = table(format!("{} --json", job.replace('K', &k.to_string())));
            part.iter_mut().for_each(|row| row["k"] = k.into());
            parts.extend(part);
        }
        assert!(!whole.is_empty() && whole == parts, "{job}");
    }
}

#[test]
fn a_position_may_use_the_variables() {
    let desk = Desk::new();
    let nim = desk.json("solve nim a 2*a 3*a --let a=1..4");
    assert_eq!(column(&nim, "outcome"), json!(["P", "P", "N", "P"]));
    assert_eq!(column(&nim, "grundy"), json!([0, 0, 12, 0]));
    let sum = desk.json("solve sub:1..k 7 + nim 1 --let k=1..4 --where k!=3");
    assert_eq!(column(&sum, "grundy"), json!([0, 0, 3]));
    let misere = desk.json("solve nim a 1 --let a=0..2 --misere");
    assert_eq!(column(&misere, "outcome"), json!(["P", "N", "N"]));
    assert_eq!(column(&misere, "grundy"), json!([null, null, null]));
    // A variable is never read as a part of one game's notation.
    let named = desk.json("table wythoff:k2 --let k2=3 --max 1 --count");
    assert_eq!(column(&named, "game"), json!(["wythoff:3"]));
}

#[test]
fn rows_and_columns_of_vector_games_are_proved() {
    let desk = Desk::new();
    for at in ["(r,n)", "(n,r)"] {
        let family = "vector:(a,1),(1,b) --let a=0..2 --let b=2..3 --let r=0..3";
        desk.ok(&format!("sweep {family} --at {at} -o rows.parquet"));
        assert_eq!(desk.json("verify rows.parquet")["checked"], 24);
        let statuses = column(&desk.json(&format!("sweep {family} --at {at}")), "status");
        assert_eq!(statuses, json!(["proved"; 24].to_vec()));
    }
}

#[test]
fn shards_threads_and_checkpoints_give_the_same_table() {
    for job in JOBS {
        let desk = Desk::new();
        let whole = desk.json(job);
        assert_eq!(desk.json(&format!("{job} --threads 1")), whole, "{job}");
        let part = |part| rows(desk.json(&format!("{job} --shard {part}/3")));
        assert_eq!(json!((0..3).flat_map(part).collect::<Vec<_>>()), whole, "{job}");
        for _ in 0..2 {
            assert_eq!(desk.json(&format!("{job} --checkpoint saved")), whole, "{job}");
        }
        desk.refused(&format!("{job} --limit 777 --checkpoint saved"), "another request");

        std::fs::create_dir(desk.path("parts")).unwrap();
        for part in 0..2 {
            desk.ok(&format!("{job} --shard {part}/2 -o parts/{part}.parquet"));
        }
        let checked = desk.json("verify parts");
        assert_eq!(checked["checked"], whole.as_array().unwrap().len(), "{job}");
    }
}

#[test]
fn verify_finds_a_wrong_cell_in_each_new_column() {
    let desk = Desk::new();
    for (table, code) in [
        ("game,h1,h2\nwythoff,1,2\nwythoff:2,1,3\n", 0),
        ("game,h1,h2\nwythoff,1,2\nwythoff:2,1,2\n", 1),
        ("game,h1,h2,outcome,move\nnim,1,2,N,\"(1, 1)\"\nnim,1,1,P,\n", 0),
        ("game,h1,h2,outcome,move\nnim,1,2,N,\"(0, 2)\"\n", 1),
        ("game,h1,h2,outcome,move\nnim,1,2,N,\"(0, 0)\"\n", 1),
        ("game,heap,remoteness\nsub:squares,12,6\n", 0),
        ("game,heap,remoteness\nsub:squares,12,4\n", 1),
    ] {
        desk.write("table.csv", table);
        assert_eq!(desk.run("verify table.csv").code, code, "{table}");
    }
}

#[test]
fn a_member_too_large_to_hold_is_streamed_in_its_place() {
    let desk = Desk::new();
    let job = "grid sub:1..k --let k=1..2 --size 700";
    desk.ok(&format!("{job} -o first.parquet --checkpoint saved"));
    desk.ok(&format!("{job} -o again.parquet --checkpoint saved --threads 1"));
    assert!(desk.read("first.parquet") == desk.read("again.parquet"));
    let checked = desk.json("verify again.parquet --sample 2000");
    assert_eq!((&checked["rows"], &checked["checked"]), (&json!(980_000), &json!(2000)));
}

#[test]
fn tables_have_a_bound_for_each_heap_and_exact_counts() {
    let desk = Desk::new();
    let count = |line: &str| desk.ok(&format!("table {line} --count")).trim().to_owned();
    assert_eq!(rows(desk.json("table nim --max 3,5,7")).len(), 24);
    assert_eq!(count("nim --max 3,5,7"), "24");
    assert_eq!(count("nim --heaps 1 --max 1,500 --all"), "1501");
    assert_eq!(count("nim --max (1,500) --all"), "1002");
    assert_eq!(count("nim --min 1,2 --max 3"), "2");
    assert_eq!(count("vector:(1,0) --max 2 --all --sorted"), "6");
    // Each of 0 to 624 pairs of ones, beside zeros.
    assert_eq!(count("nim --heaps 1249 --max 1"), "625");
    // Any 19 heaps below 2^8 have just one completion.
    let bounds = ["255"; 20].join(",");
    assert_eq!(
        count(&format!("nim --max ({bounds})")),
        "5708990770823839524233143877797980545530986496"
    );
    let moves = column(&desk.json("table nim --max 1,2 --all --strategy"), "move");
    assert_eq!(moves, json!([null, "(0, 0)", "(0, 0)", "(0, 0)", null, "(1, 1)"]));
    assert_eq!(desk.json("solve chomp 2x3"), desk.json("solve chomp 3 3"));
}

#[test]
fn remoteness_is_that_of_oeis_a338027() {
    let rows = Desk::new().json("values sub:squares --of remoteness --to 12");
    assert_eq!(column(&rows, "remoteness"), json!([0, 1, 2, 3, 1, 2, 3, 4, 5, 1, 4, 3, 6]));
}

#[test]
fn a_family_is_drawn_as_small_multiples() {
    let desk = Desk::new();
    for job in [
        "grid wythoff:k --let k=1..4 --size 12 --plot a.svg",
        "table wythoff:k --let k=1..4 --max 30 --plot a.svg",
        "table moore:k --let k=1..4 --heaps 3 --max 3 --plot a.svg",
        "plot grid wythoff:k --let k=1..4 --size 12 -o a.svg",
    ] {
        desk.ok(job);
        let figure = String::from_utf8(desk.read("a.svg")).unwrap().replace('\u{a0}', " ");
        assert!((1..=4).all(|k| figure.contains(&format!("k = {k}"))), "{job}");
    }
    desk.ok("table wythoff:k --let k=1..4 --max 30 --count --plot b.svg");
    desk.ok("values sub:squares --of remoteness --to 50 --plot b.svg");
}

#[test]
fn a_bad_member_is_named_with_its_variables() {
    let desk = Desk::new();
    for (line, words) in [
        ("table wythoff:k --let k=0..3 --max 5", "k = 0"),
        ("grid vector:(a,b) --let a=0..1 --let b=0..1 --size 3", "a = 0, b = 0"),
        ("solve nim 3-k --let k=1..5", "k = 4"),
        ("table moore:k --let k=1..2 --heaps 3 --max 60 --all --budget 10", "k = "),
        ("values wythoff --at (r-n,n) --let r=2..3 --to 5", "r = 2: --at with n = 3"),
        ("sweep wythoff --at (r-n,n) --let r=2..3", "r = 2"),
        ("sweep wythoff:k --let k=1..2", "--at"),
        ("table wythoff:j --let k=1..2 --max 3", "unknown name 'j'"),
        ("grid wythoff:x --let x=1..2 --size 3", "the name of a column"),
        ("table wythoff:k --let k=1..2 --where k>2 --max 3", "the family is empty"),
        ("values sub:k --let k=1..2 --where k>2 --to 3 --shard 0/2", "the family is empty"),
        ("table wythoff --max 3 --shard 0/2", "--shard is for a family"),
        ("table sub:1..4 --max 20", "--heaps"),
        ("table nim --heaps 2 --max 3,5,7", "3 bounds"),
        ("values kayles --of remoteness --to 9", "never splits"),
        ("solve chomp 0x3", "a bar has"),
    ] {
        desk.refused(line, words);
    }
}
