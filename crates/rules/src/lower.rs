//! Writing a rule with lists as one on numbers alone, which the analysis and the fast paths know.
//!
//! Once a position's length is fixed, most lists have a fixed length too. Such a list becomes an
//! expression for each of its numbers, and a loop over it becomes a clause for each. Nothing that may
//! fail is left out, so the two rules have the same options and fail at the same positions.

use std::collections::HashMap;

use grundy_core::expr::{Fold, ItemMembers, ListNode, ListsOf, OpenRange, Sizes, Variables};
use grundy_core::heap::InfiniteSet;

use crate::analysis::endless::Endless;
use crate::analysis::{
    SpanScope, as_number, binary, compare, is_safe, node, number, variable, worked_out,
};
use crate::{
    Binary, Clause, ForItem, MAX_COORDINATES, NamedSet, Node, Position, Qualifier, Relation, Rule,
    Target, Tree, Unary,
};

/// The longest loop or list that is written out, and the most subsets.
const LONGEST: u128 = 128;
const MOST_LISTS: u128 = 4096;
/// The most numbers that are sorted by an expression, whose size doubles with each exchange.
const MOST_SORTED: usize = 4;
/// The most parts of a partition that become loops.
const MOST_PARTS: i128 = 6;
/// About the most nodes that are written.
const MOST_WORK: usize = 1 << 19;

impl Rule {
    /// The same rule without lists, for positions of so many `numbers` if those are lists.
    pub fn lowered(&self, numbers: usize) -> Option<Self> {
        let width = if self.is_list { numbers } else { self.coordinates };
        ((1..=MAX_COORDINATES).contains(&width) && !(self.is_list && self.has_sums()))
            .then_some(())?;
        let (mut own, mut clauses) = (Lowering::new(None, width), Vec::new());
        let position: Vec<Tree> = (0..width).map(variable).collect();
        for clause in &self.clauses {
            own.known = match self.is_list {
                true => [(0, position.clone())].into(),
                false => position.iter().map(|tree| vec![tree.clone()]).enumerate().collect(),
            };
            let mut trees = clause.qualifiers.iter().flat_map(Qualifier::expressions);
            own.unrolls = clause.names.iter().any(|name| name.starts_with('*'))
                || trees.any(has_places)
                || clause.options.iter().flat_map(Target::expressions).any(has_places);
            own.each(&clause.qualifiers, &mut |own| {
                let options = clause.options.iter().map(|option| own.target(option));
                let options: Vec<Target> = options.collect::<Option<_>>()?;
                let mut parts = options.iter().flat_map(|option| option.written().0);
                parts.all(|part| part.len() == width).then_some(())?;
                let mut names: Vec<_> = (1..=own.slots).map(|place| format!("h{place}")).collect();
                names[..self.head().len()].clone_from_slice(self.head());
                let (qualifiers, line) = (own.done.clone(), clause.line.clone());
                clauses.push(Clause { names, options, qualifiers, has_lists: false, line });
                Some(())
            })?;
        }
        let (title, text, variables) = (None, self.text.clone(), Vec::new());
        let rule =
            Self { coordinates: width, is_list: false, variables, clauses, title, text, ..*self };
        (!rule.clauses.is_empty()).then_some(rule)
    }
}

/// Whether an expression may need a loop's variable to be a constant.
fn has_places(tree: &Tree) -> bool {
    let has = |node: &Node| matches!(node, Node::List(list) if !matches!(**list, ListNode::In(..)));
    tree.find(&has).is_some()
}

/// As [`Endless::last`], for a loop that may speak of lists, inside those that set `outer`.
pub(crate) fn last(outer: &Variables, rest: Endless, members: OpenRange) -> Option<i128> {
    let (mut own, mut farthest) =
        (Lowering::new(Some(outer), 1), members.first().saturating_sub(1));
    own.known.insert(rest.slot, vec![variable(0)]);
    own.each(rest.inner, &mut |own| {
        let target = rest.target.map_or(Some(None), |target| own.target(target).map(Some))?;
        let rest = Endless { slot: 0, inner: &own.done, target: target.as_ref() };
        farthest = farthest.max(rest.last(&SpanScope::new(&[], own.slots), members)?);
        Some(())
    })?;
    Some(farthest)
}

