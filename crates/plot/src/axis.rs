//! Scales and their ticks, for axes and for colour bars.

use grundy_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::limits::AxisEnds;
use crate::series::Series;
use crate::settings::RATIO;
use crate::{Font, PlotSettings, Scale, words};

/// How a tick's number is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TickLabels {
    #[default]
    Numbers,
    /// 0.25 as 25%.
    Percent,
    /// Place i has the i-th name.
    Names(Vec<String>),
    /// Place i is the row that starts at heap `first` + i × `step`.
    Rows {
        first: i64,
        step: i64,
    },
    None,
}

impl TickLabels {
    pub fn of(series: &Series) -> Self {
        series.names().map_or(Self::Numbers, |names| Self::Names(words::names(names)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub label: String,
    pub lo: f64,
    pub hi: f64,
    /// Only whole numbers get ticks.
    pub whole: bool,
    pub log: bool,
    /// On a log axis, zeros have a place of their own below `lo`.
    pub zero: bool,
    /// Runs from the top down.
    pub downwards: bool,
    /// Free points before `lo` and after `hi`.
    pub pad: (f64, f64),
    pub labels: TickLabels,
    /// The column that it shows, if any, and what was subtracted from its cells.
    pub column: String,
    pub origin: i64,
    /// Whether the author gave `lo`, and `hi`.
    pub fixed: [bool; 2],
}

/// A tick's value, and its text if it is a major one.
pub type Tick = (f64, Option<String>);

impl Axis {
    pub fn linear(label: impl Into<String>, lo: f64, hi: f64, whole: bool) -> Self {
        let spare = if lo / 2.0 < hi / 2.0 { 0.0 } else { (lo.abs() * 1e-9).max(1.0) };
        let lo = if lo == 0.0 { lo } else { (lo - spare).max(f64::MIN) };
        Self { label: label.into(), lo, hi: (hi + spare).min(f64::MAX), whole, ..Self::default() }
    }

    /// A log axis from `lo`, which is positive.
    pub fn log(label: impl Into<String>, lo: f64, hi: f64, whole: bool) -> Self {
        let (lo, hi) = match lo {
            _ if lo.ln() < hi.ln() => (lo, hi),
            ..=1e300 => (lo, 2.0 * hi.max(lo)),
            _ => (lo / 2.0, hi),
        };
        Self { label: label.into(), lo, hi, whole, log: true, ..Self::default() }
    }

    /// The axis for a column. Unless `scale` says, it is log if `log` is and no value is negative.
    pub fn of(series: &Series, scale: Option<Scale>, log: bool) -> Result<Self> {
        let label = series.label();
        if series.present == 0 {
            return Ok(Self { labels: TickLabels::None, ..Self::linear(label, 0.0, 1.0, true) });
        }
        if scale == Some(Scale::Log) && (series.lo < 0.0 || series.is_text()) {
            let what = if series.is_text() { "text" } else { "negative values" };
            let name = &series.name;
            return Err(Error::input(format!("'{name}' has {what}, so its scale cannot be log")));
        }
        let log = scale.map_or(log && series.lo >= 0.0, |scale| scale == Scale::Log);
        let axis = if log && series.hi > 0.0 && !series.is_text() {
            let axis = Self::log(label, series.least_positive, series.hi, series.whole);
            Self { zero: series.lo == 0.0, ..axis }
        } else {
            let axis = Self::linear(label, series.lo, series.hi, series.whole);
            Self { labels: TickLabels::of(series), ..axis }
        };
        Ok(Self { column: series.name.clone(), origin: series.origin, ..axis })
    }

    /// The horizontal axis for a column, with the author's scale and limits.
    pub fn across(series: &Series, log: bool, settings: &PlotSettings) -> Result<Self> {
        let limits = settings.x_limits;
        Self::of(series, settings.x_scale, log && limits.are_positive())?.limited(limits)
    }

    /// The same, upright.
    pub fn up(series: &Series, log: bool, settings: &PlotSettings) -> Result<Self> {
        let limits = settings.y_limits;
        Self::of(series, settings.y_scale, log && limits.are_positive())?.limited(limits)
    }

    /// The axis with the ends that the author gave.
    pub fn limited(self, limits: AxisEnds) -> Result<Self> {
        if !limits.are_given() {
            return Ok(self);
        }
        if !matches!(self.labels, TickLabels::Numbers | TickLabels::Percent) {
            return Err(limits.error("needs an axis of numbers"));
        }
        let [from, to] = [limits.lo, limits.hi].map(|end| end.map(|end| end.place(self.origin)));
        if self.log && (from.is_some_and(|lo| lo < 0.0) || to.is_some_and(|hi| hi <= 0.0)) {
            return Err(limits.error("reaches below the ends of a log axis"));
        }
        // On a log axis, 0 stands for its own start.
        let from = from.filter(|&lo| !self.log || lo > 0.0);
        let (lo, hi) = (from.unwrap_or(self.lo), to.unwrap_or(self.hi));
        if lo >= hi || lo > self.hi || hi < self.least() {
            let [least, most] = [self.least(), self.hi].map(|end| end + self.origin as f64);
            let [least, most] = [least, most].map(words::number);
            return Err(limits.error(&format!("leaves out the data, from {least} to {most}")));
        }
        let (zero, whole) = (self.zero && from.is_none(), self.whole && lo.ceil() <= hi.floor());
        Ok(Self { lo, hi, zero, whole, fixed: [from.is_some(), to.is_some()], ..self })
    }

    /// Whether `value` is within the author's limits.
    #[inline]
    pub fn shows(&self, value: f64) -> bool {
        !(self.fixed[0] && value < self.lo || self.fixed[1] && value > self.hi)
    }

    /// The number that a reader takes `value` for.
    pub fn datum(&self, value: f64) -> f64 {
        match self.labels {
            TickLabels::Rows { first, step } => first as f64 + step as f64 * value,
            _ => value,
        }
    }

    /// The value that lies `part` of the way from `lo` to `hi`.
    pub fn spread(&self, part: f64) -> f64 {
        self.value(self.gap() + (1.0 - self.gap()) * part).clamp(self.lo, self.hi)
    }

    pub fn padded(self, before: f64, after: f64) -> Self {
        Self { pad: (before, after), ..self }
    }

    /// An upright axis that goes on for about `points` more.
    pub fn raised(self, points: f64, settings: &PlotSettings) -> Self {
        if self.fixed[1] {
            return self;
        }
        let more = (points / settings.rough_plot(RATIO).1).min(0.5);
        Self { hi: self.value(1.0 + more).min(f64::MAX).max(self.hi), ..self }
    }

    /// The least value that has a place.
    pub fn least(&self) -> f64 {
        if self.zero { 0.0 } else { self.lo }
    }

    /// The part of the axis that lies between the zeros and `lo`.
    fn gap(&self) -> f64 {
        if self.zero { 0.09 } else { 0.0 }
    }

    /// Where `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        if !self.log {
            // Halves, so that the widest range of floats does not overflow.
            (value / 2.0 - self.lo / 2.0) / (self.hi / 2.0 - self.lo / 2.0)
        } else if value <= 0.0 {
            0.0
        } else {
            let part = (value.ln() - self.lo.ln()) / (self.hi.ln() - self.lo.ln());
            self.gap() + (1.0 - self.gap()) * part
        }
    }

    /// The value that lies at `share`.
    pub fn value(&self, share: f64) -> f64 {
        if self.log {
            let part = (share - self.gap()) / (1.0 - self.gap());
            (self.lo.ln() * (1.0 - part) + self.hi.ln() * part).exp()
        } else {
            self.lo * (1.0 - share) + self.hi * share
        }
    }

    /// As many round ticks as have room on `length` points. Text of `size` lies `along` the axis,
    /// or across it.
    pub fn ticks(&self, length: f64, font: Font, size: f64, along: bool) -> Vec<Tick> {
        let length = (length - self.pad.0 - self.pad.1).max(1.0);
        let listed = matches!(self.labels, TickLabels::Names(_) | TickLabels::Rows { .. });
        let room =
            |text: &str| if along { font.width(text, size) + 0.55 * size } else { 1.12 * size };
        // The zeros' place is fixed, so a label that would touch theirs gives way alone.
        let clear_of_zero = |mut ticks: Vec<Tick>| {
            for (value, text) in ticks.iter_mut().filter(|tick| self.zero && tick.0 > 0.0) {
                text.take_if(|text| self.share(*value) * length < (room("0") + room(text)) / 2.0);
            }
            ticks
        };
        let fits = |ticks: &Vec<Tick>| {
            // Ticks may stand close if they name every place, since they are then read one by one.
            let every = !self.log && ticks.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1.0);
            let air = if every && (listed || ticks.len() <= 24) { 0.0 } else { 0.8 * size };
            let texts = ticks.iter().filter_map(|(value, text)| Some((*value, text.as_ref()?)));
            let mut end = f64::MIN;
            texts.filter(|&(value, _)| !self.zero || value > 0.0).all(|(value, text)| {
                let (at, half) = (self.share(value) * length, (room(text) + air) / 2.0);
                let clear = at - half >= end;
                end = at + half;
                clear
            })
        };
        if self.labels == TickLabels::None {
            return Vec::new();
        }
        let most = (length / size) as usize + 2;
        let mut choices = if self.log { self.log_choices() } else { Vec::new() };
        choices.extend(self.linear_choices(most));
        let last = choices.last().and_then(|ticks| ticks.first().cloned());
        choices
            .into_iter()
            .map(clear_of_zero)
            .find(fits)
            .unwrap_or_else(|| last.into_iter().collect())
    }

