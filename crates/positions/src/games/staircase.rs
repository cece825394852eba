//! Staircase Nim: coins move down one step, and leave from the lowest. It is Nim on steps 1, 3, 5
//! and so on, since coins that arrive there from the step above can be passed on.

use std::ops::Range;

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::words::{nim_sum, tallies};

pub struct Staircase;

/// Visits the move of `coins` down from the place `at`.
fn lower(position: &[i128], at: usize, coins: i128, visit: &mut Visit) -> Result<()> {
    match at {
        0 => visit(0..1, &[position[0] - coins]),
        _ => visit(at - 1..at + 1, &[position[at - 1] + coins, position[at] - coins]),
    }
}

impl Definition for Staircase {
    fn name(&self) -> String {
        "staircase".into()
    }

    fn shape(&self) -> Shape {
        Shape { order: Order::Tuple, most: MAX_PILE, noun: "step", ..Shape::LINKED }
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        (0..position.len()).try_for_each(|at| {
            (1..=position[at]).try_for_each(|coins| {
                lower(position, at, coins, &mut |at, with| moves.edit(at, with))
            })
        })
    }

    fn rule_text(&self) -> Option<String> {
        Some("*h -> (h[j] - t*(j == i) + t*(j == i - 1) for j in places(h)) for i in places(h) for t in 1..".into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let changes = from.iter().zip(to).map(|(old, new)| new - old).enumerate();
        let allowed = from.len() == to.len()
            && match changes.filter(|&(_, change)| change != 0).collect::<Vec<_>>()[..] {
                [(0, change)] => change < 0,
                [(low, gain), (high, change)] => high == low + 1 && gain > 0 && change == -gain,
                _ => false,
            };
        Some(allowed)
    }

    fn strategy(&self, question: Question, _: Allowance) -> Result<Option<Shortcut>> {
        if question.play == Play::Normal { shortcut(OddSteps) } else { Ok(None) }
    }
}

impl Presentation for Staircase {
    fn picture(&self) -> Picture {
        Picture::Steps
    }

    fn summary(&self) -> String {
        "Move any number of coins from one step to the step below, or off the lowest.".into()
    }

    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        let coins = from[at.end - 1] - with[with.len() - 1];
        format!("{} down from step {}", counted(coins, "coin"), at.end)
    }

    fn spoken(&self, from: &[i128], numbers: &[i128]) -> Option<Vec<i128>> {
        let &[coins, step] = numbers else { return None };
        let at = usize::try_from(step - 1).ok()?;
        let mut to = from.to_vec();
        *to.get_mut(at)? -= coins;
        to[..at].last_mut().into_iter().for_each(|below| *below += coins);
        Some(to)
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        let rows = tallies(position, "●")?;
        let step = |(at, row): (usize, &str)| format!("  step {:<2}{row}", at + 1);
        let mut steps: Vec<String> = rows.lines().enumerate().map(step).collect();
        steps.reverse();
        Some(steps.join("\n"))
    }
}

struct OddSteps;

fn sum(position: &[i128]) -> i128 {
    position.iter().step_by(2).fold(0, |sum, coins| sum ^ coins)
}

impl Strategy for OddSteps {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(sum(position) as u128)
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let change = sum(position) ^ target as i128;
        for at in (0..position.len()).step_by(2) {
            let gain = (position[at] ^ change) - position[at];
            if gain < 0 {
                lower(position, at, -gain, visit)?;
            } else if position.get(at + 1).is_some_and(|&above| gain <= above) {
                lower(position, at + 1, gain, visit)?;
            }
        }
        Ok(true)
    }

    fn completion(&self, others: &[i128]) -> Completion {
        match others.len() % 2 {
            0 => Completion::AtMost(Some(sum(others))),
            _ => Completion::Unknown,
        }
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let heaps: Vec<u128> = position.iter().step_by(2).map(|&coins| coins as u128).collect();
        Ok(vec![format!(
            "This is Nim on steps 1, 3, 5 and so on: coins that arrive on one of them can be \
             passed on down. The nim-sum of those steps is {}.",
            nim_sum(&heaps)
        )])
    }
}
