//! Tables for people: captions, a rule's own names, and the flags for a paper.

use crate::Desk;

const PASS: &str = "name: One pass\n(n, p) -> (n - s, p) for s in 1, k\n(n, p) -> (n, 0) if p == 1";

fn written(desk: &Desk, line: &str, name: &str) -> String {
    desk.ok(&format!("{line} -o {name}"));
    String::from_utf8(desk.read(name)).unwrap()
}

/// The lines that a reader of the page sees.
fn visible(text: &str) -> Vec<&str> {
    let is_seen = |line: &&str| !line.is_empty() && !line.starts_with(['%', '<']);
    text.lines().filter(is_seen).collect()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("pass.game", PASS);
    desk.write("a.game", "name: α & --> 50%\nn -> n - 1, n - 4");
    desk.write("list.txt", "a.game\nkayles\nn -> n - 2, n - 5\n");
    desk
}

#[test]
fn a_caption_says_what_all_rows_share() {
    let (desk, line) = (desk(), "table pass.game --let k=2..3 --max 1,0 --all");
    assert_eq!(
        visible(&written(&desk, line, "a.md"))[..4],
        [
            "In every row: game(k) = One pass",
            "| k | n | p | outcome | grundy |",
            "| ---: | ---: | ---: | --- | ---: |",
            "| 2 | 0 | 0 | P | 0 |"
        ]
    );
    let latex = written(&desk, line, "a.tex");
    assert!(
        latex.contains("$k$ & $n$ & $p$ & outcome") && !visible(&latex).concat().contains("for s")
    );
    assert!(desk.ok(line).starts_with("k  n  p  outcome  grundy\n2  0  0  P "));

    let sweep = "sweep 'n -> n - a, n - b' --let a=1..1 --let b=2..40";
    let head = visible(&written(&desk, sweep, "a.md"))[0].to_owned();
    assert!(head.starts_with("In every row: a = 1; status = proved; preperiod = 0; saltus = 0;"));
    assert!(head.ends_with("game(a, b) = n -&gt; n - a, n - b"), "{head}");
    // The screen has seen only the first rows.
    assert!(desk.ok(sweep).contains("In these rows: a = 1; status = proved"));
    // A conjecture stays in the row that has its label.
    let unproved = written(&desk, "sweep wythoff --at '(r, n)' --let r=1..2 --limit 200", "a.md");
    assert_eq!(visible(&unproved)[0], "In every row: game = wythoff");
    // Columns that were asked for stay.
    assert!(written(&desk, &format!("{sweep} --columns a,b"), "a.md").starts_with("| a | b |\n"));
    let own = written(&desk, "table pass.game --let k=2..2 --max 3,1 --columns p,n", "a.csv");
    assert!(own.starts_with("h2,h1\n"));
}

#[test]
fn every_table_reads_back() {
    let desk = desk();
    for line in [
        "table pass.game --let k=2..3 --max 4,1",
        "table pass.game --let k=2..2 --max 3,1 --strategy",
        "table '(y, x) -> (y - 1, x), (y, x - 2)' --max 3 --all",
        "table '(a, b) -> (a + k, b)' --let k=-2..-1 --max 2",
        "sweep 'n -> n - s for s in S' --let 'S=subsets(1..3)'",
        "sweep --games list.txt",
        "sweep sub:1,k --let k=2..5",
        "solve pass.game 5 1 --let k=2..4",
        "options nim 1 2 3",
        "options epstein 3",
    ] {
        let rows = desk.json(line);
        for name in ["a.md", "a.tex"] {
            for flags in ["", "--transpose", "--tabular"] {
                let text = written(&desk, &format!("{line} {flags}"), name);
                let read = desk.json(&format!("convert {name}"));
                // Text has no kinds, so a value that is a number comes back as one.
                let plain = |rows: &serde_json::Value| rows.to_string().replace('"', "");
                assert_eq!(plain(&read), plain(&rows), "{line} {flags}\n{text}");
            }
            assert_eq!(
                written(&desk, &format!("convert {name}"), "again.md"),
                written(&desk, line, "once.md")
            );
        }
        if !line.starts_with("options") && !line.starts_with("solve") {
            desk.write("screen.txt", desk.ok(line));
            let (read, all) = (desk.json("convert screen.txt"), rows.as_array().unwrap());
            assert_eq!(read.as_array().unwrap().len(), all.len());
            for (at, row) in all.iter().enumerate() {
                for (key, cell) in row.as_object().unwrap() {
                    assert_eq!(read[at][key], *cell, "{line}: {key}");
                }
            }
        }
    }
}

