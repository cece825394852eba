//! Integer expressions, for templates, typed rules, `--where` and `--check`.
//!
//! An expression is a flat list of stack operations, so that no input can overflow the call stack
//! when it is evaluated. Arithmetic is checked, in 128 bits; `/` and `%` round down, as in Python.
//! Code that reasons about an expression takes it as a [`Tree`].

mod arithmetic;
mod columns;
mod parse;
mod real;
mod tokens;
mod tree;

use std::ops::Range;
use std::sync::Arc;

pub use arithmetic::{Binary, Unary};
pub use columns::Input;
pub use parse::Scope;
pub use real::Number;
pub use tokens::{Token, Tokens};
pub use tree::{Fault, Node, Relation, Tree};

use crate::family::key;
use crate::{Error, Result};

/// The functions whose names no variable may take.
pub const FUNCTIONS: [&str; 4] = ["gcd", "lcm", "min", "max"];
/// The other functions. A variable of the same name hides one.
pub const MORE_FUNCTIONS: [&str; 8] =
    ["abs", "isqrt", "xor", "popcount", "bit_length", "is_prime", "phi", "when"];

const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

impl Binary {
    fn fingerprint(self) -> &'static str {
        match self {
            Self::Add => "Add",
            Self::Subtract => "Subtract",
            Self::Multiply => "Multiply",
            Self::Divide => "Divide",
            Self::Remainder => "Remainder",
            Self::Power => "Power",
            Self::Gcd => "Gcd",
            Self::Lcm => "Lcm",
            Self::Min => "Min",
            Self::Max => "Max",
            Self::Xor => "Xor",
        }
    }
}

