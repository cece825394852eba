//! Which positions a table holds, and in which order it fills them.
//!
//! A *cell* is a position's place in that order. A *row* is a run of cells that differ only in the
//! last axis. The region is one that no move leaves. The order is a guess where the text does not
//! settle it, and whoever fills a table checks that every option comes earlier.
//!
//! If every coordinate may rise, the order is *skewed*: it goes by a weighted sum first, which stands
//! in for the *pivot* coordinate. Along a row the pivot then falls, so that the sum stays.

use std::cmp::Reverse;

use grundy_core::game::Symmetry;

use super::branch::{Branch, at_zero};
use crate::analysis::linear::slope;
use crate::analysis::{SpanScope, binary, number, variable};
use crate::{Binary, Position, Qualifier, Tree};

/// How often a box is grown to hold its options, before a sloping region is tried.
const MOST_GROWTH: usize = 64;
/// The most that a coordinate of a sloping region may count for.
const HEAVIEST: usize = 8;
/// Up to so many coordinates, all weights up to this are tried too.
const MOST_MIXED: usize = 3;
const MIXED: usize = 4;
/// Coordinates are below this.
pub const LONGEST_AXIS: usize = u32::MAX as usize;

#[derive(Clone, Debug)]
pub struct CellLayout {
    /// The coordinates, from the one that changes slowest.
    pub axes: Vec<usize>,
    /// Each coordinate is below its extent.
    pub extents: Vec<usize>,
    /// The cells from a position to the one with 1 more in each coordinate.
    pub strides: Vec<usize>,
    pub cells: usize,
    slope: Option<Slope>,
}

/// Where a box is cut off: at the largest sum of its coordinates, each times its weight.
#[derive(Clone, Debug)]
struct Slope {
    weights: Vec<usize>,
    most: usize,
    /// Whether the first axis is a pivot. Its weight is 1.
    is_skewed: bool,
}

impl CellLayout {
    /// Heaps without end.
    pub fn heaps() -> Self {
        let cells = LONGEST_AXIS;
        Self { axes: vec![0], extents: vec![cells], strides: vec![1], cells, slope: None }
    }

    /// The positions of so many `coordinates` below `side`, in lexicographic order.
    pub fn cube(coordinates: usize, side: usize) -> Option<Self> {
        side.checked_pow(coordinates as u32).filter(|&cells| cells < LONGEST_AXIS)?;
        Self::in_order((0..coordinates).collect(), vec![side; coordinates], None)
    }

    /// A region with the positions up to `reach`, and all that play leads to from them.
    pub fn new(branches: &[Branch], slots: usize, reach: &[i128]) -> Option<Self> {
        let parts = LeftParts { all: branches.iter().flat_map(LeftPart::all_of).collect(), slots };
        let upright = match parts.closed_box(reach) {
            Some(corner) => Some((corner, None)),
            None => parts.closed_slopes(reach).next().map(|(corner, slope)| (corner, Some(slope))),
        };
        let upright = upright.map(|(corner, slope)| (parts.order(&corner, None), corner, slope));
        let ((axes, _), corner, slope) = match upright {
            Some(((_, false), ..)) if reach.len() > 1 => parts.skewed(reach).or(upright),
            upright => upright,
        }?;
        let extent = |&most: &i128| {
            usize::try_from(most.saturating_add(1)).ok().filter(|&n| n <= LONGEST_AXIS)
        };
        let extents = corner.iter().map(extent).collect::<Option<Vec<_>>>()?;
        Self::in_order(axes, extents, slope)
    }

    /// The same box with its longest coordinates changing slowest, as far as the moves allow.
    pub fn lengthwise(&self, branches: &[Branch], slots: usize) -> Option<Self> {
        let parts = LeftParts { all: branches.iter().flat_map(LeftPart::all_of).collect(), slots };
        let mut preferred = self.axes.clone();
        preferred.sort_by_key(|&axis| Reverse(self.extents[axis]));
        let (axes, is_settled) = parts.order_among(preferred, &self.corner(), None);
        (is_settled && self.is_box()).then(|| Self::in_order(axes, self.extents.clone(), None))?
    }

