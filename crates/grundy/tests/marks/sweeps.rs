use grundy_core::table::Frame;
use grundy_plot::geometry::Geometry;
use grundy_plot::{FigureKind, Palette, Scale};
use serde_json::json;

use crate::support::*;

const LOG_Y: (bool, bool) = (false, true);

/// Five largest moves, with a few games each. The longest periods are 2, 40, 30, 500 and 7000.
fn subsets(status: impl Fn(usize) -> &'static str) -> Frame {
    let rows = [(1, 2), (2, 3), (2, 40), (3, 3), (3, 3), (3, 30), (4, 500), (4, 500), (5, 7000)];
    let period = |i: usize| if status(i) == "open" { NULL } else { rows[i].1 };
    table([
        texts("game", (0..rows.len()).map(|i| format!("sub:{i},{}", 10 * rows[i].0))),
        ints("size", [2; 9]),
        ints("largest", rows.map(|row| row.0)),
        texts("status", (0..rows.len()).map(&status)),
        ints("period", (0..rows.len()).map(period)),
    ])
}

#[test]
fn growth_marks_the_records_and_names_the_holder() {
    let table = subsets(|_| "proved");
    let drawing = draw(natural(&table), &table);
    assert_eq!(drawing.places("record", LOG_Y), [(1, 2), (2, 40), (4, 500), (5, 7000)]);
    assert_eq!(drawing.words("record-label"), ["7,000", "500", "40", "2", "30"]);
    assert_eq!(
        drawing.words("legend"),
        ["record; the highest is 7,000, for S = {8, 50}", "highest for its largest move"]
    );
    assert_eq!(drawing.places("peak", LOG_Y), [(3, 30)]);
    assert_eq!(drawing.words("x-tick"), ["1", "2", "3", "4", "5"]);
    assert_eq!(
        [drawing.words("x-label"), drawing.words("y-label")],
        [["largest move"], ["period"]]
    );
    assert_eq!(drawing.marks_of("bin").count(), 7);
}

#[test]
fn unproved_rows_are_shown_and_hold_no_record() {
    let drawing =
        draw(FigureKind::Growth, &subsets(|i| ["conjectured", "open", "proved"][(8 - i).min(2)]));
    let legend = drawing.words("legend").join("|");
    assert!(legend.contains("the highest proved is 500, for S = {6, 40}"), "{legend}");
    assert!(
        legend.contains("conjectured, not proved (1 game)") && legend.contains("open (1 game)")
    );
    let open = centre(drawing.marks_of("open").next().unwrap());
    let guess = centre(drawing.marks_of("conjectured").next().unwrap());
    assert_eq!(drawing.read(open, LOG_Y).0.round(), 4.0);
    assert!(open.1 < guess.1 - 10.0, "an open game stands above every value");
}

#[test]
fn the_top_rows_of_a_sweep_do_not_hide_its_open_games() {
    let drawing =
        draw(FigureKind::Growth, &summarised(subsets(|_| "proved"), json!({ "open": 3 })));
    let legend = drawing.words("legend").join("|");
    assert!(legend.contains("the highest proved") && legend.contains("3 more games"), "{legend}");
}

#[test]
fn a_power_law_is_straight() {
    let table = table([ints("s", 1..=30), ints("period", (1..=30).map(|s| s * s * s))]);
    let drawing = draw(natural(&table), &table);
    let mut dots: Vec<_> = drawing.marks_of("point").map(centre).collect();
    dots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let slope = |i: usize| (dots[i].1 - dots[0].1) / (dots[i].0 - dots[0].0);
    assert!(dots.len() == 30 && (2..30).all(|i| (slope(i) - slope(1)).abs() < 1e-9));
}

#[test]
fn a_zero_on_a_log_axis_has_a_place_of_its_own() {
    let table = table([ints("k", 1..=4), ints("preperiod", [0, 1, 10, 100])]);
    let settings = with(|o| (o.given.y, o.y_scale) = (Some("preperiod".into()), Some(Scale::Log)));
    let drawing = attempt(FigureKind::Growth, &table, &settings).unwrap();
    let zero = drawing.texts("y-tick")[0];
    assert_eq!(zero.text, "0");
    assert_eq!(
        drawing.marks_of("point").filter(|dot| (centre(dot).1 - zero.at.1).abs() < 1e-6).count(),
        1
    );
    assert!(drawing.marks_of("break").count() > 0);
}

