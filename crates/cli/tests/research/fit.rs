use serde_json::json;
use tempfile::NamedTempFile;

use super::*;

fn table(points: impl IntoIterator<Item = (i64, i64)>) -> NamedTempFile {
    let rows: String = points.into_iter().map(|(n, y)| format!("{n},{y}\n")).collect();
    csv(&format!("n,y\n{rows}"))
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

/// Runs a command whose words are parted by spaces into a Parquet file.
fn stored(job: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".parquet").unwrap();
    answer(&[job.split(' ').collect(), vec!["-o", file.path().to_str().unwrap()]].concat());
    file
}

fn fitted(table: &NamedTempFile, of: &str, variables: &str, more: &[&str]) -> Value {
    answer(
        &[&["fit", table.path().to_str().unwrap(), "--of", of, "--in", variables], more].concat(),
    )
}

/// Whether the `check` that was `found` holds in every row of a table of `n` and `y`.
fn holds(found: &Value, table: &NamedTempFile) -> bool {
    let claim = format!("when({}, 1, 0)", found["check"].as_str().unwrap());
    fitted(table, &claim, "n", &[])["polynomials"] == json!([[1]])
}

/// The periods of two moves are in Winning Ways, chapter 4.
#[test]
fn a_formula_in_two_variables_passes_a_longer_sweep() {
    let pairs = stored("sweep sub:a,b --let a=1..12 --let b=a+1..40");
    let found = fitted(&pairs, "period", "a,b", &["--where", "b % (2*a) != a"]);
    assert_eq!(found["check"], "not (b % (2*a) != a) or period == a + b");
    assert_eq!([&found["polynomials"], &found["fitted"]], [&json!(null), &json!(3)]);
    let derived = fitted(&pairs, "period/2", "a", &["--with", "r=b%(2*a)", "--where", "r == a"]);
    assert_eq!(derived["polynomials"], json!([[0, 1]]));
    let longer = |check: &str| {
        grundy(&["sweep", "sub:a,b", "--let", "a=1..20", "--let", "b=a+1..70", "--check", check]).0
    };
    assert_eq!([&found, &derived].map(|found| longer(found["check"].as_str().unwrap())), [0, 0]);
    assert_eq!(fitted(&pairs, "period", "a,b", &[])["status"], "open");
}

fn plane(side: i64, mut value: impl FnMut(i64, i64) -> i64) -> NamedTempFile {
    let points = (0..side).flat_map(|a| (0..side).map(move |b| (a, b)));
    let rows: String = points.map(|(a, b)| format!("{a},{b},{}\n", value(a, b))).collect();
    csv(&format!("a,b,y\n{rows}"))
}

#[test]
fn classes_in_two_variables_are_latex_cases() {
    let table = plane(12, |a, b| if b % 2 == 0 { a * b / 2 } else { a * a - 3 });
    let file = NamedTempFile::with_suffix(".tex").unwrap();
    let found = fitted(&table, "y", "a,b", &["-o", file.path().to_str().unwrap()]);
    assert_eq!(found["check"], "(b % 2 == 0 and 2*y == a*b) or (b % 2 == 1 and y == a^2 - 3)");
    let written = std::fs::read_to_string(&file).unwrap();
    assert!(written.contains(found["latex"].as_str().unwrap()));
    for part in [r"\begin{cases}", r"\frac{a b}{2} & \text{if } b \equiv 0 \pmod{2}", "not proved"]
    {
        assert!(written.contains(part), "{written}");
    }
}

#[test]
fn one_wrong_cell_or_noise_has_no_formula_in_any_form() {
    let mut random = fastrand::Rng::with_seed(8);
    for wrong in [(0, 0), (3, 4), (6, 6), (0, 6)] {
        let spoiled = plane(7, |a, b| a * b + i64::from((a, b) == wrong));
        assert_eq!(fitted(&spoiled, "y", "a,b", &[])["status"], "open", "{wrong:?}");
    }
    for (side, range) in [(2, 99), (3, 99), (5, 2), (9, 3)] {
        let noise = plane(side, |_, _| random.i64(0..range));
        assert_eq!(fitted(&noise, "y", "a,b", &[])["status"], "open");
    }
    for (rows, step) in [(7, 1000), (12, 1000), (30, 2), (30, 3), (200, 2)] {
        // Steps of two sizes look much like a Beatty sequence.
        let mut sum = 0;
        let walk = table((0..rows).map(|n| {
            sum += random.i64(1..=step);
            (n, sum)
        }));
        for form in ["recurrence", "beatty"] {
            assert_eq!(fitted(&walk, "y", "n", &["--form", form])["status"], "open");
        }
    }
}

