//! Who wins a position of each game of a family.

use std::fmt;

use grundy_core::family::{Form, with_variables};
use grundy_core::game::{LoopyValue, Need};
use grundy_core::table::Batch;
use grundy_core::text::{counted, shortened};
use grundy_core::{Game, argument};
use grundy_positions::catalogue::Resolved;
use grundy_positions::loopy;
use grundy_positions::solver::Solver;
use grundy_positions::typed::PositionTemplate;
use serde::Serialize;
use serde_json::json;

use crate::job::{FamilyJob, one_batch};
use crate::list::TYPED;
use crate::own::OwnGames;
use crate::request::{family_request, stored};
use crate::threads::on_pool;
use crate::{Control, Error, Output, Report, Result};

family_request! {
    /// What [`solve_family`] is asked.
    pub struct SolveFamilyRequest {
        /// `GAME POSITION… [+ GAME POSITION…]`, as for [`Position::parse`](crate::Position::parse).
        /// The games and their numbers may use the variables.
        pub words: Vec<String>,
    }
}

/// Its keys, for [`stored`].
const KEYS: &str = "words let where misere budget limit shard";

impl SolveFamilyRequest {
    /// A position such as `"(a, a + k)"` of a game such as `"wythoff:k"`, with variables such as
    /// `"k=1..3"`.
    pub fn new(game: impl Into<String>, position: impl Into<String>, lets: &[&str]) -> Self {
        let lets = lets.iter().map(|&clause| clause.to_owned()).collect();
        Self { words: vec![game.into(), position.into()], lets, ..Self::default() }
    }

    /// As [`SolveFamilyRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &crate::Family, position: impl Into<String>) -> Self {
        Self::new(&family.name, position, &[]).with_options(family.options())
    }
}

/// What [`solve_family`] solved.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveFamilySummary {
    /// The games and their position, as they were given.
    pub game: String,
    /// How many members the family has.
    pub games: u64,
}

impl fmt::Display for SolveFamilySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} solved", shortened(&self.game, 72), counted(self.games, "position"))
    }
}

/// A row for each member of a family, with `outcome` and `grundy` as [`solve`](crate::solve) gives
/// them, and between them the `value` of a loopy game.
///
/// ```
/// use grundy::{Control, Output, SolveFamilyRequest};
///
/// let request = SolveFamilyRequest::new("nim", "(a, 2*a, 3*a)", &["a=1..4"]);
/// let report = grundy::solve_family(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("grundy").unwrap(), [0, 0, 12, 0]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn solve_family(
    request: &SolveFamilyRequest,
    output: Output,
    control: &Control,
) -> Result<Report<SolveFamilySummary>> {
    on_pool(control, || {
        let SolveFamilyRequest { words, lets, filter, .. } = request;
        if lets.is_empty() {
            return Err(Error::input(format!("a family of positions needs {}", argument("let"))));
        }
        let own = words.first().and_then(|name| OwnGames::named(&request.own, name));
        let template = with_variables(lets, |variables| match own {
            Some(_) => PositionTemplate::of_members(words, variables),
            None => PositionTemplate::parse(TYPED, words, variables),
        })?;
        let resolve = |text: &str, _: &_, _: &_| {
            let typed = || Resolved {
                rule: Some(text.to_owned()),
                ..Form::Sum(template.games.clone()).into()
            };
            own.clone().map_or_else(typed, Resolved::from).family(lets, filter.as_deref())
        };
        let words = &template.words;
        let job = FamilyJob::new("solve", &words.join(" "), request.options(), &resolve, control)?;
        let (first, values) = job.first()?;
        let parts = template.position(Some(first), &values).map_or(Vec::new(), |first| first.parts);
        let fields = loopy::fields(parts.iter().any(|part| part.game.is_loopy()));
        let list = |game: &Game, values: &[i64], control: &Control| {
            job.options.allowed(control, |play, allowance| {
                let position = template.position(Some(game.clone()), values)?;
                let solver = Solver::new(&position, play, Need::Outcome, allowance)?;
                let outcome = solver.outcome(&position)?;
                let finite = solver.grundy(&position, allowance)?.map(LoopyValue::Finite);
                let value = solver.label(&position)?.and_then(|(label, _)| label.value).or(finite);
                let mut row = Batch::new(&fields);
                loopy::push(&mut row.columns, outcome, value.as_ref())?;
                Ok(one_batch(row))
            })
        };
        let (delivery, games) = job.list(output, &fields, json!({ "words": words }), &list)?;
        let request = stored(&SolveFamilyRequest { words: words.clone(), ..request.clone() }, KEYS);
        job.finish(delivery, request, SolveFamilySummary { game: job.typed(), games })
    })
}
