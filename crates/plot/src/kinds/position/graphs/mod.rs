//! A graph or a board, with the value after each move. A value stands where its move is made or,
//! if moves have no places of their own, under a small copy of the graph.

mod places;

use crate::kinds::prelude::*;

/// The most moves that get a copy of the graph each.
const MOST_COPIES: usize = 120;
/// The radius of a vertex, and of a value between vertices, where vertices are 1 apart.
const VERTEX: f64 = 0.24;
const BADGE: f64 = 0.19;

/// A position of a game on graphs.
pub struct SolvedGraph {
    pub title: String,
    pub names: Vec<String>,
    pub ground: Terrain,
    pub edges: Vec<(usize, usize)>,
    /// Who wins, with the Grundy value if there is one. A worksheet has neither, and no move.
    pub answer: Option<(OutcomeClass, Option<u128>)>,
    pub moves: Vec<GraphMove>,
}

/// What is known of where the vertices lie.
pub enum Terrain {
    Unknown,
    Places(Vec<Point>),
    /// The row and the column of each square, and the names of the columns.
    Board(Vec<(usize, usize)>, Vec<String>),
}

pub struct GraphMove {
    pub removed: Vec<usize>,
    /// Those that the player chooses, which in Node Kayles is one.
    pub chosen: Vec<usize>,
    /// The value that it leaves or, in misère play, the outcome.
    pub result: String,
    pub wins: bool,
}

/// The graph in units in which no two vertices are much nearer than 1, from (0, 0) to `size`.
struct GraphPlan<'a> {
    solved: &'a SolvedGraph,
    places: Vec<Point>,
    size: Point,
}

impl<'a> GraphPlan<'a> {
    fn new(solved: &'a SolvedGraph) -> Self {
        let (mut places, rim) = match &solved.ground {
            Terrain::Board(squares, _) => (
                Vec::from_iter(squares.iter().map(|&(row, column)| (column as f64, row as f64))),
                0.55,
            ),
            Terrain::Places(places) => (places.clone(), 0.65),
            Terrain::Unknown => (places::places(solved.names.len(), &solved.edges), 0.65),
        };
        let nearest = |at: usize| clearance(places[at], &places[..at]);
        let nearest = (0..places.len()).map(nearest).fold(1.0, f64::min);
        let scale = if solved.is_board() { 1.0 } else { (0.9 / nearest).clamp(1.0, 2.5) };
        let least = Rect::enclosing(places.iter().copied());
        let (left, top) = if solved.is_board() { (0.0, 0.0) } else { (least.left, least.top) };
        for (x, y) in &mut places {
            (*x, *y) = (rim + scale * (*x - left), rim + scale * (*y - top));
        }
        let most = Rect::enclosing(places.iter().copied());
        Self { solved, size: (rim + most.right, rim + most.bottom), places }
    }

    /// Where each move's value stands, if all have room.
    fn spots(&self) -> Option<Vec<Point>> {
        let mut spots: Vec<Point> = Vec::new();
        for GraphMove { chosen, .. } in &self.solved.moves {
            let ends = Vec::from_iter(chosen.iter().map(|&vertex| self.places[vertex]));
            let spot = match ends[..] {
                [vertex] => vertex,
                [a, b] if !self.solved.is_board() => {
                    let along = [0.5, 0.4, 0.6, 0.3, 0.7]
                        .map(|t| (a.0 + t * (b.0 - a.0), a.1 + t * (b.1 - a.1)));
                    let is_free = |&spot: &Point| {
                        clearance(spot, &self.places) > VERTEX + BADGE
                            && clearance(spot, &spots) > 2.0 * BADGE
                    };
                    along.into_iter().find(is_free)?
                }
                // Only a block of squares is known by its middle.
                _ if self.solved.is_board() => {
                    let span = Rect::enclosing(ends.iter().copied());
                    let is_block = ((span.width() + 1.0) * (span.height() + 1.0)).round() as usize
                        == ends.len();
                    Some(span.centre())
                        .filter(|_| is_block && span.width().max(span.height()) < 1.5)?
                }
                _ => return None,
            };
            spots.push(Some(spot).filter(|&spot| clearance(spot, &spots) > BADGE)?);
        }
        Some(spots)
    }
}

impl SolvedGraph {
    fn is_board(&self) -> bool {
        matches!(self.ground, Terrain::Board(..))
    }
}

