//! Whether some projections cover a set, without making them deterministic.
//!
//! A prefix leads the set's automaton to one state, and the others, by all choices of the hidden digits,
//! to many. A prefix that leads to the same state and to fewer of the others is harder to cover. So only
//! the least such sets are followed: an antichain (De Wulf, Doyen, Henzinger and Raskin, 2006).

use std::collections::VecDeque;

use grundy_core::numbers::all_ones;

use super::diagram::{Automaton, STATE, Track, state_of};
use crate::stop::{Step, StepMeter};

/// The states of all the others in a row, as bits.
type States = Box<[u64]>;

struct Others<'a> {
    all: &'a [Automaton],
    /// The first bit of each one's states.
    firsts: Vec<usize>,
    /// The tracks that are not hidden.
    tracks: &'a [Track],
    /// For each bit that has been met, and each letter, the bits that follow.
    next: Vec<Vec<Box<[u32]>>>,
    held: usize,
}

/// The digit that a letter has at a place.
fn digit(letter: usize, place: usize, radix: usize) -> usize {
    letter / radix.pow(place as u32) % radix
}

impl Others<'_> {
    fn meet(&mut self, bit: usize, letters: usize, meter: &StepMeter) -> Step<()> {
        let side = self.firsts.partition_point(|&first| first <= bit) - 1;
        let (own, first) = (&self.all[side], self.firsts[side]);
        for letter in 0..letters {
            let (mut stack, mut next, mut work) = (vec![own.roots[bit - first]], Vec::new(), 0);
            while let Some(link) = stack.pop() {
                work += 1;
                match state_of(link) {
                    Some(state) if own.roots[state] == link && !own.accepts[state] => {}
                    Some(state) => next.push((first + state) as u32),
                    None => match (own.node(link).1, self.tracks.binary_search(&own.track(link))) {
                        (links, Ok(place)) => stack.push(links[digit(letter, place, own.radix)]),
                        (links, Err(_)) => stack.extend(links),
                    },
                }
            }
            meter.spend(1 + work / 8)?;
            next.sort_unstable();
            next.dedup();
            self.held += 8 + next.len();
            self.next[bit].push(next.into());
        }
        Ok(())
    }
}

fn is_within(a: &States, b: &States) -> bool {
    a.iter().zip(b).all(|(a, b)| a & !b == 0)
}

impl Automaton {
    /// The number of its letters, if they are few enough to go through one by one.
    pub fn letters(&self) -> Option<usize> {
        self.radix.checked_pow(self.tracks.len() as u32).filter(|&letters| letters <= 1 << 10)
    }

    /// Whether each of its tuples is in one of the `others`, with some numbers on the tracks that it
    /// lacks. It must have few [`Automaton::letters`].
    pub fn is_covered(&self, others: &[Self], meter: &StepMeter) -> Step<bool> {
        let (letters, dead) = (self.letters().expect("the letters are few"), self.sink(false));
        let (mut firsts, mut accepts) = (Vec::new(), Vec::new());
        for own in others {
            firsts.push(accepts.len());
            accepts.extend_from_slice(&own.accepts);
        }
        let none: States = vec![0; accepts.len().div_ceil(64)].into();
        let mut start = none.clone();
        for (own, first) in others.iter().zip(&firsts) {
            for state in own.after_zeros(&|track| self.tracks.contains(&track)) {
                start[(first + state) / 64] |= 1 << ((first + state) % 64);
            }
        }
        let next = vec![Vec::new(); accepts.len()];
        let mut others = Others { all: others, firsts, tracks: &self.tracks, next, held: 0 };
        // For each state, the least sets so far. Each waits in the queue, or has been followed.
        let (mut least, mut queue) =
            (vec![Vec::<States>::new(); self.states()], VecDeque::from([(0, start.clone())]));
        least[0].push(start);
        let mut followed = 0;
        while let Some((state, set)) = queue.pop_front() {
            if !least[state].contains(&set) {
                continue;
            }
            followed += 1;
            meter.allow(followed, others.held + 4 * (followed + queue.len()) * set.len())?;
            let members: Vec<usize> = all_ones(set.iter().copied()).collect();
            if self.accepts[state] && !members.iter().any(|&bit| accepts[bit]) {
                return Ok(false);
            }
            for &bit in &members {
                if others.next[bit].is_empty() {
                    others.meet(bit, letters, meter)?;
                }
            }
            for letter in 0..letters {
                let to = self.after(state, |track| digit(letter, self.place(track), self.radix));
                if Some(STATE | to as u32) == dead {
                    continue;
                }
                let mut next = none.clone();
                for &bit in members.iter().flat_map(|&bit| &others.next[bit][letter]) {
                    next[bit as usize / 64] |= 1 << (bit % 64);
                }
                meter.spend(1 + members.len() / 16 + least[to].len() * (8 + next.len()) / 128)?;
                if !least[to].iter().any(|known| is_within(known, &next)) {
                    least[to].retain(|known| !is_within(&next, known));
                    least[to].push(next.clone());
                    queue.push_back((to, next));
                }
            }
        }
        Ok(true)
    }
}
