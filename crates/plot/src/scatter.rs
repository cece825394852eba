//! Points against two axes: dots while they are few, and their density when they are many.

use grundy_core::Result;

use crate::PlotSettings;
use crate::axis::{Axis, Labels};
use crate::bins::Bins;
use crate::chart::{Chart, RATIO};
use crate::drawing::{Geometry, Image, Point, Rect, Rgb, Symbol};
use crate::page::LegendKey;
use crate::rows::PackedRows;
use crate::shades::{FIRM, Shades};

/// More points than this are binned. More dots stay exact under zoom, but make large files.
pub const MOST_DOTS: u64 = 5000;
/// The side of a bin, in points: small enough for detail, and large enough to print.
const BIN: f64 = 0.7;
/// Columns at least this far apart, in points, are drawn as stacks of dashes.
const WIDE_COLUMN: f64 = 3.5;
/// The most isolated bins that get a dot of their own.
const MOST_ISOLATED: usize = 600;

pub struct Scatter {
    xs: Bins,
    ys: Bins,
    /// Points in each bin, column by column.
    counts: Vec<u32>,
    /// The value that colours each bin, if a column does.
    tints: Vec<f64>,
    /// Every point and its colour's value, if they are few.
    dots: Option<Vec<[f64; 3]>>,
    /// The colours show each bin's part of its column, and not its count.
    shares: bool,
    wide: bool,
    /// The highest point of each column.
    peaks: Vec<Peak>,
    pub shades: Option<Shades>,
}

impl Scatter {
    /// Room for about `points` points, whose pattern along x may repeat after `period`.
    pub fn new(x: &Axis, y: &Axis, points: u64, period: u64, settings: &PlotSettings) -> Self {
        let (width, height) = settings.rough_plot(RATIO);
        let side = BIN.max(2.0 * settings.pixel()).max(width / 1500.0);
        let xs = Bins::new(x, width / side, period);
        let closest = width * (x.share(x.hi) - x.share(x.hi - 1.0));
        let wide = xs.are_single() && closest >= WIDE_COLUMN;
        let ys = Bins::new(y, height / if wide { 1.6 * side } else { side }, 1);
        let counts = vec![0; xs.count() * ys.count()];
        let dots = (points <= MOST_DOTS).then(Vec::new);
        let peaks = vec![Peak { x: 0.0, y: f64::NEG_INFINITY, row: 0 }; xs.count()];
        Self { xs, ys, counts, tints: Vec::new(), dots, shares: false, wide, peaks, shades: None }
    }

    /// Colours the points by the third column of `rows`, if the author chose one.
    pub fn tinted<const N: usize>(
        self,
        rows: &PackedRows<N>,
        settings: &PlotSettings,
    ) -> Result<Self> {
        let shades =
            settings.given.color.as_ref().map(|_| Shades::of(rows, 2, false, FIRM, settings));
        Ok(Self { shades: shades.transpose()?, ..self })
    }

    /// Adds the point of the table's row `row`, with the value that colours it.
    #[inline(always)]
    pub fn add(&mut self, x: f64, y: f64, tint: f64, row: u64) {
        let column = self.xs.of(x);
        // Ties go to the least x, and then to the earlier row.
        let peak = &mut self.peaks[column];
        if y >= peak.y && (y > peak.y || x < peak.x) {
            *peak = Peak { x, y, row };
        }
        let bin = column * self.ys.count() + self.ys.of(y);
        self.counts[bin] = self.counts[bin].saturating_add(1);
        if let Some(shades) = &self.shades {
            self.tints.resize(self.counts.len(), f64::NAN);
            self.tints[bin] = shades.keep(self.tints[bin], tint);
        }
        if let Some(dots) = &mut self.dots {
            dots.push([x, y, tint]);
        }
    }

    pub fn peaks(&self) -> Vec<Peak> {
        self.peaks.iter().copied().filter(|peak| peak.y.is_finite()).collect()
    }