/// Which of less, equal and greater make a comparison true.
type Orders = [bool; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Op {
    Number(i128),
    Variable(usize),
    Unary(Unary),
    Binary(Binary),
    Compare(Orders),
    /// A comparison inside a chain `a < b < c`: keeps `b` if it holds, else jumps with 0.
    Link(Orders, usize),
    /// `and` and `or`: jumps if the top's truth equals the flag, else drops the top.
    Decide(bool, usize),
    /// Turns the top into 1 if its truth equals the flag, else 0.
    Truth(bool),
    /// After the condition of `when`: drops the top, and jumps if it was 0.
    Branch(usize),
    /// After the first choice of `when`: jumps past the second.
    Jump(usize),
    /// The end of `when`. It does nothing.
    Chosen,
}

/// A parsed expression over numbered variables.
#[derive(Clone, Debug)]
pub struct Expr {
    ops: Vec<(Op, Range<usize>)>,
    source: Arc<str>,
    span: Range<usize>,
}

impl Expr {
    /// Parses all of `text`, in which `names[i]` is variable i.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self> {
        Self::of_rest(Tokens::new(text, 0)?, names)
    }

    /// The same for [`Tree::real`], so that `text` may have decimal fractions.
    pub fn with_decimals(text: &str, names: &[&str]) -> Result<Self> {
        Self::of_rest(Tokens::with_decimals(text)?, names)
    }

    /// Parses all the `tokens` that are left.
    pub fn of_rest(mut tokens: Tokens, names: &[&str]) -> Result<Self> {
        let expr = Scope::new(tokens.source, names).expression(&mut tokens)?;
        tokens.finish()?;
        Ok(expr)
    }

    /// Parses all of `text` as expressions between commas, with or without brackets around them.
    pub fn list(text: &str, names: &[&str]) -> Result<Vec<Self>> {
        let (scope, mut tokens) = (Scope::new(text, names), Tokens::new(text, 0)?);
        tokens.unwrap_brackets();
        let mut list = vec![scope.expression(&mut tokens)?];
        while tokens.accept(",") {
            list.push(scope.expression(&mut tokens)?);
        }
        tokens.finish()?;
        Ok(list)
    }

    /// Parses `text` as something that is true or false, such as a comparison. A name may stand in
    /// quotes, as in `status == 'open'`. A fraction is refused, since it would be rounded.
    pub fn condition(text: &str, names: &[&str]) -> Result<Self> {
        let text = &text.replace(QUOTES, " ");
        if let Some(span) = Tokens::with_decimals(text)?.decimal {
            let message = "a condition is in whole numbers, so it takes no decimal point; write \
                           x > 1.5 as 2*x > 3, and 2.5e4 as 25e3";
            return Err(Error::input(message).at(text, span));
        }
        Self::stored_condition(text, names)?.without_fractions()
    }

    /// A condition that a table has from the release which wrote it, and so may round a fraction.
    pub fn stored_condition(text: &str, names: &[&str]) -> Result<Self> {
        let expr = Self::parse(&text.replace(QUOTES, " "), names)?;
        match expr.ops.last() {
            Some((Op::Compare(_) | Op::Truth(_) | Op::Unary(Unary::IsPrime) | Op::Chosen, _)) => {
                Ok(expr)
            }
            _ => Err(expr.error("expected a condition, such as x == 1 or x % 2 != 0")),
        }
    }

    /// Fails if it has a quotient of two literals that leaves a remainder, such as `3/2`.
    pub fn without_fractions(self) -> Result<Self> {
        type Ops = [(Op, Range<usize>)];
        /// The literal that `ops` end with, and the operations before it.
        fn literal(ops: &Ops) -> Option<(i128, &Ops)> {
            match ops {
                [before @ .., (Op::Number(value), _)] => Some((*value, before)),
                [
                    before @ ..,
                    (Op::Number(0), _),
                    (Op::Number(value), _),
                    (Op::Binary(Binary::Subtract), _),
                ] => Some((-value, before)),
                _ => None,
            }
        }
        for (at, (op, span)) in self.ops.iter().enumerate() {
            if *op == Op::Binary(Binary::Divide)
                && let Some((b, before)) = literal(&self.ops[..at])
                && let Some((a, _)) = literal(before)
                && let Ok(whole) = Binary::Divide.apply(a, b)
                && a % b != 0
            {
                let message = format!(
                    "/ rounds down, so {a}/{b} would be {whole}; write {whole}, or multiply \
                     through by {}",
                    b.abs()
                );
                return Err(Error::input(message).at(&self.source, span.clone()));
            }
        }
        Ok(self)
    }

    /// The variables that the expression reads.
    pub fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.ops.iter().filter_map(|(op, _)| match op {
            Op::Variable(index) => Some(*index),
            _ => None,
        })
    }

    /// Whether a division in an expression with no variables leaves a remainder.
    pub(crate) fn rounds(&self) -> bool {
        let divisions =
            self.ops.iter().enumerate().filter(|(_, (op, _))| *op == Op::Binary(Binary::Divide));
        divisions.take(64).any(|(at, (_, span))| {
            let mut ops = self.ops[..at].to_vec();
            ops.push((Op::Binary(Binary::Remainder), span.clone()));
            Self { ops, ..self.clone() }.eval(&[], &mut Vec::new()).is_ok_and(|rest| rest != 0)
        })
    }

    /// The same text for expressions that differ only in spacing and spelling. It is part of a
    /// checkpoint's [`key`].
    pub fn fingerprint(&self) -> String {
        key::list(self.ops.iter().map(|(op, _)| match *op {
            Op::Number(value) => format!("Number({value})"),
            Op::Variable(index) => format!("Variable({index})"),
            Op::Binary(binary) => format!("Binary({})", binary.fingerprint()),
            Op::Compare(orders) => format!("Compare({})", key::list(orders)),
            Op::Link(orders, end) => format!("Link({}, {end})", key::list(orders)),
            Op::Decide(truth, end) => format!("Decide({truth}, {end})"),
            Op::Truth(truth) => format!("Truth({truth})"),
            Op::Unary(unary) => format!("Unary({})", unary.name()),
            Op::Branch(end) => format!("Branch({end})"),
            Op::Jump(end) => format!("Jump({end})"),
            Op::Chosen => "Chosen".to_owned(),
        }))
    }

    /// The expression as it was typed.
    pub fn text(&self) -> &str {
        &self.source[self.span.clone()]
    }

    /// An error that points at the expression.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_through(self, message)
    }

    /// An error that points at everything from this expression to `last`.
    pub(crate) fn error_through(&self, last: &Self, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.source, self.span.start..last.span.end)
    }

    /// The value, given the variables'. `stack` is scratch space, kept to save allocations.
    #[inline]
    pub fn eval(&self, variables: &[i64], stack: &mut Vec<i128>) -> Result<i128> {
        match self.ops[..] {
            [(Op::Number(value), _)] => Ok(value),
            [(Op::Variable(index), _)] => Ok(variables[index].into()),
            _ => self.run(variables, stack),
        }
    }

    fn run(&self, variables: &[i64], stack: &mut Vec<i128>) -> Result<i128> {
        let holds = |orders: Orders, a: i128, b: i128| orders[(a.cmp(&b) as i8 + 1) as usize];
        stack.clear();
        let (mut top, mut next) = (0, 0);
        while let Some((op, span)) = self.ops.get(next) {
            next += 1;
            let mut pop = || stack.pop().expect("the parser balances the stack");
            let fault = |cause| Error::input(cause).at(&self.source, span.clone());
            match *op {
                Op::Number(value) => stack.push(std::mem::replace(&mut top, value)),
                Op::Variable(i) => stack.push(std::mem::replace(&mut top, variables[i].into())),
                Op::Unary(unary) => top = unary.apply(top).map_err(fault)?,
                Op::Binary(binary) => top = binary.apply(pop(), top).map_err(fault)?,
                Op::Compare(orders) => top = holds(orders, pop(), top).into(),
                Op::Link(orders, end) => {
                    if !holds(orders, pop(), top) {
                        (top, next) = (0, end);
                    }
                }
                Op::Decide(truth, end) if (top != 0) == truth => next = end,
                Op::Decide(..) => top = pop(),
                Op::Truth(truth) => top = ((top != 0) == truth).into(),
                Op::Branch(end) => {
                    if std::mem::replace(&mut top, pop()) == 0 {
                        next = end;
                    }
                }
                Op::Jump(end) => next = end,
                Op::Chosen => {}
            }
        }
        Ok(top)
    }
}
