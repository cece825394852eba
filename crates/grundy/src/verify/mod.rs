//! `verify`: a stored table, checked again by the plain oracle.

mod budget;
mod families;
mod genus;
mod misere;
mod periods;
mod plain;
mod positions;
mod presentation;
mod quotients;
mod remoteness;
mod terms;
mod values;
mod window;

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::argument::{Spelling, field, spelled};
use grundy_core::line::At;
use grundy_core::search::Need;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Field, Source};
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::heaps::{along, sequence_game};
use crate::notation::{stored_game, without_file};
use crate::reading::{Reading, Terms};
use crate::threads::on_pool;
use crate::{Cell, Control, Error, Result};
use budget::Budgeted;

/// How many mismatches are described.
const DESCRIBED: usize = 20;
/// What the terms of a sequence may be.
const VALUES: &str = "values";
const P_POSITIONS: &str = "p_positions";

/// The arguments of [`verify`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// A table of `values`, `period`, `quotient`, `sweep`, `table` or `grid`, or a folder of shards.
    pub file: PathBuf,
    /// Checks only this many rows, spread over the table; always the same ones.
    pub sample: Option<u64>,
    /// The game, for a table that has neither Grundy's metadata nor a `game` column.
    pub game: Option<String>,
    /// The line of positions, for a table that has neither that metadata nor an `at` column.
    pub at: Option<String>,
    /// Whether a table without that metadata is of misère play.
    pub misere: bool,
    /// The limit of the search that left rows unproved, if the table does not give it.
    pub limit: Option<u64>,
    /// The terms of a b-file or a list are P-positions.
    pub p_positions: bool,
    /// They are Grundy values. With neither, the reading that more rows bear out is assumed.
    pub values: bool,
    /// The options that the oracle may look at for one game, if not 6·10⁹.
    pub budget: Option<u64>,
    /// The caller goes by [`Verification::is_confirmed`], so a table of which no row could be
    /// checked is an answer, and no error.
    pub strict: bool,
}

impl VerifyRequest {
    /// Checks every row of a table.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }
}

/// What [`verify`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The rows of the table.
    pub rows: u64,
    /// The rows that the oracle checked.
    pub checked: u64,
    /// The rows that it left, because they are beyond its budget or lack their limit.
    pub skipped: u64,
    /// Those of them that are unproved, and lack the limit of their search.
    pub without_limit: u64,
    /// The checked rows that are wrong.
    pub mismatches: u64,
    /// The first twenty of those, each with its row (from 1) and its fault.
    pub examples: Vec<String>,
    /// `values` or `p_positions`: what the terms were taken for, if nothing said which they are.
    pub assumed: Option<&'static str>,
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(field))
    }
}

impl Verification {
    /// Whether every row that was asked for was checked, and is right.
    pub fn is_confirmed(&self) -> bool {
        self.mismatches == 0 && self.skipped == 0
    }

    /// The answer in words, with a front end's own spelling of arguments.
    #[doc(hidden)]
    pub fn text(&self, spelling: Spelling) -> String {
        let mut text = String::new();
        self.write(&mut text).expect("a string takes any text");
        spelled(&text, spelling)
    }

    fn write(&self, f: &mut impl fmt::Write) -> fmt::Result {
        self.examples.iter().try_for_each(|example| writeln!(f, "{example}"))?;
        write!(
            f,
            "Checked {} of {} against the plain oracle: ",
            grouped(self.checked),
            counted(self.rows, "row")
        )?;
        match self.mismatches {
            0 => write!(f, "no mismatch.")?,
            1 => write!(f, "1 mismatch.")?,
            count => write!(f, "{} mismatches.", grouped(count))?,
        }
        if let rows @ 1.. = self.skipped - self.without_limit {
            let (rows, budget) = (counted(rows, "row"), argument("budget"));
            write!(
                f,
                "\nNot checked, as too costly for the oracle: {rows}. {budget} allows it more."
            )?;
        }
        if self.without_limit > 0 {
            let rows = counted(self.without_limit, "unproved row");
            write!(f, "\nNot checked: {rows}, since {}.", no_limit())?;
        }
        let (taken, other, flag) = match self.assumed {
            None => return Ok(()),
            Some(VALUES) => ("Grundy values", "P-positions", argument(P_POSITIONS)),
            Some(_) => ("P-positions", "Grundy values", argument(VALUES)),
        };
        write!(f, "\nThe terms were taken for {taken}; {flag} reads them as {other}.")
    }
}

