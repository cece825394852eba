//! The exact text of each format, and files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};

use grundy_core::ErrorKind;
use grundy_core::table::Cell::{Int, Null, Text};
use grundy_tables::Format;
use serde_json::Value;

use super::*;

fn text(name: &str, table: &Frame) -> String {
    let folder = Folder::new();
    fs::read_to_string(folder.table(name, table)).unwrap()
}

fn note(text: &str) -> Frame {
    frame([Field::text("note")], &[[Text(text)]])
}

#[test]
fn each_format_has_its_text() {
    assert_eq!(
        text("a.CSV", &periods()),
        "game,status,period\n\"sub:1,3,4\",proved,7\n0.77,proved,12\n0.6,open,\n"
    );
    assert_eq!(
        serde_json::from_str::<Value>(&text("a.json", &periods())).unwrap()[2],
        json!({"game": "0.6", "status": "open", "period": null})
    );
    assert_eq!(
        text("a.md", &periods()),
        "| game | status | period |\n| --- | --- | ---: |\n| sub:1,3,4 | proved | 7 |\n\
         | 0.77 | proved | 12 |\n| 0.6 | open |  |\n"
    );
    assert_eq!(
        text("a.tex", &periods()),
        "% Needs \\usepackage{booktabs}\n\\begin{tabular}{llr}\n\\toprule\n\
         game & status & period \\\\\n\\midrule\n$\\{1,3,4\\}$ & proved & 7 \\\\\n\
         0.77 & proved & 12 \\\\\n0.6 & open &  \\\\\n\\bottomrule\n\\end{tabular}\n"
    );
    assert_eq!(text("a.json", &frame([Field::int("heap")], &[])), "[]\n");
    assert_refused(Format::of(Path::new("a.xlsx")), ".parquet, .csv, .json, .md, .tex or .txt");
}

#[test]
fn a_long_latex_table_crosses_pages() {
    let rows: Vec<_> = (0..41).map(|heap| [Int(heap)]).collect();
    let long = text("a.tex", &frame([Field::int("heap")], &rows));
    assert!(long.starts_with("% Needs \\usepackage{booktabs,longtable}\n\\begin{longtable}{r}"));
    assert!(long.ends_with("40 \\\\\n\\end{longtable}\n"));
    assert!(text("a.tex", &frame([Field::int("heap")], &rows[..40])).contains("{tabular}"));
}

#[test]
fn tables_for_print_take_a_caption_and_bold_cells() {
    let table =
        Frame { metadata: described(json!({"caption": "A*\nB", "bold": [[1, 2]]})), ..periods() };
    let (markdown, latex) = (text("a.md", &table), text("a.tex", &table));
    assert!(markdown.starts_with("A\\* B\n\n| game") && markdown.contains("| **12** |"));
    assert!(latex.contains("\n% A* B\n") && latex.contains("& \\textbf{12} "));
    assert_eq!(text("a.csv", &table), text("a.csv", &periods()));
}

#[test]
fn text_stays_text() {
    let tricky = note("[<b>&_%$|*\n中");
    assert!(text("a.md", &tricky).contains(r"| \[&lt;b&gt;&amp;\_%\$\|\* 中 |"));
    let escaped = r"{[}\textless{}b\textgreater{}\&\_\%\$\textbar{}{*} {[}U+4E2D] \\";
    assert!(text("a.tex", &tricky).contains(escaped));
    assert_eq!(text("a.csv", &note("=1+\"2\"")), "note\n\"'=1+\"\"2\"\"\"\n");
    for cell in ["=SUM(A1)", "'@x", "a \"b\", c\nd"] {
        let folder = Folder::new();
        let table = frame([Field::int("heap"), Field::text("note")], &[[Int(1), Text(cell)]]);
        assert_eq!(read(&folder.table("a.csv", &table)).unwrap(), table);
    }
}

#[test]
fn b_files_hold_one_whole_sequence() {
    let pairs =
        frame([Field::int("heap"), Field::int("grundy")], &[[Int(0), Int(0)], [Int(1), Int(5)]]);
    assert_eq!(text("b.txt", &pairs), "0 0\n1 5\n");
    assert_eq!(text("b.txt", &frame([Field::int("heap")], &[[Int(0)], [Int(5)]])), "1 0\n2 5\n");
    let folder = Folder::new();
    assert_eq!(read(&folder.table("b.txt", &pairs)).unwrap(), pairs);

    let (path, table) = (folder.path("gaps.txt"), periods());
    assert_refused(Writer::create(&path, &table.fields), "game, status, period");
    assert_refused(Writer::create_bfile(&path, &table.fields, Some(0), 2), "'game'");
    let mut writer = Writer::create_bfile(&path, &table.fields, None, 2).unwrap();
    assert_refused(writer.write(table.rows), "row 3 is open");
    assert_refused(writer.finish(&Default::default()), "row 3 is open");

    let gap = frame([Field::int("period")], &[[Int(7)], [Int(12)], [Null]]);
    let mut writer = Writer::create_bfile(&path, &gap.fields, None, 0).unwrap();
    assert_refused(writer.write(gap.rows), "'period' is null in row 3");
    assert_refused(writer.finish(&Default::default()), "null in row 3");
    assert!(!path.exists());
}

#[test]
fn a_draft_can_be_read_and_harms_no_older_table() {
    let (folder, table) = (Folder::new(), periods());
    for name in ["a.parquet", "a.csv", "a.json"] {
        let path = folder.file(name, "older");
        let mut writer = Writer::create(&path, &table.fields).unwrap();
        writer.write(table.rows.clone()).unwrap();
        let draft = writer.seal(&Default::default()).unwrap();
        assert_eq!(read(draft.draft_path()).unwrap().rows, table.rows);
        drop(draft);
        assert_eq!(fs::read_to_string(path).unwrap(), "older");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
    assert_refused(Writer::create(&folder.path("no/a.csv"), &table.fields), "does not exist");
}

#[test]
fn a_broken_pipe_is_known_as_closed() {
    struct Gone;
    impl Write for Gone {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let table = periods();
    let mut writer = Writer::stream(Box::new(Gone), Format::Csv, &table.fields).unwrap();
    assert_eq!(writer.write(table.rows).unwrap_err().kind(), ErrorKind::Closed);
}

#[test]
fn a_wide_latex_table_is_folded_and_loses_no_cell() {
    let fields: [Field; 36] = std::array::from_fn(|i| Field::int(format!("of_c{i}")));
    let cell =
        |i: usize| if i == 35 { grundy_core::table::Cell::Null } else { Int(1000 + i as i64) };
    let latex = text("a.tex", &frame(fields, &[std::array::from_fn(cell)]));
    assert!(latex.starts_with("% Needs \\usepackage{booktabs}\n") && !latex.contains("c35"));
    assert!(latex.contains("of\\\\c34"));
    let rows: Vec<_> = latex.lines().filter_map(|line| line.strip_prefix("1000 & ")).collect();
    let cells: Vec<_> =
        rows.iter().flat_map(|row| row.trim_end_matches(" \\\\").split(" & ")).collect();
    assert_eq!(rows.len(), 3);
    assert_eq!(cells, (1001..1035).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_latex_table_of_several_blocks_has_every_row() {
    let rows: Vec<_> = (0..20_001).map(|heap| [Int(heap)]).collect();
    let latex = text("a.tex", &frame([Field::int("heap")], &rows));
    let heaps = latex.lines().filter_map(|line| line.strip_suffix(" \\\\")?.parse::<i64>().ok());
    assert!(heaps.eq(0..20_001) && !latex.contains("tabular"));
}
