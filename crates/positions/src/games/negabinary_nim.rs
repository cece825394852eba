//! Negabinary Nim: Nim on the codes of signed piles in base −2.

use grundy_core::Result;
use grundy_core::game::*;
use grundy_core::words::Dots;

use crate::negabinary::{code, number};

pub struct NegabinaryNim;

impl Definition for NegabinaryNim {
    fn name(&self) -> String {
        "negabinary-nim".into()
    }

    fn shape(&self) -> Shape {
        Shape::PILES
    }

    fn moves(&self, position: &[i128], moves: &mut Moves) -> Result<()> {
        let dots = code(position[0]);
        for place in (0..u128::BITS).filter(|place| dots >> place & 1 == 1) {
            let left = dots >> place >> 1 << 1 << place;
            for right in (0..1u128 << place).rev() {
                moves.edit(0..1, &[number(left | right)])?;
            }
        }
        Ok(())
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Nim(Disguise { noun: "pile", base: -2, code, number, ..Disguise::NIM })
    }

    fn allows(&self, from: &[i128], to: &[i128]) -> Option<bool> {
        Some(single_change(from, to).is_some_and(|(old, new)| code(new) < code(old)))
    }

    fn is_idle(&self, pile: i128) -> bool {
        pile == 0
    }
}

impl Presentation for NegabinaryNim {
    fn picture(&self) -> Picture {
        Picture::Dots
    }

    fn summary(&self) -> String {
        "Lay out a pile in base −2, delete one dot, and set the boxes to its right as you like."
            .into()
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        let mut dots = Dots::new(-2, position.iter().fold(0, |bits, &pile| bits | code(pile)));
        dots.stack(position, code, None);
        Some(dots.text())
    }
}
