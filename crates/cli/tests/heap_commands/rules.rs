//! A typed rule or a `.game` file, wherever a game stands.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{Desk, column};

const TURTLES: &str = "n -> [a, b] for a in 0..n - 1 for b in 0..a";

/// A desk with a game and a family in files.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("turtles.game", format!("name: Turtles <&> coins\n{TURTLES}\n"));
    desk.write("pair.game", "name: Two moves\nn -> n - a\nn -> n - b if n % 2 == 0\n");
    desk
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text =
        "# Wythoff, with a twist\r\nname: Café\r\n\r\n(x,\ty) → (x − t, y − 2t) for t in 1..\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let returns = text.replace("\r\n", "\r").into();
    for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16, returns] {
        let desk = Desk::new();
        desk.write("a b.GAME", bytes);
        let rule = "(x, y) -> (x - t, y - 2*t) for t in 1..";
        assert_eq!(desk.json("solve 'a b.GAME' 3 5")["game"], rule);
        assert!(desk.ok("solve 'a b.GAME' 3 5").starts_with("Café (3, 5)\n"));
    }
}

#[test]
fn a_table_needs_no_file_to_be_verified() {
    let desk = desk();
    let jobs = [
        "values turtles.game --to 30",
        "values turtles.game --to 4 --misere",
        "values pair.game --let a=1..2 --let b=3 --to 20",
        "sweep pair.game --let a=1..2 --let b=a+1..4",
        "period turtles.game --limit 30",
        "table turtles.game --heaps 3 --max 9",
        "table turning-corners --max 5 --all",
        "grid turning-corners --size 6",
    ];
    for (at, job) in jobs.iter().enumerate() {
        desk.ok(&format!("{job} -o {at}.parquet"));
    }
    std::fs::remove_file(desk.path("turtles.game")).unwrap();
    std::fs::remove_file(desk.path("pair.game")).unwrap();
    for (at, job) in jobs.iter().enumerate() {
        let found = desk.json(&format!("verify {at}.parquet"));
        assert!(found["checked"] == found["rows"] && found["rows"] != 0, "{job}: {found}");
    }
    desk.ok("plot sequence 0.parquet -o 0.svg");
    assert!(String::from_utf8(desk.read("0.svg")).unwrap().contains("Turtles &lt;&amp;&gt; coins"));
}

#[test]
fn verify_finds_a_wrong_value() {
    let desk = desk();
    desk.write("wrong.csv", "heap,grundy\n3,4\n4,8\n");
    let ran = desk.run("verify wrong.csv --game turtles.game");
    assert!(
        ran.code == 1 && ran.out.contains("grundy is 8, but the oracle finds 7"),
        "{}",
        ran.out
    );
}

