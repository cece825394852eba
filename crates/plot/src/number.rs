//! The numbers of limits and curves, which are exact while they are whole.

use grundy_core::expr::Binary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    /// The number at `place` on an axis that counts from `origin`.
    pub fn at(place: f64, origin: i64) -> Self {
        match place.fract() == 0.0 && place.abs() < crate::words::EXACT {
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
            Binary::Divide => a / b,
            Binary::Remainder => a - b * (a / b).floor(),
            Binary::Power => a.powf(b),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            _ => f64::NAN,
        })
    }
}
