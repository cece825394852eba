//! Stored tables. A folder of a sweep's shards is the table that one run would have written.

use std::path::Path;

use grundy_core::notation::is_rule_file;
use grundy_core::table::{Metadata, Source};
use grundy_sweep::{merged_records, shards};
use grundy_tables::{Dataset, GameVisitor};

use crate::notation::listed_rule;
use crate::{Control, Error, Result};

/// Opens a file, or a folder of Parquet files.
#[doc(hidden)]
pub fn open_table(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    if !path.is_dir() {
        return grundy_tables::open_with(path, control);
    }
    let folder = Dataset::open(path, control)?;
    let files: Vec<_> =
        folder.files().map(|(path, metadata)| shards::Stored { path, metadata }).collect();
    let order = shards::order(path, &files)?;
    let all: Option<Vec<Metadata>> = order.iter().map(|&i| files[i].metadata.cloned()).collect();
    let folder = folder.arranged(&order, all.as_deref().map(shards::merged));
    if let Some(all @ [_, _, ..]) = all.as_deref()
        && let Some(records) =
            merged_records(&folder, all, control).map_err(|e| e.within(path.display()))?
    {
        return Ok(Box::new(records));
    }
    Ok(Box::new(folder))
}

/// Visits the games of a list or a table, each with its line or row number. A `.game` file in a
/// list comes as its rule.
#[doc(hidden)]
pub fn listed_games(path: &Path, control: &Control, visit: &mut GameVisitor) -> Result<()> {
    match path.is_dir() {
        true => grundy_tables::games_of(&*open_table(path, control)?, path, visit),
        false => grundy_tables::games(path, &mut |line, game| match is_rule_file(game) {
            true => {
                let place = |error: Error| error.within(format!("{}, line {line}", path.display()));
                visit(line, &listed_rule(path, game).map_err(place)?)
            }
            false => visit(line, game),
        }),
    }
}
