//! Options whose every coordinate is `base + t · direction`, for t in a range.
//!
//! The base, the direction and the range may read the position and outer loops. Conditions on t
//! become bounds of the range, so the cells of each part lie at even steps from a first to a last.

use super::array::{Array, Guard};
use super::branch::{Branch, at_zero};
use super::layout::LONGEST_AXIS;
use super::walk::{LaneWalk, Located};
use crate::analysis::linear::{ends, rate, root};
use crate::analysis::{SpanScope, binary, minus, number};
use crate::{Binary, Node, Qualifier, Relation, Tree, Unary};

/// Each `!=` cuts a run in two, up to this many pieces.
const MOST_PIECES: usize = 8;
/// The most parts of an option.
pub const MOST_PARTS: usize = 4;
/// Stands for no last number, in the lanes where nothing gives one.
const NO_END: i64 = i32::MAX as i64;

#[derive(Clone)]
pub struct OptionRun {
    /// The slot of t.
    pub slot: usize,
    pub first: Tree,
    last: Option<Tree>,
    /// What the conditions after the loop ask, in their order.
    demands: Vec<Demand>,
    /// Those of all parts, in a row.
    base: Vec<Tree>,
    pub direction: Vec<Tree>,
}

#[derive(Clone)]
enum Demand {
    /// A condition that does not read t.
    Gate(Tree),
    /// `factor · t + rest` is not negative.
    Bound { factor: Tree, rest: Tree },
    /// A condition that never fails, and changes at most once as t rises: from `holds_first`.
    Once { condition: Tree, holds_first: bool },
}

/// A run in each guarded lane.
pub struct RunCells {
    /// The options at its two ends. They have its guard.
    pub ends: [Located; 2],
    /// The steps between those, and what a step adds to each coordinate.
    pub steps: Array,
    pub direction: Vec<Array>,
}

impl OptionRun {
    /// The runs that together are the options of a branch's innermost loop.
    pub fn all_of(branch: &Branch, slots: usize) -> Option<Vec<Self>> {
        let at = branch.qualifiers.iter().rposition(|own| own.slot().is_some())?;
        let (slot, (first, last)) =
            (branch.qualifiers[at].slot()?, ends(branch.qualifiers[at].items())?);
        let parts = branch.parts().filter(|parts| (1..=MOST_PARTS).contains(&parts.len()))?;
        let direction =
            parts.iter().flatten().map(|tree| rate(tree, slot)).collect::<Option<_>>()?;
        let base = parts.iter().flatten().map(|tree| at_zero(tree, slot)).collect();
        let mut scope = SpanScope::new(&vec![LONGEST_AXIS as i128; branch.coordinates], slots);
        branch.qualifiers[..=at].iter().try_for_each(|qualifier| scope.enter(qualifier))?;
        let (first, last) = (first.clone(), last.cloned());
        let mut all = vec![Self { slot, first, last, demands: Vec::new(), base, direction }];
        for condition in branch.qualifiers[at + 1..].iter().flat_map(Qualifier::expressions) {
            let choices = Demand::choices(condition, slot)
                .or_else(|| all[0].once(condition, &scope).map(|once| vec![vec![once]]))?;
            let with = |run: &Self, more: &Vec<Demand>| Self {
                demands: [&run.demands[..], more].concat(),
                ..run.clone()
            };
            all = all
                .iter()
                .flat_map(|own| choices.iter().map(move |more| with(own, more)))
                .collect();
            (all.len() <= MOST_PIECES).then_some(())?;
        }
        all.iter().all(Self::may_end).then_some(all)
    }

    /// The demand of a comparison whose sides only draw apart, or only together.
    fn once(&self, condition: &Tree, scope: &SpanScope) -> Option<Demand> {
        let Node::Compare(relation, a, b) = &condition.node else { return None };
        let gap = match relation {
            Relation::Less | Relation::AtMost => minus(b, a),
            Relation::Greater | Relation::AtLeast => minus(a, b),
            Relation::Equal | Relation::Unequal => return None,
        };
        let (gain, span) = (scope.gain(&gap, self.slot), scope.span(&gap));
        // An endless range is not run as far as an overflow.
        let fits = (self.last.is_none() && gain.most <= 0)
            || (span.end().is_some() && span.negated().end().is_some());
        let holds_first = gain.most <= 0;
        (fits && scope.never_fails(&gap) && (holds_first || gain.least >= 0))
            .then(|| Demand::Once { condition: condition.clone(), holds_first })
    }

    /// Whether the range, a condition or a falling coordinate may give it a last option.
    fn may_end(&self) -> bool {
        let may_fall = |factor: &Tree| !matches!(factor.node, Node::Number(0..));
        let bounds =
            |demand: &Demand| matches!(demand, Demand::Bound { factor, .. } if may_fall(factor));
        self.last.is_some()
            || self.demands.iter().any(bounds)
            || self.direction.iter().any(may_fall)
    }