type Body<'b, 'a> = dyn FnMut(&mut Lowering<'a>) -> Option<()> + 'b;

/// A method gives `None` if it cannot write something without lists.
struct Lowering<'a> {
    /// What stands for each variable: one expression, or one for each number of a list.
    known: HashMap<usize, Vec<Tree>>,
    /// The values of all other variables. With them only bounds are sought, so a number that cannot
    /// be written without lists is left as it is.
    outer: Option<&'a Variables<'a>>,
    /// The qualifiers that have been written around the place in hand.
    done: Vec<Qualifier>,
    /// The next free slot, and the most that were in use.
    next: usize,
    slots: usize,
    /// Whether short constant ranges are written out.
    unrolls: bool,
    work: usize,
}

fn written(entries: Vec<Tree>) -> Tree {
    node(Node::List(Box::new(ListNode::Written(entries))))
}

/// Whether any of some conditions holds or, unless `is_or`, all of them. Those that come after a
/// constant which decides it are not asked for.
fn logic(is_or: bool, operands: impl Iterator<Item = Option<Tree>>) -> Option<Tree> {
    let mut all = Vec::new();
    for operand in operands {
        let operand = operand?;
        match as_number(&operand).map(|number| (number != 0) == is_or) {
            Some(true) if all.iter().all(is_safe) => return Some(number(is_or.into())),
            Some(true) => return Some(joined(is_or, [all, vec![operand]].concat())),
            Some(false) => {}
            None => all.push(operand),
        }
    }
    Some(joined(is_or, all))
}

fn joined(is_or: bool, mut all: Vec<Tree>) -> Tree {
    match &all[..] {
        [] => number((!is_or).into()),
        [Tree { node: Node::Compare(..) | Node::And(_) | Node::Or(_) | Node::Not(_), .. }] => {
            all.remove(0)
        }
        [_] => compare(Relation::Unequal, all.remove(0), number(0)),
        _ => node(if is_or { Node::Or(all) } else { Node::And(all) }),
    }
}

impl<'a> Lowering<'a> {
    fn new(outer: Option<&'a Variables>, slots: usize) -> Self {
        let (known, done) = Default::default();
        Self { known, outer, done, next: slots, slots, unrolls: true, work: 0 }
    }

    fn spend(&mut self, nodes: usize) -> Option<()> {
        self.work += nodes;
        (self.work <= MOST_WORK).then_some(())
    }

    fn number(&mut self, tree: &Tree) -> Option<Tree> {
        self.spend(1)?;
        let mut of = |child: &Tree| self.number(child).map(Box::new);
        let node = match &tree.node {
            Node::Number(_) => return Some(tree.clone()),
            Node::Variable(slot) => {
                let Some(known) = self.known.get(slot) else {
                    return self.outer.map(|outer| number(outer.numbers[outer.index(*slot)]));
                };
                let known = known.first()?.clone();
                return self.spend(known.size()).map(|()| known);
            }
            Node::List(list) => return self.read(list).or(self.outer.map(|_| tree.clone())),
            Node::Unary(op, a) => Node::Unary(*op, of(a)?),
            Node::Binary(op, a, b) => Node::Binary(*op, of(a)?, of(b)?),
            Node::Compare(relation, a, b) => Node::Compare(*relation, of(a)?, of(b)?),
            Node::Not(a) => Node::Not(of(a)?),
            Node::And(all) | Node::Or(all) => {
                let is_or = matches!(tree.node, Node::Or(_));
                return logic(is_or, all.iter().map(|each| self.number(each)));
            }
            Node::When(test, a, b) => match of(test)? {
                test if let Some(truth) = as_number(&test) => {
                    return self.number(if truth != 0 { a } else { b });
                }
                test => Node::When(test, of(a)?, of(b)?),
            },
            Node::Run(_) => return None,
        };
        Some(worked_out(Tree { node, span: tree.span.clone() }))
    }

