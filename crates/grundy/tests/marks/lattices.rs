use grundy_plot::FigureKind;

use crate::support::*;

fn grid(side: i64, value: impl Fn(i64, i64) -> i64) -> grundy_core::table::Frame {
    let cells = || 0..side * side;
    let values = cells().map(|i| value(i / side, i % side));
    table([
        ints("x", cells().map(|i| i / side)),
        ints("y", cells().map(|i| i % side)),
        ints("grundy", values),
    ])
}

#[test]
fn strips_have_a_row_a_game() {
    let cells = || (1..=5).flat_map(|k| (0..13).map(move |heap| (k, heap)));
    let name = |k: i64| (1..=k).map(|take| take.to_string()).collect::<Vec<_>>().join(",");
    let table = table([
        texts("game", cells().map(|(k, _)| format!("sub:{}", name(k)))),
        ints("heap", cells().map(|(_, heap)| heap)),
        ints("grundy", cells().map(|(k, heap)| heap % (k + 1))),
    ]);
    let drawing = draw(FigureKind::Strips, &table);
    assert_eq!(
        drawing.words("y-tick"),
        ["{1}", "{1, 2}", "{1, 2, 3}", "{1, 2, 3, 4}", "{1, …, 5}"]
    );
    let heaps = drawing.texts("x-tick");
    for (k, row) in (1..).zip(drawing.texts("y-tick")) {
        let zeros =
            drawing.marks_of("p-position").map(centre).filter(|at| (at.1 - row.at.1).abs() < 0.1);
        let heap =
            |at: (f64, f64)| heaps.iter().position(|tick| (tick.at.0 - at.0).abs() < 0.1).unwrap();
        assert_eq!(zeros.map(heap).collect::<Vec<_>>(), (0..13).step_by(k + 1).collect::<Vec<_>>());
    }
}

#[test]
fn a_grid_has_square_cells_and_picks_out_the_zeros() {
    let drawing = draw(FigureKind::Grid, &grid(20, |x, y| x ^ (2 * y)));
    assert_eq!(
        drawing.places("p-position", LINEAR),
        (0..10).map(|y| (2 * y, y)).collect::<Vec<_>>()
    );
    let cell = bounds(drawing.marks_of("cell").next().unwrap());
    assert!((cell.width() - cell.height()).abs() < 1e-9);
}

#[test]
fn a_fine_chessboard_shows_no_moire() {
    for side in [230, 333, 450, 601, 700] {
        let drawing = draw(FigureKind::Grid, &grid(side, |x, y| 1 + (x + y) % 2));
        let image = drawing.image();
        let light = |left: usize| {
            let rows = image.pixels.chunks(image.columns).skip(10).take(60);
            let patch = rows.flat_map(|row| &row[left..left + 60]);
            (patch.map(|pixel| f64::from(pixel[1]).powi(2)).sum::<f64>() / 3600.0).sqrt()
        };
        let patches = (0..image.columns - 60).step_by(7);
        assert!(patches.map(light).all(|patch| (patch - light(0)).abs() < 1.5), "side {side}");
    }
}

#[test]
fn a_table_of_two_heaps_shows_its_p_positions() {
    let pairs = [(0, 0), (1, 2), (3, 5), (4, 7), (6, 10)];
    let table = table([ints("h1", pairs.map(|p| p.0)), ints("h2", pairs.map(|p| p.1))]);
    let drawing = draw(FigureKind::Grid, &table);
    assert_eq!(drawing.places("p-position", LINEAR), pairs);
    assert_eq!(drawing.words("x-label"), ["h₁"]);
}

#[test]
fn three_heaps_are_cubes_in_every_order() {
    let all = (0..512).map(|i| [i / 64, i / 8 % 8, i % 8]);
    let rows: Vec<[i64; 3]> = all.filter(|h| h.is_sorted() && h[0] ^ h[1] == h[2]).collect();
    let table = table((0..3).map(|i| ints(&format!("h{}", i + 1), rows.iter().map(|row| row[i]))));
    assert_eq!(draw(FigureKind::Grid, &table).marks_of("cube").count(), 3 * 64);
}

#[test]
fn more_heaps_are_counted_over_the_last_two() {
    let columns = [[0, 1, 0], [0, 1, 0], [2, 2, 3], [2, 2, 3]];
    let table = table((0..4).map(|i| ints(&format!("h{}", i + 1), columns[i])));
    let drawing = draw(FigureKind::Grid, &table);
    assert_eq!(drawing.places("cell", LINEAR), [(2, 2), (3, 3)]);
    assert_eq!(drawing.words("bar-tick"), ["1", "2"]);
}
