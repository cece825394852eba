//! `grundy plot` and `--plot`, as a user runs them. An SVG's text says what was drawn.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn run(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(line.split(' ')).current_dir(self.0.path()).output().unwrap()
    }

    fn ok(&self, line: &str) {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// The texts of the figure that `line` draws, with a bar after each.
    fn texts(&self, line: &str) -> String {
        let flag = if line.starts_with("plot") { "-o" } else { "--plot" };
        self.ok(&format!("{line} {flag} f.svg"));
        let svg = self.read("f.svg");
        let ends = svg.split("</text>").filter_map(|part| part.rsplit_once('>'));
        ends.map(|(_, text)| format!("{text}|")).collect()
    }

    fn refusal(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(2), "{line}");
        String::from_utf8_lossy(&output.stderr).into_owned()
    }
}

fn assert_texts(cases: &[(&str, &str)]) {
    let folder = Folder::new();
    for (line, expected) in cases {
        let texts = folder.texts(line);
        assert!(texts.contains(expected), "{line}: {texts}");
    }
}

#[test]
fn every_kind_is_drawn_from_a_game() {
    assert_texts(&[
        ("plot sequence kayles", "preperiod 71|period 12 (proved)|rare value (10 heaps)"),
        ("plot sequence kayles --to 30", "period 12 (proved)"),
        ("plot sequence sub:1..4 --from 10^18", "heap − 10¹⁸"),
        ("plot wrap dawsons-chess", "preperiod 52, period 34 (proved)"),
        ("plot wrap officers --limit 2000", "no period found"),
        ("plot periodicity kayles", "candidate period"),
        ("plot histogram kayles", "rare (10 heaps)"),
        ("plot histogram sub:subsets(1..6)", "period|"),
        ("plot strips sub:1..k --let k=1..5", "{1, 2, 3, 4}|{1, …, 5}"),
        ("plot heatmap sub:a,b --let a=1..4 --let b=1..4", "|a|"),
        ("plot growth sub:subsets(1..7)", "the highest is 22, for S = {2, 5, 7}"),
        (
            "plot growth vector:(1,4),(3,1),(4,5) --at (r,n) --let r=0..9 --x r --y preperiod",
            "for S = {(1, 4), (3, 1), (4, 5)}",
        ),
        ("plot scatter sub:subsets(1..7) --x period --y preperiod", "S ⊆ {1, …, 7}"),
        ("plot scatter kayles --curve n/9", "|⌊n/9⌋|"),
        ("plot sequence kayles --xlim 400..500", "|500|heap"),
        ("plot grid wythoff --size 8", "Wythoff’s game|P-position"),
        ("plot grid nim --heaps 3 --max 7", "in every order"),
        ("plot position nimble 1 4 4 5", "winning move, to (1, 0, 4, 5)"),
        ("plot position nim 1 1 1 --misere", "Nim, misère|P-position"),
        ("plot position halve-and-flip 10 -10", "10 → −5"),
        ("plot position fibonacci-nim 10 9", "winning move, to (8, 4)"),
        ("plot graph kayles 3", "3|"),
        ("plot graph nim 1 + sub:1,2 2", "1 + 2|"),
        ("plot auto wythoff", "Grundy value"),
    ]);
}

#[test]
fn every_job_has_its_natural_figure() {
    assert_texts(&[
        ("values sub:1..4 --to 20", "period 5 (proved)"),
        ("values sub:1..4 --to 20 --p-positions", "P-positions so far"),
        ("values sub:1..4 --to 20 --histogram", "heaps|"),
        ("values sub:1..k --let k=1..3 --to 9", "{1}|{1, 2}|{1, 2, 3}"),
        ("period sub:4,6,11,14", "preperiod 18|period 34 (proved)"),
        ("period sub:4,6,11,14 --of outcome", "preperiod 12|outcome period 17 (proved)"),
        ("sweep sub:subsets(1..7)", "127 games, all proved"),
        ("sweep sub:subsets(1..7) --top 1 --by preperiod --per size", "number of moves"),
        ("sweep sub:1..k --let k=1..4 --of outcome", "outcome period"),
        ("sweep sub:1..k --let k=1..4 --check period==k+1", "The result has no rows."),
        ("sweep 0.? --limit 500", "open (1 game)"),
        ("table kayles --heaps 1 --max 9 --all", "Grundy value"),
        ("table sub:1..4 --heaps 1 --max 20", "P-positions so far"),
        ("table wythoff --heaps 2 --max 20", "h₂"),
        ("table kayles --heaps 2 --max 6 --misere --all", "P-position"),
        ("table nim --heaps 4 --max 7", "P-positions of 4 heaps"),
        ("grid chomp --size 6", "P-position"),
    ]);
}