    pub fn is_gated(&self) -> bool {
        self.demands.iter().any(|demand| matches!(demand, Demand::Gate(_)))
    }

    /// Its cells in the guarded lanes, unless none has any.
    pub fn cells(&self, walk: &LaneWalk, guard: &Guard) -> Option<Option<RunCells>> {
        let (lanes, mut guard) = (walk.lanes, guard.clone());
        if guard.is_empty() {
            return Some(None);
        }
        let last =
            self.last.as_ref().map_or(Some(None), |last| walk.eval(last, &guard).map(Some))?;
        let mut range = Ends { first: walk.eval(&self.first, &guard)?, last, open: Guard::All };
        // The plain evaluator refuses a range that runs far past any table.
        if let Some(last) = &range.last {
            (lanes.span(&lanes.binary(Binary::Subtract, last, &range.first, &guard)?).1
                <= LONGEST_AXIS as i64)
                .then_some(())?;
        }
        for demand in &self.demands {
            match demand {
                Demand::Gate(gate) => guard = walk.keep(&guard, gate)?,
                Demand::Bound { factor, rest } => range.bound(
                    walk,
                    &walk.eval(factor, &guard)?,
                    &walk.eval(rest, &guard)?,
                    &guard,
                )?,
                Demand::Once { .. } => {}
            }
            if guard.is_empty() {
                return Some(None);
            }
        }
        let [base, direction] = [&self.base, &self.direction]
            .map(|all| all.iter().map(|tree| walk.eval(tree, &guard)).collect::<Option<Vec<_>>>());
        let (base, direction) = (base?, direction?);
        base.iter()
            .zip(&direction)
            .try_for_each(|(rest, factor)| range.bound(walk, factor, rest, &guard))?;
        let (mut first, mut last) = (range.first, range.last?);
        guard =
            lanes.keep(&guard, &lanes.choose(&range.open, Array::same(1), Array::same(0)), true);
        guard = lanes.keep_if(&guard, &first, Relation::AtMost, &last);
        for demand in &self.demands {
            if let (Demand::Once { condition, holds_first }, false) = (demand, guard.is_empty()) {
                let turn = self.turn(walk, condition, *holds_first, [&first, &last], &guard)?;
                match holds_first {
                    true => {
                        last = lanes.binary(Binary::Subtract, &turn, &Array::same(1), &guard)?
                    }
                    false => first = turn,
                }
                guard = lanes.keep_if(&guard, &first, Relation::AtMost, &last);
            }
        }
        if guard.is_empty() {
            return Some(None);
        }
        let op = |op, a: &Array, b: &Array| lanes.binary(op, a, b, &guard);
        let end = |t: &Array| {
            let coordinate =
                |(base, factor)| op(Binary::Add, base, &op(Binary::Multiply, t, factor)?);
            walk.locate_at(
                base.iter().zip(&direction).map(coordinate).collect::<Option<_>>()?,
                &guard,
            )
        };
        let (ends, steps) = ([end(&first)?, end(&last)?], op(Binary::Subtract, &last, &first)?);
        Some(Some(RunCells { ends, steps, direction }))
    }

    /// The first t between the `ends` at which a condition is no longer as it `holds_first`, or else
    /// the one after them.
    fn turn(
        &self,
        walk: &LaneWalk,
        condition: &Tree,
        holds_first: bool,
        [first, last]: [&Array; 2],
        guard: &Guard,
    ) -> Option<Array> {
        let (lanes, mut slots) = (walk.lanes, vec![0; walk.slots.len()]);
        // The search gallops from a guess, so it never goes far past the answer.
        let mut in_lane = |lane: usize, guess: i64| {
            slots.iter_mut().zip(&walk.slots).for_each(|(slot, all)| *slot = all.at(lane));
            let (mut low, mut high) = (first.at(lane), last.at(lane) + 1);
            let (mut probe, mut reach) = (guess.clamp(low, high - 1), 1);
            while low < high {
                slots[self.slot] = probe;
                let is_before = (condition.eval(&slots).ok()? != 0) == holds_first;
                if is_before {
                    low = probe + 1
                } else {
                    high = probe
                }
                probe += if is_before { reach } else { -reach };
                probe = if (low..high).contains(&probe) { probe } else { low.midpoint(high - 1) };
                reach = reach.saturating_mul(2).min(high - low);
            }
            Some(low)
        };
        let mut guess = in_lane((0..lanes.count).find(|&lane| guard.has(lane))?, i64::MIN)?;
        // Most often all lanes turn at one t.
        let is_as = |t: i64, wanted: bool| {
            let mut slots = walk.slots.clone();
            slots[self.slot] = Array::same(t);
            let inside = lanes.keep_if(guard, first, Relation::AtMost, &slots[self.slot]);
            let inside = lanes.keep_if(&inside, last, Relation::AtLeast, &slots[self.slot]);
            let truths = (inside == *guard).then(|| walk.eval_with(&slots, condition, guard))?;
            Some(lanes.keep(guard, &truths?, wanted) == *guard)
        };
        if is_as(guess - 1, holds_first) == Some(true) && is_as(guess, !holds_first) == Some(true) {
            return Some(Array::same(guess));
        }
        let mut turns = vec![0; lanes.count];
        for lane in (0..lanes.count).filter(|&lane| guard.has(lane)) {
            guess = in_lane(lane, guess)?;
            turns[lane] = guess;
        }
        Some(Array::of(turns))
    }
}