fn no_limit() -> String {
    format!(
        "the table does not say how many heaps were searched; give that with {}",
        argument("limit")
    )
}

/// The oracle's word on one row.
enum Finding {
    Right,
    Wrong(String),
    TooCostly,
}

/// What is known of how a table was made.
struct Origin<'a> {
    /// The metadata's request, or null.
    request: &'a Value,
    game: Option<&'a str>,
    at: Option<&'a str>,
    play: Play,
    limit: Option<u64>,
    /// Counts the unproved rows that are left for want of a limit.
    without_limit: AtomicU64,
    control: &'a Budgeted,
}

impl Origin<'_> {
    fn game(&self) -> Result<&str> {
        self.game.ok_or_else(|| {
            Error::input("the table does not say which game it is of; name it with ")
                .adding(argument("game"))
        })
    }

    /// The columns that the table's line reads.
    fn variables<'f>(&self, fields: &'f [Field]) -> Vec<&'f str> {
        let words = self.at.unwrap_or("").split(|c: char| !c.is_alphanumeric() && c != '_');
        // A number may stand before a name, as in 2r.
        let words: Vec<_> = words.map(|word| word.trim_start_matches(char::is_numeric)).collect();
        fields.iter().map(|field| field.name.as_str()).filter(|name| words.contains(name)).collect()
    }

    /// The game called `name`, along the row's line if it has one.
    fn sequence_game(&self, name: &str, row: Row) -> Result<Game> {
        let Some(at) = row.text("at").or(self.at) else { return stored_sequence(name, None) };
        let (game, names) = (stored_game(name)?, self.variables(row.fields));
        along(game, &At::parse(at, &names)?, &row.integers(&names)?)
    }
}

/// The game that a table names, along `at` if given.
fn stored_sequence(name: &str, at: Option<&str>) -> Result<Game> {
    sequence_game(name, Some(stored_game(name)?), at)
}

/// One row, with its cells by name.
#[derive(Clone, Copy)]
struct Row<'a> {
    fields: &'a [Field],
    batch: &'a Batch,
    index: usize,
}

impl<'a> Row<'a> {
    fn cell(self, name: &str) -> Option<Cell<'a>> {
        let column = self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name))?;
        Some(self.batch.columns[column].cell(self.index))
    }

    fn text(self, name: &str) -> Option<&'a str> {
        if let Cell::Text(text) = self.cell(name)? { Some(text) } else { None }
    }

    /// The cell as an integer; `None` if it is null or there is no such column.
    fn integer(self, name: &str) -> Result<Option<i64>> {
        match self.cell(name) {
            None | Some(Cell::Null) => Ok(None),
            Some(Cell::Int(value)) => Ok(Some(value)),
            Some(Cell::Float(value)) if value.fract() == 0.0 && value.abs() < 9e15 => {
                Ok(Some(value as i64))
            }
            Some(Cell::Text(text)) if let Ok(value) = text.trim().parse() => Ok(Some(value)),
            Some(_) => Err(Error::input(format!("{name} is not a whole number"))),
        }
    }

    fn integers(self, names: &[&str]) -> Result<Vec<i64>> {
        let empty = |name| Error::input(format!("{name} is empty"));
        names.iter().map(|name| self.integer(name)?.ok_or_else(|| empty(name))).collect()
    }

    fn natural(self, name: &str) -> Result<Option<u64>> {
        let natural =
            |value| u64::try_from(value).map_err(|_| Error::input(format!("{name} is negative")));
        self.integer(name)?.map(natural).transpose()
    }

    fn required(self, name: &str) -> Result<u64> {
        self.natural(name)?.ok_or_else(|| Error::input(format!("{name} is empty")))
    }
}

/// Checks some rows, which come in order. An [`ErrorKind::Input`](crate::ErrorKind::Input) error
/// for a row means that the row is wrong, and a `Limit` error that it is too costly.
type Checker<'a> = Box<dyn FnMut(&[Row]) -> Vec<Result<()>> + Send + 'a>;

fn finding(result: Result<()>) -> Result<Finding> {
    let Err(error) = result else { return Ok(Finding::Right) };
    match error.kind() {
        crate::ErrorKind::Input => Ok(Finding::Wrong(error.to_string())),
        crate::ErrorKind::Limit => Ok(Finding::TooCostly),
        _ => Err(error),
    }
}