    /// The peaks that are higher than everything to their left.
    pub fn records(&self) -> Vec<Peak> {
        let mut records = self.peaks();
        records.dedup_by(|next, record| next.y <= record.y);
        records
    }

    fn columns(&self) -> impl Iterator<Item = &[u32]> {
        self.counts.chunks(self.ys.count())
    }

    /// Colours each bin by how many `things` it holds, unless it has colours or dots are drawn.
    pub fn colour_by_count(&mut self, things: &str, settings: &PlotSettings) {
        let most = self.counts.iter().copied().max().unwrap_or(0);
        if self.shades.is_some() || most <= 1 || (self.dots.is_some() && !self.wide) {
            return;
        }
        self.dots = None;
        let axis = if most < 12 { Axis::linear } else { Axis::log };
        self.shades = Some(Shades::ramp(axis(things, 1.0, most.into(), true), FIRM, settings));
    }

    /// The same, by each bin's part of the `things` in its column.
    pub fn colour_by_share(&mut self, things: &str, settings: &PlotSettings) {
        let (mut least, mut most) = (1.0f64, 0.0f64);
        for column in self.columns() {
            let total: f64 = column.iter().copied().map(f64::from).sum();
            for share in column.iter().filter(|&&n| n > 0).map(|&n| f64::from(n) / total) {
                (least, most) = (least.min(share), most.max(share));
            }
        }
        if self.shades.is_some() || self.dots.is_some() || least >= most {
            return;
        }
        self.shares = true;
        let label = format!("share of nearby {things}");
        let axis = Axis::log(label, least.min(most / 10.0), most, false);
        self.shades = Some(Shades::ramp(Axis { labels: Labels::Percent, ..axis }, FIRM, settings));
    }

    /// Says which colour shows, if some mark stands for several points.
    pub fn note_crowding(&mut self) -> Option<LegendKey> {
        self.shades.as_mut().filter(|_| self.counts.iter().any(|&count| count > 1))?.note_crowding()
    }

    /// The radius of a dot.
    pub fn radius(&self, chart: &Chart) -> f64 {
        let dots = self.dots.as_ref().map_or(f64::MAX, |dots| dots.len() as f64);
        (0.032 * (chart.area.width() * chart.area.height()).sqrt() / dots.powf(0.3))
            .clamp(0.55, 1.9)
    }

