//! Checks the tables of `table` and `grid`.

use grundy_core::search::Need;
use grundy_core::sequence::Play;

use super::plain::{PlainSearch, Reach, too_costly};
use super::{Checker, Origin, Row, compare};
use crate::{Error, ErrorKind, Result};

/// `coordinates` names the columns that hold a position.
pub fn checker<'a>(
    origin: &'a Origin,
    coordinates: Vec<String>,
    need: Need,
) -> Result<Checker<'a>> {
    let game = crate::notation::stored_game(origin.game()?)?;
    // In normal play heaps add by the Sprague–Grundy theorem; anything else is searched.
    let adds = game.take_and_break().is_some() && origin.play == Play::Normal;
    let mut heaps = adds.then(|| Reach::new(game.clone(), origin.play, origin.control));
    let mut search = PlainSearch::new(&game, origin.play, need, origin.control);
    let mut spent = false;
    let mut check = move |row: Row| -> Result<()> {
        let coordinate = |name: &String| {
            row.integer(name)?
                .map(i128::from)
                .ok_or_else(|| Error::input(format!("{name} is empty")))
        };
        let position: Vec<i128> = coordinates.iter().map(coordinate).collect::<Result<_>>()?;
        let is_grid = coordinates[0] == "x";
        if let Err(illegal) = game.shape().check(&position) {
            // A grid has a null where there is no position.
            return if is_grid && row.integer("grundy")?.is_none() { Ok(()) } else { Err(illegal) };
        }
        let value = match &mut heaps {
            Some(heaps) => {
                position.iter().try_fold(0, |sum, &heap| Ok(sum ^ heaps.value(heap as u64)?))?
            }
            None if spent => return Err(too_costly()),
            None => {
                let value = search.value(&position);
                value.inspect_err(|error| spent = error.kind() == ErrorKind::Limit)?
            }
        };
        let found = if value == 0 { "P" } else { "N" };
        let lists_zeros = row.cell("outcome").is_none() && row.cell("grundy").is_none();
        let stored = row.text("outcome").or(lists_zeros.then_some("P"));
        if let Some(stored) = stored.filter(|&stored| stored != found) {
            return Err(Error::input(format!(
                "{position:?} is given as {stored}, but the oracle finds {found}"
            )));
        }
        compare(row, "grundy", value).map_err(|error| error.within(format!("{position:?}")))
    };
    Ok(Box::new(move |rows| rows.iter().map(|&row| check(row)).collect()))
}