    fn in_order(axes: Vec<usize>, extents: Vec<usize>, slope: Option<Slope>) -> Option<Self> {
        let (mut strides, mut cells) = (vec![0; axes.len()], 1i64);
        for &axis in axes.iter().rev() {
            strides[axis] = cells as usize;
            cells = cells.checked_mul(extents[axis] as i64)?;
        }
        if let Some(Slope { weights, is_skewed: true, .. }) = &slope {
            for &axis in &axes[1..] {
                strides[axis] =
                    strides[axis].checked_add(strides[axes[0]].checked_mul(weights[axis])?)?;
            }
        }
        Some(Self { axes, extents, strides, cells: cells.try_into().ok()?, slope })
    }

    /// The pivot, and the weights of the sum that stands in for it.
    #[inline]
    pub fn skew(&self) -> Option<(usize, &[usize])> {
        self.slope
            .as_ref()
            .filter(|slope| slope.is_skewed)
            .map(|slope| (self.axes[0], &slope.weights[..]))
    }

    /// A cell below `end` that has about the most options.
    pub fn fullest(&self, end: usize) -> usize {
        let Some(Slope { weights, most, is_skewed: true }) = &self.slope else { return end - 1 };
        let each = most / weights.iter().sum::<usize>();
        self.strides
            .iter()
            .zip(&self.extents)
            .map(|(stride, extent)| stride * each.min(extent - 1))
            .sum()
    }

    pub fn last_axis(&self) -> usize {
        self.axes[self.axes.len() - 1]
    }

    /// The cells of a row.
    pub fn width(&self) -> usize {
        self.extents[self.last_axis()]
    }

    pub fn corner(&self) -> Vec<i128> {
        self.extents.iter().map(|&extent| extent as i128 - 1).collect()
    }

    pub fn is_box(&self) -> bool {
        self.slope.is_none()
    }

    /// Outside a skewed region, the pivot has wrapped round.
    pub fn position(&self, mut cell: usize) -> Vec<usize> {
        let mut position = vec![0; self.axes.len()];
        for &axis in self.axes.iter().rev() {
            (position[axis], cell) = (cell % self.extents[axis], cell / self.extents[axis]);
        }
        if let Some((pivot, weights)) = self.skew() {
            let others = self.axes[1..].iter().map(|&axis| weights[axis] * position[axis]);
            position[pivot] = position[pivot].wrapping_sub(others.sum());
        }
        position
    }

    /// Turns a position into that of the next cell, or with `skipped` 1, of the next row. In a skewed
    /// order it only goes along a row.
    #[inline]
    pub fn advance(&self, position: &mut [usize], skipped: usize) {
        if let Some((pivot, weights)) = self.skew() {
            position[pivot] = position[pivot].wrapping_sub(weights[self.last_axis()]);
            position[self.last_axis()] += 1;
            return;
        }
        for &axis in self.axes.iter().rev().skip(skipped) {
            position[axis] += 1;
            if position[axis] < self.extents[axis] {
                return;
            }
            position[axis] = 0;
        }
    }

    /// How many cells of the position's row, from its start, are in the region.
    pub fn row_length(&self, position: &[usize]) -> usize {
        let Some(Slope { weights, most, is_skewed }) = &self.slope else { return self.width() };
        let sum = || {
            weights
                .iter()
                .zip(position)
                .fold(0usize, |sum, (w, c)| sum.wrapping_add(w.wrapping_mul(*c)))
        };
        let most = if *is_skewed { sum() } else { *most };
        let outer = &self.axes[usize::from(*is_skewed)..self.axes.len() - 1];
        let used: usize = outer.iter().map(|&axis| weights[axis] * position[axis]).sum();
        let room = most.checked_sub(used).map_or(0, |left| left / weights[self.last_axis()] + 1);
        room.min(self.width())
    }

    /// The cell of a position, if the region holds it.
    #[inline]
    pub fn cell(&self, position: &[i128]) -> Option<usize> {
        let mut cell = 0;
        for ((&coordinate, extent), stride) in position.iter().zip(&self.extents).zip(&self.strides)
        {
            cell += stride * usize::try_from(coordinate).ok().filter(|number| number < extent)?;
        }
        let is_inside = self.slope.as_ref().is_none_or(|Slope { weights, most, .. }| {
            weights.iter().zip(position).map(|(w, &c)| w * c as usize).sum::<usize>() <= *most
        });
        is_inside.then_some(cell)
    }

