//! The values of a range of heaps: a row for each game and heap.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use grundy_core::family::{GameFamily, Members, key};
use grundy_core::{Control, Result};
use grundy_heaps::checkpoint::{Piece, Place, key_of};
use grundy_sequencer::Analyst;
use grundy_sequencer::values::{PIECE, ValuesJob};

use crate::pipeline::PATIENCE;
use crate::{Destination, Layout, Measure, Measured, Selection, Sweep};

impl Measure for ValuesJob<'_> {
    fn columns(&self) -> Vec<&str> {
        vec!["heap", "grundy"]
    }

    fn main_column(&self) -> &str {
        "grundy"
    }

    fn command(&self) -> (&str, String) {
        ("values", self.flags())
    }

    fn rows(&self, members: &mut Members, control: &Control) -> Result<Measured> {
        let (began, job) = (Instant::now(), under(self, control));
        let (mut columns, mut counts) = (vec![Vec::new(); 2], Vec::new());
        for index in 0..members.len() {
            let before = columns[0].len();
            if index > 0 && (before > PIECE as usize || began.elapsed() > PATIENCE) {
                members.truncate(index);
                break;
            }
            job.member(&members.game(index), &mut Place::default(), &mut |piece| {
                let cells = piece.columns(self.p_positions);
                columns.iter_mut().zip(cells).for_each(|(column, cells)| column.extend(cells));
                Ok(())
            })
            .map_err(|error| members.blame(index)(error))?;
            counts.push(columns[0].len() - before);
        }
        Ok(Measured::new(columns, Some(counts)))
    }
}

fn under<'a>(job: &ValuesJob<'a>, control: &'a Control) -> ValuesJob<'a> {
    ValuesJob { analyst: Analyst { control, ..job.analyst }, heaps: job.heaps.clone(), ..*job }
}

/// Does `job` for each game in `slots` of a family, which the user wrote as `typed`. Tells if it has any.
pub fn family(
    job: &ValuesJob,
    family: &GameFamily,
    typed: &str,
    slots: Range<u64>,
    checkpoint: Option<&Path>,
    table: &mut dyn Destination,
) -> Result<bool> {
    let (layout, selection) = (&Layout::new(family, job), &Selection::default());
    let control = job.analyst.control;
    let sweep = Sweep { family, typed, slots, measure: job, layout, selection, control };
    // The first release kept every family's values piece by piece, under this key.
    let key = || format!("values {} {}", family.fingerprint(), job.flags());
    let is_in_pieces = checkpoint
        .and_then(key_of)
        .is_some_and(|stored| key::standing(&stored, &key()) != key::Standing::Other);
    if job.heaps.end() - job.heaps.start() < PIECE && !is_in_pieces {
        return Ok(sweep.run(checkpoint, table)?.statuses != [0; 3]);
    }
    piece_by_piece(job, &sweep, checkpoint, table)
}

/// A long game's rows need not fit in memory, so such games come one at a time, and a checkpoint
/// can stop within one. Writing their rows is what takes the time.
fn piece_by_piece(
    job: &ValuesJob,
    sweep: &Sweep,
    checkpoint: Option<&Path>,
    table: &mut dyn Destination,
) -> Result<bool> {
    let (Sweep { family, typed, control, .. }, mut any) = (sweep, false);
    let Range { start, end } = sweep.slots;
    let visit = &mut |piece: Piece| {
        any = true;
        if !table.wants_rows() {
            table.skip(piece.cells.len() as u64);
            return Ok(());
        }
        let mut member = family.members(piece.slot..piece.slot + 1)?;
        let counts = Some(vec![piece.cells.len()]);
        let rows = Measured::new(piece.columns(job.p_positions).into(), counts);
        sweep.write(rows.beside(&mut member), table)
    };
    let mut key = checkpoint.map(|_| sweep.family_key()).transpose()?.unwrap_or_default();
    if end - start < family.slots() {
        key += &format!(" slots {start}..{end}");
    }
    let mut place = job.open(&key, typed, checkpoint, visit)?;
    let quiet = control.quiet();
    control.begin(end - start, "games");
    let finished = |place: &mut Place, slot: u64| {
        control.reach(slot - start);
        place.finish_before(slot, slot == end || control.check().is_err())?;
        control.check()
    };
    for member in GameFamily::games(*family, place.slot.max(start)..end, control) {
        let (slot, game) = member?;
        if slot != place.slot {
            finished(&mut place, slot)?;
        }
        if let Err(error) = under(job, &quiet).member(&game, &mut place, visit) {
            return Err(family.members(slot..slot + 1)?.blame(0)(error));
        }
        finished(&mut place, slot + 1)?;
    }
    finished(&mut place, end)?;
    Ok(any)
}
