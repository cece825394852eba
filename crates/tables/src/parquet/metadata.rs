//! A folder of shards as one table: their order, and the metadata that one run would have written.

use std::path::Path;

use grundy_core::{Error, Result};
use serde_json::{Map, Value};

use super::footer::Shard;

/// The keys of a summary that count games or rows.
const COUNTS: [&str; 7] =
    ["games", "proved", "conjectured", "open", "counterexamples", "undecided", "rows"];
/// The unproved games that a summary names.
const UNPROVED_NAMED: usize = 10;
/// The missing shards that a message names.
const MISSING_NAMED: usize = 8;

/// Part I of N, if the file was written with `--shard I/N`.
fn place(shard: &Shard) -> Option<(u64, u64)> {
    let pair = &shard.metadata.as_ref()?["request"]["shard"];
    pair[0].as_u64().zip(pair[1].as_u64())
}

/// What must be alike in the shards of one sweep. A list of games may lie elsewhere on each machine.
fn sweep_of(shard: &Shard) -> Option<(u64, Vec<(&String, &Value)>)> {
    let request = shard.metadata.as_ref()?["request"].as_object()?.iter();
    let alike = request.filter(|(key, _)| !matches!(key.as_str(), "shard" | "games"));
    Some((place(shard)?.1, alike.collect()))
}

/// Puts the shards of a sweep in their order. A gap or a stray is refused, since a record or a
/// counterexample could hide there.
pub(super) fn arrange(folder: &Path, shards: &mut [Shard]) -> Result<()> {
    let Some((_, parts)) = shards.iter().find_map(place) else { return Ok(()) };
    let pair = |one: &Shard, other: &Shard, fault: &str| {
        Err(Error::input(format!("{} and {} {fault}", one.path.display(), other.path.display())))
    };
    if let Some(stray) = shards.iter().find(|shard| sweep_of(shard) != sweep_of(&shards[0])) {
        return pair(&shards[0], stray, "are not shards of one sweep");
    }
    shards.sort_by_key(place);
    if let Some(twins) = shards.windows(2).find(|two| place(&two[0]) == place(&two[1])) {
        return pair(&twins[0], &twins[1], "are the same shard");
    }
    let is_missing =
        |&part: &u64| shards.binary_search_by_key(&Some((part, parts)), place).is_err();
    let missing = (0..parts).filter(is_missing).take(MISSING_NAMED);
    let named: Vec<String> = missing.map(|part| part.to_string()).collect();
    if named.is_empty() {
        return Ok(());
    }
    let (present, more) = (shards.len(), if named.len() == MISSING_NAMED { ", …" } else { "" });
    Err(Error::input(format!(
        "{} holds only {present} of a sweep's {parts} shards (it lacks {}{more}); finish the \
         sweep, or name one shard's file",
        folder.display(),
        named.join(", ")
    )))
}

/// What the files' metadata have in common, with their summaries added up.
pub(super) fn merged(shards: &[Shard]) -> Option<Value> {
    let all: Vec<&Value> =
        shards.iter().map(|shard| shard.metadata.as_ref()).collect::<Option<_>>()?;
    let mut merged = all[0].clone();
    for section in ["request", "summary"] {
        let Some(Value::Object(entries)) = merged.get_mut(section) else { continue };
        let entry = |key: &String| {
            let values: Vec<&Value> = all.iter().map(|one| &one[section][key]).collect();
            let value = match (section, key.as_str()) {
                ("request", "shard") => Value::Null,
                ("summary", key) => summed(key, &values).or_else(|| common(&values))?,
                _ => common(&values)?,
            };
            Some((key.clone(), value))
        };
        *entries = entries.keys().filter_map(entry).collect::<Map<_, _>>();
    }
    Some(merged)
}

fn common(values: &[&Value]) -> Option<Value> {
    values.iter().all(|value| *value == values[0]).then(|| values[0].clone())
}

fn summed(key: &str, values: &[&Value]) -> Option<Value> {
    let values = values.iter().copied();
    match key {
        // Of equals this takes the last, so it goes backwards: ties go to the earlier game.
        "longest" => values.rev().max_by_key(|longest| longest["period"].as_u64()).cloned(),
        "unproved" => {
            let games = values.filter_map(Value::as_array).flatten();
            Some(games.take(UNPROVED_NAMED).cloned().collect())
        }
        _ if COUNTS.contains(&key) => {
            let mut counts = values.map(Value::as_u64);
            counts.try_fold(0u64, |sum, count| sum.checked_add(count?)).map(Value::from)
        }
        _ => None,
    }
}
