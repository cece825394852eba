use crate::Desk;

#[test]
fn every_kind_of_table_verifies() {
    let desk = Desk::new();
    for job in [
        "values kayles --from 10^18 --to 10^18+30",
        "values sub:squares --to 500 --p-positions",
        "values sub:subsets(1..4) --to 30 --misere",
        "values kayles --to 15 --misere",
        "values officers --to 500 --histogram",
        "period 0.28",
        "period dawsons-chess --of outcome",
        "period officers --limit 3000",
        "sweep allbut:subsets(1..4)",
        "sweep 0.?? --of outcome --limit 500",
        "table nim --heaps 3 --max 9",
        "table kayles --heaps 2 --max 7 --misere --all",
        "table chomp --heaps 3 --max 6",
        "grid wythoff --size 20",
        "grid euclid --size 9",
    ] {
        let rows = desk.json(&format!("{job} -o table.parquet"));
        let checked = desk.json("verify table.parquet");
        assert!(
            checked["rows"] != 0 && checked["checked"] == checked["rows"],
            "{job}: {rows} {checked}"
        );
    }
    assert_eq!(desk.json("verify table.parquet --sample 7")["checked"], 7);
}

#[test]
fn every_kind_of_wrong_number_is_found() {
    let desk = Desk::new();
    let sweep = "game,status,preperiod,period,saltus,max_grundy,outcome_preperiod,outcome_period\n";
    let right = format!("{sweep}\"sub:4,6,11,14\",proved,18,34,0,4,12,17\n");
    desk.write("table.csv", &right);
    desk.ok("verify table.csv");
    desk.write("table.csv", right.replace("proved,18", "Proved,"));
    desk.ok("verify table.csv");
    desk.write("table.csv", sweep);
    desk.refused("verify table.csv", "no rows");
    desk.ok("values sub:1,3,4 --to 20 --p-positions -o b.txt");
    desk.ok("verify b.txt --game sub:1,3,4");
    assert_eq!(desk.run("verify b.txt --game sub:1,3").code, 1);
    for (table, words) in [
        (right.replace("18,34", "18,68"), "period 68 is not the least"),
        (right.replace("18,34", "19,34"), "preperiod 19 is not the least"),
        (right.replace("18,34", "17,34"), "do not prove"),
        (right.replace("18,34", "18,33"), "do not prove"),
        (right.replace("0,4,12", "0,5,12"), "max_grundy is 5"),
        (right.replace("12,17", "12,34"), "outcome period 34 is not the least"),
        (right.replace("12,17", "11,17"), "does not hold"),
        (right.replace("proved", "open"), "does not fit"),
        (right.replace("18,34", "0,99999999999"), "it is period 34 from heap 18"),
        (right.replace("18,34", ",17"), "it is period 34"),
        // The pattern of the first heaps, which breaks.
        (format!("{sweep}0.4,proved,0,1,0,0,,\n"), "do not prove"),
        ("game,status,preperiod,period,heaps\nsub:3,open,,,50\n".to_owned(), "not open"),
        ("game,heap,grundy\n0.77,4,1\n0.77,5,3\n".to_owned(), "row 2: 0.77, heap 5: grundy is 3"),
        ("h1,h2\n1,4\n2,3\n".to_owned(), "row 2: [2, 3] is given as P"),
    ] {
        desk.write("table.csv", &table);
        let ran = desk.run("verify table.csv --game kayles");
        assert!(ran.code == 1 && ran.out.contains(words), "{table}{}{}", ran.out, ran.err);
    }
    desk.refused("verify table.csv", "--game");
    desk.write("table.parquet", "not a table");
    desk.refused("verify table.parquet", "table.parquet");
}

