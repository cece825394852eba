//! Any code at all, by keeping the values of each total's splits as a set of bits.
//!
//! The splits of a total are marked once, and serve every move that leaves that total. Under
//! repeating digits a heap has all the options of the heap one round of digits below it, so each
//! residue keeps one growing set.
//!
//! With three-way splits a heap is enough work to share: threads take the words of its options in
//! turn, and one of them marks its two-way splits meanwhile.

use std::mem::take;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{Level, dispatch};
use grundy_core::heap::Code;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Result, each_width};
use rayon::prelude::*;

use crate::bits::{fold, insert, word};
use crate::codes::moves::CodeMoves;
use crate::codes::triples::Triples;
use crate::job::Context;
use crate::kernel::Kernel;

/// Heaps between two looks at the job's control, if heaps are cheap.
const STRIDE: usize = 1 << 10;
/// Threads share a heap once it, times the words below the ceiling, reaches this.
const SHARED_FROM: usize = 8192;

pub(crate) struct SplitSets {
    code: Code,
    play: Play,
    /// The moves before the brackets, and those of the first round inside them.
    head: CodeMoves,
    round: CodeMoves,
    /// The next heap to work on. It lags behind the values when the engine takes over.
    next: usize,
    /// A power of two above every value so far.
    ceiling: usize,
    /// The values of the splits of the latest totals, in a ring; empty if no move splits.
    splits: Vec<Vec<u64>>,
    triples: Option<Triples>,
    /// For each residue, the options that the repeating digits give.
    inherited: Vec<Inherited>,
    marks: Vec<u8>,
    singles: Vec<u64>,
}

#[derive(Clone, Default)]
struct Inherited {
    set: Vec<u64>,
    /// The words before this one are full, but for the first: taking a whole heap gives a value
    /// that is not inherited.
    open: usize,
}

impl SplitSets {
    pub fn new(code: Code, unequal: bool, play: Play) -> Self {
        let round = CodeMoves::new(code.repeating(), code.digits().len(), unequal);
        let totals = if code.most_parts() > 1 { round.last + 1 } else { 0 };
        Self {
            play,
            head: CodeMoves::of(&code, unequal),
            round,
            next: 0,
            ceiling: 64,
            splits: vec![Vec::new(); totals],
            triples: (code.most_parts() == 3).then(Triples::default),
            inherited: vec![Inherited::default(); code.repeating().len().max(1)],
            marks: Vec::new(),
            singles: Vec::new(),
            code,
        }
    }

    /// Puts the values of the ways to split `total` in two into `set`.
    fn split(
        &self,
        values: &Values,
        total: usize,
        marks: &mut Vec<u8>,
        set: &mut Vec<u64>,
        level: Level,
    ) {
        let half = self.head.half(total);
        marks.resize(self.ceiling, 0);
        if half > 0 {
            let marks = &mut marks[..];
            each_width!(values, values => {
                let (small, large) = (&values[1..=half], &values[total - half..total]);
                small.iter().zip(large.iter().rev()).for_each(|(a, b)| marks[(a ^ b) as usize] = 1);
            });
        }
        set.clear();
        set.resize(self.ceiling / 64, 0);
        dispatch!(level, simd => fold(simd, marks, set));
    }

    /// Records the splits of `total`, and gives what `meanwhile` finds without them.
    fn record_splits<R: Send>(
        &mut self,
        values: &Values,
        total: usize,
        level: Level,
        meanwhile: Option<impl FnOnce(&Self) -> R + Send>,
    ) -> Option<R> {
        let slot = total % self.splits.len();
        let (mut marks, mut set) = (take(&mut self.marks), take(&mut self.splits[slot]));
        let mut split = || self.split(values, total, &mut marks, &mut set, level);
        let found = match meanwhile {
            Some(meanwhile) => Some(rayon::join(|| meanwhile(self), split).0),
            None => {
                split();
                None
            }
        };
        self.triples.iter_mut().for_each(|triples| triples.add_total(total, &set));
        (self.marks, self.splits[slot]) = (marks, set);
        found
    }

    /// The threads that share the work on `heap`.
    fn threads(&self, heap: usize) -> usize {
        let is_long = self.triples.is_some() && heap * self.ceiling / 64 >= SHARED_FROM;
        if is_long { rayon::current_num_threads().min(self.ceiling / 64 + 1) } else { 1 }
    }

    /// Adds what the first round of repeating digits gives `heap` to the set of its residue.
    fn inherit(&mut self, values: &Values, heap: usize) {
        let (residue, threads) = (heap % self.inherited.len(), self.threads(heap));
        let Inherited { set, open } = &mut self.inherited[residue];
        for left in leftovers(&self.round.singles, heap) {
            insert(set, values.at(left) as usize);
        }
        if !self.splits.is_empty() {
            set.resize(self.ceiling / 64, 0);
        }
        for total in leftovers(&self.round.splits, heap) {
            let splits = &self.splits[total % self.splits.len()];
            set.iter_mut().zip(splits).for_each(|(word, more)| *word |= more);
        }
        if let Some(triples) = &self.triples {
            let fill = |(index, word): (usize, &mut u64)| {
                for total in leftovers(&self.round.triples, heap) {
                    *word = triples.fill(total, index, *word, || false);
                }
            };
            match threads {
                1 => set.iter_mut().enumerate().for_each(fill),
                _ => set.par_iter_mut().enumerate().for_each(fill),
            }
        }
        *open = (*open).max(1);
        *open += set.iter().skip(*open).take_while(|&&word| word == u64::MAX).count();
    }

