//! Halve and flip: explode a signed pile once or more. An explosion drops the last digit of the
//! pile's code in base −2, so a pile is a Nim heap as large as its code is long.

use std::fmt;

use grundy_core::Result;
use grundy_core::sequence::Play;

use super::nim::{Bouton, Tally};
use crate::negabinary::{code, explode, length};
use crate::rules::*;
use crate::words::{SHOWN, columns, nim_sum, tallies};

pub struct HalveAndFlip;

impl fmt::Display for HalveAndFlip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("halve-and-flip")
    }
}

/// The pile after one explosion, two, and so on until it is gone.
fn explosions(pile: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(pile), |&pile| (pile != 0).then(|| explode(pile))).skip(1)
}

impl Rules for HalveAndFlip {
    fn kind(&self) -> Kind<'_> {
        Kind::HalveAndFlip
    }

    fn shape(&self) -> Shape {
        Shape::PILES
    }

    fn summary(&self) -> String {
        "Explode one pile of dots or antidots once or more: each time, n becomes −⌊n/2⌋.".into()
    }

    fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Flow {
        distinct(position).try_for_each(|(at, pile)| {
            explosions(pile).try_for_each(|left| visit(at..at + 1, &[left]))
        })
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> bool {
        single_change(from, to).is_some_and(|(old, new)| explosions(old).any(|left| left == new))
    }

    fn is_idle(&self, pile: i128) -> bool {
        pile == 0
    }

    fn strategy(&self, request: Request<'_>, _context: Context<'_>) -> Result<Option<Shortcut>> {
        shortcut(Lengths(request.play))
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        tallies(position, "●")
    }
}

struct Lengths(Play);

fn tally(position: &[i128]) -> Tally {
    position.iter().fold(Tally::default(), |tally, &pile| tally.with(length(pile).into()))
}

impl Strategy for Lengths {
    fn value(&self, position: &[i128]) -> Result<u128> {
        Ok(tally(position).value(self.0))
    }

    fn moves_to(
        &self,
        _rules: &dyn Rules,
        position: &[i128],
        target: u128,
        visit: &mut Visit<'_>,
    ) -> Flow {
        let all = tally(position);
        for (at, pile) in distinct(position) {
            let digits = u128::from(length(pile));
            let wanted = all.without(digits).completion(target, self.0);
            let dropped = digits.checked_sub(wanted + 1);
            if let Some(left) = dropped.and_then(|more| explosions(pile).nth(more as usize)) {
                visit(at..at + 1, &[left])?;
            }
        }
        Ok(())
    }

    fn is_additive(&self) -> bool {
        self.0 == Play::Normal
    }

    fn explain(&self, position: &[i128], _context: Context<'_>) -> Result<Vec<String>> {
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
