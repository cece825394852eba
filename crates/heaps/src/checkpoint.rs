//! A file of one game's values that only ever grows, and is whole at every moment.
//!
//! New values are appended as records and flushed; only then does one small write to the header
//! move the end of the file's contents past them. docs/take-and-break.md gives the layout.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use grundy_core::durable::AtomicFile;
use grundy_core::sequence::{Play, Values};
use grundy_core::text::shortened;
use grundy_core::{Control, Error, HeapGame, Result, each_width};

use crate::memory;

const MAGIC: &[u8; 16] = b"grundy values\r\n\0";
const VERSION: u32 = 1;
/// The header: the magic, the version, the length of the contents, and that length's checksum.
const LENGTH_AT: u64 = 20;
const HEADER: u64 = 32;
/// A record starts with its payload's length, the bytes a value, and a checksum of both and of
/// the payload. The first record names the game, with 0 bytes a value.
const RECORD_HEADER: usize = 12;
/// The most values in a record.
const RECORD_VALUES: usize = 1 << 22;
/// The work that a killed run may lose. Each save waits for the disk twice.
const INTERVAL: Duration = Duration::from_secs(1);

/// What a checkpoint of a game's values says that it holds.
pub(crate) fn title(game: &HeapGame, play: Play) -> String {
    format!("{game} in {} play", if play == Play::Misere { "misère" } else { "normal" })
}

/// An open checkpoint, locked against other runs.
pub(crate) struct Checkpoint {
    file: File,
    path: PathBuf,
    /// The bytes and the values that the file holds.
    length: u64,
    heaps: usize,
    saved: Instant,
}

impl Checkpoint {
    /// Opens or creates the checkpoint with this title, and reads at most `limit` of its values.
    pub fn open(
        path: &Path,
        title: &str,
        limit: u64,
        control: &Control,
        values: &mut Values,
    ) -> Result<Self> {
        if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
            let first = record(0, title.as_bytes());
            let length = sealed(HEADER + first.len() as u64);
            let bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &length, &first].concat();
            AtomicFile::create(path)?.commit_bytes(&bytes)?;
        }
        let file = File::options().read(true).write(true).open(path);
        let file = file.map_err(|cause| Error::io("open", path, cause))?;
        // Some network file systems have no locks; they can still hold a checkpoint.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let path = path.display();
            return Err(Error::input(format!("another run is using the checkpoint {path}")));
        }
        let mut checkpoint =
            Self { file, path: path.to_owned(), length: 0, heaps: 0, saved: Instant::now() };
        checkpoint.load(title, limit, control, values)?;
        Ok(checkpoint)
    }

    fn load(
        &mut self,
        title: &str,
        limit: u64,
        control: &Control,
        values: &mut Values,
    ) -> Result<()> {
        let unreadable = |cause| Error::io("read", &self.path, cause);
        let mut header = Vec::new();
        (&self.file).take(HEADER).read_to_end(&mut header).map_err(unreadable)?;
        let size = self.file.metadata().map_err(unreadable)?.len();
        if !header.starts_with(MAGIC) {
            return Err(self.refusal("is not a checkpoint of one take-and-break game"));
        } else if size < HEADER {
            return Err(self.refusal("is damaged: it was cut short"));
        }
        let version = number(&header[MAGIC.len()..LENGTH_AT as usize]);
        self.length = number(&header[LENGTH_AT as usize..][..8]);
        if version != u64::from(VERSION) {
            let fault = format!("has checkpoint format {version}, but this program has {VERSION}");
            return Err(self.refusal(&fault));
        } else if header[LENGTH_AT as usize..] != sealed(self.length) {
            return Err(self.refusal("is damaged: its header fails its checksum"));
        } else if size < self.length {
            return Err(self.refusal("is damaged: it was cut short"));
        }
        let (mut at, mut payload) = (HEADER, Vec::new());
        self.read_record(&mut at, &mut payload)?;
        if payload != title.as_bytes() {
            let [theirs, ours] =
                [&String::from_utf8_lossy(&payload), title].map(|t| shortened(t, 80));
            return Err(self.refusal(&format!("is a checkpoint of {theirs}, not of {ours}")));
        }
        let most = self.length.min(limit);
        memory::require(most.into(), 0, || format!("the checkpoint {}", self.path.display()))?;
        memory::reserve(values, most as usize)?;
        while at < self.length && (self.heaps as u64) < limit {
            control.check()?;
            let width = self.read_record(&mut at, &mut payload)?;
            match (width, &mut *values) {
                (1, Values::U8(values)) => values.extend_from_slice(&payload),
                (1 | 2 | 4, _) => payload.chunks(width).for_each(|v| values.push(number(v) as u32)),
                _ => return Err(self.refusal("is damaged: a record has no known width")),
            }
            self.heaps = values.len();
        }
        values.truncate(most as usize);
        Ok(())
    }

    /// Reads the record at `at` and moves past it. Returns the bytes a value.
    fn read_record(&self, at: &mut u64, payload: &mut Vec<u8>) -> Result<usize> {
        let start = *at;
        let damaged = || self.refusal(&format!("is damaged at or after byte {start}"));
        let mut read = |count: u64, bytes: &mut Vec<u8>| {
            *at += count;
            if *at > self.length {
                return Err(damaged());
            }
            bytes.resize(count as usize, 0);
            (&self.file).read_exact(bytes).map_err(|cause| Error::io("read", &self.path, cause))
        };
        let mut header = Vec::new();
        read(RECORD_HEADER as u64, &mut header)?;
        read(number(&header[..4]), payload)?;
        let width = number(&header[4..8]) as usize;
        if header != record_header(width, payload) {
            return Err(damaged());
        }
        Ok(width)
    }

    fn refusal(&self, fault: &str) -> Error {
        let path = self.path.display();
        Error::input(format!(
            "{path} {fault}. It is left as it was: delete it, or name another file"
        ))
    }

    /// Whether enough work has been done since the last save.
    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= INTERVAL
    }

    /// Appends the values that the file lacks.
    pub fn save(&mut self, values: &Values) -> Result<()> {
        if values.len() > self.heaps {
            self.append(values).map_err(|cause| Error::io("write", &self.path, cause))?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    fn append(&mut self, values: &Values) -> io::Result<()> {
        // A killed run may have left part of a record past the end.
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length))?;
        let width = memory::width(values) as usize;
        each_width!(values, values => for part in values[self.heaps..].chunks(RECORD_VALUES) {
            let payload: Vec<u8> = part.iter().flat_map(|value| value.to_le_bytes()).collect();
            self.file.write_all(&record(width, &payload))?;
        });
        let length = self.file.stream_position()?;
        self.file.sync_data()?;
        self.file.seek(SeekFrom::Start(LENGTH_AT))?;
        self.file.write_all(&sealed(length))?;
        (self.length, self.heaps) = (length, values.len());
        self.file.sync_data()
    }
}

/// A little-endian number.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The length of the contents, with its checksum.
fn sealed(length: u64) -> Vec<u8> {
    let length = length.to_le_bytes();
    [&length[..], &crc32fast::hash(&length).to_le_bytes()].concat()
}

fn record_header(width: usize, payload: &[u8]) -> Vec<u8> {
    let sizes = [payload.len(), width].map(|size| (size as u32).to_le_bytes()).concat();
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&sizes);
    checksum.update(payload);
    [&sizes[..], &checksum.finalize().to_le_bytes()].concat()
}

fn record(width: usize, payload: &[u8]) -> Vec<u8> {
    [&record_header(width, payload), payload].concat()
}
