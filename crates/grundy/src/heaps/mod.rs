//! The values and periods of heap games and their families.

mod genus;
mod listed;
mod of_values;
mod period;
mod quotient;
mod source;
mod sweep;
mod values;

use std::path::Path;

use grundy_core::claims::{Purpose, claim};
use grundy_core::family::{Family, ListBuilder};
use grundy_core::line::At;
use grundy_core::notation::squashed;
use grundy_core::{Game, HeapGame, argument};
use grundy_positions::catalogue;
pub use grundy_sweep::Of;
pub use period::{PeriodAnswer, PeriodRequest, period};
pub use quotient::{QuotientAnswer, QuotientRequest, quotient};
pub(crate) use source::values_source;
pub(crate) use sweep::no_member;
pub(crate) use sweep::records_of_a_shard;
pub use sweep::{LongestPeriod, SweepRequest, SweepSummary, sweep};
pub use values::{Quantity, ValuesRequest, ValuesSummary, values};

use crate::family::{Admit, OwnFamily};
use crate::{Control, Error, Result, notation};

/// `coordinates` are those of the game's positions, if their number is known and fixed.
fn no_sequence(name: &str, coordinates: Option<usize>) -> Error {
    let others = coordinates.map_or(", 1".into(), |count| ", 0".repeat(count.saturating_sub(1)));
    Error::input(format!(
        "{:.60} is not played on heaps that add, so it has no sequence of values; try solve, table \
         or grid, or give {} a line of positions, such as '(n{others})'",
        name.trim(),
        argument("at")
    ))
}

/// The notation to read in place of `text`: Nimble's coins are Nim's heaps, and other games on
/// positions have no heap values.
fn as_heap_notation(text: &str) -> Result<&str> {
    match squashed(text).as_str() {
        "nimble" => Ok("nim"),
        _ if grundy_positions::is_position_game(text) => Err(no_sequence(text, None)),
        _ => Ok(text),
    }
}

/// The game whose sequence of values stands for this one's.
pub(crate) fn on_heaps(game: Game) -> Result<Game> {
    match game.disguise() {
        _ if !game.is_on_heaps() => Err(no_sequence(&game.name(), game.shape().coordinates)),
        Some(_) => Ok(HeapGame::NIM.into()),
        None => Ok(game),
    }
}

pub(crate) fn heap_game(text: &str) -> Result<Game> {
    on_heaps(notation::game(as_heap_notation(text)?)?)
}

/// The game whose sequence a request asks for: its `own` or that of `text`, along `at` if given.
pub(crate) fn sequence_game(text: &str, own: Option<Game>, at: Option<&str>) -> Result<Game> {
    let Some(at) = at else { return own.map_or_else(|| heap_game(text), on_heaps) };
    let game = own.map_or_else(|| notation::game(text), Ok)?;
    along(game, &At::parse(at, &[])?, &[])
}

/// `game` along a line, whose variables have these `values`.
pub(crate) fn along(game: Game, at: &At, values: &[i64]) -> Result<Game> {
    if at.is_heap() && game.is_on_heaps() {
        return on_heaps(game);
    }
    game.along(at, values)
}

/// The line along which `game` is looked at, as a request gives it.
fn at_of(game: &Game) -> Option<String> {
    game.line().map(|line| line.at().to_string())
}

/// The family that a request's own games, its notation or its file of games gives.
fn family(
    text: &str,
    own: &Option<OwnFamily>,
    lets: &[String],
    filter: Option<&str>,
    games: Option<&Path>,
    at: Option<&str>,
    control: &Control,
) -> Result<Family> {
    let Some(at) = at else { return games_of(text, own, lets, filter, games, on_heaps, control) };
    any_family(text, own, lets, filter, games, control)?.along(at, along)
}

/// That family, whatever its games are played on, for a job that may itself read the variables.
pub(crate) fn any_family(
    text: &str,
    own: &Option<OwnFamily>,
    lets: &[String],
    filter: Option<&str>,
    games: Option<&Path>,
    control: &Control,
) -> Result<Family> {
    match own.as_ref().filter(|own| own.is_named(text)) {
        _ if games.is_some() => games_of(text, own, lets, filter, games, Ok, control),
        Some(own) => own.any_family(lets, filter),
        None => notation::any_family(text, lets, filter),
    }
}

/// That family apart from any line. `admit` sees each game that is a rule or the program's own.
fn games_of(
    text: &str,
    own: &Option<OwnFamily>,
    lets: &[String],
    filter: Option<&str>,
    games: Option<&Path>,
    admit: Admit,
    control: &Control,
) -> Result<Family> {
    let Some(path) = games else {
        return match own.as_ref().filter(|own| own.is_named(text)) {
            Some(own) => own.family(lets, filter, admit),
            None => notation::family(as_heap_notation(text)?, lets, filter, admit),
        };
    };
    if !text.is_empty() || !lets.is_empty() || filter.is_some() {
        return Err(Error::input(format!(
            "{} takes the place of a family, {} and {}",
            argument("games"),
            argument("let"),
            argument("where")
        )));
    }
    let name = crate::stored::shown(path);
    let mut list = ListBuilder::new()?;
    crate::listed_games(path, control, &mut |line, text| {
        control.check()?;
        let added = match notation::is_rule(text) || grundy_positions::is_position_game(text) {
            true => catalogue::game(text)
                .and_then(admit)
                .and_then(|game| list.push_rule(&game, catalogue::game)),
            false => list.push(text),
        };
        added.map_err(|error| error.within(format!("{name}, line {line}")))
    })?;
    list.finish().map_err(|error| error.within(name))
}

/// How a request names its games, for a message.
pub(crate) fn typed(text: &str, games: Option<&Path>) -> String {
    games.map_or_else(|| text.to_owned(), |path| format!("--games {}", path.display()))
}

/// Keeps the outputs off a checkpoint, also one that the job turns out not to need.
pub(crate) fn claim_checkpoint(path: Option<&Path>) -> Result<()> {
    path.map_or(Ok(()), |path| claim(path, Purpose::Checkpoint))
}

/// Writes a path into metadata even if it is not UTF-8.
pub(crate) fn lossy_path<S: serde::Serializer>(
    path: &Option<std::path::PathBuf>,
    to: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&path.as_deref().map(Path::to_string_lossy), to)
}
