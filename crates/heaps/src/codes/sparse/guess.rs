//! The guess: each heap's least common value that no move reaches.
//!
//! A rare heap's partner lies a fixed distance below the heap being split. The farther that is, the
//! more heaps can be served at once: a step of many blocks on all threads, a block, a vector, or
//! one heap at a time.

use fearless_simd::{Level, Simd, dispatch};
use grundy_core::each_width;
use grundy_core::sequence::Values;
use rayon::prelude::*;

use super::far::{BLOCK, Found, LANES, NO_RANK, Planes, Tier};
use super::near::Near;
use super::{MOST_PLANES, Plan};
use crate::codes::rules::Rules;

/// Heaps in a step. More gives threads more to share, but leaves more rare heaps to one thread.
const STEP: usize = 1024;
/// A step with fewer reads of a plane for each block is not worth sharing.
const SHARED_READS: usize = 3000;
/// The bytes that the planes may take: this many, or half a byte a heap. Rare heaps beyond their
/// reach are paired one at a time.
const PLANE_BYTES: usize = 64 << 20;
/// Heaps between two slides of the planes, at least.
const SLACK: usize = 8 * STEP;

/// The rough cost of a guess in processor cycles.
pub(super) fn cost(plan: Plan, rules: &Rules, rare: usize) -> usize {
    let near = if plan.planes <= 4 { 20 } else { 30 + 3 * plan.planes };
    near + (rules.last + rules.splits.len()) * plan.planes / 4 + rare * plan.planes / 24
}

pub(super) struct Guesser {
    plan: Plan,
    rules: Rules,
    /// The heap that is guessed next.
    next: usize,
    /// The rare heaps above 0, each with its rank.
    rare: Vec<(usize, usize)>,
    /// The planes hold this many heaps before the next, and serve the rare heaps within it.
    window: usize,
    planes: Planes,
    /// The rare heaps that serve a vector, a block and a step at once.
    tiers: [Tier; 3],
    /// The first rare heap beyond the window.
    beyond: usize,
    near: Near,
    /// For even and for odd heaps, the value of each rank, and the rank of each value.
    values: Box<[[u16; 2]; 16 * MOST_PLANES]>,
    ranks: Vec<[u16; 2]>,
    /// For each split, how much more it takes than the least.
    aheads: Vec<usize>,
}

impl Guesser {
    /// A guesser for the heaps after `values`, all of which are proved.
    pub fn new(plan: Plan, rules: &Rules, values: &Values) -> Self {
        let Plan { mask, planes, .. } = plan;
        let value = |rank, odd| mask.common_value(odd, rank) as u16;
        let mut by_rank = Box::new([[0; 2]; 16 * MOST_PLANES]);
        (0..16 * planes).for_each(|rank| by_rank[rank] = [value(rank, 0), value(rank, 1)]);
        let mut ranks = vec![[NO_RANK; 2]; usize::from(value(16 * planes - 1, 0)) + mask.bits + 1];
        for (rank, pair) in by_rank[..16 * planes].iter().enumerate() {
            (0..2).for_each(|odd| ranks[usize::from(pair[odd])][odd] = rank as u16);
        }
        let rare: Vec<(usize, usize)> = each_width!(values, values => {
            let all = values.iter().map(|&value| value as usize).enumerate().skip(1);
            let rare = all.filter(|&(heap, value)| rank_of(&ranks, heap, value) == NO_RANK);
            rare.map(|(heap, value)| (heap, mask.rank(value))).collect()
        });
        assert!(rare.iter().all(|&(heap, _)| mask.is_rare(heap, values.at(heap) as usize)));
        let (least, most) = rules.split_range();
        let small = rare.iter().take_while(|(heap, _)| heap + least < LANES);
        let pairs =
            small.flat_map(|&(heap, rank)| rules.splits.iter().map(move |k| (heap + k, rank)));
        // If parity counts, a move that takes an odd number turns a common value into a rare one.
        let singles = rules.singles.iter().filter(|&take| mask.parity.is_none() || take % 2 == 0);
        let sources: Vec<_> = pairs.chain(singles.map(|&take| (take, 0))).collect();
        let mut guesser = Self {
            plan,
            rules: rules.clone(),
            next: values.len(),
            rare,
            window: 0,
            planes: Planes::default(),
            tiers: Default::default(),
            beyond: 0,
            near: Near::new(planes, &sources, (most - least).max(rules.last)),
            values: by_rank,
            ranks,
            aheads: rules.splits.iter().map(|take| take - least).collect(),
        };
        guesser.lay_out(values);
        guesser.prime(values);
        guesser
    }

