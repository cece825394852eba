//! What a game is: its [`Rules`], and perhaps a [`Strategy`] that is faster than search.

use std::fmt::Display;
use std::ops::{Deref, Range};
use std::sync::Arc;

use grundy_core::sequence::{Play, Sequence};
use grundy_core::{Control, Error, HeapGame, Result};

use crate::search::Need;

/// The largest heap.
pub const MAX_HEAP: i128 = u64::MAX as i128;
/// The largest coordinate of a game whose moves can lead from 64 bits to more.
pub const MAX_PILE: i128 = 1 << 100;

/// Why a walk over moves ended early.
pub enum Stop {
    /// The visitor has seen enough.
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of a walk over moves.
pub type Flow = Result<(), Stop>;

/// Whether a walk was cut short by its visitor, or the error that ended it.
pub fn stopped(flow: Flow) -> Result<bool> {
    match flow {
        Ok(()) => Ok(false),
        Err(Stop::Enough) => Ok(true),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// Takes a move: these coordinates of the position give way to those numbers. A move is an edit,
/// not a new position, so that its cost does not grow with the heaps that stay.
pub type Visit<'a> = dyn FnMut(Range<usize>, &[i128]) -> Flow + 'a;

/// The position after a move.
pub fn edited(position: &[i128], at: Range<usize>, with: &[i128]) -> Vec<i128> {
    [&position[..at.start], with, &position[at.end..]].concat()
}

/// Which lists of numbers are positions, and which of them are the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Order does not matter, and numbers may repeat.
    Multiset,
    /// Order does not matter, and no number repeats.
    Set,
    /// Order matters.
    Tuple,
    /// The numbers never grow, and the first is positive.
    Partition,
}

/// The form of a game's positions.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub order: Order,
    /// The number of coordinates, if it is fixed.
    pub coordinates: Option<usize>,
    /// The least and the largest coordinate.
    pub least: i128,
    pub most: i128,
    /// What a coordinate is, such as "heap".
    pub noun: &'static str,
}

impl Shape {
    /// Any number of heaps, in any order.
    pub const HEAPS: Self =
        Self { order: Order::Multiset, coordinates: None, least: 0, most: MAX_HEAP, noun: "heap" };

    /// Two numbers, in either order.
    pub const PAIR: Self = Self { coordinates: Some(2), ..Self::HEAPS };

    /// Coins on different squares.
    pub const COINS: Self = Self { order: Order::Set, noun: "square", ..Self::HEAPS };

    /// Any number of piles of dots or antidots.
    pub const PILES: Self = Self { least: -MAX_PILE, most: MAX_PILE, noun: "pile", ..Self::HEAPS };

    pub fn is_unordered(self) -> bool {
        matches!(self.order, Order::Multiset | Order::Set)
    }
}

/// The game behind a [`Rules`], for those who draw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Heap(&'a HeapGame),
    Nimble,
    HalveAndFlip,
    NegabinaryNim,
    Wythoff,
    Euclid,
    Vector,
    FibonacciNim,
    Moore,
    Staircase,
    SilverDollar,
    Welter,
    Chomp,
}

impl Kind<'_> {
    /// Whether the board says more than the numbers do.
    pub fn is_drawn_to_explain(self) -> bool {
        use Kind::*;
        matches!(self, Nimble | Staircase | SilverDollar | Welter | Chomp)
    }
}

/// Gives a heap game's values up to a largest heap, or with a proved period.
pub type Provider<'a> = dyn Fn(&HeapGame, Play, u64) -> Result<Sequence> + Sync + 'a;

/// What a job may use.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub sequence: &'a Provider<'a>,
    /// In positions of the general search. A game's own table may hold more, in less memory each.
    pub budget: u64,
    pub control: &'a Control,
}

/// What a strategy is wanted for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The strategy must answer for this position, for those that play can reach from it, and for
    /// those of as many coordinates that are nowhere larger.
    pub reach: &'a [i128],
    pub play: Play,
    pub need: Need,
}

/// A game's rules. `Display` is its canonical notation.
pub trait Rules: Display + Send + Sync {
    fn kind(&self) -> Kind<'_>;

    fn shape(&self) -> Shape;

    /// The rules in a sentence.
    fn summary(&self) -> String;

    /// Visits every option, in the order of the coordinate that moves, small moves first.
    fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Flow;

    /// Whether `to` is an option of `from`, without walking the options. Both have the game's
    /// shape, and are sorted if order does not matter.
    fn allows(&self, from: &[i128], to: &[i128]) -> bool;

    /// Whether a coordinate can be left out of any position without changing the game.
    fn is_idle(&self, _coordinate: i128) -> bool {
        false
    }

    /// Puts a position in the form that the search remembers, which plays the same in any sum.
    fn reduce(&self, position: &mut Vec<i128>) {
        position.retain(|&coordinate| !self.is_idle(coordinate));
        if self.shape().is_unordered() {
            position.sort_unstable();
        }
    }

