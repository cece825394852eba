//! Checks the columns `genus` and `tame` of `values`.

use grundy_core::Game;
use grundy_core::game::Need;
use grundy_core::sequence::Play;

use super::budget::Budgeted;
use super::misere::{PlainSums, Tameness};
use super::plain::Reach;
use super::{Row, compare};
use crate::{Error, Result};

pub struct PlainGenus<'a> {
    normal: Reach<'a>,
    sums: PlainSums<'a>,
    tameness: Tameness,
}

impl<'a> PlainGenus<'a> {
    pub fn new(game: &Game, control: &'a Budgeted) -> Self {
        let normal = Reach::new(game.clone(), Play::Normal, control);
        Self {
            normal,
            sums: PlainSums::new(game, Need::Value, control),
            tameness: Tameness::default(),
        }
    }

    /// The exponent is followed for four terms past the length of the stored one.
    pub fn check(&mut self, row: Row, heap: u64, stored: &str) -> Result<()> {
        let exponent = stored.split_once('^').map_or("", |(_, exponent)| exponent);
        let length =
            if exponent.contains(',') { exponent.split(',').count() } else { exponent.len() };
        let term = |twos| self.sums.value_beside(&[heap.into()], twos);
        let mut terms = (0..length.min(100) as u32 + 4).map(term).collect::<Result<Vec<u64>>>()?;
        while terms.len() > 2 && terms[terms.len() - 1] == terms[terms.len() - 3] {
            terms.pop();
        }
        let comma = if terms.iter().any(|&term| term > 9) { "," } else { "" };
        let terms: Vec<String> = terms.iter().map(u64::to_string).collect();
        let found = format!("{}^{}", self.normal.value(heap)?, terms.join(comma));
        if found != stored.trim() {
            return Err(Error::input(format!(
                "genus is {stored:.40}, but the oracle finds {found}"
            )));
        }
        let plain = &self.normal.plain;
        compare(row, "tame", self.tameness.of(&plain.game, heap, plain.control)?.into())
    }
}
