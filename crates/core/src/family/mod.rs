//! Families of games, enumerated lazily.
//!
//! A family is a row of numbered *slots*. Each holds one member, unless `--where` empties it. Any
//! range of slots can be listed without the others, which is what threads, shards and checkpoints
//! rest on.

pub mod key;
mod list;
mod members;
mod ranges;
mod subsets;

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

pub use list::ListBuilder;
pub use members::{Games, Members, SmallSet};

use crate::expr::Expr;
use crate::line::At;
use crate::notation::{self, CodePattern, Pattern, SetPattern, Subsets};
use crate::{Control, Error, Game, HeapGame, Result, argument};
use list::List;
use ranges::Ranges;

/// The most slots in a family.
pub const MAX_MEMBERS: u64 = 1 << 40;
/// About how many expressions of a template are tried before the work starts, so that bad input
/// fails at once; and how many games of a function, which may be slow.
const VALIDATED: u64 = 1_000_000;
const SAMPLED: u64 = 64;
/// The slots in each run of [`Family::games`].
const LISTED_AT_ONCE: u64 = 256;

/// The columns that a sweep gives every game, after the family's own.
pub const RESULT_COLUMNS: [&str; 7] = [
    "status",
    "preperiod",
    "period",
    "saltus",
    "max_grundy",
    "outcome_preperiod",
    "outcome_period",
];
/// Its further columns for take-and-break games.
pub const STATISTIC_COLUMNS: [&str; 5] =
    ["max_grundy_heap", "rare_mask", "rare_parity", "rare_heaps", "last_rare_heap"];
/// The other columns of `values` and `sweep`. No variable may take a column's name.
const OTHER_COLUMNS: [&str; 5] = ["game", "heap", "grundy", "size", "largest"];

/// Whether `values` or `sweep` has a column of this name, in any case.
pub fn is_column_name(name: &str) -> bool {
    let mut columns = RESULT_COLUMNS.iter().chain(&STATISTIC_COLUMNS).chain(&OTHER_COLUMNS);
    columns.any(|column| column.eq_ignore_ascii_case(name))
}

pub(crate) fn too_many_members() -> Error {
    Error::limit("the family is too large: the limit is 2^40 (about 1.1e12) games")
}

/// The names that `--let` clauses give values to.
pub fn variable_names(lets: &[String]) -> Result<Vec<String>> {
    Ok(ranges::variables(lets)?.into_iter().map(|variable| variable.name).collect())
}

/// Makes a game of the values of a family's variables.
pub type Function = Arc<dyn Fn(&[i64]) -> Result<Game> + Send + Sync>;

/// The games that the notation of heap games stands for: a template's, or always the same one.
pub fn heap_template(text: &str, variables: &[&str]) -> Result<Function> {
    let Pattern::Template(set) = notation::pattern(text, variables)? else {
        let game = Game::from(notation::heap_game(text)?);
        return Ok(Arc::new(move |_| Ok(game.clone())));
    };
    Ok(Arc::new(move |values| Ok(set.kind.game(set.set(values, &mut Vec::new())?).into())))
}

/// Looks at a game along a line, given the values of the line's variables.
pub type Along = fn(Game, &At, &[i64]) -> Result<Game>;

enum Form {
    One(Game),
    /// One game for all values of the variables, which only its line reads.
    Same(Game, Ranges),
    Codes(CodePattern),
    Subsets(Subsets),
    Template(SetPattern, Ranges),
    List(List),
    /// Games that a program has made.
    Games(Vec<Game>),
    /// With an even sample of its games, which stands for all where to make all would cost too much.
    Function(Function, Ranges, Vec<Game>),
}

/// A family of games, in a fixed order.
pub struct Family {
    form: Form,
    slots: u64,
    /// The names of the family's own columns: its variables, or `size` and `largest`.
    columns: Vec<String>,
    filter: Option<Expr>,
    line: Option<(At, Along)>,
    /// The canonical form of the typed rule that its games come from, if they do.
    rule: Option<String>,
    given_name: Option<String>,
}

