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

use crate::{Binary, Node, Tree};

pub fn number(number: i128) -> Tree {
    Tree { node: Node::Number(number), span: 0..0 }
}

pub fn variable(slot: usize) -> Tree {
    Tree { node: Node::Variable(slot), span: 0..0 }
}

pub fn binary(op: Binary, a: Tree, b: Tree) -> Tree {
    Tree { node: Node::Binary(op, Box::new(a), Box::new(b)), span: 0..0 }
}
