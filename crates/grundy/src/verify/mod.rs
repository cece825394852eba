//! `verify`: a stored table, checked again by the plain oracle.

mod budget;
mod families;
mod gaps;
mod genus;
mod members;
mod misere;
mod periods;
mod placing;
mod plain;
mod positions;
mod presentation;
mod quotients;
mod remoteness;
mod report;
mod terms;
mod values;
mod window;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::game::Need;
use grundy_core::game::{enough, stopped};
use grundy_core::line::At;
use grundy_core::sequence::Play;
use grundy_core::table::{Batch, Field, Source};
use grundy_core::text::{counted, grouped};
use grundy_core::{Game, argument};
use grundy_positions::on_heaps::{along, on_heaps};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::notation::{stored_game, without_file};
use crate::reading::{Reading, first_integers, has_request};
use crate::threads::on_pool;
use crate::{Cell, Control, Error, GridOrder, Result};
use budget::Budgeted;
pub use report::Verification;
use report::no_limit;

/// What the terms of a sequence may be.
const VALUES: &str = "values";
const P_POSITIONS: &str = "p_positions";
const REMOTENESS: &str = "remoteness";
/// The columns that are checked, besides those of a sweep, the coordinates and a line's variables.
const CHECKED: &str = "at count element genus heaps index misere move of order outcome p_order remoteness saltus \
     outcome_saltus tame term theorem to x y";

/// The arguments of [`verify`].
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// By antidiagonals, the terms of a b-file or a list are those of a grid.
    pub order: GridOrder,
    /// The options that the oracle may look at for one game, if not 6·10⁹.
    pub budget: Option<u64>,
    /// The caller goes by [`Verification::is_confirmed`], so a table of which no row could be
    /// checked is an answer, and no error. It is the default.
    pub strict: bool,
}

impl Default for VerifyRequest {
    fn default() -> Self {
        Self::new("")
    }
}

impl VerifyRequest {
    /// Checks every row of a table.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            sample: None,
            game: None,
            at: None,
            misere: false,
            limit: None,
            p_positions: false,
            values: false,
            order: GridOrder::Rows,
            budget: None,
            strict: true,
        }
    }
}

/// What is known of how a table was made.
struct Origin<'a> {
    /// The metadata's request, or null.
    request: &'a Value,
    /// The table's columns under its own names, with those that are not checked.
    columns: &'a [Field],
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
        let words = words(self.at.unwrap_or(""));
        fields.iter().map(|field| field.name.as_str()).filter(|name| words.contains(name)).collect()
    }

    /// The game called `name`, along the row's line if it has one.
    fn sequence_game(&self, name: &str, row: Row) -> Result<Game> {
        let names = self.variables(row.fields);
        self.line_game(name, row.text("at"), &names, &row.integers(&names)?)
    }

    /// The same for a row with the line `at`, in which the variables `names` have these `values`.
    fn line_game(
        &self,
        name: &str,
        at: Option<&str>,
        names: &[&str],
        values: &[i64],
    ) -> Result<Game> {
        let Some(at) = at.or(self.at) else { return stored_sequence(name, None) };
        along(stored_game(name)?, &At::parse(at, names)?, values)
    }
}

/// The words of a line or a template, which may be its variables.
fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    // A number may stand before a name, as in 2r.
    words.map(|word| word.trim_start_matches(char::is_numeric)).collect()
}

/// Whether a column of this name is checked. No other is read, so nothing in one can be a fault.
fn is_checked(name: &str) -> bool {
    let is_heap = name.strip_prefix(['h', 'H']).is_some_and(|place| place.parse::<u32>().is_ok());
    is_heap
        || grundy_core::family::is_column_name(name)
        || CHECKED.split(' ').any(|checked| checked.eq_ignore_ascii_case(name))
}

/// The columns that hold a position or a heap.
fn coordinates(fields: &[Field]) -> Vec<String> {
    let has = |name: &str| fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
    match () {
        _ if has("heap") => vec!["heap".into()],
        _ if has("h1") => (1..).map(|i| format!("h{i}")).take_while(|name| has(name)).collect(),
        _ if has("x") && has("y") => vec!["x".into(), "y".into()],
        _ => Vec::new(),
    }
}

