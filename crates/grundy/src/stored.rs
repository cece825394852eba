//! Stored tables. A folder of a sweep's shards is the table that one run would have written.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use grundy_core::claims::{Purpose, claim};
use grundy_core::table::{Field, Metadata, Sink, Source};
use grundy_sweep::{merged_records, shards};
pub(crate) use grundy_tables::shown;
use grundy_tables::{Dataset, unfolded};
use tempfile::TempPath;

use crate::{Control, Error, Result};

/// The most bytes of a table that comes through a pipe, and how many are copied at a time.
const MAX_PIPED: u64 = 1 << 30;
const PIPED_AT_ONCE: u64 = 1 << 20;

/// Opens a file, a pipe, a folder of Parquet files, or standard input for `-`.
pub fn open_table(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    unfolded(Box::new(Opened::new(path, true, control)?), false, control)
}

/// The same for a job that takes the columns by their meaning, and shows none of their names.
pub(crate) fn open_for_meaning(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    unfolded(Box::new(Opened::new(path, false, control)?), true, control)
}

fn file_or_folder(path: &Path, control: &Control) -> Result<Box<dyn Source>> {
    if !path.is_dir() {
        return grundy_tables::open_with(path, control);
    }
    let folder = Dataset::open(path, control)?;
    let files: Vec<_> =
        folder.files().map(|(path, metadata)| shards::Stored { path, metadata }).collect();
    files.iter().try_for_each(|file| claim(file.path, Purpose::Table))?;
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

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|about| about.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_: &Path) -> bool {
    false
}

/// A user's file, or what a stream held in a temporary one, since tables are read several times.
pub(crate) struct Saved {
    path: PathBuf,
    name: String,
    _copy: Option<TempPath>,
}

impl Saved {
    /// It is copied if `path` is a pipe, or `-` for standard input.
    pub fn new(path: &Path, control: &Control) -> Result<Self> {
        let name = shown(path);
        let failed = |cause| Error::io("read", Path::new(&name), cause);
        let mut input: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin().lock()),
            false if is_pipe(path) => Box::new(File::open(path).map_err(failed)?),
            false => return Ok(Self { path: path.to_owned(), name, _copy: None }),
        };
        let (mut file, path) = tempfile::NamedTempFile::new().map_err(failed)?.into_parts();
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
        Ok(Self { path: path.to_path_buf(), name, _copy: Some(path) })
    }

    /// What `read` makes of the file. An error calls it by the name that the user knows.
    pub fn read<T>(&self, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        read(&self.path).map_err(|error| error.renaming(&self.path, &self.name))
    }
}

struct Opened {
    table: Box<dyn Source>,
    file: Saved,
    /// Whether the name of a column that is read may be copied too.
    copies_names: bool,
}

impl Opened {
    fn new(path: &Path, copies_names: bool, control: &Control) -> Result<Self> {
        claim(path, Purpose::Table)?;
        let file = Saved::new(path, control)?;
        Ok(Self { table: file.read(|path| file_or_folder(path, control))?, file, copies_names })
    }
}

impl Source for Opened {
    fn fields(&self) -> &[Field] {
        self.table.fields()
    }

    fn metadata(&self) -> Option<&Metadata> {
        self.table.metadata()
    }

    fn has_header(&self) -> bool {
        self.table.has_header()
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        let mut copied = columns.iter().filter(|_| self.copies_names);
        let named = copied.try_for_each(|&column| self.table.check_name(column));
        self.file.read(|_| named.and_then(|()| self.table.scan(columns, sink)))
    }
}