#[test]
fn a_table_in_a_rules_own_names_is_verified() {
    let (desk, rule) = (desk(), "'(n, p) -> (n - 2, p), (n, p - 1)'");
    for (line, game, rows) in [
        ("values 'n -> n - 1, n - k' --let k=2..4 --to 9".to_owned(), "", 30),
        ("grid pass.game --let k=2..3 --size 3".to_owned(), "", 18),
        (format!("grid {rule} --size 4"), rule, 16),
        ("sweep --games list.txt".to_owned(), "", 3),
    ] {
        let game = if game.is_empty() { String::new() } else { format!("--game {game}") };
        for (name, flags) in [("a.md", ""), ("a.md", "--transpose"), ("a.tex", "--transpose")] {
            written(&desk, &format!("{line} {flags}"), name);
            assert_eq!(desk.json(&format!("verify {name} {game}"))["checked"], rows, "{line}");
        }
    }
    assert_eq!(desk.json("sweep --games a.md")[0]["game"], "n -> n - 1, n - 4");
    desk.write("screen.txt", desk.ok(&format!("grid {rule} --size 4")));
    assert!(desk.read("screen.txt").starts_with(b"n\\p "));
    assert_eq!(desk.json(&format!("verify screen.txt --game {rule}"))["checked"], 16);
    desk.write("typed.csv", "p,n,outcome\n0,2,N\n1,2,P\n");
    assert_eq!(desk.json(&format!("verify typed.csv --game {rule}"))["checked"], 2);

    // What is checked is what the page shows.
    let text = written(&desk, "sweep sub:1,k --let k=2..4", "a.md");
    desk.write("wrong.md", text.replace("; preperiod = 0", "; preperiod = 1"));
    assert_eq!(desk.run("verify wrong.md").code, 1);
    desk.write("two.md", text.clone() + &text.replace("saltus = 0", "saltus = 1"));
    desk.refused("convert two.md", "second table");
}

#[test]
fn a_table_is_transposed_marked_or_left_blank() {
    let (desk, line) = (desk(), "values sub:1,2 --to 3");
    assert_eq!(
        visible(&written(&desk, &format!("{line} --transpose --mark-p"), "a.md")),
        [
            "| heap | **0** | 1 | 2 | **3** |",
            "| --- | ---: | ---: | ---: | ---: |",
            "| grundy | **0** | 1 | 2 | **0** |"
        ]
    );
    let misere = written(&desk, &format!("{line} --of remoteness --misere --mark-p"), "a.md");
    assert_eq!(
        Vec::from_iter(misere.lines().filter(|line| line.contains('*'))),
        ["| **1** | **1** |"]
    );
    let chosen = written(&desk, "table nim --max 1,1 --all --columns h2 --mark-p", "a.md");
    assert!(chosen.ends_with("| **0** |\n| 1 |\n| 0 |\n| **1** |\n"), "{chosen}");
    let grid = written(&desk, "grid 'vector:(1,0)' --size 2 --transpose --mark-p", "a.md");
    assert!(grid.starts_with("| y \\\\ x | 0 | 1 |") && grid.ends_with("| 1 | **0** | 1 |\n"));

    // Neither a caption nor bold type gives an answer away.
    let blank = written(&desk, "values sub:5 --to 1 --blank --mark-p", "a.md");
    assert_eq!(blank, "| heap | grundy |\n| ---: | ---: |\n| 0 |  |\n| 1 |  |\n");
    assert!(written(&desk, "table wythoff --max 2 --blank", "a.md").ends_with("| 1 |  |\n"));
    assert_eq!(
        written(&desk, "grid nim --size 9 --blank", "a.tex").matches("\\underline").count(),
        81
    );

    desk.refused(&format!("{line} --blank -o a.csv"), "--blank is for a .tex or .md file");
    desk.refused(&format!("{line} --transpose"), "--transpose needs --out");
    desk.refused("table wythoff --max 9 --mark-p -o a.md", "gets them with --all");
    desk.refused("values nim --to 3000 --transpose -o a.md", "at most 2,000 rows");
}

