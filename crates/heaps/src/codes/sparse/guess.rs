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
//! | Beyond the window | A *step*, 1,024 heaps | Reading the values, a pair at a time |
//! | From 1,024 | A step, whose blocks threads share | Byte shuffles of the planes, in [`Tier`] |
//! | From 128 | A *block*, 128 heaps | The same |
//! | From 32 | A *vector*, 32 heaps | The same |
//! | Less, and moves that leave one heap | One heap | A table, in [`Near`] |

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use grundy_core::each_width;
use grundy_core::sequence::Values;
use rayon::prelude::*;

use super::far::{BLOCK, BlockOptions, NO_RANK, Planes, Tier, VECTOR};
use super::near::{Near, NearMove};
use super::{MOST_PLANES, SparsePlan, append};
use crate::codes::moves::CodeMoves;

/// Heaps in a step. More gives threads more to share, but leaves more rare heaps to one thread.
const STEP: usize = 1024;
const BLOCK_VECTORS: usize = BLOCK / VECTOR;
/// A step with fewer reads of a plane for each block is not worth sharing.
const SHARED_READS: usize = 3000;
/// The bytes that the planes may take: this many, or half a byte a heap. This bounds the window.
const PLANE_BYTES: usize = 64 << 20;
/// A rare heap within this distance is always in the window, if the planes may be that long.
const STRAGGLER: usize = 32 * STEP;
/// The least room after the window. Once that is full, the window moves to the planes' start.
const SPARE_HEAPS: usize = 8 * STEP;

/// The rough cost of a guess in processor cycles.
pub(super) fn cost(plan: SparsePlan, moves: &CodeMoves, rare: usize) -> usize {
    let near = if plan.planes <= 4 { 20 } else { 30 + 3 * plan.planes };
    near + (moves.last + moves.splits.len()) * plan.planes / 4 + rare * plan.planes / 24
}

pub(super) struct Guesser {
    plan: SparsePlan,
    moves: CodeMoves,
    /// For each split, how much more it takes than the least.
    extra_takes: Vec<usize>,
    ranks: Ranks,
    /// The heap that is guessed next.
    next: usize,
    /// The guesses that are not yet among the values, and the heap of the first.
    waiting: Vec<u16>,
    first_waiting: usize,
    /// The rare heaps above 0, increasing. The first `in_window` have their partners there.
    rare: Vec<RareHeap>,
    in_window: usize,
    /// The length of the window, which ends before `next`.
    window: usize,
    planes: Planes,
    tiers: Tiers,
    near: Near,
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

/// The rare heaps whose partners are in the window, by how many heaps they serve at once.
#[derive(Default)]
struct Tiers {
    vector: Tier,
    block: Tier,
    step: Tier,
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
        let mut guesser = Self {
            plan,
            moves: moves.clone(),
            extra_takes: moves.splits.iter().map(|take| take - least).collect(),
            ranks,
            next: values.len(),
            waiting: Vec::new(),
            first_waiting: values.len(),
            near: Near::new(plan.planes, &near_moves(plan, moves, &rare), spread),
            rare,
            in_window: 0,
            window: 0,
            planes: Planes::default(),
            tiers: Tiers::default(),
        };
        guesser.rebuild_window(values);
        guesser.rebuild_near(values);
        guesser
    }

    pub fn plan(&self) -> SparsePlan {
        self.plan
    }

