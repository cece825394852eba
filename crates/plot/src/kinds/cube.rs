//! The P-positions of three heaps, as small cubes in space. Nim's form Sierpiński's tetrahedron.

use super::prelude::*;
use crate::font::LEADING;

/// Where the eye is, in radians: round from the first axis, and above the floor.
const TURN: f64 = 0.42;
const TILT: f64 = 0.33;
/// Larger heaps share cubes. More show finer detail, in memory that grows with their cube.
const MOST_A_SIDE: usize = 256;
/// Past this, the numbers on the scales are too long.
const MOST_HEAP: i64 = 1_000_000_000_000;
/// More cubes than this are painted into an image.
const MOST_VECTOR_CUBES: usize = 1500;

/// A parallel projection of the space of three heaps, measured in cubes.
struct CubeView {
    origin: Point,
    scale: f64,
}

impl CubeView {
    fn at(&self, [a, b, c]: [f64; 3]) -> Point {
        let right = b * TURN.cos() - a * TURN.sin();
        let down = (a * TURN.cos() + b * TURN.sin()) * TILT.sin() - c * TILT.cos();
        (self.origin.0 + self.scale * right, self.origin.1 + self.scale * down)
    }

    fn nearness([a, b, c]: [f64; 3]) -> f64 {
        (a * TURN.cos() + b * TURN.sin()) * TILT.cos() + c * TILT.sin()
    }

    /// The three faces of a cube that the eye sees, each with its brightness.
    fn faces(&self, cube: [f64; 3]) -> [(Vec<Point>, f64); 3] {
        [(0, 0.88), (1, 0.66), (2, 1.15)].map(|(axis, light)| {
            let corner = |(u, v): (f64, f64)| {
                let mut place = cube;
                place[axis] += 1.0;
                place[(axis + 1) % 3] += u;
                place[(axis + 2) % 3] += v;
                self.at(place)
            };
            ([(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner).to_vec(), light)
        })
    }
}

pub fn draw(table: FigureTable, settings: &PlotSettings) -> Result<Drawing> {
    if let Some(name) = ["xlim", "ylim", "curve"].into_iter().find(|name| settings.is_given(name)) {
        let [name, x, y] = [name, "x", "y"].map(argument);
        return Err(Error::input(format!("{name} needs two axes; choose them with {x} and {y}")));
    }
    let heaps = table.heaps();
    let rows =
        table.read([Some(heaps[0]), Some(heaps[1]), Some(heaps[2]), table.find("outcome")])?;
    let [sizes @ .., outcomes] = &rows.series;
    for series in sizes {
        series.need_numbers()?;
        series.need_whole()?;
    }
    let lo = sizes.iter().map(|series| series.exact(series.lo)).min().unwrap_or(0);
    let hi = sizes.iter().map(|series| series.exact(series.hi)).max().unwrap_or(0);
    if lo < -MOST_HEAP || hi > MOST_HEAP {
        let (x, y) = (argument("x"), argument("y"));
        let message = format!("heaps past 10^12 cannot be drawn in space; choose {x} and {y}");
        return Err(Error::limit(message));
    }
    let per = (hi.abs_diff(lo) / MOST_A_SIDE as u64 + 1).next_power_of_two();
    let side = (hi.abs_diff(lo) / per + 1) as usize;
    let mut filled = vec![false; side.pow(3)];
    let (losing, mut sorted, mut count) = (outcomes.code("P"), true, 0);
    rows.each(|[a, b, c, outcome]| {
        if !(a + b + c).is_nan() && (outcomes.present == 0 || outcome == losing) {
            let heaps = [sizes[0].exact(a), sizes[1].exact(b), sizes[2].exact(c)];
            let [a, b, c] = heaps.map(|heap| (heap.abs_diff(lo) / per) as usize);
            filled[(a * side + b) * side + c] = true;
            sorted &= heaps.is_sorted();
            count += 1;
        }
    })?;
    if count == 0 {
        return Err(nothing_to_draw("the table has no P-position"));
    }
    // A table lists each set of heaps once, in increasing order; the pattern needs every order.
    let is_filled = |cube: &[usize; 3]| {
        let mut cube = *cube;
        if sorted {
            cube.sort_unstable();
        }
        filled[(cube[0] * side + cube[1]) * side + cube[2]]
    };
    // With the eye where all three heaps are large, this order is from back to front.
    let cubes =
        || (0..side.pow(3)).map(|i| [i / side / side, i / side % side, i % side]).filter(is_filled);

    let ramp = settings.palette.ramp(0.22);
    let order = if sorted { ", with the heaps in every order" } else { "" };
    let mut keys = vec![LegendKey::new(
        Symbol::Square,
        ramp[128],
        format!("P-position{order}; nearer is darker"),
    )];
    if per > 1 {
        keys.push(LegendKey::note(format!(
            "each cube covers {} sizes of each heap",
            words::whole(per)
        )));
    }
    let header = Header::new(settings, &table.title(), &keys);
    let scale = Axis::linear("", lo as f64 - 0.5, hi as f64 + 0.5, true);
    let (mut drawing, view) = lay_out(settings, &header, &scale, side as f64)?;
    draw_box(&mut drawing, &view, side as f64, false);
    let vector = cubes().nth(MOST_VECTOR_CUBES).is_none();
    let corners = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]
        .map(|c| view.at(c.map(|i| f64::from(i) * side as f64)));
    let bounds = Rect::between((corners[0].0, corners[2].1), (corners[1].0, corners[3].1));
    let mut image = Image::clear(bounds, settings.pixel());
    let depth = CubeView::nearness([side as f64; 3]);
    for (i, cube) in cubes().enumerate() {
        if i % 1024 == 0 {
            table.control.check()?;
        }
        let cube = cube.map(|heap| heap as f64);
        let colour = ramp[(255.0 * CubeView::nearness(cube.map(|c| c + 0.5)) / depth) as usize];
        for (face, light) in view.faces(cube) {
            let lit: Rgb = colour.map(|part| (f64::from(part) * light) as u8);
            match vector {
                true => drawing.add("cube", lit, Geometry::Polygon(face)),
                false => image.fill_convex(&face, lit),
            }
        }
    }
    if !vector {
        drawing.add("cubes", BLACK, Geometry::Image(image));
    }
    draw_box(&mut drawing, &view, side as f64, true);
    draw_scales(&mut drawing, &view, &scale, &rows.series, (side as f64, per as f64), settings);
    Ok(drawing)
}

