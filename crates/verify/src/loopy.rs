//! The labels of a loopy game by their definition: each rule is applied until none changes anything.
//!
//! Play from a position that has been labelled leads to no new one, so only new ones are worked on.
//! In normal play a sum is labelled by its parts, whose values add.

use grundy_core::game::{LoopyValue, OutcomeClass, edited, enough, stopped};
use grundy_core::oracle::mex;
use grundy_core::sequence::Play;
use grundy_core::{Game, Result};
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

use crate::origin::Origin;
use crate::row::too_costly;

/// The positions that may be held, and the options that may be listed or read. To list one costs as
/// much as to read so many.
const MOST_POSITIONS: f64 = 5e6;
const MOST_READ: f64 = 3e9;
const READS_PER_LISTED: i64 = 20;
/// Once an outcome is settled and the bound is so many times a position's numbers, the bound grows
/// for its value only while this share of the positions is not held.
const FAR: u128 = 64;
pub const SPARE: f64 = 0.02;

/// What the rules find of a position. With `may`, a position past the bound counts as everything.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct FoundOptions {
    /// Whether play from it can pass the bound, and whether it must end.
    is_open: bool,
    ends: bool,
    is_p: bool,
    is_n: bool,
    value: Option<u64>,
    may_be_p: bool,
    may_be_n: bool,
    may_be_finite: bool,
    may_reach_finite: bool,
}

const BEYOND: FoundOptions = FoundOptions {
    is_open: true,
    ends: false,
    is_p: false,
    is_n: false,
    value: None,
    may_be_p: true,
    may_be_n: true,
    may_be_finite: true,
    may_reach_finite: true,
};

#[derive(Default)]
struct LoopyNode {
    /// Its options or, if it is a sum, its parts.
    links: Vec<usize>,
    is_sum: bool,
    /// Whether it is a part past the bound.
    is_beyond: bool,
    found: FoundOptions,
}

/// What is certain of a position.
pub struct Certain {
    pub outcome: OutcomeClass,
    pub may_be_p: bool,
    pub value: Option<LoopyValue>,
    pub may_be_finite: bool,
    /// Whether play from it can pass the bound, and whether it must end.
    pub is_open: bool,
    pub ends: bool,
    /// Whether it is a sum that is labelled by its parts.
    pub is_sum: bool,
}

pub struct PlainLabels<'a> {
    pub game: Game,
    pub origin: &'a Origin<'a>,
    play: Play,
    pub bound: u128,
    positions: IndexSet<Vec<i128>, DefaultHashBuilder>,
    nodes: Vec<LoopyNode>,
    /// Whether a heap of 0 has no move, and so can be left out.
    drops_zeros: bool,
    reads_left: i64,
    most_positions: f64,
}

impl<'a> PlainLabels<'a> {
    /// It may take this `share` of the budget.
    pub fn new(game: Game, play: Play, share: f64, origin: &'a Origin) -> Self {
        let drops_zeros =
            game.is_on_heaps() && stopped(game.options(&[0], &mut |_, _| enough())) == Ok(false);
        let (positions, nodes) = Default::default();
        let (reads_left, most_positions) =
            (origin.allows(share * MOST_READ) as i64, origin.allows(share * MOST_POSITIONS));
        Self {
            game,
            play,
            bound: 16,
            positions,
            nodes,
            drops_zeros,
            reads_left,
            most_positions,
            origin,
        }
    }

    /// What is certain within a bound that grows until that `is_enough`.
    pub fn certain(
        &mut self,
        position: &[i128],
        is_enough: impl Fn(&Certain) -> bool,
    ) -> Result<Certain> {
        let largest = self.game.largest(position);
        loop {
            if largest <= self.bound {
                let found = self.within_bound(position)?;
                let is_far = self.bound / FAR >= largest
                    && self.nodes.len() as f64 > SPARE * self.most_positions;
                if is_enough(&found)
                    || !found.is_open
                    || (is_far && found.outcome != OutcomeClass::Unknown)
                {
                    return Ok(found);
                }
            }
            self.set_bound(self.bound.checked_mul(4).ok_or_else(too_costly)?);
        }
    }

