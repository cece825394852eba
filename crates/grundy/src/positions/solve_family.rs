//! Who wins a position of each game of a family.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use grundy_core::expr::Expr;
use grundy_core::family::{Family, Function, variable_names};
use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Column, Field, Kind};
use grundy_core::text::{counted, shortened};
use grundy_core::{Game, argument};
use grundy_positions::position::{Part, Position, terms};
use grundy_positions::solver::Solver;
use grundy_positions::table::cell;
use serde::{Deserialize, Serialize};

use super::with_allowance;
use crate::family::OwnFamily;
use crate::listing::{Job, one_batch};
use crate::threads::on_pool;
use crate::{Cell, Control, Error, Moves, Output, Report, Result, Ruleset, notation};

/// What [`solve_family`] is asked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveFamilyRequest {
    /// `GAME POSITION… [+ GAME POSITION…]`, as for [`Position::parse`](crate::Position::parse).
    /// The games and their numbers may use the variables.
    pub words: Vec<String>,
    /// The variables, such as `"b=a+1..100"`, outermost first.
    #[serde(rename = "let")]
    pub lets: Vec<String>,
    /// A condition that the family's members must meet.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// Whether the last move loses.
    pub misere: bool,
    /// The positions that each member's search may hold; ten million if `None`.
    pub budget: Option<u64>,
    /// The heaps among which a period is sought, as for [`period`](crate::period).
    pub limit: Option<u64>,
    /// Part I, from 0, of N. The parts in order are the whole.
    pub shard: Option<(u64, u64)>,
    /// A file from which the same request goes on.
    #[serde(skip_serializing)]
    pub checkpoint: Option<PathBuf>,
    #[doc(hidden)]
    #[serde(rename = "own_rules", skip_deserializing)]
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "crate::game::mark")]
    pub own: Option<OwnFamily>,
}

impl SolveFamilyRequest {
    /// A position such as `"(a, a + k)"` of a game such as `"wythoff:k"`, with variables such as
    /// `"k=1..3"`.
    pub fn new(game: impl Into<String>, position: impl Into<String>, lets: &[&str]) -> Self {
        let lets = lets.iter().map(|&clause| clause.to_owned()).collect();
        Self { words: vec![game.into(), position.into()], lets, ..Self::default() }
    }

    /// As [`SolveFamilyRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &crate::Family, position: impl Into<String>) -> Self {
        let crate::Family { name, lets, filter, own } = family.clone();
        Self { lets, filter, own, ..Self::new(name, position, &[]) }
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

/// A position whose games and numbers depend on a family's variables.
pub(crate) struct Template {
    /// Each game of the sum, unless it is the family's member, and its numbers.
    terms: Vec<(Option<Function>, Vec<Expr>)>,
    /// The same in words that need no file.
    words: Vec<String>,
}

impl Template {
    pub fn parse(words: &[String], variables: &[&str]) -> Result<Self> {
        let game = notation::template;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut template = Self { terms: Vec::new(), words: Vec::new() };
        for (name, rest) in terms(&words, |line| game(line, variables).is_ok())? {
            let (function, text) = game(&name, variables)?;
            let (numbers, position) = numbers(&rest, variables)?;
            template.words.extend((!template.terms.is_empty()).then(|| "+".to_owned()));
            template.words.extend([text, position]);
            template.terms.push((Some(function), numbers));
        }
        Ok(template)
    }

    /// The position of the member with these values, whose game need not be made again.
    pub fn position(&self, member: Option<&Game>, values: &[i64]) -> Result<Position> {
        let part = |(function, numbers): &(Option<Function>, Vec<Expr>)| {
            let game = match (member.filter(|_| self.terms.len() == 1), function) {
                (Some(member), _) => member.clone(),
                (None, function) => function.as_ref().expect("an own game is the member")(values)?,
            };
            let heaps = numbers.iter().map(|number| number.eval(values));
            Part::new(game, heaps.collect::<Result<_>>()?)
        };
        Ok(Position { parts: self.terms.iter().map(part).collect::<Result<_>>()? })
    }

