//! Options that are a stretch of a line: `base + t · direction` for t in a range.
//!
//! In a table such options are every `step`th cell from a first to a last. Each residue of the step
//! keeps a *window*, the cells that it was last asked for, and the set of their values. The next
//! stretch moves the window, which costs only the cells that come and go. That is right however the
//! ends move, and cheap when they slide. Counts of the values are kept once a window has lost a
//! cell; a ray, which runs to the edge of the table, never needs them.

use std::ops::Range;

use grundy_core::memory;

use super::array::{Array, Guard};
use super::branch::{Branch, at_zero};
use super::layout::LONGEST_AXIS;
use super::sets::ValueSets;
use super::walk::LaneWalk;
use crate::analysis::linear::{ends, root, slope};
use crate::analysis::{SpanScope, binary, number, variable};
use crate::{Binary, Node, Qualifier, Relation, Tree, Unary};

/// A stretch that is never longer than this is faster as a loop.
const SHORT: i128 = 12;
/// With this many lines side by side, their rays are lengthened in a loop of their own.
const MANY_LINES: usize = 16;
/// Each `!=` cuts a stretch in two, up to this many pieces.
const MOST_PIECES: usize = 8;

#[derive(Clone)]
pub struct LineStretch {
    /// The conditions before the loop.
    gates: Vec<Tree>,
    first: Tree,
    last: Option<Tree>,
    /// What the later conditions ask, in their order.
    demands: Vec<Demand>,
    base: Vec<Tree>,
    pub direction: Vec<i128>,
}

#[derive(Clone)]
enum Demand {
    /// A condition that does not read t.
    Gate(Tree),
    /// `factor · t + rest` is not negative.
    Bound { factor: i128, rest: Tree },
}

impl LineStretch {
    /// The stretches that together are a branch's options.
    pub fn all_of(branch: &Branch, slots: usize) -> Option<Vec<Self>> {
        let position = branch.position()?;
        let (mut gates, mut rest) = (Vec::new(), branch.qualifiers.iter());
        let (slot, (first, last)) = loop {
            match rest.next()? {
                Qualifier::If(condition) => gates.push(condition.clone()),
                Qualifier::For { slot, items } => break (*slot, ends(items)?),
            }
        };
        let mut scope = SpanScope::new(&vec![LONGEST_AXIS as i128; position.len()], slots);
        branch.qualifiers.iter().try_for_each(|qualifier| scope.enter(qualifier))?;
        let length = binary(Binary::Subtract, variable(slot), first.clone());
        if scope.most(&length, branch.qualifiers.iter()) < SHORT {
            return None;
        }
        let direction = position.iter().map(|tree| slope(tree, slot)).collect::<Option<_>>()?;
        let base = position.iter().map(|tree| at_zero(tree, slot)).collect();
        let (first, last) = (first.clone(), last.cloned());
        let mut all = vec![Self { gates, first, last, demands: Vec::new(), base, direction }];
        for qualifier in rest {
            let Qualifier::If(condition) = qualifier else { return None };
            let choices = Demand::choices(condition, slot)?;
            let with = |stretch: &Self, more: &Vec<Demand>| Self {
                demands: [&stretch.demands[..], more].concat(),
                ..stretch.clone()
            };
            all = all
                .iter()
                .flat_map(|own| choices.iter().map(move |more| with(own, more)))
                .collect();
            if all.len() > MOST_PIECES {
                return None;
            }
        }
        all.iter().all(Self::ends).then_some(all)
    }

    /// Whether the range, a condition or a falling coordinate gives it a last option.
    fn ends(&self) -> bool {
        let bounds = |demand: &Demand| matches!(demand, Demand::Bound { factor: ..0, .. });
        self.last.is_some()
            || self.demands.iter().any(bounds)
            || self.direction.iter().any(|&step| step < 0)
    }

    fn is_gated(&self) -> bool {
        !self.gates.is_empty()
            || self.demands.iter().any(|demand| matches!(demand, Demand::Gate(_)))
    }

