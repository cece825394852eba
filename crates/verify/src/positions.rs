//! Checks the tables of `table` and `grid`.

use grundy_core::Result;
use grundy_core::game::{OutcomeClass, edited, enough, stopped};
use grundy_core::line::At;
use grundy_core::table::{Cell, Source};

use crate::oracle::Oracle;
use crate::origin::Origin;
use crate::progress::{Moves, WinningPlay, is_written, moves};
use crate::row::{Checker, in_turn, wrong};
use crate::search::Sought;

/// `coordinates` names the columns that hold a position, or its place in a `plane`. `lone` is the game, unless the table has a
/// column for it.
pub fn checker<'a>(
    table: &'a dyn Source,
    origin: &'a Origin,
    coordinates: Vec<String>,
    plane: Option<At>,
    sought: Sought,
    lone: Option<&'a str>,
) -> Result<Checker<'a>> {
    let oracle = move |name: &str| -> Result<_> {
        Ok((name.to_owned(), Oracle::new((origin.read.game)(name)?, sought, origin), None))
    };
    let mut last = lone.map(oracle).transpose()?;
    let mut all_moves: Option<Moves> = None;
    // Another program's `index` stands first, and numbers the rows in any order.
    let is_indexed = coordinates == ["x", "y"]
        && table.fields().last().is_some_and(|field| field.name == "index");
    Ok(in_turn(move |row| {
        let name = lone.map_or_else(|| row.game(), Ok)?;
        let (_, oracle, progress) = match &mut last {
            Some(last) if last.0 == name => last,
            stale => stale.insert(oracle(name)?),
        };
        let mut position: Vec<i128> = row.integers(&coordinates)?;
        if is_indexed {
            let (sum, y) = (position[0] + position[1], position[1]);
            let index = sum.checked_mul(sum + 1).map(|before| before / 2 + y);
            row.required("index")?;
            row.compare("index", index.and_then(|own| own.try_into().ok()).unwrap_or(u64::MAX))?;
        }
        if let Some(plane) = &plane {
            plane.place(
                &row.integers(&[&coordinates[..], &origin.variables].concat())?,
                &mut position,
            )?;
        }
        if let Err(illegal) = oracle.game.shape().check(&position) {
            // A grid has a null where there is no position.
            let is_null = coordinates[0] == "x" && row.integer("grundy")?.is_none();
            return if is_null { Ok(()) } else { Err(illegal) };
        }
        let value = oracle.loopy.is_none().then(|| oracle.of_position(&position)).transpose()?;
        value.map(|value| row.compare_outcome(format_args!("{position:?}"), value)).transpose()?;
        let mut compared = || {
            match (value, &mut oracle.loopy) {
                (_, Some(loopy)) => loopy.check(row, &position)?,
                (value, None) => {
                    if origin.made_by["all"] == true && row.cell("grundy").is_some() {
                        row.required("grundy")?;
                    }
                    value.map_or(Ok(()), |value| row.compare("grundy", value))?;
                }
            }
            let Some(text) = row.text("move") else {
                let is_n = value.map_or(row.text("outcome") == Some("N"), |value| value != 0);
                let has_move = || stopped(oracle.game.options(&position, &mut |_, _| enough()));
                let is_missing = is_n && row.cell("move") == Some(Cell::Null) && has_move()?;
                return if is_missing {
                    wrong("it is an N-position, but has no move")
                } else {
                    Ok(())
                };
            };
            if !wins(oracle, &position, (origin.read.numbers)(text)?)? {
                return wrong(format!("{text} is no winning move"));
            }
            let Some(loopy) = &mut oracle.loopy else { return Ok(()) };
            let all = match &mut all_moves {
                Some(all) => all,
                none => none.insert(moves(table, &coordinates, origin)?),
            };
            let rows = all.get(name).map_or(&[][..], Vec::as_slice);
            let progress = progress.get_or_insert_with(|| WinningPlay::new(rows, &loopy.labels));
            match progress.ends(&mut loopy.labels, &position)? {
                true => Ok(()),
                false => wrong(format!("after {text}, the table's moves can go round for ever")),
            }
        };
        compared().map_err(|error| error.within(format!("{position:?}")))
    }))
}

/// Whether `after` is a P-position one move from `position`.
fn wins(oracle: &mut Oracle, position: &[i128], mut after: Vec<i128>) -> Result<bool> {
    let (shape, mut options) = (oracle.game.shape(), Vec::new());
    shape.sort(&mut after);
    oracle
        .game
        .options(position, &mut |at, with| {
            let option = edited(position, at, with);
            let is_new = is_written(&oracle.game, &option, &after) && !options.contains(&option);
            options.extend(is_new.then_some(option));
            if options.is_empty() || shape.has_gaps { Ok(()) } else { enough() }
        })
        .or_else(|error| stopped(Err(error)).map(drop))?;
    let mut is_p = |option: &Vec<i128>| match &mut oracle.loopy {
        Some(loopy) => Ok(loopy
            .labels
            .certain(option, |found| found.outcome == OutcomeClass::P || !found.may_be_p)?
            .may_be_p),
        None => Ok(oracle.of_position(option)? == 0),
    };
    options.iter().try_fold(false, |wins, option| if wins { Ok(true) } else { is_p(option) })
}
