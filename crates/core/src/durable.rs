//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{Builder, JoinHandle};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A long file goes to the disk in parts of at least this size, so that its commit has little to wait for.
const PART_BYTES: usize = 8 << 20;

/// An output that is written beside its path under a hidden name and renamed by
/// [`AtomicFile::commit`]. Dropping it leaves the path as it was.
#[derive(Debug)]
pub struct AtomicFile {
    draft: NamedTempFile,
    path: PathBuf,
    /// The flush of the last part, and the bytes since it began.
    flushing: Option<JoinHandle<io::Result<()>>>,
    unflushed: usize,
}

impl AtomicFile {
    /// Opens the draft, so that an unwritable path is found before any work is done.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| Error::io("write", path, cause))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Follow a link, so that the rename replaces its target and not the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let older = fs::metadata(&path).ok();
        match &older {
            Some(older) if older.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(older) if !older.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Some(_) => drop(File::options().append(true).open(&path)?),
            None if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::Error::other("it names a folder"));
            }
            // A name that the file system refuses, such as one too long.
            None => drop(path.try_exists()?),
        }
        let folder = folder_of(&path);
        if !folder.is_dir() {
            let cause = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::other(cause));
        }
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let prefix = format!(".grundy-{:08x}-", crc32fast::hash(name));
        remove_abandoned(folder, &prefix);
        let draft =
            tempfile::Builder::new().prefix(&prefix).suffix(".part").make_in(folder, |name| {
                File::options().read(true).write(true).create_new(true).open(name)
            })?;
        // The lock says that the draft is alive. Windows' would also keep its readers out.
        if cfg!(unix) {
            draft.as_file().try_lock().ok();
        }
        if let Some(older) = older {
            draft.as_file().set_permissions(older.permissions())?;
        }
        Ok(Self { draft, path, flushing: None, unflushed: 0 })
    }

    /// Where the file will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the bytes are until the commit.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Flushes the draft to the disk and gives it its name.
    pub fn commit(mut self) -> Result<()> {
        let flushed = self.await_part();
        let failed = |cause| Error::io("write", &self.path, cause);
        flushed.and_then(|()| synced(self.draft.as_file().sync_all())).map_err(failed)?;
        let file = self.draft.persist(&self.path).map_err(|e| failed(e.error))?;
        // A process that is being started holds a copy of the open file, and would keep its lock.
        file.unlock().ok();
        // Not every system can flush a folder; the file is whole either way.
        if let Ok(folder) = File::open(folder_of(&self.path)) {
            folder.sync_all().ok();
        }
        Ok(())
    }

    /// The system reports a failed flush only once, so no part's answer may be dropped.
    fn await_part(&mut self) -> io::Result<()> {
        self.flushing.take().map_or(Ok(()), |part| part.join().expect("a flush does not panic"))
    }

    /// Writes `bytes` as the rest of the file, and commits it.
    pub fn commit_bytes(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|cause| Error::io("write", &self.path, cause))?;
        self.commit()
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unflushed >= PART_BYTES && self.flushing.iter().all(JoinHandle::is_finished) {
            self.await_part()?;
            let file = self.draft.as_file().try_clone()?;
            self.flushing = Some(Builder::new().spawn(move || synced(file.sync_data()))?);
            self.unflushed = 0;
        }
        self.draft.as_file_mut().write(bytes).inspect(|written| self.unflushed += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.as_file_mut().flush()
    }
}

/// The result of flushing a file to the disk. A file system that cannot do it, such as an SMB share
/// on macOS, has the bytes all the same. Any other failure may mean that they are lost.
pub fn synced(result: io::Result<()>) -> io::Result<()> {
    // ENOTSUP and ENOTTY on macOS, and ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED on Windows,
    // have no kind of their own.
    let codes: &[i32] = match std::env::consts::OS {
        "macos" => &[45, 25],
        "windows" => &[1, 50],
        _ => &[],
    };
    result.or_else(|cause| match cause.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ if cause.raw_os_error().is_some_and(|code| codes.contains(&code)) => Ok(()),
        _ => Err(cause),
    })
}

/// Removes the drafts of one output that runs left behind when they were killed.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(prefix) && name.ends_with(".part"));
        let is_free = || {
            File::options()
                .append(true)
                .open(entry.path())
                .is_ok_and(|draft| draft.try_lock().is_ok())
        };
        if cfg!(unix) && is_draft && is_free() {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_to_sync_is_forgiven() {
        let is_kept = |code| synced(Err(io::Error::from_raw_os_error(code))).is_ok();
        let (einval, enotsup, eio, enospc) = (22, 95, 5, 28);
        assert_eq!([einval, enotsup, eio, enospc].map(is_kept), [true, true, false, false]);
    }

    #[test]
    fn a_file_of_several_parts_appears_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long");
        let bytes = Vec::from_iter((0..3 * PART_BYTES + 5).map(|at| (at % 251) as u8));
        let written = || {
            let mut file = AtomicFile::create(&path).unwrap();
            bytes.chunks(1 << 20).for_each(|chunk| file.write_all(chunk).unwrap());
            assert!(file.flushing.is_some());
            file
        };
        drop(written());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        written().commit().unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
    }
}
