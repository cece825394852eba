//! `quotient`, and the other commands where they use misère theory.

use serde_json::json;

use crate::{Desk, column};

#[test]
fn kayles_is_proved() {
    let desk = Desk::new();
    let kayles = desk.json("quotient kayles");
    let keys = ["status", "order", "p_order", "preperiod", "period", "tame", "heaps"];
    assert_eq!(json!(keys.map(|key| &kayles[key])), json!(["proved", 40, 9, 71, 12, false, 168]));
    assert_eq!(kayles["pretending"].as_array().unwrap()[..5], ["1", "a", "b", "ab", "a"]);
    assert_eq!(desk.json("quotient kayles --to 500")["pretending"].as_array().unwrap().len(), 501);
    assert_eq!(desk.json("quotient kayles --to 100")["status"], "partial");
    desk.ok("quotient kayles -o k.tex");
    let latex = String::from_utf8(desk.read("k.tex")).unwrap();
    assert!(latex.contains("{b^3 = b}") && latex.contains("\\Phi(n + 12)"), "{latex}");
}

#[test]
fn a_spent_budget_gives_a_partial_quotient() {
    let desk = Desk::new();
    let found = desk.json("quotient 0.07 --to 34 --budget 200000");
    assert_eq!(
        json!([found["status"], found["heaps"], found["order"]]),
        json!(["partial", 33, 638])
    );
    assert!(desk.ok("quotient 0.07 --budget 1").contains("--budget"));
    desk.refused("quotient 0.07 --budget 0", "at least 1");
    desk.refused("quotient wythoff", "heaps");
}

#[test]
fn a_checkpoint_changes_no_answer() {
    let desk = Desk::new();
    for request in
        ["--budget 3000", "--to 30", "--budget 9000", "--to 100", "", "--to 9", "--budget 3000"]
    {
        let line = format!("quotient kayles {request}");
        assert_eq!(desk.json(&format!("{line} --checkpoint c")), desk.json(&line), "{line}");
    }
    desk.refused("quotient 0.07 --checkpoint c", "another request");
}

#[test]
fn a_sweep_has_a_row_a_game() {
    let desk = Desk::new();
    desk.write("games", "0.07\n0.77\n0.31\n");
    let line = "sweep --games games --of quotient --budget 200000";
    let rows = desk.json(line);
    assert_eq!(column(&rows, "status"), json!(["partial", "proved", "proved"]));
    assert_eq!(column(&rows, "order"), json!([638, 40, 6]));
    assert_eq!(column(&rows, "period"), json!([null, 12, 2]));
    assert_eq!(column(&rows, "tame"), json!([0, 0, 1]));
    assert_eq!(
        column(&desk.json(&format!("{line} --top 1 --by order")), "game"),
        json!(["0.77", "0.07"])
    );
    desk.refused("sweep sub:order --let order=1..3 --of quotient", "rename the variable");
    desk.refused("sweep 0.?? --budget 5", "--of quotient");

    desk.ok("sweep 0.7? --of quotient --budget 25000 -o q.csv");
    assert_eq!(desk.json("verify q.csv")["checked"], 8);
    desk.write("q.csv", String::from_utf8(desk.read("q.csv")).unwrap().replace(",40,9,", ",40,8,"));
    assert_eq!(desk.run("verify q.csv").code, 1);
}

#[test]
fn verify_finds_a_wrong_quotient() {
    let desk = Desk::new();
    desk.ok("quotient 0.75 -o q.parquet");
    assert_eq!(desk.json("verify q.parquet")["checked"], 23);
    desk.ok("quotient 0.75 -o q.csv");
    desk.ok("verify q.csv --game 0.75");
    let text = String::from_utf8(desk.read("q.csv")).unwrap();
    desk.write("q.csv", text.replace("\n2,b,", "\n2,ab,"));
    assert!(desk.run("verify q.csv --game 0.75").out.contains("heap 2 has the element b"));

    let other = desk.run("verify q.parquet --game 0.71");
    assert!(other.code == 1 && other.out.contains("P-position"), "{}", other.out);
}

