//! Checks the tables of `table` and `grid`.

use std::fmt::Display;

use grundy_core::Game;
use grundy_core::game::Need;
use grundy_core::game::{edited, enough, stopped};
use grundy_core::sequence::Play;
use grundy_positions::numbers;

use super::plain::{PlainSearch, Reach, too_costly};
use super::{Checker, Origin, Row, compare};
use crate::{Cell, Error, ErrorKind, Result};

/// The values of one game's positions.
pub struct Oracle<'a> {
    pub game: Game,
    heaps: Option<Reach<'a>>,
    search: PlainSearch<'a>,
    spent: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(name: &str, origin: &'a Origin, need: Need) -> Result<Self> {
        let game = crate::notation::stored_game(name)?;
        // In normal play heaps add by the Sprague–Grundy theorem; anything else is searched.
        let adds = game.heap_game().is_some() && origin.play == Play::Normal;
        let heaps = adds.then(|| Reach::new(game.clone(), origin.play, origin.control));
        let search = PlainSearch::new(&game, origin.play, need, origin.control);
        Ok(Self { game, heaps, search, spent: false })
    }

    /// Whether the value of a position is the nim-sum of those of its heaps.
    pub fn adds(&self) -> bool {
        self.heaps.is_some()
    }

    pub fn value(&mut self, position: &[i128]) -> Result<u64> {
        match &mut self.heaps {
            Some(heaps) => {
                position.iter().try_fold(0, |sum, &heap| Ok(sum ^ heaps.value(heap as u64)?))
            }
            None if self.spent => Err(too_costly()),
            None => {
                let value = self.search.value(position);
                value.inspect_err(|error| self.spent = error.kind() == ErrorKind::Limit)
            }
        }
    }

    /// Fails unless `text` is a P-position one move from `position`.
    fn check_move(&mut self, position: &[i128], text: &str) -> Result<()> {
        let (after, shape) = (numbers(text)?, self.game.shape());
        let sorted = |mut numbers: Vec<i128>| {
            shape.sort(&mut numbers);
            numbers
        };
        let wanted = sorted(after.clone());
        let is_option = stopped(self.game.options(position, &mut |at, with| {
            if sorted(edited(position, at, with)) == wanted { enough() } else { Ok(()) }
        }))?;
        match is_option && self.value(&after)? == 0 {
            true => Ok(()),
            false => Err(Error::input(format!("{text} is no winning move"))),
        }
    }
}

/// Checks a row's `outcome`, if it has no `grundy` instead. With neither column, it is listed as P.
pub fn check_outcome(row: Row, what: impl Display, value: u64) -> Result<()> {
    let found = if value == 0 { "P" } else { "N" };
    let stored = match (row.cell("outcome"), row.cell("grundy")) {
        (None, None) => "P",
        (Some(Cell::Text(stored)), _) => stored,
        (None | Some(Cell::Null), Some(_)) => row.required("grundy").map(|_| found)?,
        _ => return Err(Error::input("outcome is neither P nor N")),
    };
    if !stored.eq_ignore_ascii_case(found) {
        let fault = format!("{what} is given as {stored:.20}, but the oracle finds {found}");
        return Err(Error::input(fault));
    }
    Ok(())
}

/// `coordinates` names the columns that hold a position. `named` says that there is a `game` column.
pub fn checker<'a>(
    origin: &'a Origin,
    coordinates: Vec<String>,
    need: Need,
    named: bool,
) -> Result<Checker<'a>> {
    let lone = (!named).then(|| origin.game()).transpose()?;
    let oracle =
        move |name: &str| Oracle::new(name, origin, need).map(|new| (name.to_owned(), new));
    let mut last = lone.map(oracle).transpose()?;
    let mut check = move |row: Row| -> Result<()> {
        let name = lone.or(row.text("game")).ok_or_else(|| Error::input("game is empty"))?;
        let (_, oracle) = match &mut last {
            Some(last) if last.0 == name => last,
            stale => stale.insert(oracle(name)?),
        };
        let coordinate = |name: &String| {
            row.integer(name)?
                .map(i128::from)
                .ok_or_else(|| Error::input(format!("{name} is empty")))
        };
        let position: Vec<i128> = coordinates.iter().map(coordinate).collect::<Result<_>>()?;
        let is_grid = coordinates[0] == "x";
        if let Err(illegal) = oracle.game.shape().check(&position) {
            // A grid has a null where there is no position.
            return if is_grid && row.integer("grundy")?.is_none() { Ok(()) } else { Err(illegal) };
        }
        let value = oracle.value(&position)?;
        check_outcome(row, format_args!("{position:?}"), value)?;
        let moved = row.text("move").map(|text| oracle.check_move(&position, text));
        let checked = moved.unwrap_or(Ok(())).and_then(|()| compare(row, "grundy", value));
        checked.map_err(|error| error.within(format!("{position:?}")))
    };
    Ok(Box::new(move |rows| rows.iter().map(|&row| check(row)).collect()))
}
