//! `period`: one game's least period, with its proof.

use std::fmt;
use std::path::PathBuf;

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::line::title;
use grundy_core::period::{Period, Theorem, Verdict};
use grundy_core::sequence::{Play, Sequence};
use grundy_core::table::{Batch, Field, Frame};
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument, setting};
use grundy_heaps::Run;
use grundy_sequencer::Analyst;
use grundy_sequencer::Learnt;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::of_values::{self, BareSequence};
use super::source::ValuesSource;
use super::{Of, ValuesRequest, ValuesSummary, at_of, claim_checkpoint, sequence_game};
use crate::delivery::{Delivery, metadata};
use crate::figures::PendingFigure;
use crate::threads::on_pool;
use crate::{Cell, Control, Error, Output, Report, Result, Status};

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
    #[serde(skip_serializing_if = "crate::listing::is_false")]
    pub p_positions: bool,
    /// The Grundy values (the default) or the outcomes.
    pub of: Option<Of>,
    /// The most heaps to read, if not the game's default.
    pub limit: Option<u64>,
    /// Whether the player who moves last loses.
    pub misere: bool,
    /// A file from which the same request goes on, also under a higher limit.
    #[serde(skip_serializing)]
    pub checkpoint: Option<PathBuf>,
    #[doc(hidden)]
    #[serde(rename = "own_rules", skip_deserializing)]
    #[serde(
        skip_serializing_if = "crate::game::has_notation",
        serialize_with = "crate::game::mark"
    )]
    pub own: Option<crate::Game>,
}

impl PeriodRequest {
    /// As [`PeriodRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game) -> Self {
        Self { own: Some(game.clone()), ..Self::new(game.to_string()) }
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

/// A game's period: G(n + `period`) = G(n) + `saltus` for all n ≥ `preperiod`.
///
/// The figures from `max_grundy` on are over the first `heaps` heaps, and are `None` for outcomes.
/// They are `None` too if a proved period shows that they grow without end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PeriodAnswer {
    /// The game in canonical form; empty for a bare sequence.
    pub game: String,
    /// The line of positions, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Whether the period is proved, conjectured, or not found.
    pub status: Status,
    /// The first heap of the periodic part.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What the values gain in a period.
    pub saltus: Option<u64>,
    /// The theorem that proves the period.
    pub theorem: Option<&'static str>,
    /// The length of the shortest proof or, without a proof, the limit.
    pub heaps: u64,
    /// Which sequence the answer is about.
    pub of: Of,
    /// Whether it is about misère play.
    pub misere: bool,
    /// The largest value.
    pub max_grundy: Option<u64>,
    /// The first heap that has it.
    pub max_grundy_heap: Option<u64>,
    /// The mask that parts rare values from common ones, if the game has a sparse space.
    pub rare_mask: Option<u64>,
    /// Whether that mask includes the heap's parity.
    pub rare_parity: Option<bool>,
    /// How many heaps have a rare value.
    pub rare_heaps: Option<u64>,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
    #[serde(skip)]
    proof: Option<Theorem>,
    /// Whether a bare sequence rises as P-positions would.
    #[serde(skip)]
    pub(super) may_be_p_positions: bool,
}

/// The columns of the one-row table: the answer's JSON keys.
fn fields(has_line: bool) -> Vec<Field> {
    let names = "game status preperiod period saltus theorem heaps of misere max_grundy \
                 max_grundy_heap rare_mask rare_parity rare_heaps last_rare_heap";
    let is_text = |name: &str| matches!(name, "game" | "at" | "status" | "theorem" | "of");
    let column = |name| if is_text(name) { Field::text(name) } else { Field::int(name) };
    names.split_whitespace().chain(has_line.then_some("at")).map(column).collect()
}

impl PeriodAnswer {
    fn new(game: &Game, analyst: &Analyst, learnt: Learnt) -> Self {
        let of_values = Self::of_sequence(analyst.limit_for(game), learnt);
        let misere = analyst.play == Play::Misere;
        Self { game: game.to_string(), at: at_of(game), misere, ..of_values }
    }

    /// For a search that may read `limit` heaps.
    fn of_sequence(limit: u64, learnt: Learnt) -> Self {
        let Learnt { verdict, of_outcomes, statistics } = learnt;
        let (proof, heaps) = match verdict {
            Verdict::Proved { theorem, heaps, .. } => (Some(theorem), heaps),
            _ => (None, limit),
        };
        let figures = statistics.unwrap_or_default();
        Self {
            game: String::new(),
            at: None,
            status: verdict.status(),
            preperiod: verdict.period().map(|p| p.preperiod),
            period: verdict.period().map(|p| p.period),
            saltus: verdict.period().map(|p| p.saltus),
            theorem: proof.map(Theorem::name),
            heaps,
            of: if of_outcomes { Of::Outcome } else { Of::Grundy },
            misere: false,
            max_grundy: figures.max_grundy,
            max_grundy_heap: figures.max_grundy_heap,
            rare_mask: figures.rare_mask,
            rare_parity: figures.rare_parity,
            rare_heaps: figures.rare_heaps,
            last_rare_heap: figures.last_rare_heap,
            proof,
            may_be_p_positions: false,
        }
    }

    fn row(&self, fields: &[Field]) -> Batch {
        let (keys, mut batch) = (json!(self), Batch::new(fields));
        for (field, column) in fields.iter().zip(&mut batch.columns) {
            column.push(match &keys[&field.name] {
                Value::String(text) => Cell::Text(text),
                Value::Bool(flag) => Cell::Int((*flag).into()),
                number => number.as_i64().map_or(Cell::Null, Cell::Int),
            });
        }
        batch
    }
}