    /// Sets of evenly spaced ticks, the densest first.
    fn linear_choices(&self, most: usize) -> Vec<Vec<Tick>> {
        let mut sets: Vec<Vec<f64>> = Vec::new();
        if let TickLabels::Names(names) = &self.labels {
            let least = names.len().div_ceil(most).max(1);
            let steps = (least..least + 8).chain((4..40).map(|k| least * k * k));
            let places = |step| (0..names.len()).step_by(step).map(|i| i as f64).collect();
            sets.extend(steps.map(places));
        } else {
            // Steps of 1, 2 and 5 times a power of ten, from one that gives about `most` ticks.
            let fine = (self.hi / 2.0 - self.lo / 2.0) / most as f64;
            let first = fine.log10().floor().clamp(-300.0, 305.0) as i32;
            let first = if self.whole { first.max(0) } else { first };
            for (power, digit) in (first..first + 4).flat_map(|p| [1, 2, 5].map(|d| (p, d))) {
                let step = decimal(digit, power);
                let (from, to) = ((self.lo / step - 1e-9).ceil(), (self.hi / step + 1e-9).floor());
                if to - from <= most as f64 && from.abs().max(to.abs()) < words::EXACT {
                    sets.push(
                        (from as i64..=to as i64).map(|k| decimal(k * digit, power)).collect(),
                    );
                }
            }
        }
        sets.dedup();
        let inside = |value: &f64| (-1e-9..=1.0 + 1e-9).contains(&self.share(*value));
        sets.iter_mut().for_each(|set| set.retain(inside));
        sets.retain(|set| !set.is_empty());
        let labelled = |set: Vec<f64>| {
            let round = set.len() > 1 && set[1] - set[0] >= 1e6;
            let zero = self.zero.then(|| (0.0, Some("0".to_owned())));
            let set = set.into_iter().filter(|&value| !self.log || value > 0.0);
            zero.into_iter().chain(set.map(|v| (v, Some(self.text(v, round))))).collect()
        };
        sets.into_iter().map(labelled).collect()
    }

