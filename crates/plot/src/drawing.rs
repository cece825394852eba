//! A finished figure as a list of marks. Every format is made from it, and tests read it.

use grundy_core::table::Frame;
use grundy_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::geometry::{Geometry, Mark, Point, Rect, Role, Symbol, Text};
use crate::layers::{Captioning, Panel};
use crate::theme::Rgb;
use crate::{Font, PlotSettings};

/// Layers that only make others easier to read.
const ORNAMENTS: [&str; 7] = ["halo", "curve-halo", "gutter", "stem", "cross", "outline", "lane"];

/// A whole figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    /// Pixels to the inch, of a PNG and of the dense layers in every format.
    pub dpi: u32,
    /// From the back to the front.
    pub marks: Vec<Mark>,
    pub font: Font,
    /// The size of ticks and legends.
    pub(crate) small: f64,
    /// Text between dollar signs is mathematics, where LaTeX or matplotlib sets it.
    pub(crate) math: bool,
    /// The plots that have axes.
    pub(crate) panels: Vec<Panel>,
    /// Of the whole page, unless it is one panel.
    pub(crate) caption: Captioning,
}

impl Drawing {
    /// A page that is `height` high, unless the author has said.
    pub(crate) fn blank(settings: &PlotSettings, height: f64) -> Self {
        let height = settings.size.height.unwrap_or(height);
        Self {
            width: settings.size.width,
            height,
            dpi: settings.dpi,
            marks: Vec::new(),
            font: settings.font,
            small: settings.small(),
            math: settings.given.math,
            panels: Vec::new(),
            caption: Captioning::default(),
        }
    }

    /// The drawing as bytes, which only this release reads.
    pub fn packed(&self) -> Vec<u8> {
        postcard::to_allocvec(&(env!("CARGO_PKG_VERSION"), self)).expect("it is plain data")
    }

    pub fn unpacked(bytes: &[u8]) -> Result<Self> {
        match postcard::from_bytes::<(&str, Self)>(bytes) {
            Ok((env!("CARGO_PKG_VERSION"), drawing)) => Ok(drawing),
            _ => Err(Error::input("the figure is damaged, or from another release; draw it again")),
        }
    }

    /// The side of a pixel, in points.
    pub fn pixel(&self) -> f64 {
        72.0 / f64::from(self.dpi)
    }

    pub fn add(&mut self, role: Role, colour: Rgb, geometry: Geometry) {
        self.marks.push(Mark { role, colour, geometry });
    }

    pub fn line(&mut self, role: Role, colour: Rgb, from: Point, to: Point, width: f64) {
        self.add(role, colour, Geometry::Line(vec![from, to], width));
    }

    pub fn text(&mut self, role: Role, colour: Rgb, text: Text) {
        if !text.text.is_empty() {
            self.add(role, colour, Geometry::Text(Text { font: self.font, ..text }));
        }
    }

    /// A symbol that reaches about `r` points from its centre.
    pub fn symbol(&mut self, role: Role, colour: Rgb, symbol: Symbol, at: Point, r: f64) {
        let scaled = |corners: &[Point]| -> Vec<Point> {
            corners.iter().map(|&(x, y)| (at.0 + r * x, at.1 + r * y)).collect()
        };
        let stroke = (0.35 * r).clamp(0.3, 0.8);
        let geometry = match symbol {
            Symbol::Dot => Geometry::Disc(at, r),
            Symbol::Ring => Geometry::Ring(at, r, stroke),
            Symbol::Diamond => {
                Geometry::Polygon(scaled(&[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)]))
            }
            Symbol::Lozenge => {
                let lap = [(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)];
                Geometry::Line(scaled(&[&lap[..], &lap[..2]].concat()), 0.7 * stroke)
            }
            Symbol::Cross => Geometry::Line(
                scaled(&[(-0.9, -0.9), (0.9, 0.9), (0.0, 0.0), (0.9, -0.9), (-0.9, 0.9)]),
                stroke,
            ),
            Symbol::Triangle => Geometry::Line(
                scaled(&[(0.0, 0.8), (-1.1, 0.8), (0.0, -1.1), (1.1, 0.8), (0.0, 0.8)]),
                stroke,
            ),
            Symbol::Square => Geometry::Box(Rect::around(at, 2.0 * r, 2.0 * r)),
            Symbol::Frame => Geometry::Frame(Rect::around(at, 2.0 * r, 2.0 * r), stroke),
            Symbol::Dash => Geometry::Line(scaled(&[(-1.4, 0.0), (1.4, 0.0)]), stroke),
        };
        self.add(role, colour, geometry);
    }

    /// A path with an arrowhead at its end.
    pub fn arrow(&mut self, role: Role, colour: Rgb, mut path: Vec<Point>, width: f64) {
        let Some(&tip) = path.last() else { return };
        let head = 2.4 + 2.2 * width;
        let distance = |p: Point| (tip.0 - p.0).hypot(tip.1 - p.1);
        while path.len() > 1 && path.last().is_some_and(|&p| distance(p) < head) {
            path.pop();
        }
        let from = path[path.len() - 1];
        let length = distance(from).max(1e-9);
        let (dx, dy) = ((tip.0 - from.0) * head / length, (tip.1 - from.1) * head / length);
        let base = (tip.0 - dx, tip.1 - dy);
        path.push((tip.0 - 0.8 * dx, tip.1 - 0.8 * dy));
        self.add(role, colour, Geometry::Line(path, width));
        let wing = |side: f64| (base.0 + side * dy, base.1 - side * dx);
        self.add("arrowhead", colour, Geometry::Polygon(vec![tip, wing(0.36), wing(-0.36)]));
    }

    /// The layers that hold data, by name. In a figure of several plots, the name starts with the
    /// plot's number.
    pub fn data(&self) -> Vec<(String, Frame)> {
        let mut tables = Vec::new();
        for (number, panel) in (1..).zip(&self.panels) {
            for layer in panel.layers.iter().filter(|layer| !ORNAMENTS.contains(&layer.role)) {
                let place = if self.panels.len() > 1 { format!("{number}/") } else { "".into() };
                tables.push((format!("{place}{}", layer.role), panel.frame(layer, false)));
            }
        }
        tables
    }
}
