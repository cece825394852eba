//! Play that may go round, and play with blocking.

use serde_json::{Value, json};

use crate::{Desk, chosen, column};

fn words(rows: &Value, key: &str) -> String {
    let word = |row: &Value| row[key].as_str().unwrap_or("?").to_owned();
    Vec::from_iter(rows.as_array().unwrap().iter().map(word)).join(" ")
}

#[test]
fn loopy_games_have_their_outcomes_and_values() {
    let desk = Desk::new();
    // OEIS A005240.
    let rows = desk.json("values epstein --to 104 --bound 10000 --p-positions");
    assert_eq!(column(&rows, "heap"), json!([0, 5, 20, 29, 45, 80, 101]));
    let outcomes = words(&desk.json("values epstein --to 14"), "outcome");
    assert_eq!(outcomes, "P N D D N P D D D N D N D D N");
    for (rule, values) in [
        (
            "n -> (n - s) % 10 for s in 2, 3 if n > 0",
            "0 inf() inf(0) inf(0) inf() 0 inf() inf(0) inf(0) inf()",
        ),
        (
            "n -> n - 1, n - 2 if n < 6; n -> n, n - 3 if n == 6; n -> n - 1, n - 4, n - 5 if n > 6; n -> n + 1 if n == 9",
            "0 1 2 0 1 2 inf(0) inf(0,2) 2 inf(1,2) inf(2) inf() inf(2) inf(2) inf() inf()",
        ),
    ] {
        let job = format!("values '{rule}; loopy' --to {}", values.split(' ').count() - 1);
        assert_eq!(words(&desk.json(&job), "value"), values);
    }
}

/// The outcome of each position of a graph, and in how many moves it is decided.
fn outcomes(options: &[Vec<usize>], is_misere: bool) -> Vec<(char, usize)> {
    let mut known = vec![('D', 0); options.len()];
    for moves in 0..=options.len() {
        let before = known.clone();
        for (own, options) in known.iter_mut().zip(options).filter(|(own, _)| own.0 == 'D') {
            if (is_misere && options.is_empty()) || options.iter().any(|&to| before[to].0 == 'P') {
                *own = ('N', moves);
            } else if options.iter().all(|&to| before[to].0 == 'N') {
                *own = ('P', moves);
            }
        }
    }
    known
}

#[test]
fn random_graphs_and_their_sums_have_the_outcomes_of_plain_play() {
    let desk = Desk::new();
    for mut rng in (0..40).map(fastrand::Rng::with_seed) {
        let count = rng.usize(3..10);
        let mut some = |from: usize| {
            let reach = if rng.u8(..3) == 0 { count } else { from };
            Vec::from_iter((0..rng.usize(..4).min(reach)).map(|_| rng.usize(..reach)))
        };
        let options: Vec<Vec<usize>> = (0..count).map(&mut some).collect();
        let edges = options.iter().enumerate().flat_map(|(from, all)| {
            all.iter().map(move |to| format!("n -> {to} if n == {from}; "))
        });
        let rule = format!("'{}n -> 0 if n < 0; loopy'", String::from_iter(edges));
        for (flag, is_misere) in [("", false), ("--misere", true)] {
            let rows = desk.json(&format!("values {rule} --to {} {flag}", count - 1));
            let expected = String::from_iter(outcomes(&options, is_misere).iter().map(|own| own.0));
            assert_eq!(words(&rows, "outcome").replace(' ', ""), expected, "{rule} {flag}");
        }
        let of_pair = |pair: usize| {
            let (a, b) = (pair / count, pair % count);
            let first = options[a].iter().map(|to| to * count + b);
            first.chain(options[b].iter().map(|to| a * count + to)).collect()
        };
        let pairs = outcomes(&Vec::from_iter((0..count * count).map(of_pair)), false);
        for pair in (0..5).map(|_| rng.usize(..count * count)) {
            let solved = desk.json(&format!("solve {rule} {} {}", pair / count, pair % count));
            assert_eq!(solved["outcome"], pairs[pair].0.to_string(), "{rule} {pair}");
        }
        desk.ok(&format!("values {rule} --to {} -o rows.parquet", count - 1));
        desk.ok("verify rows.parquet");
    }
}

