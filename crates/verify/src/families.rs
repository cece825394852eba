//! Checks the tables that have a row a game: those of `solve`, and of `table` with a count.

use grundy_core::Result;
use grundy_core::sequence::Play;
use grundy_core::table::Field;
use serde::Deserialize;

use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::row::{Checker, in_turn, too_costly};
use crate::search::Sought;

/// The most positions of one game that are counted again.
const MOST_COUNTED: f64 = 1e8;

/// The columns of `solve` are `game`, the variables, `outcome` and `grundy`.
pub fn solutions<'a>(origin: &'a Origin, fields: &'a [Field]) -> Result<Checker<'a>> {
    let words = Vec::<String>::deserialize(&origin.made_by["words"]).unwrap_or_default();
    let names = fields.iter().skip(1).map(|field| field.name.as_str());
    let names: Vec<_> = names.take_while(|&name| name != "outcome").collect();
    let parts_of = (origin.read.position)(&words, &names)?;
    Ok(in_turn(move |row| {
        let parts = parts_of(&row.integers(&names)?)?;
        // Misère values do not add.
        if origin.play == Play::Misere && parts.len() > 1 {
            return Err(too_costly());
        }
        let has_value = parts.len() > 1 || row.integer("grundy")?.is_some();
        let (mut sum, sought) = (0, if has_value { Sought::Value } else { Sought::Outcome });
        for (game, position) in parts {
            sum ^= Oracle::new(game, sought, origin).of_position(&position)?;
        }
        row.compare_outcome("the outcome", sum)?;
        row.compare("grundy", sum)
    }))
}

pub fn counts<'a>(origin: &'a Origin) -> Checker<'a> {
    let counts_all = origin.made_by["all"] == true || origin.made_by["strategy"] == true;
    in_turn(move |row| {
        let mut oracle = Oracle::new((origin.read.game)(row.game()?)?, Sought::Outcome, origin);
        let shape = oracle.game.shape();
        let bounds = (origin.read.bounds)(origin.made_by, shape)?;
        let is_cheap = |&lists: &u128| lists as f64 <= origin.allows(MOST_COUNTED);
        let (mut position, mut count) = (vec![0; bounds.heaps], 0);
        bounds.restart(&mut position, 0);
        for _ in 0..bounds.prefixes(bounds.heaps).filter(is_cheap).ok_or_else(too_costly)? {
            origin.control.check()?;
            if shape.check(&position).is_ok() {
                count += u64::from(counts_all || oracle.of_position(&position)? == 0);
            }
            bounds.advance(&mut position, 1);
        }
        row.compare("count", count)
    })
}
