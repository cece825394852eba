//! The positions that are no heaps side by side: a queen, a circle, a Young diagram and coins.

use std::f64::consts::TAU;

use super::sheet::Tabletop;
use super::solved::{SolvedPosition, change};
use crate::kinds::prelude::*;

/// A crown within a square of side 1, from its middle.
const CROWN: [Point; 9] = [
    (-0.27, 0.32),
    (-0.4, -0.24),
    (-0.17, 0.0),
    (0.0, -0.37),
    (0.17, 0.0),
    (0.4, -0.24),
    (0.27, 0.32),
    (0.0, 0.32),
    (-0.27, 0.32),
];
/// The most numbers along one side of a board.
const MOST_NUMBERED: i128 = 20;

/// A page for the squares from `first` to `last`, with their numbers below and, if there are several
/// rows, at the left.
struct Squares {
    sheet: Tabletop,
    first: i128,
    last: [i128; 2],
}

impl Squares {
    fn new(
        solved: &SolvedPosition,
        (first, last): (i128, [i128; 2]),
        key: Symbol,
        settings: &PlotSettings,
    ) -> Result<Self> {
        let [columns, rows] = last.map(|last| (last - first + 1) as f64);
        let step = [1, 2, 5].into_iter().find(|step| last[0].max(last[1]) <= step * MOST_NUMBERED);
        let step = step.unwrap_or(10);
        let left =
            if rows > 1.0 { settings.font.width("000", settings.small()) + 4.0 } else { 0.0 };
        let foot = 0.8 + 0.04 * columns.max(rows);
        let mut sheet = Tabletop::new(solved, settings, (columns, rows + foot), left, key)?;
        sheet.size = settings.small().min(0.8 * sheet.unit * foot.min(step as f64));
        let mut board = Self { sheet, first, last };
        let numbered = |last: i128| (first..=last).filter(move |number| number % step == 0);
        let below = |x| ((board.middle([x, first]).0, rows + 0.55 * foot), words::whole(x));
        board.sheet.numbers(&Vec::from_iter(numbered(last[0]).map(below)), step as f64);
        for y in numbered(last[1]).filter(|_| rows > 1.0) {
            board.sheet.row_label(&words::whole(y), board.middle([first, y]).1);
        }
        Ok(board)
    }

    fn middle(&self, [x, y]: [i128; 2]) -> Point {
        ((x - self.first) as f64 + 0.5, (self.last[1] - y) as f64 + 0.5)
    }

    fn all(&self) -> Vec<[i128; 2]> {
        let row = |y| (self.first..=self.last[0]).map(move |x| [x, y]);
        (self.first..=self.last[1]).flat_map(row).collect()
    }
}

