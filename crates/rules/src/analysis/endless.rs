//! Where an endless range may stop, because its later members add no option.
//!
//! The *rest* from T is the loop with its variable anywhere from T on. Bounds over the rest may
//! show that it is *empty*, since a condition fails or the option is negative, or *steady*, since
//! nothing changes with the variable any more. The least such T is found by bisection.
//!
//! Each option of a clause has its own T, so `n - 3^k` does not overflow beside `n - k`. A range with
//! no such T is run until every option within the bounds of its rest has been found, and is refused if
//! those bounds are infinite or that takes too long.

use grundy_core::expr::OpenRange;
use grundy_core::heap::InfiniteSet;
use grundy_core::numbers::is_prime;

use super::linear::{ends, slope};
use super::{Span, SpanScope, is_safe};
use crate::{ForItem, Qualifier, Target, Tree};

/// A range that has not ended by here is taken not to end. No job could run so far.
const FAR: i128 = 1 << 100;

/// Running this many numbers costs about as much as the search for an end.
const SHORT: i128 = 2048;

/// A loop over an endless range, and what it is run for.
#[derive(Clone, Copy)]
pub struct Endless<'a> {
    pub slot: usize,
    /// The qualifiers inside it.
    pub inner: &'a [Qualifier],
    /// The option that it makes, or `None` if it makes the parts of a sum.
    pub target: Option<&'a Target>,
}

/// How an endless range ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    /// No member from this number on makes an option.
    Before(i128),
    /// Each member from this number on makes the same options.
    SameFrom(i128),
}

impl Endless<'_> {
    /// The last number that the loop has to reach, if the text shows one. `outer` has the bounds of
    /// the variables that have values, and leaves the others free.
    pub fn last(self, outer: &SpanScope, members: OpenRange) -> Option<i128> {
        self.end(outer, members.first()).map(|end| end.last(members))
    }

    fn end(self, outer: &SpanScope, first: i128) -> Option<End> {
        (first > -FAR).then_some(())?;
        let mut scope = outer.clone();
        if let Some(last) = self.plainly_last(&mut scope, first) {
            return Some(End::Before(last + 1));
        }
        let mut probe = |from| {
            scope.spans.copy_from_slice(&outer.spans);
            self.probe(&mut scope, from)
        };
        let (mut open, mut ended) = match probe(first) {
            Ok(end) => return Some(end),
            // Most often the bound that the rest has given is the last number to make an option.
            Err(Some(last)) if last < FAR && probe(last).is_err() => {
                return Some(End::Before(last + 1));
            }
            Err(Some(last)) if last < FAR => (first, last),
            Err(_) => {
                probe(FAR.max(first)).ok()?;
                let mut step = 1;
                while probe(first + step).is_err() {
                    step = Some(2 * step).filter(|&step| step < 4 * FAR)?;
                }
                (first + step / 2, first + step)
            }
        };
        while ended - open > 1 {
            let middle = open + (ended - open) / 2;
            *if probe(middle).is_ok() { &mut ended } else { &mut open } = middle;
        }
        probe(ended).ok()
    }

    /// The last number before a coordinate that falls evenly turns negative, if running the loop so
    /// far is cheaper than to seek an earlier end, and cannot fail.
    fn plainly_last(self, scope: &mut SpanScope, first: i128) -> Option<i128> {
        scope.spans[self.slot] = Span::ZERO;
        let last = |tree: &Tree| {
            let fall = -slope(tree, self.slot).filter(|&slope| slope < 0)?;
            Some(scope.span(tree).end()?.div_euclid(fall))
        };
        let (target, mut inner) =
            (self.target?, self.inner.iter().flat_map(Qualifier::expressions));
        let last = target.parts()?.iter().flatten().filter_map(last).min()?;
        let is_cheap =
            self.inner.is_empty() || (last < first.checked_add(SHORT)? && inner.all(is_safe));
        (is_cheap && last < FAR && target.expressions().all(is_safe)).then_some(last)
    }

    /// Bounds on the numbers of any option that the rest from `from` makes, if it may make one.
    pub fn options(self, outer: &SpanScope, from: i128) -> Option<Vec<Span>> {
        let mut scope = outer.clone();
        self.enter(&mut scope, from)?;
        Some(match self.target.and_then(Target::parts) {
            Some(parts) => {
                let bounds = |tree| scope.bounds(tree).meet(Span::NATURAL);
                parts.iter().flatten().map(bounds).collect::<Option<_>>()?
            }
            None => vec![Span::ANY],
        })
    }

    /// The end, if the rest from `from` is one. If not, any bound that it gives the variable.
    fn probe(self, scope: &mut SpanScope, from: i128) -> Result<End, Option<i128>> {
        match self.enter(scope, from) {
            None => Ok(End::Before(from)),
            Some(true) => Ok(End::SameFrom(from)),
            Some(false) => Err(scope.spans[self.slot].end()),
        }
    }

    /// Narrows the scope to where the rest makes an option, and says whether it is steady.
    fn enter(self, scope: &mut SpanScope, from: i128) -> Option<bool> {
        let (slot, all) = (self.slot, Span::at_least(from));
        (scope.spans[slot], scope.endless) = (all, Some(slot));
        let mut is_steady = true;
        for qualifier in self.inner {
            is_steady = is_steady && qualifier.expressions().all(|own| scope.is_steady(own, slot));
            scope.enter(qualifier)?;
        }
        // The parts of a sum count even if they are equal.
        let Some(target) = self.target else { return Some(false) };
        is_steady = is_steady
            && match target.parts() {
                Some(parts) => parts.iter().flatten().all(|own| scope.is_steady(own, slot)),
                None => !target.has_lists() && !target.expressions().any(|own| own.reads(slot)),
            };
        require(scope, target)?;
        // What the option asks of inner variables may in turn fail a condition, or a coordinate.
        if self.inner.iter().any(|own| matches!(own, Qualifier::For { .. })) {
            self.inner.iter().try_for_each(|qualifier| scope.enter(qualifier))?;
            require(scope, target)?;
        }
        Some(is_steady && scope.spans[slot] == all)
    }
}

