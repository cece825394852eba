//! Tables that wait on disk.

use std::path::{Path, PathBuf};

use grundy_core::table::{Batch, Field, Metadata, Source};
use grundy_tables::{FORMAT_VERSION, Writer};
use tempfile::TempDir;

use crate::{Error, Result, VERSION};

/// A user's own table has no request, but it still says which format it is in.
pub(crate) fn bare_metadata() -> Metadata {
    let (format_version, version) = (Some(FORMAT_VERSION), Some(VERSION.to_owned()));
    Metadata { format_version, version, ..Metadata::default() }
}

/// A temporary Parquet copy of a table, for what must see it whole.
pub(crate) struct Spool {
    writer: Writer,
    folder: TempDir,
}

impl Spool {
    pub fn create(parent: &Path, fields: &[Field]) -> Result<Self> {
        let folder = scratch_folder(parent)?;
        Ok(Self { writer: Writer::create(&spool_in(&folder), fields)?, folder })
    }

    pub fn write(&mut self, batch: Batch) -> Result<()> {
        self.writer.write(batch)
    }

    pub fn finish(self, metadata: &Metadata) -> Result<Spooled> {
        self.writer.finish(metadata)?;
        Spooled::open(self.folder)
    }
}

/// A job's table, kept on disk for as long as it is read.
pub(crate) struct Spooled {
    pub table: Box<dyn Source>,
    _folder: TempDir,
}

impl Spooled {
    /// The table that `write` puts at a temporary path.
    pub fn written(write: impl FnOnce(PathBuf) -> Result<()>) -> Result<Self> {
        let folder = scratch_folder(&std::env::temp_dir())?;
        write(spool_in(&folder)).and_then(|()| Self::open(folder))
    }

    fn open(folder: TempDir) -> Result<Self> {
        Ok(Self { table: grundy_tables::open(&spool_in(&folder))?, _folder: folder })
    }
}

fn scratch_folder(parent: &Path) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix(".grundy-").tempdir_in(parent);
    folder.map_err(|cause| Error::io("write in", parent, cause))
}

fn spool_in(folder: &TempDir) -> PathBuf {
    folder.path().join("rows.parquet")
}