/// The range of t in each lane.
struct Ends {
    first: Array,
    last: Option<Array>,
    /// The lanes in which no bound is false for every t.
    open: Guard,
}

impl Ends {
    /// Keeps the t for which `factor · t + rest` is not negative.
    fn bound(
        &mut self,
        walk: &LaneWalk,
        factor: &Array,
        rest: &Array,
        guard: &Guard,
    ) -> Option<()> {
        let (lanes, zero, one) = (walk.lanes, Array::same(0), Array::same(1));
        let op = |op, a: &Array, b: &Array| lanes.binary(op, a, b, guard);
        let [rising, flat, falling] = [Relation::Greater, Relation::Equal, Relation::Less]
            .map(|relation| lanes.keep_if(guard, factor, relation, &zero));
        if !flat.is_empty() {
            self.open = lanes.keep_if(
                &self.open,
                &lanes.choose(&flat, rest.clone(), zero.clone()),
                Relation::AtLeast,
                &zero,
            );
        }
        let size = op(
            Binary::Max,
            &op(Binary::Max, factor, &op(Binary::Subtract, &zero, factor)?)?,
            &one,
        )?;
        let share =
            if size.as_same() == Some(1) { rest.clone() } else { op(Binary::Divide, rest, &size)? };
        // What holds in all guarded lanes may as well hold in the others.
        let choose = |own: &Guard, new: Array, old: &Array| {
            if own == guard { new } else { lanes.choose(own, new, old.clone()) }
        };
        if !rising.is_empty() {
            self.first = choose(
                &rising,
                op(Binary::Max, &self.first, &op(Binary::Subtract, &zero, &share)?)?,
                &self.first,
            );
        }
        if !falling.is_empty() {
            self.last = Some(match &self.last {
                Some(last) => choose(&falling, op(Binary::Min, last, &share)?, last),
                None => choose(&falling, share, &Array::same(NO_END)),
            });
        }
        Some(())
    }
}

impl Demand {
    /// Lists of demands, of which one holds just when the condition does.
    fn choices(condition: &Tree, slot: usize) -> Option<Vec<Vec<Self>>> {
        if !condition.reads(slot) {
            return Some(vec![vec![Self::Gate(condition.clone())]]);
        }
        let Node::Compare(relation, a, b) = &condition.node else { return None };
        let above = |a: &Tree, b: &Tree, by| {
            let gap = minus(&minus(a, b), &number(by));
            Some(Self::Bound { factor: rate(&gap, slot)?, rest: at_zero(&gap, slot) })
        };
        // The square of a number is at most `most` if the number lies within its root of 0.
        let within_root = |square: &Tree, most: &Tree, by| {
            let most = binary(Binary::Subtract, most.clone(), number(by));
            let natural = Box::new(binary(Binary::Max, most.clone(), number(0)));
            let end = Tree { node: Node::Unary(Unary::Isqrt, natural), span: 0..0 };
            let own = root(square).filter(|own| own.node == Node::Variable(slot))?;
            let negated = binary(Binary::Subtract, number(0), own.clone());
            Some(vec![
                above(&most, &number(0), 0)?,
                above(&end, own, 0)?,
                above(&end, &negated, 0)?,
            ])
        };
        let below = |less: &Tree, more: &Tree, by| {
            above(more, less, by).map(|demand| vec![demand]).or_else(|| within_root(less, more, by))
        };
        Some(match relation {
            Relation::Less => vec![below(a, b, 1)?],
            Relation::AtMost => vec![below(a, b, 0)?],
            Relation::Equal => vec![vec![above(b, a, 0)?, above(a, b, 0)?]],
            Relation::Unequal => vec![vec![above(b, a, 1)?], vec![above(a, b, 1)?]],
            Relation::AtLeast => vec![below(b, a, 0)?],
            Relation::Greater => vec![below(b, a, 1)?],
        })
    }
}