/// Uses that no part of an option is negative.
fn require(scope: &mut SpanScope, target: &Target) -> Option<()> {
    let Target::SumOver(part, own) = target else {
        return target.parts()?.iter().try_for_each(|part| scope.require(part));
    };
    // Of a sum over a range, the parts at its two ends are sure to be there.
    let [Qualifier::For { slot, items }] = &own[..] else { return Some(()) };
    let Some((first, Some(last))) = ends(items) else { return Some(()) };
    if matches!(items[..], [ForItem::Range(..)]) && scope.gap(last, first).least < 0 {
        return Some(());
    }
    for end in [first, last] {
        scope.spans[*slot] = scope.bounds(end);
        scope.require(part)?;
    }
    scope.spans[*slot] = Span::ANY;
    Some(())
}

impl End {
    /// The last number that a loop with this end has to reach.
    fn last(self, members: OpenRange) -> i128 {
        match (self, members) {
            (Self::Before(end), _) => end.saturating_sub(1),
            (Self::SameFrom(from), OpenRange::From(_)) => from,
            // Any prime from there on will do, and Bertrand's postulate puts one below twice it.
            (Self::SameFrom(from), OpenRange::Of(InfiniteSet::Primes)) => {
                let mut numbers = from..from.saturating_mul(2);
                numbers.find(|&n| u64::try_from(n).map_or(true, is_prime)).unwrap_or(from)
            }
            (Self::SameFrom(from), OpenRange::Of(InfiniteSet::Squares)) => {
                ((from - 1).isqrt() + 1).pow(2)
            }
            (Self::SameFrom(from), OpenRange::Of(set)) => {
                set.members(u64::MAX).map(i128::from).find(|&n| n >= from).unwrap_or(i128::MAX)
            }
        }
    }
}
