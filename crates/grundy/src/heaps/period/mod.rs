//! `period`: one game's least period, with its proof.

mod answer;
mod of_values;

use std::path::PathBuf;

pub use answer::PeriodAnswer;
use answer::fields;
use grundy_core::period::Period;
use grundy_core::sequence::{Play, Sequence};
use grundy_core::table::{Batch, Field, Frame, Generated, Source};
use grundy_core::{Game, argument, setting};
use grundy_heaps::Run;
use grundy_sequencer::{Analyst, Learnt};
use grundy_sweep::{Destination, Of};
use of_values::BareSequence;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::values::{ValuesRequest, table_of};
use crate::delivery::{Delivery, row_of, spooled};
use crate::figures::PendingFigure;
use crate::job::claim_checkpoint;
use crate::notation::sequence_game;
use crate::own::OwnGames;
use crate::request::first_given;
use crate::threads::on_pool;
use crate::{Control, Error, Output, Report, Result};

/// The figure shows the preperiod and this many periods, within the two bounds below.
const PERIODS_DRAWN: u64 = 3;
const FEWEST_DRAWN: u64 = 24;
const MOST_DRAWN: u64 = 500_000_000;
/// The heaps drawn of a finite subtraction game that stays open.
const OPEN_DRAWN: u64 = 1_000_000;

/// The arguments of [`period`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PeriodRequest {
    /// A heap game, or any game with `at`.
    pub game: String,
    /// A line of positions, such as `"(5, n)"`, whose n stands for the heap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// In place of a game, a bare sequence or the name of its file. Its period is a conjecture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of_values: Option<String>,
    /// Whether the terms of that sequence are P-positions, so that the period is of the outcomes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub p_positions: bool,
    /// The Grundy values or the outcomes. The first is the default, but for a loopy game.
    pub of: Option<Of>,
    /// The most heaps to read, if not the game's default.
    pub limit: Option<u64>,
    /// In a loopy game, the largest number that is looked at. By default it grows as needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<u64>,
    /// Whether the player who moves last loses.
    pub misere: bool,
    /// A file from which the same request goes on, also under a higher limit.
    #[serde(skip_serializing)]
    pub checkpoint: Option<PathBuf>,
    #[doc(hidden)]
    #[serde(
        rename = "own_rules",
        skip_deserializing,
        skip_serializing_if = "OwnGames::has_notation"
    )]
    pub own: Option<OwnGames>,
}

impl PeriodRequest {
    /// As [`PeriodRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game) -> Self {
        Self { own: Some(OwnGames::one(game.0.clone())), ..Self::new(game.to_string()) }
    }

    /// The period of a game's Grundy values.
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }

    /// The period of values as [`IdentifyRequest::parse`](crate::IdentifyRequest::parse) reads
    /// them, or of those in the file that `values` names.
    pub fn of_values(values: impl Into<String>) -> Self {
        Self { of_values: Some(values.into()), ..Self::default() }
    }
}

