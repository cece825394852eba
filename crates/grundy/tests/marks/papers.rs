//! What an author adds for a paper: notation, limits, curves, and the layers for other programs.

use grundy::{Control, Figure, FigureOptions, PlotRequest, Rows};
use grundy_core::table::Cell;
use grundy_core::typeset::{Setter, typeset, upright};
use grundy_plot::geometry::Geometry;
use grundy_plot::{Drawing, FigureKind, PlotSettings, game_title};
use serde_json::{Value, json};

use crate::layout::samples;
use crate::support::*;

fn settings(options: Value) -> PlotSettings {
    PlotSettings::new(&serde_json::from_value::<FigureOptions>(options).unwrap()).unwrap()
}

fn figure(request: Value) -> grundy::Result<Figure> {
    grundy::plot(&serde_json::from_value::<PlotRequest>(request).unwrap(), &Control::new())
}

fn numbers(rows: &Rows, column: &str) -> Vec<f64> {
    let number = |cell| match cell {
        Cell::Int(number) => number as f64,
        Cell::Float(number) => number,
        _ => f64::NAN,
    };
    rows.column(column).unwrap().map(number).collect()
}

fn layer(drawing: &Drawing, name: &str) -> Rows {
    Rows::from_frame(drawing.data().into_iter().find(|layer| layer.0 == name).unwrap().1)
}

fn points(drawing: &Drawing, name: &str) -> Vec<(f64, f64)> {
    let rows = layer(drawing, name);
    numbers(&rows, "x").into_iter().zip(numbers(&rows, "y")).collect()
}

#[test]
fn titles_are_in_the_notation_of_the_literature() {
    for (typed, title) in [
        ("sub:s,4*s,12*s+1", "𝑆 = {𝑠, 4𝑠, 12𝑠 + 1}"),
        ("sub:1,2,3,4,5,9,1000", "𝑆 = {1, …, 5, 9, 1000}"),
        ("SUB:{1 3 4}", "𝑆 = {1, 3, 4}"),
        ("sub:1..k", "𝑆 = {1, …, 𝑘}"),
        ("sub:a*b,2*(a-1),a*2,a^2,2^(k+1),a+b/2", "𝑆 = {𝑎𝑏, 2(𝑎 − 1), 𝑎 · 2, 𝑎², 2ᵏ⁺¹, 𝑎 + ⌊𝑏/2⌋}"),
        ("sub:subsets(1-16)", "𝑆 ⊆ {1, …, 16}"),
        ("sub:subsets(1,30)", "𝑆 ⊆ {1, 30}"),
        ("sub:subsets(1..60,size=2..4)", "𝑆 ⊆ {1, …, 60}, 2 ≤ |𝑆| ≤ 4"),
        ("sub:squares", "𝑆 = {1, 4, 9, 16, …}"),
        ("allbut:2,3,7", "All but {2, 3, 7}"),
        ("0.?7?", "Codes 0.𝑑₁7𝑑₃"),
        ("wythoff:2", "2-Wythoff"),
        ("moore:k", "Moore’s Nimₖ"),
        ("n -> n - t for t in 2..", "𝑛 → 𝑛 − 𝑡 for 𝑡 ∈ {2, …}"),
        ("n -> n - t for t in 1..n/k", "𝑛 → 𝑛 − 𝑡 for 𝑡 ∈ {1, …, ⌊𝑛/𝑘⌋}"),
    ] {
        assert_eq!(game_title(typed), title);
    }
}

#[test]
fn text_stays_text_in_latex_unless_it_is_asked_to_be_mathematics() {
    for (text, math, latex) in [
        ("𝑆 = {𝑠, 12𝑠² + 1}: 20 games", false, r"$S = \{s, 12s^{2} + 1\}$: 20 games"),
        ("n₀ ≤ 10¹⁸", false, r"n${}_{0}$ $\le$ 10${}^{18}$"),
        (r"$\alpha$ & 5%", false, r"\$\textbackslash{}alpha\$ \& 5\%"),
        (r"$\alpha_{1}$ & \$5", true, r"$\alpha_{1}$ \& \$5"),
        ("$a}$", true, r"\$a\}\$"),
    ] {
        assert_eq!(typeset(text, math, Setter::Latex), latex);
    }
    assert_eq!(typeset("$5_a, 𝑛", false, Setter::Mathtext), r"\$5_a, $n$");
    assert!(('A'..='z').all(|c| upright(grundy_core::typeset::italic(c)) == c));
}

#[test]
fn a_formula_in_a_title_is_never_broken() {
    let formula = r"$\mathcal{G}(n + p) = \mathcal{G}(n) + s$";
    let title = format!("A long title with {formula} in the middle of it");
    let look = settings(json!({ "title": title, "math": true, "figsize": "60mm" }));
    let picture = attempt(FigureKind::Sequence, &kayles(30), &look).unwrap().tikz("a").unwrap();
    assert!(picture.source.contains(formula) && picture.images.is_empty());
}