    pub fn first_waiting(&self) -> usize {
        self.first_waiting
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Whether the heap after the guesses needs more planes. No more can be made until a restart.
    pub fn is_stuck(&self) -> bool {
        self.first_waiting + self.waiting.len() < self.next
    }

    /// Appends the waiting guesses below the heap `to`, and returns their heaps.
    pub fn hand_over(&mut self, values: &mut Values, to: usize) -> Range<usize> {
        let count = self.waiting.len().min(to - values.len());
        append(values, &self.waiting[..count]);
        self.waiting.drain(..count);
        self.first_waiting += count;
        values.len() - count..values.len()
    }

    /// Goes on after an even number of common heaps have been cut out of the values.
    pub fn skip(&mut self, heaps: usize) {
        self.next -= heaps;
        self.first_waiting -= heaps;
    }

    pub fn rare_heaps(&self) -> usize {
        self.rare.len()
    }

    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |rare| rare.heap)
    }

    pub fn cost(&self) -> usize {
        cost(self.plan, &self.moves, self.in_window) + 4 * self.beyond_window().len()
    }

    /// The most guesses that may wait: partners beyond the window must be among the values.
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
        let discarded = self.next - heap;
        (self.next, self.first_waiting) = (values.len(), values.len());
        self.waiting.clear();
        self.rare.push(rare);
        // The planes serve on if they still hold a whole window before the discarded guesses.
        let may_straggle =
            rare.distance > STRAGGLER && self.beyond_window().len() <= self.stragglers();
        if (rare.distance <= self.window || may_straggle)
            && discarded + self.window <= self.planes.position
        {
            self.planes.position -= discarded;
            self.planes.push(&[NO_RANK]);
            self.add_to_tiers();
        } else {
            self.rebuild_window(values);
        }
        self.rebuild_near(values);
    }

    /// Sizes the window for the rare heaps so far and some to come, and fills the planes and tiers.
    fn rebuild_window(&mut self, values: &Values) {
        let longest = match self.plan.short_window {
            true => 2 * BLOCK,
            false => (PLANE_BYTES.max(self.next / 2).min(1 << 30)) / (2 * self.plan.planes),
        };
        let late = self.rare.iter().rev().take_while(|rare| rare.distance > STRAGGLER).count();
        let kept = self.rare.len() - if late <= self.stragglers() { late } else { 0 };
        let distances = self.rare[..kept].iter().map(|rare| rare.distance);
        let farthest = distances.filter(|&distance| distance <= longest).max().unwrap_or(0);
        self.window = (farthest + farthest / 4).max(STEP).min(longest).next_multiple_of(VECTOR);
        // An odd number of cache lines keeps the planes from evicting one another.
        let stride = (self.window + SPARE_HEAPS.max(self.window / 2)).next_multiple_of(128) + 64;
        self.planes = Planes::new(self.plan.planes, stride);
        for first in (0..self.window).step_by(VECTOR) {
            self.planes.push::<VECTOR>(&std::array::from_fn(|lane| {
                // Heap 0 is no partner, and nor is anything before it.
                match (self.next + first + lane).saturating_sub(self.window) {
                    0 => NO_RANK,
                    heap => self.ranks.rank(heap, values.at(heap) as usize),
                }
            }));
        }
        (self.tiers, self.in_window) = (Tiers::default(), 0);
        self.add_to_tiers();
    }

    /// Takes in the further rare heaps whose partners are in the window.
    fn add_to_tiers(&mut self) {
        let further = self.rare[self.in_window..].iter();
        for rare in further.take_while(|rare| rare.distance <= self.window) {
            self.in_window += 1;
            let tier = match rare.distance {
                STEP.. => &mut self.tiers.step,
                BLOCK.. => &mut self.tiers.block,
                VECTOR.. => &mut self.tiers.vector,
                _ => continue,
            };
            tier.add(rare.distance, rare.rank, &self.planes);
        }
    }

    /// Gives the next heaps the options that the guesses before them would have passed on.
    fn rebuild_near(&mut self, values: &Values) {
        let (next, (least, most)) = (self.next, self.moves.split_range());
        self.near.clear();
        let mut add_option = |heap: usize, value: u64| {
            let rank = self.ranks.rank(heap, value as usize);
            if rank != NO_RANK && heap >= next {
                self.near.mark(heap - next, rank.into());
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

    /// Guesses `count` more heaps, a multiple of [`BLOCK`], unless it gets stuck.
    pub fn guess(&mut self, values: &Values, count: usize, level: Level) {
        let (planes, end) = (self.plan.planes, self.next + count);
        let shared = self.tiers.step.rare_heaps * planes >= SHARED_READS;
        // For each block of a step, and then for each plane.
        let mut options: Vec<BlockOptions> = Vec::new();
        while self.next < end {
            let blocks = (end - self.next).min(STEP) / BLOCK;
            self.planes.make_room(STEP + BLOCK, self.window);
            options.clear();
            options.resize(blocks * planes, [[0; BLOCK]; 2]);
            let add_farthest = |(block, options): (usize, &mut [BlockOptions])| {
                let (first, tier) = (self.next + block * BLOCK, &self.tiers.step);
                let position = self.planes.position + block * BLOCK;
                dispatch!(level, simd => {
                    tier.add_options::<_, BLOCK_VECTORS>(simd, &self.planes, position, options, 0)
                });
                each_width!(values, all => self.add_beyond_window(all, first, options));
            };
            if shared && blocks > 1 {
                options.par_chunks_mut(planes).enumerate().with_max_len(1).for_each(add_farthest);
            } else {
                options.chunks_mut(planes).enumerate().for_each(add_farthest);
            }
            if !dispatch!(level, simd => self.finish_step(simd, &mut options)) {
                return;
            }
        }
    }

    /// Adds the options that partners beyond the window give to the block at the heap `first`.
    fn add_beyond_window<T: Copy + Into<u64>>(
        &self,
        values: &[T],
        first: usize,
        options: &mut [BlockOptions],
    ) {
        for rare in self.beyond_window() {
            for lane in 0..BLOCK {
                let partner = (first + lane).saturating_sub(rare.distance);
                let value = values[rare.heap].into() ^ values[partner].into();
                let rank = usize::from(self.ranks.rank(first + lane, value as usize));
                if let Some(plane) = options.get_mut(rank / 16).filter(|_| partner > 0) {
                    plane[rank / 8 % 2][lane] |= 1 << (rank % 8);
                }
            }
        }
    }

    /// Adds the nearer options to the farthest, and guesses the step a vector at a time. Returns
    /// whether every guess had a plane.
    #[inline(always)]
    fn finish_step<S: Simd>(&mut self, simd: S, options: &mut [BlockOptions]) -> bool {
        let (tiers, planes) = (&self.tiers, &mut self.planes);
        let rank_limit = 16 * self.plan.planes as u16;
        for options in options.chunks_mut(self.plan.planes) {
            tiers.block.add_options::<S, BLOCK_VECTORS>(simd, planes, planes.position, options, 0);
            for lane in (0..BLOCK).step_by(VECTOR) {
                tiers.vector.add_options::<S, 1>(simd, planes, planes.position, options, lane);
                self.near.add_options(options, lane, &self.extra_takes);
                let ranks = self.near.guess();
                planes.push(&ranks);
                // Unlike `all`, a fold has no branch, and so compiles to vector compares.
                let all_fit = ranks.iter().fold(true, |all, &rank| all & (rank < rank_limit));
                let fitting = match all_fit {
                    true => VECTOR,
                    false => ranks.iter().take_while(|&&rank| rank < rank_limit).count(),
                };
                self.waiting.extend_from_slice(&self.ranks.values(self.next, &ranks));
                self.waiting.truncate(self.waiting.len() - (VECTOR - fitting));
                self.next += VECTOR;
                if !all_fit {
                    return false;
                }
            }
        }
        true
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

/// The common values that have a plane, and their ranks. Whether a value is common can depend on
/// the heap's parity, so each entry is indexed by that.
struct Ranks {
    value_of_rank: Box<[[u16; 2]; 16 * MOST_PLANES]>,
    rank_of_value: Vec<[u16; 2]>,
}

impl Ranks {
    fn new(SparsePlan { mask, planes, .. }: SparsePlan) -> Self {
        let value_limit = mask.common_value(0, 16 * planes - 1) + mask.bits + 1;
        let mut value_of_rank = Box::new([[0; 2]; 16 * MOST_PLANES]);
        let mut rank_of_value = vec![[NO_RANK; 2]; value_limit];
        for rank in 0..16 * planes {
            for parity in 0..2 {
                let value = mask.common_value(parity, rank);
                value_of_rank[rank][parity] = value as u16;
                rank_of_value[value][parity] = rank as u16;
            }
        }
        Self { value_of_rank, rank_of_value }
    }

    /// The rank of `value`, or [`NO_RANK`] if it would make `heap` rare or has no plane.
    #[inline(always)]
    fn rank(&self, heap: usize, value: usize) -> u16 {
        self.rank_of_value.get(value).map_or(NO_RANK, |ranks| ranks[heap & 1])
    }

    /// The values of the common heaps from `first` on that have these ranks.
    #[inline(always)]
    fn values(&self, first: usize, ranks: &[u16; VECTOR]) -> [u16; VECTOR] {
        let (table, parity) = (&*self.value_of_rank, first & 1);
        let mut values = [0; VECTOR];
        for (lane, value) in values.iter_mut().enumerate() {
            // The remainder spares a check of the bounds.
            *value = table[usize::from(ranks[lane]) % table.len()][(parity + lane) & 1];
        }
        values
    }
}