impl Family {
    /// Reads a family from its notation, its `--let` clauses and its `--where` clause.
    pub fn parse(text: &str, lets: &[String], filter: Option<&str>) -> Result<Self> {
        let variables = ranges::variables(lets)?;
        let names: Vec<&str> = variables.iter().map(|v| v.name.as_str()).collect();
        let (form, slots) = match notation::pattern(text, &names)? {
            Pattern::Template(set) => {
                let ranges = Ranges::new(variables)?;
                let slots = ranges.slots();
                (Form::Template(set, ranges), slots)
            }
            Pattern::Game(game) => (Form::One(game.into()), 1),
            Pattern::Codes(codes) => (Form::Codes(codes.clone()), codes.len()),
            Pattern::Subsets(subsets) => {
                let slots = subsets::count(&subsets).map_err(|e| e.at(text, 0..text.len()))?;
                (Form::Subsets(subsets), slots)
            }
        };
        let family = Self::new(form, slots, lets, filter)?;
        if let Form::Template(set, ranges) = &family.form {
            let step = (slots * (set.items.len() as u64 + 1)).div_ceil(VALIDATED);
            let mut runs = Vec::new();
            ranges.sample(step, |values| {
                family.member(values, || set.runs(values, &mut runs)).map(drop)
            })?;
        }
        Ok(family)
    }

    /// One game. Like a list, it refuses any `lets` or `filter`.
    pub fn of_one(game: Game, lets: &[String], filter: Option<&str>) -> Result<Self> {
        Self::new(Form::One(game), 1, lets, filter)
    }

    /// One game, once for each value of any variables in `lets`. They are for [`Family::along`].
    pub fn of_same(game: Game, lets: &[String], filter: Option<&str>) -> Result<Self> {
        if lets.is_empty() {
            return Self::of_one(game, lets, filter);
        }
        let ranges = Ranges::new(ranges::variables(lets)?)?;
        let slots = ranges.slots();
        Self::new(Form::Same(game, ranges), slots, lets, filter)
    }

    /// The same games, each along the line `at`, which may read the family's variables.
    pub fn along(mut self, at: &str, along: Along) -> Result<Self> {
        let at = At::parse(at, &self.variables().iter().map(String::as_str).collect::<Vec<_>>())?;
        if let Form::One(game) = &mut self.form {
            *game = along(game.clone(), &at, &[])?;
        }
        Ok(Self { line: Some((at, along)), ..self })
    }

    /// The line along which its games are looked at, if one was given.
    pub fn at(&self) -> Option<&At> {
        self.line.as_ref().map(|(at, _)| at)
    }

    pub fn of_games(games: Vec<Game>, lets: &[String], filter: Option<&str>) -> Result<Self> {
        let slots = games.len() as u64;
        Self::new(Form::Games(games), slots, lets, filter)
    }

    /// The games that `function` makes of the variables in `lets`.
    pub fn of_function(function: Function, lets: &[String], filter: Option<&str>) -> Result<Self> {
        if lets.is_empty() {
            let lets = argument("let");
            return Err(Error::input(format!("a function needs variables; give them with {lets}")));
        }
        let ranges = Ranges::new(ranges::variables(lets)?)?;
        let (slots, mut games) = (ranges.slots(), Vec::new());
        let mut family =
            Self::new(Form::Function(function, ranges, Vec::new()), slots, lets, filter)?;
        if let Form::Function(function, ranges, _) = &family.form {
            ranges.sample(slots.div_ceil(SAMPLED), |values| {
                games.extend(family.member(values, || function(values))?);
                Ok(())
            })?;
        }
        if let Form::Function(_, _, sample) = &mut family.form {
            *sample = games;
        }
        Ok(family)
    }

    fn new(form: Form, slots: u64, lets: &[String], filter: Option<&str>) -> Result<Self> {
        let refusal = |name, needs| Err(Error::input(format!("{} needs {needs}", argument(name))));
        let columns = match &form {
            Form::Same(_, ranges) | Form::Template(_, ranges) | Form::Function(_, ranges, _) => {
                ranges.names().collect()
            }
            _ if !lets.is_empty() => return refusal("let", "a template, such as sub:a,b,a+b"),
            Form::Subsets(_) => vec!["size", "largest"],
            Form::One(_) | Form::Codes(_) | Form::List(_) | Form::Games(_) => Vec::new(),
        };
        if slots == 0 {
            return Err(Error::input("the list holds no game"));
        }
        if filter.is_some() && columns.is_empty() {
            return refusal("where", "variables: a template or subsets(…)");
        }
        let filter = filter.map(|text| Expr::condition(text, &columns));
        let filter = filter.transpose().map_err(|e| e.within(argument("where")))?;
        let columns = columns.into_iter().map(str::to_owned).collect();
        Ok(Self { form, slots, columns, filter, line: None, rule: None, given_name: None })
    }

    /// Says that `text` fixes its games: the canonical form of a typed rule, or another template.
    pub fn of_rule(self, text: String, given_name: Option<String>) -> Self {
        Self { rule: Some(text), given_name, ..self }
    }

