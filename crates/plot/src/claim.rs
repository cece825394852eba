//! A period that a table states, and how a figure shows it.

use grundy_core::period::Period;

use crate::chart::Chart;
use crate::geometry::{Rect, Symbol};
use crate::layers::{Datum, LegendKey};
use crate::series::Series;
use crate::theme::SHADE;
use crate::{PlotSettings, words};

/// A period that the metadata states.
#[derive(Clone, Copy, Debug)]
pub struct StatedPeriod {
    pub period: Period,
    pub proved: bool,
    /// It is the period of the outcomes, and the values may not follow it.
    pub of_outcomes: bool,
    /// The figure shows outcomes alone, whose own period may be shorter than that of the values.
    pub over_outcomes: bool,
}

impl StatedPeriod {
    /// Such as "period 12 (proved)".
    pub fn words(&self) -> String {
        let Period { period, saltus, .. } = self.period;
        let of = match (self.of_outcomes, self.over_outcomes) {
            (true, _) => "outcome ",
            (false, true) => "Grundy ",
            (false, false) => "",
        };
        let saltus =
            if saltus > 0 { format!(", saltus {}", words::whole(saltus)) } else { "".into() };
        let status = if self.proved { "proved" } else { "conjectured, not proved" };
        format!("{of}period {}{saltus} ({status})", words::whole(period))
    }

    /// The legend of [`Self::mark`].
    pub fn keys(self, settings: &PlotSettings) -> Vec<LegendKey> {
        let preperiod = format!("preperiod {}", words::whole(self.period.preperiod));
        let preperiod = match self.period.preperiod {
            0 => LegendKey::note(preperiod),
            _ => LegendKey::new(Symbol::Square, SHADE, preperiod),
        };
        vec![preperiod, LegendKey::new(Symbol::Square, settings.palette.tint, self.words())]
    }

    /// Shades the preperiod and the first whole period in view.
    pub fn mark(self, chart: &mut Chart, heaps: &Series) {
        let (area, tint) = (chart.area, chart.settings.palette.tint);
        let (preperiod, period) =
            (i128::from(self.period.preperiod), i128::from(self.period.period));
        let edge = |heap: i128| {
            let place = chart.x.at((heap - i128::from(heaps.origin)) as f64 - 0.5);
            place.clamp(area.left, area.right)
        };
        let first = i128::from(heaps.exact(heaps.lo.max(chart.x.axis.least().ceil())));
        let start = preperiod + ((first - preperiod).max(0) + period - 1) / period * period;
        let (left, right) = (edge(start), edge(start + period));
        // A band stands for its first heap, and its value is its length.
        let band = |first: i128, length: i128, colour| {
            let at = ((first - i128::from(heaps.origin)) as f64, f64::NAN);
            Datum { at, value: length as f64, colour }
        };
        if preperiod > first.max(0) {
            chart.block("preperiod", Rect { right: left, ..area }, band(0, preperiod, SHADE));
        }
        if left < area.right {
            let right = right.max(left + 0.6).min(area.right);
            chart.block("period", Rect { left, right, ..area }, band(start, period, tint));
        }
    }
}
