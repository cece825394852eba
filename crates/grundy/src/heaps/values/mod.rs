//! `values`: the Grundy values of a range of heaps.

mod genus;
mod histogram;
mod listed;
mod loopy;
mod request;
mod source;

use genus::WithGenus;
use grundy_core::argument;
use grundy_core::sequence::Play;
use grundy_core::table::Field;
use grundy_sequencer::Analyst;
use grundy_sequencer::values::{MAX_VALUES, PIECE, ValuesJob, too_many_values};
use grundy_sweep::{Destination, Layout};
use histogram::Histogram;
pub use request::{Quantity, ValuesRequest, ValuesSummary};
pub(crate) use source::{table_of, values_source};

use crate::job::FamilyJob;
use crate::notation::sequences;
use crate::threads::on_pool;
use crate::{Control, Error, Output, Report, Result};

/// The most heaps of a member whose values wait in memory for their turn.
const MAX_HELD: u64 = 1 << 24;

/// The Grundy values of a range of heaps, in the columns `heap` and `grundy`. A family's table
/// starts with `game` and the family's own columns, and a loopy game has `outcome` and `value`
/// before `grundy`.
///
/// ```
/// use grundy::{Control, Output, ValuesRequest};
///
/// let mut request = ValuesRequest::new("sub:1..4", 20);
/// request.p_positions = true;
/// let report = grundy::values(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("heap").unwrap(), [0, 5, 10, 15, 20]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn values(
    request: &ValuesRequest,
    output: Output,
    control: &Control,
) -> Result<Report<ValuesSummary>> {
    on_pool(control, || {
        let ValuesRequest { from, to, p_positions, histogram, genus, shard, .. } = *request;
        let (heaps, checkpoint) = (request.heaps()?, request.checkpoint.as_deref());
        let analyst = Analyst::new(Play::new(request.misere), request.limit, control)?.up_to(to);
        let job = FamilyJob::new("values", &request.game, request.options(), &sequences, control)?;
        let (family, single) = (&job.family, job.single(true)?);
        if job.is_loopy() {
            return listed::values(request, &job, true, output);
        }
        let is_plain = request.check.is_none() && request.of == Quantity::Grundy;
        // A period may give these with no walk over the heaps.
        let is_summary = is_plain && single.is_some() && (p_positions || histogram);
        if !is_summary && (to - from + 1).saturating_mul(family.slots()) > MAX_VALUES {
            return Err(too_many_values());
        }
        // A shard may be empty, but its family may not.
        shard.map(|_| job.first()).transpose()?;
        // Long members that fit in memory are computed side by side too, unless a checkpoint must
        // be able to stop within one.
        let is_long = to - from >= PIECE && to < MAX_HELD;
        let side_by_side = is_long && single.is_none() && checkpoint.is_none();
        if !is_plain || (side_by_side && !p_positions && !histogram && !genus) {
            return listed::values(request, &job, false, output);
        }
        if histogram && (p_positions || single.is_none()) {
            let histogram = argument("histogram");
            return Err(Error::input(format!("{histogram} counts all the values of one game")));
        }
        let stream = ValuesJob { analyst, heaps, p_positions, histogram };

        let Some(game) = single else {
            let fields = Layout::new(family, &stream).fields();
            let mut rows = WithGenus::open(request, &job, output, fields, None)?;
            let (typed, slots) = (&job.typed(), family.shard(shard)?);
            let has_any =
                grundy_sweep::values::family(&stream, family, typed, slots, checkpoint, &mut rows)?;
            job.expect_games(has_any || request.filter.is_none())?;
            return job.finish(rows.delivery, request.stored(), ValuesSummary::of_job(&job, None));
        };
        let names = if histogram { ["grundy", "count"] } else { ["heap", "grundy"] };
        // A b-file of P-positions numbers them from 1.
        let bfile = Some(if p_positions { (None, 0) } else { (Some(0), 1) });
        let mut rows = WithGenus::open(request, &job, output, names.map(Field::int).into(), bfile)?;
        let mut counts = Histogram::default();
        let learnt = stream.game(game, checkpoint, &mut |piece| match histogram {
            true => counts.add(&piece),
            false => rows.write(piece.batch(p_positions)),
        })?;
        if histogram {
            rows.write(counts.batch())?;
        }
        job.finish(rows.delivery, request.stored(), ValuesSummary::new(game, learnt))
    })
}
