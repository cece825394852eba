//! Recognising a rule as a subtraction set or a take-and-break code, at every heap.
//!
//! Each branch is restated in what it *takes* and the *parts* that it leaves. Its conditions must
//! then be of a few simple kinds, which cannot tell large parts apart. So trying all small parts
//! shows, for every size, which of the five ways to leave heaps it allows. Heap 0 has no move in
//! any such game, so a part of 0 is the same as none.

use std::collections::BTreeMap;

use grundy_core::HeapGame;
use grundy_core::heap::{Code, InfiniteSet, MAX_MOVE, NAMED_CODES};

use super::branch::Branch;
use crate::analysis::as_number;
use crate::analysis::linear::{Constraint, Linear, bounded, ends, only};
use crate::{Binary, ForItem, Node, Qualifier, Rule, Tree, Unary};

/// The most branches that an option is unrolled into.
const MOST_BRANCHES: usize = 4096;
/// The last place of a code that is no subtraction set.
const LAST_PLACE: i128 = 1000;
/// The largest constant in a condition on parts, by their number. Its power is the work.
const LARGEST_CONSTANT: [i128; 4] = [i128::MAX, 256, 64, 8];

/// Bit i of a digit allows i heaps, and this one stands for two unequal heaps.
const UNEQUAL: u8 = 1 << 2;
/// Two equal heaps, which a digit allows along with two unequal ones.
const EQUAL: u8 = 1 << 4;

/// The slots of the take and of the parts, past those of any rule.
const TAKE: usize = usize::MAX - 4;
const PARTS: usize = TAKE + 1;

pub fn heap_game(rule: &Rule) -> Option<HeapGame> {
    if rule.coordinates != 1 {
        return None;
    }
    let whole: Vec<Branch> = Branch::all_of(rule).collect();
    if let [branch] = &whole[..]
        && let Some(set) = infinite_set(branch)
    {
        return Some(HeapGame::Infinite(set));
    }
    let mut all = Vec::new();
    for branch in &whole {
        match Takes::of(branch) {
            Some(takes) => all.push(takes),
            None => {
                for copy in branch.unrolled(MOST_BRANCHES) {
                    all.push(Takes::of(&copy)?);
                }
            }
        }
    }
    all.retain(|takes| takes.ways != 0 && takes.last.is_none_or(|last| takes.first <= last));
    game(&all)
}

/// The amounts that a branch may take, and the ways in which it may leave the rest.
struct Takes {
    first: i128,
    last: Option<i128>,
    but: Vec<i128>,
    ways: u8,
}

impl Takes {
    fn of(branch: &Branch) -> Option<Self> {
        let (constraints, parts) = restated(branch)?;
        let (own, others): (Vec<_>, Vec<_>) =
            constraints.into_iter().partition(|c| matches!(c.form().terms[..], [(TAKE, _)]));
        let (mut first, mut last, mut but) = (None, None::<i128>, Vec::new());
        for constraint in own {
            let (factor, constant) = (constraint.form().factor(TAKE), constraint.form().constant);
            match constraint {
                Constraint::NotZero(_) if constant % factor == 0 => but.push(-constant / factor),
                Constraint::NotZero(_) => {}
                _ if factor > 0 => first = first.max(Some(-constant.div_euclid(factor))),
                _ => last = last.into_iter().chain([constant.div_euclid(-factor)]).min(),
            }
        }
        let mut first = first.filter(|&first| first >= 0)?;
        while but.contains(&first) {
            first += 1;
        }
        if but.iter().chain(&last).chain([&first]).any(|&take| take > MAX_MOVE.into()) {
            return None;
        }
        // What holds at the least take, and only grows with it, holds at every take.
        let mut on_parts = Vec::new();
        for constraint in others {
            let factor = constraint.form().factor(TAKE);
            let at_first = constraint.with(TAKE, &Linear::number(first))?;
            let form = at_first.form();
            let always = match at_first {
                Constraint::NotNegative(_) => form.is_never_negative(),
                Constraint::NotZero(_) => form.is_never_negative() && form.constant > 0,
            };
            if factor >= 0 && always {
                continue;
            }
            (factor == 0 || last == Some(first)).then(|| on_parts.push(at_first))?;
        }
        Some(Self { first, last, but, ways: ways(&on_parts, parts)? })
    }
}

/// The branch's conditions in the take and the parts alone, and the number of parts.
fn restated(branch: &Branch) -> Option<(Vec<Constraint>, usize)> {
    let heap = Linear::variable(0);
    let mut constraints = vec![Constraint::NotNegative(heap.clone())];
    let mut unknown = vec![0];
    for qualifier in &branch.qualifiers {
        match qualifier {
            Qualifier::If(condition) => constraints.extend(Constraint::all_of(condition)?),
            Qualifier::For { slot, items } => {
                let ((first, last), own) = (ends(items)?, Linear::variable(*slot));
                constraints.extend(only(bounded(&own, -1, first)?)?);
                if let Some(last) = last {
                    constraints.extend(only(bounded(&own, 1, last)?)?);
                }
                unknown.insert(0, *slot);
            }
        }
    }
    let parts = branch.parts().filter(|parts| parts.len() <= 3)?;
    // Each of these forms is 0, and gives one of the rule's variables in terms of the others.
    let mut equations = vec![heap.plus(-1, &Linear::variable(TAKE))?];
    for (index, part) in parts.iter().enumerate() {
        let own = Linear::variable(PARTS + index);
        equations[0] = equations[0].plus(-1, &own)?;
        equations.push(Linear::of(&part[0])?.plus(-1, &own)?);
    }
    while let Some(zero) = equations.pop() {
        let Some(at) = unknown.iter().position(|&slot| zero.factor(slot).abs() == 1) else {
            constraints.extend([zero.times(-1)?, zero].map(Constraint::NotNegative));
            continue;
        };
        let slot = unknown.remove(at);
        let value = Linear::variable(slot).plus(-zero.factor(slot), &zero)?;
        equations = equations.iter().map(|e| e.with(slot, &value)).collect::<Option<_>>()?;
        constraints = constraints.iter().map(|c| c.with(slot, &value)).collect::<Option<_>>()?;
    }
    unknown.is_empty().then_some((constraints, parts.len()))
}

