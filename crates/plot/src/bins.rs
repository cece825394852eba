//! Cutting an axis into bins.
//!
//! Bins of equal length on the page hold now one whole number and now two, and that beat looks like
//! a period. So on a whole-number axis each bin holds a whole count of numbers, which is constant
//! on a linear axis and never falls along a log one.

use crate::axis::{Axis, PlacedAxis};

/// On a log axis, numbers below this find their bin in a table and not by a search.
const LISTED: usize = 1 << 16;

#[derive(Clone, Debug, Default)]
pub struct Bins {
    /// Bin i holds the values from `edges[i]` up to, but without, `edges[i + 1]`.
    edges: Vec<f64>,
    whole: bool,
    /// One over the width, if the bins are even.
    even: Option<f64>,
    listed: Vec<u32>,
    /// On a log axis, the numbers that a bin should hold for each one below it.
    growth: f64,
}

impl Bins {
    /// At most about `most` bins. Wide ones hold whole multiples of `period` numbers.
    pub fn new(axis: &Axis, most: f64, period: u64) -> Self {
        let most = most.clamp(1.0, 20_000.0).floor();
        let whole = axis.whole && axis.lo.abs().max(axis.hi.abs()) < crate::words::EXACT / 4.0;
        if whole && !axis.log {
            let (lo, hi, period) = (axis.lo.ceil(), axis.hi.floor(), period as f64);
            let width = ((hi - lo + 1.0) / most).ceil();
            let rounded = width > 1.0 && 3.0 * width >= period;
            return Self::even(
                lo,
                hi,
                if rounded { (width / period).ceil() * period } else { width },
            );
        }
        let first = if whole { axis.lo.ceil() } else { axis.lo };
        let mut edges = if axis.zero { vec![0.0, first] } else { vec![first] };
        let growth = (axis.hi.ln() - axis.lo.ln()) / most;
        for step in (1..=most as u32 + 1).map(f64::from) {
            let last = edges[edges.len() - 1];
            if last > axis.hi {
                break;
            }
            edges.push(match (whole, axis.log) {
                (true, _) => last + (last * growth.exp_m1()).ceil().max(1.0),
                (false, true) => axis.lo * (growth * step).exp(),
                (false, false) => axis.value(step / most),
            });
        }
        let mut bins = Self { edges, whole, growth: growth.exp_m1(), ..Self::default() };
        if whole {
            let numbers = 0..=LISTED.min(axis.hi as usize);
            bins.listed = numbers.map(|n| bins.search(n as f64) as u32).collect();
        }
        bins
    }

    /// Bins of `width` numbers each, from `lo` to at least `hi`.
    pub fn even(lo: f64, hi: f64, width: f64) -> Self {
        let edges =
            (0..=((hi - lo + 1.0) / width).ceil() as u32).map(|i| lo + f64::from(i) * width);
        Self { edges: edges.collect(), whole: true, even: Some(1.0 / width), ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.edges.len() - 1
    }

    /// Whether every bin holds a single number.
    pub fn are_single(&self) -> bool {
        self.whole
            && self.edges.windows(2).all(|pair| pair[1] - pair[0] == 1.0 || pair[0] == 0.0)
            && self.even.is_none_or(|inverse| inverse == 1.0)
    }

    /// How many numbers a bin holds, if all hold the same.
    pub fn width(&self) -> Option<u64> {
        self.even.map(|_| (self.edges[1] - self.edges[0]) as u64)
    }

    /// What undoes the rounding up of a bin's width. Without it, a density would double where the
    /// bins of a log axis go from one number to two.
    pub fn weight(&self, bin: usize) -> f64 {
        let (first, next) = (self.edges[bin], self.edges[bin + 1]);
        let rounded = self.whole && self.even.is_none() && first > 0.0;
        if rounded { (first * self.growth).max(1.0) / (next - first) } else { 1.0 }
    }

    /// The bin of a value on the axis.
    #[inline]
    pub fn of(&self, value: f64) -> usize {
        match self.even {
            // The half keeps rounding errors away from the edges.
            Some(inverse) => (((value - self.edges[0] + 0.5) * inverse) as u32 as usize)
                .min(self.edges.len() - 2),
            None => match self.listed.get(value as u32 as usize) {
                Some(&bin) => bin as usize,
                None => self.search(value),
            },
        }
    }

    fn search(&self, value: f64) -> usize {
        self.edges[1..self.edges.len() - 1].partition_point(|&edge| edge <= value)
    }

    /// The middle of the values that a bin holds.
    pub fn middle(&self, bin: usize, axis: &Axis) -> f64 {
        let last = self.edges[bin + 1] - f64::from(self.whole);
        if axis.zero && bin == 0 { 0.0 } else { self.edges[bin] / 2.0 + last.min(axis.hi) / 2.0 }
    }

    /// Where a bin's middle lies on the page, and its length there.
    pub fn place(&self, bin: usize, placed: &PlacedAxis) -> (f64, f64) {
        let (first, next) = (self.edges[bin], self.edges[bin + 1]);
        if placed.axis.zero && bin == 0 {
            return (placed.at(0.0), (placed.at(placed.axis.lo) - placed.at(0.0)).abs());
        }
        let half = if self.whole { 0.5 } else { 0.0 };
        let next = next.min(placed.axis.hi + 2.0 * half);
        let (from, to) = (placed.at(first - half), placed.at(next - half));
        let single = self.whole && next - first == 1.0;
        (if single { placed.at(first) } else { (from + to) / 2.0 }, (to - from).abs())
    }
}