    /// Adds the cells from the first option to past the last, for each of the walk's positions, or
    /// nothing if none has any.
    fn cells(
        &self,
        walk: &LaneWalk,
        start: usize,
        step: usize,
        all: &mut Vec<Range<usize>>,
    ) -> Option<()> {
        let (lanes, zero) = (walk.lanes, Array::same(0));
        let mut guard =
            self.gates.iter().try_fold(Guard::All, |guard, gate| walk.keep(&guard, gate))?;
        if guard.is_empty() {
            return Some(());
        }
        let mut first = walk.eval(&self.first, &guard)?;
        let mut last =
            self.last.as_ref().map_or(Some(None), |last| walk.eval(last, &guard).map(Some))?;
        // The plain evaluator refuses a range that runs far past any table.
        if let Some(last) = &last
            && lanes.span(&lanes.binary(Binary::Subtract, last, &first, &guard)?).1
                > LONGEST_AXIS as i64
        {
            return None;
        }
        let mut open = Guard::All;
        let mut bound = |factor: i128, rest: &Array, guard: &Guard| {
            let op = |op, a: &Array, b: &Array| lanes.binary(op, a, b, guard);
            let share = match factor.abs() {
                0 | 1 => rest.clone(),
                size => op(Binary::Divide, rest, &Array::same(size as i64))?,
            };
            match factor {
                0 => open = lanes.keep_if(&open, rest, Relation::AtLeast, &zero),
                1.. => first = op(Binary::Max, &first, &op(Binary::Subtract, &zero, &share)?)?,
                _ => {
                    last = Some(
                        last.as_ref()
                            .map_or(Some(share.clone()), |last| op(Binary::Min, last, &share))?,
                    )
                }
            }
            Some(())
        };
        for demand in &self.demands {
            match demand {
                Demand::Gate(gate) => guard = walk.keep(&guard, gate)?,
                Demand::Bound { factor, rest } => {
                    bound(*factor, &walk.eval(rest, &guard)?, &guard)?
                }
            }
            if guard.is_empty() {
                return Some(());
            }
        }
        let base =
            self.base.iter().map(|tree| walk.eval(tree, &guard)).collect::<Option<Vec<_>>>()?;
        base.iter()
            .zip(&self.direction)
            .try_for_each(|(rest, &factor)| bound(factor, rest, &guard))?;
        let last = last?;
        let guard = lanes.keep(&guard, &lanes.choose(&open, Array::same(1), zero), true);
        let guard = lanes.keep_if(&guard, &first, Relation::AtMost, &last);
        if guard.is_empty() {
            return Some(());
        }
        let end = |t: &Array| {
            let coordinate = |(base, &factor): (&Array, &i128)| {
                let gain =
                    lanes.binary(Binary::Multiply, t, &Array::same(factor as i64), &guard)?;
                lanes.binary(Binary::Add, base, &gain, &guard)
            };
            let position =
                base.iter().zip(&self.direction).map(coordinate).collect::<Option<_>>()?;
            walk.locate_at(position, &guard)?.parts.pop()
        };
        let (one, other) = (end(&first)?, end(&last)?);
        let mut descends = true;
        all.extend((0..lanes.count).map(|lane| {
            if !guard.has(lane) {
                return 0..0;
            }
            let (one, other) = (one.at(lane), other.at(lane));
            descends &= one.max(other) < start + lane;
            one.min(other)..one.max(other) + step
        }));
        descends.then_some(())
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
            let gap = binary(Binary::Subtract, a.clone(), b.clone());
            let gap = binary(Binary::Subtract, gap, number(by));
            Some(Self::Bound { factor: slope(&gap, slot)?, rest: at_zero(&gap, slot) })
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

/// Stretches of one step, with a set of values for each residue.
#[derive(Default)]
pub struct LineSets {
    pub step: usize,
    /// The first of those sets.
    pub sets: usize,
    /// Several share their sets if they lie on the one line of heaps.
    members: Vec<Slider>,
    /// If it is kept, how often each residue's windows hold each value.
    counts: Vec<u32>,
    /// The sets of the positions in hand, as far as [`RuleLines::lengthen`] has come.
    reached: Vec<usize>,
    capacity: usize,
}

struct Slider {
    stretch: LineStretch,
    windows: Vec<Range<usize>>,
    /// The cells that each position in hand wants.
    wanted: Vec<Range<usize>>,
}

impl LineSets {
    pub fn add(all: &mut Vec<Self>, stretch: LineStretch, step: usize) {
        // A window that a gate shuts would have to be emptied, if it shared its set.
        let shares = |stretch: &LineStretch| stretch.direction.len() == 1 && !stretch.is_gated();
        let joins = |lines: &&mut Self| lines.step == 1 && shares(&lines.members[0].stretch);
        let shared = all.iter_mut().find(joins).filter(|_| step == 1 && shares(&stretch));
        let members = vec![Slider { stretch, windows: Vec::new(), wanted: Vec::new() }];
        match shared {
            Some(lines) => lines.members.extend(members),
            None => all.push(Self { step, members, ..Self::default() }),
        }
    }

    pub fn has_counts(&self) -> bool {
        !self.counts.is_empty()
    }

    /// Makes room for the values below `capacity`, out of the `bytes` that are left.
    pub fn widen(&mut self, capacity: usize, bytes: &mut usize) -> Option<()> {
        if self.has_counts() || self.members.len() > 1 {
            self.count_up_to(capacity, bytes)?;
        }
        self.members.iter_mut().for_each(|member| member.windows.resize(self.step, 0..0));
        self.capacity = capacity;
        Some(())
    }

    fn count_up_to(&mut self, capacity: usize, bytes: &mut usize) -> Option<()> {
        let more = self.step.checked_mul(capacity)? - self.counts.len();
        *bytes = bytes.checked_sub(more.checked_mul(size_of::<u32>())?)?;
        self.counts = widened(&self.counts, self.step, capacity)?;
        Some(())
    }

    /// Takes the walk's positions in hand. The first is the cell `start`.
    pub fn plan(&mut self, walk: &LaneWalk, start: usize) -> Option<()> {
        self.reached.clear();
        for member in &mut self.members {
            member.wanted.clear();
            member.stretch.cells(walk, start, self.step, &mut member.wanted)?;
            member.wanted.resize(walk.lanes.count, 0..0);
        }
        Some(())
    }

    /// Moves the windows of the positions from `first` on, while each is the next line's and gains
    /// one known cell. They do not wait for each other, so their reads of memory overlap.
    #[inline(never)]
    fn lengthen<T: Copy + Into<u32>>(&mut self, first: usize, table: &[T], sets: &mut ValueSets) {
        let Slider { windows, wanted, .. } = &mut self.members[0];
        let (step, mut residue) = (self.step, wanted[first].start % self.step);
        self.reached.resize(first, 0);
        for wanted in wanted[first..].iter().take(step) {
            let (window, set) = (&mut windows[residue], self.sets + residue);
            let gains_one = wanted.start == window.start && wanted.end == window.end + step;
            // An empty window may lie on any line.
            match table.get(window.end) {
                Some(&value) if gains_one && window.start < window.end => {
                    sets.insert(set, value.into() as usize);
                    window.end = wanted.end;
                    self.reached.push(set);
                }
                _ => return,
            }
            residue = if residue + 1 == step { 0 } else { residue + 1 };
        }
    }

    /// Moves the windows to one of those positions, and adds its set to `options` unless it is empty.
    #[inline(always)]
    pub fn reach<T: Copy + Into<u32>>(
        &mut self,
        lane: usize,
        table: &[T],
        sets: &mut ValueSets,
        options: &mut Vec<usize>,
        bytes: &mut usize,
    ) -> Option<()> {
        if lane >= self.reached.len() && self.step >= MANY_LINES && !self.has_counts() {
            self.lengthen(lane, table, sets);
        }
        if let Some(&set) = self.reached.get(lane) {
            options.push(set);
            return Some(());
        }
        let Slider { windows, wanted, .. } = &mut self.members[0];
        let wanted = wanted[lane].clone();
        if self.counts.is_empty() {
            if wanted.is_empty() {
                return Some(());
            }
            let residue = (wanted.start as u32 % self.step as u32) as usize;
            let (window, set) = (&mut windows[residue], self.sets + residue);
            if window.end <= wanted.start || wanted.end <= window.start {
                sets.clear(set);
                *window = wanted.start..wanted.start;
            }
            if wanted.start <= window.start && window.end <= wanted.end {
                outside(&wanted, window, self.step, |cell| {
                    sets.insert(set, table[cell].into() as usize)
                });
                *window = wanted;
                options.push(set);
                return Some(());
            }
            windows.fill(0..0);
            (self.sets..self.sets + self.step).for_each(|set| sets.clear(set));
            self.count_up_to(self.capacity, bytes)?;
        }
        let is_shared = self.members.len() > 1;
        for Slider { windows, wanted, .. } in &mut self.members {
            let wanted = wanted[lane].clone();
            if wanted.is_empty() && !is_shared {
                continue;
            }
            let residue = (wanted.start as u32 % self.step as u32) as usize;
            let (window, set) = (&mut windows[residue], self.sets + residue);
            let counts = &mut self.counts[residue * self.capacity..][..self.capacity];
            outside(&wanted, window, self.step, |cell| {
                let value = table[cell].into() as usize;
                counts[value] += 1;
                sets.insert(set, value);
            });
            outside(window, &wanted, self.step, |cell| {
                let value = table[cell].into() as usize;
                counts[value] -= 1;
                if counts[value] == 0 {
                    sets.remove(set, value);
                }
            });
            if !wanted.is_empty() && options.last() != Some(&set) {
                options.push(set);
            }
            *window = wanted;
        }
        Some(())
    }
}

/// `count` rows of `width`, each starting with its row of `narrow`. `None` if memory is refused.
fn widened<T: Copy + Default>(narrow: &[T], count: usize, width: usize) -> Option<Vec<T>> {
    let mut wide = Vec::new();
    memory::reserve(&mut wide, count as u128 * width as u128, String::new).ok()?;
    wide.resize(count * width, T::default());
    if !narrow.is_empty() {
        for (to, from) in wide.chunks_mut(width).zip(narrow.chunks(narrow.len() / count)) {
            to[..from.len()].copy_from_slice(from);
        }
    }
    Some(wide)
}

/// Visits the cells of `own` that `other` lacks. Both start at the same residue, or are empty.
#[inline(always)]
fn outside(own: &Range<usize>, other: &Range<usize>, step: usize, mut visit: impl FnMut(usize)) {
    for (mut cell, end) in
        [(own.start, own.end.min(other.start)), (own.start.max(other.end), own.end)]
    {
        while cell < end {
            visit(cell);
            cell += step;
        }
    }
}
