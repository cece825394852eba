//! Colours that stand for values, with their colour bar or legend.

use std::collections::HashMap;

use grundy_core::Result;

use crate::axis::{Axis, PlacedAxis};
use crate::drawing::Drawing;
use crate::geometry::{DRAW, Geometry, Rect, Role, Symbol, UNSETTLED};
use crate::layers::LegendKey;
use crate::rows::PackedRows;
use crate::theme::{Rgb, ink_on};
use crate::{PlotSettings, Scale};

/// Where the ramp starts for cells that touch, and for specks that must show on white.
pub const PALE: f64 = 0.0;
pub const FIRM: f64 = 0.3;

/// A bar of at most this many whole values shows each as a block.
const MOST_BLOCKS: f64 = 24.0;
/// Categories that are counted; later ones are among the "others".
const MOST_COUNTED: usize = 1 << 16;

#[derive(Clone)]
pub enum Shades {
    Ramp {
        axis: Axis,
        colours: Vec<Rgb>,
    },
    /// Values with their names and colours, the commonest first; then the colour of all others.
    Classes {
        label: String,
        classes: Vec<(f64, String, Rgb)>,
        others: Option<Rgb>,
        /// Whether the legend keeps this order too.
        is_ordered: bool,
    },
}

impl Shades {
    pub fn ramp(axis: Axis, lightest: f64, settings: &PlotSettings) -> Self {
        Self::Ramp { axis, colours: settings.palette.ramp(lightest) }
    }