    /// A shortcut for the request, or `None` to leave it to the search.
    fn strategy(&self, request: Request<'_>, context: Context<'_>) -> Result<Option<Shortcut>>;

    /// A move in a few words.
    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        crate::words::changes(&from[at], with)
    }

    /// The position that a player means by a move in words with these numbers, legal or not:
    /// "take 2", or "take 2 from 7".
    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let mut heaps = distinct(from).filter(|&(_, heap)| heap != 0);
        let (at, heap) = match numbers {
            [_] => heaps.next().filter(|_| heaps.next().is_none())?,
            [_, source] => heaps.find(|(_, heap)| heap == source)?,
            _ => return None,
        };
        Some(edited(from, at..at + 1, &[heap - numbers[0]]))
    }

    /// A few words on a P-position that is easy to play, such as "pairs up".
    fn remark(&self, _position: &[i128], _play: Play) -> Option<&'static str> {
        None
    }

    /// A picture of the position in lines of text, if it is small enough.
    fn board(&self, _position: &[i128]) -> Option<String> {
        None
    }
}

/// A game, cheap to clone.
#[derive(Clone)]
pub struct Game(Arc<dyn Rules>);

impl Game {
    pub fn new(rules: impl Rules + 'static) -> Self {
        Self(Arc::new(rules))
    }
}

impl Deref for Game {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Display for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

pub type Shortcut = Box<dyn Strategy>;

/// Wraps a strategy as [`Rules::strategy`] returns it.
pub fn shortcut(strategy: impl Strategy + 'static) -> Result<Option<Shortcut>> {
    Ok(Some(Box::new(strategy)))
}

/// The last coordinates that make a P-position of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// This one or none. It need not be legal.
    AtMost(Option<i128>),
    /// Each must be tried.
    Unknown,
}

/// Values and good moves of one game under one convention.
pub trait Strategy: Send + Sync {
    /// The position's Grundy value if [`Strategy::has_values`]; else a number that is 0 just for P.
    fn value(&self, position: &[i128]) -> Result<u128>;

    fn has_values(&self) -> bool {
        true
    }

    /// Visits the options of value `target`, which is 0 unless [`Strategy::has_values`], and is
    /// never the position's own value. One position may come twice.
    fn moves_to(
        &self,
        rules: &dyn Rules,
        position: &[i128],
        target: u128,
        visit: &mut Visit<'_>,
    ) -> Flow {
        rules.options(position, &mut |at, with| {
            if self.value(&edited(position, at.clone(), with))? == target {
                visit(at, with)?;
            }
            Ok(())
        })
    }

    /// For a table. It is `Unknown` for all lists of one length, or for none.
    fn completion(&self, _others: &[i128]) -> Completion {
        Completion::Unknown
    }

    /// Whether a position's value is the nim-sum of its coordinates' own values.
    fn is_additive(&self) -> bool {
        false
    }

    /// The preperiod and period of one coordinate's values, if they repeat without a saltus.
    fn repeats(&self) -> Option<(u64, u64)> {
        None
    }

    /// Whether threads may share the work of asking.
    fn is_parallel(&self) -> bool {
        true
    }

    /// Why the position has its value, in paragraphs.
    fn explain(&self, position: &[i128], context: Context<'_>) -> Result<Vec<String>>;

    /// How to win when this is the whole game, in paragraphs that follow [`Strategy::explain`].
    fn advise(&self, _position: &[i128], _context: Context<'_>) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// What leaves `from` and what joins it on the way to `to`, as multisets. Both are sorted.
pub fn difference(from: &[i128], to: &[i128]) -> (Vec<i128>, Vec<i128>) {
    let (mut gone, mut new) = (Vec::new(), Vec::new());
    let mut to = to.iter().copied().peekable();
    for &old in from {
        new.extend(std::iter::from_fn(|| to.next_if(|&next| next < old)));
        if to.next_if_eq(&old).is_none() {
            gone.push(old);
        }
    }
    new.extend(to);
    (gone, new)
}

/// The old and new number, if sorted `from` and `to` differ in just one.
pub fn single_change(from: &[i128], to: &[i128]) -> Option<(i128, i128)> {
    match difference(from, to) {
        (gone, new) if gone.len() == 1 && new.len() == 1 => Some((gone[0], new[0])),
        _ => None,
    }
}

/// The coordinates with their places, leaving out any that repeats an earlier one.
pub fn distinct(position: &[i128]) -> impl Iterator<Item = (usize, i128)> {
    // A sorted list, which is what the search has, needs no memory to be thinned.
    let mut seen = (!position.is_sorted()).then(hashbrown::HashSet::new);
    position.iter().copied().enumerate().filter(move |&(at, heap)| match &mut seen {
        Some(seen) => seen.insert(heap),
        None => at == 0 || position[at - 1] != heap,
    })
}
