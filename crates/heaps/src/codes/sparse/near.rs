//! The step that no vector can share: each heap's guess waits for those just before it.
//!
//! Small rare heaps, and moves that leave one heap, make a heap's value an ingredient of the next
//! few. A table says what each rank adds to the options of each later heap, so a guess is a mex and
//! a row of ORs.

use super::far::{BlockOptions, VECTOR};
use crate::bits::mex;

/// Heaps whose guesses are chained in registers before the later rows hear of them.
const GROUP: usize = 4;

/// A move to the heap `distance` below, beside which it leaves a rare heap of this rank, or none.
pub(super) struct NearMove {
    pub distance: usize,
    /// 0 if the move leaves one heap.
    pub rank: usize,
}

/// The sets of common options, by rank, of the heaps that are being guessed.
pub(super) struct Near {
    /// The words in a set: 1, or a multiple of 4.
    words: usize,
    /// How far past a heap its rank has an effect, with room for a group.
    reach: usize,
    /// A set for each heap from the next one on.
    rows: Vec<u64>,
    /// The distances at which a rank has any effect.
    distances: Vec<usize>,
    /// For each rank, a set for each distance: for all below `reach` if sets are one word long,
    /// else for those in `distances`.
    effects: Vec<u64>,
    /// The effects at the least distances again, where a guess can reach them soonest.
    soonest: Box<[[u64; 2 * GROUP]; 65]>,
}

impl Near {
    /// `spread` is at least the most by which two splits differ in what they take.
    pub fn new(planes: usize, moves: &[NearMove], spread: usize) -> Self {
        let words = if planes <= 4 { 1 } else { planes.div_ceil(16) * 4 };
        let mut distances: Vec<usize> = moves.iter().map(|near| near.distance).collect();
        distances.sort_unstable();
        distances.dedup();
        let farthest = distances.last().map_or(0, |&last| last).max(spread);
        let reach = (farthest + GROUP).next_multiple_of(GROUP).max(2 * GROUP);
        let slots = if words == 1 { reach } else { distances.len() };
        let mut effects = vec![0; (16 * planes + 1) * slots * words];
        for &NearMove { distance, rank: other } in moves {
            let slot =
                if words == 1 { distance } else { distances.partition_point(|&d| d < distance) };
            for rank in (0..16 * planes).filter(|rank| rank ^ other < 16 * planes) {
                let option = rank ^ other;
                effects[(rank * slots + slot) * words + option / 64] |= 1 << (option % 64);
            }
        }
        let mut soonest = Box::new([[0; 2 * GROUP]; 65]);
        if words == 1 {
            for (soonest, all) in soonest.iter_mut().zip(effects.chunks(reach)) {
                soonest.copy_from_slice(&all[..2 * GROUP]);
            }
        }
        Self { words, reach, rows: vec![0; (VECTOR + reach) * words], distances, effects, soonest }
    }

    pub fn clear(&mut self) {
        self.rows.fill(0);
    }

    /// Adds an option to the heap that lies `ahead` past the next one.
    pub fn mark(&mut self, ahead: usize, rank: usize) {
        self.rows[ahead * self.words + rank / 64] |= 1 << (rank % 64);
    }

    /// Adds one vector of `options`, once for each split: one that takes more gives them to a heap
    /// as much further on.
    #[inline(always)]
    pub fn add_options(&mut self, options: &[BlockOptions], lane: usize, extra_takes: &[usize]) {
        for (word, planes) in options.chunks(4).enumerate() {
            let mut sets = [0u64; VECTOR];
            for (plane, [low, high]) in planes.iter().enumerate() {
                let (low, high) = (&low[lane..][..VECTOR], &high[lane..][..VECTOR]);
                for lane in 0..VECTOR {
                    sets[lane] |=
                        u64::from(u16::from_le_bytes([low[lane], high[lane]])) << (16 * plane);
                }
            }
            for &ahead in extra_takes {
                let rows = &mut self.rows[ahead * self.words..][..VECTOR * self.words];
                if self.words == 1 {
                    rows.iter_mut().zip(&sets).for_each(|(row, set)| *row |= set);
                } else {
                    let rows = rows.chunks_exact_mut(self.words);
                    rows.zip(&sets).for_each(|(row, set)| row[word] |= set);
                }
            }
        }
    }

    /// The ranks of the next heaps. After one that lies past the planes, the rest mean nothing.
    #[inline(always)]
    pub fn guess(&mut self) -> [u16; VECTOR] {
        let ranks = if self.words == 1 { self.narrow() } else { self.wide() };
        let (done, kept) = (VECTOR * self.words, self.reach * self.words);
        self.rows.copy_within(done.., 0);
        self.rows[kept..].fill(0);
        ranks
    }

    #[inline(always)]
    fn narrow(&mut self) -> [u16; VECTOR] {
        let mut ranks = [0; VECTOR];
        let (reach, soonest) = (self.reach, &*self.soonest);
        let (rows, effects) = (&mut self.rows[..], &self.effects[..]);
        let mut sets: [u64; GROUP] = std::array::from_fn(|heap| rows[heap]);
        for first in (0..VECTOR).step_by(GROUP) {
            let (next, later) = rows[first + GROUP..first + reach].split_at_mut(GROUP);
            let mut next: [u64; GROUP] = std::array::from_fn(|heap| next[heap]);
            let mut group = [0; GROUP];
            for heap in 0..GROUP {
                let rank = sets[heap].trailing_ones() as usize;
                for other in heap + 1..GROUP {
                    sets[other] |= soonest[rank][other - heap];
                }
                for other in 0..GROUP {
                    next[other] |= soonest[rank][GROUP + other - heap];
                }
                (group[heap], ranks[first + heap]) = (rank, rank as u16);
            }
            sets = next;
            let later = later.as_chunks_mut::<GROUP>().0;
            let effect = |heap: usize| {
                &effects[group[heap] * reach + 2 * GROUP - heap..].as_chunks::<GROUP>().0
                    [..later.len()]
            };
            let (a, b, c, d) = (effect(0), effect(1), effect(2), effect(3));
            for at in 0..later.len() {
                later[at] = std::array::from_fn(|heap| {
                    later[at][heap] | a[at][heap] | b[at][heap] | c[at][heap] | d[at][heap]
                });
            }
        }
        rows[VECTOR..][..GROUP].copy_from_slice(&sets);
        ranks
    }

    #[inline(always)]
    fn wide(&mut self) -> [u16; VECTOR] {
        let mut ranks = [0; VECTOR];
        let (vectors, slots) = (self.words / 4, self.distances.len());
        let (rows, effects) = (self.rows.as_chunks_mut::<4>().0, self.effects.as_chunks::<4>().0);
        for (heap, guess) in ranks.iter_mut().enumerate() {
            let rows = &mut rows[heap * vectors..];
            let rank = mex(rows[..vectors].as_flattened());
            *guess = rank as u16;
            let effects = &effects[rank * slots * vectors..][..slots * vectors];
            for vector in 0..vectors {
                for (slot, distance) in self.distances.iter().enumerate() {
                    let (row, effect) =
                        (&mut rows[distance * vectors + vector], effects[slot * vectors + vector]);
                    *row = std::array::from_fn(|word| row[word] | effect[word]);
                }
            }
        }
        ranks
    }
}
