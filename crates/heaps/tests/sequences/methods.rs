//! Each method gives the oracle's values, on every instruction set and any number of threads.

use fastrand::Rng;
use grundy_core::heap::{Code, InfiniteSet};
use grundy_core::sequence::Play;
use grundy_core::{Control, ErrorKind, HeapGame, oracle, simd};
use grundy_heaps::{Context, Job, Method, Run, p_positions};
use rayon::prelude::*;

use crate::{assert_values, game, job, run, run_job, statistics};

const METHODS: [Method; 8] = [
    Method::Fastest,
    Method::Sets,
    Method::Sparse,
    Method::ShortWindow,
    DENSE[0],
    DENSE[1],
    DENSE[2],
    DENSE[3],
];
const DENSE: [Method; 4] = [
    Method::Dense { by_mask: false, by_marks: false },
    Method::Dense { by_mask: true, by_marks: false },
    Method::Dense { by_mask: false, by_marks: true },
    Method::Dense { by_mask: true, by_marks: true },
];
const SETS: [InfiniteSet; 7] = [
    InfiniteSet::Squares,
    InfiniteSet::Cubes,
    InfiniteSet::Primes,
    InfiniteSet::Fibonacci,
    InfiniteSet::Factorials,
    InfiniteSet::Powers(2),
    InfiniteSet::Powers(67),
];

fn check(game: &HeapGame, play: Play, heaps: usize, methods: &[Method]) {
    let expected = oracle::values(game, play, heaps);
    for (name, level) in simd::available() {
        for &method in methods {
            let control = Control::new();
            let job = Job::new(heaps as u64, Context { level, control: &control });
            let run = run_job(game, play, &Job { method, ..job });
            assert_values(&run.unwrap(), &expected, (game.to_string(), play, name, method));
        }
    }
}

fn run_by(method: Method, game: &HeapGame, heaps: u64) -> Run {
    run_job(game, Play::Normal, &Job { method, ..job(heaps, &Control::new()) }).unwrap()
}

