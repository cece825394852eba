//! Scripts for Walnut, as far as they can be tested without it. `scripts/bench theorems` runs them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use grundy::{Control, Output, ProofAnswer, ProofStatus, ProveRequest};

const WYTHOFF: &str = "(x, y) -> (x - t, y), (x, y - t), (x - t, y - t) for t in 1..";

fn request(game: &str, claim: Option<&str>) -> ProveRequest {
    let mut request = ProveRequest::new(game);
    request.claim = claim.map(str::to_owned);
    request
}

fn export(request: &ProveRequest, path: &Path) -> grundy::Result<ProofAnswer> {
    Ok(grundy::prove(request, Output::new().file(path), &Control::new())?.summary)
}

/// Whether a file of Walnut's accepts these numbers, written greedily in some falling weights.
fn accepts(file: &str, numbers: &[i128], weights: &[i128]) -> bool {
    let (states, mut state) = (Vec::from_iter(file.split("\n\n").skip(1)), 0);
    let mut rests = numbers.to_vec();
    for weight in weights {
        let letter = Vec::from_iter(rests.iter().map(|rest| (rest / weight).to_string()));
        rests.iter_mut().for_each(|rest| *rest %= weight);
        let mut lines = states[state].lines().filter_map(|line| line.split_once(" -> "));
        let fits = |own: &str| own.split(' ').zip(&letter).all(|(a, b)| a == "*" || a == b);
        let Some((_, to)) = lines.find(|(own, _)| fits(own)) else { return false };
        state = to.parse().unwrap();
    }
    states[state].lines().next() == Some(&format!("{state} 1"))
}

#[test]
fn the_files_hold_the_p_positions_and_the_addition() -> grundy::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    export(&request(WYTHOFF, None), &folder.path().join("queen.walnut"))?;
    let [p, addition] =
        ["Automata Library/g_queen_p1.txt", "Custom Bases/msd_grundy1x1_addition.txt"]
            .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    let (weights, pairs) = ([21, 13, 8, 5, 3, 2, 1], [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10)]);
    for (x, y) in (0..13).flat_map(|x| (0..13).map(move |y| (x, y))) {
        assert_eq!(accepts(&p, &[x, y], &weights), pairs.contains(&(x.min(y), x.max(y))));
        assert!((0..30).all(|z| accepts(&addition, &[x, y, z], &weights) == (x + y == z)));
    }
    Ok(())
}

#[test]
fn a_script_states_the_whole_proof() -> grundy::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.walnut");
    export(&request("n -> n - t for t in 1..2", Some("is_p == (n % 3 == 0)")), &path)?;
    let script = fs::read_to_string(path).unwrap();
    for command in [
        r#"def g_a_move1 "?msd_2 Et1 ((t1>=1 & t1<=2) & y1+t1=x1)";"#,
        r#"eval g_a_ends1 "?msd_2 Ax1,y1 ($g_a_move1(x1,y1) => y1<x1)";"#,
        r#"def g_a_reaches1 "?msd_2 Ey1 ($g_a_move1(x1,y1) & $g_a_p1(y1))";"#,
        r#"eval g_a_kernel1 "?msd_2 Ax1 ($g_a_p1(x1) <=> (~($g_a_reaches1(x1))))";"#,
        r#"eval g_a_theorem1 "?msd_2 Ax1 ($g_a_p1(x1) <=> (Et2 ($g_a_term2(t2,x1) & t2=0)))";"#,
    ] {
        assert!(script.lines().any(|line| line == command), "{command} is not in\n{script}");
    }
    Ok(())
}

#[test]
fn each_name_is_known_before_its_use_and_text_stays_in_comments() -> grundy::Result<()> {
    let mut heaps = request("sub:1,2", None);
    (heaps.heaps, heaps.numeration) = (Some(2), Some("base 3".into()));
    let mut misere = request("nim", None);
    (misere.heaps, misere.misere) = (Some(2), true);
    for request in [
        heaps,
        misere,
        request(WYTHOFF, Some("is_p == (min(x, y) == (abs(x - y) + isqrt(5*(x - y)^2))/2)")),
        request("n -> n - t for t in 1..3; block 1", None),
        request("n -> n - 2^k for k in 0..", Some("grundy\n== n % 3")),
        request("n -> n - 1", Some("n < 10^12 or xor(n - 5, 3 - n) < 0")),
        request("n -> n - 1", Some("all(G(n + k) != G(n + k + 1) for k in 0..n)")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("é; $x.walnut");
        assert_eq!(export(&request, &path)?.status, ProofStatus::Proved);
        let mut widths = HashMap::new();
        for file in fs::read_dir(folder.path().join("Automata Library")).unwrap() {
            let path = file.unwrap().path();
            let width = fs::read_to_string(&path).unwrap().matches("msd_").count();
            widths.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), Some(width));
        }
        let script = fs::read_to_string(path).unwrap();
        for line in script.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
            let [verb, name, rest] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
            assert!(["def", "eval", "reg"].contains(&verb) && rest.ends_with("\";"), "{line}");
            assert!(name.bytes().all(|own| own.is_ascii_alphanumeric() || own == b'_'), "{line}");
            for call in rest.split('$').skip(1) {
                let (called, arguments) = call.split_once(')').unwrap().0.split_once('(').unwrap();
                assert!(widths[called].is_none_or(|own| own == arguments.split(',').count()));
            }
            assert_eq!(widths.insert(name.to_owned(), None), None, "{line}");
        }
        let statements = script.matches("\neval ").count();
        assert!(script.contains(&format!("Each of its {statements} statements")), "{script}");
    }
    Ok(())
}

#[test]
fn no_script_is_left_without_a_proof_or_without_its_files() -> grundy::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (path, count) =
        (folder.path().join("a.walnut"), || fs::read_dir(folder.path()).unwrap().count());
    assert_eq!(export(&request("n -> n - 1", Some("is_p")), &path)?.status, ProofStatus::Refuted);
    let error = export(&request("n -> n - 1", Some("2^40*n >= 0")), &path).unwrap_err();
    assert!(error.to_string().contains("no script for Walnut: a factor is past"), "{error}");
    assert_eq!(count(), 0);

    fs::write(folder.path().join("Automata Library"), "mine").unwrap();
    let error = export(&request("n -> n - 1", None), &path).unwrap_err();
    assert!(error.to_string().contains("Automata Library"), "{error}");
    assert_eq!(count(), 1);
    Ok(())
}

#[test]
fn a_script_names_each_of_many_variables() -> grundy::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut request) = (folder.path().join("a.walnut"), request("sub:1", None));
    request.heaps = Some(13);
    export(&request, &path)?;
    let script = fs::read_to_string(path).unwrap();
    assert!(script.contains("$g_a_p1(x1,x2,x3,x4,x5,x6,x7,x8,x9,x10,x11,x12,x13)"), "{script}");
    assert!(!script.contains('…'));
    Ok(())
}
