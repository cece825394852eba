//! Periods, and how sure we are of them.

use serde::{Deserialize, Serialize};

/// G(n + `period`) = G(n) + `saltus` for all n ≥ `preperiod`, with the least period and preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The first heap of the periodic part.
    pub preperiod: u64,
    /// The heaps in one round.
    pub period: u64,
    /// What the values gain in a round.
    pub saltus: u64,
}

/// How sure a period is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// A theorem applies.
    Proved,
    /// A pattern without a proof.
    Conjectured,
    /// Nothing was found within the limit.
    Open,
    /// A misère quotient holds for the first heaps, and nothing is claimed of the others.
    Partial,
}

impl Status {
    /// The word in tables and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Conjectured => "conjectured",
            Self::Open => "open",
            Self::Partial => "partial",
        }
    }
}

/// The theorem behind a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theorem {
    /// A finite subtraction game repeats once a window as long as its largest move does.
    Subtraction,
    /// Guy and Smith's, for octal codes.
    GuySmith,
    /// Guy and Smith's argument for three-way splits, with saltus 0.
    Hexadecimal,
    /// For all-but sets, whose values have a saltus.
    AllBut,
    /// Austin's, for hexadecimal codes with a saltus.
    Austin,
    /// A formula gives the values.
    ClosedForm,
    /// A row with finitely many states and bounded moves repeats once a window of all states does.
    FiniteWindow,
    /// Plambeck and Siegel's, for the elements of a misère quotient.
    Quotient,
}

impl Theorem {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Subtraction => "finite-subtraction",
            Self::GuySmith => "guy-smith",
            Self::Hexadecimal => "hexadecimal",
            Self::AllBut => "all-but",
            Self::Austin => "austin",
            Self::ClosedForm => "closed-form",
            Self::FiniteWindow => "finite-window",
            Self::Quotient => "quotient-periodicity",
        }
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Subtraction => "the finite subtraction theorem",
            Self::GuySmith => "the theorem of Guy and Smith",
            Self::Hexadecimal => "the hexadecimal periodicity theorem",
            Self::AllBut => "the all-but theorem",
            Self::Austin => "Austin's theorem",
            Self::ClosedForm => "its closed form",
            Self::FiniteWindow => "the finite window theorem",
            Self::Quotient => "the quotient periodicity theorem",
        }
    }
}

/// What a search for the period found. It depends on the game and the limit alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The shortest proof reads the heaps `0..heaps`.
    Proved { period: Period, theorem: Theorem, heaps: u64 },
    /// A pattern that may break.
    Conjectured(Period),
    /// Nothing was found within the limit.
    Open,
}

impl Verdict {
    /// How sure the period is.
    #[inline]
    pub fn status(&self) -> Status {
        match self {
            Self::Proved { .. } => Status::Proved,
            Self::Conjectured(_) => Status::Conjectured,
            Self::Open => Status::Open,
        }
    }

    /// The period, proved or not.
    #[inline]
    pub fn period(&self) -> Option<Period> {
        match *self {
            Self::Proved { period, .. } | Self::Conjectured(period) => Some(period),
            Self::Open => None,
        }
    }

    /// The period, only if it is proved.
    #[inline]
    pub fn proved(&self) -> Option<Period> {
        self.period().filter(|_| self.status() == Status::Proved)
    }
}
