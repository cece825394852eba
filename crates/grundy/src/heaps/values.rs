//! `values`: the Grundy values of a range of heaps.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use grundy_core::line::title;
use grundy_core::period::Verdict;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Column, Field};
use grundy_core::text::grouped;
use grundy_core::{Game, argument, setting};
use grundy_heaps::checkpoint::Piece;
use grundy_positions::table::cell;
use grundy_sequencer::Analyst;
use grundy_sequencer::Learnt;
use grundy_sequencer::values::{MAX_VALUES, PIECE, ValuesJob, too_many_values};
use grundy_sweep::{Destination, Layout};
use serde::{Deserialize, Serialize};

use super::genus::WithGenus;
use super::{Of, at_of, claim_checkpoint, family, lossy_path, typed};
use crate::delivery::Delivery;
use crate::family::OwnFamily;
use crate::listing::{self, only_for_families, verdict};
use crate::threads::on_pool;
use crate::{Control, Error, Family, Output, Report, Result, Status};

/// The most heaps of a member whose values wait in memory for their turn.
const MAX_HELD: u64 = 1 << 24;
/// The most distinct values in a histogram.
const MAX_BARS: usize = 5_000_000;

/// What [`values`] gives of each heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quantity {
    /// The Grundy value.
    #[default]
    Grundy,
    /// How many moves are left if the winner hurries and the loser delays, in a game that never
    /// splits.
    Remoteness,
}

impl Quantity {
    /// The word on the command line, which is also the column's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grundy => "grundy",
            Self::Remoteness => "remoteness",
        }
    }

    fn is_grundy(&self) -> bool {
        *self == Self::Grundy
    }
}

/// The arguments of [`values`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ValuesRequest {
    /// A heap game or a family; empty with `games`.
    pub game: String,
    /// A template's variables, such as `"b=a+1..100"`, outermost first.
    #[serde(rename = "let")]
    pub lets: Vec<String>,
    /// A condition that the family's members must meet.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// A file that lists the games.
    #[serde(serialize_with = "lossy_path")]
    pub games: Option<PathBuf>,
    /// A line of positions, such as `"(5, n)"`, whose n stands for the heap. It may use the variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The first heap.
    pub from: u64,
    /// The last heap.
    pub to: u64,
    /// Whether the player who moves last loses.
    pub misere: bool,
    /// Only the heaps of value 0.
    pub p_positions: bool,
    /// How many heaps have each value, in the columns `grundy` and `count`, for one game.
    pub histogram: bool,
    /// Adds each heap's misère `genus`, such as `4^146`, and whether it is `tame` (1 or 0).
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub genus: bool,
    /// The most heaps to search for the period that reaches a far `from`.
    pub limit: Option<u64>,
    /// What the second column holds.
    #[serde(skip_serializing_if = "Quantity::is_grundy")]
    pub of: Quantity,
    /// A conjecture over the columns, the variables and `is_p`. Only its counterexamples are given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// Part I, from 0, of N parts of a family. The parts in order are the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<(u64, u64)>,
    /// A file from which the same request goes on.
    #[serde(skip_serializing)]
    pub checkpoint: Option<PathBuf>,
    #[doc(hidden)]
    #[serde(rename = "own_rules", skip_deserializing)]
    #[serde(skip_serializing_if = "OwnFamily::has_notation", serialize_with = "crate::game::mark")]
    pub own: Option<OwnFamily>,
}

impl ValuesRequest {
    /// As [`ValuesRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, to: u64) -> Self {
        Self::for_family(&Family::one(game), to)
    }

    /// As [`ValuesRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &Family, to: u64) -> Self {
        let Family { name, lets, filter, own } = family.clone();
        Self { lets, filter, own, ..Self::new(name, to) }
    }

    /// The heaps 0 to `to` of a game or family.
    pub fn new(game: impl Into<String>, to: u64) -> Self {
        Self { game: game.into(), to, ..Self::default() }
    }

    pub(super) fn heaps(&self) -> Result<RangeInclusive<u64>> {
        let Self { from, to, .. } = *self;
        if from > to {
            return Err(Error::input(format!(
                "the range is reversed: {} is past {}",
                setting("from", from),
                setting("to", to)
            )));
        }
        if to > i64::MAX as u64 {
            return Err(Error::limit(format!(
                "{} is too large: a table's heaps are below 2^63",
                argument("to")
            )));
        }
        Ok(from..=to)
    }
}