    /// For the cells from `start` on, the cell of the least position of each one's orbit, if that
    /// comes earlier.
    pub fn earlier_images(&self, symmetry: Symmetry, start: usize, images: &mut [Option<usize>]) {
        let (mut position, mut least) = (self.position(start), Vec::new());
        for (image, cell) in
            images.iter_mut().zip(start..).take_while(|_| symmetry != Symmetry::None)
        {
            least.clear();
            least.extend(position.iter().map(|&coordinate| coordinate as i128));
            symmetry.least(&mut least);
            *image = self.cell(&least).filter(|&image| image < cell);
            self.advance(&mut position, 0);
        }
    }

    /// The cells that a displacement stands for.
    pub fn distance(&self, vector: &[i128]) -> i128 {
        vector.iter().zip(&self.strides).map(|(step, &stride)| step * stride as i128).sum()
    }

    /// Whether a displacement is short enough to join two positions of the box.
    pub fn spans(&self, vector: &[i128]) -> bool {
        vector.iter().zip(&self.extents).all(|(step, &extent)| step.abs() < extent as i128)
    }

    /// Whether the box holds `position` less `vector`.
    #[inline]
    pub fn holds_back(&self, position: &[usize], vector: &[i128]) -> bool {
        let mut all = position.iter().zip(vector).zip(&self.extents);
        all.all(|((&at, &step), &extent)| (at as u64).wrapping_sub(step as u64) < extent as u64)
    }
}

/// A position that an option leaves, with the qualifiers around it.
struct LeftPart<'a> {
    qualifiers: [&'a [Qualifier]; 2],
    position: &'a Position,
    /// What each coordinate gains.
    gains: Vec<Tree>,
}

impl<'a> LeftPart<'a> {
    fn all_of(branch: &'a Branch) -> Vec<Self> {
        let part = |position: &'a Position, own| {
            let gain = |(axis, tree): (usize, &Tree)| match slope(tree, axis) {
                Some(1) => at_zero(tree, axis),
                _ => binary(Binary::Subtract, tree.clone(), variable(axis)),
            };
            let gains = position.iter().enumerate().map(gain).collect();
            Self { qualifiers: [&branch.qualifiers, own], position, gains }
        };
        let (parts, own) = branch.target.written();
        parts.iter().map(|position| part(position, own)).collect()
    }

    fn qualifiers(&self) -> impl DoubleEndedIterator<Item = &Qualifier> {
        self.qualifiers.into_iter().flatten()
    }

    /// What the sum of the coordinates gains, each times its weight.
    fn gain(&self, weights: &[usize]) -> Tree {
        let terms = self
            .gains
            .iter()
            .zip(weights)
            .map(|(gain, &w)| binary(Binary::Multiply, number(w as i128), gain.clone()));
        terms.fold(number(0), |a, b| binary(Binary::Add, a, b))
    }

    /// The most that `tree` can be where this part is made.
    fn most(&self, scope: &SpanScope, tree: &Tree) -> i128 {
        scope.most(tree, self.qualifiers())
    }
}

struct LeftParts<'a> {
    all: Vec<LeftPart<'a>>,
    slots: usize,
}

