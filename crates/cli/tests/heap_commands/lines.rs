use serde_json::{Value, json};

use crate::{Desk, column, ran};

const NO_REPEAT: &str = "(n, last) -> (n - t, t) for t in 1..4 if t != last";
const PASS: &str = "(n, p) -> (n - s, p) for s in 2, 12, 14; (n, p) -> (n, 0) if p == 1 and n > 0";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("no-repeat.game", NO_REPEAT);
    desk.write("pass.game", PASS);
    desk
}

#[test]
fn wythoffs_rows_and_diagonal_are_the_published_ones() {
    let desk = desk();
    let rows = desk.json("sweep wythoff --at (r,n) --let r=0..4 --limit 500");
    assert_eq!(column(&rows, "period"), json!([1, 3, 3, 6, 12]));
    assert_eq!(column(&rows, "saltus"), column(&rows, "period"));
    assert_eq!(column(&rows, "status"), json!(["conjectured"; 5].to_vec()));
    let diagonal = desk.json("values wythoff --at (n,n) --to 9");
    assert_eq!(column(&diagonal, "grundy"), json!([0, 2, 1, 6, 7, 8, 3, 5, 4, 16]));
    // The formula gives outcomes where no table reaches.
    let far =
        desk.json("values wythoff --at (n,n+10^9) --from 1618033900 --to 1618034000 --p-positions");
    assert_eq!(column(&far, "heap"), json!([1_618_033_988]));
}

#[test]
fn rows_of_rules_are_proved() {
    let desk = desk();
    for (rule, at, preperiod, period) in [(NO_REPEAT, "(n, 0)", 4, 10), (PASS, "(n, 1)", 45, 24)] {
        let ran = ran(desk.command("period --json --at").args([at, rule]));
        let answer: Value = serde_json::from_str(&ran.out).unwrap();
        let keys = ["game", "at", "status", "theorem", "preperiod", "period"];
        let wanted = json!([rule, at, "proved", "finite-window", preperiod, period]);
        assert_eq!(json!(keys.map(|key| &answer[key])), wanted);
    }
    let values =
        |range| column(&desk.json(&format!("values pass.game --at (n,1) {range}")), "grundy");
    assert_eq!(values("--from 24*10^16 --to 24*10^16+30"), values("--from 48 --to 78"));
    assert!(desk.json("period kayles").get("at").is_none());
    assert_eq!(desk.json("period kayles --at n"), desk.json("period kayles"));
}

#[test]
fn tables_along_lines_verify() {
    let desk = desk();
    for job in [
        "values wythoff --at (5,n) --to 100",
        "values wythoff --at (r,n) --let r=0..2 --to 30 --p-positions",
        "values chomp --at (n,n) --from 1 --to 6 --misere",
        "values kayles --at 2n --from 10^17 --to 10^17+9",
        "values pass.game --at (n,1) --from 10^18 --to 10^18+30",
        "values wythoff --at (n,n) --to 30 --histogram",
        "period pass.game --at (n,1) --misere",
        "period no-repeat.game --at (n,0) --of outcome",
        "period wythoff --at (3,n) --limit 100",
        "sweep vector:(1,0),(1,2),(0,3) --at (2r,n) --let r=0..4",
        "sweep sub:a,5 --at a*n --let a=1..3 --limit 100",
    ] {
        desk.ok(&format!("{job} -o table.parquet"));
        let checked = desk.json("verify table.parquet");
        assert!(checked["rows"] != 0 && checked["checked"] == checked["rows"], "{job}: {checked}");
    }
    desk.ok("values wythoff --at (2,n) --to 20 -o row.csv");
    desk.ok("verify row.csv --game wythoff --at (2,n)");
    assert_eq!(desk.run("verify row.csv --game wythoff --at (3,n)").code, 1);

    desk.ok("period pass.game --at (n,1) -o period.csv");
    desk.ok("verify period.csv");
    let right = String::from_utf8(desk.read("period.csv")).unwrap();
    for (from, to) in [
        (",45,24,", ",44,24,"),
        (",45,24,", ",46,24,"),
        (",24,", ",48,"),
        (",83,", ",82,"),
        ("(n, 1)", "(n, 0)"),
    ] {
        desk.write("period.csv", right.replace(from, to));
        assert_eq!(desk.run("verify period.csv").code, 1, "{to}");
    }
    desk.write("claim.csv", "game,status,preperiod,period\nn -> n - 1 if n != 5001,proved,0,2\n");
    assert_eq!(desk.run("verify claim.csv").code, 1);
}