    /// A number that is read from a list.
    fn read(&mut self, list: &ListNode) -> Option<Tree> {
        match list {
            ListNode::Fold(fold, list) => self.fold(*fold, list),
            ListNode::Place(list, place) => {
                let place = usize::try_from(as_number(&self.number(place)?)?).ok()?;
                self.safe_list(list)?.into_iter().nth(place)
            }
            ListNode::In(member, items) => {
                let member = self.number(member).filter(is_safe)?;
                logic(true, items.iter().map(|item| self.has(item, &member)))
            }
            ListNode::Compare(relation, a, b) => {
                let (a, b) = (self.safe_list(a)?, self.safe_list(b)?);
                let longer = number(relation.holds(a.len() as i128, b.len() as i128).into());
                // The first place at which they differ decides.
                Some(a.into_iter().zip(b).rev().fold(longer, |later, (a, b)| {
                    let differ = compare(Relation::Unequal, a.clone(), b.clone());
                    node(Node::When(differ.into(), compare(*relation, a, b).into(), later.into()))
                }))
            }
            _ => None,
        }
    }

    fn has(&mut self, item: &ForItem, member: &Tree) -> Option<Tree> {
        let is = |relation, other| Some(worked_out(compare(relation, member.clone(), other)));
        let unary = |op, a| worked_out(node(Node::Unary(op, Box::new(a))));
        self.spend(member.size())?;
        match self.item(item)? {
            ForItem::One(other) => is(Relation::Equal, other),
            ForItem::From(first) => is(Relation::AtLeast, first),
            ForItem::Range(first, last) if is_safe(&last) => {
                logic(false, [is(Relation::AtLeast, first), is(Relation::AtMost, last)].into_iter())
            }
            ForItem::Each(list) if list.children().all(is_safe) => {
                logic(true, list.children().map(|other| is(Relation::Equal, other.clone())))
            }
            ForItem::Set(NamedSet::Named(InfiniteSet::Primes, _)) => {
                Some(unary(Unary::IsPrime, member.clone()))
            }
            ForItem::Set(NamedSet::Named(InfiniteSet::Squares, _)) => {
                let square = binary(Binary::Power, unary(Unary::Isqrt, member.clone()), number(2));
                logic(
                    false,
                    [is(Relation::Greater, number(0)), is(Relation::Equal, square)].into_iter(),
                )
            }
            _ => None,
        }
    }

    fn fold(&mut self, fold: Fold, list: &Tree) -> Option<Tree> {
        let entries = match list.list()? {
            ListNode::Over(each, qualifiers) => self.guarded(each, qualifiers)?,
            _ => self.safe_list(list)?.into_iter().map(|entry| (Vec::new(), entry)).collect(),
        };
        let op = match fold {
            Fold::All | Fold::Any => {
                let is_any = fold == Fold::Any;
                let tests = entries.into_iter().map(|(guards, entry)| {
                    let turned =
                        |guard| if is_any { guard } else { node(Node::Not(Box::new(guard))) };
                    logic(!is_any, guards.into_iter().map(turned).chain([entry]).map(Some))
                });
                return logic(is_any, tests);
            }
            Fold::Len => Binary::Add,
            Fold::Of(op) => op,
        };
        let (none, is_extreme) =
            (number((op == Binary::Lcm).into()), matches!(op, Binary::Min | Binary::Max));
        let mut result = matches!(op, Binary::Gcd | Binary::Lcm).then(|| none.clone());
        for (guards, mut entry) in entries {
            if fold == Fold::Len {
                entry = is_safe(&entry).then(|| number(1))?;
            }
            if !guards.is_empty() {
                let guard = Box::new(Some(joined(false, guards)).filter(|_| !is_extreme)?);
                entry = node(Node::When(guard, entry.into(), none.clone().into()));
            }
            result = Some(result.map_or(entry.clone(), |sum| worked_out(binary(op, sum, entry))));
        }
        result.or(Some(none)).filter(Tree::is_short)
    }

    /// The entries that `(each for …)` may have, each with the conditions under which it does.
    fn guarded(&mut self, each: &Tree, qualifiers: &[Qualifier]) -> Option<Vec<(Vec<Tree>, Tree)>> {
        let (around, mut entries) = (std::mem::take(&mut self.done), Vec::new());
        let unrolls = std::mem::replace(&mut self.unrolls, true);
        let walked = self.each(qualifiers, &mut |own| {
            let guard = |done: &Qualifier| {
                if let Qualifier::If(is) = done { Some(is.clone()) } else { None }
            };
            entries.push((own.done.iter().map(guard).collect::<Option<_>>()?, own.number(each)?));
            (entries.len() as u128 <= LONGEST).then_some(())
        });
        (self.done, self.unrolls) = (around, unrolls);
        walked.map(|()| entries)
    }

