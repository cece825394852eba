//! The automaton of a condition, and the term of a number.

use grundy_core::expr::{
    Binary, Fold, ForItem, ListNode, NamedSet, Node, Qualifier, Relation, Tree, Unary, set_code,
};
use grundy_core::heap::InfiniteSet;
use grundy_core::numbers::divisors;
use hashbrown::HashMap;

use super::form::LinearForm;
use super::sets::Logic;
use super::terms::{Term, outside};
use crate::automaton::{Automaton, Track};
use crate::stop::{Step, Stop};
use crate::tracks::{self, LOOPS, VALUE};

/// The longest constant range that is written out, where its variable is no linear one.
const MOST_UNROLLED: i128 = 256;

/// What a slot stands for.
#[derive(Clone)]
pub enum Binding<'a> {
    Number(Term),
    /// A number k that stands only in `base^k`, which this track holds.
    Exponent(i128, Track),
    /// A game's values, on the tracks of a position and of its value, for some lengths of a position.
    Function(Vec<&'a Automaton>),
}

pub struct Translator<'a> {
    pub logic: &'a Logic<'a>,
    pub slots: HashMap<usize, Binding<'a>>,
    /// The loops around the place in hand that have a track.
    depth: Track,
}

pub type Body<'b, 'a> = dyn FnMut(&mut Translator<'a>) -> Step<Automaton> + 'b;

/// Gives a stop that has no place yet that of `span`.
fn at<T>(step: Step<T>, span: &std::ops::Range<usize>) -> Step<T> {
    step.map_err(|stop| match stop {
        Stop::Outside { what, span: own } if own.is_empty() => {
            Stop::Outside { what, span: span.clone() }
        }
        stop => stop,
    })
}

/// (d, e), if `tree` is written as the constant d times the square of e.
pub fn as_square(tree: &Tree) -> Option<(i128, &Tree)> {
    let (mut stack, mut constant, mut others) = (vec![tree], 1i128, Vec::new());
    while let Some(factor) = stack.pop() {
        match &factor.node {
            _ if let Some(own) = factor.constant() => constant = constant.checked_mul(own)?,
            Node::Binary(Binary::Multiply, a, b) => stack.extend([&**a, b]),
            Node::Binary(Binary::Power, a, b) if b.constant() == Some(2) => {
                others.extend([&**a; 2])
            }
            _ => others.push(factor),
        }
    }
    matches!(others[..], [a, b] if a == b && constant >= 0).then(|| (constant, others[0]))
}

impl<'a> Translator<'a> {
    pub fn new(logic: &'a Logic<'a>) -> Self {
        Self { logic, slots: HashMap::new(), depth: 0 }
    }

    pub fn bind(&mut self, slot: usize, form: impl Into<LinearForm>) {
        self.slots.insert(slot, Binding::Number(self.logic.term(form)));
    }

    /// Lets a slot be 1 where a set holds, and 0 elsewhere.
    pub fn bind_truth(&mut self, slot: usize, set: &Automaton) -> Step<()> {
        let term = self.logic.choose(set, &self.logic.term(1), &self.logic.term(0))?;
        self.slots.insert(slot, Binding::Number(term));
        Ok(())
    }

    /// Where `tree` is not 0.
    pub fn condition(&mut self, tree: &Tree) -> Step<Automaton> {
        let logic = self.logic;
        let set = match (&tree.node, tree.list()) {
            (Node::Compare(relation, a, b), _) => {
                logic.relate(&self.term(a)?, *relation, &self.term(b)?)
            }
            (Node::Not(a), _) => logic.not(&self.condition(a)?),
            (Node::And(all), _) => logic.all(all.iter().map(|each| self.condition(each))),
            (Node::Or(all), _) => logic.any(all.iter().map(|each| self.condition(each))),
            (_, Some(ListNode::In(member, items))) => {
                let member = self.term(member)?;
                logic.any(items.iter().map(|item| self.has(item, &member)))
            }
            (_, Some(ListNode::Fold(fold @ (Fold::All | Fold::Any), list))) => {
                let turned =
                    |set: Automaton| if *fold == Fold::All { logic.not(&set) } else { Ok(set) };
                match list.list() {
                    Some(ListNode::Over(each, qualifiers)) => {
                        turned(self.some(qualifiers, &mut |own| turned(own.condition(each)?))?)
                    }
                    _ => turned(logic.any(self.list(list)?.iter().map(|each| {
                        turned(logic.relate(each, Relation::Unequal, &logic.term(0))?)
                    }))?),
                }
            }
            _ => logic.relate(&self.term(tree)?, Relation::Unequal, &logic.term(0)),
        };
        at(set, &tree.span)
    }

    pub fn term(&mut self, tree: &Tree) -> Step<Term> {
        at(self.unplaced_term(tree), &tree.span)
    }

    fn unplaced_term(&mut self, tree: &Tree) -> Step<Term> {
        let logic = self.logic;
        logic.meter.spend(1)?;
        match &tree.node {
            Node::Number(number) => Ok(logic.term(*number)),
            Node::Variable(slot) => match self.slots.get(slot) {
                Some(Binding::Number(term)) => Ok(term.clone()),
                _ => outside("a variable that is also an exponent"),
            },
            Node::Binary(Binary::Power, base, exponent)
                if let Node::Variable(slot) = exponent.node
                    && let Some(&Binding::Exponent(own, track)) = self.slots.get(&slot)
                    && base.constant() == Some(own) =>
            {
                Ok(logic.term(LinearForm::of(track)))
            }
            Node::Binary(op, a, b) => logic.operate(*op, &self.term(a)?, &self.term(b)?),
            Node::Run(steps) => steps
                .iter()
                .try_fold(logic.term(0), |a, (op, b)| logic.operate(*op, &a, &self.term(b)?)),
            Node::Unary(Unary::Abs, a) => self.size(a),
            Node::Unary(Unary::Isqrt, a) if let Some((d, root)) = as_square(a) => {
                logic.map(&self.size(root)?, |form| logic.times_root(form, d))
            }
            Node::Unary(op, a) => logic.map(&self.term(a)?, |form| {
                match form.as_constant().map(|own| op.apply(own)) {
                    Some(Ok(own)) => Ok(logic.term(own)),
                    Some(Err(_)) => outside("a fault in its arithmetic"),
                    None => outside("a function that is not linear"),
                }
            }),
            Node::When(test, a, b) => {
                logic.choose(&self.condition(test)?, &self.term(a)?, &self.term(b)?)
            }
            Node::List(list)
                if !matches!(
                    **list,
                    ListNode::In(..) | ListNode::Fold(Fold::All | Fold::Any, _)
                ) =>
            {
                self.of_list(list)
            }
            _ => logic.choose(&self.condition(tree)?, &logic.term(1), &logic.term(0)),
        }
    }

    /// The absolute value.
    fn size(&mut self, tree: &Tree) -> Step<Term> {
        let (logic, term) = (self.logic, self.term(tree)?);
        let negated = logic.map(&term, |form| Ok(logic.term(form.times(-1)?)))?;
        logic.operate(Binary::Max, &term, &negated)
    }

    fn constant(&mut self, tree: &Tree) -> Step<Option<i128>> {
        Ok(if let [case] = &self.term(tree)?.0[..] { case.form.as_constant() } else { None })
    }

    fn of_list(&mut self, node: &ListNode) -> Step<Term> {
        let logic = self.logic;
        match node {
            ListNode::Fold(Fold::Len, list) => Ok(logic.term(self.list(list)?.len() as i128)),
            ListNode::Fold(Fold::Of(op), list) => {
                let mut all = self.list(list)?.into_iter();
                let none = logic.term(i128::from(*op == Binary::Lcm));
                let first = if matches!(op, Binary::Gcd | Binary::Lcm) { None } else { all.next() };
                all.try_fold(first.unwrap_or(none), |a, b| logic.operate(*op, &a, &b))
            }
            ListNode::Place(list, place) => {
                let place = self.constant(place)?.and_then(|place| usize::try_from(place).ok());
                let own = self.list(list)?.into_iter().nth(place.unwrap_or(usize::MAX));
                own.map_or_else(|| outside("a place that varies, or is outside its list"), Ok)
            }
            ListNode::Call(slot, arguments) => {
                let value = logic.spare();
                Ok(Term::of(self.call(*slot, arguments, value)?, LinearForm::of(value)))
            }
            _ => outside("a comparison of lists"),
        }
    }

    /// Where a function of these arguments has the number on the track `value`.
    pub(super) fn call(
        &mut self,
        slot: usize,
        arguments: &[Tree],
        value: Track,
    ) -> Step<Automaton> {
        let arguments = self.lists(arguments)?;
        let all =
            if let Some(Binding::Function(all)) = self.slots.get(&slot) { &all[..] } else { &[] };
        let Some(function) = all.iter().find(|own| own.tracks().len() == arguments.len() + 1)
        else {
            return outside("a game's value at a list");
        };
        let mut set = function.renamed(|track| if track == VALUE { value } else { track + 1 });
        for (place, argument) in arguments.iter().enumerate() {
            let copy = tracks::coordinate(place, 1);
            let is_argument = self.logic.relate(
                &self.logic.term(LinearForm::of(copy)),
                Relation::Equal,
                argument,
            )?;
            set = self.logic.joined(&set, &is_argument, copy)?;
        }
        Ok(set)
    }

    fn lists(&mut self, trees: &[Tree]) -> Step<Vec<Term>> {
        Ok(trees.iter().map(|own| self.list(own)).collect::<Step<Vec<_>>>()?.concat())
    }

    /// The numbers of a list whose length is known, or the one number.
    fn list(&mut self, tree: &Tree) -> Step<Vec<Term>> {
        match tree.list().filter(|_| tree.is_list()) {
            None => Ok(vec![self.term(tree)?]),
            Some(ListNode::Written(entries)) => self.lists(entries),
            Some(ListNode::Variable(set)) if let Some(code) = self.constant(set)? => {
                Ok(set_code::decode(code as i64).map(|member| self.logic.term(member)).collect())
            }
            Some(ListNode::Reversed(list)) => Ok(self.list(list)?.into_iter().rev().collect()),
            _ => {
                let mut numbers = Vec::new();
                let mut plain = grundy_core::expr::Variables::new(Vec::new(), |_, _, _, _| None);
                if tree.find(&|node| matches!(node, Node::Variable(_))).is_some()
                    || plain.extend(tree, &mut numbers).is_err()
                    || numbers.len() > MOST_UNROLLED as usize
                {
                    return at(outside("a list that varies"), &tree.span);
                }
                Ok(numbers.into_iter().map(|number| self.logic.term(number)).collect())
            }
        }
    }

    /// Where `member` is among the numbers of an item.
    fn has(&mut self, item: &ForItem, member: &Term) -> Step<Automaton> {
        let logic = self.logic;
        if let ForItem::From(first) | ForItem::Range(first, _) = item {
            let above = logic.relate(member, Relation::AtLeast, &self.term(first)?)?;
            let ForItem::Range(_, last) = item else { return Ok(above) };
            return logic.and(&above, &logic.relate(member, Relation::AtMost, &self.term(last)?)?);
        }
        self.members(item, &mut |_, own| logic.relate(member, Relation::Equal, &own))
    }

    /// Where the qualifiers are met at least once with `body` true.
    pub fn some(&mut self, qualifiers: &[Qualifier], body: &mut Body<'_, 'a>) -> Step<Automaton> {
        let logic = self.logic;
        let (slot, items, inner) = match qualifiers {
            [] => return body(self),
            [Qualifier::If(condition), inner @ ..] => {
                let met = self.condition(condition)?;
                if met.is_empty() {
                    return Ok(met);
                }
                return logic.and(&met, &self.some(inner, body)?);
            }
            [Qualifier::For { slot, items }, inner @ ..] => (*slot, items, inner),
        };
        let mut with = |own: &mut Self, binding: Binding<'a>| {
            own.slots.insert(slot, binding);
            own.some(inner, body)
        };
        logic.any(items.iter().map(|item| {
            match self.members(item, &mut |own, member| with(own, Binding::Number(member))) {
                Err(stop @ Stop::Outside { .. }) => match item {
                    ForItem::Range(first, last)
                        if let (Some(first), Some(last)) =
                            (self.constant(first)?, self.constant(last)?)
                            && last.checked_sub(first).is_some_and(|more| more < MOST_UNROLLED) =>
                    {
                        let each = (first..=last).map(|number| Binding::Number(logic.term(number)));
                        logic.any(each.map(|binding| with(self, binding)))
                    }
                    ForItem::From(first)
                        if let Some(first @ 0..) = self.constant(first)?
                            && let base = logic.numeration.radix() as i128
                            && let Ok(least) = Binary::Power.apply(base, first) =>
                    {
                        let powers = self.on_track(&mut |own, track| {
                            logic.all([
                                own.powers(base, track),
                                logic.bound(track, Relation::AtLeast, least),
                                with(own, Binding::Exponent(base, track)),
                            ])
                        });
                        if let Err(Stop::Outside { .. }) = powers { Err(stop) } else { powers }
                    }
                    _ => Err(stop),
                },
                done => done,
            }
        }))
    }

    /// Where some number on a new track makes `body` true.
    fn on_track(
        &mut self,
        body: &mut dyn FnMut(&mut Self, Track) -> Step<Automaton>,
    ) -> Step<Automaton> {
        let track = LOOPS + self.depth;
        self.depth += 1;
        let set = body(self, track);
        self.depth -= 1;
        self.logic.hide(&set?, track)
    }

    fn powers(&self, base: i128, track: Track) -> Step<Automaton> {
        let numeration = &self.logic.numeration;
        match numeration.weights().iter().position(|&weight| weight as i128 == base) {
            Some(step @ 1..) if numeration.is_base() => self.logic.weights(track, step),
            _ => outside("powers outside their own base"),
        }
    }

    /// Where some member of an item makes `body` true.
    fn members(
        &mut self,
        item: &ForItem,
        body: &mut dyn FnMut(&mut Self, Term) -> Step<Automaton>,
    ) -> Step<Automaton> {
        let logic = self.logic;
        let listed = match item {
            ForItem::One(list) | ForItem::Each(list) => self.list(list)?,
            ForItem::Divisors(of)
                if let Some(Ok(of)) = self.constant(of)?.map(|of| of.unsigned_abs().try_into()) =>
            {
                divisors(of).into_iter().map(|own| logic.term(i128::from(own))).collect()
            }
            ForItem::From(first) | ForItem::Range(first, _) => {
                // The track holds how far a member is past the first, unless that would put a long
                // constant into every comparison.
                let large = self.constant(first)?.filter(|&own| own > MOST_UNROLLED);
                let first = if large.is_some() { logic.term(0) } else { self.term(first)? };
                return self.on_track(&mut |own, track| {
                    let member =
                        logic.operate(Binary::Add, &first, &logic.term(LinearForm::of(track)))?;
                    let mut within = logic.bound(track, Relation::AtLeast, large.unwrap_or(0))?;
                    if let ForItem::Range(_, last) = item {
                        let is_low = logic.relate(&member, Relation::AtMost, &own.term(last)?)?;
                        within = logic.and(&within, &is_low)?;
                    }
                    logic.and(&within, &body(own, member)?)
                });
            }
            ForItem::Set(set) => {
                let base =
                    if let NamedSet::Powers(base) = set { self.constant(base)? } else { None };
                return self.on_track(&mut |own, track| {
                    let members = match (set, base) {
                        (_, Some(base)) => own.powers(base, track),
                        (NamedSet::Named(InfiniteSet::Fibonacci, _), _)
                            if logic.numeration.coefficients() == [1, 1] =>
                        {
                            logic.weights(track, 1)
                        }
                        _ => outside("an endless set"),
                    };
                    logic.and(
                        &at(members, &item.span())?,
                        &body(own, logic.term(LinearForm::of(track)))?,
                    )
                });
            }
            ForItem::Divisors(_) => return at(outside("the divisors of a variable"), &item.span()),
            ForItem::Lists(_) => return at(outside("a loop over lists"), &item.span()),
        };
        logic.any(listed.into_iter().map(|member| body(self, member)))
    }
}
