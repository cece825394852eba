//! `convert`, and the layouts of a table's file.

use super::*;

/// The text of the file `name` that `line` writes.
fn written(desk: &Desk, line: &str, name: &str) -> String {
    desk.ok(&format!("{line} -o {name}"));
    String::from_utf8(desk.read(name)).unwrap()
}

const PAIRS: &str = "sweep sub:a,b --let a=1..2 --let b=a+1..4";

#[test]
fn a_stored_table_converts_to_what_its_command_writes() {
    let desk = Desk::new();
    for line in [PAIRS, "grid wythoff --size 3 --misere", "values kayles --to 50"] {
        desk.ok(&format!("{line} -o stored.parquet"));
        for name in ["a.csv", "a.json", "a.md", "a.tex"] {
            assert_eq!(written(&desk, "convert stored.parquet", name), written(&desk, line, name));
        }
        desk.ok("convert stored.parquet -o again.parquet");
        assert!(desk.read("again.parquet") == desk.read("stored.parquet"), "{line}");
    }
}

#[test]
fn shards_of_records_are_merged() {
    let (desk, line) = (Desk::new(), "sweep sub:subsets(1..9) --top 2 --per size");
    std::fs::create_dir(desk.path("shards")).unwrap();
    (0..3).for_each(|i| drop(desk.ok(&format!("{line} --shard {i}/3 -o shards/{i}.parquet"))));
    assert_eq!(written(&desk, "convert shards", "a.csv"), written(&desk, line, "a.csv"));
}

#[test]
fn columns_rows_and_matrices_are_chosen() {
    let desk = Desk::new();
    let matrix = "a,2,3,4\n1,3,2,5\n2,,5,6\n";
    assert_eq!(written(&desk, &format!("{PAIRS} --pivot a,b,period"), "a.csv"), matrix);
    let line = format!("{PAIRS} --columns period,b --plot a.svg");
    assert_eq!(written(&desk, &line, "a.csv"), "period,b\n3,2\n2,3\n5,4\n5,3\n6,4\n");
    desk.ok(&format!("{PAIRS} -o pairs.parquet"));
    let line = "convert pairs.parquet --with s=a+b --where period!=s --columns a,b,s";
    assert_eq!(written(&desk, line, "a.csv"), "a,b,s\n1,3,4\n");
    desk.ok("convert pairs.parquet --where a==2 -o some.parquet");
    desk.ok("verify some.parquet");

    for (flags, words) in [
        ("--columns a,perod -o b.csv", "no column 'perod'"),
        ("--columns a,A -o b.csv", "twice"),
        ("--columns a", "needs --out"),
        ("--pivot a,b -o b.csv", "three columns"),
        ("--pivot a,b,period --columns a -o b.csv", "cannot go with --columns"),
        ("--pivot a,status,period -o b.csv", "two rows have a = 1 and status 'proved'"),
        ("-o missing/b.tex", "does not exist"),
    ] {
        desk.refused(&format!("convert pairs.parquet {flags}"), words);
    }
    assert_eq!(desk.files(), ["a.csv", "a.svg", "pairs.parquet", "some.parquet"]);
}

#[test]
fn chosen_columns_make_a_b_file_only_of_certain_terms() {
    let desk = Desk::new();
    let terms = written(&desk, "table wythoff --max 10 --columns h2", "b.txt");
    assert_eq!(terms, "1 0\n2 2\n3 5\n4 7\n5 10\n");
    desk.refused("sweep 0.6 --limit 100 --columns max_grundy -o b.txt", "certain terms");
}

#[test]
fn grids_and_the_values_of_a_family_are_matrices_in_print() {
    let desk = Desk::new();
    assert_eq!(
        written(&desk, "grid wythoff --size 2", "a.md"),
        "| x \\\\ y | 0 | 1 |\n| ---: | ---: | ---: |\n| 0 | 0 | 1 |\n| 1 | 1 | 2 |\n"
    );
    assert!(written(&desk, "grid wythoff --size 2 --long", "a.md").starts_with("| x | y | grundy"));
    assert!(written(&desk, "grid wythoff --size 2", "a.csv").starts_with("x,y,grundy\n"));
    let latex = written(&desk, "values sub:1,k --let k=2..3 --to 3", "a.tex");
    assert!(
        latex.contains("\n$\\{1,2\\}$ & 0 & 1 & 2 & 0 \\\\\n$\\{1,3\\}$ & 0 & 1 & 0 & 1 \\\\\n")
    );
    assert!(
        written(&desk, "grid wythoff --size 2 --misere", "a.tex").contains("misère grundy\\\\$x$")
    );
}

