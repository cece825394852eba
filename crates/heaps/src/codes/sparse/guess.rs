//! The guess: each heap's least common value that no move reaches.
//!
//! - A value's *rank* is the value without the bit that the mask implies. Ranks keep the values'
//!   order and add by XOR, so a guess is the mex of the ranks of the common options.
//! - Such an option comes from a split into a rare heap and its *partner*. The partner lies a fixed
//!   *distance* below the heap being split: the rare heap, plus the least that a split takes.
//!   Splits that take more give the same options to a later heap.
//! - The *window* is the latest heaps, among which most partners lie. Their ranks are kept in
//!   *planes*, one for each 16 ranks.
//!
//! A rare heap at the distance d gives options to the next d heaps before any of them is guessed.
//! So the farther its partners, the more heaps it serves at once:
//!
//! | Distance | Serves | By |
//! |---|---|---|
//! | Beyond the window | A *leg*, up to 32,768 heaps | Reading the values, a pair at a time |
//! | From 32,768 | A leg | Byte shuffles of the planes, in [`Tier`] |
//! | From 1,024 | A *step*, one block or four | The same |
//! | From 128 | A *block*, 128 heaps | The same |
//! | From 32 | A *vector*, 32 heaps | The same |
//! | Less, and moves that leave one heap | One heap | A table, in [`Near`] |
//!
//! The last three are the [`GuessChain`]. While it guesses one step, a [`Relay`] serves the next ones.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{Level, dispatch};
use grundy_core::each_width;
use grundy_core::sequence::Values;

use super::chain::GuessChain;
use super::far::{BLOCK, BlockOptions, NO_RANK, RankPlanes, Tier, VECTOR};
use super::near::{Near, NearMove};
use super::plan::SparsePlan;
use super::ranks::Ranks;
use super::relay::{FAR, Relay};
use crate::codes::moves::CodeMoves;

/// From this distance on, partners are read from the one whole window, and not from a thread's own
/// planes. So it is the longest leg.
const DISTANT: usize = 32 * FAR;
/// The shortest leg, unless there is less to guess.
const LEAST_LEG: usize = 4 * FAR;
/// A step with fewer reads of a plane for each block is not worth sharing.
const SHARED_READS: usize = 3000;
/// The reads that take a helper about as long as the chain takes over a block.
const HELPER_READS: usize = 2000;
/// The bytes that the planes may take: this many, or half a byte a heap. This bounds the window.
const PLANE_BYTES: usize = 64 << 20;
/// A rare heap within this distance is always in the window, if the planes may be that long.
const STRAGGLER: usize = 32 * FAR;
/// The rare heaps that tell how soon the next may come.
const RECENT: usize = 8;

/// The rough cost of a guess in processor cycles.
pub(super) fn cost(plan: SparsePlan, moves: &CodeMoves, rare: usize) -> usize {
    let near = if plan.planes <= 4 { 20 } else { 30 + 3 * plan.planes };
    near + (moves.last + moves.splits.len()) * plan.planes / 4 + rare * plan.planes / 24
}

pub(super) struct Guesser {
    pub plan: SparsePlan,
    moves: CodeMoves,
    ranks: Ranks,
    /// The heap of the first guess that is not yet among the values.
    pub first_waiting: usize,
    /// The rare heaps above 0, increasing. The first `in_window` have their partners there.
    rare: Vec<RareHeap>,
    in_window: usize,
    planes: RankPlanes,
    distant: Tier,
    far: Tier,
    chain: GuessChain,
    /// The planes of helpers that have ended.
    spare: Mutex<Vec<RankPlanes>>,
}

#[derive(Clone, Copy)]
struct RareHeap {
    heap: usize,
    rank: usize,
    distance: usize,
}

impl RareHeap {
    fn new(heap: usize, value: usize, plan: SparsePlan, moves: &CodeMoves) -> Self {
        Self { heap, rank: plan.mask.rank(value), distance: heap + moves.splits[0] }
    }
}

