//! The tables of `values` that need more than a stream of values: remoteness, a check, loopy
//! play, and long members side by side.

use std::ops::Range;
use std::path::Path;

use grundy_core::game::{Allowance, Need};
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Batches, Field};
use grundy_core::{Game, argument, setting};
use grundy_positions::check::{Check, Conjecture, Extent, Meaning, picked};
use grundy_positions::table::cell;
use grundy_positions::{loopy, remoteness};
use grundy_sequencer::Analyst;
use grundy_sequencer::values::PIECE;
use serde_json::json;

use super::request::{Quantity, ValuesRequest, ValuesSummary};
use crate::job::{FamilyJob, only_for_families};
use crate::positions::with_remedy;
use crate::{Control, Error, Output, Report, Result};

/// The numbers of some heaps, in the second column.
type Numbers = Box<dyn Fn(Range<u64>) -> Result<Vec<i64>> + Send>;

pub(super) fn values(
    request: &ValuesRequest,
    job: &FamilyJob,
    is_loopy: bool,
    output: Output,
) -> Result<Report<ValuesSummary>> {
    let ValuesRequest { from, to, p_positions, check, of, .. } = request;
    let of_plain_play = [
        (request.histogram, "histogram of values"),
        (request.genus, "genus"),
        (*of == Quantity::Remoteness, "remoteness"),
    ];
    if let Some((_, what)) = of_plain_play.iter().find(|own| own.0 && is_loopy) {
        job.first()?.0.require_plain(what)?;
    }
    if request.genus {
        let (genus, check, of) =
            (argument("genus"), argument("check"), setting("of", "remoteness"));
        return Err(Error::input(format!("{genus} cannot be used with {check} or {of}")));
    }
    if request.histogram || (request.p_positions && check.is_some()) {
        let other = argument(if request.histogram { "histogram" } else { "p_positions" });
        return Err(Error::input(match check {
            Some(_) => format!("{} looks at every heap, so it takes no {other}", argument("check")),
            None => format!("{other} counts Grundy values, and not {}", setting("of", of.name())),
        }));
    }
    let (mut fields, (first, values)) =
        (Vec::from(["heap", of.name()].map(Field::int)), job.first()?);
    if is_loopy && !p_positions {
        fields.splice(1.., loopy::fields(true));
    }
    let check_of = |game: &Game, values: &[i64]| {
        job.conjecture(values).map(|claim| read(claim, game, *of, is_loopy)).transpose()
    };
    check_of(&first, &values)?;
    let checkpoint = job.single(!is_loopy)?.and(request.checkpoint.as_deref());
    if checkpoint.is_some() && *of == Quantity::Remoteness {
        return Err(only_for_families("checkpoint").within(setting("of", of.name())));
    }
    let list = |game: &Game, values: &[i64], control: &Control| {
        let (least, most) = ((*from).into(), &[(*to).into()]);
        let extent = Extent { game, plane: None, least, most, control };
        let check = check_of(game, values)?.map(|check| check.prepared(&extent)).transpose()?;
        match is_loopy {
            true => super::loopy::rows(request, job, game, check, control),
            false => rows(request, game, check, checkpoint, control),
        }
    };
    // A b-file of chosen heaps numbers them from 1.
    let bfile =
        (*p_positions || check.is_some()).then_some((None, 0)).or(is_loopy.then_some((Some(0), 3)));
    let of = (*of != Quantity::Grundy).then(|| of.name());
    let flags = json!({"from": from, "to": to, "p_positions": p_positions, "of": of});
    let (delivery, _) = job.rows(output, &fields, (bfile, None), flags, &list)?;
    let summary = ValuesSummary::of_job(job, check.as_ref().map(|_| delivery.rows()));
    job.finish(delivery, request.stored(), summary)
}

/// The heap is also called n, or what its rule calls it. On a line, a rule's names are those of
/// the position there, which a loopy game's rows do not have.
fn read(conjecture: Conjecture, game: &Game, of: Quantity, is_loopy: bool) -> Result<Check> {
    let first = usize::from(game.line().is_some());
    let own = if is_loopy && first > 0 { &[] } else { game.played().coordinate_names() };
    let names = (first..).zip(own.iter().map(String::as_str)).chain([(0, "n")]);
    conjecture.read(&["heap"], of.name(), names)
}

fn rows(
    request: &ValuesRequest,
    game: &Game,
    mut check: Option<Check>,
    checkpoint: Option<&Path>,
    control: &Control,
) -> Result<Batches<'static>> {
    let ValuesRequest { from, to, of, p_positions, limit, .. } = *request;
    let play = Play::new(request.misere);
    // Along a line of a game on heaps, the calls are of its heaps and not of the line.
    let is_same = checkpoint.is_none() && game.line().is_none_or(|line| !line.game.is_on_heaps());
    let called = check.as_ref().and_then(Check::own_sequence);
    let numbers: Numbers = match of {
        Quantity::Grundy
            if let Some(all) = called.filter(|all| is_same && all.get(to).is_some()) =>
        {
            Box::new(move |heaps| all.cells(heaps))
        }
        Quantity::Grundy => {
            let analyst = Analyst::new(play, limit, control)?.up_to(to);
            let (stretch, _) = analyst.stretch(game, Need::Value, from, to, checkpoint)?;
            Box::new(move |heaps| stretch.cells(heaps))
        }
        Quantity::Remoteness => {
            let all = remoteness::of_heaps(game, play, from..=to, Allowance::new(control))?;
            Box::new(move |heaps| {
                Ok(heaps.map(|heap| all[(heap - from) as usize].into()).collect())
            })
        }
    };
    control.begin(to - from + 1, "heaps");
    let (game, control) = (game.clone(), control.clone());
    Ok(Box::new((from..=to).step_by(PIECE as usize).map(move |start| {
        control.reach(start - from);
        control.check()?;
        let heaps = start..(to + 1).min(start + PIECE);
        let mut numbers = numbers(heaps.clone())?;
        let mut coordinates = vec![heaps.clone().map(|heap| heap as i64).collect()];
        let parities = (of == Quantity::Remoteness).then(|| {
            numbers
                .iter()
                .map(|moves| (moves + play.terminal_value() as i64) % 2)
                .collect::<Vec<_>>()
        });
        let zeros = parities.as_ref().unwrap_or(&numbers);
        let kept = match &mut check {
            Some(check) => {
                coordinates.extend(along_line(&game, check, heaps)?);
                Some(check.refuted(&coordinates, &numbers, zeros).map_err(with_remedy)?)
            }
            None => p_positions.then(|| (0..zeros.len()).filter(|&row| zeros[row] == 0).collect()),
        };
        let mut heaps = coordinates.swap_remove(0);
        if let Some(kept) = kept {
            (heaps, numbers) = (picked(&heaps, &kept), picked(&numbers, &kept));
        }
        Ok(vec![Batch { columns: vec![heaps.into(), numbers.into()] }])
    })))
}

/// The coordinates of the positions at these places on the game's line, if `check` reads any.
fn along_line(game: &Game, check: &Check, places: Range<u64>) -> Result<Vec<Vec<i64>>> {
    let Some(line) = game.line() else { return Ok(Vec::new()) };
    let count = line.game.coordinate_names().len();
    if !(1..=count).any(|at| check.reads(Meaning::Coordinate(at))) {
        return Ok(Vec::new());
    }
    let (mut walker, mut columns) = (line.walker(), vec![Vec::new(); count]);
    for n in places {
        for (column, &number) in columns.iter_mut().zip(walker.position(n)?) {
            column.push(cell(number)?);
        }
    }
    Ok(columns)
}
