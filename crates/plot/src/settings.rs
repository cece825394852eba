//! What an author can choose about a figure.

use grundy_core::text::{grouped, suggestion};
use grundy_core::{Error, Result, argument};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::font::{self, Font};
use crate::limits::AxisEnds;
use crate::theme::{Palette, Theme};

/// A plot's height as a part of its width, unless its data have a shape.
pub const RATIO: f64 = 0.62;
const MM: f64 = 72.0 / 25.4;

/// The named widths, in millimetres. The first, which fits LaTeX's `article`, is the default.
const PRESETS: [(&str, f64); 3] = [("text", 120.0), ("one-column", 85.0), ("two-column", 175.0)];

/// A figure's sides, in millimetres.
const SIDES: std::ops::RangeInclusive<f64> = 20.0..=1200.0;
/// The least side of a page of several plots that another program draws.
const PAGE_IN_FONT_SIZES: f64 = 26.0;
/// At four bytes a pixel, in a few copies, this keeps a figure under 512 MB.
const MOST_PIXELS: f64 = 25e6;
/// The most heaps in a row of `wrap`.
const WIDEST_ROW: u64 = 100_000_000;
const LONGEST_TEXT: usize = 500;

/// A figure's size in points. With no height, each kind takes what it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: Option<f64>,
}

impl Size {
    /// Reads `one-column`, `85mm`, `85x60mm`, `8.5cm x 6cm` or `3.3,2.5in`.
    pub fn parse(typed: &str) -> Result<Self> {
        let text = typed.trim().to_lowercase();
        let name = text.replace(['_', ' '], "-").replace("1-", "one-").replace("2-", "two-");
        let name = name.trim_end_matches('s').replace('-', "");
        if let Some((_, mm)) = PRESETS.iter().find(|(preset, _)| preset.replace('-', "") == name) {
            return Ok(Self { width: mm * MM, height: None });
        }
        let wrong = |why: &str| {
            Error::input(format!(
                "the figure size '{typed}' {why}; write 85x60mm, 3.3x2.5in, a width alone such as \
                 120mm, one-column or two-column{}",
                suggestion(&text, PRESETS.map(|(name, _)| name))
            ))
        };
        // Beside an x, a comma can only be a decimal comma.
        let crosses = ['x', '×', '*'];
        let text = if text.contains(crosses) { text.replace(',', ".") } else { text.clone() };
        let mut sides = Vec::new();
        for side in text.split(|c| crosses.contains(&c) || c == ',') {
            let side = side.trim();
            let number = side.trim_end_matches(|c: char| c.is_alphabetic() || c == '"');
            let unit = match &side[number.len()..] {
                "" => None,
                "mm" => Some(MM),
                "cm" => Some(10.0 * MM),
                "in" | "inch" | "inches" | "\"" => Some(72.0),
                "pt" => Some(1.0),
                _ => return Err(wrong("is not understood")),
            };
            let number: f64 = number.trim().parse().map_err(|_| wrong("is not understood"))?;
            sides.push((number, unit));
        }
        let unit = sides.iter().find_map(|side| side.1).ok_or_else(|| wrong("has no unit"))?;
        let points: Vec<f64> = sides.iter().map(|(n, own)| n * own.unwrap_or(unit)).collect();
        if points.len() > 2 {
            return Err(wrong("has more than two sides"));
        }
        if !points.iter().all(|side| SIDES.contains(&((side / MM * 1e6).round() / 1e6))) {
            let (least, most) = SIDES.into_inner();
            return Err(wrong(&format!("has a side outside {least} to {most} mm")));
        }
        Ok(Self { width: points[0], height: points.get(1).copied() })
    }
}

crate::choice! {
    /// How values are spread along an axis or over colours.
    Scale, "scale" {
        /// Equal differences take equal room.
        Linear = ["linear"],
        /// Equal ratios take equal room.
        Log = ["log"],
        /// A colour a value. Not for axes.
        Categorical = ["categorical"],
    }
}

