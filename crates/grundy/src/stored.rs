//! Stored tables. A folder of a sweep's shards is the table that one run would have written.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use grundy_core::notation::is_rule_file;
use grundy_core::table::{Field, Metadata, Sink, Source};
use grundy_sweep::{merged_records, shards};
use grundy_tables::{Dataset, GameVisitor};
use tempfile::TempPath;

use crate::notation::listed_rule;
use crate::{Control, Error, Result};

/// The most bytes of a table that comes through a pipe, and how many are copied at a time.
const MAX_PIPED: u64 = 1 << 30;
const PIPED_AT_ONCE: u64 = 1 << 20;

/// Opens a file, a pipe, a folder of Parquet files, or standard input for `-`.
#[doc(hidden)]
pub fn open_table(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    if path == Path::new("-") {
        return Piped::open(io::stdin().lock(), shown(path), control);
    }
    if is_pipe(path) {
        let pipe = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
        return Piped::open(pipe, shown(path), control);
    }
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

/// What a message calls the table at `path`.
pub(crate) fn shown(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|about| about.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_: &Path) -> bool {
    false
}

/// A table from a stream, which is copied to a temporary file since tables are read several times.
struct Piped {
    table: Box<dyn Source>,
    copy: TempPath,
    name: String,
}

impl Piped {
    fn open(mut input: impl Read, name: String, control: &Control) -> Result<Box<dyn Source>> {
        let failed = |cause| Error::io("copy", Path::new(&name), cause);
        let (mut file, copy) = tempfile::NamedTempFile::new().map_err(failed)?.into_parts();
        let mut total = 0;
        while let bytes @ 1.. =
            io::copy(&mut input.by_ref().take(PIPED_AT_ONCE), &mut file).map_err(failed)?
        {
            control.check()?;
            total += bytes;
            if total > MAX_PIPED {
                return Err(Error::limit(format!("{name} is past 1 GiB; save it as a file")));
            }
        }
        let table =
            grundy_tables::open_with(&copy, control).map_err(|e| e.renaming(&copy, &name))?;
        Ok(Box::new(Self { table, copy, name }))
    }
}

impl Source for Piped {
    fn fields(&self) -> &[Field] {
        self.table.fields()
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.table.metadata()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        self.table.scan(columns, sink).map_err(|error| error.renaming(&self.copy, &self.name))
    }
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
