//! What a rule's text shows without being run: linear forms, and bounds on its expressions.
//!
//! Every answer holds wherever the expression has a value. One that fails, as by a division by
//! zero, makes no option, so it is within any bounds.

pub mod endless;
pub mod linear;
mod scope;
mod span;

pub use scope::SpanScope;
pub use span::Span;

use crate::{Binary, Node, Relation, Tree, Unary};

pub fn node(node: Node) -> Tree {
    Tree { node, span: 0..0 }
}

pub fn number(number: i128) -> Tree {
    node(Node::Number(number))
}

pub fn variable(slot: usize) -> Tree {
    node(Node::Variable(slot))
}

pub fn binary(op: Binary, a: Tree, b: Tree) -> Tree {
    node(Node::Binary(op, Box::new(a), Box::new(b)))
}

pub fn minus(a: &Tree, b: &Tree) -> Tree {
    binary(Binary::Subtract, a.clone(), b.clone())
}

pub fn compare(relation: Relation, a: Tree, b: Tree) -> Tree {
    node(Node::Compare(relation, Box::new(a), Box::new(b)))
}

pub fn as_number(tree: &Tree) -> Option<i128> {
    if let Node::Number(number) = tree.node { Some(number) } else { None }
}

/// The tree, or its value if its operands are numbers and it does not fail.
pub fn worked_out(tree: Tree) -> Tree {
    let is_constant = tree.children().all(|child| as_number(child).is_some());
    is_constant.then(|| tree.constant()).flatten().map_or(tree, number)
}

/// Whether `tree` has a value for all numbers of an ordinary size.
pub fn is_safe(tree: &Tree) -> bool {
    let may_fail = match &tree.node {
        Node::Binary(Binary::Divide | Binary::Remainder, _, by) => {
            !matches!(by.node, Node::Number(1..))
        }
        Node::Binary(op, ..) => *op == Binary::Power,
        Node::Unary(op, _) => matches!(op, Unary::Isqrt | Unary::Phi),
        node => matches!(node, Node::List(_)),
    };
    !may_fail && tree.children().all(is_safe)
}