/// Fails unless a row's cell, if it has one, equals what the oracle finds.
fn compare(row: Row, name: &str, found: u64) -> Result<()> {
    match row.natural(name)? {
        Some(stored) if stored != found => {
            Err(Error::input(format!("{name} is {stored}, but the oracle finds {found}")))
        }
        _ => Ok(()),
    }
}

fn checker<'a>(table: &'a dyn Source, origin: &'a Origin, whole: bool) -> Result<Checker<'a>> {
    let fields = table.fields();
    let has = |name: &str| fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
    origin.at.map(|at| At::parse(at, &origin.variables(fields))).transpose()?;
    if has("heap") && has("element") {
        quotients::checker(table, origin)
    } else if has("game") && has("p_order") {
        Ok(quotients::family_checker(origin))
    } else if has("game") && (has("period") || has("outcome_period")) {
        Ok(periods::checker(origin))
    } else if has("heap") && has("grundy") {
        values::checker(origin, origin.variables(fields), has("game"), whole)
    } else if has("heap") && has("remoteness") {
        Ok(remoteness::checker(origin, origin.variables(fields)))
    } else if origin.request["command"] == "solve" {
        families::solutions(origin, fields)
    } else if origin.request["count"] == true && has("game") {
        families::counts(origin)
    } else if has("grundy") && has("count") && !has("game") {
        values::histogram_checker(origin)
    } else if has("h1") {
        let heaps = (1..).map(|i| format!("h{i}")).take_while(|name| has(name)).collect();
        let need = if has("grundy") { Need::Value } else { Need::Outcome };
        positions::checker(origin, heaps, need, has("game"))
    } else if has("x") && has("y") && has("grundy") {
        positions::checker(origin, vec!["x".into(), "y".into()], Need::Value, has("game"))
    } else {
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        Err(Error::input(format!(
            "this is not a table of values, periods or positions: its columns are {}",
            names.join(", ")
        )))
    }
}

/// The rows of a sample, increasing: one from each of `size` equal stretches of the table.
fn sample(table: &dyn Source, size: u64) -> Result<impl Iterator<Item = u64> + use<>> {
    if size == 0 {
        return Err(Error::input(format!("{} must be at least 1", argument("sample"))));
    }
    let mut rows = 0;
    table.scan(&[table.fields().len() - 1], &mut |batch| {
        rows += batch.rows() as u64;
        Ok(())
    })?;
    let (size, mut random) = (size.min(rows), fastrand::Rng::with_seed(rows));
    let edge = move |i: u64| (u128::from(rows) * u128::from(i) / u128::from(size)) as u64;
    Ok((0..size).map(move |i| random.u64(edge(i)..edge(i + 1))))
}

/// Checks a stored table against the plain oracle, which shares no shortcut with what wrote it.
///
/// A wrong row is no error: it is counted in [`Verification::mismatches`].
pub fn verify(request: &VerifyRequest, control: &Control) -> Result<Verification> {
    on_pool(control, || {
        let table = crate::open_table(&request.file, control)?;
        let table = Reading::of(&*table);
        match table.loose_terms() {
            _ if request.values && request.p_positions => Err(Error::input(format!(
                "{} cannot go with {}",
                argument(VALUES),
                argument(P_POSITIONS)
            ))),
            Some(terms) => verified_terms(&terms, request, control),
            None => verified(&table, request, false, control),
        }
    })
}

/// For a sequence that may not say whether its terms are values or P-positions.
fn verified_terms(
    terms: &Terms,
    request: &VerifyRequest,
    control: &Control,
) -> Result<Verification> {
    let as_values = || verified(&terms.named(["heap", "grundy"]), request, false, control);
    let as_zeros = || verified(&terms.named(["index", "term"]), request, true, control);
    if request.p_positions {
        return as_zeros();
    }
    if request.values || terms.are_values {
        return as_values();
    }
    let values = Verification { assumed: Some(VALUES), ..as_values()? };
    if values.mismatches == 0 || request.game.is_none() || !terms.may_be_p_positions(control)? {
        return Ok(values);
    }
    match as_zeros() {
        // Rows that are left unchecked speak for neither reading.
        Ok(zeros) if zeros.checked - zeros.mismatches > values.checked - values.mismatches => {
            Ok(Verification { assumed: Some(P_POSITIONS), ..zeros })
        }
        Err(error) if error.kind() != crate::ErrorKind::Limit => Err(error),
        _ => Ok(values),
    }
}

