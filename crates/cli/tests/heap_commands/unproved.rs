//! A figure that is not proved keeps its label, wherever it goes.

use super::*;

const MIXED: &str =
    "a,b,status,period\n1,1,proved,2\n1,2,conjectured,-3\n2,1,open,\n2,2,partial,5\n";
const ROWS: &str = "sweep wythoff --at (r,n) --let r=1..2 --limit 200";

fn written(desk: &Desk, line: &str, name: &str) -> String {
    desk.ok(&format!("{line} -o {name}"));
    String::from_utf8(desk.read(name)).unwrap()
}

#[test]
fn chosen_columns_keep_the_status() {
    let desk = Desk::new();
    let rows = "r,period,status\n1,3,conjectured\n2,3,conjectured\n";
    assert_eq!(written(&desk, &format!("{ROWS} --columns r,period"), "a.csv"), rows);
    for name in ["a.parquet", "a.json", "a.md"] {
        desk.ok(&format!("{ROWS} --columns r,period -o {name}"));
        assert_eq!(written(&desk, &format!("convert {name}"), "b.csv"), rows, "{name}");
    }
    let latex = written(&desk, "convert a.parquet --with p=2*period --columns p", "a.tex");
    assert!(latex.contains("6 & conjectured"), "{latex}");
    let line = "period wythoff --at (1,n) --limit 200 --columns period";
    assert_eq!(written(&desk, line, "b.csv"), "period,status\n3,conjectured\n");
    let line = "sweep kayles --of quotient --limit 5 --columns order";
    assert!(written(&desk, line, "b.csv").ends_with(",partial\n"));

    desk.write("mixed.csv", MIXED.replace("status", "Status").replace("conj", "Conj"));
    let line = "convert mixed.csv --columns period --where";
    assert_eq!(
        written(&desk, &format!("{line} a==1"), "b.csv"),
        "period,Status\n2,proved\n-3,Conjectured\n"
    );
    assert_eq!(written(&desk, &format!("{line} a+b==2"), "b.csv"), "period\n2\n");
    desk.refused(&format!("{line} a==1 -o b.txt"), "row 2 is conjectured");
}

#[test]
fn shards_agree_on_their_columns() {
    let (desk, line) = (Desk::new(), "sweep sub:k --let k=1..9 --limit 20 --columns k,period");
    std::fs::create_dir(desk.path("shards")).unwrap();
    (0..3).for_each(|i| drop(desk.ok(&format!("{line} --shard {i}/3 -o shards/{i}.parquet"))));
    assert_eq!(written(&desk, "convert shards", "a.csv"), written(&desk, line, "b.csv"));
}

#[test]
fn a_matrix_is_marked_or_refused() {
    let (desk, line) = (Desk::new(), "convert mixed.csv --pivot a,b,period");
    desk.write("mixed.csv", MIXED);
    let note = "Not proved: 1 conjectured, 1 open, 1 partial.";
    let markdown = written(&desk, line, "a.md");
    assert!(
        markdown.ends_with(&format!("| 1 | 2 | -3? |\n| 2 | ? | 5? |\n\n? {note}\n")),
        "{markdown}"
    );
    let latex = written(&desk, line, "a.tex");
    assert!(latex.contains("1 & 2 & $-3${}$^{?}$ \\\\\n2 & $^{?}$ & 5$^{?}$ \\\\\n"), "{latex}");
    assert!(latex.split_once("\\bottomrule").unwrap().1.contains(note), "{latex}");
    for name in ["b.csv", "b.json", "b.parquet"] {
        desk.refused(&format!("{line} -o {name}"), "only a .tex or .md matrix can mark");
    }
    assert_eq!(written(&desk, &format!("{line} --where b==1"), "b.csv"), "a,1\n1,2\n2,\n");
    assert!(!written(&desk, &format!("{line} --where a+b==2"), "a.md").contains('?'));
    desk.ok("convert mixed.csv --pivot a,b,status -o b.csv");
}

#[test]
fn a_figure_marks_the_rows_or_refuses_them() {
    let desk = Desk::new();
    desk.ok(&format!("{ROWS} -o a.parquet"));
    for line in
        ["sequence a.parquet -o a.svg", "wrap a.parquet -o a.tex", "periodicity a.parquet -o a.svg"]
    {
        desk.refused(&format!("plot {line} --x r --y period"), "not proved (2 conjectured)");
    }
    let figure = written(&desk, "plot scatter a.parquet --x r --y period", "a.svg");
    assert!(figure.contains("conjectured, not proved"));
}

#[test]
fn a_fit_counts_its_conjectured_rows() {
    let desk = Desk::new();
    let status = |k| if k > 6 { "conjectured" } else { "proved" };
    let rows: String = (1..10).map(|k| format!("{k},{},{}\n", status(k), 2 * k)).collect();
    desk.write("a.csv", format!("k,status,period\n{rows}10,open,\n"));
    let line = "fit a.csv --of period --in k";
    assert!(desk.ok(line).contains("themselves not proved: 3 conjectured."));
    assert!(written(&desk, line, "a.tex").contains("3 conjectured"));
    for (flags, rows) in
        [("", 3), ("--where k<9", 2), ("--from 9", 1), ("--where status==proved", 0)]
    {
        assert_eq!(desk.json(&format!("{line} {flags}"))["conjectured"], rows, "{flags}");
    }
}

#[test]
fn records_stay_uncertain_when_the_unproved_games_are_left_out() {
    let desk = Desk::new();
    desk.ok("sweep sub:subsets(1..4) --limit 9 --top 1 --per largest -o a.parquet");
    desk.ok("convert a.parquet --where status==proved -o b.parquet");
    desk.refused("convert b.parquet -o b.txt", "may hold a record");
    desk.ok("verify b.parquet");
}

#[test]
fn an_older_table_without_its_status_is_not_written_again() {
    let desk = Desk::new();
    desk.write("old.parquet", include_bytes!("format-1/no-status.parquet"));
    assert_eq!(column(&desk.json("convert old.parquet"), "period"), serde_json::json!([3, 3]));
    desk.refused("convert old.parquet -o a.csv", "2 unproved rows, and no column says which");
    assert_eq!(desk.json("fit old.parquet --of period --in r")["conjectured"], 2);
}