    /// The canonical form of its typed rule, if it has one.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    /// That rule's name in words.
    pub fn given_name(&self) -> Option<&str> {
        self.given_name.as_deref()
    }

    /// How many slots there are; at least as many as members.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    /// The slots of part I of N, or all of them.
    pub fn shard(&self, shard: Option<(u64, u64)>) -> Result<Range<u64>> {
        let (part, parts) = shard.unwrap_or((0, 1));
        if part >= parts {
            return Err(Error::input(format!(
                "there is no shard {part}/{parts}: in I/N, N is at least 1 and I runs from 0 to N - 1"
            )));
        }
        let edge = |part| (u128::from(self.slots) * u128::from(part) / u128::from(parts)) as u64;
        Ok(edge(part)..edge(part + 1))
    }

    /// What its shards have in common, and those of another family do not.
    pub fn checksum(&self) -> String {
        format!("{:08x}", crc32fast::hash(self.fingerprint().as_bytes()))
    }

    /// The names of the family's own columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The names of the variables of a template or a function.
    pub fn variables(&self) -> &[String] {
        if matches!(self.form, Form::Subsets(_)) { &[] } else { &self.columns }
    }

    /// The game, if just one was named.
    pub fn single(&self) -> Option<&Game> {
        if let Form::One(game) = &self.form { Some(game) } else { None }
    }

    /// Whether its members are subsets, and listed as [`Games::Small`].
    pub fn has_small_subsets(&self) -> bool {
        matches!(&self.form, Form::Subsets(sets) if self.line.is_none() && subsets::are_small(sets))
    }

    /// The set whose [`SmallSet::subset`] of rank n + 1 is the member in each slot n, if there is one.
    pub fn ground(&self) -> Option<SmallSet> {
        let Form::Subsets(sets) = &self.form else { return None };
        let is_whole = self.filter.is_none() && sets.sizes == (1..=sets.ground.len());
        (is_whole && self.has_small_subsets()).then(|| subsets::small_ground(sets))
    }

    /// Whether some member is a code or another game that splits heaps.
    pub fn takes_and_breaks(&self) -> bool {
        let does = |game: &Game| game.heap_game().is_some_and(HeapGame::takes_and_breaks);
        match &self.form {
            _ if self.at().is_some_and(|at| !at.is_heap()) => false,
            Form::One(game) | Form::Same(game, _) => does(game),
            Form::Codes(_) => true,
            Form::Subsets(_) | Form::Template(..) => false,
            Form::List(list) => list.takes_and_breaks,
            Form::Games(games) | Form::Function(_, _, games) => games.iter().any(does),
        }
    }

    /// Whether the [`fingerprint`](Self::fingerprint) fixes the rules of every member.
    pub fn is_notation(&self) -> bool {
        match &self.form {
            Form::Codes(_) | Form::Subsets(_) | Form::Template(..) | Form::List(_) => true,
            Form::One(game) | Form::Same(game, _) => game.is_notation() || self.rule.is_some(),
            Form::Games(games) => games.iter().all(|game| game.is_notation()),
            Form::Function(..) => self.rule.is_some(),
        }
    }

    /// A text that tells families apart by their members and columns, for a checkpoint's [`key`].
    pub fn fingerprint(&self) -> String {
        let names = |games: &[Game]| {
            let mut names = key::Names::default();
            games.iter().for_each(|game| names.push(&game.name()));
            format!("list {} {names}", games.len())
        };
        let form = match &self.form {
            Form::One(game) => key::game(&game.name()),
            Form::Same(game, ranges) => key::game(&game.name()) + &ranges.fingerprint(),
            Form::Codes(codes) => codes.fingerprint(),
            Form::Subsets(subsets) => subsets::fingerprint(subsets),
            Form::Template(set, ranges) => {
                format!(
                    "{} {}{}",
                    set.kind.fingerprint(),
                    key::items(&set.items),
                    ranges.fingerprint()
                )
            }
            Form::List(list) => format!("list {} {}", self.slots, list.names),
            Form::Games(games) => names(games),
            Form::Function(_, ranges, _) if let Some(rule) = &self.rule => {
                format!("rule {}{}", key::game(rule), ranges.fingerprint())
            }
            Form::Function(_, ranges, sample) => {
                format!("function {}{}", names(sample), ranges.fingerprint())
            }
        };
        let at = self.at().map_or(String::new(), At::flag);
        format!("{form}{at} where {}", key::condition(self.filter.as_ref()))
    }