#[test]
fn a_recurrence_is_found_and_solved_if_its_roots_are_whole() {
    let doubling = |last| table((1..=last).map(|k| (k, (260 * k) << k)));
    let found = fitted(&doubling(9), "y", "n", &["--form", "recurrence"]);
    assert_eq!(
        [&found["recurrence"], &found["check"]],
        [&json!([4, -4]), &json!("y == 260*n*2^n")]
    );
    assert!(holds(&found, &doubling(40)));
    let reason = fitted(&doubling(9), "y", "n", &[])["reason"].to_string();
    assert!(reason.contains("--form recurrence"), "{reason}");
    let fibonacci = table((0..).zip([0, 1, 1, 2, 3, 5, 8, 13, 21]));
    let found = fitted(&fibonacci, "y", "n", &["--form", "recurrence"]);
    assert_eq!([&found["recurrence"], &found["check"]], [&json!([1, 1]), &json!(null)]);
}

/// Wythoff (1907): the smaller heaps are ⌊nφ⌋.
#[test]
fn beatty_sequences_are_exact() {
    let pairs = stored("table wythoff --max 100");
    let found = fitted(&pairs, "h1", "row", &["--form", "beatty"]);
    assert_eq!([&found["alpha"], &found["beta"]], ["(1 + sqrt(5))/2", "0"]);
    let found = fitted(&pairs, "h1", "n", &["--form", "beatty", "--with", "n=h2-h1"]);
    assert_eq!(found["check"], "not is_p or h1 == ((h2-h1) + isqrt(5*(h2-h1)^2))/2");
    let check = found["check"].as_str().unwrap();
    assert_eq!(grundy(&["table", "wythoff", "--max", "300", "--check", check]).0, 0);

    // ⌊n√2⌋, also below 0, and where a float has too few digits.
    let floor = |n: i64| (2 * i128::from(n).pow(2)).isqrt() as i64 * n.signum() - i64::from(n < 0);
    let roots = |first: i64| table((first..first + 60).map(|n| (n, 3 * n - floor(n) + 6)));
    let found = fitted(&roots(1), "y", "n", &["--form", "beatty"]);
    assert_eq!([&found["alpha"], &found["beta"]], ["3 - sqrt(2)", "7"]);
    assert!(holds(&found, &roots(1 << 58)) && holds(&found, &roots(-99)));
}

#[test]
fn a_failure_names_the_start_from_which_a_formula_fits() {
    let triples = stored("sweep sub:1,4,c --let c=5..200");
    let reason = fitted(&triples, "period", "c", &[])["reason"].to_string();
    assert!(reason.contains("--from 6"), "{reason}");
    assert_eq!(fitted(&triples, "period", "c", &["--from", "6"])["status"], "conjectured");
}

#[test]
fn bad_choices_are_named() {
    let rows = table((0..9).map(|n| (n, n)));
    let refused =
        |more: &[&str], cause| assert_refused(&[&command(&rows)[..], more].concat(), cause);
    refused(&["--with", "n=2"], "the name 'n' is taken");
    refused(&["--with", "2*n"], "expected a name");
    refused(&["--where", "m > 1"], "--where");
    refused(&["--where", "y/n > 0"], "in row 1");
    refused(&["--where", "row > 1"], "cannot choose");
    refused(&["-o", "formula.csv"], "must end in .tex");
    let path = rows.path().to_str().unwrap();
    assert_refused(&["fit", path, "--of", "y", "--in", "n,y", "--form", "beatty"], "one variable");
}

#[test]
fn a_figure_takes_the_same_choice_of_rows() {
    let figure = |table: &NamedTempFile, more: &[&str]| {
        let (path, out) = (table.path(), NamedTempFile::with_suffix(".svg").unwrap());
        let paths = [path.to_str().unwrap(), "-o", out.path().to_str().unwrap()];
        answer(&[&["plot", "sequence", "--x", "n", "--y", "z"], &paths[..], more].concat());
        std::fs::read_to_string(out).unwrap()
    };
    let chosen = figure(&table((0..9).map(|n| (n, n))), &["--with", "z=y^2", "--where", "z > 30"]);
    assert_eq!(chosen, figure(&csv("n,z\n6,36\n7,49\n8,64\n"), &[]));
}