pub fn random_code(rng: &mut Rng, below: u8, places: usize, repeating: usize) -> HeapGame {
    let first = rng.u8(..below) & 12 & rng.u8(..);
    let mut digits = |count| (0..count).map(|_| rng.u8(..below)).collect::<Vec<_>>();
    HeapGame::Code(Code::new([vec![first], digits(places)].concat(), digits(repeating)))
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn octal_codes() {
    let mut rng = Rng::with_seed(1);
    for places in [2, 3, 3, 4, 5, 9].repeat(8) {
        check(&random_code(&mut rng, 8, places, 0), Play::Normal, rng.usize(300..700), &METHODS);
    }
}

#[test]
fn games_with_a_sparse_space() {
    for name in ["grundys-game", "0.6", "0.106", "0.104", "0.167", "0.054", "0.1044", "0.12444"] {
        check(&game(name), Play::Normal, 2600, &METHODS);
    }
}

#[test]
fn codes_of_hundreds_of_digits() {
    let mut rng = Rng::with_seed(2);
    check(&random_code(&mut rng, 8, 110, 0), Play::Normal, 600, &METHODS);
    for digits in ["6", "07", "14"] {
        let name = format!("0.{digits}{}{digits}", "0".repeat(rng.usize(30..300)));
        check(&game(&name), Play::Normal, 1300, &METHODS);
    }
}

#[test]
fn hexadecimal_codes_and_repeating_digits() {
    let mut rng = Rng::with_seed(3);
    for round in 0..90 {
        let (places, repeating) = (rng.usize(..4), round % 3);
        let (below, heaps) = if round % 5 < 3 { (16, 150) } else { (8, 260) };
        check(&random_code(&mut rng, below, places, repeating), Play::Normal, heaps, &METHODS[..1]);
    }
    for name in ["0.f6", "0.(f)", "8.(3)", "0.8ff"] {
        check(&game(name), Play::Normal, 300, &METHODS[..1]);
    }
}

/// Long enough for threads to share each heap: with a saltus, with few values, with a move that
/// takes nothing, and with repeating digits.
#[test]
fn threads_agree_on_three_way_splits() {
    for (name, heaps) in [("0.f6", 1900), ("0.209", 5000), ("c.f6", 1500), ("0.1(f)", 1000)] {
        let game = game(name);
        let [one, more] = [1, 3].map(|n| pool(n).install(|| run(&game, Play::Normal, heaps)));
        assert_eq!(one.verdict, more.verdict, "{name}");
        assert!(one.values.len() >= 1000 && one.values.iter().eq(more.values.iter()), "{name}");
    }
}

#[test]
fn games_that_never_split_in_both_plays() {
    let mut rng = Rng::with_seed(4);
    for round in 0..200 {
        let places = rng.usize(..12);
        let code = random_code(&mut rng, 4, places, round % 4);
        let barred: Vec<u32> = (1..rng.u32(2..30)).filter(|&k| k == 1 || rng.bool()).collect();
        let skip = usize::from(barred.len() > 1 && rng.bool());
        for play in [Play::Normal, Play::Misere] {
            check(&code, play, 400, &METHODS[..1]);
            check(&HeapGame::AllBut(barred[skip..].to_vec()), play, 400, &METHODS[..1]);
        }
    }
}

#[test]
fn closed_forms() {
    check(&HeapGame::NIM, Play::Normal, 300, &METHODS[..1]);
    check(&HeapGame::NIM, Play::Misere, 300, &METHODS[..1]);
    check(&game("laskers-nim"), Play::Normal, 300, &METHODS[..1]);
}

#[test]
fn values_widen() {
    let run = run(&game("0.(3)"), Play::Normal, 70_000);
    assert!(run.values.iter().eq(0..70_000));
}

/// Long enough for every tier of rare heaps, slides of the planes, and all the helpers of a guess.
#[test]
fn long_runs_agree_with_marking_every_split() {
    let many_values = format!("0.{}", "7".repeat(40));
    let games = [
        ("0.6", 40_000),
        ("0.014", 60_000),
        ("0.106", 50_000),
        ("0.376", 40_000),
        ("0.356", 20_000),
        ("0.007", 14_000),
        ("0.264", 14_000),
        ("0.764", 14_000),
        ("grundys-game", 25_000),
        (&many_values, 14_000),
    ];
    for (name, heaps) in games {
        let game = game(name);
        let plain = run_by(Method::Sets, &game, heaps);
        let cases = [
            (Method::Fastest, 1),
            (Method::Fastest, 3),
            (DENSE[0], 2),
            (DENSE[1], 3),
            (DENSE[3], 2),
        ];
        let sparse = [(Method::Sparse, 9), (Method::ShortWindow, 2)];
        for (method, threads) in
            cases.into_iter().chain(sparse).take(if heaps > 14_000 { 7 } else { 5 })
        {
            let run = pool(threads).install(|| run_by(method, &game, heaps));
            assert_eq!(run.verdict, plain.verdict, "{name} {method:?}");
            assert!(run.values.iter().eq(plain.values.iter()), "{name} {method:?}");
        }
    }
}

#[test]
fn every_code_of_three_digits_inside_a_parallel_sweep() {
    let codes = (0..0o2000).map(|code: u32| format!("{}.{:03o}", code / 0o1000 * 4, code % 0o1000));
    let games: Vec<HeapGame> = codes.map(|name| game(&name)).collect();
    pool(4).install(|| {
        games.par_iter().for_each(|game| {
            let [fast, plain] = [Method::Fastest, Method::Sets].map(|m| run_by(m, game, 3500));
            assert_eq!(fast.verdict, plain.verdict, "{game}");
            assert!(fast.values.iter().eq(plain.values.iter()), "{game}");
        });
    });
}

/// The planner's choices, and the copying of a lasting period, on games that nobody picked.
#[test]
fn random_long_runs_agree_with_the_dense_method() {
    let mut rng = Rng::with_seed(6);
    let games: Vec<_> = (0..200).map(|round| random_code(&mut rng, 8, 4 + round % 3, 0)).collect();
    let is_sparse = |game: &&HeapGame| {
        let run = run(game, Play::Normal, 4000);
        run.verdict.proved().is_none() && statistics(game, &run).rare_heaps.is_some_and(|n| n < 400)
    };
    let sparse: Vec<_> = games.iter().filter(is_sparse).collect();
    assert!(sparse.len() >= 10);
    for game in sparse {
        let [fast, dense] = [Method::Fastest, DENSE[0]].map(|m| run_by(m, game, 50_000));
        assert_eq!(fast.verdict, dense.verdict, "{game}");
        assert!(fast.values.iter().eq(dense.values.iter()), "{game}");
    }
}

/// The oracle's rule, with the moves listed once: the oracle itself finds the primes anew each time.
fn subtraction_values(set: InfiniteSet, play: Play, heaps: u64) -> Vec<u64> {
    let moves = set.members(heaps).map(|take| take as u32).collect();
    oracle::values(&HeapGame::Subtraction(moves), play, heaps as usize)
}

fn sieved(set: InfiniteSet, play: Play, to: u64) -> Vec<u64> {
    let mut found = Vec::new();
    let mut visit = |batch: &[u64]| {
        found.extend_from_slice(batch);
        Ok(())
    };
    p_positions(set, play, to, None, &Control::new(), &mut visit).unwrap();
    found
}

#[test]
fn infinite_sets() {
    for set in SETS {
        for play in [Play::Normal, Play::Misere] {
            check(&HeapGame::Infinite(set), play, 300, &METHODS[..1]);
            let heaps = if play == Play::Normal { 70_000 } else { 35_000 };
            let expected = subtraction_values(set, play, heaps);
            assert_values(&run(&HeapGame::Infinite(set), play, heaps), &expected, (set, play));
            for to in [0, 1, 2, 63, 64, 4095, 4096, heaps - 1] {
                let zeros: Vec<u64> = (0..=to).filter(|&n| expected[n as usize] == 0).collect();
                assert_eq!(sieved(set, play, to), zeros, "{set:?} {play:?} {to}");
            }
        }
    }
}

#[test]
fn the_sieve_by_pairs_over_several_segments() {
    let to = 3_300_000;
    let (mut wins, mut zeros) = (vec![false; to as usize + 1], Vec::new());
    for heap in 0..=to {
        if !wins[heap as usize] {
            zeros.push(heap);
            InfiniteSet::Squares.members(to - heap).for_each(|s| wins[(heap + s) as usize] = true);
        }
    }
    for threads in [1, 3] {
        assert!(pool(threads).install(|| sieved(InfiniteSet::Squares, Play::Normal, to)) == zeros);
    }
}

#[test]
fn a_run_that_cannot_fit_is_refused_unless_a_proof_comes_early() {
    let control = Control::new();
    for name in ["0.6", "sub:squares", "0.(3)", "allbut:10000000", "0.f6"] {
        let error = run_job(&game(name), Play::Normal, &job(u64::MAX, &control));
        let error = error.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains("EB of memory"), "{error}");
    }
    for name in ["kayles", "0.16", "nim", "allbut:4,9,26,30"] {
        assert!(run(&game(name), Play::Normal, u64::MAX).verdict.proved().is_some());
    }
    let error = p_positions(SETS[0], Play::Normal, u64::MAX, None, &control, &mut |_| Ok(()));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Limit);
}
