//! The quotient periodicity theorem of Plambeck and Siegel.
//!
//! Let a move take at most t counters and leave at most c heaps. Suppose that Φ(n + p) = Φ(n) from
//! n₁ ≥ 1 on, in the quotient of the heaps up to c·n₁ + c·p + t. Every move from a later heap
//! leaves a heap of at least n₁ + p, so its options have the same elements as those of the heap p
//! below it. Then it has the same element too, and the quotient never grows again.
//!
//! The same holds for a rule whose moves, from heap T on, take at most t and depend only on n mod q.
//! Then the elements must repeat up to a heap past T, under a shift that is a multiple of q.

use grundy_core::period::Period;
use grundy_core::{Game, HeapGame};

use super::slices::common_period;

/// A rule whose moves settle only after this heap has no proof within reach.
const LATEST_THRESHOLD: u64 = 1 << 22;

#[derive(Clone, Copy)]
pub struct Periodicity {
    pub most_taken: u64,
    most_parts: u64,
    threshold: u64,
    modulus: usize,
}

impl Periodicity {
    /// The theorem for a finite code, a finite subtraction set or a rule with a table of moves.
    pub fn of(game: &Game) -> Option<Self> {
        let Some(hint) = game.heap_game() else {
            let table = game.move_table().filter(|_| game.line().is_none())?;
            let (most_taken, threshold, modulus) =
                (table.depth(), table.threshold(), table.modulus);
            let theorem = Self { most_taken, most_parts: 1, threshold, modulus };
            return (threshold <= LATEST_THRESHOLD).then_some(theorem);
        };
        let most_taken = match hint {
            HeapGame::Subtraction(moves) => u64::from(*moves.last()?),
            HeapGame::Code(code) if code.repeating().is_empty() => code.digits().len() as u64 - 1,
            _ => return None,
        };
        Some(Self {
            most_taken,
            most_parts: hint.most_parts().max(1).into(),
            threshold: 0,
            modulus: 1,
        })
    }

    pub fn splits(self) -> bool {
        self.most_parts > 1
    }

    /// The last heap that the proof of a period needs.
    pub fn last_heap(self, Period { preperiod, period, .. }: Period) -> u64 {
        let shift = common_period(period as usize, self.modulus) as u64;
        self.threshold.max(self.most_parts * preperiod.max(1) + self.most_taken)
            + self.most_parts * shift
    }

    /// The least period that the elements of heaps 0, 1, … prove, all within one quotient.
    pub fn prove(self, elements: &[u32]) -> Option<Period> {
        let count = elements.len();
        let back = |steps: usize| elements[count - 1 - steps];
        // The Z-algorithm: how many of the last elements equal those a period before them.
        let (mut matched, mut window) = (vec![0; count], 0..0);
        for period in 1..count {
            let mut length = match window.contains(&period) {
                true => matched[period - window.start].min(window.end - period),
                false => 0,
            };
            while period + length < count && back(length) == back(period + length) {
                length += 1;
            }
            matched[period] = length;
            if period + length > window.end {
                window = period..period + length;
            }
            let preperiod = (count - period - length) as u64;
            let found = Period { preperiod, period: period as u64, saltus: 0 };
            if self.last_heap(found) < count as u64 {
                return Some(found);
            }
        }
        None
    }
}
