//! Far heaps of "take at most f(n)", where f(0) = 0 and f rises by 0 or 1 a step.
//!
//! G(n) is f(n) where f rises, and else G(n − f(n) − 1) (L. Levine, "Fractal sequences and restricted
//! Nim", 2006). So the heaps n − f(n) to n have the values 0 to f(n), each once. A *level* is the
//! heaps with one f, and the recurrence crosses a level in one jump.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use grundy_core::game::{Allowance, Strategy, Visit, distinct};
use grundy_core::text::grouped;
use grundy_core::{Cause, Control, Error, Result};

use crate::analysis::linear::{Linear, ends};
use crate::analysis::{Span, SpanScope, minus, number, variable};
use crate::fast::Branch;
use crate::{Binary, Node, Qualifier, Relation, Rule, Tree};

/// A table of the heaps up to this takes no longer than the command does to start.
const NEAR: i128 = 1 << 16;
/// After so many levels, those that remain are estimated.
const FEW_LEVELS: u64 = 1 << 10;
/// A level costs about as much as this many positions of a search.
const POSITIONS_PER_LEVEL: u64 = 4;

pub struct Levine {
    /// A move takes t ≥ 1 from n just if none of these is negative.
    gaps: Vec<Tree>,
    /// The slot of t.
    take: usize,
    most_levels: u64,
    control: Control,
    /// The values of the heaps that were asked about.
    known: Mutex<HashMap<i128, i128>>,
}

impl Levine {
    /// If the text shows such an f for the heaps up to `largest`, and that heap is far.
    pub fn of(rule: &Rule, largest: i128, allowance: Allowance) -> Option<Self> {
        let [branch] = &Vec::from_iter(Branch::all_of(rule).take(2))[..] else { return None };
        let (Qualifier::For { slot, items }, conditions) = branch.qualifiers.split_first()? else {
            return None;
        };
        let ((first, last), left) = (ends(items)?, Linear::of(&branch.position()?[0])?);
        let mut gaps = vec![left.tree()];
        // The take is what the loop counts, or what it leaves out of the heap.
        let rest = minus(&variable(0), &variable(*slot));
        let counted = match (&left.terms[..], left.constant, last) {
            ([(0, 1), (_, -1)], 0, _) if first.node == Node::Number(1) => {
                gaps.extend(last.map(|last| minus(last, &variable(*slot))));
                variable(*slot)
            }
            ([(own, 1)], 0, Some(last))
                if own == slot && Linear::of(last)? == Linear::variable(0).shifted(-1)? =>
            {
                gaps.push(minus(&variable(*slot), first));
                rest
            }
            _ => return None,
        };
        for condition in conditions {
            let Qualifier::If(Tree { node: Node::Compare(relation, a, b), .. }) = condition else {
                return None;
            };
            gaps.push(match relation {
                Relation::AtMost => minus(b, a),
                Relation::AtLeast => minus(a, b),
                Relation::Less => minus(&minus(b, a), &number(1)),
                Relation::Greater => minus(&minus(a, b), &number(1)),
                Relation::Equal | Relation::Unequal => return None,
            });
        }
        let gaps: Vec<Tree> = gaps.iter().map(|gap| Branch::with(gap, *slot, &counted)).collect();
        // A step of t must cost a gap at least as much as a step of n can give it.
        let mut scope = SpanScope::new(&[largest], rule.slots());
        scope.spans[*slot] = Span::new(1, largest);
        let rises_slowly = |gap: &Tree| {
            let (by_heap, by_take) = (scope.gain(gap, 0), scope.gain(gap, *slot));
            by_heap.least >= 0
                && by_heap.most.saturating_add(by_take.most) <= 0
                && scope.never_fails(gap)
                && !may_overflow(gap, &scope)
        };
        let (most_levels, control) =
            (allowance.budget / POSITIONS_PER_LEVEL, allowance.control.clone());
        (largest > NEAR && gaps.iter().all(rises_slowly)).then_some(Self {
            gaps,
            take: *slot,
            most_levels,
            control,
            known: Mutex::default(),
        })
    }

    fn allows(&self, heap: i128, take: i128) -> bool {
        let mut slots = vec![take; self.take + 1];
        slots[0] = heap;
        // Only a power of a take that is far too large can fail.
        self.gaps.iter().all(|gap| gap.eval(&slots).is_ok_and(|gap| gap >= 0))
    }

    /// It is found soonest if it is `near` this.
    fn f(&self, heap: i128, near: i128) -> i128 {
        least(0, heap, near, |take| !self.allows(heap, take + 1))
    }

    /// The first heap of a level, if that is at most `heap`, and else the one after.
    fn start(&self, level: i128, heap: i128, near: i128) -> i128 {
        if level == 0 { 0 } else { least(level, heap + 1, near, |own| self.allows(own, level)) }
    }

