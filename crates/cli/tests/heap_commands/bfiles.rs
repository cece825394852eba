//! A b-file's indices rise by one, and its terms are certain.

use crate::Desk;

#[test]
fn a_misleading_bfile_is_refused() {
    let desk = Desk::new();
    for (job, words) in [
        ("sweep allbut:subsets(1,30) --limit 20 --top 1 --per size", "only certain terms"),
        ("sweep wythoff --at (r,n) --let r=0..2 --limit 200", "row 1 is conjectured"),
        ("sweep 0.0? --limit 400 --top 1 --by max_grundy", "is open"),
        ("sweep sub:subsets(1..5) --top 1 --per largest --shard 0/2", "another shard"),
        ("sweep sub:1..k --let k=1..5 --where k!=3", "'k' goes from 2 to 4"),
        ("table wythoff --max 20", "'h1' goes from 1 to 3; --columns h1 or --columns h2"),
        ("table sub:1 --heaps 2 --max 4", "'h1' goes from 0 to 0"),
        ("values nim --at 2*n --to 3 --histogram", "'grundy' goes from 0 to 2"),
    ] {
        desk.refused(&format!("{job} -o b.txt"), words);
        assert!(desk.files().is_empty(), "{job}");
    }
}

#[test]
fn an_honest_bfile_is_written() {
    let desk = Desk::new();
    for (job, lines) in [
        ("values nim --from 7 --to 8", "7 7\n8 8\n"),
        ("values sub:1,2 --of remoteness --to 6 --p-positions", "1 0\n2 3\n3 6\n"),
        ("table wythoff:k --let k=1..3 --max 20 --count", "1 9\n2 7\n3 5\n"),
        (
            "table moore:k --let k=1..1 --max 2^40-1,2^40-1 --all --count",
            "1 1208925819614629174706176\n",
        ),
        ("solve nim k 1 --let k=0..2", "0 1\n1 0\n2 3\n"),
    ] {
        desk.ok(&format!("{job} -o b.txt"));
        assert_eq!(String::from_utf8(desk.read("b.txt")).unwrap(), lines, "{job}");
    }
}

#[test]
fn a_term_has_at_most_a_thousand_digits() {
    let desk = Desk::new();
    let table = |digits| format!(r#"[{{"n": 1, "count": "{}"}}]"#, "9".repeat(digits));
    desk.write("a.json", table(1000));
    desk.ok("convert a.json -o a.txt");
    assert_eq!(desk.read("a.txt").len(), 1003);
    desk.write("a.json", table(1001));
    desk.refused("convert a.json -o b.txt", "at most 1,000 digits");
    let job = "table moore:k --let k=1..1 --heaps 100 --max 2^60 --all --count -o b.txt";
    desk.refused(job, "at most 1,000 digits");
}

#[test]
fn a_stored_sweep_makes_the_bfile_that_its_command_would() {
    let desk = Desk::new();
    for job in ["sweep sub:1,k --let k=2..6", "sweep sub:subsets(1..8) --top 1 --per largest"] {
        desk.ok(&format!("{job} -o a.txt"));
        desk.ok(&format!("{job} -o a.parquet"));
        desk.ok("convert a.parquet -o b.txt");
        assert_eq!(desk.read("a.txt"), desk.read("b.txt"), "{job}");
    }
    for (job, flags, words) in [
        ("sub:subsets(1..8) --top 1 --per largest --shard 1/3", "", "another shard"),
        ("allbut:subsets(1,30) --limit 20 --columns size,period", "--columns period", "row 2 is"),
        ("sub:subsets(1..4) --limit 9 --top 1 --per largest", "--where status==proved", "a record"),
    ] {
        desk.ok(&format!("sweep {job} -o a.parquet"));
        desk.refused(&format!("convert a.parquet {flags} -o c.txt"), words);
    }
}
