//! A checkpoint of one game's values, in order.

use std::fmt::Display;
use std::path::Path;

use grundy_core::sequence::{Play, Values};
use grundy_core::text::shortened;
use grundy_core::{Control, Result, each_width};

use super::{Contents, Log, number};
use crate::memory;

/// The most values in a record.
const RECORD_VALUES: usize = 1 << 22;

/// What a checkpoint of a game's values says that it holds.
pub(crate) fn title(game: &impl Display, play: Play) -> String {
    format!("{game} in {} play", if play == Play::Misere { "misère" } else { "normal" })
}

pub(crate) struct Checkpoint {
    log: Log,
    /// The values that the file holds.
    heaps: usize,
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
        let log = Log::open(path, Contents::Values, title.as_bytes())?;
        let (mut bytes, mut records) = log.read()?;
        if bytes != title.as_bytes() {
            let [theirs, ours] =
                [&String::from_utf8_lossy(&bytes), title].map(|t| shortened(t, 80));
            return Err(log.refusal(&format!("is a checkpoint of {theirs}, not of {ours}")));
        }
        let most = log.length.min(limit);
        memory::require(most.into(), 0, || format!("the checkpoint {}", path.display()))?;
        memory::reserve(values, most as usize)?;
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
        Ok(Self { log, heaps })
    }

    /// Whether enough work has been done since the last save.
    pub fn is_due(&self) -> bool {
        self.log.is_due()
    }

    /// Appends the values that the file lacks.
    pub fn save(&mut self, values: &Values) -> Result<()> {
        if values.len() <= self.heaps {
            return Ok(());
        }
        let width = memory::width(values) as usize;
        each_width!(values, values => for part in values[self.heaps..].chunks(RECORD_VALUES) {
            let bytes: Vec<u8> = part.iter().flat_map(|value| value.to_le_bytes()).collect();
            self.log.append(width, &bytes)?;
        });
        self.heaps = values.len();
        self.log.commit()
    }
}