fn verified(
    table: &dyn Source,
    request: &VerifyRequest,
    numbers_zeros: bool,
    control: &Control,
) -> Result<Verification> {
    let made_by = table.metadata().map_or(&Value::Null, |metadata| &metadata.request);
    let quiet = Budgeted::new(control.quiet(), request.budget);
    let misere = request.misere || made_by["misere"] == true;
    let named = request.game.as_deref().map(|game| without_file(game, &[])).transpose()?;
    let game = named.as_deref().or(made_by["game"].as_str());
    let at = request.at.as_deref().or(made_by["at"].as_str());
    let origin = Origin {
        request: made_by,
        game,
        at,
        play: Play::new(misere),
        limit: request.limit.or(made_by["limit"].as_u64()),
        without_limit: 0.into(),
        control: &quiet,
    };
    let fields = table.fields();
    let is_own = [&made_by["own_rules"], &made_by["own_family"]].contains(&&Value::Bool(true))
        && request.game.is_none();
    let own_rules = || {
        Error::input("the table is of own rules; name a game to check it against with ")
            .adding(argument("game"))
    };
    // A program may make a family of games that all have notation; those can be checked.
    let has = |name: &str| fields.iter().any(|field| field.name == name);
    if is_own && !made_by["family"].is_string() && !(has("game") && made_by["command"] != "solve") {
        return Err(own_rules());
    }
    let whole = request.sample.is_none();
    let check =
        if numbers_zeros { terms::checker(&origin, whole) } else { checker(table, &origin, whole) };
    let mut check = check.map_err(|e| e.within(crate::stored::shown(&request.file)))?;
    let mut chosen =
        request.sample.map(|size| sample(table, size)).transpose()?.map(Iterator::peekable);

    let mut result = Verification::default();
    control.begin(request.sample.unwrap_or(0), "rows");
    table.scan(&Vec::from_iter(0..fields.len()), &mut |batch| {
        let first = result.rows;
        let name = |index| Row { fields, batch: &batch, index }.text("game");
        if is_own && (0..batch.rows()).filter_map(name).any(|name| stored_game(name).is_err()) {
            return Err(own_rules());
        }
        result.rows += batch.rows() as u64;
        let picked = |&index: &usize| {
            chosen.as_mut().is_none_or(|rows| rows.next_if_eq(&(first + index as u64)).is_some())
        };
        let rows =
            (0..batch.rows()).filter(picked).map(|index| Row { fields, batch: &batch, index });
        for rows in rows.collect::<Vec<_>>().chunks(1 << 12) {
            control.check()?;
            for (row, outcome) in rows.iter().zip(check(rows)) {
                result.count(first + row.index as u64 + 1, finding(outcome)?);
            }
            control.advance(rows.len() as u64);
        }
        Ok(())
    })?;
    result.without_limit = origin.without_limit.load(Ordering::Relaxed);
    let written = table.metadata().and_then(|metadata| metadata.rows());
    if let Some(written) = written.filter(|&written| written != result.rows) {
        result.mismatches += 1;
        let (has, written) = (counted(result.rows, "row"), grouped(written));
        result.examples.push(format!("the table has {has}, but its metadata says {written}"));
    } else if result.checked == 0 && written != Some(0) && !(request.strict && result.skipped > 0) {
        let why = match result.rows {
            0 => "the table has no rows".to_owned(),
            _ if result.without_limit > 0 => format!("no row can be checked, since {}", no_limit()),
            _ => format!(
                "every row is too costly for the plain oracle; {} allows it more",
                argument("budget")
            ),
        };
        return Err(Error::limit(format!("{}: {why}", crate::stored::shown(&request.file))));
    }
    Ok(result)
}

impl Verification {
    fn count(&mut self, row: u64, finding: Finding) {
        match finding {
            Finding::TooCostly => self.skipped += 1,
            Finding::Right => self.checked += 1,
            Finding::Wrong(fault) => {
                self.checked += 1;
                self.mismatches += 1;
                if self.examples.len() < DESCRIBED {
                    self.examples.push(format!("row {row}: {fault}"));
                }
            }
        }
    }
}
