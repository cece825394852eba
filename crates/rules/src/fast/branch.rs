//! A clause taken apart, so that each piece can be recognised alone.

use crate::analysis::linear::Linear;
use crate::analysis::{number, worked_out};
use crate::{Binary, ForItem, NamedSet, Node, Position, Qualifier, Relation, Rule, Target, Tree};

/// One option with its qualifiers. Its constants are worked out, and no condition is an `and`.
#[derive(Clone, Debug)]
pub struct Branch {
    pub coordinates: usize,
    pub qualifiers: Vec<Qualifier>,
    pub target: Target,
}

impl Branch {
    /// Each option of each clause.
    pub fn all_of(rule: &Rule) -> impl Iterator<Item = Self> {
        rule.clauses.iter().flat_map(|clause| {
            let whole = |target| rewritten(rule.coordinates, &clause.qualifiers, target, None);
            clause.options.iter().map(whole).map(Self::trimmed)
        })
    }

    /// The parts that the option leaves, unless a loop makes them.
    pub fn parts(&self) -> Option<&[Position]> {
        self.target.parts()
    }

    /// The position that the option leaves, if it leaves just one.
    pub fn position(&self) -> Option<&Position> {
        self.parts().filter(|parts| parts.len() == 1).map(|parts| &parts[0])
    }

    /// Without a last condition that only asks a coordinate not to be negative, as every move must.
    fn trimmed(mut self) -> Self {
        while let Some(Qualifier::If(condition)) = self.qualifiers.last()
            && let Node::Compare(Relation::AtLeast, more, less)
            | Node::Compare(Relation::AtMost, less, more) = &condition.node
            && let Some(position) = self.position()
            && let Some(axis) = position.iter().position(|coordinate| match &coordinate.node {
                Node::Binary(Binary::Subtract, a, b) if (a, b) == (more, less) => true,
                node => *node == more.node && less.node == Node::Number(0),
            })
            // Any other might fail without the condition.
            && (0..position.len()).all(|own| own == axis || Linear::of(&position[own]).is_some())
        {
            self.qualifiers.pop();
        }
        self
    }

    /// The tree with `value` for a variable.
    pub fn with(tree: &Tree, slot: usize, value: &Tree) -> Tree {
        let tree = folded(tree, Some((slot, value)));
        Linear::of(&tree).map_or(tree, |form| form.tree())
    }

    /// The branch with `with` in place of its qualifier `at`, and `setting` in all that follows.
    pub fn replaced(&self, at: usize, with: &[Qualifier], setting: Setting) -> Self {
        let after = &self.qualifiers[at + 1..];
        let mut copy = rewritten(self.coordinates, after, &self.target, setting);
        let before = self.qualifiers[..at].iter().cloned();
        copy.qualifiers.splice(0..0, before.chain(simplified(with, None)));
        copy
    }
}

/// A slot, and the expression that stands for it.
pub type Setting<'a> = Option<(usize, &'a Tree)>;

fn rewritten(
    coordinates: usize,
    qualifiers: &[Qualifier],
    target: &Target,
    setting: Setting,
) -> Branch {
    let position = |position: &Position| position.iter().map(|c| folded(c, setting)).collect();
    let target = match target {
        Target::Position(part) => Target::Position(position(part)),
        Target::Sum(parts) => Target::Sum(parts.iter().map(position).collect()),
        Target::SumOver(part, own) => Target::SumOver(position(part), simplified(own, setting)),
    };
    Branch { coordinates, qualifiers: simplified(qualifiers, setting), target }
}

fn simplified(qualifiers: &[Qualifier], setting: Setting) -> Vec<Qualifier> {
    fn add_condition(condition: Tree, to: &mut Vec<Qualifier>) {
        match condition.node {
            Node::And(all) => all.into_iter().for_each(|each| add_condition(each, to)),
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
                    ForItem::One(number) => ForItem::One(fold(number)),
                    ForItem::Range(first, last) => ForItem::Range(fold(first), fold(last)),
                    ForItem::From(first) => ForItem::From(fold(first)),
                    ForItem::Divisors(number) => ForItem::Divisors(fold(number)),
                    ForItem::Set(NamedSet::Powers(base)) => {
                        ForItem::Set(NamedSet::Powers(fold(base)))
                    }
                    ForItem::Set(NamedSet::Named(..)) | ForItem::Each(_) | ForItem::Lists(_) => {
                        item.clone()
                    }
                });
                all.push(Qualifier::For { slot: *slot, items: items.collect() });
            }
        }
    }
    all
}

/// The tree with the setting in place, and each operation on numbers done unless it fails.
fn folded(tree: &Tree, setting: Setting) -> Tree {
    let fold = |child: &Tree| Box::new(folded(child, setting));
    let node = match (&tree.node, setting) {
        (Node::Variable(slot), Some((set, value))) if *slot == set => return value.clone(),
        (Node::Number(_) | Node::Variable(_) | Node::List(_), _) => return tree.clone(),
        (Node::Unary(op, a), _) => Node::Unary(*op, fold(a)),
        (Node::Binary(op, a, b), _) => Node::Binary(*op, fold(a), fold(b)),
        (Node::Compare(relation, a, b), _) => Node::Compare(*relation, fold(a), fold(b)),
        (Node::Not(a), _) => Node::Not(fold(a)),
        (Node::And(all), _) => Node::And(all.iter().map(|each| *fold(each)).collect()),
        (Node::Or(all), _) => Node::Or(all.iter().map(|each| *fold(each)).collect()),
        (Node::Run(all), _) => Node::Run(all.iter().map(|(op, b)| (*op, *fold(b))).collect()),
        (Node::When(test, a, b), _) => Node::When(fold(test), fold(a), fold(b)),
    };
    worked_out(Tree { node, span: tree.span.clone() })
}

/// The tree with 0 for a variable.
pub fn at_zero(tree: &Tree, slot: usize) -> Tree {
    folded(tree, Some((slot, &number(0))))
}
