//! A lattice of coloured cells: vector boxes while they are large, and an image when they are not.

use std::collections::HashMap;

use grundy_core::Result;

use crate::axis::{Axis, TickLabels};
use crate::bins::Bins;
use crate::chart::{Chart, ChartPlan};
use crate::drawing::Drawing;
use crate::geometry::{Align, Geometry, Image, Rect, Symbol, Text};
use crate::layers::{Datum, Layer, LegendKey, Look};
use crate::limits::AxisEnds;
use crate::series::Series;
use crate::settings::{PlotSettings, RATIO, too_small};
use crate::shades::Shades;
use crate::theme::{BLACK, GUIDE, Palette, Rgb, WHITE, ink_on};
use crate::words;

/// Cells at least this large, in points, are vector boxes, if they are not too many.
const BOX: f64 = 3.2;
const MOST_BOXES: usize = 20_000;
/// The least size of a number in a cell, as a part of the font size.
pub const SMALLEST_NUMBER: f64 = 0.6;
/// Flagged cells smaller than this many points are enlarged, while few of the cells are flagged.
const SMALLEST_FLAG: f64 = 0.9;
/// Pixels for each number: below the first, numbers are merged into cells of about the second.
/// Smaller cells show more, but blur in print and make large files.
const PIXELS: (f64, f64) = (1.5, 3.5);
const MOST_CELLS_A_SIDE: f64 = 1600.0;

/// What sets a cell apart. Where rows share a cell, the last of these shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    #[default]
    Plain,
    PPosition,
    /// Underlined if there is room, so that its value still shows.
    Exception,
    Conjectured,
    Open,
}

impl Flag {
    fn role(self) -> &'static str {
        ["cell", "p-position", "exception", "conjectured", "open"][self as usize]
    }
}

#[derive(Default)]
pub struct Lattice {
    x: Axis,
    y: Axis,
    xs: Bins,
    ys: Bins,
    /// Row by row; NaN where there is no value.
    values: Vec<f64>,
    flags: Vec<Flag>,
    /// Some cell was given two different values.
    crowded: bool,
    /// Cells are square if the lattice is not far from it.
    square: bool,
    /// Without colours, the cells are a table of numbers, or show their flags alone.
    pub shades: Option<Shades>,
    /// By cell, what is written in a box in place of its value.
    captions: HashMap<usize, String>,
}

impl Lattice {
    /// The axis of a column of whole numbers or of text.
    pub fn axis(series: &Series) -> Result<Axis> {
        series.need_whole()?;
        let (label, labels) = (series.label(), TickLabels::of(series));
        let (column, origin) = (series.name.clone(), series.origin);
        Ok(Axis { label, labels, column, origin, ..Self::span(series.lo, series.hi) })
    }

    /// The whole numbers of `axis` within the author's limits.
    fn limited(axis: Axis, limits: AxisEnds) -> Result<Axis> {
        let axis = axis.limited(limits)?;
        if !axis.whole || axis.lo.abs().max(axis.hi.abs()) >= words::EXACT / 4.0 {
            return Err(limits.error("needs a whole number between its ends, and none past 10^15"));
        }
        Ok(Axis { lo: axis.lo.ceil(), hi: axis.hi.floor(), ..axis })
    }

    pub fn limited_axes(x: Axis, y: Axis, settings: &PlotSettings) -> Result<(Axis, Axis)> {
        let y = Axis { downwards: y.downwards || settings.given.flip_y, ..y };
        Ok((Self::limited(x, settings.x_limits)?, Self::limited(y, settings.y_limits)?))
    }

    /// A lattice within the author's limits.
    pub fn within_limits(x: Axis, y: Axis, square: bool, settings: &PlotSettings) -> Result<Self> {
        let (x, y) = Self::limited_axes(x, y, settings)?;
        Ok(Self::new(x, y, square, settings))
    }

    pub fn span(lo: f64, hi: f64) -> Axis {
        Axis { lo, hi, whole: true, ..Axis::default() }
    }

