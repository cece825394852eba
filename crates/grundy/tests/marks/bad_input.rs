use grundy_core::table::Frame;
use grundy_core::{Control, ErrorKind};
use grundy_plot::{FigureKind, PlotSettings, Scale, Size};
use serde_json::json;

use crate::support::*;

const KINDS: [FigureKind; 8] = [
    FigureKind::Sequence,
    FigureKind::Wrap,
    FigureKind::Periodicity,
    FigureKind::Histogram,
    FigureKind::Strips,
    FigureKind::Heatmap,
    FigureKind::Growth,
    FigureKind::Grid,
];

fn refusal(kind: FigureKind, table: &Frame, settings: &PlotSettings) -> String {
    attempt(kind, table, settings).map(drop).unwrap_err().to_string()
}

#[test]
fn a_missing_column_lists_those_that_exist() {
    let message =
        refusal(FigureKind::Sequence, &kayles(5), &with(|o| o.given.y = Some("grundi".into())));
    assert!(
        message.contains("heap, grundy") && message.contains("did you mean 'grundy'"),
        "{message}"
    );
    let message = refusal(FigureKind::Sequence, &sweep(2, |_, _| 2), &usual());
    assert!(message.contains("game, a, b, status, period") && message.contains("`x`"), "{message}");
}

#[test]
fn an_empty_table_is_refused_but_an_empty_result_says_so() {
    let empty = sequence(&[]);
    assert!(refusal(FigureKind::Sequence, &empty, &usual()).contains("no rows"));
    let drawing = grundy_plot::draw_result(reading(&empty, &Control::new()), &usual()).unwrap();
    assert_eq!(drawing.words("legend"), ["The result has no rows."]);
}

#[test]
fn one_row_and_all_zeros_are_drawn() {
    assert_eq!(draw(FigureKind::Sequence, &sequence(&[0])).places("point", LINEAR), [(0, 0)]);
    assert_eq!(draw(FigureKind::Sequence, &sequence(&[0; 9])).marks_of("point").count(), 9);
    assert_eq!(draw(FigureKind::Growth, &sweep(1, |_, _| 7)).places("record", LINEAR), [(1, 7)]);
    assert_eq!(draw(FigureKind::Heatmap, &sweep(1, |_, _| 7)).words("number"), ["7"]);
    assert!(refusal(FigureKind::Periodicity, &sequence(&[0]), &usual()).contains("2 heaps"));
}

#[test]
fn a_sweep_of_only_open_rows_shows_them() {
    let table = sweep(3, |_, _| NULL);
    assert_eq!(draw(FigureKind::Heatmap, &table).marks_of("open").count(), 9);
    assert_eq!(draw(FigureKind::Growth, &table).words("legend"), ["open (9 games)"]);
    assert_eq!(
        draw(FigureKind::Histogram, &table).words("legend"),
        ["not shown: 9 games not proved"]
    );
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let negative = table([ints("heap", 0..2), ints("grundy", [-1, 1])]);
    let log = with(|o| o.y_scale = Some(Scale::Log));
    assert!(refusal(FigureKind::Sequence, &negative, &log).contains("negative values"));
    let words = table([ints("heap", 0..2), texts("grundy", ["1", "two"])]);
    assert!(refusal(FigureKind::Sequence, &words, &usual()).contains("such as 'two'"));
    let family =
        table([texts("game", ["nim", "0.77"]), ints("heap", [0, 0]), ints("grundy", [0, 0])]);
    for kind in [FigureKind::Sequence, FigureKind::Wrap, FigureKind::Periodicity] {
        assert!(refusal(kind, &family, &usual()).contains("strips"));
    }
    let tiny = with(|o| (o.size, o.font_size) = (Size::parse("20x20mm").unwrap(), 20.0));
    assert!(refusal(FigureKind::Sequence, &kayles(9), &tiny).contains("too small"));
    assert!(
        refusal(FigureKind::Sequence, &kayles(9), &with(|o| o.given.title = Some("石".into())))
            .contains('石')
    );
    assert!(refusal(FigureKind::Sequence, &kayles(9), &with(|o| o.dpi = 2400)).contains("pixels"));
}

#[test]
fn a_cancelled_figure_stops() {
    let control = Control::new();
    control.cancel();
    let outcome = FigureKind::Sequence.draw(reading(&kayles(9), &control), &usual());
    assert_eq!(outcome.map(drop).unwrap_err().kind(), ErrorKind::Interrupted);
}

/// Tables with extreme, missing and mistyped cells give a tidy figure or an error, never a panic.
#[test]
fn odd_tables_give_a_tidy_figure_or_a_message() {
    let layouts = [
        "heap grundy",
        "game heap grundy",
        "game a b status period",
        "game status period",
        "x y grundy",
        "h1 h2",
        "h1 h2 h3",
    ];
    let cases = 3000;
    let mut drawn = 0;
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let rows = [1, 2, 7, 40][random.usize(..4)];
        let names: Vec<_> = layouts[random.usize(..layouts.len())].split(' ').collect();
        let column = |name: &&str| {
            let extremes = [i64::MAX, i64::MIN, 0, 1, -1, 1 << 53, NULL];
            let fractions = [f64::MAX, f64::MIN, f64::NAN, f64::INFINITY, 1e-300, 0.0, 0.5];
            let base = [0, 0, 1, -20, 1 << 40, i64::MAX - 50][random.usize(..6)];
            let style = random.u8(..12);
            let cells = 0..rows;
            match (*name, style) {
                ("status", _) => {
                    texts(name, cells.map(|_| ["proved", "open", "conjectured"][random.usize(..3)]))
                }
                ("game", _) | (_, 0) => {
                    texts(name, cells.map(|i| "0.7漢".repeat(1 + i as usize % 9)))
                }
                (_, 1) => ints(name, cells.map(|_| extremes[random.usize(..7)])),
                (_, 2) => floats(name, cells.map(|_| fractions[random.usize(..7)])),
                (_, 3) => floats(name, cells.map(|_| base as f64 + random.f64())),
                (_, 4) => ints(name, cells.map(|_| 1 << random.u32(..62))),
                (_, 5) => ints(name, cells.map(|i| if random.bool() { NULL } else { i })),
                (_, 6) => ints(name, cells.map(|_| base)),
                _ => ints(name, cells.map(|i| base + i)),
            }
        };
        let mut table = table(names.iter().map(column));
        let mut number = || [0, 1, 3, 1 << 40, u64::MAX][random.usize(..5)];
        let summary = json!({ "game": "0.6", "status": "proved", "preperiod": number(), "period": number(), "saltus": number(), "rare_mask": number() });
        if random.bool() {
            table = summarised(table, summary);
        }
        let mut scale = || [None, None, Some(Scale::Log), Some(Scale::Linear)][random.usize(..4)];
        let mut settings = PlotSettings {
            x_scale: scale(),
            y_scale: scale(),
            colour_scale: scale(),
            dpi: 50,
            ..usual()
        };
        settings.given.color =
            (random.u8(..5) == 0).then(|| names[random.usize(..names.len())].into());
        let kind = if random.bool() { natural(&table) } else { KINDS[random.usize(..8)] };
        let outcome = std::panic::catch_unwind(|| attempt(kind, &table, &settings));
        if let Ok(drawing) = outcome.unwrap_or_else(|_| panic!("seed {seed}")) {
            assert_tidy(&drawing, &format!("seed {seed}, {kind:?}"));
            drawn += 1;
        }
    }
    assert!(drawn > cases / 5);
}
