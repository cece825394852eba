//! A plot with two axes: where everything goes, and the frame around the data.
//!
//! A kind draws its data with the methods in `marks`, which also note them as layers.

mod marks;

use grundy_core::Result;

use crate::axis::{Axis, PlacedAxis, Tick, TickLabels};
use crate::curve::Curve;
use crate::drawing::Drawing;
use crate::font::LEADING;
use crate::geometry::{Align, Geometry, Point, Rect, Symbol, Text};
use crate::layers::{Captioning, LegendKey, Panel};
use crate::page::{Header, MARGIN};
use crate::settings::{PlotSettings, RATIO, too_small};
use crate::shades::Shades;
use crate::theme::{BLACK, GUIDE, WHITE};

const RULE: f64 = 0.5;
const TICK: f64 = 2.6;
/// From the plot's edge to the text of a tick.
const TICK_ROOM: f64 = TICK + 2.0;
const BAR_GAP: f64 = 7.0;
const BAR_WIDTH: f64 = 7.0;

/// Gives a plot's width and height from the width, and perhaps the height, that it may have.
pub type Fit<'a> = &'a dyn Fn(f64, Option<f64>) -> (f64, f64);

/// What a kind asks for.
pub struct ChartPlan<'a> {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub keys: Vec<LegendKey>,
    pub shades: Option<&'a Shades>,
}

/// A page with its frame laid out, ready for the data.
pub struct Chart<'a> {
    pub settings: &'a PlotSettings,
    pub drawing: Drawing,
    pub area: Rect,
    pub x: PlacedAxis,
    pub y: PlacedAxis,
    y_ticks: Vec<Tick>,
    /// The marks that go on top of the data.
    frame: Drawing,
    /// Places that a label must keep clear of.
    pub taken: Vec<Rect>,
    /// What is drawn, in the coordinates of the data.
    pub panel: Panel,
    /// The author's formula, until it is drawn.
    curve: Option<Vec<Point>>,
}

/// The ticks and the label along one side of a plot.
#[derive(Default)]
struct Side {
    ticks: Vec<Tick>,
    /// The ticks' text stands at a right angle to the side.
    across: bool,
    /// How far the ticks' text reaches from the side, and past its ends.
    reach: f64,
    overhang: f64,
    label: Vec<String>,
}

impl Side {
    fn new(axis: &Axis, length: f64, upright: bool, settings: &PlotSettings) -> Self {
        let size = settings.small();
        let mut ticks = axis.ticks(length, settings.font, size, !upright);
        let mut across = upright;
        if let (TickLabels::Names(names), false) = (&axis.labels, upright) {
            let turned = axis.ticks(length, settings.font, size, false);
            if ticks.len() < names.len() && (turned.len() == names.len() || ticks.len() < 4) {
                (ticks, across) = (turned, true);
            }
        }
        let texts = || ticks.iter().filter_map(|(value, text)| Some((*value, text.as_ref()?)));
        let reach = match texts().next() {
            None => 0.0,
            Some(_) if across => settings.font.widest(texts().map(|(_, text)| text), size),
            Some(_) => size,
        };
        let placed = PlacedAxis::new(axis.clone(), 0.0, length);
        let past = texts().map(|(value, text)| {
            let half = if across { 0.6 * size } else { settings.font.width(text, size) / 2.0 };
            half - placed.at(value).min(length - placed.at(value))
        });
        let room = if upright { length + 2.0 * size } else { settings.size.width - 2.0 * MARGIN };
        let label = settings.lines(&axis.label, settings.font_size, room);
        Self { overhang: past.fold(0.0, f64::max), ticks, across, reach, label }
    }

    /// From the side to the middle of the label's line `line`.
    fn label_offset(&self, line: usize, settings: &PlotSettings) -> f64 {
        TICK_ROOM + self.reach + (0.95 + LEADING * line as f64) * settings.font_size
    }

    fn depth(&self, settings: &PlotSettings) -> f64 {
        match self.label.len() {
            0 => TICK_ROOM + self.reach,
            lines => self.label_offset(lines - 1, settings) + 0.6 * settings.font_size,
        }
    }
}

impl<'a> Chart<'a> {
    /// A plot that fills the page.
    pub fn new(settings: &'a PlotSettings, plan: ChartPlan) -> Result<Self> {
        // A colour bar narrows the plot, but should not flatten it too.
        let natural = |width: f64| RATIO * width.max(0.78 * settings.size.width);
        Self::fitted(settings, plan, &|width, height| (width, height.unwrap_or(natural(width))))
    }