/// The least period of a heap game, as the report's summary. The table has that as its one row,
/// and the figure shows the sequence.
///
/// ```
/// use grundy::{Control, Output, PeriodRequest, Status};
///
/// let kayles = grundy::period(&PeriodRequest::new("kayles"), Output::new(), &Control::new())?;
/// let answer = kayles.summary;
/// assert_eq!((answer.status, answer.preperiod, answer.period), (Status::Proved, Some(71), Some(12)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn period(
    request: &PeriodRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<PeriodAnswer>> {
    on_pool(control, || {
        let checkpoint = request.checkpoint.as_deref();
        let of_outcomes = match request.of {
            Some(Of::Both | Of::Quotient) => {
                return Err(Error::input(format!(
                    "period takes {} or {}",
                    setting("of", "grundy"),
                    setting("of", "outcome")
                )));
            }
            of => of == Some(Of::Outcome),
        };
        claim_checkpoint(checkpoint)?;
        let figure =
            output.figure.take().map(|path| PendingFigure::open(&path, &output.figure_options));
        let figure = figure.transpose()?;
        if let Some(text) = &request.of_values {
            let other =
                first_given(request, "game at limit misere").or(checkpoint.map(|_| "checkpoint"));
            if let Some(other) = other {
                let what =
                    if other == "game" { "a game".into() } else { argument(other).to_string() };
                return Err(Error::input(format!(
                    "{what} cannot go with {}",
                    argument("of_values")
                )));
            }
            let sequence = BareSequence::read(text, request.p_positions, control)?;
            if sequence.are_outcomes && request.of == Some(Of::Grundy) {
                let of = setting("of", "grundy");
                return Err(Error::input(format!("P-positions give no values for {of}")));
            }
            let of_outcomes = of_outcomes || sequence.are_outcomes;
            let learnt =
                Learnt { verdict: sequence.verdict(of_outcomes)?, of_outcomes, statistics: None };
            let (mut answer, fields) =
                (PeriodAnswer::of_sequence(sequence.len(), learnt), fields(false));
            answer.may_be_p_positions = sequence.may_be_p_positions();
            let mut delivery = Delivery::open(output, &fields, None, None)?;
            delivery.write(row_of(&json!(answer), &fields))?;
            figure
                .map(|figure| figure.draw(&sequence.table(json!(answer)), control))
                .transpose()?;
            return delivery.finish("period", request, answer, control);
        }
        if request.p_positions {
            let (flag, of) = (argument("p_positions"), setting("of", "outcome"));
            let needed = argument("of_values");
            return Err(Error::input(format!("{flag} needs {needed}; for a game, give {of}")));
        }
        let game = sequence_game(&request.game, &request.own, request.at.as_deref())?;
        let analyst = Analyst::new(Play::new(request.misere), request.limit, control)?;
        let analyst = Analyst { bound: request.bound, ..analyst };
        let of_outcomes = of_outcomes || (request.of.is_none() && game.is_loopy());
        let fields = fields(game.line().is_some());
        let mut delivery = Delivery::open(output, &fields, None, game.given_name())?;

        let by_quotient = match of_outcomes && checkpoint.is_none() {
            true => analyst.outcomes_by_quotient(&game)?,
            false => None,
        };
        let has_own = of_outcomes && analyst.route(&game).has_own_outcomes;
        let needs_values = figure.is_some() && !has_own;
        let (verdict, statistics, run) = if let Some(outcomes) = &by_quotient {
            (outcomes.verdict, None, None)
        } else if of_outcomes && !needs_values {
            (analyst.outcomes(&game, None, checkpoint)?, None, None)
        } else {
            let found = match needs_values {
                true => analyst.grundy_with_values(&game, checkpoint)?,
                false => analyst.grundy(&game, checkpoint)?,
            };
            match of_outcomes {
                true => (analyst.outcomes(&game, found.run.as_ref(), None)?, None, found.run),
                false => (found.verdict, Some(found.statistics), found.run),
            }
        };
        let learnt = Learnt { verdict, of_outcomes, statistics };
        let answer = PeriodAnswer::new(&game, &analyst, learnt);
        delivery.write(row_of(&json!(answer), &fields))?;
        let request = PeriodRequest { game: answer.game.clone(), ..request.clone() };
        let report = delivery.finish("period", &request, answer, control)?;
        let Some(figure) = figure else { return Ok(report) };
        let table: &dyn Source = match by_quotient {
            Some(outcomes) => &p_positions(&game, outcomes, learnt),
            None if game.is_loopy() && of_outcomes => {
                let heaps = verdict.period().map_or(analyst.limit_for(&game), heaps_drawn);
                let PeriodRequest { game, at, misere, bound, own, .. } = request;
                let values =
                    ValuesRequest { at, misere, bound, own, ..ValuesRequest::new(game, heaps - 1) };
                &*spooled(|output| crate::values(&values, output, control))?.table
            }
            None => &drawn(&game, &analyst, run.map(Sequence::from), learnt)?,
        };
        figure.draw(table, control)?;
        Ok(report)
    })
}

/// The heaps that show a proved period.
fn heaps_drawn(Period { preperiod, period, .. }: Period) -> u64 {
    (preperiod + PERIODS_DRAWN * period).clamp(FEWEST_DRAWN, MOST_DRAWN)
}

/// The misère P-positions that show a period, for a game whose values are out of reach.
fn p_positions(game: &Game, Run { values, verdict }: Run, learnt: Learnt) -> Frame {
    let outcomes = Sequence { values, period: verdict.proved() };
    let heaps = outcomes.period.map_or(FEWEST_DRAWN, heaps_drawn);
    let zeros = (0..heaps).filter(|&heap| outcomes.get(heap) == Some(0));
    let zeros: Vec<i64> = zeros.map(|heap| heap as i64).collect();
    let values = vec![0i64; zeros.len()];
    let mut metadata =
        table_of(game, Play::Misere, 0..=heaps - 1, outcomes.into(), learnt).metadata;
    metadata.get_or_insert_default().request["p_positions"] = true.into();
    Frame {
        fields: vec![Field::int("heap"), Field::int("grundy")],
        rows: Batch { columns: vec![zeros.into(), values.into()] },
        metadata,
    }
}

/// The values that show a period. `sequence` has them if the search for the period kept them.
fn drawn(
    game: &Game,
    analyst: &Analyst,
    sequence: Option<Sequence>,
    learnt: Learnt,
) -> Result<Generated<'static>> {
    let wanted = match (learnt.verdict.proved(), &sequence) {
        (Some(period), _) => heaps_drawn(period),
        (None, Some(sequence)) => sequence.values.len() as u64,
        (None, None) => analyst.limit_for(game).min(OPEN_DRAWN),
    };
    let sequence = match sequence {
        Some(known) if known.period.is_some() || known.values.len() as u64 >= wanted => known,
        _ => analyst.values(game, 0, wanted - 1)?,
    };
    Ok(table_of(game, analyst.play, 0..=wanted - 1, sequence.into(), learnt))
}
