//! The one way to make an automaton: explore a description of it from its start.

use std::hash::Hash;

use hashbrown::HashMap;

use super::diagram::{Automaton, Interner, Link, STATE, Track};
use crate::stop::{Step, StepMeter};

/// An automaton that is known by its keys. A key stands for a state, or for a node of one's diagram.
pub(super) trait Recipe {
    type Key: Hash + Eq + Clone;

    /// The track of a node, or `Track::MAX` for a state.
    fn track(&self, key: &Self::Key) -> Track;

    /// Where a node leads.
    fn follow(&mut self, key: &Self::Key, track: Track, digit: usize) -> Self::Key;

    /// Whether a state accepts, and the top of its diagram.
    fn enter(&mut self, key: &Self::Key) -> (bool, Self::Key);

    /// The words of memory that a key holds besides its own.
    fn size(&self, _: &Self::Key) -> usize {
        0
    }
}

/// About the words of memory that a key takes in the table of those seen.
const HELD_PER_KEY: usize = 8;

struct Explorer<'a, R: Recipe> {
    recipe: R,
    radix: usize,
    seen: HashMap<R::Key, Link>,
    states: Vec<R::Key>,
    nodes: Interner,
    /// The nodes that are being made.
    stack: Vec<u32>,
    held: usize,
    meter: &'a StepMeter,
}

impl<R: Recipe> Explorer<'_, R> {
    fn link(&mut self, key: R::Key) -> Step<Link> {
        let size = self.recipe.size(&key);
        self.meter.spend(1 + size / 8)?;
        if let Some(&link) = self.seen.get(&key) {
            return Ok(link);
        }
        self.held += HELD_PER_KEY + size;
        self.meter.allow(self.states.len(), self.held + self.nodes.all.len())?;
        let (track, start) = (self.recipe.track(&key), self.stack.len());
        let link = if track == Track::MAX {
            self.states.push(key.clone());
            STATE | (self.states.len() - 1) as Link
        } else {
            self.stack.push(track);
            for digit in 0..self.radix {
                let next = self.recipe.follow(&key, track, digit);
                let link = self.link(next)?;
                self.stack.push(link);
            }
            self.nodes.link(&self.stack[start..])
        };
        self.stack.truncate(start);
        self.seen.insert(key, link);
        Ok(link)
    }
}

/// The minimal automaton of the states that can be reached from `start`.
pub(super) fn explore<R: Recipe>(
    recipe: R,
    start: R::Key,
    tracks: Vec<Track>,
    radix: usize,
    meter: &StepMeter,
) -> Step<Automaton> {
    let (nodes, (seen, states, stack, held)) = (Interner::new(radix + 1), Default::default());
    let mut own = Explorer { recipe, radix, seen, states, nodes, stack, held, meter };
    let (mut accepts, mut roots) = (Vec::new(), Vec::new());
    own.link(start)?;
    while let Some(state) = own.states.get(roots.len()) {
        let (is_accepting, top) = own.recipe.enter(state);
        accepts.push(is_accepting);
        roots.push(own.link(top)?);
    }
    Automaton { tracks, radix, accepts, roots, nodes: own.nodes.all }.minimized(meter)
}

/// The keys of [`read`]: a state, with the place of the next digit. That is past the last between letters.
struct DigitStates<'a, S> {
    tracks: &'a [Track],
    next: &'a dyn Fn(&S, usize, usize) -> Option<S>,
    accepts: &'a dyn Fn(&S) -> bool,
}

impl<S: Hash + Eq + Clone> Recipe for DigitStates<'_, S> {
    type Key = Option<(usize, S)>;

    fn track(&self, key: &Self::Key) -> Track {
        key.as_ref().and_then(|(place, _)| self.tracks.get(*place).copied()).unwrap_or(Track::MAX)
    }

    fn follow(&mut self, key: &Self::Key, _: Track, digit: usize) -> Self::Key {
        let (place, state) = key.as_ref()?;
        Some((place + 1, (self.next)(state, *place, digit)?))
    }

    fn enter(&mut self, key: &Self::Key) -> (bool, Self::Key) {
        let Some((_, state)) = key else { return (false, None) };
        ((self.accepts)(state), Some((0, state.clone())))
    }
}

/// The automaton of a machine that takes the digits of a letter one by one. `next` gives its state
/// after the digit of the track at a place, or `None` if nothing can be accepted any more.
pub fn read<S: Hash + Eq + Clone>(
    (tracks, radix): (&[Track], usize),
    start: S,
    next: &dyn Fn(&S, usize, usize) -> Option<S>,
    accepts: &dyn Fn(&S) -> bool,
    meter: &StepMeter,
) -> Step<Automaton> {
    let (reading, start) = (DigitStates { tracks, next, accepts }, Some((tracks.len(), start)));
    explore(reading, start, tracks.to_vec(), radix, meter)
}