    pub fn within_bound(&mut self, position: &[i128]) -> Result<Certain> {
        let node = self.node(position).inspect_err(|_| self.set_bound(self.bound))?;
        Ok(self.of_node(node))
    }

    pub fn set_bound(&mut self, bound: u128) {
        (self.bound, (self.positions, self.nodes)) = (bound, Default::default());
    }

    pub fn reduced(&self, mut position: Vec<i128>) -> Vec<i128> {
        position.retain(|&heap| heap != 0 || !self.drops_zeros);
        self.game.shape().sort(&mut position);
        position
    }

    fn spend(&mut self, reads: i64) -> Result<()> {
        self.reads_left -= reads;
        if self.reads_left < 0 || self.positions.len() as f64 > self.most_positions {
            // The next rows would only spend as much again.
            self.reads_left = -1;
            return Err(too_costly());
        }
        self.origin.control.check()
    }

    /// The number of a position, once it and all that it leads to are labelled.
    fn node(&mut self, position: &[i128]) -> Result<usize> {
        let (first, shape) = (self.nodes.len(), self.game.shape());
        let node = self.positions.insert_full(self.reduced(position.to_vec())).0;
        while let Some(position) = self.positions.get_index(self.nodes.len()).cloned() {
            let adds = self.play == Play::Normal && !shape.cancels;
            let is_sum = adds && shape.parts(&position).nth(1).is_some();
            let is_beyond = !is_sum && self.game.largest(&position) > self.bound;
            let mut links = Vec::new();
            self.spend(READS_PER_LISTED)?;
            if is_sum {
                let parts = shape.parts(&position).map(|at| position[at].to_vec());
                links.extend(parts.map(|part| self.positions.insert_full(part).0));
            } else if !is_beyond {
                self.game.clone().options(&position, &mut |at, with| {
                    let option = self.reduced(edited(&position, at, with));
                    self.spend(READS_PER_LISTED + option.len() as i64)?;
                    links.push(self.positions.insert_full(option).0);
                    Ok(())
                })?;
            }
            self.nodes.push(LoopyNode { links, is_sum, is_beyond, found: FoundOptions::default() });
        }
        // Most moves lead to smaller positions.
        let mut order = Vec::from_iter(first..self.nodes.len());
        order.sort_by_key(|&own| (self.game.largest(&self.positions[own]), self.nodes[own].is_sum));
        self.apply(&mut order, Self::surely)?;
        self.apply(&mut order, Self::possibly)?;
        Ok(node)
    }

