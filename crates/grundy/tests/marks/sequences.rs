use grundy_core::Control;
use grundy_core::table::Cell;
use grundy_plot::{FigureKind, PlotSettings};
use serde_json::json;

use crate::support::*;

/// The heaps whose Kayles values break the period (Guy and Smith, 1956).
const EXCEPTIONS: [i64; 14] = [0, 3, 6, 9, 11, 15, 18, 21, 22, 28, 34, 39, 57, 70];

#[test]
fn a_sequence_has_a_dot_at_each_value_and_its_period_shaded() {
    let drawing = draw(FigureKind::Sequence, &kayles(108));
    let values: Vec<_> = (0..).zip(values_of("kayles", 108)).collect();
    assert_eq!(drawing.places("point", LINEAR), values);
    let span = |role| {
        let rect = bounds(drawing.marks_of(role).next().unwrap());
        [rect.left, rect.right].map(|x| (drawing.read((x, 0.0), LINEAR).0 * 10.0).round() / 10.0)
    };
    assert_eq!((span("preperiod")[1], span("period")), (70.5, [70.5, 82.5]));
    assert_eq!(drawing.words("legend")[..2], ["preperiod 71", "period 12 (proved)"]);
    assert_eq!(drawing.words("title"), ["Kayles (0.77)"]);
}

#[test]
fn rare_values_and_records_stand_out() {
    let drawing = draw(FigureKind::Sequence, &kayles(108));
    let values = (0..).zip(values_of("kayles", 108));
    let rare: Vec<_> = values.filter(|(_, value)| value.count_ones() % 2 == 0).collect();
    assert_eq!(drawing.places("rare", LINEAR), rare);
    let records = [(0, 0), (1, 1), (2, 2), (3, 3), (5, 4), (11, 6), (15, 7), (27, 8)];
    assert_eq!(drawing.places("record", LINEAR), records);
    assert_eq!(drawing.words("record-label"), ["8 at heap 27"]);
}

#[test]
fn the_parity_in_a_mask_is_that_of_what_a_split_leaves() {
    // 0.104 splits after taking 3, so a value of 0 is rare at the odd heaps.
    let summary = json!({ "game": "0.104", "rare_mask": 1, "rare_parity": true });
    let drawing = draw(FigureKind::Sequence, &summarised(sequence(&[0, 0, 1, 1, 0, 0]), summary));
    assert_eq!(drawing.places("rare", LINEAR), [(1, 0), (2, 1), (5, 0)]);
}

#[test]
fn a_conjecture_is_never_shown_as_a_proof() {
    let mut table = kayles(200);
    table.metadata.as_mut().unwrap().summary["status"] = "conjectured".into();
    for kind in [FigureKind::Sequence, FigureKind::Wrap, FigureKind::Periodicity] {
        let legend = draw(kind, &table).words("legend").join(" ");
        assert!(legend.contains("period 12 (conjectured, not proved)"), "{legend}");
    }
    table.metadata = None;
    assert!(
        draw(FigureKind::Wrap, &table).words("legend").contains(&"apparent period 12 (not proved)")
    );
    assert_eq!(draw(FigureKind::Sequence, &table).marks_of("period").count(), 0);
}

#[test]
fn a_dense_periodic_sequence_shows_no_false_stripes() {
    for (heaps, period) in [(10_007, 7), (50_000, 12), (123_457, 34), (400_000, 5)] {
        let values: Vec<i64> = (0..heaps).map(|n| (n % period) * (n % period) % 5).collect();
        let drawing = draw(FigureKind::Sequence, &sequence(&values));
        let image = drawing.image();
        let mut painted = 0;
        for row in image.pixels.chunks(image.columns) {
            // The margins are clear, and the last bin may hold part of a period.
            let inner = &row[40..image.columns - 40];
            assert!(inner.iter().all(|pixel| *pixel == inner[0]), "{heaps} heaps of {period}");
            painted += usize::from(inner[0][3] > 0);
        }
        assert!(painted > 0);
    }
}

#[test]
fn one_outlier_in_a_million_stays_visible() {
    let mut values: Vec<i64> = (0..1_000_000).map(|n| if n % 2 == 0 { 0 } else { 1000 }).collect();
    values[612_345] = 500;
    let drawing = draw(FigureKind::Sequence, &sequence(&values));
    let outliers: Vec<_> = drawing.marks_of("outlier").collect();
    let (heap, value) = drawing.read(centre(outliers[0]), LINEAR);
    assert!(
        outliers.len() == 1 && (heap - 612_345.0).abs() < 3000.0 && (value - 500.0).abs() < 5.0
    );
    assert!(bounds(outliers[0]).width() > 1.5);
}

