//! `quotient`: one game's misère quotient.

mod answer;
mod latex;

use std::path::{Path, PathBuf};

pub use answer::QuotientAnswer;
use grundy_core::argument;
use grundy_core::claims::{Purpose, draft};
use grundy_core::table::{Batch, Field, Texts};
use grundy_heaps::checkpoint::{Journal, Request, allow_checkpoint};
use grundy_misere::quotient::{DEFAULT_BUDGET, Quotient, State, Task};
use grundy_sweep::Destination;
use grundy_tables::Format;
use serde::{Deserialize, Serialize};

use crate::delivery::Delivery;
use crate::job::claim_checkpoint;
use crate::notation::sequence_game;
use crate::own::OwnGames;
use crate::{Control, Error, Output, Report, Result};

/// The arguments of [`quotient`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct QuotientRequest {
    /// A heap game, or a rule on one coordinate whose moves lower it.
    pub game: String,
    /// The last heap. By default a finite code or set runs to a proof, and any other game to 100.
    pub to: Option<u64>,
    /// The steps that the run may take; by default ten million, which is some seconds.
    pub budget: Option<u64>,
    /// A file from which a request for the same game goes on, also to a later heap or budget.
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

impl QuotientRequest {
    /// As [`QuotientRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game) -> Self {
        Self { own: Some(OwnGames::one(game.0.clone())), ..Self::new(game.to_string()) }
    }

    /// The quotient of all a game's heaps, or of as many as the budget allows.
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }
}

/// A request's budget, or the default.
pub(crate) fn budget(given: Option<u64>, default: u64) -> Result<u64> {
    match given {
        Some(0) => Err(Error::input(format!("{} must be at least 1", argument("budget")))),
        given => Ok(given.unwrap_or(default)),
    }
}

/// The misère quotient of a heap game, as the report's summary. A run that spends its budget gives
/// the last partial quotient.
///
/// The table has a row a heap: `heap`, its `element`, and the `order` of the quotient up to there.
/// A `.tex` file gets the presentation, the P-portion and the pretending function instead.
///
/// ```
/// use grundy::{Control, Output, QuotientRequest, Status};
///
/// let request = QuotientRequest::new("kayles");
/// let kayles = grundy::quotient(&request, Output::new(), &Control::new())?.summary;
/// assert_eq!((kayles.status, kayles.order, kayles.period), (Status::Proved, 40, Some(12)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn quotient(
    request: &QuotientRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<QuotientAnswer>> {
    crate::threads::on_pool(control, || {
        let game = &sequence_game(&request.game, &request.own, None)?;
        let (to, budget) = (request.to, budget(request.budget, DEFAULT_BUDGET)?);
        claim_checkpoint(request.checkpoint.as_deref())?;
        let is_table = output.table_options.first_set().is_some();
        let paper = output.file.take_if(|path| !is_table && Format::of(path) == Ok(Format::Latex));
        let paper = paper.map(|path| draft(&path, Purpose::Output)).transpose()?;
        let fields = [Field::int("heap"), Field::text("element"), Field::int("order")];
        let name = game.given_name();
        let mut delivery = Delivery::open(output, &fields, Some((Some(0), 2)), name)?;

        let task = Task { game, to, budget, control };
        let quotient = match &request.checkpoint {
            Some(path) => with_checkpoint(task, path)?,
            None => task.run()?,
        };
        let answer = QuotientAnswer::new(game, &quotient, to);
        let mut elements = Texts::default();
        answer.pretending.iter().for_each(|word| elements.push(word));
        let heaps: Vec<i64> = (0..=answer.heaps as i64).collect();
        let orders: Vec<i64> =
            (0..=answer.heaps).map(|heap| quotient.order_at(heap).into()).collect();
        delivery.write(Batch { columns: vec![heaps.into(), elements.into(), orders.into()] })?;
        paper.map(|file| file.commit_bytes(latex::display(&answer).as_bytes())).transpose()?;
        let request = QuotientRequest { game: answer.game.clone(), ..request.clone() };
        delivery.finish("quotient", &request, answer, control)
    })
}

/// A record is the whole state after some heap, so one is added only when the work has grown by
/// half. That keeps the file within a few times the last.
fn with_checkpoint(task: Task, path: &Path) -> Result<Quotient> {
    allow_checkpoint(task.game)?;
    let key = format!("quotient {}", grundy_core::family::key::game(&task.game.name()));
    let mut saved = None;
    let mut journal =
        Journal::<State>::open(path, &Request { description: key.clone(), key }, |state| {
            saved = Some(state);
            Ok(())
        })?;
    let mut kept = saved.as_ref().map_or(0, State::steps);
    task.resume(saved, &mut |state| {
        if state.steps() <= kept + kept / 2 {
            return Ok(());
        }
        kept = state.steps();
        journal.commit(state)
    })
}