impl fmt::Display for PeriodAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}

impl PeriodAnswer {
    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        spelled(&fmt::from_fn(|f| self.write(f)).to_string(), spelling)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misere = if self.misere { ", misère" } else { "" };
        let of = if self.of == Of::Outcome { "outcome " } else { "" };
        let range = format!("heaps 0 to {}", grouped(self.heaps - 1));
        if !self.game.is_empty() {
            write!(f, "{}{misere}: ", title(&self.game, 72, self.at.as_deref()))?;
        }
        match (self.preperiod, self.period) {
            (Some(preperiod), Some(period)) => {
                let guess = if self.status == Status::Proved { "" } else { "conjectured " };
                write!(f, "{guess}{of}period {}", grouped(period))?;
                if let Some(saltus @ 1..) = self.saltus {
                    write!(f, ", saltus {}", grouped(saltus))?;
                }
                writeln!(f, ", preperiod {}", grouped(preperiod))?;
            }
            _ => writeln!(f, "open")?,
        }
        if self.game.is_empty() {
            return of_values::write_basis(self, f);
        }
        let raise =
            format!("{} raises the limit of {}", argument("limit"), counted(self.heaps, "heap"));
        match self.proof {
            Some(Theorem::ClosedForm) => write!(f, "proved by its closed form")?,
            Some(theorem) => write!(f, "proved by {}, on {range}", theorem.title())?,
            None if self.period.is_some() => {
                write!(f, "not proved: a pattern in {range}, which may break; {raise}")?;
            }
            None => write!(f, "no {of}period is proved within {range}; {raise}")?,
        }
        if let (Some(value), Some(heap)) = (self.max_grundy, self.max_grundy_heap)
            && self.saltus.unwrap_or(0) == 0
        {
            let so_far = if self.status == Status::Proved { "" } else { " so far" };
            write!(
                f,
                "\nlargest value{so_far} {}, first at heap {}",
                grouped(value),
                grouped(heap)
            )?;
        }
        if let Some(mask) = self.rare_mask {
            let parity = if self.rare_parity == Some(true) { " and the heap's parity" } else { "" };
            let heaps = match self.rare_heaps {
                Some(count) => format!("{} in {range}", counted(count, "rare heap")),
                None => "rare heaps in every period".to_owned(),
            };
            write!(f, "\n{heaps} under the mask {mask:#b}{parity}")?;
            if let Some(last) = self.last_rare_heap {
                write!(f, ", the last at {}", grouped(last))?;
            }
        }
        Ok(())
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
        let mut figure = figure.transpose()?;
        if let Some(text) = &request.of_values {
            let sequence = BareSequence::read(text, request, control)?;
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
            let mut delivery = Delivery::open(output, &fields)?;
            delivery.write(answer.row(&fields))?;
            figure.map(|figure| figure.draw(&sequence.table(&answer), control)).transpose()?;
            return delivery.finish("period", request, answer, control);
        }
        if request.p_positions {
            let (flag, of) = (argument("p_positions"), setting("of", "outcome"));
            let needed = argument("of_values");
            return Err(Error::input(format!("{flag} needs {needed}; for a game, give {of}")));
        }
        let own = crate::Game::requested(&request.own, &request.game);
        let game = sequence_game(&request.game, own, request.at.as_deref())?;
        let analyst = Analyst::new(Play::new(request.misere), request.limit, control)?;
        let fields = fields(game.line().is_some());
        let mut delivery = Delivery::open(output, &fields)?;
        delivery.name(game.presentation().given_name());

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
        delivery.write(answer.row(&fields))?;
        let request = PeriodRequest { game: answer.game.clone(), ..request.clone() };
        let report = delivery.finish("period", &request, answer, control)?;
        if let Some((figure, outcomes)) = figure.take_if(|_| by_quotient.is_some()).zip(by_quotient)
        {
            figure.draw(&p_positions(&game, outcomes, learnt), control)?;
        }
        if let Some(figure) = figure {
            let sequence = run.map(Sequence::from);
            figure.draw(&drawn(&game, &analyst, sequence, learnt)?, control)?;
        }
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
    let mut request = ValuesRequest::new(game.to_string(), heaps - 1);
    (request.misere, request.p_positions) = (true, true);
    let values = vec![0i64; zeros.len()];
    Frame {
        fields: vec![Field::int("heap"), Field::int("grundy")],
        rows: Batch { columns: vec![zeros.into(), values.into()] },
        metadata: Some(metadata("values", &request, &ValuesSummary::new(game, learnt))),
    }
}

/// The values that show a period. `sequence` has them if the search for the period kept them.
fn drawn(
    game: &Game,
    analyst: &Analyst,
    sequence: Option<Sequence>,
    learnt: Learnt,
) -> Result<ValuesSource> {
    let wanted = match (learnt.verdict.proved(), &sequence) {
        (Some(period), _) => heaps_drawn(period),
        (None, Some(sequence)) => sequence.values.len() as u64,
        (None, None) => analyst.limit_for(game).min(OPEN_DRAWN),
    };
    let sequence = match sequence {
        Some(known) if known.period.is_some() || known.values.len() as u64 >= wanted => known,
        _ => analyst.values(game, 0, wanted - 1)?,
    };
    let request = ValuesRequest {
        misere: analyst.play == Play::Misere,
        at: at_of(game),
        ..ValuesRequest::new(game.to_string(), wanted - 1)
    };
    Ok(ValuesSource::new(game, &request, sequence.into(), learnt))
}