#[test]
fn a_pattern_that_the_drawn_heaps_break_is_not_marked() {
    // 0.f6 follows period 43 from heap 604 until heap 1929.
    let folder = Folder::new();
    assert!(folder.texts("plot sequence 0.f6 --limit 1900").contains("period 43, saltus 32 (conj"));
    assert!(!folder.texts("plot sequence 0.f6 --limit 1900 --to 2000").contains("period 43"));
}

#[test]
fn a_stored_table_gives_the_figure_that_its_job_drew() {
    let folder = Folder::new();
    folder.ok("sweep sub:subsets(1..9) -o s.parquet --plot job.svg --threads 1");
    folder.ok("plot growth s.parquet -o stored.svg");
    assert!(folder.read("job.svg") == folder.read("stored.svg"));
    folder.ok("values kayles --to 999 -o k.parquet");
    assert!(
        folder
            .texts("plot sequence k.parquet --from 100 --to 103")
            .contains("|100|101|102|103|heap")
    );
}

#[test]
fn a_table_from_a_spreadsheet_gives_the_same_figure() {
    let folder = Folder::new();
    folder.write("clean.csv", "heap,grundy\n0,0\n1,1\n2,2\n3,0\n");
    folder.write("saved.csv", "\u{feff}Heap;Grundy\r\n3;0\r\n2;2\r\n1;1\r\n0;0\r\n;\r\n");
    folder.ok("plot sequence clean.csv -o clean.svg");
    folder.ok("plot sequence saved.csv -o saved.svg");
    assert!(folder.read("clean.svg") == folder.read("saved.svg"));
}

#[test]
fn the_wrapped_table_has_its_exceptions_in_bold() {
    let folder = Folder::new();
    for name in ["k.csv", "k.md", "k.tex"] {
        folder.ok(&format!("plot wrap kayles -o {name}"));
    }
    // The periodic row of Guy and Smith's table.
    assert!(folder.read("k.csv").contains("\n72,4,1,2,8,1,4,7,2,1,8,2,7\n"));
    assert_eq!(folder.read("k.md").matches("**").count(), 2 * 14);
    assert_eq!(folder.read("k.tex").matches("\\textbf").count(), 14);
}

#[test]
fn bad_input_is_named_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("damaged.parquet", "PAR1 and then nothing");
    folder.write("empty.csv", "heap,grundy\n");
    for (line, cause) in [
        ("plot sequnce kayles -o f.svg", "did you mean 'sequence'"),
        ("plot sequence kayles -o f.jpg", ".svg, .pdf or .png"),
        ("plot sequence kayles -o f.tex", "only wrap"),
        ("plot sequence kayles -o nowhere/f.svg", "nowhere"),
        ("plot sequence kayles 5 -o f.svg", "only position and graph"),
        ("plot sequence kayles --size 5 -o f.svg", "--size has no meaning"),
        ("plot sequence kayles --figsize 4x3 -o f.svg", "no unit"),
        ("plot sequence kayles --to 10^15 -o f.svg", "at most 10^9"),
        ("plot sequence sub:subsets(1..3) -o f.svg", "is a family"),
        ("plot sequence damaged.parquet -o f.svg", "damaged"),
        ("plot sequence missing.parquet -o f.svg", "missing.parquet"),
        ("plot sequence empty.csv -o f.svg", "no rows"),
        ("plot wrap empty.csv -o empty.csv", "both the table and the output"),
        ("plot wrap kayles --width 0 -o f.svg", "at least 1"),
        ("plot histogram kayles --color heap -o f.svg", "--color"),
        ("plot heatmap sub:1..k --let k=1..3 -o f.svg", "two variables"),
        ("plot sequence kayles --blank -o f.svg", "--blank is for position and graph"),
        ("plot wrap kayles --curve x -o f.tikz", "--curve is for"),
        ("sweep sub:subsets(1..30) --plot f.tikz --curve 2*", "--curve"),
        ("plot position nim 1000 -o f.svg", "at most 100"),
        ("plot graph nim 9 9 9 -o f.svg", "too many to draw"),
        ("sweep sub:subsets(1..30) --plot f.svg --y periode", "did you mean 'period'"),
    ] {
        let message = folder.refusal(line);
        assert!(message.contains(cause), "{line}: {message}");
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}

