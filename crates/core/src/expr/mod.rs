//! Integer expressions, for templates, typed rules, `--where` and `--check`.
//!
//! The parser makes a [`Tree`], which an [`Expr`] holds with its text. One evaluator follows the
//! tree, in any [`Arithmetic`]. The exact one is checked, in 128 bits, and its `/` and `%` round
//! down, as in Python.

mod arithmetic;
mod evaluate;
mod expression;
mod fingerprint;
mod parse;
mod real;
mod tokens;
mod tree;

pub use arithmetic::{Binary, Relation, Unary};
pub use evaluate::{Arithmetic, Fault};
pub use expression::Expr;
pub use parse::{FUNCTIONS, MORE_FUNCTIONS, Scope, integer};
pub use real::Number;
pub use tokens::{Token, Tokens};
pub use tree::{Node, Tree};