    /// A list of which some numbers may be left out or repeated.
    fn safe_list(&mut self, tree: &Tree) -> Option<Vec<Tree>> {
        self.list(tree).filter(|list| list.iter().all(is_safe))
    }

    /// The numbers of a list, or the one number.
    fn list(&mut self, tree: &Tree) -> Option<Vec<Tree>> {
        let list = match tree.list() {
            Some(&ListNode::Variable(Tree { node: Node::Variable(slot), .. })) => {
                match (self.known.get(&slot), self.outer) {
                    (Some(list), _) if list.first().is_some_and(Tree::is_list) => return None,
                    (Some(list), _) => list.clone(),
                    (None, outer) => {
                        outer?.list_at(outer?.index(slot)).iter().map(|&n| number(n)).collect()
                    }
                }
            }
            Some(ListNode::Written(entries)) => {
                entries.iter().map(|entry| self.list(entry)).collect::<Option<Vec<_>>>()?.concat()
            }
            Some(ListNode::Over(each, qualifiers)) => {
                let entries = self.guarded(each, qualifiers)?.into_iter();
                entries
                    .map(|(guards, entry)| guards.is_empty().then_some(entry))
                    .collect::<Option<_>>()?
            }
            Some(ListNode::Set(items)) => {
                let mut set = Vec::new();
                for item in items {
                    set.extend(members(&self.item(item)?)?.concat().iter().filter_map(as_number));
                }
                set.sort_unstable();
                set.dedup();
                set.into_iter().map(number).collect()
            }
            Some(ListNode::Sorted(list)) => sorted(self.list(list)?)?,
            Some(ListNode::Reversed(list)) => self.list(list)?.into_iter().rev().collect(),
            Some(ListNode::Places(list)) => {
                (0..self.safe_list(list)?.len() as i128).map(number).collect()
            }
            _ => vec![self.number(tree)?],
        };
        self.spend(list.iter().map(Tree::size).sum())?;
        Some(list)
    }

    /// The item with its expressions written out. A list among them is a plain one.
    fn item(&mut self, item: &ForItem) -> Option<ForItem> {
        let sizes = |own: &mut Self, Sizes { least, most }: &Sizes| {
            let mut end = |end: &Option<Tree>| {
                end.as_ref().map_or(Some(None), |end| own.number(end).map(Some))
            };
            Some(Sizes { least: end(least)?, most: end(most)? })
        };
        Some(match item {
            ForItem::One(one) => ForItem::One(self.number(one)?),
            ForItem::Range(first, last) => ForItem::Range(self.number(first)?, self.number(last)?),
            ForItem::From(first) => ForItem::From(self.number(first)?),
            ForItem::Divisors(of) => ForItem::Divisors(self.number(of)?),
            ForItem::Set(NamedSet::Powers(base)) => {
                ForItem::Set(NamedSet::Powers(self.number(base)?))
            }
            ForItem::Set(NamedSet::Named(..)) => item.clone(),
            ForItem::Each(list) => ForItem::Each(written(self.list(list)?)),
            ForItem::Lists(lists) => ForItem::Lists(Box::new(match &**lists {
                ListsOf::Subsets { of, sizes: own } => {
                    ListsOf::Subsets { of: written(self.list(of)?), sizes: sizes(self, own)? }
                }
                ListsOf::Partitions { of, sizes: own } => {
                    ListsOf::Partitions { of: self.number(of)?, sizes: sizes(self, own)? }
                }
                ListsOf::Lower { of, places } => ListsOf::Lower {
                    of: written(self.safe_list(of)?),
                    places: written(self.list(places)?),
                },
            })),
        })
    }