#[test]
fn a_figure_of_p_positions_names_the_period_that_it_marks() {
    let folder = Folder::new();
    folder.ok("values sub:1,3,4 --to 200 --p-positions -o p.parquet");
    folder.ok("values sub:4,6,11,14 --to 200 -o v.parquet");
    for (line, expected) in [
        ("plot sequence sub:4,6,11,14 --p-positions", "preperiod 12|outcome period 17 (proved)"),
        ("plot sequence v.parquet --p-positions", "preperiod 18|Grundy period 34 (proved)"),
        ("plot periodicity p.parquet", "outcome period 7 (proved)"),
        ("plot wrap p.parquet", "heap mod 7|"),
    ] {
        let texts = folder.texts(line);
        assert!(texts.contains(expected), "{line}: {texts}");
    }
}

#[test]
fn misere_figures_stay_within_the_reach_of_the_search() {
    assert_texts(&[("plot sequence kayles --misere --to 20", "|20|heap")]);
    let folder = Folder::new();
    folder.ok("plot wrap kayles --misere --width 1 -o k.csv");
    assert!((5..=41).contains(&folder.read("k.csv").lines().count()));
}

#[test]
fn exceptions_are_marked_before_the_period_starts() {
    let folder = Folder::new();
    folder.ok("plot wrap kayles --to 60 -o k.tex");
    // All of Guy and Smith's but heap 70.
    assert_eq!(folder.read("k.tex").matches("\\textbf").count(), 13);
    assert!(
        folder.refusal("plot wrap kayles --width 1e12 -o k.svg").contains("--width is at most")
    );
}

#[test]
fn a_short_log_axis_with_zeros_labels_each_power() {
    let line = "plot growth 0.?? --limit 2000 --y preperiod --figsize one-column";
    assert_texts(&[(line, "|10|100|1,000|")]);
}

#[test]
fn a_tikz_figure_has_its_images_beside_it_and_mathematics_only_if_asked() {
    let folder = Folder::new();
    folder.ok("plot sequence sub:squares --to 9000 --xlabel $n_0$ -o a.tikz");
    assert!(folder.read("a.tikz").contains(r"{\$n\_0\$}"));
    assert!(folder.read("a.tikz").contains("{a-layer1.png}"));
    assert!(folder.0.path().join("a-layer1.png").exists());
    folder.ok("sweep sub:s,4*s --let s=1..5 --xlabel $n_0$ --math --plot b.tikz");
    assert!(folder.read("b.tikz").contains("{$n_0$}"));
    assert!(folder.read("b.tikz").contains(r"{$S = \{s, 4s\}$: 5 games"));
}

#[test]
fn text_nodes_count_towards_the_cap_of_a_tikz_picture() {
    let folder = Folder::new();
    for (size, keeps_numbers) in [(38, true), (60, false)] {
        let line = format!("plot grid nim --size {size} --figsize 400mm --font-size 5 --dpi 40");
        folder.ok(&format!("{line} -o a.svg"));
        assert!(folder.read("a.svg").matches("class=\"number\"").count() >= size * size);
        folder.ok(&format!("{line} -o a.tikz"));
        let picture = folder.read("a.tikz");
        assert!(picture.lines().count() < 2050 && picture.contains("{Nim}"), "{size}");
        assert_eq!(picture.matches("\\node[text").count() >= size * size, keeps_numbers);
    }
}