#[test]
fn the_natural_kind_follows_the_columns() {
    let kind_of = |names: &str| natural(&table(names.split(' ').map(|name| ints(name, [1]))));
    assert_eq!(kind_of("heap grundy"), FigureKind::Sequence);
    assert_eq!(kind_of("game heap grundy"), FigureKind::Strips);
    assert_eq!(kind_of("x y grundy"), FigureKind::Grid);
    assert_eq!(kind_of("h1 h2 h3"), FigureKind::Grid);
    assert_eq!(kind_of("game status period"), FigureKind::Growth);
    assert_eq!(kind_of("game size largest status period"), FigureKind::Growth);
    assert_eq!(kind_of("game x y status period"), FigureKind::Heatmap);
    assert_eq!(kind_of("index game a b status period mine"), FigureKind::Heatmap);
    assert_eq!(kind_of("period status b a game"), FigureKind::Heatmap);
    assert_eq!(kind_of("game a b c status period"), FigureKind::Growth);
}

#[test]
fn a_sweep_of_outcomes_draws_their_periods() {
    let table =
        table([ints("k", 1..=2), ints("period", [NULL; 2]), ints("outcome_period", [2, 3])]);
    let drawing = draw(FigureKind::Growth, &table);
    assert_eq!(drawing.words("y-label"), ["outcome period"]);
    assert_eq!(drawing.places("point", LINEAR), [(1, 2), (2, 3)]);
}

#[test]
fn a_heatmap_is_darker_where_periods_are_longer_and_sets_open_rows_apart() {
    for palette in [&Palette::COLOUR, &Palette::GREY] {
        let table = sweep(5, |a, b| if (a, b) == (4, 2) { NULL } else { 10 * a + b });
        let drawing = attempt(FigureKind::Heatmap, &table, &with(|o| o.palette = palette)).unwrap();
        assert_eq!(drawing.places("open", LINEAR), [(4, 2)]);
        assert_eq!(drawing.places("cross", LINEAR), [(4, 2)]);
        for number in drawing.texts("number") {
            let (a, b) = drawing.read(number.at, LINEAR);
            assert_eq!(number.text, (10.0 * a + b).round().to_string());
        }
        let light =
            |mark: &grundy_plot::geometry::Mark| mark.colour.map(u32::from).iter().sum::<u32>();
        let first_row: Vec<_> = drawing.marks_of("cell").take(5).map(light).collect();
        assert!(first_row.is_sorted_by(|a, b| a > b), "{first_row:?}");
        assert!(drawing.marks_of("bar").all(|step| step.colour != palette.accent));
    }
}

#[test]
fn a_merged_heatmap_keeps_one_outlier_and_one_open_row() {
    let table = sweep(300, |a, b| match (a, b) {
        (100, 200) => 9,
        (250, 50) => NULL,
        _ => 2,
    });
    let drawing = attempt(FigureKind::Heatmap, &table, &with(|o| o.dpi = 72)).unwrap();
    let image = drawing.image();
    let odd = (0..image.pixels.len()).filter(|&i| image.pixels[i] != image.pixels[0]);
    let mut found = [false; 2];
    for i in odd {
        let place = (
            image.rect.left + (i % image.columns) as f64,
            image.rect.top + (i / image.columns) as f64,
        );
        let (a, b) = drawing.read(place, LINEAR);
        let near =
            [(100.0, 200.0), (250.0, 50.0)].iter().position(|p| (a - p.0).hypot(b - p.1) < 8.0);
        found[near.expect("nothing else differs")] = true;
    }
    assert_eq!(found, [true; 2]);
    assert_eq!(drawing.words("bar-label"), ["period, highest in the cell"]);
}

