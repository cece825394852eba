//! Integer expressions, for templates, `--where` and `--check`.
//!
//! An expression is a flat list of stack operations, so that no input can overflow the call stack
//! when it is evaluated. Arithmetic is checked, in 128 bits; `/` and `%` round down, as in Python.

mod parse;
mod tokens;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use parse::Scope;
pub(crate) use tokens::{Token, Tokens};

use crate::family::key;
use crate::{Error, Result};

/// The names that an expression may call.
pub const FUNCTIONS: [&str; 4] = ["gcd", "lcm", "min", "max"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Gcd,
    Lcm,
    Min,
    Max,
}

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
        }
    }
}

/// Which of less, equal and greater make a comparison true.
type Orders = [bool; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Op {
    Number(i128),
    Variable(usize),
    Binary(Binary),
    Compare(Orders),
    /// A comparison inside a chain `a < b < c`: keeps `b` if it holds, else jumps with 0.
    Link(Orders, usize),
    /// `and` and `or`: jumps if the top's truth equals the flag, else drops the top.
    Decide(bool, usize),
    /// Turns the top into 1 if its truth equals the flag, else 0.
    Truth(bool),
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
        let mut tokens = Tokens::new(text, 0)?;
        let expr = Scope::new(text, names).expression(&mut tokens)?;
        tokens.finish()?;
        Ok(expr)
    }

    /// Parses `text` as something that is true or false, such as a comparison.
    pub fn condition(text: &str, names: &[&str]) -> Result<Self> {
        let expr = Self::parse(text, names)?;
        match expr.ops.last() {
            Some((Op::Compare(_) | Op::Truth(_), _)) => Ok(expr),
            _ => Err(expr.error("expected a condition, such as x == 1 or x % 2 != 0")),
        }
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
        }))
    }

    /// The expression as it was typed.
    pub(crate) fn text(&self) -> &str {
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
            match *op {
                Op::Number(value) => stack.push(std::mem::replace(&mut top, value)),
                Op::Variable(i) => stack.push(std::mem::replace(&mut top, variables[i].into())),
                Op::Binary(binary) => {
                    top = apply(binary, pop(), top)
                        .map_err(|cause| Error::input(cause).at(&self.source, span.clone()))?;
                }
                Op::Compare(orders) => top = holds(orders, pop(), top).into(),
                Op::Link(orders, end) => {
                    if !holds(orders, pop(), top) {
                        (top, next) = (0, end);
                    }
                }
                Op::Decide(truth, end) if (top != 0) == truth => next = end,
                Op::Decide(..) => top = pop(),
                Op::Truth(truth) => top = ((top != 0) == truth).into(),
            }
        }
        Ok(top)
    }
}

fn apply(op: Binary, a: i128, b: i128) -> Result<i128, &'static str> {
    let rounds_up = |remainder: i128| remainder != 0 && (remainder < 0) != (b < 0);
    match op {
        Binary::Divide | Binary::Remainder if b == 0 => return Err("division by zero"),
        Binary::Power if b < 0 => return Err("a negative power is not a whole number"),
        Binary::Add => a.checked_add(b),
        Binary::Subtract => a.checked_sub(b),
        Binary::Multiply => a.checked_mul(b),
        Binary::Divide => a.checked_div(b).map(|q| q - i128::from(rounds_up(a - q * b))),
        Binary::Remainder => a.checked_rem(b).map(|r| if rounds_up(r) { r + b } else { r }),
        // Past 128 only the parity of the exponent can matter: any base but 0 and ±1 overflows.
        Binary::Power => a.checked_pow(b.min(128 + b % 2) as u32),
        Binary::Gcd => gcd(a, b),
        Binary::Lcm if a == 0 || b == 0 => Some(0),
        Binary::Lcm => gcd(a, b).and_then(|d| (a / d).checked_mul(b)?.checked_abs()),
        Binary::Min => Some(a.min(b)),
        Binary::Max => Some(a.max(b)),
    }
    .ok_or("overflow: the result does not fit in 128 bits")
}

fn gcd(a: i128, b: i128) -> Option<i128> {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.try_into().ok()
}
