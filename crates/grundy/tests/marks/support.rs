//! Tables to draw, and ways to read a drawing as its reader would.

use grundy_core::notation::heap_game;
use grundy_core::sequence::Play;
use grundy_core::table::{
    Batch, Cell, Column, Data, Field, Frame, Kind as CellKind, Source, Texts,
};
use grundy_core::{Control, oracle};
use grundy_plot::geometry::{Geometry, Image, Mark, Point, Rect, Text};
use grundy_plot::{Drawing, FigureKind, FigureTable, PlotSettings};
use serde_json::{Value, json};

/// In a column of integers, stands for a null.
pub const NULL: i64 = i64::MIN + 7;

pub fn ints(name: &str, cells: impl IntoIterator<Item = i64>) -> (Field, Column) {
    let mut column = Column::new(CellKind::Int);
    for cell in cells {
        column.push(if cell == NULL { Cell::Null } else { Cell::Int(cell) });
    }
    (Field::int(name), column)
}

pub fn floats(name: &str, cells: impl IntoIterator<Item = f64>) -> (Field, Column) {
    let data = Data::Float(cells.into_iter().collect());
    (Field { name: name.into(), kind: CellKind::Float }, Column { data, valid: None })
}

pub fn texts(name: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> (Field, Column) {
    let mut all = Texts::default();
    cells.into_iter().for_each(|cell| all.push(cell.as_ref()));
    (Field::text(name), all.into())
}

pub fn table(columns: impl IntoIterator<Item = (Field, Column)>) -> Frame {
    let (fields, columns) = columns.into_iter().unzip();
    Frame { fields, rows: Batch { columns }, metadata: None }
}

pub fn summarised(table: Frame, summary: Value) -> Frame {
    Frame {
        metadata: serde_json::from_value(json!({ "request": {}, "summary": summary })).unwrap(),
        ..table
    }
}

pub fn values_of(game: &str, heaps: usize) -> Vec<i64> {
    let values = oracle::values(&heap_game(game).unwrap(), Play::Normal, heaps);
    values.into_iter().map(|value| value as i64).collect()
}

pub fn sequence(values: &[i64]) -> Frame {
    table([ints("heap", 0..values.len() as i64), ints("grundy", values.iter().copied())])
}

/// Kayles, with its period (Guy and Smith, 1956) and the mask of its sparse space.
pub fn kayles(heaps: usize) -> Frame {
    let summary = json!({
        "game": "0.77", "status": "proved", "preperiod": 71, "period": 12, "saltus": 0,
        "rare_mask": 15, "rare_parity": false,
    });
    summarised(sequence(&values_of("kayles", heaps)), summary)
}

/// A sweep over a and b, from 1 to `side`. A null period is an open row.
pub fn sweep(side: i64, period: impl Fn(i64, i64) -> i64) -> Frame {
    let pairs = || (1..=side).flat_map(|a| (1..=side).map(move |b| (a, b)));
    table([
        texts("game", pairs().map(|(a, b)| format!("sub:{a},{b}"))),
        ints("a", pairs().map(|(a, _)| a)),
        ints("b", pairs().map(|(_, b)| b)),
        texts("status", pairs().map(|(a, b)| if period(a, b) == NULL { "open" } else { "proved" })),
        ints("period", pairs().map(|(a, b)| period(a, b))),
    ])
}

pub fn usual() -> PlotSettings {
    PlotSettings::new(&grundy::FigureOptions::default()).unwrap()
}

pub fn with(change: impl FnOnce(&mut PlotSettings)) -> PlotSettings {
    let mut settings = usual();
    change(&mut settings);
    settings
}

pub fn attempt(
    kind: FigureKind,
    table: &Frame,
    settings: &PlotSettings,
) -> grundy_core::Result<Drawing> {
    kind.draw(reading(table, &Control::new()), settings)
}

pub fn reading<'a>(source: &'a dyn Source, control: &'a Control) -> FigureTable<'a> {
    FigureTable { source, renamed: &[], theory: &grundy::HeapTheory, control }
}

pub fn natural(table: &Frame) -> FigureKind {
    grundy_plot::natural(reading(table, &Control::new()))
}

pub fn draw(kind: FigureKind, table: &Frame) -> Drawing {
    attempt(kind, table, &usual()).unwrap()
}

pub fn centre(mark: &Mark) -> Point {
    bounds(mark).centre()
}

pub fn bounds(mark: &Mark) -> Rect {
    match &mark.geometry {
        Geometry::Box(rect) | Geometry::Frame(rect, _) | Geometry::Image(Image { rect, .. }) => {
            *rect
        }
        Geometry::Disc(at, r) | Geometry::Ring(at, r, _) => Rect::around(*at, 2.0 * r, 2.0 * r),
        Geometry::Text(text) => text.bounds(),
        Geometry::Line(points, _) | Geometry::Polygon(points) => {
            let corner = |pick: fn(f64, f64) -> f64| {
                points.iter().copied().reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))).unwrap()
            };
            Rect::between(corner(f64::min), corner(f64::max))
        }
    }
}

