//! Checks the tables of `table` and `grid`.

use grundy_core::Result;
use grundy_core::game::{edited, enough, stopped};

use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::row::{Checker, in_turn, wrong};
use crate::search::Sought;

/// `coordinates` names the columns that hold a position. `lone` is the game, unless the table has a
/// column for it.
pub fn checker<'a>(
    origin: &'a Origin,
    coordinates: Vec<String>,
    sought: Sought,
    lone: Option<&'a str>,
) -> Result<Checker<'a>> {
    let oracle = move |name: &str| -> Result<_> {
        Ok((name.to_owned(), Oracle::new((origin.read.game)(name)?, sought, origin)))
    };
    let mut last = lone.map(oracle).transpose()?;
    Ok(in_turn(move |row| {
        let name = lone.map_or_else(|| row.game(), Ok)?;
        let (_, oracle) = match &mut last {
            Some(last) if last.0 == name => last,
            stale => stale.insert(oracle(name)?),
        };
        let position: Vec<i128> = row.integers(&coordinates)?;
        if let Err(illegal) = oracle.game.shape().check(&position) {
            // A grid has a null where there is no position.
            let is_null = coordinates[0] == "x" && row.integer("grundy")?.is_none();
            return if is_null { Ok(()) } else { Err(illegal) };
        }
        let value = oracle.of_position(&position)?;
        row.compare_outcome(format_args!("{position:?}"), value)?;
        let mut compared = || match row.text("move") {
            Some(text) if !wins(oracle, &position, (origin.read.numbers)(text)?)? => {
                wrong(format!("{text} is no winning move"))
            }
            _ => row.compare("grundy", value),
        };
        compared().map_err(|error| error.within(format!("{position:?}")))
    }))
}

/// Whether `after` is a P-position one move from `position`.
fn wins(oracle: &mut Oracle, position: &[i128], mut after: Vec<i128>) -> Result<bool> {
    let shape = oracle.game.shape();
    shape.sort(&mut after);
    let is_option = stopped(oracle.game.options(position, &mut |at, with| {
        let mut option = edited(position, at, with);
        shape.sort(&mut option);
        if option == after { enough() } else { Ok(()) }
    }))?;
    Ok(is_option && oracle.of_position(&after)? == 0)
}
