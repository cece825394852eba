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
fn rows_that_are_left_have_their_reason_and_fail_a_strict_check() {
    let desk = Desk::new();
    desk.ok("sweep sub:2,k --let k=3..30 --limit 40 -o table.csv");
    let ran = desk.run("verify table.csv --strict");
    assert!(
        ran.code == 3 && ran.out.contains("--limit") && !ran.out.contains("costly"),
        "{}",
        ran.out
    );
    let left = desk.json("verify table.csv");
    assert!(left["skipped"] != 0 && left["skipped"] == left["without_limit"]);
    assert_eq!(desk.json("verify table.csv --strict --limit 40")["checked"], 28);
    assert_eq!(desk.run("verify table.csv --strict --limit 400").code, 1);

    for job in
        ["values officers --to 300", "grid wythoff --size 20", "values kayles --to 14 --misere"]
    {
        desk.ok(&format!("{job} -o table.parquet"));
        desk.ok("verify table.parquet --strict");
        let ran = desk.run("verify table.parquet --strict --budget 2000");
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
