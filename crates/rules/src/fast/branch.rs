//! A clause taken apart, so that each piece can be recognised alone.

use crate::{Binary, Item, Node, Position, Qualifier, Rule, Target, Tree};

/// One option with its qualifiers. Its constants are worked out, and no condition is an `and`.
#[derive(Clone, Debug)]
pub struct Branch {
    pub qualifiers: Vec<Qualifier>,
    pub target: Target,
}

impl Branch {
    /// Each option of each clause.
    pub fn all_of(rule: &Rule) -> impl Iterator<Item = Self> {
        rule.clauses.iter().flat_map(|clause| {
            let whole = |target| rewritten(&clause.qualifiers, target, None);
            clause.options.iter().map(whole)
        })
    }

    /// The parts that the option leaves, unless a loop makes them.
    pub fn parts(&self) -> Option<&[Position]> {
        parts(&self.target)
    }

    /// The position that the option leaves, if it leaves just one.
    pub fn position(&self) -> Option<&Position> {
        self.parts().filter(|parts| parts.len() == 1).map(|parts| &parts[0])
    }

    /// At most `most` branches with the same options and errors, with a branch for each item of a
    /// list, and for each number of a short constant range. It is itself if there would be more.
    pub fn unrolled(&self, most: usize) -> Vec<Self> {
        let (mut done, mut waiting) = (Vec::new(), vec![self.clone()]);
        while let Some(branch) = waiting.pop() {
            let is_never = matches!(branch.qualifiers.first(), Some(Qualifier::If(condition))
                if condition.node == Node::Number(0));
            match branch.opened(most) {
                _ if is_never => {}
                Some(copies) => waiting.extend(copies.into_iter().rev()),
                None => done.push(branch),
            }
            if done.len() + waiting.len() > most {
                return vec![self.clone()];
            }
        }
        done
    }

    /// The copies for the first loop that can be unrolled.
    fn opened(&self, most: usize) -> Option<Vec<Self>> {
        self.qualifiers.iter().enumerate().find_map(|(at, qualifier)| {
            let &Qualifier::For { slot, ref items } = qualifier else { return None };
            let (before, after) = (&self.qualifiers[..at], &self.qualifiers[at + 1..]);
            if items.len() > 1 {
                let copy = |item: &Item| {
                    let own = [Qualifier::For { slot, items: vec![item.clone()] }];
                    Self { qualifiers: [before, &own, after].concat(), target: self.target.clone() }
                };
                return Some(items.iter().map(copy).collect());
            }
            let (first, last) = super::linear::ends(items)?;
            let (&Node::Number(first), &Node::Number(last)) = (&first.node, &last?.node) else {
                return None;
            };
            let copy = |number| {
                let mut copy = rewritten(after, &self.target, Some((slot, number)));
                copy.qualifiers.splice(0..0, before.iter().cloned());
                copy
            };
            (first <= last && last.abs_diff(first) < most as u128)
                .then(|| (first..=last).map(copy).collect())
        })
    }
}

pub fn parts(target: &Target) -> Option<&[Position]> {
    match target {
        Target::Position(position) => Some(std::slice::from_ref(position)),
        Target::Sum(parts) => Some(parts),
        Target::SumOver(..) => None,
    }
}

/// A slot, and the number that stands for it.
type Setting = Option<(usize, i128)>;

fn rewritten(qualifiers: &[Qualifier], target: &Target, setting: Setting) -> Branch {
    let position = |position: &Position| position.iter().map(|c| folded(c, setting)).collect();
    let target = match target {
        Target::Position(part) => Target::Position(position(part)),
        Target::Sum(parts) => Target::Sum(parts.iter().map(position).collect()),
        Target::SumOver(part, own) => Target::SumOver(position(part), simplified(own, setting)),
    };
    Branch { qualifiers: simplified(qualifiers, setting), target }
}

fn simplified(qualifiers: &[Qualifier], setting: Setting) -> Vec<Qualifier> {
    fn add_condition(condition: Tree, to: &mut Vec<Qualifier>) {
        match condition.node {
            Node::And(a, b) => [a, b].into_iter().for_each(|each| add_condition(*each, to)),
            Node::Number(truth) if truth != 0 => {}
            _ => to.push(Qualifier::If(condition)),
        }
    }
    let fold = |tree| folded(tree, setting);
    let mut all = Vec::new();
    for qualifier in qualifiers {
        match qualifier {
            Qualifier::If(condition) => add_condition(fold(condition), &mut all),
            Qualifier::For { slot, items } => {
                let items = items.iter().map(|item| match item {
                    Item::One(number) => Item::One(fold(number)),
                    Item::Range(first, last) => Item::Range(fold(first), fold(last)),
                    Item::From(first) => Item::From(fold(first)),
                    Item::Divisors(number) => Item::Divisors(fold(number)),
                    Item::Primes(_) => item.clone(),
                });
                all.push(Qualifier::For { slot: *slot, items: items.collect() });
            }
        }
    }
    all
}

/// The tree with the setting in place, and each operation on numbers done unless it fails.
pub fn folded(tree: &Tree, setting: Setting) -> Tree {
    let fold = |child: &Tree| Box::new(folded(child, setting));
    let node = match (&tree.node, setting) {
        (Node::Variable(slot), Some((set, number))) if *slot == set => return self::number(number),
        (Node::Number(_) | Node::Variable(_), _) => return tree.clone(),
        (Node::Unary(op, a), _) => Node::Unary(*op, fold(a)),
        (Node::Binary(op, a, b), _) => Node::Binary(*op, fold(a), fold(b)),
        (Node::Compare(relation, a, b), _) => Node::Compare(*relation, fold(a), fold(b)),
        (Node::Not(a), _) => Node::Not(fold(a)),
        (Node::And(a, b), _) => Node::And(fold(a), fold(b)),
        (Node::Or(a, b), _) => Node::Or(fold(a), fold(b)),
        (Node::When(test, a, b), _) => Node::When(fold(test), fold(a), fold(b)),
    };
    let tree = Tree { node, span: tree.span.clone() };
    let is_constant = tree.children().all(|child| matches!(child.node, Node::Number(_)));
    is_constant.then(|| tree.eval(&[]).ok()).flatten().map_or(tree, number)
}

pub fn number(number: i128) -> Tree {
    Tree { node: Node::Number(number), span: 0..0 }
}

pub fn variable(slot: usize) -> Tree {
    Tree { node: Node::Variable(slot), span: 0..0 }
}

pub fn binary(op: Binary, a: Tree, b: Tree) -> Tree {
    Tree { node: Node::Binary(op, Box::new(a), Box::new(b)), span: 0..0 }
}
