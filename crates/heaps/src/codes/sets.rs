//! Any code at all, by keeping the values of each total's splits as a set of bits.
//!
//! The splits of a total are marked once, and serve every move that leaves that total. Under
//! repeating digits a heap has all the options of the heap one round of digits below it, so each
//! residue keeps one growing set.

use fearless_simd::{Simd, dispatch};
use grundy_core::heap::Code;
use grundy_core::sequence::{Play, Values};
use grundy_core::{Result, each_width};

use crate::bits::{fold, insert, word};
use crate::codes::moves::CodeMoves;
use crate::codes::triples::Triples;
use crate::kernel::{Context, Kernel};

/// Heaps between two looks at the job's control, if heaps are cheap.
const STRIDE: usize = 1 << 10;

pub(crate) struct Sets {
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

impl Sets {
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

    /// Records the values of the ways to split `total` in two.
    #[inline(always)]
    fn split<S: Simd, T: Copy + Into<u64>>(&mut self, simd: S, values: &[T], total: usize) {
        let half = self.head.half(total);
        self.marks.resize(self.ceiling, 0);
        let marks = &mut self.marks[..];
        if half > 0 {
            let (small, large) = (&values[1..=half], &values[total - half..total]);
            for (&a, &b) in small.iter().zip(large.iter().rev()) {
                marks[(a.into() ^ b.into()) as usize] = 1;
            }
        }
        let slot = total % self.splits.len();
        let set = &mut self.splits[slot];
        set.clear();
        set.resize(self.ceiling / 64, 0);
        fold(simd, marks, set);
        if let Some(triples) = &mut self.triples {
            triples.add_total(total, set);
        }
    }

    /// Adds what the first round of repeating digits gives `heap` to the set of its residue.
    fn inherit(&mut self, values: &Values, heap: usize) {
        let residue = heap % self.inherited.len();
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
            for total in leftovers(&self.round.triples, heap) {
                for (index, word) in set.iter_mut().enumerate() {
                    *word = triples.fill(total, index, *word);
                }
            }
        }
        *open = (*open).max(1);
        *open += set.iter().skip(*open).take_while(|&&word| word == u64::MAX).count();
    }

    fn mex(&mut self, values: &Values, heap: usize) -> u64 {
        let takes_all = self.code.digit(heap as u64) & 1 != 0;
        let options = || {
            let singles = leftovers(&self.head.singles, heap).map(|left| values.at(left));
            singles.chain(takes_all.then_some(self.play.terminal_value())).map(|v| v as usize)
        };
        options().for_each(|value| insert(&mut self.singles, value));
        let inherited = &self.inherited[heap % self.inherited.len()];
        let mut index = 0;
        let found = loop {
            let mut found = word(&inherited.set, index) | word(&self.singles, index);
            for total in leftovers(&self.head.splits, heap) {
                found |= word(&self.splits[total % self.splits.len()], index);
            }
            if let Some(triples) = &self.triples {
                for total in leftovers(&self.head.triples, heap) {
                    found = triples.fill(total, index, found);
                }
            }
            if found != u64::MAX {
                break found;
            }
            index = inherited.open.max(index + 1);
        };
        let stuck = options().next().is_none() && inherited.set.is_empty();
        options().for_each(|value| self.singles[value / 64] = 0);
        match self.play {
            Play::Misere if stuck => self.play.terminal_value(),
            _ => 64 * index as u64 + u64::from(found.trailing_ones()),
        }
    }
}

/// What each of the moves leaves of `heap`, if it leaves something.
fn leftovers(takes: &[usize], heap: usize) -> impl Iterator<Item = usize> {
    takes.iter().take_while(move |&&take| take < heap).map(move |take| heap - take)
}

impl Kernel for Sets {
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
            if !self.splits.is_empty() {
                context.control.check()?;
                each_width!(&*values, all => dispatch!(context.level, simd => self.split(simd, all, heap)));
            } else if heap.is_multiple_of(STRIDE) {
                context.control.check()?;
            }
            if repeats {
                self.inherit(values, heap);
            }
            if heap == values.len() {
                let value = self.mex(values, heap);
                values.push(value as u32);
            }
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