#[test]
fn a_table_never_leads_to_a_file() {
    let desk = desk();
    desk.write("values.csv", "game,heap,grundy\nturtles.game,3,4\n");
    desk.write("periods.csv", "game,period\nturtles.game,3\n");
    desk.write("games.json", r#"[{"game": "turtles.game"}]"#);
    for table in ["values.csv", "periods.csv"] {
        assert!(desk.run(&format!("verify {table}")).out.contains("names a file"));
    }
    for table in ["values.csv", "games.json"] {
        desk.refused(&format!("sweep --games {table}"), "a table cannot name a .game file");
    }
}

#[test]
fn a_list_may_hold_rules_and_their_files() {
    let desk = desk();
    std::fs::create_dir(desk.path("mine")).unwrap();
    desk.write("mine/one.game", "n -> n - 1");
    desk.write(
        "mine/list.txt",
        "one.game\nturtles.game\nkayles\nn -> n - 1, n // 3 - 1; n -> n - 4 # mine\n",
    );
    let line = "values --games mine/list.txt --from 4 --to 4";
    desk.ok(&format!("{line} -o rows.csv"));
    let rows = desk.json(line);
    let games = json!(["n -> n - 1", TURTLES, "0.77", "n -> n - 1, n/3 - 1; n -> n - 4"]);
    assert_eq!((column(&rows, "game"), column(&rows, "grundy")), (games, json!([0, 7, 1, 2])));
    assert_eq!(desk.json("values --games rows.csv --from 4 --to 4"), rows);
    desk.write("bad.txt", "mark\npair.game\n");
    desk.refused("sweep --games bad.txt", "bad.txt, line 2: pair.game, line 2: unknown name 'a'");
}

#[test]
fn a_family_of_rules_has_shards_and_checkpoints() {
    let desk = desk();
    let job = "sweep pair.game --let a=1..3 --let b=a+1..6 --where b!=5";
    desk.ok(&format!("{job} --checkpoint saved -o whole.parquet"));
    let whole = desk.json(job);
    assert_eq!(whole[0]["game"], "n -> n - 1; n -> n - 2 if n % 2 == 0");
    assert_eq!(column(&whole, "b"), json!([2, 3, 4, 6, 3, 4, 6, 4, 6]));
    let shard = |part| desk.json(&format!("{job} --shard {part}/2")).as_array().unwrap().clone();
    assert_eq!(json!([shard(0), shard(1)].concat()), whole);
    // A checkpoint goes by the rule, and not by its file.
    desk.ok("values pair.game --let a=1 --let b=2 --to 9 --checkpoint values");
    desk.ok("values 'n->n-a;n->n-b if n%2=0' --let a=1 --let b=2 --to 9 --checkpoint values");
    desk.write("pair.game", "n -> n - a, n - b");
    desk.refused(&format!("{job} --checkpoint saved -o whole.parquet"), "checkpoint");
}

#[test]
fn a_plus_in_a_rule_is_not_a_sum_of_games() {
    let desk = desk();
    let sum = desk.json("solve 'n -> n + 1 if n < 3' 0 + turtles.game 2 + nim 3");
    assert_eq!((&sum["position"], &sum["outcome"]), (&json!([[0], [2], [3]]), &json!("P")));
    let line =
        desk.command("solve --json").arg("'n -> n + 1 if n < 3' 0 + nim 3").output().unwrap();
    assert!(String::from_utf8(line.stdout).unwrap().contains("[[0],[3]]"));
    desk.refused("solve 'n -> n - t for t in 1.. 5'", "no position follows");
    desk.refused("solve 'n -> (n - 1' 5", "expected ')', found the end");
    desk.refused("solve nim 3 turtles.game 5", "is a second game");
}

#[test]
fn a_player_can_type_any_move_of_a_rule() {
    for (game, typed, after) in [
        ("turtles.game 5", "5 -> 2", "coins (2)"),
        ("ruler 3 5", "5 -> nothing", "Ruler (3, 0)"),
        ("turning-corners 3 3", "(3, 3) -> (1, 3) + (3, 2) + (1, 2)", "[(1, 3), (3, 2), (1, 2)]"),
        ("'(x, y) -> (x - 1, y), (x, y - 1)' 3 3", "(3, 3) -> (3, 2)", "(3, 2)\n"),
    ] {
        let desk = desk();
        let mut command = desk.command(&format!("play {game}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{typed}").unwrap();
        let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(out.contains(after) && !out.contains("Illegal"), "{out}");
    }
}

#[test]
fn a_far_position_is_solved_by_a_proved_period() {
    let desk = Desk::new();
    desk.write(
        "pass.game",
        "(n, p) -> (n - s, p) for s in 2, 12, 14\n(n, p) -> (n, p - 1) if n > 0",
    );
    desk.write("third.game", "n -> n - 1, n - 4\nn -> n - 2 if n % 3 == 0");
    // A small budget makes a near position far.
    for game in
        ["pass.game N 1", "pass.game N 2 --misere", "third.game 7 N", "third.game N --misere"]
    {
        for n in 1000..1004 {
            let line = format!("solve {}", game.replace('N', &n.to_string()));
            assert_eq!(desk.json(&format!("{line} --budget 100")), desk.json(&line), "{line}");
        }
    }
    let far = desk.ok("solve pass.game 10^18 1 --explain");
    assert!(far.contains("period 24 from 45"), "{far}");
    desk.refused("solve 'n -> n - 1; n -> n - 2 if n == 10^12' 10^18", "budget");
}

#[test]
fn a_winning_move_to_a_sum_is_drawn() {
    let desk = desk();
    for (game, change) in [("turtles.game 3 5 7", "0 → 3"), ("ruler 4", "4 → 0")] {
        desk.ok(&format!("plot position {game} --board heaps -o move.svg"));
        assert!(String::from_utf8(desk.read("move.svg")).unwrap().contains(change), "{game}");
    }
}

#[test]
fn bad_rules_are_refused() {
    let desk = desk();
    desk.write("bad.game", "# two clauses\nn -> n - 1\nn -> (n, 1)\n");
    desk.write("image.game", b"\x89PNG\0\0\0");
    std::fs::create_dir(desk.path("folder.game")).unwrap();
    for (line, words) in [
        ("values bad.game --to 9", "bad.game, line 3: this option has 2 coordinates"),
        ("values image.game --to 9", "this is not text"),
        ("values folder.game --to 9", "not a regular file"),
        ("period pair.game", "make a family with --let a=1..3\n  n -> n - a\n           ^"),
        ("sweep 'n -> n - 6/k' --let k=0..2", "division by zero"),
        ("values mok-turtles --to 9", "did you mean 'mock-turtles'"),
        ("solve crim2 3", "unknown game 'crim2'; did you mean 'crim'"),
        ("values 'n -> n - mod(n, 2)' --to 9", "write a remainder as a % b"),
        ("values 'n -> n - sigma(n)' --to 9", "it is no function or set"),
        ("list nim", "'list'\n\nUsage"),
        ("slove nim 3", "similar subcommand exists: 'solve'"),
        ("values turning-corners --to 9", "--at"),
        ("solve turning-corners 1 2 3", "a position has 2 numbers, not 3"),
        ("grid '(x, y, z) -> (x - 1, y, z)' --size 3", "a position has 3 numbers, not 2"),
        ("values 'n -> (n + 1) % 3' --to 9", "0 → 1 → 2 → 0"),
        ("solve 'n -> n + 1' 0 --budget 1000", "play may never end, since it rises from 0 to"),
        ("solve 'n -> n + t for t in 1..n' 1 --budget 1000 --misere", "play may never end"),
        // Numbers that give no move use up the budget too.
        ("solve 'n -> n + t for t in 1..1e4 if t*t == 1' 0 --budget 1e4", "0 to 127 in 127 moves"),
        // A move past the end of a table is still a move.
        ("solve 'n -> n - 1, n + 100' 4 --budget 1000", "play may never end"),
        (
            "table 'n -> n + t*t for t in 5..7' --heaps 1 --max 4 --budget 1000",
            "play may never end",
        ),
        ("plot position turtles.game 3 5 7 --board lines -o p.svg", "so draw heaps"),
        ("solve 'n -> 2n + 1' 0", "past the limit of 2^64 - 1"),
        ("values 'n -> n - t for t in 1..10^18' --to 9", "this range has"),
    ] {
        desk.refused(line, words);
    }
}

#[test]
fn the_catalogue_shows_its_rules() {
    let desk = Desk::new();
    assert!(desk.ok("games").contains(TURTLES));
    assert_eq!(desk.json("solve 'Mock Turtles' 3")["game"], format!("{TURTLES}; coins"));
}
