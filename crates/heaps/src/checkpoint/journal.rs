//! A checkpoint whose records are plain data, in postcard's format.

use std::marker::PhantomData;
use std::path::Path;

use grundy_core::family::key::{Standing, standing};
use grundy_core::sequence::Play;
use grundy_core::text::shortened;
use grundy_core::{Error, Game, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::log::{FIRST_VERSION, Log, LogKind};

/// What a checkpoint belongs to.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Equal for two requests only if one can go on from the other.
    pub key: String,
    /// For a message.
    pub description: String,
}

/// A checkpoint knows a game by its name, so the name must fix the moves.
pub fn allow_checkpoint(game: &Game) -> Result<()> {
    if game.is_notation() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} keeps no checkpoint, since one could not tell if its rules have changed",
        game.title()
    )))
}

/// A part of a checkpoint's key.
pub fn misere_flag(play: Play) -> &'static str {
    if play == Play::Misere { " --misere" } else { "" }
}

/// Another.
pub fn limit_flag(limit: Option<u64>) -> String {
    limit.map_or(String::new(), |limit| format!(" --limit {limit}"))
}

/// An open checkpoint whose records are of type `R`.
pub struct Journal<R>(Log, PhantomData<fn(R)>);

fn encoded(record: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(record).expect("records are plain data")
}

/// The key of the request that the checkpoint at `path` belongs to, if there is one to read.
pub fn key_of(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?;
    let (first, _) = Log::open(path, LogKind::Journal, &[]).ok()?.read().ok()?;
    postcard::from_bytes(&first).ok().map(|request: Request| request.key)
}

impl<R: Serialize + DeserializeOwned> Journal<R> {
    /// Opens or starts the checkpoint at `path`, and gives its records to `replay`, but only after
    /// all of them are found sound.
    pub fn open(
        path: &Path,
        request: &Request,
        mut replay: impl FnMut(R) -> Result<()>,
    ) -> Result<Self> {
        let mut log = Log::open(path, LogKind::Journal, &encoded(request))?;
        let theirs = postcard::from_bytes(&log.read()?.0);
        let theirs: Request = theirs.map_err(|_| log.refusal("is damaged"))?;
        match standing(&theirs.key, &request.key) {
            Standing::Current => {}
            Standing::Outdated => log.restart(FIRST_VERSION, &[&encoded(request)])?,
            Standing::Other => {
                let theirs = shortened(&theirs.description, 200);
                return Err(
                    log.refusal(&format!("is a checkpoint from another request ({theirs})"))
                );
            }
        }
        let damaged = |_| log.refusal("is damaged");
        for replaying in [false, true] {
            let (mut bytes, mut records) = log.read()?;
            while records.next(&mut bytes)?.is_some() {
                if replaying {
                    replay(postcard::from_bytes(&bytes).map_err(damaged)?)?;
                }
            }
        }
        Ok(Self(log, PhantomData))
    }

    /// Adds a record, which counts from the next commit on.
    pub fn append(&mut self, record: &R) -> Result<()> {
        self.0.append(0, &encoded(record))
    }

    /// Whether it is time for a commit.
    pub(super) fn is_due(&self) -> bool {
        self.0.is_due()
    }

    /// Adds a record, and makes it and those before it last.
    pub fn commit(&mut self, record: &R) -> Result<()> {
        self.append(record)?;
        self.0.commit()
    }

    /// Commits a record, if that is due or must be `now`.
    pub fn save(&mut self, now: bool, record: impl FnOnce() -> R) -> Result<()> {
        if now || self.is_due() { self.commit(&record()) } else { Ok(()) }
    }
}