#[test]
fn categories_get_a_legend() {
    let table = sweep(4, |a, b| if a == b { NULL } else { 2 + a % 2 });
    let by_status =
        attempt(FigureKind::Heatmap, &table, &with(|o| o.given.color = Some("status".into())));
    assert_eq!(by_status.unwrap().words("legend"), ["status:", "open", "proved"]);
    let by_value =
        attempt(FigureKind::Heatmap, &table, &with(|o| o.colour_scale = Some(Scale::Categorical)));
    assert_eq!(by_value.unwrap().words("legend"), ["period:", "2", "3", "open"]);
}

#[test]
fn bins_on_a_log_axis_add_no_bands() {
    // Fifty games of each period: the density on a log axis can only rise.
    let rows = || (0..200_000).map(|i| (1 + i / 100_000, 1 + i % 2000));
    let table = table([ints("largest", rows().map(|r| r.0)), ints("period", rows().map(|r| r.1))]);
    let drawing = draw(FigureKind::Growth, &table);
    let column = drawing.marks_of("bin").take(drawing.marks_of("bin").count() / 2 - 1);
    let greens: Vec<i32> = column.map(|bin| bin.colour[1].into()).collect();
    assert!(greens.windows(2).all(|pair| (0..=3).contains(&(pair[0] - pair[1]))), "{greens:?}");
}

#[test]
fn a_label_is_nearest_to_its_own_record() {
    let period = |largest: i64| 1000 + largest * largest * largest / 7 + largest;
    let table = table([ints("largest", 1..=22), ints("period", (1..=22).map(period))]);
    let drawing = draw(FigureKind::Growth, &table);
    let labels = drawing.texts("record-label");
    assert!(labels.len() >= 5);
    for label in labels {
        let largest = drawing.read(label.at, LINEAR).0.round() as i64;
        assert_eq!(label.text, grundy_core::text::grouped(period(largest)));
    }
}

#[test]
fn points_that_only_rise_are_not_called_records() {
    let drawing = draw(FigureKind::Growth, &table([ints("s", 1..=9), ints("period", 11..=19)]));
    assert_eq!(drawing.words("legend"), ["the highest is 19"]);
    assert_eq!(drawing.marks_of("record").chain(drawing.marks_of("record-line")).count(), 0);
}

#[test]
fn a_record_keeps_the_colour_that_was_chosen_for_it() {
    let settings = with(|o| o.given.color = Some("a".into()));
    let drawing = attempt(FigureKind::Growth, &sweep(4, |a, b| a * b), &settings).unwrap();
    assert_eq!(drawing.marks_of("record").count(), 4);
    assert!(drawing.marks_of("record").all(|mark| matches!(mark.geometry, Geometry::Line(..))));
    assert_eq!(drawing.marks_of("halo").count(), 0);
}

#[test]
fn a_helper_variable_is_no_axis() {
    type Rule = fn(i64, i64) -> i64;
    let with_columns = |columns: &[(&str, Rule)]| {
        let cells = |of: Rule| (0..12).map(move |i| of(1 + i % 3, 1 + i / 3));
        table(columns.iter().map(|&(name, of)| ints(name, cells(of))))
    };
    let axes = |table: Frame| {
        let drawing = draw(natural(&table), &table);
        [drawing.words("x-label"), drawing.words("y-label")].concat().join(" ")
    };
    let (a, b, period) = (|a, _| a, |_, b| b, |a, b| a * b);
    assert_eq!(
        axes(with_columns(&[("a", a), ("b", b), ("c", |a, b| a + b), ("period", period)])),
        "a b"
    );
    assert_eq!(
        axes(with_columns(&[("a", a), ("c", |a, _| 2 * a), ("b", b), ("period", period)])),
        "a b"
    );
    assert_eq!(
        axes(with_columns(&[("b", b), ("c", |_, b| 4 * b), ("period", period)])),
        "b period"
    );
}

#[test]
fn the_greys_of_a_heatmap_are_spread_over_its_values() {
    // One long period must not leave the others a narrow band of greys.
    let table = sweep(10, |a, b| if a + b == 2 { 45 } else { a });
    let drawing = attempt(FigureKind::Heatmap, &table, &with(|o| o.palette = &Palette::GREY));
    let greys: Vec<_> = drawing.unwrap().marks_of("cell").map(|cell| cell.colour[0]).collect();
    assert!(greys[10..20].windows(2).all(|pair| pair[0] >= pair[1] + 10), "{greys:?}");
}