/// Draws a plan with its corner at some point, and so many points to its unit.
struct Pen<'a> {
    drawing: &'a mut Drawing,
    plan: &'a GraphPlan<'a>,
    settings: &'a PlotSettings,
    corner: Point,
    unit: f64,
}

impl Pen<'_> {
    fn at(&self, (x, y): Point) -> Point {
        (self.corner.0 + x * self.unit, self.corner.1 + y * self.unit)
    }

    /// Writes `text` within `room` units.
    fn write(&mut self, role: Role, colour: Rgb, text: &str, at: Point, room: f64) {
        let fitting = room * self.unit / self.drawing.font.width(text, 1.0).max(1.0);
        let size = self.settings.font_size.min(fitting);
        self.drawing.text(role, colour, Text::new(text, self.at(at), size, Align::Middle));
    }

    fn disc(&mut self, role: Role, colour: Rgb, at: Point, radius: f64) {
        let (at, radius) = (self.at(at), radius * self.unit);
        self.drawing.add(role, colour, Geometry::Disc(at, radius));
        self.drawing.add("outline", MUTED, Geometry::Ring(at, radius, 0.4));
    }

    /// The edges and the vertices, with those that are `removed` in `colour`.
    fn graph(&mut self, removed: &[usize], colour: Rgb) {
        let GraphPlan { solved, places, .. } = self.plan;
        for &(a, b) in solved.edges.iter().filter(|_| !solved.is_board()) {
            self.drawing.line("edge", MUTED, self.at(places[a]), self.at(places[b]), 0.5);
        }
        for (vertex, &place) in places.iter().enumerate() {
            let (role, colour) =
                if removed.contains(&vertex) { ("taken", colour) } else { ("vertex", WHITE) };
            if solved.is_board() {
                let square = Rect::around(self.at(place), self.unit, self.unit);
                self.drawing.add(
                    role,
                    if colour == WHITE { SHADE } else { colour },
                    Geometry::Box(square),
                );
                self.drawing.add("outline", MUTED, Geometry::Frame(square, 0.4));
            } else {
                self.disc(role, colour, place, VERTEX);
            }
        }
    }

    /// A board's rows and columns, or each vertex's name: inside it, unless a value stands there.
    fn names(&mut self) {
        let GraphPlan { solved, places, size } = self.plan;
        if let Terrain::Board(_, columns) = &solved.ground {
            for (name, column) in columns.iter().zip(0..) {
                self.write("name", MUTED, name, (0.55 + f64::from(column), -0.25), 0.4);
            }
            for row in 1..=size.1 as u32 {
                self.write("name", MUTED, &row.to_string(), (-0.25, f64::from(row) - 0.45), 0.4);
            }
            return;
        }
        let has_values = solved.moves.iter().any(|step| step.chosen.len() == 1);
        for (vertex, (name, &(x, y))) in solved.names.iter().zip(places).enumerate() {
            let name = &grundy_core::text::shortened(name, 12);
            if !has_values && name.chars().count() < 4 {
                self.write("name", MUTED, name, (x, y), 1.3 * VERTEX);
                continue;
            }
            // It goes in the widest gap between the edges.
            let others = solved.edges.iter().filter(|edge| edge.0 == vertex || edge.1 == vertex);
            let mut turns = Vec::from_iter(
                others.map(|(a, b)| places[a + b - vertex]).map(|p| (p.1 - y).atan2(p.0 - x)),
            );
            turns.sort_by(f64::total_cmp);
            turns.extend(turns.first().map(|first| first + std::f64::consts::TAU));
            let widest =
                turns.windows(2).max_by(|a, b| (a[1] - a[0] - 0.01).total_cmp(&(b[1] - b[0])));
            let (sin, cos) = widest.map_or(-1.57, |gap| (gap[0] + gap[1]) / 2.0).sin_cos();
            let width = self.drawing.font.width(name, 1.0).max(1.0);
            let room = (0.22 * width).min(0.7);
            self.write(
                "name",
                MUTED,
                name,
                (x + (VERTEX + 0.04 + room / 2.0) * cos, y + (VERTEX + 0.15) * sin),
                room,
            );
        }
    }

    fn value(&mut self, step: &GraphMove, spot: Point) {
        let radius = match (step.chosen.len(), self.plan.solved.is_board()) {
            (1, true) if self.plan.solved.moves.iter().all(|step| step.chosen.len() == 1) => 0.36,
            (1, _) | (_, true) => VERTEX,
            _ => BADGE,
        };
        let (role, ground, ink) = match step.wins {
            true => ("winning", self.settings.palette.accent, WHITE),
            false => ("move", WHITE, BLACK),
        };
        if step.wins || step.chosen.len() == 1 || self.plan.solved.is_board() {
            self.disc(role, ground, spot, radius);
        } else {
            self.drawing.add(role, ground, Geometry::Disc(self.at(spot), radius * self.unit));
        }
        self.write("value", ink, &step.result, spot, 1.4 * radius);
    }
}

