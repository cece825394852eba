//! Reading an automaton's words: one of them, the least, all of them, or their number.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::diagram::{Automaton, Link, STATE, Track, state_of};
use crate::numeration::{Numeration, digit_at};
use crate::stop::{Step, StepMeter};

/// An automaton as files hold it. State 0 is the start, and a letter with no transition is rejected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredAutomaton {
    pub states: usize,
    pub accepting: Vec<usize>,
    /// From a state, by a digit for each track, to a state. `None` stands for any digit.
    pub transitions: Vec<(usize, Vec<Option<u8>>, usize)>,
}

/// The distance of a link from which nothing is accepted.
const NEVER: usize = usize::MAX / 2;

/// For each state and each node, the fewest letters that follow before a word is accepted.
struct Distances {
    states: Vec<usize>,
    nodes: Vec<usize>,
}

impl Distances {
    fn of(&self, link: Link) -> usize {
        state_of(link).map_or_else(|| self.nodes[link as usize], |state| self.states[state])
    }
}

/// A walk through the accepted words of one length.
struct WordWalk<'a, B> {
    of: &'a Automaton,
    /// The digits of each track that is given.
    words: Vec<Option<Vec<u8>>>,
    weights: &'a [u128],
    dead: Option<Link>,
    /// What the digits so far are worth.
    numbers: Vec<i128>,
    /// By the letters that are left and then by state, whether no word was found from there.
    fruitless: Vec<bool>,
    visit: &'a mut dyn FnMut(&[i128]) -> ControlFlow<B>,
}

/// Each says whether it found a word.
impl<B> WordWalk<'_, B> {
    fn after_state(&mut self, state: usize, left: usize) -> ControlFlow<B, bool> {
        let place = left * self.of.states() + state;
        if left == 0 && self.of.accepts[state] {
            return (self.visit)(&self.numbers).map_continue(|()| true);
        }
        let is_found = left > 0
            && !self.fruitless[place]
            && self.after_link(self.of.roots[state], 0, left - 1)?;
        self.fruitless[place] = !is_found;
        ControlFlow::Continue(is_found)
    }

    /// From the track at `place`, in a letter with `left` more after it.
    fn after_link(&mut self, link: Link, place: usize, left: usize) -> ControlFlow<B, bool> {
        let Some(&track) = self.of.tracks.get(place) else {
            return self.after_state((link ^ STATE) as usize, left);
        };
        let given = self.words[place].as_ref().map(|word| digit_at(word, left));
        let (before, mut is_found) = (self.numbers[place], false);
        for digit in given.map_or(0..self.of.radix, |digit| digit..digit + 1) {
            let next = self.of.follow(link, track, digit);
            if Some(next) != self.dead {
                self.numbers[place] =
                    before.wrapping_add((self.weights[left] as i128).wrapping_mul(digit as i128));
                is_found |= self.after_link(next, place + 1, left)?;
            }
        }
        self.numbers[place] = before;
        ControlFlow::Continue(is_found)
    }
}

impl Automaton {
    /// Whether it accepts these numbers, one for each track.
    pub fn holds(&self, numbers: &[i128], numeration: &Numeration) -> bool {
        let (words, length) = numeration.spelled(numbers);
        self.accepts[(0..length).rev().fold(0, |state, place| {
            self.after(state, |track| digit_at(&words[self.place(track)], place))
        })]
    }

    /// The number on the last track that completes `numbers`, if that is the only one and below 2^127.
    pub fn completion(&self, numbers: &[i128], numeration: &Numeration) -> Option<i128> {
        let (words, shortest) = numeration.spelled(numbers);
        let (weights, dead) = (numeration.weights(), self.sink(false).and_then(state_of));
        // It is seldom much longer than the others. Two ways to one state cannot both lead on.
        [weights.len().min(shortest + 8), weights.len()].into_iter().find_map(|length| {
            let mut ways = vec![(0, 0i128)];
            for place in (0..length).rev() {
                let mut next = Vec::new();
                for (&(state, number), last) in
                    ways.iter().flat_map(|way| (0..self.radix).map(move |last| (way, last)))
                {
                    let to = self.after(state, |track| {
                        words.get(self.place(track)).map_or(last, |word| digit_at(word, place))
                    });
                    let number = (weights[place] as i128)
                        .checked_mul(last as i128)
                        .and_then(|more| more.checked_add(number));
                    if Some(to) != dead && next.iter().all(|&(known, _)| known != to) {
                        next.extend(number.map(|number| (to, number)));
                    }
                }
                ways = next;
            }
            ways.into_iter().find(|&(state, _)| self.accepts[state]).map(|(_, number)| number)
        })
    }

    fn distances(&self) -> Distances {
        let states = self.accepts.iter().map(|&accepts| if accepts { 0 } else { NEVER }).collect();
        let (mut own, mut is_changed) =
            (Distances { states, nodes: vec![NEVER; self.nodes.len() / (self.radix + 1)] }, true);
        while std::mem::take(&mut is_changed) {
            for node in 0..own.nodes.len() {
                let links = self.node(node as Link).1.iter();
                own.nodes[node] = links.map(|&link| own.of(link)).fold(NEVER, usize::min);
            }
            for (state, &root) in self.roots.iter().enumerate().rev() {
                if own.of(root) + 1 < own.states[state] {
                    (own.states[state], is_changed) = (own.of(root) + 1, true);
                }
            }
        }
        own
    }

