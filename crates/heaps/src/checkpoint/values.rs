//! A checkpoint of one game's values, in order, or of the history that stands for them.
//!
//! It is a log whose magic text is `grundy values` and the bytes 13, 10 and 0, and whose numbers are
//! little-endian. The first record has width 0 and a title, such as `0.6 in normal play`. The others
//! hold values from heap 0 on or, for the sieve, the gaps between P-positions. In version 2 the second
//! record is a `History`, in postcard's format. A file of version 1 becomes version 2 when its run
//! first saves a history.

use std::fmt::Display;
use std::path::Path;

use grundy_core::family::key::{self, Standing};
use grundy_core::sequence::{Play, Values};
use grundy_core::text::shortened;
use grundy_core::{Control, Result, each_width, memory};

use super::log::{FIRST_VERSION, Log, LogKind, WITH_HISTORY, number};
use crate::codes::moves::CodeMoves;
use crate::long::History;

/// The most values in a record.
const RECORD_VALUES: usize = 1 << 22;

/// What a checkpoint of a game's values says that it holds.
pub(crate) fn title(game: &impl Display, play: Play) -> String {
    format!(
        "{} in {} play",
        key::game(&game.to_string()),
        if play == Play::Misere { "misère" } else { "normal" }
    )
}

pub(crate) struct Checkpoint {
    log: Log,
    title: String,
    /// The values that the file holds.
    heaps: usize,
    /// The file's history until it is taken, the heaps that it stands for, and whether it knows its
    /// least period.
    history: Vec<u8>,
    progress: (u64, bool),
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
        let mut log = Log::open(path, LogKind::Values, title.as_bytes())?;
        let theirs = String::from_utf8_lossy(&log.read()?.0).into_owned();
        match key::standing(&theirs, title) {
            Standing::Current => {}
            Standing::Outdated => log.restart(FIRST_VERSION, &[title.as_bytes()])?,
            Standing::Other => {
                let [theirs, ours] = [&theirs, title].map(|title| shortened(title, 80));
                return Err(log.refusal(&format!("is a checkpoint of {theirs}, not of {ours}")));
            }
        }
        let (mut bytes, mut records) = log.read()?;
        let mut history = Vec::new();
        if log.version == WITH_HISTORY && records.next(&mut history)? != Some(0) {
            return Err(log.refusal("is damaged: it lacks its history"));
        }
        let most = log.length.min(limit);
        memory::require(most.into(), 0, || format!("the checkpoint {}", path.display()))?;
        values.reserve(most as usize)?;
        while (values.len() as u64) < limit
            && let Some(width) = records.next(&mut bytes)?
        {
            control.check()?;
            match (width, &mut *values) {
                (1, Values::U8(values)) => values.extend_from_slice(&bytes),
                (1 | 2 | 4, _) => bytes.chunks(width).for_each(|v| values.push(number(v) as u32)),
                _ => return Err(log.refusal("is damaged: a record has no known width")),
            }
        }
        let heaps = values.len();
        values.truncate(most as usize);
        Ok(Self { log, title: title.to_owned(), heaps, history, progress: (0, false) })
    }

    /// The file's history, if it goes further than its values. The game has these moves, if any.
    pub fn take_history(&mut self, moves: Option<&CodeMoves>) -> Result<Option<History>> {
        let bytes = std::mem::take(&mut self.history);
        if self.log.version != WITH_HISTORY {
            return Ok(None);
        }
        let history = moves.and_then(|moves| History::decode(&bytes, moves));
        let history =
            history.ok_or_else(|| self.log.refusal("is damaged: its history is unsound"))?;
        self.progress = (history.end, history.is_least);
        Ok((history.end > self.heaps as u64).then_some(history))
    }

    /// Makes `history` all that the file holds, unless the file goes as far already.
    pub fn save_history(&mut self, history: &History) -> Result<()> {
        let progress = (history.end, history.is_least);
        if progress <= self.progress || history.end < self.heaps as u64 {
            return Ok(());
        }
        self.log.restart(WITH_HISTORY, &[self.title.as_bytes(), &history.encode()])?;
        (self.heaps, self.progress) = (0, progress);
        Ok(())
    }

    /// Whether enough work has been done since the last save.
    pub fn is_due(&self) -> bool {
        self.log.is_due()
    }

    /// Appends the values that the file lacks.
    pub fn save(&mut self, values: &Values) -> Result<()> {
        if values.len() <= self.heaps || values.len() as u64 <= self.progress.0 {
            return Ok(());
        }
        let width = values.width();
        each_width!(values, values => for part in values[self.heaps..].chunks(RECORD_VALUES) {
            let bytes: Vec<u8> = part.iter().flat_map(|value| value.to_le_bytes()).collect();
            self.log.append(width, &bytes)?;
        });
        self.heaps = values.len();
        self.log.commit()
    }
}
