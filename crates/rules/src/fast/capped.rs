//! A heap beside a number that only caps the next move, as in Fibonacci nim.
//!
//! The *cap* is the last t of `(n, m) -> (n - t, 2*t) for t in 1..m`. Raising it by one adds one
//! option, so along a heap's row the mex only grows. A cap past the heap is the same as the heap.

use grundy_core::game::Strategy;
use grundy_core::sequence::Play;
use grundy_core::{Control, Result, memory};

use super::branch::Branch;
use super::limits::{Limits, outside};
use crate::analysis::linear::{Linear, ends};
use crate::{Node, Qualifier};

/// `factor · number + constant`, with neither negative.
#[derive(Clone, Copy)]
struct Rising {
    factor: i128,
    constant: i128,
}

impl Rising {
    fn of(form: Linear, slot: usize) -> Option<Self> {
        let is_rising = form.is_never_negative() && form.terms.iter().all(|term| term.0 == slot);
        is_rising.then(|| Self { factor: form.factor(slot), constant: form.constant })
    }

    #[inline]
    fn at(self, number: i128) -> i128 {
        self.factor * number + self.constant
    }
}

/// The cap of a position from its second number, and that of an option from what was taken.
#[derive(Clone, Copy)]
pub struct Capped {
    cap: Rising,
    next_cap: Rising,
}

impl Capped {
    pub fn of(branches: &[Branch]) -> Option<Self> {
        let [branch] = branches else { return None };
        let ([Qualifier::For { slot, items }], [heap, memory]) =
            (&branch.qualifiers[..], &branch.position()?[..])
        else {
            return None;
        };
        let ((first, last), taken) = (ends(items)?, Linear::variable(*slot));
        let is_taken = Linear::of(heap)? == Linear::variable(0).plus(-1, &taken)?;
        let cap = Linear::of(last?).filter(|cap| cap.factor(1) > 0)?;
        let next_cap = cap.with(1, &Linear::of(memory).filter(Linear::is_never_negative)?)?;
        (is_taken && first.node == Node::Number(1)).then_some(())?;
        Some(Self { cap: Rising::of(cap, 1)?, next_cap: Rising::of(next_cap, *slot)? })
    }

    pub fn fill(
        self,
        largest: i128,
        play: Play,
        limits: Limits,
        control: &Control,
    ) -> Option<CappedValues> {
        // A value is at most its heap, and is kept in 16 bits.
        let heaps = usize::from(u16::try_from(largest + 1).ok()?);
        let (cells, mut values) =
            (Some(row(heaps)).filter(|&all| all <= limits.cells)?, Vec::new());
        memory::reserve(&mut values, cells as u128, String::new).ok()?;
        control.begin(cells as u64, "positions");
        let cap = |take| self.next_cap.at(take).min(heaps as i128) as usize;
        let next_caps: Vec<usize> = (0..heaps as i128).map(cap).collect();
        // For each value, the last heap that had it among its options.
        let mut seen = vec![usize::MAX; heaps + 2];
        for heap in 0..heaps {
            control.check().ok()?;
            control.reach(values.len() as u64);
            values.resize(row(heap + 1), play.terminal_value() as u16);
            let ((earlier, own), mut mex) = (values.split_at_mut(row(heap)), 0);
            for (take, value) in own.iter_mut().enumerate().skip(1) {
                let left = heap - take;
                seen[usize::from(earlier[row(left) + left.min(next_caps[take])])] = heap;
                while seen[mex] == heap {
                    mex += 1;
                }
                *value = mex as u16;
            }
        }
        Some(CappedValues { cap: self.cap, heaps, values })
    }
}

/// Where a heap's row starts. It has a cell for each cap up to the heap.
#[inline]
fn row(heap: usize) -> usize {
    heap * (heap + 1) / 2
}

pub struct CappedValues {
    cap: Rising,
    heaps: usize,
    values: Vec<u16>,
}

impl Strategy for CappedValues {
    fn value(&self, position: &[i128]) -> Result<u128> {
        position.chunks_exact(2).try_fold(0, |sum, part| match part[0] < self.heaps as i128 {
            true => {
                let cap = self.cap.at(part[1]).min(part[0]) as usize;
                Ok(sum ^ u128::from(self.values[row(part[0] as usize) + cap]))
            }
            false => Err(outside(part)),
        })
    }
}
