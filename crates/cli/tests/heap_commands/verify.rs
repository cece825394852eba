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
