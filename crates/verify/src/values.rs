//! Checks the tables of `values`.

use std::collections::HashMap;

use grundy_core::text::shortened;
use grundy_core::{Error, Result};

use crate::genus;
use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::row::{Checker, in_turn, too_costly};
use crate::search::Sought;

/// The most heaps that are counted again for a histogram.
const MOST_COUNTED: f64 = 1e9;

/// `lone` is the game, unless the table has a column for it.
pub fn checker<'a>(
    origin: &'a Origin,
    sought: Sought,
    lone: Option<&'a str>,
) -> Result<Checker<'a>> {
    if origin.variables.is_empty() {
        lone.map(|name| origin.sequence(name, origin.at)).transpose()?;
    }
    // The game, line and variables of the last row, and its values.
    let mut last: Option<(String, Option<String>, Vec<i64>, Oracle)> = None;
    let mut genera = None;
    Ok(in_turn(move |row| {
        let (name, at) = (lone.map_or_else(|| row.game(), Ok)?, row.text("at"));
        let cells = row.integers(&origin.variables)?;
        let (.., oracle) = match &mut last {
            Some(last) if last.0 == name && last.1.as_deref() == at && last.2 == cells => last,
            stale => {
                genera = None;
                let oracle = Oracle::new(origin.along(name, at, &cells)?, sought, origin);
                stale.insert((name.to_owned(), at.map(String::from), cells, oracle))
            }
        };
        let heap = row.required("heap")?;
        if sought == Sought::Remoteness {
            row.required("remoteness")?;
            return row.compare("remoteness", oracle.of_heap(heap)?);
        }
        let mut compared = || {
            if let Some(loopy) = &mut oracle.loopy {
                return loopy.check(row, oracle.game.walker().position(heap)?);
            }
            let found = oracle.of_heap(heap)?;
            row.compare("grundy", found)?;
            row.compare_outcome("it", found)?;
            let Some(genus) = row.text("genus") else { return Ok(()) };
            genera.get_or_insert_with(|| genus::checker(oracle.game.clone(), origin))(
                row, heap, genus,
            )
        };
        compared().map_err(|error| error.within(format!("{}, heap {heap}", shortened(name, 60))))
    }))
}

pub fn histogram_checker<'a>(origin: &'a Origin) -> Result<Checker<'a>> {
    let unknown =
        || Error::input("a histogram does not say which heaps it counts, except in Parquet");
    let end = |key: &str| origin.made_by[key].as_u64().ok_or_else(unknown);
    let heaps = end("from")?..=end("to")?;
    if heaps.end().saturating_sub(*heaps.start()) as f64 > origin.allows(MOST_COUNTED) {
        return Err(too_costly());
    }
    let game = origin.sequence(origin.lone_game()?, origin.at)?;
    let (mut oracle, mut counts) = (Oracle::new(game, Sought::Value, origin), HashMap::new());
    // From the top, so that a range past the budget is refused at once.
    for heap in heaps.rev() {
        origin.control.check()?;
        *counts.entry(oracle.of_heap(heap)?).or_default() += 1;
    }
    Ok(in_turn(move |row| {
        let value = row.required("grundy")?;
        row.required("count")?;
        row.compare("count", counts.get(&value).copied().unwrap_or(0))
    }))
}
