//! Keeps a job from writing over a file that it reads, or writing one file for two purposes.
//!
//! Whatever opens a user's file first [`claim`]s it. Outputs are drafts until the job ends, so a
//! clash does no harm whichever of its two claims comes first. The claims belong to the job's
//! thread, since a `.game` file is opened far from the code that knows the outputs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::durable::{AtomicFile, folder_of};
use crate::{Error, Result};

/// What a job uses a file for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Table,
    Games,
    Rule,
    Graph,
    Output,
    Figure,
    Checkpoint,
}

impl Purpose {
    fn is_input(self) -> bool {
        matches!(self, Self::Table | Self::Games | Self::Rule | Self::Graph)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Table => "the table",
            Self::Games => "the list of games",
            Self::Rule => "the game",
            Self::Graph => "the file of graphs",
            Self::Output => "the output",
            Self::Figure => "the figure",
            Self::Checkpoint => "the checkpoint",
        }
    }
}

/// Two paths are one file if they share either of these.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// The path with its links followed, which a file has before it exists.
    Place(PathBuf),
    /// The device and the inode, which hard links share.
    #[cfg(unix)]
    Node(u64, u64),
}

type Claims = HashMap<Identity, (Purpose, PathBuf)>;

thread_local! {
    /// Those of each job that this thread is in, the outermost first.
    static JOBS: RefCell<Vec<Claims>> = const { RefCell::new(Vec::new()) };
}

/// Runs `job`, whose claims end with it. Those of any job around it still hold.
pub(crate) fn as_job<T>(job: impl FnOnce() -> T) -> T {
    struct End;
    impl Drop for End {
        fn drop(&mut self) {
            JOBS.with_borrow_mut(Vec::pop);
        }
    }
    JOBS.with_borrow_mut(|jobs| jobs.push(Claims::new()));
    let _end = End;
    job()
}

/// Fails if the job would then write the file at `path` and also use it otherwise.
/// `-` is standard input.
pub fn claim(path: &Path, purpose: Purpose) -> Result<()> {
    let is_stdin = purpose.is_input() && path == Path::new("-");
    let identities = identities(if is_stdin { Path::new("/dev/stdin") } else { path });
    let path = if is_stdin { Path::new("standard input") } else { path };
    JOBS.with_borrow_mut(|jobs| {
        let mut earlier = jobs.iter().flat_map(|job| identities.iter().filter_map(|i| job.get(i)));
        let clashes =
            |other: Purpose| other != purpose && !(other.is_input() && purpose.is_input());
        if let Some((other, other_path)) = earlier.find(|(other, _)| clashes(*other)) {
            let mut both = [(purpose, path), (*other, other_path)];
            both.sort();
            let [(first, one), (second, two)] = both.map(|(why, at)| (why.name(), at.display()));
            return Err(Error::input(match path == other_path {
                true => format!("{one} is both {first} and {second}; choose another name"),
                false => format!(
                    "one file is both {first}, {one}, and {second}, {two}; choose another name"
                ),
            }));
        }
        if let Some(job) = jobs.last_mut() {
            job.extend(identities.into_iter().map(|known| (known, (purpose, path.to_owned()))));
        }
        Ok(())
    })
}

/// Claims a file that the job writes, and opens its draft.
pub fn draft(path: &Path, purpose: Purpose) -> Result<AtomicFile> {
    claim(path, purpose).and_then(|()| AtomicFile::create(path))
}

fn identities(path: &Path) -> Vec<Identity> {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    let place = path.canonicalize().ok().or_else(in_folder).map(Identity::Place);
    #[cfg(unix)]
    let node = {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| Identity::Node(file.dev(), file.ino()))
    };
    #[cfg(not(unix))]
    let node = None;
    place.into_iter().chain(node).collect()
}
