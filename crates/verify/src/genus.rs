//! The genus of a heap and whether it is tame, by their definitions.

use grundy_core::game::{enough, stopped};
use grundy_core::oracle::mex;
use grundy_core::sequence::Play;
use grundy_core::{Control, Game, Result};

use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::row::{TableRow, too_costly, wrong};
use crate::search::{PlainSearch, Sought};

/// Checks the columns `genus` and `tame` of one game.
pub fn checker<'a>(
    game: Game,
    origin: &'a Origin,
) -> impl FnMut(TableRow, u64, &str) -> Result<()> + 'a {
    let mut sums = PlainSearch::new(&game, Play::Misere, Sought::Value, origin);
    let mut normal = Oracle::in_play(game, Play::Normal, Sought::Value, origin);
    let mut tameness = TameRecord::default();
    move |row, heap, stored| {
        let exponent = stored.split_once('^').map_or("", |(_, exponent)| exponent);
        let length =
            if exponent.contains(',') { exponent.split(',').count() } else { exponent.len() };
        // The exponent is followed for four terms past the length of the stored one.
        let term = |twos| sums.value(&[heap.into()], twos);
        let mut terms = (0..length.min(100) as u8 + 4).map(term).collect::<Result<Vec<u64>>>()?;
        while terms.len() > 2 && terms[terms.len() - 1] == terms[terms.len() - 3] {
            terms.pop();
        }
        let comma = if terms.iter().any(|&term| term > 9) { "," } else { "" };
        let terms: Vec<String> = terms.iter().map(u64::to_string).collect();
        let found = format!("{}^{}", normal.of_heap(heap)?, terms.join(comma));
        if found != stored.trim() {
            return wrong(format!("genus is {stored:.40}, but the oracle finds {found}"));
        }
        row.compare("tame", tameness.of(&normal.game, heap, &origin.control)?.into())
    }
}

/// Which heaps are tame, from 0 on.
#[derive(Default)]
pub struct TameRecord {
    /// The values of each tame heap in normal and in misère play.
    heaps: Vec<Option<(u64, u64)>>,
}

impl TameRecord {
    /// A heap is tame if its options are, and its two values are equal or are 0 and 1. A sum of
    /// tame heaps has equal values if one of them has.
    pub fn of(&mut self, game: &Game, heap: u64, control: &Control) -> Result<bool> {
        for next in self.heaps.len() as i128..=heap.into() {
            control.check()?;
            let (mut normal, mut misere) = (Vec::new(), Vec::new());
            let is_wild = stopped(game.options(&[next], &mut |_, parts| {
                let (mut sum, mut is_swapped) = (0, true);
                for &part in parts {
                    let known = self.heaps.get(part as usize).ok_or_else(too_costly)?;
                    let Some((value, misere_value)) = known else { return enough() };
                    (sum, is_swapped) = (sum ^ value, is_swapped && value != misere_value);
                }
                normal.push(sum);
                misere.push(sum ^ u64::from(is_swapped));
                Ok(())
            }))?;
            let values = (mex(&normal), if misere.is_empty() { 1 } else { mex(&misere) });
            let is_tame = !is_wild && (values.0 == values.1 || values.0 + values.1 == 1);
            self.heaps.push(is_tame.then_some(values));
        }
        Ok(self.heaps[heap as usize].is_some())
    }
}
