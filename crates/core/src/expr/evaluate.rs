//! The plain evaluator. It says which parts of an expression are evaluated, and in what order.

use std::ops::Range;

use super::{Binary, Node, Relation, Tree, Unary};

/// Numbers of some kind, with the operations on them. `at` is the expression being worked out.
pub trait Arithmetic {
    type Value: From<i128>;
    /// Why an expression has no value.
    type Stop;

    fn variable(&self, slot: usize) -> Self::Value;
    fn unary(&mut self, op: Unary, a: Self::Value, at: &Tree) -> Valued<Self>;
    fn binary(&mut self, op: Binary, a: Self::Value, b: Self::Value, at: &Tree) -> Valued<Self>;
    fn holds(&mut self, relation: Relation, a: Self::Value, b: Self::Value) -> Decided<Self>;

    /// Comes before each node.
    fn visit(&mut self) -> Result<(), Self::Stop> {
        Ok(())
    }

    #[inline(always)]
    fn value(&mut self, tree: &Tree) -> Valued<Self> {
        self.visit()?;
        match tree.node {
            Node::Number(number) => Ok(number.into()),
            Node::Variable(slot) => Ok(self.variable(slot)),
            _ => operate(self, tree),
        }
    }

    #[inline(always)]
    fn is_true(&mut self, tree: &Tree) -> Decided<Self> {
        let value = self.value(tree)?;
        self.holds(Relation::Unequal, value, 0.into())
    }
}

type Valued<A> = Result<<A as Arithmetic>::Value, <A as Arithmetic>::Stop>;
type Decided<A> = Result<bool, <A as Arithmetic>::Stop>;

fn operate<A: Arithmetic + ?Sized>(numbers: &mut A, tree: &Tree) -> Valued<A> {
    let truth = |holds: bool| i128::from(holds).into();
    match &tree.node {
        Node::Number(_) | Node::Variable(_) => unreachable!("a leaf is no operation"),
        Node::Unary(op, a) => numbers.value(a).and_then(|a| numbers.unary(*op, a, tree)),
        Node::Binary(op, a, b) => {
            let (a, b) = (numbers.value(a)?, numbers.value(b)?);
            numbers.binary(*op, a, b, tree)
        }
        Node::Run(steps) => steps.iter().try_fold(0.into(), |a, (op, b)| {
            numbers.value(b).and_then(|b| numbers.binary(*op, a, b, tree))
        }),
        Node::Compare(relation, a, b) => {
            let (a, b) = (numbers.value(a)?, numbers.value(b)?);
            numbers.holds(*relation, a, b).map(truth)
        }
        Node::Not(a) => Ok(truth(!numbers.is_true(a)?)),
        Node::And(all) | Node::Or(all) => {
            let decisive = matches!(tree.node, Node::Or(_));
            for each in all {
                if numbers.is_true(each)? == decisive {
                    return Ok(truth(decisive));
                }
            }
            Ok(truth(!decisive))
        }
        Node::When(test, a, b) => {
            let chosen = if numbers.is_true(test)? { a } else { b };
            numbers.value(chosen)
        }
    }
}

/// Why an operation has no value, and the bytes of the source that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: &'static str,
    pub span: Range<usize>,
}

#[cold]
fn fault(cause: &'static str, at: &Tree) -> Box<Fault> {
    Box::new(Fault { cause, span: at.span.clone() })
}

/// Whole numbers, with the variables' by slot. Unless it `ROUNDS`, a remainder is a fault.
struct Exact<'a, T, const ROUNDS: bool>(&'a [T]);

const REMAINDER: &str = "the division leaves a remainder";

impl<T: Copy + Into<i128>, const ROUNDS: bool> Arithmetic for Exact<'_, T, ROUNDS> {
    type Value = i128;
    type Stop = Box<Fault>;

    fn variable(&self, slot: usize) -> i128 {
        self.0[slot].into()
    }

    fn unary(&mut self, op: Unary, a: i128, at: &Tree) -> Valued<Self> {
        op.apply(a).map_err(|cause| fault(cause, at))
    }

    #[inline(always)]
    fn binary(&mut self, op: Binary, a: i128, b: i128, at: &Tree) -> Valued<Self> {
        if !ROUNDS && op == Binary::Divide && a.checked_rem(b).is_some_and(|rest| rest != 0) {
            return Err(fault(REMAINDER, at));
        }
        op.apply(a, b).map_err(|cause| fault(cause, at))
    }

    fn holds(&mut self, relation: Relation, a: i128, b: i128) -> Decided<Self> {
        Ok(relation.holds(a, b))
    }
}

impl Tree {
    /// The value, given the variables' by slot.
    #[inline]
    pub fn eval(&self, slots: &[impl Copy + Into<i128>]) -> Result<i128, Box<Fault>> {
        Exact::<_, true>(slots).value(self)
    }

    /// The value, if it has one and reads no variable.
    pub fn constant(&self) -> Option<i128> {
        self.find_variable(&|_| true).is_none().then(|| self.eval(&[0i64; 0]).ok())?
    }

    /// Whether a division in an expression with no variables leaves a remainder.
    pub(crate) fn rounds(&self) -> bool {
        Exact::<i64, false>(&[]).value(self).is_err_and(|fault| fault.cause == REMAINDER)
    }
}