impl Guesser {
    /// A guesser for the heaps after `values`, all of which are proved.
    pub fn new(plan: SparsePlan, moves: &CodeMoves, values: &Values) -> Self {
        let ranks = Ranks::new(plan);
        let rare: Vec<RareHeap> = each_width!(values, values => {
            let all = values.iter().map(|&value| value as usize).enumerate().skip(1);
            let rare = all.filter(|&(heap, value)| ranks.rank(heap, value) == NO_RANK);
            rare.map(|(heap, value)| RareHeap::new(heap, value, plan, moves)).collect()
        });
        assert!(
            rare.iter().all(|rare| plan.mask.is_rare(rare.heap, values.at(rare.heap) as usize))
        );
        let (least, most) = moves.split_range();
        let spread = (most - least).max(moves.last);
        let chain = GuessChain {
            extra_takes: moves.splits.iter().map(|take| take - least).collect(),
            planes: RankPlanes::default(),
            block: Tier::default(),
            vector: Tier::default(),
            near: Near::new(plan.planes, &near_moves(plan, moves, &rare), spread),
            next: values.len(),
            waiting: Vec::new(),
            last_block: [0; BLOCK],
        };
        let mut guesser = Self {
            plan,
            moves: moves.clone(),
            ranks,
            first_waiting: values.len(),
            rare,
            in_window: 0,
            planes: RankPlanes::default(),
            distant: Tier::default(),
            far: Tier::default(),
            chain,
            spare: Mutex::default(),
        };
        guesser.rebuild_window(values);
        guesser.rebuild_chain(values);
        guesser
    }

    pub fn waiting(&self) -> usize {
        self.chain.waiting.len()
    }

    /// Whether the heap after the guesses needs more planes. No more can be made until a restart.
    pub fn is_stuck(&self) -> bool {
        self.first_waiting + self.chain.waiting.len() < self.chain.next
    }

    /// Appends the waiting guesses below the heap `to`, and returns their heaps.
    pub fn hand_over(&mut self, values: &mut Values, to: usize) -> Range<usize> {
        let count = self.chain.waiting.len().min(to - values.len());
        append(values, &self.chain.waiting[..count]);
        self.chain.waiting.drain(..count);
        self.first_waiting += count;
        values.len() - count..values.len()
    }

    /// Goes on after an even number of common heaps have been cut out of the values.
    pub fn skip(&mut self, heaps: usize) {
        self.chain.next -= heaps;
        self.first_waiting -= heaps;
    }