#[test]
fn rows_that_are_left_have_their_reason_and_fail_the_check() {
    let desk = Desk::new();
    desk.ok("sweep sub:2,k --let k=3..30 --limit 40 -o table.csv");
    let ran = desk.run("verify table.csv");
    assert!(
        ran.code == 3 && ran.out.contains("--limit") && !ran.out.contains("costly"),
        "{}",
        ran.out
    );
    let left = desk.json("verify table.csv --no-strict");
    assert!(left["skipped"] != 0 && left["skipped"] == left["without_limit"]);
    assert_eq!(desk.json("verify table.csv --strict --limit 40")["checked"], 28);
    assert_eq!(desk.run("verify table.csv --strict --limit 400").code, 1);

    for job in
        ["values officers --to 300", "grid wythoff --size 20", "values kayles --to 14 --misere"]
    {
        desk.ok(&format!("{job} -o table.parquet"));
        desk.ok("verify table.parquet --strict");
        let ran = desk.run("verify table.parquet --budget 2000");
        assert!(ran.code == 3 && ran.out.contains("--budget"), "{job}: {}{}", ran.out, ran.err);
    }
}

/// The P-positions are those of OEIS A030193.
#[test]
fn terms_are_read_as_values_or_as_p_positions() {
    let desk = Desk::new();
    for (terms, fault) in [
        ("0 2 5 8 10 12 15", "term 4 is 8, but should be 7"),
        ("0 2 5 6 7 10 12", "term 4 is 6, but should be 7"),
        ("0 2 5 10 12 15 17", "term 4 is 10, but the P-position 7 before it is missing"),
        ("0 2 5 7 10 12 15 17 20 22 22 39", "term 11 is 22, but should be 34"),
    ] {
        let lines = (1..).zip(terms.split(' ')).map(|(index, term)| format!("{index} {term}\n"));
        desk.write("terms.txt", lines.collect::<String>());
        let ran = desk.run("verify terms.txt --game sub:squares");
        let says = |words: &str| ran.out.contains(words);
        assert!(ran.code == 1 && says(fault) && says(": 1 mismatch"), "{}", ran.out);
        assert!(says("taken for P-positions; --values"));
    }
    assert!(desk.run("verify terms.txt --game sub:squares --values").out.contains("grundy is"));
    desk.write("terms.txt", "0\n1\n2\n3\n");
    assert_eq!(desk.json("verify terms.txt --game nim")["assumed"], "values");
    assert_eq!(desk.run("verify terms.txt --game nim --p-positions").code, 1);
    // Each term is a P-position, but they are no list of them.
    desk.write("terms.txt", "0 0\n1 0\n2 0\n");
    assert_eq!(desk.run("verify terms.txt --game nim").code, 1);
}

#[test]
fn every_reader_takes_other_peoples_tables() {
    let desk = Desk::new();
    let values = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6];
    let rows = |row: fn(usize, i32) -> String| {
        String::from_iter((0..).zip(values).map(|(n, g)| row(n, g)))
    };
    let (column, pairs) = (rows(|_, g| format!("{g}\n")), rows(|n, g| format!("{n},{g}\n")));
    for (name, text, says_values) in [
        ("list.txt", column.clone(), false),
        ("column.csv", format!("Nim-value\n{column}"), true),
        ("own.csv", format!("n,G(n)\n{pairs}"), true),
        ("other.csv", format!("pins,result\n{pairs}"), false),
        ("own.md", format!("Heap size | SG\n--|--\n{}", pairs.replace(',', " | ")), true),
        ("own.jsonl", rows(|n, g| format!("{{\"nimber\": {g}, \"n\": {n}}}\n")), true),
    ] {
        desk.write(name, text);
        let found = desk.json(&format!("verify {name} --game kayles"));
        assert!(found["checked"] == 12 && found["assumed"].is_null() == says_values, "{name}");
        assert_eq!(desk.json(&format!("identify {name}"))["matches"][0]["game"], "0.77");
        for figure in ["auto FILE", "wrap FILE --width 4", "histogram FILE", "sequence FILE --to 9"]
        {
            desk.ok(&format!("plot {} -o figure.svg", figure.replace("FILE", name)));
        }
        let figure = std::fs::read_to_string(desk.path("figure.svg")).unwrap();
        assert_eq!(figure.contains("Grundy value"), says_values, "{name}");
    }
    desk.write("found.md", "Code | Pre-period | Period\n--|--|--\n.15 | 1 | 10\n.77 | 71 | 12\n");
    assert_eq!(desk.json("verify found.md")["checked"], 2);
    assert_eq!(desk.json("sweep --games found.md")[0]["period"], 10);
}