    /// The digits of the least number that a track has in any accepted tuple.
    pub fn least(&self, track: Track) -> Option<Vec<u8>> {
        let (distances, mut states) = (self.distances(), self.after_zeros(&|own| own == track));
        let length = states.iter().map(|&state| distances.states[state]).min();
        let length = length.filter(|&least| least < NEVER)?;
        let digit = |left: usize| {
            let after = |digit: usize| {
                let mut stack = Vec::from_iter(states.iter().map(|&state| self.roots[state]));
                let mut seen = hashbrown::HashSet::new();
                while let Some(link) = stack.pop() {
                    if distances.of(link) <= left && seen.insert(link) && link & STATE == 0 {
                        let (own, links) = self.node(link);
                        stack.extend(if own == track { &links[digit..=digit] } else { links });
                    }
                }
                Some((digit as u8, Vec::from_iter(seen.into_iter().filter_map(state_of))))
                    .filter(|(_, next)| !next.is_empty())
            };
            let (digit, next) = (0..self.radix).find_map(after).expect("a shortest word goes on");
            states = next;
            digit
        };
        Some((0..length).rev().map(digit).collect())
    }

    /// Visits the accepted tuples of `length` digits that have the `given` numbers on some tracks. The
    /// length is below that of the numeration's weights.
    pub fn each_member<B>(
        &self,
        given: &dyn Fn(Track) -> Option<i128>,
        length: usize,
        numeration: &Numeration,
        visit: &mut dyn FnMut(&[i128]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let given: Vec<_> = self.tracks.iter().map(|&track| given(track)).collect();
        let words: Vec<_> =
            given.iter().map(|own| own.map(|number| numeration.digits(number as u128))).collect();
        if words.iter().flatten().any(|word| word.len() > length) {
            return ControlFlow::Continue(());
        }
        let (numbers, fruitless) =
            (vec![0; given.len()], vec![false; self.states() * (length + 1)]);
        let (weights, dead) = (numeration.weights(), self.sink(false));
        let mut members = WordWalk { of: self, words, weights, dead, numbers, fruitless, visit };
        members.after_state(0, length).map_continue(drop)
    }

    /// The number of accepted tuples whose numbers are at `most` these, one for each track.
    pub fn count(
        &self,
        most: &[i128],
        numeration: &Numeration,
        meter: &StepMeter,
    ) -> Step<BigUint> {
        let (words, length) = numeration.spelled(most);
        // By link, and by the tracks whose digits so far are those of their bounds. Valid words have
        // the order of their numbers.
        let (mut ways, dead) =
            (HashMap::<_, _>::from([((STATE, u128::MAX), BigUint::from(1u8))]), self.sink(false));
        for later in (0..length).rev() {
            for (place, (&track, word)) in self.tracks.iter().zip(&words).enumerate() {
                let (bound, mut next) = (digit_at(word, later), HashMap::new());
                meter.spend(4 * self.radix * ways.len())?;
                for ((link, tight), count) in ways {
                    let link = if place == 0 { self.roots[(link ^ STATE) as usize] } else { link };
                    for digit in 0..if tight >> place & 1 == 1 { bound + 1 } else { self.radix } {
                        let key = (
                            self.follow(link, track, digit),
                            tight & !(u128::from(digit < bound) << place),
                        );
                        if Some(key.0) != dead {
                            *next.entry(key).or_insert(BigUint::ZERO) += &count;
                        }
                    }
                }
                ways = next;
            }
        }
        ways.retain(|(link, _), _| self.accepts[(link ^ STATE) as usize]);
        Ok(ways.into_values().sum())
    }

    /// The accepting states and the transitions, without the state from which nothing is accepted. The
    /// others are numbered as a search from the start meets them. It is `None` past `most` transitions.
    pub fn listed(&self, most: usize) -> Option<StoredAutomaton> {
        let (mut order, mut numbers, mut all) =
            (vec![0], HashMap::<usize, usize>::from([(0, 0)]), Vec::new());
        let (dead, mut from) = (self.sink(false), 0);
        while let Some(&state) = order.get(from) {
            let mut stack = vec![(self.roots[state], vec![None; self.tracks.len()])];
            while let Some((link, digits)) = stack.pop().filter(|_| all.len() <= most) {
                let Some(state) = state_of(link) else {
                    let (track, links) = self.node(link);
                    for (digit, &link) in links.iter().enumerate().rev() {
                        let mut digits = digits.clone();
                        digits[self.place(track)] = Some(digit as u8);
                        stack.push((link, digits));
                    }
                    continue;
                };
                if Some(link) != dead {
                    let to = *numbers.entry(state).or_insert(order.len());
                    order.extend((to == order.len()).then_some(state));
                    all.push((from, digits, to));
                }
            }
            from += 1;
        }
        let accepting = (0..order.len()).filter(|&at| self.accepts[order[at]]).collect();
        (all.len() <= most).then_some(StoredAutomaton {
            states: order.len(),
            accepting,
            transitions: all,
        })
    }
}
