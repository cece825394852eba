//! Checkpoints, as a file of records that only grows.
//!
//! The header is `MAGIC`, the format version (u32), the committed length (u64) and a CRC-32 of
//! those. Each record is its length (u32), its CRC-32 and its bytes in postcard's format; the first
//! is the request. A commit flushes the records to the disk and only then rewrites the header, so
//! whatever lies past the committed length is a crash's debris, and any fault before it is damage.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::durable::AtomicFile;
use grundy_core::text::shortened;
use grundy_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 16] = b"grundy journal\n\0";
const VERSION: u32 = 1;
const HEADER: usize = 32;

/// A run commits each time it has grown by this fraction, within the two bounds below. That is
/// the work that a crash can lose.
const LOST_FRACTION: u32 = 20;
const SHORTEST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// What a checkpoint belongs to.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Equal for two requests only if one can go on from the other.
    pub key: String,
    /// For a message.
    pub description: String,
}

/// An open checkpoint whose records are of type `R`.
pub struct Journal<R> {
    file: BufWriter<File>,
    path: PathBuf,
    length: u64,
    started: Instant,
    next_commit: Instant,
    records: PhantomData<fn(R)>,
}

fn header(length: u64) -> Vec<u8> {
    let fields = [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
    [&fields[..], &crc32fast::hash(&fields).to_le_bytes()].concat()
}

fn framed(record: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(record, vec![0; 8]).expect("records are plain data");
    let length = u32::try_from(bytes.len() - 8).expect("records are far below 4 GB");
    let checksum = crc32fast::hash(&bytes[8..]);
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes[4..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// The next record's bytes, if they are sound.
fn unframed(reader: &mut impl Read) -> Option<Vec<u8>> {
    let mut word = || {
        let mut bytes = [0; 4];
        reader.read_exact(&mut bytes).ok().map(|()| u32::from_le_bytes(bytes))
    };
    let (length, checksum) = (word()?, word()?);
    let mut bytes = Vec::new();
    reader.take(length.into()).read_to_end(&mut bytes).ok()?;
    (bytes.len() == length as usize && crc32fast::hash(&bytes) == checksum).then_some(bytes)
}

impl<R: Serialize + DeserializeOwned> Journal<R> {
    /// Opens or starts the checkpoint at `path`, and gives its records to `replay`, but only after
    /// all of them are found sound. A file that is refused stays as it was.
    pub fn open(
        path: &Path,
        request: &Request,
        mut replay: impl FnMut(R) -> Result<()>,
    ) -> Result<Self> {
        let failed = |cause| Error::io("use the checkpoint", path, cause);
        let refused = |why: &str| {
            let path = path.display();
            Error::input(format!("the checkpoint {path} {why}; delete it or give another path"))
        };
        if path.metadata().map_or(true, |file| !file.is_file() || file.len() == 0) {
            let first = framed(request);
            let bytes = [header((HEADER + first.len()) as u64), first].concat();
            AtomicFile::create(path)?.commit_bytes(&bytes)?;
        }
        let mut file = File::options().read(true).write(true).open(path).map_err(failed)?;
        // A file system without locks, as some clusters have, is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed(io::Error::other("another run is using it")));
        }

        let mut head = Vec::new();
        (&file).take(HEADER as u64).read_to_end(&mut head).map_err(failed)?;
        if !head.starts_with(&MAGIC[..head.len().min(MAGIC.len())]) {
            return Err(refused("is damaged, or from another kind of request, or no checkpoint"));
        }
        let damaged = || refused("is damaged");
        let head: [u8; HEADER] = head.try_into().map_err(|_| damaged())?;
        if head[28..] != crc32fast::hash(&head[..28]).to_le_bytes() {
            return Err(damaged());
        }
        if head[16..20] != VERSION.to_le_bytes() {
            return Err(refused("was written by a newer version of Grundy"));
        }
        let length = u64::from_le_bytes(head[20..28].try_into().expect("eight bytes"));

        for replaying in [false, true] {
            file.seek(SeekFrom::Start(HEADER as u64)).map_err(failed)?;
            let mut reader = BufReader::new(&file).take(length.saturating_sub(HEADER as u64));
            let first = unframed(&mut reader).ok_or_else(damaged)?;
            let theirs: Request = postcard::from_bytes(&first).map_err(|_| damaged())?;
            if theirs.key != request.key {
                let theirs = shortened(&theirs.description, 200);
                return Err(refused(&format!("is from another request ({theirs})")));
            }
            while reader.limit() > 0 {
                let bytes = unframed(&mut reader).ok_or_else(damaged)?;
                if replaying {
                    replay(postcard::from_bytes(&bytes).map_err(|_| damaged())?)?;
                }
            }
        }
        file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        let (file, path, started) = (BufWriter::new(file), path.to_owned(), Instant::now());
        let next_commit = started + SHORTEST_WAIT;
        Ok(Self { file, path, length, started, next_commit, records: PhantomData })
    }

    /// Adds a record, which counts from the next commit on.
    pub fn append(&mut self, record: &R) -> Result<()> {
        let bytes = framed(record);
        self.length += bytes.len() as u64;
        self.file.write_all(&bytes).map_err(|cause| self.failed(cause))
    }

    /// Whether it is time for a commit.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next_commit
    }

    /// Adds a record, and makes it and those before it last.
    pub fn commit(&mut self, record: &R) -> Result<()> {
        self.append(record)?;
        let mut write = || {
            self.file.flush()?;
            let file = self.file.get_mut();
            file.sync_data()?;
            file.rewind()?;
            file.write_all(&header(self.length))?;
            file.sync_data()?;
            file.seek(SeekFrom::End(0))
        };
        write().map_err(|cause| self.failed(cause))?;
        let wait = (self.started.elapsed() / LOST_FRACTION).clamp(SHORTEST_WAIT, LONGEST_WAIT);
        self.next_commit = Instant::now() + wait;
        Ok(())
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io("write the checkpoint", &self.path, cause)
    }
}
