//! Fibonacci nim. A position is the heap and the most that may be taken; after t is taken, that
//! is 2t.
//!
//! The player to move wins just when the least term of the heap's Zeckendorf sum may be taken
//! (M. Whinihan, 1963).

use std::ops::Range;

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::heap::InfiniteSet;
use grundy_core::sequence::Play;
use grundy_core::words::{joined, tallies};

use super::tabulated::tabulated;

const RULE: &str = "(n, m) -> (n - t, 2*t) for t in 1..m";

pub struct FibonacciNim;

impl Definition for FibonacciNim {
    fn name(&self) -> String {
        "fibonacci-nim".into()
    }

    fn shape(&self) -> Shape {
        Shape { order: Order::Tuple, noun: "number", ..Shape::PAIR }
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let (heap, most) = (position[0], position[1]);
        (1..=heap.min(most)).try_for_each(|take| moves.edit(0..2, &[heap - take, 2 * take]))
    }

    fn rule_text(&self) -> Option<String> {
        Some(RULE.into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let take = from[0] - to[0];
        Some((1..=from[1]).contains(&take) && to[1] == 2 * take)
    }

    fn strategy(&self, question: Question, allowance: Allowance) -> Result<Option<Shortcut>> {
        if question.need == Need::Value {
            let heaps = question.reach[0] as u128 + 1;
            let what = format_args!("the values of fibonacci-nim up to {}", heaps - 1);
            return tabulated(
                what,
                heaps.saturating_mul(heaps + 1) / 2,
                || RULE.into(),
                question,
                allowance,
            );
        }
        let fibonacci = InfiniteSet::Fibonacci.members(u64::MAX).map(i128::from).collect();
        shortcut(Zeckendorf { fibonacci, play: question.play })
    }
}

impl Presentation for FibonacciNim {
    fn picture(&self) -> Picture {
        Picture::Lines(1)
    }

    fn memories(&self) -> Vec<(usize, String)> {
        vec![(1, "the most that may be taken: ".into())]
    }

    fn correction(&self, numbers: &[i128]) -> Option<String> {
        let &[heap @ 1..=MAX_HEAP] = numbers else { return None };
        Some(format!(
            ": the heap and the most that may be taken. A game opens at {heap} {}",
            heap - 1
        ))
    }

    fn summary(&self) -> String {
        "Take from one heap, at most twice what was taken last. A position is the heap and that \
         most."
            .into()
    }

    fn phrase(&self, from: &[i128], _at: Range<usize>, with: &[i128]) -> String {
        format!("take {}", from[0] - with[0])
    }

    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let &[take] = numbers else { return None };
        Some(vec![from[0] - take, 2 * take])
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        Some(format!("{}\n  take at most {}", tallies(&position[..1], "●")?, position[1]))
    }
}

/// In misère play nobody takes the last counter by choice, so it is normal play with one fewer.
struct Zeckendorf {
    fibonacci: Vec<i128>,
    play: Play,
}

impl Zeckendorf {
    /// The counters in play as a sum of Fibonacci numbers, no two adjacent, largest first.
    fn terms(&self, heap: i128) -> impl Iterator<Item = i128> {
        let mut rest = heap - i128::from(self.play == Play::Misere);
        let fitting = self.fibonacci.partition_point(|&term| term <= rest);
        self.fibonacci[..fitting].iter().rev().copied().filter(move |&term| {
            let fits = term <= rest;
            rest -= if fits { term } else { 0 };
            fits
        })
    }
}

impl Strategy for Zeckendorf {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let (heap, most) = (position[0], position[1]);
        if heap.min(most) == 0 {
            return Ok(self.play.terminal_value().into());
        }
        Ok(self.terms(heap).last().is_some_and(|least| least <= most).into())
    }

    fn has_values(&self) -> bool {
        false
    }

    fn moves_to(&self, position: &[i128], _: u128, visit: &mut Visit) -> Result<bool> {
        // What is taken is under half the least term that stays, so it is a tail of the sum.
        let mut take = 0;
        for term in self.terms(position[0]).collect::<Vec<_>>().into_iter().rev() {
            take += term;
            let option = [position[0] - take, 2 * take];
            if take <= position[1] && self.value(&option)? == 0 {
                visit(0..2, &option)?;
            }
        }
        Ok(true)
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let terms: Vec<i128> = self.terms(position[0]).collect();
        let (Some(least), most @ 1..) = (terms.last(), position[1]) else { return Ok(Vec::new()) };
        let heap = match self.play {
            Play::Normal => "the heap",
            Play::Misere => "the heap, less its last counter,",
        };
        Ok(vec![format!(
            "Write {heap} as a sum of Fibonacci numbers, no two adjacent: {}. The player to move \
             wins just when the least term may be taken. Here that is {least}, and at most {most} \
             may be taken.",
            joined(&terms, " + ")
        )])
    }
}