/// What [`values`] learnt on the way. For a family, a check or remoteness, it has no period.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValuesSummary {
    /// The game in canonical form, or the family as it was given.
    pub game: String,
    /// The line of positions, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// How sure the period is, if one showed in the heaps that were computed.
    pub status: Option<Status>,
    /// Which sequence that period belongs to.
    pub of: Option<Of>,
    /// The first heap of the periodic part.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What the values gain in a period.
    pub saltus: Option<u64>,
    /// The mask that parts rare values from common ones, if the game has a sparse space.
    pub rare_mask: Option<u64>,
    /// Whether that mask includes the heap's parity.
    pub rare_parity: Option<bool>,
    /// How many heaps refute the check, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexamples: Option<u64>,
}

impl ValuesSummary {
    pub(super) fn new(game: &Game, learnt: Learnt) -> Self {
        let Learnt { verdict, of_outcomes, statistics } = learnt;
        let (period, known) = (verdict.period(), verdict != Verdict::Open);
        let figures = statistics.unwrap_or_default();
        Self {
            game: game.to_string(),
            at: at_of(game),
            status: known.then(|| verdict.status()),
            of: known.then_some(if of_outcomes { Of::Outcome } else { Of::Grundy }),
            preperiod: period.map(|p| p.preperiod),
            period: period.map(|p| p.period),
            saltus: period.map(|p| p.saltus),
            rare_mask: figures.rare_mask,
            rare_parity: figures.rare_parity,
            counterexamples: None,
        }
    }
}

impl fmt::Display for ValuesSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(count) = self.counterexamples {
            return f.write_str(&verdict(count, None));
        }
        let (Some(status), Some(preperiod), Some(period)) =
            (self.status, self.preperiod, self.period)
        else {
            return Ok(());
        };
        let of = if self.of == Some(Of::Outcome) { "outcome " } else { "" };
        write!(f, "{}: {of}period {}", title(&self.game, 60, self.at.as_deref()), grouped(period))?;
        if let Some(saltus @ 1..) = self.saltus {
            write!(f, " with saltus {}", grouped(saltus))?;
        }
        write!(f, " from heap {} ({})", grouped(preperiod), status.name())
    }
}