pub trait Read {
    fn texts(&self, role: &str) -> Vec<&Text>;
    fn words(&self, role: &str) -> Vec<&str>;
    fn image(&self) -> &Image;
    /// The values at a place, by the numbers printed on the axes, of which some may be `log`.
    fn read(&self, place: Point, log: (bool, bool)) -> Point;
    /// The whole values at the middle of each mark of a role, in order.
    fn places(&self, role: &str, log: (bool, bool)) -> Vec<(i64, i64)>;
}

pub const LINEAR: (bool, bool) = (false, false);

impl Read for Drawing {
    fn texts(&self, role: &str) -> Vec<&Text> {
        let marks = self.marks.iter().filter(|mark| role.is_empty() || mark.role == role);
        marks
            .filter_map(
                |mark| if let Geometry::Text(text) = &mark.geometry { Some(text) } else { None },
            )
            .collect()
    }

    fn words(&self, role: &str) -> Vec<&str> {
        self.texts(role).into_iter().map(|text| text.text.as_str()).collect()
    }

    fn image(&self) -> &Image {
        let image = |mark| {
            if let &Mark { geometry: Geometry::Image(ref image), .. } = mark {
                Some(image)
            } else {
                None
            }
        };
        self.marks.iter().find_map(image).expect("a dense layer")
    }

    fn read(&self, place: Point, log: (bool, bool)) -> Point {
        let along = |role: &str, pick: fn(Point) -> f64, log: bool| {
            let tick = |text: &Text| {
                let value: f64 = text.text.replace([',', '%'], "").parse().ok()?;
                Some((pick(text.at), if log { value.ln() } else { value }))
                    .filter(|t| t.1.is_finite())
            };
            let ticks: Vec<_> = self.texts(role).into_iter().filter_map(tick).collect();
            let (a, b) = (ticks[0], ticks[ticks.len() - 1]);
            let value = a.1 + (b.1 - a.1) * (pick(place) - a.0) / (b.0 - a.0);
            if log { value.exp() } else { value }
        };
        (along("x-tick", |p| p.0, log.0), along("y-tick", |p| p.1, log.1))
    }

    fn places(&self, role: &str, log: (bool, bool)) -> Vec<(i64, i64)> {
        let values = self.marks_of(role).map(|mark| self.read(centre(mark), log));
        let mut places: Vec<_> =
            values.map(|(x, y)| (x.round() as i64, y.round() as i64)).collect();
        places.sort_unstable();
        places
    }
}

/// Fails if anything leaves the page, or if one text touches another.
pub fn assert_tidy(drawing: &Drawing, what: &str) {
    let page = Rect::between((0.0, 0.0), (drawing.width, drawing.height));
    for mark in &drawing.marks {
        let rect = bounds(mark);
        assert!(page.encloses(&rect), "{what}: a {} at {rect:?} leaves {page:?}", mark.role);
    }
    let texts: Vec<_> = drawing.texts("").into_iter().map(|text| (text, text.bounds())).collect();
    for (i, (a, place)) in texts.iter().enumerate() {
        for (b, other) in &texts[..i] {
            assert!(!place.grown(-0.05).overlaps(other), "{what}: '{}' hits '{}'", a.text, b.text);
        }
    }
}

pub trait MarksOf {
    /// The marks that stand for `role`.
    fn marks_of<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a Mark>;
}

impl MarksOf for Drawing {
    fn marks_of<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a Mark> {
        self.marks.iter().filter(move |mark| mark.role == role)
    }
}
