//! Points against two axes: dots while they are few, and their density when they are many.

use grundy_core::Result;

use crate::PlotSettings;
use crate::axis::{Axis, TickLabels};
use crate::bins::Bins;
use crate::chart::Chart;
use crate::geometry::{Geometry, Image, Point, Rect, Role, Symbol};
use crate::layers::{Datum, Layer, LegendKey, Look};
use crate::rows::PackedRows;
use crate::settings::RATIO;
use crate::shades::{FIRM, Shades};

/// More points than this are binned. More dots stay exact under zoom, but make large files.
pub const MOST_DOTS: u64 = 5000;
/// The side of a bin, in points: small enough for detail, and large enough to print.
const BIN: f64 = 0.7;
/// Columns at least this far apart, in points, are drawn as stacks of dashes.
const WIDE_COLUMN: f64 = 3.5;
/// The most isolated bins that get a dot of their own.
const MOST_ISOLATED: usize = 600;

#[derive(Default)]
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
    /// The axes, if they have the author's limits.
    limited: Option<[Axis; 2]>,
    /// The highest points to the left and to the right of the limits, which records must beat.
    beyond: [Peak; 2],
    /// For each column, its points above and below the limits.
    hidden: Vec<f64>,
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
        let limited = limited(x, y);
        let dots = (points <= MOST_DOTS || limited.is_some()).then(Vec::new);
        let none = Peak { x: 0.0, y: f64::NEG_INFINITY, row: 0 };
        let (peaks, beyond, hidden) = (vec![none; xs.count()], [none; 2], vec![0.0; xs.count()]);
        Self { xs, ys, counts, dots, wide, peaks, limited, beyond, hidden, ..Self::default() }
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
        if let Some([across, _]) = self.limited.as_ref().filter(|[across, _]| !across.shows(x)) {
            return self.beyond[usize::from(x > across.hi)].offer(Peak { x, y, row });
        }
        let column = self.xs.of(x);
        self.peaks[column].offer(Peak { x, y, row });
        if self.limited.as_ref().is_some_and(|[_, up]| !up.shows(y)) {
            self.hidden[column] += 1.0;
            return;
        }
        let bin = column * self.ys.count() + self.ys.of(y);
        self.counts[bin] = self.counts[bin].saturating_add(1);
        if let Some(shades) = &self.shades {
            self.tints.resize(self.counts.len(), f64::NAN);
            self.tints[bin] = shades.keep(self.tints[bin], tint);
        }
        if let Some(dots) = &mut self.dots {
            dots.push([x, y, tint]);
            self.dots.take_if(|dots| dots.len() as u64 > MOST_DOTS);
        }
    }

    /// The highest point of each column, and of all that the limits leave out on either side.
    pub fn peaks(&self) -> Vec<Peak> {
        let [left, right] = &self.beyond;
        [left]
            .into_iter()
            .chain(&self.peaks)
            .chain([right])
            .copied()
            .filter(|peak| peak.y.is_finite())
            .collect()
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

    /// The points in a column.
    fn total(&self, column: usize) -> f64 {
        let counts = &self.counts[column * self.ys.count()..][..self.ys.count()];
        self.hidden[column] + counts.iter().copied().map(f64::from).sum::<f64>()
    }

    /// Whether no column has two points.
    pub fn is_single_valued(&self) -> bool {
        (0..self.xs.count()).all(|column| self.total(column) <= 1.0)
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
        for (i, column) in self.columns().enumerate() {
            let total = self.total(i);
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
        self.shades =
            Some(Shades::ramp(Axis { labels: TickLabels::Percent, ..axis }, FIRM, settings));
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
            chart.draw_curve();
            dots.sort_by_key(|dot| dot.map(f64::to_bits));
            dots.dedup_by(|next, kept| {
                let same = next[..2] == kept[..2];
                kept[2] = shades.filter(|_| same).map_or(kept[2], |s| s.keep(kept[2], next[2]));
                same
            });
            for &[x, y, tint] in dots.iter() {
                let item = Datum { at: (x, y), value: tint, colour: colour(tint).unwrap_or(plain) };
                chart.point("point", Symbol::Dot, radius, item);
            }
            return;
        }
        let rows: Vec<_> = (0..self.ys.count()).map(|i| self.ys.place(i, &chart.y)).collect();
        let mut bins: Vec<(usize, Rect, Datum)> = Vec::new();
        for (i, column) in self.columns().enumerate() {
            let (x, width) = self.xs.place(i, &chart.x);
            let width = if self.wide { (0.62 * width).min(11.0) } else { width.clamp(BIN, 2.6) };
            let total = if self.shares { self.total(i) } else { 1.0 };
            let first = bins.len();
            for (j, &count) in column.iter().enumerate().filter(|(_, count)| **count > 0) {
                let bin = i * rows.len() + j;
                let weight =
                    self.ys.weight(j) * if self.shares { 1.0 / total } else { self.xs.weight(i) };
                let value = self.tints.get(bin).copied().unwrap_or(f64::from(count) * weight);
                let (y, height) = rows[j];
                let rect = Rect::around((x, y), width, height.clamp(BIN, 2.4));
                let at = (self.xs.middle(i, &chart.x.axis), self.ys.middle(j, &chart.y.axis));
                let colour = colour(value).unwrap_or(plain);
                // A reader is given the true count, which the colour only scales.
                let value = self.tints.get(bin).copied().unwrap_or(f64::from(count) / total);
                bins.push((bin, rect, Datum { at, value, colour }));
            }
            if let [(_, low, _), .., (_, high, _)] | [(_, low @ high, _)] = &bins[first..] {
                chart.taken.push(Rect { top: high.top, ..*low });
            }
        }
        if self.wide {
            for (i, &(_, mut rect, item)) in bins.iter().enumerate() {
                // Reaching under a neighbour leaves no seam.
                let next = bins.get(i + 1).filter(|next| (next.1.bottom - rect.top).abs() < 0.25);
                rect.top = next
                    .filter(|next| next.1.left == rect.left)
                    .map_or(rect.top, |next| next.1.centre().1);
                chart.block("bin", rect, item);
            }
            return;
        }
        let mut image = Image::clear(chart.area, chart.settings.pixel());
        bins.iter().for_each(|&(_, rect, item)| image.fill(rect, item.colour));
        let (rects, items) = bins.iter().map(|&(_, rect, item)| (rect, item)).unzip();
        chart.panel.layers.push(Layer {
            role: "density",
            form: Look::Boxes { rects, outline: 0.0 },
            items,
        });
        chart.drawing.add("density", plain, Geometry::Image(image));
        // A speck is lost in print, so a bin with hardly a neighbour gets a dot.
        for reach in [3, 8, 20] {
            let alone = bins.iter().filter(|(bin, ..)| self.is_isolated(*bin, reach));
            let isolated: Vec<_> = alone.take(MOST_ISOLATED + 1).collect();
            if isolated.len() <= MOST_ISOLATED {
                for (_, _, item) in isolated {
                    chart.point("outlier", Symbol::Dot, 0.85, *item);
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

fn limited(x: &Axis, y: &Axis) -> Option<[Axis; 2]> {
    [x.fixed, y.fixed].as_flattened().contains(&true).then(|| [x.clone(), y.clone()])
}

/// Points that get a symbol, thinned to one for each small patch of the plot.
pub struct Markers {
    xs: Bins,
    ys: Bins,
    patches: Vec<Option<Point>>,
    limited: Option<[Axis; 2]>,
    /// All that were added, shown or not.
    pub count: u64,
}

impl Markers {
    pub fn new(x: &Axis, y: &Axis, settings: &PlotSettings) -> Self {
        let (width, height) = settings.rough_plot(RATIO);
        let side = (width / 200.0).max(1.3);
        let (xs, ys) = (Bins::new(x, width / side, 1), Bins::new(y, height / side, 1));
        let patches = vec![None; xs.count() * ys.count()];
        Self { patches, xs, ys, limited: limited(x, y), count: 0 }
    }

    pub fn add(&mut self, x: f64, y: f64) {
        self.count += 1;
        if self.limited.as_ref().is_some_and(|[across, up]| !across.shows(x) || !up.shows(y)) {
            return;
        }
        let patch = &mut self.patches[self.xs.of(x) * self.ys.count() + self.ys.of(y)];
        // The highest, so that the order of the rows does not matter.
        if patch.is_none_or(|old| (y, x) > (old.1, old.0)) {
            *patch = Some((x, y));
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.patches.iter().flatten().copied()
    }

    pub fn draw(&self, chart: &mut Chart, role: Role, symbol: Symbol, radius: f64) {
        let accent = chart.settings.palette.accent;
        self.points().for_each(|at| chart.point(role, symbol, radius, Datum::new(at, accent)));
    }
}

/// The highest point of a column of bins, and the row of the table that has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Peak {
    pub x: f64,
    pub y: f64,
    pub row: u64,
}

impl Peak {
    pub fn at(&self) -> Point {
        (self.x, self.y)
    }

    /// Ties go to the least x, and then to the earlier row.
    #[inline(always)]
    fn offer(&mut self, other: Self) {
        if other.y >= self.y && (other.y > self.y || other.x < self.x) {
            *self = other;
        }
    }
}
