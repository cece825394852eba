//! Products and projections.

use grundy_core::stamps::Stamps;

use super::build::{Recipe, explore};
use super::diagram::{Automaton, Link, STATE, Track, state_of};
use crate::stop::{Step, StepMeter};

/// Two automata side by side.
struct Product<'a> {
    sides: [&'a Automaton; 2],
    op: fn(bool, bool) -> bool,
    /// For each side, its sink that alone makes the result false, and the one that makes it true.
    deciding: [[Option<Link>; 2]; 2],
}

/// With 0 or 1 after it, the key of a state whose result is decided.
const DECIDED: Link = Link::MAX;

impl Product<'_> {
    #[inline]
    fn key(&self, a: Link, b: Link) -> [Link; 2] {
        let decides = |&result: &usize| {
            self.deciding[0][result] == Some(a) || self.deciding[1][result] == Some(b)
        };
        (0..2).find(decides).map_or([a, b], |result| [DECIDED, STATE | result as Link])
    }
}

impl Recipe for Product<'_> {
    type Key = [Link; 2];

    #[inline]
    fn track(&self, &[a, b]: &Self::Key) -> Track {
        self.sides[0].track(a).min(self.sides[1].track(b))
    }

    #[inline]
    fn follow(&mut self, &[a, b]: &Self::Key, track: Track, digit: usize) -> Self::Key {
        self.key(self.sides[0].follow(a, track, digit), self.sides[1].follow(b, track, digit))
    }

    fn enter(&mut self, &[a, b]: &Self::Key) -> (bool, Self::Key) {
        if a == DECIDED {
            return (b != STATE, [a, b]);
        }
        let ([one, other], a, b) = (self.sides, (a ^ STATE) as usize, (b ^ STATE) as usize);
        ((self.op)(one.accepts[a], other.accepts[b]), self.key(one.roots[a], other.roots[b]))
    }
}

/// The subset construction. A key is the rising list of the links that some hidden digits lead to.
struct Projection<'a> {
    of: &'a Automaton,
    is_hidden: &'a dyn Fn(Track) -> bool,
    /// The sinks that reject and accept.
    sinks: [Option<Link>; 2],
    /// The nodes and then the states that have been met for the key in hand.
    met: Stamps,
    nodes: usize,
    stack: Vec<Link>,
    gathered: Vec<Link>,
}

impl Projection<'_> {
    /// The key of the links on the stack, with every node of a hidden track replaced by its links.
    fn gather(&mut self) -> Box<[Link]> {
        self.met.clear(self.nodes + self.of.states());
        self.gathered.clear();
        while let Some(link) = self.stack.pop() {
            let place = state_of(link).map_or(link, |state| (self.nodes + state) as u32);
            if !self.met.insert(place) || Some(link) == self.sinks[0] {
                continue;
            }
            if Some(link) == self.sinks[1] {
                self.stack.clear();
                return [link].into();
            }
            match link & STATE == 0 && (self.is_hidden)(self.of.track(link)) {
                true => self.stack.extend(self.of.node(link).1),
                false => self.gathered.push(link),
            }
        }
        self.gathered.sort_unstable();
        self.gathered[..].into()
    }
}

impl Recipe for Projection<'_> {
    type Key = Box<[Link]>;

    fn track(&self, key: &Self::Key) -> Track {
        key.iter().map(|&link| self.of.track(link)).min().unwrap_or(Track::MAX)
    }

    fn follow(&mut self, key: &Self::Key, track: Track, digit: usize) -> Self::Key {
        self.stack.extend(key.iter().map(|&link| self.of.follow(link, track, digit)));
        self.gather()
    }

    fn enter(&mut self, key: &Self::Key) -> (bool, Self::Key) {
        let states = || key.iter().map(|&link| (link ^ STATE) as usize);
        self.stack.extend(states().map(|state| self.of.roots[state]));
        (states().any(|state| self.of.accepts[state]), self.gather())
    }

    fn size(&self, key: &Self::Key) -> usize {
        16 + 2 * key.len()
    }
}