    /// The values of the options that leave one heap or none.
    fn singles(&self, values: &Values, heap: usize) -> impl Iterator<Item = usize> {
        let takes_all = self.code.digit(heap as u64) & 1 != 0;
        let singles = leftovers(&self.head.singles, heap).map(|left| values.at(left));
        singles.chain(takes_all.then_some(self.play.terminal_value())).map(|value| value as usize)
    }

    /// The options of `heap` from 64 × `index` on, unless they turn out to be `of_no_use`.
    fn options(
        &self,
        heap: usize,
        index: usize,
        singles: &[u64],
        of_no_use: impl Fn() -> bool,
    ) -> u64 {
        let inherited = &self.inherited[heap % self.inherited.len()];
        let mut found = word(&inherited.set, index) | word(singles, index);
        for total in leftovers(&self.head.splits, heap) {
            found |= word(&self.splits[total % self.splits.len()], index);
        }
        if let Some(triples) = &self.triples {
            for total in leftovers(&self.head.triples, heap) {
                found = triples.fill(total, index, found, &of_no_use);
            }
        }
        found
    }

    /// `singles` is an empty set to work in.
    fn mex(&self, values: &Values, heap: usize, singles: &mut Vec<u64>) -> usize {
        let inherited = &self.inherited[heap % self.inherited.len()];
        if self.play == Play::Misere
            && inherited.set.is_empty()
            && self.singles(values, heap).next().is_none()
        {
            return self.play.terminal_value() as usize;
        }
        self.singles(values, heap).for_each(|value| insert(singles, value));
        let least = AtomicUsize::new(usize::MAX);
        // Whether the least value that is no option is sure to lie in this word or before it.
        let ends = |turn: usize| {
            let index = if turn == 0 { 0 } else { inherited.open.max(1) + turn - 1 };
            let of_no_use = || least.load(Relaxed) < 64 * index;
            let found = self.options(heap, index, singles, of_no_use);
            if found != u64::MAX {
                least.fetch_min(64 * index + found.trailing_ones() as usize, Relaxed);
            }
            found != u64::MAX || of_no_use()
        };
        match self.threads(heap) {
            1 => _ = (0..).any(ends),
            threads => {
                let turn = AtomicUsize::new(0);
                (0..threads)
                    .into_par_iter()
                    .for_each(|_| while !ends(turn.fetch_add(1, Relaxed)) {});
            }
        }
        self.singles(values, heap).for_each(|value| singles[value / 64] = 0);
        least.into_inner()
    }
}

/// What each of the moves leaves of `heap`, if it leaves something.
fn leftovers(takes: &[usize], heap: usize) -> impl Iterator<Item = usize> {
    takes.iter().take_while(move |&&take| take < heap).map(move |take| heap - take)
}

impl Kernel for SplitSets {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        let repeats = !self.code.repeating().is_empty();
        // A finite octal code needs only the latest totals; any other replays them all.
        if !repeats && self.triples.is_none() && self.next + self.splits.len() < values.len() {
            self.next = values.len() - self.splits.len();
            let largest = values.iter().max().unwrap_or(0) as usize;
            self.ceiling = self.ceiling.max((largest + 1).next_power_of_two());
        }
        while self.next < to {
            let heap = self.next;
            if !self.splits.is_empty() || heap.is_multiple_of(STRIDE) {
                context.control.check()?;
            }
            let (is_new, mut singles) = (heap == values.len(), take(&mut self.singles));
            let mut found = None;
            if !self.splits.is_empty() {
                let needs_own = repeats || self.head.splits.first() == Some(&0);
                let meanwhile = is_new && !needs_own && self.threads(heap) > 1;
                let mex = meanwhile.then_some(|sets: &Self| sets.mex(values, heap, &mut singles));
                found = self.record_splits(values, heap, context.level, mex);
            }
            if repeats {
                self.inherit(values, heap);
            }
            if is_new {
                let value = found.unwrap_or_else(|| self.mex(values, heap, &mut singles));
                values.push(value as u32);
            }
            self.singles = singles;
            let value = values.at(heap) as usize;
            self.ceiling = self.ceiling.max((value + 1).next_power_of_two());
            if let Some(triples) = &mut self.triples {
                triples.add_heap(heap, value);
            }
            self.next += 1;
        }
        Ok(())
    }

    fn bytes_per_heap(&self) -> u64 {
        self.triples.as_ref().map_or(0, Triples::bytes_per_heap)
    }

    fn steady_cost(&self) -> Option<u64> {
        let moves = self.head.singles.len() + self.round.singles.len();
        self.splits.is_empty().then_some(100 + 10 * moves as u64)
    }
}