#[test]
fn a_false_row_that_cannot_be_checked_is_no_success() {
    let desk = Desk::new();
    desk.write("claims.csv", "game,preperiod,period\n0.15,1,10\n0.6,0,99999999\n");
    assert_eq!(desk.run("verify claims.csv --budget 1e7").code, 3);
    desk.ok("verify claims.csv --budget 1e7 --no-strict");
    desk.ok("values officers --to 99 -o values.csv");
    assert_eq!(desk.json("verify values.csv --game officers --sample 3")["checked"], 3);
    for table in ["x,y,grundy\n1,1,\n", "h1,h2,outcome\n1,1,\n", "n,G(n),outcome\n1,1,P\n"] {
        desk.write("table.csv", table);
        assert_eq!(desk.run("verify table.csv --game nim").code, 1, "{table}");
    }
}

#[test]
fn a_missing_p_position_is_found_in_every_format() {
    let desk = Desk::new();
    for (job, flags, lost, named) in [
        ("table wythoff --max 20", "--game wythoff", "h1!=4", "(4, 7)"),
        ("table nim --heaps 3 --max 7", "--game nim", "h1!=2 or h2!=5", "(2, 5, 7)"),
        ("table nim --max 3,3,3", "--game nim", "h1!=2 or h2!=1", "(2, 1, 3)"),
        ("table chomp --heaps 2 --max 6", "--game chomp", "h1!=4", "(4, 3)"),
        (
            "table wythoff:k --let k=1..2 --max 15",
            "",
            "k!=2 or h1!=2",
            "wythoff:2: the P-position (2, 6)",
        ),
        // It alone has the largest sum.
        (
            "table fibonacci-nim --max 12 --misere",
            "--game fibonacci-nim --misere",
            "h1!=9 or h2!=7",
            "(9, 7)",
        ),
        ("values sub:squares --to 40 --p-positions", "--game sub:squares", "heap!=12", "12"),
    ] {
        desk.ok(&format!("{job} -o all.parquet"));
        for format in ["parquet", "csv", "json", "md", "tex"] {
            desk.ok(&format!("convert all.parquet -o whole.{format}"));
            desk.ok(&format!("verify whole.{format} {flags}"));
            desk.ok(&format!("convert all.parquet --where '{lost}' -o gap.{format}"));
            let ran = desk.run(&format!("verify gap.{format} {flags}"));
            let is_named = ran.out.contains(&format!("{named} is missing"));
            assert!(
                ran.code == 1 && is_named && ran.out.contains(": 1 mismatch"),
                "{job}: {}",
                ran.out
            );
        }
    }
    // Mirror images, the first rows of a table, and all rows up to a sum.
    for (game, rows) in [
        ("wythoff", "0,0\n2,1\n3,5\n7,4\n"),
        ("wythoff", "0,0\n2,1\n5,3\n"),
        ("'(x, y) -> (x - t, y), (x, y - t), (x - t, y - t) for t in 1..'", "0,0\n1,2\n3,5\n"),
        ("sub:1", "0,0\n0,2\n0,4\n0,6\n1,1\n1,3\n"),
        ("sub:1", "2,2\n0,0\n0,2\n0,4\n1,1\n1,3\n"),
    ] {
        desk.write("pairs.csv", format!("h1,h2\n{rows}"));
        desk.ok(&format!("verify pairs.csv --game {game}"));
    }
    desk.write("pairs.csv", "a,b\n0,0\n1,2\n4,7\n");
    desk.refused("verify pairs.csv --game wythoff", "--p-positions if each row is one");
    assert!(
        desk.run("verify pairs.csv --game wythoff --p-positions").out.contains("(3, 5) is missing")
    );
    desk.write("far.csv", "h1,h2\n0,0\n1000000000000,1000000000000\n");
    let ran = desk.run("verify far.csv --game nim");
    assert!(ran.code == 3 && ran.out.contains("whether a P-position is missing"), "{}", ran.out);
}