#[test]
fn huge_heaps_are_drawn_as_exact_offsets() {
    let first = 1_000_000_000_000_000_000;
    let table = table([ints("heap", first..first + 10), ints("grundy", (0..10).map(|n| n % 3))]);
    let drawing = draw(FigureKind::Sequence, &table);
    assert_eq!(drawing.words("x-label"), ["heap − 10¹⁸"]);
    assert_eq!(drawing.marks_of("record").count(), 0);
    assert_eq!(drawing.places("point", LINEAR), (0..10).map(|n| (n, n % 3)).collect::<Vec<_>>());
}

#[test]
fn p_positions_are_counted_up() {
    let table = table([ints("heap", [0, 5, 10, 15, 20]), ints("grundy", [0; 5])]);
    let places = draw(FigureKind::Sequence, &table).places("p-position", LINEAR);
    assert_eq!(places, [(0, 1), (5, 2), (10, 3), (15, 4), (20, 5)]);
}

#[test]
fn wrap_prints_the_table_of_kayles_with_its_exceptions() {
    let drawing = draw(FigureKind::Wrap, &kayles(96));
    let values: Vec<String> = values_of("kayles", 96).iter().map(i64::to_string).collect();
    assert_eq!(drawing.words("number"), values);
    let mut heaps: Vec<_> =
        drawing.places("exception", LINEAR).iter().map(|(x, y)| x + y).collect();
    heaps.sort_unstable();
    assert_eq!(heaps, EXCEPTIONS);
}

#[test]
fn the_wrapped_table_lists_the_same_exceptions_at_any_width() {
    for width in [12, 10] {
        let settings = with(|o| o.width = Some(width as u64));
        let tabulate = grundy_plot::wrap::tabulate;
        let table = tabulate(reading(&kayles(95), &Control::new()), &settings).unwrap();
        let bold = EXCEPTIONS.map(|heap| [heap / width, heap % width + 1]);
        assert_eq!(table.metadata.unwrap().json()["bold"], json!(bold));
        let cell = |heap: i64| {
            table.rows.columns[(heap % width) as usize + 1].cell((heap / width) as usize)
        };
        assert_eq!((cell(27), cell(95)), (Cell::Int(8), Cell::Null));
    }
}

#[test]
fn exceptions_allow_for_the_saltus() {
    let mut values: Vec<i64> = (0..40).map(|n| n / 5 * 2 + n % 5 % 2).collect();
    values[7] = 9;
    let summary = json!({ "status": "proved", "preperiod": 8, "period": 5, "saltus": 2 });
    let drawing = draw(FigureKind::Wrap, &summarised(sequence(&values), summary));
    assert_eq!(drawing.places("exception", LINEAR), [(2, 5)]);
}

#[test]
fn a_large_wrap_is_in_colours() {
    let values: Vec<i64> = (0..90_000).map(|n| n % 300 % 7).collect();
    let drawing = draw(FigureKind::Wrap, &sequence(&values));
    let image = drawing.image();
    assert!(drawing.words("number").is_empty());
    assert!(image.pixels.chunks(image.columns).all(|row| *row == image.pixels[..image.columns]));
    assert_eq!(drawing.words("x-label"), ["heap mod 300"]);
}

#[test]
fn periodicity_counts_mismatches_as_a_plain_loop_does() {
    let mut random = fastrand::Rng::with_seed(5);
    let values: Vec<i64> =
        (0..600).map(|n| if random.u8(..10) == 0 { 9 } else { n % 17 }).collect();
    let drawing =
        attempt(FigureKind::Periodicity, &sequence(&values), &with(|o| o.periods = Some(30)))
            .unwrap();
    assert_eq!(drawing.marks_of("point").count(), 30);
    for mark in drawing.marks_of("point") {
        let (period, percent) = drawing.read(centre(mark), LINEAR);
        let differ = (300..600).filter(|&n| values[n] != values[n - period.round() as usize]);
        assert!((percent - differ.count() as f64 / 3.0).abs() < 0.01);
    }
    assert_eq!(drawing.words("dip-label"), ["17"]);
}

#[test]
fn a_histogram_counts_rare_against_common() {
    let settings = PlotSettings { y_scale: Some(grundy_plot::Scale::Linear), ..usual() };
    let drawing = attempt(FigureKind::Histogram, &kayles(240), &settings).unwrap();
    let values = values_of("kayles", 240);
    for (role, expected) in [("rare", &[0, 3, 5, 6][..]), ("common", &[1, 2, 4, 7, 8])] {
        let top = |mark| drawing.read((centre(mark).0, bounds(mark).top), LINEAR);
        let bars =
            drawing.marks_of(role).map(top).map(|(x, y)| (x.round() as i64, y.round() as usize));
        let counts = expected.iter().map(|&v| (v, values.iter().filter(|&&w| w == v).count()));
        assert_eq!(bars.collect::<Vec<_>>(), counts.collect::<Vec<_>>());
    }
    assert_eq!(drawing.words("legend"), ["common (230 heaps)", "rare (10 heaps)"]);
}

