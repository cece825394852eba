//! The values and periods of heap games and their families.

mod period;
mod source;
mod sweep;
mod values;

use std::path::Path;

use grundy_core::HeapGame;
use grundy_core::family::{Family, ListBuilder};
use grundy_core::notation::squashed;
use grundy_core::sequence::{Play, Sequence};
use grundy_heaps::analysis::{Engine, MAX_LIMIT};
pub use grundy_sweep::Of;
pub use period::{PeriodAnswer, PeriodRequest, period};
pub(crate) use source::values_source;
pub use sweep::{LongestPeriod, SweepRequest, SweepSummary, sweep};
pub use values::{ValuesRequest, ValuesSummary, values};

use crate::{Control, Error, Result};

/// A game's values up to `largest_heap`, or a proved period that gives them.
pub(crate) fn sequence(
    game: &HeapGame,
    play: Play,
    largest_heap: u64,
    control: &Control,
) -> Result<Sequence> {
    engine(play, None, control)?.sequence(game, largest_heap)
}

pub(crate) fn engine(play: Play, limit: Option<u64>, control: &Control) -> Result<Engine<'_>> {
    if limit.is_some_and(|limit| !(1..=MAX_LIMIT).contains(&limit)) {
        return Err(Error::input("--limit must be from 1 to 10^18 heaps"));
    }
    Ok(Engine { play, limit, level: grundy_core::simd::chosen()?, control })
}

/// The notation to read in place of `text`: Nimble's coins are Nim's heaps, and other games on
/// positions have no heap values.
fn as_heap_notation(text: &str) -> Result<&str> {
    match squashed(text).as_str() {
        "nimble" => Ok("nim"),
        _ if grundy_positions::is_position_game(text) => Err(Error::input(format!(
            "{:.60} is not played on heaps that add, so it has no sequence of values; try solve, \
             table or grid",
            text.trim()
        ))),
        _ => Ok(text),
    }
}

pub(crate) fn heap_game(text: &str) -> Result<HeapGame> {
    grundy_core::notation::heap_game(as_heap_notation(text)?)
}

/// The family that the notation or the file of games gives.
fn family(
    text: &str,
    lets: &[String],
    filter: Option<&str>,
    games: Option<&Path>,
    control: &Control,
) -> Result<Family> {
    let Some(path) = games else { return Family::parse(as_heap_notation(text)?, lets, filter) };
    if !text.is_empty() || !lets.is_empty() || filter.is_some() {
        return Err(Error::input("--games takes the place of a family, --let and --where"));
    }
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let mut list = ListBuilder::new()?;
    grundy_tables::games(path, &mut |line, text| {
        control.check()?;
        let added = as_heap_notation(text).and_then(|text| list.push(text));
        added.map_err(|error| error.within(format!("{}, line {line}", path.display())))
    })?;
    list.finish().map_err(|error| error.within(path.display()))
}

/// How a request names its games, for a message.
fn typed(text: &str, games: Option<&Path>) -> String {
    games.map_or_else(|| text.to_owned(), |path| format!("--games {}", path.display()))
}

/// Refuses to write over a file that the job also reads or keeps.
fn check_distinct(
    output: &crate::Output,
    checkpoint: Option<&Path>,
    games: Option<&Path>,
) -> Result<()> {
    let whole = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let roles = [
        ("the output", output.file.as_deref()),
        ("the figure", output.figure.as_deref()),
        ("the checkpoint", checkpoint),
        ("the list of games", games),
    ];
    let paths: Vec<_> =
        roles.iter().filter_map(|&(role, path)| Some((role, whole(path?)?))).collect();
    for (i, (role, path)) in paths.iter().enumerate() {
        if let Some((other, _)) = paths[..i].iter().find(|(_, other)| other == path) {
            return Err(Error::input(format!("{} is both {other} and {role}", path.display())));
        }
    }
    Ok(())
}

/// Writes a path into metadata even if it is not UTF-8.
fn lossy_path<S: serde::Serializer>(
    path: &Option<std::path::PathBuf>,
    to: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&path.as_deref().map(Path::to_string_lossy), to)
}