#[test]
fn values_gain_a_genus() {
    let desk = Desk::new();
    let rows = desk.json("values kayles --from 4 --to 6 --genus");
    assert_eq!(column(&rows, "genus"), json!(["1^031", "4^146", "3^31"]));
    assert_eq!(column(&rows, "tame"), json!([1, 0, 0]));
    let far = desk.json("values sub:1..4 --from 10^18 --to 10^18+2 --genus --misere");
    assert_eq!(column(&far, "genus"), json!(["0^120", "1^031", "2^20"]));
    desk.ok("values 0.3? --to 11 --genus -o g.csv");
    assert_eq!(desk.json("verify g.csv")["checked"], 96);
    desk.write(
        "g.csv",
        String::from_utf8(desk.read("g.csv")).unwrap().replacen("2^20", "2^1420", 1),
    );
    assert_eq!(desk.run("verify g.csv").code, 1);
    desk.refused("values kayles --to 9 --genus --histogram", "--histogram");
}

#[test]
fn misere_outcomes_get_a_proved_period() {
    let desk = Desk::new();
    let line = "period kayles --misere --of outcome";
    let found = desk.json(&format!("{line} -o p.parquet --plot p.svg"));
    assert_eq!(
        json!([found["status"], found["theorem"]]),
        json!(["proved", "quotient-periodicity"])
    );
    assert_eq!(desk.json("verify p.parquet")["checked"], 1);
    assert_ne!(desk.json(&format!("{line} --limit 20"))["status"], "proved");
}

#[test]
fn a_count_equals_the_rows_and_reaches_any_size() {
    let desk = Desk::new();
    for game in ["kayles", "sub:2,5,7", "0.52", "0.123", "sub:squares"] {
        for bounds in ["--heaps 1 --max 300", "--heaps 2 --min 3 --max 190", "--heaps 6 --max 5"] {
            let line = format!("table {game} {bounds} --misere");
            let rows = desk.json(&line).as_array().unwrap().len();
            assert_eq!(
                desk.ok(&format!("{line} --count --json")).trim(),
                rows.to_string(),
                "{line}"
            );
        }
    }
    desk.ok("table kayles --heaps 2 --max 10^18 --misere --count");
}

#[test]
fn a_rule_is_proved_only_past_the_heaps_at_which_its_moves_change() {
    let desk = Desk::new();
    desk.write("late.game", "n -> n - 1; n -> n - 2 if n == 300");
    assert_eq!(desk.json("quotient late.game --to 299")["status"], "partial");
    let found = desk.json("quotient late.game -o q.parquet");
    assert_eq!(
        json!([found["status"], found["preperiod"], found["period"]]),
        json!(["proved", 301, 2])
    );
    assert_eq!(desk.json("verify q.parquet")["mismatches"], 0);

    // For a long time this looks like period 2, which is no multiple of the modulus.
    desk.write("rare.game", "n -> n - 1; n -> n - 2 if n % 101 == 100");
    assert_eq!(desk.json("quotient rare.game --to 99")["status"], "partial");
    let found = desk.json("quotient rare.game");
    assert_eq!(json!([found["status"], found["period"]]), json!(["proved", 101]));
    let far = desk.json("solve rare.game 101*10^15+7 100 --misere");
    assert_eq!(far["outcome"], desk.json("solve rare.game 108 100 --misere")["outcome"]);
}

#[test]
fn the_figure_says_how_far_the_quotient_holds() {
    let desk = Desk::new();
    let figure = |line: &str| {
        desk.ok(line);
        String::from_utf8(desk.read("q.svg")).unwrap()
    };
    assert!(figure("quotient kayles --plot q.svg").contains("period 12 (proved)"));
    let partial = figure("plot quotient 0.07 --to 27 -o q.svg");
    assert!(partial.contains("partial: to heap 27") && partial.contains(">176<"));
    desk.ok("sweep 0.0? --of quotient --budget 2000 -o q.csv");
    assert!(!figure("plot growth q.csv -o q.svg").contains("all proved"));
}