#[test]
fn shuffled_rows_and_float_columns_give_the_same_figure() {
    for heaps in [50, 9000] {
        let mut rows: Vec<_> = (0..).zip(values_of("sub:squares", heaps)).collect();
        let clean = table([
            ints("heap", rows.iter().map(|r| r.0)),
            ints("grundy", rows.iter().map(|r| r.1)),
        ]);
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        let saved = table([
            floats("Grundy", rows.iter().map(|r| r.1 as f64)),
            floats("HEAP", rows.iter().map(|r| r.0 as f64)),
        ]);
        for kind in [
            FigureKind::Sequence,
            FigureKind::Wrap,
            FigureKind::Periodicity,
            FigureKind::Histogram,
            FigureKind::Strips,
        ] {
            assert!(draw(kind, &clean) == draw(kind, &saved), "{kind:?} of {heaps}");
        }
    }
}

/// The P-positions of a game, with no metadata.
fn p_positions(game: &str, heaps: usize) -> grundy_core::table::Frame {
    let zeros = (0..).zip(values_of(game, heaps)).filter(|&(_, value)| value == 0);
    let zeros: Vec<i64> = zeros.map(|(heap, _)| heap).collect();
    table([ints("heap", zeros.clone()), ints("grundy", vec![0; zeros.len()])])
}

#[test]
fn periodicity_takes_absent_heaps_for_n_positions() {
    let drawing = draw(FigureKind::Periodicity, &p_positions("sub:1,3,4", 201));
    assert_eq!(drawing.marks_of("point").count(), 66);
    for (period, percent) in drawing.places("point", LINEAR) {
        assert_eq!(percent == 0, period % 7 == 0, "{period}");
    }
    assert_eq!(drawing.words("dip-label"), ["7"]);
}

#[test]
fn wrap_shows_the_outcomes_of_a_table_of_p_positions() {
    let values = values_of("sub:4,6,11,14", 200);
    let summary = json!({ "status": "proved", "of": "outcome", "preperiod": 12, "period": 17 });
    let drawing = draw(FigureKind::Wrap, &summarised(p_positions("sub:4,6,11,14", 200), summary));
    let last = values.iter().rposition(|&value| value == 0).unwrap();
    let letters: Vec<_> = values[..=last].iter().map(|&v| if v == 0 { "P" } else { "N" }).collect();
    assert_eq!(drawing.words("number"), letters);
    assert_eq!(drawing.words("x-label"), ["heap mod 17"]);
    let exceptions = (0..12).filter(|&heap| letters[heap] != letters[heap + 17]);
    // An underline lies below the middle of its row.
    let marked = drawing.places("exception", LINEAR).into_iter().map(|(x, y)| x + y / 17 * 17);
    assert!(marked.eq(exceptions.map(|heap| heap as i64)));
}

#[test]
fn periodicity_compares_the_steps_of_values_that_grow() {
    let drawing = draw(FigureKind::Periodicity, &sequence(&values_of("0.f6", 1901)));
    assert_eq!(drawing.words("y-label"), ["mismatched steps"]);
    assert_eq!(drawing.words("dip-label"), ["43"]);
}

#[test]
fn a_long_wrap_has_several_periods_in_a_row() {
    let values: Vec<i64> = (0..40_000).map(|n| n % 7).collect();
    assert_eq!(draw(FigureKind::Wrap, &sequence(&values)).words("x-label"), ["heap mod 217"]);
}

#[test]
fn a_histogram_of_many_values_has_no_hairlines() {
    let table = sequence(&Vec::from_iter((0..900).map(|n| n % 300)));
    let drawing = draw(FigureKind::Histogram, &table);
    assert!(drawing.marks_of("count").count() > 50);
    assert!(drawing.marks_of("count").all(|bar| bounds(bar).width() > 2.0));
    // Rare and common values must not share a bar, so each is a point.
    let drawing =
        draw(FigureKind::Histogram, &summarised(table, json!({ "game": "0.6", "rare_mask": 1 })));
    assert_eq!(drawing.places("rare", LINEAR), Vec::from_iter((0..150).map(|v| (2 * v, 3))));
}

#[test]
fn a_short_transient_of_rare_values_is_not_squeezed() {
    let values = Vec::from_iter((0..20_000).map(|n| 2 * (n % 5) + i64::from(n >= 500)));
    let table = summarised(sequence(&values), json!({ "game": "0.6", "rare_mask": 1 }));
    let reach = |settings| {
        let drawing = attempt(FigureKind::Sequence, &table, &settings).unwrap();
        drawing.marks_of("rare").map(|mark| centre(mark).0 / drawing.width).fold(0.0, f64::max)
    };
    assert!(reach(usual()) > 0.5);
    assert!(reach(with(|o| o.x_scale = Some(grundy_plot::Scale::Linear))) < 0.2);
}
