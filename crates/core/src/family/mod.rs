//! Families of heap games, enumerated lazily.
//!
//! A family is a row of numbered *slots*. Each holds one member, unless `--where` empties it. Any
//! range of slots can be listed without the others, which is what threads, shards and checkpoints
//! rest on.

pub mod key;
mod list;
mod members;
mod subsets;
mod template;

use std::ops::Range;

pub use list::ListBuilder;
pub use members::{Games, Members, SmallSet};

use crate::expr::Expr;
use crate::notation::{self, CodePattern, Pattern, SetKind, Subsets};
use crate::{Error, HeapGame, Result, argument};
use list::List;
use template::Template;

/// The most slots in a family.
pub const MAX_MEMBERS: u64 = 1 << 40;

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

#[derive(Debug)]
enum Shape {
    One(HeapGame),
    Codes(CodePattern),
    Subsets(Subsets),
    Template(Template),
    List(List),
}

/// A family of heap games, in a fixed order.
#[derive(Debug)]
pub struct Family {
    shape: Shape,
    slots: u64,
    /// The names of the family's own columns: its variables, or `size` and `largest`.
    columns: Vec<String>,
    filter: Option<Expr>,
}

impl Family {
    /// Reads a family from its notation, its `--let` clauses and its `--where` clause.
    pub fn parse(text: &str, lets: &[String], filter: Option<&str>) -> Result<Self> {
        let variables = template::variables(lets)?;
        let names: Vec<String> = variables.iter().map(|v| v.name.clone()).collect();
        let (shape, slots, columns) = match notation::pattern(text, &as_strs(&names))? {
            Pattern::Template(set) => {
                let template = Template::new(set, variables)?;
                let slots = template.slots();
                (Shape::Template(template), slots, names)
            }
            _ if !lets.is_empty() => {
                return Err(Error::input(format!(
                    "{} needs a template, such as sub:a,b,a+b",
                    argument("let")
                )));
            }
            Pattern::Game(game) => (Shape::One(game), 1, names),
            Pattern::Codes(codes) => (Shape::Codes(codes.clone()), codes.len(), names),
            Pattern::Subsets(subsets) => {
                let slots = subsets::count(&subsets).map_err(|e| e.at(text, 0..text.len()))?;
                (Shape::Subsets(subsets), slots, vec!["size".into(), "largest".into()])
            }
        };
        if filter.is_some() && columns.is_empty() {
            return Err(Error::input(format!(
                "{} needs variables: a template or subsets(…)",
                argument("where")
            )));
        }
        let filter = filter.map(|text| Expr::condition(text, &as_strs(&columns)));
        let filter = filter.transpose().map_err(|e| e.within(argument("where")))?;
        let family = Self { shape, slots, columns, filter };
        if let Shape::Template(template) = &family.shape {
            template.validate(&family)?;
        }
        Ok(family)
    }

    /// How many slots there are; at least as many as members.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    /// The names of the family's own columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The names of a template's variables.
    pub fn variables(&self) -> &[String] {
        if matches!(self.shape, Shape::Template(_)) { &self.columns } else { &[] }
    }

    /// The game, if the notation named just one.
    pub fn single(&self) -> Option<&HeapGame> {
        match &self.shape {
            Shape::One(game) => Some(game),
            _ => None,
        }
    }

    /// Whether some member is a code or another game that splits heaps.
    pub fn takes_and_breaks(&self) -> bool {
        match &self.shape {
            Shape::One(game) => game.takes_and_breaks(),
            Shape::Codes(_) => true,
            Shape::Subsets(_) | Shape::Template(_) => false,
            Shape::List(list) => list.takes_and_breaks,
        }
    }

    /// A text that is equal for two families only if their members and columns are.
    pub fn fingerprint(&self) -> String {
        let shape = match &self.shape {
            Shape::One(game) => game.to_string(),
            Shape::Codes(codes) => codes.fingerprint(),
            Shape::Subsets(subsets) => subsets::fingerprint(subsets),
            Shape::Template(template) => template.fingerprint(),
            Shape::List(list) => format!("list {} {:x}", self.slots, list.checksum),
        };
        format!("{shape} where {}", key::condition(self.filter.as_ref()))
    }

    /// The members in `slots`, or in a first part of them if all would take much memory.
    pub fn members(&self, slots: Range<u64>) -> Result<Members> {
        let mut members = Members::new(self.columns.len(), slots.start);
        let mut stack = Vec::new();
        match &self.shape {
            Shape::One(_) | Shape::Codes(_) => {
                while members.end < slots.end && !members.is_full() {
                    let game = match &self.shape {
                        Shape::Codes(codes) => Some(codes.member(members.end)),
                        _ => self.single().cloned(),
                    };
                    members.push(game, &[]);
                }
            }
            Shape::Subsets(subsets) if self.filter.is_none() && subsets::are_small(subsets) => {
                return Ok(subsets::small_members(subsets, slots));
            }
            Shape::Subsets(subsets) => {
                let mut places = subsets::unrank(subsets, slots.start);
                while members.end < slots.end && !members.is_full() {
                    let cells = [places.len() as i64, subsets.ground[places[0]].into()];
                    let set = || places.iter().rev().map(|&place| subsets.ground[place]).collect();
                    let admitted = self.admits(&cells, &mut stack)?;
                    members.push(admitted.then(|| SetKind::game(subsets.kind, set())), &cells);
                    subsets::advance(subsets, &mut places);
                }
            }
            Shape::Template(template) => template.list(self, slots, &mut members)?,
            Shape::List(list) => list.read(slots, &mut members)?,
        }
        Ok(members)
    }

    /// Whether `--where` keeps the member with these cells in the family's columns.
    #[inline]
    fn admits(&self, cells: &[i64], stack: &mut Vec<i128>) -> Result<bool> {
        let Some(filter) = &self.filter else { return Ok(true) };
        let value =
            filter.eval(cells, stack).map_err(|e| self.with(cells, e).within(argument("where")))?;
        Ok(value != 0)
    }

    fn with(&self, cells: &[i64], error: Error) -> Error {
        with_values(self.columns.iter().map(String::as_str), cells, error)
    }
}

/// Says for which values of the variables `error` arose.
fn with_values<'a>(names: impl Iterator<Item = &'a str>, cells: &[i64], error: Error) -> Error {
    let values: Vec<_> = names.zip(cells).map(|(name, cell)| format!("{name} = {cell}")).collect();
    if values.is_empty() { error } else { error.within(format!("with {}", values.join(", "))) }
}

fn as_strs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}