/// The look of a figure. `None` leaves the choice to the figure, and empty text is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FigureOptions {
    /// `85x60mm`, `3.3x2.5in`, a width alone, `one-column` or `two-column`. The default is `120mm`.
    pub figsize: Option<String>,
    /// Pixels to the inch, of a PNG and of the dense layers in every format. The default is 300.
    pub dpi: Option<u64>,
    /// The size of labels in points. The default is 9.
    pub font_size: Option<f64>,
    /// A [`Theme`]: `color` or `gray`.
    pub theme: Option<String>,
    /// The title.
    pub title: Option<String>,
    /// The label of the horizontal axis.
    pub xlabel: Option<String>,
    /// The label of the vertical axis.
    pub ylabel: Option<String>,
    /// The label of the colour bar.
    pub color_label: Option<String>,
    /// The column along the horizontal axis.
    pub x: Option<String>,
    /// The column along the vertical axis.
    pub y: Option<String>,
    /// The column that colours show.
    pub color: Option<String>,
    /// A [`Scale`], `linear` or `log`, for the horizontal axis.
    pub xscale: Option<String>,
    /// A [`Scale`], `linear` or `log`, for the vertical axis.
    pub yscale: Option<String>,
    /// A [`Scale`], `linear`, `log` or `categorical`, for the colours.
    pub scale: Option<String>,
    /// The ends of the horizontal axis, such as `0..100`. Either may be left out.
    pub xlim: Option<String>,
    /// The ends of the vertical axis.
    pub ylim: Option<String>,
    /// A formula to draw over the data: an expression in x, or what `fit` gives as its `check`.
    pub curve: Option<String>,
    /// A [`Font`]: `sans` or `serif`.
    pub font: Option<String>,
    /// Text between dollar signs is mathematics, where LaTeX or matplotlib sets it.
    pub math: bool,
    /// Leaves out the legend.
    pub no_legend: bool,
    /// Leaves the records unmarked.
    pub no_records: bool,
    /// A grid has row 0 at the top.
    pub flip_y: bool,
}

/// Everything but the data, ready for use. `None` leaves the choice to the kind.
#[derive(Clone, Debug)]
pub struct PlotSettings {
    /// For its text and its columns, which need no reading.
    pub given: FigureOptions,
    pub size: Size,
    pub dpi: u32,
    /// The size of labels, in points. Ticks and legends are a little smaller.
    pub font_size: f64,
    pub font: Font,
    pub palette: &'static Palette,
    pub x_scale: Option<Scale>,
    pub y_scale: Option<Scale>,
    pub colour_scale: Option<Scale>,
    pub x_limits: AxisEnds,
    pub y_limits: AxisEnds,
    /// Heaps in a row of `wrap`.
    pub width: Option<u64>,
    /// The longest candidate of `periodicity`.
    pub periods: Option<u64>,
    /// Only the zeros.
    pub p_positions: bool,
    /// If not, the figure is a panel, whose legend and colour bar stand elsewhere.
    pub has_legend: bool,
    /// A position without its answer.
    pub blank: bool,
    /// The plot's width and height, if another program will draw it at that size.
    pub area: Option<(f64, f64)>,
}

impl PlotSettings {
    pub fn new(given: &FigureOptions) -> Result<Self> {
        let scale = |name: &Option<String>| name.as_deref().map(str::parse).transpose();
        let usual_size = Size { width: PRESETS[0].1 * MM, height: None };
        let mut settings = Self {
            given: given.clone(),
            size: given.figsize.as_deref().map_or(Ok(usual_size), Size::parse)?,
            dpi: given.dpi.map_or(300, |dpi| dpi.try_into().unwrap_or(u32::MAX)),
            font_size: given.font_size.unwrap_or(9.0),
            font: given.font.as_deref().map_or(Ok(Font::Sans), str::parse)?,
            palette: given.theme.as_deref().map_or(Ok(Theme::Color), str::parse)?.palette(),
            x_scale: scale(&given.xscale)?,
            y_scale: scale(&given.yscale)?,
            colour_scale: scale(&given.scale)?,
            x_limits: AxisEnds::parse("xlim", given.xlim.as_deref())?,
            y_limits: AxisEnds::parse("ylim", given.ylim.as_deref())?,
            blank: false,
            area: None,
            width: None,
            periods: None,
            p_positions: false,
            has_legend: true,
        };
        if given.dpi.is_none() {
            // A poster has fewer dots an inch, with room to spare for a tall figure.
            let inches = settings.size.width * settings.tallest() / (72.0 * 72.0);
            if inches * f64::from(settings.dpi).powi(2) > MOST_PIXELS {
                settings.dpi = (0.9 * MOST_PIXELS / inches).sqrt() as u32;
            }
        }
        settings.check()?;
        Ok(settings)
    }

    /// The same for a plot that another program will draw, `area` points wide and high.
    pub fn for_area(self, area: (f64, f64)) -> Self {
        let side = |points: f64| points.clamp(20.0, 1000.0);
        let area = (side(area.0), side(area.1));
        // Enough for any margins. The other program sets its own.
        let size = Size { width: area.0 + 40.0 * self.font_size, height: None };
        Self { area: Some(area), size, ..self }
    }