    /// The colours for column `column` of `rows`: log if `log` is, unless the options say.
    pub fn of<const N: usize>(
        rows: &PackedRows<N>,
        column: usize,
        log: bool,
        lightest: f64,
        settings: &PlotSettings,
    ) -> Result<Self> {
        let series = &rows.series[column];
        match settings.colour_scale {
            Some(Scale::Categorical) => {}
            None if series.is_text() => {}
            scale => {
                series.need_numbers()?;
                return Ok(Self::ramp(Axis::of(series, scale, log)?, lightest, settings));
            }
        }
        let mut counts: HashMap<u64, u64> = HashMap::new();
        rows.each(|row| {
            let bits = (row[column] + 0.0).to_bits();
            if !row[column].is_nan() && (counts.len() < MOST_COUNTED || counts.contains_key(&bits))
            {
                *counts.entry(bits).or_default() += 1;
            }
        })?;
        let palette = settings.palette.classes;
        let mut values: Vec<_> = counts.iter().map(|(&v, &n)| (f64::from_bits(v), n)).collect();
        values.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.total_cmp(&b.0)));
        let others = (values.len() > palette.len()).then(|| palette[palette.len() - 1]);
        values.truncate(palette.len() - usize::from(others.is_some()));
        let classes =
            values.iter().zip(palette).map(|(&(v, _), &ink)| (v, series.text(v), ink)).collect();
        Ok(Self::Classes { label: series.label(), classes, others, is_ordered: false })
    }

    /// Leaves out the least value, `zero`, which gets the colour `accent`. No category keeps a colour
    /// like that.
    pub fn without(mut self, zero: f64, accent: Rgb) -> Self {
        match &mut self {
            Self::Ramp { axis, .. } if axis.zero && zero == 0.0 => axis.zero = false,
            Self::Ramp { axis, .. } if axis.whole && axis.lo == zero => axis.lo += 1.0,
            Self::Ramp { .. } => {}
            Self::Classes { classes, others, .. } => {
                let (count, mut colours) =
                    (classes.len(), Vec::from_iter(classes.iter().map(|c| c.2)));
                classes.retain(|class| class.0 != zero);
                if classes.len() < count || (others.is_some() && !zero.is_nan()) {
                    let apart = |colour: Rgb| {
                        (0..3).map(|i| u32::from(colour[i].abs_diff(accent[i]))).sum::<u32>()
                    };
                    let nearest = colours.iter().copied().min_by_key(|&colour| apart(colour));
                    colours.retain(|&colour| Some(colour) != nearest);
                    classes.truncate(colours.len());
                    classes.iter_mut().zip(colours).for_each(|(class, colour)| class.2 = colour);
                }
            }
        }
        self
    }

    /// Says which value [`Shades::keep`] shows of those that share a cell: on the colour bar, or
    /// else in a note.
    pub fn note_crowding(&mut self) -> Option<LegendKey> {
        match self {
            Self::Ramp { axis, .. } => axis.label += ", highest in the cell",
            Self::Classes { .. } => {
                return Some(LegendKey::note("a cell shows its rarest category"));
            }
        }
        None
    }

    pub fn colour(&self, value: f64) -> Rgb {
        match self {
            Self::Ramp { axis, colours } => {
                colours[(axis.share(value).clamp(0.0, 1.0) * 255.0).round() as usize]
            }
            Self::Classes { classes, others, .. } => {
                let class = classes.iter().find(|class| class.0 == value);
                class.map(|class| class.2).or(*others).unwrap_or_default()
            }
        }
    }

    /// Of two values in one place, the one to show: the larger, or the rarer category. So a single
    /// outlier stays visible. NaN is no value.
    #[inline]
    pub fn keep(&self, a: f64, b: f64) -> f64 {
        match self {
            Self::Classes { classes, .. } if !a.is_nan() && !b.is_nan() => {
                let rank = |v| classes.iter().position(|c| c.0 == v).unwrap_or(classes.len());
                if (rank(b), b) > (rank(a), a) { b } else { a }
            }
            _ => a.max(b),
        }
    }

    /// The mark that a value has besides its colour, if it is a draw or an unknown outcome.
    pub fn sign(&self, value: f64) -> Option<(Role, Symbol)> {
        let Self::Classes { classes, is_ordered: true, .. } = self else { return None };
        let name = &classes.iter().find(|class| class.0 == value)?.1;
        [DRAW, UNSETTLED].into_iter().find(|sign| sign.0 == name)
    }

    fn blocks(axis: &Axis) -> bool {
        axis.whole && !axis.log && axis.hi - axis.lo < MOST_BLOCKS
    }

    /// The colour bar's axis, if there is one.
    pub fn bar(&self) -> Option<Axis> {
        let Self::Ramp { axis, .. } = self else { return None };
        let spare = if Self::blocks(axis) { 0.5 } else { 0.0 };
        Some(Axis { lo: axis.lo - spare, hi: axis.hi + spare, ..axis.clone() })
    }

    /// The bar's colours, in equal steps along it.
    pub fn steps(&self) -> Vec<Rgb> {
        match self {
            Self::Ramp { axis, .. } if Self::blocks(axis) => {
                let values = (0..=(axis.hi - axis.lo) as u32).map(|i| axis.lo + f64::from(i));
                values.map(|value| self.colour(value)).collect()
            }
            Self::Ramp { colours, .. } => colours.clone(),
            Self::Classes { .. } => Vec::new(),
        }
    }

    /// The same scale in the colours of `ramp`, which change fastest where `values` are most
    /// crowded. Greys differ too little to spend many on values that hardly occur.
    pub fn spread(&self, values: &[f64], ramp: &[Rgb]) -> Self {
        let Self::Ramp { axis, .. } = self else { return self.clone() };
        let mut counts = [0.0; 256];
        for &value in values.iter().filter(|value| !value.is_nan()) {
            counts[(axis.share(value).clamp(0.0, 1.0) * 255.0).round() as usize] += 1.0;
        }
        let (total, mut below) = (counts.iter().sum::<f64>().max(1.0), 0.0);
        let colour = |(step, count): (usize, f64)| {
            below += count;
            let rank = 255.0 * (below - count / 2.0) / total;
            ramp[(0.4 * step as f64 + 0.6 * rank).round() as usize]
        };
        Self::Ramp {
            axis: axis.clone(),
            colours: counts.into_iter().enumerate().map(colour).collect(),
        }
    }

    pub fn draw_bar(&self, drawing: &mut Drawing, rect: Rect, placed: &PlacedAxis) {
        let Self::Ramp { axis, colours } = self else { return };
        // Each block reaches the top and the next covers it, so no seams show.
        let mut block = |bottom: f64, colour| {
            drawing.add("bar", colour, Geometry::Box(Rect { bottom, ..rect }));
        };
        if Self::blocks(axis) {
            for (step, colour) in self.steps().into_iter().enumerate() {
                block(placed.at(axis.lo + step as f64 - 0.5), colour);
            }
        } else {
            for (step, &colour) in colours.iter().enumerate().step_by(3) {
                block(rect.bottom - rect.height() * step as f64 / 258.0, colour);
            }
        }
    }

    /// The legend of categories, in the order of their values unless they have their own.
    pub fn keys(&self, settings: &PlotSettings) -> Vec<LegendKey> {
        let Self::Classes { label, classes, others, is_ordered } = self else { return Vec::new() };
        let mut classes = classes.clone();
        if !is_ordered {
            classes.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let label = settings.given.color_label.as_ref().unwrap_or(label);
        let heading = (!label.is_empty()).then(|| LegendKey::note(format!("{label}:")));
        let keys = classes.into_iter().map(|(value, name, colour)| {
            let key = LegendKey::new(Symbol::Square, colour, name);
            self.sign(value).into_iter().fold(key, |key, sign| key.under(sign.1, ink_on(colour)))
        });
        let others = others.map(|colour| LegendKey::new(Symbol::Square, colour, "others"));
        heading.into_iter().chain(keys).chain(others).collect()
    }
}