    /// Sets of ticks at 1, 2 and 5 times the powers of ten, then at ever fewer of the powers.
    fn log_choices(&self) -> Vec<Vec<Tick>> {
        let (first, last) = (self.lo.log10().floor() as i32, self.hi.log10().ceil() as i32);
        let decades = self.hi.log10() - self.lo.log10();
        let choice = |digits: &[i32], step: i32| {
            let mut ticks: Vec<Tick> = Vec::new();
            ticks.extend(self.zero.then(|| (0.0, Some("0".to_owned()))));
            for (power, digit) in (first..=last).flat_map(|p| (1..10).map(move |d| (p, d))) {
                let value = decimal(digit.into(), power);
                let inside =
                    value > 0.0 && (self.gap() - 1e-9..=1.0 + 1e-9).contains(&self.share(value));
                if !inside || (self.whole && value < 1.0) {
                    continue;
                }
                if digits.contains(&digit) && power % step == 0 {
                    let round = self.hi >= 1e5 && value >= 100.0 && digits.len() == 1;
                    ticks.push((value, Some(self.text(value, round || value >= 1e6))));
                } else if decades <= 7.0 || (digit == 1 && decades <= 40.0) {
                    ticks.push((value, None));
                }
            }
            ticks
        };
        let mut choices = Vec::new();
        if decades < 1.0 {
            choices.push(choice(&[1, 2, 3, 4, 5, 6, 7, 8, 9], 1));
        }
        if decades < 3.0 {
            choices.push(choice(&[1, 2, 5], 1));
        }
        choices.extend([1, 2, 3, 4, 5, 10, 20, 50, 100, 200].map(|step| choice(&[1], step)));
        choices.retain(|ticks| ticks.iter().filter(|t| t.0 > 0.0 && t.1.is_some()).count() >= 2);
        choices
    }