/// The ways to leave heaps that the constraints allow, if they allow all or nothing of each.
fn ways(constraints: &[Constraint], parts: usize) -> Option<u8> {
    let mut largest = 0;
    for form in constraints.iter().map(Constraint::form) {
        let is_one_sided = form.terms.windows(2).all(|pair| (pair[0].1 > 0) == (pair[1].1 > 0));
        let is_difference = matches!(form.terms[..], [(_, a), (_, b)] if a == -b);
        largest = largest.max(form.constant.abs());
        if !(is_one_sided || is_difference) || largest > LARGEST_CONSTANT[parts] {
            return None;
        }
    }
    // Between 0 and the parts in order, a gap past the largest constant might as well be the least
    // such gap. So every case has its like below this.
    let side = parts as i128 * (largest + 1) + 2;
    let mut allowed = BTreeMap::new();
    for case in 0..side.pow(parts as u32) {
        let part =
            |index: usize| if index < parts { case / side.pow(index as u32) % side } else { 0 };
        let holds =
            constraints.iter().all(|constraint| constraint.holds(|slot| part(slot - PARTS)));
        let mut heaps = [0, 1, 2].map(part);
        heaps.sort_unstable();
        *allowed.entry(heaps).or_insert(false) |= holds;
    }
    let (mut some, mut missing) = (0, 0);
    for (heaps, is_allowed) in allowed {
        let way = match heaps {
            [0, a, b] if a == b && a > 0 => EQUAL,
            _ => 1 << heaps.iter().filter(|&&heap| heap > 0).count(),
        };
        *if is_allowed { &mut some } else { &mut missing } |= way;
    }
    (some & missing == 0).then_some(some)
}

fn game(all: &[Takes]) -> Option<HeapGame> {
    // From this place on, every digit is the same.
    let end = |takes: &Takes| {
        let marks = takes.but.iter().chain(&takes.last).map(|take| take + 1);
        marks.fold(takes.first.max(1), i128::max)
    };
    let steady = all.iter().map(end).max()?;
    if steady > LAST_PLACE && all.iter().any(|takes| takes.ways != 3) {
        return None;
    }
    let mut digits = vec![0; steady as usize + 1];
    for Takes { first, last, but, ways } in all {
        let places = (*first..=last.unwrap_or(steady)).filter(|take| !but.contains(take));
        places.for_each(|take| digits[take as usize] |= ways);
    }
    let unequal = digits.iter().any(|digit| digit & (UNEQUAL | EQUAL) == UNEQUAL);
    let has_equal = |digit: &u8| digit & EQUAL != 0;
    if digits[0] & 3 != 0 || digits.iter().any(|d| has_equal(d) && (unequal || d & UNEQUAL == 0)) {
        return None;
    }
    digits.iter_mut().for_each(|digit| *digit &= !EQUAL);
    let tail = digits.pop()?;
    while digits.len() > 1 && digits.last() == Some(&tail) {
        digits.pop();
    }
    let places =
        |digit| (1..digits.len() as u32).filter(|&at| digits[at as usize] == digit).collect();
    let is_set = digits.iter().chain([&tail]).all(|&digit| digit == 0 || digit == 3);
    let code = Code::new(digits.clone(), vec![tail]);
    match NAMED_CODES.iter().find(|named| named.code == code && named.unequal == unequal) {
        Some(named) => Some(HeapGame::Named(named)),
        None if unequal => None,
        None if is_set && tail == 0 => Some(HeapGame::Subtraction(places(3))),
        None if is_set => Some(HeapGame::AllBut(places(0))),
        None => Some(HeapGame::Code(code)),
    }
}

/// The set, if the branch takes any member of a named one.
fn infinite_set(branch: &Branch) -> Option<InfiniteSet> {
    /// The exponent, if `tree` is a power of the variable.
    fn exponent(tree: &Tree, slot: usize) -> Option<i128> {
        match &tree.node {
            Node::Variable(own) if *own == slot => Some(1),
            Node::Binary(Binary::Multiply, a, b) => Some(exponent(a, slot)? + exponent(b, slot)?),
            Node::Binary(Binary::Power, a, b) => match (exponent(a, slot)?, &b.node) {
                (1, &Node::Number(power @ 1..=3)) => Some(power),
                _ => None,
            },
            _ => None,
        }
    }
    let [Qualifier::For { slot, items }] = &branch.qualifiers[..] else { return None };
    let Node::Binary(Binary::Subtract, from, take) = &branch.position()?[0].node else {
        return None;
    };
    let heap = Node::Variable(0);
    let is_enough = |last: &Tree| match &last.node {
        Node::Unary(Unary::Isqrt, square) => square.node == heap,
        last => *last == heap,
    };
    let counts_up = ends(items)
        .is_some_and(|(first, last)| first.node == Node::Number(1) && last.is_none_or(is_enough));
    match (&items[..], exponent(take, *slot).filter(|_| from.node == heap)?) {
        ([ForItem::Set(set)], 1) => set.members(as_number),
        (_, 2) if counts_up => Some(InfiniteSet::Squares),
        (_, 3) if counts_up => Some(InfiniteSet::Cubes),
        _ => None,
    }
}
