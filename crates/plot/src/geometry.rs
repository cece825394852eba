//! The marks of a figure, in points from the top left corner.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

use crate::theme::Rgb;
use crate::{Font, font, words};

/// What a mark stands for, such as `"record"` or `"x-tick"`.
pub type Role = &'static str;

/// The names and the marks of a draw and of an unknown position, in every kind of figure.
pub const DRAW: (Role, Symbol) = ("draw", Symbol::Lozenge);
pub const UNSETTLED: (Role, Symbol) = ("unknown", Symbol::Cross);

/// Reads a role. There are few, so each is kept for good when it is first seen.
pub(crate) fn role<'de, D: Deserializer<'de>>(source: D) -> Result<Role, D::Error> {
    static SEEN: Mutex<BTreeSet<Role>> = Mutex::new(BTreeSet::new());
    let name = String::deserialize(source)?;
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    let role = seen.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    seen.insert(role);
    Ok(role)
}

/// A place on the page: points to the right, and points down.
pub type Point = (f64, f64);

pub fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The distance to the nearest of `others`; infinite if there is none.
pub fn clearance(at: Point, others: &[Point]) -> f64 {
    others.iter().map(|&other| distance(at, other)).fold(f64::INFINITY, f64::min)
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::between((x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0))
    }

    /// The least one that holds `points`.
    pub fn enclosing(points: impl Iterator<Item = Point>) -> Self {
        let none = Self { left: f64::MAX, top: f64::MAX, right: f64::MIN, bottom: f64::MIN };
        points.fold(none, |Self { left, top, right, bottom }, (x, y)| Self {
            left: left.min(x),
            top: top.min(y),
            right: right.max(x),
            bottom: bottom.max(y),
        })
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(&self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    /// Larger by `margin` on every side.
    pub fn grown(&self, margin: f64) -> Self {
        Self::around(self.centre(), self.width() + 2.0 * margin, self.height() + 2.0 * margin)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The part that lies in `other`, if any.
    pub fn within(&self, other: &Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    /// The part of the line from `a` to `b` that lies inside, if any.
    pub fn clip(&self, a: Point, b: Point) -> Option<(Point, Point)> {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        let ways = [(a.0, b.0, self.left, self.right), (a.1, b.1, self.top, self.bottom)];
        for (from, to, least, most) in ways {
            if !(to - from).is_finite() || from.max(to) < least || from.min(to) > most {
                return None;
            }
            if from != to {
                let [s, t] = [least, most].map(|edge| (edge - from) / (to - from));
                (enter, leave) = (enter.max(s.min(t)), leave.min(s.max(t)));
            }
        }
        let at = |t: f64| {
            let (x, y) = (a.0 * (1.0 - t) + b.0 * t, a.1 * (1.0 - t) + b.1 * t);
            (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
        };
        (enter <= leave).then(|| (at(enter), at(leave)))
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }
}

/// Which part of a text lies at its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// In plain letters, as it is searched for and copied.
    pub text: String,
    /// The same with italic letters for its variables.
    pub styled: String,
    pub font: Font,
    /// The anchor, half-way up the digits.
    pub at: Point,
    pub size: f64,
    pub align: Align,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Text {
    pub fn new(text: &str, at: Point, size: f64, align: Align) -> Self {
        let styled = font::printable(text);
        Self {
            text: words::plain(&styled),
            styled,
            font: Font::Sans,
            at,
            size,
            align,
            turned: false,
        }
    }

    /// The point of the baseline at the anchor.
    pub fn base(&self) -> Point {
        let ((x, y), drop) = (self.at, self.size * font::DIGIT_HEIGHT / 2.0);
        if self.turned { (x + drop, y) } else { (x, y + drop) }
    }

    /// Where the baseline starts.
    pub fn origin(&self) -> Point {
        let back = self.font.width(&self.styled, self.size)
            * match self.align {
                Align::Start => 0.0,
                Align::Middle => 0.5,
                Align::End => 1.0,
            };
        let (x, y) = self.base();
        if self.turned { (x, y + back) } else { (x - back, y) }
    }

    /// The space that the letters take.
    pub fn bounds(&self) -> Rect {
        let (x, y) = self.origin();
        let width = self.font.width(&self.styled, self.size);
        let (up, down) = (self.size * font::ASCENT, self.size * font::DESCENT);
        if self.turned {
            Rect::between((x - up, y - width), (x + down, y))
        } else {
            Rect::between((x, y - up), (x + width, y + down))
        }
    }
}

/// A dense layer. Its pixels are those of the page at the figure's resolution, so nothing is
/// resampled on the way to a PNG.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub rect: Rect,
    pub columns: usize,
    pub rows: usize,
    /// Red, green, blue and opacity, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// A clear image over `rect`, with pixels `pixel` points wide.
    pub fn clear(rect: Rect, pixel: f64) -> Self {
        let snap = |place: f64| (place / pixel).round() * pixel;
        let rect =
            Rect::between((snap(rect.left), snap(rect.top)), (snap(rect.right), snap(rect.bottom)));
        let count = |length: f64| ((length / pixel).round() as usize).max(1);
        let (columns, rows) = (count(rect.width()), count(rect.height()));
        Self { rect, columns, rows, pixels: vec![[255, 255, 255, 0]; columns * rows] }
    }

    /// Paints the pixels nearest to `rect`: always at least one.
    pub fn fill(&mut self, rect: Rect, [r, g, b]: Rgb) {
        let pixel = self.rect.width() / self.columns as f64;
        let span = |from: f64, to: f64, count: usize| {
            let first = ((from / pixel).round() as usize).min(count - 1);
            first..((to / pixel).round() as usize).clamp(first + 1, count)
        };
        let columns = span(rect.left - self.rect.left, rect.right - self.rect.left, self.columns);
        for row in span(rect.top - self.rect.top, rect.bottom - self.rect.top, self.rows) {
            self.pixels[row * self.columns..][columns.clone()].fill([r, g, b, 255]);
        }
    }

    /// Paints the pixels whose centres lie in a convex polygon.
    pub fn fill_convex(&mut self, corners: &[Point], [r, g, b]: Rgb) {
        let (Rect { left, top, .. }, pixel) = (self.rect, self.rect.width() / self.columns as f64);
        let span = |places: &mut dyn Iterator<Item = f64>, start: f64, count: usize| {
            let (lo, hi) = places.fold((f64::MAX, f64::MIN), |(lo, hi), p| (lo.min(p), hi.max(p)));
            let end = (((hi - start) / pixel).round() as usize).min(count);
            (((lo - start) / pixel).round() as usize).min(end)..end
        };
        for row in span(&mut corners.iter().map(|corner| corner.1), top, self.rows) {
            let y = top + (row as f64 + 0.5) * pixel;
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossing = sides.filter(|(a, b)| (a.1 <= y) != (b.1 <= y));
            let mut cuts = crossing.map(|(a, b)| a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0));
            let columns = span(&mut cuts, left, self.columns);
            self.pixels[row * self.columns..][columns].fill([r, g, b, 255]);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Geometry {
    Box(Rect),
    /// A rectangle's outline, and the line's width.
    Frame(Rect, f64),
    /// A centre and a radius.
    Disc(Point, f64),
    /// A centre, a radius and the line's width.
    Ring(Point, f64, f64),
    /// A path and its width.
    Line(Vec<Point>, f64),
    Polygon(Vec<Point>),
    Text(Text),
    Image(Image),
}

/// A shape, and what it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    #[serde(deserialize_with = "role")]
    pub role: Role,
    pub colour: Rgb,
    pub geometry: Geometry,
}

impl Mark {
    /// Whether it is neither text nor an image.
    pub fn is_shape(&self) -> bool {
        !matches!(self.geometry, Geometry::Text(_) | Geometry::Image(_))
    }
}

/// The small signs that mark points, in a plot and in its legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Symbol {
    Dot,
    Ring,
    Diamond,
    /// The outline of a diamond.
    Lozenge,
    Cross,
    Triangle,
    Square,
    Frame,
    Dash,
}

/// The path that goes across and then up to each of `points` in turn.
pub fn staircase(points: &[Point]) -> Vec<Point> {
    let steps = points.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    points.first().copied().into_iter().chain(steps).collect()
}

/// Points along the parabola from `from` to `to` whose end tangents meet at `pull`.
pub fn curve(from: Point, pull: Point, to: Point) -> Vec<Point> {
    const PIECES: u32 = 48;
    let at = |t: f64, a: f64, b: f64, c: f64| (1.0 - t) * ((1.0 - t) * a + 2.0 * t * b) + t * t * c;
    (0..=PIECES)
        .map(|i| f64::from(i) / f64::from(PIECES))
        .map(|t| (at(t, from.0, pull.0, to.0), at(t, from.1, pull.1, to.1)))
        .collect()
}