    pub fn draw(&mut self, chart: &mut Chart) {
        let (plain, shades) = (chart.settings.palette.data, self.shades.as_ref());
        let colour = |value: f64| shades.filter(|_| !value.is_nan()).map(|s| s.colour(value));
        let radius = self.radius(chart);
        if let Some(dots) = &mut self.dots {
            dots.sort_by_key(|dot| dot.map(f64::to_bits));
            dots.dedup_by(|next, kept| {
                let same = next[..2] == kept[..2];
                kept[2] = shades.filter(|_| same).map_or(kept[2], |s| s.keep(kept[2], next[2]));
                same
            });
            for &[x, y, tint] in dots.iter() {
                let (at, ink) = (chart.at((x, y)), colour(tint).unwrap_or(plain));
                chart.drawing.symbol("point", ink, Symbol::Dot, at, radius);
                chart.keep_clear(Rect::around(at, 2.0 * radius, 2.0 * radius));
            }
            return;
        }
        let rows: Vec<_> = (0..self.ys.count()).map(|i| self.ys.place(i, &chart.y)).collect();
        let mut bins: Vec<(usize, Rect, Rgb)> = Vec::new();
        for (i, column) in self.columns().enumerate() {
            let (x, width) = self.xs.place(i, &chart.x);
            let width = if self.wide { (0.62 * width).min(11.0) } else { width.clamp(BIN, 2.6) };
            let total = if self.shares { column.iter().copied().map(f64::from).sum() } else { 1.0 };
            let first = bins.len();
            for (j, &count) in column.iter().enumerate().filter(|(_, count)| **count > 0) {
                let bin = i * rows.len() + j;
                let weight =
                    self.ys.weight(j) * if self.shares { 1.0 / total } else { self.xs.weight(i) };
                let value = self.tints.get(bin).copied().unwrap_or(f64::from(count) * weight);
                let (y, height) = rows[j];
                let rect = Rect::around((x, y), width, height.clamp(BIN, 2.4));
                bins.push((bin, rect, colour(value).unwrap_or(plain)));
            }
            if let [(_, low, _), .., (_, high, _)] | [(_, low @ high, _)] = &bins[first..] {
                chart.keep_clear(Rect { top: high.top, ..*low });
            }
        }
        if self.wide {
            for (i, &(_, mut rect, ink)) in bins.iter().enumerate() {
                // Reaching under a neighbour leaves no seam.
                let next = bins.get(i + 1).filter(|next| (next.1.bottom - rect.top).abs() < 0.25);
                rect.top = next
                    .filter(|next| next.1.left == rect.left)
                    .map_or(rect.top, |next| next.1.centre().1);
                chart.drawing.add("bin", ink, Geometry::Box(rect));
            }
            return;
        }
        let mut image = Image::clear(chart.area, chart.settings.pixel());
        bins.iter().for_each(|&(_, rect, ink)| image.fill(rect, ink));
        chart.drawing.add("density", plain, Geometry::Image(image));
        // A speck is lost in print, so a bin with hardly a neighbour gets a dot.
        for reach in [3, 8, 20] {
            let alone = bins.iter().filter(|(bin, ..)| self.is_isolated(*bin, reach));
            let isolated: Vec<_> = alone.take(MOST_ISOLATED + 1).collect();
            if isolated.len() <= MOST_ISOLATED {
                for (_, rect, ink) in isolated {
                    chart.drawing.symbol("outlier", *ink, Symbol::Dot, rect.centre(), 0.85);
                }
                break;
            }
        }
    }

    /// Whether at most one other bin within `reach` holds a point.
    fn is_isolated(&self, bin: usize, reach: usize) -> bool {
        let height = self.ys.count();
        let near = |at: usize, end: usize| at.saturating_sub(reach)..(at + reach + 1).min(end);
        let columns = near(bin / height, self.xs.count());
        let around = columns.flat_map(|i| &self.counts[i * height..][near(bin % height, height)]);
        around.filter(|&&count| count > 0).nth(2).is_none()
    }
}

/// Points that get a symbol, thinned to one for each small patch of the plot.
pub struct Markers {
    xs: Bins,
    ys: Bins,
    patches: Vec<Option<Point>>,
    pub count: u64,
}

impl Markers {
    pub fn new(x: &Axis, y: &Axis, settings: &PlotSettings) -> Self {
        let (width, height) = settings.rough_plot(RATIO);
        let side = (width / 200.0).max(1.3);
        let (xs, ys) = (Bins::new(x, width / side, 1), Bins::new(y, height / side, 1));
        Self { patches: vec![None; xs.count() * ys.count()], xs, ys, count: 0 }
    }

    pub fn add(&mut self, x: f64, y: f64) {
        let patch = &mut self.patches[self.xs.of(x) * self.ys.count() + self.ys.of(y)];
        // The highest, so that the order of the rows does not matter.
        if patch.is_none_or(|old| (y, x) > (old.1, old.0)) {
            *patch = Some((x, y));
        }
        self.count += 1;
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.patches.iter().flatten().copied()
    }

    pub fn draw(&self, chart: &mut Chart, role: &'static str, symbol: Symbol, radius: f64) {
        for point in self.points() {
            let at = chart.at(point);
            chart.drawing.symbol(role, chart.settings.palette.accent, symbol, at, radius);
            chart.keep_clear(Rect::around(at, 2.0 * radius, 2.0 * radius));
        }
    }
}

/// The highest point of a column of bins, and the row of the table that has it.
#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub x: f64,
    pub y: f64,
    pub row: u64,
}