#[test]
fn what_a_bound_settles_holds_under_every_higher_one() {
    let desk = Desk::new();
    let mut unknown = 0;
    for mut rng in (0..30).map(fastrand::Rng::with_seed) {
        let rule = chosen(
            &mut rng,
            "'n -> n - ‹1|2|3|isqrt(n)›, ‹n + 1|n + 4|2*n|n + isqrt(n)› if n > 0‹| and n % 7 > 0| and n % 5 != 3›‹|; n -> n / 2 if n > 4›; loopy'",
        );
        let [low, high] =
            [24, 3000].map(|bound| desk.json(&format!("values {rule} --to 24 --bound {bound}")));
        for (low, high) in low.as_array().unwrap().iter().zip(high.as_array().unwrap()) {
            unknown += usize::from(low["outcome"].is_null());
            assert!(
                ["outcome", "value", "grundy"]
                    .iter()
                    .all(|key| low[key].is_null() || low[key] == high[key]),
                "{rule}: {low} {high}"
            );
        }
    }
    assert!(unknown > 20);
    let rows = desk.json("values 'n -> n + 1; loopy' --to 2 --bound 50");
    assert_eq!(words(&rows, "outcome"), "? ? ?");
}

#[test]
fn a_winning_move_in_a_cycle_makes_progress() {
    // From 2, the move to 3 keeps the win, but only the move to 0 ends the game.
    let solved = Desk::new().json("solve 'n -> 3, 0 if n == 2; n -> 2 if n == 3; loopy' 2");
    assert_eq!(solved["winning_moves"], json!([[0]]), "{solved}");
}

#[test]
fn random_rules_with_blocking_pass_the_plain_search() {
    let desk = Desk::new();
    for mut rng in (0..40).map(fastrand::Rng::with_seed) {
        let kind = rng.u8(..3);
        let job = chosen(
            &mut rng,
            match kind {
                0 => {
                    "values 'n -> ‹n - t|max(n - t, 0)|n / (t + 1)›, n - ‹1|4› for t in ‹1..5|1, 3, 4|1..n/2› if n > 0; block ‹1|2›' --to 150"
                }
                1 => {
                    "sweep 'n -> ‹n - t|max(n - t, 0)› for t in 1, ‹2|3›, 5..k if n > 0; block ‹1|2›' --let k=5..8"
                }
                _ => {
                    "‹grid --size 14|table --max 14› '(x, y) -> (x - t, y), (x, y - t)‹|, (x - t, y - t)|, (x - 1, y)› for t in 1..; block ‹1|2|3›'"
                }
            },
        );
        desk.ok(&format!("{job} -o rows.parquet"));
        assert_eq!(desk.run("verify rows.parquet").code, 0, "{job}");
    }
}

#[test]
fn what_has_no_meaning_is_refused() {
    let desk = Desk::new();
    for (line, words) in [
        ("solve 'n -> n - 1, n - 2; block 1' 3 4", "do not add"),
        ("solve 'n -> n - 1, n - 2; block 1' 3 --misere", "no misère play"),
        ("solve 'n -> [1, n - 2]; block 1' 3", "block"),
        ("solve 'n -> n - 1, n' 3", "loopy"),
    ] {
        desk.refused(line, words);
    }
}

#[test]
fn loopy_tables_verify_in_every_format() {
    let desk = Desk::new();
    let mixed = "'n -> n - 1, n - 2; n -> n if n == 5; loopy'";
    for (game, job) in [
        (mixed, "values GAME --to 7"),
        (mixed, "table GAME --heaps 1 --max 7 --strategy"),
        (mixed, "table GAME --heaps 2 --max 7 --strategy --misere"),
        (mixed, "grid GAME --size 7 --order antidiagonals"),
        ("epstein", "grid GAME --size 7 --bound 20"),
        ("epstein", "table GAME --heaps 2 --max 12 --bound 200 --strategy"),
    ] {
        for format in ["csv", "json", "md", "tex", "parquet"] {
            desk.ok(&format!("{} -o rows.{format}", job.replace("GAME", game)));
            let play = if job.ends_with("misere") { "--misere" } else { "" };
            let bound = job.split_once("--bound ").filter(|_| format != "parquet");
            let limit = bound.and_then(|(_, rest)| rest.split(' ').next());
            let limit = limit.map_or(String::new(), |bound| format!("--limit {bound}"));
            desk.ok(&format!("verify rows.{format} --game {game} {play} {limit}"));
        }
    }
    desk.ok("solve epstein 2 + epstein k --let k=2..3 --bound 20 -o rows.parquet");
    desk.ok("verify rows.parquet");
}