/// The game that a table names, along `at` if given.
fn stored_sequence(name: &str, at: Option<&str>) -> Result<Game> {
    let Some(at) = at else { return on_heaps(stored_game(name)?) };
    along(stored_game(name)?, &At::parse(at, &[])?, &[])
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

/// Fails unless a row's cell, if it has one, equals what the oracle finds.
fn compare(row: Row, name: &str, found: u64) -> Result<()> {
    debug_assert!(is_checked(name), "{name} would not have been read");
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
    let coordinates = coordinates(fields);
    if has("index") && has("term") {
        terms::checker(origin, whole)
    } else if has("heap") && has("element") {
        quotients::checker(table, origin)
    } else if has("game") && has("p_order") {
        Ok(quotients::family_checker(origin))
    } else if has("game")
        && (has("period") || has("outcome_period") || has("status") && coordinates.is_empty())
    {
        Ok(periods::checker(origin))
    } else if has("heap")
        && (has("grundy") || has("outcome") || origin.request["p_positions"] == true)
    {
        values::checker(origin, origin.variables(fields), has("game"))
    } else if has("heap") && has("remoteness") {
        Ok(remoteness::checker(origin, origin.variables(fields)))
    } else if origin.request["command"] == "solve" {
        families::solutions(origin, fields)
    } else if origin.request["count"] == true && has("game") {
        families::counts(origin)
    } else if has("grundy") && has("count") && !has("game") {
        values::histogram_checker(origin)
    } else if coordinates.len() > 1 || has("h1") {
        let need = if has("grundy") { Need::Value } else { Need::Outcome };
        positions::checker(origin, coordinates, need, has("game"))
    } else {
        Err(placing::unplaced(
            origin.columns,
            "this is not a table of values, periods or positions",
        ))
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
/// A wrong row is no error, and nor is one that could not be checked: go by
/// [`Verification::is_confirmed`].
pub fn verify(request: &VerifyRequest, control: &Control) -> Result<Verification> {
    on_pool(control, || {
        let table = crate::stored::open_for_meaning(&request.file, control)?;
        let game = request.game.as_deref().map(|game| without_file(game, &[])).transpose()?;
        placing::verified(&*table, &VerifyRequest { game, ..request.clone() }, control)
    })
}

/// Checks a table whose columns are placed. A `trial` ends at the first row that is not right.
fn verified(
    table: &Reading,
    columns: &[Field],
    request: &VerifyRequest,
    trial: bool,
    control: &Control,
) -> Result<Verification> {
    let made_by = table.metadata().map_or(&Value::Null, |metadata| &metadata.request);
    let quiet = Budgeted::new(control.quiet(), request.budget, request.sample.is_some());
    let plays = table.find("misere").map(|column| first_integers(table, column)).transpose()?;
    let misere = plays.and_then(|plays| Some(*plays.first()? != 0));
    let misere = misere.unwrap_or(request.misere || made_by["misere"] == true);
    let game = request.game.as_deref().or(made_by["game"].as_str());
    let at = request.at.as_deref().or(made_by["at"].as_str());
    let origin = Origin {
        request: made_by,
        columns,
        game,
        at,
        play: Play::new(misere),
        limit: request.limit.or(made_by["limit"].as_u64()),
        without_limit: 0.into(),
        control: &quiet,
    };
    let variables = origin.variables(table.fields());
    let is_read = |name: &str| has_request(table) || is_checked(name) || variables.contains(&name);
    let table = &table.renamed(|_, name| is_read(name).then(|| name.to_owned()));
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
    let check = checker(table, &origin, whole);
    let mut check = check.map_err(|e| e.within(crate::stored::shown(&request.file)))?;
    let mut chosen =
        request.sample.map(|size| sample(table, size)).transpose()?.map(Iterator::peekable);

    let mut result = Verification::default();
    control.begin(request.sample.unwrap_or(0), "rows");
    let is_cut = stopped(table.scan(&Vec::from_iter(0..fields.len()), &mut |batch| {
        let first = result.rows;
        let name = |index| Row { fields, batch: &batch, index }.text("game");
        if is_own && (0..batch.rows()).filter_map(name).any(|name| stored_game(name).is_err()) {
            return Err(own_rules());
        }
        result.rows += batch.rows() as u64;
        let row = |index: u64| Row { fields, batch: &batch, index: (index - first) as usize };
        let rows: Vec<Row> = match &mut chosen {
            Some(chosen) => {
                std::iter::from_fn(|| chosen.next_if(|&at| at < result.rows)).map(row).collect()
            }
            None => (first..result.rows).map(row).collect(),
        };
        let is_other =
            |row: &Row| matches!(row.cell("misere"), Some(Cell::Int(n)) if (n != 0) != misere);
        if has("misere") && rows.iter().any(is_other) {
            return Err(Error::input(
                "the table mixes normal and misère play; check each by itself",
            ));
        }
        for rows in rows.chunks(if trial { 1 } else { 1 << 12 }) {
            control.check()?;
            for (row, finding) in rows.iter().zip(check(rows)) {
                result.count(first + row.index as u64 + 1, finding)?;
            }
            if trial && !result.is_confirmed() {
                return enough();
            }
            control.advance(rows.len() as u64);
        }
        Ok(())
    }))?;
    if is_cut {
        return Ok(result);
    }
    drop(check);
    // A wrong row may stand for a missing one, or stretch the list's bounds.
    if whole && !request.values && result.mismatches == 0 {
        gaps::search(table, &origin, &mut result)?;
    }
    result.without_limit = origin.without_limit.load(Ordering::Relaxed);
    let written = table.metadata().and_then(|metadata| metadata.rows());
    if let Some(written) = written.filter(|&written| written != result.rows) {
        let (has, written) = (counted(result.rows, "row"), grouped(written));
        result.add(1, [format!("the table has {has}, but its metadata says {written}")]);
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
