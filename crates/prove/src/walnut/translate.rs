//! From an expression's tree to a formula. It shares no step with `logic/`, which it is to check.

use grundy_core::expr::{
    Binary, Fold, ForItem, ListNode, NamedSet, Node, Qualifier, Relation, Tree, Unary, Variables,
    set_code,
};
use grundy_core::heap::InfiniteSet;
use grundy_core::numbers::divisors;
use hashbrown::HashMap;

use super::formula::{Formula, Predicate};
use super::script::Script;
use super::terms::{ScriptTerm, ScriptTerms, hide, unsaid};
use crate::automaton::Track;
use crate::logic::as_square;
use crate::stop::{Step, Stop};

/// The longest constant range that is written out, where its variable is no linear one.
const MOST_UNROLLED: i128 = 256;

/// What a slot stands for.
#[derive(Clone)]
pub enum ScriptBinding {
    Number(ScriptTerm),
    Truth(Formula),
    /// A number k that stands only in `base^k`, which this track holds.
    Exponent(i128, Track),
    /// A game's values, for some lengths of a position.
    Function(Vec<(usize, Predicate)>),
}

pub struct ScriptTranslator<'s, 'a> {
    pub terms: ScriptTerms<'s, 'a>,
    pub slots: HashMap<usize, ScriptBinding>,
    /// The loop variables that are a coordinate of the option, and so need no track of their own.
    pub shared: HashMap<usize, Track>,
}

type Body<'b, T> = dyn FnMut(&mut T) -> Step<Formula> + 'b;

fn each<T>(
    all: impl IntoIterator<Item = T>,
    own: impl FnMut(T) -> Step<Formula>,
) -> Step<Vec<Formula>> {
    all.into_iter().map(own).collect()
}

impl<'s, 'a> ScriptTranslator<'s, 'a> {
    pub fn new(script: &'s mut Script<'a>) -> Self {
        Self { terms: ScriptTerms::new(script), slots: HashMap::new(), shared: HashMap::new() }
    }

    /// Whether it is always 0 or 1.
    fn is_condition(&self, tree: &Tree) -> bool {
        match (&tree.node, tree.list()) {
            (Node::Variable(slot), _) => {
                matches!(self.slots.get(slot), Some(ScriptBinding::Truth(_)))
            }
            (_, Some(list)) => {
                matches!(list, ListNode::In(..) | ListNode::Fold(Fold::All | Fold::Any, _))
            }
            (node, _) => {
                matches!(node, Node::Compare(..) | Node::Not(_) | Node::And(_) | Node::Or(_))
            }
        }
    }