#[test]
fn an_expression_may_use_the_names_of_a_rule() {
    let desk = Desk::new();
    let rule = "'(p, q) -> (p - t, q), (p, q - 2*t) for t in 1..'";
    desk.write("screen", desk.ok(&format!("table {rule} --max 20")));
    desk.ok(&format!("table {rule} --max 20 -o rows.parquet"));
    for file in ["screen", "rows.parquet"] {
        let converted = |flags: &str| desk.json(&format!("convert {file} {flags}"));
        let due = converted("--where 'h1 > 8' --with d=h2-2h1");
        assert_eq!(due[1], serde_json::json!({"h1": 9, "h2": 19, "d": 1}));
        assert_eq!(converted("--where 'p > 8' --with d=q-2p"), due);
        assert_eq!(converted("--where 'any(q == h1 for q in 9..10)' --with d=h2-2p"), due);
        assert_eq!(converted("--with p=h2 --where 'p == 20'")[0]["h1"], 10);
        for names in ["--of p --in q --where 'q > 1'", "--of h1 --in h2 --where 'h2 > 1'"] {
            let (line, start) = (format!("fit {file} {names}"), "Conjecture where q > 1");
            let (words, found) = (desk.ok(&line), desk.json(&line));
            assert!(words.starts_with(start) && !words.contains("h1"), "{words}");
            assert_eq!([&found["of"], &found["variable"]], ["h1", "h2"]);
            assert!(!found["latex"].as_str().unwrap().contains("h_"), "{found}");
            assert!(found["check"].as_str().unwrap().contains("h2 > 1"), "{found}");
        }
    }
    assert!(desk.ok("fit rows.parquet --of q --in p").contains("q is both 0 and 1 where p = 0"));
    desk.ok("plot scatter rows.parquet --with d=q-p --where 'p > 1' --x h1 --y d -o a.svg");
}

/// Every rule here is Nim with a second heap that is taken in threes.
#[test]
fn a_rules_name_wins_over_the_stored_name_of_another_coordinate() {
    let desk = Desk::new();
    for (job, [a, b]) in [
        ("grid --size 40", ["y", "x"]),
        ("grid --size 40", ["y", "z"]),
        ("grid --size 40", ["Y", "X"]),
        ("grid --size 40", ["a", "b"]),
        ("table --max 39 --all", ["h0", "h1"]),
        ("table --max 39 --all", ["a", "b"]),
    ] {
        let job = format!("{job} '({a}, {b}) -> ({a} - t, {b}), ({a}, {b} - 3*t) for t in 1..'");
        desk.ok(&format!("{job} --check 'grundy == xor({a}, {b}/3)'"));
        let chosen = written(&desk, &format!("{job} --columns {b},grundy"), "a.md");
        assert_eq!(visible(&chosen)[0], format!("| {b} | grundy |"));
        assert_eq!(visible(&chosen)[2 + 7], "| 7 | 2 |");
        for file in ["a.parquet", "a.md"] {
            desk.ok(&format!("{job} -o {file}"));
            let kept = desk.json(&format!("convert {file} --where '{a} == 0 and {b} == 6'"));
            assert_eq!(kept[0]["grundy"], 2, "{job}");
            let fit = format!("fit {file} --of grundy --in {a} --where '{b} == 0'");
            assert!(desk.ok(&fit).contains(&format!("grundy = {a}\n")), "{}", desk.ok(&fit));
            desk.ok(&format!("{job} --check '{}'", desk.json(&fit)["check"].as_str().unwrap()));
        }
        // The values reach 13 along the second coordinate, and 39 along the first.
        let plot = format!("plot scatter a.parquet --where '{a} == 0' --x {b} --y grundy");
        let drawn = written(&desk, &plot, "a.tikz");
        assert!(drawn.contains("{12}") && drawn.contains("{30}"), "{drawn}");
        assert!(drawn.contains(&format!("{{${b}$}}")) || b.len() > 1, "{drawn}");
    }
}

#[test]
fn a_markdown_matrix_says_what_its_cells_are() {
    let (desk, rule) = (Desk::new(), "'(a, b) -> (a - t, b), (a, b - 3*t) for t in 1..'");
    for (cells, corner) in [("grundy", "| a \\\\ b |"), ("outcome", "| outcome: a \\\\ b |")] {
        let line = format!("table {rule} --max 4 --all --pivot a,b,{cells}");
        assert!(visible(&written(&desk, &line, "a.md"))[0].starts_with(corner));
        assert!(desk.ok(&format!("verify a.md --game {rule}")).contains("25 of 25 rows"));
    }
    desk.ok(&format!("grid {rule} --size 3 --blank -o a.md"));
    desk.refused(&format!("verify a.md --game {rule}"), "every cell of the matrix is empty");
    for head in ["h1,h2,value", "x,y,value", "h1,h2,g", "H1,Nimber,H2", "h1,value,h2"] {
        desk.write("a.csv", format!("{head}\n0,0,0\n0,1,1\n"));
        assert!(desk.ok("verify a.csv --game nim").contains("2 of 2 rows"));
    }
}
