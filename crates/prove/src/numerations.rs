//! Which numerations are worth trying.

use grundy_core::expr::{Binary, ForItem, ListNode, NamedSet, Node, Qualifier, Tree, Unary};
use grundy_core::heap::InfiniteSet;
use grundy_rules::{Rule, Target};

use crate::logic::as_square;
use crate::numeration::Numeration;

/// Those that are tried on any game, after base 2 and the rule's own divisors.
const USUAL: [&[i64]; 8] =
    [&[1, 1], &[3], &[2, 1], &[1, 1, 1], &[3, 1], &[4, -1], &[1, 0, 1], &[5]];
/// On two numbers P-positions are few, so more quadratic units cost little: those up to about this.
const LARGEST_UNIT: i64 = 10;
/// Those of Fraenkel's (s, t)-Wythoff games, for small s and t.
const NON_UNITS: [[i64; 2]; 6] = [[2, 2], [3, 2], [3, 3], [4, 2], [4, 3], [5, 2]];

/// What some expressions say of their numeration.
#[derive(Default)]
pub struct Hints {
    /// Without it they cannot be read.
    pub required: Option<Numeration>,
    divisors: Vec<Numeration>,
}

fn base(tree: &Tree) -> Option<Numeration> {
    let radix = usize::try_from(tree.constant()?).ok()?;
    // Bases that are powers of one number read the same sets.
    (2..=radix.min(64))
        .find(|root| root.checked_pow(radix.ilog(*root)) == Some(radix))
        .and_then(Numeration::base)
}

impl Hints {
    pub fn of_rule(rule: &Rule) -> Self {
        let mut own = Self::default();
        own.add_rule(rule);
        own
    }

    pub fn add_rule(&mut self, rule: &Rule) {
        for clause in &rule.clauses {
            self.add_items(clause.qualifiers.iter().flat_map(Qualifier::items));
            let trees = clause.qualifiers.iter().flat_map(Qualifier::expressions);
            trees
                .chain(clause.options.iter().flat_map(Target::expressions))
                .for_each(|tree| self.add(tree));
        }
    }

    fn require(&mut self, numeration: Option<Numeration>) {
        self.required = self.required.take().or(numeration);
    }

    fn add_items<'a>(&mut self, items: impl Iterator<Item = &'a ForItem>) {
        for item in items {
            match item {
                ForItem::Set(NamedSet::Powers(of)) => self.require(base(of)),
                ForItem::Set(NamedSet::Named(InfiniteSet::Fibonacci, _)) => {
                    self.require(Numeration::recurrence(&[1, 1]).ok())
                }
                _ => {}
            }
        }
    }

    pub fn add(&mut self, tree: &Tree) {
        match (&tree.node, tree.list()) {
            _ if tree.constant().is_some()
                && tree.find(&|node| matches!(node, Node::Variable(_))).is_none() =>
            {
                return;
            }
            (Node::Binary(Binary::Xor | Binary::BitAnd | Binary::BitOr, ..), _)
            | (_, Some(ListNode::Fold(grundy_core::expr::Fold::Of(Binary::Xor), _))) => {
                self.require(Numeration::base(2))
            }
            (Node::Unary(Unary::Isqrt, a), _) => {
                self.require(as_square(a).and_then(|(d, _)| Numeration::of_root(d)))
            }
            (Node::Binary(Binary::Power, a, _), _) => self.require(base(a)),
            (Node::Binary(Binary::Divide, _, by), _) => self.divisors.extend(base(by)),
            (_, Some(ListNode::In(_, items))) => self.add_items(items.iter()),
            (_, Some(ListNode::Over(_, all))) => {
                self.add_items(all.iter().flat_map(Qualifier::items))
            }
            _ => {}
        }
        tree.children().for_each(|child| self.add(child));
    }

    /// The one in which to read them, if there is nothing to learn.
    pub fn plainest(&self) -> Numeration {
        self.required.clone().or(Numeration::base(2)).expect("2 is a base")
    }

    /// The likeliest first, for a set on so many tracks.
    pub fn all(&self, tracks: usize) -> Vec<Numeration> {
        let mut all = vec![self.plainest()];
        let units =
            (1..=LARGEST_UNIT).filter(|_| tracks == 2).flat_map(|a| [vec![a, 1], vec![a + 2, -1]]);
        let usual = USUAL.into_iter().map(Vec::from).take(if tracks > 3 { 2 } else { USUAL.len() });
        let others = usual
            .chain(units)
            .chain(NON_UNITS.into_iter().map(Vec::from).filter(|_| tracks == 2))
            .filter_map(|own| Numeration::recurrence(&own).ok());
        for own in self.divisors.iter().cloned().chain(others).filter(|_| self.required.is_none()) {
            // Two units of one field read the same sets.
            let discriminant =
                if let &[a, b @ (-1 | 1)] = own.coefficients() { a * a + 4 * b } else { -1 };
            if !all
                .iter()
                .any(|known| *known == own || known.root_ratio(discriminant.into()).is_some())
            {
                all.push(own);
            }
        }
        all
    }
}
