//! Real arithmetic, for derived columns and curves. A number is exact while it is whole.

use super::{Binary, Node, Tree, Unary};

/// From here on, a float does not tell neighbouring integers apart.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    /// The number at `place` on an axis that counts from `origin`.
    pub fn at(place: f64, origin: i64) -> Self {
        match place.fract() == 0.0 && place.abs() < EXACT {
            true => Self::Whole(place as i128 + i128::from(origin)),
            false => Self::Real(place + origin as f64),
        }
    }

    /// Its place on an axis that counts from `origin`.
    pub fn place(self, origin: i64) -> f64 {
        match self {
            Self::Whole(whole) => whole.saturating_sub(origin.into()) as f64,
            Self::Real(real) => real - origin as f64,
        }
    }

    pub fn real(self) -> f64 {
        self.place(0)
    }

    /// A division of whole numbers rounds down if it `floors`. What has no value is NaN.
    pub fn apply(self, op: Binary, other: Self, floors: bool) -> Self {
        if let (Self::Whole(a), Self::Whole(b)) = (self, other)
            && (op != Binary::Divide || floors || Binary::Remainder.apply(a, b) == Ok(0))
            && let Ok(whole) = op.apply(a, b)
        {
            return Self::Whole(whole);
        }
        let (a, b) = (self.real(), other.real());
        Self::Real(match op {
            _ if a.is_nan() || b.is_nan() => f64::NAN,
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide if b != 0.0 => a / b,
            Binary::Remainder => a - b * (a / b).floor(),
            Binary::Power => a.powf(b),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            _ => f64::NAN,
        })
    }
}

impl Tree {
    /// The value, given each slot's `variable`. Only the divisions that `floors` picks round down.
    pub fn real(
        &self,
        variable: &dyn Fn(usize) -> Number,
        floors: &dyn Fn(&Self) -> bool,
    ) -> Number {
        use Number::{Real, Whole};
        let value = |tree: &Self| tree.real(variable, floors);
        let choose = |test: &Self, then: &dyn Fn(bool) -> Number| match value(test).real() {
            test if test.is_nan() => Real(test),
            test => then(test != 0.0),
        };
        let truth = |tree: &Self| choose(tree, &|holds| Whole(holds.into()));
        match &self.node {
            Node::Number(number) => Whole(*number),
            Node::Variable(slot) => variable(*slot),
            Node::Unary(op, a) => match value(a) {
                Whole(whole) => op.apply(whole).map_or(Real(f64::NAN), Whole),
                Real(real) => Real(if *op == Unary::Abs { real.abs() } else { f64::NAN }),
            },
            Node::Binary(op, a, b) => {
                value(a).apply(*op, value(b), *op == Binary::Divide && floors(self))
            }
            Node::Compare(relation, a, b) => {
                let order =
                    value(a).apply(Binary::Subtract, value(b), false).real().partial_cmp(&0.0);
                order.map_or(Real(f64::NAN), |order| Whole(relation.holds(order as i128, 0).into()))
            }
            Node::Not(a) => choose(a, &|holds| Whole((!holds).into())),
            Node::And(a, b) => choose(a, &|holds| if holds { truth(b) } else { Whole(0) }),
            Node::Or(a, b) => choose(a, &|holds| if holds { Whole(1) } else { truth(b) }),
            Node::When(test, a, b) => choose(test, &|holds| value(if holds { a } else { b })),
        }
    }
}
