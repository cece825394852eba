//! Bounds on what a branch's expressions can be, over a box of positions.

use super::linear::{Constraint, Linear, ends};
use crate::{Binary, Item, Node, Position, Qualifier, Tree, Unary};

/// A bound this large stands for no bound.
pub const VAST: i128 = 1 << 62;

/// The least and the most that a number can be.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub least: i128,
    pub most: i128,
}

impl Span {
    const ANY: Self = Self { least: -VAST, most: VAST };

    fn new(least: i128, most: i128) -> Self {
        let least = if least <= -VAST { -VAST } else { least.min(VAST / 2) };
        Self { least, most: if most >= VAST { VAST } else { most.max(-VAST / 2) } }
    }

    fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn size(self) -> i128 {
        self.most.max(-self.least)
    }

    fn plus(self, other: Self) -> Self {
        let sum = |a: i128, b: i128, none| if a == none || b == none { none } else { a + b };
        Self::new(sum(self.least, other.least, -VAST), sum(self.most, other.most, VAST))
    }

    fn times(self, other: Self) -> Self {
        let [a, b] = [self.least, self.most].map(|end| (end * other.least, end * other.most));
        Self::new(a.0.min(a.1).min(b.0).min(b.1), a.0.max(a.1).max(b.0).max(b.1))
    }

    fn scaled(self, factor: i128) -> Self {
        self.times(Self::new(factor, factor))
    }

    fn apply(op: Binary, a: Self, b: Self) -> Self {
        let is_natural = a.least >= 0 && b.least >= 0;
        let natural = |most| if is_natural { Self::new(0, most) } else { Self::ANY };
        match op {
            Binary::Add => a.plus(b),
            Binary::Subtract => a.plus(b.scaled(-1)),
            Binary::Multiply => a.times(b),
            Binary::Divide if a.most == VAST => natural(VAST),
            Binary::Divide => natural(a.most / b.least.max(1)),
            Binary::Remainder if b.least >= 0 => {
                let most = if b.most == VAST { VAST } else { b.most - 1 };
                Self::new(0, if is_natural { most.min(a.most) } else { most })
            }
            Binary::Remainder => Self::ANY,
            Binary::Power if a.least >= 0 => {
                let most = a.most.max(1).checked_pow(b.most.clamp(0, 64) as u32);
                Self::new(a.least.min(1), most.unwrap_or(VAST))
            }
            Binary::Power => Self::ANY,
            Binary::Gcd => Self::new(0, a.size().max(b.size())),
            Binary::Lcm => Self::new(0, a.size() * b.size()),
            Binary::Min => Self::new(a.least.min(b.least), a.most.min(b.most)),
            Binary::Max => Self::new(a.least.max(b.least), a.most.max(b.most)),
            Binary::Xor => {
                natural((a.most.max(b.most).max(0) as u128 + 1).next_power_of_two() as i128 - 1)
            }
        }
    }
}

/// What is known of the variables where an option is made.
pub struct Scope {
    spans: Vec<Span>,
    /// Each loop's slot with its first and last number, where those are linear, outermost first.
    loops: Vec<(usize, [Option<Linear>; 2])>,
    coordinates: usize,
}

impl Scope {
    /// For the positions with coordinates from 0 to `corner`.
    pub fn new(corner: &[i128], slots: usize) -> Self {
        let mut spans: Vec<Span> = corner.iter().map(|&most| Span::new(0, most)).collect();
        spans.resize(slots, Span::ANY);
        Self { spans, loops: Vec::new(), coordinates: corner.len() }
    }

    pub fn enter(&mut self, qualifiers: &[Qualifier]) {
        for qualifier in qualifiers {
            match qualifier {
                Qualifier::If(condition) => {
                    for constraint in Constraint::all_of(condition).unwrap_or_default() {
                        if let Constraint::NotNegative(form) = constraint {
                            self.narrow(&form);
                        }
                    }
                }
                Qualifier::For { slot, items } => {
                    let all = items.iter().map(|item| self.item(item)).reduce(Span::hull);
                    self.spans[*slot] = all.unwrap_or(Span::ANY);
                    let (first, last) = ends(items).unzip();
                    self.loops.push((*slot, [first, last.flatten()].map(|end| Linear::of(end?))));
                }
            }
        }
    }

    /// Uses that a move leaves no negative coordinate.
    pub fn require(&mut self, part: &Position) {
        part.iter().filter_map(Linear::of).for_each(|form| self.narrow(&form));
    }

    /// The most that `tree` can be. In a linear one, each loop's variable gives way to its bound,
    /// so that `s - t for s in 0..t` is at most 0.
    pub fn most(&self, tree: &Tree) -> i128 {
        let mut most = self.span(tree).most;
        let mut form = Linear::of(tree);
        for (slot, ends) in self.loops.iter().rev() {
            let Some(outer) = &form else { break };
            most = most.min(self.linear(outer).most);
            if let Some(end) = &ends[usize::from(outer.factor(*slot) > 0)] {
                form = outer.with(*slot, end);
            }
        }
        form.map_or(most, |form| most.min(self.linear(&form).most))
    }

    fn item(&self, item: &Item) -> Span {
        let largest =
            self.spans[..self.coordinates].iter().fold(0, |most, span| span.most.max(most));
        match item {
            Item::One(number) => self.span(number),
            Item::Range(first, last) => Span::new(self.span(first).least, self.span(last).most),
            Item::From(first) => Span::new(self.span(first).least, largest),
            Item::Divisors(number) => Span::new(1, self.span(number).size()),
            Item::Primes(_) => Span::new(2, largest),
        }
    }

    /// Uses that `form` is not negative.
    fn narrow(&mut self, form: &Linear) {
        for &(slot, factor) in &form.terms {
            let rest = form.with(slot, &Linear::number(0)).map(|rest| self.linear(&rest).most);
            let Some(rest @ ..VAST) = rest else { continue };
            let Span { least, most } = self.spans[slot];
            self.spans[slot] = match factor > 0 {
                true => Span::new(least.max(-rest.div_euclid(factor)), most),
                false => Span::new(least, most.min(rest.div_euclid(-factor))),
            };
        }
    }

    fn linear(&self, form: &Linear) -> Span {
        let terms = form.terms.iter().map(|&(slot, factor)| self.spans[slot].scaled(factor));
        terms.fold(Span::new(form.constant, form.constant), Span::plus)
    }

    fn span(&self, tree: &Tree) -> Span {
        match &tree.node {
            Node::Number(number) => Span::new(*number, *number),
            Node::Variable(slot) => self.spans[*slot],
            Node::Binary(op, a, b) => Span::apply(*op, self.span(a), self.span(b)),
            Node::Unary(op, a) => {
                let size = self.span(a).size().max(0);
                let most = match op {
                    Unary::IsPrime => 1,
                    _ if size == VAST => VAST,
                    Unary::Abs | Unary::Phi => size,
                    Unary::Isqrt => size.isqrt(),
                    Unary::Popcount | Unary::BitLength => (128 - size.leading_zeros()).into(),
                };
                Span::new(0, most)
            }
            Node::Compare(..) | Node::Not(_) | Node::And(..) | Node::Or(..) => Span::new(0, 1),
            Node::When(_, a, b) => self.span(a).hull(self.span(b)),
        }
    }
}
