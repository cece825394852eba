//! A game's values as a table that is made as it is read, for figures.

use std::ops::RangeInclusive;

use grundy_core::Game;
use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Field, Generated, Sink};
use grundy_sequencer::{Analyst, Learnt, Stretch};

use super::request::{ValuesRequest, ValuesSummary};
use crate::delivery::metadata;
use crate::{Control, Result};

const BATCH: u64 = 1 << 16;

/// The table that `values` would write for one game, at about a byte a heap of memory.
pub(crate) fn values_source(
    game: &Game,
    play: Play,
    heaps: RangeInclusive<u64>,
    limit: Option<u64>,
    control: &Control,
) -> Result<Generated<'static>> {
    let (from, to) = heaps.clone().into_inner();
    ValuesRequest { from, ..ValuesRequest::new("", to) }.heaps()?;
    let (sequence, learnt) =
        Analyst::new(play, limit, control)?.stretch(game, Need::Value, from, to, None)?;
    Ok(table_of(game, play, heaps, sequence, learnt))
}

/// `sequence` must reach the `heaps`.
pub(crate) fn table_of(
    game: &Game,
    play: Play,
    heaps: RangeInclusive<u64>,
    sequence: Stretch,
    learnt: Learnt,
) -> Generated<'static> {
    let mut request = ValuesRequest::new(game.name(), *heaps.end());
    (request.from, request.misere) = (*heaps.start(), play == Play::Misere);
    request.at = game.line().map(|line| line.at.to_string());
    let mut metadata = metadata("values", &request.stored(), &ValuesSummary::new(game, learnt));
    metadata.given_name = game.given_name().map(str::to_owned);
    let scan = move |columns: &[usize], sink: &mut Sink<'_>| {
        for start in heaps.clone().step_by(BATCH as usize) {
            let heaps = || start..(start + BATCH).min(heaps.end() + 1);
            let column = |&column: &usize| match column {
                0 => Ok(heaps().map(|heap| heap as i64).collect::<Vec<_>>().into()),
                _ => sequence.cells(heaps()).map(Into::into),
            };
            sink(Batch { columns: columns.iter().map(column).collect::<Result<_>>()? })?;
        }
        Ok(())
    };
    let fields = ["heap", "grundy"].map(Field::int).into();
    Generated { fields, metadata: Some(metadata), scan: Box::new(scan) }
}
