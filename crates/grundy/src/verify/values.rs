//! Checks the tables of `values`.

use std::collections::HashMap;

use grundy_core::text::shortened;

use super::genus::PlainGenus;
use super::plain::{Reach, too_costly};
use super::positions::check_outcome;
use super::{Checker, Origin, Row, compare, stored_sequence};
use crate::{Error, Result};

/// The most heaps that are counted again for a histogram.
const MOST_COUNTED: f64 = 1e9;

/// `named` says that there is a `game` column. The columns `variables` are those that the line reads.
pub fn checker<'a>(
    origin: &'a Origin,
    variables: Vec<&'a str>,
    named: bool,
) -> Result<Checker<'a>> {
    let lone = if named { None } else { Some(origin.game()?) };
    if variables.is_empty() {
        lone.map(|name| stored_sequence(name, origin.at)).transpose()?;
    }
    // The game and variables of the last row, and its values.
    let mut last: Option<(String, Vec<i64>, Reach)> = None;
    let mut genera = None;
    let mut check = move |row: Row| -> Result<()> {
        let name = lone.or(row.text("game")).ok_or_else(|| Error::input("game is empty"))?;
        let cells = row.integers(&variables)?;
        let (_, _, reach) = match &mut last {
            Some(last) if last.0 == name && last.1 == cells => last,
            stale => {
                genera = None;
                let reach =
                    Reach::new(origin.sequence_game(name, row)?, origin.play, origin.control);
                stale.insert((name.to_owned(), cells, reach))
            }
        };
        let heap = row.required("heap")?;
        let mut compared = || {
            let found = reach.value(heap)?;
            compare(row, "grundy", found)?;
            check_outcome(row, "it", found)?;
            row.text("genus").map_or(Ok(()), |genus| {
                let new = || PlainGenus::new(&reach.plain.game, origin.control);
                genera.get_or_insert_with(new).check(row, heap, genus)
            })
        };
        compared().map_err(|error| error.within(format!("{}, heap {heap}", shortened(name, 60))))
    };
    Ok(Box::new(move |rows| rows.iter().map(|&row| check(row)).collect()))
}

pub fn histogram_checker<'a>(origin: &'a Origin) -> Result<Checker<'a>> {
    let end = |key: &str| {
        let unknown =
            || Error::input("a histogram does not say which heaps it counts, except in Parquet");
        origin.request[key].as_u64().ok_or_else(unknown)
    };
    let heaps = end("from")?..=end("to")?;
    if heaps.end().saturating_sub(*heaps.start()) as f64 > origin.control.allows(MOST_COUNTED) {
        return Err(too_costly());
    }
    let mut reach =
        Reach::new(stored_sequence(origin.game()?, origin.at)?, origin.play, origin.control);
    let mut counts: HashMap<u64, u64> = HashMap::new();
    // From the top, so that a range past the budget is refused at once.
    for heap in heaps.rev() {
        origin.control.check()?;
        *counts.entry(reach.value(heap)?).or_default() += 1;
    }
    let check = move |row: &Row| {
        let value = row.required("grundy")?;
        row.required("count")?;
        compare(*row, "count", counts.get(&value).copied().unwrap_or(0))
    };
    Ok(Box::new(move |rows| rows.iter().map(&check).collect()))
}
