//! The values of a range of heaps, for each game of a family.

use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use grundy_core::Result;
use grundy_core::family::Family;
use grundy_heaps::analysis::Analyst;
use grundy_heaps::values::{Job, PIECE, Piece, Place, Visit};

use crate::pipeline::{Done, PATIENCE, in_order};

/// Does `job` for each game of a family, which the user wrote as `typed`.
pub fn family(
    job: &Job,
    family: &Family,
    typed: &str,
    checkpoint: Option<&Path>,
    visit: &mut Visit,
) -> Result<()> {
    let mut place = job.open(&family.fingerprint(), typed, checkpoint, visit)?;
    let (control, quiet) = (job.analyst.control, job.analyst.control.quiet());
    let analyst = Analyst { control: &quiet, ..job.analyst };
    let each = Job { analyst, heaps: job.heaps.clone(), ..*job };
    control.begin(family.slots(), "games");
    let finished = |place: &mut Place, slot: u64| {
        control.reach(slot);
        place.finish_before(slot, slot == family.slots() || control.check().is_err())?;
        control.check()
    };
    if job.heaps.end() - job.heaps.start() < PIECE {
        let work = |slots| side_by_side(&each, family, slots);
        return in_order(place.slot..family.slots(), &work, &mut |end, pieces: Vec<Piece>| {
            pieces.into_iter().try_for_each(|piece| place.deliver(piece, visit))?;
            finished(&mut place, end)
        });
    }
    // Long games come one at a time: writing their rows is what takes the time.
    while place.slot < family.slots() {
        let members = family.members(place.slot..family.slots().min(place.slot + PIECE))?;
        for (index, &slot) in members.slots.iter().enumerate() {
            if slot != place.slot {
                finished(&mut place, slot)?;
            }
            each.member(&members.game(index).into_owned().into(), &mut place, visit)?;
            finished(&mut place, slot + 1)?;
        }
        finished(&mut place, members.end)?;
    }
    Ok(())
}

fn side_by_side(job: &Job, family: &Family, slots: Range<u64>) -> Result<Done<Vec<Piece>>> {
    let (began, mut members) = (Instant::now(), family.members(slots)?);
    let (mut pieces, mut bytes) = (Vec::new(), 0);
    for index in 0..members.len() {
        if index > 0 && (bytes > 8 * PIECE as usize || began.elapsed() > PATIENCE) {
            members.truncate(index);
            break;
        }
        let mut place = Place::at(members.slots[index]);
        job.member(&members.game(index).into_owned().into(), &mut place, &mut |piece| {
            bytes += size_of::<Piece>() + 8 * piece.cells.len();
            pieces.push(piece);
            Ok(())
        })?;
    }
    Ok(Done { end: members.end, bytes, result: pieces })
}