#[test]
fn rows_are_not_blamed_for_the_way_that_they_were_read() {
    let desk = Desk::new();
    for (game, text, way) in [
        ("sub:1,2", "0\n0\n1\n2\n0\n1\n2\n", "if the first line is a header"),
        ("sub:1,2", "1\n2\n0\n1\n2\n", "if the first heap is 1, not 0"),
        ("sub:1,2", "n,g\n1,0\n2,1\n3,2\n4,0\n", "if the first heap is 0, not 1"),
        ("sub:1,2", "1\n0\n2\n1\n0\n2\n", "in misère play"),
        ("wythoff", "h1,h2\n1,1\n2,3\n4,6\n", "if every number of a position is one less"),
    ] {
        desk.write("table.csv", text);
        let ran = desk.run(&format!("verify table.csv --game {game}"));
        let is_told = ran.out.ends_with(&format!("all agree {way}.\n"));
        assert!(ran.code == 1 && is_told && ran.out.lines().count() == 1, "{text}{}", ran.out);
    }
    for names in ["SG,how often", "value,frequency", "pins,moves"] {
        desk.write("table.csv", format!("{names}\n0,9\n1,30\n2,17\n3,5\n"));
        let words = format!("cannot place the columns {}", names.replace(',', ", "));
        desk.refused("verify table.csv --game kayles", &words);
    }
    assert_eq!(desk.run("verify table.csv --game kayles --values").code, 1);
}

#[test]
fn the_oracles_own_search_serves_every_kind_of_play() {
    let desk = Desk::new();
    for job in [
        "values kayles --to 12 --genus",
        "values sub:squares --to 60 --of remoteness --misere",
        "values wythoff --at '(3, n)' --to 30 --of remoteness",
        "table chomp --heaps 40 --max 2 --all",
        "table wythoff --max 12 --misere --strategy",
        "grid 'n -> [a, n - 1 - 2a] for a in 0..n' --size 8",
        "sweep 0.1?? --limit 600",
    ] {
        desk.ok(&format!("{job} -o table.parquet"));
        desk.ok("verify table.parquet");
    }
    // Each row is on its own line of Wythoff's game.
    desk.write("rows.csv", "game,at,heap,grundy\nwythoff,\"(0, n)\",2,2\nwythoff,\"(1, n)\",2,0\n");
    desk.ok("verify rows.csv");
}

#[test]
fn a_blanked_outcome_is_never_confirmed() {
    let desk = Desk::new();
    let blank = |line: &str, row: &str, blanked: &str| {
        desk.ok(&format!("{line} -o rows.csv"));
        let text = String::from_utf8(desk.read("rows.csv")).unwrap();
        assert!(text.contains(row), "{text}");
        desk.write("rows.csv", text.replace(row, blanked));
    };
    blank("table yama-nim --max 4 --all", "\n0,2,N,", "\n0,2,,");
    let ran = desk.run("verify rows.csv --game yama-nim");
    assert!(ran.code == 1 && ran.out.contains("outcome is empty"), "{}", ran.out);
    for columns in ["", "--columns heap,outcome"] {
        blank(&format!("values epstein --to 12 {columns}"), "\n12,D", "\n12,");
        let ran = desk.run("verify rows.csv --game epstein");
        assert!(ran.code == 3 && ran.out.contains("Checked 12 of 13"), "{}", ran.out);
        let ran = desk.run("verify rows.csv --game epstein --limit 4096");
        assert!(ran.code == 1 && ran.out.contains("the oracle finds D"), "{}", ran.out);
    }
    desk.ok("values epstein --to 100 --bound 256 -o rows.csv");
    desk.ok("verify rows.csv --game epstein --limit 256");
}
