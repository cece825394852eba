//! What a rule's position is a picture of. No value depends on it.

use grundy_core::expr::{Binary, Node, Tree};
use grundy_core::game::{Order, Picture};

use crate::Rule;
use crate::named::NAMED_RULES;

/// The rules of the catalogue whose text does not show what they are played on.
const KNOWN: [(&str, Picture); 4] = [
    ("maharaja", Picture::Queen),
    ("circular-nim:2", Picture::Circle),
    ("mock-turtles", Picture::Coins { first: 1 }),
    ("ruler", Picture::Coins { first: 1 }),
];

impl Rule {
    pub(crate) fn picture(&self) -> Picture {
        let is_named = |name: &str| {
            let text =
                NAMED_RULES.iter().find(|rule| rule.name == name).map_or("", |rule| rule.text);
            match text.split_once('k') {
                Some((start, end)) => self.text.starts_with(start) && self.text.ends_with(end),
                None => self.text == text,
            }
        };
        match KNOWN.iter().find(|(name, _)| is_named(name)) {
            Some(&(_, picture)) => picture,
            None if self.shape().order == Order::Partition => Picture::Young,
            None if self.coins && self.coordinates <= 2 => Picture::Coins { first: 0 },
            None => Picture::Heaps,
        }
    }

    /// Whether a coordinate is a memory or a pass: no move takes from it. A move keeps it, sets it to
    /// a constant, switches it as `1 - p` does, hands an `earlier` memory on to it, or sets it by what
    /// it did to another coordinate.
    pub(crate) fn is_memory(&self, slot: usize, earlier: &[usize]) -> bool {
        let is_set = |part: &Vec<Tree>| {
            let Some(own) = part.get(slot).filter(|_| part.len() == self.coordinates) else {
                return false;
            };
            let is_shared = |variable: usize| {
                variable >= self.coordinates
                    && part.iter().filter(|tree| tree.reads(variable)).count() > 1
            };
            match &own.node {
                Node::Variable(variable) if *variable == slot || earlier.contains(variable) => true,
                Node::Binary(Binary::Subtract, from, _) if !from.has_variables() => true,
                _ => {
                    !own.has_variables()
                        || (!own.reads(slot) && own.find_variable(&is_shared).is_some())
                }
            }
        };
        let mut options = self.clauses.iter().flat_map(|clause| &clause.options);
        let is_pass = self.head()[slot].starts_with("pass");
        slot > 0
            && !self.coins
            && (is_pass || options.all(|option| option.written().0.iter().all(is_set)))
    }
}