    /// Writes the qualifiers, and runs `body` inside each copy of them.
    fn each(&mut self, all: &[Qualifier], body: &mut Body<'_, 'a>) -> Option<()> {
        match all {
            [] => body(self),
            [Qualifier::If(condition), inner @ ..] => match self.number(condition)? {
                Tree { node: Node::Number(0), .. } => self.skip(),
                Tree { node: Node::Number(_), .. } => self.each(inner, body),
                condition => {
                    self.within(vec![Qualifier::If(condition)], &mut |own| own.each(inner, body))
                }
            },
            [Qualifier::For { slot, items }, inner @ ..] => {
                self.skip().or(items.first().map(drop))?;
                items.iter().try_for_each(|item| {
                    let first = self.next;
                    let copies = self.copies(item);
                    let next = std::mem::replace(&mut self.next, first);
                    let copies = copies?;
                    self.skip().or(copies.first().map(drop))?;
                    copies.into_iter().try_for_each(|(loops, value)| {
                        self.known.insert(*slot, value);
                        self.next = next;
                        let done = self.within(loops, &mut |own| own.each(inner, body));
                        self.next = first;
                        done
                    })
                })
            }
        }
    }

    /// Leaves out a copy that makes no option, unless the qualifiers around it may fail.
    fn skip(&self) -> Option<()> {
        let mut trees = self.done.iter().flat_map(Qualifier::expressions);
        (self.outer.is_some() || trees.all(is_safe)).then_some(())
    }

    fn within(&mut self, more: Vec<Qualifier>, body: &mut Body<'_, 'a>) -> Option<()> {
        let before = self.done.len();
        self.done.extend(more);
        let done = self.spend(1 + before).and_then(|()| body(self));
        self.done.truncate(before);
        done
    }

    /// A loop with a new variable, and that variable.
    fn new_loop(&mut self, item: ForItem) -> (Qualifier, Tree) {
        let slot = self.next;
        (self.next, self.slots) = (slot + 1, self.slots.max(slot + 1));
        (Qualifier::For { slot, items: vec![item] }, variable(slot))
    }

    /// For each copy of a loop over `item`, its qualifiers and what stands for its variable.
    fn copies(&mut self, item: &ForItem) -> Option<Vec<(Vec<Qualifier>, Vec<Tree>)>> {
        let written = self.item(item).and_then(|item| match item {
            ForItem::Each(list)
                if list.children().all(is_safe) && (self.unrolls || list.has_variables()) =>
            {
                Some(list.children().map(|entry| (Vec::new(), vec![entry.clone()])).collect())
            }
            ForItem::Each(list) => {
                let items = list.children().cloned().map(ForItem::One).collect();
                let (_, own) = self.new_loop(ForItem::Each(list));
                Some(vec![(vec![Qualifier::For { slot: self.next - 1, items }], vec![own])])
            }
            ForItem::Lists(ref lists) if let ListsOf::Lower { of, places } = &**lists => {
                self.lower(of, places)
            }
            _ if let Some(all) = members(&item).filter(|_| self.unrolls) => {
                Some(all.into_iter().map(|member| (Vec::new(), member)).collect())
            }
            ForItem::Lists(ref lists) if let ListsOf::Partitions { of, sizes } = &**lists => {
                self.partitions(of, sizes)
            }
            ForItem::Lists(_) => None,
            item => {
                Some(self.new_loop(item)).map(|(written, own)| vec![(vec![written], vec![own])])
            }
        });
        // For bounds, the variable may be anything.
        written.or_else(|| {
            let unknown = self.outer.map(|_| self::written(Vec::new()))?;
            let (written, own) = self.new_loop(ForItem::Each(unknown.clone()));
            Some(vec![(vec![written], vec![if item.gives_lists() { unknown } else { own }])])
        })
    }

    /// A loop for what is taken at each place.
    fn lower(&mut self, of: &Tree, places: &Tree) -> Option<Vec<(Vec<Qualifier>, Vec<Tree>)>> {
        let (mut list, mut loops, mut taken) =
            (Vec::from_iter(of.children().cloned()), vec![], None);
        let wrapped = |place| as_number(place)?.checked_rem_euclid(list.len() as i128);
        let mut places: Vec<_> = places.children().filter_map(wrapped).collect();
        places.sort_unstable();
        places.dedup();
        for entry in places.into_iter().map(|place| place as usize) {
            let (written, take) = self.new_loop(ForItem::Range(number(0), list[entry].clone()));
            list[entry] = binary(Binary::Subtract, list[entry].clone(), take.clone());
            taken = Some(taken.map_or(take.clone(), |sum| binary(Binary::Add, sum, take)));
            loops.push(written);
        }
        let Some(taken) = taken else { return Some(Vec::new()) };
        loops.push(Qualifier::If(compare(Relation::Greater, taken, number(0))));
        Some(vec![(loops, list)])
    }