    /// Makes the game that names a member.
    fn games(&self) -> Function {
        let parts: Vec<Function> =
            self.terms.iter().filter_map(|(function, _)| function.clone()).collect();
        if let [only] = &parts[..] {
            return only.clone();
        }
        Arc::new(move |values| {
            let names = parts.iter().map(|part| Ok(part(values)?.name()));
            Ok(Game::new(SumName(names.collect::<Result<Vec<_>>>()?.join(" + "))))
        })
    }
}

/// A position's expressions, and their text. Words part them as commas do, and so do the spaces in
/// a word that is otherwise no expression.
fn numbers(words: &[&str], variables: &[&str]) -> Result<(Vec<Expr>, String)> {
    let read = |words: &mut dyn Iterator<Item = &str>| {
        let words = words.map(|word| word.trim_matches([',', ' '])).filter(|word| !word.is_empty());
        let text = words.collect::<Vec<_>>().join(", ");
        Ok((Expr::list(&text, variables)?, text))
    };
    if words.is_empty() {
        return Err(Error::input(
            "no position follows the game; give its numbers, as in nim a b 7",
        ));
    }
    read(&mut words.iter().copied()).or_else(|error: Error| {
        read(&mut words.iter().flat_map(|word| word.split_whitespace())).map_err(|_| error)
    })
}

/// Stands for a sum in a family, which needs only its name.
struct SumName(String);

impl Ruleset for SumName {
    fn name(&self) -> String {
        self.0.clone()
    }

    fn moves(&self, _: &[i128], _: &mut Moves<'_>) -> Result<()> {
        unreachable!("a sum is played in its parts")
    }
}

/// A row for each member of a family, with `outcome` and `grundy` as [`solve`](crate::solve) gives
/// them.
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
        let SolveFamilyRequest { words, lets, filter, budget, limit, .. } = request;
        if lets.is_empty() {
            return Err(Error::input(format!("a family of positions needs {}", argument("let"))));
        }
        let names = variable_names(lets)?;
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let (filter, checkpoint) = (filter.as_deref(), request.checkpoint.as_deref());
        let own = request.own.as_ref().zip(words.split_first());
        let (template, family) = match own.filter(|(own, (name, _))| own.is_named(name)) {
            Some((own, (_, position))) => {
                let position: Vec<_> = position.iter().map(String::as_str).collect();
                let terms = vec![(None, numbers(&position, &names)?.0)];
                (Template { terms, words: words.clone() }, own.any_family(lets, filter)?)
            }
            None => {
                let template = Template::parse(words, &names)?;
                let family = Family::of_function(template.games(), lets, filter)?;
                let text = template.words.join(" ");
                (template, family.of_rule(text, None))
            }
        };
        let (family, text, play) = (&family, &template.words.join(" "), Play::new(request.misere));
        let job = Job {
            command: "solve",
            family,
            text,
            games: None,
            shard: request.shard,
            checkpoint,
            control,
        };
        let list = |game: &Game, values: &[i64], control: &Control| {
            with_allowance(*budget, *limit, control, |allowance| {
                let position = template.position(Some(game), values)?;
                let solver = Solver::new(&position, play, Need::Outcome, allowance)?;
                let outcome = if solver.is_p(&position)? { "P" } else { "N" };
                let grundy = solver.grundy(&position, allowance)?.map(cell).transpose()?;
                let mut columns = [Kind::Text, Kind::Int].map(Column::new);
                columns[0].push(Cell::Text(outcome));
                columns[1].push(grundy.map_or(Cell::Null, Cell::Int));
                Ok(one_batch(Batch { columns: columns.into() }))
            })
        };
        let stored = SolveFamilyRequest { words: template.words.clone(), ..request.clone() };
        let fields = [Field::text("outcome"), Field::int("grundy")];
        let (delivery, games) = job.sweep(output, &fields, &stored, &list)?;
        job.finish(delivery, &stored, SolveFamilySummary { game: text.clone(), games })
    })
}
