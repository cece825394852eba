//! Tables of P-positions.

use std::fmt;
use std::sync::atomic::AtomicU64;

use grundy_core::expr::integer;
use grundy_core::game::{Game, Symmetry};
use grundy_core::table::{Batch, Batches, Column, Field, Kind};
use grundy_core::text::{counted, shortened};
use grundy_core::words::tuple;
use grundy_core::{argument, setting};
use grundy_positions::check::Conjecture;
use grundy_positions::listing::{Contents, Listing};
use grundy_positions::numbers;
use grundy_positions::table::{Bounds, Table, cell};
use grundy_rules::MAX_COORDINATES;
use num_bigint::BigInt;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::with_remedy;
use crate::job::{FamilyJob, deliver, one_batch, verdict};
use crate::naming::coordinates;
use crate::notation::any_family;
use crate::own::OwnGames;
use crate::request::{family_request, stored};
use crate::threads::on_pool;
use crate::{Cell, Control, Error, Output, Report, Result};
use grundy_core::words::listed;

family_request! {
    /// What [`table`] and [`table_count`] are asked.
    pub struct TableRequest {
        /// A game or a family; empty with `games`.
        pub game: String,
        /// The coordinates of a position. It needs none if the game or the bounds fix their number.
        pub heaps: Option<u64>,
        /// The least coordinate.
        pub min: i128,
        /// The largest coordinate.
        pub max: i128,
        /// Whether to list every position, with its outcome and value.
        pub all: bool,
        /// In place of `min`, the least of each coordinate. Order then matters.
        pub mins: Vec<i128>,
        /// In place of `max`, the largest of each coordinate. Order then matters.
        pub maxes: Vec<i128>,
        /// `min` and `max` as they were typed, since `100,200` may have been meant as two bounds.
        #[doc(hidden)]
        #[serde(skip_serializing)]
        pub typed_min: String,
        #[doc(hidden)]
        #[serde(skip_serializing)]
        pub typed_max: String,
        /// Whether to keep only the positions with h1 ≤ … ≤ hK, where order matters.
        pub sorted: bool,
        /// `rotation`, `reflection` or `rotation,reflection`: only the least position of each orbit.
        /// It is an error if the game lacks that symmetry.
        pub up_to: Option<String>,
        /// Whether to list every position with the column `move`: where one winning move leads.
        pub strategy: bool,
        /// Whether [`table`] gives each game's number of rows, in the column `count`, and not the rows.
        pub count: bool,
    }
    list: games, check; calls: also;
}

impl TableRequest {
    /// As [`TableRequest::new`], for a game that need have no notation.
    pub fn for_game(game: &crate::Game, heaps: u64, max: i128) -> Self {
        Self { own: Some(OwnGames::one(game.0.clone())), ..Self::new(game.to_string(), heaps, max) }
    }

    /// The P-positions of `heaps` coordinates from 0 to `max`.
    pub fn new(game: impl Into<String>, heaps: u64, max: i128) -> Self {
        Self { game: game.into(), heaps: Some(heaps), max, ..Self::default() }
    }

    /// As [`TableRequest::new`], for a family that need have no notation.
    pub fn for_family(family: &crate::Family, heaps: u64, max: i128) -> Self {
        Self::new(&family.name, heaps, max).with_options(family.options())
    }

    /// The P-positions whose coordinates run from 0 to these bounds, one for each.
    pub fn within(game: impl Into<String>, maxes: impl IntoIterator<Item = i128>) -> Self {
        Self { game: game.into(), maxes: maxes.into_iter().collect(), ..Self::default() }
    }

    /// Whether it names a family, and so a count is a table. Not part of the interface.
    #[doc(hidden)]
    pub fn is_of_family(&self) -> bool {
        let is_listed = self.games.is_some() || !self.lets.is_empty();
        let family = || any_family(&self.game, &self.options(), &Control::new());
        is_listed || family().is_ok_and(|family| family.single().is_none())
    }

