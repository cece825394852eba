//! Running a rule fast. docs/methods.md lists the structures, and each file explains its own.
//!
//! Nothing here reports a fault of a rule. Where the plain evaluator might fail, a move does not
//! descend, or a limit is reached, a function gives `None`. The position is then left to the plain
//! evaluator and the general search, so their errors are the only ones.
//!
//! Nothing is compiled to machine code, so a rule needs no executable memory and the build no compiler
//! library. Scalar code from Cranelift takes 1.7 times as long on a rule with many options and 0.6
//! times on one with two, and its crates take two minutes to build.

mod array;
mod blocking;
mod boxed;
mod branch;
mod capped;
mod codes;
mod cone;
mod evaluate;
mod few;
mod filler;
mod gates;
mod layout;
mod limits;
mod listed;
mod loops;
mod many;
mod marking;
mod plane;
mod run;
mod sets;
mod sieve;
mod strands;
mod stretch;
mod unroll;
mod walk;

use std::collections::BTreeSet;

use grundy_core::game::{Allowance, Manner, Need, Question, Shortcut, Strategy};
use grundy_core::sequence::{Play, Values};
use grundy_core::simd::{self, Level};
use grundy_core::text::grouped;
use grundy_core::words::tuple;
use grundy_core::{Cause, Error, Result, each_width, memory};

pub(crate) use self::boxed::box_moves;
pub(crate) use self::branch::Branch;
use self::capped::Capped;
pub use self::codes::heap_game;
use self::cone::Cone;
pub use self::evaluate::{Callee, Feed, false_rows};
pub use self::filler::{Filler, Path};
use self::layout::CellLayout;
use self::limits::{Limits, MOST_BRANCHES, outside};
use self::marking::Marking;
use self::plane::RayPlane;
use crate::Rule;

/// The fewest cells between reports of progress, and the most reports.
const SLICE: usize = 1 << 10;
const REPORTS: usize = 100;
/// A table is thin from this length on, if it is also so many times longer than its sets are many.
const THIN_LENGTH: usize = 4096;
const LENGTH_PER_SET: usize = 64;

/// Whether a position's value follows from its options' parts. In misère play values do not add.
pub fn is_tabular(rule: &Rule, play: Play) -> bool {
    let mut targets = rule.clauses.iter().flat_map(|clause| &clause.options);
    play == Play::Normal || targets.all(|target| target.parts().is_some_and(|p| p.len() <= 1))
}

/// A table that answers the question, with the paths that made it.
pub fn table(
    rule: &Rule,
    question: Question<'_>,
    allowance: Allowance<'_>,
) -> Result<Option<(Shortcut, BTreeSet<Path>)>> {
    let Question { reach, play, need } = question;
    let is_one_part = reach.len() == rule.coordinates;
    if !is_tabular(rule, play) || (play == Play::Misere && !is_one_part) {
        return Ok(None);
    }
    let farthest =
        |axis| reach.iter().skip(axis).step_by(rule.coordinates).fold(0, |a, &b| b.max(a));
    let reach: Vec<i128> = (0..rule.coordinates).map(farthest).collect();
    let branches: Vec<_> = Branch::all_of(rule).collect();
    let marking = Marking::of(&branches).filter(|_| rule.manner == Manner::Plain);
    let marks = need == Need::Outcome && is_one_part;
    let (limits, level) = (Limits::new(allowance.budget), simd::chosen()?);
    let job = TableJob {
        rule,
        branches,
        slots: rule.slots(),
        marking,
        marks,
        play,
        limits,
        level,
        allowance,
    };
    let table = job.run(&reach);
    allowance.control.check()?;
    // A search for a misère outcome may end early, and a sum need not reach the whole box.
    let is_whole =
        (is_one_part || reach.len() == 1) && (play == Play::Normal || need == Need::Value);
    match table.is_none() && is_whole {
        true => job.refusal(&reach).map_or(Ok(None), Err),
        false => Ok(table),
    }
}

struct TableJob<'a> {
    rule: &'a Rule,
    branches: Vec<Branch>,
    slots: usize,
    marking: Option<Marking>,
    /// Whether the P-positions are enough.
    marks: bool,
    play: Play,
    limits: Limits,
    level: Level,
    allowance: Allowance<'a>,
}