#[test]
fn verify_finds_each_wrong_cell_of_a_loopy_table() {
    let desk = Desk::new();
    let cycle = "'n -> 0, 2 if n == 1; n -> 1 if n == 2; loopy'";
    // Heaps 1 and 3 can each win at once, but not if each leaves that to the other.
    let ring = "'n -> 0, n + 1 if n == 1 or n == 3; n -> 3 if n == 2; n -> 1 if n == 4; loopy'";
    let (values, moves) = ("values epstein --to 25 --bound 1000", "--heaps 1 --max 4 --strategy");
    for (job, right, wrong, words) in [
        (values, "\n1,N,,", "\n1,N,1,1", "an infinite value"),
        (values, "\n7,D,,", "\n7,D,0,", "no P-position"),
        (values, "\n7,D,,", "\n7,D,inf(0),", "the outcome D"),
        (values, "\n9,N,,", "\n9,,,", "outcome is empty"),
        (values, "\n5,P,0,0", "\n5,P,,0", "value is empty"),
        (values, "\n5,P,0,0", "\n5,P,0,", "grundy is empty"),
        (&format!("table {cycle} {moves}"), "(0)", "(2)", "go round for ever"),
        (&format!("table {cycle} {moves}"), "(0)", "", "has no move"),
        (
            &format!("table {ring} {moves}"),
            "(0)\"\n2,P,0,0,\n3,N,1,1,\"(0)",
            "(2)\"\n2,P,0,0,\n3,N,1,1,\"(4)",
            "go round",
        ),
        ("table nim --heaps 2 --max 2 --strategy", "\"(1, 1)\"", "", "has no move"),
        ("grid wythoff --size 3 --order antidiagonals", "\n1,1,2,4", "\n1,1,2,5", "index is 5"),
    ] {
        desk.ok(&format!("{job} -o rows.csv"));
        let table = String::from_utf8(desk.read("rows.csv")).unwrap();
        assert!(table.contains(right), "{table}");
        desk.write("rows.csv", table.replace(right, wrong));
        let game = job.split_once(' ').unwrap().1.split(" --").next().unwrap();
        let ran = desk.run(&format!("verify rows.csv --game {game}"));
        assert!(ran.code == 1 && ran.out.contains(words), "{job}, {wrong}: {}{}", ran.out, ran.err);
    }
    // A slower win is still one.
    desk.write("rows.csv", "h1,outcome,move\n1,N,(2)\n3,N,(0)\n");
    desk.ok(&format!("verify rows.csv --game {ring}"));
}

#[test]
fn heaps_that_split_and_go_round_have_the_outcomes_of_whole_positions() {
    let desk = Desk::new();
    for mut rng in (0..40).map(fastrand::Rng::with_seed) {
        // Heaps of one weight go round among themselves, and split into lighter ones.
        let moves = Vec::from_iter((0..9usize).map(|heap| {
            let (weight, count) = (heap / 3, rng.usize(..4));
            let option = |_| match rng.u8(..3) {
                0 if weight > 0 => vec![rng.usize(..3 * weight), rng.usize(..3 * weight)],
                1 if heap > 0 => vec![rng.usize(..heap)],
                _ => vec![rng.usize(..3 * weight + 3)],
            };
            Vec::from_iter((0..count).map(option))
        }));
        let clauses = moves.iter().enumerate().flat_map(|(heap, all)| {
            all.iter().map(move |option| format!("n -> {option:?} if n == {heap}; "))
        });
        let rule = format!("'{}n -> [0, 0] if n < 0; loopy'", String::from_iter(clauses));
        let mut positions = Vec::from_iter((0..9).map(|heap| vec![heap]));
        let mut options = Vec::<Vec<usize>>::new();
        while let Some(position) = positions.get(options.len()).cloned() {
            let mut own = Vec::new();
            for (at, option) in
                (0..).zip(&position).flat_map(|(at, &h)| moves[h].iter().map(move |o| (at, o)))
            {
                let mut after = [&position[..at], option, &position[at + 1..]].concat();
                after.sort_unstable();
                own.push(positions.iter().position(|known| *known == after).unwrap_or_else(|| {
                    positions.push(after);
                    positions.len() - 1
                }));
            }
            options.push(own);
        }
        for (flag, is_misere) in [("", false), ("--misere", true)] {
            let expected = outcomes(&options, is_misere);
            for bound in [8, 7, 4] {
                let job =
                    format!("table {rule} --heaps 1 --max 8 --strategy --bound {bound} {flag}");
                let found = words(&desk.json(&job), "outcome").replace(' ', "");
                let agrees =
                    |(own, known): (char, &(char, _))| own == known.0 || (own == '?' && bound < 8);
                assert!(found.chars().zip(&expected).all(agrees), "{job}: {found}");
                let job = if is_misere { job } else { job.replace("--heaps 1", "--heaps 2") };
                desk.ok(&format!("{job} -o rows.parquet"));
                assert_eq!(desk.run("verify rows.parquet").code, 0, "{job}");
            }
        }
    }
}