    pub(super) fn stored(&self) -> Map<String, Value> {
        let keys = "game heaps min max misere all budget? limit? mins? maxes? sorted? strategy? \
                    count? check? let? where? games? shard?";
        stored(self, keys)
    }

    /// Its own part of a checkpoint's key.
    fn flags(&self) -> Value {
        let Self { heaps, min, max, all, sorted, strategy, count, .. } = self;
        let [mins, maxes] =
            [&self.mins, &self.maxes].map(|ends| (!ends.is_empty()).then_some(ends));
        json!({
            "heaps": heaps, "min": min, "max": max, "mins": mins, "maxes": maxes,
            "all": all, "sorted": sorted, "strategy": strategy, "count": count,
            "up_to": self.symmetry().ok().filter(|&own| own != Symmetry::None).map(Symmetry::name),
        })
    }

    /// The least and the largest coordinate, each as one bound for all or as one for each.
    fn ends(&self) -> [&[i128]; 2] {
        let ends = [(&self.mins, &self.min), (&self.maxes, &self.max)];
        ends.map(|(each, all)| if each.is_empty() { std::slice::from_ref(all) } else { each })
    }

    pub(crate) fn bounds(&self, shape: grundy_core::game::Shape) -> Result<Bounds> {
        let heaps = self.heaps.map(|heaps| heaps.try_into().unwrap_or(usize::MAX));
        let [mins, maxes] = self.ends();
        let given = [maxes.len(), mins.len()].into_iter().find(|&length| length > 1);
        let known = heaps.or(shape.coordinates).or(given);
        for (name, typed, read) in [("min", &self.typed_min, mins), ("max", &self.typed_max, maxes)]
        {
            if let ([one], Ok(each @ [_, _, ..])) = (read, numbers(typed).as_deref())
                && known.is_none_or(|heaps| heaps == each.len())
            {
                return Err(Error::input(format!(
                    "{} is ambiguous; write {} for one bound, or {} for a bound on each heap",
                    setting(name, typed.trim()),
                    setting(name, one),
                    setting(name, format_args!("({})", listed(each, ",")))
                )));
            }
        }
        Bounds::of_each(shape, heaps, mins, maxes, self.sorted)?.up_to(
            shape,
            self.symmetry()?,
            self.sorted,
        )
    }

    fn symmetry(&self) -> Result<Symmetry> {
        self.up_to.as_deref().map_or(Ok(Symmetry::None), str::parse)
    }

    fn bounds_of(&self, game: &Game) -> Result<Bounds> {
        let is_list = game.rule().is_some() && game.shape().part.is_none();
        let bounds = self.bounds(game.shape()).and_then(|bounds| match bounds.heaps {
            heaps if is_list && heaps > MAX_COORDINATES => Err(Error::limit(format!(
                "a table takes lists of at most {MAX_COORDINATES} numbers"
            ))),
            _ => Ok(bounds),
        });
        bounds.map_err(|error| error.within(shortened(&game.to_string(), 40)))
    }

    fn contents<'a>(&self, conjecture: Option<Conjecture<'a>>) -> Contents<'a> {
        Contents { all: self.all, moves: self.strategy, conjecture }
    }

    /// One game's rows, in the columns of a loopy game if it is given where to put the bound.
    fn rows(
        &self,
        job: &FamilyJob,
        game: &Game,
        reached: Option<&AtomicU64>,
        contents: Contents,
        control: &Control,
    ) -> Result<Batches<'static>> {
        let bounds = self.bounds_of(game)?;
        let batches = job.options.allowed(control, |play, allowance| match reached {
            Some(reached) => contents.loopy_rows(game, bounds, play, allowance, reached),
            None => Listing::new(game, bounds, play, contents, allowance).map(Listing::batches),
        })?;
        Ok(Box::new(batches.map(|made| made.map_err(with_remedy))))
    }

    /// The number of one game's rows.
    fn counted(
        &self,
        job: &FamilyJob,
        game: &Game,
        claim: Option<Conjecture>,
        control: &Control,
    ) -> Result<BigInt> {
        let all = self.all || self.strategy;
        if claim.is_some() || self.up_to.is_some() || (game.is_loopy() && !all) {
            let contents =
                Contents { all: all && claim.is_none(), moves: false, conjecture: claim };
            let (mut count, reached) = (0u64, game.is_loopy().then(AtomicU64::default));
            for made in self.rows(job, game, reached.as_ref(), contents, control)? {
                count += made?.iter().map(Batch::rows).sum::<usize>() as u64;
            }
            return Ok(count.into());
        }
        let bounds = self.bounds_of(game)?;
        job.options.allowed(control, |play, allowance| {
            Table::exact_count(game, bounds, play, all, allowance)
        })
    }
}

