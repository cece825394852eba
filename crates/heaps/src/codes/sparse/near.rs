//! The step that no vector can share: each heap's guess waits for those just before it.
//!
//! Small rare heaps, and moves that leave one heap, make a heap's value an ingredient of the next
//! few. A table says what each rank adds to the options of each later heap, so a guess is a mex and
//! a row of ORs.

use std::hint::select_unpredictable;

use super::far::{BlockOptions, VECTOR};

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
    /// The words in a set.
    words: usize,
    /// How far past a heap its rank has an effect, with room for a group.
    reach: usize,
    /// For each word, that word of the set of each heap from the next one on.
    rows: Vec<[u64; GROUP]>,
    effects: Vec<Effects>,
    /// The first effects at the least distances again, where a guess can reach them soonest.
    soonest: Box<[[u64; 2 * GROUP]; 65]>,
}

/// What the moves whose ranks lie in one word add to the sets of later heaps. Small heaps have
/// small values, so that is nearly always word 0, and a rank's effects lie in its own word.
struct Effects {
    word: usize,
    /// For each rank within a word, and one more, a word for each distance from `1 - GROUP` on.
    table: Vec<u64>,
}

impl Near {
    /// `spread` is at least the most by which two splits differ in what they take.
    pub fn new(planes: usize, moves: &[NearMove], spread: usize) -> Self {
        let words = planes.div_ceil(4);
        let farthest = moves.iter().map(|near| near.distance).fold(spread, usize::max);
        let reach = (farthest + GROUP).next_multiple_of(GROUP).max(2 * GROUP);
        let effects = |word: usize| {
            let mut table = vec![0; 65 * (reach + GROUP)];
            for near in moves.iter().filter(|near| near.rank / 64 == word) {
                for (rank, row) in table.chunks_mut(reach + GROUP).take(64).enumerate() {
                    row[GROUP - 1 + near.distance] |= 1 << (rank ^ (near.rank % 64));
                }
            }
            Effects { word, table }
        };
        let is_used = |&word: &usize| word == 0 || moves.iter().any(|near| near.rank / 64 == word);
        let effects: Vec<_> = (0..words.next_power_of_two()).filter(is_used).map(effects).collect();
        let mut soonest = Box::new([[0; 2 * GROUP]; 65]);
        for (soonest, all) in soonest.iter_mut().zip(effects[0].table.chunks(reach + GROUP)) {
            soonest.copy_from_slice(&all[GROUP - 1..][..2 * GROUP]);
        }
        // A guess past the planes has effects too, which nothing reads.
        let rows = vec![[0; GROUP]; (words + 1).next_power_of_two() * (VECTOR + reach) / GROUP];
        Self { words, reach, rows, effects, soonest }
    }

    pub fn clear(&mut self) {
        self.rows.fill([0; GROUP]);
    }

    /// Adds an option to the heap that lies `ahead` past the next one.
    pub fn mark(&mut self, ahead: usize, rank: usize) {
        let at = rank / 64 * (VECTOR + self.reach) + ahead;
        self.rows.as_flattened_mut()[at] |= 1 << (rank % 64);
    }

    /// Adds one vector of `options`, once for each split: one that takes more gives them to a heap
    /// as much further on.
    #[inline(always)]
    pub fn add_options(&mut self, options: &[BlockOptions], lane: usize, extra_takes: &[usize]) {
        let rows = self.rows.as_flattened_mut().chunks_exact_mut(VECTOR + self.reach);
        for (planes, rows) in options.chunks(4).zip(rows) {
            let mut sets = [0u64; VECTOR];
            for (plane, [low, high]) in planes.iter().enumerate() {
                let (low, high) = (&low[lane..][..VECTOR], &high[lane..][..VECTOR]);
                for lane in 0..VECTOR {
                    sets[lane] |=
                        u64::from(u16::from_le_bytes([low[lane], high[lane]])) << (16 * plane);
                }
            }
            for &ahead in extra_takes {
                rows[ahead..][..VECTOR].iter_mut().zip(&sets).for_each(|(row, set)| *row |= set);
            }
        }
    }

    /// The ranks of the next heaps. After one that lies past the planes, the rest mean nothing.
    #[inline(always)]
    pub fn guess(&mut self) -> [u16; VECTOR] {
        let ranks = match self.words {
            1 => self.narrow(),
            2 => self.wide(2),
            3 => self.wide(3),
            words => self.wide(words),
        };
        for rows in self.rows.chunks_exact_mut((VECTOR + self.reach) / GROUP).take(self.words) {
            rows.copy_within(VECTOR / GROUP.., 0);
            rows[self.reach / GROUP..][..VECTOR / GROUP].fill([0; GROUP]);
        }
        ranks
    }

    /// Sets of one word are chained in registers, and a group of heaps passes its effects on at once.
    #[inline(always)]
    fn narrow(&mut self) -> [u16; VECTOR] {
        let mut ranks = [0; VECTOR];
        let (reach, soonest) = (self.reach, &*self.soonest);
        let (rows, effects) = (self.rows.as_flattened_mut(), &self.effects[0].table[..]);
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
                &effects[group[heap] * (reach + GROUP) + 3 * GROUP - 1 - heap..]
                    .as_chunks::<GROUP>()
                    .0[..later.len()]
            };
            let (a, b, c, d) = (effect(0), effect(1), effect(2), effect(3));
            for at in 0..later.len() {
                let word = |heap: usize| a[at][heap] | b[at][heap] | c[at][heap] | d[at][heap];
                later[at] = union(later[at], [word(0), word(1), word(2), word(3)]);
            }
        }
        rows[VECTOR..][..GROUP].copy_from_slice(&sets);
        ranks
    }

    #[inline(always)]
    fn wide(&mut self, words: usize) -> [u16; VECTOR] {
        let mut ranks = [0; VECTOR];
        let (groups, stride) = (self.reach / GROUP, (VECTOR + self.reach) / GROUP);
        let rows = &mut self.rows[..];
        for (heap, guess) in ranks.iter_mut().enumerate() {
            let (mut word, mut set) = (words, 0);
            for lower in (0..words).rev() {
                let options = rows[lower * stride + heap / GROUP][heap % GROUP];
                (word, set) = select_unpredictable(options != !0, (lower, options), (word, set));
            }
            let bit = set.trailing_ones() as usize;
            *guess = (64 * word + bit) as u16;
            // Rows are written in whole groups, so that each read finds the last write.
            for effects in &self.effects {
                let table = &effects.table[bit * GROUP * (groups + 1) + GROUP - 1 - heap % GROUP..];
                let rows = &mut rows[(word ^ effects.word) * stride + heap / GROUP..][..groups];
                for (row, effect) in rows.iter_mut().zip(table.as_chunks::<GROUP>().0) {
                    *row = union(*row, *effect);
                }
            }
        }
        ranks
    }
}

#[inline(always)]
fn union(a: [u64; GROUP], b: [u64; GROUP]) -> [u64; GROUP] {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]
}
