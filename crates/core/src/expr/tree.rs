//! An expression as a tree, small enough for any walk over it to recurse.

use std::ops::Range;

use super::{Binary, Expr, Op, Orders, Unary};
use crate::Result;

/// The most operations on a path from the root.
const MAX_HEIGHT: usize = 200;
/// The most nodes in a tree.
const MAX_NODES: usize = 10_000;

/// An expression, with the bytes of its source. Two trees are equal if only those differ.
#[derive(Clone, Debug)]
pub struct Tree {
    pub node: Node,
    pub span: Range<usize>,
}

/// The operation at the root of a [`Tree`]. Any number but 0 is true, and conditions give 1 or 0.
///
/// Brackets leave no node. `-3` is a number, `-x` is `0 - x`, `min(a, b, c)` is
/// `min(min(a, b), c)`, and `a < b < c` is `a < b and b < c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Number(i128),
    /// The variable in this slot.
    Variable(usize),
    Unary(Unary, Box<Tree>),
    Binary(Binary, Box<Tree>, Box<Tree>),
    Compare(Relation, Box<Tree>, Box<Tree>),
    Not(Box<Tree>),
    /// The second is evaluated only if the first is true.
    And(Box<Tree>, Box<Tree>),
    /// The second is evaluated only if the first is false.
    Or(Box<Tree>, Box<Tree>),
    /// A condition, and the two that it chooses between. Only the chosen one is evaluated.
    When(Box<Tree>, Box<Tree>, Box<Tree>),
}

/// How a comparison wants its first number to stand to its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    fn of(orders: Orders) -> Self {
        match orders {
            [true, false, false] => Self::Less,
            [true, true, _] => Self::AtMost,
            [true, false, true] => Self::Unequal,
            [false, true, false] => Self::Equal,
            [false, true, true] => Self::AtLeast,
            [false, false, _] => Self::Greater,
        }
    }

    #[inline]
    pub fn holds(self, a: i128, b: i128) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }
}

/// Why an operation has no value, and the bytes of the source that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: &'static str,
    pub span: Range<usize>,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for Tree {}

impl Tree {
    /// The value, given the variables' by slot.
    #[inline]
    pub fn eval(&self, slots: &[i128]) -> Result<i128, Box<Fault>> {
        match self.node {
            Node::Number(value) => Ok(value),
            Node::Variable(slot) => Ok(slots[slot]),
            _ => self.operate(slots),
        }
    }

    fn operate(&self, slots: &[i128]) -> Result<i128, Box<Fault>> {
        let fault = |cause| Box::new(Fault { cause, span: self.span.clone() });
        Ok(match &self.node {
            Node::Number(_) | Node::Variable(_) => self.eval(slots)?,
            Node::Unary(op, a) => op.apply(a.eval(slots)?).map_err(fault)?,
            Node::Binary(op, a, b) => op.apply(a.eval(slots)?, b.eval(slots)?).map_err(fault)?,
            Node::Compare(relation, a, b) => relation.holds(a.eval(slots)?, b.eval(slots)?).into(),
            Node::Not(a) => (a.eval(slots)? == 0).into(),
            Node::And(a, b) => (a.eval(slots)? != 0 && b.eval(slots)? != 0).into(),
            Node::Or(a, b) => (a.eval(slots)? != 0 || b.eval(slots)? != 0).into(),
            Node::When(test, a, b) => if test.eval(slots)? != 0 { a } else { b }.eval(slots)?,
        })
    }

    /// The operands, from left to right.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let children = match &self.node {
            Node::Number(_) | Node::Variable(_) => [None; 3],
            Node::Unary(_, a) | Node::Not(a) => [Some(a), None, None],
            Node::Binary(_, a, b) | Node::Compare(_, a, b) | Node::And(a, b) | Node::Or(a, b) => {
                [Some(a), Some(b), None]
            }
            Node::When(test, a, b) => [Some(test), Some(a), Some(b)],
        };
        children.into_iter().flatten().map(Box::as_ref)
    }

    /// The first mention of a variable whose slot is `wanted`.
    pub fn find_variable(&self, wanted: &dyn Fn(usize) -> bool) -> Option<&Self> {
        match self.node {
            Node::Variable(slot) => wanted(slot).then_some(self),
            _ => self.children().find_map(|child| child.find_variable(wanted)),
        }
    }

    /// Whether it mentions the variable in `slot`.
    pub fn reads(&self, slot: usize) -> bool {
        self.find_variable(&|other| other == slot).is_some()
    }

    fn height(&self) -> usize {
        self.children().map(|child| child.height() + 1).max().unwrap_or(0)
    }

    fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }
}

/// An `and` or an `or` whose second operand ends before the operation `end`.
struct Waiting {
    is_or: bool,
    first: Box<Tree>,
    end: usize,
}

impl Expr {
    /// The same expression as a tree. It is refused if it is very long.
    pub fn tree(&self) -> Result<Tree> {
        let too_long = || self.error("the expression is too long");
        let checked = |node: Node, span: Range<usize>| {
            let tree = Box::new(Tree { node, span });
            if tree.height() > MAX_HEIGHT { Err(too_long()) } else { Ok(tree) }
        };
        let pop = |stack: &mut Vec<Box<Tree>>| stack.pop().expect("the parser balances the stack");
        let (mut stack, mut waiting, mut nodes) = (Vec::new(), Vec::new(), self.ops.len());
        for (at, (op, span)) in self.ops.iter().enumerate() {
            if nodes > MAX_NODES {
                return Err(too_long());
            }
            let node = match *op {
                Op::Number(value) => Some(Node::Number(value)),
                Op::Variable(slot) => Some(Node::Variable(slot)),
                Op::Unary(unary) => Some(Node::Unary(unary, pop(&mut stack))),
                Op::Binary(binary) => {
                    let (b, a) = (pop(&mut stack), pop(&mut stack));
                    Some(match (binary, &a.node, &b.node) {
                        (Binary::Subtract, Node::Number(0), Node::Number(b)) => Node::Number(-b),
                        _ => Node::Binary(binary, a, b),
                    })
                }
                Op::Compare(orders) => {
                    let (b, a) = (pop(&mut stack), pop(&mut stack));
                    Some(Node::Compare(Relation::of(orders), a, b))
                }
                Op::Link(orders, end) => {
                    let (b, a) = (pop(&mut stack), pop(&mut stack));
                    nodes += b.size();
                    stack.push(b.clone());
                    let first = checked(Node::Compare(Relation::of(orders), a, b), span.clone())?;
                    waiting.push(Waiting { is_or: false, first, end });
                    None
                }
                Op::Decide(is_or, end) => {
                    waiting.push(Waiting { is_or, first: pop(&mut stack), end });
                    None
                }
                Op::Truth(false) => Some(Node::Not(pop(&mut stack))),
                Op::Truth(true) | Op::Branch(_) | Op::Jump(_) => None,
                Op::Chosen => {
                    let (b, a) = (pop(&mut stack), pop(&mut stack));
                    Some(Node::When(pop(&mut stack), a, b))
                }
            };
            if let Some(node) = node {
                stack.push(checked(node, span.clone())?);
            }
            while let Some(Waiting { is_or, first, .. }) = waiting.pop_if(|w| w.end == at + 1) {
                let second = pop(&mut stack);
                let span = first.span.start..second.span.end;
                let join = if is_or { Node::Or } else { Node::And };
                stack.push(checked(join(first, second), span)?);
            }
        }
        Ok(*pop(&mut stack))
    }
}
