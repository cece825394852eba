//! Polynomials in one variable, as an answer gives them.

use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};

/// A polynomial with rational coefficients. In JSON it is the list of those, from the constant
/// term up, each an integer or a string `"a/b"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    /// From the constant term up: at least one, and no zero at the end but for the constant.
    pub(super) coefficients: Vec<BigRational>,
}

impl Polynomial {
    /// The highest power; 0 for any constant.
    pub fn degree(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The coefficients from the constant term up, each written as `7` or `-1/2`.
    pub fn coefficients(&self) -> Vec<String> {
        self.coefficients.iter().map(ToString::to_string).collect()
    }
}

impl Serialize for Polynomial {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.coefficients.iter().map(|fraction| {
            match fraction.numer().to_i64().filter(|_| fraction.is_integer()) {
                Some(integer) => serde_json::Value::from(integer),
                None => format!("{}/{}", fraction.numer(), fraction.denom()).into(),
            }
        }))
    }
}