    fn text(&self, value: f64, round: bool) -> String {
        match &self.labels {
            TickLabels::Names(names) => names.get(value as usize).cloned().unwrap_or_default(),
            TickLabels::Rows { first, step } => {
                words::whole(i128::from(*first) + i128::from(*step) * value as i128)
            }
            TickLabels::Percent => format!("{}%", words::number(100.0 * value)),
            _ if value.abs() >= words::EXACT => words::scientific(value),
            _ if round => [words::number(value), words::scientific(value)]
                .into_iter()
                // The short form has six figures, and must not round the tick.
                .rfind(|text| !text.contains('×') || text.chars().count() < 11)
                .unwrap_or_default(),
            _ => words::number(value),
        }
    }
}

/// The float nearest to `digits` × 10^`power`, which a product of floats may miss.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(0.0)
}

/// An axis laid on the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedAxis {
    pub axis: Axis,
    start: f64,
    end: f64,
}

impl PlacedAxis {
    /// Lays `axis` from the place `start` to the place `end`.
    pub fn new(axis: Axis, start: f64, end: f64) -> Self {
        let (start, end) = if axis.downwards { (end, start) } else { (start, end) };
        let room = (end - start).abs() / 2.0;
        let inwards = (end - start).signum() * (room / (axis.pad.0 + axis.pad.1)).min(1.0);
        Self { start: start + inwards * axis.pad.0, end: end - inwards * axis.pad.1, axis }
    }

    pub fn at(&self, value: f64) -> f64 {
        self.start + (self.end - self.start) * self.axis.share(value)
    }

    /// The value at a place on the page. It runs evenly through the break after the zeros.
    pub fn value_at(&self, place: f64) -> f64 {
        let (axis, share) = (&self.axis, (place - self.start) / (self.end - self.start));
        if axis.zero && share < axis.gap() {
            axis.lo * share / axis.gap()
        } else {
            axis.value(share)
        }
    }

    pub fn datum_at(&self, place: f64) -> f64 {
        self.axis.datum(self.value_at(place))
    }

    /// The numbers at two edges of the plot: the author's own limits, if they are given.
    pub fn ends(&self, from: f64, to: f64) -> [f64; 2] {
        let Axis { lo, hi, fixed, downwards, .. } = self.axis;
        let end =
            |i: usize, own, edge| if fixed[i] && !downwards { own } else { self.datum_at(edge) };
        [end(0, lo, from), end(1, hi, to)]
    }

    /// Where the axis is broken between the zeros and the rest.
    pub fn zero_break(&self) -> Option<f64> {
        self.axis.zero.then(|| (self.at(0.0) + self.at(self.axis.lo)) / 2.0)
    }
}