    pub fn rare_heaps(&self) -> usize {
        self.rare.len()
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |rare| rare.heap)
    }

    /// The heaps since the last rare one or, if that is more, the mean gap between the last few.
    pub fn gap(&self) -> usize {
        let earlier = self.rare.iter().rev().nth(RECENT).map_or(0, |rare| rare.heap);
        ((self.first_waiting - earlier) / RECENT).max(self.first_waiting - self.last_rare())
    }

    pub fn cost(&self) -> usize {
        cost(self.plan, &self.moves, self.in_window) + 4 * self.beyond_window().len()
    }

    /// How many guesses may wait, before that is rounded up to whole blocks: partners beyond the
    /// window must be among the values.
    pub fn lookahead(&self) -> usize {
        self.beyond_window().first().map_or(usize::MAX, |rare| rare.distance - BLOCK)
    }

    /// How many late rare heaps may stay beyond the window, since each would have it built again.
    /// They add about a sixteenth to the cost of a guess.
    fn stragglers(&self) -> usize {
        self.rare.len() * self.plan.planes / 1500
    }

    fn beyond_window(&self) -> &[RareHeap] {
        &self.rare[self.in_window..]
    }

    /// Goes on after `values`, whose last heap has turned out to be rare.
    pub fn restart(&mut self, values: &Values) {
        let heap = values.len() - 1;
        let rare = RareHeap::new(heap, values.at(heap) as usize, self.plan, &self.moves);
        let discarded = self.chain.next - heap;
        (self.chain.next, self.first_waiting) = (values.len(), values.len());
        self.chain.waiting.clear();
        self.rare.push(rare);
        // The planes serve on if they still hold a whole window before the discarded guesses.
        let may_straggle =
            rare.distance > STRAGGLER && self.beyond_window().len() <= self.stragglers();
        if (rare.distance <= self.planes.window || may_straggle)
            && discarded + self.planes.window <= self.planes.position
        {
            self.planes.position -= discarded;
            self.planes.push(&[NO_RANK]);
            self.add_to_tiers();
        } else {
            self.rebuild_window(values);
        }
        self.rebuild_chain(values);
    }

    /// Sizes the window for the rare heaps so far and some to come, and fills the planes and tiers.
    fn rebuild_window(&mut self, values: &Values) {
        let longest = match self.plan.short_window {
            true => 2 * BLOCK,
            false => (PLANE_BYTES.max(self.chain.next / 2).min(1 << 30)) / (2 * self.plan.planes),
        };
        let late = self.rare.iter().rev().take_while(|rare| rare.distance > STRAGGLER).count();
        let kept = self.rare.len() - if late <= self.stragglers() { late } else { 0 };
        let distances = self.rare[..kept].iter().map(|rare| rare.distance);
        let farthest = distances.filter(|&distance| distance <= longest).max().unwrap_or(0);
        let window = (farthest + farthest / 4).max(FAR).min(longest).next_multiple_of(VECTOR);
        // Once the room after the window is full, the window moves to the planes' start.
        self.planes = RankPlanes::new(self.plan.planes, window, (2 * leg(window)).max(window / 2));
        self.chain.planes = own_planes(&self.planes);
        for first in (0..window).step_by(VECTOR) {
            self.planes.push::<VECTOR>(&std::array::from_fn(|lane| {
                // Heap 0 is no partner, and nor is anything before it.
                match (self.chain.next + first + lane).saturating_sub(window) {
                    0 => NO_RANK,
                    heap => self.ranks.rank(heap, values.at(heap) as usize),
                }
            }));
        }
        (self.distant, self.far, self.chain.block, self.chain.vector) = Default::default();
        (self.in_window, self.spare) = Default::default();
        self.add_to_tiers();
    }

    /// Takes in the further rare heaps whose partners are in the window.
    fn add_to_tiers(&mut self) {
        let further = self.rare[self.in_window..].iter();
        for rare in further.take_while(|rare| rare.distance <= self.planes.window) {
            self.in_window += 1;
            let (distance, chain) = (rare.distance, &mut self.chain);
            match distance {
                DISTANT.. => self.distant.add(distance, rare.rank, &self.planes),
                FAR.. => self.far.add(distance, rare.rank, &chain.planes),
                BLOCK.. => chain.block.add(distance, rare.rank, &chain.planes),
                VECTOR.. => chain.vector.add(distance, rare.rank, &chain.planes),
                _ => {}
            }
        }
    }

    /// Gives the chain the latest heaps, and the next heaps the options that the guesses before them
    /// would have passed on.
    fn rebuild_chain(&mut self, values: &Values) {
        let (next, (least, most)) = (self.chain.next, self.moves.split_range());
        self.chain.planes.follow(&self.planes);
        self.chain.near.clear();
        let mut add_option = |heap: usize, value: u64| {
            let rank = self.ranks.rank(heap, value as usize);
            if rank != NO_RANK && heap >= next {
                self.chain.near.mark(heap - next, rank.into());
            }
        };
        for &take in &self.moves.singles {
            (next - take..next).for_each(|left| add_option(left + take, values.at(left)));
        }
        for rare in &self.rare {
            // A total is what a split's two heaps hold together. The tiers will serve the totals
            // from `next - least` on, and `near` those whose partner is yet to be guessed.
            let end = if rare.distance < VECTOR { next + rare.heap } else { next - least };
            for total in (next - most).max(rare.heap + 1)..end {
                let value = values.at(rare.heap) ^ values.at(total - rare.heap);
                self.moves.splits.iter().for_each(|take| add_option(total + take, value));
            }
        }
    }

    /// Guesses `count` more heaps, a multiple of [`BLOCK`], unless it gets stuck or they are `in_vain`.
    pub fn guess(&mut self, values: &Values, count: usize, level: Level, in_vain: &AtomicBool) {
        let end = self.chain.next + count;
        while self.chain.next < end && !self.is_stuck() && !in_vain.load(Relaxed) {
            let heaps = leg(self.planes.window).min(end - self.chain.next);
            self.guess_leg(values, heaps, level, in_vain);
        }
    }

    fn guess_leg(&mut self, values: &Values, heaps: usize, level: Level, in_vain: &AtomicBool) {
        let Self { ref ranks, ref planes, ref distant, ref far, ref spare, ref mut chain, .. } =
            *self;
        let (beyond, start) = (&self.rare[self.in_window..], chain.next);
        let add_distant = |ahead: usize, options: &mut [BlockOptions]| {
            dispatch!(level, simd => distant.add_options::<_, BLOCK>(simd, planes, ahead, options, 0));
            let blocks = options.chunks_mut(planes.count);
            for (first, options) in (start + ahead..).step_by(BLOCK).zip(blocks) {
                each_width!(values, all => add_beyond_window(beyond, ranks, all, first, options));
            }
        };
        let reads = (far.rare_heaps + distant.rare_heaps) * planes.count;
        let wanted = if reads < SHARED_READS { 0 } else { reads / HELPER_READS };
        let helpers = wanted.min(rayon::current_num_threads().min(heaps.min(FAR) / BLOCK) - 1);
        let relay = Relay::new(far, &add_distant, heaps, helpers > 0, level);
        let help = |_: &rayon::Scope| {
            if relay.wants_help() {
                let spare = || spare.lock().expect("no thread panics here");
                let own = spare().pop();
                let mut own = own.unwrap_or_else(|| own_planes(planes));
                own.follow(planes);
                relay.help(&mut own);
                spare().push(own);
            }
        };
        chain.planes.make_room(heaps + BLOCK);
        rayon::in_place_scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(help));
            relay.lead(chain, ranks, in_vain);
        });
        self.planes.make_room(heaps + BLOCK);
        self.planes.push_latest(&self.chain.planes, self.chain.next - start);
    }
}