    pub fn new(x: Axis, y: Axis, square: bool, settings: &PlotSettings) -> Self {
        let (width, height) = settings.rough_plot(0.9);
        let numbers = [x.hi - x.lo + 1.0, y.hi - y.lo + 1.0];
        let room = [width, height].map(|length| length / settings.pixel());
        let merged = |i: usize| match numbers[i] <= (room[i] / PIXELS.0).min(MOST_CELLS_A_SIDE) {
            true => 1.0,
            false => (numbers[i] / (room[i] / PIXELS.1).clamp(1.0, MOST_CELLS_A_SIDE)).ceil(),
        };
        let mut per = [merged(0), merged(1)];
        if square && is_nearly_square(numbers[0], numbers[1]) {
            per = [per[0].max(per[1]); 2];
        }
        let (xs, ys) = (Bins::even(x.lo, x.hi, per[0]), Bins::even(y.lo, y.hi, per[1]));
        let count = xs.count() * ys.count();
        let (values, flags) = (vec![f64::NAN; count], vec![Flag::Plain; count]);
        Self { x, y, xs, ys, values, flags, square, ..Self::default() }
    }

    #[inline]
    fn place(&self, x: f64, y: f64) -> Option<usize> {
        let shown = !x.is_nan() && !y.is_nan() && self.x.shows(x) && self.y.shows(y);
        shown.then(|| self.ys.of(y) * self.xs.count() + self.xs.of(x))
    }

    /// Gives a cell a value, which may be NaN, and a flag. A row with no x or y is left out.
    #[inline(always)]
    pub fn set(&mut self, x: f64, y: f64, value: f64, flag: Flag) {
        let Some(cell) = self.place(x, y) else { return };
        let old = self.values[cell];
        self.crowded |= (old - value).abs() > 0.0;
        if old != value {
            let shades = self.shades.as_ref();
            self.values[cell] = shades.map_or(old.max(value), |shades| shades.keep(old, value));
        }
        self.flags[cell] = self.flags[cell].max(flag);
    }

    /// Gives a cell words of its own, if there may be a box for them.
    pub fn caption(&mut self, x: f64, y: f64, text: impl FnOnce() -> String) {
        let cell = self.place(x, y).filter(|_| self.values.len() <= MOST_BOXES);
        self.captions.extend(cell.map(|cell| (cell, text())));
    }

    /// Counts one more row in a cell.
    #[inline]
    pub fn tally(&mut self, x: f64, y: f64) {
        if let Some(cell) = self.place(x, y) {
            self.values[cell] = self.values[cell].max(0.0) + 1.0;
        }
    }

