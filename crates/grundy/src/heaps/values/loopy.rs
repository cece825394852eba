//! The rows of `values` for a loopy game.

use grundy_core::Game;
use grundy_core::bounds::Bounds;
use grundy_core::game::Shape;
use grundy_core::table::{Batch, Batches};
use grundy_positions::check::Check;
use grundy_positions::loopy::{self, Place, Places, Shown};

use super::request::ValuesRequest;
use crate::job::FamilyJob;
use crate::{Control, Result};

pub(super) fn rows(
    request: &ValuesRequest,
    job: &FamilyJob,
    game: &Game,
    check: Option<Check>,
    control: &Control,
) -> Result<Batches<'static>> {
    let ValuesRequest { from, to, p_positions, .. } = *request;
    let place = game.line().map(|_| game.clone()).map(|game| {
        Box::new(move |cells: &mut Vec<i128>, position: &mut Vec<i128>| {
            game.walker().position(cells[0] as u64)?.clone_into(position);
            Ok(Place::Position)
        }) as _
    });
    let places =
        Places { bounds: Bounds::new(Shape::HEAPS, Some(1), from.into(), to.into())?, place };
    let shown = if p_positions {
        Shown::PPositions
    } else {
        Shown::Labels { check: check.map(Box::new), moves: false }
    };
    let batches = job.options.allowed(control, |play, allowance| {
        loopy::rows(game.played(), places, shown, play, allowance, &job.reached)
    })?;
    let with_zeros = move |mut batch: Batch| {
        batch.columns.extend(p_positions.then(|| vec![0i64; batch.rows()].into()));
        batch
    };
    Ok(Box::new(batches.map(move |made| Ok(made?.into_iter().map(with_zeros).collect()))))
}
