//! The syntax tree of a rule.
//!
//! Expressions name their variables by *slot*. In every clause the first slots are the position's
//! coordinates, then come the variables of the family, if any, and then the clause's own `for`
//! variables. The parser has checked that each variable is read only where it has a value.

use std::ops::Range;
use std::sync::Arc;

use grundy_core::Error;
pub use grundy_core::expr::{Binary, Node, Relation, Tree, Unary};
use grundy_core::heap::InfiniteSet;

/// The most coordinates of a position.
pub const MAX_COORDINATES: usize = 8;

/// A rule. The options of a position are those of all its clauses.
#[derive(Clone, Debug)]
pub struct Rule {
    /// How many numbers a position has.
    pub coordinates: usize,
    /// The variables of a family. A game has none: see [`Rule::bind`].
    pub variables: Vec<String>,
    /// At least one.
    pub clauses: Vec<Clause>,
    /// From a clause `coins`: the parts of a position are heads, so two equal parts cancel.
    pub coins: bool,
    /// From a line `name: Mock Turtles`.
    pub title: Option<String>,
    /// The canonical form, which parses as the same rule.
    pub text: String,
}

/// `head -> options qualifiers`.
#[derive(Clone, Debug)]
pub struct Clause {
    /// The name of each slot.
    pub names: Vec<String>,
    /// At least one.
    pub options: Vec<Target>,
    /// They nest from left to right, and apply to every option.
    pub qualifiers: Vec<Qualifier>,
    /// The text that the clause's spans point into.
    pub line: Arc<RuleLine>,
}

/// An expression for each coordinate.
pub type Position = Vec<Tree>;

/// An option as it is written. It is no move if any coordinate of any part is negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// `n - 1` or `(x - t, y)`.
    Position(Position),
    /// `[a, b]`, a sum of independent parts. `[]` leaves nothing.
    Sum(Vec<Position>),
    /// `[i for i in a..n]`: one sum, with a part for each time that the qualifiers are met.
    SumOver(Position, Vec<Qualifier>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Qualifier {
    /// The slot takes each number of each item in turn. An item is evaluated when it is reached.
    For { slot: usize, items: Vec<ForItem> },
    /// Holds unless the value is 0.
    If(Tree),
}

/// Numbers for a `for`, least first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ForItem {
    One(Tree),
    /// `a..b`, with both ends. It may be empty.
    Range(Tree, Tree),
    /// `a..`, which has no last member.
    From(Tree),
    /// The positive divisors of the absolute value, and none of 0.
    Divisors(Tree),
    /// `primes` or another named set, which has no last member.
    Set(NamedSet),
}

/// The sets whose names take no number.
pub(crate) const NAMED_SETS: [(&str, InfiniteSet); 5] = [
    ("primes", InfiniteSet::Primes),
    ("squares", InfiniteSet::Squares),
    ("cubes", InfiniteSet::Cubes),
    ("fibonacci", InfiniteSet::Fibonacci),
    ("factorials", InfiniteSet::Factorials),
];

/// One of the sets of `sub:`, as a rule names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NamedSet {
    /// With the span of the word.
    Named(InfiniteSet, Range<usize>),
    /// `powers(k)`.
    Powers(Tree),
}

impl NamedSet {
    pub fn first(&self) -> i128 {
        if matches!(self, Self::Named(InfiniteSet::Primes, _)) { 2 } else { 1 }
    }

    /// The set, unless it has a base whose `value` is none that `sub:powers(k)` takes.
    pub fn members(&self, value: impl FnOnce(&Tree) -> Option<i128>) -> Option<InfiniteSet> {
        match self {
            Self::Named(set, _) => Some(*set),
            Self::Powers(base) => {
                u64::try_from(value(base)?).ok().filter(|&base| base > 1).map(InfiniteSet::Powers)
            }
        }
    }
}

/// A line of a rule as it was typed.
#[derive(Debug)]
pub struct RuleLine {
    pub text: String,
    /// Such as "turtles.game, line 3", unless the rule is one line of text.
    pub place: Option<String>,
}

impl RuleLine {
    /// Says which line `error` is about.
    pub(crate) fn placed(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => error.within(place),
            None => error,
        }
    }
}

impl Rule {
    /// The coordinates' names in the first clause.
    pub fn head(&self) -> &[String] {
        &self.clauses[0].names[..self.coordinates]
    }

    /// The most slots that a clause has.
    pub fn slots(&self) -> usize {
        self.clauses.iter().map(|clause| clause.names.len()).max().unwrap_or(0)
    }

    /// Whether any option is written in square brackets.
    pub fn has_sums(&self) -> bool {
        let mut options = self.clauses.iter().flat_map(|clause| &clause.options);
        options.any(|option| !matches!(option, Target::Position(_)))
    }
}

impl Target {
    /// The parts that the option leaves, unless a loop makes them.
    pub fn parts(&self) -> Option<&[Position]> {
        match self {
            Self::Position(position) => Some(std::slice::from_ref(position)),
            Self::Sum(parts) => Some(parts),
            Self::SumOver(..) => None,
        }
    }

    /// The parts as they are written, and the qualifiers in the square brackets.
    pub fn written(&self) -> (&[Position], &[Qualifier]) {
        match self {
            Self::SumOver(part, own) => (std::slice::from_ref(part), own),
            _ => (self.parts().unwrap_or_default(), &[]),
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Tree> {
        let (parts, own) = self.written();
        parts.iter().flatten().chain(own.iter().flat_map(Qualifier::expressions))
    }
}

impl Qualifier {
    /// The variable of a `for`.
    pub fn slot(&self) -> Option<usize> {
        if let Self::For { slot, .. } = self { Some(*slot) } else { None }
    }

    pub fn items(&self) -> &[ForItem] {
        if let Self::For { items, .. } = self { items } else { &[] }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Tree> {
        let condition = if let Self::If(condition) = self { Some(condition) } else { None };
        condition.into_iter().chain(self.items().iter().flat_map(ForItem::expressions))
    }
}

impl ForItem {
    pub fn is_endless(&self) -> bool {
        matches!(self, Self::From(_) | Self::Set(_))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Tree> {
        let (first, last) = match self {
            Self::One(tree)
            | Self::From(tree)
            | Self::Divisors(tree)
            | Self::Set(NamedSet::Powers(tree)) => (Some(tree), None),
            Self::Range(first, last) => (Some(first), Some(last)),
            Self::Set(NamedSet::Named(..)) => (None, None),
        };
        first.into_iter().chain(last)
    }

    /// The bytes of the line that it stands for.
    pub fn span(&self) -> Range<usize> {
        match self {
            Self::One(tree)
            | Self::From(tree)
            | Self::Divisors(tree)
            | Self::Set(NamedSet::Powers(tree)) => tree.span.clone(),
            Self::Range(first, last) => first.span.start..last.span.end,
            Self::Set(NamedSet::Named(_, span)) => span.clone(),
        }
    }
}