pub fn queen(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Tabletop> {
    let (&[x, y], &[to_x, to_y]) = (&solved.position[..], solved.end()) else {
        return Err(Error::input("a queen stands for two numbers, before the move and after it"));
    };
    let last = [x.max(to_x).max(3), y.max(to_y).max(3)];
    let mut board = Squares::new(solved, (0, last), Symbol::Dash, settings)?;
    for square in board.all().into_iter().filter(|[x, y]| (x + y) % 2 == 0) {
        let (middle, unit) = (board.sheet.at(board.middle(square)), board.sheet.unit);
        board.sheet.drawing.add("square", SHADE, Geometry::Box(Rect::around(middle, unit, unit)));
    }
    let (from, to) = (board.middle([x, y]), board.middle([to_x, to_y]));
    let (mut sheet, &Palette { data, accent, .. }) = (board.sheet, settings.palette);
    let corner = sheet.at((last[0] as f64 + 1.0, last[1] as f64 + 1.0));
    sheet.drawing.add(
        "outline",
        BLACK,
        Geometry::Frame(Rect::between(sheet.at((0.0, 0.0)), corner), 0.5),
    );
    if from != to {
        let path = vec![sheet.at(from), sheet.at(to)];
        sheet.drawing.arrow("move", accent, path, (0.07 * sheet.unit).max(0.7));
    }
    // On a large board it stays large enough to find.
    let size = (7.0 / sheet.unit).max(1.0);
    let crown = CROWN.map(|(x, y)| sheet.at((from.0 + size * x, from.1 + size * y)));
    sheet.drawing.add("queen", data, Geometry::Polygon(crown.into()));
    Ok(sheet)
}

pub fn circle(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Tabletop> {
    let count = solved.position.len() as f64;
    // A heap is a dish of counters, which lie as a sunflower's seeds do.
    let dish = 0.42 + 0.36 * (solved.largest().max(1) as f64).sqrt();
    let ring = if count > 1.0 { 1.3 * dish / (TAU / 2.0 / count).sin() } else { 0.0 };
    let (label, reach) = (0.9 + 0.5 * dish, ring + dish);
    let middle = (reach + 2.2 * label, reach + label);
    let mut sheet =
        Tabletop::new(solved, settings, (2.0 * middle.0, 2.0 * middle.1), 0.0, Symbol::Cross)?;
    sheet.size = settings.small().min(0.75 * label * sheet.unit);
    sheet.drawing.add("circle", MUTED, Geometry::Ring(sheet.at(middle), ring * sheet.unit, 0.5));
    let around =
        |(x, y): Point, radius: f64, turn: f64| (x + radius * turn.sin(), y - radius * turn.cos());
    let mut labels = Vec::new();
    for (place, (before, after)) in solved.pairs().enumerate() {
        let turn = TAU * place as f64 / count;
        let heap = around(middle, ring, turn);
        sheet.symbol("dish", WHITE, Symbol::Dot, heap, dish);
        sheet.drawing.add("outline", BLACK, Geometry::Ring(sheet.at(heap), dish * sheet.unit, 0.5));
        for counter in 0..before.max(after) {
            let out =
                if before.max(after) > 1 { 0.37 * (counter as f64 + 0.5).sqrt() } else { 0.0 };
            let at = around(heap, out, 2.399_963 * counter as f64);
            sheet.counter(at, 0.25, counter < before, counter < after);
        }
        let (text, at) = (change(before, after), around(middle, reach + 0.5 * label, turn));
        let half = settings.font.width(&text, sheet.size) / sheet.unit / 2.0;
        labels.push(((at.0 + (half - 0.2 * label).max(0.0) * turn.sin(), at.1), text));
    }
    sheet.numbers(&labels, 2.0 * label);
    Ok(sheet)
}

pub fn young(solved: &SolvedPosition, settings: &PlotSettings) -> Result<Tabletop> {
    let (rows, end) = (&solved.position, solved.end());
    let leaves =
        |left: Vec<i128>| left.iter().filter(|&&n| n > 0).eq(end.iter().filter(|&&n| n > 0));
    // A move may take a whole row or column and close the gap.
    let without_row = |row: &usize| leaves([&rows[..*row], &rows[row + 1..]].concat());
    let without_column =
        |column: &i128| leaves(rows.iter().map(|n| n - i128::from(n > column)).collect());
    let column = (0..solved.largest()).find(without_column);
    let row = (0..rows.len()).find(without_row).filter(|&row| row == 0 || column != Some(0));
    let units = (solved.largest().max(1) as f64, rows.len() as f64);
    let mut sheet = Tabletop::new(solved, settings, units, 0.0, Symbol::Cross)?;
    for (y, &length) in rows.iter().enumerate() {
        for x in 0..length {
            let is_taken = match (row, column) {
                (Some(row), _) => y == row,
                (_, Some(column)) => x == column,
                _ => x >= end.get(y).copied().unwrap_or(0),
            };
            sheet.cell((x as f64, y as f64), is_taken);
        }
    }
    Ok(sheet)
}

/// Coins in a row or, if a place has two `numbers`, on a board.
pub fn coins(
    solved: &SolvedPosition,
    first: i128,
    numbers: usize,
    settings: &PlotSettings,
) -> Result<Tabletop> {
    let heads = |position: &[i128]| {
        let place = |coin: &[i128]| [coin[0], coin.get(1).copied().unwrap_or(first)];
        Vec::from_iter(position.chunks(numbers).map(place))
    };
    let (before, after) = (heads(&solved.position), heads(solved.end()));
    let last =
        [0, 1].map(|i| before.iter().chain(&after).fold(first, |most, coin| most.max(coin[i])));
    let mut board = Squares::new(solved, (first, last), Symbol::Ring, settings)?;
    let Palette { data, accent, .. } = *settings.palette;
    for place in board.all() {
        let shows_head =
            |all: &[[i128; 2]]| all.iter().filter(|&&coin| coin == place).count() % 2 == 1;
        let (at, is_head) = (board.middle(place), shows_head(&before));
        let sheet = &mut board.sheet;
        let (role, ground, ink, face) =
            if is_head { ("head", data, WHITE, "H") } else { ("tail", SHADE, MUTED, "T") };
        sheet.symbol(role, ground, Symbol::Dot, at, 0.38);
        if sheet.unit > settings.font_size {
            sheet.drawing.text(
                "face",
                ink,
                Text::new(face, sheet.at(at), 0.45 * sheet.unit, Align::Middle),
            );
        }
        if shows_head(&after) != is_head {
            let ring = Geometry::Ring(sheet.at(at), 0.45 * sheet.unit, 0.07 * sheet.unit);
            sheet.drawing.add("turned", accent, ring);
        }
    }
    Ok(board.sheet)
}