/// The page, and the largest view that leaves room for the scales.
fn lay_out(
    settings: &PlotSettings,
    header: &Header,
    scale: &Axis,
    side: f64,
) -> Result<(Drawing, CubeView)> {
    let number =
        settings.font.widest([scale.lo + 0.5, scale.hi - 0.5].map(words::number), settings.small());
    let beside = MARGIN + number + 3.2 * settings.font_size;
    let below = MARGIN + 5.0 + 2.0 * LEADING * settings.font_size;
    let (wide, high) =
        (TURN.sin() + TURN.cos(), (TURN.sin() + TURN.cos()) * TILT.sin() + TILT.cos());
    let room = settings.size.height.unwrap_or(0.95 * settings.size.width) - header.height() - below;
    let length = ((settings.size.width - 2.0 * beside) / wide).min(room / high);
    if length < 5.0 * settings.font_size {
        return Err(too_small());
    }
    let left = (settings.size.width - length * wide) / 2.0;
    let origin = (left + length * TURN.sin(), header.height() + length * TILT.cos());
    let drawing = header.page(settings, header.height() + length * high + below);
    Ok((drawing, CubeView { origin, scale: length / side }))
}

/// The edges of the space: those behind the cubes, or those with the scales.
fn draw_box(drawing: &mut Drawing, view: &CubeView, side: f64, front: bool) {
    let paths: &[&[[u8; 3]]] = match front {
        true => &[&[[1, 0, 1], [1, 0, 0], [1, 1, 0], [0, 1, 0]]],
        false => &[
            &[[1, 0, 1], [0, 0, 1], [0, 1, 1], [0, 1, 0], [0, 0, 0], [1, 0, 0]],
            &[[0, 0, 0], [0, 0, 1]],
        ],
    };
    for path in paths {
        let points = path.iter().map(|corner| view.at(corner.map(|c| f64::from(c) * side)));
        let (colour, width) = if front { (BLACK, 0.5) } else { (MUTED, 0.3) };
        drawing.add("frame", colour, Geometry::Line(points.collect(), width));
    }
}

fn draw_scales(
    drawing: &mut Drawing,
    view: &CubeView,
    scale: &Axis,
    sizes: &[Series],
    (side, per): (f64, f64),
    settings: &PlotSettings,
) {
    let (small, large) = (settings.small(), settings.font_size);
    let number = settings.font.widest([scale.lo + 0.5, scale.hi - 0.5].map(words::number), small);
    let edges = [
        ([0.0, side, 0.0], (1.0, 0.0)),
        ([side, 0.0, 0.0], (0.0, 1.0)),
        ([side, 0.0, 0.0], (-1.0, 0.0)),
    ];
    let mut taken: Vec<Rect> = Vec::new();
    for (axis, (start, (dx, dy))) in edges.into_iter().enumerate() {
        let along = |cubes: f64| {
            let mut place = start;
            place[axis] = cubes;
            view.at(place)
        };
        let (from, to) = (along(0.0), along(side));
        let length = if dy > 0.0 { to.0 - from.0 } else { (to.1 - from.1).abs() };
        let align = [Align::Start, Align::Middle, Align::End][axis];
        for (value, text) in scale.ticks(0.7 * length, settings.font, small, dy > 0.0) {
            let (x, y) = along((value - scale.lo) / per);
            drawing.line("tick", BLACK, (x, y), (x + 2.6 * dx, y + 2.6 * dy), 0.5);
            let drop = if axis == 0 { 0.3 * small } else { dy * (4.6 + 0.5 * small) };
            let text = Text::new(&text.unwrap_or_default(), (x + 5.5 * dx, y + drop), small, align);
            if !taken.iter().any(|rect| rect.overlaps(&text.bounds())) {
                taken.push(text.bounds().grown(0.5));
                drawing.text("tick-text", BLACK, text);
            }
        }
        let (x, y) = along(side / 2.0);
        let drop = if axis == 0 { large } else { 0.0 };
        let at = (x + dx * (number + 1.7 * large), y + dy * 2.5 * large + drop);
        drawing.text("axis-label", BLACK, Text::new(&sizes[axis].heading, at, large, align));
    }
}
