//! Euclid, in the form where both numbers stay positive, so that play ends at (d, d).
//!
//! The value of (a, b) is ⌊|a/b − b/a|⌋ (G. Nivasch, "The Sprague–Grundy function of the game
//! Euclid", 2006).

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;

pub struct Euclid;

/// The place of the larger number, then the smaller and the larger.
fn ordered(position: &[i128]) -> (usize, i128, i128) {
    let at = usize::from(position[1] > position[0]);
    (at, position[1 - at], position[at])
}

impl Definition for Euclid {
    fn name(&self) -> String {
        "euclid".into()
    }

    fn shape(&self) -> Shape {
        Shape { least: 1, noun: "number", ..Shape::PAIR }
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let (at, small, large) = ordered(position);
        (1..=(large - 1) / small)
            .try_for_each(|times| moves.edit(at..at + 1, &[large - times * small]))
    }

    fn rule_text(&self) -> Option<String> {
        Some("(x, y) -> (x - t*y, y) for t in 1..(x - 1)/y; (x, y) -> (x, y - t*x) for t in 1..(y - 1)/x".into())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let (_, small, large) = ordered(from);
        let allowed = single_change(from, to)
            .is_some_and(|(old, new)| old == large && new < old && (old - new) % small == 0);
        Some(allowed)
    }

    fn strategy(&self, question: Question, _: Allowance) -> Result<Option<Shortcut>> {
        if question.play == Play::Normal { shortcut(Ratio) } else { Ok(None) }
    }
}

impl Presentation for Euclid {
    fn summary(&self) -> String {
        "Take a multiple of the smaller of two numbers from the larger; both stay positive.".into()
    }
}

struct Ratio;

impl Strategy for Ratio {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let (a, b) = (position[0] as u128, position[1] as u128);
        Ok((a * a).abs_diff(b * b) / (a * b))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let (at, small, large) = ordered(position);
        // An option that holds the smaller number q ≥ 1 times has the value q − 1 or q.
        for times in [target + 1, target, 0].into_iter().filter(|&q| q < (large / small) as u128) {
            let left = large % small + times as i128 * small;
            if left > 0 && self.value(&[small, left])? == target {
                visit(at..at + 1, &[left])?;
            }
        }
        Ok(true)
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let (_, a, b) = ordered(position);
        Ok(vec![format!(
            "The value of (a, b) with a ≤ b is ⌊b/a − a/b⌋, which is 0 just when b/a is below the \
             golden ratio. Here ⌊{b}/{a} − {a}/{b}⌋ = {}.",
            self.value(position)?
        )])
    }
}
