//! All-but games: count how many options have each value.
//!
//! From one heap to the next, each run of allowed moves gains one option and loses one. So a heap
//! costs a step for each run, however long the runs are, and the mex is the least value whose
//! count has fallen to 0.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_core::Result;
use grundy_core::sequence::{Play, Values};

use crate::job::Context;
use crate::kernel::Kernel;
use crate::subtraction::counting::ranges;

/// Steps between two looks at the job's control.
const STEPS: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct AllBut {
    play: Play,
    least_move: usize,
    /// The moves that begin a run of allowed moves, and those that begin a run of barred ones.
    allowed: Vec<usize>,
    barred: Vec<usize>,
    /// How many options of the heap before `next` have each value.
    counts: Vec<u64>,
    next: usize,
    /// Every value whose count is 0, among others whose count has risen again.
    absent: BinaryHeap<Reverse<u32>>,
    is_listed: Vec<bool>,
}

impl AllBut {
    pub fn new(barred: &[u32], play: Play) -> Self {
        let first = (barred.first() != Some(&1)).then_some(1);
        let allowed: Vec<_> =
            first.into_iter().chain(ranges(barred).map(|(_, last)| last as usize + 1)).collect();
        let barred = ranges(barred).map(|(first, _)| first as usize).filter(|&take| take > 1);
        Self { play, least_move: allowed[0], allowed, barred: barred.collect(), ..Self::default() }
    }

    /// The value of the heap `next`.
    fn step(&mut self, values: &Values) -> u32 {
        let heap = self.next;
        self.next += 1;
        for take in self.allowed.iter().take_while(|&&take| take <= heap) {
            self.counts[values.at(heap - take) as usize] += 1;
        }
        for take in self.barred.iter().take_while(|&&take| take <= heap) {
            let value = values.at(heap - take) as usize;
            self.counts[value] -= 1;
            if self.counts[value] == 0 && !std::mem::replace(&mut self.is_listed[value], true) {
                self.absent.push(Reverse(value as u32));
            }
        }
        while let Some(Reverse(value)) =
            self.absent.peek().copied().filter(|least| self.counts[least.0 as usize] > 0)
        {
            self.is_listed[value as usize] = false;
            self.absent.pop();
        }
        let value = match self.absent.peek() {
            _ if heap < self.least_move => self.play.terminal_value() as u32,
            Some(least) => least.0,
            None => self.counts.len() as u32,
        };
        for new in self.counts.len() as u32..=value {
            self.counts.push(0);
            self.is_listed.push(true);
            self.absent.push(Reverse(new));
        }
        value
    }
}

impl Kernel for AllBut {
    fn extend(&mut self, values: &mut Values, to: usize, context: Context) -> Result<()> {
        while self.next < to {
            context.control.check()?;
            for heap in self.next..to.min(self.next + STEPS.div_ceil(self.allowed.len())) {
                let value = self.step(values);
                if heap == values.len() {
                    values.push(value);
                }
            }
        }
        Ok(())
    }

    fn bytes_per_heap(&self) -> u64 {
        (9 * self.counts.len()).div_ceil(self.next.max(1)) as u64
    }

    fn steady_cost(&self) -> Option<u64> {
        Some(100 + 10 * self.allowed.len() as u64)
    }
}