    pub fn fitted(settings: &'a PlotSettings, mut plan: ChartPlan, fit: Fit) -> Result<Self> {
        if !settings.has_legend {
            (plan.keys, plan.shades) = (Vec::new(), None);
        }
        let mut bar = plan.shades.and_then(Shades::bar);
        let chosen = [&settings.given.xlabel, &settings.given.ylabel, &settings.given.color_label];
        for (axis, label) in [&mut plan.x, &mut plan.y].into_iter().chain(&mut bar).zip(chosen) {
            axis.label = label.clone().unwrap_or(axis.label.clone());
        }
        let mut keys = plan.shades.map_or(Vec::new(), |shades| shades.keys(settings));
        keys.append(&mut plan.keys);
        let curve = settings.given.curve.as_ref().map(|typed| Curve::new(typed, &plan.x, &plan.y));
        let curve = curve.transpose()?;
        keys.extend(curve.as_ref().map(|curve| LegendKey::new(Symbol::Dash, BLACK, &curve.legend)));
        let header = Header::new(settings, &plan.title, &keys);

        // Ticks depend on the plot's size, and that on their text. Margins only grow, so it ends.
        let page = settings.size;
        let [mut left, mut right, mut top, mut bottom] = [MARGIN, MARGIN, header.height(), MARGIN];
        let (width, height, sides) = loop {
            let room = (page.width - left - right, page.height.map(|all| all - top - bottom));
            if room.0.min(room.1.unwrap_or(f64::MAX)) < 2.0 * settings.font_size {
                return Err(too_small());
            }
            let (width, height) = match settings.area {
                // matplotlib takes a colour bar's room from the plot.
                Some((width, height)) if bar.is_some() => fit(0.8 * width, Some(height)),
                Some((width, height)) => fit(width, Some(height)),
                None => fit(room.0, room.1),
            };
            let x = Side::new(&plan.x, width, false, settings);
            let y = Side::new(&plan.y, height, true, settings);
            let c = bar.as_ref().map(|axis| Side::new(axis, height, true, settings));
            let beside = c.as_ref().map_or(0.0, |c| BAR_GAP + BAR_WIDTH + c.depth(settings));
            let above = y.overhang.max(c.as_ref().map_or(0.0, |c| c.overhang));
            let needs = [
                MARGIN + y.depth(settings).max(x.overhang),
                MARGIN + beside.max(x.overhang),
                header.height() + above,
                MARGIN + x.depth(settings).max(2.0 * settings.small()),
            ];
            let margins = [&mut left, &mut right, &mut top, &mut bottom];
            if margins.iter().zip(needs).all(|(margin, need)| **margin >= need) {
                break (width, height, (x, y, c));
            }
            margins.into_iter().zip(needs).for_each(|(m, need)| *m = m.max(need.ceil()));
        };

        let snap = |place: f64| (place / settings.pixel()).round() * settings.pixel();
        let corner = (snap(left + (page.width - left - right - width) / 2.0), snap(top));
        let area = Rect::between(corner, (corner.0 + width, corner.1 + height));
        let drawing = Drawing::blank(settings, area.bottom + bottom);
        let x = PlacedAxis::new(plan.x, area.left, area.right);
        let y = PlacedAxis::new(plan.y, area.bottom, area.top);
        let panel = Panel {
            caption: Captioning {
                bar: bar.clone().zip(plan.shades.map(Shades::steps)),
                ..header.caption.clone()
            },
            offset: (0.0, 0.0),
            area,
            x: x.clone(),
            y: y.clone(),
            square: false,
            layers: Vec::new(),
        };
        let mut chart = Self {
            settings,
            frame: drawing.clone(),
            drawing,
            area,
            x,
            y,
            panel,
            curve: curve.map(|curve| curve.points),
            y_ticks: sides.1.ticks.clone(),
            taken: Vec::new(),
        };
        header.draw(&mut chart.frame, area.left);
        chart.frame.add("frame", BLACK, Geometry::Frame(area.grown(RULE / 2.0), RULE));
        chart.draw_bottom(&sides.0);
        chart.draw_upright(&sides.1, &chart.y.clone(), area.left, -1.0);
        if let (Some(side), Some(axis), Some(shades)) = (sides.2, bar, plan.shades) {
            let left = area.right + BAR_GAP;
            let rect = Rect { left, right: left + BAR_WIDTH, ..area };
            let placed = PlacedAxis::new(axis, area.bottom, area.top);
            shades.draw_bar(&mut chart.frame, rect, &placed);
            chart.frame.add("bar-frame", BLACK, Geometry::Frame(rect, RULE));
            chart.draw_upright(&side, &placed, rect.right, 1.0);
        }
        Ok(chart)
    }