    /// The members in `slots`, or in a first part of them if all would take much memory.
    pub fn members(&self, slots: Range<u64>) -> Result<Members> {
        let mut members = self.listed(slots)?;
        members.variables = self.variables().to_vec();
        if let Some((at, along)) = self.line.as_ref().filter(|_| self.single().is_none()) {
            let (names, mut values) = (self.variables(), Vec::new());
            let games = (0..members.len()).map(|index| {
                values.clear();
                values.extend(members.columns[..names.len()].iter().map(|cells| cells[index]));
                along(members.game(index), at, &values)
                    .map_err(|error| with_values(names.iter().map(String::as_str), &values, error))
            });
            members.games = Games::Any(games.collect::<Result<_>>()?);
        }
        Ok(members)
    }

    /// The members, apart from any line.
    fn listed(&self, slots: Range<u64>) -> Result<Members> {
        let mut members = Members::new(self.columns.len(), slots.start);
        let goes_on = |members: &Members| members.end < slots.end && !members.is_full();
        match &self.form {
            Form::One(game) => members.push_game(Some(game.clone()), &[]),
            Form::Same(game, ranges) => ranges.walk(slots.start, |values| {
                members.push_game(self.member(values, || Ok(game.clone()))?, values);
                Ok(goes_on(&members))
            })?,
            Form::Codes(codes) => {
                while goes_on(&members) {
                    members.push(Some(codes.member(members.end)), &[]);
                }
            }
            Form::Subsets(subsets) if subsets::are_small(subsets) => {
                let keeps = |cells: &[i64]| self.member(cells, || Ok(()));
                return subsets::small_members(subsets, slots, |cells| Ok(keeps(cells)?.is_some()));
            }
            Form::Subsets(subsets) => {
                let mut places = subsets::unrank(subsets, slots.start);
                while goes_on(&members) {
                    let cells = [places.len() as i64, subsets.ground[places[0]].into()];
                    let set = || places.iter().rev().map(|&place| subsets.ground[place]).collect();
                    let game = self.member(&cells, || Ok(subsets.kind.game(set())))?;
                    members.push(game, &cells);
                    subsets::advance(subsets, &mut places);
                }
            }
            Form::Template(set, ranges) => {
                let mut runs = Vec::new();
                ranges.walk(slots.start, |values| {
                    let moves = self.member(values, || set.set(values, &mut runs))?;
                    members.push(moves.map(|moves| set.kind.game(moves)), values);
                    Ok(goes_on(&members))
                })?;
            }
            Form::List(list) => list.read(slots, &mut members)?,
            Form::Games(games) => {
                let games = &games[slots.start as usize..slots.end as usize];
                games.iter().for_each(|game| members.push_game(Some(game.clone()), &[]));
            }
            Form::Function(function, ranges, _) => ranges.walk(slots.start, |values| {
                members.push_game(self.member(values, || function(values))?, values);
                Ok(goes_on(&members))
            })?,
        }
        Ok(members)
    }

    /// The members of `family` in `slots`, each with its slot. An error ends them.
    pub fn games<F: Deref<Target = Self>>(
        family: F,
        Range { mut start, end }: Range<u64>,
        control: &Control,
    ) -> impl Iterator<Item = Result<(u64, Game)>> + use<F> {
        let control = control.clone();
        let runs = std::iter::from_fn(move || {
            let slots = start..end.min(start + LISTED_AT_ONCE);
            let run = (!slots.is_empty())
                .then(|| control.check().and_then(|()| family.members(slots)))?;
            start = run.as_ref().map_or(end, |run| run.end);
            Some(run)
        });
        runs.flat_map(|run| match run {
            Ok(run) => {
                (0..run.len()).map(|index| Ok((run.slots[index], run.game(index)))).collect()
            }
            Err(error) => vec![Err(error)],
        })
    }

    /// What `make` gives, if `--where` keeps the member with these cells in the family's columns.
    /// An error names the cells.
    #[inline]
    fn member<T>(&self, cells: &[i64], make: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let with = |error| with_values(self.columns.iter().map(String::as_str), cells, error);
        if let Some(filter) = &self.filter
            && filter.eval(cells).map_err(|e| with(e).within(argument("where")))? == 0
        {
            return Ok(None);
        }
        make().map(Some).map_err(with)
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fingerprint())
    }
}

/// Says for which values of the variables `error` arose.
fn with_values<'a>(names: impl Iterator<Item = &'a str>, cells: &[i64], error: Error) -> Error {
    let values: Vec<_> = names.zip(cells).map(|(name, cell)| format!("{name} = {cell}")).collect();
    if values.is_empty() { error } else { error.within(format!("with {}", values.join(", "))) }
}