    /// Gives some nodes the labels that `rule` finds, until they stay as they are.
    fn apply(
        &mut self,
        order: &mut [usize],
        rule: fn(&Self, &LoopyNode) -> FoundOptions,
    ) -> Result<()> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &node in &*order {
                self.spend(1 + 4 * self.nodes[node].links.len() as i64)?;
                let found = rule(self, &self.nodes[node]);
                has_changed |= found != std::mem::replace(&mut self.nodes[node].found, found);
            }
            order.reverse();
        }
        Ok(())
    }

    fn linked<'n>(&'n self, own: &'n LoopyNode) -> impl Iterator<Item = &'n LoopyNode> {
        own.links.iter().map(|&link| &self.nodes[link])
    }

    /// The parts of a sum that have no value, and the value of the others.
    fn without_value<'n>(&'n self, sum: &'n LoopyNode) -> (Vec<&'n LoopyNode>, u64) {
        let rest = self.linked(sum).filter_map(|part| part.found.value).fold(0, |a, b| a ^ b);
        (self.linked(sum).filter(|part| part.found.value.is_none()).collect(), rest)
    }

    /// The finite values of the options of a node that has none.
    fn values(&self, own: &LoopyNode) -> Vec<u64> {
        if !own.is_sum {
            return self.linked(own).filter_map(|option| option.found.value).collect();
        }
        let (parts, rest) = self.without_value(own);
        let [part] = parts[..] else { return Vec::new() };
        self.values(part).into_iter().map(|value| value ^ rest).collect()
    }

    fn surely(&self, own: &LoopyNode) -> FoundOptions {
        if own.is_beyond {
            return BEYOND;
        }
        let linked = || self.linked(own).map(|node| node.found);
        let (is_open, ends) = (linked().any(|own| own.is_open), linked().all(|own| own.ends));
        if own.is_sum {
            let value = linked().try_fold(0, |sum, part| Some(sum ^ part.value?));
            let is_n = value.map_or_else(|| self.values(own).contains(&0), |value| value > 0);
            return FoundOptions {
                is_open,
                ends,
                value,
                is_p: value == Some(0),
                is_n,
                ..own.found
            };
        }
        let is_won_end = self.play == Play::Misere && own.links.is_empty();
        let is_p = !is_won_end && linked().all(|option| option.is_n);
        let is_n = is_won_end || linked().any(|option| option.is_p);
        let value = own.found.value.or_else(|| {
            let is_worthwhile = self.play == Play::Normal && (is_p || is_n);
            let least = is_worthwhile.then(|| mex(&self.values(own)))?;
            let answers = |option: &LoopyNode| {
                option.found.value.is_some() || self.values(option).contains(&least)
            };
            self.linked(own).all(answers).then_some(least)
        });
        FoundOptions { is_open, ends, is_p, is_n, value, ..own.found }
    }

    fn possibly(&self, own: &LoopyNode) -> FoundOptions {
        let (found, linked) = (own.found, || self.linked(own).map(|node| node.found));
        let [may_be_p, may_be_n, may_be_finite, may_reach_finite] = if own.is_beyond {
            [true; 4]
        } else if !found.is_open || found.value.is_some() {
            let is_finite = found.value.is_some();
            [found.is_p, found.is_n, is_finite, is_finite || !self.values(own).is_empty()]
        } else if own.is_sum {
            let (parts, rest) = self.without_value(own);
            let infinite = Vec::from_iter(linked().filter(|part| !part.may_be_finite));
            match (&parts[..], &infinite[..]) {
                ([LoopyNode { found: lone, .. }], _) if rest == 0 || !lone.is_open => {
                    let may_be_n = if rest == 0 { lone.may_be_n } else { found.is_n };
                    [lone.may_be_p, may_be_n, lone.may_be_finite, lone.may_reach_finite]
                }
                (_, []) => [true; 4],
                (_, [lone]) => [false, lone.may_reach_finite, false, lone.may_reach_finite],
                _ => [false; 4],
            }
        } else {
            let may_be_p = linked().all(|option| option.may_be_n);
            let may_be_n = linked().any(|option| option.may_be_p);
            let is_answered =
                linked().all(|option| option.may_be_finite || option.may_reach_finite);
            let may_reach_finite = linked().any(|option| option.may_be_finite);
            [may_be_p, may_be_n, (may_be_p || may_be_n) && is_answered, may_reach_finite]
        };
        FoundOptions { may_be_p, may_be_n, may_be_finite, may_reach_finite, ..found }
    }

    fn of_node(&self, node: usize) -> Certain {
        let own @ &LoopyNode { found, is_sum, .. } = &self.nodes[node];
        let FoundOptions { is_open, ends, may_be_finite, .. } = found;
        let outcome = match found {
            FoundOptions { is_p: true, .. } => OutcomeClass::P,
            FoundOptions { is_n: true, .. } => OutcomeClass::N,
            FoundOptions { may_be_p: false, may_be_n: false, .. } => OutcomeClass::Draw,
            _ => OutcomeClass::Unknown,
        };
        // An infinite value is known once those of all options are, as with two infinite parts.
        let is_settled = match is_sum.then(|| self.without_value(own).0).as_deref() {
            None => !is_open,
            Some([part]) => !part.found.is_open,
            Some(_) => !may_be_finite && !found.may_reach_finite,
        };
        let value = match found.value {
            _ if self.play == Play::Misere => None,
            Some(value) => Some(LoopyValue::Finite(value.into())),
            None => is_settled.then(|| {
                let options = std::collections::BTreeSet::from_iter(self.values(own));
                LoopyValue::Infinite(options.into_iter().map(u128::from).collect())
            }),
        };
        let may_be_p = found.may_be_p && outcome != OutcomeClass::N;
        Certain { outcome, may_be_p, value, may_be_finite, is_open, ends, is_sum }
    }
}