#[test]
fn loopy_parts_may_split_and_multiply() {
    let desk = Desk::new();
    let rule = "n -> [a, n - 1 - a], [a, n - 2 - a] for a in 0..n - 1";
    let loopy = desk.json(&format!("values '{rule}; loopy' --to 100"));
    assert_eq!(column(&loopy, "grundy"), column(&desk.json("values kayles --to 100"), "grundy"));
    let moves = |rule: &str| desk.json(&format!("solve '{rule}' 9 7 4"))["winning_moves"].clone();
    assert_eq!(moves(&format!("{rule}; loopy")), moves(rule));
    let growing = "'n -> [a, n - a] for a in 1..n - 1; n -> n + 1 if n == 2; loopy'";
    for (rule, values) in [
        ("'n -> [a, n - a] for a in 0..n; loopy'", "inf() inf() inf() inf() inf()"),
        (growing, "0 0 1 0 1"),
        ("'n -> 0, [n, n] if n > 0; loopy'", "0 inf(0) inf(0) inf(0) inf(0)"),
    ] {
        assert_eq!(words(&desk.json(&format!("values {rule} --to 4")), "value"), values);
        desk.ok(&format!("table {rule} --heaps 2 --max 4 --strategy -o rows.parquet"));
        desk.ok("verify rows.parquet");
    }
    desk.refused(&format!("values {growing} --to 4 --bound 4 --misere"), "multiply for ever");
}

#[test]
fn loopy_figures_show_values_and_keep_their_legend() {
    let desk = Desk::new();
    let svg = |job: &str| {
        desk.ok(&format!("plot {job} -o figure.svg"));
        String::from_utf8(desk.read("figure.svg")).unwrap()
    };
    let figure =
        svg("sequence 'n -> t for t in 0..n - 1 if n < 14; n -> n if n == 14; loopy' --to 14");
    assert!(figure.contains(">13<") && figure.contains(">∞<"));
    for from in [1, 2, 5] {
        let figure = svg(&format!("wrap epstein --from {from} --to 19 --bound 20"));
        let places =
            [">N-position<", ">draw<", ">unknown<", ">P-position<"].map(|key| figure.find(key));
        assert!(places[0].is_some() && places.is_sorted(), "{from}: {places:?}");
    }
    assert!(svg("wrap 'n -> n - s for s in 1..4; block 1'").contains("block 1"));
}

#[test]
fn a_message_names_the_cure() {
    let desk = Desk::new();
    for (line, words) in [
        ("plot graph epstein 2 -o x.png", "--bound"),
        ("solve 'wythoff; block 1' 3 4", "needs a typed rule"),
        ("values 'kayles; loopy' --to 4", "needs a typed rule"),
    ] {
        desk.refused(line, words);
    }
}

#[test]
fn an_empty_list_of_p_positions_verifies() {
    let desk = Desk::new();
    for job in
        ["values 'n -> n; loopy' --to 3 --p-positions", "table 'n -> n; loopy' --heaps 2 --max 3"]
    {
        for format in ["csv", "json", "md", "tex", "parquet"] {
            desk.ok(&format!("{job} -o rows.{format}"));
            assert_eq!(
                desk.json(&format!("verify rows.{format} --game 'n -> n; loopy'"))["rows"],
                0
            );
        }
    }
    desk.write("rows.json", "");
    assert_eq!(desk.run("verify rows.json --game nim").code, 2);
}