/// One bound such as `1,500`, or one for each heap such as `3,5,7` or `(1,500)`. Not part of the
/// interface.
#[doc(hidden)]
pub fn bounds(typed: &str) -> Result<Vec<i128>> {
    integer(typed).map(|bound| vec![bound]).or_else(|error| match numbers(typed) {
        Ok(each) if each.len() > 1 => Ok(each),
        Err(error) if typed.contains(',') => Err(error),
        _ => Err(error),
    })
}

/// What [`table`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableSummary {
    /// The game's canonical notation, or the family as it was given.
    pub game: String,
    /// The table's rows.
    pub rows: u64,
    /// For a family, how many games it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// How many positions refute the check, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexamples: Option<u64>,
    #[serde(skip)]
    line: String,
}

impl fmt::Display for TableSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

impl TableSummary {
    /// For a request with its number of heaps. A check has looked at so many `positions`, if known.
    pub(super) fn new(
        request: &TableRequest,
        [game, title]: [String; 2],
        rows: u64,
        games: Option<u64>,
        positions: Option<u128>,
    ) -> Self {
        let shown = |ends: &[i128]| if let [all] = ends { all.to_string() } else { tuple(ends) };
        let [min, max] = request.ends().map(shown);
        let noun = if request.all || request.strategy { "position" } else { "P-position" };
        let what = match (&request.check, request.count) {
            (Some(_), _) => "the positions".to_owned(),
            (None, true) => format!("the number of {noun}s"),
            (None, false) => counted(rows, noun),
        };
        let mut line = format!(
            "{}{}{}: {what} of {} from {min} to {max}{}",
            shortened(&title, 48),
            if request.misere { ", misère" } else { "" },
            games.map_or(String::new(), |games| format!(", {}", counted(games, "game"))),
            counted(request.heaps.unwrap_or(0), "number"),
            match request.symmetry() {
                _ if request.sorted => ", sorted".to_owned(),
                Ok(Symmetry::None) | Err(_) => String::new(),
                Ok(symmetry) => format!(", up to {}", symmetry.name()),
            },
        );
        let counterexamples = request.check.as_ref().map(|_| rows);
        line.extend(counterexamples.map(|count| format!("\n{}", verdict(count, positions))));
        Self { game, rows, games, counterexamples, line }
    }
}

