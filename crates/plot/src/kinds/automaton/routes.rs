//! The ways of a diagram's arrows, each with its label on it.
//!
//! A raster counts the lines and labels on each cell. Each arrow in turn takes the one of its few
//! possible ways that meets the least of the others, for several rounds.

use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

use super::letters::Arrow;
use super::places::placed;
use crate::geometry::{Point, Rect, clearance, curve, distance};

/// The side of a cell, in points.
const CELL: f64 = 1.5;
const ROUNDS: usize = 4;
/// How far an arrow may bend, as parts of its length, and where along it the label may lie.
const BENDS: [f64; 13] =
    [0.0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.46, -0.46, 0.62, -0.62, 0.85, -0.85];
const LABEL_PLACES: [f64; 9] = [0.46, 0.54, 0.39, 0.61, 0.32, 0.68, 0.25, 0.75, 0.18];
/// What a cell costs that would make the diagram unreadable or misleading.
const FAULT: f64 = 1000.0;
/// Free points around an arrow's head.
const HEAD: f64 = 2.5;

/// In points.
pub struct Measures {
    pub radius: f64,
    /// The width and the height of each arrow's label.
    pub labels: Vec<Point>,
    /// Those of the whole diagram, at most.
    pub room: Point,
}

pub struct EdgeWay {
    pub path: Vec<Point>,
    pub label: Rect,
    /// What it costs on an empty page.
    cost: f64,
}

pub struct Diagram {
    pub centres: Vec<Point>,
    /// One for each arrow.
    pub ways: Vec<EdgeWay>,
    pub start: Vec<Point>,
    pub bounds: Rect,
    /// The cost of all its ways.
    pub clutter: f64,
}

fn toward((x, y): Point, angle: f64, length: f64) -> Point {
    (x + length * angle.cos(), y - length * angle.sin())
}

/// The ways that an arrow may take, apart from what is in their way.
fn choices(from: Point, to: Point, radius: f64, (width, height): Point) -> Vec<EdgeWay> {
    if from == to {
        let turn = |step: i32| {
            let angle = PI / 2.0 + TAU * f64::from(step) / 16.0;
            // A circle that meets the state's at right angles.
            let (size, reach) = (0.75 * radius, 1.25 * radius);
            let (middle, half) = (toward(from, angle, reach), PI - (size / reach).acos() - 0.06);
            let path =
                (-16..=16).map(|at| toward(middle, angle - half * f64::from(at) / 16.0, size));
            let out = (0..)
                .map(|at| Rect::around(toward(middle, angle, f64::from(at) / 2.0), width, height));
            let label = out.into_iter().find(|label| gap(label, middle) > size + 0.8);
            let cost = f64::from(step.abs()) * 0.4 + f64::from(step.abs() % 4 != 0) * 2.0;
            EdgeWay { path: path.collect(), label: label.expect("the search has no end"), cost }
        };
        return (-7..=8).map(turn).collect();
    }
    let bent = |bend: f64| {
        let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
        let pull = (middle.0 + bend * (to.1 - from.1), middle.1 - bend * (to.0 - from.0));
        let is_out = |&at: &Point| distance(at, from).min(distance(at, to)) > radius + 0.5;
        let mut path = Vec::from_iter(curve(from, pull, to).into_iter().filter(is_out));
        let rim = |centre: Point, at: Point| {
            toward(centre, (centre.1 - at.1).atan2(at.0 - centre.0), radius + 0.3)
        };
        path.insert(0, rim(from, path[0]));
        path.push(rim(to, path[path.len() - 1]));
        LABEL_PLACES.map(|place| {
            let label = Rect::around(path[(place * path.len() as f64) as usize], width, height);
            let hides_head = gap(&label, path[path.len() - 1]) < 2.4 * HEAD;
            let cost = 24.0 * bend.abs() + f64::from(bend < 0.0) + 16.0 * (place - 0.46).abs();
            EdgeWay { path: path.clone(), label, cost: cost + FAULT * f64::from(hides_head) }
        })
    };
    BENDS.into_iter().flat_map(bent).collect()
}

/// How far a point is from a rectangle.
fn gap(rect: &Rect, at: Point) -> f64 {
    distance(at, (at.0.clamp(rect.left, rect.right), at.1.clamp(rect.top, rect.bottom)))
}

/// What is drawn on each cell of a rectangle.
struct Raster {
    area: Rect,
    columns: usize,
    lines: Vec<i32>,
    labels: Vec<i32>,
}

impl Raster {
    fn new(area: Rect) -> Self {
        let [columns, rows] = [area.width(), area.height()].map(|side| (side / CELL) as usize + 1);
        Self { area, columns, lines: vec![0; columns * rows], labels: vec![0; columns * rows] }
    }

    fn cells(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let (Rect { left, top, right, bottom }, columns) = (self.area, self.columns);
        let place =
            |at: f64, least: f64, most: f64| ((at.clamp(least, most) - least) / CELL) as usize;
        let across = place(rect.left, left, right)..=place(rect.right, left, right);
        let down = place(rect.top, top, bottom)..=place(rect.bottom, top, bottom);
        down.flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }

    /// The cells within `reach` of a path, each once.
    fn along(&self, path: &[Point], reach: f64) -> Vec<usize> {
        let mut cells = Vec::new();
        for pair in path.windows(2) {
            let (a, b, steps) = (pair[0], pair[1], (distance(pair[0], pair[1]) / CELL) as u32 + 1);
            for share in (0..steps).map(|step| f64::from(step) / f64::from(steps)) {
                let at = (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1));
                cells.extend(self.cells(Rect::around(at, 2.0 * reach, 2.0 * reach)));
            }
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Draws a way, or with −1 rubs it out. Its head counts as more lines.
    fn stamp(&mut self, way: &EdgeWay, count: i32) {
        let head = Rect::around(way.path[way.path.len() - 2], 2.0 * HEAD, 2.0 * HEAD);
        for cell in self.along(&way.path, 1.6 * CELL).into_iter().chain(self.cells(head)) {
            self.lines[cell] += count;
        }
        self.cells(way.label).for_each(|cell| self.labels[cell] += count);
    }
}

/// A way, with the cells under its line and its label.
struct RoutedWay {
    way: EdgeWay,
    line: Vec<usize>,
    label: Vec<usize>,
    /// Those near the label too.
    around: Vec<usize>,
}

impl RoutedWay {
    fn cost(&self, raster: &Raster) -> f64 {
        let sum = |cells: &[usize], layer: &[i32]| {
            f64::from(cells.iter().map(|&at| layer[at]).sum::<i32>())
        };
        let (Self { way, line, label, around }, Raster { lines, labels, .. }) = (self, raster);
        let faults = sum(line, labels) + sum(label, labels);
        way.cost
            + 1.5 * sum(line, lines)
            + 1.5 * sum(label, lines)
            + 2.0 * sum(around, labels)
            + FAULT * faults
    }
}

impl Diagram {
    /// It is `None` unless every label stands free, and no arrow passes through a state.
    pub fn new(states: usize, arrows: &[Arrow], measures: &Measures, seed: u64) -> Option<Self> {
        let &Measures { radius, ref labels, room } = measures;
        let between = arrows.iter().zip(labels).filter(|(arrow, _)| arrow.from != arrow.to);
        let lines =
            between.clone().map(|(arrow, _)| (arrow.from.min(arrow.to), arrow.from.max(arrow.to)));
        let lines = Vec::from_iter(BTreeSet::from_iter(lines));
        let widest = between
            .map(|(_, label)| label.0)
            .fold(if states > 12 { radius } else { 1.7 * radius }, f64::max);
        // Half of the tries are roomier.
        let unit = (3.9 * radius + widest) * if seed.is_multiple_of(2) { 1.0 } else { 1.15 };
        let inner = ((room.0 - 5.5 * radius) / unit, (room.1 - 7.0 * radius) / unit);
        let centres = placed(states, &lines, inner, seed)?;
        let area = Rect::enclosing(centres.iter().copied());
        // A crowded diagram takes any width that is left.
        let across =
            (inner.0 / area.width().max(1.0)).clamp(1.0, if states > 8 { 1.3 } else { 1.1 });
        let centres = Vec::from_iter(centres.iter().map(|&(x, y)| (x * unit * across, y * unit)));
        let area = Rect::enclosing(centres.iter().copied());
        let height = room.1.min(area.height() + 16.0 * radius);
        let mut raster = Raster::new(Rect::around(area.centre(), room.0, height));

        let ready = |mut way: EdgeWay, ends: [usize; 2]| {
            let is_inside = raster.area.encloses(&Rect::enclosing(way.corners()));
            for (state, &centre) in centres.iter().enumerate() {
                let passing = if ends.contains(&state) {
                    f64::MAX
                } else {
                    clearance(centre, &way.path) - radius
                };
                let room = passing.min(gap(&way.label, centre) - radius);
                way.cost +=
                    if room < 1.5 { FAULT } else { 2.0 * (0.8 * radius - passing).max(0.0) };
            }
            (is_inside && way.cost < FAULT).then(|| RoutedWay {
                line: raster.along(&way.path, 0.0),
                label: raster.cells(way.label).collect(),
                around: raster.cells(way.label.grown(3.0 * CELL)).collect(),
                way,
            })
        };
        let entry = |step: i32| {
            let at = |length: f64| {
                toward(centres[0], PI + TAU * f64::from(step) / 16.0, length * radius)
            };
            let (path, label) = (vec![at(2.6), at(1.3), at(1.03)], Rect::around(at(2.6), 0.0, 0.0));
            ready(EdgeWay { path, label, cost: 2.0 * f64::from(step.abs()) }, [0, 0])
        };
        let each = |(&Arrow { from, to, .. }, &label): (&Arrow, &Point)| {
            let ways = choices(centres[from], centres[to], radius, label).into_iter();
            Vec::from_iter(ways.filter_map(|way| ready(way, [from, to])))
        };
        let mut all = Vec::from_iter(arrows.iter().zip(labels).map(each));
        all.push((-7..=8).filter_map(entry).collect());

        let (mut chosen, mut clutter) = (vec![0; all.len()], 0.0);
        for round in 0..ROUNDS {
            clutter = 0.1 * area.height();
            for (choices, chosen) in all.iter().zip(&mut chosen) {
                if round > 0 {
                    raster.stamp(&choices[*chosen].way, -1);
                }
                let costs = choices.iter().map(|choice| choice.cost(&raster)).enumerate();
                let (best, cost) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
                raster.stamp(&choices[best].way, 1);
                (*chosen, clutter) = (best, clutter + cost);
                if round + 1 == ROUNDS && cost >= FAULT {
                    return None;
                }
            }
        }
        let mut ways = Vec::from_iter(
            all.into_iter().zip(chosen).map(|(mut all, at)| all.swap_remove(at).way),
        );
        let Rect { left, top, right, bottom } = area.grown(radius);
        let corners = ways.iter().flat_map(EdgeWay::corners).chain([(left, top), (right, bottom)]);
        let bounds = Rect::enclosing(corners).grown(1.0);
        Some(Self { start: ways.pop()?.path, centres, ways, bounds, clutter })
    }
}

impl EdgeWay {
    fn corners(&self) -> impl Iterator<Item = Point> {
        let Rect { left, top, right, bottom } = self.label;
        self.path.iter().copied().chain([(left, top), (right, bottom)])
    }
}