/// The Grundy values of a range of heaps, in the columns `heap` and `grundy`. A family's table
/// starts with `game` and the family's own columns.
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
        let ValuesRequest { game, lets, filter, games, p_positions, .. } = request;
        let (games, checkpoint) = (games.as_deref(), request.checkpoint.as_deref());
        let (heaps, analyst) =
            (request.heaps()?, Analyst::new(Play::new(request.misere), request.limit, control)?);
        claim_checkpoint(checkpoint)?;
        let family = family(
            game,
            &request.own,
            lets,
            filter.as_deref(),
            games,
            request.at.as_deref(),
            control,
        )?;
        let is_plain = request.check.is_none() && request.of == Quantity::Grundy;
        // A period may give these with no walk over the heaps.
        let is_summary =
            is_plain && family.single().is_some() && (*p_positions || request.histogram);
        if !is_summary
            && (request.to - request.from + 1).saturating_mul(family.slots()) > MAX_VALUES
        {
            return Err(too_many_values());
        }
        let (command, shard) = ("values", request.shard);
        if shard.is_some() && family.single().is_some() {
            return Err(only_for_families("shard"));
        }
        let whole = listing::Job {
            command,
            family: &family,
            text: game,
            games,
            shard,
            checkpoint,
            control,
        };
        // A shard may be empty, but its family may not.
        shard.map(|_| whole.first()).transpose()?;
        // Long members that fit in memory are computed side by side too, unless a checkpoint must
        // be able to stop within one.
        let is_long = request.to - request.from >= PIECE && request.to < MAX_HELD;
        let side_by_side = is_long && family.single().is_none() && checkpoint.is_none();
        if !is_plain || (side_by_side && !p_positions && !request.histogram && !request.genus) {
            return super::listed::values(request, &whole, output);
        }
        if request.histogram && (*p_positions || family.single().is_none()) {
            return Err(Error::input(format!(
                "{} counts all the values of one game",
                argument("histogram")
            )));
        }
        let analyst = analyst.up_to(request.to);
        let job =
            ValuesJob { analyst, heaps, p_positions: *p_positions, histogram: request.histogram };

        let Some(game) = family.single() else {
            let fields = Layout::new(&family, &job).fields();
            let open = |fields: &[Field]| Delivery::open(output, fields);
            let mut rows = WithGenus::open(request, &family, fields, control, open)?;
            rows.delivery.name(family.given_name());
            let game = family.rule().unwrap_or(game);
            let typed = typed(game, games);
            if !grundy_sweep::values::family(
                &job,
                &family,
                &typed,
                family.shard(shard)?,
                checkpoint,
                &mut rows,
            )? && filter.is_some()
                && shard.is_none()
            {
                return Err(super::sweep::no_member());
            }
            let at = family.at().map(ToString::to_string);
            let summary = ValuesSummary { game: typed, at, ..ValuesSummary::default() };
            let request = ValuesRequest { game: game.to_owned(), ..request.clone() };
            return whole.finish(rows.delivery, &request, summary);
        };
        let names = if request.histogram { ["grundy", "count"] } else { ["heap", "grundy"] };
        // A b-file of P-positions numbers them from 1.
        let bfile = if *p_positions { (None, 0) } else { (Some(0), 1) };
        let open = |fields: &[Field]| Delivery::open_as(output, fields, Some(bfile));
        let mut rows =
            WithGenus::open(request, &family, names.map(Field::int).into(), control, open)?;
        rows.delivery.name(game.presentation().given_name());
        let mut counts = Histogram::default();
        let learnt = job.game(game, checkpoint, &mut |piece| match request.histogram {
            true => counts.add(&piece),
            false => {
                rows.write(Batch { columns: piece.columns(*p_positions).map(Column::from).into() })
            }
        })?;
        if request.histogram {
            rows.write(counts.batch())?;
        }
        let request = ValuesRequest { game: game.to_string(), ..request.clone() };
        rows.delivery.finish("values", &request, ValuesSummary::new(game, learnt), control)
    })
}

/// Counts of values: a vector for the small ones, which are nearly all, and a map for the rest.
#[derive(Default)]
struct Histogram {
    small: Vec<i64>,
    large: BTreeMap<i64, i64>,
}

impl Histogram {
    fn add(&mut self, piece: &Piece) -> Result<()> {
        self.small.resize(1 << 16, 0);
        let Some((times, saltus)) = piece.periods else {
            return piece.cells.iter().try_for_each(|&value| self.count(value, 1));
        };
        let mut values = piece.cells.clone();
        values.sort_unstable();
        let (bars, each) = if saltus == 0 { (1, times) } else { (times, 1) };
        for equal in values.chunk_by(|a, b| a == b) {
            for bar in 0..bars {
                let value = i128::from(equal[0]) + i128::from(bar) * i128::from(saltus);
                self.count(cell(value)?, cell(equal.len() as u64 * each)?)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, value: i64, heaps: i64) -> Result<()> {
        let bar = match self.small.get_mut(value as usize) {
            Some(bar) => bar,
            None if self.large.len() < MAX_BARS || self.large.contains_key(&value) => {
                self.large.entry(value).or_default()
            }
            None => {
                let most = grouped(MAX_BARS);
                return Err(Error::limit(format!(
                    "a histogram has at most {most} distinct values"
                )));
            }
        };
        *bar = bar.checked_add(heaps).ok_or_else(|| Error::limit("a count is past 2^63 - 1"))?;
        Ok(())
    }

    fn batch(self) -> Batch {
        let bars = (0..).zip(self.small).filter(|&(_, count)| count > 0).chain(self.large);
        let (values, counts): (Vec<i64>, Vec<i64>) = bars.unzip();
        Batch { columns: vec![values.into(), counts.into()] }
    }
}
