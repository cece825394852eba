//! Negabinary Nim: Nim on the codes of signed piles in base −2.

use std::fmt;

use grundy_core::Result;

use super::nim::{Bouton, Disguise};
use crate::negabinary::{code, number};
use crate::rules::*;
use crate::words::Dots;

pub struct NegabinaryNim;

impl fmt::Display for NegabinaryNim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("negabinary-nim")
    }
}

impl Rules for NegabinaryNim {
    fn kind(&self) -> Kind<'_> {
        Kind::NegabinaryNim
    }

    fn shape(&self) -> Shape {
        Shape::PILES
    }

    fn summary(&self) -> String {
        "Lay out a pile in base −2, delete one dot, and set the boxes to its right as you like."
            .into()
    }

    fn options(&self, position: &[i128], visit: &mut Visit<'_>) -> Flow {
        for (at, pile) in distinct(position) {
            let dots = code(pile);
            for place in (0..u128::BITS).filter(|place| dots >> place & 1 == 1) {
                let left = dots >> place >> 1 << 1 << place;
                for right in (0..1u128 << place).rev() {
                    visit(at..at + 1, &[number(left | right)])?;
                }
            }
        }
        Ok(())
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> bool {
        single_change(from, to).is_some_and(|(old, new)| code(new) < code(old))
    }

    fn is_idle(&self, pile: i128) -> bool {
        pile == 0
    }

    fn strategy(&self, request: Request<'_>, _context: Context<'_>) -> Result<Option<Shortcut>> {
        shortcut(Bouton { disguise: Disguise::NEGABINARY, play: request.play })
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        let mut dots = Dots::new(-2, position.iter().fold(0, |bits, &pile| bits | code(pile)));
        dots.stack(position, code, None);
        Some(dots.text())
    }
}