#[test]
fn tikz_has_dense_layers_as_images_and_all_text_as_nodes() {
    for (kind, table) in samples() {
        let drawing = attempt(kind, &table, &with(|o| o.dpi = 60)).unwrap();
        let picture = drawing.tikz("my fig").unwrap();
        let count = |text: &str| picture.source.matches(text).count();
        assert_eq!(count("\\node[text="), drawing.texts("").len(), "{kind:?}");
        assert_eq!(count("\\includegraphics"), picture.images.len());
        assert_eq!(count("{"), count("}"));
        for (name, png) in &picture.images {
            assert!(name.starts_with("my_20fig-layer") && count(name) == 1 && png[1..4] == *b"PNG");
        }
    }
    let crowded = draw(FigureKind::Heatmap, &sweep(60, |a, b| a + b)).tikz("a").unwrap();
    assert!(crowded.images.len() == 1 && crowded.source.lines().count() < 300);
}

#[test]
fn the_serif_font_is_laid_out_and_embedded() {
    let look = settings(json!({ "font": "serif", "figsize": "one-column" }));
    for (kind, table) in samples() {
        assert_tidy(&attempt(kind, &table, &look).unwrap(), &format!("{kind:?}"));
    }
    let pdf = attempt(FigureKind::Heatmap, &sweep(3, |a, _| a), &look).unwrap().pdf().unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.contains("DejaVuSerifCondensed-Italic") && !pdf.contains("DejaVuSans"));
}

#[test]
fn limits_cut_the_view_but_change_no_record() {
    let look = settings(json!({ "xlim": "10..40", "ylim": "..7" }));
    let drawing = attempt(FigureKind::Sequence, &kayles(108), &look).unwrap();
    let values = (0..).zip(values_of("kayles", 41)).skip(10);
    assert_eq!(drawing.places("point", LINEAR), Vec::from_iter(values.filter(|at| at.1 <= 7)));
    assert_eq!(drawing.places("record", LINEAR), [(11, 6), (15, 7)]);

    let table = table([ints("k", 1..=6), ints("period", [9, 2, 3, 10, 4, 12])]);
    let drawing =
        attempt(FigureKind::Growth, &table, &settings(json!({ "xlim": "2..5" }))).unwrap();
    assert_eq!(drawing.places("record", LINEAR), [(4, 10)]);
    assert_eq!(drawing.words("legend"), ["record; the highest is 12"]);
}

