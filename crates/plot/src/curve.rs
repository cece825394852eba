//! The curve of a formula, over a plot.

use grundy_core::expr::{Expr, Number};
use grundy_core::{Error, Result, argument};

use crate::axis::{Axis, TickLabels};
use crate::formula::{AtPlace, check, is_smooth, within_curve};
use crate::geometry::{Point, Rect};
use crate::notation;

/// The most places at which a formula is evaluated.
const SAMPLES: u32 = 600;
/// A longer formula is not written out in the legend.
const LONGEST_SHOWN: usize = 70;

pub struct Curve {
    /// NaN where it has no value.
    pub points: Vec<Point>,
    pub legend: String,
}

impl Curve {
    pub fn new(typed: &str, x: &Axis, y: &Axis) -> Result<Self> {
        if [x, y].iter().any(|axis| matches!(axis.labels, TickLabels::Names(_))) {
            return Err(Error::input(format!("{} needs numbers on both axes", argument("curve"))));
        }
        let of_heaps = if x.column == "heap" { "n" } else { "" };
        let names = [x.column.as_str(), &y.column, "x", "y", of_heaps];
        // A column's own name comes first, even if it is the other axis's letter.
        let (axes, names): (Vec<usize>, Vec<&str>) = (0..names.len())
            .filter(|&i| !names[i].is_empty() && !names[..i].contains(&names[i]))
            .map(|i| (i % 2, names[i]))
            .unzip();
        let expr = Expr::with_decimals(typed, &names).map_err(within_curve)?;
        let tree = expr.short().map_err(within_curve)?;
        let trace = |places: &[f64], floors: bool| -> Result<Vec<Point>> {
            let point = |&place: &f64| {
                let formula = AtPlace { axes: &axes, x: Number::at(place, x.origin), floors };
                let value = formula.solve(tree)?.map_or(f64::NAN, |value| value.place(y.origin));
                Ok((place, if value.is_finite() { value } else { f64::NAN }))
            };
            places.iter().map(point).collect()
        };

        let even = (0..=SAMPLES).map(|i| x.spread(f64::from(i) / f64::from(SAMPLES)));
        let mut places: Vec<f64> = even.collect();
        let mut floors = false;
        if x.whole {
            let mut wholes: Vec<f64> = places.iter().map(|place| place.round() + 0.0).collect();
            wholes.retain(|&place| (x.lo..=x.hi).contains(&place));
            wholes.dedup();
            let same = |(a, b): (Point, Point)| a.1.to_bits() == b.1.to_bits();
            floors = !trace(&wholes, true)?.into_iter().zip(trace(&wholes, false)?).all(same);
            // Only plain arithmetic means something between whole numbers.
            if floors || !is_smooth(tree) {
                places.clear();
            }
            places.extend(wholes);
            places.sort_by(f64::total_cmp);
            places.dedup();
        }
        let mut points = trace(&places, floors)?;
        if points.iter().all(|point| point.1.is_nan()) {
            return Err(within_curve(Error::input("the formula has no value along this axis")));
        }
        // A formula for one residue class has lone points, which the line must join.
        let is_lone =
            |three: &[Point]| three.iter().map(|at| at.1.is_nan()).eq([true, false, true]);
        if x.whole && points.windows(3).any(is_lone) {
            points.retain(|at| !at.1.is_nan());
        }

        // `fit` writes its condition as "not (…) or".
        let (condition, claim) = (typed.strip_prefix("not ("))
            .and_then(|rest| rest.split_once(") or "))
            .filter(|(condition, _)| check(condition).is_ok())
            .map_or((None, typed), |(condition, claim)| (Some(condition), claim));
        let mut legend = notation::formula(claim, floors);
        // The axis says what the formula gives.
        if let Some((_, right)) = legend
            .split_once(" = ")
            .filter(|(left, right)| *left == y.column && y.column.len() > 1 && !right.contains('='))
        {
            legend = right.to_owned();
        }
        legend.extend(condition.map(|text| format!(" where {}", notation::formula(text, floors))));
        if legend.chars().count() > LONGEST_SHOWN {
            legend = "formula".into();
        }
        let Rect { top: least, bottom: most, .. } = Rect::enclosing(points.iter().copied());
        if most < y.least() || least > y.hi {
            legend += " (outside the axes)";
        }
        Ok(Self { points, legend })
    }
}