    /// The same for a page of several plots, which all share any such area.
    pub(crate) fn for_page(&self) -> Self {
        let Some((width, high)) = self.area else { return self.clone() };
        // The other program sets the text, so the size of the type only decides the gaps.
        let font_size = self.font_size.min(width.min(high) / PAGE_IN_FONT_SIZES).max(4.0);
        Self { size: Size { width, height: Some(high) }, area: None, font_size, ..self.clone() }
    }

    /// Finds what is wrong before any work is done.
    pub fn check(&self) -> Result<()> {
        let wrong = |name, why: &str| Err(Error::input(format!("{} {why}", argument(name))));
        if !(30..=2400).contains(&self.dpi) {
            return wrong("dpi", &format!("is {}, not from 30 to 2400", self.dpi));
        }
        if !(4.0..=48.0).contains(&self.font_size) {
            return wrong("font_size", &format!("is {}, not from 4 to 48 points", self.font_size));
        }
        let pixels = self.size.width * self.tallest() / self.pixel().powi(2);
        let pixels = self.area.map_or(pixels, |(wide, high)| wide * high / self.pixel().powi(2));
        if pixels > MOST_PIXELS {
            let [pixels, most] = [pixels, MOST_PIXELS].map(|count| grouped(count as u64));
            let [dpi, size] = ["dpi", "figsize"].map(argument);
            return Err(Error::limit(format!(
                "the figure could have {pixels} pixels, and the limit is {most}; lower {dpi} or {size}"
            )));
        }
        if [self.x_scale, self.y_scale].contains(&Some(Scale::Categorical)) {
            return Err(Error::input("an axis is linear or log; only colours are categorical"));
        }
        if self.width == Some(0) || self.periods == Some(0) {
            let name = if self.width == Some(0) { "width" } else { "periods" };
            return wrong(name, "must be at least 1");
        }
        if self.width.is_some_and(|width| width > WIDEST_ROW) {
            return Err(too_large("width", WIDEST_ROW));
        }
        let FigureOptions { title, xlabel, ylabel, color_label, .. } = &self.given;
        for text in [title, xlabel, ylabel, color_label].into_iter().flatten() {
            if text.chars().count() > LONGEST_TEXT {
                let message = format!("a title or label has at most {LONGEST_TEXT} characters");
                return Err(Error::limit(message));
            }
            if let Some(c) = font::missing(text) {
                let message = format!("the figures' font, DejaVu Sans, has no character {c:?}");
                return Err(Error::input(message));
            }
            if self.given.math {
                text.lines().try_for_each(grundy_core::typeset::check_formulas)?;
            }
        }
        self.given.curve.as_deref().map_or(Ok(()), crate::formula::check)
    }

    /// Whether the author has given this argument. A scale counts only if it is log.
    pub(crate) fn is_given(&self, name: &str) -> bool {
        match name {
            "width" => self.width.is_some(),
            "periods" => self.periods.is_some(),
            "p_positions" => self.p_positions,
            "blank" => self.blank,
            "xscale" => self.x_scale == Some(Scale::Log),
            "yscale" => self.y_scale == Some(Scale::Log),
            _ => !matches!(json!(self.given)[name], Value::Null | Value::Bool(false)),
        }
    }

    /// `text` broken into lines no wider than `room`.
    pub(crate) fn lines(&self, text: &str, size: f64, room: f64) -> Vec<String> {
        self.font.wrap(text, size, room, self.given.math)
    }

    /// The side of a pixel, in points.
    pub(crate) fn pixel(&self) -> f64 {
        72.0 / f64::from(self.dpi)
    }

    /// The size of ticks, legends and notes.
    pub(crate) fn small(&self) -> f64 {
        self.font_size * 8.0 / 9.0
    }

    /// About the greatest height that a figure takes.
    pub(crate) fn tallest(&self) -> f64 {
        self.size.height.unwrap_or(1.1 * self.size.width)
    }

    /// About the plot's width and height, for binning before the page is laid out.
    pub(crate) fn rough_plot(&self, ratio: f64) -> (f64, f64) {
        let width = (self.size.width - 9.0 * self.font_size).max(20.0);
        let height = self.size.height.map_or(width * ratio, |all| all - 7.0 * self.font_size);
        self.area.unwrap_or((width, height.max(20.0)))
    }
}

/// The error for an argument that is more than `most`.
pub fn too_large(name: &str, most: u64) -> Error {
    Error::limit(format!("{} is at most {}", argument(name), grouped(most)))
}

pub fn too_small() -> Error {
    let [size, font] = ["figsize", "font_size"].map(argument);
    Error::input(format!(
        "the figure is too small for its text; raise {size}, lower {font}, or shorten the title \
         and labels"
    ))
}

pub fn nothing_to_draw(why: &str) -> Error {
    Error::input(format!("{why}, so there is nothing to draw"))
}