#[test]
fn any_limits_give_a_tidy_figure_or_a_message() {
    let limits =
        ["3..9", "0.2..0.8", "-50..", "..1e6", "2.5..11.5", "0..1", "1e18..1e19", "..1e300"];
    let (mut random, mut drawn) = (fastrand::Rng::with_seed(3), 0);
    for (kind, table) in samples() {
        for _ in 0..25 {
            let mut pick = |all: &[&'static str]| all.get(random.usize(..2 * all.len())).copied();
            let options = json!({
                "xlim": pick(&limits), "ylim": pick(&limits), "dpi": 50,
                "curve": pick(&["2^x", "1/(x-5)", "x % 3", "-x"]).filter(|_| kind.declaration().takes.contains(&"curve")),
                "xscale": pick(&["log", "linear"]), "yscale": pick(&["log", "linear"]),
            });
            let look = settings(options.clone());
            let outcome = std::panic::catch_unwind(|| attempt(kind, &table, &look));
            if let Ok(drawing) = outcome.unwrap_or_else(|_| panic!("{kind:?} {options}")) {
                assert_tidy(&drawing, &format!("{kind:?} {options}"));
                drawn += 1;
            }
        }
    }
    assert!(drawn > 50, "{drawn}");
}

#[test]
fn a_curve_has_the_values_that_its_formula_has_in_a_check() {
    let table = table([ints("s", 1..=9), ints("period", 1..=9)]);
    type Function = fn(f64) -> f64;
    let cases: [(&str, Function); 8] = [
        ("s^2 - 3s", |s| s * s - 3.0 * s),
        ("period = (s^2 + s)/2", |s| (s * s + s) / 2.0),
        ("6*period == 3*s^2 + 3*s", |s| (s * s + s) / 2.0),
        ("1.5x + 1/4", |s| 1.5 * s + 0.25),
        ("y <= x^(1/2)", f64::sqrt),
        ("(s + isqrt(5*s^2))/2", |s| (s * 1.618_034).floor()),
        ("when(s < 4, 1, s/2)", |s| if s < 4.0 { 1.0 } else { (s / 2.0).floor() }),
        ("s < 3 or (s % 2 == 0 and 2*period == s) or (s % 2 == 1 and period == s)", |s| {
            if s < 3.0 { f64::NAN } else { s / (2.0 - s % 2.0) }
        }),
    ];
    for (formula, value) in cases {
        let drawing = attempt(FigureKind::Scatter, &table, &settings(json!({ "curve": formula })));
        let drawing = drawing.unwrap();
        let mut curve = points(&drawing, "curve");
        curve.retain(|at| !at.1.is_nan());
        assert!(curve.iter().all(|&(s, y)| (value(s) - y).abs() < 1e-9), "{formula}: {curve:?}");
        assert!((3..=9).all(|s| curve.iter().any(|at| at.0 == f64::from(s))), "{formula}");
        for mark in drawing.marks_of("curve") {
            let Geometry::Line(path, _) = &mark.geometry else { panic!() };
            let on_curve = |&place: &(f64, f64)| {
                let (s, y) = drawing.read(place, LINEAR);
                curve.iter().any(|at| (at.0 - s).hypot(at.1 - y) < 1e-6)
            };
            assert!(path[1..path.len() - 1].iter().all(on_curve), "{formula}");
        }
    }
}

#[test]
fn a_curve_for_one_residue_class_joins_its_points() {
    let table = table([ints("s", 1..=9), ints("period", 1..=9)]);
    let look = settings(json!({ "curve": "not (s % 2 == 0) or period == s - 1" }));
    let drawing = attempt(FigureKind::Scatter, &table, &look).unwrap();
    assert_eq!(points(&drawing, "curve"), [(2.0, 1.0), (4.0, 3.0), (6.0, 5.0), (8.0, 7.0)]);
    assert_eq!(drawing.marks_of("curve").count(), 1);
}

#[test]
fn a_poster_takes_the_resolution_that_fits() {
    assert_eq!(settings(json!({ "figsize": "two-column" })).dpi, 300);
    assert!((90..110).contains(&settings(json!({ "figsize": "1200mm" })).dpi));
}

#[test]
fn what_is_wrong_with_a_curve_or_a_limit_is_named() {
    for (options, cause) in [
        (json!({ "curve": "2*k" }), "'k'"),
        (json!({ "curve": "2*(" }), "`curve`"),
        (json!({ "curve": "y^2 == x" }), "one y for each x"),
        (json!({ "curve": "1/0" }), "no value"),
        (json!({ "xlim": "5" }), "two ends"),
        (json!({ "xlim": "5..5" }), "do not rise"),
        (json!({ "ylim": "20..30" }), "from 0 to 8"),
        (json!({ "xlim": "-1..9", "xscale": "log" }), "log axis"),
        (json!({ "title": "$n", "math": true }), "does not end"),
        (json!({ "font": "times" }), "sans, serif"),
    ] {
        let outcome = figure(json!({ "kind": "sequence", "source": "kayles", "options": options }));
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_layers_hold_every_row_once() {
    let drawing = draw(FigureKind::Sequence, &kayles(108));
    let values = (0..).zip(values_of("kayles", 108)).map(|(n, g)| (f64::from(n), g as f64));
    assert_eq!(points(&drawing, "point"), Vec::from_iter(values));

    let cells = || 0..60_000;
    let dense =
        table([ints("a", cells().map(|i| i % 997)), ints("b", cells().map(|i| i * i % 1009))]);
    let counts = numbers(&layer(&draw(FigureKind::Scatter, &dense), "density"), "value");
    assert_eq!(counts.iter().sum::<f64>(), 60_000.0);

    for side in [9, 200] {
        let drawing = draw(FigureKind::Heatmap, &sweep(side, |a, b| 1000 * a + b));
        let expected = points(&drawing, "cell").into_iter().map(|(a, b)| 1000.0 * a + b);
        assert_eq!(numbers(&layer(&drawing, "cell"), "value"), Vec::from_iter(expected));
        assert_eq!(layer(&drawing, "cell").len() as i64, side * side);
    }
    let open = draw(FigureKind::Growth, &sweep(2, |a, b| if a + b == 4 { NULL } else { 5 }));
    assert!(matches!(points(&open, "open")[..], [(2.0, y)] if y.is_nan()));
}

#[test]
fn a_packed_figure_comes_back_whole() {
    for (kind, table) in samples() {
        let drawing = attempt(kind, &table, &with(|o| o.dpi = 50)).unwrap();
        let bytes = drawing.packed();
        assert!(Drawing::unpacked(&bytes).unwrap() == drawing, "{kind:?}");
        assert!(Drawing::unpacked(&bytes[..bytes.len() / 2]).is_err());
    }
}

#[test]
fn a_blank_position_gives_nothing_away() {
    for (kind, game, board) in [
        ("position", "nim", json!("dots")),
        ("position", "nimble", Value::Null),
        ("position", "kayles", Value::Null),
        ("graph", "nim", Value::Null),
    ] {
        let svg = |blank: bool| {
            let request = json!({
                "kind": kind, "source": game, "position": "1 3", "board": board, "blank": blank,
            });
            figure(request).unwrap().svg().unwrap()
        };
        // The last two are the accent and the shade of the odd columns.
        let hints = ["-position", "winning", ">odd<", "→", "#D55E00", "#EAEAEA"];
        assert!(hints.iter().any(|hint| svg(false).contains(hint)));
        assert!(hints.iter().all(|hint| !svg(true).contains(hint)), "{kind} {game}");
    }
}

#[test]
fn the_legend_and_the_records_can_be_left_out() {
    let look = settings(json!({ "no_legend": true, "no_records": true }));
    for (kind, table) in samples() {
        let drawing = attempt(kind, &table, &look).unwrap();
        let is_gone = |role: &str| role == "legend" || role == "key" || role.starts_with("record");
        assert!(!drawing.marks.iter().any(|mark| is_gone(mark.role)), "{kind:?}");
    }
}