    /// The largest value.
    pub fn most(&self) -> f64 {
        self.values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn is_merged(&self) -> bool {
        !self.xs.are_single() || !self.ys.are_single()
    }

    fn is_square(&self) -> bool {
        self.square && is_nearly_square(self.xs.count() as f64, self.ys.count() as f64)
    }

    fn has(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    /// A plot's size: cells of a sensible shape, and of whole pixels if they are tiny.
    fn fit(&self, settings: &PlotSettings, width: f64, height: Option<f64>) -> (f64, f64) {
        let (columns, rows) = (self.xs.count() as f64, self.ys.count() as f64);
        let square = self.is_square();
        let is_list = self.y.downwards && !settings.given.flip_y;
        let tall = square || is_list;
        let room = height.unwrap_or(if tall { 0.95 } else { RATIO } * width);
        let mut cell = (width / columns, room / rows);
        if height.is_none() {
            let tallest = if is_list { 1.45 } else { 2.6 };
            cell.1 = cell.1.min(tallest * settings.font_size);
        }
        cell.0 = cell.0.min(5.0 * settings.font_size);
        if square && (cell.0 < 2.6 * settings.font_size || height.is_some()) {
            cell = (cell.0.min(cell.1), cell.0.min(cell.1));
        }
        let snap = |side: f64| {
            let pixels = side / settings.pixel();
            let cheap = pixels < 6.0 && pixels.floor() >= 0.8 * pixels;
            if cheap { pixels.floor() * settings.pixel() } else { side }
        };
        (snap(cell.0) * columns, snap(cell.1) * rows)
    }

    /// Says which value a cell shows, if some cell was given several.
    pub fn note_crowding(&mut self) -> Option<LegendKey> {
        self.shades.as_mut().filter(|_| self.crowded)?.note_crowding()
    }

    /// `numbers` is the column whose cells are written in the boxes, where they fit. `notes` follow
    /// the cells' own entries in the legend.
    pub fn draw(
        &self,
        title: String,
        numbers: Option<&Series>,
        notes: Vec<LegendKey>,
        settings: &PlotSettings,
    ) -> Result<Drawing> {
        let rough = settings.rough_plot(0.9);
        let is_set = settings.size.height.is_some() || settings.area.is_some();
        let (width, height) = self.fit(settings, rough.0, is_set.then_some(rough.1));
        let side = (width / self.xs.count() as f64).min(height / self.ys.count() as f64);
        let boxes = side >= BOX && self.values.len() <= MOST_BOXES && !self.is_merged();
        let table = self.shades.is_none() && numbers.is_some();
        let palette = settings.palette;
        // In grey, a cross alone marks an open cell, so that the values can have every shade.
        // Panels keep to the shades of the bar that they share.
        let grey = *palette == Palette::GREY && settings.has_legend && !self.has(Flag::PPosition);
        let shades = self.shades.as_ref().map(|shades| match (grey, boxes) {
            (true, true) if !self.has(Flag::Exception) => {
                shades.spread(&self.values, &Palette::all_greys())
            }
            (true, _) => shades.spread(&self.values, &palette.ramp(0.0)),
            (false, _) => shades.clone(),
        });
        let open = if grey { WHITE } else { palette.accent };

        let mut keys = Vec::new();
        if self.has(Flag::PPosition) {
            let text = if self.is_merged() { "holds a P-position" } else { "P-position" };
            keys.push(LegendKey::new(Symbol::Square, palette.accent, text));
        }
        let underlined = !table && height / self.ys.count() as f64 >= BOX;
        if self.has(Flag::Exception) {
            let key = |colour| LegendKey::new(Symbol::Square, colour, "exception");
            keys.push(match (table, underlined) {
                (true, _) => key(palette.tint).under(Symbol::Frame, palette.accent),
                (_, true) => LegendKey::new(Symbol::Dash, palette.accent, "exception"),
                _ => key(palette.accent),
            });
        }
        if boxes {
            let key =
                LegendKey::new(Symbol::Square, open, "open").under(Symbol::Cross, ink_on(open));
            keys.extend(self.has(Flag::Open).then_some(key));
            let key = LegendKey::new(Symbol::Triangle, BLACK, "conjectured, not proved");
            keys.extend(self.has(Flag::Conjectured).then_some(key));
        } else if self.has(Flag::Open) || self.has(Flag::Conjectured) {
            let text = if self.has(Flag::Conjectured) { "open or conjectured" } else { "open" };
            keys.push(LegendKey::new(Symbol::Square, palette.accent, text));
        }
        keys.extend(notes);
        if self.is_merged() {
            let [across, up] = [&self.xs, &self.ys].map(|b| words::whole(b.width().unwrap_or(1)));
            keys.push(LegendKey::note(format!("each cell covers {across} × {up}")));
        }
        let edges = |axis: &Axis, bins: &Bins| {
            let numbers = (bins.count() as u64 * bins.width().unwrap_or(1)) as f64;
            Axis { lo: axis.lo - 0.5, hi: axis.lo + numbers - 0.5, ..axis.clone() }
        };
        let (x, mut y) = (edges(&self.x, &self.xs), edges(&self.y, &self.ys));
        if matches!(&y.labels, TickLabels::Names(names) if names.len() > 1) && y.downwards {
            y.label.clear();
        }
        let plan = ChartPlan { title, x, y, keys, shades: shades.as_ref() };
        let mut chart = Chart::fitted(settings, plan, &|w, h| self.fit(settings, w, h))?;
        chart.panel.square = self.is_square();
        let items = (0..self.values.len()).map(|cell| self.item(cell, shades.as_ref()));
        if boxes || table {
            self.draw_boxes(&mut chart, items.collect(), numbers, open)?;
        } else {
            self.draw_image(&mut chart, items.collect(), underlined);
        }
        Ok(chart.finish())
    }

    fn rect(&self, cell: usize, area: Rect) -> Rect {
        let (columns, rows) = (self.xs.count(), self.ys.count());
        let row = if self.y.downwards { cell / columns } else { rows - 1 - cell / columns };
        let (width, height) = (area.width() / columns as f64, area.height() / rows as f64);
        let (left, top) =
            (area.left + width * (cell % columns) as f64, area.top + height * row as f64);
        Rect::between((left, top), (left + width, top + height))
    }

    /// A cell with the colour of its value, or white if it has none.
    fn item(&self, cell: usize, shades: Option<&Shades>) -> Datum {
        let (columns, value) = (self.xs.count(), self.values[cell]);
        let at = (self.xs.middle(cell % columns, &self.x), self.ys.middle(cell / columns, &self.y));
        let colour = shades.filter(|_| !value.is_nan()).map_or(WHITE, |s| s.colour(value));
        Datum { at, value, colour }
    }

    /// `open` is the colour of an open cell.
    fn draw_boxes(
        &self,
        chart: &mut Chart,
        items: Vec<Datum>,
        series: Option<&Series>,
        open: Rgb,
    ) -> Result<()> {
        let table = self.shades.is_none() && series.is_some();
        let (area, settings) = (chart.area, chart.settings);
        let palette = settings.palette;
        let cell = self.rect(0, area);
        let text = |cell: usize| {
            let own = series.filter(|_| !self.values[cell].is_nan());
            own.map(|s| s.text(self.values[cell])).or_else(|| self.captions.get(&cell).cloned())
        };
        let longest = (0..self.values.len()).filter_map(text).max_by_key(|own| own.chars().count());
        let fitting = 0.82 * cell.width() / settings.font.width(&longest.unwrap_or_default(), 1.0);
        let size = settings.small().min(0.8 * cell.height()).min(fitting);
        let numbered = size >= SMALLEST_NUMBER * settings.font_size;
        if table && size < 0.75 * SMALLEST_NUMBER * settings.font_size {
            return Err(too_small());
        }
        let gap = (0.03 * cell.width().min(cell.height())).min(0.3);
        for row in (1..self.ys.count()).filter(|_| table) {
            let y = area.top + cell.height() * row as f64;
            chart.drawing.line("guide", GUIDE, (area.left, y), (area.right, y), 0.3);
        }
        let mut numbers = Vec::new();
        for (i, (item, &flag)) in items.into_iter().zip(&self.flags).enumerate() {
            let rect = self.rect(i, area).grown(-gap);
            let inked = |colour| Datum { colour, ..item };
            let (role, ground) = match flag {
                Flag::PPosition => ("p-position", Some(palette.accent)),
                Flag::Exception if table => ("exception", Some(palette.tint)),
                Flag::Open => ("open", Some(open)),
                _ => {
                    ("cell", (self.shades.is_some() && !item.value.is_nan()).then_some(item.colour))
                }
            };
            ground.into_iter().for_each(|ground| chart.block(role, rect, inked(ground)));
            let sign = inked(ink_on(ground.unwrap_or(WHITE)));
            let reach = (0.28 * rect.width().min(rect.height())).min(2.6);
            let mark = self.shades.as_ref().and_then(|shades| shades.sign(item.value));
            match flag {
                _ if let Some((role, symbol)) = mark => {
                    // Beside a value, it goes in a corner.
                    let text = text(i).filter(|_| numbered);
                    let (aside, reach) =
                        if text.is_some() { (0.32, 0.4 * reach) } else { (0.0, reach) };
                    let at = (item.at.0 + aside, item.at.1 + aside);
                    chart.point(role, symbol, reach, Datum { at, ..sign });
                    numbers.extend(text.map(|text| (text, rect.centre(), sign)));
                }
                Flag::Open => chart.point("cross", Symbol::Cross, reach, sign),
                Flag::Conjectured => chart.point("conjectured", Symbol::Triangle, reach, sign),
                _ if numbered || table => {
                    numbers.extend(text(i).map(|text| (text, rect.centre(), sign)));
                }
                _ => {}
            }
            if !table && flag == Flag::Exception {
                chart.block("exception", underline(rect), inked(palette.accent));
            } else if flag == Flag::Exception {
                let (rect, outline) = (rect.grown(-0.25), 0.5);
                chart.drawing.add("outline", palette.accent, Geometry::Frame(rect, outline));
                let form = Look::Boxes { rects: vec![rect], outline };
                chart.panel.note("outline", form, inked(palette.accent));
            }
        }
        for (text, at, item) in numbers {
            chart.drawing.text("number", item.colour, Text::new(&text, at, size, Align::Middle));
            chart.panel.note("number", Look::Texts { texts: vec![(text, at)], size }, item);
        }
        Ok(())
    }

    /// Each pixel is the mean of the cells that it covers, by area, so that no beat appears
    /// between cells and pixels.
    fn draw_image(&self, chart: &mut Chart, mut items: Vec<Datum>, underlined: bool) {
        let plain = |cell: usize| {
            self.flags[cell] == Flag::Plain || (underlined && self.flags[cell] == Flag::Exception)
        };
        let accent = chart.settings.palette.accent;
        let mut image = Image::clear(chart.area, chart.settings.pixel());
        let (columns, rows) = (self.xs.count(), self.ys.count());
        let flagged = || (0..self.flags.len()).filter(|&cell| !plain(cell));
        flagged().for_each(|cell| items[cell].colour = accent);
        let (across, down) = (covers(image.columns, columns), covers(image.rows, rows));
        for (pixels, down) in image.pixels.chunks_mut(image.columns).zip(&down) {
            for (pixel, across) in pixels.iter_mut().zip(&across) {
                // Light adds as about the square of a colour's numbers.
                let mut light = [0.0f32; 3];
                for &(row, height) in down {
                    let row = if self.y.downwards { row } else { rows - 1 - row };
                    for &(column, width) in across {
                        let colour = items[row * columns + column].colour.map(f32::from);
                        (0..3).for_each(|i| light[i] += width * height * colour[i] * colour[i]);
                    }
                }
                let [r, g, b] = light.map(|light| (light.sqrt() + 0.5) as u8);
                *pixel = [r, g, b, 255];
            }
        }
        // What is painted over the cells.
        let mut over: Vec<(&'static str, Rect, Datum)> = Vec::new();
        if underlined && self.has(Flag::Exception) {
            // The marks have a lane of their own under each row, and so hide no value.
            for first in (0..items.len()).step_by(columns) {
                let cell = self.rect(first, chart.area);
                let top = cell.bottom - 3.0 * underline(cell).height();
                let gutter = Rect { top, right: chart.area.right, ..cell };
                over.push(("gutter", gutter, Datum::new(items[first].at, WHITE)));
            }
            for cell in (0..items.len()).filter(|&cell| self.flags[cell] == Flag::Exception) {
                let line = underline(self.rect(cell, chart.area));
                let ((x, y), height) = (line.centre(), line.height());
                let width = line.width().max(SMALLEST_FLAG / 2.0);
                let mark = Rect::around((x, y - 1.5 * height), width, height);
                over.push(("exception", mark, Datum { colour: accent, ..items[cell] }));
            }
        }
        over.iter().for_each(|&(_, rect, item)| image.fill(rect, item.colour));
        let (cell, count) = (self.rect(0, chart.area), flagged().count());
        let (width, height) = (cell.width().max(SMALLEST_FLAG), cell.height().max(SMALLEST_FLAG));
        let enlarged = cell.width().min(cell.height()) < SMALLEST_FLAG
            && count as f64 * width * height < 0.04 * chart.area.width() * chart.area.height();
        for cell in flagged().filter(|_| enlarged || count <= MOST_BOXES) {
            let mut rect = self.rect(cell, chart.area);
            if enlarged {
                rect = Rect::around(rect.centre(), width, height);
                image.fill(rect, accent);
            }
            over.push((self.flags[cell].role(), rect, items[cell]));
        }
        chart.drawing.add("cells", WHITE, Geometry::Image(image));
        chart.panel.layers.push(Layer { role: "cell", form: Look::Cells { columns }, items });
        for (role, rect, item) in over {
            chart.panel.note(role, Look::Boxes { rects: vec![rect], outline: 0.0 }, item);
        }
    }
}

fn underline(cell: Rect) -> Rect {
    Rect { top: cell.bottom - (0.13 * cell.height()).min(1.2), ..cell }
}

fn is_nearly_square(columns: f64, rows: f64) -> bool {
    (0.6..=2.5).contains(&(columns / rows))
}

/// For each of `pixels`, the cells under it and the part of it that each covers.
fn covers(pixels: usize, cells: usize) -> Vec<Vec<(usize, f32)>> {
    let cover = |pixel: usize| {
        let (from, to) = (pixel * cells, (pixel + 1) * cells);
        let part = |cell: usize| to.min((cell + 1) * pixels) - from.max(cell * pixels);
        (from / pixels..to.div_ceil(pixels)).map(|c| (c, part(c) as f32 / cells as f32)).collect()
    };
    (0..pixels).map(cover).collect()
}
