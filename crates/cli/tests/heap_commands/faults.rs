use std::io::Read;
use std::process::Stdio;

use crate::{Desk, ran};

/// A sweep that would take days.
const ENDLESS: &str = "sweep sub:subsets(1..40)";

#[test]
fn bad_requests_are_refused_before_the_work() {
    let desk = Desk::new();
    for (flags, words) in [
        ("-o missing/t.parquet", "does not exist"),
        ("-o t.xlsx", ".parquet"),
        ("--plot missing/t.png", "missing"),
        ("--plot t.jpg", ".png"),
        ("--checkpoint missing/c", "does not exist"),
        ("-o t.csv --checkpoint ./t.csv", "both"),
        ("--top 1 --by perod", "did you mean 'period'"),
        ("--top 1 --by period --of outcome", "outcome_period"),
        ("--check outcome_period>1 --of grundy", "--of both"),
        ("--check period/(size-1)>0", "division by zero"),
        ("--by period", "need --top"),
        ("--top 0", "at least 1"),
        ("--top 1e9", "at most"),
        ("--shard 3/3", "no shard"),
        ("--limit 0", "--limit"),
        ("--limit -5", "negative"),
        ("--threads 0", "threads"),
    ] {
        desk.refused(&format!("{ENDLESS} {flags}"), words);
    }
    desk.refused("sweep sub:subsets(1..3) --where size>5", "empty");
    desk.refused("values sub:1 --to 1e18", "too many values");
    desk.refused("values sub:1 --from 2^63 --to 2^63", "too large");
    desk.refused("values sub:1 --from 5 --to 4", "reversed");
    assert!(ran(desk.command("period sub:1").env("GRUNDY_SIMD", "mmx")).err.contains("scalar"));
    assert_eq!(desk.files(), [""; 0]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for line in ["values sub:1,2 --to 1e11".to_owned(), format!("{ENDLESS} --json")] {
        let desk = Desk::new();
        let mut child =
            desk.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_signal_leaves_the_older_table() {
    use std::process::Command;

    let desk = Desk::new();
    desk.ok("sweep sub:subsets(1..5) -o t.parquet");
    let older = desk.read("t.parquet");

    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 20; exec \"$0\" sweep 'sub:subsets(1..18)' -o t.parquet"]);
    let full = ran(limited.arg(env!("CARGO_BIN_EXE_grundy")).current_dir(desk.path("")));
    assert!(full.code == 2 && full.err.contains("t.parquet"), "{}", full.err);
    assert_eq!(desk.files(), ["t.parquet"]);

    for signal in ["INT", "TERM", "KILL"] {
        let mut child =
            desk.command(&format!("{ENDLESS} -o t.parquet")).stderr(Stdio::null()).spawn().unwrap();
        while desk.files().len() < 2 {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let code = child.wait().unwrap().code();
        assert!(desk.read("t.parquet") == older);
        if signal != "KILL" {
            assert_eq!((code, desk.files().len()), (Some(130), 1));
        }
    }
    // The next run removes the draft that the killed one left.
    desk.ok("sweep sub:subsets(1..5) -o t.parquet");
    assert_eq!(desk.files(), ["t.parquet"]);
}