    /// For each size, a loop for each part but the largest, from the least one on.
    fn partitions(&mut self, of: &Tree, sizes: &Sizes) -> Option<Vec<(Vec<Qualifier>, Vec<Tree>)>> {
        let least = sizes.least.as_ref().map_or(Some(0), as_number)?.max(0);
        let most =
            as_number(sizes.most.as_ref()?).filter(|&most| most <= MOST_PARTS && is_safe(of))?;
        let copy = |size: i128| {
            let relation = if size == 0 { Relation::Equal } else { Relation::Greater };
            let mut loops = Vec::from_iter(
                (size < 2).then(|| Qualifier::If(compare(relation, of.clone(), number(0)))),
            );
            let (mut rest, mut parts) = (of.clone(), Vec::new());
            for left in (2..=size).rev() {
                let first = parts.first().cloned().unwrap_or(number(1));
                let last = binary(Binary::Divide, rest.clone(), number(left));
                let (written, part) = self.new_loop(ForItem::Range(first, last));
                rest = binary(Binary::Subtract, rest, part.clone());
                parts.insert(0, part);
                loops.push(written);
            }
            parts.splice(0..0, (size > 0).then_some(rest));
            (loops, parts)
        };
        Some((least..=most).map(copy).collect())
    }

    fn position(&mut self, position: &Position) -> Option<Position> {
        let mut entries = Vec::new();
        for entry in position {
            entries.extend(self.list(entry).or(self.outer.map(|_| vec![written(Vec::new())]))?);
        }
        Some(entries)
    }

    fn target(&mut self, target: &Target) -> Option<Target> {
        let (part, qualifiers) = match target {
            Target::Position(position) => return self.position(position).map(Target::Position),
            Target::Sum(parts) => {
                return parts
                    .iter()
                    .map(|part| self.position(part))
                    .collect::<Option<_>>()
                    .map(Target::Sum);
            }
            Target::SumOver(part, qualifiers) => (part, qualifiers),
        };
        let (around, mut copies) = (std::mem::take(&mut self.done), Vec::new());
        let walked = self.each(qualifiers, &mut |own| {
            let part = own.position(part)?;
            copies.push((part, own.done.clone()));
            Some(())
        });
        self.done = around;
        walked?;
        if copies.iter().all(|(_, own)| own.is_empty()) {
            return Some(Target::Sum(copies.into_iter().map(|(part, _)| part).collect()));
        }
        copies.pop().filter(|_| copies.is_empty()).map(|(part, own)| Target::SumOver(part, own))
    }
}

/// The members of an item that is constant and short, each as a list.
fn members(item: &ForItem) -> Option<Vec<Vec<Tree>>> {
    item.expressions().all(|tree| !tree.has_variables()).then_some(())?;
    let members = Variables::new(Vec::new(), |_, _, _, _| None).members(item).ok()?;
    (members.count() <= if item.gives_lists() { MOST_LISTS } else { LONGEST }).then_some(())?;
    let list = |numbers: &[i128]| numbers.iter().copied().map(number).collect();
    Some(match members {
        ItemMembers::Range(first, last) => (first..=last).map(|n| list(&[n])).collect(),
        ItemMembers::Numbers(all) => all.chunks(1).map(list).collect(),
        ItemMembers::Lists(mut run) => std::iter::from_fn(|| run.advance().map(list)).collect(),
        ItemMembers::Open(_) => return None,
    })
}

fn sorted(mut list: Vec<Tree>) -> Option<Vec<Tree>> {
    if list.iter().all(|entry| as_number(entry).is_some()) {
        list.sort_by_key(as_number);
        return Some(list);
    }
    (list.len() <= MOST_SORTED).then_some(())?;
    for at in (1..list.len()).rev().flat_map(|end| 0..end) {
        let extreme = |op| binary(op, list[at].clone(), list[at + 1].clone());
        (list[at], list[at + 1]) = (extreme(Binary::Min), extreme(Binary::Max));
    }
    Some(list)
}