#[test]
fn latex_is_set_as_a_paper_would() {
    let desk = Desk::new();
    let latex = written(&desk, "values kayles --to 3 --misere", "a.tex");
    assert!(latex.contains("heap & misère grundy \\\\"), "{latex}");
    desk.write("own.csv", "game,n₀,$2^k$\n\"allbut:1,3\",0.333333,1e-7\n0.77,-12.3456,2.5\n");
    let latex = written(&desk, "convert own.csv", "a.tex");
    assert!(latex.contains("all but $\\{1,3\\}$ & 0.3333 & $1.000\\times10^{-7}$ \\\\"), "{latex}");
    assert!(
        latex.contains("0.77 & $-12.35$ & 2.5 \\\\") && latex.contains("_{0}$ & \\$2"),
        "{latex}"
    );
    assert!(written(&desk, "convert own.csv --math", "a.tex").contains("& $2^k$ \\\\"));
}

#[test]
fn a_tabular_of_any_length_has_every_row() {
    let desk = Desk::new();
    for (to, tabulars) in [(40, 1), (100, 1), (1000, 9)] {
        let latex = written(&desk, &format!("values nim --to {to} --tabular"), "a.tex");
        let rows = latex.lines().filter_map(|line| line.strip_suffix(" \\\\"));
        let cells = rows.flat_map(|row| row.split(" & ").step_by(2));
        let mut heaps: Vec<u32> = cells.filter_map(|cell| cell.parse().ok()).collect();
        heaps.sort_unstable();
        assert!(heaps.into_iter().eq(0..=to) && !latex.contains("longtable"));
        assert_eq!(latex.matches("\\begin{tabular}").count(), tabulars);
    }
}

#[test]
fn rows_are_chosen_by_their_status() {
    let desk = Desk::new();
    desk.ok("sweep sub:k --let k=1..9 --limit 20 -o a.csv");
    let line = "convert a.csv --where status!=proved --with m=k+1 --columns m";
    assert_eq!(written(&desk, line, "b.csv"), "m,status\n8,open\n9,open\n10,open\n");
    let fitted = desk.ok("fit a.csv --of period+1 --in k --where status==proved");
    assert!(fitted.contains("where status==proved") && fitted.contains("2*k + 1"), "{fitted}");
    desk.refused("convert a.csv --where status>0 -o c.csv", "status is not a number");
}

#[test]
fn a_matrix_is_read_back_with_its_columns() {
    let desk = Desk::new();
    let matrix = written(&desk, &format!("{PAIRS} --pivot a,b,period"), "a.csv");
    assert_eq!(written(&desk, "convert a.csv", "b.csv"), matrix);
}

#[test]
fn a_decimal_point_makes_a_derived_column_real() {
    let desk = Desk::new();
    desk.ok("table wythoff --max 7 -o w.csv");
    let line = "convert w.csv --where h1>0 --with r=h2*1.0/h1 --with s=r+h1/2 --with q=h2/h1";
    assert_eq!(
        written(&desk, &format!("{line} --columns r,s,q"), "a.csv"),
        "r,s,q\n2.0,2.5,2\n1.6666666666666667,3.166666666666667,1\n1.75,3.75,1\n"
    );
    desk.ok("plot scatter w.csv --where h1>0 --with r=h2/h1*1.0 --y r -o a.svg");
    for (line, words) in [
        ("convert w.csv --with r=h2*1.0/h1", "in row 1: there is no real value"),
        ("convert w.csv --with r=h2//2*1.0", "nothing rounds down"),
        ("convert w.csv --with r=h1+3/2", "3/2 would be 1"),
        ("convert w.csv --where h1>3/2", "3/2 would be 1"),
        ("convert w.csv --where h2*1.0/2==1", "no decimal point"),
        ("fit w.csv --of h2*1.0/2 --in h1", "fit needs integers"),
        ("sweep sub:1..k --let k=1..9 --check period==k+3/2", "3/2 would be 1"),
        ("sweep sub:1..k --let k=1..9 --where k/2.0==1", "no decimal point"),
        ("values nim --to 9 --check grundy==heap+1/2", "1/2 would be 0"),
        ("table nim --heaps 2 --max 3 --check h1*1.0==h2", "no decimal point"),
    ] {
        desk.refused(line, words);
    }
    assert_eq!(desk.json("period 0.6 --limit 2.5e2")["heaps"], 250);
}

#[test]
fn a_bound_with_two_readings_is_refused() {
    let desk = Desk::new();
    for (flags, words) in [
        (
            "nim --heaps 3 --max 100,200,300",
            "--max 100200300 for one bound, or --max (100,200,300)",
        ),
        ("nim --max 100,200", "--max (100,200)"),
        ("wythoff --max '1 500'", "--max (1,500)"),
        ("nim --min 1,100 --max (2000,2000)", "--min (1,100)"),
    ] {
        desk.refused(&format!("table {flags} --count"), words);
    }
    for (max, count) in
        [("--heaps 3 --max 1,100", "223045351"), ("--heaps 2 --max 1,000", "501501")]
    {
        assert_eq!(desk.ok(&format!("table nim {max} --all --count")).trim(), count);
    }
}