impl Automaton {
    /// Whether both accept some word.
    pub fn meets(&self, other: &Self, meter: &StepMeter) -> Step<bool> {
        Self::all_meet([self, other], meter)
    }

    /// Whether they all accept some word. It goes depth first, and stops at the first.
    pub fn all_meet<const N: usize>(all: [&Self; N], meter: &StepMeter) -> Step<bool> {
        let (dead, mut stack) = (all.map(|own| own.sink(false)), vec![[STATE; N]]);
        let mut seen = hashbrown::HashSet::<_>::from([[STATE; N]]);
        while let Some(links) = stack.pop() {
            meter.spend(all[0].radix)?;
            meter.allow(0, 2 * N * seen.len())?;
            let track =
                (0..N).map(|side| all[side].track(links[side])).fold(Track::MAX, Track::min);
            let state = |side: usize| (links[side] ^ STATE) as usize;
            if track == Track::MAX && (0..N).all(|side| all[side].accepts[state(side)]) {
                return Ok(true);
            }
            for digit in 0..if track == Track::MAX { 1 } else { all[0].radix } {
                let next = std::array::from_fn(|side| match track {
                    Track::MAX => all[side].roots[state(side)],
                    _ => all[side].follow(links[side], track, digit),
                });
                if (0..N).all(|side| Some(next[side]) != dead[side]) && seen.insert(next) {
                    stack.push(next);
                }
            }
        }
        Ok(false)
    }

    /// The words on the tracks of both for which `op` holds of the two answers.
    pub fn product(
        &self,
        other: &Self,
        op: fn(bool, bool) -> bool,
        meter: &StepMeter,
    ) -> Step<Self> {
        let sinks = |own: &Self, op: &dyn Fn(bool, bool) -> bool| {
            [false, true].map(|result| {
                let deciding = [false, true]
                    .into_iter()
                    .find(|&own| op(own, false) == result && op(own, true) == result);
                own.sink(deciding?)
            })
        };
        let product = Product {
            sides: [self, other],
            op,
            deciding: [sinks(self, &op), sinks(other, &|b, a| op(a, b))],
        };
        let mut tracks = [&self.tracks[..], &other.tracks].concat();
        tracks.sort_unstable();
        tracks.dedup();
        let start = product.key(STATE, STATE);
        explore(product, start, tracks, self.radix, meter)
    }

    /// The tuples that some numbers on the hidden tracks complete. Those may be the longer ones.
    pub fn projected(&self, is_hidden: &dyn Fn(Track) -> bool, meter: &StepMeter) -> Step<Self> {
        if !self.tracks.iter().any(|&track| is_hidden(track)) {
            return Ok(self.clone());
        }
        let start = self.after_zeros(&|track| !is_hidden(track));
        let mut projection = Projection {
            of: self,
            is_hidden,
            sinks: [self.sink(false), self.sink(true)],
            met: Stamps::default(),
            nodes: self.nodes.len() / (self.radix + 1),
            stack: start.into_iter().map(|state| STATE | state as Link).collect(),
            gathered: Vec::new(),
        };
        let (start, tracks) =
            (projection.gather(), self.tracks.iter().copied().filter(|&track| !is_hidden(track)));
        explore(projection, start, tracks.collect(), self.radix, meter)
    }

    /// The states after any letters that have a 0 on these tracks.
    pub(super) fn after_zeros(&self, is_zero: &dyn Fn(Track) -> bool) -> Vec<usize> {
        let (mut seen, mut stack, mut states) =
            (hashbrown::HashSet::new(), vec![STATE], Vec::new());
        while let Some(link) = stack.pop() {
            match state_of(link) {
                _ if !seen.insert(link) => {}
                Some(state) => {
                    states.push(state);
                    stack.push(self.roots[state]);
                }
                None => {
                    let (track, links) = self.node(link);
                    stack.extend(&links[..if is_zero(track) { 1 } else { links.len() }]);
                }
            }
        }
        states
    }
}