    /// A low estimate of the jumps between two heaps: the levels of each doubling of the heap, over
    /// the most that a jump at either of its ends crosses.
    fn jumps(&self, low: i128, high: i128) -> i128 {
        let measured = |heap: i128| {
            let level = self.f(heap, 0);
            (level, level - self.f((heap - level - 1).max(0), level))
        };
        let halves =
            std::iter::successors(Some(high), |&heap| (heap > low).then(|| low.max(heap / 2)));
        let ends = Vec::from_iter(halves.map(measured));
        ends.windows(2).map(|two| (two[0].0 - two[1].0) / two[0].1.max(two[1].1).max(1)).sum()
    }

    /// Allows the jumps between two heaps, one by one.
    fn levels(&self, low: i128, high: i128) -> impl Iterator<Item = Result<()>> {
        (0..).map(move |done| {
            let is_hopeless = done == FEW_LEVELS && self.jumps(low, high) > self.most_levels.into();
            if done < self.most_levels && !is_hopeless {
                return self.control.check();
            }
            let levels = grouped(self.most_levels);
            let past = format!("the recurrence for this heap is past its budget of {levels} steps");
            Err(Error::limit(past).because(Cause::Budget))
        })
    }

    fn of_heap(&self, heap: i128) -> Result<i128> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let value = known.get(&heap).map_or_else(|| self.descend(heap), |&value| Ok(value))?;
        known.insert(heap, value);
        Ok(value)
    }

    fn descend(&self, mut heap: i128) -> Result<i128> {
        let (mut level, mut start, mut width) = (0, heap, 0);
        for allowed in self.levels(0, heap) {
            level = allowed.map(|()| self.f(heap, level - 1))?;
            let earlier = self.start(level, heap, start - width);
            (start, width) = (earlier, start - earlier);
            heap = start + (heap - start) % (level + 1);
            if heap == start {
                return Ok(level);
            }
            heap -= level + 1;
        }
        unreachable!("the levels end with an error")
    }

    /// The option of `heap` that has this value, if there is one. It runs the recurrence upwards.
    fn option(&self, heap: i128, value: i128) -> Result<Option<i128>> {
        let (mut own, mut level) = (self.start(value, heap, 0), value);
        let (mut end, mut width) = (own, 0);
        for allowed in self.levels(own.min(heap), heap) {
            if own >= heap {
                return Ok(None);
            }
            let later = allowed.map(|()| self.start(level + 1, heap, end + width))?;
            (end, width) = (later, later - end);
            own += (end - 1 - own) / (level + 1) * (level + 1);
            if end > heap {
                return Ok((own < heap).then_some(own));
            }
            // The next heap with this value is the first that has no move to it.
            let has_none = |later| !self.allows(later, later - own);
            let next = least(end, heap + 1, own + level + 2, has_none);
            if next > heap {
                return Ok(Some(own));
            }
            (own, level) = (next, self.f(next, level + 1));
        }
        unreachable!("the levels end with an error")
    }
}

/// Whether a product or a power that reads the heap may pass 128 bits.
fn may_overflow(tree: &Tree, scope: &SpanScope) -> bool {
    let grows = matches!(tree.node, Node::Binary(Binary::Power | Binary::Multiply, ..));
    (grows && tree.reads(0) && scope.span(tree).end().is_none())
        || tree.children().any(|child| may_overflow(child, scope))
}

/// The least number from `low` on that `holds`, or `high` if none below that does. Steps that
/// double go out from `near`, until they have passed it.
fn least(mut low: i128, mut high: i128, near: i128, holds: impl Fn(i128) -> bool) -> i128 {
    let (mut tried, mut step) = (near.min(high - 1).max(low), 1);
    while (low..high).contains(&tried) {
        if holds(tried) {
            (high, tried) = (tried, tried - step);
        } else {
            (low, tried) = (tried + 1, tried + step);
        }
        step *= 2;
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    high
}

impl Strategy for Levine {
    fn value(&self, position: &[i128]) -> Result<u128> {
        position.iter().try_fold(0, |sum, &heap| Ok(sum ^ self.of_heap(heap)? as u128))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let change = self.value(position)? ^ target;
        distinct(position).try_for_each(|(at, heap)| {
            let wanted = i128::try_from(self.value(&[heap])? ^ change).unwrap_or(i128::MAX);
            let option =
                (wanted <= self.f(heap, 0)).then(|| self.option(heap, wanted)).transpose()?;
            option.flatten().map_or(Ok(()), |left| visit(at..at + 1, &[left]))
        })?;
        Ok(true)
    }

    fn explain(&self, _position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        let account = "A move takes at most f(n), which rises by 0 or 1 a step. By Levine's \
                       recurrence, G(n) is f(n) where f rises, and else G(n − f(n) − 1).";
        Ok(vec![account.into()])
    }
}
