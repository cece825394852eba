use serde_json::json;
use tempfile::NamedTempFile;

use super::*;

fn table(points: impl IntoIterator<Item = (i64, i64)>) -> NamedTempFile {
    let rows: String = points.into_iter().map(|(n, y)| format!("{n},{y}\n")).collect();
    csv(&format!("n,y\n{rows}"))
}

fn csv(text: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn command(table: &NamedTempFile) -> [&str; 6] {
    ["fit", table.path().to_str().unwrap(), "--of", "y", "--in", "n"]
}

fn formula(points: impl IntoIterator<Item = (i64, i64)>) -> Value {
    let found = answer(&command(&table(points)));
    json!([found["modulus"], found["polynomials"]])
}

#[test]
fn a_polynomial_is_found_and_called_a_conjecture() {
    let cubic = table((1..=26).rev().map(|n| (n, 56 * n * n * n + 52 * n * n + 9 * n + 1)));
    let found = answer(&command(&cubic));
    assert_eq!(found["polynomials"], json!([[1, 9, 52, 56]]));
    assert_eq!([&found["modulus"], &found["fitted"], &found["tested"]], [1, 4, 22]);
    assert_eq!(found["status"], "conjectured");
    assert!(grundy(&command(&cubic)).1.starts_with("Conjecture: y = 56*n^3 + 52*n^2 + 9*n + 1\n"));
}

#[test]
fn arithmetic_is_exact() {
    assert_eq!(formula((0..9).map(|n| (n, n * (n + 1) / 2))), json!([1, [[0, "1/2", "1/2"]]]));
    let large =
        || (0..9).map(|k| (3_000_000_000 + k, (3_000_000_000 + k) * (3_000_000_000 + k) + 1));
    assert_eq!(formula(large()), json!([1, [[1, 0, 1]]]));
    assert_eq!(formula(large().map(|(n, y)| (n, y + n % 10 / 8))), json!([null, null]));
    let beyond = formula((0..9).map(|k| (i64::MAX - k, 4 * k)));
    assert_eq!(beyond, json!([1, [["36893488147419103228/1", -4]]]));
}

#[test]
fn each_residue_class_has_its_polynomial() {
    let halves = || (-9..9).map(|n: i64| (n, n.div_euclid(2)));
    assert_eq!(formula(halves()), json!([2, [[0, "1/2"], ["-1/2", "1/2"]]]));
    assert_eq!(
        answer(&command(&table(halves())))["check"],
        "(n % 2 == 0 and 2*y == n) or (n % 2 == 1 and 2*y == n - 1)"
    );
    let odd = (1..40).step_by(2).map(|n| (n, if n % 4 == 1 { 0 } else { -n * n }));
    assert_eq!(formula(odd), json!([4, [null, [0], null, [0, 0, -1]]]));
}

#[test]
fn random_formulas_are_found_again_but_not_with_one_wrong_row() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let mut polynomial =
            || Vec::from_iter((0..random.usize(1..=5)).map(|_| random.i64(1..999)));
        let classes = [polynomial(), polynomial(), polynomial(), polynomial(), polynomial()];
        let classes = &classes[..random.usize(1..=5)];
        let value =
            |n: i64| classes[n as usize % classes.len()].iter().rfold(0, |sum, c| sum * n + c);
        assert_eq!(formula((1..60).map(|n| (n, value(n)))), json!([classes.len(), classes]));
        let wrong = random.i64(1..60);
        let spoiled = (1..60).map(|n| (n, value(n) + i64::from(n == wrong)));
        assert_eq!(formula(spoiled), json!([null, null]));
    }
}

#[test]
fn noise_and_short_tables_have_no_formula() {
    let mut random = fastrand::Rng::with_seed(7);
    for (rows, range) in [(0, 9), (3, 1), (12, 1000), (26, 2), (26, 1000), (300, 2), (5000, 3)] {
        assert_eq!(formula((0..rows).map(|n| (n, random.i64(0..range)))), json!([null, null]));
    }
    assert_eq!(formula((0..60).map(|n| (n, 1 << n))), json!([null, null]));
}

#[test]
fn nulls_early_exceptions_and_second_variables_are_reported() {
    let rows = csv("n,y\n1,99\n2,4\n3,6\n3,6\n4,\n5,10\n6,12\n7,14\n");
    assert_eq!(answer(&command(&rows))["status"], "open");
    let (_, printed) = grundy(&[&command(&rows)[..], &["--from", "2"]].concat());
    assert!(printed.starts_with("Conjecture for n >= 2: y = 2*n\n"), "{printed}");
    assert!(printed.contains("1 row with a null"));
    assert!(grundy(&command(&table([(1, 2), (1, 3)]))).1.contains("y is both 2 and 3 where n = 1"));
}

#[test]
fn wrong_columns_are_named() {
    assert_refused(&command(&csv("n,z\n1,2\n")), "the columns are n, z");
    assert_refused(&command(&csv("n,y\n1,2.5\n")), "holds floating-point numbers");
    assert_refused(&command(&csv("n,y\n1,open\n")), "holds text");
}
