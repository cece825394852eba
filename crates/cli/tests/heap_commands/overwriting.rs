//! No output takes the place of a job's input, or of another of its files.

use std::fs;

use super::*;

const SHARD: &str = "sweep sub:subsets(1..3) --shard";

/// A desk with an input of each kind.
fn inputs() -> Desk {
    let desk = Desk::new();
    desk.ok("values kayles --to 200 -o k.csv");
    desk.write("own.game", "n -> n - 1, n - 2\n");
    desk.write("games.txt", "nim\nown.game\n");
    fs::create_dir(desk.path("shards")).unwrap();
    (0..2).for_each(|i| drop(desk.ok(&format!("{SHARD} {i}/2 -o shards/{i}.parquet"))));
    desk.ok("sweep sub:subsets(1..3) --checkpoint saved.csv");
    desk
}

fn is_spared(desk: &Desk, line: &str, input: &str) {
    let before = (desk.files(), desk.read(input));
    desk.refused(line, "is both");
    assert!((desk.files(), desk.read(input)) == before, "{line}");
}

#[test]
fn an_input_is_no_output() {
    let desk = inputs();
    for (job, input) in [
        ("period --of-values k.csv -o", "k.csv"),
        ("convert k.csv --where heap<5 -o", "k.csv"),
        ("plot wrap k.csv -o", "k.csv"),
        ("convert shards -o", "shards/1.parquet"),
        ("sweep --games shards -o", "shards/0.parquet"),
        ("sweep --games games.txt -o", "games.txt"),
        ("table --games games.txt --heaps 1 --max 3 --checkpoint", "games.txt"),
        ("period own.game --checkpoint", "own.game"),
        ("sweep sub:subsets(1..3) --checkpoint saved.csv -o", "saved.csv"),
        ("period nim --checkpoint saved.csv -o", "saved.csv"),
    ] {
        for path in [input.into(), format!("shards/../{input}").into(), desk.path(input)] {
            is_spared(&desk, &format!("{job} '{}'", path.display()), input);
        }
    }
    is_spared(&desk, "values kayles --to 9 --checkpoint new.csv -o shards/../new.csv", "k.csv");
    desk.ok("convert k.csv -o saved.csv");
    assert_eq!(desk.read("saved.csv"), desk.read("k.csv"));
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_no_output() {
    let desk = inputs();
    for (job, link, input) in [
        ("convert k.csv -o", "a.md", "k.csv"),
        ("convert k.csv --plot", "a.svg", "k.csv"),
        ("plot sequence k.csv -o", "a.pdf", "k.csv"),
        ("fit k.csv --of heap --in row -o", "a.tex", "k.csv"),
        ("period --of-values k.csv --plot", "a.png", "k.csv"),
        ("convert shards -o", "a.csv", "shards/0.parquet"),
        ("values own.game --to 9 -o", "a.csv", "own.game"),
        ("quotient own.game -o", "a.tex", "own.game"),
        ("grid own.game --size 2 -o", "a.csv", "own.game"),
        ("table own.game --heaps 2 --max 3 -o", "a.csv", "own.game"),
        ("solve nim k + own.game 3 --let k=1..2 -o", "a.csv", "own.game"),
        ("plot sequence own.game -o", "a.svg", "own.game"),
        ("plot graph own.game 3 -o", "a.svg", "own.game"),
        ("plot strips own.game -o", "a.svg", "own.game"),
        ("sweep --games games.txt -o", "a.csv", "own.game"),
        ("values nim --to 3 -o k.csv --plot", "a.svg", "k.csv"),
    ] {
        for make in [std::os::unix::fs::symlink, fs::hard_link] {
            make(desk.path(input), desk.path(link)).unwrap();
            is_spared(&desk, &format!("{job} {link}"), input);
            fs::remove_file(desk.path(link)).unwrap();
        }
    }
    let input = fs::File::open(desk.path("k.csv")).unwrap();
    let redirected = ran(desk.command("convert - --where heap<5 -o k.csv").stdin(input));
    assert!(redirected.code == 2 && redirected.err.contains("is both"), "{}", redirected.err);
}