    fn draw_bottom(&mut self, side: &Side) {
        let (edge, size) = (self.area.bottom, self.settings.small());
        for (value, text) in &side.ticks {
            let x = self.x.at(*value);
            let length = if text.is_some() { TICK } else { 0.55 * TICK };
            self.frame.line("tick", BLACK, (x, edge), (x, edge + length), RULE);
            let text = text.as_deref().unwrap_or("");
            let (drop, align) = if side.across { (0.0, Align::End) } else { (0.45, Align::Middle) };
            let text = Text::new(text, (x, edge + TICK_ROOM + drop * size), size, align);
            self.frame.text("x-tick", BLACK, Text { turned: side.across, ..text });
        }
        for (i, line) in side.label.iter().enumerate() {
            let half = self.settings.font.width(line, self.settings.font_size) / 2.0 + MARGIN;
            let x = self.area.centre().0.min(self.frame.width - half).max(half);
            let at = (x, edge + side.label_offset(i, self.settings));
            let text = Text::new(line, at, self.settings.font_size, Align::Middle);
            self.frame.text("x-label", BLACK, text);
        }
        self.x.zero_break().into_iter().for_each(|x| self.draw_break((x, edge), (1.0, 0.0)));
    }

    /// Draws a side at `edge`, the plot's left if `out` is −1, and the colour bar's if it is 1.
    fn draw_upright(&mut self, side: &Side, on: &PlacedAxis, edge: f64, out: f64) {
        let roles = if out < 0.0 { ["y-tick", "y-label"] } else { ["bar-tick", "bar-label"] };
        let align = if out < 0.0 { Align::End } else { Align::Start };
        for (value, text) in &side.ticks {
            let y = on.at(*value);
            let length = if text.is_some() { TICK } else { 0.55 * TICK };
            self.frame.line("tick", BLACK, (edge, y), (edge + out * length, y), RULE);
            let at = (edge + out * TICK_ROOM, y);
            let text = Text::new(text.as_deref().unwrap_or(""), at, self.settings.small(), align);
            self.frame.text(roles[0], BLACK, text);
        }
        for (i, line) in side.label.iter().enumerate() {
            let place = if out < 0.0 { side.label.len() - 1 - i } else { i };
            let half = self.settings.font.width(line, self.settings.font_size) / 2.0;
            let y = self.area.centre().1.max(self.area.top + half);
            let at = (edge + out * side.label_offset(place, self.settings), y);
            let text = Text::new(line, at, self.settings.font_size, Align::Middle);
            // A single letter reads better upright.
            let turned = line.trim_matches('$').chars().count() > 2;
            self.frame.text(roles[1], BLACK, Text { turned, ..text });
        }
        if out < 0.0 {
            on.zero_break().into_iter().for_each(|y| self.draw_break((edge, y), (0.0, 1.0)));
        }
    }

    /// Two slanted strokes across an axis that runs along `(dx, dy)`.
    fn draw_break(&mut self, (x, y): Point, (dx, dy): Point) {
        self.frame.symbol("break", WHITE, Symbol::Square, (x, y), 1.0);
        for side in [-1.0, 1.0] {
            let end = |way: f64| {
                let (along, across) = (side + 0.8 * way, 2.0 * way);
                (x + along * dx - across * dy, y + along * dy - across * dx)
            };
            self.frame.line("break", BLACK, end(-1.0), end(1.0), RULE);
        }
    }

    /// Where a pair of values lies.
    pub fn at(&self, (x, y): Point) -> Point {
        (self.x.at(x), self.y.at(y))
    }

    /// Faint lines across the plot at the numbered ticks of y.
    pub fn guides(&mut self) {
        for (value, _) in self.y_ticks.iter().filter(|(_, text)| text.is_some()) {
            let y = self.y.at(*value);
            self.drawing.line("guide", GUIDE, (self.area.left, y), (self.area.right, y), 0.3);
        }
    }

    pub fn finish(mut self) -> Drawing {
        self.draw_curve();
        self.drawing.marks.sort_by_key(|mark| mark.role.starts_with("curve"));
        self.panel.layers.sort_by_key(|layer| layer.role.starts_with("curve"));
        self.drawing.panels.push(self.panel);
        self.drawing.marks.append(&mut self.frame.marks);
        self.drawing
    }
}