    pub fn plan(&self) -> Plan {
        self.plan
    }

    pub fn next(&self) -> usize {
        self.next
    }

    pub fn rare_heaps(&self) -> usize {
        self.rare.len()
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |&(heap, _)| heap)
    }

    pub fn cost(&self) -> usize {
        cost(self.plan, &self.rules, self.beyond) + 4 * (self.rare.len() - self.beyond)
    }

    /// The most heaps that one call may guess: partners beyond the window must be among the values.
    pub fn lookahead(&self) -> usize {
        if self.beyond < self.rare.len() { self.window - BLOCK } else { usize::MAX }
    }

    /// Goes on after `values`, whose last heap has turned out to be rare.
    pub fn restart(&mut self, values: &Values) {
        let heap = values.len() - 1;
        let undone = self.next - heap;
        self.next = values.len();
        self.rare.push((heap, self.plan.mask.rank(values.at(heap) as usize)));
        let distance = heap + self.rules.splits[0];
        if distance <= self.window && undone + self.window <= self.planes.position {
            self.planes.position -= undone;
            self.planes.push(&[NO_RANK]);
            self.enlist();
        } else {
            self.lay_out(values);
        }
        self.prime(values);
    }

    /// Sizes the planes for the rare heaps so far and some to come, and fills them.
    fn lay_out(&mut self, values: &Values) {
        let most = match self.plan.cramped {
            true => 2 * BLOCK,
            false => (PLANE_BYTES.max(self.next / 2).min(1 << 30)) / (2 * self.plan.planes),
        };
        let distances = self.rare.iter().map(|(heap, _)| heap + self.rules.splits[0]);
        let farthest = distances.filter(|&distance| distance <= most).max().unwrap_or(0);
        let window = (farthest + farthest / 4).max(STEP).min(most);
        self.window = window.next_multiple_of(LANES);
        // An odd number of cache lines keeps the planes from evicting one another.
        let stride = (self.window + SLACK.max(self.window / 2)).next_multiple_of(128) + 64;
        self.planes = Planes::new(self.plan.planes, stride);
        for first in (0..self.window).step_by(LANES) {
            self.planes.push::<LANES>(&std::array::from_fn(|lane| {
                let heap = (self.next + first + lane).saturating_sub(self.window);
                if heap == 0 {
                    NO_RANK
                } else {
                    rank_of(&self.ranks, heap, values.at(heap) as usize)
                }
            }));
        }
        (self.tiers, self.beyond) = Default::default();
        self.enlist();
    }

    /// Puts the rare heaps within the window into their tiers.
    fn enlist(&mut self) {
        for &(heap, rank) in &self.rare[self.beyond..] {
            let distance = heap + self.rules.splits[0];
            if distance > self.window {
                break;
            }
            if let Some(tier) = [LANES, BLOCK, STEP].iter().rposition(|&span| span <= distance) {
                self.tiers[tier].add(distance, rank, &self.planes);
            }
            self.beyond += 1;
        }
    }

    /// Gives the next heaps the options that the guesses before them would have passed on.
    fn prime(&mut self, values: &Values) {
        let (next, (least, most)) = (self.next, self.rules.split_range());
        self.near.clear();
        let mut add = |heap: usize, value: u64| match rank_of(&self.ranks, heap, value as usize) {
            rank if rank != NO_RANK && heap >= next => self.near.mark(heap - next, rank.into()),
            _ => {}
        };
        for &take in &self.rules.singles {
            (next - take..next).for_each(|left| add(left + take, values.at(left)));
        }
        for &(small, _) in &self.rare {
            // The tiers serve the totals from `next - least` on; a near heap's partners are known
            // up to `next`.
            let end = if small + least < LANES { next + small } else { next - least };
            for total in (next - most).max(small + 1)..end {
                let value = values.at(small) ^ values.at(total - small);
                self.rules.splits.iter().for_each(|take| add(total + take, value));
            }
        }
    }

    /// Guesses `count` more heaps, a multiple of [`BLOCK`]. It stops before a heap that needs more
    /// planes, and is then of no use until it is restarted.
    pub fn guess(&mut self, values: &Values, count: usize, guesses: &mut Vec<u16>, level: Level) {
        guesses.clear();
        let (planes, end) = (self.plan.planes, self.next + count);
        let shared = self.tiers[2].rare_heaps * planes >= SHARED_READS;
        let mut found: Vec<Found> = Vec::new();
        while self.next < end {
            let blocks = (end - self.next).min(STEP) / BLOCK;
            self.planes.make_room(STEP + BLOCK, self.window);
            found.clear();
            found.resize(blocks * planes, [[0; BLOCK]; 2]);
            let farthest = |(block, found): (usize, &mut [Found])| {
                let position = self.planes.position + block * BLOCK;
                dispatch!(level, simd => self.tiers[2].run::<_, 4>(simd, &self.planes, position, found, 0));
                each_width!(values, all => self.pair_beyond(all, self.next + block * BLOCK, found));
            };
            if shared && blocks > 1 {
                found.par_chunks_mut(planes).enumerate().with_max_len(1).for_each(farthest);
            } else {
                found.chunks_mut(planes).enumerate().for_each(farthest);
            }
            if !dispatch!(level, simd => self.step(simd, &mut found, guesses)) {
                return;
            }
        }
    }

    /// Adds the options that the rare heaps beyond the window give to the block at `first`.
    fn pair_beyond<T: Copy + Into<u64>>(&self, values: &[T], first: usize, found: &mut [Found]) {
        for &(small, _) in &self.rare[self.beyond..] {
            for lane in 0..BLOCK {
                let large = (first + lane).saturating_sub(small + self.rules.splits[0]);
                let value = values[small].into() ^ values[large].into();
                let rank = usize::from(rank_of(&self.ranks, first + lane, value as usize));
                if let Some(plane) = found.get_mut(rank / 16).filter(|_| large > 0) {
                    plane[rank / 8 % 2][lane] |= 1 << (rank % 8);
                }
            }
        }
    }

    /// Guesses the blocks of a step, given their farthest options. Fails if the planes run out.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, found: &mut [Found], guesses: &mut Vec<u16>) -> bool {
        let top = 16 * self.plan.planes as u16;
        for found in found.chunks_mut(self.plan.planes) {
            self.tiers[1].run::<S, 4>(simd, &self.planes, self.planes.position, found, 0);
            for lane in (0..BLOCK).step_by(LANES) {
                self.tiers[0].run::<S, 1>(simd, &self.planes, self.planes.position, found, lane);
                self.near.absorb(found, lane, &self.aheads);
                let ranks = self.near.guess();
                self.planes.push(&ranks);
                let fit = ranks.iter().fold(true, |all, &rank| all & (rank < top));
                let good = if fit { LANES } else { ranks.iter().take_while(|&&r| r < top).count() };
                let (values, odd) = (&*self.values, self.next & 1);
                let mut guessed = [0; LANES];
                for (lane, guess) in guessed.iter_mut().enumerate() {
                    *guess =
                        values[usize::from(ranks[lane]) % (16 * MOST_PLANES)][(odd + lane) & 1];
                }
                guesses.extend_from_slice(&guessed);
                guesses.truncate(guesses.len() - (LANES - good));
                self.next += LANES;
                if !fit {
                    return false;
                }
            }
        }
        true
    }
}

/// The rank of `value` if it would make `heap` common and lies within the planes.
#[inline(always)]
fn rank_of(ranks: &[[u16; 2]], heap: usize, value: usize) -> u16 {
    ranks.get(value).map_or(NO_RANK, |ranks| ranks[heap & 1])
}