pub fn draw_graph(solved: &SolvedGraph, settings: &PlotSettings) -> Result<Drawing> {
    if solved.names.is_empty() {
        return Err(nothing_to_draw("the graph has no vertex"));
    }
    let (plan, Palette { data, accent, .. }) = (&GraphPlan::new(solved), settings.palette);
    let mut keys = Vec::new();
    if let Some((outcome, value)) = solved.answer {
        let (letter, fate) =
            if outcome == OutcomeClass::N { ("N", "wins") } else { ("P", "loses") };
        let of = value.map_or(String::new(), |value| format!(" of value {value}"));
        keys.push(LegendKey::note(format!("{letter}-position{of}: the next player {fate}")));
        let what = if value.is_some() { "value" } else { "outcome" };
        if !solved.moves.is_empty() {
            keys.push(LegendKey::note(format!("each move has the {what} that it leaves")));
        }
        let winning = solved.moves.iter().find(|step| step.wins);
        keys.extend(winning.map(|_| LegendKey::new(Symbol::Dot, *accent, "winning move")));
    }
    let header = Header::new(settings, &solved.title, &keys);
    let (page, top) = (settings.size, header.height() + 2.0);
    let room = (page.width - 2.0 * MARGIN, page.height.unwrap_or(1.2 * page.width) - top - MARGIN);
    let fitting = |(width, height): Point| {
        (room.0 / width).min(room.1 / height).min(3.6 * settings.font_size)
    };

    if let Some(spots) = plan.spots() {
        let rim = if solved.is_board() { 0.5 } else { 0.0 };
        let size = (plan.size.0 + rim, plan.size.1 + rim);
        let unit = fitting(size);
        if unit < 0.8 * settings.font_size {
            return Err(too_small());
        }
        let mut drawing = header.page(settings, top + unit * size.1 + MARGIN);
        let corner = ((page.width - unit * size.0) / 2.0 + unit * rim, top + unit * rim);
        let mut pen = Pen { drawing: &mut drawing, plan, settings, corner, unit };
        pen.graph(&[], WHITE);
        solved.moves.iter().zip(spots).for_each(|(step, spot)| pen.value(step, spot));
        pen.names();
        return Ok(drawing);
    }
    let count = solved.moves.len();
    if count > MOST_COPIES {
        return Err(Error::limit(format!(
            "each of the {} moves needs a copy of the graph, and a figure has at most {MOST_COPIES}",
            grouped(count)
        )));
    }
    let foot = 1.6 * settings.small();
    let unit_of = |columns: usize| {
        let height = room.1 / count.div_ceil(columns) as f64 - foot;
        (room.0 / columns as f64 / (plan.size.0 + 0.4))
            .min(height / plan.size.1)
            .min(1.6 * settings.font_size)
    };
    let columns = (1..=count).max_by(|&a, &b| unit_of(a).total_cmp(&unit_of(b))).unwrap_or(1);
    let unit = unit_of(columns);
    if unit < 0.3 * settings.font_size {
        return Err(too_small());
    }
    let (across, down) = (unit * (plan.size.0 + 0.4), unit * plan.size.1 + foot);
    let mut drawing = header.page(settings, top + down * count.div_ceil(columns) as f64 + MARGIN);
    let left = (page.width - across * columns as f64) / 2.0 + 0.2 * unit;
    for (at, step) in solved.moves.iter().enumerate() {
        let corner = (left + across * (at % columns) as f64, top + down * (at / columns) as f64);
        let mut pen = Pen { drawing: &mut drawing, plan, settings, corner, unit };
        pen.graph(&step.removed, if step.wins { *accent } else { *data });
        let (x, y) = pen.at((plan.size.0 / 2.0, plan.size.1));
        let text = Text::new(&step.result, (x, y + 0.35 * foot), settings.small(), Align::Middle);
        drawing.text("value", if step.wins { *accent } else { BLACK }, text);
    }
    Ok(drawing)
}
