//! Linear forms in the numbers on tracks.

use crate::automaton::Track;
use crate::stop::{Step, Stop};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinearForm {
    /// By track, with no factor of 0.
    pub terms: Vec<(Track, i128)>,
    pub constant: i128,
}

impl From<i128> for LinearForm {
    fn from(constant: i128) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl LinearForm {
    pub fn of(track: Track) -> Self {
        Self { terms: vec![(track, 1)], constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        if let ([(track, 1)], 0) = (&self.terms[..], self.constant) { Some(*track) } else { None }
    }

    pub fn reads(&self, track: Track) -> bool {
        self.terms.iter().any(|term| term.0 == track)
    }

    /// `self + factor · other`.
    pub fn plus(&self, factor: i128, other: &Self) -> Step<Self> {
        let add = |own: i128, other: i128| {
            other
                .checked_mul(factor)
                .and_then(|more| own.checked_add(more))
                .filter(|&sum| sum != i128::MIN)
                .ok_or(Stop::Budget)
        };
        let mut terms = self.terms.clone();
        for &(track, more) in &other.terms {
            match terms.binary_search_by_key(&track, |term| term.0) {
                Ok(at) => terms[at].1 = add(terms[at].1, more)?,
                Err(at) => terms.insert(at, (track, add(0, more)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        Ok(Self { terms, constant: add(self.constant, other.constant)? })
    }

    pub fn minus(&self, other: &Self) -> Step<Self> {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i128) -> Step<Self> {
        Self::default().plus(factor, self)
    }

    /// `−self − 1`, which is negative just where `self` is not.
    pub fn inverted(&self) -> Step<Self> {
        Self::from(-1).minus(self)
    }
}
