use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Desk;

/// Runs `job` with a checkpoint, killing it each time that it has committed, until it ends. Gives
/// the number of kills that left work for a later run to commit.
fn killed_until_done(desk: &Desk, job: &str) -> usize {
    // The header changes with each commit.
    let header = || {
        let mut header = [0; 32];
        std::io::Read::read_exact(&mut std::fs::File::open(desk.path("saved")).ok()?, &mut header)
            .ok()?;
        Some(header)
    };
    let line = format!("{job} --checkpoint saved --threads 1 -o resumed.parquet");
    let mut left_by_kills = Vec::new();
    for _ in 0..3 {
        let (mut seen, mut is_killed) = (header(), false);
        let mut child = desk.command(&line).stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
            if seen.is_none() {
                seen = header().inspect(|_| hold_until_a_commit_is_due(&child));
            } else if header() != seen {
                child.kill().unwrap();
                is_killed = true;
            }
        }
        let is_done = child.wait().unwrap().success();
        assert!(is_done || is_killed, "{job} failed");
        left_by_kills.extend((!is_done).then(header));
    }
    desk.ok(&line);
    left_by_kills.iter().filter(|&&left| left != header()).count()
}

/// Pauses a run, so that even a fast machine commits long before the end.
fn hold_until_a_commit_is_due(child: &Child) {
    if cfg!(unix) {
        let pause = format!("kill -s STOP {0}; sleep 0.3; kill -s CONT {0}", child.id());
        Command::new("sh").args(["-c", &pause]).status().unwrap();
    }
}

#[test]
fn a_killed_run_ends_with_the_same_table() {
    // Its period is proved at once, so each later run meets a finished checkpoint.
    const INSTANT: &str = "values sub:1,7,30 --from 1e9 --to 1e9+9 --limit 1e9 --p-positions";
    for job in [
        "sweep sub:subsets(1..21) --of grundy",
        "sweep sub:subsets(1..22) --top 3 --per size --limit 2000",
        "values sub:subsets(1..16) --to 150 --p-positions",
        "values sub:subsets(4..7) --to 2e6 --p-positions",
        "values sub:1,7,30 --to 2e7",
        INSTANT,
        "values sub:30000,120000,390000,510001 --from 3e7 --to 3e7+9 --limit 3e7 --p-positions",
        "period sub:30000,120000,390000,510001 --of outcome --limit 4e8",
        "period sub:13000,52000,169000,221000,1000000 --limit 4e8",
    ] {
        let desk = Desk::new();
        desk.ok(&format!("{job} -o whole.parquet"));
        let kills = killed_until_done(&desk, job);
        assert!(kills > 0 || job == INSTANT, "{job} was never killed part-way");
        assert!(desk.read("whole.parquet") == desk.read("resumed.parquet"), "{job}");
    }
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_named_and_left_alone() {
    let (desk, job) = (Desk::new(), "sweep sub:subsets(1..6) --checkpoint saved");
    let rows = desk.ok(job);
    let sound = desk.read("saved");
    for other in ["sweep sub:subsets(1..7)", "sweep sub:subsets(1..6) --misere", "period sub:1,2"] {
        desk.refused(
            &format!("{other} --checkpoint saved"),
            "from another request (sweep sub:subsets(1..6)",
        );
    }
    desk.refused("period kayles --checkpoint saved", "checkpoint");
    assert_eq!(desk.read("saved"), sound);

    for at in (0..sound.len()).step_by(9) {
        let mut flipped = sound.clone();
        flipped[at] ^= 4;
        for damaged in
            [&flipped, &sound[..at + 1].to_vec()].into_iter().filter(|bytes| **bytes != sound)
        {
            desk.write("saved", damaged);
            desk.refused(job, "damaged");
            assert_eq!(&desk.read("saved"), damaged);
        }
    }
    // What a crash leaves after the last commit is no damage.
    desk.write("saved", [&sound[..], b"debris"].concat());
    assert_eq!(desk.ok(job), rows);
}

/// The files in `format-1` were written by the first release. Never write them again.
#[test]
fn checkpoints_of_format_1_go_on() {
    let games = "sub:2,5,7\n0.77\n";
    let jobs: [(&[u8], &str); 9] = [
        (
            include_bytes!("format-1/subsets"),
            "sweep sub:subsets(1..7) --limit 28 --top 1 --per largest",
        ),
        (
            include_bytes!("format-1/template"),
            "sweep sub:a,b..9 --let a=1..3 --let b=a+1..5 --where gcd(a,b)==1 --check period>0",
        ),
        (include_bytes!("format-1/codes"), "sweep 4.? --limit 300"),
        (include_bytes!("format-1/list"), "sweep --games games.txt"),
        (include_bytes!("format-1/family-values"), "values sub:subsets(1..3) --to 9"),
        (include_bytes!("format-1/values"), "values sub:2,5,7 --from 100 --to 130"),
        (include_bytes!("format-1/sieve"), "values sub:squares --to 1000 --p-positions"),
        // These were stored under --limit 1000, where they are open.
        (include_bytes!("format-1/octal"), "period 0.156"),
        (include_bytes!("format-1/period"), "period sub:5,13,17,25,30 --of outcome"),
    ];
    for (bytes, job) in jobs {
        let desk = Desk::new();
        desk.write("games.txt", games);
        desk.write("saved", bytes);
        assert_eq!(desk.json(&format!("{job} --checkpoint saved")), desk.json(job), "{job}");
    }
}

/// Each line of `jobs.txt` names a checkpoint of the first release, and the job that wrote it.
/// Their keys hold every operator, kind of family and option of a sweep.
#[test]
fn every_key_of_format_1_is_still_known() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/heap_commands/format-1/keys");
    let jobs = std::fs::read_to_string(folder.join("jobs.txt")).unwrap();
    assert_eq!(jobs.lines().count() + 1, std::fs::read_dir(&folder).unwrap().count());
    for line in jobs.lines() {
        let (desk, (name, job)) = (Desk::new(), line.split_once(' ').unwrap());
        desk.write("games.txt", "sub:2,5,7\n0.77\nallbut:1,3\nsub:powers(3)\nlaskers-nim\n");
        desk.write("saved", std::fs::read(folder.join(name)).unwrap());
        let [resumed, fresh] =
            ["--checkpoint saved", ""].map(|more| desk.run(&format!("{job} {more} --json")));
        assert!(fresh.code != 2 && fresh.out.contains("game"), "{job}: {}", fresh.err);
        assert_eq!((resumed.code, resumed.out), (fresh.code, fresh.out), "{job}: {}", resumed.err);
    }
}