/// Lists P-positions in lexicographic order, in the columns `h1` to `hK`. Where the order of the
/// heaps does not matter, each position is listed once, sorted. A family's table starts with
/// `game` and the family's own columns.
///
/// ```
/// use grundy::{Control, Output, TableRequest};
///
/// let request = TableRequest::new("wythoff", 2, 10);
/// let report = grundy::table(&request, Output::memory(), &Control::new())?;
/// assert_eq!(report.rows.integers("h2").unwrap(), [0, 2, 5, 7, 10]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn table(
    request: &TableRequest,
    mut output: Output,
    control: &Control,
) -> Result<Report<TableSummary>> {
    on_pool(control, || {
        let job = FamilyJob::new("table", &request.game, request.options(), &any_family, control)?;
        let (single, (first, values)) = (job.single(false)?, job.first()?);
        let (bounds, check) = (request.bounds_of(&first)?, &request.check);
        let request = &TableRequest { heaps: Some(bounds.heaps as u64), ..request.clone() };
        let contents = request.contents(job.conjecture(&values));
        let fields = match request.count {
            true => vec![count_field(request, &bounds)?],
            false => bounds.allow_columns().map(|()| contents.fields(&first, &bounds))?,
        };
        contents.check(&first, &bounds)?;
        output.table_options.use_stored_names(&coordinates(&first, request.heaps).renamed(&fields));
        let list = |game: &Game, values: &[i64], control: &Control| {
            if !request.count {
                let reached = first.is_loopy().then_some(&job.reached);
                let contents = request.contents(job.conjecture(values));
                return request.rows(&job, game, reached, contents, control);
            }
            let (count, mut column) =
                (request.counted(&job, game, None, control)?, Column::new(fields[0].kind));
            match fields[0].kind {
                Kind::Text => column.push(Cell::Text(&count.to_string())),
                Kind::Int | Kind::Float => column.push(Cell::Int(cell(&count)?)),
            }
            Ok(one_batch(Batch { columns: vec![column] }))
        };
        let is_plain = |game: &&Game| !request.count && check.is_none() && !game.is_loopy();
        let (delivery, games) = if let Some(game) = single.filter(is_plain) {
            let mut delivery = job.open(output, &fields, None)?;
            let listing = job.options.allowed(control, |play, allowance| {
                Listing::new(game, bounds.clone(), play, contents, allowance)
            })?;
            let total = if delivery.streams() { None } else { listing.table.quick_count() };
            deliver(listing.batches(), total, &mut delivery).map_err(with_remedy)?;
            (delivery, None)
        } else {
            let flags = single.map_or_else(|| request.flags(), |_| Value::Null);
            job.rows(output, &fields, (None, None), flags, &list)?
        };
        let positions = single.and(bounds.positions());
        let summary = TableSummary::new(
            request,
            [job.typed(), job.title()],
            delivery.rows(),
            games,
            positions,
        );
        job.finish(delivery, request.stored(), summary)
    })
}

/// The column `count`. It holds digits as text if a count could pass a column of integers.
fn count_field(request: &TableRequest, bounds: &Bounds) -> Result<Field> {
    if request.check.is_some() {
        let (count, check) = (argument("count"), argument("check"));
        return Err(Error::input(format!("{count} with {check} is for one game")));
    }
    bounds.allow_count()?;
    // The stored request is JSON, whose numbers have 64 bits here.
    if bounds.min < i128::from(i64::MIN) || bounds.max > i128::from(u64::MAX) {
        return Err(Error::limit("a table of counts takes bounds from -2^63 to 2^64 - 1"));
    }
    let fits = bounds.prefixes(bounds.heaps).is_some_and(|all| i64::try_from(all).is_ok());
    Ok(if fits { Field::int("count") } else { Field::text("count") })
}

/// A number of positions, of any size. It displays as its digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(BigInt);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The number of rows that [`table`] would have. Where values add, none is listed to find it.
pub fn table_count(request: &TableRequest, control: &Control) -> Result<u128> {
    let refusal =
        || Error::limit("the count is past the limit of 2^128 - 1; table_count_exact gives it");
    table_count_exact(request, control)?.to_u128().ok_or_else(refusal)
}

/// As [`table_count`], however large the number is.
///
/// ```
/// let request = grundy::TableRequest::new("nim", 1249, 255);
/// let count = grundy::table_count_exact(&request, &grundy::Control::new())?;
/// assert!(count.to_u128().is_none() && count.to_string().len() > 200);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn table_count_exact(request: &TableRequest, control: &Control) -> Result<Count> {
    on_pool(control, || {
        let job = FamilyJob::new("table", &request.game, request.options(), &any_family, control)?;
        let Some(game) = job.single(false)? else {
            let count = argument("count");
            return Err(Error::input(format!(
                "a family has a count a game; table gives them with {count}"
            )));
        };
        request.counted(&job, game, job.conjecture(&[]), control).map(Count)
    })
}
