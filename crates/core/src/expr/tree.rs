//! An expression as a tree. It may be of any length, but is low enough for any walk to recurse.

use std::ops::Range;

use super::{Binary, Relation, Unary};

/// Operations from left to right nest only up to this height. The rest of them are a [`Node::Run`].
pub(super) const MAX_HEIGHT: usize = 200;
/// The most nodes in a tree that is analysed.
pub(super) const MAX_NODES: usize = 10_000;

/// An expression, with the bytes of its source. Two trees are equal if only those differ.
#[derive(Clone, Debug)]
pub struct Tree {
    pub node: Node,
    pub span: Range<usize>,
}

/// The operation at the root of a [`Tree`]. Any number but 0 is true, and conditions give 1 or 0.
///
/// Brackets leave no node. `-3` is a number, `-x` is `0 - x`, and `min(a, b, c)` is
/// `min(min(a, b), c)`. `a < b < c` is `a < b and b < c`, with spans that both start at `a`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Number(i128),
    /// The variable in this slot.
    Variable(usize),
    Unary(Unary, Box<Tree>),
    Binary(Binary, Box<Tree>, Box<Tree>),
    /// 0, and then each operation with its second operand. No [short](super::Expr::short) tree has one.
    Run(Vec<(Binary, Tree)>),
    Compare(Relation, Box<Tree>, Box<Tree>),
    Not(Box<Tree>),
    /// Two or more, which are evaluated until one is false.
    And(Vec<Tree>),
    /// Two or more, which are evaluated until one is true.
    Or(Vec<Tree>),
    /// A condition, and the two that it chooses between. Only the chosen one is evaluated.
    When(Box<Tree>, Box<Tree>, Box<Tree>),
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for Tree {}

impl Tree {
    /// The operands, from left to right.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|at| match &self.node {
            Node::Number(_) | Node::Variable(_) => None,
            Node::Unary(_, a) | Node::Not(a) => (at == 0).then_some(&**a),
            Node::Binary(_, a, b) | Node::Compare(_, a, b) => [&**a, b].get(at).copied(),
            Node::Run(steps) => steps.get(at).map(|step| &step.1),
            Node::And(all) | Node::Or(all) => all.get(at),
            Node::When(test, a, b) => [&**test, a, b].get(at).copied(),
        })
    }

    /// The first part that is `wanted`, with operands before their operation.
    pub fn find(&self, wanted: &dyn Fn(&Node) -> bool) -> Option<&Self> {
        let within = self.children().find_map(|child| child.find(wanted));
        within.or_else(|| wanted(&self.node).then_some(self))
    }

    /// The first mention of a variable whose slot is `wanted`.
    pub fn find_variable(&self, wanted: &dyn Fn(usize) -> bool) -> Option<&Self> {
        self.find(&|node| matches!(*node, Node::Variable(slot) if wanted(slot)))
    }

    /// Whether it mentions the variable in `slot`.
    pub fn reads(&self, slot: usize) -> bool {
        self.find_variable(&|other| other == slot).is_some()
    }

    /// Whether it is linear in the variables whose slots `vary`. With `rounding`, it may also divide.
    pub fn is_linear(&self, vary: &dyn Fn(usize) -> bool, rounding: bool) -> bool {
        let is_fixed = |tree: &Self| tree.find_variable(vary).is_none();
        let is_linear = |tree: &Self| tree.is_linear(vary, rounding);
        match &self.node {
            Node::Variable(_) => true,
            Node::Binary(Binary::Add | Binary::Subtract, a, b) => is_linear(a) && is_linear(b),
            Node::Binary(Binary::Multiply, a, b) | Node::Binary(Binary::Multiply, b, a)
                if is_fixed(b) =>
            {
                is_linear(a)
            }
            Node::Binary(Binary::Divide, a, b) if rounding && is_fixed(b) => is_linear(a),
            _ => is_fixed(self),
        }
    }

    /// The most operations on a path from the root, where a list counts as if it were nested.
    pub(super) fn height(&self) -> usize {
        self.children().zip(0..).map(|(child, at)| child.height() + at.max(1)).max().unwrap_or(0)
    }

    pub(super) fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }
}