impl LeftParts<'_> {
    fn scoped(&self, corner: &[i128]) -> impl Iterator<Item = (&LeftPart<'_>, SpanScope)> {
        self.all.iter().filter_map(|part| {
            let mut scope = SpanScope::new(corner, self.slots);
            // A bound on an inner variable may in turn bound an outer one.
            for _ in 0..2 {
                part.qualifiers().try_for_each(|qualifier| scope.enter(qualifier))?;
                scope.require(part.position)?;
            }
            Some((part, scope))
        })
    }

    /// The corner of a box that holds all options of its positions.
    fn closed_box(&self, reach: &[i128]) -> Option<Vec<i128>> {
        let mut corner = reach.to_vec();
        // A single coordinate must fall with every move, and that is checked with the order.
        if reach.len() == 1 {
            return Some(corner);
        }
        for _ in 0..MOST_GROWTH {
            let mut grown = corner.clone();
            for (part, scope) in self.scoped(&corner) {
                for (axis, most) in grown.iter_mut().enumerate() {
                    if part.most(&scope, &part.gains[axis]) > 0 {
                        *most = part.most(&scope, &part.position[axis]).max(*most);
                    }
                }
            }
            if grown == corner {
                return Some(corner);
            }
            corner = Some(grown).filter(|all| all.iter().all(|&c| c < LONGEST_AXIS as i128))?;
        }
        None
    }

    /// The regions in which a weighted sum of the coordinates is bounded, since no move raises it.
    fn closed_slopes(&self, reach: &[i128]) -> impl Iterator<Item = (Vec<i128>, Slope)> {
        let anywhere = vec![LONGEST_AXIS as i128; reach.len()];
        let scoped: Vec<_> = self.scoped(&anywhere).collect();
        let rises =
            |axis| scoped.iter().any(|(part, scope)| part.most(scope, &part.gains[axis]) > 0);
        let rises: Vec<bool> = (0..reach.len()).map(rises).collect();
        let weighted = |heavy| rises.iter().map(|&rises| if rises { 1 } else { heavy }).collect();
        let mut all: Vec<Vec<usize>> = (1..=HEAVIEST).map(weighted).collect();
        let places = 0..if reach.len() <= MOST_MIXED { reach.len() as u32 } else { 0 };
        let mixed =
            |code: usize| places.clone().map(|place| 1 + code / MIXED.pow(place) % MIXED).collect();
        all.extend((1..MIXED.pow(places.end)).map(mixed));
        all.into_iter().filter_map(move |weights| {
            scoped
                .iter()
                .all(|(part, scope)| part.most(scope, &part.gain(&weights)) <= 0)
                .then_some(())?;
            let most: i128 =
                weights.iter().zip(reach).map(|(&weight, far)| weight as i128 * far).sum();
            let extent =
                |axis: usize| if rises[axis] { most / weights[axis] as i128 } else { reach[axis] };
            Some((
                (0..reach.len()).map(extent).collect(),
                Slope { most: most.try_into().ok()?, weights, is_skewed: false },
            ))
        })
    }

    /// A skewed order that the text settles, with its region.
    fn skewed(&self, reach: &[i128]) -> Option<(AxisOrder, Vec<i128>, Option<Slope>)> {
        self.closed_slopes(reach).find_map(|(mut corner, Slope { weights, most, .. })| {
            let pivots = (0..reach.len()).filter(|&axis| weights[axis] == 1);
            let order = pivots
                .map(|pivot| self.order(&corner, Some((pivot, &weights))))
                .find(|order| order.1)?;
            corner[order.0[0]] = most as i128;
            Some((order, corner, Some(Slope { weights, most, is_skewed: true })))
        })
    }

    /// Next comes a coordinate that no move raises, unless it has lowered an earlier one.
    fn order(&self, corner: &[i128], skew: Option<(usize, &[usize])>) -> AxisOrder {
        self.order_among((0..corner.len()).collect(), corner, skew)
    }

    /// The same where the first such coordinate of `left` is taken.
    fn order_among(
        &self,
        mut left: Vec<usize>,
        corner: &[i128],
        skew: Option<(usize, &[usize])>,
    ) -> AxisOrder {
        let may_keep_sum = |(part, scope): &(&LeftPart, SpanScope)| {
            skew.is_none_or(|(_, weights)| part.most(scope, &part.gain(weights)) >= 0)
        };
        let most_gains = |(part, scope): (&LeftPart, SpanScope)| {
            part.gains.iter().map(|gain| part.most(&scope, gain)).collect::<Vec<_>>()
        };
        let mut open: Vec<Vec<i128>> =
            self.scoped(corner).filter(may_keep_sum).map(most_gains).collect();
        let (mut axes, mut is_settled) = (Vec::from_iter(skew.map(|(pivot, _)| pivot)), true);
        left.retain(|axis| !axes.contains(axis));
        while !left.is_empty() {
            let falling = left.iter().position(|&axis| open.iter().all(|gains| gains[axis] <= 0));
            let axis = left.remove(falling.unwrap_or(0));
            open.retain(|gains| gains[axis] >= 0);
            axes.push(axis);
            is_settled &= falling.is_some();
        }
        (axes, is_settled)
    }
}

/// The axes, and whether the text shows that every move leads to an earlier cell.
type AxisOrder = (Vec<usize>, bool);
