//! A game's values as a table that is made as it is read, for figures.

use std::ops::RangeInclusive;

use grundy_core::Game;
use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Field, Metadata, Sink, Source};
use grundy_sequencer::Analyst;
use grundy_sequencer::{Learnt, Stretch};

use super::{ValuesRequest, ValuesSummary, at_of};
use crate::delivery::metadata;
use crate::{Control, Result};

const BATCH: u64 = 1 << 16;

pub(crate) struct ValuesSource {
    sequence: Stretch,
    heaps: RangeInclusive<u64>,
    fields: [Field; 2],
    pub metadata: Metadata,
}

/// The table that `values` would write for one game, at about a byte a heap of memory.
pub(crate) fn values_source(
    game: &Game,
    play: Play,
    heaps: RangeInclusive<u64>,
    limit: Option<u64>,
    control: &Control,
) -> Result<ValuesSource> {
    let (from, to) = heaps.into_inner();
    let misere = play == Play::Misere;
    let request = ValuesRequest {
        from,
        misere,
        limit,
        at: at_of(game),
        ..ValuesRequest::new(game.to_string(), to)
    };
    request.heaps()?;
    let (sequence, learnt) =
        Analyst::new(play, limit, control)?.stretch(game, Need::Value, from, to, None)?;
    Ok(ValuesSource::new(game, &request, sequence, learnt))
}

impl ValuesSource {
    /// `sequence` must reach the heaps of `request`.
    pub(super) fn new(
        game: &Game,
        request: &ValuesRequest,
        sequence: Stretch,
        learnt: Learnt,
    ) -> Self {
        let metadata = metadata("values", request, &ValuesSummary::new(game, learnt));
        let metadata = Metadata {
            given_name: game.presentation().given_name().map(str::to_owned),
            ..metadata
        };
        let fields = [Field::int("heap"), Field::int("grundy")];
        Self { sequence, heaps: request.from..=request.to, fields, metadata }
    }
}

impl Source for ValuesSource {
    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn metadata(&self) -> Option<&Metadata> {
        Some(&self.metadata)
    }

    fn scan(&self, columns: &[usize], sink: &mut Sink<'_>) -> Result<()> {
        for start in self.heaps.clone().step_by(BATCH as usize) {
            let heaps = || start..(start + BATCH).min(self.heaps.end() + 1);
            let column = |&column: &usize| match column {
                0 => Ok(heaps().map(|heap| heap as i64).collect::<Vec<_>>().into()),
                _ => self.sequence.cells(heaps()).map(Into::into),
            };
            sink(Batch { columns: columns.iter().map(column).collect::<Result<_>>()? })?;
        }
        Ok(())
    }
}
