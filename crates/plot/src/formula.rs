//! The curve of a formula, over a plot.
//!
//! A formula is an expression in x, or a condition that fixes y, as `fit` gives for `--check`. On
//! whole numbers it means what it does there. Besides, it may have decimals and fractions.

use grundy_core::expr::Number::{self, Whole};
use grundy_core::expr::{Binary, Expr, Node, Token, Tokens, Tree, Unary};
use grundy_core::{Error, Result, argument};

use crate::axis::{Axis, Labels};
use crate::drawing::Point;
use crate::notation;

/// The most places at which a formula is evaluated.
const SAMPLES: u32 = 600;
/// A longer formula is not written out in the legend.
const LONGEST_SHOWN: usize = 70;
/// The variables alternate between the two axes.
const X: usize = 0;
const Y: usize = 1;

pub struct Curve {
    /// NaN where it has no value.
    pub points: Vec<Point>,
    pub legend: String,
}

fn within_curve(error: Error) -> Error {
    error.within(argument("curve").to_string())
}

/// Finds what is wrong with a formula before the columns are known.
pub fn check(typed: &str) -> Result<()> {
    let mut tokens = Tokens::with_decimals(typed).map_err(within_curve)?;
    let mut names = Vec::new();
    while tokens.peek() != Token::End {
        if let (Token::Name(name), next) = (tokens.take(), tokens.peek()) {
            names.extend((next != Token::Sign("(") || name.len() == 1).then_some(name));
        }
    }
    Expr::with_decimals(typed, &names).and_then(|expr| expr.short().map(drop)).map_err(within_curve)
}

impl Curve {
    pub fn new(typed: &str, x: &Axis, y: &Axis) -> Result<Self> {
        if [x, y].iter().any(|axis| matches!(axis.labels, Labels::Names(_))) {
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
                let formula = Formula { axes: &axes, x: Number::at(place, x.origin), floors };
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
        let (least, most) = points.iter().fold((f64::MAX, f64::MIN), |(least, most), point| {
            (least.min(point.1), most.max(point.1))
        });
        if most < y.least() || least > y.hi {
            legend += " (outside the axes)";
        }
        Ok(Self { points, legend })
    }
}

fn is_smooth(tree: &Tree) -> bool {
    use Binary::{Gcd, Lcm, Power, Remainder, Xor};
    let own = match &tree.node {
        Node::Unary(op, _) => *op == Unary::Abs,
        Node::Binary(Gcd | Lcm | Remainder | Xor, ..) => false,
        Node::Binary(Power, base, _) => !matches!(base.node, Node::Number(..0)),
        Node::Number(_) | Node::Variable(_) | Node::Binary(..) | Node::Compare(..) => true,
        _ => false,
    };
    own && tree.children().all(is_smooth)
}

/// A formula at one place.
struct Formula<'a> {
    /// The axis of each variable.
    axes: &'a [usize],
    x: Number,
    floors: bool,
}

impl Formula<'_> {
    fn reads(&self, tree: &Tree, axis: usize) -> bool {
        tree.find_variable(&|slot| self.axes[slot] == axis).is_some()
    }

    /// The y that the formula gives here, if any.
    fn solve(&self, tree: &Tree) -> Result<Option<Number>> {
        match tree.node {
            _ if self.reads(tree, Y) => self.fix(tree),
            Node::Compare(..) | Node::And(..) | Node::Or(..) | Node::Not(_) => Err(no_y()),
            _ => Ok(Some(self.value(tree, Whole(0)))),
        }
    }

    /// The y that a condition asks for. An inequality gives its bound.
    fn fix(&self, tree: &Tree) -> Result<Option<Number>> {
        let is_free = |tree: &Tree| !self.reads(tree, Y);
        let holds = |tree: &Tree| self.value(tree, Whole(0)).real() != 0.0;
        match &tree.node {
            _ if is_free(tree) => Ok(None),
            Node::Or(all) if all.iter().any(|each| is_free(each) && holds(each)) => Ok(None),
            Node::Or(all) => all.iter().find_map(|each| self.fix(each).transpose()).transpose(),
            Node::And(all) if all.iter().any(|each| is_free(each) && !holds(each)) => Ok(None),
            Node::And(all) => match Vec::from_iter(all.iter().filter(|each| !is_free(each)))[..] {
                [only] => self.fix(only),
                _ => Err(no_y()),
            },
            Node::When(test, a, b) if is_free(test) => self.fix(if holds(test) { a } else { b }),
            Node::Compare(_, a, b) if self.is_linear(a) && self.is_linear(b) => {
                let gap = minus(self.value(b, Whole(0)), self.value(a, Whole(0)));
                Ok(Some(gap.apply(Binary::Divide, minus(self.slope(a), self.slope(b)), false)))
            }
            _ => Err(no_y()),
        }
    }

    fn is_linear(&self, tree: &Tree) -> bool {
        tree.is_linear(&|slot| self.axes[slot] == Y, false)
    }

    /// What a linear expression gains with each unit of y. Terms without y cost no precision.
    fn slope(&self, tree: &Tree) -> Number {
        match &tree.node {
            _ if !self.reads(tree, Y) => Whole(0),
            Node::Binary(op @ (Binary::Add | Binary::Subtract), a, b) => {
                self.slope(a).apply(*op, self.slope(b), false)
            }
            _ => minus(self.value(tree, Whole(1)), self.value(tree, Whole(0))),
        }
    }

    fn value(&self, tree: &Tree, y: Number) -> Number {
        // A quotient of two constants is a fraction.
        let floors = |quotient: &Tree| self.floors && self.reads(quotient, X);
        tree.real(&|slot| [self.x, y][self.axes[slot]], &floors)
    }
}

fn minus(a: Number, b: Number) -> Number {
    a.apply(Binary::Subtract, b, false)
}

fn no_y() -> Error {
    within_curve(Error::input(
        "the formula does not give one y for each x; write an expression such as 2*x + 1, or an \
         equation such as 2*y == x^2 + x",
    ))
}