/// The most heaps in a leg.
fn leg(window: usize) -> usize {
    window.next_multiple_of(BLOCK).clamp(LEAST_LEG, DISTANT)
}

/// Planes for one thread, with room for a leg.
fn own_planes(whole: &RankPlanes) -> RankPlanes {
    RankPlanes::new(whole.count, whole.window.min(DISTANT), leg(whole.window) + BLOCK)
}

/// Adds the options that partners beyond the window give to the block at the heap `first`.
fn add_beyond_window<T: Copy + Into<u64>>(
    beyond: &[RareHeap],
    ranks: &Ranks,
    values: &[T],
    first: usize,
    options: &mut [BlockOptions],
) {
    for rare in beyond {
        for lane in 0..BLOCK {
            let partner = (first + lane).saturating_sub(rare.distance);
            let value = values[rare.heap].into() ^ values[partner].into();
            let rank = usize::from(ranks.rank(first + lane, value as usize));
            if let Some(plane) = options.get_mut(rank / 16).filter(|_| partner > 0) {
                plane[rank / 8 % 2][lane] |= 1 << (rank % 8);
            }
        }
    }
}

pub(crate) fn append(values: &mut Values, guesses: &[u16]) {
    values.widen_for(guesses.iter().fold(0, |bits, guess| bits | guess).into());
    match values {
        Values::U8(values) => values.extend(guesses.iter().map(|&guess| guess as u8)),
        Values::U16(values) => values.extend_from_slice(guesses),
        Values::U32(values) => values.extend(guesses.iter().map(|&guess| u32::from(guess))),
    }
}

/// The moves that no tier serves.
fn near_moves(plan: SparsePlan, moves: &CodeMoves, rare: &[RareHeap]) -> Vec<NearMove> {
    let splits = rare.iter().take_while(|rare| rare.distance < VECTOR).flat_map(|rare| {
        moves.splits.iter().map(|take| NearMove { distance: rare.heap + take, rank: rare.rank })
    });
    // If parity counts, a move that takes an odd number turns a common value into a rare one.
    let singles = moves.singles.iter().filter(|&take| plan.mask.parity.is_none() || take % 2 == 0);
    splits.chain(singles.map(|&distance| NearMove { distance, rank: 0 })).collect()
}
