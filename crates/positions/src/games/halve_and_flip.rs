//! Halve and flip: explode a signed pile once or more. An explosion drops the last digit of the
//! pile's code in base −2, so a pile is a Nim heap as large as its code is long.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::words::{SHOWN, columns, nim_sum, tallies};

use super::nim::{Bouton, NimTally};
use crate::negabinary::{code, explode, length};

pub struct HalveAndFlip;

/// The pile after one explosion, two, and so on until it is gone.
fn explosions(pile: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(pile), |&pile| (pile != 0).then(|| explode(pile))).skip(1)
}

impl Definition for HalveAndFlip {
    fn name(&self) -> String {
        "halve-and-flip".into()
    }

    fn shape(&self) -> Shape {
        Shape::PILES
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        explosions(position[0]).try_for_each(|left| moves.edit(0..1, &[left]))
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        let allowed = single_change(from, to)
            .is_some_and(|(old, new)| explosions(old).any(|left| left == new));
        Some(allowed)
    }

    fn is_idle(&self, pile: i128) -> bool {
        pile == 0
    }

    fn strategy(&self, question: Question, _: Allowance) -> Result<Option<Shortcut>> {
        shortcut(ChainLengths(question.play))
    }
}

impl Presentation for HalveAndFlip {
    fn picture(&self) -> Picture {
        Picture::Dots
    }

    fn summary(&self) -> String {
        "Explode one pile of dots or antidots once or more: each time, n becomes −⌊n/2⌋.".into()
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

struct ChainLengths(Play);

fn tally(position: &[i128]) -> NimTally {
    position.iter().fold(NimTally::default(), |tally, &pile| tally.with(length(pile).into()))
}

impl Strategy for ChainLengths {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(tally(position).value(self.0))
    }

    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit) -> Result<bool> {
        let all = tally(position);
        for (at, pile) in distinct(position) {
            let digits = u128::from(length(pile));
            let wanted = all.without(digits).completion(target, self.0);
            let dropped = digits.checked_sub(wanted + 1);
            if let Some(left) = dropped.and_then(|more| explosions(pile).nth(more as usize)) {
                visit(at..at + 1, &[left])?;
            }
        }
        Ok(true)
    }

    fn is_additive(&self) -> bool {
        self.0 == Play::Normal
    }

    fn explain(&self, position: &[i128], _: Allowance) -> Result<Vec<String>> {
        let mut rows = vec![["pile", "base −2", "length"].map(String::from).to_vec()];
        rows.extend(position.iter().take(SHOWN).map(|&pile| {
            let digits = if pile == 0 { String::new() } else { format!("{:b}", code(pile)) };
            vec![pile.to_string(), digits, length(pile).to_string()]
        }));
        rows.extend((position.len() > SHOWN).then(|| vec!["…".into()]));
        let lengths: Vec<u128> = position.iter().map(|&pile| length(pile).into()).collect();
        Ok(vec![
            "An explosion drops the last digit of a pile's code in base −2, so a pile is a Nim \
             heap as large as its code is long:"
                .into(),
            columns(&rows, ">"),
            match self.0 {
                Play::Normal => format!("The nim-sum of the lengths is {}.", nim_sum(&lengths)),
                Play::Misere => Bouton::misere_rule(tally(position), "length"),
            },
        ])
    }
}