#[test]
fn a_checkpoint_belongs_to_its_line() {
    let desk = desk();
    for (index, (job, more)) in [
        ("period pass.game --at (n,1)", "--limit 50"),
        ("period pass.game --of outcome --at (n,1)", "--limit 20"),
        ("period wythoff --at (n,1)", "--limit 50"),
        ("period wythoff --at (2n,1)", "--limit 50"),
        ("sweep wythoff --let r=0..2 --limit 50 --at (n+r,1)", ""),
    ]
    .into_iter()
    .enumerate()
    {
        let saved = format!("{job} --checkpoint {index}.save");
        desk.ok(&format!("{saved} {more}"));
        assert_eq!(desk.json(&saved), desk.json(job), "{job}");
        assert_eq!(desk.json(&saved), desk.json(job), "{job}");
        desk.refused(&saved.replace(",1)", ",0)"), "checkpoint");
    }
}

#[test]
fn a_figure_names_its_line() {
    let desk = desk();
    desk.ok("plot sequence no-repeat.game --at (n,0) -o a.svg");
    desk.ok("period wythoff --at (2,n) --limit 60 --plot b.svg");
    desk.ok("plot strips wythoff --at (r,n) --let r=0..3 --to 20 -o c.svg");
    desk.ok("plot sequence chomp --at (n,2) --from 2 --to 12 -o d.svg");
    for (file, words) in [("a.svg", "period 10 (proved)"), ("b.svg", "at (2,"), ("c.svg", "at (r,")]
    {
        assert!(String::from_utf8(desk.read(file)).unwrap().contains(words), "{file}");
    }
}

#[test]
fn a_bad_line_is_refused() {
    let desk = desk();
    for (line, words) in [
        ("values wythoff --to 5", "--at"),
        ("period pass.game", "--at"),
        ("sweep wythoff", "--at"),
        ("plot sequence wythoff -o a.svg", "--at"),
        ("values wythoff --at (n,7-n) --to 9", "n = 8"),
        ("values nim --at 6/(n-3)+9 --to 9", "n = 3"),
        ("sweep wythoff --at (r,n) --let r=-1..1", "n = 0"),
        ("values wythoff --at n --to 9", "gives 1 number, but a position of wythoff has 2"),
        ("values wythoff --at (1,2) --to 9", "expected n"),
        ("values wythoff --at (m,n) --to 9", "unknown name 'm'"),
        ("values wythoff --at (1,n --to 9", "expected"),
        ("sweep wythoff --at (1,n) --let n=1..3", "no variable may be called n"),
        ("values wythoff --at (n,n) --to 1e5", "n = 100,000"),
        ("plot grid wythoff --at (1,n) -o a.svg", "unknown name 'n'"),
    ] {
        desk.refused(line, words);
    }
}

/// The named game has a method of its own for a row.
#[test]
fn a_typed_rule_with_rays_goes_far_along_a_row_and_a_column() {
    let desk = Desk::new();
    let queen = "'(x, y) -> (x - t, y), (x, y - t), (x - t, y - t) for t in 1..'";
    for (flags, to) in [("", 70_000), ("--misere", 5000)] {
        desk.ok(&format!("values wythoff --at '5, n' --to {to} {flags} -o due.csv"));
        for at in ["5, n", "n, 5"] {
            desk.ok(&format!("values {queen} --at '{at}' --to {to} {flags} -o own.csv"));
            assert!(desk.read("own.csv") == desk.read("due.csv"), "{at} {flags}");
        }
    }
}