impl TableJob<'_> {
    fn run(&self, reach: &[i128]) -> Option<(Shortcut, BTreeSet<Path>)> {
        let Self { slots, play, limits, level, allowance: Allowance { control, .. }, .. } = *self;
        if let Some(capped) = Capped::of(&self.branches)
            .filter(|_| self.rule.manner == Manner::Plain)
            .and_then(|own| own.fill(reach[0], play, limits, control))
        {
            return Some((Box::new(capped), [Path::Capped].into()));
        }
        let layout = CellLayout::new(&self.branches, slots, reach)?;
        if let Some(marking) = self.marking.as_ref().filter(|_| self.marks)
            && let Some(marked) = marking.run(&layout, slots, play, limits, level, control)
        {
            let listed = (!marking.listed.is_empty()).then_some(Path::Listed);
            return Some((Box::new(marked), listed.into_iter().chain([Path::Marking]).collect()));
        }
        let thin = self.lengthwise(&layout);
        if thin.is_none()
            && let Some(plane) =
                self.cones_alone().and_then(|own| RayPlane::of(&own.cones, &layout.extents))
            && let Some(values) = plane.fill(&layout.extents, play, limits, control)
        {
            return Some((Box::new(values), [Path::Plane].into()));
        }
        let (cells, mut filler, mut values) =
            (layout.cells, self.filler(thin.unwrap_or(layout))?, Values::default());
        control.begin(cells as u64, "positions");
        while values.len() < cells {
            let to = values.len() + SLICE.max(cells / REPORTS);
            each_width!(&mut values, all => memory::reserve(all, cells as u128, String::new))
                .ok()?;
            filler.fill(&mut values, to, level, control)?;
            control.reach(values.len() as u64);
        }
        let adds = self.rule.manner == Manner::Plain;
        Some((Box::new(Tabulated { layout: filler.layout, values, play, adds }), filler.paths))
    }

    /// The order for a thin table with rays. Only the few lines that cross one short row then need
    /// a set at a time, where otherwise the sets take the square of its length.
    fn lengthwise(&self, layout: &CellLayout) -> Option<CellLayout> {
        let length = layout.extents.iter().copied().max()?;
        (length >= THIN_LENGTH && layout.axes.len() > 1).then_some(())?;
        let thin = layout.lengthwise(&self.branches, self.slots)?;
        let sets = Filler::new(self.rule, &self.branches, thin.clone(), self.play, 0).sets();
        (1..=length / LENGTH_PER_SET).contains(&sets).then_some(thin)
    }

    fn cones_alone(&self) -> Option<&Marking> {
        self.marking.as_ref().filter(|marking| marking.listed.is_empty())
    }

    /// What fills a table of values, if that is within the limits.
    fn filler(&self, layout: CellLayout) -> Option<Filler> {
        (layout.cells <= self.limits.cells).then_some(())?;
        let mut filler =
            Filler::new(self.rule, &self.branches, layout, self.play, self.limits.bytes);
        filler.is_within(self.limits.work, self.level, self.allowance.control).then_some(filler)
    }

    /// The error for a table past the limits, if a search is sure to be past its budget too,
    /// because a move can take 1 from any coordinate.
    fn refusal(&self, reach: &[i128]) -> Option<Error> {
        let copies = self.branches.iter().flat_map(|branch| branch.unrolled(MOST_BRANCHES));
        let cones = copies.filter_map(|copy| Cone::of(&copy)).filter(|cone| cone.gates.is_empty());
        let offsets: Vec<_> = cones.flat_map(|cone| cone.offsets).collect();
        let unit = |axis| (0..reach.len()).map(|other| (other == axis).into()).collect();
        let lowered = (0..reach.len()).filter(|&axis| offsets.contains(&unit(axis)));
        let positions = lowered.fold(1i128, |all, axis| all.saturating_mul(reach[axis] + 1));
        let fits = |bound: i128| {
            let reach: Vec<_> = reach.iter().map(|&far| far.min(bound)).collect();
            CellLayout::new(&self.branches, self.slots, &reach).is_some_and(|layout| {
                self.cones_alone()
                    .filter(|_| self.marks)
                    .is_some_and(|marking| marking.cost(&layout, self.limits).is_some())
                    || self.filler(layout).is_some()
            })
        };
        let mut too_far = reach.iter().copied().max()?;
        if positions <= self.allowance.budget.into() || fits(too_far) || !fits(1) {
            return None;
        }
        // Two digits of the bound are enough.
        let mut bound = 1;
        while too_far - bound > 1 + bound / 100 {
            let middle = (bound * too_far).isqrt().max(bound + 1);
            *if fits(middle) { &mut bound } else { &mut too_far } = middle;
        }
        let unit = 10i128.pow(bound.ilog10().saturating_sub(1));
        let message = format!(
            "a table of the positions up to {} is past the budget, which reaches numbers of about {}",
            if let [heap] = reach { grouped(heap) } else { tuple(reach) },
            grouped(bound / unit * unit),
        );
        Some(Error::limit(message).because(Cause::Budget))
    }
}

/// The values of a region.
struct Tabulated {
    layout: CellLayout,
    values: Values,
    play: Play,
    /// Whether the game has sums at all.
    adds: bool,
}

impl Strategy for Tabulated {
    #[inline]
    fn value(&self, position: &[i128]) -> Result<u128> {
        let value = |part| {
            self.layout
                .cell(part)
                .map(|cell| self.values.at(cell).into())
                .ok_or_else(|| outside(part))
        };
        match position.len() {
            0 => Ok(self.play.terminal_value().into()),
            length if length == self.layout.axes.len() => value(position),
            _ => position
                .chunks(self.layout.axes.len())
                .try_fold(0, |sum, part| Ok(sum ^ value(part)?)),
        }
    }

    fn row(&self, x: u64, size: u64, values: &mut Vec<i64>) -> Result<()> {
        let cell = |y: u64| self.layout.cell(&[x.into(), y.into()]);
        // The region is convex, so it holds a whole row if it holds its ends.
        match (&self.layout.strides[..], cell(0), cell(size - 1)) {
            (&[_, stride], Some(first), Some(last)) => each_width!(&self.values, all => {
                values.extend(all[first..=last].iter().step_by(stride).map(|&v| i64::from(v)))
            }),
            _ => {
                for y in 0..size {
                    values.push(self.value(&[x.into(), y.into()])? as i64);
                }
            }
        }
        Ok(())
    }

    fn is_additive(&self) -> bool {
        self.play == Play::Normal && self.layout.axes.len() == 1 && self.adds
    }
}