    /// That `tree` is not 0.
    pub fn condition(&mut self, tree: &Tree) -> Step<Formula> {
        Ok(match (&tree.node, tree.list()) {
            (Node::Variable(slot), _)
                if let Some(ScriptBinding::Truth(own)) = self.slots.get(slot) =>
            {
                own.clone()
            }
            (Node::Compare(Relation::Equal, a, b), _)
                if self.is_condition(a) && self.is_condition(b) =>
            {
                self.condition(a)?.iff(self.condition(b)?)
            }
            (Node::Compare(relation, a, b), _) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.terms.relate(&a, *relation, &b)?
            }
            (Node::Not(a), _) => self.condition(a)?.not(),
            (Node::And(all), _) => Formula::all(each(all, |own| self.condition(own))?),
            (Node::Or(all), _) => Formula::any(each(all, |own| self.condition(own))?),
            (_, Some(ListNode::In(member, items))) => {
                let member = self.term(member)?;
                Formula::any(each(items, |item| self.has(item, &member))?)
            }
            (_, Some(ListNode::Fold(fold @ (Fold::All | Fold::Any), list))) => {
                let turned = |own: Formula| if *fold == Fold::All { own.not() } else { own };
                turned(match list.list() {
                    Some(ListNode::Over(inner, qualifiers)) => {
                        self.some(qualifiers, &mut |own| own.condition(inner).map(turned))?
                    }
                    _ => {
                        Formula::any(each(self.list(list)?, |own| self.is_true(&own).map(turned))?)
                    }
                })
            }
            _ => {
                let term = self.term(tree)?;
                self.is_true(&term)?
            }
        })
    }

    fn is_true(&mut self, term: &ScriptTerm) -> Step<Formula> {
        self.terms.relate(term, Relation::Unequal, &ScriptTerm::new(0))
    }

    pub fn term(&mut self, tree: &Tree) -> Step<ScriptTerm> {
        self.terms.script.logic.meter.spend(1)?;
        match &tree.node {
            _ if self.is_condition(tree) => {
                let test = self.condition(tree)?;
                self.terms.choose(test, [&ScriptTerm::new(1), &ScriptTerm::new(0)], true)
            }
            Node::Number(number) => Ok(ScriptTerm::new(*number)),
            Node::Variable(slot) if let Some(ScriptBinding::Number(own)) = self.slots.get(slot) => {
                Ok(own.clone())
            }
            Node::Binary(Binary::Power, base, exponent)
                if let Node::Variable(slot) = exponent.node
                    && let Some(&ScriptBinding::Exponent(own, track)) = self.slots.get(&slot)
                    && base.constant() == Some(own) =>
            {
                Ok(ScriptTerm::of(track))
            }
            Node::Binary(op, a, b) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.terms.operate(*op, &a, &b)
            }
            Node::Run(steps) => steps.iter().try_fold(ScriptTerm::new(0), |a, (op, b)| {
                let b = self.term(b)?;
                self.terms.operate(*op, &a, &b)
            }),
            Node::Unary(Unary::Isqrt, a) if let Some((d, root)) = as_square(a) => {
                let size = self.term(root).and_then(|own| self.terms.size(&own))?;
                self.terms.times_root(&size, d)
            }
            Node::Unary(Unary::Abs, a) => self.term(a).and_then(|own| self.terms.size(&own)),
            Node::Unary(op, a) if let Some(own) = self.constant(a)? => {
                op.apply(own).map(ScriptTerm::new).or_else(unsaid)
            }
            Node::When(test, a, b) => {
                let (test, a, b) = (self.condition(test)?, self.term(a)?, self.term(b)?);
                self.terms.choose(test, [&a, &b], false)
            }
            Node::List(list) => self.of_list(list),
            _ => unsaid("a function that is not linear"),
        }
    }

    fn constant(&mut self, tree: &Tree) -> Step<Option<i128>> {
        Ok(self.term(tree)?.form.as_constant())
    }

    fn of_list(&mut self, node: &ListNode) -> Step<ScriptTerm> {
        match node {
            ListNode::Fold(Fold::Len, list) => Ok(ScriptTerm::new(self.list(list)?.len() as i128)),
            ListNode::Fold(Fold::Of(op), list) => {
                let (mut all, none) =
                    (self.list(list)?.into_iter(), i128::from(*op == Binary::Lcm));
                let first = if matches!(op, Binary::Gcd | Binary::Lcm) { None } else { all.next() };
                all.try_fold(first.unwrap_or(ScriptTerm::new(none)), |a, b| {
                    self.terms.operate(*op, &a, &b)
                })
            }
            ListNode::Place(list, place) => {
                let place = self.constant(place)?.and_then(|place| usize::try_from(place).ok());
                let own = self.list(list)?.into_iter().nth(place.unwrap_or(usize::MAX));
                own.map_or_else(|| unsaid("a place that varies"), Ok)
            }
            ListNode::Call(slot, arguments) => {
                let mut terms = self.lists(arguments)?;
                let Some(ScriptBinding::Function(all)) = self.slots.get(slot) else {
                    return unsaid("this call");
                };
                let Some((width, function)) = all.iter().find(|own| own.0 == terms.len()) else {
                    return unsaid("a game's value at a list");
                };
                self.terms.the(true, |own, value| {
                    terms.push(value.clone());
                    own.apply(&terms, |tracks| function.moved(tracks, tracks[*width]))
                })
            }
            _ => unsaid("a comparison of lists"),
        }
    }

    fn lists(&mut self, trees: &[Tree]) -> Step<Vec<ScriptTerm>> {
        Ok(trees.iter().map(|own| self.list(own)).collect::<Step<Vec<_>>>()?.concat())
    }

    /// The numbers of a list whose length is known, or the one number.
    fn list(&mut self, tree: &Tree) -> Step<Vec<ScriptTerm>> {
        match tree.list().filter(|_| tree.is_list()) {
            None => Ok(vec![self.term(tree)?]),
            Some(ListNode::Written(entries)) => self.lists(entries),
            Some(ListNode::Variable(set)) if let Some(code) = self.constant(set)? => {
                Ok(set_code::decode(code as i64).map(ScriptTerm::new).collect())
            }
            Some(ListNode::Reversed(list)) => Ok(self.list(list)?.into_iter().rev().collect()),
            _ => {
                let mut numbers = Vec::new();
                if tree.find(&|node| matches!(node, Node::Variable(_))).is_some()
                    || Variables::new(Vec::new(), |_, _, _, _| None)
                        .extend(tree, &mut numbers)
                        .is_err()
                {
                    return unsaid("a list that varies");
                }
                Ok(numbers.into_iter().map(ScriptTerm::new).collect())
            }
        }
    }

    /// That `member` is among the numbers of an item.
    fn has(&mut self, item: &ForItem, member: &ScriptTerm) -> Step<Formula> {
        let mut is = |relation, end: &Tree| {
            let end = self.term(end)?;
            self.terms.relate(member, relation, &end)
        };
        let listed = match item {
            ForItem::From(first) => return is(Relation::AtLeast, first),
            ForItem::Range(first, last) => {
                return Ok(is(Relation::AtLeast, first)?.and(is(Relation::AtMost, last)?));
            }
            ForItem::Set(set) => {
                let set = match set {
                    NamedSet::Powers(base) if let Some(base) = self.constant(base)? => {
                        self.powers(base)?
                    }
                    NamedSet::Named(InfiniteSet::Fibonacci, _)
                        if self.terms.script.logic.numeration.coefficients() == [1, 1] =>
                    {
                        self.weights(1)
                    }
                    _ => return unsaid("this endless set"),
                };
                return self.terms.apply(std::slice::from_ref(member), |tracks| set.of(tracks));
            }
            _ => self.listed(item)?,
        };
        Ok(Formula::any(each(listed, |own| self.terms.equate(member, &own))?))
    }

    /// The numbers of an item that has few.
    fn listed(&mut self, item: &ForItem) -> Step<Vec<ScriptTerm>> {
        match item {
            ForItem::One(list) | ForItem::Each(list) => self.list(list),
            ForItem::Divisors(of)
                if let Some(Ok(of)) = self.constant(of)?.map(|of| of.unsigned_abs().try_into()) =>
            {
                Ok(divisors(of).into_iter().map(|own| ScriptTerm::new(i128::from(own))).collect())
            }
            ForItem::Range(first, last)
                if let (Some(first), Some(last)) =
                    (self.constant(first)?, self.constant(last)?)
                    && last.checked_sub(first).is_some_and(|more| more < MOST_UNROLLED) =>
            {
                Ok((first..=last).map(ScriptTerm::new).collect())
            }
            _ => unsaid("this loop"),
        }
    }

    /// The weights of every `step`-th place, from 1 on.
    fn weights(&mut self, step: usize) -> Predicate {
        self.terms.script.regular("weights", 1, format!("0*1({})*", "0".repeat(step)))
    }

    fn powers(&mut self, base: i128) -> Step<Predicate> {
        let numeration = &self.terms.script.logic.numeration;
        match numeration.weights().iter().position(|&weight| weight as i128 == base) {
            Some(step @ 1..) if numeration.is_base() => Ok(self.weights(step)),
            _ => unsaid("powers outside their own base"),
        }
    }

    /// That the qualifiers are met at least once with `body` true.
    pub fn some(&mut self, qualifiers: &[Qualifier], body: &mut Body<'_, Self>) -> Step<Formula> {
        let (slot, items, inner) = match qualifiers {
            [] => return body(self),
            [Qualifier::If(condition), inner @ ..] => {
                let met = self.condition(condition)?;
                let is_never = met.as_truth() == Some(false);
                return Ok(if is_never { met } else { met.and(self.some(inner, body)?) });
            }
            [Qualifier::For { slot, items }, inner @ ..] => (*slot, items, inner),
        };
        let mut with = |own: &mut Self, binding| {
            own.slots.insert(slot, binding);
            own.some(inner, body)
        };
        Ok(Formula::any(each(items, |item| {
            let is_long = matches!(item, ForItem::From(_) | ForItem::Range(..) | ForItem::Set(_));
            match (is_long.then(|| self.as_variable(slot, item, &mut with)), item) {
                (Some(Err(Stop::Open(_))), ForItem::From(first)) => {
                    let base = self.terms.script.logic.numeration.radix() as i128;
                    let (first, track) = (self.term(first)?, self.terms.fresh());
                    let least =
                        self.terms.operate(Binary::Power, &ScriptTerm::new(base), &first)?;
                    let all = [
                        self.powers(base)?.of(&[track]),
                        self.terms.relate(&ScriptTerm::of(track), Relation::AtLeast, &least)?,
                        with(self, ScriptBinding::Exponent(base, track))?,
                    ];
                    Ok(hide(Formula::all(all), &[track]))
                }
                (None, _) | (Some(Err(Stop::Open(_))), ForItem::Range(..)) => {
                    let listed = self.listed(item)?;
                    Ok(Formula::any(each(listed, |own| with(self, ScriptBinding::Number(own)))?))
                }
                (Some(done), _) => done,
            }
        })?))
    }

    /// A loop, with a quantifier for its variable.
    fn as_variable(
        &mut self,
        slot: usize,
        item: &ForItem,
        with: &mut dyn FnMut(&mut Self, ScriptBinding) -> Step<Formula>,
    ) -> Step<Formula> {
        let shared = self.shared.get(&slot).copied();
        let track = shared.unwrap_or_else(|| self.terms.fresh());
        let mut member = ScriptTerm::of(track);
        if let (ForItem::From(first) | ForItem::Range(first, _), None) = (item, shared)
            && let first = self.term(first)?
            && !first.is_natural()
        {
            member = member.plus(1, &first)?;
        }
        let both = self.has(item, &member)?.and(with(self, ScriptBinding::Number(member))?);
        Ok(if shared.is_some() { both } else { hide(both, &[track]) })
    }
}
